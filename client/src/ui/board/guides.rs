//! What circuits are lined up by, over the board: lanes, the ruler and labels.

use egui::{Align2, Color32, Context, FontId, LayerId, Pos2, Rect, Stroke, Vec2, vec2};
use egui_phosphor::regular as icon;
use lifeboard_engine::circuit::lane_number;
use lifeboard_engine::{Annotations, Rect as Area};
use lifeboard_protocol::building::Lane;

use super::overlay::Overlay;
use crate::session::BoardState;
use crate::state::ScreenState;
use crate::tools::{Tool, shapes};
use crate::ui::style::colour;
use crate::view::Palette;

/// The nearest lanes are named.
const NAMED_LANES: usize = 2;
const ARROW_SPACING: f32 = 90.0;
/// About what a lane's name takes, in points.
const LANE_NAME_SIZE: Vec2 = vec2(150.0, 20.0);

struct Guides<'a> {
    overlay: Overlay<'a>,
    palette: &'a Palette,
    board: &'a BoardState,
    /// Where there is text already.
    taken: Vec<Rect>,
}

pub(in crate::ui) fn paint(
    ctx: &Context,
    stage: Rect,
    ScreenState { board, editor, palette, .. }: ScreenState<'_>,
) {
    let painter = ctx.layer_painter(LayerId::background()).with_clip_rect(stage);
    let mut guides = Guides {
        overlay: Overlay { painter, camera: editor.camera(), stage },
        palette,
        board,
        taken: Vec::new(),
    };
    let shown = editor.preview().map(|edit| edit.as_shown());
    let held = shown.as_ref().and_then(|edit| edit.frame);
    let (x, y) = editor.tools.pointer;
    let focus = guides.overlay.rect(held.unwrap_or(Area::new(x, y, 1, 1)));
    for lane in board.lanes.nearest_first() {
        guides.lane(lane);
    }
    if let Some(ends) = editor.tools.ruler {
        guides.ruler(ends);
    }
    if let Some(edit) = &shown {
        guides.labels(&edit.annotations.translated(edit.offset.0, edit.offset.1), None);
    }
    guides.labels(&board.shown_writing().annotations, editor.preview().and_then(|edit| edit.vacates));
    guides.taken.push(focus.expand(6.0));
    // Lanes' numbers matter only to someone who measures, or lines a part up.
    let is_building = editor.tools.tool == Tool::Ruler || board.lanes.snap().is_some();
    for lane in board.lanes.nearest_first().iter().take(if is_building { NAMED_LANES } else { 0 }) {
        guides.name_lane(lane, focus.center());
    }
}

/// As in "dx 12, dy 7", then how many lanes apart the two cells are along each diagonal.
pub(in crate::ui) fn measure((from, to): ((i64, i64), (i64, i64))) -> String {
    let (dx, dy) = (to.0 - from.0, to.1 - from.1);
    format!(
        "dx {dx}, dy {dy}    lane {} {:+}  {} {:+}",
        icon::ARROW_DOWN_RIGHT,
        dx - dy,
        icon::ARROW_DOWN_LEFT,
        dx + dy
    )
}

impl Guides<'_> {
    fn lane_colour(&self) -> Color32 {
        colour(self.palette.players[2])
    }

    /// Where it starts, which way it goes, and from where to where along that it is near the stage.
    fn course(&self, lane: &Lane) -> (Pos2, Vec2, f32, f32) {
        let [from, to] = [lane.from, lane.to].map(|[x, y]| self.overlay.middle_of(x, y));
        let (way, stage) = (self.overlay.direction(lane.shift.into()), self.overlay.stage);
        let (level, reach) = ((stage.center() - from).dot(way), stage.size().length() / 2.0);
        (from, way, (level - reach).max(0.0), (level + reach).min((to - from).dot(way)))
    }

    fn lane(&self, lane: &Lane) {
        let ((from, way, start, end), shade, painter) =
            (self.course(lane), self.lane_colour(), &self.overlay.painter);
        if start >= end {
            return;
        }
        let line = [from + way * start, from + way * end];
        painter.line_segment(line, (2.4 * self.overlay.cell(), shade.gamma_multiply(0.09)));
        let stroke = Stroke::new(1.0, shade.gamma_multiply(0.6));
        painter.line_segment(line, stroke);
        for arrow in (start / ARROW_SPACING) as u32 + 1..=(end / ARROW_SPACING) as u32 {
            let tip = from + way * (arrow as f32 * ARROW_SPACING);
            painter.line(vec![tip - (way + way.rot90()) * 5.0, tip, tip - (way - way.rot90()) * 5.0], stroke);
        }
    }

    /// Whether no live cell is known to lie there.
    fn is_dead(&self, place: Rect) -> bool {
        let density = self.overlay.painter.pixels_per_point();
        let [from, to] = [place.min, place.max]
            .map(|at| self.overlay.camera.cell_at([at.x, at.y].map(|along| f64::from(along * density))));
        self.board.known_cells(shapes::spanning(from, to)).is_none_or(|cells| cells.is_empty())
    }

    /// At the first free place along it, going out from `focus`.
    fn name_lane(&mut self, lane: &Lane, focus: Pos2) {
        let (from, way, start, end) = self.course(lane);
        let number =
            lane_number(lane.from.into(), lane.shift.into()).map(|number| format!(", lane {number}"));
        let gap = lane.gap.map(|gap| format!(", every {gap}"));
        let text = format!(
            "{}{}{}",
            lane.name.as_deref().unwrap_or("Spaceship"),
            number.unwrap_or_default(),
            gap.unwrap_or_default()
        );
        let side = if way.x * way.y > 0.0 { Align2::LEFT_BOTTOM } else { Align2::LEFT_TOP };
        let level = (focus - from).dot(way);
        for along in (1..8)
            .chain(-7..0)
            .map(|step| level + 50.0 * step as f32)
            .filter(|along| (start..end).contains(along))
        {
            let at = from + way * along + vec2(self.overlay.cell() + 6.0, 0.0);
            let is_clear = self.is_dead(side.anchor_size(at, LANE_NAME_SIZE));
            if is_clear
                && self.overlay.stage.shrink2(vec2(70.0, 20.0)).contains(at)
                && self.text(at, side, &text, self.lane_colour())
            {
                return;
            }
        }
    }

    fn ruler(&mut self, ends @ (from, to): ((i64, i64), (i64, i64))) {
        let (shade, overlay) = (colour(self.palette.players[1]), &self.overlay);
        let [start, corner, end] = [from, (to.0, from.1), to].map(|(x, y)| overlay.middle_of(x, y));
        overlay.painter.line(vec![start, corner, end], (1.0, shade.gamma_multiply(0.4)));
        overlay.painter.line_segment([start, end], (1.5, shade));
        for (x, y) in [from, to] {
            overlay.outline(Area::new(x, y, 1, 1), Color32::TRANSPARENT, (1.5, shade));
        }
        if from != to && overlay.stage.contains(end) {
            self.text(end + vec2(14.0, -10.0), Align2::LEFT_BOTTOM, &measure(ends), shade);
        }
    }

    /// One that would cover another shows only its dot. Those in `lifted` are in the player's hand.
    fn labels(&mut self, annotations: &Annotations, lifted: Option<Area>) {
        let ink = colour(self.palette.ink);
        for ((x, y), text) in
            annotations.labels.iter().filter(|((x, y), _)| !lifted.is_some_and(|area| area.contains(*x, *y)))
        {
            let at = self.overlay.middle_of(*x, *y);
            if self.overlay.stage.contains(at) {
                self.overlay.painter.circle(at, 2.5, ink, (1.0, colour(self.palette.dead)));
                self.text(at + vec2(4.0, -4.0), Align2::LEFT_BOTTOM, text, ink);
            }
        }
    }

    /// Returns whether there was room for it.
    fn text(&mut self, at: Pos2, side: Align2, text: &str, ink: Color32) -> bool {
        const PADDING: Vec2 = vec2(5.0, 1.0);
        let (painter, stage) = (&self.overlay.painter, self.overlay.stage);
        let text = painter.layout(text.into(), FontId::proportional(12.5), ink, 280.0);
        let place = side.anchor_size(at, text.size() + 2.0 * PADDING);
        let place = place
            .translate(vec2((stage.right() - place.right()).min(0.0), (stage.top() - place.top()).max(0.0)));
        if self.taken.iter().any(|taken| taken.intersects(place)) {
            return false;
        }
        painter.rect(
            place,
            5,
            colour(self.palette.dead).gamma_multiply(0.85),
            (1.0, ink.gamma_multiply(0.35)),
            egui::StrokeKind::Inside,
        );
        painter.galley(place.min + PADDING, text, ink);
        self.taken.push(place);
        true
    }
}
