//! Messages that show for a while over the board.

use std::time::{Duration, Instant};

use crate::action::{ToastAction, Tone};
use crate::redraw::Redraw;
use crate::words;

const MAX_TOASTS: usize = 4;

pub(crate) struct Toast {
    pub(crate) tone: Tone,
    pub(crate) text: String,
    /// The moment that its button rewinds to.
    pub(crate) rewind_to: Option<u64>,
    until: Instant,
}

#[derive(Default)]
pub(crate) struct Toasts {
    shown: Vec<Toast>,
    has_new: bool,
}

impl Toasts {
    pub(crate) fn shown(&self) -> &[Toast] {
        &self.shown
    }

    pub(crate) fn perform(&mut self, action: ToastAction) {
        match action {
            ToastAction::Show(tone, text) => self.add(tone, text, None),
            ToastAction::OfferRewind(text, seq) => self.add(Tone::Info, text, Some(seq)),
            ToastAction::WithdrawRewind => self.shown.retain(|toast| toast.rewind_to.is_none()),
        }
    }

    fn add(&mut self, tone: Tone, text: String, rewind_to: Option<u64>) {
        let text = words::capitalised(text);
        let attention = if tone == Tone::Info && rewind_to.is_none() { 2500 } else { 6000 };
        let until = Instant::now() + Duration::from_millis(attention + 45 * text.len().min(300) as u64);
        self.shown.retain(|toast| toast.text != text && (rewind_to.is_none() || toast.rewind_to.is_none()));
        self.has_new = true;
        self.shown.push(Toast { tone, text, rewind_to, until });
        self.shown.drain(..self.shown.len().saturating_sub(MAX_TOASTS));
    }

    pub(crate) fn expire(&mut self) {
        self.shown.retain(|toast| toast.until > Instant::now());
    }

    /// Asks for the frames in which a message comes or goes.
    pub(crate) fn schedule(&mut self, redraw: &Redraw) {
        if std::mem::take(&mut self.has_new) {
            redraw.now();
        }
        for toast in &self.shown {
            redraw.after(toast.until.saturating_duration_since(Instant::now()));
        }
    }
}
