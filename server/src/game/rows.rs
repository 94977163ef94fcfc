//! What a board looks like in storage: numbered rows of bytes in a few tables.

use std::collections::BTreeMap;

use bytes::Bytes;
use serde::Serialize;
use serde::de::DeserializeOwned;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Table {
    /// One row each, numbered by [`Single`].
    Board,
    Invites,
    Players,
    Records,
    /// By `seq`.
    Checkpoints,
    /// By `seq`.
    Journal,
}

impl Table {
    pub(crate) const ALL: [Self; 6] =
        [Self::Board, Self::Invites, Self::Players, Self::Records, Self::Checkpoints, Self::Journal];
}

/// The rows of [`Table::Board`].
#[derive(Clone, Copy)]
pub(crate) enum Single {
    /// The settings, and how far the board has come.
    Head = 1,
    /// The run and the population graph, as of the last checkpoint.
    Resume = 2,
    /// What the lobby shows.
    Glance = 3,
    /// Written and deleted to see whether the disk has room.
    Probe = 4,
}

/// Rows to write in one transaction. A later change to a row replaces an earlier one.
#[derive(Clone, Default)]
pub(crate) struct Batch {
    /// `None` deletes.
    pub rows: BTreeMap<(Table, u64), Option<Bytes>>,
    /// History before this `seq` is no longer needed.
    pub keep_from: Option<u64>,
    pub bytes: usize,
}

impl Batch {
    pub(crate) fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub(crate) fn put(&mut self, table: Table, id: u64, body: Bytes) {
        self.bytes += body.len();
        self.rows.insert((table, id), Some(body));
    }

    pub(crate) fn delete(&mut self, table: Table, id: u64) {
        self.rows.insert((table, id), None);
    }

    pub(crate) fn merge(&mut self, later: Self) {
        self.rows.extend(later.rows);
        self.keep_from = later.keep_from.or(self.keep_from);
        self.bytes += later.bytes;
    }
}

/// Rows as they were read.
#[derive(Clone, Default)]
pub(crate) struct Rows(pub BTreeMap<(Table, u64), Bytes>);

impl Rows {
    /// A table's rows, by ascending id.
    pub(crate) fn of(&self, table: Table) -> impl DoubleEndedIterator<Item = (u64, &Bytes)> {
        self.0.range((table, 0)..=(table, u64::MAX)).map(|((_, id), body)| (*id, body))
    }

    pub(crate) fn single(&self, row: Single) -> Result<&Bytes, Damage> {
        self.0
            .get(&(Table::Board, row as u64))
            .ok_or_else(|| Damage("a row of the board table is missing".into()))
    }

    /// A table of JSON rows, by id.
    pub(crate) fn parse<T: DeserializeOwned>(&self, table: Table) -> Result<BTreeMap<u64, T>, Damage> {
        self.of(table).map(|(id, body)| Ok((id, from_json(body)?))).collect()
    }
}

/// Stored rows that make no sense.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Damage(pub String);

impl Damage {
    pub(crate) fn from_error(error: impl std::error::Error) -> Self {
        Self(error.to_string())
    }
}

/// The compact form, for history.
pub(crate) fn encode(value: &impl Serialize) -> Bytes {
    postcard::to_stdvec(value).expect("stored types have a postcard form").into_boxed_slice().into()
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Damage> {
    postcard::from_bytes(bytes).map_err(Damage::from_error)
}

/// The form that can gain fields, for everything else.
pub(crate) fn to_json(value: &impl Serialize) -> Bytes {
    serde_json::to_vec(value).expect("stored types have a JSON form").into()
}

pub(crate) fn from_json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Damage> {
    serde_json::from_slice(bytes).map_err(Damage::from_error)
}

pub(crate) mod packed_cells {
    use bytes::Bytes;
    use lifeboard_engine::Cells;
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub(crate) fn serialize<S: Serializer>(cells: &Cells, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_bytes(&cells.pack())
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Cells, D::Error> {
        Cells::unpack(&Bytes::deserialize(from)?).map_err(D::Error::custom)
    }
}

pub(crate) mod packed_layers {
    use bytes::Bytes;
    use lifeboard_engine::{Cells, Owner};
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub(crate) fn serialize<S: Serializer>(layers: &[(Owner, Cells)], to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(layers.iter().map(|(owner, cells)| (owner, Bytes::from(cells.pack()))))
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<(Owner, Cells)>, D::Error> {
        let layers = Vec::<(Owner, Bytes)>::deserialize(from)?.into_iter();
        layers.map(|(owner, cells)| Ok((owner, Cells::unpack(&cells).map_err(D::Error::custom)?))).collect()
    }
}

pub(crate) mod rule_text {
    use lifeboard_engine::Rule;
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    pub(crate) fn serialize<S: Serializer>(rule: &Option<Rule>, to: S) -> Result<S::Ok, S::Error> {
        rule.map(|rule| rule.to_string()).serialize(to)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Rule>, D::Error> {
        Option::<String>::deserialize(from)?.map(|text| text.parse().map_err(D::Error::custom)).transpose()
    }
}
