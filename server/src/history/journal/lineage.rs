//! Which edits a board came of. Rewinds make that a tree, where the journal is a line.

use lifeboard_protocol::PlayerId;

use super::history::History;
use crate::format::{Edit, Entry};
use crate::refuse::Refusable;

/// The edit that an undo or a redo goes back to; any other entry is its own.
pub(crate) fn root_of<'a>(entry: &'a Entry, history: &'a History) -> &'a Entry {
    match entry.edit {
        Edit::Reverse { root, .. } => history.entry(root).map_or(entry, |root| root),
        _ => entry,
    }
}

/// The entries that the board of a moment came of, latest first.
fn lineage(history: &History, moment: u64) -> impl Iterator<Item = &Entry> {
    let mut earlier = Some(history.entries_back_from(moment));
    std::iter::from_fn(move || {
        let entry = earlier.as_mut()?.next()?;
        if entry.edit.starts_at().is_some() {
            earlier = None;
        } else if let Some(to) = entry.goes_back_to() {
            earlier = Some(history.entries_back_from(to));
        }
        Some(&**entry)
    })
}

/// The entries that the board of one moment came of, and that of `other` did not, latest first.
pub(crate) fn ancestors(history: &History, moment: u64, other: Option<u64>) -> impl Iterator<Item = &Entry> {
    let mut others = other.into_iter().flat_map(|other| lineage(history, other)).peekable();
    lineage(history, moment).take_while(move |entry| {
        while others.next_if(|other| other.seq > entry.seq).is_some() {}
        others.peek().is_none_or(|other| other.seq != entry.seq)
    })
}

/// The board of the moment `last` as its hosts had made it, before the first edit that it has of any guest.
pub(crate) fn before_guests(
    history: &History,
    last: u64,
    is_guest: impl Fn(PlayerId) -> bool,
) -> Refusable<u64> {
    let (mut at, mut found) = (last, None);
    loop {
        let unbroken_since = history.unbroken_before(at);
        let Some(entry) = history.entry_by(at).filter(|entry| entry.seq > unbroken_since) else {
            let why =
                "the board as it was before the guests is no longer kept: history was thinned to make room";
            return if unbroken_since == 0 {
                Ok(found.unwrap_or(0))
            } else {
                Err(refusal!(NotKept, "{why}"))
            };
        };
        if entry.edit.has_author() && is_guest(entry.player) {
            found = None;
        } else if entry.edit.starts_at().is_some() {
            return Ok(found.unwrap_or(entry.seq));
        } else if entry.edit.has_author() && entry.goes_back_to().is_none() {
            found = found.or(Some(entry.seq));
        }
        at = entry.goes_back_to().unwrap_or(entry.before());
    }
}

/// The last edit that the present board has run from, or its first moment. `None` if it has not run since it was
/// started or reset.
pub(crate) fn start_of_run(history: &History) -> Refusable<Option<u64>> {
    trace_run(history, false)
}

/// Where `reset` goes now, and where it will once the board has run on.
pub(crate) fn run_starts(history: &History) -> Vec<u64> {
    let mut starts = Vec::from_iter([false, true].into_iter().filter_map(|it| trace_run(history, it).ok()?));
    starts.dedup();
    starts
}

fn trace_run(history: &History, mut has_run: bool) -> Refusable<Option<u64>> {
    let (mut at, mut unbroken_since, mut last_rewind) = (history.seq(), history.unbroken_since(), None);
    while let Some(entry) = history.entry_by(at).filter(|entry| entry.seq > unbroken_since) {
        has_run |= at > entry.seq
            || matches!(entry.edit, Edit::Cycle { .. } | Edit::Leap(_) | Edit::RewindAndLeap { .. });
        let is_final = entry.edit.starts_at().is_some() || ["reset", "retry"].contains(&entry.kind.as_str());
        at = match entry.goes_back_to() {
            _ if is_final && !has_run => return Ok(None),
            Some(to) => {
                last_rewind = last_rewind.or(has_run.then_some(entry.seq));
                to
            }
            None if has_run && entry.starts_a_run() => return Ok(Some(entry.seq)),
            None => entry.before(),
        };
        if at < unbroken_since {
            unbroken_since = history.unbroken_before(at);
        }
    }
    // An entry from before a cut may be of another run altogether.
    let known = if unbroken_since == 0 { &[0][..] } else { &history.landmarks().run_starts };
    match known.iter().copied().filter(|start| *start < at || has_run && *start == at).max().or(last_rewind) {
        None if !known.contains(&at) => Err(refusal!(
            NotKept,
            "what this board has run from is no longer kept: history was thinned to make room"
        )),
        start => Ok(start),
    }
}
