//! Flipping and rotating a pattern as it is placed.

use lifeboard_engine::pattern::Pattern;
use lifeboard_engine::{Neighbourhood, Rule};
use serde::{Deserialize, Serialize};

use crate::refuse::Refusable;

/// They are moved one by one.
const MAX_TURNED_CELLS: u64 = 100_000;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Turning {
    /// Left to right, before it is rotated.
    pub flips: bool,
    /// Clockwise.
    pub rotations: i64,
}

impl Turning {
    /// A rotation is by a quarter, or by a sixth where the rule's cells are hexagons.
    pub(super) fn apply(self, pattern: &mut Pattern, rule: &Rule) -> Refusable<()> {
        if self == Self::default() {
            return Ok(());
        }
        if pattern.cells.population().max(pattern.annotations.marks.population()) > MAX_TURNED_CELLS {
            return Err(refusal!(TooLarge, "at most {MAX_TURNED_CELLS} cells can be flipped or rotated"));
        }
        let slant = i64::from(rule.neighbourhood() == Neighbourhood::Hexagonal);
        let turned = |x: i64, y: i64| {
            let flipped = if self.flips { (slant * y - x, y) } else { (x, y) };
            (0..self.rotations.rem_euclid(4 + 2 * slant)).fold(flipped, |(x, y), _| (slant * x - y, x))
        };
        (pattern.cells, pattern.annotations) =
            (pattern.cells.mapped(turned), pattern.annotations.mapped(turned));
        pattern.positioned = false;
        Ok(())
    }
}
