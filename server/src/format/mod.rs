//! What a board looks like in storage: numbered rows in a few tables.
//!
//! | Table | `id` | `body` |
//! | --- | --- | --- |
//! | `board` | A [`BoardRow`] | JSON, but [`Resume`] is CBOR |
//! | `checkpoints` | `seq` | A [`Checkpoint`] |
//! | `journal` | `seq` | An [`Entry`], in CBOR. Each `seq` between two rows is a generation. |
//! | `records` | The `seq` that the run started at | A [`Record`], in CBOR |
//! | `players`, `invites` | Their id | JSON |
//! | `receipts` | By age | A `once`, its sender, and what came of it, in JSON |
//!
//! Every row names its fields, so a new field needs only `#[serde(default)]`, and a stored name must never change. A
//! release that lacks the field ignores it. If that would give a wrong board, as with a new kind of [`Edit`], raise
//! [`FORMAT`] and add a step to `upgrade`.

pub(crate) mod archive;
mod authors;
mod board;
mod checkpoint;
mod edit;
mod encoding;
mod entry;
mod fields;
mod matches;
mod people;
mod physics;
mod play;
mod rewriting;
mod rows;
mod run;
mod upgrade;

pub(crate) use authors::Authors;
pub(crate) use board::{Head, Landmarks, Locks, Maker, stored_settings};
pub(crate) use checkpoint::{Checkpoint, Shape};
pub(crate) use edit::{Edit, Leap, LeftOut};
pub(crate) use encoding::{Damage, from_cbor, from_json, to_cbor, to_json};
pub(crate) use entry::{Change, Effect, Entry, Stroke};
pub(crate) use matches::{Match, Rules, Seat};
pub(crate) use people::{Digest, Invite, Name, Once, Player, Receipt, Sender, Settlement, Standing, Terms};
pub(crate) use physics::Physics;
pub(crate) use play::{PlayChange, PlaySettings};
pub(crate) use rewriting::{Rewriting, memory_of_about};
pub(crate) use rows::{Batch, BoardRow, FORMAT, StoredRows, Table};
pub(crate) use run::{PackedStart, Record, Resume, StoredRun};
pub(crate) use upgrade::{upgrade, upgrade_players};
