//! Deleting a board only if it is unchanged. The room checks that, and the list of boards deletes it a moment later.
//! In between the room refuses commands, so that none is acknowledged and then lost.

use std::time::{Duration, Instant};

use crate::game::Work;
use crate::refuse::Refusable;
use crate::room::room::Room;

/// After this long the deletion has failed, or whoever asked for it has gone.
const LONGEST_HOLD: Duration = Duration::from_secs(30);

#[derive(Default)]
pub(in crate::room) struct DeletionHold {
    until: Option<Instant>,
}

impl DeletionHold {
    pub(super) fn set_time(&mut self, now: Instant) {
        self.until.take_if(|until| *until <= now);
    }

    pub(super) fn check(&self, command: &str) -> Refusable<()> {
        match self.until.is_some() && command != "delete" {
            true => Err(refusal!(Busy, "the board is being deleted")),
            false => Ok(()),
        }
    }
}

impl Room {
    pub(super) fn hold_for_deletion(&mut self, since: u64, now: Instant) -> Refusable<Work> {
        let people = &self.people;
        if !self.game.is_unchanged_since(since) || !people.chat.is_empty() || people.roster.has_had_guests() {
            return Err(refusal!(
                OthersWork,
                "the board has been changed or shared since moment {since}, so it stays"
            ));
        }
        self.commands.deletion.until = Some(now + LONGEST_HOLD);
        Ok(Work::acknowledged())
    }
}
