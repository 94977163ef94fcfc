//! Slow work that a game orders for itself.

use std::sync::Arc;

use lifeboard_engine::{PlaneEnding, Tree};

use crate::budget::{Budget, Job, JobWork, Purpose};
use crate::refuse::Refusable;
use crate::world::{Cycle, LeapCache, Leapt};

/// Hand its result back with its job.
pub(crate) struct Study {
    pub job: Arc<Job>,
    pub work: JobWork<Finding>,
}

pub(crate) enum Finding {
    /// Whether the board really is as it was a period ago.
    Repeats(bool),
    /// The cycle of the cells and their owners, counted from this generation.
    Cycle(u64, Option<Cycle>),
    /// How a run on the plane ends, if that was proved, and the work that it took to find out.
    PlaneEnding(Option<PlaneEnding>, u64),
    Leap(Box<LeapReport>),
}

pub(crate) struct LeapReport {
    pub cache: LeapCache,
    pub start: Tree,
    pub leapt: Refusable<Leapt>,
}

/// The one study that something is waiting for. It stops when that no longer wants it.
#[derive(Default)]
pub(crate) struct Order {
    awaited: Option<Arc<Job>>,
    unstarted: Option<Study>,
}

impl Order {
    pub(crate) fn new(
        budget: &Arc<Budget>,
        work: impl FnOnce(&Job) -> Refusable<Finding> + Send + 'static,
    ) -> Self {
        let job = Job::new(budget, Purpose::Editing);
        Self { awaited: Some(Arc::clone(&job)), unstarted: Some(Study { job, work: Box::new(work) }) }
    }

    pub(crate) fn is_pending(&self) -> bool {
        self.awaited.is_some()
    }

    pub(crate) fn take_study(&mut self) -> Option<Study> {
        self.unstarted.take()
    }

    /// Whether this is the job that it was waiting for.
    pub(crate) fn accept(&mut self, job: &Arc<Job>) -> bool {
        self.awaited.take_if(|awaited| Arc::ptr_eq(awaited, job)).is_some()
    }
}

impl Drop for Order {
    fn drop(&mut self) {
        if let Some(job) = &self.awaited {
            job.cancel();
        }
    }
}
