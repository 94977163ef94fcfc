//! The room that the panels leave for the board.

use egui::{Context, CursorIcon, Order, Rect, Vec2, pos2, vec2};

use super::{guides, marks};
use crate::session::BoardState;
use crate::state::{Editor, Forms, ScreenState};
use crate::tools::Tool;
use crate::view::{BoardPlace, Pixel};

pub(crate) struct Stage {
    /// In points.
    pub(crate) rect: Rect,
    margin: Vec2,
    side_panel: f32,
    pixels_per_point: f32,
    /// Whether a dialog or a menu had the pointer when the frame began.
    is_blocked: bool,
}

impl Stage {
    pub(in crate::ui) fn new(ctx: &Context, board: &BoardState, is_blocked: bool) -> Self {
        // The sequencer's rows have their names beside the board.
        let margin = vec2(if board.settings.sequencer.is_some() { 116.0 } else { 68.0 }, 12.0);
        let rect = ctx.available_rect();
        Self {
            rect,
            side_panel: ctx.screen_rect().right() - rect.right(),
            margin,
            pixels_per_point: ctx.pixels_per_point(),
            is_blocked,
        }
    }

    pub(crate) fn board_place(&self) -> BoardPlace {
        let pixels =
            |points: Vec2| [points.x, points.y].map(|along| f64::from(along * self.pixels_per_point));
        BoardPlace {
            corner: pixels(self.rect.min.to_vec2()),
            size: pixels(self.rect.size()),
            margin: pixels(self.margin),
            side_panel: f64::from(self.side_panel * self.pixels_per_point),
        }
    }

    /// Whether a click at this pixel is for the board.
    pub(crate) fn is_free(&self, ctx: &Context, [x, y]: Pixel) -> bool {
        let at = pos2(x as f32, y as f32) / self.pixels_per_point;
        let is_uncovered = ctx.layer_id_at(at).is_none_or(|layer| layer.order == Order::Background);
        !self.is_blocked && self.rect.contains(at) && is_uncovered
    }

    /// Draws what lies on the board besides cells, and chooses the pointer's shape.
    pub(crate) fn paint_marks(&self, ctx: &Context, state: ScreenState<'_>, forms: &Forms) {
        if state.board.you.is_some() {
            guides::paint(ctx, self.rect, state);
            marks::paint(ctx, self.rect, state);
        }
        if state.editor.pointer.at.is_some() && forms.dialog.is_none() {
            ctx.set_cursor_icon(if would_move(state.editor) {
                CursorIcon::Move
            } else {
                CursorIcon::Crosshair
            });
        }
    }
}

/// Whether a drag from where the pointer is moves the view or the selection.
fn would_move(editor: &Editor) -> bool {
    let tools = &editor.tools;
    let floating = tools.held.as_ref().and_then(|held| held.middle.and(editor.preview()?.as_shown().frame));
    let movable = floating.or(tools.selection.filter(|_| tools.tool == Tool::Select && !tools.is_dragging()));
    let on_movable = editor.hovered_cell().zip(movable).is_some_and(|((x, y), area)| area.contains(x, y));
    editor.pointer.is_panning() || tools.tool == Tool::Hand || on_movable
}
