//! The app's messages, and the latest of the chat.

use std::time::Duration;

use egui::{Align, Align2, Context, Id, Layout, Margin, Pos2, Ui};
use egui_phosphor::regular as icon;
use lifeboard_engine::pattern;
use lifeboard_protocol::{PlayerId, Role};

use super::stack::{Stack, message};
use crate::action::{
    Action, BoardAction, CameraAction, DocumentAction, LobbyAction, Offer, ToastAction, Tone, ToolAction,
};
use crate::files::PatternFile;
use crate::session::BoardState;
use crate::shortcut::Shortcut;
use crate::state::{Obstacle, Toast};
use crate::ui::chat_line::chat_line;
use crate::ui::controls::Controls;
use crate::ui::style::{self, ACCENT, PROBLEM, WARNING};
use crate::ui::widgets::{button, with_key};
use crate::view::Point;

const LINE_SHOWS_FOR: Duration = Duration::from_secs(7);
const MAX_RECENT_LINES: usize = 4;

pub(super) fn toast(stack: &mut Stack<'_>, toast: &Toast, board: &BoardState, controls: &mut Controls) {
    let (symbol, colour) = match toast.tone {
        Tone::Info => (icon::INFO, ACCENT),
        Tone::Warning => (icon::WARNING, WARNING),
        Tone::Problem => (icon::WARNING_CIRCLE, PROBLEM),
    };
    // A message rises above a dialog, and clicks pass through one that has no button.
    let area = egui::Area::new(Id::new(("toast", &toast.text))).order(egui::Order::Tooltip);
    stack.card_in(area.interactable(toast.offer.is_some()), Margin::symmetric(12, 6), |ui| {
        message(ui, symbol, colour, &toast.text);
        if let Some(offer) = &toast.offer {
            ui.horizontal(|ui| offer_buttons(ui, offer, board, controls));
        }
    });
}

fn offer_buttons(ui: &mut Ui, offer: &Offer, board: &BoardState, controls: &mut Controls) {
    // With the role that it takes on this board, if any.
    let mut accept = |label: &str, tip: &str, role: Option<Role>, actions: &dyn Fn() -> Vec<Action>| {
        let obstacle =
            role.and_then(|role| Obstacle::to_acting_as(role, board)).map(|obstacle| obstacle.to_string());
        let button = ui.add_enabled(obstacle.is_none(), egui::Button::new(label)).on_hover_text(tip);
        if button.on_disabled_hover_text(obstacle.unwrap_or_default()).clicked() {
            controls.push(ToastAction::Close);
            actions().into_iter().for_each(|action| controls.push(action));
        }
    };
    match offer {
        Offer::Rewind(seq) => {
            let tip = "Go back to just before that edit, for everyone";
            accept("Rewind to before it", tip, Some(Role::Editor), &|| vec![BoardAction::rewind(*seq).into()])
        }
        Offer::Reclaim(edits) => {
            let tip = "Paint your cells again. Nobody else's are touched.";
            accept("Put it back", tip, Some(Role::Painter), &|| {
                vec![BoardAction::Reclaim(edits.clone()).into()]
            })
        }
        Offer::Look(x, y) => accept("Go there", "Move your view to it", None, &|| {
            vec![CameraAction::LookAt(Point::middle(*x, *y)).into()]
        }),
        Offer::OtherRule(stamp, rule) => {
            if board.play.current.is_none() {
                let switch =
                    || vec![BoardAction::switch_rule(rule).into(), ToolAction::Hold(stamp.clone()).into()];
                accept(
                    "Switch to its rule",
                    "For the whole board, and everyone on it",
                    Some(Role::Editor),
                    &switch,
                );
            }
            accept("Open it by itself", "As a new board, for you alone", None, &|| {
                let written = || stamp.to_rle(rule, pattern::MAX_BYTES).unwrap_or_default().into();
                let file =
                    PatternFile::pasted(stamp.name(), stamp.file.as_deref().map_or_else(written, Vec::from));
                vec![DocumentAction::OpenAlone(file.into()).into()]
            });
        }
        Offer::Undelete(link, deleted) => {
            accept("Bring it back", "With its history and its players", None, &|| {
                vec![LobbyAction::Undelete((**link).clone(), deleted.clone()).into()]
            })
        }
    }
    if button(ui, "Leave it", "Close this message") {
        controls.push(ToastAction::Close);
    }
}

/// What holds for as long as it shows: that the player follows another, or that the guests only watch.
pub(super) fn standing(
    stack: &mut Stack<'_>,
    board: &BoardState,
    followed: Option<PlayerId>,
    controls: &mut Controls,
) {
    let mut card = |name, symbol, colour, text: &str, button: &mut dyn FnMut(&mut Ui)| {
        stack.card(name, Margin::symmetric(12, 5), |ui| {
            ui.horizontal(|ui| {
                message(ui, symbol, colour, text);
                button(ui);
            });
        });
    };
    if board.settings.guests_watch {
        card("guests watch", icon::EYE, WARNING, "Guests only watch for now", &mut |ui| {
            if board.has_role(Role::Host) {
                controls.bind(ui.button("Let them draw"), Shortcut::GuestsWatch);
            }
        });
    }
    if let Some(player) = followed {
        let text = format!("Following {}", board.roster.name_of(player));
        card("following", icon::FOOTPRINTS, style::player(player), &text, &mut |ui| {
            if with_key(ui.button("Stop"), "Stop following. So does moving the view.", "Esc", None).clicked()
            {
                controls.push(CameraAction::HoldStill);
            }
        });
    }
}

/// The latest chat, and what others have just done.
pub(super) fn recent_lines(ctx: &Context, board: &BoardState, corner: Pos2) {
    let is_mine = |player| player == board.my_id() || (player == 0 && board.roster.count <= 1);
    let recent = board.chat.lines().rev().take_while(|line| line.at.elapsed() < LINE_SHOWS_FOR);
    let lines: Vec<_> = recent
        .filter(|line| !line.was_read && (!line.is_activity || !is_mine(line.remark.player)))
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
