//! What the server needs of any store.

use super::error::StoreError;
use crate::format::{Batch, StoredRows, Table};

/// All of a server's boards. Every call blocks.
pub(crate) trait Store: Send + Sync {
    fn board_names(&self) -> Result<Vec<String>, StoreError>;

    /// Opening and reading leave a board exactly as it was.
    fn open(&self, name: &str) -> Result<Box<dyn BoardStore>, StoreError>;

    /// The board appears whole or not at all.
    fn create(&self, name: &str, rows: &Batch) -> Result<(), StoreError>;

    /// To a name that is free. To whoever had the board open, it is as if it had been deleted.
    fn rename(&self, name: &str, new_name: &str) -> Result<(), StoreError>;

    /// After an error the board is still whole.
    fn delete(&self, name: &str) -> Result<(), StoreError>;

    /// How much room a board takes; 0 if that cannot be told.
    fn bytes_of(&self, name: &str) -> u64;

    /// Where a board is, for a log.
    fn place_of(&self, name: &str) -> String;
}

/// One board's rows.
pub(crate) trait BoardStore: Send {
    fn read(&self, tables: &[Table]) -> Result<StoredRows, StoreError>;

    /// One transaction, which also marks the board as being in the present format. When it returns, the rows survive
    /// a loss of power.
    fn write(&mut self, batch: &Batch) -> Result<(), StoreError>;
}
