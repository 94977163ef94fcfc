//! Stopping work that is under way: for `pause`, for `cancel`, and when its sender loses the right to it.

use lifeboard_protocol::Command;
use lifeboard_protocol::policy::Cost;

use super::task::Task;
use crate::budget::cancelled;
use crate::room::input::{Request, SessionId};
use crate::room::room::Room;

impl Room {
    /// A `pause` or a `cancel` may be waiting behind the very thing that it is meant to stop, so it acts as it arrives.
    pub(super) fn interrupt_for(&mut self, id: SessionId, request: &Request) {
        if self.is_to_act(id, request, &Command::Pause) && self.pacer.is_stepping_for(id) {
            self.pacer.cut_steps_short(|_| true);
        } else if self.is_to_act(id, request, &Command::Cancel) {
            self.cancel(id);
        }
    }

    /// Likewise for a command that has only just started, with one of those already behind it.
    pub(super) fn interrupt_if_followed(&mut self, id: SessionId) {
        let (is_step, job) = (self.pacer.is_stepping_for(id), self.commands.job_of(id));
        let has_sent = |command| {
            self.commands.scheduler.waiting(id).any(|request| self.is_to_act(id, request, &command))
        };
        if is_step && has_sent(Command::Pause) {
            self.pacer.cut_steps_short(|_| true);
        } else if (is_step || job.is_some())
            && self.people.sessions.payer_of(id).is_host()
            && has_sent(Command::Cancel)
        {
            self.stop(id);
        }
    }

    /// One that has been carried out already must not act again.
    fn is_to_act(&self, id: SessionId, request: &Request, command: &Command) -> bool {
        request.task.is(command)
            && self.people.sessions.may(id, command.required_role())
            && !self.commands.is_repeat(&self.people.sessions, id, request)
    }

    fn stop(&mut self, id: SessionId) {
        self.pacer.cut_steps_short(|step| step.session == id);
        if let Some(job) = self.commands.job_of(id) {
            job.cancel();
        }
    }

    fn sessions_at_work(&self) -> Vec<SessionId> {
        self.commands.scheduler.slow_sessions().chain(self.pacer.steps().map(|step| step.session)).collect()
    }

    /// Giving up a revert must not cost the guests what they have asked for meanwhile. So then nothing else stops.
    fn cancel(&mut self, sender: SessionId) {
        let scheduler = &self.commands.scheduler;
        let is_revert =
            |id: &SessionId| scheduler.running(*id).is_some_and(|running| running.name == "revert");
        let mut stopped = self.sessions_at_work();
        if stopped.iter().any(is_revert) || scheduler.waiting(sender).any(|next| next.task.name() == "revert")
        {
            stopped.retain(is_revert);
        } else {
            let is_slow = |task: &Task| task.policy().cost == Cost::Slow || task.name() == "step";
            for task in self.commands.scheduler.waiting_of_guests().filter(|task| is_slow(task)) {
                *task = Task::Refused(cancelled());
            }
            self.commands.scheduler.line.forgive();
            self.commands.scheduler.release_held();
        }
        stopped.into_iter().for_each(|id| self.stop(id));
    }

    /// Call after roles have changed. The commands that have yet to start are refused in their turn.
    pub(super) fn stop_what_is_forbidden(&mut self) {
        self.commands.scheduler.line.forgive();
        self.commands.scheduler.change_payers(|id| self.people.sessions.payer_of(id));
        for id in self.sessions_at_work() {
            if self.authorise(id).is_err() {
                self.stop(id);
            }
        }
    }
}
