//! What a new board takes from another.

use lifeboard_protocol::{PlayerId, Role};
use serde::{Deserialize, Serialize};

use super::excerpt::{Moment, look_at};
use crate::budget::Job;
use crate::format::Locks;
use crate::game::game::Game;
use crate::game::work::{Answer, Attachment, Fork, Work};
use crate::history::before_guests;
use crate::refuse::Refusable;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum ForkedMoment {
    Present,
    At(u64),
    BeforeGuests,
}

/// The cells and writing of a moment, and the present settings. A host takes the locks and plots too, with nobody in them.
pub(crate) fn fork(
    game: &Game,
    moment: ForkedMoment,
    role: Role,
    is_guest: impl Fn(PlayerId) -> bool,
) -> Refusable<Work> {
    let history = game.history();
    let seq = match moment {
        ForkedMoment::Present => None,
        ForkedMoment::At(seq) => Some(seq),
        // Without its locks and plots it would not be the lesson.
        ForkedMoment::BeforeGuests if role != Role::Host => {
            return Err(refusal!(Forbidden, "only a host can use a board for another group").role(Role::Host));
        }
        ForkedMoment::BeforeGuests => {
            let last = game.referee.current().map_or(game.seq(), |current| current.came_after);
            Some(before_guests(history, last, is_guest)?)
        }
    };
    let mut locks = if role == Role::Host { game.locks.vacated() } else { Locks::default() };
    locks.shift(history.shift_between(game.seq(), seq.unwrap_or(game.seq())));
    let is_before_match =
        game.referee.current().zip(seq).is_some_and(|(current, seq)| seq <= current.came_after);
    let settings = if is_before_match { game.settings_before_matches() } else { game.settings().clone() };
    let answer = |snapshot, _: &Job| {
        Ok(Answer::plain().attaching(Attachment::Fork(Box::new(Fork { snapshot, settings, locks }))))
    };
    look_at(Moment::of(game, seq)?, |_| Ok(None), answer)
}
