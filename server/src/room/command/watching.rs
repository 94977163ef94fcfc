//! The commands about what one connection is sent, and where its pointer is.

use std::time::Duration;

use lifeboard_engine::Rect;
use lifeboard_protocol::command::{Cursor, Subscribe};
use lifeboard_protocol::matches::{MatchGame, Phase};
use lifeboard_protocol::predicted::Encoding;
use lifeboard_protocol::{Command, PlayerId};

use super::task::Task;
use crate::refuse::Refusable;
use crate::room::input::{SessionId, Wants};
use crate::room::room::Room;

/// What encoding a tile of a soup takes.
const JSON_TIME_PER_TILE: Duration = Duration::from_micros(60);
const PACKED_TIME_PER_TILE: Duration = Duration::from_micros(10);

impl Room {
    /// Carries out a command that wants no answer and must not wait for its sender's long `step`. Returns whether it was one.
    pub(super) fn run_out_of_turn(&mut self, id: SessionId, player: PlayerId, command: &Command) -> bool {
        match command {
            // Queued, a moving pointer would use up the quota that the `pause` needs.
            Command::Cursor(cursor) => self.move_cursor(player, id, cursor.clone()).is_ok(),
            Command::Resync | Command::Subscribe(_)
                if !self.commands.may_go_ahead(self.people.sessions.payer_of(id)) =>
            {
                false
            }
            // Without these two, a predicting client would show nothing of that step.
            Command::Resync => self.resync(id).is_ok(),
            Command::Subscribe(wanted) => {
                wanted.encoding.is_some_and(|encoding| *wanted == Subscribe::new().encoding(encoding))
                    && !self
                        .commands
                        .scheduler
                        .waiting(id)
                        .any(|earlier| matches!(earlier.task, Task::Command(Command::Subscribe(_))))
                    && self.subscribe(id, wanted).is_ok()
            }
            _ => false,
        }
    }

    /// While entries are secret, so are the pointers and drafts that would show them being drawn.
    pub(super) fn move_cursor(&mut self, player: PlayerId, id: SessionId, cursor: Cursor) -> Refusable<()> {
        let is_secret = self.game.referee.current().is_some_and(|current| {
            current.rules.game != MatchGame::Territory && current.phase != Phase::Over
        });
        self.people.presence.move_cursor(player, id, if is_secret { Cursor::new() } else { cursor })
    }

    pub(super) fn interests(&self, id: SessionId) -> Refusable<(Wants, Rect)> {
        self.outbox
            .publisher
            .interests(id)
            .ok_or_else(|| refusal!(Invalid, "this command works only over a WebSocket"))
    }

    pub(super) fn change_view(&mut self, id: SessionId, view: Rect) -> Refusable<()> {
        let (wants, _) = self.interests(id)?;
        self.outbox.publisher.change(id, wants, Some(view));
        self.charge_for_snapshot(id);
        Ok(())
    }

    pub(super) fn subscribe(&mut self, id: SessionId, wanted: &Subscribe) -> Refusable<()> {
        let (old, _) = self.interests(id)?;
        let wants = Wants {
            plays: old.plays,
            notes: wanted.notes.unwrap_or(old.notes),
            owners: wanted.owners.unwrap_or(old.owners),
            states: wanted.states.unwrap_or(old.states),
            presence: wanted.presence.unwrap_or(old.presence),
            encoding: wanted.encoding.unwrap_or(old.encoding),
            max_prediction: wanted.max_prediction.unwrap_or(old.max_prediction),
        };
        self.outbox.publisher.change(id, wants, None);
        self.charge_for_snapshot(id);
        match (old.presence, wants.presence) {
            (false, true) => self.people.add_listener(id, None, &mut self.outbox),
            (true, false) => self.people.presence.remove_listener(),
            _ => {}
        }
        Ok(())
    }

    pub(super) fn resync(&mut self, id: SessionId) -> Refusable<()> {
        self.interests(id)?;
        self.stats.resyncs.add(1);
        self.outbox.publisher.start_afresh(id);
        self.charge_for_snapshot(id);
        Ok(())
    }

    /// It is encoded later, on the connection's thread, so its time is estimated.
    fn charge_for_snapshot(&mut self, id: SessionId) {
        let Some((wants, view)) = self.outbox.publisher.interests(id) else { return };
        let tiles = view.tile_count().min(self.game.life().tile_count()) as u32;
        let per_tile =
            if wants.encoding == Encoding::Json { JSON_TIME_PER_TILE } else { PACKED_TIME_PER_TILE };
        self.commands.scheduler.line.charge_for_delay(self.people.sessions.payer_of(id), per_tile * tiles);
    }
}
