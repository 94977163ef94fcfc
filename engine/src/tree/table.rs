//! The nodes of one level, each kept once.
//!
//! Entries lie in the order in which they were made, so those that are used together are near each other. They are
//! found through slots, which are probed in turn. A slot holds an id, and in the bits above it part of the hash, so
//! that looking for a new node seldom reads an entry.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use super::node::{EMPTY, Id, Leaf, Quad};

/// Unknown to whoever writes a pattern file, who could otherwise make all of its nodes collide.
static SECRETS: LazyLock<[u64; 16]> = LazyLock::new(|| {
    let state = RandomState::new();
    std::array::from_fn(|index| state.hash_one(index))
});

pub(super) trait Key: Copy + PartialEq {
    const BLANK: Self;
    fn hash(&self, secrets: &[u64; 16]) -> u64;
}

#[inline(always)]
fn mix(words: &[u32], secrets: &[u64]) -> u64 {
    let word = |index: usize| u64::from(words[2 * index]) | u64::from(words[2 * index + 1]) << 32;
    let product = u128::from(word(0) ^ secrets[0]) * u128::from(word(1) ^ secrets[1]);
    product as u64 ^ (product >> 64) as u64
}

impl Key for Quad {
    const BLANK: Self = [EMPTY; 4];

    #[inline(always)]
    fn hash(&self, secrets: &[u64; 16]) -> u64 {
        mix(self, secrets).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }
}

impl Key for Leaf {
    const BLANK: Self = [0; 32];

    #[inline(always)]
    fn hash(&self, secrets: &[u64; 16]) -> u64 {
        let sum =
            (0..8).fold(0u64, |sum, part| sum.wrapping_add(mix(&self[4 * part..], &secrets[2 * part..])));
        sum.wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }
}

/// Entry 0 is the blank key, and has no slot.
pub(super) struct Table<K, V> {
    pub entries: Vec<(K, V)>,
    /// A power of two in number. 0 is a free one.
    slots: Vec<u32>,
    secrets: &'static [u64; 16],
}

impl<K: Key, V: Copy> Table<K, V> {
    pub(super) fn new(value_of_blank: V) -> Self {
        Self { entries: vec![(K::BLANK, value_of_blank)], slots: vec![0; 16], secrets: &SECRETS }
    }

    pub(super) fn memory(&self) -> usize {
        size_of_val(&self.entries[..]) + size_of_val(&self.slots[..])
    }

    /// The first slot to try, and the bits that go above the id.
    #[inline(always)]
    fn place_of(&self, hash: u64) -> (usize, u32) {
        let mask = self.slots.len() - 1;
        ((hash >> 32) as usize & mask, hash as u32 & !(mask as u32))
    }

    /// The key's id. A new entry gets `value`.
    #[inline(always)]
    pub(super) fn find(&mut self, key: &K, value: V) -> Id {
        self.find_hashed(key, key.hash(self.secrets), value)
    }

    /// As [`Self::find`] for each. Reading all their slots first lets the cache misses overlap.
    #[inline(always)]
    pub(super) fn find_all<const N: usize>(&mut self, keys: &[K; N], value: V) -> [Id; N] {
        let (mut hashes, mut ids, mut seen) = ([0; N], [EMPTY; N], 0);
        for index in 0..N {
            hashes[index] = keys[index].hash(self.secrets);
            seen |= self.slots[self.place_of(hashes[index]).0];
        }
        std::hint::black_box(seen);
        for index in 0..N {
            ids[index] = self.find_hashed(&keys[index], hashes[index], value);
        }
        ids
    }

    #[inline(always)]
    fn find_hashed(&mut self, key: &K, hash: u64, value: V) -> Id {
        if *key == K::BLANK {
            return EMPTY;
        }
        let (mask, (mut place, tag)) = (self.slots.len() - 1, self.place_of(hash));
        while self.slots[place] != 0 {
            let id = self.slots[place] ^ tag;
            if id as usize <= mask && self.entries[id as usize].0 == *key {
                return id;
            }
            place = (place + 1) & mask;
        }
        let id = self.entries.len() as Id;
        self.entries.push((*key, value));
        self.slots[place] = tag | id;
        if 2 * self.entries.len() > self.slots.len() {
            self.index_anew();
        }
        id
    }

    /// Call after changing the entries' keys or order.
    #[cold]
    pub(super) fn index_anew(&mut self) {
        // The old slots go first, so that both are never held.
        self.slots = Vec::new();
        self.slots = vec![0; (3 * self.entries.len()).next_power_of_two().max(16)];
        let mask = self.slots.len() - 1;
        for id in 1..self.entries.len() {
            let (mut place, tag) = self.place_of(self.entries[id].0.hash(self.secrets));
            while self.slots[place] != 0 {
                place = (place + 1) & mask;
            }
            self.slots[place] = tag | id as Id;
        }
    }
}
