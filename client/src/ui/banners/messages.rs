//! The app's messages, and the latest of the chat.

use std::time::Duration;

use egui::{Align, Align2, Context, Id, Layout, Margin, Pos2, Ui};
use egui_phosphor::regular as icon;

use super::stack::{Stack, message};
use crate::action::{BoardAction, ToastAction, Tone};
use crate::session::BoardState;
use crate::state::Toasts;
use crate::ui::chat_line::chat_line;
use crate::ui::controls::Controls;
use crate::ui::style::{self, ACCENT, PROBLEM, WARNING};
use crate::ui::widgets::button;

const LINE_SHOWS_FOR: Duration = Duration::from_secs(7);
const MAX_RECENT_LINES: usize = 4;

pub(super) fn toasts(stack: &mut Stack<'_>, toasts: &Toasts, controls: &mut Controls) {
    for toast in toasts.shown() {
        let (symbol, colour) = match toast.tone {
            Tone::Info => (icon::INFO, ACCENT),
            Tone::Warning => (icon::WARNING, WARNING),
            Tone::Problem => (icon::WARNING_CIRCLE, PROBLEM),
        };
        // Messages rise above a dialog, and clicks pass through those that have no button.
        let area = egui::Area::new(Id::new(("toast", &toast.text))).order(egui::Order::Tooltip);
        stack.card_in(area.interactable(toast.rewind_to.is_some()), Margin::symmetric(12, 6), |ui| {
            message(ui, symbol, colour, &toast.text);
            if let Some(seq) = toast.rewind_to {
                ui.horizontal(|ui| offer_rewind(ui, seq, controls));
            }
        });
    }
}

fn offer_rewind(ui: &mut Ui, seq: u64, controls: &mut Controls) {
    if button(ui, "Rewind to before it", "Go back to just before that edit, for everyone") {
        controls.push(ToastAction::WithdrawRewind);
        controls.push(BoardAction::rewind(seq));
    }
    if button(ui, "Leave it", "Keep the board as it is") {
        controls.push(ToastAction::WithdrawRewind);
    }
}

/// The latest chat, and what others have just done.
pub(super) fn recent_lines(ctx: &Context, board: &BoardState, corner: Pos2) {
    let is_mine = |player| player == board.my_id() || (player == 0 && board.roster.count() <= 1);
    let recent = board.chat.lines().rev().take_while(|line| line.at.elapsed() < LINE_SHOWS_FOR);
    let lines: Vec<_> = recent
        .filter(|line| !line.is_activity || !is_mine(line.remark.player))
        .take(MAX_RECENT_LINES)
        .collect();
    let Some(oldest) = lines.last() else { return };
    ctx.request_repaint_after(LINE_SHOWS_FOR.saturating_sub(oldest.at.elapsed()));
    let area = egui::Area::new(Id::new("recent lines"))
        .pivot(Align2::LEFT_BOTTOM)
        .fixed_pos(corner)
        .interactable(false);
    area.show(ctx, |ui| {
        ui.set_max_width(300.0);
        ui.with_layout(Layout::top_down(Align::Min), |ui| {
            for line in lines.into_iter().rev() {
                style::card().inner_margin(Margin::symmetric(10, 4)).show(ui, |ui| chat_line(ui, line));
            }
        });
    });
}
