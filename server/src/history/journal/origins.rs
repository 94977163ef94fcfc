//! How far `grow` has moved a board's cells, so that an old edit can be applied where its cells are now.

use std::collections::BTreeMap;

use lifeboard_engine::NOBODY;
use lifeboard_protocol::PlayerId;

use crate::format::{Edit, Entry, LeftOut};

pub(crate) type Shift = (i64, i64);

#[derive(Clone, Copy)]
struct Growth {
    seq: u64,
    player: PlayerId,
    shift: Shift,
    /// With those before it.
    total: Shift,
    /// The index of the one before it on the same board.
    earlier: Option<usize>,
}

/// It knows of the entries that it has been shown, in order.
#[derive(Clone, Default)]
pub(crate) struct Origins {
    growths: Vec<Growth>,
    /// From each of these moments on: the index of the board's latest growth.
    latest: BTreeMap<u64, Option<usize>>,
}

pub(crate) fn between(from: Shift, to: Shift) -> Shift {
    (to.0 - from.0, to.1 - from.1)
}

impl Origins {
    fn latest_at(&self, seq: u64) -> Option<usize> {
        self.latest.range(..=seq).next_back().and_then(|(_, index)| *index)
    }

    /// Where the first board's (0,0) is at a moment.
    pub(crate) fn at(&self, seq: u64) -> Shift {
        self.latest_at(seq).map_or((0, 0), |index| self.growths[index].total)
    }

    /// From the moment `now` on.
    fn add(&mut self, now: u64, seq: u64, player: PlayerId, shift: Shift) {
        let ((x, y), earlier) = (self.at(now), self.latest_at(now));
        self.growths.push(Growth { seq, player, shift, total: (x + shift.0, y + shift.1), earlier });
        self.latest.insert(now, Some(self.growths.len() - 1));
    }

    pub(crate) fn set(&mut self, seq: u64, origin: Shift) {
        self.add(seq, seq, NOBODY, between(self.at(seq), origin));
    }

    pub(crate) fn note(&mut self, entry: &Entry) {
        if let Edit::Grow { shift, .. } = entry.edit {
            self.add(entry.seq, entry.seq, entry.player, shift);
        } else if let Some(to) = entry.goes_back_to() {
            if self.latest_at(to) != self.latest_at(entry.seq) {
                self.latest.insert(entry.seq, self.latest_at(to));
            }
        } else if let Some(LeftOut { player, since, settings: true }) = entry.edit.left_out() {
            let (mut index, mut later) = (self.latest_at(entry.seq), Vec::new());
            while let Some(growth) =
                index.map(|index| self.growths[index]).filter(|growth| growth.seq > since)
            {
                later.push(growth);
                index = growth.earlier;
            }
            self.latest.insert(entry.seq, index);
            for growth in later.into_iter().rev().filter(|growth| growth.player != player) {
                self.add(entry.seq, growth.seq, growth.player, growth.shift);
            }
        }
    }
}
