//! A small pattern on an open plane, quick to step and to compare.

use crate::geometry::set_bits;
use crate::{Rect, Rule};

pub(super) type Point = (i64, i64);

/// Cells in their bounding box, whose corner is (0,0). Equal shapes are equal bitmaps.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Bitmap {
    width: usize,
    height: usize,
    /// Row by row, each of [`Self::stride`] words.
    words: Vec<u64>,
}

impl Bitmap {
    /// The bitmap, and where its corner lies.
    pub fn of(points: &[Point]) -> (Self, Point) {
        let bounds =
            points.iter().map(|(x, y)| Rect::new(*x, *y, 1, 1)).reduce(Rect::union).unwrap_or_default();
        let mut bitmap = Self::blank(bounds.w as usize, bounds.h as usize);
        let stride = bitmap.stride();
        for (x, y) in points.iter().map(|(x, y)| ((x - bounds.x) as usize, (y - bounds.y) as usize)) {
            bitmap.words[y * stride + x / 64] |= 1 << (x % 64);
        }
        (bitmap, (bounds.x, bounds.y))
    }

    fn blank(width: usize, height: usize) -> Self {
        Self { width, height, words: vec![0; width.div_ceil(64) * height] }
    }

    fn stride(&self) -> usize {
        self.width.div_ceil(64)
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub fn population(&self) -> u64 {
        self.words.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    /// The effort of one step, in words.
    pub fn cost(&self) -> u64 {
        self.words.len() as u64 + 8
    }

    pub fn rect_at(&self, (x, y): Point) -> Rect {
        Rect::new(x, y, self.width as i64, self.height as i64)
    }

    pub fn points_at(&self, (left, top): Point) -> impl Iterator<Item = Point> {
        let stride = self.stride();
        self.words.iter().enumerate().flat_map(move |(index, word)| {
            let (x, y) = (left + (index % stride * 64) as i64, top + (index / stride) as i64);
            set_bits(*word).map(move |bit| (x + bit as i64, y))
        })
    }

    /// The 64 cells of a row that start at `x`.
    fn word_at(&self, x: i64, y: i64) -> u64 {
        let stride = self.stride() as i64;
        let word = |column: i64| match (0..stride).contains(&column) && (0..self.height as i64).contains(&y) {
            true => self.words[(y * stride + column) as usize],
            false => 0,
        };
        ((u128::from(word((x >> 6) + 1)) << 64 | u128::from(word(x >> 6))) >> (x & 63)) as u64
    }

    /// The next generation and its corner, given this one's.
    pub fn next(&self, (x, y): Point, rule: Rule) -> (Self, Point) {
        let mut next = Self::blank(self.width + 2, self.height + 2);
        let stride = next.stride();
        for column in 0..stride {
            let row = |y| [-2, -1, 0].map(|dx| self.word_at(column as i64 * 64 + dx, y));
            let (mut above, mut middle) = ([0; 3], [0; 3]);
            for y in 0..next.height {
                let below = row(y as i64);
                next.words[y * stride + column] = next_word([above, middle, below], rule);
                (above, middle) = (middle, below);
            }
        }
        let bounds = next.live_bounds();
        let mut trimmed = Self::blank(bounds.w as usize, bounds.h as usize);
        let stride = trimmed.stride();
        for (row, words) in (bounds.y..).zip(trimmed.words.chunks_mut(stride.max(1))) {
            (0..).zip(words).for_each(|(column, word)| *word = next.word_at(bounds.x + column * 64, row));
        }
        (trimmed, (x - 1 + bounds.x, y - 1 + bounds.y))
    }

    fn live_bounds(&self) -> Rect {
        let extents = (0..).zip(self.words.chunks(self.stride())).flat_map(|(y, row)| {
            (0..).zip(row).filter(|(_, word)| **word != 0).map(move |(column, word)| {
                let (first, end) = (i64::from(word.trailing_zeros()), 64 - i64::from(word.leading_zeros()));
                Rect::new(column * 64 + first, y, end - first, 1)
            })
        });
        extents.reduce(Rect::union).unwrap_or_default()
    }
}

/// The rule applied to 64 cells, each in the middle of its 3x3 square.
fn next_word([above, [left, alive, right], below]: [[u64; 3]; 3], rule: Rule) -> u64 {
    let add = |[a, b, c]: [u64; 3]| (a ^ b ^ c, a & b | c & (a ^ b));
    let (above, beside, below) = (add(above), add([left, right, 0]), add(below));
    let (ones, carry) = add([above.0, beside.0, below.0]);
    let (pairs, quads) = add([above.1, beside.1, below.1]);
    let digits = [ones, pairs ^ carry, quads ^ (pairs & carry), quads & pairs & carry];
    (0..=8).fold(0, |next, count| {
        let when = |condition: bool, bits: u64| if condition { bits } else { 0 };
        let cells = when(rule.next(true, count), alive) | when(rule.next(false, count), !alive);
        next | (0..4).fold(cells, |cells, digit| cells & (digits[digit] ^ when(count >> digit & 1 == 0, !0)))
    })
}
