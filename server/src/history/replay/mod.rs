//! Working out a past moment.
//!
//! A look at part of the past replays only that part's light cone. It replays the whole board if there are sparks,
//! which depend on all of it, or if the moment's population is not on record, which happens only on small boards and
//! for old moments.

pub(super) mod advance;
pub(super) mod envelope;
pub(super) mod replayed;
pub(super) mod trail;
