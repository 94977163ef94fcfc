//! The commands and requests that only look at a game.

use std::sync::Arc;

use bytes::Bytes;
use lifeboard_engine::pattern::{self, Format, Pattern};
use lifeboard_engine::{Cells, NOBODY, Rect, Space, TILE, Tree, census, picture};
use lifeboard_protocol::command::{Forecast, OverviewOf};
use lifeboard_protocol::reply::{CensusEntry, EditMark, ForecastResult, NamedMoment, Overview, Timeline};
use lifeboard_protocol::{Area, Patch, Refusal};
use serde::{Deserialize, Serialize};

use super::check;
use super::density::{self, Blocks};
use super::snapshot::Snapshot;
use super::state::Game;
use super::work::{Answer, Attachment, Fork, PastView, Work};
use crate::area::area_of;
use crate::history::{BYTES_PER_LISTED_TILE, Life, tree_refusal};
use crate::job::Job;
use crate::memory::{Claim, Purpose};
use crate::refuse::Refusable;

const MAX_TIMELINE_EDITS: usize = 2_000;
const MAX_TIMELINE_SPANS: usize = 2_000;
const MAX_CENSUS_BYTES: usize = 800_000;
const MAX_FORECAST_GENERATIONS: u32 = 256;
const MAX_FORECAST_TILES: usize = 64;
const THUMBNAIL_SIDE: i64 = 64;
/// A tree is listed cell by cell only if that takes no more tiles than this, and no more cells than a file has bytes.
const MAX_LISTED_TILES: usize = 262_144;
/// So many tiles are copied at once, in a tenth of a millisecond, rather than wait for a snapshot of a larger board.
const QUICK_TILES: usize = 1_024;

/// What the lobby shows of a board, kept beside it so that listing it need not load it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Preview {
    pub generation: u64,
    pub population: u128,
    pub thumbnail: Overview,
}

#[derive(Clone, Copy)]
pub(crate) enum Export {
    Pattern(Format),
    /// With this many pixels a cell.
    Png(Option<u32>),
}

pub(crate) fn preview(game: &Game) -> Preview {
    let (life, space) = (game.life(), game.life().space());
    let live = if space.is_endless() { life.bounds() } else { None };
    let thumbnail =
        density::of_life(life, Blocks::fitting(live.unwrap_or(space.home().rect()), THUMBNAIL_SIDE, space));
    Preview { generation: game.generation(), population: life.population(), thumbnail }
}

/// Answers on another thread, from a snapshot of the present or of a past moment. `areas` says which parts of a
/// board of that moment's shape it must hold; `None` is all.
fn look_at(
    game: &Game,
    seq: Option<u64>,
    areas: impl FnOnce(Space) -> Refusable<Option<Vec<Rect>>> + Send + 'static,
    answer: impl FnOnce(Arc<Snapshot>, &Job) -> Refusable<Answer> + Send + 'static,
) -> Refusable<Work> {
    if let Some(seq) = seq.filter(|seq| *seq != game.seq()) {
        let route = game.history().route(seq)?;
        return Ok(Work::look(move |job| {
            let areas = areas(route.space()?)?;
            let past = route.replay_within(areas.clone(), job)?;
            let snapshot = Snapshot::of(&past.world, areas.as_deref(), |bytes| job.claim(bytes))?;
            drop(past);
            answer(Arc::new(snapshot), job)
        }));
    }
    let is_quick = |areas: &Vec<Rect>| {
        areas.iter().copied().map(Rect::tile_count).fold(0, usize::saturating_add) <= QUICK_TILES
            && game.life().tile_count() > QUICK_TILES
    };
    let Some(areas) = areas(game.life().space())?.filter(is_quick) else {
        return Ok(Work::LookAtSnapshot(Box::new(answer)));
    };
    let snapshot = Snapshot::of(game.world(), Some(&areas), |bytes| claim_to_look(game, bytes))?;
    Ok(Work::look(|job| answer(Arc::new(snapshot), job)))
}

/// For the board's own thread, which cannot wait.
pub(crate) fn claim_to_look(game: &Game, bytes: usize) -> Refusable<Claim> {
    let mut claim = game.limits().memory.claim(Purpose::Looking);
    claim.resize(bytes)?;
    Ok(claim)
}

pub(crate) fn inspect(game: &Game, x: i64, y: i64) -> Refusable<Answer> {
    let (x, y) = check::cell(x, y, game.life().space())?;
    let owner = game.life().get(x, y);
    Ok(Answer::with(|ack| {
        ack.alive(owner.is_some())
            .state(game.life().state(x, y))
            .owner(owner.filter(|owner| *owner != NOBODY))
    }))
}

pub(crate) fn timeline(game: &mut Game) -> Answer {
    game.board_mut().sample_graph();
    let history = game.history();
    let entries = history.entries_after(0).rev().filter(|entry| entry.edit.starts_a_run());
    let marks = entries.map(|entry| EditMark::new(entry.seq, entry.player, entry.kind.clone()));
    let mut edits: Vec<_> = marks.take(MAX_TIMELINE_EDITS).collect();
    edits.reverse();

    let (mut spans, landmarks) = (history.spans(), history.landmarks());
    let mut excess = spans.len().saturating_sub(MAX_TIMELINE_SPANS);
    spans.retain(|[first, last]| {
        let stays = excess == 0 || landmarks.kept().any(|kept| (*first..=*last).contains(&kept));
        excess -= usize::from(!stays);
        stays
    });
    let timeline = Timeline::new(spans, game.progress().graph.since(history.oldest()), edits);
    let named = landmarks.named().iter().map(|(seq, name)| NamedMoment::new(*seq, name.clone()));
    Answer::with(|ack| ack.timeline(timeline.landmarks(landmarks.moments().to_vec()).named(named.collect())))
}

pub(crate) fn peek(game: &Game, seq: u64, area: Rect) -> Refusable<Work> {
    let (route, mut settings) = (game.history().route(seq)?, game.settings().clone());
    let known = match seq == game.seq() {
        true => game.life().known_population(),
        false => game.progress().graph.population_at(seq),
    };
    Ok(Work::look(move |job| {
        // Patches are whole tiles. A population that was never counted needs the whole board.
        let span = area.in_tiles();
        let tiles = Rect::new(span.x * TILE, span.y * TILE, span.w * TILE, span.h * TILE);
        let area = tiles.intersection(route.space()?.rect());
        let replayed = route.replay_within(known.map(|_| vec![area]), job)?;
        replayed.world.describe(&mut settings);
        let population = known.unwrap_or_else(|| replayed.world.life.population());
        let view = Box::new(PastView { seq, replayed, area, population });
        Ok(Answer::with(|ack| ack.settings(settings)).attaching(Attachment::Past(view)))
    }))
}

pub(crate) fn overview(game: &Game, wanted: &OverviewOf) -> Refusable<Work> {
    let (scale, area) = (wanted.scale, wanted.area.map(check::rect).transpose()?);
    let areas = move |space: Space| {
        // With no area, a plane's is not known yet.
        let known = area.or((!space.is_endless()).then(|| space.rect()));
        let blocks = Blocks::checked(known.unwrap_or_default(), scale, space)?;
        Ok(known.map(|_| vec![blocks.area()]))
    };
    look_at(game, wanted.seq, areas, move |snapshot, _| {
        let overview = snapshot.overview(Blocks::checked(
            area.unwrap_or_else(|| snapshot.whole()),
            scale,
            snapshot.space(),
        )?);
        Ok(Answer::with(|ack| ack.overview(overview)))
    })
}

pub(crate) fn bounds(game: &Game) -> Refusable<Work> {
    look_at(
        game,
        None,
        |_| Ok(None),
        |snapshot, _| Ok(Answer::with(|ack| ack.bounds(snapshot.bounds().map(area_of)))),
    )
}

/// The cells in an area of a snapshot, or all of them.
struct Excerpt {
    cells: Cells,
    covered: Rect,
    _claim: Claim,
}

fn parts_of(area: Option<Area>, space: Space) -> Refusable<Option<Vec<Rect>>> {
    area.map(|area| check::parts(area, space)).transpose()
}

/// The part of a tree that is in an area, or all of it.
fn part_of(tree: &Tree, area: Option<Area>, job: &Job) -> Refusable<Tree> {
    let Some(area) = area else { return Ok(tree.clone()) };
    let _claim = job.claim(4 * tree.memory())?;
    Ok(tree.cropped(check::rect(area)?))
}

fn too_many_to_list() -> Refusal {
    refusal!(
        TooLarge,
        "the pattern is too vast to list, with over 2^28 cells or {MAX_LISTED_TILES} tiles: choose a smaller area, or export it as macrocell (mc)"
    )
}

impl Excerpt {
    fn of(snapshot: &Snapshot, area: Option<Area>, job: &Job) -> Refusable<Self> {
        let parts = parts_of(area, snapshot.space())?.unwrap_or_else(|| vec![snapshot.whole()]);
        if let Some(tree) = snapshot.tree() {
            let tree = part_of(tree, area, job)?;
            if tree.tile_count() > MAX_LISTED_TILES || tree.population() > pattern::MAX_BYTES as u128 {
                return Err(too_many_to_list());
            }
            let claim = job.claim(tree.tile_count() * BYTES_PER_LISTED_TILE)?;
            return Ok(Self { cells: tree.cells(), covered: parts[0], _claim: claim });
        }
        let claim = job.claim(snapshot.memory_for_cells_in(&parts))?;
        let (cells, covered) = snapshot.cells_in(&parts);
        Ok(Self { cells, covered, _claim: claim })
    }
}

pub(crate) fn census(game: &Game, area: Option<Area>) -> Refusable<Work> {
    let answer = move |snapshot: Arc<Snapshot>, job: &Job| {
        let excerpt = Excerpt::of(&snapshot, area, job)?;
        let (space, rule) = (if area.is_none() { snapshot.space() } else { Space::PLANE }, snapshot.rule());
        drop(snapshot);
        let _claim = job.claim(census::memory_to_take(&excerpt.cells))?;
        let Some(census) = census::take_in(&excerpt.cells, space, rule, &|| job.check().is_err()) else {
            job.check()?;
            return Err(refusal!(Busy, "the census was stopped: try again"));
        };
        let (kinds, mut room) = (census.objects.len(), MAX_CENSUS_BYTES);
        let objects = census.objects.into_iter().map_while(|object| {
            room = room.checked_sub(object.apgcode.len() + 150)?;
            let mut entry = CensusEntry::new(object.apgcode, object.name.map(Into::into), object.count);
            (entry.period, entry.speed) = (Some(object.period), object.speed);
            Some(entry)
        });
        let objects: Vec<_> = objects.collect();
        let warning = (objects.len() < kinds)
            .then(|| format!("Only the commonest {} of {kinds} kinds are listed.", objects.len()));
        let mut answer = Answer::with(|ack| ack.objects(objects).unsettled(census.unsettled));
        answer.ack.warnings = warning.map(|warning| vec![warning]);
        Ok(answer)
    };
    look_at(game, None, move |space| parts_of(area, space), answer)
}

pub(crate) fn forecast(game: &Game, wanted: &Forecast) -> Refusable<Work> {
    let (space, generations) = (game.life().space(), wanted.generations);
    let mut cells = check::cells(&wanted.cells, space, |tiles| match tiles <= MAX_FORECAST_TILES {
        true => Ok(()),
        false => Err(refusal!(
            TooLarge,
            "a forecast's cells may touch at most {MAX_FORECAST_TILES} tiles of 64x64"
        )),
    })?;
    if let Some(states) = &wanted.states {
        if states.len() != wanted.cells.len() || states.contains(&0) {
            return Err(refusal!(Invalid, "states: expected one above 0 for each of `cells`"));
        }
        for ([x, y], state) in wanted.cells.iter().zip(states) {
            let (x, y) = check::cell(*x, *y, space)?;
            cells.set(x, y, check::state(*state, game.life().rule())?);
        }
    }
    if !(1..=MAX_FORECAST_GENERATIONS).contains(&generations) {
        return Err(refusal!(
            Invalid,
            "generations: expected an integer from 1 to {MAX_FORECAST_GENERATIONS}"
        ));
    }
    let nearby = match game.life() {
        Life::Tiles(grid) => grid.surroundings(&cells, generations),
        life => {
            // As far as the cells can reach, and then all that can reach there.
            let reach = 2 * i64::from(generations) + TILE;
            life.copy_of(&Vec::from_iter(cells.tiles().map(|(key, _)| key.rect().grown(reach))))
        }
    };
    // The forecast steps two more copies.
    let claim = claim_to_look(game, 3 * nearby.memory())?;
    Ok(Work::look(move |_| {
        let (forecast, _claim) = (nearby.forecast(&cells, generations), claim);
        let result =
            ForecastResult::new(patches_of(&forecast.trail, space), patches_of(&forecast.last, space));
        Ok(Answer::with(|ack| ack.forecast(result)))
    }))
}

fn patches_of(cells: &Cells, board: Space) -> Vec<Patch> {
    cells
        .tiles()
        .map(|(key, rows)| {
            let mut patch = Patch::from_tile(area_of(key.rect().intersection(board.rect())), rows);
            patch.set_states(&cells.states(key).list(rows));
            patch
        })
        .collect()
}

pub(crate) fn export(game: &Game, export: Export, seq: Option<u64>, area: Option<Area>) -> Refusable<Work> {
    let answer = move |snapshot: Arc<Snapshot>, job: &Job| {
        if let (Some(tree), Export::Pattern(Format::Macrocell)) = (snapshot.tree(), export) {
            return Ok(Answer::plain().attaching(Attachment::File(macrocell_of(tree, &snapshot, area, job)?)));
        }
        let Excerpt { cells, covered, _claim } = Excerpt::of(&snapshot, area, job)?;
        let (space, rule, generation) = (snapshot.space(), snapshot.rule(), snapshot.generation());
        drop(snapshot);
        let file = match export {
            Export::Pattern(format) => {
                let claim = job.claim(pattern::memory_to_write(&cells, format))?;
                let mut pattern = Pattern::from_board(&cells, space, rule, generation);
                // A part keeps its place, but is no board of its own. Under B0 its cells may mean nothing without their generation.
                if area.is_some() {
                    (pattern.bounds, pattern.generation) =
                        (None, pattern.generation.filter(|_| rule.alternates()));
                }
                // The limit is the reader's, so whatever is exported loads again.
                let text = pattern::write(&pattern, format, pattern::MAX_BYTES);
                let hint = if format == Format::Macrocell {
                    ""
                } else {
                    "; macrocell (mc) or a smaller area may work"
                };
                claim.attach(text.map_err(|error| {
                    if error.is_too_large() {
                        refusal!(TooLarge, "{error}{hint}")
                    } else {
                        refusal!(Invalid, "{error}")
                    }
                })?)
            }
            Export::Png(cell) => {
                let style = picture::Style { cell, ..Default::default() };
                let claim = job.claim(picture::memory_for_png(rule, covered, &style))?;
                claim.attach(
                    picture::png_under(rule, &cells, covered, &style)
                        .map_err(|error| refusal!(TooLarge, "{error}"))?,
                )
            }
        };
        Ok(Answer::plain().attaching(Attachment::File(file)))
    };
    look_at(game, seq, move |space| parts_of(area, space), answer)
}

fn macrocell_of(tree: &Tree, snapshot: &Snapshot, area: Option<Area>, job: &Job) -> Refusable<Bytes> {
    let tree = part_of(tree, area, job)?;
    let (claim, (x, y)) = (job.claim(pattern::memory_to_write_tree(&tree))?, snapshot.space().centre());
    let mut pattern =
        Pattern::from_board(&Cells::new(), snapshot.space(), snapshot.rule(), snapshot.generation());
    pattern.tree = Some(tree.translated(-x, -y, claim.bytes() / 2).map_err(tree_refusal)?);
    pattern.generation = pattern.generation.filter(|_| area.is_none() || pattern.rule.alternates());
    let text = pattern::write(&pattern, Format::Macrocell, pattern::MAX_BYTES);
    Ok(claim.attach(text.map_err(|error| refusal!(TooLarge, "{error}"))?))
}

/// The cells at a moment, and the present settings, for a new board to start from.
pub(crate) fn fork(game: &Game, seq: Option<u64>) -> Refusable<Work> {
    let settings = game.settings().clone();
    let answer = |snapshot, _: &Job| {
        Ok(Answer::plain().attaching(Attachment::Fork(Box::new(Fork { snapshot, settings }))))
    };
    look_at(game, seq, |_| Ok(None), answer)
}
