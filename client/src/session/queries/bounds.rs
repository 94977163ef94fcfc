//! Where the live cells are, in the moment on screen.

use std::time::Duration;

use lifeboard_engine::Rect;
use lifeboard_protocol::Command;
use lifeboard_protocol::command::OverviewOf;

use super::poll::Poll;
use super::viewport::block_to_span;
use crate::redraw::Redraw;
use crate::session::requests::{Purpose, Requests};
use crate::view::Density;

/// A past moment's bounds are measured in about this many blocks a side.
const SURVEY_BLOCKS: u64 = 256;
/// An overview with this block has room for the whole plane.
const COARSEST_BLOCK: i64 = 1 << 45;

/// What the player wants the pattern's bounds for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BoundsUse {
    Fit,
    /// To look at its middle, at the present zoom.
    Centre,
    Select,
}

/// The moment to measure.
#[derive(Clone, Copy)]
pub(crate) struct Moment {
    pub(crate) seq: u64,
    pub(crate) is_past: bool,
    pub(crate) is_endless: bool,
}

#[derive(Default)]
pub(crate) struct BoundsQuery {
    /// As last heard. `None` if nothing lives, or nothing is known.
    pub(crate) latest: Option<Rect>,
    /// These need an answer to a question that has not been asked yet.
    wanted: Vec<BoundsUse>,
    /// These get the answer that is on its way.
    waiting: Vec<BoundsUse>,
    answered: Vec<BoundsUse>,
    /// The past moment that is being measured, and the block to ask with next.
    next_survey: Option<(u64, i64)>,
    poll: Poll<u64>,
}

fn survey_block(area: Rect) -> i64 {
    block_to_span(area, SURVEY_BLOCKS)
}

impl BoundsQuery {
    pub(crate) fn want(&mut self, wanted: BoundsUse) {
        if !self.wanted.contains(&wanted) {
            self.wanted.push(wanted);
        }
        self.poll.forget();
    }

    pub(crate) fn forget_uses(&mut self) {
        (self.wanted, self.waiting, self.answered) = Default::default();
    }

    /// The uses that [`BoundsQuery::latest`] has become fresh enough for.
    pub(crate) fn take_answered(&mut self) -> Vec<BoundsUse> {
        std::mem::take(&mut self.answered)
    }

    /// With a `spacing`, the bounds are kept current. Without, they are asked for only when wanted.
    pub(crate) fn follow(
        &mut self,
        moment: Moment,
        spacing: Option<Duration>,
        requests: &mut Requests,
        redraw: &Redraw,
    ) {
        if requests.is_awaiting(|purpose| matches!(purpose, Purpose::Bounds | Purpose::Survey { .. })) {
            return;
        }
        if let Some((seq, block)) = self.next_survey.take().filter(|(seq, _)| *seq == moment.seq) {
            return survey(seq, block, requests);
        }
        let spacing = if self.wanted.is_empty() { spacing } else { Some(Duration::ZERO) };
        if !spacing.is_some_and(|spacing| self.poll.is_due(moment.seq, spacing, redraw)) {
            return;
        }
        self.waiting.retain(|waiting| !self.wanted.contains(waiting));
        self.waiting.append(&mut self.wanted);
        if !moment.is_past {
            requests.send(Purpose::Bounds, Command::Bounds);
        } else if moment.is_endless {
            survey(moment.seq, self.latest.map_or(COARSEST_BLOCK, survey_block), requests);
        } else {
            self.answer(None);
            redraw.now();
        }
    }

    pub(crate) fn answer(&mut self, bounds: Option<Rect>) {
        self.latest = bounds;
        self.give_up();
    }

    /// Those who wait make do with what is known.
    pub(crate) fn give_up(&mut self) {
        self.answered.append(&mut self.waiting);
    }

    pub(crate) fn accept_survey(&mut self, seq: u64, block: i64, density: Option<Density>) {
        let live = density.and_then(|density| density.live_area());
        match live.map(survey_block) {
            Some(finer) if finer < block / 4 || (finer == 1 && block > 1) => {
                self.next_survey = Some((seq, finer))
            }
            _ => self.answer(live),
        }
    }

    /// The pattern was too large for so fine a block, if `is_too_large`.
    pub(crate) fn refuse_survey(&mut self, seq: u64, block: i64, is_too_large: bool) {
        if is_too_large && block < COARSEST_BLOCK {
            self.next_survey = Some((seq, COARSEST_BLOCK));
        } else {
            self.give_up();
        }
    }
}

/// `bounds` knows only the present. But an overview of a plane covers its live cells, so ever finer ones close in.
fn survey(seq: u64, block: i64, requests: &mut Requests) {
    requests.send(Purpose::Survey { seq, block }, Command::Overview(OverviewOf::new(block).seq(seq)));
}
