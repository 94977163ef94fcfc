//! One player's visit to one board: it sends commands, and keeps a [`BoardState`] current from what comes back.
//!
//! A rule or edges from a newer server are `Unsupported`: the board is shown, and nothing is worked out from a guess.
//! An older server is not joined.

mod board_state;
mod chat_log;
mod connection;
mod edits;
mod event;
mod match_state;
#[cfg(test)]
pub(crate) mod mock;
mod queries;
mod recent;
mod replies;
mod requests;
mod roster;
mod step;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::{Duration, Instant};

use lifeboard_engine::{Cells, Rect};
use lifeboard_protocol::building::{Identity, PasteMode};
use lifeboard_protocol::command::Lanes;
use lifeboard_protocol::convert::{Unsupported, editing_space, space_and_rule};
use lifeboard_protocol::event::Remark;
use lifeboard_protocol::policy::Writes;
use lifeboard_protocol::{Ack, Board, Command, ErrorCode, Event, OnEnd, Request, Role, Settings};

use crate::net::BoardLink;
use crate::redraw::Redraw;
use crate::tools::CellEdit;
use connection::{Connection, Update};
use queries::{Moment, OnScreen, Subscriptions};
use requests::RequestError;

pub(crate) use board_state::{BoardState, CensusResult, ConnectionStatus};
pub(crate) use chat_log::ChatLine;
pub(crate) use connection::{Credentials, Disconnect};
pub(crate) use event::SessionEvent;
pub(crate) use match_state::MatchState;
pub(crate) use queries::BoundsUse;
pub(crate) use requests::{Purpose, Requests};
pub(crate) use roster::Roster;
pub(crate) use step::StepGoal;

/// How often the pattern's bounds are asked for: to keep it fitted, and to know whether it needs a minimap.
const AUTO_FIT_SPACING: Duration = Duration::from_millis(150);
const MINIMAP_BOUNDS_SPACING: Duration = Duration::from_secs(1);

/// What the player sees and holds in a frame.
#[derive(Default)]
pub(crate) struct Interest<'a> {
    pub(crate) visible: Rect,
    /// Pixels a cell.
    pub(crate) scale: f64,
    pub(crate) auto_fit: bool,
    /// Where the others should see this player's cursor.
    pub(crate) point: Option<[f64; 2]>,
    /// What they should see if they follow this player.
    pub(crate) view: Option<Rect>,
    /// What the pointer is about to put down.
    pub(crate) preview: Option<&'a CellEdit>,
    pub(crate) minimap: bool,
    pub(crate) timeline: bool,
    pub(crate) chat: bool,
    /// How many generations of forecast, if any.
    pub(crate) forecast: Option<u32>,
    /// The cell to show the lanes around, while the hand is empty.
    pub(crate) lanes: Option<(i64, i64)>,
    pub(crate) envelope: bool,
    pub(crate) owners: bool,
}

pub(crate) struct Session {
    pub(crate) link: BoardLink,
    pub(crate) state: BoardState,
    connection: Option<Connection>,
    pub(crate) requests: Requests,
    subscriptions: Subscriptions,
    /// The cells for the next ack, a `peek`'s.
    peeked: Option<Board>,
    events: Vec<SessionEvent>,
    redraw: Redraw,
}

impl Session {
    /// A session that has not tried to connect.
    pub(crate) fn new(link: BoardLink, redraw: Redraw) -> Self {
        Self {
            link,
            state: BoardState::default(),
            connection: None,
            requests: Requests::default(),
            subscriptions: Subscriptions::new(redraw.clone()),
            peeked: None,
            events: Vec::new(),
            redraw,
        }
    }

    pub(crate) fn connect(&mut self, credentials: Credentials) {
        self.connection = Some(Connection::open(self.link.clone(), credentials, self.redraw.clone()));
    }

    /// Leaves the board, and shows why.
    pub(crate) fn give_up(&mut self, cause: Disconnect) {
        *self = Self::new(self.link.clone(), self.redraw.clone());
        self.state.disconnect(cause);
    }

    /// A failure becomes a [`SessionEvent`]. So does an edit that would remove another player's work.
    pub(crate) fn send(&mut self, purpose: Purpose, command: Command) {
        self.transmit(purpose, self.with_care(command));
    }

    /// Sends a command whatever it removes.
    pub(crate) fn insist(&mut self, purpose: Purpose, command: Command) {
        self.transmit(purpose, Request::new(command));
    }

    pub(crate) fn with_care(&self, command: Command) -> Request {
        let is_edit = command.policy().writes == Writes::Board;
        Request::new(command).careful(is_edit)
    }

    fn transmit(&mut self, purpose: Purpose, request: Request) {
        let matters = purpose.matters();
        let outcome = match self.state.status {
            ConnectionStatus::Online => self.requests.send_request(purpose, request),
            _ if self.state.is_reconnecting() => self.requests.keep(purpose, request),
            _ => Err(RequestError::Offline),
        };
        if let Some(error) = outcome.err().filter(|_| matters) {
            self.events.push(SessionEvent::Failed(error));
            self.redraw.now();
        }
    }

    /// Sends an edit, which is shown until the board has it. Gives it back if no message can hold it.
    pub(crate) fn send_edit(&mut self, edit: CellEdit) -> Result<(), Box<CellEdit>> {
        match edits::command_for(&edit, &self.state) {
            // What the hand draws or rubs out, cell by cell, it means to.
            Some(command) if edit.vacates.is_none() && edit.mode == PasteMode::Or => {
                self.insist(Purpose::Edit(edit), command)
            }
            Some(command) => self.send(Purpose::Edit(edit), command),
            None if edit.cells.is_empty() => {}
            None => return Err(Box::new(edit)),
        }
        Ok(())
    }

    /// Replaces the secret entry. `None` takes the last change back.
    pub(crate) fn enter(&mut self, entry: Option<Cells>) {
        if self.state.play.replay.is_some() {
            self.events.push(SessionEvent::SceneChanged);
        }
        self.state.play.set_entry(entry);
        // Not a draft like any other: it must not land in a later round.
        if self.state.is_reconnecting() {
            self.state.play.keep_unsent();
        } else {
            self.send(Purpose::Entry, self.state.play.enter_command());
        }
    }

    pub(crate) fn stop_replay(&mut self) {
        self.events.extend(self.state.play.replay.take().map(|_| SessionEvent::SceneChanged));
        self.redraw.now();
    }

    /// Looks at a past moment, or at the present again.
    pub(crate) fn go_to(&mut self, moment: Option<u64>) {
        self.state.viewport.go_to(moment);
    }

    /// Finds the live cells of the moment on screen. [`SessionEvent::Measured`] follows.
    pub(crate) fn measure(&mut self, wanted: BoundsUse) {
        if self.state.is_online() {
            self.state.bounds.want(wanted);
        } else {
            self.events.push(SessionEvent::Measured(wanted));
        }
    }

    pub(crate) fn stop_measuring(&mut self) {
        self.state.bounds.forget_uses();
    }

    /// Pauses the board. [`SessionEvent::ReadyToStep`] follows.
    pub(crate) fn prepare_step(&mut self, goal: StepGoal) {
        self.go_to(None);
        self.send(Purpose::Running(false), Command::Pause);
        self.send(Purpose::BeforeStep(goal), Command::Sync);
    }

    /// `None` while it is being found out.
    pub(crate) fn note_identity(&mut self, selection: Rect, identity: Option<Identity>) {
        let noted = &mut self.state.answers.identity;
        if identity.is_none() || noted.as_ref().is_some_and(|(asked, _)| *asked == selection) {
            *noted = Some((selection, identity));
        }
    }

    pub(crate) fn forget_new_invitation(&mut self) {
        self.state.answers.new_invitation = None;
    }

    /// Call in each frame. It tells the server whatever has changed.
    pub(crate) fn follow(&mut self, interest: &Interest<'_>) {
        if self.state.play.replay_frame().is_some() {
            self.redraw.after(match_state::FRAME_TIME / 2);
        } else if self.state.play.replay.is_some() {
            self.stop_replay();
        }
        let Self { state, requests, subscriptions, redraw, .. } = self;
        if interest.chat {
            if state.chat.has_unread {
                redraw.now();
            }
            state.chat.mark_read();
        }
        if !state.is_online() {
            return;
        }
        state.silence.follow(requests.waiting_since(), redraw);
        let seq = state.cells.seq();
        let (space, in_present) = (state.space(), !state.is_in_past());
        let screen = OnScreen {
            visible: interest.visible,
            scale: interest.scale,
            space,
            pattern: state.bounds.latest,
            present_seq: seq,
            has_minimap: interest.minimap,
        };
        state.viewport.follow(screen, requests, redraw);

        let past = state.viewport.past().map(|past| past.seq);
        let moment =
            Moment { seq: past.unwrap_or(seq), is_past: past.is_some(), is_endless: space.is_endless() };
        let spacing = if interest.auto_fit {
            Some(AUTO_FIT_SPACING)
        } else {
            (space.is_endless() && in_present).then_some(MINIMAP_BOUNDS_SPACING)
        };
        state.bounds.follow(moment, spacing, requests, redraw);

        let point = interest.point.filter(|_| in_present);
        let drafted = interest.preview.filter(|_| point.is_some() && state.has_role(Role::Painter));
        subscriptions.show_cursor(
            point,
            drafted.and_then(|edit| edits::draft_of(&edit.as_shown(), &state.settings)),
            interest.view,
            requests,
        );

        // A forecast would not know of the secret entry.
        let preview = interest.preview.filter(|_| in_present && !state.play.is_entering());
        if let Some(forecast) = preview.and_then(|edit| edits::forecast_of(edit, interest.forecast?, state)) {
            subscriptions.follow_forecast(seq, forecast, requests);
        } else {
            state.answers.forecast = None;
            subscriptions.forget_forecast();
        }
        let pointed_at = interest.lanes.filter(|_| in_present).map(|(x, y)| Lanes::new(x, y));
        let lanes = preview.and_then(|edit| edits::lanes_around(edit, state)).or(pointed_at);
        state.lanes.follow(lanes, seq, requests, redraw);
        state.envelope.follow(
            (interest.envelope && in_present).then_some(interest.visible),
            seq,
            requests,
            redraw,
        );
        state.writing.follow(past, requests, redraw);
        // The timeline holds still while the player is in the past.
        if interest.timeline && in_present {
            subscriptions.follow_timeline(seq, requests);
        }
        subscriptions.want_owners(interest.owners, requests);
    }

    /// Takes in whatever has arrived. It never waits.
    pub(crate) fn receive(&mut self) -> Vec<SessionEvent> {
        if let Some((updates, cells)) = self.connection.as_mut().map(Connection::take) {
            let before = Arc::clone(&self.state.writing.shown(false).about);
            for update in updates {
                self.update(update);
            }
            let about = &self.state.writing.shown(false).about;
            if let Some(author) = about
                .author
                .as_ref()
                .filter(|_| (&about.name, &about.author) != (&before.name, &before.author))
            {
                self.events.push(SessionEvent::Credited(about.name.clone(), author.clone()));
            }
            if let Some(cells) = cells {
                self.state.cells = cells;
            }
        }
        self.events.extend(self.state.bounds.take_answered().into_iter().map(SessionEvent::Measured));
        std::mem::take(&mut self.events)
    }

    fn update(&mut self, update: Update) {
        match update {
            Update::Opened(queue) => self.requests.open(queue),
            Update::Event(event, at) => self.apply(*event, at),
            Update::Past(cells) => self.peeked = Some(cells),
            Update::Quiet(is_quiet) => self.state.silence.is_quiet = is_quiet,
            Update::Lost(cause) => {
                self.state.disconnect(cause);
                if self.requests.is_awaiting(|purpose| matches!(purpose, Purpose::Entry)) {
                    self.state.play.keep_unsent();
                }
                let lost = self.requests.close();
                if lost > 0 {
                    self.events.push(SessionEvent::Failed(RequestError::Unanswered(lost)));
                }
            }
        }
    }

    fn apply(&mut self, event: Event, at: Instant) {
        let state = &mut self.state;
        match event {
            Event::Welcome(welcome) => {
                self.events.push(SessionEvent::Welcomed { first: state.you.is_none() });
                self.requests.resume(state.my_key().as_ref() == Some(&welcome.you.key));
                state.welcome(welcome);
                self.subscriptions = Subscriptions::new(self.redraw.clone());
                self.adopt_rule_and_space();
            }
            Event::Settings(changed) => self.change_settings(changed.settings),
            Event::You(changed) => {
                if state.you.as_ref().is_none_or(|you| you.role != changed.you.role) {
                    self.events.push(SessionEvent::RoleChanged(changed.you.role));
                }
                state.you = Some(changed.you);
            }
            Event::Ack(ack) => self.accept(*ack),
            Event::Error(refusal) => {
                let answered = refusal.id.as_ref().and_then(|id| self.requests.take_answered(id));
                if let Some((Purpose::Edit(edit), _)) = &answered {
                    self.events.extend(edit.vacates.map(SessionEvent::NotMoved));
                }
                match answered {
                    Some((_, command)) if refusal.code == ErrorCode::OthersWork => self
                        .events
                        .push(SessionEvent::NeedsConsent(command, refusal.players.unwrap_or_default())),
                    answered => {
                        let purpose = answered.map_or(Purpose::Change, |(purpose, _)| purpose);
                        self.events.extend(replies::refuse(state, purpose, refusal));
                    }
                }
            }
            Event::Annotations(changed) => state.writing.note_change(changed.annotations),
            Event::Locks(changed) => state.locks = changed.locks,
            Event::Match(changed) => {
                let is_entering = self.requests.is_awaiting(|purpose| matches!(purpose, Purpose::Entry));
                if state.play.adopt(changed.r#match, state.my_id(), at, is_entering) {
                    self.events.push(SessionEvent::SceneChanged);
                }
                if state.play.take_up_unsent() {
                    self.requests.send(Purpose::Entry, state.play.enter_command());
                }
            }
            Event::Bring(bringing) if bringing.player != state.my_id() => {
                let view = state.roster.set_view(bringing.player, Some(bringing.area));
                self.events.extend(view.map(|view| SessionEvent::Brought(bringing.player, view)));
            }
            Event::Ended(ended) => {
                if state.settings.on_end != OnEnd::Pause && ended.lifespan > 0 && state.play.current.is_none()
                {
                    self.events.push(SessionEvent::Ended(ended.clone()));
                }
                state.ending = Some(ended);
                self.send(Purpose::List, Command::Records);
            }
            Event::NewRun(_) => state.ending = None,
            Event::Spark(spark) => state.sparks.push((spark, at)),
            Event::Point(pointing) => {
                if pointing.player != state.my_id() {
                    self.events.push(SessionEvent::Pointed(pointing.clone()));
                }
                state.pointings.push((pointing, at));
            }
            Event::Notes(notes) => {
                state.heard.push(notes.rows.clone());
                self.events.push(SessionEvent::Notes(notes, at));
            }
            Event::Players(players) => {
                // Those who have left still own cells and edits, so their names are needed too.
                let someone_came_or_went = state.roster.set_players(players);
                if someone_came_or_went {
                    self.send(Purpose::List, Command::Players);
                }
            }
            Event::Presence(presence) => {
                let me = state.my_id();
                for cursor in presence.cursors.into_iter().filter(|cursor| cursor.player != me) {
                    state.roster.move_cursor(cursor, at);
                }
            }
            Event::Chat(remark) => state.chat.add(remark, false, at, state.my_id()),
            Event::Activity(remark) => {
                self.note_activity(&remark);
                self.state.chat.add(remark, true, at, self.state.my_id())
            }
            Event::Progress(progress) => {
                state.reverting = (progress.done < progress.total).then_some(progress)
            }
            Event::Stepping(stepping) => {
                state.stepping = (stepping.done < stepping.total).then_some(stepping)
            }
            Event::Notice(notice) => self.events.push(SessionEvent::Warning(notice.message)),
            _ => {}
        }
    }

    fn note_activity(&mut self, remark: &Remark) {
        if remark.loss.as_ref().is_some_and(|loss| loss.players.contains(&self.state.my_id())) {
            self.events.push(SessionEvent::LostWork(remark.clone()));
        }
        self.events.extend(remark.mended.map(SessionEvent::Mended));
        if matches!(remark.command.as_deref(), Some("load" | "new_game" | "start_match")) {
            self.events.push(SessionEvent::Replaced);
        }
        match remark.command.as_deref() {
            Some("clear_chat") => self.state.chat.clear(),
            Some("clear_records") => self.state.answers.records.clear(),
            // A new board on the same plane changes no size, and may lie anywhere.
            Some("load" | "new_game") if self.state.settings.is_endless() && !self.state.is_in_past() => {
                self.events.push(SessionEvent::Reshaped)
            }
            Some("name_moment" | "unname_moment") => self.send(Purpose::Timeline, Command::Timeline),
            _ => {}
        }
    }

    fn accept(&mut self, mut ack: Ack) {
        let Some((purpose, _)) = self.requests.take_answered(&ack.id) else { return };
        self.events.extend(ack.warnings.take().into_iter().flatten().map(SessionEvent::Warning));
        self.events.extend(replies::accept(&mut self.state, purpose, ack, self.peeked.take()));
    }

    fn change_settings(&mut self, settings: Settings) {
        let old = std::mem::replace(&mut self.state.settings, settings);
        let new = &self.state.settings;
        let layout = |settings: &Settings| (settings.width, settings.height, editing_space(settings).rect());
        let resized = layout(&old) != layout(new);
        if resized {
            self.state.viewport.start_over();
            self.events.push(SessionEvent::Reshaped);
        }
        if old.sequencer != new.sequencer {
            self.state.heard = Default::default();
        }
        if resized || old.edges != new.edges || (&old.rule, &old.rule_table) != (&new.rule, &new.rule_table) {
            self.adopt_rule_and_space();
        }
    }

    fn adopt_rule_and_space(&mut self) {
        if let Err(unsupported @ (Unsupported::Rule(_) | Unsupported::Edges)) =
            space_and_rule(&self.state.settings)
        {
            self.events.push(SessionEvent::Unsupported(unsupported));
        }
        // Records are kept for each rule, size and edges.
        self.send(Purpose::List, Command::Records);
    }
}
