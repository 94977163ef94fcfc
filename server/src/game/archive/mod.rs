//! A board and its history as one file, which another server can make a board of.
//!
//! It has the settings, every kept moment, the locks, the records and the players' names. It has no token, key or chat. Nor
//! has it a match, whose entries may still be secret.

mod soundness;

use std::collections::BTreeMap;

use lifeboard_protocol::{Access, PlayerId, Settings};

use super::footprint::BoardLimits;
use super::game::Game;
use super::saving::{self, LoadError};
use super::work::{Answer, Attachment, Work};
use crate::budget::{Claim, Job, Purpose};
use crate::format::archive::{self, Writer, damaged};
use crate::format::{Batch, BoardRow, Head, Name, Resume, Table, to_cbor, to_json};
use crate::refuse::Refusable;

/// The board arrives at rest, and is nobody's to find until it is shared.
fn at_rest(settings: &Settings) -> Settings {
    Settings { running: false, shared: false, guests_watch: false, ..settings.clone() }
}

pub(crate) fn write(game: &Game, names: BTreeMap<PlayerId, Name>) -> Work {
    let (history, seq) = (game.history().clone(), game.seq());
    let head = Head {
        settings: at_rest(game.settings()),
        seq,
        ceiling: seq,
        resume_seq: seq,
        landmarks: history.landmarks().clone(),
        ties_by_place_until: Some(history.ties_by_place().until),
    };
    let resume = Resume { run: game.run.to_stored(), graph: game.graph.0.clone() };
    let (locks, records) = (to_json(&game.locks), Vec::from_iter(game.records.rows()));
    Work::look(move |job| {
        let mut file = Writer::new(job)?;
        file.put(Table::Board, BoardRow::Head as u64, &to_json(&head))?;
        file.put(Table::Board, BoardRow::Resume as u64, &to_cbor(&resume))?;
        file.put(Table::Board, BoardRow::Locks as u64, &locks)?;
        names.iter().try_for_each(|(id, name)| file.put(Table::Players, (*id).into(), &to_json(name)))?;
        records.iter().try_for_each(|(id, row)| file.put(Table::Records, *id, row))?;
        history.checkpoint_rows().try_for_each(|(seq, row)| file.put(Table::Checkpoints, seq, row))?;
        // With the present in it, reading the file replays nothing.
        if !history.has_checkpoint_at_present() {
            let present = history.route(seq)?.replay(job)?;
            let _claim = job.claim(present.world.life.memory())?;
            file.put(Table::Checkpoints, seq, &present.world.to_checkpoint())?;
        }
        history.journal_rows().try_for_each(|(seq, row)| file.put(Table::Journal, seq, &row))?;
        Ok(Answer::plain().attaching(Attachment::File(file.finish()?)))
    })
}

/// A board that has come in a file.
pub(crate) struct Arrived {
    pub game: Game,
    pub names: BTreeMap<PlayerId, Name>,
    /// To store, before what the game has unsaved.
    pub rows: Batch,
    /// It covers the rows.
    pub claim: Claim,
}

/// The settings that replace the file's own.
#[derive(Default)]
pub(crate) struct Changes {
    pub title: Option<String>,
    pub access: Option<Access>,
}

/// All of the file is checked before any of it is believed.
pub(crate) fn read(
    file: &[u8],
    Changes { title, access }: Changes,
    limits: BoardLimits,
) -> Refusable<Arrived> {
    let title = title.as_deref().map(super::check::title).transpose()?;
    let job = Job::new(&limits.memory, Purpose::Editing);
    let mut claim = job.claim(0)?;
    let mut rows = archive::read(file, &job, &mut claim)?;
    let names = soundness::check(&rows, &limits, &job)?;
    rows.remove_all(Table::Players);
    let (mut game, _) = saving::load(&mut rows, job.claim(0)?, limits).map_err(|error| match error {
        LoadError::Damaged(damage) => damaged(damage),
        LoadError::NoRoom(refusal) => refusal,
    })?;
    game.change_settings(|settings| {
        let (title, access) = (title.unwrap_or(settings.title.take()), access.unwrap_or(settings.access));
        *settings = Settings { title, access, ..at_rest(settings) }
    });
    game.bulletin.take_events();
    Ok(Arrived { game, names, rows: rows.into_batch(), claim })
}
