//! The cells that a gesture covers.

use lifeboard_engine::{Cells, Rect, Rng};

use crate::view::Lattice;

pub(crate) type Cell = (i64, i64);

/// The widest brush, in cells. One row of it fits in a word.
pub(crate) const MAX_BRUSH: i64 = 32;

/// The rectangle with these opposite corners.
pub(crate) fn spanning(one: Cell, other: Cell) -> Rect {
    Rect::new(
        one.0.min(other.0),
        one.1.min(other.1),
        (one.0 - other.0).abs() + 1,
        (one.1 - other.1).abs() + 1,
    )
}

/// Adds one touch of a round brush; the smallest ones are square.
pub(crate) fn dab(cells: &mut Cells, (x, y): Cell, brush: i64) {
    for row in 0..brush {
        let outside =
            |column: &i64| (2 * column + 1 - brush).pow(2) + (2 * row + 1 - brush).pow(2) > brush * brush;
        let inset = (0..brush).take_while(outside).count() as i64;
        cells.insert_word(x - brush / 2 + inset, y - brush / 2 + row, (1 << (brush - 2 * inset)) - 1);
    }
}

/// Adds a line with no gaps.
pub(crate) fn line(cells: &mut Cells, from: Cell, to: Cell, brush: i64, lattice: Lattice) {
    let steps = (to.0 - from.0).abs().max((to.1 - from.1).abs()).max(1);
    let mut before = from;
    for step in 0..=steps {
        let along = |start: i64, end: i64| start + (2 * (end - start) * step + steps).div_euclid(2 * steps);
        let (x, y) = (along(from.0, to.0), along(from.1, to.1));
        // Hexagons do not touch along this diagonal.
        if lattice == Lattice::Hexagonal && (x - before.0) * (y - before.1) < 0 {
            dab(cells, (x, before.1), brush);
        }
        before = (x, y);
        dab(cells, before, brush);
    }
}

/// The border of a rectangle, `thickness` cells deep.
pub(crate) fn outline(area: Rect, thickness: i64) -> Cells {
    let mut cells = Cells::new();
    for side in [
        Rect { h: thickness, ..area },
        Rect { w: thickness, ..area },
        Rect { y: area.bottom() - thickness, h: thickness, ..area },
        Rect { x: area.right() - thickness, w: thickness, ..area },
    ] {
        cells.add(&Cells::filled(side.intersection(area)));
    }
    cells
}

pub(crate) fn spray_radius(brush: i64) -> i64 {
    brush + 3
}

/// One puff of the spray: dense enough that some of it survives on a running board.
pub(crate) fn puff((x, y): Cell, brush: i64, rng: &mut Rng) -> Cells {
    let radius = spray_radius(brush);
    let square = (-radius..=radius).flat_map(|dy| (-radius..=radius).map(move |dx| (dx, dy)));
    let disc = square.filter(|(dx, dy)| dx * dx + dy * dy <= radius * radius);
    disc.filter(|_| rng.chance(0.2)).map(|(dx, dy)| (x + dx, y + dy)).collect()
}
