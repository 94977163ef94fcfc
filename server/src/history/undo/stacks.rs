//! Players' undo and redo stacks, which are read off the journal.

use std::collections::BTreeMap;

use lifeboard_engine::NOBODY;
use lifeboard_protocol::PlayerId;

use crate::format::{Edit, Effect, Entry, Stroke};
use crate::history::journal::history::History;
use crate::refuse::Refusable;

/// A stroke goes on only from an edit of the player's that is among so many of the board's latest entries.
const MAX_ENTRIES_BETWEEN: usize = 4_096;
/// One that has lasted for more entries than this, anyone's, goes on as a new step of undo.
const MAX_ENTRIES_IN_STROKE: usize = 8_192;

/// The stroke of a player's next edit, to which they have given this number.
pub(crate) fn next_stroke(history: &History, player: PlayerId, id: u64) -> Stroke {
    let mut latest = history.entries_after(history.unbroken_since()).rev().take(MAX_ENTRIES_BETWEEN);
    let has_room = |stroke: &Stroke| history.entries_after(stroke.began).nth(MAX_ENTRIES_IN_STROKE).is_none();
    let last = latest.find(|entry| entry.player == player).and_then(|entry| entry.stroke);
    last.filter(|stroke| stroke.id == id && has_room(stroke))
        .unwrap_or(Stroke { id, began: history.seq() + 1 })
}

/// Each player's, as far as the journal has been read for them.
#[derive(Default)]
pub(crate) struct Stacks {
    /// Across a cut, what others have drawn since is unknown. So all start again from the latest.
    since: u64,
    by_player: BTreeMap<PlayerId, Stack>,
}

/// Both lists hold (the entry to take back, the edit that it goes back to).
#[derive(Default)]
struct Stack {
    done: Vec<(u64, u64)>,
    undone: Vec<(u64, u64)>,
    read_to: u64,
}

impl Stack {
    fn note(&mut self, entry: &Entry) {
        let Self { done, undone, .. } = self;
        if let Edit::Reverse { root, redo, .. } = entry.edit {
            let (from, to) = if redo { (undone, done) } else { (done, undone) };
            if let Some(index) = from.iter().rposition(|(_, candidate)| *candidate == root) {
                from.remove(index);
            }
            to.push((entry.seq, root));
        } else if entry.edit.is_undoable() {
            done.pop_if(|(_, root)| *root == entry.root());
            done.push((entry.seq, entry.root()));
            undone.clear();
        }
    }
}

impl Stacks {
    /// The edit that a player's next undo, or redo, is.
    pub(crate) fn next_reversal(
        &mut self,
        history: &History,
        player: PlayerId,
        redo: bool,
    ) -> Refusable<Edit> {
        if player == NOBODY {
            return Err(refusal!(
                Invalid,
                "only a player can undo or redo: give the request a player's `key`"
            ));
        }
        let since = history.unbroken_since();
        if std::mem::replace(&mut self.since, since) != since {
            self.by_player.clear();
        }
        let stack = self.by_player.entry(player).or_default();
        let unread = history.entries_after(std::mem::replace(&mut stack.read_to, history.seq()).max(since));
        unread.filter(|entry| entry.player == player).for_each(|entry| stack.note(entry));
        let (list, verb) = if redo { (&stack.undone, "redo") } else { (&stack.done, "undo") };
        let (of, root) = *list.last().ok_or_else(|| refusal!(NotFound, "you have nothing to {verb}"))?;
        Ok(Edit::Reverse { of, root, redo })
    }
}

/// Other players' edits since `seq` that they have not undone.
pub(super) fn standing_edits(history: &History, seq: u64, player: PlayerId) -> Vec<&Entry> {
    if !history.has_others_after(seq, player) {
        return Vec::new();
    }
    let mut standing: BTreeMap<u64, Vec<&Entry>> = BTreeMap::new();
    let mut undone = BTreeMap::new();
    for entry in history.entries_after(seq).filter(|entry| entry.player != player) {
        match entry.edit {
            Edit::Reverse { of, root, redo } => match standing.remove(&root) {
                Some(edits) => _ = undone.insert(root, edits),
                // An undo or a redo of something from before `seq` is itself work to be spared, until it is taken back.
                None => {
                    let listed = history.entry(of).filter(|undo| matches!(undo.effect, Effect::Change(_)));
                    let meant = listed.or(history.entry(root)).filter(|_| redo).unwrap_or(entry);
                    standing.insert(root, undone.remove(&root).unwrap_or_else(|| vec![meant]));
                }
            },
            _ if entry.edit.is_undoable() => standing.entry(entry.root()).or_default().push(entry),
            _ => {}
        }
    }
    standing.into_values().flatten().collect()
}
