//! What each task does.

use lifeboard_protocol::command::Step;
use lifeboard_protocol::event::{Bringing, Pointing};
use lifeboard_protocol::http::BoardInfo;
use lifeboard_protocol::{Command, Event, PlayerId, Role, population_fields};

use super::task::Task;
use crate::access::{check_name, new_secret};
use crate::format::{Digest, Terms};
use crate::game::edit::edits::{self, Revisit};
use crate::game::edit::{annotate, preset, reclaim, revert};
use crate::game::import::source::{self, Placement, Source};
use crate::game::query::{census, export, forecast, fork, lanes, plot_files, queries};
use crate::game::{
    Answer, Attachment, Author, LoadOptions, Moment, PlaceOptions, Work, archive, check, matches,
};
use crate::refuse::Refusable;
use crate::room::input::{Now, SessionId};
use crate::room::people::sessions::Session;
use crate::room::room::Room;

/// A task that is being started.
#[derive(Clone, Copy)]
pub(crate) struct Call {
    pub session: SessionId,
    pub author: Author,
    pub now: Now,
}

impl Room {
    /// `None` is a `step`, which the pacer answers.
    pub(super) fn dispatch(&mut self, call: Call, task: Task) -> Refusable<Option<Work>> {
        let work = match task {
            Task::Command(command) => return self.dispatch_command(call, command),
            Task::Refused(refusal) => return Err(refusal),
            Task::Upload(file, placement) => {
                source::bring_in(&mut self.game, call.author, Source::File(file), placement)?
            }
            Task::Export { export, seq, area } => export::export(&self.game, export, seq, area)?,
            Task::PlotFiles => {
                plot_files::plot_files(&self.game, |player| self.people.roster.name_of(player))?
            }
            Task::Archive => archive::write(&self.game, self.people.roster.names()),
            Task::Fork(moment) => {
                let is_guest = |player| self.people.roster.get(player).is_ok_and(|it| !it.was_host);
                fork::fork(&self.game, moment, call.author.role, is_guest)?
            }
            Task::HoldForDeletion(since) => self.hold_for_deletion(since, call.now.instant)?,
            Task::Describe => Work::done(self.describe(call.session)),
            Task::CheckRole(..) => Work::acknowledged(),
        };
        Ok(Some(work))
    }

    fn dispatch_command(&mut self, call: Call, command: Command) -> Refusable<Option<Work>> {
        let (game, author, player) = (&mut self.game, call.author, call.author.player);
        let done = |()| Work::acknowledged();
        let work = match command {
            Command::Step(step) => return self.start_step(call, &step).map(|()| None),
            Command::Paint(stroke) => edits::paint(game, author, &stroke),
            Command::Erase(stroke) => edits::erase(game, author, &stroke),
            Command::Fill(fill) => edits::fill(game, author, &fill),
            Command::Clear => edits::clear(game, author),
            Command::Randomize(wanted) => edits::randomize(game, author, &wanted),
            Command::NewGame(wanted) => preset::new_game(game, author, &wanted),
            Command::Retry(retry) => edits::retry(game, author, retry.record),
            Command::Reset => edits::reset(game, author),
            Command::Mark(wanted) => annotate::mark(game, author, &wanted),
            Command::Label(wanted) => annotate::label(game, author, &wanted),
            Command::SetAbout(wanted) => annotate::set_about(game, author, wanted),
            Command::Place(place) => {
                let placement = Placement::Add(PlaceOptions::from(&place));
                source::bring_in(game, author, Source::choose(place.pattern, place.name)?, placement)
            }
            Command::Load(load) => {
                let placement =
                    Placement::Replace(LoadOptions { grow: load.grow, unbounded: load.unbounded });
                source::bring_in(game, author, Source::choose(load.pattern, load.name)?, placement)
            }
            Command::Configure(wanted) => {
                let work = edits::configure(game, author, &wanted)?;
                if wanted.access.is_some() || wanted.shared.is_some() || wanted.guests_watch.is_some() {
                    self.reviewed();
                }
                Ok(work)
            }

            Command::Undo => edits::revisit(game, author, Revisit::Undo),
            Command::Redo => edits::revisit(game, author, Revisit::Redo),
            Command::Rewind(rewind) => edits::revisit(game, author, Revisit::Rewind(rewind.seq)),
            Command::StepBack(step) => edits::revisit(game, author, Revisit::StepBack(step.count)),
            Command::Restore(restore) => edits::revisit(game, author, Revisit::Restore(restore)),
            Command::Grow(wanted) => edits::revisit(game, author, Revisit::Grow(wanted)),
            Command::Reclaim(wanted) => reclaim::start(game, author, wanted.seq),
            Command::Revert(wanted) => revert::start(game, author, &wanted),
            Command::NameMoment(wanted) => game.name_moment(&wanted.name, wanted.seq).map(done),
            Command::UnnameMoment(wanted) => game.unname_moment(wanted.seq).map(done),

            Command::Lock(wanted) => {
                let players = wanted.players.unwrap_or_default();
                for player in &players {
                    self.people.roster.get(*player)?;
                }
                let lock = game.lock(wanted.area, players)?;
                Ok(Work::done(Answer::with(|ack| ack.lock(lock))))
            }
            Command::Unlock(wanted) => game.unlock(wanted.lock).map(done),
            Command::Locks => Ok(Work::done(Answer::with(|ack| ack.locks(game.locks.all().to_vec())))),

            Command::Plots(wanted) => game.lay_out_plots(&wanted).map(|()| self.reviewed()),
            Command::AssignPlot(wanted) => {
                wanted.player.map(|player| self.people.roster.get(player)).transpose()?;
                if wanted.player.is_some_and(|player| self.people.roster.is_removed(player)) {
                    return Err(refusal!(Invalid, "player: they have been removed from this board"));
                }
                game.assign_plot(wanted.lock, wanted.player).map(done)
            }

            Command::StartMatch(wanted) => self.start_match(author, &wanted, call.now),
            Command::EndMatch => self.end_match(author, call.now),
            Command::JoinMatch => self.join_match(player, call.now),
            Command::AddBot(wanted) => self.add_bot(author, &wanted, call.now),
            Command::Enter(entry) => game
                .enter(player, &entry.cells)
                .map(|()| self.acknowledge_move(player, Answer::plain(), call.now)),
            Command::Ready => {
                game.ready(player).map(|()| self.acknowledge_move(player, Answer::plain(), call.now))
            }
            Command::Match => Ok(Work::done(self.describe_match(player, call.now))),
            Command::TryEntry => matches::try_entry(game, player),
            Command::ReplayMatch(wanted) => matches::replay_match(game, wanted.player),

            Command::Pause => Ok(self.pause()),
            Command::Resume => {
                game.check_room_to_run()?;
                game.set_running(true);
                Ok(Work::acknowledged())
            }
            // A `cancel` acts as it arrives, ahead of its turn.
            Command::Sync | Command::Cancel => Ok(Work::acknowledged()),

            Command::Inspect(point) => queries::inspect(game, point.x, point.y).map(Work::done),
            Command::Timeline => Ok(Work::done(queries::timeline(game))),
            Command::Bounds => queries::bounds(Moment::of(game, None)?),
            Command::Census(census) => census::census(game, census.area),
            Command::Identify(wanted) => census::identify(game, wanted.area),
            Command::Lanes(wanted) => lanes::near(game, &wanted),
            Command::Envelope(wanted) => forecast::envelope(game, &wanted),
            Command::Annotations(wanted) => annotate::list(game, wanted.seq),
            Command::Overview(wanted) => queries::overview(Moment::of(game, wanted.seq)?, &wanted),
            Command::Forecast(wanted) => forecast::forecast(game, &wanted),
            Command::Library => Ok(Work::done(Answer::with(|ack| ack.library(source::library(""))))),
            Command::Records => {
                let records = game.records.list(game.life(), |player| self.people.roster.name_of(player));
                Ok(Work::done(Answer::with(|ack| ack.records(records))))
            }
            Command::Peek(peek) => {
                let (_, view) = self.interests(call.session)?;
                queries::peek(&self.game, peek.seq, peek.area.map_or(Ok(view), check::view_rect)?)
            }
            Command::View(area) => self.change_view(call.session, check::view_rect(area)?).map(done),
            Command::Resync => self.resync(call.session).map(done),
            Command::Subscribe(wanted) => self.subscribe(call.session, &wanted).map(done),

            Command::Invite(invite) => {
                let token = new_secret();
                let invite = self
                    .people
                    .roster
                    .invite(Digest::of(&token), Terms::of(&invite, call.now.since_1970)?)?;
                self.people.share_guest_list(&mut self.outbox);
                Ok(Work::done(Answer::with(|ack| ack.token(token).invite(invite))))
            }
            Command::Invites => Ok(Work::done(Answer::with(|ack| {
                ack.invites(self.people.roster.invites().list(call.now.since_1970))
            }))),
            Command::Revoke(revoke) if revoke.keep_guests == Some(true) => {
                self.people.roster.close_invitation(revoke.invite).map(|()| self.reviewed())
            }
            Command::Revoke(revoke) => self.people.roster.revoke(revoke.invite).map(|()| self.reviewed()),
            Command::SetRole(wanted) => self
                .people
                .roster
                .set_role(wanted.player, wanted.role, game.settings().access)
                .map(|()| self.reviewed()),
            Command::Remove(remove) if remove.player == player => {
                Err(refusal!(Invalid, "you cannot remove yourself"))
            }
            Command::Remove(remove) => self.remove(remove.player, call.now),

            Command::Players => {
                Ok(Work::done(Answer::with(|ack| ack.players(self.people.describe_all(&self.game)))))
            }
            Command::Rename(wanted) => self.rename(author, &wanted.name).map(done),
            Command::Chat(chat) => {
                let line = self
                    .people
                    .chat
                    .add(self.people.remark_by(call.session, chat.text), call.now.since_1970)?;
                self.outbox.tell_listeners(&line);
                Ok(Work::acknowledged())
            }
            Command::ClearChat => {
                self.people.chat.clear();
                Ok(Work::acknowledged())
            }
            Command::ClearRecords => {
                game.clear_records();
                Ok(Work::acknowledged())
            }
            Command::Point(point) => {
                let (x, y) = check::cell(point.x, point.y, game.life().space())?;
                self.outbox.tell_listeners(&Event::Point(Pointing::new(
                    player,
                    self.people.roster.name_of(player),
                    x,
                    y,
                )));
                Ok(Work::acknowledged())
            }
            Command::Bring(area) => {
                check::parts(area, game.life().space())?;
                self.outbox.tell_listeners(&Event::Bring(Bringing::new(
                    player,
                    self.people.roster.name_of(player),
                    area,
                )));
                Ok(Work::acknowledged())
            }
            Command::Cursor(cursor) => {
                self.interests(call.session)?;
                self.move_cursor(player, call.session, cursor).map(done)
            }
        };
        work.map(Some)
    }

    fn start_step(&mut self, call: Call, step: &Step) -> Refusable<()> {
        let count = check::count(step.count)?;
        self.game.check_room_to_run()?;
        let left = self.game.last_generation() - self.game.generation();
        if count > left && self.game.settings().is_endless() {
            return Err(refusal!(
                TooLarge,
                "count: this board's last generation is 2^50, which is {left} from here"
            ));
        }
        self.game.set_running(false);
        self.pacer.add_step(call.now.instant, call.session, call.author, count);
        Ok(())
    }

    fn pause(&mut self) -> Work {
        self.pacer.cut_steps_short(|_| true);
        self.commands.scheduler.shorten_steps(|id| !self.people.sessions.is_connected(id));
        self.game.set_running(false);
        self.game.come_to_rest();
        Work::acknowledged()
    }

    /// A bot only leaves the match: it may be wanted for another.
    fn remove(&mut self, player: PlayerId, now: Now) -> Refusable<Work> {
        if self.game.unseat(player)?.is_none_or(|seat| seat.bot.is_none()) {
            self.people.roster.remove(player)?;
        }
        self.game.take_plot_from(player)?;
        let work = self.reviewed();
        self.referee(now);
        Ok(work)
    }

    fn reviewed(&mut self) -> Work {
        self.people.review(None, self.game.settings(), &mut self.outbox);
        self.stop_what_is_forbidden();
        self.hand_out_plots(None);
        Work::acknowledged()
    }

    fn rename(&mut self, author: Author, name: &str) -> Refusable<()> {
        let name = check_name(name)?.ok_or_else(|| refusal!(Invalid, "name: a name cannot be blank"))?;
        self.people.give_name(
            author.player,
            Some(name),
            author.is_host(),
            self.game.settings(),
            &mut self.outbox,
        )?;
        self.people.review(Some(author.player), self.game.settings(), &mut self.outbox);
        self.game.referee.note_rename();
        Ok(())
    }

    fn describe(&self, id: SessionId) -> Answer {
        let (game, role) = (&self.game, self.people.sessions.role_of(id).unwrap_or(Role::Viewer));
        let (name, players) = (self.outbox.board.clone(), self.people.presence.online().len() as u32);
        let (population, population_text) = population_fields(game.life().population());
        let mut info =
            BoardInfo::new(name, game.settings().clone(), game.generation(), population, players, role);
        info.population_text = population_text;
        info.stepping = self.commands.progress.stepping().cloned();
        if let Some(Session { credentials, .. }) = self.people.sessions.get(id) {
            info.invitation = self.people.roster.invites().describe_to(credentials);
            info.invited_as = info.invitation.as_ref().map(|invitation| invitation.role);
            info.admin = credentials.is_admin.then_some(true);
        }
        Answer::plain().attaching(Attachment::Info(Box::new(info)))
    }
}
