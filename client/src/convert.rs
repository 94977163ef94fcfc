//! Between the protocol's plain values and the engine's types.

use lifeboard_engine::{Cells, Rect, Rule, Shape};
use lifeboard_protocol::{Area, Board, Edges, Settings};

pub(crate) fn to_area(rect: Rect) -> Area {
    Area::new(rect.x, rect.y, rect.w, rect.h)
}

pub(crate) fn to_rect(area: Area) -> Rect {
    Rect::new(area.x, area.y, area.w, area.h)
}

pub(crate) fn shape_of(settings: &Settings) -> Shape {
    let edges = match settings.edges {
        Edges::Wrap => lifeboard_engine::Edges::Wrap,
        _ => lifeboard_engine::Edges::Wall,
    };
    let side = |cells: u32| cells.clamp(1, Shape::MAX_SIDE);
    Shape::new(side(settings.width), side(settings.height), edges).expect("both sides are in range")
}

pub(crate) fn rule_of(settings: &Settings) -> Rule {
    settings.rule.parse().unwrap_or_default()
}

pub(crate) fn cells_in(board: &Board, area: Rect) -> Cells {
    let mut cells = Cells::new();
    for key in area.tile_keys() {
        if let Some(tile) = board.tile(key.x, key.y) {
            cells.insert_tile(key, tile.rows());
        }
    }
    cells.cropped(area)
}

pub(crate) fn to_pairs(cells: &Cells) -> Vec<[i64; 2]> {
    cells.iter().map(|(x, y)| [x, y]).collect()
}

/// Whether every cell of `inner` is in `outer`.
pub(crate) fn covers(outer: Rect, inner: Rect) -> bool {
    inner.is_empty() || outer.intersection(inner) == inner
}
