//! When generations happen: at the board's speed, or as fast as they can for a `step`.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use lifeboard_engine::on_all_cores;
use lifeboard_protocol::Command;

use super::{Room, SessionId};
use crate::game::{Advanced, Answer, Job, Slice};

/// A slice's work, in tile-generations: two or three milliseconds, so that commands never wait longer.
const SLICE_WORK: u64 = 40_000;
/// A fast board takes its generations in batches, no more often than this.
const SHORTEST_WAIT: Duration = Duration::from_millis(4);
/// A board that falls behind its speed catches up on this many seconds at most.
const MAX_ARREARS: f64 = 0.25;
/// Up to this speed, and for a `step` of up to this many, every generation's notes and spark are sent.
const MAX_AUDIBLE_SPEED: f64 = 100.0;
const MAX_AUDIBLE_STEPS: u64 = 4_096;

struct Step {
    session: SessionId,
    count: u64,
    taken: u64,
    cut_short: bool,
}

pub(super) struct Pace {
    /// Generations that were due and not taken at `reckoned`, and the speed since then: 0 while paused.
    owed: f64,
    reckoned: Instant,
    rate: f64,
    /// They are served one after another.
    steps: VecDeque<Step>,
    /// Generations wait for a revert, or it could never catch up.
    revert: Option<(SessionId, Arc<Job>)>,
}

impl Pace {
    pub(super) fn new(now: Instant) -> Self {
        Self { owed: 0.0, reckoned: now, rate: 0.0, steps: VecDeque::new(), revert: None }
    }

    pub(super) fn add_step(&mut self, session: SessionId, count: u64) {
        self.steps.push_back(Step { session, count, taken: 0, cut_short: false });
    }

    pub(super) fn cut_steps_short(&mut self) {
        self.steps.iter_mut().for_each(|step| step.cut_short = true);
    }

    pub(super) fn hold_for_revert(&mut self, session: SessionId, job: Arc<Job>) {
        self.revert = Some((session, job));
    }

    pub(super) fn revert(&self) -> Option<&Job> {
        self.revert.as_ref().map(|(_, job)| &**job)
    }

    pub(super) fn cancel_revert(&self) {
        self.revert().into_iter().for_each(Job::cancel);
    }

    /// How many generations are due at this speed.
    fn reckon(&mut self, rate: f64, now: Instant) -> u64 {
        let earned =
            if self.rate.is_finite() { self.rate * (now - self.reckoned).as_secs_f64() } else { 0.0 };
        self.owed = if rate == 0.0 { 0.0 } else { (self.owed + earned).min(1.0 + rate * MAX_ARREARS) };
        (self.rate, self.reckoned) = (rate, now);
        if rate.is_finite() { self.owed as u64 } else { u64::MAX }
    }
}

impl Room {
    fn is_held(&self) -> bool {
        self.pace.revert.is_some() || self.must_wait_for_disk() || self.keeping.is_failing()
    }

    fn rate(&self) -> f64 {
        let settings = self.game.settings();
        if settings.running && !self.is_held() { settings.speed.per_second() } else { 0.0 }
    }

    pub(super) fn next_generation(&self) -> Option<Instant> {
        let (pace, rate) = (&self.pace, self.rate());
        if self.is_held() || rate == 0.0 && pace.steps.is_empty() {
            None
        } else if !pace.steps.is_empty() || rate.is_infinite() || rate != pace.rate || pace.owed >= 1.0 {
            Some(pace.reckoned)
        } else {
            let shortest = if rate > MAX_AUDIBLE_SPEED { SHORTEST_WAIT } else { Duration::ZERO };
            Some(pace.reckoned + Duration::from_secs_f64((1.0 - pace.owed) / rate).max(shortest))
        }
    }

    pub(super) fn advance(&mut self) {
        let rate = self.rate();
        let due = self.pace.reckon(rate, Instant::now());
        if self.is_held() {
            return;
        }
        if let Some(step) = self.pace.steps.front() {
            let left = if step.cut_short { u64::from(step.taken == 0) } else { step.count - step.taken };
            let advanced = self.take_generations(left, step.count <= MAX_AUDIBLE_STEPS);
            self.account_for_steps(&advanced);
        } else if due > 0 {
            let advanced = self.take_generations(due, rate <= MAX_AUDIBLE_SPEED);
            self.pace.owed = (self.pace.owed - advanced.generations as f64).max(0.0);
        }
    }

    fn take_generations(&mut self, generations: u64, audible: bool) -> Advanced {
        let slice = Slice { generations: generations.min(self.seqs_left()), work: SLICE_WORK, audible };
        let (game, started) = (&mut self.game, Instant::now());
        let advanced =
            if game.grid().is_busy() { on_all_cores(|| game.advance(slice)) } else { game.advance(slice) };
        self.board.stats.count_generations(advanced.generations, started.elapsed());
        self.keeping.note_progress(advanced.halted);
        self.log_game_events();
        advanced
    }

    fn account_for_steps(&mut self, advanced: &Advanced) {
        // A stepper's own `pause` waits behind its `step`, so it is looked for there.
        let wants_pause = |step: &Step| {
            self.sessions.get(&step.session).is_some_and(|session| session.has_queued(&Command::Pause))
        };
        if advanced.halted || self.pace.steps.iter().any(wants_pause) {
            self.pace.cut_steps_short();
        }
        self.pace.steps.front_mut().into_iter().for_each(|step| step.taken += advanced.generations);
        if let Some(step) =
            self.pace.steps.pop_front_if(|step| step.taken == step.count || step.cut_short && step.taken > 0)
        {
            self.complete(step.session, Ok(Answer::with(|ack| ack.stepped(step.taken))));
        }
    }

    /// Ends every `step` where it is, because the room is closing or its storage has failed.
    pub(super) fn stop_steps(&mut self) {
        while let Some(step) = self.pace.steps.pop_front() {
            let result = (step.taken > 0).then(|| Answer::with(|ack| ack.stepped(step.taken)));
            self.complete(
                step.session,
                result.ok_or_else(|| refusal!(Busy, "the board stopped before this step began")),
            );
        }
    }

    pub(super) fn end_revert_of(&mut self, session: SessionId) {
        if let Some((_, job)) = self.pace.revert.take_if(|(reverter, _)| *reverter == session) {
            let (_, total) = job.progress();
            self.report_progress(total, total);
        }
    }
}
