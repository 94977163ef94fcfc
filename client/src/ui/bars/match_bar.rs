//! The toolbar's middle during a match: what to press, the cells left and the time.

use std::time::Duration;

use egui::{RichText, Ui};
use egui_phosphor::regular as icon;
use lifeboard_protocol::{Command, Role};

use crate::action::BoardAction;
use crate::session::BoardState;
use crate::shortcut::Shortcut;
use crate::text::words;
use crate::ui::controls::Controls;
use crate::ui::style::{self, TEXT, WARNING};
use crate::ui::widgets::{Look, tool, with_key};

const HURRY_SECONDS: u64 = 10;
const CLOCK_TICK: Duration = Duration::from_millis(200);

pub(super) fn show(ui: &mut Ui, board: &BoardState, controls: &mut Controls) {
    let play = &board.play;
    if play.is_entering() {
        let is_ready = play.own().is_some_and(|own| own.ready == Some(true));
        let (ready, look) = if is_ready { ("Waiting", Look::Chosen) } else { ("Ready", Look::Primary) };
        let (symbol, trial) =
            if play.replay.is_some() { (icon::STOP, "Stop") } else { (icon::PLAY, "Try it") };
        for (shortcut, symbol, label, width, look, tip) in [
            (Shortcut::RunOrPause, icon::CHECK, ready, 100.0, look, "The round runs when everyone is ready"),
            (Shortcut::Step, symbol, trial, 80.0, Look::Plain, "Run your entry. Only you see it."),
            (Shortcut::Clear, icon::BROOM, "", 0.0, Look::Plain, "Clear your entry"),
        ] {
            if with_key(tool(ui, symbol, label, width, look), tip, &shortcut.key(), None).clicked() {
                controls.push(shortcut);
            }
        }
    } else if play.own().is_none()
        && play.has_free_seat()
        && board.has_role(Role::Painter)
        && tool(ui, icon::SIGN_IN, "Join", 100.0, Look::Primary).clicked()
    {
        controls.push(BoardAction::Send(Command::JoinMatch));
    }
    if controls.is_in_sight(Shortcut::RunOrPause) {
        controls.tool(
            ui,
            Shortcut::RunOrPause,
            if board.is_advancing() { icon::PAUSE } else { icon::PLAY },
            "",
        );
    }
    ui.spacing_mut().item_spacing.x = 14.0;
    ui.add_space(8.0);
    if let Some(left) = play.cells_left() {
        ui.label(RichText::new(format!("{} left", words::count(left, "cell"))).font(style::bold(15.0)));
    }
    if let Some(seconds) = play.seconds_left() {
        let ink = if seconds <= HURRY_SECONDS { WARNING } else { TEXT };
        ui.label(
            RichText::new(format!("{}:{:02}", seconds / 60, seconds % 60)).font(style::bold(15.0)).color(ink),
        );
        ui.ctx().request_repaint_after(CLOCK_TICK);
    }
    ui.spacing_mut().item_spacing.x = 2.0;
}
