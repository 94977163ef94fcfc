//! For whom to open a file or a game, on a board that others use.

use egui::{Key, Ui};
use egui_phosphor::regular as icon;

use super::parts::{Answer, offer, title};
use crate::action::{DocumentAction, FormAction};
use crate::files::Document;
use crate::state::ScreenState;
use crate::text::words;
use crate::ui::controls::Controls;
use crate::ui::widgets::{keycap, note};

pub(super) fn show(
    ui: &mut Ui,
    document: &Document,
    state: ScreenState<'_>,
    controls: &mut Controls,
) -> Answer {
    let answer = title(ui, &format!("Who is “{}” for?", words::shortened(&document.title(), 22)), |_| {});
    note(
        ui,
        state.board.roster.company().unwrap_or("This board is shared, so others may come to it.".into()),
    );
    let together = match (&state.board.play.current, document) {
        (Some(_), _) => "It ends the match, and replaces what is on this board.",
        (None, Document::Match { .. }) => "It replaces what is on this board. The timeline keeps that.",
        (None, _) => "It replaces what is on this board. Undo brings that back.",
    };
    let is_together = offer(ui, icon::USERS, ("Everyone here", together), Key::E, |ui| keycap(ui, "E"));
    let apart = "It opens in a new tab. The others stay on this board.";
    let is_apart = offer(ui, icon::USER, ("Me alone", apart), Key::Enter, |ui| keycap(ui, "Enter"));
    if is_together || is_apart {
        // In this order, since leaving may open a question about drafts.
        controls.push(FormAction::CloseDialog);
        let open = if is_together { DocumentAction::OpenForEveryone } else { DocumentAction::OpenAlone };
        controls.push(open(document.clone()));
    }
    answer
}
