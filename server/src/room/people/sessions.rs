//! Who each connection and HTTP request is.

use std::collections::{BTreeMap, BTreeSet};

use lifeboard_protocol::{PlayerId, Role};

use crate::access::Credentials;
use crate::format::Digest;
use crate::room::command::line::Payer;
use crate::room::input::SessionId;

#[derive(PartialEq)]
pub(crate) enum Attendance {
    /// A WebSocket, with its player's key.
    Connected(String),
    AwaitingAnswer,
    /// What it sent before it went is still carried out, and nothing after that.
    Gone,
}

pub(crate) struct Session {
    /// 0 for a request that showed no key.
    pub player: PlayerId,
    pub credentials: Credentials,
    /// `None` once the session has lost the right to be here.
    pub role: Option<Role>,
    pub attendance: Attendance,
    pub instance: Option<Digest>,
}

impl Session {
    pub(crate) fn key(&self) -> Option<&str> {
        match &self.attendance {
            Attendance::Connected(key) => Some(key),
            Attendance::AwaitingAnswer | Attendance::Gone => None,
        }
    }
}

#[derive(Default)]
pub(crate) struct Sessions {
    by_id: BTreeMap<SessionId, Session>,
    by_player: BTreeSet<(PlayerId, SessionId)>,
    gone: usize,
}

impl Sessions {
    pub(crate) fn insert(&mut self, id: SessionId, session: Session) {
        self.by_player.insert((session.player, id));
        self.by_id.insert(id, session);
    }

    pub(crate) fn get(&self, id: SessionId) -> Option<&Session> {
        self.by_id.get(&id)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (SessionId, &Session)> {
        self.by_id.iter().map(|(id, session)| (*id, session))
    }

    pub(crate) fn of_player(&self, player: PlayerId) -> impl Iterator<Item = (SessionId, &Session)> {
        let ids = self.by_player.range((player, 0)..=(player, SessionId::MAX));
        ids.filter_map(|(_, id)| Some((*id, self.get(*id)?)))
    }

    pub(super) fn of_instance(&self, player: PlayerId, instance: Digest) -> Vec<SessionId> {
        self.of_player(player)
            .filter(|(_, session)| session.instance == Some(instance))
            .map(|(id, _)| id)
            .collect()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.by_id.is_empty()
    }

    /// Whether anybody would notice if the board were slow.
    pub(crate) fn has_audience(&self) -> bool {
        self.by_id.len() > self.gone
    }

    pub(crate) fn role_of(&self, id: SessionId) -> Option<Role> {
        self.get(id)?.role
    }

    pub(crate) fn payer_of(&self, id: SessionId) -> Payer {
        Payer::new(self.get(id).map_or(0, |session| session.player), self.role_of(id))
    }

    pub(crate) fn may(&self, id: SessionId, needed: Role) -> bool {
        self.role_of(id).is_some_and(|role| role.includes(needed))
    }

    pub(crate) fn is_connected(&self, id: SessionId) -> bool {
        self.get(id).and_then(Session::key).is_some()
    }

    pub(crate) fn set_role(&mut self, id: SessionId, role: Option<Role>) {
        if let Some(session) = self.by_id.get_mut(&id) {
            session.role = role;
        }
    }

    pub(super) fn mark_gone(&mut self, id: SessionId) {
        if let Some(session) =
            self.by_id.get_mut(&id).filter(|session| session.attendance != Attendance::Gone)
        {
            session.attendance = Attendance::Gone;
            self.gone += 1;
        }
    }

    pub(crate) fn remove(&mut self, id: SessionId) {
        if let Some(session) = self.by_id.remove(&id) {
            self.by_player.remove(&(session.player, id));
            self.gone -= usize::from(session.attendance == Attendance::Gone);
        }
    }
}
