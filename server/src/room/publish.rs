//! Giving connections the newest frame and the events that go with it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use lifeboard_engine::{Rect, TileKey};
use lifeboard_protocol::Event;
use rustc_hash::FxHashMap;

use super::session::Link;
use super::{Class, Room};
use crate::game::Game;
use crate::wire::{Frame, Lens, Picture, event_frame};

const FRAME_INTERVAL: Duration = Duration::from_micros(16_667);
/// A crowd gets fewer frames rather than late ones: each connection adds this much to the least interval.
const INTERVAL_PER_CONNECTION: Duration = Duration::from_micros(14);
/// Up to this interval, which still shows each generation at 30 a second, it adds twice as much, to save CPU.
const THRIFTY_INTERVAL: Duration = Duration::from_micros(28_500);
/// A crowd is served in waves spread over the interval, each with a fresh frame. Otherwise the last in line would
/// get a frame that had aged while all the others were written.
const CONNECTIONS_PER_WAVE: usize = 400;
const MAX_WAVES: u32 = 4;
/// After a quiet spell, this many edits in a row may each be sent at once.
const EDIT_BURST: u32 = 256;
/// Past this many events between two frames, those that may be missed are.
const MAX_LOG_FOR_EXTRAS: usize = 8_192;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Audience {
    Everyone,
    Notes,
    Presence,
}

/// A broadcast that has not reached everyone yet.
struct Round {
    waves: u32,
    next_wave: u32,
    /// How much of the log everyone will have been given by the last wave.
    log_length: usize,
}

pub(super) struct Publisher {
    /// The events that some connection may still lack.
    log: Vec<(Class, Audience, Bytes)>,
    /// How many connections watch each rectangle of tiles, and how many of them want owners.
    spans: FxHashMap<Rect, usize>,
    owner_watchers: usize,
    /// Every watched tile of the board, in reading order; `None` when that must be worked out again.
    watched: Option<Vec<TileKey>>,
    frame: Option<Arc<Frame>>,
    frame_is_stale: bool,
    size: (u32, u32),
    round: Option<Round>,
    /// Of the first wave of the latest broadcast.
    broadcast_seq: u64,
    broadcast_at: Instant,
    has_edit: bool,
    /// When the allowance of frames sent early for edits will be whole again.
    burst_repaid_at: Instant,
}

impl Publisher {
    pub(super) fn new(game: &Game, now: Instant) -> Self {
        Self {
            log: Vec::new(),
            spans: FxHashMap::default(),
            owner_watchers: 0,
            watched: None,
            frame: None,
            frame_is_stale: true,
            size: (game.settings().width, game.settings().height),
            round: None,
            broadcast_seq: game.seq(),
            broadcast_at: now,
            has_edit: false,
            burst_repaid_at: now,
        }
    }

    pub(super) fn watch(&mut self, lens: Lens) {
        let watchers = self.spans.entry(lens.span).or_default();
        *watchers += 1;
        self.owner_watchers += usize::from(lens.owners);
        self.frame_is_stale |= *watchers == 1 || lens.owners && self.owner_watchers == 1;
        if *watchers == 1 {
            self.watched = None;
        }
    }

    pub(super) fn unwatch(&mut self, lens: Lens) {
        self.owner_watchers -= usize::from(lens.owners);
        self.spans.entry(lens.span).and_modify(|watchers| *watchers -= 1);
        if self.spans.get(&lens.span) == Some(&0) {
            self.spans.remove(&lens.span);
            self.watched = None;
        }
        if self.spans.is_empty() {
            self.frame = None;
        }
    }

    pub(super) fn note_edit(&mut self) {
        self.has_edit = true;
    }

    pub(super) fn log(&mut self, class: Class, audience: Audience, event: &Event) {
        if !self.spans.is_empty() && (class != Class::Extra || self.log.len() < MAX_LOG_FOR_EXTRAS) {
            self.log.push((class, audience, event_frame(event)));
        }
    }

    fn begin_round(&mut self, waves: u32, seq: u64) -> Round {
        let now = Instant::now();
        if std::mem::take(&mut self.has_edit) {
            let repaid_at = self.burst_repaid_at.max(now) + FRAME_INTERVAL;
            self.burst_repaid_at = repaid_at.min(now + FRAME_INTERVAL * (EDIT_BURST + 1));
        }
        (self.broadcast_seq, self.broadcast_at) = (seq, now);
        Round { waves, next_wave: 0, log_length: self.log.len() }
    }

    /// The present, for every watched tile. A connection's cost follows its view because nothing else is copied.
    fn frame(&mut self, game: &Game) -> Arc<Frame> {
        if let Some(frame) =
            self.frame.as_ref().filter(|frame| frame.picture.seq == game.seq() && !self.frame_is_stale)
        {
            return Arc::clone(frame);
        }
        let board = game.grid().shape().rect().in_tiles();
        let watched = self
            .watched
            .get_or_insert_with(|| tiles_in_any(self.spans.keys().map(|span| span.intersection(board))));
        let (moment, previous) = (
            [game.seq(), game.generation(), game.population()],
            self.frame.as_ref().map(|frame| &*frame.picture),
        );
        let picture =
            Picture::take(game.grid(), watched.iter().copied(), moment, self.owner_watchers > 0, previous);
        self.frame_is_stale = false;
        Arc::clone(self.frame.insert(Arc::new(Frame::new(picture))))
    }

    /// Gives a connection what it lacks. Returns whether that was anything, and whether it replaced an unread frame.
    fn deliver(&mut self, link: &mut Link, game: &Game) -> (bool, bool) {
        let needs_frame = link.fresh_start || link.seq != game.seq();
        let frame = needs_frame.then(|| self.frame(game));
        let (mut mail, mut delivered) = (link.mailbox.open(), needs_frame);
        for (class, audience, message) in
            &self.log[std::mem::replace(&mut link.log_position, self.log.len())..]
        {
            let wanted = match audience {
                Audience::Everyone => true,
                Audience::Notes => link.wants.notes,
                Audience::Presence => link.wants.presence,
            };
            if wanted {
                mail.add(*class, message);
                delivered = true;
            }
        }
        let skipped = frame.is_some_and(|frame| mail.frame.replace((frame, link.lens())).is_some());
        mail.fresh_start |= std::mem::take(&mut link.fresh_start);
        link.seq = game.seq();
        (delivered, skipped)
    }
}

/// The tiles in any of these rectangles of tiles, in reading order.
fn tiles_in_any(spans: impl Iterator<Item = Rect>) -> Vec<TileKey> {
    let mut rows: Vec<_> =
        spans.flat_map(|span| (span.y..span.bottom()).map(move |y| (y, span.x, span.right()))).collect();
    rows.sort_unstable();
    let mut keys: Vec<TileKey> = Vec::new();
    for (y, from, to) in rows {
        let from = keys.last().filter(|last| last.y == y).map_or(from, |last| from.max(last.x + 1));
        keys.extend((from..to).map(|x| TileKey { x, y }));
    }
    keys
}

impl Room {
    /// How much of the log a connection that joins now has no need of.
    pub(super) fn log_length(&mut self) -> usize {
        self.log_game_events();
        self.publisher.log.len()
    }

    pub(super) fn log_game_events(&mut self) {
        for event in std::mem::take(&mut self.game.events) {
            let (class, audience) = match &event {
                Event::Settings(changed) => {
                    self.note_settings(&changed.settings);
                    (Class::BeforeFrame, Audience::Everyone)
                }
                Event::Notes(_) => (Class::Extra, Audience::Notes),
                Event::Spark(_) => (Class::Extra, Audience::Everyone),
                Event::Notice(notice) => {
                    tracing::warn!(board = self.board.name, "{}", notice.message);
                    (Class::Promised, Audience::Everyone)
                }
                _ => (Class::Promised, Audience::Everyone),
            };
            self.publisher.log(class, audience, &event);
        }
    }

    fn note_settings(&mut self, settings: &lifeboard_protocol::Settings) {
        self.board.set_gate(settings, None);
        let size = (settings.width, settings.height);
        if std::mem::replace(&mut self.publisher.size, size) != size {
            (self.publisher.watched, self.publisher.frame_is_stale) = (None, true);
            self.sessions
                .values_mut()
                .filter_map(|session| session.link.as_mut())
                .for_each(|link| link.fresh_start = true);
        }
    }

    pub(super) fn next_broadcast(&self) -> Option<Instant> {
        let publisher = &self.publisher;
        let needed = INTERVAL_PER_CONNECTION * self.social.attendance().1 as u32;
        let crowd_interval = needed.max(THRIFTY_INTERVAL.min(needed * 2));
        if let Some(round) = &publisher.round {
            return Some(publisher.broadcast_at + crowd_interval * round.next_wave / round.waves);
        }
        if publisher.log.is_empty()
            && (publisher.spans.is_empty() || publisher.broadcast_seq == self.game.seq())
        {
            return None;
        }
        let may_go_early =
            publisher.has_edit && publisher.burst_repaid_at < Instant::now() + FRAME_INTERVAL * EDIT_BURST;
        Some(
            publisher.broadcast_at
                + if may_go_early { crowd_interval } else { crowd_interval.max(FRAME_INTERVAL) },
        )
    }

    pub(super) fn publish(&mut self) {
        if self.next_broadcast().is_some_and(|time| time <= Instant::now()) {
            self.send_wave();
        } else {
            self.send_replies();
        }
        self.board.stats.set_memory(self.game.grid().memory());
    }

    /// A connection that waits for a reply, or has just come, gets its frame at once.
    fn send_replies(&mut self) {
        let (stored, mut replying) = (self.keeping.stored_ticket(), std::mem::take(&mut self.replying));
        replying.sort_unstable();
        replying.dedup();
        for id in replying {
            let Some(session) = self.sessions.get_mut(&id) else { continue };
            let is_awaited = session.has_message_ready(stored);
            if let Some(link) = session.link.as_mut().filter(|link| is_awaited || link.fresh_start) {
                self.publisher.deliver(link, &self.game);
            }
            session.release_replies(stored);
            session
                .link
                .iter()
                .filter(|link| link.mailbox.open().has_news())
                .for_each(|link| link.mailbox.ring());
            if session.replies.is_empty() { self.forget_if_finished(id) } else { self.replying.push(id) }
        }
    }

    /// Gives everyone everything, at once.
    pub(super) fn broadcast_now(&mut self) {
        self.publisher.round = Some(self.publisher.begin_round(1, self.game.seq()));
        self.send_wave();
    }

    fn send_wave(&mut self) {
        let waves = self.social.attendance().1.div_ceil(CONNECTIONS_PER_WAVE) as u32;
        let round = self.publisher.round.take();
        let mut round =
            round.unwrap_or_else(|| self.publisher.begin_round(waves.clamp(1, MAX_WAVES), self.game.seq()));
        let (mut to_ring, mut skipped) = (Vec::new(), 0);
        let wave = self
            .sessions
            .iter_mut()
            .filter(|(id, _)| *id % u64::from(round.waves) == u64::from(round.next_wave));
        for link in wave.filter_map(|(_, session)| session.link.as_mut()) {
            let (delivered, replaced) = self.publisher.deliver(link, &self.game);
            to_ring.extend(delivered.then(|| Arc::clone(&link.mailbox)));
            skipped += u64::from(replaced);
        }
        round.next_wave += 1;
        if round.next_wave < round.waves {
            self.publisher.round = Some(round);
        } else if round.log_length > 0 {
            self.publisher.log.drain(..round.log_length);
            for link in self.sessions.values_mut().filter_map(|session| session.link.as_mut()) {
                link.log_position -= round.log_length;
            }
        }
        self.board.stats.count_skipped_frames(skipped);
        self.send_replies();
        // Waking a task from outside the runtime costs a system call; from inside, next to nothing.
        self.board.context.runtime.spawn(async move { to_ring.iter().for_each(|mailbox| mailbox.ring()) });
    }
}
