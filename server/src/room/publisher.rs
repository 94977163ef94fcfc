//! Giving connections the newest picture of the board, and the events that go with it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use lifeboard_engine::Rect;
use lifeboard_protocol::event::Notice;
use lifeboard_protocol::{Event, MAX_VIEW_SIDE, Settings};

use super::input::{SessionId, Wants};
use super::output::{Class, Delivery, Output};
use crate::game::Game;
use crate::memory::MemoryBudget;
use crate::wire::{Camera, Subscription, event_message};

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

const STATES_NOT_SHOWN: &str = "This board's rule has more than two states, and this program is shown only which cells are not in state 0. Update it to see their states.";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Audience {
    Everyone,
    Notes,
    Presence,
}

/// The events that some connection may still lack.
#[derive(Default)]
struct EventLog {
    events: Vec<(Class, Audience, Bytes)>,
    /// How many came before the first that is kept.
    forgotten: usize,
}

impl EventLog {
    fn end(&self) -> usize {
        self.forgotten + self.events.len()
    }

    fn forget_until(&mut self, position: usize) {
        self.events.drain(..position - self.forgotten);
        self.forgotten = position;
    }
}

/// What decides the form of frames. When it changes, everyone needs a snapshot.
#[derive(Clone, Copy, PartialEq)]
struct Layout {
    home: Rect,
    is_endless: bool,
    has_states: bool,
}

impl Layout {
    fn of(settings: &Settings) -> Self {
        Self {
            home: Rect::new(0, 0, settings.width.into(), settings.height.into()),
            is_endless: settings.is_endless(),
            has_states: settings.states.is_some(),
        }
    }

    /// `None` is the default view.
    fn view(self, view: Option<Rect>) -> Rect {
        let largest = Rect::new(0, 0, MAX_VIEW_SIDE, MAX_VIEW_SIDE);
        view.unwrap_or(if self.is_endless { largest.intersection(self.home) } else { largest })
    }
}

/// One connection.
struct Watcher {
    wants: Wants,
    view: Option<Rect>,
    layout: Layout,
    needs_snapshot: bool,
    /// Of the last picture that it was given.
    seq: u64,
    log_position: usize,
    /// For it alone, or taken from the log.
    messages: Vec<(Class, Bytes)>,
}

impl Watcher {
    fn subscription(&self) -> Subscription {
        let (view, Wants { encoding, owners, states, .. }) = (self.layout.view(self.view), self.wants);
        let leaves_home = self.layout.is_endless && !self.layout.home.covers(view);
        Subscription { span: view.in_tiles(), leaves_home, encoding, owners, states }
    }

    /// Call when it comes to a board with more states, or its board gains them.
    fn warn_if_states_are_hidden(&mut self) {
        if self.layout.has_states && !self.wants.states {
            self.messages
                .push((Class::Promised, event_message(&Event::Notice(Notice::new(STATES_NOT_SHOWN.into())))));
        }
    }

    fn read_log(&mut self, log: &EventLog) {
        let unread = &log.events[std::mem::replace(&mut self.log_position, log.end()) - log.forgotten..];
        for (class, audience, message) in unread {
            let is_wanted = match audience {
                Audience::Everyone => true,
                Audience::Notes => self.wants.notes,
                Audience::Presence => self.wants.presence,
            };
            if is_wanted {
                self.messages.push((*class, message.clone()));
            }
        }
    }

    /// What it lacks, if anything.
    fn catch_up(&mut self, log: &EventLog, camera: &mut Camera, game: &Game) -> Option<Delivery> {
        self.read_log(log);
        let needs_picture = self.needs_snapshot || self.seq != game.seq();
        self.seq = game.seq();
        (needs_picture || !self.messages.is_empty()).then(|| Delivery {
            picture: needs_picture.then(|| (camera.picture(game), self.subscription())),
            needs_snapshot: std::mem::take(&mut self.needs_snapshot),
            messages: std::mem::take(&mut self.messages),
            ..Delivery::default()
        })
    }
}

/// A broadcast that has not reached everyone yet.
struct Round {
    waves: u32,
    next_wave: u32,
    /// How much of the log everyone will have been given by the last wave.
    log_end: usize,
}

pub(super) struct Publisher {
    watchers: BTreeMap<SessionId, Watcher>,
    /// Those who have just come, moved or been told something, and need not wait for a broadcast.
    awaiting: Vec<SessionId>,
    log: EventLog,
    camera: Camera,
    layout: Layout,
    round: Option<Round>,
    /// Of the first wave of the latest broadcast.
    broadcast_seq: u64,
    broadcast_at: Instant,
    has_edit: bool,
    /// When the allowance of frames sent early for edits will be whole again.
    burst_repaid_at: Instant,
}

impl Publisher {
    pub(super) fn new(now: Instant, game: &Game, budget: &Arc<MemoryBudget>) -> Self {
        Self {
            watchers: BTreeMap::new(),
            awaiting: Vec::new(),
            log: EventLog::default(),
            camera: Camera::new(budget),
            layout: Layout::of(game.settings()),
            round: None,
            broadcast_seq: game.seq(),
            broadcast_at: now,
            has_edit: false,
            burst_repaid_at: now,
        }
    }

    pub(super) fn add(&mut self, id: SessionId, wants: Wants, view: Option<Rect>) {
        let (layout, log_position) = (self.layout, self.log.end());
        let mut watcher =
            Watcher { wants, view, layout, needs_snapshot: true, seq: 0, log_position, messages: Vec::new() };
        self.camera.watch(watcher.subscription());
        watcher.warn_if_states_are_hidden();
        self.watchers.insert(id, watcher);
        self.awaiting.push(id);
    }

    /// Returns what it wanted, if it was a connection.
    pub(super) fn remove(&mut self, id: SessionId) -> Option<Wants> {
        let watcher = self.watchers.remove(&id)?;
        self.camera.unwatch(watcher.subscription());
        Some(watcher.wants)
    }

    pub(super) fn remove_all(&mut self) {
        self.watchers.clear();
    }

    /// What a connection wants, and its view.
    pub(super) fn interests(&self, id: SessionId) -> Option<(Wants, Rect)> {
        self.watchers.get(&id).map(|watcher| (watcher.wants, self.layout.view(watcher.view)))
    }

    /// A new view is always followed by a snapshot.
    pub(super) fn change(&mut self, id: SessionId, wants: Wants, view: Option<Rect>) {
        let Some(watcher) = self.watchers.get_mut(&id) else { return };
        // What has been logged so far goes by what it wanted so far. Otherwise it could get chat that it is about
        // to be caught up on.
        watcher.read_log(&self.log);
        let old = watcher.subscription();
        watcher.needs_snapshot |=
            view.is_some() || (wants.owners, wants.states) != (watcher.wants.owners, watcher.wants.states);
        watcher.wants = wants;
        watcher.view = view.or(watcher.view);
        self.camera.watch(watcher.subscription());
        self.camera.unwatch(old);
        self.awaiting.push(id);
    }

    pub(super) fn tell(&mut self, id: SessionId, class: Class, message: Bytes) {
        if let Some(watcher) = self.watchers.get_mut(&id) {
            watcher.messages.push((class, message));
            self.awaiting.push(id);
        }
    }

    pub(super) fn log(&mut self, class: Class, audience: Audience, event: &Event) {
        if !self.watchers.is_empty() && (class != Class::Extra || self.log.events.len() < MAX_LOG_FOR_EXTRAS)
        {
            self.log.events.push((class, audience, event_message(event)));
        }
    }

    pub(super) fn note_edit(&mut self) {
        self.has_edit = true;
    }

    pub(super) fn note_settings(&mut self, settings: &Settings) {
        let layout = Layout::of(settings);
        if std::mem::replace(&mut self.layout, layout) == layout {
            return;
        }
        self.camera.note_resize();
        for watcher in self.watchers.values_mut() {
            let old = watcher.subscription();
            let had_states = watcher.layout.has_states;
            (watcher.layout, watcher.needs_snapshot) = (layout, true);
            if !had_states {
                watcher.warn_if_states_are_hidden();
            }
            self.camera.watch(watcher.subscription());
            self.camera.unwatch(old);
        }
    }

    /// A connection that must go, because there is no memory for pictures of all that is watched: the newest that
    /// watches something other than the oldest does.
    pub(super) fn watcher_to_shed(&mut self, game: &Game) -> Option<SessionId> {
        let oldest = self.watchers.values().next()?.subscription().span;
        self.camera.claim_memory(game).err()?;
        self.watchers.iter().rfind(|(_, watcher)| watcher.subscription().span != oldest).map(|(id, _)| *id)
    }

    pub(super) fn deadline(&self, now: Instant, seq: u64) -> Option<Instant> {
        let needed = INTERVAL_PER_CONNECTION * self.watchers.len() as u32;
        let crowd_interval = needed.max(THRIFTY_INTERVAL.min(needed * 2));
        if let Some(round) = &self.round {
            return Some(self.broadcast_at + crowd_interval * round.next_wave / round.waves);
        }
        if self.log.events.is_empty() && (self.watchers.is_empty() || self.broadcast_seq == seq) {
            return None;
        }
        let may_go_early = self.has_edit && self.burst_repaid_at < now + FRAME_INTERVAL * EDIT_BURST;
        Some(
            self.broadcast_at
                + if may_go_early { crowd_interval } else { crowd_interval.max(FRAME_INTERVAL) },
        )
    }

    /// Gives one connection what it lacks, at once.
    pub(super) fn catch_up(&mut self, id: SessionId, game: &Game, outputs: &mut Vec<Output>) {
        let delivery = self
            .watchers
            .get_mut(&id)
            .and_then(|watcher| watcher.catch_up(&self.log, &mut self.camera, game));
        outputs.extend(delivery.map(|delivery| Output::Deliver(id, delivery)));
    }

    pub(super) fn serve_awaiting(&mut self, game: &Game, outputs: &mut Vec<Output>) {
        for id in std::mem::take(&mut self.awaiting) {
            self.catch_up(id, game, outputs);
        }
    }

    /// Sends the next wave of a broadcast, if one is due.
    pub(super) fn broadcast(&mut self, now: Instant, game: &Game, outputs: &mut Vec<Output>) {
        if self.deadline(now, game.seq()).is_some_and(|time| time <= now) {
            let waves = (self.watchers.len().div_ceil(CONNECTIONS_PER_WAVE) as u32).clamp(1, MAX_WAVES);
            let round = self.round.take().unwrap_or_else(|| self.begin_round(now, waves, game.seq()));
            self.send_wave(round, game, outputs);
        }
    }

    /// Gives everyone everything, at once.
    pub(super) fn broadcast_to_all(&mut self, now: Instant, game: &Game, outputs: &mut Vec<Output>) {
        let round = self.begin_round(now, 1, game.seq());
        self.send_wave(round, game, outputs);
    }

    fn begin_round(&mut self, now: Instant, waves: u32, seq: u64) -> Round {
        if std::mem::take(&mut self.has_edit) {
            let repaid_at = self.burst_repaid_at.max(now) + FRAME_INTERVAL;
            self.burst_repaid_at = repaid_at.min(now + FRAME_INTERVAL * (EDIT_BURST + 1));
        }
        self.broadcast_seq = seq;
        self.broadcast_at = now;
        Round { waves, next_wave: 0, log_end: self.log.end() }
    }

    fn send_wave(&mut self, round: Round, game: &Game, outputs: &mut Vec<Output>) {
        let is_in_wave = |id: &SessionId| id % u64::from(round.waves) == u64::from(round.next_wave);
        for (id, watcher) in self.watchers.iter_mut().filter(|(id, _)| is_in_wave(id)) {
            let delivery = watcher.catch_up(&self.log, &mut self.camera, game);
            outputs.extend(delivery.map(|delivery| Output::Deliver(*id, delivery)));
        }
        if round.next_wave + 1 < round.waves {
            self.round = Some(Round { next_wave: round.next_wave + 1, ..round });
        } else {
            self.round = None;
            self.log.forget_until(round.log_end);
        }
    }
}
