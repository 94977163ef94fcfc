//! The commands `place` and `load`.

mod advance;
pub(crate) mod fit;
pub(crate) mod load;
pub(super) mod paste_mode;
pub(super) mod place;
pub(crate) mod source;
mod turning;
