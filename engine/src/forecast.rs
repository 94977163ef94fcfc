//! Looking ahead at what some cells would do.

use crate::{Cells, Grid, NOBODY, Rect, TileSet};

/// What some cells would do if they were painted now.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Forecast {
    /// The cells that would be alive at some time, but not at that time without the new ones.
    pub trail: Cells,
    /// The last generation's live cells, in the tiles that the new ones could have reached by then.
    pub last: Cells,
}

impl Grid {
    /// A copy of all that matters to a [`Self::forecast`] of these cells, without owners. Its forecast is the same.
    pub fn surroundings(&self, added: &Cells, generations: u32) -> Self {
        let reached = self.reached_by(&added.fitted(self.space()), generations);
        // The error at the cut travels inwards no faster than the cells' effect travels out.
        let needed = reached.keys().flat_map(|key| self.space().light_cone(key.rect(), generations.into()));
        let mut copy = Self::new(self.space(), self.rule());
        for tile in TileSet::touching(needed).keys().filter_map(|key| self.tile(key)) {
            copy.paint_tile(tile.key(), tile.rows(), NOBODY);
        }
        copy
    }

    /// Steps only the neighbourhood of `added`, with those cells and without. Sparks are not foreseen.
    pub fn forecast(&self, added: &Cells, generations: u32) -> Forecast {
        let added = added.fitted(self.space());
        let mut without = self.surroundings(&added, generations);
        let mut with = without.clone();
        with.paint(&added, NOBODY);

        let mut forecast = Forecast::default();
        for _ in 0..generations {
            with.step();
            without.step();
            for tile in with.tiles() {
                let anyway = without.tile(tile.key()).map_or([0; 64], |tile| *tile.rows());
                forecast.trail.insert_tile(tile.key(), &std::array::from_fn(|y| tile.rows()[y] & !anyway[y]));
            }
        }
        for tile in self.reached_by(&added, generations).keys().filter_map(|key| with.tile(key)) {
            forecast.last.insert_tile(tile.key(), tile.rows());
        }
        forecast
    }

    fn reached_by(&self, added: &Cells, generations: u32) -> TileSet {
        let rows = added.words().map(|(x, y, word)| extent(x, y, word));
        TileSet::touching(rows.flat_map(|row| self.space().light_cone(row, generations.into())))
    }
}

fn extent(x: i64, y: i64, word: u64) -> Rect {
    let (first, end) = (word.trailing_zeros(), u64::BITS - word.leading_zeros());
    Rect::new(x + i64::from(first), y, (end - first).into(), 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Edges, Rule, Shape};

    #[test]
    fn a_forecast_is_what_the_whole_board_would_do() {
        for (edges, rule) in [(Edges::Wrap, "B3/S23"), (Edges::Wall, "B3/S23"), (Edges::Wrap, "B1/S1")] {
            let shape = Shape::new(700, 581, edges).unwrap();
            let mut without = Grid::new(shape, rule.parse::<Rule>().unwrap());
            without.paint(&Cells::random(shape.rect(), 0.2, 5), NOBODY);
            let added = Cells::random(Rect::new(690, -4, 20, 20), 0.5, 6);
            let forecast = without.forecast(&added, 70);
            assert_eq!(without.surroundings(&added, 70).forecast(&added, 70), forecast);

            let (mut with, mut trail) = (without.clone(), Cells::new());
            with.paint(&added.fitted(shape), NOBODY);
            for _ in 0..70 {
                with.step();
                without.step();
                trail.add(&with.cells().without(&without.cells()));
            }
            assert_eq!(forecast.trail, trail);
            assert!(forecast.last.without(&with.cells()).is_empty());
            let nearby = Rect::new(630, 0, 70, 70);
            assert_eq!(forecast.last.cropped(nearby), with.cells_in(nearby));
            assert!(forecast.last.cropped(Rect::new(200, 200, 200, 200)).is_empty());
        }
    }
}
