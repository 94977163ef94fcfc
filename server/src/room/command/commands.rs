//! The commands that a room holds: waiting, at work on other threads, or answered but not yet stored.

use std::sync::Arc;
use std::time::Instant;

use super::deletion::DeletionHold;
use super::line::{Payer, Rank};
use super::looks::Looks;
use super::progress::ProgressReports;
use super::receipts::Receipts;
use super::replies::Replies;
use super::scheduler::{Scheduler, SlowPart};
use super::snapshots::Snapshots;
use crate::budget::{Claim, Job, Pace, Purpose};
use crate::format::{Batch, Once, Settlement};
use crate::game::{Answer, BoardLimits, Hold};
use crate::refuse::Refusable;
use crate::room::input::{Request, SessionId};
use crate::room::outbox::Outbox;
use crate::room::output::Output;
use crate::room::people::people::{Departure, People};
use crate::room::people::sessions::Sessions;

pub(in crate::room) struct Commands {
    /// The latest edits that were announced as having removed work.
    pub losses: Vec<u64>,
    pub scheduler: Scheduler,
    pub looks: Looks,
    pub snapshots: Snapshots,
    pub progress: ProgressReports,
    pub replies: Replies,
    pub receipts: Receipts,
    pub deletion: DeletionHold,
    /// Whom the board's thread is working for, and since when.
    pub meter: Option<(Payer, Instant)>,
    /// Receipts are never refused: without one, a command could be applied twice.
    receipts_claim: Claim,
    limits: BoardLimits,
}

pub(super) fn once_of(sessions: &Sessions, id: SessionId, request: &Request) -> Option<Once> {
    let (text, session) = (request.manner.once.as_ref()?, sessions.get(id)?);
    Some(Once::new(session.player, &session.credentials, text))
}

impl Commands {
    pub(crate) fn new(now: Instant, receipts: Receipts, limits: BoardLimits) -> Self {
        let mut receipts_claim = limits.memory.claim(Purpose::Standing);
        receipts_claim.force(receipts.bytes());
        Self {
            scheduler: Scheduler::new(now),
            looks: Looks::default(),
            snapshots: Snapshots::new(now),
            progress: ProgressReports::new(now),
            replies: Replies::default(),
            receipts,
            deletion: DeletionHold::default(),
            meter: None,
            losses: Vec::new(),
            receipts_claim,
            limits,
        }
    }

    /// Call whenever the room is told the time.
    pub(crate) fn read_meter(&mut self, now: Instant) {
        self.scheduler.line.set_time(now);
        self.deletion.set_time(now);
        if let Some((payer, since)) = self.meter.take() {
            self.scheduler.line.charge_for_delay(payer, now - since);
        }
    }

    /// A painter or a viewer who has used much must wait their turn for everything.
    pub(super) fn may_go_ahead(&self, payer: Payer) -> bool {
        payer.rank < Rank::Painter || self.scheduler.line.debt_of(payer).is_light()
    }

    pub(super) fn is_repeat(&self, sessions: &Sessions, id: SessionId, request: &Request) -> bool {
        once_of(sessions, id, request).is_some_and(|once| self.receipts.outcome_of(&once).is_some())
    }

    /// Returns the rows to store with the command's change.
    pub(super) fn settle(&mut self, once: Once, outcome: Option<Settlement>) -> Batch {
        let Some(outcome) = outcome else {
            self.receipts.abandon(&once);
            return Batch::default();
        };
        let rows = self.receipts.issue(once, outcome);
        self.receipts_claim.force(self.receipts.bytes());
        rows
    }

    pub(super) fn job_of(&self, id: SessionId) -> Option<Arc<Job>> {
        Some(Arc::clone(&self.scheduler.slow_part(id)?.job))
    }

    pub(super) fn add_slow_part(
        &mut self,
        (id, payer): (SessionId, Payer),
        now: Instant,
        purpose: Purpose,
        hold: Hold,
    ) -> Arc<Job> {
        let earlier = self.job_of(id);
        let is_retry = earlier.is_some();
        let job = earlier.unwrap_or_else(|| match payer.is_host() {
            true => Job::new(&self.limits.memory, purpose),
            false => Job::throttled(
                &self.limits.guests_memory,
                purpose,
                Pace::new(&self.limits.throttle, self.scheduler.line.debt_of(payer).is_light()),
            ),
        });
        self.scheduler
            .set_slow_part(id, SlowPart { job: Arc::clone(&job), payer, started_at: now, hold, is_retry });
        job
    }

    pub(super) fn add_look(
        &mut self,
        id: SessionId,
        look: impl FnOnce(&Job) -> Refusable<Answer> + Send + 'static,
        outbox: &Outbox,
    ) {
        let Some(SlowPart { job, payer, .. }) = self.scheduler.slow_part(id) else { return };
        let wants = outbox.publisher.interests(id).map(|(wants, _)| wants);
        self.looks.add((id, *payer), Arc::clone(job), wants, look);
    }

    /// Call after anything that may have made a session leave.
    pub(crate) fn see_off(&mut self, people: &mut People, outputs: &mut Vec<Output>) {
        for Departure { session, is_replaced } in people.departures.drain(..) {
            if is_replaced {
                self.scheduler.drop_waiting(session);
            }
            self.scheduler.drop_questions(session);
            self.forget_if_finished(session, &mut people.sessions, outputs);
        }
    }

    pub(crate) fn forget_if_finished(
        &mut self,
        id: SessionId,
        sessions: &mut Sessions,
        outputs: &mut Vec<Output>,
    ) {
        let is_finished =
            !sessions.is_connected(id) && self.scheduler.is_idle(id) && !self.replies.has_any_for(id);
        if is_finished && sessions.get(id).is_some() {
            sessions.remove(id);
            self.replies.forget(id);
            outputs.push(Output::Forget(id));
        }
    }
}
