//! What any number of turns and flips come to.

use super::stamp::{Stamp, Turn};
use crate::view::Lattice;

/// A flip from left to right, if any, and then so many steps clockwise.
#[derive(Clone, Copy, Default)]
pub(super) struct Pose {
    is_flipped: bool,
    steps: i8,
}

fn steps_in_circle(lattice: Lattice) -> i8 {
    match lattice {
        Lattice::Square => 4,
        Lattice::Hexagonal => 6,
    }
}

impl Pose {
    pub(super) fn all(lattice: Lattice) -> impl Iterator<Item = Self> {
        (0..steps_in_circle(lattice))
            .flat_map(|steps| [false, true].map(|is_flipped| Self { is_flipped, steps }))
    }

    #[must_use]
    pub(super) fn turned(self, turn: Turn, lattice: Lattice) -> Self {
        let circle = steps_in_circle(lattice);
        let (flips, steps) = match turn {
            Turn::Clockwise => (false, self.steps + 1),
            Turn::Anticlockwise => (false, self.steps - 1),
            Turn::LeftRight => (true, -self.steps),
            Turn::TopBottom => (true, circle / 2 - self.steps),
        };
        Self { is_flipped: self.is_flipped != flips, steps: steps.rem_euclid(circle) }
    }

    pub(super) fn given_to(self, stamp: &Stamp, lattice: Lattice) -> Stamp {
        let mut stamp = stamp.clone();
        if self.is_flipped {
            stamp.turn_on(lattice, Turn::LeftRight);
        }
        (0..self.steps).for_each(|_| stamp.turn_on(lattice, Turn::Clockwise));
        stamp
    }
}
