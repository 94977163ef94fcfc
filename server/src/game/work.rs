//! What a command comes to: an answer, or work for another thread.

use std::sync::Arc;

use bytes::Bytes;
use lifeboard_engine::Rect;
use lifeboard_protocol::{Ack, Settings};

use super::game::Game;
use super::query::snapshot::Snapshot;
use crate::budget::{Job, JobWork};
use crate::format::Locks;
use crate::history::Replayed;
use crate::refuse::Refusable;

pub(crate) enum Work {
    Done(Box<Answer>),
    /// Run this on another thread, then hand the game to what it returns.
    Edit(Hold, JobWork<Finish>),
    /// Run this on another thread. It changes nothing.
    Look(JobWork<Answer>),
    /// Likewise, with a snapshot of the whole board, from now or later.
    LookAtSnapshot(SnapshotLook),
}

pub(crate) type SnapshotLook = Box<dyn FnOnce(Arc<Snapshot>, &Job) -> Refusable<Answer> + Send>;

/// It must recheck what the job assumed, and return more work if that no longer holds.
pub(crate) type Finish = Box<dyn FnOnce(&mut Game) -> Refusable<Work> + Send>;

/// What waits while an edit is being worked out.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Hold {
    Nothing,
    Generations,
    /// Generations; and since it may take long, everyone sees its progress and a host can cancel it.
    GenerationsForRevert,
}

impl Work {
    pub(crate) fn done(answer: Answer) -> Self {
        Self::Done(Box::new(answer))
    }

    pub(crate) fn acknowledged() -> Self {
        Self::done(Answer::plain())
    }

    /// `prepare` runs on its own; `finish` then gets its result and the game as it is by then.
    pub(super) fn edit<T: Send + 'static>(
        hold: Hold,
        prepare: impl FnOnce(&Job) -> Refusable<T> + Send + 'static,
        finish: impl FnOnce(&mut Game, T) -> Refusable<Self> + Send + 'static,
    ) -> Self {
        Self::Edit(
            hold,
            Box::new(|job| {
                let prepared = prepare(job)?;
                Ok(Box::new(|game| finish(game, prepared)))
            }),
        )
    }

    pub(super) fn look(answer: impl FnOnce(&Job) -> Refusable<Answer> + Send + 'static) -> Self {
        Self::Look(Box::new(answer))
    }
}

/// A command's result.
pub(crate) struct Answer {
    /// Its `id`, `seq` and `generation` are filled in when it is sent.
    pub ack: Ack,
    pub attachment: Attachment,
}

pub(crate) enum Attachment {
    None,
    /// To be shown just before the ack.
    Past(Box<PastView>),
    File(Bytes),
    Info(Box<lifeboard_protocol::http::BoardInfo>),
    Fork(Box<Fork>),
}

/// Part of a past moment.
pub(crate) struct PastView {
    pub seq: u64,
    /// It is right only in the tiles that `area` touches.
    pub replayed: Replayed,
    pub area: Rect,
    /// Of the whole board.
    pub population: u128,
}

/// What a new board starts from.
pub(crate) struct Fork {
    pub snapshot: Arc<Snapshot>,
    pub settings: Settings,
    pub locks: Locks,
}

impl Answer {
    pub(crate) fn plain() -> Self {
        Self::with(|ack| ack)
    }

    pub(crate) fn with(fields: impl FnOnce(Ack) -> Ack) -> Self {
        Self { ack: fields(Ack::new(0.into(), 0, 0)), attachment: Attachment::None }
    }

    pub(crate) fn warn(&mut self, warning: Option<String>) {
        if let Some(warning) = warning {
            self.ack.warnings.get_or_insert_default().push(warning);
        }
    }

    pub(crate) fn attaching(self, attachment: Attachment) -> Self {
        Self { attachment, ..self }
    }
}
