//! The ready-made kinds of game, and new boards.

use lifeboard_engine::Cells;
use lifeboard_protocol::command::{Configure, NewGame};
use lifeboard_protocol::http::NewBoard;
use lifeboard_protocol::{Area, Edges, MAX_INTEGER, OnEnd, Preset, Settings, Speed, Theme};

use super::edits;
use crate::budget::{Job, Purpose};
use crate::format::{Edit, Effect, Entry, Locks, Physics};
use crate::game::check;
use crate::game::footprint::{BoardLimits, Footprint, Usage};
use crate::game::game::{Author, Game};
use crate::game::rule_table::TableSource;
use crate::game::work::{Fork, Work};
use crate::history::Recorder;
use crate::refuse::Refusable;
use crate::world::{MemoryNeed, Scope, World};

struct Recipe {
    settings: Configure,
    density: f64,
    running: bool,
}

/// A sandbox's settings.
pub(in crate::game) fn plain(seed: u64) -> Configure {
    let usual = Settings::default();
    Configure::new()
        .width(usual.width)
        .height(usual.height)
        .edges(usual.edges)
        .rule(usual.rule)
        .speed(usual.speed)
        .sparks(usual.sparks)
        .on_end(usual.on_end)
        .sequencer(usual.sequencer)
        .theme(usual.theme)
        .colours(usual.colours)
        .seed(seed)
}

fn recipe(preset: Preset, seed: u64) -> Recipe {
    let plain = plain(seed);
    // These two are black and white.
    let field = plain.clone().width(100).height(100).edges(Edges::Wall).colours(false);
    let (settings, density) = match preset {
        Preset::Classic => (field.speed(Speed::PerSecond(2.0)).theme(Theme::Classic), 0.1),
        Preset::Challenge => (field.on_end(OnEnd::Pause).theme(Theme::Chalk), 0.0),
        Preset::Jam => {
            let board = plain.width(32).height(16).sequencer(Some(Area::new(0, 0, 32, 16)));
            (board.speed(Speed::PerSecond(8.0)).sparks(0.06).theme(Theme::Neon), 0.2)
        }
        Preset::Plane => (plain.edges(Edges::Unbounded), 0.0),
        Preset::Sandbox | Preset::Unknown => (plain, 0.0),
    };
    Recipe { settings, density, running: density > 0.0 }
}

pub(crate) fn new_game(game: &mut Game, author: Author, wanted: &NewGame) -> Refusable<Work> {
    let Recipe { settings, density, running } = recipe(wanted.preset, author.seed(wanted.seed)?);
    let wanted = if let Some(edges) = wanted.edges { settings.edges(edges) } else { settings };
    let physics = check::physics(&wanted, game.life().space())?;
    edits::commit(game, author, Edit::start(physics, density, Cells::new()), |settings| {
        check::apply_other_settings(&wanted, settings);
        settings.running = running;
    })
}

/// A new board: a preset or a fork, with the wanted settings laid over it.
pub(crate) fn create(
    wanted: &NewBoard,
    fork: Option<Fork>,
    seed: u64,
    limits: BoardLimits,
) -> Refusable<Game> {
    let (mut world, mut settings, density) = match &fork {
        Some(_) if wanted.preset.is_some() => {
            return Err(refusal!(Invalid, "give a preset or a fork, not both"));
        }
        Some(Fork { snapshot, settings, .. }) => {
            let mut settings = settings.clone();
            settings.running = false;
            settings.guests_watch = false;
            settings.shared = false;
            (World::empty(&snapshot.physics, snapshot.generation), settings, 0.0)
        }
        None => {
            let recipe = recipe(wanted.preset.unwrap_or(Preset::Sandbox), seed & MAX_INTEGER);
            let (mut world, mut settings) = (World::empty(&Physics::default(), 0), Settings::default());
            world.configure(&check::physics(&recipe.settings, world.life.space())?);
            check::apply_other_settings(&recipe.settings, &mut settings);
            settings.running = recipe.running;
            (world, settings, recipe.density)
        }
    };
    let source = TableSource::of(&wanted.settings, world.life.rule());
    let table =
        source.map(|source| source.read(&limits.rule_folders, &Job::new(&limits.memory, Purpose::Editing)));
    let offered = table.transpose()?.flatten().unwrap_or_else(|| world.life.rule().clone());
    world.configure(&check::physics_with(&wanted.settings, world.life.space(), &offered)?);
    check::apply_other_settings(&wanted.settings, &mut settings);
    settings.running = wanted.running.unwrap_or(settings.running);

    let fill = Entry::note(0, "", Edit::start(Physics::default(), density, Cells::new()), Effect::AsWritten);
    let filled = world.memory_for(&fill, &Scope::Whole).after;
    let bytes = fork.as_ref().map_or(filled, |fork| fork.snapshot.memory_on(&world.life));
    limits.check_cells(bytes)?;
    let (history_bytes, mut footprint) = (limits.history_bytes, Footprint::new(limits));
    footprint.admit_as_it_is(Usage::default())?;
    footprint.admit(Usage::default(), &MemoryNeed { after: bytes, peak: bytes }, 0)?;
    match &fork {
        // Players' ids mean nothing on another board, so the cells are nobody's.
        Some(fork) => fork.snapshot.paint_on(&mut world),
        None => _ = world.apply(&fill, &Scope::Whole),
    }
    let mut game = Game::new(Recorder::new(world, history_bytes), settings, footprint);
    if let Some(Fork { locks, .. }) = fork {
        game.locks = Locks { has_unsaved: !locks.is_empty(), ..locks };
    }
    Ok(game)
}
