//! Who owns each live cell. Liveness never reads this plane.

use super::slots::VOID;
use crate::Rows;
use crate::geometry::is_blank;
use crate::kernel::Links;

/// Whoever a live cell belongs to.
pub type Owner = u32;

/// The owner of cells that nobody painted.
pub const NOBODY: Owner = 0;

/// The owners of one tile's live cells.
#[derive(Clone, Default, PartialEq)]
pub(super) struct TileOwners {
    /// Ascending by owner, disjoint and never blank.
    layers: Vec<(Owner, Rows)>,
    /// Owns the live cells that no layer holds, so a tile with one owner needs no layer.
    rest: Owner,
}

impl TileOwners {
    /// From disjoint layers that cover the live cells. A blank tile goes to `fallback`.
    pub(super) fn from_layers(mut layers: Vec<(Owner, Rows)>, fallback: Owner) -> Self {
        layers.retain(|(_, rows)| !is_blank(rows));
        layers.sort_unstable_by_key(|(owner, _)| *owner);
        layers.dedup_by(|(owner, rows), (kept_owner, kept)| {
            if owner == kept_owner {
                kept.iter_mut().zip(rows).for_each(|(kept, row)| *kept |= *row);
            }
            owner == kept_owner
        });
        let rest = layers.pop().map_or(fallback, |(owner, _)| owner);
        layers.shrink_to_fit();
        Self { layers, rest }
    }

    pub(super) fn rest(&self) -> Owner {
        self.rest
    }

    pub(super) fn sole(&self) -> Option<Owner> {
        self.layers.is_empty().then_some(self.rest)
    }

    pub(super) fn owner_at(&self, y: usize, bit: u64) -> Owner {
        self.layers.iter().find(|(_, rows)| rows[y] & bit != 0).map_or(self.rest, |(owner, _)| *owner)
    }

    /// The owners with a layer of their own, which is all but [`Self::rest`].
    pub(super) fn stored_layers(&self) -> &[(Owner, Rows)] {
        &self.layers
    }

    /// The cells of [`Self::rest`].
    pub(super) fn remainder(&self, live: &Rows) -> Rows {
        let mut rest = *live;
        for (_, rows) in &self.layers {
            rest.iter_mut().zip(rows).for_each(|(rest, row)| *rest &= !row);
        }
        rest
    }

    pub(super) fn layers(&self, live: &Rows) -> impl Iterator<Item = (Owner, Rows)> + use<'_> {
        let rest = Some((self.rest, self.remainder(live))).filter(|(_, rows)| !is_blank(rows));
        self.layers.iter().copied().chain(rest)
    }
}

/// Every slot's owners, in both phases.
#[derive(Clone)]
pub(super) struct OwnerPlane {
    tiles: Vec<[TileOwners; 2]>,
    /// False only where a tile and its neighbours all have one and the same owner, so births there need no thought.
    border: Vec<bool>,
    /// The only owner there has ever been, while that is so.
    monopoly: Option<Owner>,
    has_borders: bool,
    layer_count: usize,
}

impl OwnerPlane {
    pub(super) fn new(capacity: usize) -> Self {
        let mut plane = Self {
            tiles: Vec::new(),
            border: Vec::new(),
            monopoly: None,
            has_borders: false,
            layer_count: 0,
        };
        plane.resize(capacity);
        plane
    }

    pub(super) fn resize(&mut self, capacity: usize) {
        self.tiles.resize_with(capacity, Default::default);
        self.border.resize(capacity, false);
    }

    pub(super) fn of(&self, phase: usize, slot: usize) -> &TileOwners {
        &self.tiles[slot][phase]
    }

    pub(super) fn has_borders(&self) -> bool {
        self.has_borders
    }

    pub(super) fn layer_bytes(&self) -> usize {
        self.layer_count * size_of::<(Owner, Rows)>()
    }

    /// Starts a new, blank tile off as `owner`'s.
    pub(super) fn adopt(&mut self, slot: usize, owner: Owner, links: &Links) {
        self.tiles[slot].fill(TileOwners { layers: Vec::new(), rest: owner });
        if self.has_borders || *self.monopoly.get_or_insert(owner) != owner {
            self.mark_border(slot, links);
        }
    }

    /// Returns whether that changed anything.
    pub(super) fn set(&mut self, phase: usize, slot: usize, owners: TileOwners, links: &Links) -> bool {
        let old = &mut self.tiles[slot][phase];
        let changed = *old != owners;
        if changed {
            self.layer_count = self.layer_count + owners.layers.len() - old.layers.len();
            *old = owners;
            self.mark_border(slot, links);
        }
        changed
    }

    fn mark_border(&mut self, slot: usize, links: &Links) {
        self.has_borders = true;
        self.border[slot] = true;
        links.neighbours.iter().for_each(|neighbour| self.border[*neighbour as usize] = true);
    }

    /// Whether more than one owner may be a parent in this tile. A "no" is remembered.
    #[inline]
    pub(super) fn is_border(&mut self, slot: usize, links: &Links) -> bool {
        if self.border[slot] {
            let owner = Some(self.tiles[slot][0].rest);
            let mut nearby =
                links.neighbours.iter().map(|slot| *slot as usize).filter(|slot| *slot != VOID).chain([slot]);
            self.border[slot] =
                nearby.any(|slot| self.tiles[slot].iter().any(|owners| owners.sole() != owner));
        }
        self.border[slot]
    }

    /// Drops a slot's owners and moves those of `last` into it.
    pub(super) fn swap_remove(&mut self, slot: usize, last: usize) {
        self.tiles.swap(slot, last);
        self.border.swap(slot, last);
        self.layer_count -=
            std::mem::take(&mut self.tiles[last]).iter().map(|owners| owners.layers.len()).sum::<usize>();
    }
}
