//! Keeping a copy of a board's present on another server. The board is deterministic, so the journal is mostly enough.

use std::sync::Arc;

use bytes::Bytes;
use lifeboard_protocol::Settings;
use serde::{Deserialize, Serialize};

use crate::budget::{Budget, Claim, Job, Purpose};
use crate::format::Locks;
use crate::format::{Checkpoint, Damage, Edit, Effect, Entry, Physics};
use crate::game::{Fork, Snapshot};
use crate::history::History;
use crate::refuse::Refusable;
use crate::world::{Present, Scope, World};

/// One part of the way from a moment to a later one.
#[derive(Serialize, Deserialize)]
pub(crate) enum Delta {
    /// A checkpoint, which needs nothing before it.
    World(Bytes),
    /// `steps` is less than `count` where whole periods are left out.
    Generations { count: u64, steps: u64 },
    /// A row of the journal.
    Entry(u64, Bytes),
}

impl Delta {
    /// The way from the moment `from` to the present. `None` if that takes history, or a leap.
    pub(crate) fn since(history: &History, from: u64) -> Option<Vec<Self>> {
        let needs_more = |entry: &Arc<Entry>| {
            matches!(entry.effect, Effect::Jump | Effect::Return { .. })
                || matches!(entry.edit, Edit::Leap(_) | Edit::Gap { .. })
        };
        if !(history.unbroken_since()..=history.seq()).contains(&from)
            || history.entries_after(from).any(needs_more)
        {
            return None;
        }
        let (mut deltas, mut at) = (Vec::new(), from);
        let mut period = history.entry_by(from).and_then(|entry| entry.period());
        for entry in history.entries_after(from) {
            deltas.extend(Self::generations(entry.before() - at, period));
            deltas.push(Self::Entry(entry.seq, entry.to_row()));
            at = entry.seq;
            period = entry.period();
        }
        deltas.extend(Self::generations(history.seq() - at, period));
        Some(deltas)
    }

    fn generations(count: u64, period: Option<u64>) -> Option<Self> {
        (count > 0).then(|| Self::Generations { count, steps: period.map_or(count, |period| count % period) })
    }

    /// How many generations it takes to follow.
    pub(crate) fn steps(&self) -> u64 {
        if let Self::Generations { steps, .. } = self { *steps } else { 0 }
    }
}

/// The way to a moment, with what to find there.
#[derive(Serialize, Deserialize)]
pub(crate) struct Update {
    deltas: Vec<Delta>,
    seq: u64,
    generation: u64,
    population: u128,
}

impl Update {
    pub(crate) fn to(Present { seq, world, .. }: Present<'_>, deltas: Vec<Delta>) -> Self {
        Self { deltas, seq, generation: world.generation, population: world.life.population() }
    }
}

pub(crate) struct Mirror {
    seq: u64,
    world: World,
    memory: Arc<Budget>,
    claim: Claim,
}

impl Mirror {
    pub(crate) fn empty(memory: &Arc<Budget>) -> Self {
        Self::of(0, World::empty(&Physics::default(), 0), memory)
    }

    pub(crate) fn of(seq: u64, world: World, memory: &Arc<Budget>) -> Self {
        let mut claim = memory.claim(Purpose::Standing);
        claim.force(world.life.memory());
        Self { seq, world, memory: Arc::clone(memory), claim }
    }

    pub(crate) fn present(&self) -> Present<'_> {
        Present { seq: self.seq, world: &self.world, memory: &self.memory }
    }

    /// After an error it is of no moment at all, and must not be shown.
    pub(crate) fn follow(&mut self, update: Update) -> Refusable<()> {
        for delta in update.deltas {
            self.apply(delta)?;
        }
        self.claim.resize(self.world.life.memory())?;
        self.seq = update.seq;
        if (self.world.generation, self.world.life.population()) != (update.generation, update.population) {
            return Err(refusal!(Damaged, "this server's copy of the board differs from its owner's"));
        }
        Ok(())
    }

    pub(crate) fn apply(&mut self, delta: Delta) -> Refusable<()> {
        let unreadable = |damage: Damage| refusal!(Damaged, "the board's owner sent nonsense: {damage}");
        match delta {
            Delta::World(bytes) => {
                let checkpoint = Checkpoint::from_row(&bytes).map_err(unreadable)?;
                self.world = checkpoint.outline();
                self.claim.resize(checkpoint.memory(&Scope::Whole))?;
                checkpoint.unpack_onto(&mut self.world, &Scope::Whole).map_err(unreadable)?;
            }
            Delta::Generations { count, steps } => {
                for _ in 0..steps {
                    self.claim.resize(self.world.life.memory_as_tiles())?;
                    self.world.step();
                }
                self.world.add_generations(count.saturating_sub(steps));
            }
            Delta::Entry(seq, row) => {
                let entry = Entry::from_row(seq, &row).map_err(unreadable)?;
                self.claim.resize(self.world.memory_for(&entry, &Scope::Whole).peak)?;
                self.world.apply(&entry, &Scope::Whole);
            }
        }
        Ok(())
    }
}

impl Fork {
    /// For another server: the settings and locks, and a checkpoint.
    pub(crate) fn pack(self) -> ((Settings, Locks), Delta) {
        let mut world = World::empty(&self.snapshot.physics, self.snapshot.generation);
        self.snapshot.paint_on(&mut world);
        ((self.settings, self.locks), Delta::World(world.to_checkpoint()))
    }

    pub(crate) fn unpack(
        (settings, locks): (Settings, Locks),
        world: Delta,
        memory: &Arc<Budget>,
    ) -> Refusable<Self> {
        let mut mirror = Mirror::empty(memory);
        mirror.apply(world)?;
        let snapshot = Snapshot::of(mirror.present().world, None, |bytes| {
            Job::new(memory, Purpose::Looking).claim(bytes)
        })?;
        Ok(Self { snapshot: Arc::new(snapshot), settings, locks })
    }
}
