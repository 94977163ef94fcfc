//! Bringing patterns onto a board.

use bytes::Bytes;
use lifeboard_engine::pattern::{self, Pattern, PatternError};
use lifeboard_engine::{Cells, Rect, Rule, Shape, Space, Topology, Tree, library};
use lifeboard_protocol::reply::{LibraryEntry, PatternInfo};
use lifeboard_protocol::{Area, MAX_INTEGER, MAX_PLANE_GENERATION, Refusal, population_fields};

use super::check;
use super::edits::pause;
use super::state::{Author, Game};
use super::work::{Answer, Hold, Work};
use crate::history::{BYTES_PER_LISTED_TILE, Edit, Past, Physics, tree_refusal};
use crate::job::Job;
use crate::refuse::Refusable;

/// Text this short is read between two generations, which saves a stamp the trip to another thread.
const QUICK_BYTES: usize = 2_048;
/// How many tiles such a text may come to; a macrocell file can be tiny and hold far more.
const QUICK_TILES: usize = 256;
/// With `grow`, a pattern gets an eighth of the board's side as a margin, but needs no more than this.
const WIDEST_MARGIN: i64 = 16;
/// On a plane, a file's cells may lie this far out, which is as far as those of an export can have come.
const FARTHEST_LOADED: i64 = 1 << 51;

#[derive(Clone)]
pub(crate) enum Source {
    File(Bytes),
    Library(&'static library::Entry),
}

#[derive(Clone, Copy)]
pub(crate) enum Placement {
    Add { x: Option<i64>, y: Option<i64>, erase: Option<Area> },
    Replace { grow: bool, unbounded: bool },
}

impl Source {
    pub(crate) fn choose(pattern: Option<String>, name: Option<String>) -> Refusable<Self> {
        match (pattern, name) {
            (Some(text), None) => Ok(Self::File(text.into())),
            (None, Some(name)) => library::find(&name)
                .map(Self::Library)
                .ok_or_else(|| refusal!(BadPattern, "the library has no pattern named {name:?}")),
            (None, None) => {
                Err(refusal!(Invalid, "missing field `pattern`, or `name` for one from the library"))
            }
            (Some(_), Some(_)) => Err(refusal!(Invalid, "give `pattern` or `name`, not both")),
        }
    }
}

pub(crate) fn library() -> Vec<LibraryEntry> {
    let describe = |entry: &library::Entry| {
        let mut listed = LibraryEntry::new(
            entry.name.into(),
            entry.kind.to_string(),
            entry.description.into(),
            entry.rle.into(),
        );
        listed.discoverer = entry.discoverer.map(Into::into);
        listed
    };
    library::all().iter().map(describe).collect()
}

fn unreadable(error: &PatternError, board: Space) -> Refusal {
    match (error.is_too_large(), error.size()) {
        (true, _) if matches!(error, PatternError::TooWide { .. }) => refusal!(
            TooLarge,
            "{error}; this board is {}x{}, but a board with no edges may hold it",
            board.width(),
            board.height()
        ),
        (true, Some(_)) if !board.is_endless() => {
            refusal!(TooLarge, "{error}; this board is {}x{}", board.width(), board.height())
        }
        (true, _) => refusal!(TooLarge, "{error}"),
        (false, _) => refusal!(BadPattern, "{error}"),
    }
}

fn check_fits(size: Rect, board: Space) -> Refusable<()> {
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

fn check_states(cells: &Cells, rule: Rule) -> Refusable<()> {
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
fn natural_corner(bounds: Rect, positioned: bool, board: Space) -> (i64, i64) {
    let (x, y) = board.centre();
    if positioned { (x + bounds.x, y + bounds.y) } else { (x - bounds.w / 2, y - bounds.h / 2) }
}

/// The pattern's cells with their corner at `(x, y)`: carried across edges that join, or refused if they cross a wall.
fn moved(pattern: &Pattern, bounds: Rect, (x, y): (i64, i64), board: Space) -> Refusable<Cells> {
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

fn margin_of(side: u32) -> i64 {
    (i64::from(side) / 8).clamp(1, WIDEST_MARGIN)
}

/// The board that a pattern is opened on: its own bounds, else a plane or the present board, grown if that is allowed.
fn space_for(
    pattern: &Pattern,
    size: Rect,
    present: Space,
    (grow, unbounded): (bool, bool),
) -> Refusable<Space> {
    let suffix = pattern.suffix();
    let topology =
        suffix.map_or(if unbounded { Topology::Plane } else { present.topology() }, |suffix| suffix.topology);
    let side = |bound: Option<u32>, is_endless: bool, present: u32, length: i64| match bound {
        Some(bound @ 1..) => bound,
        _ if grow && !is_endless && length + 2 * margin_of(present) > present.into() => {
            let roomy = (2 * length).max(present.into()).min(Shape::MAX_SIDE.into()) as u32;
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
        (board.topology() == Topology::Wall).then_some(all)
    }
}

/// What decides where a pattern lands, and what is said of it.
#[derive(Clone, Copy, PartialEq)]
struct Target {
    space: Space,
    rule: Rule,
}

impl Target {
    fn of(game: &Game) -> Self {
        Self { space: game.life().space(), rule: game.life().rule() }
    }
}

/// A pattern as an edit.
struct Placed {
    edit: Edit,
    answer: Answer,
    /// It replaces a bounded board, and was made for the plane.
    may_reach_the_edge: bool,
    ends_the_music: bool,
}

/// A pattern that has been read, and what has been said of it so far.
struct Opened {
    pattern: Pattern,
    bounds: Rect,
    warnings: Vec<String>,
}

impl Opened {
    fn add(
        &mut self,
        (x, y): (Option<i64>, Option<i64>),
        erase: Option<Area>,
        target: Target,
    ) -> Refusable<Edit> {
        let (Target { space, rule, .. }, bounds) = (target, self.bounds);
        check_states(&self.pattern.cells, rule)?;
        check_fits(bounds, space)?;
        let natural = natural_corner(bounds, self.pattern.positioned, space);
        let x = check::coordinate("x", x.unwrap_or(natural.0))?;
        let y = check::coordinate("y", y.unwrap_or(natural.1))?;
        if space.is_endless() {
            check::cell(x, y, space)?;
            check::cell(x + (bounds.w - 1).max(0), y + (bounds.h - 1).max(0), space)?;
        }
        let paint = moved(&self.pattern, bounds, (x, y), space)?;
        let wipe = erase.map(|area| check::areas_on_board(area, space)).transpose()?.unwrap_or_default();
        if self.pattern.rule != rule {
            self.warnings
                .push(format!("The pattern was made for {}, and this board runs {rule}.", self.pattern.rule));
        }
        Ok(Edit::Draw { wipe, fill: None, erase: Cells::new(), paint })
    }

    fn replace(&mut self, (grow, unbounded): (bool, bool), present: Space) -> Refusable<(Edit, Space)> {
        let (pattern, bounds) = (&self.pattern, self.bounds);
        let board = space_for(pattern, bounds, present, (grow, unbounded))?;
        check_states(&pattern.cells, pattern.rule)?;
        check_fits(bounds, board)?;
        // A board that was grown for the pattern has room on every side only if the pattern is centred.
        let has_grown = pattern.bounds.is_none() && !board.is_plane() && board != present;
        let centred = natural_corner(bounds, false, board);
        let (mut x, mut y) = natural_corner(bounds, pattern.positioned && !has_grown, board);
        let room = room_for(pattern, board, grow);
        if (x, y) != centred && room.is_some_and(|room| !room.covers(Rect { x, y, ..bounds })) {
            self.warnings.push(
                "The file's position is off this board or by its edge, so the pattern was centred.".into(),
            );
            (x, y) = centred;
        }
        // Half the range leaves the generation room to count on and stay readable in JavaScript.
        let most = if board.is_endless() { MAX_PLANE_GENERATION } else { MAX_INTEGER / 2 - 1 };
        let generation = pattern.generation.filter(|generation| *generation <= most).unwrap_or(0);
        let physics = Physics { sparks: unbounded.then_some(0.0), ..Physics::of_board(board, pattern.rule) };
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
        Ok((edit, board))
    }
}

/// Squares that were alike may differ once they are moved.
fn memory_to_move(tree: &Tree) -> usize {
    16 * tree.memory() + (1 << 20)
}

impl Placed {
    fn new(mut pattern: Pattern, placement: Placement, target: Target) -> Refusable<Self> {
        let (bounds, population) = match &pattern.tree {
            Some(tree) => (tree.bounds(), tree.population()),
            None => (pattern.cells.bounds(), pattern.cells.population().into()),
        };
        let (bounds, (population, population_text)) =
            (bounds.unwrap_or_default(), population_fields(population));
        let mut info = PatternInfo::new(pattern.rule.to_string(), bounds.w, bounds.h, population);
        info.population_text = population_text;

        let mut opened = Opened { warnings: std::mem::take(&mut pattern.notices), pattern, bounds };
        let (edit, may_reach_the_edge, ends_the_music) = match placement {
            Placement::Add { x, y, erase } => (opened.add((x, y), erase, target)?, false, false),
            Placement::Replace { grow, unbounded } => {
                let (edit, board) = opened.replace((grow, unbounded), target.space)?;
                (edit, !board.is_plane() && opened.pattern.bounds.is_none(), unbounded)
            }
        };
        let mut answer = Answer::with(|ack| ack.pattern(info));
        answer.ack.warnings = (!opened.warnings.is_empty()).then_some(opened.warnings);
        Ok(Self { edit, answer, may_reach_the_edge, ends_the_music })
    }

    fn commit(self, game: &mut Game, author: Author) -> Refusable<Work> {
        let replaces = self.edit.replaces_the_board();
        game.commit(author, self.edit, Past::Nothing, |settings| {
            if replaces {
                pause(settings);
            }
            settings.sequencer = settings.sequencer.filter(|_| !self.ends_the_music);
        })?;
        if self.may_reach_the_edge {
            game.watch_the_edge();
        }
        Ok(Work::done(self.answer))
    }
}

/// A file's length says little of how many tiles it comes to, so memory is claimed for more and more of them.
fn read_file(
    bytes: &[u8],
    max_tiles: usize,
    placement: Placement,
    space: Space,
    job: &Job,
) -> Refusable<Pattern> {
    let makes_a_plane =
        matches!(placement, Placement::Replace { unbounded, .. } if unbounded || space.is_plane());
    let is_for_plane = space.is_endless() || makes_a_plane;
    let (mut claim, mut tiles) = (job.claim(0)?, (bytes.len() / 256).max(4_096).min(max_tiles));
    let mut pattern = loop {
        // The estimate counts a short file's tiles only if it is no wider than a bounded board.
        let wide_tiles = if is_for_plane { tiles * BYTES_PER_LISTED_TILE } else { 0 };
        job.grow(&mut claim, pattern::memory_to_read(bytes, tiles) + wide_tiles)?;
        match if is_for_plane { pattern::read_for_plane(bytes, tiles) } else { pattern::read(bytes, tiles) } {
            Err(error) if error.needs_more_tiles() && tiles < max_tiles => tiles = max_tiles.min(4 * tiles),
            result => break result.map_err(|error| unreadable(&error, space))?,
        }
        job.check()?;
    };
    if let Some(tree) = pattern.tree.take_if(|_| !makes_a_plane) {
        if tree.tile_count() > max_tiles {
            let population = tree.population();
            return Err(refusal!(
                TooLarge,
                "{population} cells are too many to add to a board, but the file can be loaded onto a plane"
            ));
        }
        job.grow(&mut claim, tree.tile_count() * BYTES_PER_LISTED_TILE)?;
        pattern.cells = tree.cells();
    }
    Ok(pattern)
}

pub(crate) fn bring_in(
    game: &mut Game,
    author: Author,
    source: Source,
    placement: Placement,
) -> Refusable<Work> {
    let (target, max_tiles) = (Target::of(game), game.limits().max_tiles_in_file());
    let bytes = match &source {
        Source::Library(entry) => {
            return Placed::new(Pattern::new(entry.cells(), Rule::LIFE), placement, target)?
                .commit(game, author);
        }
        Source::File(bytes) => bytes.clone(),
    };
    if bytes.len() <= QUICK_BYTES
        && bytes.is_ascii()
        && let Ok(pattern) = pattern::read(&bytes, QUICK_TILES)
    {
        return Placed::new(pattern, placement, target)?.commit(game, author);
    }
    let prepare = move |job: &Job| {
        let pattern = read_file(&bytes, max_tiles, placement, target.space, job)?;
        // The pattern, a copy that is moved, and one that is wrapped.
        let mut claim =
            job.claim(3 * pattern.cells.memory() + pattern.tree.as_ref().map_or(0, memory_to_move))?;
        let placed = Placed::new(pattern, placement, target)?;
        claim.force(claim.bytes() / 3);
        Ok((placed, claim))
    };
    Ok(Work::edit(Hold::Nothing, prepare, move |game, (placed, claim)| {
        // From here on the board's own claim covers the cells.
        drop(claim);
        if Target::of(game) == target {
            placed.commit(game, author)
        } else {
            bring_in(game, author, source, placement)
        }
    }))
}
