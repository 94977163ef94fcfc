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

#[derive(Serialize, Deserialize)]
struct Resume {
    /// The moment that `run` describes. No jump follows it.
    seq: u64,
    run: Bytes,
    graph: Graph,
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
        self.store_resume();
    }

    /// Stores what lets a board that is being put away open quickly. A board that is only looked at now and
    /// then must not fill its history with checkpoints, so one is added only after much work.
    pub(crate) fn store_for_rest(&mut self) {
        if self.has_new_checkpoint() { self.store_checkpoint() } else { self.store_resume() }
    }

    fn store_resume(&mut self) {
        let resume = Resume { seq: self.seq(), run: self.run.to_bytes(), graph: self.graph.clone() };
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
        for (seq, checkpoint) in checkpoints.map(|(seq, body)| (seq, Some(body))).chain([(resume.seq, None)])
        {
            while let Some(entry) = entries.next_if(|entry| entry.seq <= seq) {
                if matches!(entry.effect, Effect::Jump)
                    && entry.seq > oldest
                    && (entry.seq != seq || checkpoint.is_none())
                {
                    return Err(Damage(format!("the checkpoint of moment {} is missing", entry.seq)));
                }
                if entry.seq > oldest {
                    history.add_entry(entry);
                }
            }
            if seq < history.seq || seq > head.seq {
                return Err(Damage("its moments are out of order".into()));
            }
            history.seq = seq;
            checkpoint.into_iter().for_each(|checkpoint| history.add_checkpoint(checkpoint.clone()));
        }
        let stored_checkpoint = Some(history.last_checkpoint().0);
        let world = history.open(resume.seq, &super::Job::default()).map_err(Damage::from_error)?;
        let mut game = Self {
            run: Run::from_bytes(&resume.run)?,
            records: Records::load(rows)?,
            graph: resume.graph,
            stored_checkpoint,
            ..Self::assemble(Track::new(world, history, budget.history), head.settings, budget)
        };

        for entry in entries {
            if matches!(entry.effect, Effect::Jump) || entry.seq > head.seq {
                return Err(Damage(format!("the journal's entry {} has no place in it", entry.seq)));
            }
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
