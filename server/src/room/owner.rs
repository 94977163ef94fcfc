//! What a board's owner in a cluster asks of its room.

use std::time::Instant;

use super::{Bookmark, Cue, Layout, Publisher, Room, SessionId};
use crate::game::Game;

impl Room {
    /// `None` while it is being read back from storage.
    pub(crate) fn game(&self) -> Option<(&Game, Layout)> {
        (!self.persistence.is_reloading()).then(|| (&self.game, self.outbox.publisher.layout()))
    }

    /// Whether closing now would cut a command short.
    pub(crate) fn is_at_work(&self) -> bool {
        self.pacer.steps().next().is_some() || self.commands.scheduler.slow_parts().next().is_some()
    }

    pub(crate) fn bookmark(&self) -> Bookmark {
        let (chat, ending) = (&self.people.chat, self.game.ending().map(|ended| ended.seq));
        Bookmark { room: chat.room, chat_lines: chat.added, ending }
    }

    /// What the relays must be told, in order.
    pub(crate) fn take_cues(&mut self) -> Vec<Cue> {
        self.outbox.publisher.relayed.take_cues()
    }

    /// For a session whose relay is lost. That will send its commands again, so they must not be carried out here.
    pub(crate) fn abandon(&mut self, id: SessionId) {
        self.has_news = true;
        self.commands.scheduler.drop_waiting(id);
        self.people.leave(id, &mut self.outbox);
        self.commands.see_off(&mut self.people, &mut self.outbox.outputs);
    }

    /// As [`Self::finish_closing`], but the commands that were not carried out get no answer: they are for the next owner.
    pub(crate) fn finish_handing_over(&mut self, now: Instant) -> bool {
        self.commands.scheduler.abandon_all();
        self.finish_closing(now)
    }

    /// Ends the room at once, and answers nothing more. There is no game while it is being read back from storage.
    pub(crate) fn end(mut self) -> (Option<Game>, Publisher) {
        self.commands.scheduler.abandon_all();
        ((!self.persistence.is_reloading()).then_some(self.game), self.outbox.publisher)
    }
}
