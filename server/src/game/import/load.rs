//! Replacing a board with a pattern.

use lifeboard_engine::pattern::Pattern;
use lifeboard_engine::{Rect, Space, Topology, Tree};
use lifeboard_protocol::{MAX_INTEGER, MAX_PLANE_GENERATION, Refusal};
use serde::{Deserialize, Serialize};

use super::fit::{bounds_of, check_fits, check_states, moved, natural_corner, wrapping_warning};
use crate::format::{Edit, Physics, Rewriting};
use crate::game::edit::edits::pause;
use crate::game::game::{Author, Game};
use crate::game::step::edge_watch::EdgeWatch;
use crate::game::writing::WholeEdit;
use crate::game::writing_limits::WritingSize;
use crate::history::Past;
use crate::refuse::Refusable;
use crate::world::{Writing, tree_refusal};

/// With `grow`, a pattern gets an eighth of the board's side as a margin, but needs no more than this.
const WIDEST_MARGIN: i64 = 16;
/// On a plane, a file's cells may lie this far out, which is as far as those of an export can have come.
const FARTHEST_LOADED: i64 = 1 << 51;

/// The fields of a `load` that choose the board.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct LoadOptions {
    pub grow: Option<bool>,
    pub unbounded: Option<bool>,
}

impl LoadOptions {
    /// For a file with no bounds of its own.
    pub(super) fn wants_a_plane(self) -> bool {
        self.unbounded.unwrap_or(self.grow.is_none())
    }
}

fn margin_of(side: u32) -> i64 {
    (i64::from(side) / 8).clamp(1, WIDEST_MARGIN)
}

/// The board that a pattern is opened on: its own bounds, else a plane or the present board, grown if that is allowed.
fn space_for(pattern: &Pattern, size: Rect, present: Space, options: LoadOptions) -> Refusable<Space> {
    let (suffix, grow, unbounded) = (pattern.bounds, options.grow == Some(true), options.wants_a_plane());
    let topology =
        suffix.map_or(if unbounded { Topology::Plane } else { present.topology() }, |suffix| suffix.topology);
    let side = |bound: Option<u32>, is_endless: bool, present: u32, length: i64| match bound {
        Some(bound @ 1..) => bound,
        _ if grow && !is_endless && length + 2 * margin_of(present) > present.into() => {
            let roomy = (2 * length).max(present.into()).min(Space::MAX_SIDE.into()) as u32;
            roomy.next_multiple_of(64)
        }
        _ => present,
    };
    let [is_wide, is_tall] = topology.is_endless();
    let width = side(suffix.map(|suffix| suffix.width), is_wide, present.width(), size.w);
    let height = side(suffix.map(|suffix| suffix.height), is_tall, present.height(), size.h);
    let (width, height) =
        if topology == Topology::Sphere { (width.max(height), width.max(height)) } else { (width, height) };
    Space::new(width, height, topology).map_err(|error| refusal!(TooLarge, "{error}"))
}

/// Where a loaded pattern may lie without being moved. Where there is no such limit, it is carried across the edges.
fn room_for(pattern: &Pattern, board: Space, grow: bool) -> Option<Rect> {
    let all = board.rect();
    if board.is_endless() {
        Some(Rect::default().grown(FARTHEST_LOADED).intersection(all))
    } else if grow && pattern.bounds.is_none() {
        let (across, down) = (margin_of(board.width()), margin_of(board.height()));
        Some(Rect::new(across, down, all.w - 2 * across, all.h - 2 * down))
    } else {
        (board.topology() == Topology::Wall || pattern.bounds.is_some()).then_some(all)
    }
}

/// Squares that were alike may differ once they are moved.
pub(super) fn memory_to_move(tree: &Tree) -> usize {
    16 * tree.memory() + (1 << 20)
}

/// Whether a `load` with `grow` and `unbounded` would take this pattern, given the memory and the disk.
pub fn check_loadable(pattern: &Pattern) -> Result<(), Refusal> {
    let options = LoadOptions { grow: Some(true), unbounded: Some(true) };
    Replacement::new(pattern, options, Space::PLANE, &mut Vec::new()).map(drop)
}

/// A pattern as the edit that loads it.
pub(super) struct Replacement {
    edit: WholeEdit,
    /// It replaces a bounded board, and was made for the plane.
    may_reach_the_edge: bool,
    ends_the_music: bool,
}

impl Replacement {
    pub(crate) fn new(
        pattern: &Pattern,
        options: LoadOptions,
        present: Space,
        warnings: &mut Vec<String>,
    ) -> Refusable<Self> {
        let bounds = bounds_of(pattern);
        let board = space_for(pattern, bounds, present, options)?;
        check_states(&pattern.cells, &pattern.rule)?;
        check_fits(bounds, board)?;
        // A board that was grown for the pattern has room on every side only if the pattern is centred.
        let has_grown = pattern.bounds.is_none() && !board.is_plane() && board != present;
        let centred = natural_corner(bounds, false, board);
        let (mut x, mut y) = natural_corner(bounds, pattern.positioned && !has_grown, board);
        let room = room_for(pattern, board, options.grow == Some(true));
        if (x, y) != centred && room.is_some_and(|room| !room.covers(Rect { x, y, ..bounds })) {
            warnings.push(
                "The file's position is off this board or by its edge, so the pattern was centred.".into(),
            );
            (x, y) = centred;
        }
        warnings.extend(wrapping_warning(Rect { x, y, ..bounds }, board));
        // Sparks would spoil what the file was made to do.
        let is_quiet = options.unbounded == Some(true) || options.wants_a_plane() && pattern.bounds.is_none();
        // Half the range leaves the generation room to count on and stay readable in JavaScript.
        let most = if board.is_endless() { MAX_PLANE_GENERATION } else { MAX_INTEGER / 2 - 1 };
        let generation = pattern.generation.filter(|generation| *generation <= most).unwrap_or(0);
        if pattern.generation.is_some_and(|own| own != generation) {
            warnings.push("The file's generation is later than this board's last, so it starts at 0.".into());
        }
        let physics = Physics { sparks: is_quiet.then_some(0.0), ..Physics::of_board(board, &pattern.rule) };
        let edit = match &pattern.tree {
            Some(tree) => {
                let tree = tree
                    .translated(x - bounds.x, y - bounds.y, memory_to_move(tree))
                    .map_err(tree_refusal)?;
                Edit::StartTree { physics, generation, tree }
            }
            None => Edit::Start {
                physics,
                generation,
                density: 0.0,
                cells: moved(pattern, bounds, (x, y), board)?,
            },
        };

        let add = pattern.annotations.translated(x - bounds.x, y - bounds.y).fitted(board);
        let about = Some(pattern.about()).filter(|about| !about.is_empty());
        let mut change = Rewriting { add, about, ..Rewriting::default() };
        warnings.extend(WritingSize::default().trim_to_fit(&mut change, &Writing::default()));
        Ok(Self {
            edit: WholeEdit::rewriting(edit, change),
            may_reach_the_edge: !board.is_plane() && pattern.bounds.is_none(),
            ends_the_music: is_quiet,
        })
    }

    pub(crate) fn commit(self, game: &mut Game, author: Author) -> Refusable<()> {
        game.commit(author, self.edit, Past::Nothing, |settings| {
            pause(settings);
            settings.sequencer = settings.sequencer.filter(|_| !self.ends_the_music);
        })?;
        if self.may_reach_the_edge {
            game.edge_watch = EdgeWatch::watching();
        }
        Ok(())
    }
}
