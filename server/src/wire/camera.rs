//! Taking pictures of the tiles that somebody watches. A connection's cost follows its view because nothing else is
//! copied.

use std::sync::Arc;

use lifeboard_engine::{Rect, TILE, TileSet};
use rustc_hash::FxHashMap;

use super::picture::{BYTES_PER_WATCHED_TILE, Moment, Picture};
use super::sharing::SharedPicture;
use super::subscription::Subscription;
use crate::budget::{Budget, Claim, Purpose};
use crate::refuse::Refusable;
use crate::world::Present;

pub(crate) struct Camera {
    /// How many connections watch each rectangle of tiles, and how many of them want owners.
    spans: FxHashMap<Rect, usize>,
    owner_watchers: usize,
    /// Every watched tile of the board, and their number; `None` when that must be worked out again.
    watched: Option<(TileSet, usize)>,
    latest: Option<Arc<SharedPicture>>,
    /// The latest picture lacks something that is watched now.
    is_stale: bool,
    budget: Arc<Budget>,
    claim: Claim,
}

impl Camera {
    pub(crate) fn new(budget: &Arc<Budget>) -> Self {
        Self {
            spans: FxHashMap::default(),
            owner_watchers: 0,
            watched: None,
            latest: None,
            is_stale: true,
            budget: Arc::clone(budget),
            claim: budget.claim(Purpose::Standing),
        }
    }

    pub(crate) fn watch(&mut self, subscription: Subscription) {
        let watchers = self.spans.entry(subscription.span).or_default();
        *watchers += 1;
        self.owner_watchers += usize::from(subscription.owners);
        self.is_stale |= *watchers == 1 || subscription.owners && self.owner_watchers == 1;
        if *watchers == 1 {
            self.watched = None;
        }
    }

    pub(crate) fn unwatch(&mut self, subscription: Subscription) {
        self.owner_watchers -= usize::from(subscription.owners);
        self.spans.entry(subscription.span).and_modify(|watchers| *watchers -= 1);
        if self.spans.get(&subscription.span) == Some(&0) {
            self.spans.remove(&subscription.span);
            self.watched = None;
        }
        if self.spans.is_empty() {
            self.latest = None;
            self.claim.force(0);
        }
    }

    pub(crate) fn note_resize(&mut self) {
        self.watched = None;
        self.is_stale = true;
    }

    fn watched(&mut self, board: Present<'_>) -> &(TileSet, usize) {
        self.watched.get_or_insert_with(|| {
            let all = board.world.life.space().rect();
            let in_cells =
                |span: &Rect| Rect::new(span.x * TILE, span.y * TILE, span.w * TILE, span.h * TILE);
            let tiles = TileSet::touching(self.spans.keys().map(|span| in_cells(span).intersection(all)));
            let count = tiles.tile_count();
            (tiles, count)
        })
    }

    /// Claims what the pictures of all that is watched will take.
    pub(crate) fn claim_memory(&mut self, board: Present<'_>) -> Refusable<()> {
        let bytes = self.watched(board).1.min(board.world.life.tile_count()) * BYTES_PER_WATCHED_TILE;
        if bytes == self.claim.bytes() { Ok(()) } else { self.claim.resize(bytes) }
    }

    /// The present.
    pub(crate) fn picture(&mut self, board: Present<'_>) -> Arc<SharedPicture> {
        if let Some(latest) =
            self.latest.as_ref().filter(|latest| latest.seq() == board.seq && !self.is_stale)
        {
            return Arc::clone(latest);
        }
        let (previous, with_owners) = (self.latest.take(), self.owner_watchers > 0);
        let moment = Moment {
            seq: board.seq,
            generation: board.world.generation,
            population: board.world.life.population(),
        };
        let claim = self.budget.claim(Purpose::Looking);
        let (keys, previous) =
            (self.watched(board).0.keys(), previous.as_deref().map(|shared| &*shared.picture));
        let picture = Picture::take(&board.world.life, keys, moment, with_owners, previous, claim);
        self.is_stale = false;
        Arc::clone(self.latest.insert(Arc::new(SharedPicture::new(picture, &self.budget))))
    }
}
