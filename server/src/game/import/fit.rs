//! Whether a pattern fits a board, and where its cells go.

use lifeboard_engine::pattern::Pattern;
use lifeboard_engine::{Cells, Rect, Rule, Space, Topology};

use crate::game::check;
use crate::refuse::Refusable;

/// What a pattern is placed by: the bounds of its live cells, or with none of those, of its marks and labels.
pub(crate) fn bounds_of(pattern: &Pattern) -> Rect {
    let cells = pattern.tree.as_ref().map_or_else(|| pattern.cells.bounds(), |tree| tree.bounds());
    cells.or_else(|| pattern.annotations.bounds()).unwrap_or_default()
}

pub(super) fn check_fits(size: Rect, board: Space) -> Refusable<()> {
    let (width, height) = (board.width(), board.height());
    let (room, [is_wide, is_tall]) = (board.rect(), board.topology().is_endless());
    if size.w <= room.w && size.h <= room.h {
        return Ok(());
    }
    let refusal =
        refusal!(TooLarge, "the pattern is {}x{}, and the board is only {width}x{height}", size.w, size.h);
    let needed = |is_endless, side: u32, length: i64| {
        if is_endless { side } else { side.max(length.try_into().unwrap_or(u32::MAX)) }
    };
    Err(refusal.needs([needed(is_wide, width, size.w), needed(is_tall, height, size.h)]))
}

pub(crate) fn other_rule_warning(made_for: &Rule, rule: &Rule) -> Option<String> {
    (made_for != rule).then(|| match made_for.to_string() == rule.to_string() {
        true => format!("The pattern was made for another table of the name {rule}."),
        false => format!("The pattern was made for {made_for}, and this board runs {rule}."),
    })
}

pub(crate) fn check_states(cells: &Cells, rule: &Rule) -> Refusable<()> {
    match (cells.highest_state(), rule.last_state()) {
        (state, last) if state > last => Err(refusal!(
            BadPattern,
            "the pattern has cells in state {state}, and the rule {rule} has only the states 0 to {last}: \
             change the board's rule, or load the pattern with its own"
        )),
        _ => Ok(()),
    }
}

/// Where the corner of a pattern's bounding box goes, if nobody says otherwise.
pub(super) fn natural_corner(bounds: Rect, positioned: bool, board: Space) -> (i64, i64) {
    let (x, y) = board.centre();
    if positioned { (x + bounds.x, y + bounds.y) } else { (x - bounds.w / 2, y - bounds.h / 2) }
}

/// The pattern's cells with their corner at `(x, y)`: carried across edges that join, or refused if they cross a wall.
pub(crate) fn moved(pattern: &Pattern, bounds: Rect, (x, y): (i64, i64), board: Space) -> Refusable<Cells> {
    let (cells, placed) = (pattern.cells.translated(x - bounds.x, y - bounds.y), Rect { x, y, ..bounds });
    if placed.intersection(board.rect()) == placed {
        return Ok(cells);
    }
    let beyond_the_wall = |(x, y): &(i64, i64)| board.locate(*x, *y).is_none();
    match cells
        .iter()
        .take_while(|_| matches!(board.topology(), Topology::Wall | Topology::Strip(_)))
        .find(beyond_the_wall)
    {
        Some((x, y)) => Err(check::outside(x, y, board)),
        None => Ok(cells.fitted(board)),
    }
}

/// For a pattern that lies where its file says.
pub(super) fn wrapping_warning(placed: Rect, board: Space) -> Option<String> {
    (!placed.is_empty() && !board.rect().covers(placed))
        .then(|| "The file's position is off this board, so the pattern was carried across the edges.".into())
}
