//! Whose share of the server each board takes, so that strangers can never leave the admin, or each other, without room.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::budget::{Budget, Claim, DiskUse, Purpose, Resource, Scope, Throttle};
use crate::config::Limits;
use crate::format::{Digest, Maker};

#[derive(Clone)]
pub(crate) struct Share {
    pub memory: Arc<Budget>,
    pub disk: Arc<Budget>,
    boards: Arc<Budget>,
}

impl Share {
    fn part(&self, scope: Scope) -> Self {
        Self {
            memory: self.memory.share(scope),
            disk: self.disk.share(scope),
            boards: self.boards.share(scope),
        }
    }

    fn is_in_use(&self) -> bool {
        [&self.memory, &self.disk, &self.boards].into_iter().any(|budget| Arc::strong_count(budget) > 1)
    }
}

pub(crate) struct Shares {
    pub server: Share,
    strangers: Share,
    guests_memory: Arc<Budget>,
    by_address: Mutex<HashMap<Digest, Share>>,
    log_bytes: usize,
}

/// What one board has of its maker's share.
pub(crate) struct Holding {
    pub memory: Arc<Budget>,
    pub guests_memory: Arc<Budget>,
    pub throttle: Arc<Throttle>,
    pub disk: Arc<DiskUse>,
    pub place: Mutex<Claim>,
}

impl Holding {
    /// For a board that has been deleted, which a connection may yet hold on to for a while.
    pub(crate) fn give_back(&self) {
        self.place.lock().force(0);
        self.disk.note_measured(0);
    }
}

impl Shares {
    pub(crate) fn new(limits: &Limits) -> Self {
        let server = Share {
            memory: Budget::new(Resource::Memory, limits.memory_bytes()),
            disk: Budget::new(Resource::Disk, limits.max_disk_mib.saturating_mul(1 << 20)),
            boards: Budget::new(Resource::Boards, limits.max_boards),
        };
        let (strangers, guests_memory) = (server.part(Scope::Strangers), server.memory.share(Scope::Guests));
        Self { server, strangers, guests_memory, by_address: Mutex::default(), log_bytes: limits.log_bytes() }
    }

    pub(crate) fn of(&self, maker: Maker) -> Share {
        match maker {
            Maker::Admin => self.server.clone(),
            Maker::Stranger(None) => self.strangers.clone(),
            Maker::Stranger(Some(address)) => {
                let mut by_address = self.by_address.lock();
                if by_address.len() == by_address.capacity() {
                    by_address.retain(|_, share| share.is_in_use());
                }
                by_address.entry(address).or_insert_with(|| self.strangers.part(Scope::Address)).clone()
            }
        }
    }

    /// It holds nothing yet.
    pub(super) fn holding(&self, maker: Maker) -> Holding {
        let Share { memory, disk, boards } = self.of(maker);
        Holding {
            guests_memory: Arc::clone(if maker == Maker::Admin { &self.guests_memory } else { &memory }),
            memory,
            throttle: Arc::default(),
            disk: Arc::new(DiskUse::new(&disk, self.log_bytes)),
            place: boards.claim(Purpose::Standing).into(),
        }
    }
}
