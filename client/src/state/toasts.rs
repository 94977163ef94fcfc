//! The one message that shows for a while over the board.

use std::time::{Duration, Instant};

use lifeboard_protocol::Role;

use super::editor::Editor;
use crate::action::{Offer, ToastAction, Tone};
use crate::redraw::Redraw;
use crate::session::BoardState;
use crate::text::words;

/// Messages that come so close together are of one deed, and share a card.
const SAME_DEED: Duration = Duration::from_millis(500);
const MAX_LINES: usize = 4;
/// One click puts back what so many of the latest edits took.
const MAX_RECLAIMED_EDITS: usize = 256;

/// All that a message about how things stand may depend on.
#[derive(PartialEq)]
struct Situation {
    role: Option<Role>,
    rule: String,
    ending: Option<u64>,
    /// Pixels a cell, as a power of two.
    zoom: i32,
    facts: [bool; 7],
}

impl Situation {
    fn of(board: &BoardState, Editor { tools, framing, .. }: &Editor) -> Self {
        Self {
            role: board.you.as_ref().map(|you| you.role),
            rule: board.settings.rule.clone(),
            ending: board.ending.as_ref().map(|ended| ended.seq),
            zoom: framing.camera().scale().log2().min(0.0) as i32,
            facts: [
                board.is_online(),
                board.is_in_past(),
                board.play.current.is_some(),
                board.play.cells_left().is_some(),
                tools.selection.is_some(),
                tools.held.is_some(),
                framing.is_tracking(),
            ],
        }
    }
}

pub(crate) struct Toast {
    pub(crate) tone: Tone,
    pub(crate) text: String,
    pub(crate) offer: Option<Offer>,
    since: Instant,
    /// Whether it goes when the situation changes.
    is_of_situation: bool,
}

impl Toast {
    fn until(&self) -> Instant {
        let attention = match (&self.offer, self.tone) {
            (Some(Offer::Reclaim(_)), _) => 600_000,
            (Some(Offer::OtherRule(..) | Offer::Undelete(..)), _) => 30_000,
            (None, Tone::Info) => 2500,
            _ => 6000,
        };
        self.since + Duration::from_millis(attention + 45 * self.text.len().min(300) as u64)
    }

    fn is_fresh(&self) -> bool {
        self.since.elapsed() < SAME_DEED
    }
}

#[derive(Default)]
pub(crate) struct Toasts {
    latest: Option<Toast>,
    /// The offer to put lost work back waits behind any later message.
    lost_work: Option<Toast>,
    /// As it was when the latest had come.
    situation: Option<Situation>,
    has_changed: bool,
}

impl Toasts {
    pub(crate) fn shown(&self) -> Option<&Toast> {
        self.latest.as_ref().or(self.lost_work.as_ref())
    }

    pub(crate) fn perform(&mut self, action: ToastAction) {
        let toast = |tone, text, offer, is_of_situation| Toast {
            tone,
            text,
            offer,
            since: Instant::now(),
            is_of_situation,
        };
        self.has_changed = true;
        match action {
            ToastAction::Show(tone, text) => self.add(toast(tone, words::capitalised(text), None, false)),
            ToastAction::Explain(tone, text) => {
                (self.latest, self.situation) =
                    (Some(toast(tone, words::capitalised(text), None, true)), None)
            }
            ToastAction::Mention(text) => {
                if self.shown().is_none_or(|shown| shown.tone == Tone::Info && shown.offer.is_none()) {
                    self.add(toast(Tone::Info, text, None, true));
                }
            }
            ToastAction::Offer(text, Offer::Reclaim(mut edits)) => {
                if let Some(Offer::Reclaim(earlier)) = self.lost_work.take().and_then(|toast| toast.offer) {
                    edits.splice(..0, earlier);
                    edits.drain(..edits.len().saturating_sub(MAX_RECLAIMED_EDITS));
                }
                (self.latest, self.lost_work) =
                    (None, Some(toast(Tone::Warning, text, Some(Offer::Reclaim(edits)), false)));
            }
            // An offer's text may start with a name, which must stay as it is spelt.
            ToastAction::Offer(text, offer) => {
                let is_of_hand = matches!(offer, Offer::OtherRule(..));
                self.add(toast(
                    if is_of_hand { Tone::Warning } else { Tone::Info },
                    text,
                    Some(offer),
                    is_of_hand,
                ));
            }
            ToastAction::Mended(edit) => drop(self.lost_work.take_if(|toast| {
                let Some(Offer::Reclaim(edits)) = &mut toast.offer else { return false };
                edits.retain(|lost| *lost != edit);
                edits.is_empty()
            })),
            ToastAction::Close => drop(self.latest.take().or_else(|| self.lost_work.take())),
        }
    }

    fn add(&mut self, mut toast: Toast) {
        let is_of_same_deed = |earlier: &Toast| earlier.is_fresh() && !earlier.is_of_situation;
        if let Some(earlier) = self.latest.take().filter(is_of_same_deed) {
            let mut lines = Vec::from_iter(earlier.text.lines().filter(|line| !toast.text.contains(line)));
            lines.truncate(MAX_LINES - 1);
            lines.push(&toast.text);
            toast.text = lines.join("\n");
            toast.tone = toast.tone.max(earlier.tone);
            toast.is_of_situation &= toast.offer.is_some();
            toast.offer = toast.offer.or(earlier.offer);
        }
        (self.latest, self.situation) = (Some(toast), None);
    }

    pub(crate) fn leave_board(&mut self) {
        self.lost_work = None;
        let is_of_no_board = |toast: &Toast| {
            matches!(toast.offer, Some(Offer::Undelete(..))) || toast.offer.is_none() && toast.is_fresh()
        };
        self.latest.take_if(|toast| !is_of_no_board(toast));
    }

    /// The player has gone on to something else: a dialog, or another edit.
    pub(crate) fn move_on(&mut self) {
        self.latest.take_if(|toast| !toast.is_fresh() && !matches!(toast.offer, Some(Offer::Undelete(..))));
    }

    /// Call at the end of each frame. It asks for the frames in which a message comes or goes.
    pub(crate) fn follow(&mut self, board: &BoardState, editor: &Editor, redraw: &Redraw) {
        let (now, situation) = (Instant::now(), Situation::of(board, editor));
        let has_moved = self.situation.as_ref().is_some_and(|then| *then != situation);
        self.situation = Some(situation);
        // A match allows no going back.
        let is_over = |toast: &mut Toast| {
            let goes_back = matches!(toast.offer, Some(Offer::Rewind(_) | Offer::Reclaim(_)));
            toast.until() <= now
                || toast.is_of_situation && has_moved
                || goes_back && board.play.current.is_some()
        };
        self.has_changed |=
            self.latest.take_if(is_over).is_some() | self.lost_work.take_if(is_over).is_some();
        if std::mem::take(&mut self.has_changed) {
            redraw.now();
        }
        if let Some(toast) = self.shown() {
            redraw.after(toast.until().saturating_duration_since(now));
        }
    }
}
