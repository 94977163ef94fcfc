//! Bringing patterns onto a board.

use bytes::Bytes;
use lifeboard_engine::pattern::{self, Pattern, PatternError};
use lifeboard_engine::{Cells, Edges, Rect, Rule, Shape, library};
use lifeboard_protocol::reply::{LibraryEntry, PatternInfo};
use lifeboard_protocol::{Area, MAX_INTEGER, Refusal};

use super::commands::pause;
use super::edit::{Edit, Physics};
use super::track::Found;
use super::{Answer, Game, Sender, Work, check};
use crate::refuse::Refusable;

/// Text this short is read between two generations, which saves a stamp the trip to another thread.
const QUICK_BYTES: usize = 2_048;
/// How many tiles such a text may come to; a macrocell file can be tiny and hold far more.
const QUICK_TILES: usize = 256;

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
    pub(super) fn choose(pattern: Option<String>, name: Option<String>) -> Refusable<Self> {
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
    let cells = pattern.cells.translated(x - bounds.x, y - bounds.y);
    let fitted = cells.fitted(board);
    let beyond_the_wall =
        (board.edges() == Edges::Wall).then(|| cells.without(&fitted).iter().next()).flatten();
    beyond_the_wall.map_or(Ok(fitted), |(x, y)| Err(check::outside(x, y, board)))
}

impl Game {
    pub(crate) fn bring_in(
        &mut self,
        sender: Sender,
        source: Source,
        placement: Placement,
    ) -> Refusable<Work> {
        let (shape, max_tiles) = (self.grid().shape(), self.max_tiles());
        let quick = match source {
            Source::Library(entry) => Pattern::new(entry.cells(), Rule::LIFE),
            Source::File(bytes) => {
                let is_short_text = bytes.len() <= QUICK_BYTES && bytes.is_ascii();
                match is_short_text.then(|| pattern::read(&bytes, QUICK_TILES).ok()).flatten() {
                    Some(pattern) => pattern,
                    None => {
                        let read = move |_: &_| {
                            pattern::read(&bytes, max_tiles).map_err(|error| unreadable(&error, shape))
                        };
                        return Ok(Work::slow(read, move |game, pattern| {
                            game.land(sender, pattern, placement)
                        }));
                    }
                }
            }
        };
        self.land(sender, quick, placement).map(Work::done)
    }

    fn land(&mut self, sender: Sender, mut pattern: Pattern, placement: Placement) -> Refusable<Answer> {
        let bounds = pattern.cells.bounds().unwrap_or_default();
        let mut warnings = std::mem::take(&mut pattern.notices);
        match placement {
            Placement::Add { x, y, erase } => {
                let (board, rule) = (self.grid().shape(), self.grid().rule());
                check_fits(bounds, board)?;
                let natural = natural_corner(bounds, pattern.positioned, board);
                let corner = (
                    check::coordinate("x", x.unwrap_or(natural.0))?,
                    check::coordinate("y", y.unwrap_or(natural.1))?,
                );
                let paint = moved(&pattern, bounds, corner, board)?;
                self.check_room_for(&paint)?;
                let wipe = erase.map(|area| check::pieces(area, board)).transpose()?.unwrap_or_default();
                if pattern.rule != rule {
                    warnings.push(format!(
                        "The pattern was made for {}, and this board runs {rule}.",
                        pattern.rule
                    ));
                }
                self.commit(
                    sender,
                    Edit::Draw { wipe, fill: None, erase: Cells::new(), paint },
                    Found::Nothing,
                    |_| {},
                );
            }
            Placement::Replace { grow } => {
                let board = self.shape_for(&pattern, bounds, grow)?;
                check_fits(bounds, board)?;
                // A board that was grown for the pattern has room on every side only if the pattern is centred.
                let has_grown = pattern.bounds.is_none() && board != self.grid().shape();
                let corner = natural_corner(bounds, pattern.positioned && !has_grown, board);
                let cells = moved(&pattern, bounds, corner, board).or_else(|_| {
                    warnings
                        .push("The file's position is off this board, so the pattern was centred.".into());
                    moved(&pattern, bounds, natural_corner(bounds, false, board), board)
                })?;
                self.check_board_of(cells.tile_count())?;
                // Half the range leaves the generation room to count on and stay readable in JavaScript.
                let generation =
                    pattern.generation.filter(|generation| *generation < MAX_INTEGER / 2).unwrap_or(0);
                let physics = Physics::of_board(board, pattern.rule);
                self.commit(
                    sender,
                    Edit::Start { physics, generation, density: 0.0, cells },
                    Found::Nothing,
                    pause,
                );
            }
        }
        let info = PatternInfo::new(pattern.rule.to_string(), bounds.w, bounds.h, pattern.cells.population());
        let mut answer = Answer::with(|ack| ack.pattern(info));
        answer.ack.warnings = (!warnings.is_empty()).then_some(warnings);
        Ok(answer)
    }

    /// The board that a pattern is opened on: its own bounds, else the present board, grown if that is allowed.
    fn shape_for(&self, pattern: &Pattern, size: Rect, grow: bool) -> Refusable<Shape> {
        let present = self.grid().shape();
        let side = |bound: Option<u32>, present: u32, needed: i64| match bound {
            Some(bound @ 1..) => bound,
            _ if grow && needed > present.into() => {
                (2 * needed as u32).next_multiple_of(64).min(Shape::MAX_SIDE)
            }
            _ => present,
        };
        let bounds = pattern.bounds.as_ref();
        let width = side(bounds.map(|bounds| bounds.width), present.width(), size.w);
        let height = side(bounds.map(|bounds| bounds.height), present.height(), size.h);
        Shape::new(width, height, bounds.map_or(present.edges(), |bounds| bounds.edges))
            .map_err(|error| refusal!(TooLarge, "{error}"))
    }
}
