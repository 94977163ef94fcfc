//! The commands and requests that only look at a game.

use lifeboard_engine::pattern::{self, Format, Pattern};
use lifeboard_engine::{Cells, Grid, NOBODY, Rect, Rule, Shape, census, picture};
use lifeboard_protocol::command::{Forecast, OverviewOf};
use lifeboard_protocol::reply::{CensusEntry, EditMark, ForecastResult, Overview, Timeline};
use lifeboard_protocol::{Area, Patch};
use serde::{Deserialize, Serialize};

use super::edit::{area_of, rect_of};
use super::{Answer, Attachment, Game, Work, World, check};
use crate::refuse::Refusable;
use crate::wire::{density, past_messages};

const MAX_TIMELINE_EDITS: usize = 2_000;
const MAX_CENSUS_BYTES: usize = 800_000;
const MAX_FORECAST_GENERATIONS: u32 = 256;
const MAX_FORECAST_TILES: usize = 64;
const MAX_EXPORT_BYTES: usize = 256 << 20;
const THUMBNAIL_SIDE: u32 = 64;

/// What the lobby shows of a board, kept beside it so that listing it need not load it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Glance {
    pub generation: u64,
    pub population: u64,
    pub thumbnail: Overview,
}

#[derive(Clone, Copy)]
pub(crate) enum Export {
    Pattern(Format),
    /// With this many pixels a cell.
    Png(Option<u32>),
}

/// Some of a board's cells, copied so that another thread can take its time over them.
struct Excerpt {
    cells: Cells,
    shape: Shape,
    rule: Rule,
    generation: u64,
}

impl Excerpt {
    /// A rectangle that wraps comes out in one piece, overhanging the board's right and bottom edges.
    fn of(world: &World, area: Option<Area>) -> Refusable<(Self, Rect)> {
        let (grid, shape) = (&world.grid, world.grid.shape());
        let pieces = check::pieces(area.unwrap_or(area_of(shape.rect())), shape)?;
        let (mut covered, mut cells) = (rect_of(pieces[0]), grid.cells_in(rect_of(pieces[0])));
        for piece in pieces[1..].iter().copied().map(rect_of) {
            let shift = |start: i64, first: i64, side: u32| if start < first { side.into() } else { 0 };
            let (dx, dy) =
                (shift(piece.x, covered.x, shape.width()), shift(piece.y, covered.y, shape.height()));
            cells.add(&grid.cells_in(piece).translated(dx, dy));
            covered.w = covered.w.max(piece.right() + dx - covered.x);
            covered.h = covered.h.max(piece.bottom() + dy - covered.y);
        }
        Ok((Self { cells, shape, rule: grid.rule(), generation: world.generation }, covered))
    }
}

fn patches_of(cells: &Cells, board: Shape) -> Vec<Patch> {
    cells
        .tiles()
        .map(|(key, rows)| Patch::from_tile(area_of(key.rect().intersection(board.rect())), rows))
        .collect()
}

impl Game {
    pub(crate) fn glance(&self) -> Glance {
        let board = self.grid().shape();
        let scale = board.width().max(board.height()).div_ceil(THUMBNAIL_SIDE).next_power_of_two();
        let thumbnail = density::overview(self.grid(), board.rect(), scale.into());
        Glance { generation: self.generation(), population: self.population(), thumbnail }
    }

    /// Takes something quickly from the present or a past moment, then answers with it on another thread.
    fn look_at<T: Send + 'static>(
        &self,
        seq: Option<u64>,
        take: impl FnOnce(&World) -> Refusable<T> + Send + 'static,
        answer: impl FnOnce(T, &super::Job) -> Refusable<Answer> + Send + 'static,
    ) -> Refusable<Work> {
        match seq.filter(|seq| *seq != self.seq()) {
            None => {
                let taken = take(&self.track.world)?;
                Ok(Work::query(|job| answer(taken, job)))
            }
            Some(seq) => {
                let history = self.track.history.clone();
                history.check_kept(seq)?;
                Ok(Work::query(move |job| answer(take(&history.open(seq, job)?)?, job)))
            }
        }
    }

    pub(super) fn inspect(&self, x: i64, y: i64) -> Refusable<Answer> {
        let (x, y) = self.locate(x, y)?;
        let owner = self.grid().get(x, y);
        Ok(Answer::with(|ack| ack.alive(owner.is_some()).owner(owner.filter(|owner| *owner != NOBODY))))
    }

    pub(super) fn timeline(&mut self) -> Answer {
        self.sample_graph();
        let history = &self.track.history;
        let entries =
            history.entries_after(0).rev().filter(|entry| entry.edit.starts_a_run()).take(MAX_TIMELINE_EDITS);
        let mut edits: Vec<_> =
            entries.map(|entry| EditMark::new(entry.seq, entry.player, entry.kind.clone())).collect();
        edits.reverse();
        Answer::with(|ack| {
            ack.timeline(Timeline::new(history.spans(), self.graph.since(history.oldest()), edits))
        })
    }

    pub(crate) fn peek(&self, seq: u64, area: Rect, owners: bool) -> Refusable<Work> {
        let mut settings = self.settings.clone();
        let take = move |world: &World| {
            world.describe(&mut settings);
            Ok((crate::wire::Picture::of_area(&world.grid, area, seq, world.generation), settings))
        };
        self.look_at(Some(seq), take, move |(picture, settings), _| {
            Ok(Answer::with(|ack| ack.settings(settings))
                .attaching(Attachment::Messages(past_messages(&picture, owners))))
        })
    }

    pub(super) fn overview(&self, wanted: &OverviewOf) -> Refusable<Work> {
        let (scale, area) = (wanted.scale, wanted.area.map(check::rect).transpose()?);
        let take = move |world: &World| density::checked_overview(&world.grid, area, scale);
        self.look_at(wanted.seq, take, |overview, _| Ok(Answer::with(|ack| ack.overview(overview))))
    }

    pub(super) fn census(&self, area: Option<Area>) -> Refusable<Work> {
        self.look_at(
            None,
            move |world| Excerpt::of(world, area),
            move |(excerpt, _), job| {
                let board = area.is_none().then_some(excerpt.shape);
                let census = census::take(&excerpt.cells, board, excerpt.rule, &|| job.is_cancelled());
                let census = census.ok_or_else(|| refusal!(Cancelled, "the census was cancelled"))?;
                let (kinds, mut room) = (census.objects.len(), MAX_CENSUS_BYTES);
                let objects = census.objects.into_iter().map_while(|object| {
                    room = room.checked_sub(object.apgcode.len() + 150)?;
                    let mut entry =
                        CensusEntry::new(object.apgcode, object.name.map(Into::into), object.count)
                            .period(object.period);
                    entry.speed = object.speed;
                    Some(entry)
                });
                let objects: Vec<_> = objects.collect();
                let warning = (objects.len() < kinds)
                    .then(|| format!("Only the commonest {} of {kinds} kinds are listed.", objects.len()));
                let mut answer = Answer::with(|ack| ack.objects(objects).unsettled(census.unsettled));
                answer.ack.warnings = warning.map(|warning| vec![warning]);
                Ok(answer)
            },
        )
    }

    pub(super) fn forecast(&self, wanted: &Forecast) -> Refusable<Work> {
        let (cells, generations) = (self.check_cells(&wanted.cells)?, wanted.generations);
        if !(1..=MAX_FORECAST_GENERATIONS).contains(&generations) {
            return Err(refusal!(
                Invalid,
                "generations: expected an integer from 1 to {MAX_FORECAST_GENERATIONS}"
            ));
        }
        if cells.tile_count() > MAX_FORECAST_TILES {
            return Err(refusal!(
                TooLarge,
                "a forecast's cells may touch at most {MAX_FORECAST_TILES} tiles of 64x64"
            ));
        }
        // Nothing further away than light travels there and back can matter.
        let (shape, reach) = (self.grid().shape(), 2 * i64::from(generations) + 1);
        let mut nearby = Grid::new(shape, self.grid().rule());
        let mut keys = std::collections::BTreeSet::new();
        for tile in cells.tiles().map(|(key, _)| key.rect()) {
            let around = Area::new(tile.x - reach, tile.y - reach, tile.w + 2 * reach, tile.h + 2 * reach);
            keys.extend(
                check::pieces(around, shape)?.into_iter().flat_map(|piece| rect_of(piece).tile_keys()),
            );
        }
        keys.into_iter().for_each(|key| nearby.paint(&self.grid().cells_in(key.rect()), NOBODY));
        Ok(Work::query(move |_| {
            let forecast = nearby.forecast(&cells, generations);
            let result =
                ForecastResult::new(patches_of(&forecast.trail, shape), patches_of(&forecast.last, shape));
            Ok(Answer::with(|ack| ack.forecast(result)))
        }))
    }

    pub(crate) fn export(&self, export: Export, seq: Option<u64>, area: Option<Area>) -> Refusable<Work> {
        self.look_at(
            seq,
            move |world| Excerpt::of(world, area),
            move |(excerpt, covered), _| {
                let file = match export {
                    Export::Pattern(format) => {
                        let Excerpt { cells, shape, rule, generation } = excerpt;
                        let mut pattern = Pattern::from_board(&cells, shape, rule, generation);
                        // A part keeps its place, but is no board of its own.
                        if area.is_some() {
                            (pattern.bounds, pattern.generation) = (None, None);
                        }
                        pattern::write(&pattern, format, MAX_EXPORT_BYTES)
                            .map_err(|error| refusal!(TooLarge, "{error}"))?
                            .into_bytes()
                    }
                    Export::Png(cell) => {
                        let style = picture::Style { cell, ..Default::default() };
                        picture::png(&excerpt.cells, covered, &style)
                            .map_err(|error| refusal!(TooLarge, "{error}"))?
                    }
                };
                Ok(Answer::plain().attaching(Attachment::File(file)))
            },
        )
    }

    /// The world at a moment, and the present settings, for a new board to start from.
    pub(crate) fn fork(&self, seq: Option<u64>) -> Refusable<Work> {
        let settings = self.settings.clone();
        self.look_at(
            seq,
            |world| Ok(Box::new(world.clone())),
            |world, _| Ok(Answer::with(|ack| ack.settings(settings)).attaching(Attachment::World(world))),
        )
    }
}
