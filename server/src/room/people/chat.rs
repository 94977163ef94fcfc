//! The latest lines of chat, which are stored, and repeated to those who join.

use std::collections::VecDeque;
use std::time::Duration;

use bytes::Bytes;
use lifeboard_protocol::Event;
use lifeboard_protocol::command::MAX_CHAT_CHARS;
use lifeboard_protocol::event::Remark;

use crate::format::{BoardRow, Damage, StoredRows, to_json};
use crate::refuse::Refusable;
use crate::wire::event_message;

const KEPT_LINES: usize = 50;

#[derive(Default)]
pub(crate) struct Chat {
    lines: VecDeque<Remark>,
    has_unsaved: bool,
    /// How many lines were added since it was loaded.
    pub added: usize,
    /// Tells this loading of the board from any other, for bookmarks.
    pub room: u64,
}

impl Chat {
    pub(crate) fn load(rows: &StoredRows) -> Result<Self, Damage> {
        let mut lines: VecDeque<Remark> = rows.parse_or_default(BoardRow::Chat)?;
        // Those that were stored with no time are older than any that has one.
        (1..).zip(&mut lines).for_each(|(early, line)| line.at = line.at.or(Some(early)));
        Ok(Self { lines, ..Self::default() })
    }

    /// Returns the event for those who are listening.
    pub(crate) fn add(&mut self, mut line: Remark, since_1970: Duration) -> Refusable<Event> {
        line.text = line.text.trim().replace(char::is_control, " ");
        if line.text.is_empty() {
            return Err(refusal!(Invalid, "text: there is nothing to say"));
        } else if line.text.chars().count() > MAX_CHAT_CHARS {
            return Err(refusal!(TooLarge, "text: a line of chat is at most {MAX_CHAT_CHARS} characters"));
        }
        let last = self.lines.back().and_then(|last| last.at).unwrap_or(0);
        line.at = Some((since_1970.as_millis() as u64).max(last + 1));
        if self.lines.len() >= KEPT_LINES {
            self.lines.pop_front();
        }
        self.lines.push_back(line.clone());
        self.has_unsaved = true;
        self.added += 1;
        Ok(Event::Chat(line))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub(crate) fn clear(&mut self) {
        self.lines.clear();
        self.has_unsaved = true;
    }

    /// For a connection that has heard so many of the lines that were added. With `None`, all that are kept.
    pub(crate) fn messages_after(&self, heard: Option<usize>) -> impl Iterator<Item = Bytes> {
        let missed = heard.map_or(usize::MAX, |heard| self.added.saturating_sub(heard)).min(self.lines.len());
        self.lines.range(self.lines.len() - missed..).map(|line| event_message(&Event::Chat(line.clone())))
    }

    /// Its row, if that has changed.
    pub(crate) fn take_unsaved(&mut self) -> Option<Bytes> {
        std::mem::take(&mut self.has_unsaved).then(|| to_json(&self.lines))
    }
}
