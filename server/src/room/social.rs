//! What players see of each other: the list, cursors, chat, and who did what.

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

use bytes::Bytes;
use lifeboard_protocol::command::{Cursor, MAX_CHAT_CHARS, MAX_DRAFT_BYTES, Point};
use lifeboard_protocol::event::{Player, PlayerCursor, Players, Pointing, Presence, Progress, Remark};
use lifeboard_protocol::{Command, Event, MAX_INTEGER, PlayerId, Role, Settings};
use rustc_hash::FxHashMap;

use super::publish::Audience;
use super::session::Link;
use super::{Class, Room, Task};
use crate::game::Placement;
use crate::game::roster::check_name;
use crate::refuse::Refusable;
use crate::wire::event_frame;

const CURSOR_INTERVAL: Duration = Duration::from_millis(100);
const LIST_INTERVAL: Duration = Duration::from_millis(500);
/// Both intervals grow by their own length for every this many listeners, so the cost stays level in a crowd.
const LISTENERS_PER_INTERVAL: u32 = 200;
/// More cursors than fit in one event wait for the next.
const MAX_PRESENCE_BYTES: usize = 24 << 10;
const MAX_LISTED_ONLINE: usize = 200;
const MAX_LISTED_IN_ALL: usize = 2_000;
const KEPT_CHAT_LINES: usize = 50;

pub(super) struct Social {
    /// How many connections each player who is here has.
    online: BTreeMap<PlayerId, usize>,
    connections: usize,
    listeners: u32,
    cursors: FxHashMap<PlayerId, Cursor>,
    /// The players whose cursors have not been sent since they moved, longest waiting first.
    moved: VecDeque<PlayerId>,
    cursors_sent_at: Instant,
    /// The list as it was last sent, and the `seq` that its counts are from.
    list: Option<(Players, u64)>,
    list_is_stale: bool,
    list_sent_at: Instant,
    chat: VecDeque<Bytes>,
}

impl Social {
    pub(super) fn new(now: Instant) -> Self {
        let long_ago = now.checked_sub(LIST_INTERVAL).unwrap_or(now);
        Self {
            online: BTreeMap::new(),
            connections: 0,
            listeners: 0,
            cursors: FxHashMap::default(),
            moved: VecDeque::new(),
            cursors_sent_at: long_ago,
            list: None,
            list_is_stale: true,
            list_sent_at: long_ago,
            chat: VecDeque::new(),
        }
    }

    /// How many players, and how many connections.
    pub(super) fn attendance(&self) -> (usize, usize) {
        (self.online.len(), self.connections)
    }

    pub(super) fn connections_of(&self, player: PlayerId) -> usize {
        self.online.get(&player).copied().unwrap_or(0)
    }

    pub(super) fn note_roster_change(&mut self) {
        self.list_is_stale = true;
    }

    pub(super) fn arrive(&mut self, player: PlayerId, link: &Link) {
        *self.online.entry(player).or_default() += 1;
        self.connections += 1;
        self.list_is_stale = true;
        self.change_audience(false, link);
    }

    pub(super) fn depart(&mut self, player: PlayerId, link: &Link) {
        self.connections -= 1;
        self.listeners -= u32::from(link.wants.presence);
        self.list_is_stale = true;
        self.online.entry(player).and_modify(|connections| *connections -= 1);
        if self.connections_of(player) == 0 {
            self.online.remove(&player);
            if self.cursors.remove(&player).is_some() {
                self.mark_moved(player);
            }
        }
    }

    /// Counts a connection that has turned presence on or off, and catches up one that has turned it on.
    pub(super) fn change_audience(&mut self, was_listening: bool, link: &Link) {
        self.listeners = self.listeners + u32::from(link.wants.presence) - u32::from(was_listening);
        if link.wants.presence && !was_listening {
            let mut mail = link.mailbox.open();
            self.chat.iter().for_each(|line| mail.add(Class::Extra, line));
            let resting = take_cursors(&mut self.cursors.keys().copied().collect(), &self.cursors);
            if !resting.is_empty() {
                mail.add(Class::Extra, &event_frame(&Event::Presence(Presence::new(resting))));
            }
            (self.list, self.list_is_stale) = (None, true);
        }
    }

    pub(super) fn move_cursor(&mut self, player: PlayerId, cursor: Cursor) -> Refusable<()> {
        let draft = cursor.draft.as_ref();
        if draft
            .and_then(|draft| draft.pattern.as_ref())
            .is_some_and(|pattern| pattern.len() > MAX_DRAFT_BYTES)
        {
            return Err(refusal!(
                TooLarge,
                "a draft's pattern is at most {MAX_DRAFT_BYTES} bytes: send only its area"
            ));
        }
        let corners =
            draft.into_iter().flat_map(|draft| [draft.area.x, draft.area.y, draft.area.w, draft.area.h]);
        if corners
            .map(|value| value as f64)
            .chain(cursor.x)
            .chain(cursor.y)
            .any(|value| value.abs() > MAX_INTEGER as f64)
        {
            return Err(refusal!(Invalid, "a cursor's numbers must be below 2^53 in size"));
        }
        self.cursors.insert(player, cursor);
        self.mark_moved(player);
        Ok(())
    }

    fn mark_moved(&mut self, player: PlayerId) {
        if self.listeners > 0 && !self.moved.contains(&player) {
            self.moved.push_back(player);
        }
    }

    fn stretched(&self, interval: Duration) -> Duration {
        interval * (1 + self.listeners / LISTENERS_PER_INTERVAL)
    }
}

/// As many of these players' cursors as one event holds.
fn take_cursors(
    players: &mut VecDeque<PlayerId>,
    cursors: &FxHashMap<PlayerId, Cursor>,
) -> Vec<PlayerCursor> {
    let (mut taken, mut bytes) = (Vec::new(), 0);
    while let Some(player) = players.pop_front_if(|_| bytes < MAX_PRESENCE_BYTES) {
        let cursor = cursors.get(&player).cloned().unwrap_or_default();
        bytes +=
            64 + cursor.draft.as_ref().map_or(0, |draft| 64 + draft.pattern.as_ref().map_or(0, String::len));
        taken.push(PlayerCursor::new(player, cursor));
    }
    taken
}

/// What the others are told if this task works, to follow its sender's name.
pub(super) fn news_of(task: &Task, now: &Settings) -> Option<String> {
    let news = match task {
        Task::Upload(_, Placement::Replace { .. }) | Task::Command(Command::Load(_)) => "opened a pattern",
        Task::Command(Command::Pause | Command::Step(_)) if now.running => "paused",
        Task::Command(Command::Resume) if !now.running => "started the board",
        Task::Command(Command::Clear) => "cleared the board",
        Task::Command(Command::Randomize(_)) => "refilled the board",
        Task::Command(Command::Retry(_)) => "set up another try",
        Task::Command(Command::Rewind(_)) => "rewound the board",
        Task::Command(Command::Restore(_)) => "copied a region from the past",
        Task::Command(Command::Remove(_)) => "removed a player",
        Task::Command(Command::Revert(_)) => "reverted a player's edits",
        Task::Command(Command::NewGame(wanted)) => {
            return Some(format!("started a new {} game", wanted.preset));
        }
        Task::Command(Command::Configure(wanted)) => {
            let rule = wanted
                .rule
                .as_ref()
                .and_then(|rule| rule.parse::<lifeboard_engine::Rule>().ok())
                .map(|rule| rule.to_string());
            let size = (wanted.width.unwrap_or(now.width), wanted.height.unwrap_or(now.height));
            let changes = [
                rule.filter(|rule| *rule != now.rule).map(|rule| format!("the rule to {rule}")),
                (size != (now.width, now.height)).then(|| format!("the size to {}x{}", size.0, size.1)),
                wanted.edges.filter(|edges| *edges != now.edges).map(|edges| format!("the edges to {edges}")),
                wanted
                    .access
                    .filter(|access| *access != now.access)
                    .map(|access| format!("access to {access}")),
            ];
            let changes: Vec<String> = changes.into_iter().flatten().collect();
            return (!changes.is_empty()).then(|| format!("changed {}", changes.join(" and ")));
        }
        _ => return None,
    };
    Some(news.into())
}

impl Room {
    fn remark(&self, player: PlayerId, text: String) -> Remark {
        Remark::new(player, self.roster.name_of(player), text)
    }

    pub(super) fn announce(&mut self, player: PlayerId, news: String) {
        self.publisher.log(Class::Extra, Audience::Presence, &Event::Activity(self.remark(player, news)));
    }

    pub(super) fn report_progress(&mut self, done: u64, total: u64) {
        let class = if done < total { Class::Extra } else { Class::Promised };
        self.publisher.log(class, Audience::Everyone, &Event::Progress(Progress::new(done, total)));
    }

    pub(super) fn chat(&mut self, player: PlayerId, text: &str) -> Refusable<()> {
        let text = text.trim();
        if text.is_empty() {
            return Err(refusal!(Invalid, "text: there is nothing to say"));
        } else if text.chars().count() > MAX_CHAT_CHARS {
            return Err(refusal!(TooLarge, "text: a line of chat is at most {MAX_CHAT_CHARS} characters"));
        }
        let line = Event::Chat(self.remark(player, text.replace(char::is_control, " ")));
        self.publisher.log(Class::Extra, Audience::Presence, &line);
        if self.social.chat.len() == KEPT_CHAT_LINES {
            self.social.chat.pop_front();
        }
        self.social.chat.push_back(event_frame(&line));
        Ok(())
    }

    pub(super) fn point(&mut self, player: PlayerId, point: &Point) -> Refusable<()> {
        let (x, y) = self.game.locate(point.x, point.y)?;
        self.publisher.log(
            Class::Extra,
            Audience::Presence,
            &Event::Point(Pointing::new(player, self.roster.name_of(player), x, y)),
        );
        Ok(())
    }

    pub(super) fn rename(&mut self, player: PlayerId, name: &str) -> Refusable<()> {
        self.roster.rename(
            player,
            check_name(name)?.ok_or_else(|| refusal!(Invalid, "name: a name cannot be blank"))?,
        )?;
        self.review_sessions(Some(player));
        Ok(())
    }

    fn describe(&self, players: impl Iterator<Item = PlayerId>) -> Vec<Player> {
        let mut cells = FxHashMap::<PlayerId, u64>::default();
        for tile in self.game.grid().tiles().filter(|tile| tile.sole_owner() != Some(0)) {
            for (owner, rows) in tile.layers() {
                *cells.entry(owner).or_default() +=
                    rows.iter().map(|row| u64::from(row.count_ones())).sum::<u64>();
            }
        }
        let admins: Vec<PlayerId> = self
            .sessions
            .values()
            .filter(|session| session.credentials.is_admin)
            .map(|session| session.player)
            .collect();
        let describe = |id: PlayerId| {
            let role = if admins.contains(&id) {
                Some(Role::Host)
            } else {
                self.roster.role_of(id, self.game.settings().access)
            };
            let (online, cells) = (self.social.connections_of(id) > 0, cells.get(&id).copied().unwrap_or(0));
            Player::new(id, self.roster.name_of(id), role.unwrap_or(Role::Viewer), online, cells)
        };
        players.map(describe).collect()
    }

    /// Those who are here, then those who have been, latest first.
    pub(super) fn all_players(&self) -> Vec<Player> {
        let mut away: Vec<_> = self
            .roster
            .all()
            .filter(|(id, _)| self.social.connections_of(*id) == 0)
            .map(|(id, player)| (player.seen, id))
            .collect();
        away.sort_unstable();
        self.describe(
            self.social
                .online
                .keys()
                .copied()
                .chain(away.into_iter().rev().map(|(_, id)| id))
                .take(MAX_LISTED_IN_ALL),
        )
    }

    fn next_cursors(&self) -> Option<Instant> {
        let social = &self.social;
        (!social.moved.is_empty() || self.pace.revert().is_some())
            .then(|| social.cursors_sent_at + social.stretched(CURSOR_INTERVAL))
    }

    fn next_list(&self) -> Option<Instant> {
        let social = &self.social;
        let is_stale =
            social.list_is_stale || social.list.as_ref().is_none_or(|(_, seq)| *seq != self.game.seq());
        (social.listeners > 0 && is_stale).then(|| social.list_sent_at + social.stretched(LIST_INTERVAL))
    }

    pub(super) fn next_social(&self) -> Option<Instant> {
        self.next_cursors().into_iter().chain(self.next_list()).min()
    }

    pub(super) fn update_social(&mut self) {
        let now = Instant::now();
        if self.next_cursors().is_some_and(|time| time <= now) {
            self.social.cursors_sent_at = now;
            let cursors = take_cursors(&mut self.social.moved, &self.social.cursors);
            if !cursors.is_empty() {
                self.publisher.log(
                    Class::Presence,
                    Audience::Presence,
                    &Event::Presence(Presence::new(cursors)),
                );
            }
            if let Some((done, total @ 1..)) = self.pace.revert().map(|job| job.progress()) {
                self.report_progress(done.min(total - 1), total);
            }
        }
        if self.next_list().is_some_and(|time| time <= now) {
            let online = &self.social.online;
            let list = Players::new(
                online.len() as u32,
                self.describe(online.keys().copied().take(MAX_LISTED_ONLINE)),
            );
            if self.social.list.as_ref().is_none_or(|(sent, _)| *sent != list) {
                self.publisher.log(Class::PlayerList, Audience::Presence, &Event::Players(list.clone()));
            }
            (self.social.list, self.social.list_is_stale, self.social.list_sent_at) =
                (Some((list, self.game.seq())), false, now);
        }
    }
}
