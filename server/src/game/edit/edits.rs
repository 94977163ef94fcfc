//! The commands that change a game's cells or settings.

use std::sync::Arc;

use lifeboard_engine::Rule;
use lifeboard_engine::{Cells, Space};
use lifeboard_protocol::command::{Configure, Fill, Grow, Paint, Randomize, Restore};
use lifeboard_protocol::convert::area_of;
use lifeboard_protocol::reply::Undone;
use lifeboard_protocol::{Area, Role, Settings};

use super::soup::Soup;
use crate::budget::{Job, Purpose};
use crate::format::{Edit, Physics, Rewriting};
use crate::game::check;
use crate::game::game::{Author, Game};
use crate::game::rule_table::TableSource;
use crate::game::run::start_cells::StartCells;
use crate::game::work::{Answer, Hold, Work};
use crate::game::writing::WholeEdit;
use crate::history::{Lookup, Past, Trail, start_of_run};
use crate::refuse::Refusable;
use crate::world::bytes_of_listed_tiles;

const DEFAULT_DENSITY: f64 = 0.1;
/// The largest areas on a plane, as the sides of squares.
pub(in crate::game) const MAX_FILLED_SIDE: i64 = 65_536;
const MAX_RESTORED_SIDE: i64 = 8_192;

pub(crate) fn pause(settings: &mut Settings) {
    settings.running = false;
}

/// Makes an edit that needs nothing from the past.
pub(super) fn commit(
    game: &mut Game,
    author: Author,
    edit: impl Into<WholeEdit>,
    also: impl FnOnce(&mut Settings),
) -> Refusable<Work> {
    game.commit(author, edit, Past::Nothing, also)?;
    Ok(Work::acknowledged())
}

fn areas_to_fill(area: Area, space: Space, max_side: i64) -> Refusable<Vec<Area>> {
    Ok(check::parts_to_fill(area, space, max_side)?.into_iter().map(area_of).collect())
}

/// A short message can name a great many tiles, so they are admitted as they come.
fn stroke_cells(game: &Game, points: &[[i64; 2]]) -> Refusable<Cells> {
    let limits = game.limits();
    check::cells(points, game.life().space(), |tiles| {
        limits.check_cells(game.life().bytes_of_tiles(tiles))?;
        if tiles.is_multiple_of(1_024) {
            limits.memory.claim(Purpose::Editing).resize(bytes_of_listed_tiles(tiles, game.life().rule()))?;
        }
        Ok(())
    })
}

pub(crate) fn paint(game: &mut Game, author: Author, wanted: &Paint) -> Refusable<Work> {
    let state = check::state(wanted.state.unwrap_or(1), game.life().rule())?;
    stroke(game, author, wanted, state)
}

pub(crate) fn erase(game: &mut Game, author: Author, wanted: &Paint) -> Refusable<Work> {
    if wanted.state.is_some_and(|state| state != 0) {
        return Err(refusal!(Invalid, "state: `erase` gives state 0, and `paint` gives the others"));
    }
    stroke(game, author, wanted, 0)
}

fn stroke(game: &mut Game, author: Author, wanted: &Paint, state: u8) -> Refusable<Work> {
    let cells = stroke_cells(game, &wanted.cells)?;
    let edit = if state == 0 {
        Edit::stroke(cells, Cells::new())
    } else {
        Edit::stroke(Cells::new(), cells.in_state(state))
    };
    commit(game, Author { stroke: wanted.stroke, ..author }, edit, |_| {})
}

pub(crate) fn fill(game: &mut Game, author: Author, fill: &Fill) -> Refusable<Work> {
    let wipe = match fill.density > 0.0 {
        true => areas_to_fill(fill.area, game.life().space(), MAX_FILLED_SIDE)?,
        false => check::areas_on_board(fill.area, game.life().space())?,
    };
    let (density, seed) = (check::share("density", fill.density)?, author.seed(fill.seed)?);
    let erased = if fill.erase_annotations == Some(true) { wipe.clone() } else { Vec::new() };
    let change = Rewriting { wipe: erased, ..Rewriting::default() };
    let soup = Soup::symmetric(fill.symmetry.as_deref(), fill.area, game.life().space(), density, seed)?;
    let (fill, Soup { cells: paint, answer }) =
        (soup.is_none().then_some((density, seed)), soup.unwrap_or_else(Soup::none));
    commit(
        game,
        author,
        WholeEdit::rewriting(Edit::Draw { wipe, fill, erase: Cells::new(), paint }, change),
        |_| {},
    )?;
    Ok(Work::done(answer))
}

pub(crate) fn clear(game: &mut Game, author: Author) -> Refusable<Work> {
    commit(game, author, Edit::start(Physics::default(), 0.0, Cells::new()), |_| {})
}

pub(crate) fn randomize(game: &mut Game, author: Author, wanted: &Randomize) -> Refusable<Work> {
    let density = check::share("density", wanted.density.unwrap_or(DEFAULT_DENSITY))?;
    let (seed, space) = (author.seed(wanted.seed)?, game.life().space());
    let soup = Soup::symmetric(wanted.symmetry.as_deref(), area_of(space.home()), space, density, seed)?;
    let (density, Soup { cells, answer }) =
        (if soup.is_some() { 0.0 } else { density }, soup.unwrap_or_else(Soup::none));
    commit(
        game,
        author,
        Edit::start(Physics { seed: Some(seed), ..Physics::default() }, density, cells),
        |_| {},
    )?;
    Ok(Work::done(answer))
}

pub(crate) fn configure(game: &mut Game, author: Author, wanted: &Configure) -> Refusable<Work> {
    game.referee.check_settings(wanted, author.role)?;
    let Some(source) = TableSource::of(wanted, game.life().rule()) else {
        return configure_with(game, author, wanted, &game.life().rule().clone());
    };
    // Those take effect for everyone as the command is read, and cannot wait for a job.
    if wanted.access.is_some() || wanted.shared.is_some() || wanted.guests_watch.is_some() {
        return Err(refusal!(
            Invalid,
            "give a rule table in one `configure`, and `access`, `shared` or `guests_watch` in another"
        ));
    }
    let (folders, wanted) = (Arc::clone(&game.limits().rule_folders), wanted.clone());
    Ok(Work::edit(
        Hold::Nothing,
        move |job| source.read(&folders, job),
        move |game, table| {
            game.referee.check_settings(&wanted, author.role)?;
            configure_with(game, author, &wanted, &table.unwrap_or_default())
        },
    ))
}

fn configure_with(game: &mut Game, author: Author, wanted: &Configure, offered: &Rule) -> Refusable<Work> {
    let now = game.world().physics();
    let physics = check::physics_with(wanted, game.life().space(), offered)?.replacing(&now, &now);
    let others = |settings: &mut Settings| check::apply_other_settings(wanted, settings);
    if physics == Physics::default() {
        game.change_settings(others);
        return Ok(Work::acknowledged());
    }
    commit(game, author, Edit::Configure(physics), others)
}

pub(crate) fn retry(game: &mut Game, author: Author, record: Option<u64>) -> Refusable<Work> {
    let (physics, StartCells { cells, is_odd }) = match (record, game.run.drawing()) {
        (Some(id), _) => {
            game.records.start_of(id).ok_or_else(|| refusal!(NotFound, "there is no record {id}"))?
        }
        (None, Some(drawing)) => (
            Physics::default(),
            StartCells { cells: drawing.cells.cropped(game.life().space().rect()), ..*drawing },
        ),
        // It was too large to copy, so it is found in history.
        (None, None) if start_of_run(game.history())?.is_some() => {
            return revisit(game, author, Revisit::Reset);
        }
        (None, None) => {
            return Err(refusal!(NotKept, "there is no run to try again: the board has not run yet"));
        }
    };
    commit(
        game,
        author,
        WholeEdit::keeping(Edit::Start { physics, generation: is_odd.into(), density: 0.0, cells }),
        pause,
    )
}

/// An edit that needs a replay. Which edit it is can depend on the present.
#[derive(Clone)]
pub(crate) enum Revisit {
    Undo,
    Redo,
    Rewind(u64),
    StepBack(Option<u64>),
    Reset,
    Restore(Restore),
    Grow(Grow),
}

/// What a [`Revisit`] means at one moment.
#[derive(PartialEq)]
struct Meaning {
    edit: Edit,
    /// For `step_back`.
    stepped: Option<u64>,
}

impl Revisit {
    fn meaning(&self, game: &mut Game, author: Author) -> Refusable<Meaning> {
        let mut stepped = None;
        let edit = match self {
            Self::Undo => reversal(game, author, false)?,
            Self::Redo => reversal(game, author, true)?,
            Self::Rewind(to) => Edit::Rewind { to: *to },
            Self::Reset => Edit::Rewind { to: start_of_run(game.history())?.unwrap_or(game.seq()) },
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
            Self::Restore(Restore { seq, area, .. }) => {
                let (dx, dy) = game.history().shift_since(*seq);
                let area = Area { x: area.x.saturating_add(dx), y: area.y.saturating_add(dy), ..*area };
                Edit::Restore {
                    from: *seq,
                    areas: areas_to_fill(area, game.life().space(), MAX_RESTORED_SIDE)?,
                }
            }
            Self::Grow(wanted) => growth(game, wanted)?,
        };
        Ok(Meaning { edit, stepped })
    }
}

fn reversal(game: &mut Game, author: Author, redo: bool) -> Refusable<Edit> {
    let edit = game.stacks.next_reversal(game.recorder.history(), author.player, redo)?;
    if let Edit::Reverse { root, .. } = edit
        && let Some(root) = game.history().entry(root)
        && !(matches!(root.edit, Edit::Draw { .. } | Edit::Write) && root.kind != "set_about")
        && !author.role.includes(Role::Editor)
    {
        return Err(refusal!(Forbidden, "a {} cannot {} a `{}`", author.role, author.kind, root.kind)
            .role(Role::Editor));
    }
    Ok(edit)
}

fn growth(game: &Game, &Grow { width, height, .. }: &Grow) -> Refusable<Edit> {
    let space = game.life().space();
    check::physics(&Configure::new().width(width).height(height), space)?;
    if space.is_plane() {
        return Err(refusal!(Invalid, "a plane has no edges to grow"));
    } else if width < space.width() || height < space.height() {
        return Err(refusal!(
            Invalid,
            "the board is {}x{} already: `configure` shrinks it",
            space.width(),
            space.height()
        ));
    }
    Ok(Edit::growth(game.seq(), width, height, space))
}

pub(crate) fn reset(game: &mut Game, author: Author) -> Refusable<Work> {
    if start_of_run(game.history())?.is_some() {
        return revisit(game, author, Revisit::Reset);
    }
    game.set_running(false);
    Ok(Work::acknowledged())
}

/// The edit takes its place in the order when its replay is done. If it would mean another by then, it starts again.
pub(crate) fn revisit(game: &mut Game, author: Author, wanted: Revisit) -> Refusable<Work> {
    let meaning = wanted.meaning(game, author)?;
    let lookup = Lookup::of(&meaning.edit, game.history())?;
    let counts_from_now = matches!(wanted, Revisit::StepBack(_) | Revisit::Reset | Revisit::Grow(_));
    let hold = if counts_from_now { Hold::Generations } else { Hold::Nothing };
    let mut trail = matches!(wanted, Revisit::StepBack(_)).then(|| std::mem::take(&mut game.trail));
    let prepare = move |job: &Job| match &mut trail {
        Some(along) => Ok((lookup.run_along(along, job)?, trail)),
        None => Ok((lookup.run(job)?, None)),
    };
    let finish = move |game: &mut Game, (past, trail): (Past, Option<Trail>)| {
        if wanted.meaning(game, author)? != meaning {
            return revisit(game, author, wanted);
        }
        let mut answer = Answer::plain();
        // Marks are for lining things up between tries, so going back in generations leaves them.
        let is_another_try = matches!(wanted, Revisit::StepBack(_) | Revisit::Reset);
        let edit =
            if is_another_try { WholeEdit::keeping(meaning.edit) } else { WholeEdit::from(meaning.edit) };
        let root = if let Edit::Reverse { root, .. } = edit.edit { Some(root) } else { None };
        answer.ack.undone =
            game.commit(author, edit, past, |_| {})?.map(|undone| Undone { edit: root, ..undone });
        answer.ack.stepped = meaning.stepped;
        game.trail = trail.unwrap_or_default();
        if is_another_try {
            game.set_running(false);
        }
        Ok(Work::done(answer))
    };
    Ok(Work::edit(hold, prepare, finish))
}
