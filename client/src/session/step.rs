//! A step of many generations, from the wish to the command.

use lifeboard_protocol::command::{MAX_COLOURED_STEP, Step};
use lifeboard_protocol::event::Player;
use lifeboard_protocol::{Command, Settings};

pub(super) fn can_leap(settings: &Settings) -> bool {
    settings.is_plane() && settings.sparks == 0.0 && settings.states.is_none()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum StepGoal {
    By(u64),
    To(u64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct StepWish {
    pub(crate) goal: StepGoal,
    /// Whether the player has agreed that the cells may become nobody's.
    pub(crate) may_lose_colours: bool,
}

/// A wish, and what the board said once it had paused. Until then its generation is a moving target.
#[derive(Debug, PartialEq)]
pub(crate) struct StepPlan {
    pub(crate) wish: StepWish,
    pub(super) generation: u64,
    pub(super) players: Vec<Player>,
}

impl StepPlan {
    fn generations_ahead(&self) -> u64 {
        match self.wish.goal {
            StepGoal::By(count) => count,
            StepGoal::To(generation) => generation.saturating_sub(self.generation),
        }
    }

    /// `None` if the board is there already.
    pub(crate) fn command(&self) -> Option<Command> {
        match (self.wish.goal, self.generations_ahead()) {
            (StepGoal::To(generation), _) if generation < self.generation => {
                Some(Command::StepBack(Step::new().count(self.generation - generation)))
            }
            (_, 0) => None,
            (_, count) => Some(Command::Step(Step::new().count(count))),
        }
    }

    /// Whether it may leap, on a board whose cells have several owners. Nobody counts as one.
    pub(crate) fn risks_colours(&self, settings: &Settings, population: u64) -> bool {
        let may_leap = can_leap(settings);
        let owns_only_some = |player: &Player| (1..population).contains(&player.cells);
        may_leap && self.generations_ahead() > MAX_COLOURED_STEP && self.players.iter().any(owns_only_some)
    }
}
