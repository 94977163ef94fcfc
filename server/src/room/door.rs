//! Who comes in, who leaves, and who may stay.

use std::time::{Instant, SystemTime};

use lifeboard_engine::Rect;
use lifeboard_protocol::event::{CloseReason, Welcome, You, YouChanged};
use lifeboard_protocol::{Event, MAX_VIEW_SIDE, PlayerId, Role, VERSION};
use rustc_hash::FxHashSet;

use super::message::HeldSeat;
use super::session::{Link, Session};
use super::{Class, Errand, Join, Message, Room, SessionId};
use crate::game::roster::Credentials;
use crate::refuse::Refusable;
use crate::secret::{Digest, new_secret};
use crate::wire::event_frame;

pub(crate) fn unix_time() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs())
}

impl Room {
    pub(super) fn join(&mut self, join: Join) {
        self.last_visit = Instant::now();
        let Join { session: id, credentials, seat, key, name, wants, mailbox, verdict } = join;
        let (player, key) = match self.identify(&credentials, key, name) {
            Ok(identity) => identity,
            Err(refusal) => return drop(verdict.send(Err(refusal))),
        };
        let view = Rect::new(0, 0, MAX_VIEW_SIDE, MAX_VIEW_SIDE);
        let link =
            Link { mailbox, key, wants, view, fresh_start: true, seq: 0, log_position: self.log_length() };
        let session =
            Session::new(player, credentials.clone(), self.role_of(player, &credentials), Some(link), seat);
        if let (Some(you), Some(link)) = (self.you(&session), &session.link) {
            let welcome =
                Welcome::new(VERSION, you, self.game.settings().clone()).board(self.board.name.clone());
            let mut mail = link.mailbox.open();
            mail.add(Class::BeforeFrame, &event_frame(&Event::Welcome(welcome)));
            self.game
                .ending()
                .into_iter()
                .for_each(|ended| mail.add(Class::Promised, &event_frame(&Event::Ended(ended.clone()))));
            drop(mail);
            self.publisher.watch(link.lens());
            self.social.arrive(player, link);
        }
        self.sessions.insert(id, session);
        self.count_players();
        self.replying.push(id);
        if self.social.connections_of(player) > 1 {
            self.review_sessions(Some(player));
        }
        tracing::debug!(board = self.board.name, player, "joined");
        if verdict.send(Ok(())).is_err() {
            self.leave(id);
        }
    }

    /// The player that a caller is, new or resumed, and their key.
    fn identify(
        &mut self,
        credentials: &Credentials,
        key: Option<String>,
        name: Option<String>,
    ) -> Refusable<(PlayerId, String)> {
        let known = self.roster.admit(credentials, self.game.settings().access, &self.board.name)?;
        if let Some((player, key)) = known.zip(key) {
            self.roster.welcome_back(player, name, unix_time())?;
            return Ok((player, key));
        }
        if self.roster.is_overfull() {
            let active: FxHashSet<PlayerId> = self
                .sessions
                .values()
                .map(|session| session.player)
                .chain(self.game.record_holders())
                .collect();
            self.roster.forget_some(|player| active.contains(&player));
        }
        let key = new_secret();
        Ok((self.roster.enrol(Digest::of(&key), credentials.token, name, unix_time()), key))
    }

    pub(super) fn visit(
        &mut self,
        id: SessionId,
        credentials: Credentials,
        seat: HeldSeat,
        errand: Box<Errand>,
    ) {
        self.last_visit = Instant::now();
        match self.roster.admit(&credentials, self.game.settings().access, &self.board.name) {
            Ok(known) => {
                let player = known.unwrap_or(0);
                let role = self.role_of(player, &credentials);
                self.sessions.insert(id, Session::new(player, credentials, role, None, seat));
                self.enqueue(id, errand);
            }
            Err(refusal) => Message::Visit(id, credentials, seat, errand).refuse(&refusal),
        }
    }

    pub(super) fn leave(&mut self, id: SessionId) {
        let Some(session) = self.sessions.get_mut(&id) else { return };
        if let Some(link) = session.link.take() {
            self.publisher.unwatch(link.lens());
            self.social.depart(session.player, &link);
            tracing::debug!(board = self.board.name, player = session.player, "left");
        }
        // Nobody is left to read the answer to a question.
        session.queue.retain(|errand| errand.task.writes() || errand.task.is_remark());
        if let Some(job) =
            session.doing.as_ref().filter(|doing| !doing.writes).and_then(|doing| doing.job.as_ref())
        {
            job.cancel();
        }
        self.count_players();
        self.line_up(id);
        self.forget_if_finished(id);
    }

    pub(super) fn forget_if_finished(&mut self, id: SessionId) {
        if self.sessions.get(&id).is_some_and(Session::is_finished) {
            self.sessions.remove(&id);
            self.last_visit = Instant::now();
        }
    }

    pub(super) fn count_players(&self) {
        let (players, connections) = if self.sessions.is_empty() { (0, 0) } else { self.social.attendance() };
        self.board.stats.set_attendance(players, connections);
    }

    fn role_of(&self, player: PlayerId, credentials: &Credentials) -> Option<Role> {
        let access = self.game.settings().access;
        if credentials.is_admin || player == 0 {
            self.roster.invites.admit(credentials, access)
        } else {
            self.roster.role_of(player, access)
        }
    }

    fn you(&self, session: &Session) -> Option<You> {
        Some(You::new(
            session.player,
            self.roster.name_of(session.player),
            session.role?,
            session.link.as_ref()?.key.clone(),
        ))
    }

    /// Makes a change of access, invitations or roles take effect on those who are here. The connections of a
    /// `renamed` player hear about themselves even if their role stays.
    pub(super) fn review_sessions(&mut self, renamed: Option<PlayerId>) {
        let concerned =
            self.sessions.iter().filter(|(_, session)| renamed.is_none_or(|player| player == session.player));
        let roles = concerned
            .map(|(id, session)| (*id, session.role, self.role_of(session.player, &session.credentials)));
        let changes: Vec<_> = roles.filter(|(_, old, new)| old != new || renamed.is_some()).collect();
        for (id, _, role) in changes {
            self.sessions.entry(id).and_modify(|session| session.role = role);
            let session = &self.sessions[&id];
            let Some(link) = &session.link else { continue };
            match self.you(session) {
                // A connection that has just come has this in its welcome.
                Some(_) if link.fresh_start && link.seq == 0 && renamed.is_some() => {}
                Some(you) => {
                    link.mailbox.open().add(Class::Promised, &event_frame(&Event::You(YouChanged::new(you))));
                    self.replying.push(id);
                }
                None => {
                    link.mailbox.open().say_goodbye(
                        CloseReason::Removed,
                        "A host has taken away your access to this board.",
                    );
                    self.leave(id);
                }
            }
        }
        self.social.note_roster_change();
        self.board.set_gate(self.game.settings(), Some(&self.roster.invites));
    }
}
