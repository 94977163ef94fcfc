//! Numbered rows of bytes: those that were read, and the changes to write.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use bytes::Bytes;
use serde::de::DeserializeOwned;

use super::encoding::{Damage, from_json};

/// The version of what is stored.
pub(crate) const FORMAT: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Table {
    /// One row each, numbered by [`BoardRow`].
    Board,
    Invites,
    Players,
    Records,
    /// By `seq`.
    Checkpoints,
    /// By `seq`.
    Journal,
    /// Of commands that were sent with a `once`, oldest first.
    Receipts,
}

impl Table {
    pub(crate) const ALL: [Self; 7] = [
        Self::Board,
        Self::Invites,
        Self::Players,
        Self::Records,
        Self::Checkpoints,
        Self::Journal,
        Self::Receipts,
    ];
}

/// The rows of [`Table::Board`].
#[derive(Clone, Copy)]
pub(crate) enum BoardRow {
    /// The settings, and how far the board has come.
    Head = 1,
    /// The run and the population graph, as of a recent moment.
    Resume = 2,
    /// What the lobby shows.
    Preview = 3,
    /// Written and deleted to see whether the disk has room.
    Probe = 4,
    /// The last id that an invitation was given.
    LastInvite = 5,
    Locks = 6,
    /// The latest lines.
    Chat = 7,
    /// `null` once it has been ended.
    Match = 8,
    Maker = 9,
}

/// Changes to make in one transaction. A later change to a row replaces an earlier one.
#[derive(Clone, Default)]
pub(crate) struct Batch {
    /// These come first.
    deletions: Vec<(Table, RangeInclusive<u64>)>,
    rows: BTreeMap<(Table, u64), Bytes>,
}

impl Batch {
    pub(crate) fn is_empty(&self) -> bool {
        self.rows.is_empty() && self.deletions.is_empty()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.rows.values().map(Bytes::len).sum()
    }

    pub(crate) fn put(&mut self, table: Table, id: u64, body: Bytes) {
        self.rows.insert((table, id), body);
    }

    pub(crate) fn put_board_row(&mut self, row: BoardRow, body: Bytes) {
        self.put(Table::Board, row as u64, body);
    }

    pub(crate) fn delete(&mut self, table: Table, id: u64) {
        self.delete_all(table, id..=id);
    }

    pub(crate) fn delete_all(&mut self, table: Table, ids: RangeInclusive<u64>) {
        if !ids.is_empty() {
            remove_rows(&mut self.rows, table, &ids);
            self.deletions.push((table, ids));
        }
    }

    pub(crate) fn merge(&mut self, later: Self) {
        for (table, ids) in later.deletions {
            self.delete_all(table, ids);
        }
        self.rows.extend(later.rows);
    }

    pub(crate) fn deletions(&self) -> &[(Table, RangeInclusive<u64>)] {
        &self.deletions
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = (Table, u64, &Bytes)> {
        self.rows.iter().map(|((table, id), body)| (*table, *id, body))
    }
}

fn remove_rows(rows: &mut BTreeMap<(Table, u64), Bytes>, table: Table, ids: &RangeInclusive<u64>) {
    rows.extract_if((table, *ids.start())..=(table, *ids.end()), |_, _| true).for_each(drop);
}

/// Rows as they were read.
#[derive(Clone)]
pub(crate) struct StoredRows {
    pub format: u32,
    rows: BTreeMap<(Table, u64), Bytes>,
}

impl StoredRows {
    pub(crate) fn new(format: u32) -> Self {
        Self { format, rows: BTreeMap::new() }
    }

    pub(crate) fn insert(&mut self, table: Table, id: u64, body: Bytes) {
        self.rows.insert((table, id), body);
    }

    pub(crate) fn bytes(&self) -> usize {
        self.rows.values().map(Bytes::len).sum()
    }

    pub(crate) fn remove_all(&mut self, table: Table) {
        remove_rows(&mut self.rows, table, &(0..=u64::MAX));
    }

    /// The batch that writes them all.
    pub(crate) fn into_batch(self) -> Batch {
        Batch { deletions: Vec::new(), rows: self.rows }
    }

    /// Makes them what storage holds once it has written the batch.
    pub(crate) fn apply(&mut self, batch: &Batch) {
        for (table, ids) in &batch.deletions {
            remove_rows(&mut self.rows, *table, ids);
        }
        self.rows.extend(batch.rows.clone());
    }

    /// Replaces each of a table's rows in turn, so that the table is never held twice. Returns the changes.
    pub(super) fn rewrite(
        &mut self,
        table: Table,
        rewrite: impl Fn(&[u8]) -> Result<Bytes, Damage>,
    ) -> Result<Batch, Damage> {
        let mut changes = Batch::default();
        for ((_, id), body) in self.rows.range_mut((table, 0)..=(table, u64::MAX)) {
            *body = rewrite(body)?;
            changes.put(table, *id, body.clone());
        }
        Ok(changes)
    }

    /// A table's rows, by ascending id.
    pub(crate) fn of(&self, table: Table) -> impl DoubleEndedIterator<Item = (u64, &Bytes)> {
        self.rows.range((table, 0)..=(table, u64::MAX)).map(|((_, id), body)| (*id, body))
    }

    pub(crate) fn board_row(&self, row: BoardRow) -> Result<&Bytes, Damage> {
        self.rows
            .get(&(Table::Board, row as u64))
            .ok_or_else(|| Damage("a row of the board table is missing".into()))
    }

    /// A JSON row that a board has only once it needs it.
    pub(crate) fn parse_or_default<T: DeserializeOwned + Default>(&self, row: BoardRow) -> Result<T, Damage> {
        self.board_row(row).map_or_else(|_| Ok(T::default()), |body| from_json(body))
    }

    /// A table of JSON rows, by id.
    pub(crate) fn parse<T: DeserializeOwned>(&self, table: Table) -> Result<BTreeMap<u64, T>, Damage> {
        self.of(table).map(|(id, body)| Ok((id, from_json(body)?))).collect()
    }
}
