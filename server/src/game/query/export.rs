//! A board as a file.

use std::sync::Arc;

use bytes::Bytes;
use lifeboard_engine::pattern::{self, Format, Pattern};
use lifeboard_engine::{Cells, NOBODY, Tree, picture};
use lifeboard_protocol::Area;
use lifeboard_protocol::http::{OwnedCells, Owners};
use serde::{Deserialize, Serialize};

use super::excerpt::{Excerpt, Moment, look_at, part_of, parts_of};
use super::snapshot::Snapshot;
use super::standalone;
use crate::budget::Job;
use crate::format::to_json;
use crate::game::game::Game;
use crate::game::work::{Answer, Attachment, Work};
use crate::refuse::Refusable;
use crate::world::{bytes_of_listed_tiles, tree_refusal};

const MAX_TILES_BY_OWNER: usize = 16_384;
const MAX_BYTES_BY_OWNER: usize = 64 << 20;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Export {
    Pattern(PatternFile),
    /// With this many pixels a cell.
    Png(Option<u32>),
    /// A pattern for each owner. It is always of the whole board.
    Owners,
    RuleFile,
    /// What a page plays.
    Standalone,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct PatternFile {
    #[serde(with = "crate::codecs::as_extension")]
    pub format: Format,
    /// And labels.
    pub has_marks: bool,
    pub has_bounds: bool,
}

fn file_answer(file: Bytes) -> Answer {
    Answer::plain().attaching(Attachment::File(file))
}

pub(crate) fn export(game: &Game, export: Export, seq: Option<u64>, area: Option<Area>) -> Refusable<Work> {
    let parts = move |space| parts_of(area, space);
    match export {
        Export::Pattern(PatternFile { format, has_marks: true, .. }) if format != Format::Rle => {
            Err(refusal!(Invalid, "marks: only RLE holds marks and labels"))
        }
        Export::Pattern(file) => look_at(Moment::of(game, seq)?, parts, move |snapshot, job| {
            file.of(snapshot, area, job).map(file_answer)
        }),
        Export::Png(cell) => look_at(Moment::of(game, seq)?, parts, move |snapshot, job| {
            png_of(snapshot, area, cell, job).map(file_answer)
        }),
        Export::Standalone => {
            let settings = game.settings().clone();
            look_at(Moment::of(game, seq)?, parts, move |snapshot, job| {
                standalone::describe(&snapshot, area, &settings, job).map(file_answer)
            })
        }
        Export::RuleFile => rule_file(game, seq),
        Export::Owners => owners(game, seq.unwrap_or(game.seq())),
    }
}

impl PatternFile {
    fn of(self, snapshot: Arc<Snapshot>, area: Option<Area>, job: &Job) -> Refusable<Bytes> {
        if let Some(tree) = snapshot.tree().filter(|_| self.format == Format::Macrocell) {
            return self.of_tree(tree, &snapshot, area, job);
        }
        let Excerpt { cells, _claim, .. } = Excerpt::of(&snapshot, area, job)?;
        let claim =
            job.claim(pattern::memory_to_write(&cells, self.format) + 4 * snapshot.writing.memory())?;
        let pattern = self.pattern(&cells, &snapshot, area)?;
        drop(snapshot);
        // The limit is the reader's, so whatever is exported loads again.
        let text = pattern::write(&pattern, self.format, pattern::MAX_BYTES);
        let hint =
            if self.format == Format::Macrocell { "" } else { "; macrocell (mc) or a smaller area may work" };
        Ok(claim.attach(text.map_err(|error| {
            if error.is_too_large() {
                refusal!(TooLarge, "{error}{hint}")
            } else {
                refusal!(Invalid, "{error}")
            }
        })?))
    }

    fn of_tree(self, tree: &Tree, snapshot: &Snapshot, area: Option<Area>, job: &Job) -> Refusable<Bytes> {
        let tree = part_of(tree, area, job)?;
        let (claim, (x, y)) = (job.claim(pattern::memory_to_write_tree(&tree))?, snapshot.space.centre());
        let mut pattern = self.pattern(&Cells::new(), snapshot, area)?;
        pattern.tree = Some(tree.translated(-x, -y, claim.bytes() / 2).map_err(tree_refusal)?);
        let text = pattern::write(&pattern, Format::Macrocell, pattern::MAX_BYTES);
        Ok(claim.attach(text.map_err(|error| refusal!(TooLarge, "{error}"))?))
    }

    fn pattern(self, cells: &Cells, snapshot: &Snapshot, area: Option<Area>) -> Refusable<Pattern> {
        let (space, rule) = (snapshot.space, &snapshot.rule);
        let mut pattern = Pattern::from_board(cells, space, rule, snapshot.generation);
        // A part keeps its place, but is no board of its own. Under B0 its cells may mean nothing without their generation.
        pattern.bounds = pattern.bounds.filter(|_| self.has_bounds && area.is_none());
        pattern.generation = pattern.generation.filter(|_| area.is_none() || rule.alternates());
        if area.is_none() {
            pattern.set_about((*snapshot.writing.about).clone());
        }
        if self.has_marks || snapshot.writing.annotations.has_walls() {
            let (parts, (x, y)) =
                (parts_of(area, space)?.unwrap_or_else(|| vec![space.rect()]), space.centre());
            pattern.annotations = snapshot.annotations_in(&parts).translated(-x, -y);
            pattern.choose_marks(self.has_marks);
        }
        Ok(pattern)
    }
}

fn png_of(snapshot: Arc<Snapshot>, area: Option<Area>, cell: Option<u32>, job: &Job) -> Refusable<Bytes> {
    let (Excerpt { cells, covered, _claim }, rule) =
        (Excerpt::of(&snapshot, area, job)?, snapshot.rule.clone());
    drop(snapshot);
    let style = picture::Style { cell, ..Default::default() };
    let claim = job.claim(picture::memory_for_png(&rule, covered, &style))?;
    Ok(claim
        .attach(picture::png(&rule, &cells, covered, &style).map_err(|error| refusal!(TooLarge, "{error}"))?))
}

fn rule_file(game: &Game, seq: Option<u64>) -> Refusable<Work> {
    let (route, present) =
        (seq.map(|seq| game.history().route(seq)).transpose()?, game.life().rule().clone());
    Ok(Work::look(move |job| {
        let past = route.map(|route| route.blank_world()).transpose()?;
        let rule = past.as_ref().map_or(&present, |past| past.life.rule());
        let table = rule
            .table()
            .ok_or_else(|| refusal!(NotFound, "the rule {rule} is not a table, so it has no file"))?;
        Ok(file_answer(job.claim(table.text().len())?.attach(table.text().to_owned())))
    }))
}

/// A snapshot has no owners, so this is a replay.
fn owners(game: &Game, seq: u64) -> Refusable<Work> {
    let route = game.history().route(seq)?;
    Ok(Work::look(move |job| {
        let past = route.replay(job)?;
        let (life, too_large) =
            (&past.world.life, || refusal!(TooLarge, "the board has too many cells to list by owner"));
        if life.tile_count() > MAX_TILES_BY_OWNER {
            return Err(too_large());
        }
        let (mut claim, mut layers, mut bytes) = (job.claim(0)?, Vec::new(), 0);
        for player in
            [NOBODY].into_iter().chain(life.cells_by_owner().into_keys().filter(|owner| *owner != NOBODY))
        {
            job.check()?;
            let _cells_claim = job.claim(5 * bytes_of_listed_tiles(life.tile_count(), life.rule()))?;
            let cells = life.living(&life.cells_in(life.space().rect()), Some(player));
            job.grow(&mut claim, 2 * bytes + pattern::memory_to_write(&cells, Format::Rle))?;
            let pattern = Pattern::from_board(&cells, life.space(), life.rule(), past.world.generation);
            let pattern = Pattern { omits_table: true, ..pattern };
            let text =
                pattern::write(&pattern, Format::Rle, MAX_BYTES_BY_OWNER - bytes).map_err(|_| too_large())?;
            bytes += text.len();
            layers.push(OwnedCells::new(player, text));
        }
        Ok(file_answer(claim.attach(to_json(&Owners::new(layers)).to_vec())))
    }))
}
