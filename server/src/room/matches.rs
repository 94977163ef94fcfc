//! A match's share of a room: its commands, its jobs, and telling everyone how it stands.

use std::sync::Arc;
use std::time::{Duration, Instant};

use lifeboard_protocol::convert::area_of;
use lifeboard_protocol::matches::{AddBot, MatchChanged, MatchGame, Phase, StartMatch};
use lifeboard_protocol::{Event, PlayerId, Role};
use rustc_hash::FxHashSet;

use super::command::jobs::order;
use super::input::{Input, Now, SessionId, Wants};
use super::outbox::Outbox;
use super::output::{Class, Priority};
use super::people::people::People;
use super::publish::event_log::Audience;
use super::room::Room;
use crate::budget::{Job, Purpose};
use crate::game::matches::{Move, News, Standings};
use crate::game::{Answer, Author, Work};
use crate::refuse::Refusable;

/// Scores and allowances are sent at most this often. The interval grows by its own length for so many players.
const NEWS_INTERVAL: Duration = Duration::from_millis(250);
const PLAYERS_PER_INTERVAL: usize = 200;
/// After a search the bots rest this many times as long as it took, so they use at most a quarter of a core.
const REST_PER_SEARCH: u32 = 3;
/// Bots stop playing territory when nobody has been here for this long.
const LONELY_AFTER: Duration = Duration::from_secs(60);
const RETRY_AFTER: Duration = Duration::from_secs(1);
const BOT_NAMES: [&str; 3] = ["Easy bot", "Bot", "Hard bot"];

fn event_for(standings: Option<&Standings<'_>>, player: PlayerId) -> Event {
    Event::Match(MatchChanged::new(standings.map(|standings| standings.seen_by(player))))
}

fn set_plays(id: SessionId, plays: bool, outbox: &mut Outbox) {
    if let Some((wants, _)) = outbox.publisher.interests(id).filter(|(wants, _)| wants.plays != plays) {
        outbox.publisher.change(id, Wants { plays, ..wants }, None);
    }
}

fn connections_of(player: PlayerId, people: &People) -> impl Iterator<Item = SessionId> {
    people.sessions.of_player(player).filter(|(_, session)| session.key().is_some()).map(|(id, _)| id)
}

impl Room {
    /// Does whatever the match is due. Call it before commands, and after anything that may have changed the match.
    pub(super) fn referee(&mut self, now: Now) {
        self.match_clock.deadline = None;
        if self.game.referee.current().is_some() && self.can_change() {
            self.keep_time(now);
            self.start_job(now.instant);
            self.hear_game();
        }
        let due = self.match_clock.told_at
            + NEWS_INTERVAL * (1 + self.match_clock.playing.len() / PLAYERS_PER_INTERVAL) as u32;
        match self.game.referee.news {
            Some(News::Scores) if now.instant < due => self.match_clock.wake_at(due),
            Some(news) => {
                self.persistence.note_progress(news == News::Phase);
                self.tell_everyone(now);
            }
            None => {}
        }
    }

    fn can_change(&self) -> bool {
        !self.persistence.has_failed() && !self.persistence.is_behind(self.game.seq())
    }

    fn keep_time(&mut self, now: Now) {
        let Some(current) = self.game.referee.current() else { return };
        let (sessions, clock) = (&self.people.sessions, &mut self.match_clock);
        let drawing =
            current.seats.iter().filter(|seat| current.phase == Phase::Drawing && seat.bot.is_none());
        for seat in drawing {
            // A request over HTTP counts as being here.
            let can_draw = sessions.of_player(seat.player).any(|(id, _)| sessions.may(id, Role::Painter));
            clock.note_presence(Some(seat.player), can_draw, now.instant);
        }
        if current.phase == Phase::Over && current.is_hosted && self.game.locks.is_empty() {
            clock.note_presence(
                None,
                sessions.iter().any(|(id, _)| sessions.may(id, Role::Host)),
                now.instant,
            );
            if clock.has_left(None, now.instant) {
                self.game.release_match();
            }
        }
        let has_left = |player| self.match_clock.has_left(Some(player), now.instant);
        if self.game.keep_time(now.since_1970, has_left).is_err() {
            self.match_clock.wake_at(now.instant + RETRY_AFTER);
        } else if let Some(deadline) = self.game.referee.current().and_then(|current| current.deadline) {
            self.match_clock.wake_at(now.instant + deadline.saturating_sub(now.since_1970));
        }
    }

    fn start_job(&mut self, now: Instant) {
        let is_endless = self.game.referee.current().is_some_and(|it| it.rules.game == MatchGame::Territory);
        if self.match_clock.job.is_some() || is_endless && now > self.last_visited_at + LONELY_AFTER {
            return;
        } else if now < self.match_clock.rests_until {
            return self.match_clock.wake_at(self.match_clock.rests_until);
        }
        let Some((purpose, work)) = self.game.next_move(&mut self.seeds) else { return };
        let job = Job::new(&self.game.limits().memory, purpose);
        self.match_clock.job = Some((Arc::clone(&job), now));
        let priority = if purpose == Purpose::Looking { Priority::Low } else { Priority::Full };
        self.outbox.outputs.push(order(job, priority, work, Input::MoveFound));
    }

    /// A move that is dropped or refused is looked for again.
    pub(super) fn finish_move(&mut self, now: Instant, found: Refusable<Move>) {
        let Some((job, began_at)) = self.match_clock.job.take() else { return };
        if job.purpose == Purpose::Looking {
            self.match_clock.rests_until = now + (now - began_at) * REST_PER_SEARCH;
        }
        if job.is_cancelled() || !self.can_change() {
            return;
        }
        if found.and_then(|found| self.game.make_move(found)).is_err() {
            self.match_clock.rests_until = self.match_clock.rests_until.max(now + RETRY_AFTER);
        }
        self.game.bulletin.loss = None;
        self.persistence.note_progress(true);
        self.outbox.publisher.note_edit();
    }

    pub(super) fn tell_everyone(&mut self, now: Now) {
        let Self { game, people, outbox, match_clock: clock, .. } = self;
        (game.referee.news, clock.told_at) = (None, now.instant);
        let standings = Standings::of(game, now.since_1970, |player| people.roster.name_of(player));
        let mut playing = FxHashSet::default();
        for seat in game.referee.current().into_iter().flat_map(|current| &current.seats) {
            for id in connections_of(seat.player, people) {
                set_plays(id, true, outbox);
                outbox.tell(id, Class::Promised, &event_for(standings.as_ref(), seat.player));
                playing.insert(id);
            }
        }
        for id in clock.playing.difference(&playing) {
            set_plays(*id, false, outbox);
        }
        clock.playing = playing;
        outbox.publisher.log(Class::Promised, Audience::Spectators, &event_for(standings.as_ref(), 0));
    }

    /// Tells these connections of one player at once.
    pub(super) fn tell_player(&mut self, player: PlayerId, connections: &[SessionId], now: Now) {
        let standings =
            Standings::of(&self.game, now.since_1970, |player| self.people.roster.name_of(player));
        let plays = self.game.referee.current().is_some_and(|current| current.seat_of(player).is_some());
        for id in connections {
            set_plays(*id, plays, &mut self.outbox);
            self.match_clock.playing.extend(plays.then_some(*id));
            self.outbox.tell(*id, Class::Promised, &event_for(standings.as_ref(), player));
        }
    }

    /// For a player's own command, whose effect they must hear of before its ack.
    pub(super) fn acknowledge_move(&mut self, player: PlayerId, answer: Answer, now: Now) -> Work {
        self.referee(now);
        if self.game.referee.news.is_some() {
            self.tell_player(player, &Vec::from_iter(connections_of(player, &self.people)), now);
        }
        Work::done(answer)
    }

    pub(super) fn describe_match(&self, player: PlayerId, now: Now) -> Answer {
        let standings =
            Standings::of(&self.game, now.since_1970, |player| self.people.roster.name_of(player));
        Answer::with(|ack| ack.r#match(standings.map(|standings| standings.seen_by(player))))
    }

    pub(super) fn start_match(&mut self, author: Author, wanted: &StartMatch, now: Now) -> Refusable<Work> {
        self.game.start_match(author, wanted, |player| self.people.presence.connections_of(player) > 0)?;
        self.match_clock.forget();
        // Ending them must not pass the new match's activity off as theirs.
        let loss = self.game.bulletin.loss.take();
        self.stop_steps();
        self.game.bulletin.loss = loss;
        Ok(self.acknowledge_move(author.player, Answer::plain(), now))
    }

    pub(super) fn end_match(&mut self, author: Author, now: Now) -> Refusable<Work> {
        let going_back = self.game.end_match(author)?;
        self.match_clock.forget();
        self.pacer.cut_steps_short(|_| true);
        let done = self.acknowledge_move(author.player, Answer::plain(), now);
        Ok(going_back.unwrap_or(done))
    }

    pub(super) fn join_match(&mut self, player: PlayerId, now: Now) -> Refusable<Work> {
        let mut answer = Answer::plain();
        answer.ack.plot = self.game.join_match(player, None)?.map(area_of);
        Ok(self.acknowledge_move(player, answer, now))
    }

    pub(super) fn add_bot(&mut self, author: Author, wanted: &AddBot, now: Now) -> Refusable<Work> {
        let level = wanted.level.unwrap_or(2);
        self.game.check_free_seat(Some(level))?;
        let is_seated = |player| self.game.referee.current().is_some_and(|it| it.seat_of(player).is_some());
        let People { roster, presence, .. } = &mut self.people;
        let bot = roster.spare_bot(is_seated)?;
        let name = BOT_NAMES[usize::from(level - 1)].into();
        roster.give_name(bot, Some(name), false, |other| {
            is_seated(other) || presence.connections_of(other) > 0
        })?;
        self.game.join_match(bot, Some(level))?;
        Ok(self.acknowledge_move(author.player, Answer::with(|ack| ack.bot(bot)), now))
    }
}
