//! The commands `place` and `load`.

mod advance;
mod fit;
pub(super) mod load;
pub(super) mod paste_mode;
pub(super) mod place;
pub(crate) mod source;
