//! The room itself, and its turn: commands, then a slice of generations, then storing and publishing.

use std::sync::Arc;
use std::time::{Duration, Instant};

use lifeboard_engine::{Grid, Rng};
use lifeboard_protocol::event::{CloseReason, NewRun, SettingsChanged};
use lifeboard_protocol::{Event, PlayerId, Role};

use super::command::commands::Commands;
use super::command::jobs::order;
use super::command::line::{GUESTS_PLACES, Payer, Rank};
use super::input::{Input, Join, Loaded, Now, SessionId};
use super::match_clock::MatchClock;
use super::outbox::Outbox;
use super::output::{Class, Output, Priority};
use super::pace::cpu_share::CpuShare;
use super::pace::pacer::{Backlog, Conditions, Pacer};
use super::people::{people::People, presence::Presence, sessions::Sessions};
use super::persistence::{Persistence, storage_refusal};
use super::publish::event_log::Audience;
use super::publish::publisher::{NO_MEMORY_FOR_VIEWS, Publisher};
use super::publish::watcher::Layout;
use super::stats::Stats;
use crate::game::saving::Thoroughness;
use crate::game::{Game, Slice, Study};

/// How long commands may keep the room from its generations and frames.
const COMMAND_TIME: Duration = Duration::from_millis(2);

/// How far a turn has come. Each part is a call of its own, so that the time is fresh for the next.
#[derive(Clone, Copy)]
enum Phase {
    Between,
    /// `last` pays for sending out what the commands came to.
    Commands {
        until: Instant,
        last: Payer,
    },
    AfterCommands,
    Generations(Slice),
    AfterGenerations {
        started_at: Instant,
        generations: u64,
    },
    Closing,
}

/// What a room is told once.
pub(crate) struct Setup {
    pub name: String,
    /// For the seeds that commands leave out, and to tell this room from the board's earlier ones.
    pub seed: u64,
    pub unload_after: Duration,
    pub cpu_share: Arc<CpuShare>,
    pub stats: Arc<Stats>,
}

pub(crate) struct Room {
    pub(super) game: Game,
    pub(super) people: People,
    pub(super) commands: Commands,
    pub(super) pacer: Pacer,
    pub(super) match_clock: MatchClock,
    pub(super) persistence: Persistence,
    pub(super) outbox: Outbox,
    pub(super) seeds: Rng,
    pub(super) stats: Arc<Stats>,
    unload_after: Duration,
    phase: Phase,
    /// Something has come in since the last turn.
    pub(super) has_news: bool,
    pub(super) last_visited_at: Instant,
    /// Whether clients were last told that the run has ended, while the board is being reloaded.
    had_ended: bool,
    leaping_since: Option<Instant>,
}

impl Room {
    pub(crate) fn new(now: Now, setup: Setup, loaded: Loaded) -> Self {
        let (Setup { name, seed, unload_after, cpu_share, stats }, now) = (setup, now.instant);
        let Loaded { game, roster, mut chat, receipts, saver } = loaded;
        stats.owned.set(1);
        chat.room = seed;
        let (sessions, departures, presence) = (Sessions::default(), Vec::new(), Presence::new(now));
        let publisher = Publisher::new(now, game.present(), Layout::of(game.settings()));
        Self {
            people: People { roster, sessions, presence, chat, departures, stats: Arc::clone(&stats) },
            commands: Commands::new(now, receipts, game.limits().clone()),
            pacer: Pacer::new(now, cpu_share),
            match_clock: MatchClock::new(now),
            persistence: Persistence::new(now, saver),
            outbox: Outbox { board: name, publisher, outputs: Vec::new() },
            seeds: Rng::new(seed),
            game,
            stats,
            unload_after,
            phase: Phase::Between,
            has_news: true,
            last_visited_at: now,
            had_ended: false,
            leaping_since: None,
        }
    }

    /// What the driver must do, in order. Take it after every call.
    pub(crate) fn outputs(&mut self) -> std::vec::Drain<'_, Output> {
        self.outbox.outputs.drain(..)
    }

    /// Call only between turns.
    pub(crate) fn handle(&mut self, now: Now, input: Input) {
        self.has_news = true;
        self.read_meter(now.instant);
        if !self.people.sessions.is_empty() {
            self.last_visited_at = now.instant;
        }
        match input {
            Input::Join(id, join) => self.join(id, *join, now),
            Input::Visit(id, credentials, request) => {
                match self.people.visit(id, credentials, self.game.settings(), &mut self.outbox) {
                    Ok(()) => self.enqueue(id, request),
                    Err(refusal) => self
                        .outbox
                        .outputs
                        .extend([Output::Answer(id, Box::new(Err(refusal))), Output::Forget(id)]),
                }
            }
            Input::Request(id, request) => self.enqueue(id, request),
            Input::Leave(id) => self.people.leave(id, &mut self.outbox),
            Input::RepliesRead(id, bytes) => {
                self.commands.replies.note_read(id, bytes);
                self.commands.scheduler.release_held();
            }
            Input::ViewMoved(id, view) => self.outbox.publisher.relayed.note_view(id, view),
            Input::EditPrepared(id, finish) => self.finish_edit(now.instant, id, finish),
            Input::LookDone(id, response) => self.finish_look(now.instant, id, *response),
            Input::StudyDone(job, finding) => {
                self.game.learn(&job, finding);
                self.persistence.note_progress(false);
                self.hear_game();
                self.account_for_leap(now.instant);
            }
            Input::MoveFound(found) => self.finish_move(now.instant, found),
            Input::Stored(ticket) => self.note_stored(ticket),
            Input::WriteFailed(cause) => self.note_failure(now.instant, cause),
            Input::Reloaded(loaded) => self.go_back_to(now, *loaded),
        }
        self.commands.see_off(&mut self.people, &mut self.outbox.outputs);
    }

    fn join(&mut self, id: SessionId, join: Join, now: Now) {
        // One that resumes may remember a match that has gone.
        let must_hear = join.resumes || self.game.referee.current().is_some();
        self.people.join(id, join, now.since_1970.as_secs(), &self.game, &mut self.outbox);
        let Some(player) = self.people.sessions.get(id).map(|session| session.player) else { return };
        if must_hear {
            self.tell_player(player, &[id], now);
        }
        self.hand_out_plots(Some(player));
    }

    /// To one player, or to all who are here.
    pub(super) fn hand_out_plots(&mut self, player: Option<PlayerId>) {
        let sessions: Box<dyn Iterator<Item = _>> = match player {
            Some(player) => Box::new(self.people.sessions.of_player(player)),
            None => Box::new(self.people.sessions.iter()),
        };
        let guests = sessions
            .filter(|(_, it)| it.key().is_some() && matches!(it.role, Some(Role::Painter | Role::Editor)));
        if self.game.hand_out_plots(guests.map(|(_, session)| session.player)) {
            self.persistence.note_progress(true);
            self.hear_game();
        }
    }

    /// Passes on what the game has to say. Call it after anything that may have changed the game.
    pub(super) fn hear_game(&mut self) {
        for event in self.game.bulletin.take_events() {
            self.outbox.announce(event);
        }
        if self.game.bulletin.take_halt() {
            self.pacer.cut_steps_short(|_| true);
            self.persistence.note_progress(true);
        }
        while let Some(Study { job, work }) = self.game.take_study() {
            let awaited = Arc::clone(&job);
            self.outbox
                .outputs
                .push(order(job, Priority::Full, work, |finding| Input::StudyDone(awaited, finding)));
        }
    }

    fn read_meter(&mut self, now: Instant) {
        self.commands.read_meter(now);
        let holder = self.commands.scheduler.holder_of_generations();
        self.commands.scheduler.line.note_generations(self.pacer.backlog(now), holder);
    }

    /// A leap's time counts as the board's own.
    fn account_for_leap(&mut self, now: Instant) {
        if let Some(since) = self.leaping_since.take_if(|_| !self.game.is_leaping()) {
            self.stats.count_generations(0, now - since);
            self.pacer.rest(now, now - since, self.conditions());
        }
    }

    fn note_stored(&mut self, ticket: u64) {
        if self.persistence.note_stored(ticket) {
            self.stats.storage_failing.set(0);
            self.outbox.notify("The server can store changes again.".into());
        }
        self.commands.scheduler.release_held();
    }

    fn note_failure(&mut self, now: Instant, cause: String) {
        let is_closing = matches!(self.phase, Phase::Closing);
        self.commands.scheduler.release_held();
        self.stop_steps();
        let refusal = storage_refusal(&cause);
        if !self.persistence.note_failure(now, cause.clone(), is_closing) {
            return;
        }
        tracing::error!(
            board = self.outbox.board,
            "cannot store changes, so they are refused until this is put right: {cause}"
        );
        self.stats.storage_errors.add(1);
        self.stats.storage_failing.set(1);
        self.commands.replies.refuse_unstored(self.persistence.stored_ticket, &refusal);
        for (_, slow) in self.commands.scheduler.slow_parts().filter(|(running, _)| running.writes()) {
            slow.job.cancel();
        }
        if !is_closing {
            self.had_ended = self.game.ending().is_some();
            self.game.discard();
            self.outbox.outputs.push(Output::Reload);
        }
    }

    /// Goes on from what is stored, after a failed write.
    fn go_back_to(&mut self, now: Now, Loaded { game, roster, receipts, saver, .. }: Loaded) {
        let had_match = std::mem::replace(&mut self.game, game).referee.current().is_some();
        self.match_clock.forget();
        self.commands.receipts.go_back_to(receipts);
        let unstored = std::mem::replace(&mut self.people.roster, roster);
        self.people.roster.keep_newcomers_of(unstored);
        let cause = self.persistence.note_reloaded(now.instant, saver.unwrap_or_default());

        self.outbox.announce(Event::Settings(SettingsChanged::new(self.game.settings().clone())));
        self.outbox.announce(self.game.locks.event());
        self.outbox.announce(self.game.annotations_event());
        if had_match || self.game.referee.current().is_some() {
            self.tell_everyone(now);
        }
        if self.had_ended {
            self.outbox.announce(Event::NewRun(NewRun::new(self.game.seq())));
        }
        if let Some(ended) = self.game.ending() {
            self.outbox.announce(Event::Ended(ended.clone()));
        }
        self.outbox.notify(format!(
            "The server cannot store changes ({cause}). The board is held as it was last stored."
        ));
        self.people.review(None, self.game.settings(), &mut self.outbox);
    }

    fn conditions(&self) -> Conditions {
        let Self {
            game,
            persistence,
            commands: Commands { scheduler, .. },
            people: People { sessions, .. },
            ..
        } = self;
        let waits_for_storage = persistence.has_failed() || persistence.is_behind(game.seq());
        let holder = scheduler.holder_of_generations();
        Conditions {
            speed: if game.settings().running { game.settings().speed.per_second() } else { 0.0 },
            is_held: waits_for_storage
                || holder.is_some_and(|rank| rank < Rank::Painter)
                || game.is_proving(),
            is_delayed: holder == Some(Rank::Painter),
            is_leaping: game.is_leaping(),
            is_watched: sessions.has_audience(),
            has_ended: game.ending().is_some(),
            is_settled: game.is_settled(),
            moments_left: persistence.moments_left(game.seq()),
        }
    }

    /// The generations a second, if the board keeps that pace.
    pub(crate) fn pace(&self) -> Option<f64> {
        self.pacer.steady_speed(self.conditions())
    }

    /// When to take the next turn, if nothing comes in first. An idle room has no such time, and sleeps.
    pub(crate) fn deadline(&self, now: Instant) -> Option<Instant> {
        if self.persistence.is_reloading() {
            return None;
        }
        let deadlines = [
            self.has_news.then_some(now),
            self.commands.scheduler.deadline(now),
            self.pacer.deadline(self.conditions()),
            self.match_clock.deadline,
            self.commands.snapshots.deadline(),
            self.persistence.deadline(&self.game, &self.people.roster),
            self.people.presence.deadline(self.game.seq()),
            self.commands.progress.deadline(&self.commands.scheduler, &self.pacer),
            self.outbox.publisher.deadline(now, self.game.seq()),
        ];
        deadlines.into_iter().flatten().min()
    }

    /// When it may leave memory, if nobody comes first.
    pub(crate) fn unload_time(&self) -> Option<Instant> {
        let is_idle =
            self.people.sessions.is_empty() && !self.game.settings().running && self.persistence.is_working();
        // A match's clock must strike even if everyone has gone.
        (is_idle && self.match_clock.deadline.is_none()).then(|| self.last_visited_at + self.unload_after)
    }

    /// Takes one part of a turn. Returns whether the turn goes on.
    pub(crate) fn poll(&mut self, now: Now) -> bool {
        if self.persistence.is_reloading() {
            return false;
        }
        self.read_meter(now.instant);
        self.phase = match self.phase {
            Phase::Closing => return false,
            Phase::Between => {
                self.has_news = false;
                self.referee(now);
                self.start_command(now, now.instant + COMMAND_TIME, None)
            }
            Phase::Commands { until, last } => self.start_command(now, until, Some(last)),
            Phase::AfterCommands => self.plan(now.instant),
            Phase::Generations(slice) => self.advance(now.instant, slice),
            Phase::AfterGenerations { started_at, generations } => {
                let worked = now.instant - started_at;
                self.stats.count_generations(generations, worked);
                self.referee(now);
                self.finish_steps();
                self.pacer.rest(now.instant, worked, self.conditions());
                self.send_out(now.instant);
                Phase::Between
            }
        };
        self.game.limits().throttle.set(self.is_slowed_by_guests(now.instant));
        !matches!(self.phase, Phase::Between)
    }

    /// Whether a turn is at a point where it has just served its own connections.
    #[cfg(feature = "cluster")]
    pub(crate) fn has_sent_out(&self) -> bool {
        matches!(self.phase, Phase::Between | Phase::Generations(_))
    }

    /// A few threads of low priority do no harm to a board that needs only one core.
    fn is_slowed_by_guests(&self, now: Instant) -> bool {
        let scheduler = &self.commands.scheduler;
        self.pacer.backlog(now) >= Backlog::Standing
            && (self.game.life().grid().is_some_and(Grid::is_busy) || scheduler.guests_jobs() > GUESTS_PLACES)
            && scheduler.holder_of_generations().is_none()
    }

    fn advance(&mut self, now: Instant, slice: Slice) -> Phase {
        let Some(generations) = self.game.advance(slice) else {
            self.leaping_since = Some(now);
            self.pacer.begin_leap(now);
            self.hear_game();
            return Phase::Between;
        };
        self.pacer.account(generations);
        self.persistence.note_progress(false);
        self.hear_game();
        Phase::AfterGenerations { started_at: now, generations }
    }

    fn start_command(&mut self, now: Now, until: Instant, last: Option<Payer>) -> Phase {
        if now.instant < until
            && let Some(payer) = self.start_next(now)
        {
            return Phase::Commands {
                until,
                last: last.filter(|last| last.rank > payer.rank).unwrap_or(payer),
            };
        }
        self.hear_game();
        self.referee(now);
        self.finish_steps();
        // A generation of a large board takes a while, and neither the disk nor an ack should wait for it.
        self.send_out(now.instant);
        self.commands.meter = last.filter(|payer| !payer.is_host()).map(|payer| (payer, now.instant));
        if self.commands.meter.is_some() { Phase::AfterCommands } else { self.plan(now.instant) }
    }

    fn plan(&mut self, now: Instant) -> Phase {
        self.pacer.plan(now, self.conditions()).map_or(Phase::Between, Phase::Generations)
    }

    /// Stores, publishes and answers whatever is due.
    fn send_out(&mut self, now: Instant) {
        let pace = self.pace();
        self.outbox.publisher.note_pace(pace, self.game.present());
        if !self.people.sessions.is_empty() {
            self.last_visited_at = now;
        }
        self.persistence.save(now, &mut self.game, &mut self.people.roster, &mut self.outbox.outputs);
        self.start_looks(now);
        self.commands.progress.report_reverts(now, &self.commands.scheduler, &mut self.outbox.publisher);
        self.commands.progress.report_steps(now, &self.pacer, &self.people.roster, &mut self.outbox);
        if let Some(cursors) = self.people.presence.cursors_event(now) {
            self.outbox.publisher.log(Class::Presence, Audience::Presence, &cursors);
        }
        if let Some(players) = self.people.presence.due_for_listing(now, self.game.seq())
            && let Some(list) = self.people.presence.list_event(
                now,
                self.game.seq(),
                self.people.describe(&self.game, players),
            )
        {
            self.outbox.publisher.log(Class::PlayerList, Audience::Presence, &list);
        }
        while let Some(id) = self.outbox.publisher.watcher_to_shed(self.game.present()) {
            self.people.disconnect(id, CloseReason::TooSlow, NO_MEMORY_FOR_VIEWS, &mut self.outbox);
            self.commands.see_off(&mut self.people, &mut self.outbox.outputs);
        }
        self.outbox.publisher.broadcast(now, self.game.present(), &mut self.outbox.outputs);
        self.outbox.publisher.serve_awaiting(self.game.present(), &mut self.outbox.outputs);
        self.release_replies();
        self.stats.memory.set(self.game.life().memory());
    }

    fn release_replies(&mut self) {
        for released in self.commands.replies.release(self.persistence.stored_ticket) {
            let session = released.session;
            released.send(&mut self.outbox.publisher, self.game.present(), &mut self.outbox.outputs);
            self.commands.forget_if_finished(session, &mut self.people.sessions, &mut self.outbox.outputs);
        }
    }

    /// Stops taking turns, and makes the last write. Hand in what comes of that, then call [`Self::finish_closing`].
    pub(crate) fn begin_closing(&mut self, now: Instant, thoroughness: Thoroughness) {
        self.phase = Phase::Closing;
        self.match_clock.forget();
        self.stop_steps();
        self.persistence.save_for_good(
            now,
            &mut self.game,
            &mut self.people.roster,
            thoroughness,
            &mut self.outbox.outputs,
        );
    }

    /// Answers everything that is left. Returns whether all is stored.
    pub(crate) fn finish_closing(&mut self, now: Instant) -> bool {
        for (id, reply_to) in self.commands.scheduler.abandon_all() {
            let refusal = refusal!(Busy, "the board stopped before this command was done");
            self.commands.replies.push(id, reply_to, Err(refusal), (0, 0), 0);
        }
        self.commands.progress.report_steps(now, &self.pacer, &self.people.roster, &mut self.outbox);
        if self.persistence.is_reloading() {
            // The board is gone, and no picture of it would be true.
            self.outbox.publisher.remove_all();
        }
        self.outbox.publisher.broadcast_to_all(now, self.game.present(), &mut self.outbox.outputs);
        self.release_replies();
        !self.persistence.has_failed()
    }
}
