//! The one way by which every edit reaches the board: its checks, its entry in history, and what is said of it.

use lifeboard_protocol::reply::Undone;
use lifeboard_protocol::{PlayerId, Settings};

use crate::format::{Edit, Entry, Physics, PlayChange, PlaySettings};
use crate::game::bulletin::{fit_settings, moved_sequencer};
use crate::game::game::{Author, Game};
use crate::game::plots;
use crate::game::writing::{self, Rewritten, WholeEdit};
use crate::history::{Past, Prospect, Resolution, losers, next_stroke};
use crate::refuse::Refusable;
use crate::world::{MemoryNeed, Scope};

impl Game {
    /// Refuses an entry that its author may not make. Returns whose work it removes.
    fn check_rights(&self, author: Author, prospect: Prospect<'_>) -> Refusable<Vec<PlayerId>> {
        // A match has the whole board.
        if self.referee.current().is_none() {
            self.locks.check(prospect, author.role)?;
        }
        let losers = losers(prospect, self.history());
        if author.is_careful && !losers.is_empty() {
            let refusal = refusal!(OthersWork, "`{}` would remove other players' work", author.kind);
            return Err(refusal.players(losers));
        }
        Ok(losers)
    }

    /// Makes an edit and changes other settings with it, so that one event and one undo cover both.
    pub(in crate::game) fn commit(
        &mut self,
        author: Author,
        edit: impl Into<WholeEdit>,
        past: Past,
        also: impl FnOnce(&mut Settings),
    ) -> Refusable<Option<Undone>> {
        let WholeEdit { mut edit, writing } = edit.into();
        let price = self.price(author, &mut edit)?;
        let Resolution { effect, mut world, undone, writing: as_it_comes } =
            past.against(&edit, author.player, self.world(), self.history());
        let mut entry = Entry {
            player: author.player,
            mends: author.mends,
            ..Entry::note(self.seq() + 1, author.kind, edit, effect)
        };
        let (shift, result) =
            (self.history().shift_by(&entry), world.as_ref().map(|replayed| &replayed.world));
        let Rewritten { before: written, after: rewritten, has_spared } =
            writing::rewrite(&mut entry, (writing, as_it_comes), author.role, self.world(), result, shift)?;
        if entry.moves_walls() && price.is_some() {
            return Err(refusal!(Forbidden, "in territory nobody puts up walls"));
        }
        let has_rewritten = written != rewritten;
        let is_checked = has_rewritten && result.is_none() && entry.writing.is_some();
        let writing_size =
            is_checked.then(|| self.writing_size().check_change([&written, &rewritten])).transpose()?;
        let prospect =
            Prospect { entry: &entry, now: self.world(), result, writing: [&written, &rewritten], shift };
        let losers = self.check_rights(author, prospect)?;
        let need = match &mut world {
            Some(replayed) => {
                // The board's own claim takes over from the job's.
                replayed.claim.force(0);
                MemoryNeed { after: replayed.world.life.memory(), peak: replayed.world.life.memory() }
            }
            None => self.world().memory_for(&entry, &Scope::Whole),
        };
        if world.is_none() && need.after > self.life().memory() {
            self.limits().check_cells(need.after)?;
        }
        self.admit(&need, &entry)?;
        self.sample_if_counted();
        self.recorder.checkpoint_after_leaps();
        entry.stroke = author.stroke.map(|id| next_stroke(self.history(), author.player, id));

        let mut settings = self.settings().clone();
        let undone_play = match entry.edit {
            Edit::Reverse { of, .. } => self.history().entry(of).and_then(|undone| undone.play.clone()),
            _ => None,
        };
        if let Some(play) = &undone_play {
            play.undo(&mut settings, entry.overwrites());
        }
        also(&mut settings);
        settings.sequencer = moved_sequencer(&settings, shift);
        // Whether the board ran is noted for another game even if that does not change, for its undo to put back.
        let is_another_game =
            entry.edit.starts_at().is_some() && entry.physics().is_some_and(Physics::changes_game);
        // Moving with the board is no change for an undo to put back: that moves the board itself.
        let mut before = self.settings().clone();
        before.sequencer = moved_sequencer(&before, shift);
        let before = PlaySettings::of(&before);
        let space_before = self.life().space();
        let entry = self.recorder.commit(entry, world, author.is_host(), |world| {
            fit_settings(&mut settings, world);
            let after = PlaySettings::of(&settings);
            (after != before || is_another_game || undone_play.is_some())
                .then_some(PlayChange { before, after })
        });
        if let Some(price) = price {
            self.referee.charge(price, self.generation());
        }
        self.note_entry(&entry);
        self.run.shift(shift);
        self.bulletin.adopt(settings);
        if self.locks.shift(shift) {
            self.bulletin.announce(self.locks.event());
        }
        let space = self.life().space();
        if space != space_before
            && author.kind != "start_match"
            && self.referee.current().is_none()
            && self.has_plots_beyond(space)
        {
            self.bulletin.warning = Some(plots::BEYOND_THE_EDGE);
        }
        if has_spared {
            self.bulletin.warning = Some(writing::SPARED);
        }
        self.bulletin.note_loss(entry.seq, losers);
        let news = entry
            .writing
            .as_ref()
            .and_then(|change| writing::news(change, author.role, &written, &rewritten));
        self.bulletin.news = news;
        if has_rewritten {
            self.known_writing_size = writing_size;
            self.bulletin.announce(self.annotations_event());
        }
        // The edit was admitted. Only running needs more room than that.
        drop(self.settle());
        Ok(undone)
    }
}
