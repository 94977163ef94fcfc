//! Holding a stranger's rows to what commands could have made. The rest of the server trusts its rows, and replays them
//! without looking.

use std::collections::BTreeMap;

use bytes::Bytes;
use lifeboard_engine::pattern::{About, fits_in_comment};
use lifeboard_engine::{Annotations, Cells, Rect, Rule, Space, TILE, Topology, Tree};
use lifeboard_protocol::command::{Configure, MAX_SEQUENCER};
use lifeboard_protocol::convert::rect_of;
use lifeboard_protocol::{Area, Command, MAX_INTEGER, MAX_PLANE_GENERATION, PlayerId, Request, Settings};
use serde::de::DeserializeOwned;

use crate::access::{check_label, check_name};
use crate::budget::Job;
use crate::format::archive::{damaged, memory_to_decode};
use crate::format::{
    BoardRow, Checkpoint, Damage, Edit, Effect, Entry, Head, Locks, Name, PackedStart, Physics, Record,
    Resume, Rewriting, Shape, StoredRows, Table, from_cbor, from_json,
};
use crate::game::check;
use crate::game::edit::edits::MAX_FILLED_SIDE;
use crate::game::footprint::BoardLimits;
use crate::game::locks::{MAX_LOCKS, MAX_PLAYERS_IN_LOCK};
use crate::game::run::graph::MAX_SAMPLES;
use crate::game::run::records::{MAX_PACKED_BYTES, MAX_RECORDS};
use crate::refuse::Refusable;
use crate::world::{Scope, World};

/// Of a JSON row, or of what comes before a checkpoint's cells.
const MAX_HEADING_BYTES: usize = 16 << 20;
const MAX_PLAYERS: usize = 1 << 16;
/// It leaves ids for those who come.
const LAST_PLAYER: u64 = 1 << 31;
/// It leaves moments for the board to go on with.
const LAST_SEQ: u64 = MAX_INTEGER / 2;
/// Cells start within 2^50 of the origin and travel as far again, and an area may span all of that.
const FARTHEST: u64 = 1 << 54;
/// An area falls into four parts where it wraps, and a paste has two areas.
const MAX_AREAS: usize = 8;
const MAX_KIND_BYTES: usize = 32;

fn require(holds: bool, what: &str) -> Refusable<()> {
    if holds { Ok(()) } else { Err(damaged(format_args!("no board has such {what}"))) }
}

fn json<T: DeserializeOwned>(row: &[u8]) -> Refusable<T> {
    require(row.len() <= MAX_HEADING_BYTES, "long rows")?;
    from_json(row).map_err(damaged)
}

/// `check` is given the value while its memory is claimed.
fn decoded<T>(
    row: &[u8],
    job: &Job,
    decode: impl FnOnce(&[u8]) -> Result<T, Damage>,
    check: impl FnOnce(T) -> Refusable<()>,
) -> Refusable<()> {
    let _claim = job.claim(memory_to_decode(row).map_err(damaged)?)?;
    check(decode(row).map_err(damaged)?)
}

/// Returns the players' names.
pub(super) fn check(
    rows: &StoredRows,
    limits: &BoardLimits,
    job: &Job,
) -> Refusable<BTreeMap<PlayerId, Name>> {
    let expected = [BoardRow::Head, BoardRow::Resume, BoardRow::Locks].map(|row| row as u64);
    require(rows.of(Table::Board).map(|(id, _)| id).eq(expected), "rows")?;
    let row = |row| rows.board_row(row).map_err(damaged);
    let head: Head = json(row(BoardRow::Head)?)?;
    check_head(&head)?;
    check_locks(&json(row(BoardRow::Locks)?)?)?;
    require(rows.of(Table::Records).count() <= MAX_RECORDS, "records")?;
    for (id, row) in rows.of(Table::Records) {
        decoded(row, job, from_cbor, |record| check_record(id, &record))?;
    }
    let mut present = None;
    for (seq, row) in rows.of(Table::Checkpoints) {
        present = Some((seq, check_checkpoint(row, limits, job)?));
    }
    let (_, generation) =
        present.filter(|(seq, _)| *seq == head.seq).ok_or_else(|| damaged("it has no present"))?;
    decoded(row(BoardRow::Resume)?, job, from_cbor, |resume| check_resume(&resume, head.seq, generation))?;
    for (seq, row) in rows.of(Table::Journal) {
        decoded(row, job, |row| Entry::from_row(seq, row), |entry| check_entry(&entry))?;
    }
    require(rows.of(Table::Players).count() <= MAX_PLAYERS, "a crowd")?;
    let name = |(id, row): (u64, &Bytes)| {
        require((1..=LAST_PLAYER).contains(&id), "players")?;
        let Name { name, was_host } = json(row)?;
        // A name that an earlier version allowed may be refused by now.
        let name = check_name(&name).ok().flatten().unwrap_or_else(|| format!("guest {id}"));
        Ok((id as PlayerId, Name { name, was_host }))
    };
    rows.of(Table::Players).map(name).collect()
}

fn check_head(head: &Head) -> Refusable<()> {
    let Head { settings, seq, ceiling, resume_seq, landmarks, ties_by_place_until } = head;
    let is_at_rest =
        seq == ceiling && seq == resume_seq && ties_by_place_until.is_some_and(|until| until <= *seq);
    require(*seq <= LAST_SEQ && is_at_rest && landmarks.are_possible(*seq), "moments")?;
    for name in landmarks.named.values() {
        check_label("name", name).map_err(damaged)?;
    }
    check_settings(settings)
}

/// Those that are no physics, as strictly as in a command.
fn check_settings(settings: &Settings) -> Refusable<()> {
    let Settings { speed, on_end, scale, access, theme, sequencer, .. } = *settings;
    let command = Configure::new().speed(speed).on_end(on_end).scale(scale).access(access).theme(theme);
    Request::from_json(&Request::new(Command::Configure(command)).to_json()).map_err(damaged)?;
    settings.title.as_deref().map(check::title).transpose().map_err(damaged)?;
    let (columns, rows) = MAX_SEQUENCER;
    require(sequencer.is_none_or(|area| is_area(&area) && area.w <= columns && area.h <= rows), "a sequencer")
}

fn is_near(numbers: &[i64]) -> bool {
    numbers.iter().all(|number| number.unsigned_abs() <= FARTHEST)
}

fn is_area(&Area { x, y, w, h }: &Area) -> bool {
    is_near(&[x, y, w, h]) && w > 0 && h > 0
}

fn are_areas(areas: &[Area]) -> bool {
    areas.len() <= MAX_AREAS && areas.iter().all(is_area)
}

fn are_near(cells: &Cells) -> bool {
    cells.tiles().all(|(key, _)| is_near(&[key.x * TILE, key.y * TILE]))
}

fn is_share(share: f64) -> bool {
    (0.0..=1.0).contains(&share)
}

fn check_locks(Locks { locks, last_id, .. }: &Locks) -> Refusable<()> {
    let is_sound = locks.iter().all(|lock| {
        lock.id <= *last_id && are_areas(&lock.areas) && lock.players.len() <= MAX_PLAYERS_IN_LOCK
    });
    require(is_sound && locks.len() <= MAX_LOCKS && *last_id <= LAST_SEQ, "locks")
}

fn check_start(start: &PackedStart) -> Refusable<()> {
    require(are_near(&Cells::unpack(&start.cells).map_err(damaged)?), "cells")
}

fn check_record(id: u64, record: &Record) -> Refusable<()> {
    check_physics(&record.game)?;
    let is_countable =
        [id, record.lifespan, record.period, record.population].iter().all(|it| *it <= MAX_INTEGER);
    let is_small = record.start.cells.len() <= MAX_PACKED_BYTES
        && record.others.len() <= MAX_PLAYERS
        && record.outcome.len() <= MAX_KIND_BYTES;
    require(is_countable && is_small, "records")?;
    check_start(&record.start)
}

fn check_resume(Resume { run, graph }: &Resume, seq: u64, generation: u64) -> Refusable<()> {
    let is_sample = |sample: &[u64; 3]| sample[0] <= seq && sample.iter().all(|it| *it <= MAX_INTEGER);
    let is_ascending = graph.is_sorted_by(|one, next| one[0] < next[0]);
    require(graph.len() <= MAX_SAMPLES && is_ascending && graph.iter().all(is_sample), "a graph")?;
    let is_watched = |(age, fingerprints): &(u64, Vec<u64>)| match fingerprints.len() as u64 {
        0 => *age <= generation,
        count => *age <= MAX_INTEGER && count <= age + 1,
    };
    let has_ended =
        run.ending.iter().all(|ended| ended.seq <= seq && ended.lifespan.max(ended.period) <= MAX_INTEGER);
    require(run.id <= seq && run.watch.iter().all(is_watched) && has_ended, "a run")?;
    run.start.iter().try_for_each(check_start)
}

fn check_physics(physics: &Physics) -> Refusable<()> {
    let is_side = |side: &u32| (1..=Space::MAX_SIDE).contains(side);
    let is_sound = physics.width.iter().chain(&physics.height).all(is_side)
        && physics.sparks.is_none_or(is_share)
        && physics.seed.is_none_or(|seed| seed <= MAX_INTEGER);
    require(is_sound, "settings")
}

fn check_tree(tree: &Tree, physics: &Physics) -> Refusable<()> {
    let fits = |rule: &Rule| tree.limited_to(rule.last_state()) == *tree;
    let is_near = |Rect { x, y, w, h }| is_near(&[x, y, w, h]);
    let is_on_a_plane = physics.topology == Some(Topology::Plane);
    require(
        is_on_a_plane && tree.bounds().is_none_or(is_near) && physics.rule.as_ref().is_some_and(fits),
        "cells",
    )
}

/// Returns its generation.
fn check_checkpoint(row: &[u8], limits: &BoardLimits, job: &Job) -> Refusable<u64> {
    Shape::from_row(&row[..row.len().min(MAX_HEADING_BYTES)]).map_err(damaged)?;
    let checkpoint = Checkpoint::from_row(row).map_err(damaged)?;
    check_physics(&checkpoint.physics)?;
    check_writing(&checkpoint.writing)?;
    let is_whole = World::empty(&checkpoint.physics, 0).physics() == checkpoint.physics;
    require(is_whole && checkpoint.generation <= MAX_INTEGER, "settings")?;
    let mut world = checkpoint.outline();
    let memory = checkpoint.memory(&Scope::Whole);
    limits.check_cells(memory)?;
    // A tree takes more while it is unpacked and compared.
    let _claim = job.claim(if checkpoint.tree.is_some() { 16 * memory } else { memory })?;
    checkpoint.unpack_onto(&mut world, &Scope::Whole).map_err(damaged)?;
    if let Some(tree) = world.life.tree() {
        check_tree(tree, &checkpoint.physics)?;
    }
    let has_near_cells = world.life.bounds().is_none_or(|Rect { x, y, w, h }| is_near(&[x, y, w, h]));
    let is_in_time = checkpoint.generation <= MAX_PLANE_GENERATION || !world.life.space().is_endless();
    require(has_near_cells && is_in_time, "cells")?;
    Ok(checkpoint.generation)
}

fn check_writing(change: &Rewriting) -> Refusable<()> {
    let is_line = |text: &String, most| text.chars().count() <= most && text.chars().all(fits_in_comment);
    let is_sound = |Annotations { marks, labels }: &Annotations| {
        are_near(marks)
            && labels.len() <= 2 * Annotations::MAX_LABELS
            && labels
                .iter()
                .all(|((x, y), text)| is_near(&[*x, *y]) && is_line(text, Annotations::MAX_LABEL_CHARS))
    };
    let is_said = |about: &About| {
        about.name.iter().all(|name| is_line(name, About::MAX_NAME_CHARS))
            && about.author.iter().all(|author| is_line(author, About::MAX_AUTHOR_CHARS))
            && about.comments.len() <= About::MAX_COMMENT_LINES
            && about.comments.iter().all(|line| is_line(line, About::MAX_LINE_CHARS))
    };
    require(
        are_areas(&change.wipe)
            && [&change.add, &change.remove, &change.authors.places()].into_iter().all(is_sound)
            && change.about.iter().all(is_said)
            && change.credit.iter().all(|line| is_line(line, About::MAX_LINE_CHARS)),
        "writing",
    )
}

fn check_entry(entry: &Entry) -> Refusable<()> {
    let is_earlier = |seq: u64| seq < entry.seq;
    let is_fillable = |areas: &[Area]| {
        let most = Rect::new(1, 1, MAX_FILLED_SIDE, MAX_FILLED_SIDE).tile_count();
        areas.iter().all(|area| rect_of(*area).tile_count() <= most)
    };
    let is_side = |side: u32| (1..=Space::MAX_SIDE).contains(&side);
    let is_sound = match &entry.edit {
        Edit::Draw { wipe, fill, erase, paint } => {
            are_areas(wipe)
                && are_near(erase)
                && are_near(paint)
                && fill.is_none_or(|(density, _)| density == 0.0 || is_share(density) && is_fillable(wipe))
        }
        Edit::Start { physics, generation, density, cells } => {
            check_physics(physics)?;
            *generation <= MAX_INTEGER && is_share(*density) && are_near(cells)
        }
        Edit::StartTree { physics, generation, tree } => {
            check_physics(physics)?;
            check_tree(tree, physics)?;
            *generation <= MAX_PLANE_GENERATION
        }
        Edit::Configure(physics) => check_physics(physics).map(|()| true)?,
        Edit::Reverse { of, root, .. } => is_earlier(*of) && root <= of && *root > 0,
        Edit::Rewind { to } => is_earlier(*to),
        Edit::RewindAndLeap { to, generations } => is_earlier(*to) && *generations <= MAX_PLANE_GENERATION,
        Edit::Restore { from, areas } => is_earlier(*from) && are_areas(areas) && is_fillable(areas),
        Edit::Revert { since, .. } | Edit::RevertWithSettings { since, .. } => is_earlier(*since),
        Edit::Grow { from, width, height, shift: (dx, dy) } => {
            let is_shift = |shift: &i64| (0..=Space::MAX_SIDE.into()).contains(shift);
            is_earlier(*from) && is_side(*width) && is_side(*height) && is_shift(dx) && is_shift(dy)
        }
        Edit::Cycle { period, leap } => (*period).max(*leap) <= MAX_INTEGER,
        Edit::Gap { .. } | Edit::Skipped | Edit::Leap(_) | Edit::Write => true,
    };
    let is_in_order =
        entry.stroke.is_none_or(|stroke| stroke.began <= entry.seq) && entry.mends.is_none_or(is_earlier);
    let is_named =
        entry.kind.len() <= MAX_KIND_BYTES && entry.kind.bytes().all(|byte| byte.is_ascii_graphic());
    require(is_sound && is_in_order && is_named && u64::from(entry.player) <= LAST_PLAYER, "edits")?;
    entry.physics().into_iter().try_for_each(check_physics)?;
    if let Effect::Change(change) = &entry.effect {
        require(
            entry.listed().all(are_near) && change.generation.is_none_or(|it| it <= MAX_INTEGER),
            "edits",
        )?;
    }
    for play in entry.play.iter().flat_map(|change| [&change.before, &change.after]) {
        check_settings(&play.to_settings())?;
    }
    entry.writing.as_deref().into_iter().try_for_each(check_writing)
}
