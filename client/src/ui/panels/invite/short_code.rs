//! A code to read aloud to a room.

use std::time::{Duration, Instant};

use egui::{RichText, Ui};

use crate::net::BoardLink;
use crate::session::BoardState;
use crate::state::SpokenCode;
use crate::text::words;
use crate::ui::style;
use crate::ui::widgets::note;

pub(super) fn show(ui: &mut Ui, code: Option<&SpokenCode>, board: &BoardState, public: &BoardLink) {
    let admits = |code: &&SpokenCode| {
        board.answers.invites.iter().any(|invite| invite.id == code.invite && invite.closed != Some(true))
    };
    let Some(SpokenCode { digits, role, expires_at, .. }) = code.filter(admits) else { return };
    let Some(left) = expires_at.checked_duration_since(Instant::now()) else { return };
    ui.ctx().request_repaint_after(Duration::from_secs(left.as_secs() % 60 + 1));
    let (first, second) = digits.split_at_checked(digits.len() / 2).unwrap_or((digits, ""));
    ui.label(RichText::new(format!("{first} {second}")).font(style::bold(34.0)));
    let minutes = words::count(left.as_secs() / 60 + 1, "minute");
    note(ui, format!("Guests open {} and type it, to come as {role}s. It lasts {minutes}.", public.server()));
}
