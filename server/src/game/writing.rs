//! What is written on a board: its limits, how an edit asks to change it, and its form in messages.

use lifeboard_engine::pattern::About;
use lifeboard_engine::{Annotations, Rect};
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

pub(super) fn annotations_in(writing: &Writing, areas: impl IntoIterator<Item = Rect>) -> Annotations {
    let mut found = Annotations::default();
    areas.into_iter().for_each(|area| found.add(&writing.annotations.cropped(area)));
    found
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

/// A board's credit once a pattern has been added to it, if that changes. A file's own becomes that of a blank board.
pub(super) fn credit_with(board: &About, is_blank: bool, added: About) -> Option<About> {
    if is_blank && !added.comments.is_empty() {
        return Some(added);
    }
    let line =
        format!("Includes {}, by {}.", added.name.as_deref().unwrap_or("a pattern"), added.author.as_ref()?);
    let is_known =
        board.comments.contains(&line) || (&board.name, &board.author) == (&added.name, &added.author);
    let mut credit = board.clone();
    credit.comments.push(line);
    (!is_known && credit.has_room_for_comments()).then_some(credit)
}
