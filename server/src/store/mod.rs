//! Where boards are kept. A store holds numbered rows of bytes, and knows nothing of what they mean.

mod columns;
mod error;
mod file;
mod folder;
mod interface;
mod paths;
#[cfg(feature = "cluster")]
pub(crate) mod postgres;
#[cfg(test)]
mod tests;

pub(crate) use error::StoreError;
pub(crate) use folder::{Copies, Folder, back_up, begin_backup, board_names, read_admin_token};
pub(crate) use interface::{BoardStore, Store};
