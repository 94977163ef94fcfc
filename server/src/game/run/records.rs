//! A board's longest runs. Each rule, size and edges that it has had has a table of drawings, and one of random fills.

use std::collections::BTreeMap;

use bytes::Bytes;
use lifeboard_engine::Cells;
use lifeboard_engine::pattern::{self, Format, Pattern};
use lifeboard_protocol::event::{Ended, Outcome};
use lifeboard_protocol::{PlayerId, reply};

use super::credit::{Credit, credit};
use super::graph::Graph;
use super::run::Run;
use super::start_cells::StartCells;
use crate::format::{Batch, Damage, Physics, Record, StoredRows, Table, from_cbor, to_cbor};
use crate::history::Recorder;
use crate::world::Life;

const PLACES: usize = 10;
/// Past this, over all tables, the oldest record of another table goes.
pub(in crate::game) const MAX_RECORDS: usize = 320;
/// Enough for any drawing on a 1024x1024 board.
pub(in crate::game) const MAX_PACKED_BYTES: usize = 256 << 10;
const MAX_LISTED_RLE_BYTES: usize = 32 << 10;

/// By the id of their run.
#[derive(Default)]
pub(crate) struct Records(BTreeMap<u64, Record>);

fn game_of(life: &Life) -> Physics {
    Physics::of_board(life.space(), life.rule())
}

impl Record {
    fn players(&self) -> impl Iterator<Item = PlayerId> {
        std::iter::once(self.player).chain(self.others.iter().copied())
    }
}

impl Records {
    pub(crate) fn load(rows: &StoredRows) -> Result<Self, Damage> {
        rows.of(Table::Records)
            .map(|(id, body)| Ok((id, from_cbor(body)?)))
            .collect::<Result<_, _>>()
            .map(Self)
    }

    pub(in crate::game) fn clear(&mut self, unsaved: &mut Batch) {
        for id in std::mem::take(&mut self.0).into_keys() {
            unsaved.delete(Table::Records, id);
        }
    }

    pub(in crate::game) fn rows(&self) -> impl Iterator<Item = (u64, Bytes)> {
        self.0.iter().map(|(id, record)| (*id, to_cbor(record)))
    }

    /// Longest first; of equals, the earlier.
    fn table(&self, game: &Physics, is_random: bool) -> Vec<(u64, &Record)> {
        let mut table: Vec<_> = self
            .0
            .iter()
            .filter(|(_, record)| record.game == *game && record.is_random == is_random)
            .map(|(id, record)| (*id, record))
            .collect();
        table.sort_by_key(|(_, record)| std::cmp::Reverse(record.lifespan));
        table
    }

    /// Enters a run that has just ended, and gives it its rank if it takes a place.
    pub(crate) fn enter(
        &mut self,
        run: &Run,
        ended: &mut Ended,
        recorder: &Recorder,
        graph: &Graph,
        unsaved: &mut Batch,
    ) {
        let Some(drawing) = run.drawing().filter(|drawing| drawing.cells.pack().len() <= MAX_PACKED_BYTES)
        else {
            return;
        };
        let known = |cells: &Cells| {
            let packed = cells.pack();
            let record = self.0.values().find(|record| record.start.cells == packed)?;
            Some(Credit { players: record.players().collect(), is_random: record.is_random })
        };
        let was_made_with_cells = graph.population_at(0).is_some_and(|cells| cells > 0);
        let credit = credit(&drawing.cells, (recorder.history(), run.id), was_made_with_cells, known);
        ended.rank = self.place(run, ended, &credit, game_of(&recorder.world().life), unsaved);
        ended.random = (ended.rank.is_some() && credit.is_random).then_some(true);
    }

    /// From 1.
    fn place(
        &mut self,
        run: &Run,
        ended: &Ended,
        credit: &Credit,
        game: Physics,
        unsaved: &mut Batch,
    ) -> Option<u32> {
        let table = self.table(&game, credit.is_random);
        if let Some(place) = table.iter().position(|(id, _)| *id == run.id) {
            return Some(place as u32 + 1);
        }
        let place = table.partition_point(|(_, record)| record.lifespan >= ended.lifespan);
        let drawing = run.drawing().filter(|drawing| place < PLACES && !drawing.cells.is_empty())?;
        let start = drawing.pack();
        if table.iter().any(|(_, record)| record.start == start) {
            return None;
        }
        let oldest_elsewhere = || self.0.iter().find(|(_, record)| record.game != game).map(|(id, _)| *id);
        let displaced = table.get(PLACES - 1).map(|(id, _)| *id);
        if let Some(id) = displaced.or_else(|| oldest_elsewhere().filter(|_| self.0.len() >= MAX_RECORDS)) {
            self.0.remove(&id);
            unsaved.delete(Table::Records, id);
        }
        let Ended { lifespan, period, outcome, .. } = *ended;
        let (player, others) = credit.players.split_first().unwrap_or((&run.starter, &[]));
        let record = Record {
            game,
            player: *player,
            others: others.to_vec(),
            is_random: credit.is_random,
            outcome: outcome.to_string(),
            lifespan,
            period,
            population: drawing.cells.population(),
            start,
        };
        unsaved.put(Table::Records, run.id, to_cbor(&record));
        self.0.insert(run.id, record);
        Some(place as u32 + 1)
    }

    /// A record's size, edges and rule, and its starting cells.
    pub(crate) fn start_of(&self, id: u64) -> Option<(Physics, StartCells)> {
        let record = self.0.get(&id)?;
        Some((record.game.clone(), StartCells::unpack(&record.start).ok()?))
    }

    pub(crate) fn bytes(&self) -> usize {
        self.0.values().map(|record| record.start.cells.len()).sum()
    }

    pub(crate) fn holders(&self) -> impl Iterator<Item = PlayerId> {
        self.0.values().flat_map(Record::players)
    }

    pub(crate) fn list(&self, life: &Life, name_of: impl Fn(PlayerId) -> String) -> Vec<reply::Record> {
        let rle = |record: &Record| {
            let StartCells { cells, is_odd } = StartCells::unpack(&record.start)
                .ok()
                .filter(|_| record.start.cells.len() < 4 * MAX_LISTED_RLE_BYTES)?;
            pattern::write(
                &Pattern {
                    omits_table: true,
                    ..Pattern::from_board(&cells, life.space(), life.rule(), is_odd.into())
                },
                Format::Rle,
                MAX_LISTED_RLE_BYTES,
            )
            .ok()
        };
        let describe = |(id, record): (u64, &Record)| {
            let Record { player, lifespan, period, population, .. } = *record;
            let outcome = record.outcome.parse().unwrap_or(Outcome::Unknown);
            let mut names = Vec::from_iter(record.players().map(&name_of));
            let last = names.pop().unwrap_or_default();
            let name = if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) };
            let mut listed = reply::Record::new(id, player, name, outcome, lifespan, period, population);
            (listed.players, listed.random) =
                (Some(record.players().collect()), record.is_random.then_some(true));
            listed.pattern = rle(record);
            listed
        };
        [false, true]
            .into_iter()
            .flat_map(|is_random| self.table(&game_of(life), is_random))
            .map(describe)
            .collect()
    }
}
