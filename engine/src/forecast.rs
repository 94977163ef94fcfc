//! Looking ahead at what some cells would do.

use rustc_hash::FxHashSet;

use crate::{Cells, Grid, NOBODY, Rect, TileKey};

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
    /// Steps only the neighbourhood of `added`, with those cells and without. Sparks are not foreseen.
    pub fn forecast(&self, added: &Cells, generations: u32) -> Forecast {
        let added = added.fitted(self.shape());
        // Nothing travels faster than a cell a generation: neither the effect, nor the error at the cut.
        let reached = self.tiles_near(added.words().map(|(x, y, word)| extent(x, y, word)), generations);
        let mut without = Grid::new(self.shape(), self.rule());
        let mut surroundings = Cells::new();
        for key in self.tiles_near(reached.iter().map(|key| key.rect()), generations) {
            self.tile(key).into_iter().for_each(|tile| surroundings.insert_tile(key, tile.rows()));
        }
        without.paint(&surroundings, NOBODY);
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
        for tile in reached.into_iter().filter_map(|key| with.tile(key)) {
            forecast.last.insert_tile(tile.key(), tile.rows());
        }
        forecast
    }

    fn tiles_near(&self, areas: impl Iterator<Item = Rect>, reach: u32) -> FxHashSet<TileKey> {
        let parts = areas.flat_map(|area| self.shape().parts_of(area.grown(reach.into())));
        let spans: FxHashSet<Rect> = parts.map(Rect::in_tiles).collect();
        let keys = |span: Rect| {
            (span.y..span.bottom()).flat_map(move |y| (span.x..span.right()).map(move |x| TileKey { x, y }))
        };
        spans.into_iter().flat_map(keys).collect()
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
