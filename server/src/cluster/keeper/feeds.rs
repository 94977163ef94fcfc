//! Every relay of a board, and whose each relayed session is.

use std::sync::Arc;
use std::time::Instant;

use rustc_hash::FxHashMap;

use super::feed::Feed;
use crate::budget::Budget;
use crate::cluster::link::link::Link;
use crate::cluster::link::packets::{Order, SessionOutput, ToOwner, ToRelay};
use crate::room::{Cue, Input, Output, Room, SessionId};

#[derive(Default)]
pub(super) struct Feeds {
    /// By the relay's address.
    feeds: FxHashMap<Arc<str>, Feed>,
    /// By the room's id: the relay's address and id.
    sessions: FxHashMap<SessionId, (Arc<str>, SessionId)>,
    joined: u64,
}

/// The room's ids for relayed sessions start here, far above those of this server's own.
const FIRST_RELAYED: SessionId = 1 << 62;

pub(crate) fn is_relayed(id: SessionId) -> bool {
    id >= FIRST_RELAYED
}

impl Feeds {
    /// A relay that calls again has given up its last link.
    pub(super) fn add(&mut self, link: Link<ToOwner>, room: &mut Room) {
        let address = Arc::from(link.peer.as_str());
        self.remove(&address, room);
        self.feeds.insert(address, Feed::new(link));
    }

    fn remove(&mut self, address: &str, room: &mut Room) {
        for id in self.feeds.remove(address).into_iter().flat_map(|feed| feed.sessions.into_values()) {
            self.sessions.remove(&id);
            room.abandon(id);
        }
    }

    /// What the relays have sent.
    pub(crate) fn receive(&mut self, room: &mut Room, memory: &Arc<Budget>) -> Vec<Input> {
        let (mut inputs, mut lost) = (Vec::new(), Vec::new());
        for (address, feed) in &mut self.feeds {
            let Ok(orders) = feed.receive() else {
                lost.push(Arc::clone(address));
                continue;
            };
            for (theirs, order) in orders {
                if matches!(order, Order::Join(_) | Order::Visit(..)) {
                    self.joined += 1;
                    feed.sessions.insert(theirs, FIRST_RELAYED + self.joined);
                    self.sessions.insert(FIRST_RELAYED + self.joined, (Arc::clone(address), theirs));
                }
                inputs.extend(feed.sessions.get(&theirs).map(|id| order.into_input(*id, memory)));
            }
        }
        for address in lost {
            self.remove(&address, room);
        }
        inputs
    }

    fn feed_of(&mut self, id: SessionId) -> Option<(&mut Feed, SessionId)> {
        let (address, theirs) = self.sessions.get(&id)?;
        Some((self.feeds.get_mut(address)?, *theirs))
    }

    /// Call before [`Self::add_output`], which can forget a session.
    pub(super) fn add_cue(&mut self, cue: Cue) {
        match cue {
            Cue::For(id, cue) => {
                if let Some((feed, theirs)) = self.feed_of(id) {
                    feed.add_cue(Cue::For(theirs, cue));
                }
            }
            for_all => {
                for feed in self.feeds.values_mut() {
                    feed.add_cue(for_all.clone());
                }
            }
        }
    }

    pub(super) fn add_output(&mut self, id: SessionId, output: Output) {
        let Some(((feed, theirs), result)) = self.feed_of(id).zip(SessionOutput::of(output)) else { return };
        let is_last = matches!(result, SessionOutput::Forget);
        feed.add_result(theirs, result);
        if is_last {
            feed.sessions.remove(&theirs);
            self.sessions.remove(&id);
        }
    }

    pub(crate) fn deadline(&self, now: Instant, room: &Room) -> Option<Instant> {
        self.feeds.values().filter_map(|feed| feed.deadline(now, room)).min()
    }

    /// Returns how many bytes that took.
    pub(super) fn dispatch_if_due(&mut self, room: &Room) -> usize {
        self.feeds.values_mut().map(|feed| feed.dispatch_if_due(Instant::now(), room)).sum()
    }

    /// Sends all that is left, for a room that has closed with everything stored.
    pub(super) fn hand_over(self, room: &Room) {
        for mut feed in self.feeds.into_values() {
            feed.dispatch(Instant::now(), room);
            feed.link.send(&ToRelay::HandedOver);
        }
    }
}
