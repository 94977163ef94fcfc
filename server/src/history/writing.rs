//! What is written on a board: its marks, its labels and its pattern's credit. Stepping never reads any of it.

use std::sync::Arc;

use lifeboard_engine::pattern::About;
use lifeboard_engine::{Annotations, Rect};
use lifeboard_protocol::Area;
use serde::{Deserialize, Serialize};

use super::codecs::{stored_about, stored_annotations};
use crate::area::rect_of;

/// It is cheap to copy.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Writing {
    pub annotations: Arc<Annotations>,
    pub about: Arc<About>,
}

/// What an edit does to the [`Writing`], in this order. It says what was meant, since a revert replays it on another board.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Rewriting {
    /// All marks and labels go from these.
    pub wipe: Vec<Area>,
    /// Only their places count.
    #[serde(with = "stored_annotations")]
    pub remove: Annotations,
    #[serde(with = "stored_annotations")]
    pub add: Annotations,
    #[serde(with = "stored_about")]
    pub about: Option<About>,
    /// A line for the comments, if they lack it and have room.
    pub credit: Option<String>,
    /// It only carries the writing over to a board that replaces the present one, so a revert works it out anew.
    pub carries_over: bool,
}

impl Writing {
    pub(crate) fn is_empty(&self) -> bool {
        self.annotations.is_empty() && self.about.is_empty()
    }

    /// About how many bytes it takes.
    pub(crate) fn memory(&self) -> usize {
        self.annotations.memory() + memory_of(&self.about)
    }

    pub(crate) fn rewrite(&mut self, change: &Rewriting) {
        if !change.wipe.is_empty() && !self.annotations.is_empty()
            || !change.remove.is_empty()
            || !change.add.is_empty()
        {
            let mut annotations = self.annotations.without(&change.remove);
            for area in &change.wipe {
                annotations = annotations.without(&annotations.cropped(rect_of(*area)));
            }
            annotations.add(&change.add);
            self.annotations = Arc::new(annotations);
        }
        if let Some(about) = &change.about {
            self.about = Arc::new(about.clone());
        }
        if let Some(line) = change.credit.as_ref().filter(|line| !self.about.comments.contains(line)) {
            let mut about = About::clone(&self.about);
            about.comments.push(line.clone());
            if about.has_room_for_comments() {
                self.about = Arc::new(about);
            }
        }
    }

    pub(crate) fn crop(&mut self, board: Rect) {
        if self.annotations.bounds().is_some_and(|bounds| !board.covers(bounds)) {
            self.annotations = Arc::new(self.annotations.cropped(board));
        }
    }

    pub(super) fn shift(&mut self, (dx, dy): (i64, i64)) {
        self.annotations = Arc::new(self.annotations.translated(dx, dy));
    }
}

fn memory_of(about: &About) -> usize {
    about.name.iter().chain(&about.author).chain(&about.comments).map(|text| 32 + text.len()).sum()
}

impl Rewriting {
    pub(crate) fn between(before: &Writing, after: &Writing) -> Self {
        Self {
            remove: before.annotations.without(&after.annotations),
            add: after.annotations.unlike(&before.annotations),
            about: (before.about != after.about).then(|| About::clone(&after.about)),
            ..Self::default()
        }
    }

    /// For an edit that by itself would leave the writing as `otherwise`.
    pub(crate) fn carrying_over(present: &Writing, otherwise: &Writing) -> Self {
        Self { carries_over: true, ..Self::between(otherwise, present) }
    }

    /// Takes back as much of the change from `before` to `after` as is still there.
    pub(super) fn undoing(before: &Writing, after: &Writing, now: &Writing) -> Self {
        let done = Self::between(before, after);
        let still_there = done.add.without(&done.add.unlike(&now.annotations));
        let mut add = before.annotations.intersection(&still_there);
        add.add(&done.remove.without(&now.annotations));
        let about = done.about.filter(|about| *about == *now.about).map(|_| About::clone(&before.about));
        Self { remove: still_there, add, about, ..Self::default() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub(super) fn shifted(&self, (dx, dy): (i64, i64)) -> Self {
        Self {
            remove: self.remove.translated(dx, dy),
            add: self.add.translated(dx, dy),
            wipe: self.wipe.iter().map(|area| Area { x: area.x + dx, y: area.y + dy, ..*area }).collect(),
            ..self.clone()
        }
    }

    /// As an entry holds it.
    pub(crate) fn if_any(self) -> Option<Box<Self>> {
        (!self.is_empty()).then(|| Box::new(self))
    }

    pub(super) fn memory(&self) -> usize {
        self.remove.memory()
            + self.add.memory()
            + self.about.as_ref().map_or(0, memory_of)
            + self.credit.as_ref().map_or(0, String::len)
    }
}
