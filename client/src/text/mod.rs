//! Numbers and names, as players read and type them.

pub(crate) mod count;
pub(crate) mod matches;
pub(crate) mod scripts;
pub(crate) mod words;
