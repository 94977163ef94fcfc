//! The commands and requests that only look at a board.

pub(crate) mod census;
pub(super) mod excerpt;
pub(crate) mod export;
pub(crate) mod forecast;
pub(crate) mod fork;
pub(crate) mod lanes;
pub(super) mod overview;
pub(crate) mod plot_files;
pub(crate) mod queries;
pub(super) mod snapshot;
mod standalone;
