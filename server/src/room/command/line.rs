//! Sharing a board's time between its players.
//!
//! All work is charged to whoever asked for it. Hosts go first, and then whoever has used the least lately.
//!
//! A new name costs nothing, so painters and viewers also share two accounts while generations are waiting: one for the
//! board's thread, and one for the jobs that generations wait for. Editors are outside those, since they may pause the
//! board anyway, except while a host's `step` waits.

use std::collections::{BTreeSet, VecDeque};
use std::time::{Duration, Instant};

use lifeboard_protocol::{PlayerId, Role};
use rustc_hash::FxHashMap;

use crate::room::input::SessionId;
use crate::room::pace::pacer::{Backlog, MAX_ARREARS};

/// Work is paid off by asking for nothing for so many times its length. All who flood owe the most, and so take turns.
const TIMES_REMEMBERED: u32 = 16;
const MAX_DEBT: Duration = Duration::from_secs(30);
/// A player who owes no more than this, for an eighth of a second of work, is *light*.
const LIGHT_DEBT: Duration = Duration::from_secs(2);

/// Each shared account may take one part in so many of the time.
const PARTS: u32 = 5;
/// The thread's may be overdrawn by so much, so that commands come in batches.
const OVERDRAFT: Duration = Duration::from_millis(4);
/// Light players may overdraw it by as much as the board can catch up on, so that they need not wait behind a flood.
const LIGHT_OVERDRAFT: Duration = MAX_ARREARS.saturating_mul(PARTS - 1);

/// A job starts only while fewer than so many of its kind are at work: the hosts' for a host, and the guests' for a guest.
const HOSTS_PLACES: usize = 8;
pub(crate) const GUESTS_PLACES: usize = 4;
/// For a light guest who has no job yet, so that a flood keeps nobody else waiting.
const NEWCOMERS_PLACES: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Rank {
    Host,
    Editor,
    /// Or less.
    Painter,
}

/// Whom work is charged to. All requests of one rank that show no key are the same payer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Payer {
    pub rank: Rank,
    player: PlayerId,
}

impl Payer {
    pub(crate) fn new(player: PlayerId, role: Option<Role>) -> Self {
        let rank = match role {
            Some(Role::Host) => Rank::Host,
            Some(Role::Editor) => Rank::Editor,
            _ => Rank::Painter,
        };
        Self { rank, player }
    }

    pub(crate) fn is_host(self) -> bool {
        self.rank == Rank::Host
    }
}

/// How much a payer has used lately.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Debt(Duration);

impl Debt {
    pub(crate) fn is_light(self) -> bool {
        self.0 <= LIGHT_DEBT
    }
}

#[derive(Default)]
struct Account {
    debt: Debt,
    active_at: Duration,
    /// They take turns.
    waiting: VecDeque<SessionId>,
}

/// The sessions that have a command to start. Its times count from `epoch`.
pub(crate) struct Line {
    epoch: Instant,
    now: Duration,
    accounts: FxHashMap<Payer, Account>,
    /// Idle accounts are forgotten once there are so many.
    tidy_at: usize,
    /// By rank: each payer who has a session waiting, after their debt and when they were last active.
    turns: [BTreeSet<(Debt, Duration, PlayerId)>; 3],
    /// When each shared account will be paid off.
    thread_clear_at: Duration,
    holds_clear_at: Duration,
    backlog: Backlog,
    /// The highest rank whose job the generations are waiting for.
    holder: Option<Rank>,
}

impl Line {
    pub(crate) fn new(now: Instant) -> Self {
        Self {
            epoch: now,
            now: Duration::ZERO,
            accounts: FxHashMap::default(),
            tidy_at: 0,
            turns: Default::default(),
            thread_clear_at: Duration::ZERO,
            holds_clear_at: Duration::ZERO,
            backlog: Backlog::Paused,
            holder: None,
        }
    }

    pub(crate) fn set_time(&mut self, now: Instant) {
        let passed = (now - self.epoch).saturating_sub(self.now);
        self.now += passed;
        if self.holder.is_some_and(|rank| self.shares_accounts(rank)) {
            self.holds_clear_at = self.owing_more(self.holds_clear_at, passed);
        }
        if self.accounts.len() > self.tidy_at {
            self.accounts.retain(|_, account| {
                account.active_at + account.debt.0 > self.now || !account.waiting.is_empty()
            });
            self.tidy_at = 2 * self.accounts.len() + 64;
        }
    }

    fn change<T>(&mut self, payer: Payer, change: impl FnOnce(&mut Account) -> T) -> T {
        let (account, turns) =
            (self.accounts.entry(payer).or_default(), &mut self.turns[payer.rank as usize]);
        turns.remove(&(account.debt, account.active_at, payer.player));
        let result = change(account);
        if !account.waiting.is_empty() {
            turns.insert((account.debt, account.active_at, payer.player));
        }
        result
    }

    pub(super) fn push(&mut self, payer: Payer, id: SessionId) {
        let now = self.now;
        self.change(payer, |Account { debt, active_at, waiting }| {
            if waiting.is_empty() {
                debt.0 = debt.0.saturating_sub(now - std::mem::replace(active_at, now));
            }
            waiting.push_back(id);
        });
    }

    /// For a session that could not start when its turn came.
    pub(super) fn put_back(&mut self, payer: Payer, id: SessionId) {
        self.change(payer, |account| account.waiting.push_front(id));
    }

    pub(crate) fn debt_of(&self, payer: Payer) -> Debt {
        self.accounts.get(&payer).map(|account| account.debt).unwrap_or_default()
    }

    /// For work on another thread, which has just ended.
    pub(crate) fn charge(&mut self, payer: Payer, time: Duration) {
        let now = self.now;
        self.change(payer, |Account { debt, active_at, .. }| {
            debt.0 = (debt.0 + time * TIMES_REMEMBERED).min(MAX_DEBT);
            *active_at = now;
        });
    }

    /// Whether a payer may start a job beside those of these payers.
    pub(super) fn has_place(&self, payer: Payer, at_work: impl Iterator<Item = Payer>) -> bool {
        let rivals = Vec::from_iter(at_work.filter(|other| other.is_host() == payer.is_host()));
        let places = match payer.is_host() {
            true => HOSTS_PLACES,
            false if self.debt_of(payer).is_light() && !rivals.contains(&payer) => NEWCOMERS_PLACES,
            false => GUESTS_PLACES,
        };
        rivals.len() < places
    }

    pub(super) fn shares_accounts(&self, rank: Rank) -> bool {
        rank == Rank::Painter || rank == Rank::Editor && self.backlog == Backlog::HostsStep
    }

    fn owing_more(&self, clear_at: Duration, time: Duration) -> Duration {
        clear_at.max(self.now.saturating_sub(time)) + time * PARTS
    }

    /// For work on the board's own thread, or as good as that.
    pub(crate) fn charge_for_delay(&mut self, payer: Payer, time: Duration) {
        self.charge(payer, time);
        if self.shares_accounts(payer.rank) {
            self.thread_clear_at = self.owing_more(self.thread_clear_at, time);
        }
    }

    /// When those who share may next hold up the generations, unless they may now.
    pub(super) fn next_hold_at(&self) -> Option<Instant> {
        (self.holds_clear_at > self.now).then(|| self.epoch + self.holds_clear_at)
    }

    /// A delay is forgiven if it has cost no generation.
    pub(crate) fn note_generations(&mut self, backlog: Backlog, holder: Option<Rank>) {
        (self.backlog, self.holder) = (backlog, holder);
        for clear_at in [&mut self.thread_clear_at, &mut self.holds_clear_at] {
            if backlog == Backlog::Paused
                || backlog == Backlog::None && *clear_at <= self.now + LIGHT_OVERDRAFT
            {
                *clear_at = self.now;
            }
        }
    }

    /// For when a host has dealt with whoever ran the shared accounts up.
    pub(super) fn forgive(&mut self) {
        (self.thread_clear_at, self.holds_clear_at) = (self.now, self.now);
    }

    /// The first payer of each rank, after when they may start, their debt and when they were last active.
    fn firsts(&self) -> impl Iterator<Item = (Duration, (Debt, Duration), Payer)> {
        [Rank::Host, Rank::Editor, Rank::Painter].into_iter().filter_map(|rank| {
            let (debt, active_at, player) = *self.turns[rank as usize].first()?;
            let starts_at = match self.shares_accounts(rank) {
                false => Duration::ZERO,
                true if debt.is_light() => self.thread_clear_at.saturating_sub(LIGHT_OVERDRAFT),
                true => self.thread_clear_at,
            };
            Some((starts_at, (debt, active_at), Payer { rank, player }))
        })
    }

    /// When a session can next have a turn.
    pub(crate) fn deadline(&self) -> Option<Instant> {
        self.firsts().map(|(starts_at, ..)| self.epoch + starts_at.max(self.now)).min()
    }

    pub(super) fn pop(&mut self) -> Option<SessionId> {
        let ready = self.firsts().filter(|(starts_at, ..)| *starts_at <= self.now + OVERDRAFT);
        let (.., payer) = ready.min_by_key(|(_, use_so_far, payer)| (!payer.is_host(), *use_so_far))?;
        let now = self.now;
        self.change(payer, |account| {
            // Waiting in line pays nothing off.
            account.active_at = now;
            account.waiting.pop_front()
        })
    }
}
