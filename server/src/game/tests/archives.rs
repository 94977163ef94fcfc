//! A board through its archive, and archives that somebody has tampered with.
//!
//! `ARCHIVE_FUZZ_CASES=100000 cargo test -p lifeboard-server tampered` fuzzes for longer.

use std::sync::mpsc;
use std::time::Duration;

use bytes::Bytes;
use ciborium::Value;
use lifeboard_engine::{Rect, Rng};
use lifeboard_protocol::{ErrorCode, PlayerId};
use serde_json::json;

use super::played::{HOST, Played, any_edit, stroke};
use crate::budget::Budget;
use crate::format::archive::{Writer, read};
use crate::format::{Name, Table, to_cbor};
use crate::game::footprint::BoardLimits;
use crate::game::query::queries;
use crate::game::saving::Thoroughness;
use crate::game::step::slice::Slice;
use crate::game::{Attachment, Work, archive};
use crate::refuse::Refusable;

const TABLES: [Table; 5] = [Table::Board, Table::Players, Table::Records, Table::Checkpoints, Table::Journal];

/// Every kind of entry comes up: edits, reverts, a crash, growth, leaps, cycles and thinning.
fn played_at_random(seed: u64) -> Played {
    let mut rng = Rng::new(seed);
    let edges = ["wrap", "wall", "none", "klein"][seed as usize % 4];
    let history_bytes = if seed.is_multiple_of(5) { 48 << 10 } else { 1 << 30 };
    let mut played = Played::with(json!({"width": 110, "height": 100, "edges": edges}), history_bytes);
    for _ in 0..60 {
        let (moment, player) = (rng.below(played.game.seq() + 1), 1 + rng.below(3) as PlayerId);
        match rng.below(30) {
            0 => played.restart(1_000),
            1 | 2 => played.checkpoint(),
            3 => drop(played.send(HOST, &json!({"type": "revert", "player": player, "since": moment}))),
            4 => drop(played.send(player, &json!({"type": "step_back", "count": 3}))),
            5 => drop(played.send(player, &json!({"type": "grow", "width": 141, "height": 130}))),
            6 => drop(played.game.name_moment("Start", Some(moment))),
            7 => played.advance(400),
            8..=12 => played.step(),
            _ => drop(played.send(player, &any_edit(&mut rng, moment))),
        }
    }
    played
}

fn file_of(played: &Played) -> Bytes {
    let names = [(1, Name { name: "Ada".into(), was_host: true })].into();
    let Work::Look(look) = archive::write(&played.game, names) else { panic!("it only looks") };
    let Attachment::File(file) = look(&played.job()).unwrap().attachment else { panic!("it makes a file") };
    file
}

fn opened(file: &[u8]) -> Refusable<Played> {
    let memory = Budget::of_memory(256 << 20);
    let limits = BoardLimits { cell_bytes: 16 << 20, memory, ..BoardLimits::ample() };
    let archive::Arrived { game, rows, .. } = archive::read(file, Default::default(), limits)?;
    let mut played = Played::of(game);
    played.disk.apply(&rows);
    played.save(0, Thoroughness::Final);
    Ok(played)
}

fn some_moments(played: &Played) -> Vec<u64> {
    let spans = played.game.history().spans().into_iter();
    spans
        .flat_map(|[first, last]| (first..=last).step_by(1 + (last - first) as usize / 12).chain([last]))
        .collect()
}

#[test]
fn every_kept_moment_comes_through_an_archive_and_a_restart() {
    let mut has_cuts = false;
    for seed in 0..20 {
        let played = played_at_random(seed);
        let mut copy = opened(&file_of(&played)).unwrap();
        copy.load();
        assert_eq!(copy.game.history().spans(), played.game.history().spans(), "seed {seed}");
        assert_eq!(copy.game.history().landmarks().named, played.game.history().landmarks().named);
        assert!(copy.state() == played.state() && copy.game.ending() == played.game.ending(), "seed {seed}");
        for seq in some_moments(&played) {
            assert!(
                copy.state_at(seq).unwrap() == played.state_at(seq).unwrap(),
                "seed {seed}, moment {seq}"
            );
        }
        has_cuts |= played.game.history().unbroken_since() > 0;
    }
    assert!(has_cuts);
}

#[test]
fn a_file_with_any_part_changed_or_missing_is_refused_or_is_the_same_board() {
    let played = played_at_random(1);
    let (file, mut refused) = (file_of(&played), 0);
    for at in (0..file.len()).step_by(7).chain(file.len() - 8..file.len()) {
        assert_eq!(opened(&file[..at]).err().map(|refusal| refusal.code), Some(ErrorCode::Invalid), "{at}");
        let mut changed = file.to_vec();
        changed[at] ^= 1 << (at % 8);
        // Nothing checks the date in gzip's own heading.
        match opened(&changed) {
            Ok(same) => assert!(same.state() == played.state(), "{at}"),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > file.len() / 8);
}

fn extreme(rng: &mut Rng, was: i128) -> i128 {
    let power = 1i128 << [6, 16, 31, 32, 50, 53, 54, 62, 63, 64][rng.below(10) as usize];
    [0, -1, was + 1, was - 1, power, power - 1, -power, rng.below(300).into()][rng.below(8) as usize]
}

/// Changes one value somewhere inside, and keeps the whole well formed.
fn tamper_with(value: &mut Value, rng: &mut Rng) {
    match value {
        Value::Array(items) if !items.is_empty() => {
            let index = rng.below(items.len() as u64) as usize;
            match rng.below(12) {
                0 => drop(items.remove(index)),
                1 => items.push(items[index].clone()),
                _ => tamper_with(&mut items[index], rng),
            }
        }
        Value::Map(fields) if !fields.is_empty() => {
            let index = rng.below(fields.len() as u64) as usize;
            if rng.chance(0.08) { drop(fields.remove(index)) } else { tamper_with(&mut fields[index].1, rng) }
        }
        Value::Integer(number) => *number = extreme(rng, (*number).into()).try_into().unwrap_or(*number),
        Value::Float(number) => *number = [0.0, -1.0, 1.0, 1e-300, 1e300, f64::NAN][rng.below(6) as usize],
        Value::Bool(is_so) => *is_so = !*is_so,
        Value::Bytes(bytes) => flip(bytes, rng),
        Value::Text(text) => {
            let others = [
                "",
                "Plane",
                "Sphere",
                "Jump",
                "Write",
                "Skipped",
                "B0/S8",
                "345/2/4",
                "R5,C0,M1,S34..58,B34..45,NM",
            ];
            *text = others[rng.below(others.len() as u64) as usize].into();
        }
        other => *other = extreme(rng, 0).try_into().map_or(Value::Null, Value::Integer),
    }
}

fn flip(bytes: &mut [u8], rng: &mut Rng) {
    let reach = if rng.chance(0.5) { bytes.len().min(24) } else { bytes.len() };
    if let Some(byte) = bytes.get_mut(rng.below(reach.max(1) as u64) as usize) {
        *byte = rng.below(256) as u8;
    }
}

fn tampered(row: &[u8], rng: &mut Rng) -> Vec<u8> {
    if let Ok(mut value) = serde_json::from_slice::<Value>(row) {
        tamper_with(&mut value, rng);
        return serde_json::to_vec(&value).unwrap();
    }
    let mut cells = row;
    let (mut value, mut cells): (Value, _) = (ciborium::from_reader(&mut cells).unwrap(), cells.to_vec());
    if !cells.is_empty() && rng.chance(0.3) {
        flip(&mut cells, rng)
    } else {
        tamper_with(&mut value, rng)
    }
    [to_cbor(&value).into(), cells].concat()
}

/// A file with a good checksum, in which a few rows are changed, swapped or left out.
fn forged(played: &Played, file: &[u8], rng: &mut Rng) -> Bytes {
    let job = played.job();
    let rows = read(file, &job, &mut job.claim(0).unwrap()).unwrap();
    let mut rows = Vec::from_iter(
        TABLES.map(|table| Vec::from_iter(rows.of(table).map(|(id, row)| (id, row.to_vec())))),
    );
    for _ in 0..=rng.below(2) {
        let table = &mut rows[[0, 0, 2, 3, 3, 4, 4, 4, 4, 4][rng.below(10) as usize]];
        let [index, other] = [0; 2].map(|_| rng.below(table.len().max(1) as u64) as usize);
        match rng.below(12) {
            _ if table.is_empty() => {}
            0 => drop(table.remove(index)),
            1 | 2 => table[index].1 = table[other].1.clone(),
            _ => table[index].1 = tampered(&table[index].1, rng),
        }
    }
    let mut forged = Writer::new(&job).unwrap();
    for (table, rows) in TABLES.into_iter().zip(rows) {
        rows.iter().for_each(|(id, row)| forged.put(table, *id, row).unwrap());
    }
    forged.finish().unwrap()
}

/// Whatever a host could then ask. Any answer will do, but a panic will not.
fn use_in_every_way(played: &mut Played, rng: &mut Rng) {
    queries::timeline(&mut played.game);
    queries::preview(&played.game);
    played.game.records.list(played.game.life(), |_| String::new());
    played.game.annotations_event();
    let moments = some_moments(played);
    for seq in &moments {
        if let Ok(Work::Look(look)) = queries::peek(&played.game, *seq, Rect::new(0, 0, 128, 128)) {
            drop(look(&played.job()));
        }
    }
    for _ in 0..8 {
        let (moment, player) =
            (moments[rng.below(moments.len() as u64) as usize], 1 + rng.below(3) as PlayerId);
        let commands = [
            json!({"type": "revert", "player": player, "since": moment, "settings": rng.chance(0.5)}),
            json!({"type": "step_back", "count": 1 + rng.below(500)}),
            json!({"type": "reclaim", "seq": moment}),
            json!({"type": (["undo", "undo", "redo", "reset", "retry"][rng.below(5) as usize])}),
            any_edit(rng, moment),
            stroke(rng),
        ];
        drop(played.send(player, &commands[rng.below(6) as usize]));
        if played.game.check_room_to_run().is_ok() {
            played.game.advance(Slice {
                generations: 2,
                moments: u64::MAX,
                work: 1_000,
                audible: false,
                step: None,
            });
        }
    }
    played.save(0, Thoroughness::Final);
}

#[test]
fn a_tampered_file_is_refused_or_gives_a_board_that_nothing_can_crash() {
    let cases = std::env::var("ARCHIVE_FUZZ_CASES").map_or(400, |cases| cases.parse().unwrap());
    let boards = Vec::from_iter((0..12).map(played_at_random).map(|played| (file_of(&played), played)));
    let (mut accepted, mut panics) = (0, Vec::new());
    for seed in 0..cases {
        let (mut rng, (file, played)) = (Rng::new(seed), &boards[seed as usize % boards.len()]);
        let forged = forged(played, file, &mut rng);
        let attempt = std::panic::AssertUnwindSafe(|| {
            let Ok(mut copy) = opened(&forged) else { return };
            accepted += 1;
            // A forged history may have no end of generations to replay. In a room, such a job can be cancelled too.
            let (job, (_in_use, done)) = (copy.job(), mpsc::channel::<()>());
            copy.shared_job = Some(job.clone());
            std::thread::spawn(move || {
                done.recv_timeout(Duration::from_millis(300)).map_err(|_| job.cancel())
            });
            use_in_every_way(&mut copy, &mut rng);
        });
        panics.extend(std::panic::catch_unwind(attempt).err().map(|_| seed));
    }
    assert!(panics.is_empty(), "seeds {panics:?}");
    assert!((cases / 10..cases * 9 / 10).contains(&accepted), "{accepted} were accepted");
}
