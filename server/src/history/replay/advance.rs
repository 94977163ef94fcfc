//! Taking a board through generations that the real one passed over, such as those of a leap.

use lifeboard_engine::EndWatch;
use lifeboard_protocol::Refusal;

use super::replayed::Replayed;
use crate::budget::Job;
use crate::refuse::Refusable;
use crate::world::{CycleFinder, World};

/// A board with sparks never repeats, so each of its generations must be taken.
const MAX_GENERATIONS_WITH_SPARKS: u64 = 10_000_000;

/// What any board may take, in tile-generations: about a second. A generation costs a little even with no tiles.
const LEAST_WORK: u64 = 10_000_000;
const WORK_PER_GENERATION: u64 = 16;
/// A bounded board usually comes to repeat, so it is given long enough to settle and to show the longest period.
const GENERATIONS_TO_SETTLE: u64 = 400_000;

pub(crate) fn too_slow() -> Refusal {
    refusal!(TooLarge, "the board would take too long to run through all those generations")
}

/// The work that is left for generations which cost the real board nothing.
pub(crate) struct Allowance(u64);

impl Allowance {
    pub(crate) fn of(world: &World) -> Self {
        let tiles = if world.life.space().is_endless() { 0 } else { world.life.tile_count() as u64 };
        Self(LEAST_WORK.max(GENERATIONS_TO_SETTLE * (tiles + WORK_PER_GENERATION)))
    }

    /// Call after each generation.
    pub(crate) fn spend(&mut self, work: u64) -> Refusable<()> {
        self.0 = self.0.checked_sub(work + WORK_PER_GENERATION).ok_or_else(too_slow)?;
        Ok(())
    }
}

pub(crate) fn check_size(world: &World, max_cell_bytes: usize) -> Refusable<()> {
    if world.life.memory() > max_cell_bytes {
        return Err(refusal!(
            TooLarge,
            "the board would grow past its {} MiB of memory",
            max_cell_bytes >> 20
        ));
    }
    Ok(())
}

/// A copy of a world, so many generations later.
pub(crate) fn advanced(
    world: &World,
    mut generations: u64,
    max_cell_bytes: usize,
    job: &Job,
) -> Refusable<Replayed> {
    if world.has_sparks() && generations > MAX_GENERATIONS_WITH_SPARKS {
        return Err(too_slow());
    }
    let mut allowance = (!world.has_sparks()).then(|| Allowance::of(world));
    let mut claim = job.claim(world.life.memory_as_tiles())?;
    let mut world = world.clone();
    let mut finder = match world.has_sparks() {
        true => CycleFinder::GivenUp,
        false => CycleFinder::Watching(EndWatch::start(world.life.expanded())),
    };
    while generations > 0 {
        job.check()?;
        job.grow(&mut claim, world.life.memory())?;
        let work_before = world.life.work();
        world.step();
        check_size(&world, max_cell_bytes)?;
        if let Some(allowance) = &mut allowance {
            allowance.spend(world.life.work() - work_before)?;
        }
        finder.observe(world.life.expanded(), job)?;
        let skipped = finder.period().map_or(0, |period| (generations - 1) / period * period);
        world.add_generations(skipped);
        generations -= 1 + skipped;
    }
    Ok(Replayed { world, work: 0, claim })
}
