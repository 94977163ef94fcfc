//! Whose command starts next: each session's in order, and the sessions as the line has them.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Instant;

use lifeboard_protocol::policy::{Announcement, Cost, Policy, Writes};
use lifeboard_protocol::{Command, Role};
use rustc_hash::FxHashMap;

use super::jobs::priority_of;
use super::line::{Line, Payer, Rank};
use super::task::{ReplyTo, Task};
use crate::budget::Job;
use crate::format::Once;
use crate::game::Hold;
use crate::room::input::{Request, SessionId};
use crate::room::output::Priority;

/// How many looks the guests may have under way, at work or not, and how many of those may be one payer's.
const MAX_LOOKS: usize = 64;
const MAX_LOOKS_PER_PAYER: usize = 8;

/// A command that has started and not finished. Later ones from the same session wait for it.
pub(crate) struct Running {
    pub reply_to: ReplyTo,
    pub policy: Policy,
    pub name: &'static str,
    /// Its sender's, when it started.
    pub role: Role,
    /// What to tell the others if it works.
    pub announcement: Option<String>,
    pub once: Option<Once>,
    pub may_hold: bool,
    pub slow: Option<SlowPart>,
}

pub(crate) struct SlowPart {
    pub job: Arc<Job>,
    pub payer: Payer,
    pub started_at: Instant,
    pub hold: Hold,
    /// An edit got in ahead of its last attempt. Only a higher rank's starts now, so that it does get done.
    pub is_retry: bool,
}

impl Running {
    pub(crate) fn writes(&self) -> bool {
        self.policy.writes != Writes::Nothing
    }
}

struct Queue {
    payer: Payer,
    waiting: VecDeque<Box<Request>>,
    running: Option<Running>,
    /// Whether the session is in `line` or `held`.
    is_lined_up: bool,
}

pub(crate) struct Scheduler {
    pub line: Line,
    /// Only of the sessions that have something to do.
    queues: FxHashMap<SessionId, Queue>,
    /// Sessions whose next command could not start when its turn came.
    held: Vec<SessionId>,
    /// One of them waits for the generations to have had their share.
    awaits_generations: bool,
    /// Sessions whose running command has a slow part.
    slow: BTreeSet<SessionId>,
}

impl Scheduler {
    pub(crate) fn new(now: Instant) -> Self {
        Self {
            line: Line::new(now),
            queues: FxHashMap::default(),
            held: Vec::new(),
            awaits_generations: false,
            slow: BTreeSet::new(),
        }
    }

    pub(crate) fn push(&mut self, id: SessionId, payer: Payer, request: Box<Request>) {
        let new = || Queue { payer, waiting: VecDeque::new(), running: None, is_lined_up: false };
        self.queues.entry(id).or_insert_with(new).waiting.push_back(request);
        self.line_up(id);
    }

    pub(super) fn change_payers(&mut self, payer_of: impl Fn(SessionId) -> Payer) {
        for (id, queue) in &mut self.queues {
            queue.payer = payer_of(*id);
        }
        self.release_held();
    }

    /// Gives a session its next turn, unless it is running a command.
    pub(super) fn line_up(&mut self, id: SessionId) {
        let Some(queue) =
            self.queues.get_mut(&id).filter(|queue| queue.running.is_none() && !queue.is_lined_up)
        else {
            return;
        };
        if queue.waiting.is_empty() {
            self.queues.remove(&id);
        } else {
            queue.is_lined_up = true;
            self.line.push(queue.payer, id);
        }
    }

    /// When a command may next be able to start.
    pub(crate) fn deadline(&self, now: Instant) -> Option<Instant> {
        let release = self.awaits_generations.then(|| self.line.next_hold_at().unwrap_or(now));
        self.line.deadline().into_iter().chain(release).min()
    }

    pub(crate) fn guests_jobs(&self) -> usize {
        self.slow_parts().filter(|(_, slow)| !slow.payer.is_host()).count()
    }

    /// Call when whatever a command can wait for may have changed. Those who were held keep their places ahead.
    pub(crate) fn release_held(&mut self) {
        while let Some(id) = self.held.pop() {
            if let Some(queue) = self.queues.get(&id) {
                self.line.put_back(queue.payer, id);
            }
        }
    }

    /// The next request that can start. Follow with [`Self::begin`], or with [`Self::line_up`] to skip it.
    pub(crate) fn next(
        &mut self,
        mut may_start: impl FnMut(SessionId, &Request) -> bool,
    ) -> Option<(SessionId, Box<Request>)> {
        if self.awaits_generations && self.line.next_hold_at().is_none() {
            self.awaits_generations = false;
            self.release_held();
        }
        while let Some(id) = self.line.pop() {
            let Some(Queue { payer, waiting, .. }) = self.queues.get(&id) else { continue };
            let Some(request) = waiting.front() else { continue };
            let shares_holds = request.task.may_hold() && self.line.shares_accounts(payer.rank);
            let is_too_soon = shares_holds && self.line.next_hold_at().is_some();
            // One at a time, so that each is paid for before the next begins.
            let is_second = shares_holds && self.slow_parts().any(|(running, _)| running.may_hold);
            self.awaits_generations |= is_too_soon;
            if is_too_soon
                || is_second
                || !(self.has_place_for(*payer, request.task.policy()) && may_start(id, request))
            {
                self.held.push(id);
                continue;
            }
            let queue = self.queues.get_mut(&id)?;
            queue.is_lined_up = false;
            return queue.waiting.pop_front().map(|request| (id, request));
        }
        None
    }

    fn has_place_for(&self, payer: Payer, policy: Policy) -> bool {
        let is_ahead = |slow: &SlowPart| slow.is_retry && slow.payer.rank <= payer.rank;
        if policy.writes == Writes::Board && self.slow_parts().any(|(_, slow)| is_ahead(slow)) {
            return false;
        }
        let writes = policy.writes != Writes::Nothing;
        let alike = || {
            self.slow_parts().filter(|(running, _)| running.writes() == writes).map(|(_, slow)| slow.payer)
        };
        match policy.cost {
            Cost::Quick => true,
            Cost::Slow if writes => self.line.has_place(payer, alike()),
            Cost::Slow => {
                alike().filter(|other| other.is_host() == payer.is_host()).count() < MAX_LOOKS
                    && alike().filter(|other| *other == payer).count() < MAX_LOOKS_PER_PAYER
            }
        }
    }

    /// A light guest's edit goes ahead of the looks, unless another guest's edit is at work.
    pub(super) fn priority_of_edit(&self, payer: Payer) -> Priority {
        let has_rival = self.slow_parts().any(|(running, slow)| running.writes() && !slow.payer.is_host());
        if self.line.debt_of(payer).is_light() && !has_rival { Priority::Full } else { priority_of(payer) }
    }

    pub(super) fn begin(&mut self, id: SessionId, running: Running) {
        self.queues.entry(id).and_modify(|queue| queue.running = Some(running));
    }

    pub(crate) fn running(&self, id: SessionId) -> Option<&Running> {
        self.queues.get(&id)?.running.as_ref()
    }

    pub(super) fn slow_part(&self, id: SessionId) -> Option<&SlowPart> {
        self.running(id)?.slow.as_ref()
    }

    pub(super) fn set_slow_part(&mut self, id: SessionId, slow: SlowPart) {
        if let Some(running) = self.queues.get_mut(&id).and_then(|queue| queue.running.as_mut()) {
            debug_assert_eq!(
                running.policy.cost,
                Cost::Slow,
                "the table says that `{}` is quick",
                running.name
            );
            running.slow = Some(slow);
            self.slow.insert(id);
        }
    }

    /// Ends the command that a session is running, and lets its next one start.
    pub(crate) fn finish(&mut self, id: SessionId) -> Option<Running> {
        let running = self.queues.get_mut(&id)?.running.take()?;
        if self.slow.remove(&id) || running.once.is_some() {
            self.release_held();
        }
        self.line_up(id);
        Some(running)
    }

    pub(crate) fn slow_parts(&self) -> impl Iterator<Item = (&Running, &SlowPart)> {
        self.slow
            .iter()
            .filter_map(|id| self.running(*id))
            .filter_map(|running| Some((running, running.slow.as_ref()?)))
    }

    pub(super) fn slow_sessions(&self) -> impl Iterator<Item = SessionId> {
        self.slow.iter().copied()
    }

    /// The highest rank whose job the generations must wait for.
    pub(crate) fn holder_of_generations(&self) -> Option<Rank> {
        let holds =
            self.slow_parts().filter(|(_, slow)| slow.hold != Hold::Nothing && !slow.job.is_cancelled());
        holds.map(|(_, slow)| slow.payer.rank).min()
    }

    pub(super) fn reverts(&self) -> impl Iterator<Item = &Job> {
        self.slow_parts()
            .filter(|(_, slow)| slow.hold == Hold::GenerationsForRevert)
            .map(|(_, slow)| &*slow.job)
    }

    pub(super) fn waiting_of_guests(&mut self) -> impl Iterator<Item = &mut Task> {
        let queues = self.queues.values_mut().filter(|queue| !queue.payer.is_host());
        queues.flat_map(|queue| &mut queue.waiting).map(|request| &mut request.task)
    }

    pub(crate) fn is_idle(&self, id: SessionId) -> bool {
        !self.queues.contains_key(&id)
    }

    /// The requests behind the session's present one.
    pub(crate) fn waiting(&self, id: SessionId) -> impl Iterator<Item = &Request> {
        self.queues.get(&id).into_iter().flat_map(|queue| &queue.waiting).map(|request| &**request)
    }

    /// Follow with [`Self::drop_questions`], which tidies up.
    pub(crate) fn drop_waiting(&mut self, id: SessionId) {
        if let Some(queue) = self.queues.get_mut(&id) {
            queue.waiting.clear();
        }
    }

    /// For a session that has gone: nobody is left to read the answer to a question.
    pub(crate) fn drop_questions(&mut self, id: SessionId) {
        let Some(queue) = self.queues.get_mut(&id) else { return };
        queue.waiting.retain(|request| {
            let policy = request.task.policy();
            policy.writes != Writes::Nothing || policy.announcement == Announcement::Remark
        });
        match &queue.running {
            Some(running @ Running { slow: Some(slow), .. }) if !running.writes() => slow.job.cancel(),
            // Its place in the line is passed over when its turn comes.
            None if queue.waiting.is_empty() => drop(self.queues.remove(&id)),
            _ => {}
        }
        self.release_held();
    }

    /// Cuts each waiting `step` to one generation, for the sessions that could no longer pause it themselves.
    pub(super) fn shorten_steps(&mut self, is_orphaned: impl Fn(SessionId) -> bool) {
        let orphans = self.queues.iter_mut().filter(|(id, _)| is_orphaned(**id));
        for request in orphans.flat_map(|(_, queue)| &mut queue.waiting) {
            if let Task::Command(Command::Step(step)) = &mut request.task {
                step.count = step.count.min(Some(1));
            }
        }
    }

    /// Stops everything. Returns the way to answer each command, in each session's order.
    pub(crate) fn abandon_all(&mut self) -> Vec<(SessionId, ReplyTo)> {
        let mut unanswered = Vec::new();
        self.slow.clear();
        for (id, queue) in self.queues.drain() {
            if let Some(running) = queue.running {
                if let Some(slow) = running.slow {
                    slow.job.cancel();
                }
                unanswered.push((id, running.reply_to));
            }
            unanswered.extend(queue.waiting.into_iter().map(|request| (id, request.reply_to)));
        }
        unanswered
    }
}
