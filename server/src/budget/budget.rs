//! The budgets that everything large is admitted against, before it is allocated or stored.
//!
//! Boards, jobs, frames, uploads and connections each hold a [`Claim`] of memory, sized from an estimate that the engine
//! gives. Disk and the number of boards are claimed in the same way. A share is a budget inside another, and a claim
//! on it must fit in both.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use bytes::Bytes;
use lifeboard_protocol::Refusal;
use parking_lot::{Condvar, Mutex, MutexGuard};

use crate::refuse::Refusable;

/// The last eighth of a budget is kept for claims up to this size, so that large boards cannot lock out small ones.
pub(crate) const SMALL_CLAIM_BYTES: usize = 8 << 20;

/// How often a waiting claim asks whether it is still wanted, and how many times before it gives up.
const WAIT_STEP: Duration = Duration::from_millis(20);
const MAX_WAIT_STEPS: u32 = 1_500;

/// What memory is held for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Purpose {
    /// For as long as a board is loaded, or a connection open.
    Standing,
    /// By a job that will change a board.
    Editing,
    /// By what only looks: jobs, frames and downloads. It gives way to the others.
    Looking,
}

/// What a budget counts. Memory and disk are in bytes.
#[derive(Clone, Copy)]
pub(crate) enum Resource {
    Memory,
    Disk,
    Boards,
}

/// Whom a budget is for.
#[derive(Clone, Copy)]
pub(crate) enum Scope {
    Server,
    /// All who lack the admin token, together.
    Strangers,
    /// Those of them at one address.
    Address,
    /// The jobs of all but the hosts, on the admin's boards.
    Guests,
}

/// Bytes, by [`Purpose`].
type Held = [usize; 3];

/// One for a budget and all of its shares.
#[derive(Default)]
struct Gate {
    lock: Mutex<()>,
    freed: Condvar,
}

pub(crate) struct Budget {
    resource: Resource,
    scope: Scope,
    limit: usize,
    /// With its shares'. It changes only under the gate's lock.
    held: [AtomicUsize; 3],
    editors_waiting: AtomicUsize,
    whole: Option<Arc<Budget>>,
    gate: Arc<Gate>,
}

impl Budget {
    pub(crate) fn new(resource: Resource, limit: usize) -> Arc<Self> {
        let (held, editors_waiting, gate) = Default::default();
        Arc::new(Self { resource, scope: Scope::Server, limit, held, editors_waiting, whole: None, gate })
    }

    #[cfg(test)]
    pub(crate) fn of_memory(limit: usize) -> Arc<Self> {
        Self::new(Resource::Memory, limit)
    }

    /// One address gets half of what the server has, and any other share three quarters.
    pub(crate) fn share(self: &Arc<Self>, scope: Scope) -> Arc<Self> {
        let all = self.of_server().limit;
        let limit = match scope {
            Scope::Server => all,
            Scope::Strangers | Scope::Guests => all - all / 4,
            Scope::Address => all - all / 2,
        };
        let (whole, gate, (held, editors_waiting)) =
            (Some(Arc::clone(self)), Arc::clone(&self.gate), Default::default());
        Arc::new(Self { resource: self.resource, scope, limit, held, editors_waiting, whole, gate })
    }

    /// This one, and each that it is inside.
    fn levels(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |budget| budget.whole.as_deref())
    }

    fn of_server(&self) -> &Self {
        self.levels().last().unwrap_or(self)
    }

    fn held(&self) -> Held {
        self.held.each_ref().map(|bytes| bytes.load(Relaxed))
    }

    /// An empty claim.
    pub(crate) fn claim(self: &Arc<Self>, purpose: Purpose) -> Claim {
        Claim { budget: Arc::clone(self), purpose, bytes: 0 }
    }

    pub(crate) fn limit(&self) -> usize {
        self.limit
    }

    pub(crate) fn used(&self) -> usize {
        self.held().iter().sum()
    }

    fn reserve(&self) -> usize {
        self.limit / 8
    }

    /// Whether an edit is waiting for memory that lookers hold.
    pub(crate) fn is_wanted_for_editing(&self) -> bool {
        self.levels().any(|level| level.editors_waiting.load(Relaxed) > 0)
    }

    /// Whether memory that is held for a slow reader should be taken back.
    pub(crate) fn is_short(&self) -> bool {
        self.is_wanted_for_editing()
            || self.levels().any(|level| level.used() > level.limit - level.reserve())
    }

    pub(crate) fn is_overdrawn(&self) -> bool {
        self.levels().any(|level| level.used() > level.limit)
    }

    /// Whether what only looks holds much, and more than there is.
    pub(crate) fn is_overdrawn_by_lookers(&self) -> bool {
        self.levels().any(|level| {
            level.used() > level.limit && level.held()[Purpose::Looking as usize] > level.reserve() / 2
        })
    }

    fn refusal(&self, wanted: usize) -> Refusal {
        let (wanted, all) = (wanted.div_ceil(1 << 20), self.of_server().limit);
        let whose = match self.scope {
            Scope::Server => "the server's",
            Scope::Strangers => "the strangers' share of the server's",
            Scope::Guests => "the guests' share of the server's",
            Scope::Address => "one address's share of the server's",
        };
        let mib = all >> 20;
        match self.resource {
            Resource::Memory => refusal!(
                Busy,
                "this needs {wanted} MiB of memory, and too little is free of {whose} {mib} MiB: try again later, or delete a board"
            ),
            Resource::Disk => {
                refusal!(
                    Busy,
                    "there is too little room in {whose} {mib} MiB of disk, where each open board also keeps room to store its cells: delete or clear a board"
                )
            }
            Resource::Boards => refusal!(
                Busy,
                "there is no room for another in {whose} limit of {all} boards: delete one first"
            ),
        }
    }
}

/// A part of a budget, given back when it is dropped.
pub(crate) struct Claim {
    budget: Arc<Budget>,
    purpose: Purpose,
    bytes: usize,
}

impl Claim {
    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    /// The largest that it could be within one budget.
    fn most_in(&self, level: &Budget, held: Held) -> usize {
        // A share never gets the last half of the reserve of the budget that it is in.
        let reserve = level.reserve();
        let limit = level.limit - if std::ptr::eq(level, &*self.budget) { 0 } else { reserve / 2 };
        let others = held.iter().sum::<usize>() - self.bytes;
        let lookers = held[Purpose::Looking as usize].min(reserve);
        let large = match self.purpose {
            Purpose::Standing => level.limit - reserve + lookers,
            Purpose::Editing => limit,
            Purpose::Looking => level.limit - reserve,
        };
        // So that lookers cannot stop a small board either, the others do not count them up to the reserve.
        let small = if self.purpose == Purpose::Looking { limit } else { limit + lookers };
        large.saturating_sub(others).max(small.saturating_sub(others).min(SMALL_CLAIM_BYTES)).max(self.bytes)
    }

    /// The largest that it could be just now.
    pub(crate) fn most(&self) -> usize {
        let _locked = self.budget.gate.lock.lock();
        self.budget.levels().map(|level| self.most_in(level, level.held())).min().unwrap_or(self.bytes)
    }

    /// `supposing` is given what each budget holds, and says what to reckon with.
    fn check(&self, bytes: usize, supposing: impl Fn(Held) -> Held) -> Refusable<()> {
        let full = self.budget.levels().filter(|level| bytes > self.most_in(level, supposing(level.held())));
        full.last().map_or(Ok(()), |level| Err(level.refusal(bytes)))
    }

    fn set(&mut self, _locked: &MutexGuard<'_, ()>, bytes: usize) {
        for level in self.budget.levels() {
            let held = &level.held[self.purpose as usize];
            held.store(held.load(Relaxed) - self.bytes + bytes, Relaxed);
        }
        if bytes < self.bytes {
            self.budget.gate.freed.notify_all();
        }
        self.bytes = bytes;
    }

    pub(crate) fn resize(&mut self, bytes: usize) -> Refusable<()> {
        let gate = Arc::clone(&self.budget.gate);
        let locked = gate.lock.lock();
        self.check(bytes, |held| held).map(|()| self.set(&locked, bytes))
    }

    /// Counts what is already taken, even past the limit.
    pub(crate) fn force(&mut self, bytes: usize) {
        let gate = Arc::clone(&self.budget.gate);
        self.set(&gate.lock.lock(), bytes);
    }

    /// As [`Self::resize`], but waits while jobs that will end hold what it needs. A job that holds much already
    /// waits only for lookers, and only if it edits, so no two jobs ever wait for each other.
    pub(crate) fn wait_for(
        &mut self,
        bytes: usize,
        job_holds_much: bool,
        still_wanted: impl Fn() -> Refusable<()>,
    ) -> Refusable<()> {
        let (budget, edits) = (Arc::clone(&self.budget), self.purpose == Purpose::Editing);
        for _ in 0..MAX_WAIT_STEPS {
            let mut locked = budget.gate.lock.lock();
            if self.check(bytes, |held| held).is_ok() && (edits || !budget.is_wanted_for_editing()) {
                self.set(&locked, bytes);
                return Ok(());
            } else if job_holds_much && !edits {
                break;
            }
            let once_they_end = |held: Held| {
                let mut left = [0; 3];
                left[Purpose::Standing as usize] = held[Purpose::Standing as usize];
                left[self.purpose as usize] =
                    if job_holds_much { held[self.purpose as usize] } else { self.bytes };
                left
            };
            self.check(bytes, once_they_end)?;
            budget.editors_waiting.fetch_add(edits.into(), Relaxed);
            budget.gate.freed.wait_for(&mut locked, WAIT_STEP);
            budget.editors_waiting.fetch_sub(edits.into(), Relaxed);
            drop(locked);
            still_wanted()?;
        }
        Err(self.check(bytes, |held| held).err().unwrap_or_else(|| budget.refusal(bytes)))
    }

    /// Bytes that are counted until their last copy is dropped.
    pub(crate) fn attach(mut self, bytes: impl AsRef<[u8]> + Send + 'static) -> Bytes {
        self.force(bytes.as_ref().len());
        Bytes::from_owner(Counted { bytes, _claim: self })
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        if self.bytes > 0 {
            self.force(0);
        }
    }
}

struct Counted<T> {
    bytes: T,
    _claim: Claim,
}

impl<T: AsRef<[u8]>> AsRef<[u8]> for Counted<T> {
    fn as_ref(&self) -> &[u8] {
        self.bytes.as_ref()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MIB: usize = 1 << 20;

    fn holding(budget: &Arc<Budget>, purpose: Purpose, mib: usize) -> Refusable<Claim> {
        let mut claim = budget.claim(purpose);
        claim.resize(mib * MIB).map(|()| claim)
    }

    #[test]
    fn large_boards_leave_room_for_small_ones() {
        let budget = Budget::of_memory(800 * MIB);
        assert!(holding(&budget, Purpose::Standing, 701).is_err());
        let large = holding(&budget, Purpose::Standing, 700).unwrap();
        assert!(holding(&budget, Purpose::Standing, 9).is_err());
        let small: Vec<Claim> = std::iter::from_fn(|| holding(&budget, Purpose::Standing, 8).ok()).collect();
        assert_eq!(small.len(), 12);
        drop((large, small));
        assert_eq!(budget.used(), 0);
    }

    #[test]
    fn a_share_leaves_room_for_the_rest_however_it_is_filled() {
        let fill = |budget: &Arc<Budget>, mib| {
            Vec::from_iter(std::iter::from_fn(|| holding(budget, Purpose::Standing, mib).ok()))
        };
        let server = Budget::of_memory(800 * MIB);
        let strangers = server.share(Scope::Strangers);
        let (one, other) = (strangers.share(Scope::Address), strangers.share(Scope::Address));
        let held = [&one, &other, &strangers, &server].map(|budget| fill(budget, 1));
        assert_eq!(held.each_ref().map(Vec::len), [400, 162, 38, 200]);
        drop(held);

        let _admins = holding(&server, Purpose::Standing, 700).unwrap();
        let small = fill(&one, 1);
        assert_eq!(small.len(), 50);
        assert!(
            holding(&one, Purpose::Editing, 1)
                .err()
                .unwrap()
                .message
                .contains("free of the server's 800 MiB")
        );
        assert!(holding(&server, Purpose::Editing, 50).is_ok());
    }

    #[test]
    fn a_job_waits_for_other_jobs_but_not_for_boards() {
        let budget = Budget::of_memory(800 * MIB);
        let _board = holding(&budget, Purpose::Standing, 400).unwrap();
        let looker = Mutex::new(holding(&budget, Purpose::Looking, 300).ok());
        let mut editor = budget.claim(Purpose::Editing);
        assert!(editor.wait_for(401 * MIB, false, || panic!("it can never fit")).is_err());
        assert!(budget.claim(Purpose::Looking).wait_for(99 * MIB, true, || panic!("it holds much")).is_err());
        let looker_ends = || {
            looker.lock().take().expect("it fits after one wait");
            Ok(())
        };
        editor.wait_for(400 * MIB, true, looker_ends).unwrap();
        assert_eq!(budget.used(), 800 * MIB);
    }
}
