//! Passing owners on: a survivor keeps its code, and a newborn takes that of most of its parents.
//!
//! In Life a newborn has three parents, so the majority of each binary digit is the answer unless all three differ. Under
//! any other rule the vectors settle the births whose neighbours all agree. The rest are elected one by one.

use super::Aligned;
use super::codes::{Code, Digits, TileCodes};
use super::lanes::{Lanes, MAX_LANES};
use super::tile::{Around, Links, ROWS, add};
use crate::geometry::{EMPTY_ROWS, set_bits};
use crate::random::{number_of_place, scramble};
use crate::{Rows, Rule, TILE, TileKey};

/// One tile that has just been stepped. The slices are by slot, and of the generation before.
pub(crate) struct Births<'a> {
    pub rule: Rule,
    pub slot: usize,
    pub key: TileKey,
    pub links: &'a Links,
    pub cells: &'a [Aligned],
    /// Those in state 1, which alone are parents.
    pub firing: &'a [Aligned],
    pub codes: &'a [TileCodes],
    /// Of the cells in and beside the tile.
    pub digits: Digits,
    /// If those have just two codes, one of them. Then one digit tells them apart.
    pub pair: Option<Code>,
    pub next_cells: &'a Rows,
    pub next_codes: &'a mut TileCodes,
}

const PAD: usize = MAX_LANES;

/// For each cell of a plane: its left neighbour, itself and its right neighbour. Row `y` is at index `PAD + y`.
#[derive(Clone)]
#[repr(align(64))]
struct Window([[u64; ROWS + 2 * PAD]; 3]);

impl Window {
    const BLANK: Self = Self([[0; ROWS + 2 * PAD]; 3]);

    #[inline(always)]
    fn fill<V: Lanes>(&mut self, around: &Around<'_>) {
        for y in (0..ROWS).step_by(V::COUNT) {
            let rows = around.rows::<V>(y, around.last_columns());
            for (rows, column) in rows.into_iter().zip(&mut self.0) {
                rows.store(&mut column[PAD + y..]);
            }
        }
        let (above, below) = (around.row(-1), around.row(around.height() as isize));
        for column in 0..3 {
            (self.0[column][PAD - 1], self.0[column][PAD + around.height()]) = (above[column], below[column]);
        }
    }

    /// The eight neighbours of a vector of rows.
    #[inline(always)]
    fn neighbours<V: Lanes>(&self, y: usize) -> [V; 8] {
        let ([left, centre, right], y) = (&self.0, PAD + y);
        [
            V::load(&left[y - 1..]),
            V::load(&left[y..]),
            V::load(&left[y + 1..]),
            V::load(&centre[y - 1..]),
            V::load(&centre[y + 1..]),
            V::load(&right[y - 1..]),
            V::load(&right[y..]),
            V::load(&right[y + 1..]),
        ]
    }

    #[inline(always)]
    fn centre<V: Lanes>(&self, y: usize) -> V {
        V::load(&self.0[1][PAD + y..])
    }

    /// The 3x3 block around a cell as nine bits, column by column from the highest.
    #[inline(always)]
    fn block(&self, x: usize, y: usize) -> u32 {
        let words = self.0.iter().flat_map(|column| &column[PAD + y - 1..][..3]);
        words.fold(0, |block, row| block << 1 | (row >> x & 1) as u32)
    }

    /// One bit of that block.
    #[inline(always)]
    fn bit(&self, x: usize, y: usize, bit: usize) -> u64 {
        self.0[2 - bit / 3][PAD + y + 1 - bit % 3] >> x & 1
    }
}

/// Room to work in, which serves one tile after another.
#[derive(Default)]
pub(crate) struct Nursery {
    /// The cells, and then a window for each digit.
    windows: Vec<Window>,
    planes: Vec<Aligned>,
}

/// Returns the rows and the columns in which codes differ from two generations ago.
#[inline(always)]
pub(super) fn inherit<V: Lanes>(births: Births<'_>, nursery: &mut Nursery) -> (u64, u64) {
    let Births { rule, slot, key, links, cells, firing, codes, digits, pair, next_cells, next_codes } =
        births;
    let depth = if pair.is_some() { 1 } else { digits.mixed().count_ones() as usize };
    if nursery.windows.len() <= depth {
        nursery.windows.resize(1 + depth, Window::BLANK);
        nursery.planes.resize(depth, Aligned(EMPTY_ROWS));
    }
    let ((live, windows), planes) = (nursery.windows.split_at_mut(1), &mut nursery.planes[..depth]);
    let (live, windows) = (&mut live[0], &mut windows[..depth]);
    for (digit, window) in set_bits(digits.mixed().into()).zip(windows.iter_mut()) {
        window.fill::<V>(&Around::of(links, slot, |slot| codes[slot].plane(digit, &cells[slot].0)));
    }
    let (old, mut contested, is_life) = (&cells[slot].0, Aligned(EMPTY_ROWS), rule == Rule::LIFE);
    let mut rows = if is_life {
        by_majority::<V>(windows, (old, next_cells), planes, &mut contested.0)
    } else {
        live.fill::<V>(&Around::of(links, slot, |slot| &cells[slot].0));
        by_agreement::<V>(live, windows, next_cells, planes, &mut contested.0)
    };
    if rows != 0 {
        live.fill::<V>(&Around::of(links, slot, |slot| &firing[slot].0));
        if is_life {
            rows = keep_three_way_ties::<V>(live, windows, rows, &mut contested.0);
        }
        // Every neighbourhood is the same by columns as by rows.
        let neighbours = u32::from(rule.neighbourhood().mask());
        for y in set_bits(rows) {
            for x in set_bits(contested.0[y]) {
                let (parents, place) = (
                    live.block(x, y) & neighbours,
                    number_of_place(key.x * TILE + x as i64, key.y * TILE + y as i64),
                );
                let parent = if is_life {
                    draw(parents, place)
                } else {
                    elect(families(parents, windows, x, y), place)
                };
                for (window, plane) in windows.iter().zip(planes.iter_mut()) {
                    plane.0[y] = plane.0[y] & !(1 << x) | window.bit(x, y, parent) << x;
                }
            }
        }
    }
    match pair {
        Some(one) => next_codes.replace_pair::<V>(digits, one, &planes[0].0, next_cells, links),
        None => next_codes.replace::<V>(digits, planes, next_cells, links),
    }
}

/// For three parents. Returns the rows of `contested`: the births whose parents differ in two digits or more.
#[inline(always)]
fn by_majority<V: Lanes>(
    windows: &[Window],
    (old, new): (&Rows, &Rows),
    planes: &mut [Aligned],
    contested: &mut Rows,
) -> u64 {
    let mut rows = 0;
    for y in (0..ROWS).step_by(V::COUNT) {
        let (old, new) = (V::load(&old[y..]), V::load(&new[y..]));
        let (born, mut once, mut twice) = (new.unless(old), V::splat(0), V::splat(0));
        for (window, plane) in windows.iter().zip(planes.iter_mut()) {
            let [a, b, c, d, e, f, g, h] = window.neighbours::<V>(y);
            let ((left, left_two), (right, right_two)) = (add(a, b, c), add(f, g, h));
            let (is_odd, across) = add(left, d ^ e, right);
            let most = left_two | right_two | d & e | across;
            (born & most | window.centre::<V>(y) & new).store(&mut plane.0[y..]);
            let is_split = most ^ is_odd;
            (once, twice) = (once | is_split, twice | once & is_split);
        }
        (twice & born).store(&mut contested[y..]);
        rows |= (twice & born).nonzero_lanes() << y;
    }
    rows
}

/// Compares each newborn's first, second and third parent. Returns the rows that are still contested.
#[inline(always)]
fn keep_three_way_ties<V: Lanes>(live: &Window, windows: &[Window], rows: u64, contested: &mut Rows) -> u64 {
    let (mut tied_rows, nothing) = (0, V::splat(0));
    for y in (0..ROWS).step_by(V::COUNT).filter(|y| rows >> y & ((1 << V::COUNT) - 1) != 0) {
        let (parents, mut differences) = (live.neighbours::<V>(y), [nothing; 3]);
        for window in windows {
            let (digits, mut first, mut last, mut is_odd) =
                (window.neighbours::<V>(y), nothing, nothing, nothing);
            for index in 0..8 {
                last = digits[index] | last.unless(parents[index]);
                first = digits[7 - index] | first.unless(parents[7 - index]);
                is_odd = is_odd ^ digits[index];
            }
            // The second parent's digit is what the other two leave of the parity.
            differences = [
                differences[0] | first ^ last,
                differences[1] | is_odd ^ first,
                differences[2] | is_odd ^ last,
            ];
        }
        let tied = V::load(&contested[y..]) & differences[0] & differences[1] & differences[2];
        tied.store(&mut contested[y..]);
        tied_rows |= tied.nonzero_lanes() << y;
    }
    tied_rows
}

/// For any number of parents. Returns the rows of `contested`: the births whose live neighbours differ.
#[inline(always)]
fn by_agreement<V: Lanes>(
    live: &Window,
    windows: &[Window],
    new: &Rows,
    planes: &mut [Aligned],
    contested: &mut Rows,
) -> u64 {
    let mut rows = 0;
    for y in (0..ROWS).step_by(V::COUNT) {
        let (new, neighbours, mut is_split) = (V::load(&new[y..]), live.neighbours::<V>(y), V::splat(0));
        let born = new.unless(live.centre(y));
        for (window, plane) in windows.iter().zip(planes.iter_mut()) {
            let (digits, mut ones, mut zeros) = (window.neighbours::<V>(y), V::splat(0), V::splat(0));
            for index in 0..8 {
                (ones, zeros) = (ones | digits[index], zeros | neighbours[index].unless(digits[index]));
            }
            (born & ones | window.centre::<V>(y) & new).store(&mut plane.0[y..]);
            is_split = is_split | ones & zeros;
        }
        (is_split & born).store(&mut contested[y..]);
        rows |= (is_split & born).nonzero_lanes() << y;
    }
    rows
}

/// A block of parents, split by code.
#[inline(always)]
fn families(mut parents: u32, windows: &[Window], x: usize, y: usize) -> impl Iterator<Item = u32> {
    let mut blocks = [0; u32::BITS as usize];
    blocks.iter_mut().zip(windows).for_each(|(block, window)| *block = window.block(x, y));
    std::iter::from_fn(move || {
        let first = Some(parents & parents.wrapping_neg()).filter(|first| *first != 0)?;
        let alike = |family: u32, block: &u32| family & if block & first == 0 { !block } else { *block };
        let family = blocks[..windows.len()].iter().fold(parents, alike);
        parents ^= family;
        Some(family)
    })
}

/// The parent whose owner has a newborn, given each owner's parents as a block. Among tied owners the cell's place on the
/// board picks one of their parents, so neither an id nor a direction has an advantage.
#[inline(always)]
pub(crate) fn elect(families: impl Iterator<Item = u32>, place: u64) -> usize {
    let (mut most, mut tied) = (0, 0);
    for family in families {
        if family.count_ones() > most {
            (most, tied) = (family.count_ones(), 0);
        }
        if family.count_ones() == most {
            tied |= family;
        }
    }
    draw(tied, place)
}

#[inline(always)]
fn draw(parents: u32, place: u64) -> usize {
    let lot = scramble(place) % u64::from(parents.count_ones().max(1));
    set_bits(parents.into()).nth(lot as usize).unwrap_or(0)
}
