//! Between the protocol's plain values and the engine's types.

use lifeboard_engine::pattern::{self, Format, Pattern, PatternError};
use lifeboard_engine::{Cells, Rect, Rule, Shape};
use lifeboard_protocol::{Area, Board, Edges, Settings};

pub(crate) fn to_area(rect: Rect) -> Area {
    Area::new(rect.x, rect.y, rect.w, rect.h)
}

pub(crate) fn to_rect(area: Area) -> Rect {
    Rect::new(area.x, area.y, area.w, area.h)
}

/// A later server's setting that this version cannot work with. Nothing may be guessed in its place.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum Unsupported {
    #[error("this version of Lifeboard does not know the rule {0}, so the app needs updating for that")]
    Rule(String),
    #[error("this version of Lifeboard does not know this board's edges, so the app needs updating for that")]
    Edges,
}

pub(crate) fn rule_of(settings: &Settings) -> Result<Rule, Unsupported> {
    settings.rule.parse().map_err(|_| Unsupported::Rule(settings.rule.chars().take(60).collect()))
}

fn edges_of(settings: &Settings) -> Result<lifeboard_engine::Edges, Unsupported> {
    match settings.edges {
        Edges::Wall => Ok(lifeboard_engine::Edges::Wall),
        Edges::Wrap => Ok(lifeboard_engine::Edges::Wrap),
        _ => Err(Unsupported::Edges),
    }
}

/// The shape to edit in. With unknown edges an edit stays inside the board, where they make no difference.
pub(crate) fn editing_shape(settings: &Settings) -> Shape {
    let edges = edges_of(settings).unwrap_or(lifeboard_engine::Edges::Wall);
    let side = |cells: u32| cells.clamp(1, Shape::MAX_SIDE);
    Shape::new(side(settings.width), side(settings.height), edges).expect("both sides are in range")
}

/// All that is needed to step the board on this computer, or to read its file.
pub(crate) fn shape_and_rule(settings: &Settings) -> Result<(Shape, Rule), Unsupported> {
    edges_of(settings)?;
    Ok((editing_shape(settings), rule_of(settings)?))
}

/// Cells as RLE. With no rule it has no header, which would have to name one.
pub(crate) fn to_rle(cells: &Cells, rule: Option<Rule>, max_bytes: usize) -> Result<String, PatternError> {
    let pattern = Pattern::new(cells.normalized(), rule.unwrap_or_default());
    let text = pattern::write(&pattern, Format::Rle, max_bytes)?;
    Ok(match text.split_once('\n') {
        Some((_header, runs)) if rule.is_none() => runs.into(),
        _ => text,
    })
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rle_with_no_rule_names_none_and_reads_back() {
        for (cells, text) in [(vec![(0, 0)], "o!\n"), (vec![(1, 0), (0, 2)], "bo2$o!\n")] {
            let cells = Cells::from_iter(cells);
            assert_eq!(to_rle(&cells, None, 100).unwrap(), text);
            assert_eq!(pattern::read(text.as_bytes(), 4).unwrap().cells.normalized(), cells);
        }
    }
}
