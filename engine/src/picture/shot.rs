//! Which cells and generations an animation shows.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::FxHashMap;

use super::{MAX_GENERATIONS, PictureError};
use crate::{Cells, Grid, Identity, Motion, ObjectKind, Rect, Space};

/// Empty cells around a cropped pattern.
const MARGIN: i64 = 2;
/// The same around a gun or a puffer, to show some of its output.
const OUTPUT_MARGIN: i64 = 16;
/// For finding out whether the pattern moves, in tile-generations.
const IDENTIFYING_WORK: u64 = 20_000_000;

/// What of a board is to be shown.
#[derive(Clone, Copy)]
pub(super) struct Framing {
    pub area: Rect,
    pub is_cropped: bool,
    /// A crop keeps these cells.
    pub labelled: Option<Rect>,
    pub shows_owners: bool,
}

impl Framing {
    /// For a pattern that takes this much, with its margin.
    fn around(self, taken: Option<Rect>) -> Rect {
        let taken =
            taken.into_iter().chain(self.labelled.map(|cells| cells.grown(MARGIN))).reduce(Rect::union);
        taken.filter(|_| self.is_cropped).map_or(self.area, |taken| taken.intersection(self.area))
    }
}

pub(super) struct Shot {
    grid: Grid,
    /// In the first frame. It moves by `shift` in each `period`.
    area: Rect,
    shift: (i64, i64),
    period: u64,
    generation: u64,
    frames: u32,
    comes_to_rest: bool,
}

impl Shot {
    fn still(grid: Grid, area: Rect) -> Self {
        Self { grid, area, shift: (0, 0), period: 1, generation: 0, frames: 1, comes_to_rest: false }
    }

    /// `None` once `goes_on` says no.
    pub fn of_length(
        grid: Grid,
        framing: Framing,
        generations: u32,
        step: u32,
        ends_when_over: bool,
        goes_on: &mut dyn FnMut() -> bool,
    ) -> Option<Self> {
        let most = generations.div_ceil(step).max(1);
        let (mut frames, mut comes_to_rest, mut taken) = (most, false, None);
        if framing.is_cropped || ends_when_over {
            // The whole board must repeat: a ship may yet come into the area.
            let (mut ahead, mut seen) =
                (Self::still(grid.clone(), grid.space().rect()), FxHashMap::default());
            for frame in 0..most {
                let picture = ends_when_over
                    .then(|| (ahead.fingerprint(framing.shows_owners), ahead.grid.rule().is_odd()));
                if let Some(earlier) = picture.and_then(|picture| seen.insert(picture, frame)) {
                    (frames, comes_to_rest) = (frame, earlier + 1 == frame);
                    break;
                }
                taken =
                    taken.into_iter().chain(ahead.grid.cells_in(framing.area).bounds()).reduce(Rect::union);
                (0..step).for_each(|_| ahead.step());
                goes_on().then_some(())?;
            }
        }
        let area = framing.around(taken.map(|taken: Rect| taken.grown(MARGIN)));
        Some(Self { frames, comes_to_rest, ..Self::still(grid, area) })
    }

    pub fn of_period(
        grid: Grid,
        framing: Framing,
        step: u32,
        goes_on: &mut dyn FnMut() -> bool,
    ) -> Result<Option<Self>, PictureError> {
        let Framing { area, shows_owners, .. } = framing;
        let (cells, rule, mut spent) = (grid.cells_in(area), grid.rule(), 0);
        let identity = Identity::of(&cells, rule, &mut |work| {
            spent += work;
            spent < IDENTIFYING_WORK && goes_on()
        });
        let taken = match &identity {
            Some(Identity { kind: ObjectKind::Gun | ObjectKind::Puffer, .. }) | None => {
                cells.bounds().map(|bounds| bounds.grown(OUTPUT_MARGIN))
            }
            Some(identity) => Motion::of(&cells, rule, identity.period).map(|it| it.envelope.grown(MARGIN)),
        };
        let taken = taken.unwrap_or(area);
        let mut shot = match identity.filter(|identity| identity.shift != (0, 0)) {
            Some(Identity { shift, period, .. }) => {
                Self { shift, period, ..Self::still(alone(&grid, area), taken) }
            }
            None => Self::still(grid, framing.around(Some(taken))),
        };
        let Some(period) = shot.run_into_loop(shows_owners, goes_on)? else { return Ok(None) };
        // As many periods as it takes for the steps to come out even.
        shot.frames = (1..=period).find(|frames| (frames * step).is_multiple_of(period)).unwrap_or(period);
        Ok(Some(shot))
    }

    /// Steps until the picture is one that it has been, and returns how many generations ago that was.
    fn run_into_loop(
        &mut self,
        shows_owners: bool,
        goes_on: &mut dyn FnMut() -> bool,
    ) -> Result<Option<u32>, PictureError> {
        let (start, mut seen) = (self.grid.clone(), FxHashMap::default());
        while self.generation <= 2 * u64::from(MAX_GENERATIONS) {
            if !goes_on() {
                return Ok(None);
            }
            let picture =
                (self.fingerprint(shows_owners), self.generation % self.period, self.grid.rule().is_odd());
            if let Some(earlier) = seen.insert(picture, self.generation) {
                let period = self.generation - earlier;
                if earlier == 0 {
                    // The loop may start with the board as it is.
                    (self.grid, self.generation) = (start, 0);
                }
                return (period <= MAX_GENERATIONS.into())
                    .then_some(Some(period as u32))
                    .ok_or(PictureError::NoPeriod);
            }
            self.step();
        }
        Err(PictureError::NoPeriod)
    }

    fn fingerprint(&self, shows_owners: bool) -> u64 {
        let (area, mut hasher) = (self.area(), DefaultHasher::new());
        // Only a picture that moves needs its cells counted from its corner.
        let (dx, dy) = if self.shift == (0, 0) { (0, 0) } else { (-area.x, -area.y) };
        self.grid.cells_in(area).translated(dx, dy).hash(&mut hasher);
        if shows_owners {
            let mut layers = BTreeMap::<_, Cells>::new();
            for tile in self.grid.tiles_in(area) {
                tile.layers().for_each(|(owner, rows)| {
                    layers.entry(owner).or_default().insert_tile(tile.key(), &rows)
                });
            }
            let shown = layers.iter().map(|(owner, cells)| (owner, cells.cropped(area).translated(dx, dy)));
            shown.filter(|(_, cells)| !cells.is_empty()).for_each(|layer| layer.hash(&mut hasher));
        }
        hasher.finish()
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    pub fn frames(&self) -> u32 {
        self.frames
    }

    /// Whether nothing changes after the last frame.
    pub fn comes_to_rest(&self) -> bool {
        self.comes_to_rest
    }

    /// Shows this area now, in place of its own.
    pub fn frame(&mut self, area: Rect) {
        let now = self.area();
        self.area = area.moved(self.area.x - now.x, self.area.y - now.y);
    }

    /// In the present generation.
    pub fn area(&self) -> Rect {
        let moved = |shift: i64| (shift * self.generation as i64).div_euclid(self.period as i64);
        self.area.moved(moved(self.shift.0), moved(self.shift.1))
    }

    pub fn step(&mut self) {
        self.grid.step();
        self.generation += 1;
    }
}

/// An area's cells with their owners, on a plane, where no edge is in their way.
fn alone(grid: &Grid, area: Rect) -> Grid {
    let mut plane = Grid::new(Space::PLANE, grid.rule());
    for tile in grid.tiles_in(area) {
        for (owner, rows) in tile.layers() {
            let mut cells = Cells::new();
            cells.set_tile(tile.key(), &rows, &tile.states());
            plane.paint(&cells.cropped(area), owner);
        }
    }
    plane
}
