//! Two outages that a server's own heartbeat goes through unharmed, and that show only over several beats.
//!
//! With a synchronous standby away, PostgreSQL makes a commit wait for ever. And a NATS node that has lost its routes
//! still serves its own clients, so servers can each be well and not hear each other. Then the smaller side stands
//! down, or else the newer server, and those that remain can serve every board.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

const MAX_WAIT_FOR_STANDBY: Duration = Duration::from_secs(3);
/// Both are longer than a dead server's term lasts. The smaller side has gone before the newer servers would.
const PATIENCE_OF_THE_FEW: Duration = Duration::from_secs(4);
const PATIENCE_OF_THE_NEWER: Duration = Duration::from_secs(6);

/// Another server whose term is in force.
pub(super) struct Peer {
    pub term: i64,
    pub heard_at: Option<Instant>,
}

/// It lasts for one term.
#[derive(Default)]
pub(super) struct Vigil {
    /// What tells the oldest commit that waits for a standby from others, and when it was first seen.
    waiting_commit: Option<(String, Instant)>,
    /// By term.
    first_seen: BTreeMap<i64, Instant>,
}

impl Vigil {
    pub(super) fn is_stuck(&mut self, now: Instant, waiting_commit: Option<String>) -> bool {
        let known = self.waiting_commit.take().filter(|(commit, _)| Some(commit) == waiting_commit.as_ref());
        self.waiting_commit = known.or(waiting_commit.map(|commit| (commit, now)));
        self.waiting_commit.as_ref().is_some_and(|(_, since)| now - *since >= MAX_WAIT_FOR_STANDBY)
    }

    pub(super) fn is_cut_off(&mut self, now: Instant, own_term: i64, peers: &[Peer]) -> bool {
        let first_seen = |peer: &Peer| (peer.term, self.first_seen.get(&peer.term).copied().unwrap_or(now));
        self.first_seen = peers.iter().map(first_seen).collect();
        let silent_for = |patience: Duration| {
            let first_seen = &self.first_seen;
            peers.iter().filter(move |peer| {
                peer.heard_at
                    .max(first_seen.get(&peer.term).copied())
                    .is_some_and(|since| now - since >= patience)
            })
        };
        2 * silent_for(PATIENCE_OF_THE_FEW).count() > 1 + peers.len()
            || silent_for(PATIENCE_OF_THE_NEWER).any(|peer| peer.term < own_term)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// After how many seconds a server that hears only some of the others stands down.
    fn stands_down_after(own_term: i64, heard: &[i64], unheard: &[i64]) -> Option<u64> {
        let (start, mut vigil) = (Instant::now(), Vigil::default());
        (0..60).find(|seconds| {
            let now = start + Duration::from_secs(*seconds);
            let peer = |term: &i64| Peer { term: *term, heard_at: heard.contains(term).then_some(now) };
            vigil.is_cut_off(now, own_term, &Vec::from_iter(heard.iter().chain(unheard).map(peer)))
        })
    }

    #[test]
    fn the_smaller_side_stands_down_first_and_between_equals_the_newer() {
        assert_eq!(stands_down_after(1, &[], &[2, 3]), Some(4));
        assert_eq!(stands_down_after(2, &[3], &[1]), Some(6));
        assert_eq!([stands_down_after(1, &[], &[2]), stands_down_after(2, &[], &[1])], [None, Some(6)]);
        assert_eq!(stands_down_after(3, &[1, 2], &[]), None);
    }
}
