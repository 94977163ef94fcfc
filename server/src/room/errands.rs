//! Carrying out what sessions ask: each one's commands in order, and the sessions in turn.

use std::sync::Arc;
use std::time::{Duration, Instant};

use lifeboard_protocol::command::Subscribe;
use lifeboard_protocol::{Command, Refusal, Role};

use super::door::unix_time;
use super::session::{Doing, Link};
use super::{Errand, Message, ReplyTo, Room, SessionId, Task, social};
use crate::game::{Answer, Attachment, Finish, Game, Job, Sender, SlowPart, Source, Work, view_rect};
use crate::refuse::Refusable;
use crate::secret::{Digest, new_secret};

/// How long commands may keep the room from its generations and frames.
const TURN: Duration = Duration::from_millis(2);
/// How many slow jobs a board runs at once. More wait.
const MAX_JOBS: usize = 8;

enum Started {
    Work(Work),
    Steps(u64),
}

fn done() -> Refusable<Started> {
    answered(Answer::plain())
}

fn answered(answer: Answer) -> Refusable<Started> {
    Ok(Started::Work(Work::done(answer)))
}

fn forbidden(what: &str, needs: Role, role: Option<Role>) -> Refusal {
    match role {
        Some(role) => refusal!(Forbidden, "`{what}` needs the role {needs}, and yours is {role}"),
        None => refusal!(Forbidden, "you no longer have access to this board"),
    }
}

/// Whether a task may turn into a job on another thread.
fn may_be_slow(task: &Task) -> bool {
    use Command::*;
    match task {
        Task::Command(command) => matches!(
            command,
            Place(_)
                | Load(_)
                | Undo
                | Redo
                | Rewind(_)
                | StepBack(_)
                | Restore(_)
                | Peek(_)
                | Revert(_)
                | Census(_)
                | Overview(_)
                | Forecast(_)
        ),
        Task::Upload(..) | Task::Export { .. } | Task::Fork(_) => true,
        Task::Refused(_) | Task::Describe | Task::Prove(..) => false,
    }
}

impl Room {
    pub(super) fn enqueue(&mut self, id: SessionId, errand: Box<Errand>) {
        let Some(session) = self.sessions.get_mut(&id) else { return };
        if matches!(errand.task, Task::Command(Command::Cancel)) && session.may(Role::Host) {
            self.pace.cancel_revert();
        }
        // A pointer moves all through a long `step`. Queued, it would use up the quota that the `pause` needs.
        if let Errand {
            task: Task::Command(command @ Command::Cursor(cursor)),
            reply_to: ReplyTo::Socket(None, _),
        } = &*errand
            && session.doing.is_some()
            && session.may(command.required_role())
            && self.social.move_cursor(session.player, cursor.clone()).is_ok()
        {
            return;
        }
        session.queue.push_back(errand);
        self.line_up(id);
    }

    pub(super) fn line_up(&mut self, id: SessionId) {
        let session = self.sessions.get_mut(&id);
        if let Some(session) =
            session.filter(|session| !session.in_line && session.doing.is_none() && !session.queue.is_empty())
        {
            session.in_line = true;
            self.line.push_back(id);
        }
    }

    /// Gives the sessions that were waiting for the disk or for a job another try.
    pub(super) fn release_held(&mut self) {
        self.line.extend(self.held.drain(..));
    }

    pub(super) fn start_errands(&mut self) {
        let turn_ends = Instant::now() + TURN;
        while let Some(id) = self.line.pop_front() {
            self.start_next(id);
            if Instant::now() >= turn_ends {
                break;
            }
        }
    }

    fn start_next(&mut self, id: SessionId) {
        let Some(task) =
            self.sessions.get(&id).and_then(|session| session.queue.front()).map(|errand| &errand.task)
        else {
            self.sessions.entry(id).and_modify(|session| session.in_line = false);
            return;
        };
        let second_revert = matches!(task, Task::Command(Command::Revert(_))) && self.pace.revert().is_some();
        if task.writes() && self.must_wait_for_disk()
            || may_be_slow(task) && self.running_jobs >= MAX_JOBS
            || second_revert
        {
            return self.held.push(id);
        }
        let Some(session) = self.sessions.get_mut(&id) else { return };
        session.in_line = false;
        if session.link.as_ref().is_some_and(|link| link.mailbox.is_backed_up()) {
            return;
        }
        let Some(errand) = session.queue.pop_front() else { return };
        let Errand { task, reply_to } = *errand;
        let (needs, writes, role, allowed) =
            (task.required_role(), task.writes(), session.role, session.may(task.required_role()));
        let sender = Sender { player: session.player, kind: task.name(), luck: self.luck.word() };
        let news = social::news_of(&task, self.game.settings());
        session.doing = Some(Doing { reply_to, needs, writes, news, job: None });

        let started = match allowed {
            false => Err(forbidden(sender.kind, needs, role)),
            true if writes => self.check_writable().and_then(|()| self.start(id, sender, task)),
            true => self.start(id, sender, task),
        };
        match started {
            Ok(Started::Work(Work::Done(answer))) => self.complete(id, Ok(*answer)),
            Ok(Started::Work(Work::Slow(work))) => self.start_job(id, work, sender.kind == "revert"),
            Ok(Started::Steps(count)) => self.pace.add_step(id, count),
            Err(refusal) => self.complete(id, Err(refusal)),
        }
    }

    fn start(&mut self, id: SessionId, sender: Sender, task: Task) -> Refusable<Started> {
        match task {
            Task::Command(command) => self.start_command(id, sender, command),
            Task::Refused(refusal) => Err(refusal),
            Task::Upload(file, placement) => {
                self.game.bring_in(sender, Source::File(file), placement).map(Started::Work)
            }
            Task::Export { export, seq, area } => self.game.export(export, seq, area).map(Started::Work),
            Task::Fork(seq) => self.game.fork(seq).map(Started::Work),
            Task::Describe => {
                let mut info = self.board.info(
                    self.sessions.get(&id).and_then(|session| session.role).unwrap_or(Role::Viewer),
                    false,
                );
                (info.generation, info.population) = (self.game.generation(), self.game.population());
                answered(Answer::plain().attaching(Attachment::Info(Box::new(info))))
            }
            Task::Prove(..) => done(),
        }
    }

    fn start_command(&mut self, id: SessionId, sender: Sender, command: Command) -> Refusable<Started> {
        match command {
            Command::Sync | Command::Cancel => done(),
            Command::Pause => {
                self.pace.cut_steps_short();
                self.sessions.values_mut().for_each(super::Session::shorten_orphaned_steps);
                self.game.set_running(false);
                done()
            }
            Command::Resume => {
                self.game.check_room_to_run()?;
                self.game.set_running(true);
                done()
            }
            Command::Step(step) => {
                let count = Game::check_count(step.count)?;
                self.game.check_room_to_run()?;
                self.game.set_running(false);
                Ok(Started::Steps(count))
            }
            Command::View(area) => {
                let view = view_rect(area)?;
                self.change_link(id, |link| (link.view, link.fresh_start) = (view, true))
            }
            Command::Subscribe(Subscribe { notes, owners, presence, .. }) => self.change_link(id, |link| {
                link.fresh_start |= owners.is_some_and(|owners| owners != link.wants.owners);
                link.wants.notes = notes.unwrap_or(link.wants.notes);
                link.wants.owners = owners.unwrap_or(link.wants.owners);
                link.wants.presence = presence.unwrap_or(link.wants.presence);
            }),
            Command::Peek(peek) => {
                let link = self.link_of(id)?;
                let (view, owners) = (peek.area.map_or(Ok(link.view), view_rect)?, link.wants.owners);
                self.game.peek(peek.seq, view, owners).map(Started::Work)
            }
            Command::Records => answered(Answer::with(|ack| {
                ack.records(self.game.records(|player| self.roster.name_of(player)))
            })),
            Command::Invites => answered(Answer::with(|ack| ack.invites(self.roster.invitations()))),
            Command::Players => answered(Answer::with(|ack| ack.players(self.all_players()))),
            Command::Invite(invite) => {
                let token = new_secret();
                let invite = self.roster.invite(Digest::of(&token), invite.role, unix_time())?;
                self.review_sessions(None);
                answered(Answer::with(|ack| ack.token(token).invite(invite)))
            }
            Command::Revoke(revoke) => self.roster.revoke(revoke.invite).and_then(|()| self.reviewed()),
            Command::SetRole(wanted) => {
                self.roster.set_role(wanted.player, wanted.role).and_then(|()| self.reviewed())
            }
            Command::Remove(remove) if remove.player == sender.player => {
                Err(refusal!(Invalid, "you cannot remove yourself"))
            }
            Command::Remove(remove) => self.roster.remove(remove.player).and_then(|()| self.reviewed()),
            Command::Rename(rename) => self.rename(sender.player, &rename.name).and_then(|()| done()),
            Command::Chat(chat) => self.chat(sender.player, &chat.text).and_then(|()| done()),
            Command::Point(point) => self.point(sender.player, &point).and_then(|()| done()),
            Command::Cursor(cursor) => {
                self.link_of(id)?;
                self.social.move_cursor(sender.player, cursor).and_then(|()| done())
            }
            command => {
                let access = self.game.settings().access;
                let work = self.game.execute(sender, command)?;
                if self.game.settings().access != access {
                    self.review_sessions(None);
                }
                Ok(Started::Work(work))
            }
        }
    }

    fn reviewed(&mut self) -> Refusable<Started> {
        self.review_sessions(None);
        done()
    }

    fn link_of(&mut self, id: SessionId) -> Refusable<&mut Link> {
        link_in(&mut self.sessions, id)
    }

    fn change_link(&mut self, id: SessionId, change: impl FnOnce(&mut Link)) -> Refusable<Started> {
        let link = link_in(&mut self.sessions, id)?;
        let (lens, had_presence) = (link.lens(), link.wants.presence);
        change(link);
        self.publisher.watch(link.lens());
        self.publisher.unwatch(lens);
        self.social.change_audience(had_presence, link);
        self.replying.push(id);
        done()
    }

    fn start_job(&mut self, id: SessionId, work: SlowPart, is_revert: bool) {
        let job = Arc::new(Job::default());
        if let Some(session) = self.sessions.get_mut(&id) {
            session.doing.iter_mut().for_each(|doing| doing.job = Some(Arc::clone(&job)));
            if is_revert {
                self.pace.hold_for_revert(id, Arc::clone(&job));
                if session.has_queued(&Command::Cancel) {
                    job.cancel();
                }
            }
        }
        self.running_jobs += 1;
        let inbox = self.inbox.clone();
        self.board.context.runtime.spawn_blocking(move || {
            let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(&job)));
            let outcome = outcome.unwrap_or_else(|_| {
                Err(refusal!(Busy, "the server failed at this command, and changed nothing"))
            });
            drop(inbox.send(Message::JobDone(id, outcome)));
        });
    }

    pub(super) fn finish_job(&mut self, id: SessionId, finish: Refusable<Finish>) {
        self.running_jobs -= 1;
        self.release_held();
        self.end_revert_of(id);
        let Some(session) = self.sessions.get(&id) else { return };
        let Some(Doing { needs, writes, job: Some(job), .. }) = &session.doing else { return };
        let (writes, mut allowed) = (*writes, job.check());
        if !session.may(*needs) {
            allowed = Err(forbidden("this", *needs, session.role));
        }
        let result = if writes { self.check_writable() } else { Ok(()) }
            .and(allowed)
            .and(finish)
            .and_then(|finish| finish(&mut self.game));
        self.complete(id, result);
    }

    /// Refuses everything that has not been answered, because the room is closing.
    pub(super) fn abandon_errands(&mut self, refusal: &Refusal) {
        for id in self.sessions.keys().copied().collect::<Vec<_>>() {
            while let Some(session) = self.sessions.get_mut(&id) {
                let next = || session.queue.pop_front().map(|errand| errand.reply_to);
                let doing =
                    session.doing.take().inspect(|doing| doing.job.iter().for_each(|job| job.cancel()));
                let Some(reply_to) = doing.map(|doing| doing.reply_to).or_else(next) else { break };
                self.reply(id, reply_to, Err(refusal.clone()), false);
            }
        }
    }
}

fn link_in(
    sessions: &mut std::collections::BTreeMap<SessionId, super::Session>,
    id: SessionId,
) -> Refusable<&mut Link> {
    let link = sessions.get_mut(&id).and_then(|session| session.link.as_mut());
    link.ok_or_else(|| refusal!(Invalid, "this command works only over a WebSocket"))
}
