//! Density overviews, for boards seen from far away.

use lifeboard_engine::{Rect, Rows, Shape, TILE, TileKey};
use lifeboard_protocol::command::MAX_OVERVIEW_BLOCKS;
use lifeboard_protocol::reply::Overview;

use crate::refuse::Refusable;

const MAX_SCALE: i64 = 4_096;

/// The whole blocks of an overview.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Blocks {
    /// Counted in blocks.
    span: Rect,
    /// A power of two.
    scale: i64,
}

impl Blocks {
    /// Those that cover the part of `area` that is on the board.
    pub(super) fn covering(area: Rect, scale: i64, board: Shape) -> Self {
        let area = area.intersection(board.rect());
        if area.is_empty() {
            return Self { span: Rect::default(), scale };
        }
        let (x, y) = (area.x / scale, area.y / scale);
        Self {
            span: Rect::new(x, y, (area.right() - 1) / scale - x + 1, (area.bottom() - 1) / scale - y + 1),
            scale,
        }
    }

    pub(super) fn checked(area: Option<Rect>, scale: i64, board: Shape) -> Refusable<Self> {
        if !(1..=MAX_SCALE).contains(&scale) || scale.count_ones() != 1 {
            return Err(refusal!(Invalid, "scale: expected a power of two from 1 to {MAX_SCALE}"));
        }
        let blocks = Self::covering(area.unwrap_or(board.rect()), scale, board);
        let Rect { w, h, .. } = blocks.span;
        if w * h > MAX_OVERVIEW_BLOCKS {
            return Err(refusal!(
                TooLarge,
                "an overview has at most {MAX_OVERVIEW_BLOCKS} blocks, not {w}x{h}: raise `scale`"
            ));
        }
        Ok(blocks)
    }

    /// In cells.
    pub(super) fn area(self) -> Rect {
        let Self { span: Rect { x, y, w, h }, scale } = self;
        Rect::new(x * scale, y * scale, w * scale, h * scale)
    }
}

pub(super) fn overview<'a>(tiles: impl Iterator<Item = (TileKey, &'a Rows)>, blocks: Blocks) -> Overview {
    let (covered, Blocks { span: blocks, scale }) = (blocks.area().in_tiles(), blocks);
    let (shift, side) = (scale.ilog2(), scale.min(TILE) as usize);
    let mut counts = vec![0u32; (blocks.w * blocks.h) as usize];
    for (key, rows) in tiles.filter(|(key, _)| covered.contains(key.x, key.y)) {
        let corner = key.rect();
        count_blocks(rows, side, |x, y, count| {
            let (column, row) = ((corner.x + x as i64) >> shift, (corner.y + y as i64) >> shift);
            if blocks.contains(column, row) {
                counts[((row - blocks.y) * blocks.w + column - blocks.x) as usize] += count;
            }
        });
    }
    let shade = |count: u32| ((u64::from(count) * 255 + (1 << (2 * shift)) - 1) >> (2 * shift)) as u8;
    let density: Vec<u8> = counts.into_iter().map(shade).collect();
    Overview::from_bytes(blocks.x * scale, blocks.y * scale, scale, blocks.w as u32, &density)
}

/// Reports the corner and the population of each `side` by `side` block of a tile.
fn count_blocks(rows: &Rows, side: usize, mut report: impl FnMut(usize, usize, u32)) {
    for (band, rows) in rows.chunks_exact(side).enumerate() {
        if side < 8 {
            for x in (0..64).step_by(side) {
                report(
                    x,
                    band * side,
                    rows.iter().map(|row| (row >> x & ((1 << side) - 1)).count_ones()).sum(),
                );
            }
            continue;
        }
        // Each byte of the sum counts eight columns of up to sixteen rows, so none overflows.
        let mut columns = [0u32; 8];
        for rows in rows.chunks(16) {
            let sum: u64 = rows.iter().map(|row| count_in_each_byte(*row)).sum();
            for (column, count) in columns.iter_mut().zip(sum.to_le_bytes()) {
                *column += u32::from(count);
            }
        }
        for (index, columns) in columns.chunks_exact(side / 8).enumerate() {
            report(index * side, band * side, columns.iter().sum());
        }
    }
}

fn count_in_each_byte(word: u64) -> u64 {
    let pairs = word - (word >> 1 & 0x5555_5555_5555_5555);
    let nibbles = (pairs & 0x3333_3333_3333_3333) + (pairs >> 2 & 0x3333_3333_3333_3333);
    (nibbles + (nibbles >> 4)) & 0x0f0f_0f0f_0f0f_0f0f
}
