//! A board's marks, labels and credit as the server tells them, with who wrote what.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use lifeboard_engine::pattern::About;
use lifeboard_engine::{Annotations, Mark, NOBODY, Space};
use lifeboard_protocol::building::WrittenLabel;
use lifeboard_protocol::{PlayerId, building};

use crate::convert::viewable;

#[derive(Default)]
pub(crate) struct Writing {
    pub(crate) annotations: Annotations,
    pub(crate) about: Arc<About>,
    /// Each author's part of `annotations`.
    shares: BTreeMap<PlayerId, Annotations>,
}

impl Writing {
    pub(crate) fn share_of(&self, player: PlayerId) -> Option<&Annotations> {
        self.shares.get(&player)
    }

    pub(crate) fn author_of_label(&self, cell: (i64, i64)) -> Option<PlayerId> {
        let mut authors = self.shares.iter().filter(|(player, _)| **player != NOBODY);
        authors.find(|(_, share)| share.labels.contains_key(&cell)).map(|(player, _)| *player)
    }
}

impl From<building::Annotations> for Writing {
    fn from(
        building::Annotations { marks, labels, about, mark_players, walls, .. }: building::Annotations,
    ) -> Self {
        let walls = BTreeSet::from_iter(walls.into_iter().flatten());
        let (mut runs, mut shares) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Annotations>::new());
        let players = mark_players.into_iter().flatten().chain(std::iter::repeat(NOBODY));
        for (index, ([x, y, length, kind], player)) in marks.into_iter().zip(players).enumerate() {
            let kind = match kind {
                _ if walls.contains(&index) => Mark::Wall as u8,
                1..=4 => kind as u8,
                // A later server may have further kinds.
                _ => 1,
            };
            runs.entry(player).or_default().push((x, y, length, kind));
        }
        for (player, runs) in runs {
            shares.entry(player).or_default().marks = Annotations::marks_of_runs(runs).unwrap_or_default();
        }
        for WrittenLabel { x, y, text, player, .. } in labels {
            shares.entry(player.unwrap_or(NOBODY)).or_default().labels.insert((x, y), text);
        }
        let mut annotations = Annotations::default();
        shares.values().for_each(|share| annotations.add(share));
        Self {
            annotations: annotations.cropped(viewable(Space::PLANE)),
            about: Arc::new(About::new(about.name, about.author, about.comments.unwrap_or_default())),
            shares,
        }
    }
}
