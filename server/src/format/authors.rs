//! Who wrote each mark and label.

use std::collections::BTreeMap;

use lifeboard_engine::{Annotations, Cells, NOBODY};
use lifeboard_protocol::PlayerId;
use serde::{Deserialize, Serialize};

use super::fields::stored_annotations;

/// What is at none of their places is nobody's.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "BTreeMap<PlayerId, stored_annotations::Stored>")]
pub(crate) struct Authors(BTreeMap<PlayerId, Places>);

/// Twice what the limits on marks can come to: another author for each row of each tile.
const MAX_TILES: usize = 128 * Annotations::MAX_MARK_TILES;

/// Its marks have no kinds, and its labels no texts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
struct Places(#[serde(with = "stored_annotations")] Annotations);

impl TryFrom<BTreeMap<PlayerId, stored_annotations::Stored>> for Authors {
    type Error = &'static str;

    fn try_from(stored: BTreeMap<PlayerId, stored_annotations::Stored>) -> Result<Self, Self::Error> {
        let (mut authors, mut tiles) = (Self::default(), 0);
        for (player, places) in stored {
            let places = stored_annotations::unpack(places)?;
            tiles += places.marks.tile_count();
            if tiles > MAX_TILES {
                return Err("its marks have too many authors");
            }
            authors.0.insert(player, Places(places));
        }
        Ok(authors)
    }
}

impl Authors {
    pub(crate) fn sole(player: PlayerId, written: &Annotations) -> Self {
        let labels = written.labels.keys().map(|place| (*place, String::new())).collect();
        let places = Places(Annotations::new(written.marks.clone().in_state(1), labels));
        Self(BTreeMap::from_iter((player != NOBODY && !written.is_empty()).then_some((player, places))))
    }

    pub(crate) fn memory(&self) -> usize {
        self.0.values().map(|places| places.0.memory()).sum()
    }

    /// The part of `written` that is this player's. Nobody has no part.
    pub(crate) fn share_of(&self, player: PlayerId, written: &Annotations) -> Annotations {
        self.0.get(&player).map(|places| part_at(written, &places.0)).unwrap_or_default()
    }

    /// Each author's part of `written`, if they have any.
    pub(crate) fn shares(&self, written: &Annotations) -> impl Iterator<Item = (PlayerId, Annotations)> {
        let shares = self.0.iter().map(|(player, places)| (*player, part_at(written, &places.0)));
        shares.filter(|(_, share)| !share.is_empty())
    }

    /// Everyone's places.
    pub(crate) fn places(&self) -> Annotations {
        self.unlike(&Self::default())
    }

    /// The places that have an author here, and not the same one in `other`.
    pub(crate) fn unlike(&self, other: &Self) -> Annotations {
        let mut unlike = Annotations::default();
        for (player, Places(own)) in &self.0 {
            unlike.add(&other.0.get(player).map_or_else(|| own.clone(), |same| own.without(&same.0)));
        }
        unlike
    }

    pub(crate) fn changed(&self, change: impl Fn(&Annotations) -> Annotations) -> Self {
        let changed = self.0.iter().map(|(player, places)| (*player, Places(change(&places.0))));
        Self(changed.filter(|(_, places)| !places.0.is_empty()).collect())
    }

    /// The authors of just these.
    pub(crate) fn of(&self, written: &Annotations) -> Self {
        self.changed(|places| part_at(places, written))
    }

    pub(crate) fn remove(&mut self, gone: &Annotations) {
        self.0.retain(|_, Places(places)| {
            places.remove(gone);
            !places.is_empty()
        });
    }

    /// For places that have no author yet.
    pub(crate) fn add(&mut self, other: &Self) {
        for (player, places) in &other.0 {
            self.0.entry(*player).or_default().0.add(&places.0);
        }
    }
}

/// It takes time by the places, which for one author are often few.
fn part_at(written: &Annotations, places: &Annotations) -> Annotations {
    let labels = places.labels.keys().filter_map(|place| Some((*place, written.labels.get(place)?.clone())));
    let mut marks = Cells::new();
    for (key, rows) in places.marks.tiles() {
        if let Some(marked) = written.marks.tile(key) {
            marks.set_tile(key, &std::array::from_fn(|y| rows[y] & marked[y]), written.marks.states(key));
        }
    }
    Annotations::new(marks, labels.collect())
}
