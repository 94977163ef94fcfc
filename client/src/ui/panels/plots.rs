//! Laying out a grid of plots, and saying whose each is.

use egui::{DragValue, Ui};
use lifeboard_engine::Rect;
use lifeboard_protocol::command::{AssignPlot, Plots};
use lifeboard_protocol::convert::area_of;
use lifeboard_protocol::event::LockedArea;
use lifeboard_protocol::{Command, Role};

use crate::action::{BoardAction, Dialog, FileAction, ToolAction};
use crate::files::ExportKind;
use crate::session::BoardState;
use crate::ui::controls::Controls;
use crate::ui::widgets::{self, button, checkbox, note};

const MAX_LISTED_PLAYERS: usize = 250;

#[derive(Clone)]
struct Form {
    columns: u32,
    rows: u32,
    confine: bool,
}

impl Default for Form {
    fn default() -> Self {
        Self { columns: 4, rows: 3, confine: true }
    }
}

pub(super) fn show(ui: &mut Ui, board: &BoardState, selection: Option<Rect>, controls: &mut Controls) {
    let plots = Vec::from_iter(board.locks.iter().filter(|lock| lock.is_plot()));
    if plots.is_empty() {
        widgets::remembered(ui, "plots", |ui, form| lay_out(ui, form, selection, controls));
    }
    ui.horizontal(|ui| {
        let has_files = board.locks.iter().any(|lock| !lock.players.is_empty());
        if has_files && button(ui, "Save every plot", "A file for each, named after its player") {
            controls.push(FileAction::OfferExport(ExportKind::Plots));
        }
        if !plots.is_empty() && button(ui, "Take them away", "The cells stay") {
            let remove = BoardAction::Send(Command::Plots(Plots::new()));
            controls.push(Dialog::confirm(
                "Take the plots away?",
                "The cells stay.",
                "Take them away",
                remove,
            ));
        }
    });
    for (number, plot) in (1..).zip(plots) {
        widgets::row(ui, &format!("Plot {number}"), |ui| holder(ui, number, plot, board, controls));
    }
}

fn lay_out(ui: &mut Ui, form: &mut Form, selection: Option<Rect>, controls: &mut Controls) {
    note(ui, "Divide the board, or a selection. Each guest who can draw gets a plot as they come.");
    ui.horizontal(|ui| {
        ui.add(DragValue::new(&mut form.columns).range(1..=20)).on_hover_text("Columns");
        ui.label("×");
        ui.add(DragValue::new(&mut form.rows).range(1..=10)).on_hover_text("Rows");
        if ui.button("Lay out plots").clicked() {
            let mut plots = Plots::new().columns(form.columns).rows(form.rows).confine(form.confine);
            plots.area = selection.map(area_of);
            controls.push(BoardAction::Send(Command::Plots(plots)));
            controls.push(ToolAction::Select(None));
        }
    });
    checkbox(ui, &mut form.confine, "Keep each guest to their plot");
}

fn holder(ui: &mut Ui, number: u32, plot: &LockedArea, board: &BoardState, controls: &mut Controls) {
    let guests =
        board.roster.everyone().filter(|player| player.role != Role::Host && player.removed.is_none());
    let guests = guests.take(MAX_LISTED_PLAYERS).map(|guest| (Some(guest.id), guest.name.clone()));
    let shown = if plot.players.is_empty() { "Free".into() } else { board.roster.names_of(&plot.players) };
    let options = [(None, "Free".into())].into_iter().chain(guests);
    if let Some(player) =
        widgets::pick(ui, &format!("Whose plot {number} is"), &shown, &plot.players.first().copied(), options)
    {
        controls.push(BoardAction::Send(Command::AssignPlot(AssignPlot { lock: plot.id, player })));
    }
}
