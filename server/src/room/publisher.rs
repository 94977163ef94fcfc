//! Giving connections the newest picture of the board, and the events that go with it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use lifeboard_engine::Rect;

use lifeboard_protocol::{Event, Settings};

use super::event_log::{Audience, EventLog};
use super::input::{SessionId, Wants};
use super::output::{Class, Output};
use super::watcher::{Layout, Watcher};
use crate::game::Game;
use crate::memory::MemoryBudget;
use crate::wire::Camera;

const FRAME_INTERVAL: Duration = Duration::from_micros(16_667);
/// A crowd gets fewer frames rather than late ones: each connection adds this much to the least interval.
const INTERVAL_PER_CONNECTION: Duration = Duration::from_micros(14);
/// Up to this interval, which still shows each generation at 30 a second, it adds twice as much, to save CPU.
const THRIFTY_INTERVAL: Duration = Duration::from_micros(28_500);
/// A crowd is served in waves spread over the interval, each with a fresh frame. Otherwise the last in line would
/// get a frame that had aged while all the others were written.
const CONNECTIONS_PER_WAVE: usize = 250;
const MAX_WAVES: u32 = 16;
/// After a quiet spell, this many edits in a row may each be sent at once.
const EDIT_BURST: u32 = 256;
/// From this many connections on, those that predict get no frame for a generation that nothing else happens in. Fewer cost
/// too little for that to be worth a guess that an edit can overtake.
const COASTING_CROWD: usize = 64;
/// They then get one at least this often, in seconds.
const COASTING_TIME: f64 = 0.4;
/// What each adds to the least interval, which for them only delays edits.
const INTERVAL_PER_COASTER: Duration = Duration::from_micros(22);

/// A broadcast that has not reached everyone yet.
struct Round {
    waves: u32,
    next_wave: u32,
    /// Where the next wave starts. Connections that came together lie together in memory, the system's too.
    next_id: SessionId,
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
    /// How many generations those who can may be left to show by themselves, and how many were at that broadcast.
    stride: Option<u64>,
    coasters: u32,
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
            stride: None,
            coasters: 0,
            has_edit: false,
            burst_repaid_at: now,
        }
    }

    pub(super) fn add(&mut self, id: SessionId, wants: Wants, view: Option<Rect>) {
        let watcher = Watcher::new(wants, view, self.layout, &self.log);
        self.camera.watch(watcher.subscription());
        self.watchers.insert(id, watcher);
        self.awaiting.push(id);
    }

    /// Returns what it wanted, if it was a connection.
    pub(super) fn remove(&mut self, id: SessionId) -> Option<Wants> {
        let watcher = self.watchers.remove(&id)?;
        self.camera.unwatch(watcher.subscription());
        Some(watcher.wants())
    }

    pub(super) fn remove_all(&mut self) {
        self.watchers.clear();
    }

    /// What a connection wants, and its view.
    pub(super) fn interests(&self, id: SessionId) -> Option<(Wants, Rect)> {
        self.watchers.get(&id).map(|watcher| (watcher.wants(), watcher.view()))
    }

    /// A new view is always followed by a snapshot.
    pub(super) fn change(&mut self, id: SessionId, wants: Wants, view: Option<Rect>) {
        let Some(watcher) = self.watchers.get_mut(&id) else { return };
        let old = watcher.subscription();
        watcher.change(wants, view, &self.log);
        self.camera.watch(watcher.subscription());
        self.camera.unwatch(old);
        self.awaiting.push(id);
    }

    /// Gives a connection a snapshot.
    pub(super) fn start_afresh(&mut self, id: SessionId) {
        self.watchers.entry(id).and_modify(Watcher::start_afresh);
        self.awaiting.push(id);
    }

    pub(super) fn tell(&mut self, id: SessionId, class: Class, message: Bytes) {
        if let Some(watcher) = self.watchers.get_mut(&id) {
            watcher.tell(class, message);
            self.awaiting.push(id);
        }
    }

    pub(super) fn log(&mut self, class: Class, audience: Audience, event: &Event) {
        if !self.watchers.is_empty() {
            self.log.add(class, audience, event);
        }
    }

    /// With the generations a second, if the board keeps that pace.
    pub(super) fn note_pace(&mut self, speed: Option<f64>, game: &Game) {
        let space = game.life().space();
        let is_foreseeable =
            game.settings().sparks == 0.0 && !space.is_endless() && !space.topology().has_seams();
        let speed = speed.filter(|_| is_foreseeable && self.watchers.len() >= COASTING_CROWD);
        self.stride = speed.map(|speed| (speed * COASTING_TIME) as u64).filter(|stride| *stride > 1);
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
            watcher.set_layout(layout);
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
        let others = (self.watchers.len() as u32).saturating_sub(self.coasters);
        let needed = INTERVAL_PER_CONNECTION * others + INTERVAL_PER_COASTER * self.coasters;
        let crowd_interval = needed.max(THRIFTY_INTERVAL.min(needed * 2));
        if let Some(round) = &self.round {
            return Some(self.broadcast_at + crowd_interval * round.next_wave / round.waves);
        }
        if self.log.is_empty() && (self.watchers.is_empty() || self.broadcast_seq == seq) {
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
            .and_then(|watcher| watcher.catch_up(&self.log, &mut self.camera, game, self.stride));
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
        self.stride = None;
        let round = self.begin_round(now, 1, game.seq());
        self.send_wave(round, game, outputs);
    }

    fn begin_round(&mut self, now: Instant, waves: u32, seq: u64) -> Round {
        if std::mem::take(&mut self.has_edit) {
            let repaid_at = self.burst_repaid_at.max(now) + FRAME_INTERVAL;
            self.burst_repaid_at = repaid_at.min(now + FRAME_INTERVAL * (EDIT_BURST + 1));
        }
        self.coasters = self.watchers.values().filter(|watcher| watcher.runs_on()).count() as u32;
        self.broadcast_seq = seq;
        self.broadcast_at = now;
        Round { waves, next_wave: 0, next_id: 0, log_end: self.log.end() }
    }

    fn send_wave(&mut self, mut round: Round, game: &Game, outputs: &mut Vec<Output>) {
        round.next_wave += 1;
        let is_last = round.next_wave >= round.waves;
        let size = if is_last { usize::MAX } else { self.watchers.len().div_ceil(round.waves as usize) };
        for (id, watcher) in self.watchers.range_mut(round.next_id..).take(size) {
            round.next_id = id + 1;
            if watcher.is_coasting(&self.log, game, self.stride) {
                continue;
            }
            let delivery = watcher.catch_up(&self.log, &mut self.camera, game, self.stride);
            outputs.extend(delivery.map(|delivery| Output::Deliver(*id, delivery)));
        }
        if is_last {
            self.log.forget_until(round.log_end);
        }
        self.round = (!is_last).then_some(round);
    }
}
