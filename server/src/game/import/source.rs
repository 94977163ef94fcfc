//! Bringing patterns onto a board.

use bytes::Bytes;
use lifeboard_engine::pattern::{self, Destination, Pattern, PatternError};
use lifeboard_engine::{Grid, Rule, Space, library};
use lifeboard_protocol::ErrorCode;
use lifeboard_protocol::reply::{LibraryEntry, PatternInfo};
use lifeboard_protocol::{Refusal, population_fields};
use serde::{Deserialize, Serialize};

use super::fit::{bounds_of, other_rule_warning};
use super::load::{LoadOptions, Replacement, memory_to_move};
use super::place::{Addition, PlaceOptions};
use crate::budget::Job;
use crate::game::footprint::BoardLimits;
use crate::game::game::{Author, Game};
use crate::game::rule_table::TableSource;
use crate::game::work::{Answer, Hold, Work};
use crate::refuse::Refusable;
use crate::world::{BYTES_PER_LISTED_TILE, bytes_of_listed_tiles};

/// Text this short is read between two generations, which saves a stamp the trip to another thread.
const QUICK_BYTES: usize = 2_048;
/// How many tiles such a text may come to; a macrocell file can be tiny and hold far more.
const QUICK_TILES: usize = 256;

#[derive(Clone)]
pub(crate) enum Source {
    File(Bytes),
    Library(&'static library::Entry),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Placement {
    Add(PlaceOptions),
    Replace(LoadOptions),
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

    fn read_quickly(&self, placement: Placement, rule: &Rule) -> Option<Pattern> {
        match self {
            Self::Library(entry) => Some(library_pattern(entry, placement)),
            Self::File(bytes) if is_quick(bytes, placement, rule) => pattern::read_for(
                bytes,
                &Destination { max_tiles: QUICK_TILES, is_plane: false, rule: rule.clone() },
            )
            .ok(),
            Self::File(_) => None,
        }
    }
}

/// A table is slow to work out, and a load must look whether a folder has a later version of the board's.
fn is_quick(bytes: &[u8], placement: Placement, rule: &Rule) -> bool {
    let may_reload = matches!(placement, Placement::Replace(_)) && rule.own_table().is_some();
    bytes.len() <= QUICK_BYTES && bytes.is_ascii() && !may_reload && !pattern::may_bring_table(bytes)
}

/// One that is only added is a part of something else, so it is credited, and does not describe the board.
fn library_pattern(entry: &library::Entry, placement: Placement) -> Pattern {
    let mut pattern = entry.pattern();
    pattern.comments.retain(|_| matches!(placement, Placement::Replace(_)));
    pattern
}

pub(crate) fn library(search: &str) -> Vec<LibraryEntry> {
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
    library::search(search).into_iter().map(describe).collect()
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

/// What decides where a pattern lands, and what is said of it.
#[derive(Clone, PartialEq)]
struct Target {
    space: Space,
    rule: Rule,
}

impl Target {
    fn of(game: &Game) -> Self {
        Self { space: game.life().space(), rule: game.life().rule().clone() }
    }
}

/// A pattern that is ready to land, and what will be said of it.
struct Placed {
    prepared: Prepared,
    answer: Answer,
}

enum Prepared {
    Addition(Addition),
    Replacement(Replacement),
}

impl Placed {
    fn new(
        mut pattern: Pattern,
        placement: Placement,
        &Target { space, ref rule }: &Target,
        job: Option<&Job>,
    ) -> Refusable<Self> {
        let population =
            pattern.tree.as_ref().map_or_else(|| pattern.cells.population().into(), |tree| tree.population());
        let (bounds, (population, population_text)) = (bounds_of(&pattern), population_fields(population));
        let mut info = PatternInfo::new(pattern.rule.to_string(), bounds.w, bounds.h, population);
        info.population_text = population_text;
        let mut warnings = std::mem::take(&mut pattern.notices);
        let is_moved = matches!(placement, Placement::Add(options) if options.erases_annotations);
        if !pattern.annotations.marks.is_empty() && pattern.rule.states() == 2 && !is_moved {
            let running = if matches!(placement, Placement::Add(_)) { rule } else { &pattern.rule };
            warnings.push(match pattern.annotations.has_walls() && running.has_walls() {
                true => {
                    "The pattern came with marks. They are kept, and its walls kill the cells next to them."
                        .into()
                }
                false => "The pattern came with marks. They are kept, and never change the life.".into(),
            });
        }
        let prepared = match placement {
            Placement::Add(options) => {
                warnings.extend(other_rule_warning(&pattern.rule, rule));
                Prepared::Addition(Addition::new(
                    pattern,
                    options,
                    (space, rule.clone()),
                    job,
                    &mut warnings,
                )?)
            }
            Placement::Replace(options) => {
                Prepared::Replacement(Replacement::new(&pattern, options, space, &mut warnings)?)
            }
        };
        let mut answer = Answer::with(|ack| ack.pattern(info));
        answer.ack.warnings = (!warnings.is_empty()).then_some(warnings);
        Ok(Self { prepared, answer })
    }

    fn commit(self, game: &mut Game, author: Author) -> Refusable<Work> {
        match self.prepared {
            Prepared::Addition(addition) => addition.commit(game, author, self.answer),
            Prepared::Replacement(replacement) => {
                replacement.commit(game, author).map(|()| Work::done(self.answer))
            }
        }
    }
}

/// The table that a file lacks, if a folder has it. A file that names two is refused for the one that it was not offered.
fn missing_table(
    error: &PatternError,
    offered: &Rule,
    board: &Rule,
    limits: &BoardLimits,
    job: &Job,
) -> Refusable<Option<Rule>> {
    match error.missing_table().filter(|_| offered.to_string() == board.to_string()) {
        Some(name) if name != board.to_string() => TableSource::Named(name.into())
            .read(&limits.rule_folders, job)
            .map_err(|refusal| match refusal.code {
                ErrorCode::Invalid => refusal!(BadPattern, "{}", refusal.message),
                _ => refusal,
            }),
        _ => Ok(None),
    }
}

/// A file's length says little of how many tiles it comes to, so memory is claimed for more and more of them.
fn read_file(
    bytes: &[u8],
    limits: &BoardLimits,
    placement: Placement,
    &Target { space, ref rule }: &Target,
    job: &Job,
) -> Refusable<Pattern> {
    let makes_a_plane =
        matches!(placement, Placement::Replace(options) if options.wants_a_plane() || space.is_plane());
    let (is_for_plane, max_tiles) = (space.is_endless() || makes_a_plane, limits.max_tiles_in_file());
    let (mut claim, mut tiles) = (job.claim(0)?, (bytes.len() / 256).max(4_096).min(max_tiles));
    // A load takes a folder's table over the board's, since its file may have been changed.
    let in_folder = rule.own_table().filter(|_| matches!(placement, Placement::Replace(_)));
    let in_folder = in_folder
        .and_then(|table| TableSource::Named(table.name().into()).read(&limits.rule_folders, job).ok());
    let mut offered = in_folder.flatten().unwrap_or_else(|| rule.clone());
    let mut pattern = loop {
        // The estimate counts a short file's tiles only if it is no wider than a bounded board.
        let wide_tiles = if is_for_plane { tiles * BYTES_PER_LISTED_TILE } else { 0 };
        job.grow(&mut claim, pattern::memory_to_read(bytes, tiles) + wide_tiles)?;
        match pattern::read_for(
            bytes,
            &Destination { max_tiles: tiles, is_plane: is_for_plane, rule: offered.clone() },
        ) {
            Err(error) if let Some(table) = missing_table(&error, &offered, rule, limits, job)? => {
                offered = table
            }
            Err(error) if error.needs_more_tiles() && tiles < max_tiles => {
                limits.check_cells((error.least_tiles() as usize).saturating_mul(Grid::BYTES_PER_TILE))?;
                tiles = max_tiles.min(4 * tiles);
            }
            result => break result.map_err(|error| unreadable(&error, space))?,
        }
        job.check()?;
    };
    if let Some(tree) = pattern.tree.take_if(|_| !makes_a_plane) {
        let bytes = bytes_of_listed_tiles(tree.tile_count(), &pattern.rule);
        if bytes / BYTES_PER_LISTED_TILE > max_tiles {
            let population = tree.population();
            return Err(refusal!(
                TooLarge,
                "{population} cells are too many to add to a board, but the file can be loaded onto a plane"
            ));
        }
        job.grow(&mut claim, bytes)?;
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
    let target = Target::of(game);
    let is_advanced = matches!(placement, Placement::Add(options) if options.advance > 0);
    if let Some(pattern) = (!is_advanced).then(|| source.read_quickly(placement, &target.rule)).flatten() {
        return Placed::new(pattern, placement, &target, None)?.commit(game, author);
    }
    let (file, limits, assumed) = (source.clone(), game.limits().clone(), target.clone());
    let prepare = move |job: &Job| {
        let pattern = match &file {
            Source::File(bytes) => read_file(bytes, &limits, placement, &target, job)?,
            Source::Library(entry) => library_pattern(entry, placement),
        };
        // The pattern, a copy that is moved, and one that is wrapped.
        let mut claim =
            job.claim(3 * pattern.cells.memory() + pattern.tree.as_ref().map_or(0, memory_to_move))?;
        let placed = Placed::new(pattern, placement, &target, Some(job))?;
        claim.force(claim.bytes() / 3);
        Ok((placed, claim))
    };
    Ok(Work::edit(Hold::Nothing, prepare, move |game, (placed, claim)| {
        // From here on the board's own claim covers the cells.
        drop(claim);
        if Target::of(game) == assumed {
            placed.commit(game, author)
        } else {
            bring_in(game, author, source, placement)
        }
    }))
}
