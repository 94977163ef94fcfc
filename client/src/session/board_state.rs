//! All that the server has said of a board.

use std::time::Instant;

use lifeboard_engine::{Annotations, Cells, Rect, Rule, Space};
use lifeboard_protocol::building::{CensusEntry, Identity};
use lifeboard_protocol::convert::{editing_space, rect_of, rule_of};
use lifeboard_protocol::event::{Ended, LockedArea, Pointing, Progress, Spark, Stepping, Welcome, You};
use lifeboard_protocol::reply::{Invitation, NamedMoment, Record, Timeline};
use lifeboard_protocol::{Arrival, Board, ErrorCode, PlayerId, Role, Settings};

use super::chat_log::ChatLog;
use super::connection::{Disconnect, Silence};
use super::match_state::MatchState;
use super::queries::{AnnotationsQuery, BoundsQuery, EnvelopeQuery, LanesQuery, Viewport};
use super::recent::Recent;
use super::roster::Roster;
use crate::convert::cells_in;
use crate::tools::Stamp;
use crate::writing::Writing;

const MAX_FLASHES: usize = 64;
const MAX_HEARD_BEATS: usize = 1024;

#[derive(Debug, Default)]
pub(crate) enum ConnectionStatus {
    #[default]
    Connecting,
    Online,
    /// The connection is down, and is being tried again.
    Retrying(Disconnect),
    /// Trying again would not help.
    Refused(Disconnect),
}

pub(crate) struct CensusResult {
    pub(crate) objects: Vec<CensusEntry>,
    pub(crate) unsettled: u64,
    pub(crate) generation: u64,
    pub(crate) selection: Option<Rect>,
}

/// What an edit would do over the next generations.
pub(crate) struct ForecastCells {
    pub(crate) trail: Cells,
    /// In the last generation: alive only with the edit, and only without it.
    pub(crate) gained: Cells,
    pub(crate) lost: Cells,
}

/// The latest answer to each question that is asked only when it is needed.
#[derive(Default)]
pub(crate) struct Answers {
    pub(crate) records: Vec<Record>,
    pub(crate) invites: Vec<Invitation>,
    /// The role and token of the invitation that was made last. The server cannot show it again.
    pub(crate) new_invitation: Option<(Role, String)>,
    pub(crate) census: Option<CensusResult>,
    /// The selection that was last identified, and what it is, once that is known.
    pub(crate) identity: Option<(Rect, Option<Identity>)>,
    pub(crate) timeline: Option<Timeline>,
    pub(crate) forecast: Option<ForecastCells>,
}

/// Only its session changes it: everything else is lent it to read.
#[derive(Default)]
pub(crate) struct BoardState {
    pub(crate) status: ConnectionStatus,
    pub(super) silence: Silence,
    /// Present from the first welcome on.
    pub(crate) you: Option<You>,
    pub(crate) arrival: Arrival,
    /// Since the connection was lost, something has shown that the server is no longer there.
    pub(crate) has_host_gone: bool,
    pub(crate) settings: Settings,
    pub(crate) locks: Vec<LockedArea>,
    pub(crate) play: MatchState,
    /// The present's.
    pub(crate) cells: Board,
    pub(crate) ending: Option<Ended>,
    /// The long `step` under way. Meanwhile the board neither runs nor is paused.
    pub(crate) stepping: Option<Stepping>,
    pub(crate) reverting: Option<Progress>,
    pub(crate) roster: Roster,
    pub(crate) chat: ChatLog,
    pub(crate) viewport: Viewport,
    pub(crate) bounds: BoundsQuery,
    pub(super) writing: AnnotationsQuery,
    pub(crate) lanes: LanesQuery,
    pub(crate) envelope: EnvelopeQuery,
    pub(crate) sparks: Recent<(Spark, Instant), MAX_FLASHES>,
    pub(crate) pointings: Recent<(Pointing, Instant), MAX_FLASHES>,
    /// The sounding rows of the latest beats.
    pub(crate) heard: Recent<Vec<u32>, MAX_HEARD_BEATS>,
    pub(crate) answers: Answers,
}

impl BoardState {
    pub(crate) fn is_online(&self) -> bool {
        matches!(self.status, ConnectionStatus::Online)
    }

    /// Whether the connection is open, but the server is not answering.
    pub(crate) fn is_stalled(&self) -> bool {
        self.is_online() && self.silence.is_too_long()
    }

    /// Whether the player was on the board, and is expected back. Strokes and chat are kept meanwhile.
    pub(crate) fn is_reconnecting(&self) -> bool {
        matches!(self.status, ConnectionStatus::Retrying(_)) && self.you.is_some()
    }

    /// Whether the player has been on the board, and now has only what this window last saw of it.
    pub(crate) fn is_cut_off(&self) -> bool {
        self.you.is_some() && (!self.is_online() || self.is_stalled())
    }

    pub(crate) fn is_refused(&self) -> bool {
        matches!(self.status, ConnectionStatus::Refused(_))
    }

    /// Whether the server has no such board for this player.
    pub(crate) fn is_missing(&self) -> bool {
        matches!(&self.status, ConnectionStatus::Refused(Disconnect::Refused { refusal, .. }) if refusal.code == ErrorCode::NotFound)
    }

    pub(crate) fn my_id(&self) -> PlayerId {
        self.you.as_ref().map_or(0, |you| you.id)
    }

    pub(crate) fn my_key(&self) -> Option<String> {
        self.you.as_ref().map(|you| you.key.clone())
    }

    pub(crate) fn has_role(&self, role: Role) -> bool {
        self.you.as_ref().is_some_and(|you| you.role.includes(role))
    }

    /// A match cannot be followed without the players' colours.
    pub(crate) fn shows_owners(&self, is_preferred: bool) -> bool {
        is_preferred || self.play.current.is_some()
    }

    /// A match has the whole board.
    pub(crate) fn locks_in_force(&self) -> &[LockedArea] {
        if self.play.current.is_some() { &[] } else { &self.locks }
    }

    /// Whether the player can start a match, or end this one.
    pub(crate) fn may_replace_match(&self) -> bool {
        let is_hosted = self.play.current.as_ref().is_some_and(|current| current.hosted);
        self.has_role(if is_hosted { Role::Host } else { Role::Editor })
    }

    /// The locked areas that this player may not change.
    pub(crate) fn closed_areas(&self) -> impl Iterator<Item = Rect> {
        let is_closed =
            |lock: &&LockedArea| self.you.as_ref().is_some_and(|you| !lock.admits(you.id, you.role));
        self.locks_in_force().iter().filter(is_closed).flat_map(|lock| &lock.areas).copied().map(rect_of)
    }

    /// Whether `pause` would stop something.
    pub(crate) fn is_advancing(&self) -> bool {
        self.settings.running || self.stepping.is_some()
    }

    pub(crate) fn is_in_past(&self) -> bool {
        self.viewport.moment.is_some()
    }

    /// The settings of the moment on screen.
    pub(crate) fn shown_settings(&self) -> &Settings {
        self.viewport.past().map_or(&self.settings, |past| &past.settings)
    }

    pub(crate) fn shown_cells(&self) -> &Board {
        self.viewport.past().map_or(&self.cells, |past| &past.cells)
    }

    pub(crate) fn shown_writing(&self) -> &Writing {
        self.writing.shown(self.viewport.past().is_some())
    }

    /// The space in which to show and edit the moment on screen.
    pub(crate) fn space(&self) -> Space {
        editing_space(self.shown_settings())
    }

    /// That of the moment on screen, at its generation, if this version knows it.
    pub(crate) fn rule(&self) -> Option<Rule> {
        rule_of(self.shown_settings()).ok().map(|rule| rule.at(self.shown_cells().generation()))
    }

    pub(crate) fn can_leap(&self) -> bool {
        self.settings.is_plane() && self.settings.sparks == 0.0
    }

    /// The shown cells in `area`, if all of them are at hand.
    pub(crate) fn known_cells(&self, area: Rect) -> Option<Cells> {
        self.viewport.known_area().covers(area).then(|| cells_in(self.shown_cells(), area))
    }

    /// How many of the shown live cells are at hand.
    pub(crate) fn known_population(&self) -> u64 {
        cells_in(self.shown_cells(), self.viewport.known_area()).population()
    }

    /// All that is in `area`, if its cells are at hand.
    pub(crate) fn known_stamp(&self, area: Rect) -> Option<Stamp> {
        Some(Stamp::framed(&self.known_cells(area)?, &self.shown_writing().annotations.cropped(area), area))
    }

    /// The marks and labels in `area` that the player may change. A painter's are their own.
    pub(crate) fn changeable_writing(&self, area: Rect) -> Annotations {
        let writing = self.shown_writing();
        let changeable = if self.has_role(Role::Editor) {
            Some(&writing.annotations)
        } else {
            writing.share_of(self.my_id())
        };
        changeable.map(|annotations| annotations.cropped(area)).unwrap_or_default()
    }

    /// The first moment after `seq` that history has kept.
    pub(crate) fn moment_after(&self, seq: u64) -> Option<u64> {
        let later = self.spans().filter(|[_, last]| *last > seq);
        later.map(|[first, _]| (seq + 1).max(*first)).min()
    }

    /// The last moment before `seq` that history has kept.
    pub(crate) fn moment_before(&self, seq: u64) -> Option<u64> {
        let earlier = self.spans().filter(|[first, _]| *first < seq);
        earlier.map(|[_, last]| (seq - 1).min(*last)).max()
    }

    /// As last asked, oldest first.
    pub(crate) fn named_moments(&self) -> &[NamedMoment] {
        self.answers.timeline.as_ref().and_then(|timeline| timeline.named.as_deref()).unwrap_or_default()
    }

    fn spans(&self) -> impl Iterator<Item = &[u64; 2]> {
        self.answers.timeline.iter().flat_map(|timeline| &timeline.spans)
    }

    /// The server now says again whatever of the last connection's state still holds.
    pub(super) fn welcome(&mut self, welcome: Welcome) {
        self.status = ConnectionStatus::Online;
        self.silence = Silence::default();
        self.you = Some(welcome.you);
        self.arrival = Arrival::of(welcome.guest == Some(true), welcome.tunnel == Some(true));
        self.has_host_gone = false;
        self.settings = welcome.settings;
        (self.writing, self.lanes, self.envelope) = Default::default();
        self.locks.clear();
        self.play.start_afresh();
        self.ending = None;
        self.roster = Roster::default();
        self.chat.clear();
        self.viewport = Viewport::default();
        self.bounds = BoundsQuery::default();
    }

    pub(super) fn disconnect(&mut self, cause: Disconnect) {
        self.has_host_gone |= cause.shows_host_gone();
        self.status = if cause.is_final() {
            ConnectionStatus::Refused(cause)
        } else {
            ConnectionStatus::Retrying(cause)
        };
        // Their ends would never be heard of.
        self.stepping = None;
        self.reverting = None;
        self.roster.cursors.clear();
        self.answers.forecast = None;
        self.lanes = LanesQuery::default();
    }
}
