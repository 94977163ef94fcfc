//! One player's visit to one board: everything that the server has said, and all that is still unanswered.

mod connection;
mod crowd;
mod poll;
mod replies;
mod sight;
mod sketches;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

use lifeboard_engine::Cells;
use lifeboard_protocol::command::{Configure, Cursor, Subscribe};
use lifeboard_protocol::event::{Ended, Notes, Pointing, Progress, Spark, You};
use lifeboard_protocol::reply::{Invitation, Record, Timeline};
use lifeboard_protocol::{Board, Command, Event, Id, OnEnd, PlayerId, Request, Role, Settings, Speed};
use tokio::sync::mpsc;

use crate::link::Link;
use crate::wake::Wake;
use crate::words;
use connection::{Connection, Loss, Update};
use crowd::Crowd;
use poll::Poll;
use sight::Sight;
use sketches::Outlook;

pub(crate) use connection::Credentials;
pub(crate) use crowd::Line;
pub(crate) use replies::{Asked, Census};

/// Safely under the 4 MiB at which a server, by default, closes the connection.
const MAX_COMMAND_BYTES: usize = 3 << 20;
const MAX_PENDING: usize = 4096;
const MAX_FLASHES: usize = 64;
const MAX_HEARD_BEATS: usize = 1024;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Status {
    Connecting,
    Online,
    /// The connection is down for this reason, and is being tried again.
    Retrying(String),
    /// The server has turned this player away.
    Refused(String),
}

/// What the rest of the app should act on.
#[derive(Debug, PartialEq)]
pub(crate) enum News {
    Welcomed {
        first: bool,
    },
    Resized,
    Notes(Notes, Instant),
    Invitation(Role, String),
    Info(String),
    Warning(String),
    Problem(String),
    /// A message, and the moment that it offers to rewind to.
    Rewindable(String, u64),
}

pub(crate) struct Session {
    pub(crate) link: Link,
    pub(crate) status: Status,
    /// Present from the first welcome on.
    pub(crate) you: Option<You>,
    pub(crate) settings: Settings,
    pub(crate) board: Board,
    pub(crate) ending: Option<Ended>,
    pub(crate) crowd: Crowd,
    pub(crate) sight: Sight,
    pub(crate) sparks: VecDeque<(Spark, Instant)>,
    pub(crate) pointings: VecDeque<(Pointing, Instant)>,
    /// The sounding rows of the latest beats.
    pub(crate) heard: VecDeque<Vec<u32>>,
    /// Of the revert under way.
    pub(crate) progress: Option<Progress>,
    pub(crate) records: Vec<Record>,
    pub(crate) invites: Vec<Invitation>,
    pub(crate) census: Option<Census>,
    pub(crate) timeline: Option<Timeline>,
    pub(crate) outlook: Option<Outlook>,

    wake: Wake,
    connection: Option<Connection>,
    commands: Option<mpsc::Sender<String>>,
    pending: BTreeMap<u64, Asked>,
    last_id: u64,
    peeked: Option<Board>,
    has_owners: bool,
    cursor_poll: Poll<Cursor>,
    forecast_poll: Poll<(u64, Cells)>,
    timeline_poll: Poll<u64>,
    news: Vec<News>,
}

fn keep_latest<T>(queue: &mut VecDeque<T>, item: T, limit: usize) {
    if queue.len() >= limit {
        queue.pop_front();
    }
    queue.push_back(item);
}

impl Session {
    /// A session that has not tried to connect.
    pub(crate) fn new(link: Link, wake: Wake) -> Self {
        Self {
            link,
            status: Status::Connecting,
            you: None,
            settings: Settings::default(),
            board: Board::default(),
            ending: None,
            crowd: Crowd::default(),
            sight: Sight::default(),
            sparks: VecDeque::new(),
            pointings: VecDeque::new(),
            heard: VecDeque::new(),
            progress: None,
            records: Vec::new(),
            invites: Vec::new(),
            census: None,
            timeline: None,
            outlook: None,
            wake,
            connection: None,
            commands: None,
            pending: BTreeMap::new(),
            last_id: 0,
            peeked: None,
            has_owners: true,
            cursor_poll: Poll::default(),
            forecast_poll: Poll::default(),
            timeline_poll: Poll::default(),
            news: Vec::new(),
        }
    }

    pub(crate) fn connect(&mut self, credentials: Credentials) {
        self.connection = Some(Connection::open(self.link.clone(), credentials, self.wake.clone()));
    }

    pub(crate) fn is_online(&self) -> bool {
        self.status == Status::Online
    }

    pub(crate) fn my_id(&self) -> PlayerId {
        self.you.as_ref().map_or(0, |you| you.id)
    }

    pub(crate) fn has_role(&self, role: Role) -> bool {
        self.you.as_ref().is_some_and(|you| you.role.includes(role))
    }

    pub(crate) fn can_edit(&self) -> bool {
        self.has_role(Role::Editor)
    }

    pub(crate) fn is_awaiting(&self, test: impl Fn(&Asked) -> bool) -> bool {
        self.pending.values().any(test)
    }

    /// Sends a command whose effect shows by itself. A failure becomes [`News`].
    pub(crate) fn send(&mut self, command: Command) {
        self.ask(Asked::Change, command);
    }

    /// Whether the board runs once the commands on their way have landed, so two quick presses cancel out.
    pub(crate) fn will_run(&self) -> bool {
        let coming = |asked: &Asked| if let Asked::Running(running) = asked { Some(*running) } else { None };
        self.pending.values().rev().find_map(coming).unwrap_or(self.settings.running)
    }

    pub(crate) fn set_running(&mut self, running: bool) {
        self.ask(Asked::Running(running), if running { Command::Resume } else { Command::Pause });
    }

    /// The speed once the commands on their way have landed.
    pub(crate) fn coming_speed(&self) -> Speed {
        let coming = |asked: &Asked| if let Asked::Speed(speed) = asked { Some(*speed) } else { None };
        self.pending.values().rev().find_map(coming).unwrap_or(self.settings.speed)
    }

    pub(crate) fn set_speed(&mut self, speed: Speed) {
        self.ask(Asked::Speed(speed), Command::Configure(Configure::new().speed(speed)));
    }

    pub(crate) fn ask(&mut self, asked: Asked, command: Command) {
        self.last_id += 1;
        if self.pending.len() < MAX_PENDING && self.transmit(&Request::new(command).with_id(self.last_id)) {
            self.pending.insert(self.last_id, asked);
            return;
        }
        self.settle(&asked);
        if asked.matters() {
            let cause =
                if self.is_online() { "the server is not keeping up" } else { "there is no connection" };
            self.news.push(News::Problem(format!("That did not reach the board: {cause}.")));
            self.wake.now();
        }
    }

    fn transmit(&self, request: &Request) -> bool {
        self.is_online()
            && self.commands.as_ref().is_some_and(|queue| queue.try_send(request.to_json()).is_ok())
    }

    /// Owners cost bandwidth, so they are asked for only while they are shown.
    pub(crate) fn want_owners(&mut self, wanted: bool) {
        if self.is_online() && std::mem::replace(&mut self.has_owners, wanted) != wanted {
            self.ask(Asked::List, Command::Subscribe(Subscribe::new().owners(wanted)));
        }
    }

    /// Call in each frame that shows the timeline. It holds still while the player is in the past.
    pub(crate) fn follow_timeline(&mut self) {
        let follows = self.is_online() && self.sight.moment.is_none();
        if follows && self.timeline_poll.is_due(self.board.seq(), Duration::from_millis(400), &self.wake) {
            self.ask(Asked::Timeline, Command::Timeline);
        }
    }

    /// Takes in whatever has arrived. It never waits.
    pub(crate) fn receive(&mut self) -> Vec<News> {
        if let Some((updates, board)) = self.connection.as_mut().map(Connection::take) {
            updates.into_iter().for_each(|update| self.update(update));
            if let Some(board) = board {
                self.board = board;
            }
        }
        std::mem::take(&mut self.news)
    }

    fn update(&mut self, update: Update) {
        match update {
            Update::Opened(commands) => self.commands = Some(commands),
            Update::Event(event, at) => self.hear(*event, at),
            Update::Past(board) => self.peeked = Some(board),
            Update::Lost(Loss { cause, is_final }) => {
                self.status = if is_final { Status::Refused(cause) } else { Status::Retrying(cause) };
                (self.commands, self.progress) = (None, None);
                self.crowd.pointers.clear();
                let unanswered = std::mem::take(&mut self.pending);
                unanswered.values().for_each(|asked| self.settle(asked));
                let lost = unanswered.values().filter(|asked| asked.matters()).count() as u64;
                if lost > 0 {
                    let edits = words::count(lost, "edit");
                    self.news
                        .push(News::Problem(format!("The connection dropped: {edits} may not have landed.")));
                }
            }
        }
    }

    fn take_pending(&mut self, id: Option<&Id>) -> Option<Asked> {
        self.pending.remove(&id?.as_u64()?)
    }

    fn hear(&mut self, event: Event, at: Instant) {
        match event {
            Event::Welcome(welcome) => {
                self.news.push(News::Welcomed { first: self.you.is_none() });
                (self.status, self.you, self.settings) =
                    (Status::Online, Some(welcome.you), welcome.settings);
                (self.ending, self.crowd, self.sight) = (None, Crowd::default(), Sight::default());
                (self.cursor_poll, self.timeline_poll) = Default::default();
                self.has_owners = true;
                self.ask(Asked::List, Command::Records);
            }
            Event::Settings(changed) => self.change_settings(changed.settings),
            Event::You(changed) => {
                if !self.you.as_ref().is_some_and(|you| you.role == changed.you.role) {
                    self.news.push(News::Info(format!("Your role is now {}.", changed.you.role)));
                }
                self.you = Some(changed.you);
            }
            Event::Ack(ack) => {
                if let Some(asked) = self.take_pending(Some(&ack.id)) {
                    self.accept(asked, *ack);
                }
            }
            Event::Error(refusal) => {
                let asked = self.take_pending(refusal.id.as_ref()).unwrap_or(Asked::Change);
                self.refuse(asked, refusal);
            }
            Event::Ended(ended) => {
                if self.settings.on_end != OnEnd::Pause && ended.lifespan > 0 {
                    let title = words::outcome(ended.outcome);
                    self.news.push(News::Info(format!("{title}. {}", words::ending(&ended))));
                }
                self.ending = Some(ended);
                self.ask(Asked::List, Command::Records);
            }
            Event::NewRun(_) => self.ending = None,
            Event::Spark(spark) => keep_latest(&mut self.sparks, (spark, at), MAX_FLASHES),
            Event::Point(pointing) => keep_latest(&mut self.pointings, (pointing, at), MAX_FLASHES),
            Event::Notes(notes) => {
                keep_latest(&mut self.heard, notes.rows.clone(), MAX_HEARD_BEATS);
                self.news.push(News::Notes(notes, at));
            }
            Event::Players(players) => {
                // Those who have left still own cells and edits, so their names are needed too.
                let changed = self.crowd.set_players(players);
                if changed {
                    self.ask(Asked::List, Command::Players);
                }
            }
            Event::Presence(presence) => {
                let me = self.my_id();
                let others = presence.cursors.into_iter().filter(|cursor| cursor.player != me);
                others.for_each(|cursor| self.crowd.move_pointer(cursor, at));
            }
            Event::Chat(remark) => self.crowd.hear(remark, false, at),
            Event::Activity(remark) => self.crowd.hear(remark, true, at),
            Event::Progress(progress) => self.progress = (progress.done < progress.total).then_some(progress),
            Event::Notice(notice) => self.news.push(News::Warning(words::capitalised(notice.message))),
            _ => {}
        }
    }

    fn change_settings(&mut self, settings: Settings) {
        let old = std::mem::replace(&mut self.settings, settings);
        let resized = (old.width, old.height) != (self.settings.width, self.settings.height);
        if resized {
            self.sight.start_over();
            self.news.push(News::Resized);
        }
        if old.sequencer != self.settings.sequencer {
            self.heard.clear();
        }
        if resized || (old.edges, &old.rule) != (self.settings.edges, &self.settings.rule) {
            self.ask(Asked::List, Command::Records);
        }
    }
}
