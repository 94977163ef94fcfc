//! The commands and requests that only look at a game.

use lifeboard_engine::{NOBODY, Rect, Space, TILE};
use lifeboard_protocol::command::OverviewOf;
use lifeboard_protocol::convert::area_of;
use lifeboard_protocol::reply::{EditMark, NamedMoment, Overview, Timeline};
use serde::{Deserialize, Serialize};

use super::excerpt::{Moment, look_at};
use super::overview::{self, Blocks};
use crate::format::Edit;
use crate::game::check;
use crate::game::game::Game;
use crate::game::work::{Answer, Attachment, PastView, Work};
use crate::refuse::Refusable;

const MAX_TIMELINE_EDITS: usize = 2_000;
const MAX_TIMELINE_SPANS: usize = 2_000;
const THUMBNAIL_SIDE: i64 = 64;

/// What the lobby shows of a board, kept beside it so that listing it need not load it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Preview {
    pub generation: u64,
    pub population: u128,
    pub thumbnail: Overview,
}

pub(crate) fn preview(game: &Game) -> Preview {
    let (life, space) = (game.life(), game.life().space());
    let live = if space.is_endless() { life.bounds() } else { None };
    let thumbnail =
        overview::of_life(life, Blocks::fitting(live.unwrap_or(space.home()), THUMBNAIL_SIDE, space));
    Preview { generation: game.generation(), population: life.population(), thumbnail }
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
    game.sample_graph();
    let history = game.history();
    let entries =
        history.entries_after(0).rev().filter(|entry| entry.starts_a_run() || entry.edit == Edit::Write);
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
    let timeline = Timeline::new(spans, game.graph.since(history.oldest()), edits);
    let named = landmarks.named.iter().map(|(seq, name)| NamedMoment::new(*seq, name.clone()));
    Answer::with(|ack| ack.timeline(timeline.landmarks(landmarks.moments.to_vec()).named(named.collect())))
}

pub(crate) fn peek(game: &Game, seq: u64, area: Rect) -> Refusable<Work> {
    let (route, mut settings) = (game.history().route(seq)?, game.settings().clone());
    let known = match seq == game.seq() {
        true => game.life().known_population(),
        false => game.graph.population_at(seq),
    };
    Ok(Work::look(move |job| {
        // Patches are whole tiles. A population that was never counted needs the whole board.
        let span = area.in_tiles();
        let tiles = Rect::new(span.x * TILE, span.y * TILE, span.w * TILE, span.h * TILE);
        let area = tiles.intersection(route.outline()?.space.rect());
        let replayed = route.replay_within(known.map(|_| vec![area]), job)?;
        replayed.world.describe(&mut settings);
        let population = known.unwrap_or_else(|| replayed.world.life.population());
        let view = Box::new(PastView { seq, replayed, area, population });
        Ok(Answer::with(|ack| ack.settings(settings)).attaching(Attachment::Past(view)))
    }))
}

pub(crate) fn overview(moment: Moment<'_>, wanted: &OverviewOf) -> Refusable<Work> {
    let (scale, area) = (wanted.scale, wanted.area.map(check::rect).transpose()?);
    let areas = move |space: Space| {
        // With no area, a plane's is not known yet.
        let known = area.or((!space.is_endless()).then(|| space.rect()));
        let blocks = Blocks::checked(known.unwrap_or_default(), scale, space)?;
        Ok(known.map(|_| vec![blocks.area()]))
    };
    look_at(moment, areas, move |snapshot, _| {
        let overview = snapshot.overview(Blocks::checked(
            area.unwrap_or_else(|| snapshot.whole()),
            scale,
            snapshot.space,
        )?);
        Ok(Answer::with(|ack| ack.overview(overview)))
    })
}

pub(crate) fn bounds(moment: Moment<'_>) -> Refusable<Work> {
    look_at(
        moment,
        |_| Ok(None),
        |snapshot, _| Ok(Answer::with(|ack| ack.bounds(snapshot.bounds().map(area_of)))),
    )
}
