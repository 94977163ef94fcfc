//! Bringing patterns onto a board.

use bytes::Bytes;
use lifeboard_engine::pattern::{self, Pattern, PatternError};
use lifeboard_engine::{Cells, Edges, Rect, Rule, Shape, library};
use lifeboard_protocol::reply::{LibraryEntry, PatternInfo};
use lifeboard_protocol::{Area, MAX_INTEGER, Refusal};

use super::check;
use super::edits::{areas_on_board, pause};
use super::state::{Author, Game};
use super::work::{Answer, Hold, Work};
use crate::history::{BYTES_PER_LISTED_TILE, Edit, Past, Physics};
use crate::job::Job;
use crate::refuse::Refusable;

/// Text this short is read between two generations, which saves a stamp the trip to another thread.
const QUICK_BYTES: usize = 2_048;
/// How many tiles such a text may come to; a macrocell file can be tiny and hold far more.
const QUICK_TILES: usize = 256;

#[derive(Clone)]
pub(crate) enum Source {
    File(Bytes),
    Library(&'static library::Entry),
}

#[derive(Clone, Copy)]
pub(crate) enum Placement {
    Add { x: Option<i64>, y: Option<i64>, erase: Option<Area> },
    Replace { grow: bool },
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

fn unreadable(error: &PatternError, board: Shape) -> Refusal {
    match (error.is_too_large(), error.size()) {
        (true, Some(_)) => refusal!(TooLarge, "{error}; this board is {}x{}", board.width(), board.height()),
        (true, None) => refusal!(TooLarge, "{error}"),
        (false, _) => refusal!(BadPattern, "{error}"),
    }
}

fn check_fits(size: Rect, board: Shape) -> Refusable<()> {
    let (width, height) = (board.width(), board.height());
    if size.w <= width.into() && size.h <= height.into() {
        return Ok(());
    }
    let refusal =
        refusal!(TooLarge, "the pattern is {}x{}, and the board is only {width}x{height}", size.w, size.h);
    Err(refusal.needs([width.max(size.w as u32), height.max(size.h as u32)]))
}

/// Where the corner of a pattern's bounding box goes, if nobody says otherwise.
fn natural_corner(bounds: Rect, positioned: bool, board: Shape) -> (i64, i64) {
    let (x, y) = board.centre();
    if positioned { (x + bounds.x, y + bounds.y) } else { (x - bounds.w / 2, y - bounds.h / 2) }
}

/// The pattern's cells with their corner at `(x, y)`: wrapped, or refused if they cross a wall.
fn moved(pattern: &Pattern, bounds: Rect, (x, y): (i64, i64), board: Shape) -> Refusable<Cells> {
    let (cells, placed) = (pattern.cells.translated(x - bounds.x, y - bounds.y), Rect { x, y, ..bounds });
    if placed.intersection(board.rect()) == placed {
        return Ok(cells);
    }
    let beyond_the_wall = |(x, y): &(i64, i64)| board.locate(*x, *y).is_none();
    match cells.iter().take_while(|_| board.edges() == Edges::Wall).find(beyond_the_wall) {
        Some((x, y)) => Err(check::outside(x, y, board)),
        None => Ok(cells.fitted(board)),
    }
}

/// The board that a pattern is opened on: its own bounds, else the present board, grown if that is allowed.
fn shape_for(pattern: &Pattern, size: Rect, present: Shape, grow: bool) -> Refusable<Shape> {
    let side = |bound: Option<u32>, present: u32, needed: i64| match bound {
        Some(bound @ 1..) => bound,
        _ if grow && needed > present.into() => (2 * needed as u32).next_multiple_of(64).min(Shape::MAX_SIDE),
        _ => present,
    };
    let bounds = pattern.bounds.as_ref();
    let width = side(bounds.map(|bounds| bounds.width), present.width(), size.w);
    let height = side(bounds.map(|bounds| bounds.height), present.height(), size.h);
    Shape::new(width, height, bounds.map_or(present.edges(), |bounds| bounds.edges))
        .map_err(|error| refusal!(TooLarge, "{error}"))
}

/// What decides where a pattern lands, and what is said of it.
#[derive(Clone, Copy, PartialEq)]
struct Target {
    shape: Shape,
    rule: Rule,
}

impl Target {
    fn of(game: &Game) -> Self {
        Self { shape: game.grid().shape(), rule: game.grid().rule() }
    }
}

/// A pattern as an edit.
struct Placed {
    edit: Edit,
    answer: Answer,
}

impl Placed {
    fn new(mut pattern: Pattern, placement: Placement, Target { shape, rule }: Target) -> Refusable<Self> {
        let bounds = pattern.cells.bounds().unwrap_or_default();
        let mut warnings = std::mem::take(&mut pattern.notices);
        let edit = match placement {
            Placement::Add { x, y, erase } => {
                check_fits(bounds, shape)?;
                let natural = natural_corner(bounds, pattern.positioned, shape);
                let x = check::coordinate("x", x.unwrap_or(natural.0))?;
                let y = check::coordinate("y", y.unwrap_or(natural.1))?;
                let paint = moved(&pattern, bounds, (x, y), shape)?;
                let wipe = erase.map(|area| areas_on_board(area, shape)).transpose()?.unwrap_or_default();
                if pattern.rule != rule {
                    warnings.push(format!(
                        "The pattern was made for {}, and this board runs {rule}.",
                        pattern.rule
                    ));
                }
                Edit::Draw { wipe, fill: None, erase: Cells::new(), paint }
            }
            Placement::Replace { grow } => {
                let board = shape_for(&pattern, bounds, shape, grow)?;
                check_fits(bounds, board)?;
                // A board that was grown for the pattern has room on every side only if the pattern is centred.
                let has_grown = pattern.bounds.is_none() && board != shape;
                let corner = natural_corner(bounds, pattern.positioned && !has_grown, board);
                let cells = moved(&pattern, bounds, corner, board).or_else(|_| {
                    warnings
                        .push("The file's position is off this board, so the pattern was centred.".into());
                    moved(&pattern, bounds, natural_corner(bounds, false, board), board)
                })?;
                // Half the range leaves the generation room to count on and stay readable in JavaScript.
                let generation =
                    pattern.generation.filter(|generation| *generation < MAX_INTEGER / 2).unwrap_or(0);
                Edit::Start {
                    physics: Physics::of_board(board, pattern.rule),
                    generation,
                    density: 0.0,
                    cells,
                }
            }
        };
        let info = PatternInfo::new(pattern.rule.to_string(), bounds.w, bounds.h, pattern.cells.population());
        let mut answer = Answer::with(|ack| ack.pattern(info));
        answer.ack.warnings = (!warnings.is_empty()).then_some(warnings);
        Ok(Self { edit, answer })
    }

    fn commit(self, game: &mut Game, author: Author) -> Refusable<Work> {
        let replaces = self.edit.replaces_the_board();
        game.commit(author, self.edit, Past::Nothing, |settings| {
            if replaces {
                pause(settings);
            }
        })?;
        Ok(Work::done(self.answer))
    }
}

/// A file's length says little of how many tiles it comes to, so memory is claimed for more and more of them.
fn read_file(bytes: &[u8], max_tiles: usize, shape: Shape, job: &Job) -> Refusable<Pattern> {
    let (mut claim, mut tiles) = (job.claim(0)?, (bytes.len() / 256).max(4_096).min(max_tiles));
    loop {
        job.grow(&mut claim, pattern::memory_to_read(bytes, tiles))?;
        match pattern::read(bytes, tiles) {
            Err(error) if error.needs_more_tiles() && tiles < max_tiles => tiles = max_tiles.min(4 * tiles),
            result => return result.map_err(|error| unreadable(&error, shape)),
        }
        job.check()?;
    }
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
        let pattern = read_file(&bytes, max_tiles, target.shape, job)?;
        // The pattern, a copy that is moved, and one that is wrapped.
        let mut claim = job.claim(3 * pattern.cells.tile_count() * BYTES_PER_LISTED_TILE)?;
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
