//! Where boards are kept. A store holds numbered rows of bytes, and knows nothing of what they mean.

#[cfg(feature = "cluster")]
pub(crate) mod address;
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
#[cfg(feature = "cluster")]
pub(crate) mod tls;

pub(crate) use error::StoreError;
#[cfg(feature = "cluster")]
pub(crate) use folder::{Copies, begin_backup, board_names};
pub(crate) use folder::{Folder, back_up, read_admin_token};
pub(crate) use interface::{BoardStore, Store};
