//! All that a page needs to play a pattern with no server.

use bytes::Bytes;
use lifeboard_engine::pattern::{self, Format, Pattern};
use lifeboard_engine::{Rect, Space};
use lifeboard_protocol::convert::{area_of, set_space_and_rule};
use lifeboard_protocol::predicted::Predictor;
use lifeboard_protocol::{Area, Settings};
use serde_json::json;

use super::excerpt::{Excerpt, parts_of};
use super::snapshot::Snapshot;
use crate::budget::Job;
use crate::format::to_json;
use crate::game::writing;
use crate::refuse::Refusable;
use crate::world::Writing;

/// A browser steps so many about five times a second.
const MAX_TILES: usize = 4_096;
const MAX_PATTERN_BYTES: usize = 32 << 20;

/// As JSON. A part is no board of its own, so it gets a plane.
pub(super) fn describe(
    snapshot: &Snapshot,
    area: Option<Area>,
    board: &Settings,
    job: &Job,
) -> Refusable<Bytes> {
    let (space, rule) = (if area.is_some() { Space::PLANE } else { snapshot.space }, &snapshot.rule);
    let parts = parts_of(area, snapshot.space)?.unwrap_or_else(|| vec![space.rect()]);
    let annotations = snapshot.annotations_in(&parts);
    let decline = |what: &str| refusal!(Invalid, "a web page cannot run {what}: save a GIF of it instead");
    let predictor = Predictor::new(rule, space).ok_or_else(|| decline(&format!("the rule {rule}")))?;
    if space.topology().has_seams() {
        return Err(decline("a board whose edges join with a twist or a shift"));
    } else if annotations.has_walls() && rule.has_walls() {
        return Err(decline("a pattern that has walls among its marks"));
    }
    let Excerpt { cells, _claim, .. } = Excerpt::of(snapshot, area, job)?;
    let too_large =
        || refusal!(TooLarge, "a web page holds at most {MAX_TILES} tiles of 64x64 cells: select a part");
    if cells.tile_count() > MAX_TILES {
        return Err(too_large());
    }
    let claim =
        job.claim(3 * pattern::memory_to_write(&cells, Format::Rle) + 8 * snapshot.writing.memory())?;
    let bounds = cells.bounds().unwrap_or_default();
    let shown = cells.bounds().into_iter().chain(annotations.bounds()).reduce(Rect::union);
    let pattern = pattern::write(&Pattern::new(cells.normalized(), rule), Format::Rle, MAX_PATTERN_BYTES);
    // Who may come in is nobody's business.
    let mut settings = Settings {
        title: board.title.clone(),
        theme: board.theme,
        speed: board.speed,
        ..Settings::default()
    };
    set_space_and_rule(&mut settings, space, rule);
    let about = std::sync::Arc::clone(&snapshot.writing.about);
    let described = json!({
        "settings": settings,
        "physics": predictor.physics(),
        "generation": snapshot.generation,
        "corner": {"x": bounds.x, "y": bounds.y},
        "pattern": pattern.map_err(|_| too_large())?,
        "shown": area_of(shown.unwrap_or(space.home())),
        "annotations": writing::message(&Writing { annotations: annotations.into(), about, ..Writing::default() }),
        "had_sparks": snapshot.physics.sparks.is_some_and(|sparks| sparks > 0.0),
    });
    Ok(claim.attach(to_json(&described).to_vec()))
}
