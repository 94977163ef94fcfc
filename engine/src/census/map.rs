//! Where the clusters lie, and how neighbours change what they are.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::bitmap::{Bitmap, Live, Point};
use super::catalogue::{Catalogue, Cycle, Form};
use super::{MAX_PERIOD, MAX_SIDE};
use crate::{Cells, Grid, NOBODY, Rect, Space, TileKey, Topology};

/// How far apart the pieces of one object are looked for, nearest first.
const REACHES: [i64; 4] = [3, 6, 12, 24];

/// An object in more pieces than this is not put together.
const MAX_PIECES: usize = 400;

#[derive(Clone, Copy)]
struct Cluster {
    form: Form,
    corner: Point,
    /// What it covers: over its whole cycle, if it has one and stays in place.
    area: Rect,
    state: State,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum State {
    Unsettled,
    Stationary,
    Moving,
    /// It has become part of a larger cluster.
    Joined,
}

/// A cluster's number, and how far to move it to bring it round the torus to its neighbour.
type Piece = (usize, Point);

pub(super) struct Map {
    space: Space,
    clusters: Vec<Cluster>,
    by_tile: FxHashMap<TileKey, Vec<u32>>,
}

impl Map {
    pub fn new(space: Space) -> Self {
        Self { space, clusters: Vec::new(), by_tile: FxHashMap::default() }
    }

    pub fn add(&mut self, cells: Vec<Live>, catalogue: &mut Catalogue<'_>) -> Option<()> {
        let cluster = self.cluster_of(&cells, catalogue)?;
        self.insert(cluster);
        Some(())
    }

    /// How many there are of each periodic shape.
    pub fn settled_forms(&self) -> BTreeMap<Form, u64> {
        let mut counts = BTreeMap::new();
        for cluster in self.clusters.iter().filter(|it| matches!(it.state, State::Stationary | State::Moving))
        {
            *counts.entry(cluster.form).or_default() += 1;
        }
        counts
    }

    /// Joins unsettled clusters to their neighbours wherever the whole is periodic.
    pub fn join_pieces(&mut self, catalogue: &mut Catalogue<'_>) -> Option<()> {
        let attempts = REACHES
            .map(|reach| [State::Unsettled, State::Stationary, State::Moving].map(|up_to| (reach, up_to)));
        for (reach, up_to) in attempts.into_iter().flatten() {
            let mut tried = vec![false; self.clusters.len()];
            for seed in 0..tried.len() {
                if self.clusters[seed].state != State::Unsettled || tried[seed] {
                    continue;
                } else if catalogue.is_exhausted() {
                    return Some(());
                }
                let pieces = self.gather(seed, reach, up_to);
                catalogue.spend(20 * pieces.len() as u64);
                pieces
                    .iter()
                    .for_each(|(index, _)| tried.get_mut(*index).into_iter().for_each(|it| *it = true));
                if (2..=MAX_PIECES).contains(&pieces.len()) {
                    self.join_if_periodic(&pieces, catalogue)?;
                }
            }
        }
        Some(())
    }

    /// Finds the oscillators that look settled alone, but will touch a neighbour in a later phase.
    pub fn unsettle_collisions(&mut self, catalogue: &mut Catalogue<'_>) -> Option<()> {
        let mut verdicts = FxHashMap::default();
        let mut colliding = Vec::new();
        for (index, Cluster { form, corner, state, .. }) in self.clusters.iter().copied().enumerate() {
            if state != State::Stationary || catalogue.cycle(form).is_none_or(|cycle| cycle.period == 1) {
                continue;
            }
            catalogue.check_cancelled()?;
            for (other, (dx, dy)) in self.near((index, (0, 0)), 2) {
                let neighbour = self.clusters[other];
                if other == index || neighbour.state != State::Stationary {
                    continue;
                }
                let offset = (neighbour.corner.0 + dx - corner.0, neighbour.corner.1 + dy - corner.1);
                let verdict = verdicts.entry((form, neighbour.form, offset));
                if *verdict.or_insert_with(|| interact(form, neighbour.form, offset, catalogue)) {
                    colliding.extend([index, other]);
                }
            }
        }
        colliding.into_iter().for_each(|index| self.clusters[index].state = State::Unsettled);
        Some(())
    }

    fn cluster_of(&self, cells: &[Live], catalogue: &mut Catalogue<'_>) -> Option<Cluster> {
        let (form, corner) = catalogue.enter(cells)?;
        let bounds = catalogue.bitmap(form).rect_at(corner);
        let (state, area) = match catalogue.cycle(form) {
            Some(cycle) if !self.allows(cells, corner, cycle, catalogue) => (State::Unsettled, bounds),
            Some(cycle) if cycle.moves() => (State::Moving, bounds),
            Some(cycle) => (State::Stationary, cycle.envelope.moved(corner.0, corner.1)),
            None => (State::Unsettled, bounds),
        };
        Some(Cluster { form, corner, area, state })
    }

    /// Whether a cycle found on the open plane also happens here, by a wall, on a seam or on a torus that it may span.
    fn allows(&self, cells: &[Live], corner: Point, cycle: Cycle, catalogue: &Catalogue<'_>) -> bool {
        let (space, envelope) = (self.space, cycle.envelope.moved(corner.0, corner.1));
        let (board, [across, down]) = (space.rect(), space.topology().wraps());
        match space.topology() {
            Topology::Plane => true,
            Topology::Wall | Topology::Strip(_) => cycle.moves() || board.covers(envelope),
            seams if seams.has_seams() && board.covers(envelope.grown(1)) => true,
            _ if (across || down) && envelope.w + 2 <= board.w && envelope.h + 2 <= board.h => true,
            _ => {
                let mut start = Cells::new();
                for ((x, y), state) in cells {
                    start.set(*x, *y, *state);
                }
                let mut grid = Grid::new(space, catalogue.rule);
                grid.paint(&start.fitted(space), NOBODY);
                for _ in 0..cycle.period {
                    grid.step();
                }
                grid.has_cells(&start.translated(cycle.shift.0, cycle.shift.1).fitted(space))
            }
        }
    }

    fn insert(&mut self, cluster: Cluster) {
        for key in self.tiles_under(cluster.area) {
            self.by_tile.entry(key).or_default().push(self.clusters.len() as u32);
        }
        self.clusters.push(cluster);
    }

    fn tiles_under(&self, area: Rect) -> Vec<TileKey> {
        self.space.parts_of(area).flat_map(Rect::tile_keys).collect()
    }

    /// The clusters whose area is within `reach` of a piece's. Some may come twice.
    fn near(&self, (index, (dx, dy)): Piece, reach: i64) -> Vec<Piece> {
        let around = self.clusters[index].area.moved(dx, dy).grown(reach);
        let (board, [across, down]) = (self.space.rect(), self.space.topology().wraps());
        let nearest_turn = |wraps: bool, gap: i64, side: i64| {
            if wraps { (gap + side).div_euclid(2 * side) * side } else { 0 }
        };
        let candidates =
            self.tiles_under(around).into_iter().filter_map(|key| self.by_tile.get(&key)).flatten();
        let pieces = candidates.filter_map(|other| {
            let area = self.clusters[*other as usize].area;
            // Twice the distance between the centres.
            let gap =
                (2 * (around.x - area.x) + around.w - area.w, 2 * (around.y - area.y) + around.h - area.h);
            let shift = (nearest_turn(across, gap.0, board.w), nearest_turn(down, gap.1, board.h));
            (!area.moved(shift.0, shift.1).intersection(around).is_empty())
                .then_some((*other as usize, shift))
        });
        pieces.collect()
    }

    /// The unsettled clusters that are linked to `seed`, and the others next to them whose state is `up_to`.
    fn gather(&self, seed: usize, reach: i64, up_to: State) -> Vec<Piece> {
        let mut pieces = vec![(seed, (0, 0))];
        let mut seen = FxHashSet::from_iter([seed]);
        let mut next = 0;
        while let Some(&piece) = pieces.get(next) {
            if self.clusters[piece.0].state == State::Unsettled {
                let near = self.near(piece, reach).into_iter();
                pieces.extend(
                    near.filter(|(other, _)| self.clusters[*other].state <= up_to && seen.insert(*other)),
                );
            }
            next += 1;
        }
        pieces
    }

    fn join_if_periodic(&mut self, pieces: &[Piece], catalogue: &mut Catalogue<'_>) -> Option<()> {
        let areas = pieces.iter().map(|(index, (dx, dy))| self.clusters[*index].area.moved(*dx, *dy));
        if areas.reduce(Rect::union).is_none_or(|all| all.w.max(all.h) > MAX_SIDE) {
            return Some(());
        }
        let cells_of = |(index, (dx, dy)): &Piece| {
            let Cluster { form, corner: (x, y), .. } = self.clusters[*index];
            catalogue.bitmap(form).cells_at((x + dx, y + dy))
        };
        let cells: Vec<Live> = pieces.iter().flat_map(cells_of).collect();
        let whole = self.cluster_of(&cells, catalogue)?;
        if whole.state != State::Unsettled {
            pieces.iter().for_each(|(index, _)| self.clusters[*index].state = State::Joined);
            self.insert(whole);
        }
        Some(())
    }
}

/// Whether two stationary shapes, the second at `offset`, ever disturb each other.
fn interact(first: Form, second: Form, offset: Point, catalogue: &mut Catalogue<'_>) -> bool {
    let period = |form| catalogue.cycle(form).map_or(1, |cycle| cycle.period);
    let (periods, rule) = ([period(first), period(second)], catalogue.rule);
    let mut apart = [(catalogue.bitmap(first).clone(), (0, 0)), (catalogue.bitmap(second).clone(), offset)];
    let overlay = |shapes: &[(Bitmap, Point)]| {
        Bitmap::of(&shapes.iter().flat_map(|(bitmap, corner)| bitmap.cells_at(*corner)).collect::<Vec<_>>())
    };
    let mut together = overlay(&apart);
    for generation in 1..=MAX_PERIOD {
        let rule = rule.after(generation - 1);
        catalogue.spend(4 * together.0.cost(rule));
        apart = apart.map(|(bitmap, corner)| bitmap.next(corner, rule));
        together = together.0.next(together.1, rule);
        if together != overlay(&apart) {
            return true;
        } else if periods.iter().all(|period| generation % period == 0)
            || generation > 1 && catalogue.is_exhausted()
        {
            break;
        }
    }
    false
}
