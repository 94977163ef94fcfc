//! What is written on a board: its limits, how an edit asks to change it, and its form in messages.

use lifeboard_engine::pattern::About;
use lifeboard_engine::{Annotations, Cells};
use lifeboard_protocol::event::AnnotationsChanged;
use lifeboard_protocol::{Event, building};

use crate::history::{Edit, Rewriting, Writing};
use crate::refuse::Refusable;

/// An event goes to everyone and is never skipped, so it holds no more than about this.
const MAX_EVENT_BYTES: usize = 8 << 10;

/// An edit, with what it does to the writing.
pub(super) struct WholeEdit {
    pub edit: Edit,
    pub writing: WritingEdit,
}

pub(super) enum WritingEdit {
    /// A new board has none, and a past moment has its own.
    AsItComes,
    /// Though the board is replaced.
    Keep,
    Change(Box<Rewriting>),
}

impl From<Edit> for WholeEdit {
    fn from(edit: Edit) -> Self {
        Self { edit, writing: WritingEdit::AsItComes }
    }
}

impl WholeEdit {
    pub(super) fn keeping(edit: Edit) -> Self {
        Self { edit, writing: WritingEdit::Keep }
    }

    pub(super) fn rewriting(edit: Edit, change: Rewriting) -> Self {
        Self { edit, writing: WritingEdit::Change(Box::new(change)) }
    }
}

/// Growing a board can take its marks over a limit, so only what makes that worse is refused.
pub(super) fn check_limits(before: &Writing, after: &Writing) -> Refusable<()> {
    let (before, after) = (&before.annotations, &after.annotations);
    if after.labels.len() > Annotations::MAX_LABELS.max(before.labels.len()) {
        Err(refusal!(TooLarge, "a board has at most {} labels: remove one first", Annotations::MAX_LABELS))
    } else if after.has_too_many_marks()
        && !(before.has_too_many_marks()
            && after.marks.without(&before.marks).is_empty()
            && after.mark_runs().len() <= before.mark_runs().len())
    {
        let (runs, tiles) = (Annotations::MAX_MARK_RUNS, Annotations::MAX_MARK_TILES);
        Err(refusal!(
            TooLarge,
            "a board's marks are at most {runs} horizontal runs, in {tiles} tiles of 64x64"
        ))
    } else {
        Ok(())
    }
}

/// Leaves out what a board has no room for, so that a pattern's cells still land. Returns a warning if it did.
pub(super) fn trim_to_fit(change: &mut Rewriting, written: &Writing) -> Option<String> {
    if change.add.is_empty() {
        return None;
    }
    let mut after = written.clone();
    after.rewrite(change);
    let after = after.annotations;
    let (too_many_marks, too_many_labels) = (
        after.has_too_many_marks() && !change.add.marks.is_empty(),
        after.labels.len() > Annotations::MAX_LABELS,
    );
    if too_many_marks {
        change.add.marks = Cells::new();
    }
    change.add.labels.retain(|_, _| !too_many_labels);
    let what = if too_many_marks { "marks" } else { "labels" };
    (too_many_marks || too_many_labels)
        .then(|| format!("The board has no room for the pattern's {what}, so they were left out."))
}

pub(crate) fn message(Writing { annotations, about }: &Writing) -> building::Annotations {
    let marks = annotations.mark_runs().into_iter().map(|(x, y, length, kind)| [x, y, length, kind.into()]);
    let labels = annotations.labels.iter().map(|((x, y), text)| building::Label::new(*x, *y, text.clone()));
    let mut described = building::About::new();
    (described.name, described.author) = (about.name.clone(), about.author.clone());
    described.comments = (!about.comments.is_empty()).then(|| about.comments.clone());
    building::Annotations::new(marks.collect(), labels.collect(), described)
}

pub(super) fn event(writing: &Writing, seq: u64) -> Event {
    let (all, mut changed) = (message(writing), AnnotationsChanged::new(seq));
    let texts = all.labels.iter().map(|label| &label.text).chain(&writing.about.comments);
    let bytes = 20 * all.marks.len() + texts.map(|text| 30 + text.len()).sum::<usize>();
    changed.annotations = (bytes <= MAX_EVENT_BYTES).then_some(all);
    Event::Annotations(changed)
}

/// Credits a pattern that is added to a board. A file's own words become those of a blank board.
pub(super) fn credit(change: &mut Rewriting, board: &About, is_blank: bool, added: About) {
    if is_blank && !added.comments.is_empty() {
        change.about = Some(added);
    } else if let Some(author) =
        added.author.as_ref().filter(|_| (&board.name, &board.author) != (&added.name, &added.author))
    {
        change.credit = Some(format!(
            "Includes {}, by {}.",
            added.name.as_deref().unwrap_or("a pattern"),
            author.trim_end_matches('.')
        ));
    }
}
