//! Leaping a tree on a job's thread, with a cache that lives inside the memory budget.

use lifeboard_engine::{Leaper, Rule, Tree, TreeError};
use lifeboard_protocol::Refusal;

use super::world::World;
use crate::budget::{Claim, Job};
use crate::refuse::Refusable;

/// Between two looks at the memory and at whether to stop: a millisecond or so, in which the cache grows by less than
/// the headroom.
const WORK_PER_TURN: u64 = 16_000;
const HEADROOM_BYTES: usize = 1 << 20;
/// A cache takes no more than this, nor more than a quarter of the budget. It is collected when it gets there.
const MAX_CACHE_BYTES: usize = 1 << 30;

pub(crate) struct LeapCache {
    leaper: Option<Box<Leaper>>,
    claim: Claim,
}

/// How far a leap came.
pub(crate) struct Leapt {
    pub tree: Tree,
    pub generations: u64,
    pub work: u64,
}

pub(crate) fn tree_refusal(error: TreeError) -> Refusal {
    match error {
        TreeError::TooLarge { .. } => refusal!(Busy, "{error}, which is all that the server can spare"),
        _ => refusal!(TooLarge, "{error}"),
    }
}

/// A table that doubles is held twice for a moment.
fn with_headroom(bytes: usize) -> usize {
    bytes + bytes / 4 + HEADROOM_BYTES
}

impl LeapCache {
    pub(crate) fn new(claim: Claim) -> Self {
        Self { leaper: None, claim }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.claim.bytes()
    }

    /// Takes up to `generations`, and stops after about `max_work`, wherever it is.
    pub(crate) fn advance(
        &mut self,
        (start, rule, generation): (&Tree, Rule, u64),
        generations: u64,
        max_work: u64,
        job: &Job,
    ) -> Refusable<Leapt> {
        self.leaper.take_if(|leaper| leaper.rule() != rule);
        let leaper = self.leaper.get_or_insert_with(|| Box::new(Leaper::new(rule)));
        let limit = MAX_CACHE_BYTES.min(job.budget.limit() / 4).max(with_headroom(4 * start.memory()));
        // The pattern itself must fit. Anything more only makes it faster.
        job.grow(&mut self.claim, with_headroom(2 * start.memory()))?;
        let (work_before, mut taken) = (leaper.work(), 0);
        leaper.start_from(start);
        leaper.set_generation(generation);
        while taken < generations && leaper.work() - work_before < max_work {
            job.check()?;
            let wanted = with_headroom(leaper.memory());
            if wanted > self.claim.bytes() && (wanted > limit || self.claim.resize(wanted).is_err()) {
                let room = (self.claim.bytes() - HEADROOM_BYTES) / 5 * 4;
                leaper.shrink_below(room.max(HEADROOM_BYTES / 2)).map_err(tree_refusal)?;
            }
            taken += leaper.stride(generations - taken, WORK_PER_TURN);
        }
        let tree = leaper.tree().map_err(tree_refusal)?;
        Ok(Leapt { tree, generations: taken, work: leaper.work() - work_before })
    }

    /// A world's cells so many generations later.
    pub(crate) fn future_of(&mut self, world: &World, generations: u64, job: &Job) -> Refusable<Leapt> {
        self.future_within(world, generations, u64::MAX, job)
    }

    /// Likewise, or as far as `max_work` takes them.
    pub(crate) fn future_within(
        &mut self,
        world: &World,
        generations: u64,
        max_work: u64,
        job: &Job,
    ) -> Refusable<Leapt> {
        if !world.can_leap() {
            return Err(refusal!(Damaged, "its history has a leap on a board that cannot leap"));
        }
        let _claim = job.claim(world.life.grid().map_or(0, |grid| grid.memory()))?;
        self.advance((&world.life.to_tree(), world.life.rule(), world.generation), generations, max_work, job)
    }
}
