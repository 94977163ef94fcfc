//! What floats over the board for a while: trouble, the selection's buttons, progress and messages.

mod connection;
mod hand;
mod messages;
mod outage;
mod progress;
mod replay;
mod selection;
mod stack;
mod tool;
mod welcome;

use egui::{Align2, Context, Margin, Rect, pos2, vec2};

use super::controls::Controls;
use crate::shortcut::Panel;
use crate::state::{Forms, ScreenState};
use stack::Stack;

/// The room that the rail takes.
const RAIL: f32 = 60.0;

pub(super) fn show(
    ctx: &Context,
    stage: Rect,
    state: ScreenState<'_>,
    forms: &mut Forms,
    controls: &mut Controls,
) {
    let ScreenState { board, layout, .. } = state;
    if board.you.is_none() && !state.is_arriving || board.is_refused() {
        // With other tabs to go to, the keys stay the window's.
        let takes_focus = forms.dialog.is_none() && state.tabs.tabs.len() < 2;
        Stack::new(ctx, stage.center(), Align2::CENTER_CENTER, 420.0).card(
            "connection",
            Margin::same(20),
            |ui| {
                connection::show(ui, board, state.link, &mut forms.address, takes_focus, controls);
            },
        );
    }
    let room = Rect { min: stage.min + vec2(RAIL, 12.0), max: stage.max - vec2(12.0, 12.0) };
    let middle = if stage.width() > 760.0 { stage.center().x } else { room.center().x };
    let width = room.width().min(620.0);

    let mut top = Stack::new(ctx, pos2(middle, room.top()), Align2::CENTER_TOP, width);
    outage::show(&mut top, board, state.requests, controls);
    if board.is_online() {
        messages::standing(&mut top, board, state.editor.framing.followed_player(), controls);
    }
    replay::show(&mut top, board, controls);
    let tools = &state.editor.tools;
    if let Some(held) = &tools.held {
        top.card("hand", Margin::same(4), |ui| hand::show(ui, held, state, controls));
    } else if tools.tool.is_for_building() {
        top.card("tool", Margin::same(4), |ui| tool::show(ui, tools, controls));
    } else if let Some(area) = tools.selection.filter(|_| !tools.is_dragging()) {
        top.card("selection", Margin::same(4), |ui| selection::show(ui, area, controls));
    }
    if board.is_online() && layout.panel.is_none() && board.play.current.is_none() {
        let corner = pos2(room.right(), top.end().y);
        welcome::show(&mut Stack::new(ctx, corner, Align2::RIGHT_TOP, 240.0), state.welcome, board, controls);
    }

    let mut bottom = Stack::new(ctx, pos2(middle, room.bottom()), Align2::CENTER_BOTTOM, width.min(520.0));
    progress::show(&mut bottom, board, state.exported_share, controls);
    if let Some(toast) = state.toasts.shown() {
        // A dialog's buttons are at its foot, so the message goes below them.
        let mut below = Stack::new(ctx, ctx.screen_rect().center_bottom(), Align2::CENTER_BOTTOM, 720.0);
        messages::toast(
            if forms.dialog.is_some() { &mut below } else { &mut bottom },
            toast,
            board,
            controls,
        );
    }
    if layout.panel != Some(Panel::People) {
        messages::recent_lines(ctx, board, pos2(room.left(), bottom.end().y));
    }
}
