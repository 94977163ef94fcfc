//! Who comes in, who leaves, and who may stay.

use lifeboard_protocol::event::{CloseReason, Feature, Remark, Welcome, You, YouChanged};
use lifeboard_protocol::{Event, PlayerId, Role, VERSION};
use rustc_hash::FxHashSet;

use super::input::{Join, SessionId};
use super::output::{Class, ListingChange, Output};
use super::parts::Parts;
use super::sessions::{Attendance, Session};
use crate::access::{Credentials, role_in_force};
use crate::refuse::Refusable;
use crate::secret::{Digest, new_secret};
use crate::wire::event_message;

pub(super) fn join(room: &mut Parts, id: SessionId, join: Join, unix_seconds: u64) -> Refusable<()> {
    let Join { credentials, key, instance, name, wants, view } = join;
    let (player, key) = match admit(room, &credentials)?.zip(key) {
        Some(known) => known,
        None => enrol(room, &credentials)?,
    };
    if let Some(instance) = instance {
        replace_earlier(room, player, instance);
    }
    let role = role_of(room, player, &credentials);
    room.roster.note_visit(player, unix_seconds)?;
    give_name(room, player, name, role == Some(Role::Host))?;
    if room.presence.connections_of(player) > 0 {
        // They may have come with another name or a better invitation.
        review(room, Some(player));
    }
    let attendance = Attendance::Connected(key);
    room.sessions.insert(id, Session { player, credentials, role, attendance, instance });
    room.publisher.add(id, wants, view);
    if let Some(you) = you(room, id) {
        let welcome = Welcome::new(VERSION, you, room.game.settings().clone())
            .board(room.setup.name.clone())
            .features(Feature::ALL.to_vec());
        room.publisher.tell(id, Class::BeforeFrame, event_message(&Event::Welcome(welcome)));
    }
    if let Some(ended) = room.game.ending() {
        room.publisher.tell(id, Class::Promised, event_message(&Event::Ended(ended.clone())));
    }
    if !room.game.locks().is_empty() {
        room.publisher.tell(id, Class::Promised, event_message(&room.game.locks().event()));
    }
    if !room.game.world().writing.is_empty() {
        room.publisher.tell(id, Class::Promised, event_message(&room.game.annotations_event()));
    }
    room.presence.arrive(player);
    if wants.presence {
        room.add_listener(id);
    }
    count_attendance(room);
    tracing::debug!(board = room.setup.name, player, "joined");
    Ok(())
}

/// A socket that its client has given up may yet deliver a `clear`, after all that the new one has drawn.
fn replace_earlier(room: &mut Parts, player: PlayerId, instance: Digest) {
    for earlier in room.sessions.of_instance(player, instance) {
        room.scheduler.drop_waiting(earlier);
        disconnect(room, earlier, CloseReason::Replaced, "A newer connection has taken this one's place.");
    }
}

pub(super) fn visit(room: &mut Parts, id: SessionId, credentials: Credentials) -> Refusable<()> {
    let player = admit(room, &credentials)?.unwrap_or(0);
    let role = role_of(room, player, &credentials);
    let attendance = Attendance::AwaitingAnswer;
    room.sessions.insert(id, Session { player, credentials, role, attendance, instance: None });
    Ok(())
}

/// Returns the player that the caller's key resumes, if any.
fn admit(room: &mut Parts, credentials: &Credentials) -> Refusable<Option<PlayerId>> {
    let was_open = room.roster.invites().offer_to(credentials).is_some();
    let known = room.roster.admit(credentials, room.game.settings().access, &room.setup.name)?;
    if let Some(player) = known.filter(|_| was_open) {
        note_link(room, player, credentials);
    }
    Ok(known)
}

/// Returns the new player and their key.
fn enrol(room: &mut Parts, credentials: &Credentials) -> Refusable<(PlayerId, String)> {
    if room.roster.is_overfull() {
        let here = room.sessions.iter().map(|(_, session)| session.player);
        let active: FxHashSet<PlayerId> = here.chain(room.game.record_holders()).collect();
        room.roster.forget_some(|player| active.contains(&player));
        share_guest_list(room);
    }
    let key = new_secret();
    let player = room.roster.enrol(Digest::of(&key), credentials)?;
    if credentials.token.is_some() {
        note_link(room, player, credentials);
    }
    Ok((player, key))
}

/// Keeps the guest list current, after a player has come by a link that was open.
fn note_link(room: &mut Parts, player: PlayerId, credentials: &Credentials) {
    if room.roster.invites().offer_to(credentials).is_none() {
        // They were the last that it admits.
        share_guest_list(room);
    } else if let Some((key, standing)) = room.roster.standing_of(player) {
        room.outputs.push(Output::Listing(ListingChange::Standing(key, standing)));
    }
}

/// With no `wanted` name they keep theirs, if nobody has taken it. Everyone is told of a change.
pub(super) fn give_name(
    room: &mut Parts,
    player: PlayerId,
    wanted: Option<String>,
    is_host: bool,
) -> Refusable<()> {
    let old = room.roster.name_of(player);
    room.roster.give_name(player, wanted, is_host, |other| room.presence.connections_of(other) > 0)?;
    let new = room.roster.name_of(player);
    if !old.is_empty() && new != old {
        let mut remark = Remark::new(player, old, format!("is now called {new}")).command("rename".into());
        remark.host = is_host.then_some(true);
        room.tell_listeners(&Event::Activity(remark));
    }
    if is_host {
        for guest in room.roster.guests_named_like(player) {
            if room.presence.connections_of(guest) > 0 {
                give_name(room, guest, None, false)?;
                review(room, Some(guest));
            }
        }
    }
    Ok(())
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
        room.presence.depart(player, id);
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
    let settings = room.game.settings();
    let role = if credentials.is_admin || player == 0 {
        room.roster.invites().admit(credentials, settings.access)
    } else {
        room.roster.role_of(player, settings.access)
    };
    role.map(|role| role_in_force(role, settings))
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
            let is_removed =
                room.sessions.get(id).is_some_and(|session| room.roster.is_removed(session.player));
            let message = match is_removed {
                true => "A host has removed you from this board. Only a host can let you back in.",
                false => "A host has taken away your access to this board. Ask for a new link.",
            };
            disconnect(room, id, CloseReason::Removed, message);
        }
    }
    room.presence.note_roster_change();
    if renamed.is_none() {
        share_guest_list(room);
    }
}
