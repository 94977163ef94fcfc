//! What is drawn on the board besides cells: its edge, the sequencer, locks, sparks, selections and players.

use std::time::{Duration, Instant};

use egui::{
    Align2, Color32, Context, FontId, Id, LayerId, Order, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, pos2,
    vec2,
};
use egui_phosphor::regular as icon;
use lifeboard_engine::Rect as Area;
use lifeboard_protocol::PlayerId;
use lifeboard_protocol::convert::{Unsupported, rect_of, space_and_rule};
use lifeboard_protocol::event::LockKind;
use lifeboard_protocol::matches::{Contestant, Phase};
use lifeboard_protocol::music;

use super::edges;
use super::overlay::Overlay;
use crate::session::BoardState;
use crate::shortcut::Panel;
use crate::state::{Editor, Obstacle, ScreenState};
use crate::tools::{Tool, shapes};
use crate::ui::style::{self, colour};
use crate::view::palette::{ink_on, mix};
use crate::view::{Lattice, Palette};

const SPARK_FLASH: Duration = Duration::from_millis(900);
const POINTING: Duration = Duration::from_secs(4);
/// In a crowd, the other cursors go without a name.
const MAX_NAMED_CURSORS: usize = 24;

struct Marks<'a> {
    overlay: Overlay<'a>,
    board: &'a BoardState,
    editor: &'a Editor,
    palette: &'a Palette,

    now: Instant,
}

pub(super) fn paint(ctx: &Context, stage: Rect, state: ScreenState<'_>) {
    let ScreenState { board, editor, palette, layout, .. } = state;
    let painter = ctx.layer_painter(LayerId::background()).with_clip_rect(stage);
    let overlay = Overlay { painter, camera: editor.camera(), stage };
    let marks = Marks { overlay, board, editor, palette, now: Instant::now() };
    // A plane's home area matters only to sparks, and to what two of the panels set.
    marks.edge(board.settings.sparks > 0.0 || matches!(layout.panel, Some(Panel::Board | Panel::Music)));
    marks.sequencer();
    marks.own_pointer();
    if board.viewport.past().is_some() {
        marks.overlay.painter.rect_stroke(stage, 0, (2.0, style::WARNING), StrokeKind::Inside);
    } else {
        marks.locks();
        marks.seats();
        marks.sparks();
        marks.others();
        // Above the minimap and the cards, which would hide them.
        let painter = ctx.layer_painter(pointings_layer()).with_clip_rect(stage);
        Marks { overlay: Overlay { painter, ..marks.overlay }, ..marks }.pointings();
    }
}

impl Marks<'_> {
    /// How far something that began `at` has come, from 0 to 1, while it lasts.
    fn progress(&self, at: Instant, length: Duration) -> Option<f32> {
        let share = self.now.duration_since(at).div_duration_f32(length);
        if share >= 1.0 {
            return None;
        }
        self.overlay.painter.ctx().request_repaint();
        Some(share)
    }

    fn edge(&self, shows_home: bool) {
        let (space, wall) = (self.board.space(), colour(self.palette.wall));
        if space_and_rule(self.board.shown_settings()) == Err(Unsupported::Edges) {
            // It marks only how far this version can show the board.
            return self.overlay.dashed(space.rect(), 2.0, Stroke::new(1.0, style::WARNING), 2.0);
        }
        edges::paint(&self.overlay, space, self.palette);
        if space.is_endless() && shows_home {
            self.overlay.dashed(space.home(), 0.0, Stroke::new(1.0, wall.gamma_multiply(0.7)), 3.0);
        }
    }

    fn sequencer(&self) {
        let (settings, board) = (self.board.shown_settings(), self.board.shown_cells());
        let Some(area) = settings.sequencer.map(rect_of).filter(|area| !area.is_empty()) else { return };
        let (palette, whole) = (self.palette, self.overlay.rect(area));
        let (accent, ink) = (colour(palette.wall), colour(palette.ink));
        if area != self.board.space().rect() {
            self.overlay.outline(area, Color32::TRANSPARENT, (1.5, accent));
        }
        let Some(column) = settings.sequencer_column(board.generation()) else { return };
        let x = area.x + i64::from(column);
        self.overlay.outline(Area { x, w: 1, ..area }, accent.gamma_multiply(0.22), (1.0, accent));
        for row in 0..area.h {
            let (cell, sounds) =
                (self.overlay.rect(Area::new(x, area.y + row, 1, 1)), board.is_alive(x, area.y + row));
            if sounds {
                self.overlay.painter.rect(
                    cell,
                    2,
                    ink,
                    (3.0, accent.gamma_multiply(0.7)),
                    StrokeKind::Outside,
                );
            }
            if self.overlay.cell() >= 11.0 {
                let name = music::row_name(row as u32, area.h as u32, settings.scale);
                let shade = if sounds { ink } else { colour(mix(palette.outside, palette.ink, 0.6)) };
                let place = pos2(whole.left() - 10.0, self.overlay.middle_of(x, area.y + row).y);
                self.overlay.painter.text(
                    place,
                    Align2::RIGHT_CENTER,
                    name,
                    FontId::proportional(11.0),
                    shade,
                );
            }
        }
    }

    /// Each has its first player's colour, and its players' names where there is room.
    fn locks(&self) {
        let (me, closed) = (self.board.my_id(), Vec::from_iter(self.board.closed_areas()));
        for lock in self.board.locks_in_force().iter().filter(|lock| lock.kind != Some(LockKind::Fence)) {
            let is_mine = lock.players.contains(&me);
            let is_shut =
                || lock.areas.iter().all(|area| closed.iter().any(|other| other.covers(rect_of(*area))));
            let label = match &lock.players[..] {
                _ if is_mine && is_shut() => format!("{} Yours, but locked for now", icon::LOCK_SIMPLE),
                _ if is_mine => format!("{} Your plot", icon::LOCK_SIMPLE_OPEN),
                [] if lock.is_plot() => "Free plot".into(),
                [] => format!("{} Hosts", icon::LOCK_SIMPLE),
                players => format!("{} {}", icon::LOCK_SIMPLE, self.board.roster.names_of(players)),
            };
            for area in &lock.areas {
                self.plot(
                    rect_of(*area),
                    if is_mine { me } else { lock.players.first().copied().unwrap_or(0) },
                    &label,
                );
            }
        }
    }

    /// Those of a match, while there is something to draw in them.
    fn seats(&self) {
        let play = &self.board.play;
        let drawing = play.current.iter().filter(|_| play.is_in(Phase::Drawing) && play.replay.is_none());
        for Contestant { player, name, plot, .. } in drawing.flat_map(|current| &current.players) {
            if let Some(plot) = plot {
                self.plot(
                    rect_of(*plot),
                    *player,
                    if *player == self.board.my_id() { "Your plot" } else { name },
                );
            }
        }
    }

    fn plot(&self, area: Area, owner: PlayerId, label: &str) {
        let shade = colour(if owner == 0 {
            mix(self.palette.dead, self.palette.ink, 0.6)
        } else {
            self.palette.of(owner)
        });
        let (tint, width) = if owner == self.board.my_id() { (0.0, 2.5) } else { (0.07, 1.0) };
        self.overlay.outline(area, shade.gamma_multiply(tint), (width, shade));
        // A match's plots have room above them, and every cell inside counts.
        let lift = if self.board.play.current.is_some() && self.overlay.cell() >= 6.0 { -23.0 } else { 0.0 };
        let seen =
            self.overlay.rect(area).translate(vec2(0.0, lift)).intersect(self.overlay.stage).shrink(3.0);
        if seen.size().min_elem() >= 12.0 {
            let (font, painter) = (FontId::proportional(11.5), self.overlay.painter.with_clip_rect(seen));
            // Their own cells have the same colour.
            let text = painter.layout_no_wrap(label.into(), font, shade);
            let backing = colour(self.palette.dead).gamma_multiply(0.8);
            painter.rect_filled(Rect::from_min_size(seen.min, text.size() + vec2(6.0, 0.0)), 3, backing);
            painter.galley(seen.min + vec2(3.0, 0.0), text, shade);
        }
    }

    fn sparks(&self) {
        for (spark, at) in self.board.sparks.iter() {
            let Some(share) = self.progress(*at, SPARK_FLASH) else { continue };
            let (middle, reach) =
                (self.overlay.middle_of(spark.x, spark.y), (self.overlay.cell() * 2.2).max(12.0));
            let glow = colour(self.palette.players[4]).gamma_multiply(1.0 - share);
            self.overlay.painter.circle(
                middle,
                reach * (0.6 + 0.5 * share),
                glow.gamma_multiply(0.25),
                (2.0, glow),
            );
            for ray in 0..8 {
                let way = Vec2::angled(ray as f32 * std::f32::consts::FRAC_PI_4) * reach;
                self.overlay.painter.line_segment(
                    [middle + way * (0.8 + 0.6 * share), middle + way * (1.1 + 0.5 * share)],
                    (2.0, glow),
                );
            }
        }
    }

    fn own_pointer(&self) {
        let Self { board, editor, palette, .. } = *self;
        let tools = &editor.tools;
        let ink = colour(palette.ink);
        let frame = editor.preview().and_then(|edit| edit.as_shown().frame);
        if let Some(frame) = frame {
            match editor.preview().and_then(|edit| edit.snapped.as_ref()) {
                Some(_) => self.overlay.dashed(frame, 3.0, Stroke::new(2.0, colour(palette.players[2])), 6.0),
                None => self.overlay.dashed(frame, 2.0, Stroke::new(1.0, ink.gamma_multiply(0.55)), 4.0),
            }
        } else if let Some(selection) = tools.selection {
            let blue = colour(palette.players[0]);
            self.overlay.outline(selection, blue.gamma_multiply(0.13), (1.5, blue));
        }
        let Some((x, y)) = editor.hovered_cell().filter(|_| frame.is_none() && !editor.pointer.is_panning())
        else {
            return;
        };
        let faint = Stroke::new(1.0, ink.gamma_multiply(0.55));
        let dab = Area::new(x - tools.brush / 2, y - tools.brush / 2, tools.brush, tools.brush);
        let brush = self.overlay.rect(dab);
        match tools.tool {
            Tool::Ruler | Tool::Label => {
                self.overlay.outline(Area::new(x, y, 1, 1), Color32::TRANSPARENT, faint)
            }
            _ if Obstacle::to_drawing(board).is_some() => {}
            Tool::Select | Tool::Hand => {}
            Tool::Spray => {
                self.overlay.painter.circle_stroke(
                    self.overlay.middle_of(x, y),
                    (shapes::spray_radius(tools.brush) as f32 + 0.5) * self.overlay.cell(),
                    faint,
                );
            }
            _ if brush.width() < 5.0 => {}
            _ if editor.camera().lattice == Lattice::Hexagonal => match tools.brush {
                1 => _ = self.overlay.painter.circle_stroke(brush.center(), self.overlay.cell() / 2.0, faint),
                _ => self.overlay.outline(dab, Color32::TRANSPARENT, faint),
            },
            _ => {
                let rounding = if tools.brush > 3 { brush.width() / 2.0 } else { 0.0 };
                self.overlay.painter.rect_stroke(brush, rounding, faint, StrokeKind::Outside);
            }
        }
        let owner =
            board.shown_cells().owner(x, y).filter(|_| !tools.is_dragging() && !tools.tool.is_for_building());
        match owner {
            Some(owner) if owner != board.my_id() => {
                self.tag(
                    self.overlay.middle_of(x, y) + vec2(14.0, 12.0),
                    owner,
                    &format!("{}'s cell", board.roster.name_of(owner)),
                );
            }
            Some(owner) if board.roster.count > 1 => {
                self.tag(self.overlay.middle_of(x, y) + vec2(14.0, 12.0), owner, "Your cell")
            }
            _ => {}
        }
    }

    /// A name on its player's colour, kept on the stage.
    fn tag(&self, corner: Pos2, player: PlayerId, text: &str) {
        let fill = self.palette.of(player);
        let text = self.overlay.painter.layout_no_wrap(text.into(), style::bold(11.5), colour(ink_on(fill)));
        let size = text.size() + vec2(12.0, 4.0);
        let place =
            Rect::from_min_size(corner.min(self.overlay.stage.max - size).max(self.overlay.stage.min), size);
        self.overlay.painter.rect_filled(place, 6, colour(fill));
        self.overlay.painter.galley(place.min + vec2(6.0, 2.0), text, Color32::PLACEHOLDER);
    }

    fn others(&self) {
        let (roster, palette) = (&self.board.roster, self.palette);
        for (index, (player, cursor)) in roster.cursors.iter().enumerate() {
            let (tip, fill) =
                (self.overlay.at(cursor.position(self.now).into()), colour(palette.of(*player)));
            if let Some(frame) = cursor.draft.as_ref().and_then(|draft| draft.frame) {
                self.overlay.dashed(frame, 0.0, Stroke::new(1.0, fill), 4.0);
            }
            if cursor.is_gliding(self.now) {
                self.overlay.painter.ctx().request_repaint();
            }
            if self.overlay.stage.contains(tip) {
                let arrow = vec![tip, tip + vec2(12.5, 10.0), tip + vec2(2.0, 16.0)];
                self.overlay.painter.add(Shape::convex_polygon(arrow, fill, (1.0, colour(palette.dead))));
                if index < MAX_NAMED_CURSORS {
                    self.tag(tip + vec2(10.0, 15.0), *player, &roster.name_of(*player));
                }
            }
        }
    }

    fn pointings(&self) {
        for (pointing, at) in self.board.pointings.iter() {
            let Some(share) = self.progress(*at, POINTING) else { continue };
            // A spot that is out of sight shows at the nearest edge.
            let middle =
                self.overlay.stage.shrink(12.0).clamp(self.overlay.middle_of(pointing.x, pointing.y));
            for phase in [0.0, 0.5] {
                let ripple = (share * 4.0 + phase).fract();
                let shade = colour(self.palette.of(pointing.player)).gamma_multiply(1.0 - ripple);
                self.overlay.painter.circle_stroke(middle, 6.0 + 34.0 * ripple, (3.0, shade));
            }
            self.tag(middle + vec2(16.0, -34.0), pointing.player, &format!("{} points here", pointing.name));
        }
    }
}

/// It lies over the minimap and the cards.
pub(in crate::ui) fn pointings_layer() -> LayerId {
    LayerId::new(Order::Foreground, Id::new("pointings"))
}
