//! The ready-made kinds of game, and new boards.

use lifeboard_engine::{Cells, Grid, NOBODY};
use lifeboard_protocol::command::Configure;
use lifeboard_protocol::http::NewBoard;
use lifeboard_protocol::{Area, Edges, MAX_INTEGER, OnEnd, Preset, Settings, Speed, Theme};

use super::edit::{Edit, Physics};
use super::track::Found;
use super::{Answer, Budget, Game, Sender, Work, World, check};
use crate::refuse::Refusable;

struct Recipe {
    settings: Configure,
    density: f64,
    running: bool,
}

fn recipe(preset: Preset, seed: u64) -> Recipe {
    let usual = Settings::default();
    let plain = Configure::new()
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
        .seed(seed);
    // These two are black and white.
    let field = plain.clone().width(100).height(100).edges(Edges::Wall).colours(false);
    let (settings, density) = match preset {
        Preset::Classic => (field.speed(Speed::PerSecond(2.0)).theme(Theme::Classic), 0.1),
        Preset::Challenge => (field.on_end(OnEnd::Pause).theme(Theme::Chalk), 0.0),
        Preset::Jam => {
            let board = plain.width(32).height(16).sequencer(Some(Area::new(0, 0, 32, 16)));
            (board.speed(Speed::PerSecond(8.0)).sparks(0.06).theme(Theme::Neon), 0.2)
        }
        _ => (plain, 0.0),
    };
    Recipe { settings, density, running: density > 0.0 }
}

impl Game {
    pub(super) fn new_game(&mut self, sender: Sender, preset: Preset, seed: u64) -> Refusable<Work> {
        let Recipe { settings: wanted, density, running } = recipe(preset, seed);
        let physics = check::physics(&wanted, self.grid().shape())?;
        self.commit(
            sender,
            Edit::Start { physics, generation: 0, density, cells: Cells::new() },
            Found::Nothing,
            |settings| {
                check::apply_other_settings(&wanted, settings);
                settings.running = running;
            },
        );
        Ok(Work::done(Answer::plain()))
    }

    /// A new board: a preset, or the world and settings of a fork, with the wanted settings laid over it.
    pub(crate) fn create(
        wanted: &NewBoard,
        fork: Option<(World, Settings)>,
        luck: u64,
        budget: Budget,
    ) -> Refusable<Self> {
        let (mut world, mut settings, density) = match fork {
            Some(_) if wanted.preset.is_some() => {
                return Err(refusal!(Invalid, "give a preset or a fork, not both"));
            }
            Some((mut world, mut settings)) => {
                // Players' ids mean nothing on another board.
                world.grid = world.grid.rebuilt(world.grid.shape(), world.grid.rule(), |_| NOBODY);
                settings.running = false;
                (world, settings, 0.0)
            }
            None => {
                let recipe = recipe(wanted.preset.unwrap_or(Preset::Sandbox), luck & MAX_INTEGER);
                let (mut world, mut settings) = (World::blank(), Settings::default());
                world.configure(&check::physics(&recipe.settings, world.grid.shape())?);
                check::apply_other_settings(&recipe.settings, &mut settings);
                settings.running = recipe.running;
                (world, settings, recipe.density)
            }
        };
        world.configure(&check::physics(&wanted.settings, world.grid.shape())?);
        check::apply_other_settings(&wanted.settings, &mut settings);
        settings.running = wanted.running.unwrap_or(settings.running);
        if density > 0.0 {
            check::memory(
                check::tiles_filled(world.grid.shape().rect(), density) * Grid::BYTES_PER_TILE,
                budget.cells,
            )?;
            world.apply_edit(
                &Edit::Start { physics: Physics::default(), generation: 0, density, cells: Cells::new() },
                NOBODY,
            );
        }
        Ok(Self::starting_with(world, settings, budget))
    }
}
