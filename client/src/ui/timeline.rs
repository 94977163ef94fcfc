//! The timeline: a graph of the population, to scrub through in private.

use egui::{Align2, Context, FontId, Mesh, Pos2, Rect, Sense, Shape, Ui, pos2, vec2};
use egui_phosphor::regular as icon;
use lifeboard_protocol::command::{Restore, Rewind};
use lifeboard_protocol::reply::Timeline;
use lifeboard_protocol::{Command, Role};

use super::style::{self, ACCENT, MUTED, WARNING, WELL};
use super::widgets::{self, Look, at_left, at_right, muted, tool};
use crate::app::{Action, App, Dialog};
use crate::convert::to_area;
use crate::tools::Tool;
use crate::words;

/// The kept moments laid end to end, so that the gap after a crash takes no room.
struct Axis {
    spans: Vec<[u64; 2]>,
    length: u64,
}

impl Axis {
    /// Over the latest `limit` moments at most.
    fn new(kept: &[[u64; 2]], limit: u64) -> Self {
        let (mut spans, mut length) = (Vec::new(), 0);
        for [first, last] in kept.iter().rev().copied() {
            let taken = last.saturating_sub(first).saturating_add(1).min(limit - length);
            if taken > 0 {
                spans.insert(0, [last - (taken - 1), last]);
                length += taken;
            }
        }
        Self { spans, length }
    }

    /// From 0 to 1, or `None` for a moment that is not on the axis.
    fn share_of(&self, seq: u64) -> Option<f32> {
        let index = self.spans.iter().position(|[first, last]| (*first..=*last).contains(&seq))?;
        let before: u64 = self.spans[..index].iter().map(|[first, last]| last - first + 1).sum();
        Some((before + seq - self.spans[index][0]) as f32 / (self.length - 1).max(1) as f32)
    }

    fn seq_at(&self, share: f32) -> Option<u64> {
        let mut offset =
            (f64::from(share.clamp(0.0, 1.0)) * self.length.saturating_sub(1) as f64).round() as u64;
        self.spans.iter().find_map(|[first, last]| {
            let found = (offset <= last - first).then(|| first + offset);
            offset = offset.saturating_sub(last - first + 1);
            found
        })
    }
}

const RANGES: [(u64, &str, &str); 3] = [
    (0, "All", "All of the history that is kept"),
    (5000, "5,000", "The last 5,000 generations and edits"),
    (200, "200", "The last 200 generations and edits"),
];

pub(super) fn show(ctx: &Context, app: &mut App) {
    if !app.shows_timeline {
        return;
    }
    app.session.follow_timeline();
    egui::TopBottomPanel::bottom("timeline").frame(style::bar(12, 6)).show(ctx, |ui| {
        widgets::remembered(ui, "timeline range", |ui, range: &mut u64| {
            ui.horizontal(|ui| {
                ui.set_height(widgets::BUTTON);
                at_right(ui, |ui| controls(ui, app, range));
            });
            let (place, response) =
                ui.allocate_exact_size(vec2(ui.available_width(), 66.0), Sense::click_and_drag());
            ui.painter().rect_filled(place, 6, WELL);
            let Some(timeline) = &app.session.timeline else { return };
            let (axis, place) = (
                Axis::new(&timeline.spans, if *range == 0 { u64::MAX } else { *range }),
                place.shrink2(vec2(8.0, 4.0)),
            );
            graph(ui, app, timeline, &axis, place);
            let share_at = |at: Pos2| (at.x - place.left()) / place.width();
            if let Some(at) = response.interact_pointer_pos() {
                app.session.travel(axis.seq_at(share_at(at)));
            } else if let Some(at) = response.hover_pos() {
                let distance = |seq| {
                    axis.share_of(seq).map(|share| ((share - share_at(at)).abs() * place.width()) as u32)
                };
                let near =
                    timeline.edits.iter().filter(|edit| distance(edit.seq).is_some_and(|points| points < 4));
                if let Some(edit) = near.min_by_key(|edit| distance(edit.seq)) {
                    let name = app.session.crowd.name_of(edit.player);
                    response.on_hover_text_at_pointer(format!("{name}: {}", edit.kind.replace('_', " ")));
                }
            }
        });
    });
}

fn controls(ui: &mut Ui, app: &mut App, range: &mut u64) {
    ui.spacing_mut().item_spacing.x = 2.0;
    widgets::action_tool(ui, app, Action::Timeline, icon::CARET_DOWN, "");
    ui.add_space(6.0);
    let Some(past) = &app.session.sight.past else {
        let mut ranges = RANGES;
        ranges.reverse();
        *range = widgets::choice(ui, *range, &ranges).unwrap_or(*range);
        let ending = if ui.available_width() > 340.0 { " The others play on." } else { "" };
        let hint = muted(format!("Drag along the graph to look back.{ending}"));
        return at_left(ui, |ui| drop(ui.add(egui::Label::new(hint).truncate())));
    };
    let (seq, roomy) = (past.seq, ui.available_width() > 700.0);
    let offer = |ui: &mut Ui, symbol, label, tip: &str, allowed: bool| {
        let look = if allowed { Look::Plain } else { Look::Unavailable };
        tool(ui, symbol, if roomy { label } else { "" }, 0.0, look).on_hover_text(tip).clicked() && allowed
    };
    let back = tool(ui, icon::FAST_FORWARD, "Present", 0.0, Look::Primary);
    if widgets::with_key(back, "Back to the present", "Esc", None).clicked() {
        app.session.travel(None);
    }
    ui.add_space(6.0);
    let can_edit = app.session.can_edit();
    let tip = "Revert: replay from here without one player's edits (hosts only)";
    if offer(ui, icon::USER_MINUS, "Revert", tip, app.session.has_role(Role::Host)) {
        app.dialog = Some(Dialog::Revert { player: None, since: Some(seq) });
    }
    if offer(ui, icon::GIT_FORK, "Fork", "Fork: start a new board from this moment", true) {
        app.dialog = Some(Dialog::Fork { name: String::new(), seq });
    }
    let tip = "Restore: select a region (S), then copy it from this moment into the present";
    if offer(ui, icon::SELECTION_FOREGROUND, "Restore", tip, can_edit) {
        if let Some(area) = app.tools.selection {
            let (width, height) = (app.session.settings.width, app.session.settings.height);
            if area.x + area.w > width.into() || area.y + area.h > height.into() {
                app.toasts
                    .warning(format!("The board is now {width}×{height}. What lay beyond that is left out."));
            }
            app.session.send(Command::Restore(Restore::new(seq, to_area(area))));
            app.session.travel(None);
        } else {
            app.perform(Action::Use(Tool::Select));
            app.toasts.info("Drag over the region to bring back, then click Restore again.");
        }
    }
    if offer(ui, icon::REWIND, "Rewind", "Rewind: make this moment the present, for everyone", can_edit) {
        app.send_for_everyone("Rewind the board?", "Rewind", Command::Rewind(Rewind::new(seq)));
    }
    let generation = words::number(app.session.shown_board().generation());
    let title = egui::RichText::new(format!("Generation {generation}. Only you see this.")).color(WARNING);
    at_left(ui, |ui| ui.add(egui::Label::new(title).truncate()));
}

fn graph(ui: &Ui, app: &App, timeline: &Timeline, axis: &Axis, place: Rect) {
    let painter = ui.painter();
    let x_of = |seq| axis.share_of(seq).map(|share| place.left() + share * place.width());
    let samples: Vec<_> =
        timeline.samples.iter().filter_map(|[seq, _, cells]| Some((x_of(*seq)?, *cells))).collect();
    let peak = samples.iter().map(|(_, cells)| *cells).max().unwrap_or(0);
    let floor = place.bottom() - 9.0;
    let mut line: Vec<_> = samples
        .iter()
        .map(|(x, cells)| pos2(*x, floor - *cells as f32 / peak.max(1) as f32 * (floor - place.top() - 14.0)))
        .collect();
    line.dedup_by(|next, kept| next.x - kept.x < 1.5);
    let mut under = Mesh::default();
    for (index, point) in (0..).zip(&line) {
        under.colored_vertex(*point, ACCENT.gamma_multiply(0.3));
        under.colored_vertex(pos2(point.x, floor), ACCENT.gamma_multiply(0.05));
        if index > 0 {
            under.add_triangle(2 * index - 2, 2 * index - 1, 2 * index);
            under.add_triangle(2 * index - 1, 2 * index, 2 * index + 1);
        }
    }
    painter.add(under);
    painter.add(Shape::line(line, (1.3, ACCENT)));
    for (x, edit) in timeline.edits.iter().filter_map(|edit| Some((x_of(edit.seq)?, edit))) {
        painter.vline(x, floor + 3.0..=place.bottom(), (2.0, style::player(edit.player)));
    }
    let title = format!("Population, up to {}", words::number(peak));
    painter.text(
        place.right_top() - vec2(10.0, 0.0),
        Align2::RIGHT_TOP,
        title,
        FontId::proportional(11.0),
        MUTED,
    );
    let moment = app.session.sight.moment;
    let (x, colour) = moment.and_then(x_of).map_or((place.right(), style::TEXT), |x| (x, WARNING));
    painter.vline(x, place.y_range(), (2.0, colour));
    painter.circle_filled(pos2(x, place.top() + 2.0), 4.5, colour);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_axis_skips_what_is_not_kept() {
        let kept = [[10, 14], [900_000_000, 900_000_005]];
        let all = Axis::new(&kept, u64::MAX);
        assert_eq!(
            [0.0, 0.4, 0.5, 1.0].map(|share| all.seq_at(share).unwrap()),
            [10, 14, 900_000_000, 900_000_005]
        );
        assert_eq!([14, 15, 900_000_000].map(|seq| all.share_of(seq)), [Some(0.4), None, Some(0.5)]);
        assert_eq!(Axis::new(&kept, 8).seq_at(0.0), Some(13));
        assert_eq!(Axis::new(&[], 8).seq_at(0.5), None);
    }
}
