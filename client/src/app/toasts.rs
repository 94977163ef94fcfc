//! Messages that show for a while over the board.

use std::time::{Duration, Instant};

use crate::wake::Wake;
use crate::words;

const MAX_TOASTS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tone {
    Info,
    Warning,
    Problem,
}

pub(crate) struct Toast {
    pub(crate) tone: Tone,
    pub(crate) text: String,
    /// The moment that its button rewinds to.
    pub(crate) rewind_to: Option<u64>,
    until: Instant,
}

#[derive(Default)]
pub(crate) struct Toasts {
    pub(crate) shown: Vec<Toast>,
    has_new: bool,
}

impl Toasts {
    pub(crate) fn info(&mut self, text: impl ToString) {
        self.add(Tone::Info, text, None);
    }

    pub(crate) fn warning(&mut self, text: impl ToString) {
        self.add(Tone::Warning, text, None);
    }

    pub(crate) fn problem(&mut self, text: impl ToString) {
        self.add(Tone::Problem, text, None);
    }

    pub(super) fn add(&mut self, tone: Tone, text: impl ToString, rewind_to: Option<u64>) {
        let text = words::capitalised(text);
        let attention = if tone == Tone::Info && rewind_to.is_none() { 2500 } else { 6000 };
        let until = Instant::now() + Duration::from_millis(attention + 45 * text.len().min(300) as u64);
        self.shown.retain(|toast| toast.text != text && (rewind_to.is_none() || toast.rewind_to.is_none()));
        self.has_new = true;
        self.shown.push(Toast { tone, text, rewind_to, until });
        self.shown.drain(..self.shown.len().saturating_sub(MAX_TOASTS));
    }

    pub(super) fn expire(&mut self) {
        self.shown.retain(|toast| toast.until > Instant::now());
    }

    /// Asks for the frames in which a message comes or goes.
    pub(super) fn schedule(&mut self, wake: &Wake) {
        if std::mem::take(&mut self.has_new) {
            wake.now();
        }
        self.shown.iter().for_each(|toast| wake.after(toast.until.saturating_duration_since(Instant::now())));
    }
}
