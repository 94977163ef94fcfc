//! Lining parts up: the lanes that spaceships fly along, and the places on them where an eater or a reflector works.

mod lanes;
mod part;
mod ship;
mod snap;
#[cfg(test)]
mod tests;

pub use lanes::{Lane, Traffic, lane_number};
pub use part::Part;
pub use snap::{Snap, SnapError};
