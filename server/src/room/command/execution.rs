//! A command's life: queued, authorised, started, perhaps worked out on another thread, and answered.

use std::time::Instant;

use lifeboard_protocol::event::Progress;
use lifeboard_protocol::policy::Writes;
use lifeboard_protocol::reply::Undone;
use lifeboard_protocol::{Event, Role};

use super::announcements;
use super::commands::{Commands, once_of};
use super::dispatch::Call;
use super::jobs::order;
use super::line::Payer;
use super::scheduler::{Running, SlowPart};
use super::task::{ReplyTo, Task};
use crate::budget::Purpose;
use crate::format::{BoardRow, Settlement};
use crate::game::{Answer, Author, Finish, Hold, Work};
use crate::refuse::Refusable;
use crate::room::input::{Input, Manner, Now, Request, Response, SessionId};
use crate::room::output::{Class, Output};
use crate::room::pace::pacer::Step;
use crate::room::people::sessions::Attendance;
use crate::room::publish::event_log::Audience;
use crate::room::room::Room;

/// As many as a client offers to put back.
const MAX_LOSSES: usize = 256;

impl Room {
    pub(in crate::room) fn enqueue(&mut self, id: SessionId, request: Box<Request>) {
        let session = self.people.sessions.get(id).filter(|session| session.attendance != Attendance::Gone);
        let Some(player) = session.map(|session| session.player) else { return };
        let is_allowed = self.people.sessions.may(id, request.task.policy().role);
        if let Request { task: Task::Command(command), reply_to: ReplyTo::Socket(None, permit), .. } =
            &*request
            && is_allowed
            && self.commands.scheduler.running(id).is_some()
            && self.people.sessions.is_connected(id)
            && self.run_out_of_turn(id, player, command)
        {
            self.outbox.outputs.extend(permit.number.map(|number| Output::Settled(id, number)));
            return;
        }
        self.interrupt_for(id, &request);
        self.commands.scheduler.push(id, self.people.sessions.payer_of(id), request);
    }

    /// Starts one command, if any can start, and returns whose it is.
    pub(in crate::room) fn start_next(&mut self, now: Now) -> Option<Payer> {
        let Commands { scheduler, replies, receipts, .. } = &mut self.commands;
        let (seq, sessions, persistence) = (self.game.seq(), &self.people.sessions, &mut self.persistence);
        let next = scheduler.next(|id, request| {
            let must_wait = (replies.is_backed_up(id) && sessions.is_connected(id))
                || once_of(sessions, id, request).is_some_and(|once| receipts.is_under_way(&once));
            !must_wait
                && (request.task.policy().writes == Writes::Nothing
                    || persistence.can_judge_write(now.instant, seq, sessions.payer_of(id)))
        });
        let (id, request) = next?;
        let payer = self.people.sessions.payer_of(id);
        self.commands.meter = Some((payer, now.instant));
        let once = once_of(&self.people.sessions, id, &request);
        let Request { task, manner: Manner { is_careful, .. }, reply_to } = *request;
        if let Some(once) = &once {
            if let Some(outcome) = self.commands.receipts.outcome_of(once) {
                self.repeat_answer(id, reply_to, outcome);
                return Some(payer);
            }
            self.commands.receipts.begin(once.clone());
        }
        let (policy, name, role) =
            (task.policy(), task.name(), self.people.sessions.role_of(id).unwrap_or(Role::Viewer));
        let announcement = announcements::of(&task, self.game.settings(), &self.people.roster);
        self.commands.scheduler.begin(
            id,
            Running {
                reply_to,
                policy,
                name,
                role,
                announcement,
                once,
                may_hold: task.may_hold(),
                slow: None,
            },
        );

        let player = self.people.sessions.get(id).map_or(0, |session| session.player);
        let author = Author {
            player,
            role,
            kind: name,
            is_careful,
            stroke: None,
            mends: None,
            spare_seed: self.seeds.word(),
        };
        let started =
            self.authorise(id).and_then(|()| self.dispatch(Call { session: id, author, now }, task));
        self.commands.see_off(&mut self.people, &mut self.outbox.outputs);
        match started {
            Ok(Some(work)) => self.proceed(now.instant, id, work),
            Ok(None) => self.hear_game(),
            Err(refusal) => self.complete(id, Err(refusal)),
        }
        self.interrupt_if_followed(id);
        Some(payer)
    }

    /// Answers a command that has been carried out before.
    fn repeat_answer(&mut self, id: SessionId, reply_to: ReplyTo, outcome: Settlement) {
        // The first one's change may still be on its way to the disk.
        let ticket = if self.persistence.is_working() { self.persistence.ticket_for_change() } else { 0 };
        let (answer, moment) = match outcome {
            Settlement::Done(moment) => {
                (Ok(Response::Plain(Box::new(Answer::with(|ack| ack.repeated(true))))), moment)
            }
            Settlement::NothingToTakeBack => {
                (Err(refusal!(NotFound, "you had nothing to take back")), (0, 0))
            }
        };
        self.commands.replies.push(id, reply_to, answer, moment, ticket);
        self.commands.scheduler.line_up(id);
    }

    /// Asked when a command starts, when roles change, and when its job is done.
    pub(super) fn authorise(&self, id: SessionId) -> Refusable<()> {
        let Some(running @ Running { policy, name, .. }) = self.commands.scheduler.running(id) else {
            return Ok(());
        };
        self.commands.deletion.check(name)?;
        match self.people.sessions.role_of(id) {
            None => Err(refusal!(Forbidden, "you no longer have access to this board")),
            Some(role) if !role.includes(policy.role) && self.game.settings().guests_watch => Err(refusal!(
                Forbidden,
                "`{name}` needs the role {}, and for now every guest is a {role}",
                policy.role
            )
            .role(policy.role)),
            Some(role) if !role.includes(policy.role) => {
                Err(refusal!(Forbidden, "`{name}` needs the role {}, and yours is {role}", policy.role)
                    .role(policy.role))
            }
            // An edit was worked out with the rights that its sender had then.
            Some(role) if running.writes() && !role.includes(running.role) => {
                Err(refusal!(Forbidden, "your role became {role} while `{name}` was under way")
                    .role(running.role))
            }
            Some(role) if running.writes() => {
                self.game.referee.check_allowed(name, role).and_then(|()| self.persistence.check_writable())
            }
            Some(_) => Ok(()),
        }
    }

    fn proceed(&mut self, now: Instant, id: SessionId, work: Work) {
        let payer = self.people.sessions.payer_of(id);
        match work {
            Work::Done(mut answer) => {
                answer.warn(self.game.bulletin.warning.take().map(Into::into));
                self.complete(id, Ok(Response::Plain(answer)));
            }
            Work::Edit(hold, prepare) => {
                debug_assert!(
                    hold == Hold::Nothing
                        || payer.is_host()
                        || self.commands.scheduler.running(id).is_some_and(|it| it.may_hold)
                );
                let priority = self.commands.scheduler.priority_of_edit(payer);
                let job = self.commands.add_slow_part((id, payer), now, Purpose::Editing, hold);
                let report = move |finish| Input::EditPrepared(id, finish);
                self.outbox.outputs.push(order(job, priority, prepare, report));
            }
            Work::Look(look) => {
                self.commands.add_slow_part((id, payer), now, Purpose::Looking, Hold::Nothing);
                self.commands.add_look(id, look, &self.outbox);
            }
            Work::LookAtSnapshot(look) => {
                self.commands.add_slow_part((id, payer), now, Purpose::Looking, Hold::Nothing);
                self.commands.snapshots.wait(id, look);
            }
        }
    }

    /// Starts the looks that can have a place, and a snapshot if they need one.
    pub(in crate::room) fn start_looks(&mut self, now: Instant) {
        if let Some((snapshot, looks)) = self.commands.snapshots.serve(now, self.game.present()) {
            for (id, look) in looks {
                match snapshot.clone() {
                    Ok(snapshot) => self.commands.add_look(id, |job| look(snapshot, job), &self.outbox),
                    Err(refusal) => self.complete(id, Err(refusal)),
                }
            }
        }
        let Commands { looks, scheduler, .. } = &mut self.commands;
        looks.start(now, &scheduler.line, &mut self.outbox.outputs);
    }

    pub(in crate::room) fn finish_look(
        &mut self,
        now: Instant,
        id: SessionId,
        response: Refusable<Response>,
    ) {
        if let Some((payer, since)) = self.commands.looks.end(id) {
            self.commands.scheduler.line.charge(payer, now - since);
        }
        self.complete(id, self.authorise(id).and(response));
    }

    pub(in crate::room) fn finish_edit(&mut self, now: Instant, id: SessionId, finish: Refusable<Finish>) {
        let Some(&SlowPart { ref job, payer, started_at, .. }) = self.commands.scheduler.slow_part(id) else {
            return;
        };
        let finish = self.authorise(id).and_then(|()| job.check_not_cancelled()).and(finish);
        self.commands.scheduler.line.charge(payer, now - started_at);
        self.commands.meter = Some((payer, now));
        match finish.and_then(|finish| finish(&mut self.game)) {
            Ok(work) => self.proceed(now, id, work),
            Err(refusal) => self.complete(id, Err(refusal)),
        }
    }

    fn stepped(&self, step: &Step) -> Response {
        let mut answer = Answer::with(|ack| ack.stepped(step.taken));
        answer.ack.ended = self.game.ending().cloned();
        Response::Plain(Box::new(answer))
    }

    pub(in crate::room) fn finish_steps(&mut self) {
        while let Some(step) = self.pacer.take_finished_step(self.game.is_proving()) {
            if self.pacer.steps().next().is_none() {
                self.game.come_to_rest();
            }
            self.complete(step.session, Ok(self.stepped(&step)));
        }
    }

    /// Ends every `step` where it is, because the room is closing or its storage has failed.
    pub(in crate::room) fn stop_steps(&mut self) {
        for step in self.pacer.take_all_steps() {
            let result = match step.taken {
                0 => Err(refusal!(Busy, "the board stopped before this step began")),
                _ => Ok(self.stepped(&step)),
            };
            self.complete(step.session, result);
        }
    }

    /// Ends the command that a session is running, and lets its next one start.
    fn complete(&mut self, id: SessionId, result: Refusable<Response>) {
        let Some(running) = self.commands.scheduler.finish(id) else { return };
        self.hear_game();
        if let Some(SlowPart { job, hold: Hold::GenerationsForRevert, .. }) = &running.slow {
            let (_, total) = job.progress();
            self.outbox.publisher.log(
                Class::Promised,
                Audience::Everyone,
                &Event::Progress(Progress::new(total, total)),
            );
        }
        let mut ticket = 0;
        if running.writes() && result.is_ok() {
            ticket = self.persistence.ticket_for_change();
            self.outbox.publisher.note_edit();
            self.announce_deed(id, running.name, running.announcement);
            if let Ok(Response::Plain(answer)) = &result
                && let Some(Undone { edit: Some(edit), restored, total, .. }) = answer.ack.undone
                && running.name == "undo"
                && restored == total
            {
                self.announce_mending(id, edit);
            }
        }
        let moment = (self.game.seq(), self.game.generation());
        let outcome = Settlement::of(running.name, &result, moment);
        let mut rows = running.once.map(|once| self.commands.settle(once, outcome)).unwrap_or_default();
        // Players can still talk while storage fails.
        if self.persistence.is_working() {
            if let Some(row) = self.people.chat.take_unsaved() {
                rows.put_board_row(BoardRow::Chat, row);
            }
            if !rows.is_empty() {
                ticket = self.persistence.ticket_for_rows(rows);
            }
        }
        self.commands.replies.push(id, running.reply_to, result, moment, ticket);
    }

    /// Tells the others of a command that has worked, if it has words or has removed anyone's work.
    fn announce_deed(&mut self, id: SessionId, command: &str, mut words: Option<String>) {
        let loss = self.game.bulletin.loss.take();
        words = words.or(self.game.bulletin.news.take());
        if let Some(loss) = &loss {
            self.commands.losses.drain(..self.commands.losses.len().saturating_sub(MAX_LOSSES));
            self.commands.losses.push(loss.seq);
            words = Some(announcements::with_loss(words, &loss.players, &self.people.roster));
        }
        if let Some(words) = words {
            let mut remark = self.people.remark_by(id, words).command(command.into());
            remark.loss = loss;
            self.outbox.tell_listeners(&Event::Activity(remark));
        }
    }

    /// Those who were offered their work back no longer need it.
    fn announce_mending(&mut self, id: SessionId, edit: u64) {
        if self.commands.losses.contains(&edit) {
            let remark = self.people.remark_by(id, "brought back the work that they had removed".into());
            self.outbox.tell_listeners(&Event::Activity(remark.command("undo".into()).mended(edit)));
        }
    }
}
