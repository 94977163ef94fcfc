//! What the answer to each command changes.

use lifeboard_engine::Space;
use lifeboard_protocol::convert::rect_of;
use lifeboard_protocol::{Ack, Board, ErrorCode, Refusal};

use super::board_state::{BoardState, CensusResult, ForecastCells};
use super::event::SessionEvent;
use super::queries::PastBoard;
use super::requests::{Purpose, RequestError};
use crate::convert::{cells_of_patches, viewable};
use crate::view::Density;

/// `peeked` has the cells that came just before the ack of a `peek`.
pub(super) fn accept(
    state: &mut BoardState,
    purpose: Purpose,
    ack: Ack,
    peeked: Option<Board>,
) -> Option<SessionEvent> {
    let answers = &mut state.answers;
    match purpose {
        Purpose::Change | Purpose::Running(_) | Purpose::Speed(_) | Purpose::Edit(_) | Purpose::Entry => {}
        Purpose::StartMatch { with_bot } => return Some(SessionEvent::MatchStarted { with_bot }),
        Purpose::Replay => {
            state.play.replay = Some((ack.replay?, std::time::Instant::now()));
            return Some(SessionEvent::SceneChanged);
        }
        Purpose::Undo => return ack.undone.map(SessionEvent::Undone),
        Purpose::Redo => return ack.undone.map(SessionEvent::Redone),
        Purpose::Reclaim => return ack.undone.map(SessionEvent::Reclaimed),
        Purpose::Revert => {
            state.reverting = None;
            return Some(SessionEvent::Reverted);
        }
        Purpose::Invite(role) => {
            let token = ack.token?;
            answers.new_invitation = Some((role, token.clone()));
            return Some(SessionEvent::Invited(token));
        }
        Purpose::Census(selection) => {
            answers.census = Some(CensusResult {
                objects: ack.objects.unwrap_or_default(),
                unsettled: ack.unsettled.unwrap_or(0),
                generation: ack.generation,
                selection,
            });
        }
        Purpose::List => match (ack.records, ack.invites, ack.players) {
            (Some(records), ..) => answers.records = records,
            (_, Some(invites), _) => answers.invites = invites,
            (.., Some(players)) => state.roster.visitors = players,
            _ => {}
        },
        Purpose::View(area) => state.viewport.confirm_view(area),
        Purpose::Peek(seq, area) => {
            state.viewport.show_past(PastBoard { seq, settings: ack.settings?, cells: peeked?, area });
        }
        Purpose::Overview => state.viewport.set_overview(ack.overview.as_ref().and_then(Density::new)),
        Purpose::Minimap => state.viewport.set_minimap(ack.overview.as_ref().and_then(Density::new)),
        Purpose::Bounds => {
            let bounds = ack.bounds.flatten().map(|area| rect_of(area).intersection(viewable(Space::PLANE)));
            state.bounds.answer(bounds.filter(|bounds| !bounds.is_empty()));
        }
        Purpose::Survey { seq, block } => {
            state.bounds.accept_survey(seq, block, ack.overview.as_ref().and_then(Density::new))
        }
        Purpose::BeforeStep(goal) => return goal.command(ack.generation).map(SessionEvent::ReadyToStep),
        Purpose::Timeline => answers.timeline = ack.timeline,
        Purpose::Forecast => {
            answers.forecast = ack.forecast.map(|forecast| ForecastCells {
                trail: cells_of_patches(&forecast.trail),
                gained: cells_of_patches(&forecast.gained.unwrap_or_default()),
                lost: cells_of_patches(&forecast.lost.unwrap_or_default()),
            });
        }
        Purpose::Lanes => state.lanes.accept(ack.lanes.unwrap_or_default(), ack.snap),
        Purpose::Envelope(area) => state.envelope.accept(area, &ack.envelope?),
        Purpose::Annotations(edition) => state.writing.accept(edition, ack.annotations?),
    }
    None
}

pub(super) fn refuse(state: &mut BoardState, purpose: Purpose, refusal: Refusal) -> Option<SessionEvent> {
    match purpose {
        Purpose::Revert => state.reverting = None,
        Purpose::Peek(..) => state.viewport.go_to(state.viewport.past().map(|past| past.seq)),
        Purpose::Entry => state.play.take_servers_entry(),
        Purpose::Bounds => state.bounds.give_up(),
        Purpose::Forecast => state.answers.forecast = None,
        Purpose::Lanes => state.lanes.accept(Vec::new(), None),
        Purpose::Annotations(_) if refusal.code == ErrorCode::Busy => state.writing.ask_again(),
        Purpose::Survey { seq, block } => {
            state.bounds.refuse_survey(seq, block, refusal.code == ErrorCode::TooLarge)
        }
        _ => {}
    }
    match (purpose, refusal.code) {
        // These are asked again and again, unbidden, and the next one may well work.
        (Purpose::Forecast | Purpose::Overview | Purpose::Minimap | Purpose::View(_), _) => None,
        (Purpose::Bounds | Purpose::Survey { .. }, _) => None,
        (Purpose::Lanes | Purpose::Envelope(_) | Purpose::Annotations(_), _) => None,
        (Purpose::Undo, ErrorCode::NotFound) => Some(SessionEvent::NothingToUndo(refusal)),
        (_, ErrorCode::Cancelled) | (Purpose::Redo, ErrorCode::NotFound) => {
            Some(SessionEvent::Declined(refusal))
        }
        (_, ErrorCode::InDoubt) => Some(SessionEvent::Failed(RequestError::Refused(refusal))),
        (Purpose::Edit(_), _) => Some(SessionEvent::Failed(RequestError::EditRefused(refusal))),
        _ => Some(SessionEvent::Failed(RequestError::Refused(refusal))),
    }
}
