//! Turning a game into rows, and rows back into a game.

use std::sync::Arc;

use bytes::Bytes;
use lifeboard_protocol::Settings;
use serde::{Deserialize, Serialize};

use super::edit::{Edit, Effect, Entry};
use super::graph::Graph;
use super::history::History;
use super::records::Records;
use super::rows::{Batch, Damage, Rows, Single, Table, decode, encode, from_json, to_json};
use super::run::Run;
use super::track::Track;
use super::{Budget, Game, World};

/// The row that every transaction rewrites.
#[derive(Serialize, Deserialize)]
pub(crate) struct Head {
    pub settings: Settings,
    seq: u64,
    /// No client has been shown a `seq` this high, unless it equals `seq`. After a crash the board goes on from here.
    ceiling: u64,
}

impl Head {
    pub(crate) fn read(rows: &Rows) -> Result<Self, Damage> {
        from_json(rows.single(Single::Head)?)
    }
}

/// As of the last stored checkpoint.
#[derive(Serialize, Deserialize)]
struct Resume {
    run: Bytes,
    graph: Graph,
}

/// For an entry with no checkpoint at its `seq`.
fn check_no_jump(entry: &Entry) -> Result<(), Damage> {
    match entry.effect {
        Effect::Jump => Err(Damage(format!("the checkpoint of moment {} is missing", entry.seq))),
        _ => Ok(()),
    }
}

impl Game {
    /// A game whose history starts with this world, at `seq` 0.
    pub(super) fn starting_with(world: World, settings: Settings, budget: Budget) -> Self {
        let history = History::starting_at(0, world.to_checkpoint());
        let mut game = Self::assemble(Track::new(world, history, budget.history), settings, budget);
        game.change_settings(|_| {});
        game.events.clear();
        game.store_checkpoint();
        game
    }

    fn assemble(track: Track, settings: Settings, budget: Budget) -> Self {
        Self {
            track,
            settings,
            run: Run::default(),
            records: Records::default(),
            graph: Graph::default(),
            max_cell_bytes: budget.cells,
            counted: None.into(),
            stored_checkpoint: None,
            events: Vec::new(),
            unsaved: Batch::default(),
        }
    }

    /// Whether history has a checkpoint that storage lacks. Storage needs only some: they shorten a restart.
    pub(crate) fn has_new_checkpoint(&self) -> bool {
        self.stored_checkpoint != Some(self.track.history.last_checkpoint().0)
    }

    /// Checkpoints the present moment, and stores that.
    pub(crate) fn store_checkpoint(&mut self) {
        if self.stored_checkpoint.replace(self.seq()) == Some(self.seq()) {
            return;
        }
        self.track.checkpoint();
        let (seq, checkpoint) = self.track.history.last_checkpoint();
        self.unsaved.put(Table::Checkpoints, seq, checkpoint.clone());
        self.unsaved.keep_from = Some(self.track.history.oldest());
        let resume = Resume { run: self.run.to_bytes(), graph: self.graph.clone() };
        self.unsaved.put(Table::Board, Single::Resume as u64, encode(&resume));
    }

    /// Everything that has changed, with a head that allows `seq` to rise to just below `ceiling`.
    pub(crate) fn take_unsaved(&mut self, ceiling: u64) -> Batch {
        let head = Head { settings: self.settings.clone(), seq: self.seq(), ceiling };
        self.unsaved.put(Table::Board, Single::Head as u64, to_json(&head));
        std::mem::take(&mut self.unsaved)
    }

    pub(crate) fn load(rows: &Rows, budget: Budget) -> Result<Self, Damage> {
        let (head, resume) = (Head::read(rows)?, decode::<Resume>(rows.single(Single::Resume)?)?);
        let entries = rows.of(Table::Journal).map(|(_, body)| decode::<Entry>(body).map(Arc::new));
        let mut entries = entries.collect::<Result<Vec<_>, _>>()?.into_iter().peekable();

        let mut checkpoints = rows.of(Table::Checkpoints);
        let (oldest, first) = checkpoints.next().ok_or_else(|| Damage("it has no checkpoint".into()))?;
        let mut history = History::starting_at(oldest, first.clone());
        while entries.next_if(|entry| entry.seq <= oldest).is_some() {}
        for (seq, checkpoint) in checkpoints {
            while let Some(entry) = entries.next_if(|entry| entry.seq <= seq) {
                if entry.seq < seq {
                    check_no_jump(&entry)?;
                }
                history.add_entry(entry);
            }
            history.seq = seq;
            history.add_checkpoint(checkpoint.clone());
        }
        if entries.clone().last().map_or(history.seq, |entry| entry.seq) > head.seq {
            return Err(Damage("its history goes on past its present".into()));
        }
        let stored_checkpoint = Some(history.seq);
        let world = World::from_checkpoint(history.last_checkpoint().1)?;
        let mut game = Self {
            run: Run::from_bytes(&resume.run)?,
            records: Records::load(rows)?,
            graph: resume.graph,
            stored_checkpoint,
            ..Self::assemble(Track::new(world, history, budget.history), head.settings, budget)
        };

        for entry in entries {
            check_no_jump(&entry)?;
            game.replay_to(entry.before());
            game.track.append(Arc::clone(&entry));
            game.note_entry(&entry);
        }
        game.replay_to(head.seq);
        if head.ceiling > head.seq {
            let (edit, effect) = (Edit::Gap { from: head.seq }, Effect::AsWritten);
            let gap = Arc::new(Entry { seq: head.ceiling, player: 0, kind: "restart".into(), edit, effect });
            game.unsaved.put(Table::Journal, gap.seq, encode(&*gap));
            game.track.append(gap);
        }
        game.events.clear();
        Ok(game)
    }

    fn replay_to(&mut self, seq: u64) {
        let stride = (seq.saturating_sub(self.seq()) / 256).max(1);
        while self.seq() < seq {
            if (seq - self.seq()).is_multiple_of(stride) {
                self.sample_graph();
            }
            self.step();
        }
    }
}
