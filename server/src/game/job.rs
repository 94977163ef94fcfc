//! Work that is too slow to do between two generations.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use lifeboard_protocol::Ack;
use lifeboard_protocol::http::BoardInfo;

use super::{Game, World};
use crate::refuse::Refusable;

/// What a command comes to.
pub(crate) enum Work {
    Done(Box<Answer>),
    /// Run this on another thread, then hand the game to what it returns.
    Slow(SlowPart),
}

pub(crate) type SlowPart = Box<dyn FnOnce(&Job) -> Refusable<Finish> + Send>;
pub(crate) type Finish = Box<dyn FnOnce(&mut Game) -> Refusable<Answer> + Send>;

impl Work {
    pub(crate) fn done(answer: Answer) -> Self {
        Self::Done(Box::new(answer))
    }

    /// `prepare` runs on its own; `finish` then gets its result and the game as it is by then.
    pub(crate) fn slow<T: Send + 'static>(
        prepare: impl FnOnce(&Job) -> Refusable<T> + Send + 'static,
        finish: impl FnOnce(&mut Game, T) -> Refusable<Answer> + Send + 'static,
    ) -> Self {
        Self::Slow(Box::new(|job| {
            let prepared = prepare(job)?;
            Ok(Box::new(|game| finish(game, prepared)))
        }))
    }

    /// Slow work that only reads.
    pub(crate) fn query(answer: impl FnOnce(&Job) -> Refusable<Answer> + Send + 'static) -> Self {
        Self::slow(answer, |_, answer| Ok(answer))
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
    /// Messages to send just before the ack.
    Messages(Vec<Vec<u8>>),
    File(Vec<u8>),
    Info(Box<BoardInfo>),
    World(Box<World>),
}

impl Answer {
    pub(crate) fn plain() -> Self {
        Self::with(|ack| ack)
    }

    pub(crate) fn with(fields: impl FnOnce(Ack) -> Ack) -> Self {
        Self { ack: fields(Ack::new(0.into(), 0, 0)), attachment: Attachment::None }
    }

    pub(crate) fn attaching(self, attachment: Attachment) -> Self {
        Self { attachment, ..self }
    }
}

/// How slow work is stopped, and how it says how far it is.
#[derive(Default)]
pub(crate) struct Job {
    cancelled: AtomicBool,
    done: AtomicU64,
    total: AtomicU64,
}

impl Job {
    pub(crate) fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    pub(crate) fn check(&self) -> Refusable<()> {
        if self.is_cancelled() {
            Err(refusal!(Cancelled, "the command was cancelled, and changed nothing"))
        } else {
            Ok(())
        }
    }

    pub(crate) fn expect(&self, total: u64) {
        self.total.store(total, Relaxed);
    }

    pub(crate) fn advance(&self, amount: u64) {
        self.done.fetch_add(amount, Relaxed);
    }

    /// How much is done, and of how much.
    pub(crate) fn progress(&self) -> (u64, u64) {
        (self.done.load(Relaxed), self.total.load(Relaxed))
    }
}
