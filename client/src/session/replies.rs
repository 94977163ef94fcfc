//! What to do with the answer to each command.

use lifeboard_engine::Rect;
use lifeboard_protocol::reply::{CensusEntry, Undone};
use lifeboard_protocol::{Ack, ErrorCode, Patch, Refusal, Role, Speed};

use super::sight::Past;
use super::sketches::Outlook;
use super::{News, Session};
use crate::tools::Sketch;
use crate::view::Density;
use crate::words;

/// Why a command was sent.
pub(crate) enum Asked {
    /// Anything whose effect shows by itself.
    Change,
    Running(bool),
    Speed(Speed),
    Edit(Sketch),
    Undo,
    Redo,
    Revert,
    Invite(Role),
    Census {
        of_selection: bool,
    },
    /// A list, which the ack's own field identifies.
    List,
    View(Rect),
    Peek(u64, Rect),
    Overview,
    Minimap,
    Timeline,
    Forecast,
}

impl Asked {
    /// Whether the player must hear of it if it is lost.
    pub(super) fn matters(&self) -> bool {
        use Asked::*;
        matches!(self, Change | Running(_) | Speed(_) | Edit(_) | Undo | Redo | Revert | Invite(_))
    }
}

pub(crate) struct Census {
    pub(crate) objects: Vec<CensusEntry>,
    pub(crate) unsettled: u64,
    pub(crate) generation: u64,
    pub(crate) of_selection: bool,
}

impl Session {
    /// Notes that a command needs no more waiting for, however it went.
    pub(super) fn settle(&mut self, asked: &Asked) {
        match asked {
            Asked::View(_) => self.sight.view_poll.answered(),
            Asked::Peek(..) => self.sight.peek_poll.answered(),
            Asked::Overview => self.sight.overview_poll.answered(),
            Asked::Minimap => self.sight.minimap_poll.answered(),
            Asked::Timeline => self.timeline_poll.answered(),
            Asked::Forecast => self.forecast_poll.answered(),
            Asked::Revert => self.progress = None,
            _ => {}
        }
    }

    pub(super) fn accept(&mut self, asked: Asked, ack: Ack) {
        self.settle(&asked);
        self.news.extend(ack.warnings.into_iter().flatten().map(News::Warning));
        match asked {
            Asked::Change | Asked::Running(_) | Asked::Speed(_) | Asked::Edit(_) => {}
            Asked::Undo => self.news.extend(ack.undone.and_then(|undone| shortfall("Took back", &undone))),
            Asked::Redo => self.news.extend(ack.undone.and_then(|undone| shortfall("Redid", &undone))),
            Asked::Revert => {
                self.news.push(News::Info("History was replayed without that player's edits.".into()))
            }
            Asked::Invite(role) => self.news.extend(ack.token.map(|token| News::Invitation(role, token))),
            Asked::Census { of_selection } => {
                let (objects, unsettled) = (ack.objects.unwrap_or_default(), ack.unsettled.unwrap_or(0));
                self.census = Some(Census { objects, unsettled, generation: ack.generation, of_selection });
            }
            Asked::List => match (ack.records, ack.invites, ack.players) {
                (Some(records), ..) => self.records = records,
                (_, Some(invites), _) => self.invites = invites,
                (.., Some(players)) => self.crowd.visitors = players,
                _ => {}
            },
            Asked::View(area) => self.sight.view = area,
            Asked::Peek(seq, area) => {
                if let (Some(settings), Some(board), Some(_)) =
                    (ack.settings, self.peeked.take(), self.sight.moment)
                {
                    self.sight.past = Some(Past { seq, settings, board, area });
                }
            }
            Asked::Overview => self.sight.overview = ack.overview.as_ref().and_then(Density::new),
            Asked::Minimap => {
                self.sight.minimap = ack.overview.as_ref().and_then(Density::new);
                self.sight.minimap_edition += 1;
            }
            Asked::Timeline => self.timeline = ack.timeline,
            Asked::Forecast => {
                const MAX_CELLS: usize = 1 << 18;
                let cells =
                    |patches: &[Patch]| patches.iter().flat_map(Patch::cells).take(MAX_CELLS).collect();
                self.outlook =
                    ack.forecast.map(|it| Outlook { trail: cells(&it.trail), last: cells(&it.last) });
            }
        }
    }

    pub(super) fn refuse(&mut self, asked: Asked, refusal: Refusal) {
        self.settle(&asked);
        let cause = words::capitalised(&refusal);
        match (asked, refusal.code) {
            // These are asked again and again, unbidden, and the next one may well work.
            (Asked::Forecast | Asked::Overview | Asked::Minimap | Asked::View(_), _) => {}
            (_, ErrorCode::Cancelled) | (Asked::Undo | Asked::Redo, ErrorCode::NotFound) => {
                self.news.push(News::Info(cause));
            }
            (Asked::Peek(..), _) => {
                self.travel(self.sight.past.as_ref().map(|past| past.seq));
                self.news.push(News::Problem(cause));
            }
            (Asked::Edit(_), _) => {
                self.news.push(News::Problem(format!("That edit did not land: {refusal}")))
            }
            _ => self.news.push(News::Problem(cause)),
        }
    }
}

/// An exact undo speaks for itself.
fn shortfall(verb: &str, undone: &Undone) -> Option<News> {
    let text =
        format!("{verb} {} of {}.", words::number(undone.restored), words::count(undone.total, "cell"));
    match undone.rewind_to {
        Some(seq) => Some(News::Rewindable(format!("{text} The board has changed since that edit."), seq)),
        None => (undone.restored < undone.total).then_some(News::Info(text)),
    }
}
