//! A tile's step under a rule that only counts neighbours.

use super::counter::Counter;
use super::lanes::Lanes;
use super::logic::Logic;
use super::tile::{Around, Changes, ROWS, TileStep};
use crate::Rows;

pub(super) struct Counted<'a, L>(pub &'a L, pub Counter);

impl<L: Logic> TileStep for Counted<'_, L> {
    #[inline(always)]
    fn step<V: Lanes>(&mut self, around: &Around<'_>, wanted: u64, next: &mut Rows) -> (u64, u64) {
        let wanted = wanted & u64::MAX >> (ROWS - around.height());
        if wanted == 0 {
            return (0, 0);
        }
        let from = wanted.trailing_zeros() as usize / V::COUNT * V::COUNT;
        let to = (ROWS - wanted.leading_zeros() as usize).next_multiple_of(V::COUNT);
        // Literal arguments let the compiler drop the masks from whole tiles and unroll fully awake ones.
        if !around.is_whole() {
            self.step_rows::<V>(around, false, (from, to), next)
        } else if to - from == ROWS {
            self.step_rows::<V>(around, true, (0, ROWS), next)
        } else {
            self.step_rows::<V>(around, true, (from, to), next)
        }
    }
}

impl<L: Logic> Counted<'_, L> {
    #[inline(always)]
    fn step_rows<V: Lanes>(
        &mut self,
        around: &Around<'_>,
        is_whole: bool,
        span: (usize, usize),
        next: &mut Rows,
    ) -> (u64, u64) {
        let Self(logic, counter) = self;
        let mut changes = match is_whole {
            true => Changes::<V>::new(ROWS, 63),
            false => Changes::new(around.height(), around.last_columns().1),
        };
        counter.each_vector(
            around,
            is_whole,
            span,
            #[inline(always)]
            |y, count| {
                changes.write(logic.next(around.cells(y), count), y, next);
            },
        );
        changes.finish()
    }
}
