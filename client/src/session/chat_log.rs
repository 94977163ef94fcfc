//! What players have said and done.

use std::time::Instant;

use lifeboard_protocol::PlayerId;
use lifeboard_protocol::event::Remark;

use super::recent::Recent;

const MAX_LINES: usize = 200;

pub(crate) struct ChatLine {
    pub(crate) remark: Remark,
    /// Something that the player did, rather than said.
    pub(crate) is_activity: bool,
    pub(crate) at: Instant,
    /// On an earlier visit.
    pub(crate) was_read: bool,
}

impl ChatLine {
    fn says_the_same_as(&self, other: &Self) -> bool {
        self.is_activity == other.is_activity
            && self.remark.player == other.remark.player
            && self.remark.text == other.remark.text
    }
}

#[derive(Default)]
pub(crate) struct ChatLog {
    lines: Recent<ChatLine, MAX_LINES>,
    pub(crate) has_unread: bool,
    /// The time of the last line that has been read.
    pub(crate) read_until: u64,
}

impl ChatLog {
    /// Oldest first.
    pub(crate) fn lines(&self) -> impl DoubleEndedIterator<Item = &ChatLine> {
        self.lines.iter()
    }

    pub(super) fn clear(&mut self) {
        *self = Self { read_until: self.read_until, ..Self::default() };
    }

    pub(super) fn mark_read(&mut self) {
        let last = self.lines().rev().find_map(|line| line.remark.at);
        (self.has_unread, self.read_until) = (false, last.unwrap_or(self.read_until));
    }

    pub(super) fn add(&mut self, remark: Remark, is_activity: bool, at: Instant, me: PlayerId) {
        let was_read = remark.at.is_some_and(|said| said <= self.read_until);
        self.has_unread |= !is_activity && !was_read && remark.player != me;
        let line = ChatLine { remark, is_activity, at, was_read };
        // A held key or a dragged eraser would fill the log with one line.
        self.lines.drop_last_if(|last| line.is_activity && last.says_the_same_as(&line));
        self.lines.push(line);
    }
}
