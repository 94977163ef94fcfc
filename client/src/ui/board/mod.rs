//! The room that the board has, and what is drawn over its cells.

mod edges;
pub(super) mod guides;
pub(super) mod marks;
pub(super) mod minimap;
mod overlay;
pub(super) mod stage;
