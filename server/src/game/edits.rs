//! The commands that change a game's cells or settings.

use lifeboard_engine::{Cells, Grid, Space};
use lifeboard_protocol::command::{self, Configure, Fill, Randomize, Restore};
use lifeboard_protocol::{Area, Settings};

use super::check;
use super::state::{Author, Game};
use super::work::{Answer, Hold, Work};
use crate::area::area_of;
use crate::history::{BYTES_PER_LISTED_TILE, Edit, History, Lookup, Past, Physics, Revert, next_reversal};
use crate::memory::Purpose;
use crate::refuse::Refusable;

const DEFAULT_DENSITY: f64 = 0.1;
/// The largest areas on a plane, as the sides of squares.
const MAX_FILLED_SIDE: i64 = 65_536;
const MAX_RESTORED_SIDE: i64 = 8_192;

pub(super) fn pause(settings: &mut Settings) {
    settings.running = false;
}

/// Makes an edit that needs nothing from the past.
pub(super) fn commit(
    game: &mut Game,
    author: Author,
    edit: Edit,
    also: impl FnOnce(&mut Settings),
) -> Refusable<Work> {
    game.commit(author, edit, Past::Nothing, also)?;
    Ok(Work::acknowledged())
}

pub(super) fn areas_on_board(area: Area, space: Space) -> Refusable<Vec<Area>> {
    Ok(check::parts(area, space)?.into_iter().map(area_of).collect())
}

fn areas_to_fill(area: Area, space: Space, max_side: i64) -> Refusable<Vec<Area>> {
    Ok(check::parts_to_fill(area, space, max_side)?.into_iter().map(area_of).collect())
}

/// A short message can name a great many tiles, so they are admitted as they come.
fn stroke_cells(game: &Game, points: &[[i64; 2]]) -> Refusable<Cells> {
    let limits = game.limits();
    check::cells(points, game.life().space(), |tiles| {
        limits.check_cells(tiles * Grid::BYTES_PER_TILE)?;
        if tiles.is_multiple_of(1_024) {
            limits.memory.claim(Purpose::Editing).resize(tiles * BYTES_PER_LISTED_TILE)?;
        }
        Ok(())
    })
}

pub(crate) fn paint(game: &mut Game, author: Author, points: &[[i64; 2]]) -> Refusable<Work> {
    let cells = stroke_cells(game, points)?;
    commit(game, author, Edit::stroke(Cells::new(), cells), |_| {})
}

pub(crate) fn erase(game: &mut Game, author: Author, points: &[[i64; 2]]) -> Refusable<Work> {
    let cells = stroke_cells(game, points)?;
    commit(game, author, Edit::stroke(cells, Cells::new()), |_| {})
}

pub(crate) fn fill(game: &mut Game, author: Author, fill: &Fill) -> Refusable<Work> {
    let wipe = match fill.density > 0.0 {
        true => areas_to_fill(fill.area, game.life().space(), MAX_FILLED_SIDE)?,
        false => areas_on_board(fill.area, game.life().space())?,
    };
    let fill = Some((check::share("density", fill.density)?, author.seed(fill.seed)?));
    commit(game, author, Edit::Draw { wipe, fill, erase: Cells::new(), paint: Cells::new() }, |_| {})
}

pub(crate) fn clear(game: &mut Game, author: Author) -> Refusable<Work> {
    commit(game, author, Edit::start(Physics::default(), 0.0, Cells::new()), |_| {})
}

pub(crate) fn randomize(game: &mut Game, author: Author, wanted: &Randomize) -> Refusable<Work> {
    let density = check::share("density", wanted.density.unwrap_or(DEFAULT_DENSITY))?;
    let physics = Physics { seed: Some(author.seed(wanted.seed)?), ..Physics::default() };
    commit(game, author, Edit::start(physics, density, Cells::new()), |_| {})
}

pub(crate) fn configure(game: &mut Game, author: Author, wanted: &Configure) -> Refusable<Work> {
    let now = game.world().physics();
    let physics = check::physics(wanted, game.life().space())?.replacing(&now, &now);
    let others = |settings: &mut Settings| check::apply_other_settings(wanted, settings);
    if physics == Physics::default() {
        game.change_settings(others);
        return Ok(Work::acknowledged());
    }
    commit(game, author, Edit::Configure(physics), others)
}

pub(crate) fn retry(game: &mut Game, author: Author, record: Option<u64>) -> Refusable<Work> {
    let progress = game.progress();
    let (physics, cells) = match (record, progress.run.drawing()) {
        (Some(id), _) => {
            progress.records.start_of(id).ok_or_else(|| refusal!(NotFound, "there is no record {id}"))?
        }
        (None, Some(drawing)) => (Physics::default(), drawing.clone()),
        (None, None) => return Err(refusal!(NotKept, "no run's starting cells are kept to try again")),
    };
    commit(game, author, Edit::start(physics, 0.0, cells), pause)
}

/// An edit that needs a replay. Which edit it is can depend on the present.
#[derive(Clone)]
pub(crate) enum Revisit {
    Undo,
    Redo,
    Rewind(u64),
    StepBack(Option<u64>),
    Restore(Restore),
}

/// What a [`Revisit`] means at one moment.
#[derive(PartialEq)]
struct Meaning {
    edit: Edit,
    /// For `step_back`.
    stepped: Option<u64>,
}

impl Revisit {
    fn meaning(&self, game: &Game, author: Author) -> Refusable<Meaning> {
        let mut stepped = None;
        let edit = match self {
            Self::Undo => next_reversal(game.history(), author.player, false)?,
            Self::Redo => next_reversal(game.history(), author.player, true)?,
            Self::Rewind(to) => Edit::Rewind { to: *to },
            Self::StepBack(count) => {
                let earlier = game.history().generations_back(check::count(*count)?);
                if earlier.generations == 0 {
                    return Err(refusal!(
                        NotKept,
                        "there is no earlier generation of this board to step back to"
                    ));
                }
                stepped = Some(earlier.generations);
                match earlier.then_leap {
                    0 => Edit::Rewind { to: earlier.seq },
                    generations => Edit::RewindAndLeap { to: earlier.seq, generations },
                }
            }
            Self::Restore(Restore { seq, area, .. }) => Edit::Restore {
                from: *seq,
                areas: areas_to_fill(*area, game.life().space(), MAX_RESTORED_SIDE)?,
            },
        };
        Ok(Meaning { edit, stepped })
    }
}

/// The edit takes its place in the order when its replay is done. If it would mean another by then, it starts again.
pub(crate) fn revisit(game: &Game, author: Author, wanted: Revisit) -> Refusable<Work> {
    let meaning = wanted.meaning(game, author)?;
    let lookup = Lookup::of(&meaning.edit, game.history())?;
    let hold = if meaning.stepped.is_some() { Hold::Generations } else { Hold::Nothing };
    let finish = move |game: &mut Game, past: Past| {
        if wanted.meaning(game, author)? != meaning {
            return revisit(game, author, wanted);
        }
        let mut answer = Answer::plain();
        answer.ack.undone = game.commit(author, meaning.edit, past, |_| {})?;
        answer.ack.stepped = meaning.stepped;
        if meaning.stepped.is_some() {
            game.set_running(false);
        }
        Ok(Work::done(answer))
    };
    Ok(Work::edit(hold, |job| lookup.run(job), finish))
}

pub(crate) fn revert(game: &Game, author: Author, wanted: command::Revert) -> Refusable<Work> {
    game.history().route(wanted.since)?;
    Ok(go_on_reverting(game, author, wanted, None))
}

/// Generations wait meanwhile, so only edits can be left to catch up with.
fn go_on_reverting(game: &Game, author: Author, wanted: command::Revert, begun: Option<Revert>) -> Work {
    // The oldest moment stands for "as far back as possible", and a revert cannot cross what was thinned out.
    let is_from_the_start = wanted.since == game.history().oldest();
    let (player, since) =
        (wanted.player, if is_from_the_start { game.history().unbroken_since() } else { wanted.since });
    let (history, budget): (History, _) = (game.history().clone(), game.limits().history_bytes);
    let replay = move |job: &_| {
        let mut revert = match begun.filter(|revert| revert.can_catch_up(&history)) {
            Some(revert) => revert,
            None => Revert::begin(&history, budget, player, since, job)?,
        };
        revert.catch_up(&history, job)?;
        Ok(revert)
    };
    let finish = move |game: &mut Game, revert: Revert| {
        if !revert.is_current(game.history()) {
            return Ok(go_on_reverting(game, author, wanted, Some(revert)));
        }
        game.commit(author, Edit::Revert { player, since }, Past::Novel(Box::new(revert.finish())), |_| {})?;
        let mut answer = Answer::plain();
        if since != wanted.since {
            let warning =
                format!("Older history was thinned out, so only edits after moment {since} were left out.");
            answer.ack.warnings = Some(vec![warning]);
        }
        Ok(Work::done(answer))
    };
    Work::edit(Hold::GenerationsForRevert, replay, finish)
}
