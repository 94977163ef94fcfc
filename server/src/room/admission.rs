//! Who comes in, who leaves, and who may stay.

use lifeboard_protocol::event::{CloseReason, Welcome, You, YouChanged};
use lifeboard_protocol::{Event, PlayerId, Role, VERSION};
use rustc_hash::FxHashSet;

use super::input::{Join, SessionId};
use super::output::{Class, ListingChange, Output};
use super::parts::Parts;
use super::sessions::{Attendance, Session};
use crate::access::Credentials;
use crate::refuse::Refusable;
use crate::secret::{Digest, new_secret};
use crate::wire::event_message;

pub(super) fn join(room: &mut Parts, id: SessionId, join: Join, unix_seconds: u64) -> Refusable<()> {
    let Join { credentials, key, name, wants } = join;
    let (player, key) = match admit(room, &credentials)?.zip(key) {
        Some((player, key)) => {
            room.roster.welcome_back(player, name, unix_seconds)?;
            (player, key)
        }
        None => enrol(room, &credentials, name, unix_seconds),
    };
    if room.presence.connections_of(player) > 0 {
        // They may have come with another name or a better invitation.
        review(room, Some(player));
    }
    let role = role_of(room, player, &credentials);
    room.sessions.insert(id, Session { player, credentials, role, attendance: Attendance::Connected(key) });
    room.publisher.add(id, wants);
    if let Some(you) = you(room, id) {
        let welcome = Welcome::new(VERSION, you, room.game.settings().clone()).board(room.setup.name.clone());
        room.publisher.tell(id, Class::BeforeFrame, event_message(&Event::Welcome(welcome)));
    }
    if let Some(ended) = room.game.ending() {
        room.publisher.tell(id, Class::Promised, event_message(&Event::Ended(ended.clone())));
    }
    room.presence.arrive(player);
    if wants.presence {
        room.add_listener(id);
    }
    count_attendance(room);
    tracing::debug!(board = room.setup.name, player, "joined");
    Ok(())
}

pub(super) fn visit(room: &mut Parts, id: SessionId, credentials: Credentials) -> Refusable<()> {
    let player = admit(room, &credentials)?.unwrap_or(0);
    let role = role_of(room, player, &credentials);
    room.sessions.insert(id, Session { player, credentials, role, attendance: Attendance::AwaitingAnswer });
    Ok(())
}

/// Returns the player that the caller's key resumes, if any.
fn admit(room: &mut Parts, credentials: &Credentials) -> Refusable<Option<PlayerId>> {
    let known = room.roster.admit(credentials, room.game.settings().access, &room.setup.name)?;
    if let Some(player) = known.filter(|_| credentials.token.is_some()) {
        note_membership(room, player);
    }
    Ok(known)
}

/// Returns the new player and their key.
fn enrol(
    room: &mut Parts,
    credentials: &Credentials,
    name: Option<String>,
    unix_seconds: u64,
) -> (PlayerId, String) {
    if room.roster.is_overfull() {
        let here = room.sessions.iter().map(|(_, session)| session.player);
        let active: FxHashSet<PlayerId> = here.chain(room.game.record_holders()).collect();
        room.roster.forget_some(|player| active.contains(&player));
        share_guest_list(room);
    }
    let key = new_secret();
    let player = room.roster.enrol(Digest::of(&key), credentials.token, name, unix_seconds);
    note_membership(room, player);
    (player, key)
}

fn note_membership(room: &mut Parts, player: PlayerId) {
    if let Some(key) = room.roster.member_key(player) {
        room.outputs.push(Output::Listing(ListingChange::NewMember(key)));
    }
}

pub(super) fn share_guest_list(room: &mut Parts) {
    room.outputs.push(Output::Listing(ListingChange::GuestList(room.roster.guest_list())));
}

pub(super) fn leave(room: &mut Parts, id: SessionId) {
    let Some(player) = room.sessions.get(id).map(|session| session.player) else { return };
    room.sessions.mark_gone(id);
    if let Some(wants) = room.publisher.remove(id) {
        if wants.presence {
            room.presence.remove_listener();
        }
        room.presence.depart(player);
        count_attendance(room);
        tracing::debug!(board = room.setup.name, player, "left");
    }
    room.scheduler.drop_questions(id);
    room.forget_if_finished(id);
}

pub(super) fn disconnect(room: &mut Parts, id: SessionId, reason: CloseReason, message: &'static str) {
    room.outputs.push(Output::Disconnect(id, reason, message));
    leave(room, id);
}

fn count_attendance(room: &Parts) {
    room.setup.stats.set_attendance(room.presence.online().len(), room.presence.connections());
}

fn role_of(room: &Parts, player: PlayerId, credentials: &Credentials) -> Option<Role> {
    let access = room.game.settings().access;
    if credentials.is_admin || player == 0 {
        room.roster.invites().admit(credentials, access)
    } else {
        room.roster.role_of(player, access)
    }
}

fn you(room: &Parts, id: SessionId) -> Option<You> {
    let session = room.sessions.get(id)?;
    Some(You::new(session.player, room.roster.name_of(session.player), session.role?, session.key()?.into()))
}

/// Makes a change of access, invitations or roles take effect on those who are here. With a `renamed` player only
/// their connections are concerned, and hear about themselves even if their role stays.
pub(super) fn review(room: &mut Parts, renamed: Option<PlayerId>) {
    let mut changes = Vec::new();
    for (id, session) in
        room.sessions.iter().filter(|(_, session)| renamed.is_none_or(|it| it == session.player))
    {
        let role = role_of(room, session.player, &session.credentials);
        if role != session.role || renamed.is_some() {
            changes.push((id, role));
        }
    }
    for (id, role) in changes {
        room.sessions.set_role(id, role);
        if let Some(you) = you(room, id) {
            room.publisher.tell(id, Class::Promised, event_message(&Event::You(YouChanged::new(you))));
        } else if room.sessions.is_connected(id) {
            disconnect(room, id, CloseReason::Removed, "A host has taken away your access to this board.");
        }
    }
    room.presence.note_roster_change();
    if renamed.is_none() {
        share_guest_list(room);
    }
}
