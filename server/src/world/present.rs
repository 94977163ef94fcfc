use std::sync::Arc;

use super::world::World;
use crate::budget::Budget;

/// A board at one moment, as much as it takes to show it.
#[derive(Clone, Copy)]
pub(crate) struct Present<'a> {
    pub seq: u64,
    pub world: &'a World,
    pub memory: &'a Arc<Budget>,
}
