//! Where boards are kept. A store holds numbered rows of bytes, and knows nothing of what they mean.

mod error;
mod file;
mod folder;
mod interface;
mod paths;
#[cfg(test)]
mod tests;

pub(crate) use error::StoreError;
pub(crate) use folder::{Folder, back_up, read_admin_token};
pub(crate) use interface::{BoardStore, Store};
