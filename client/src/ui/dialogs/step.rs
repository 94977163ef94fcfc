//! Stepping by many generations, or to one.

use egui::Ui;
use lifeboard_protocol::{MAX_INTEGER, MAX_PLANE_GENERATION};

use super::parts::{Answer, focused, footer};
use crate::action::BoardAction;
use crate::session::{BoardState, StepGoal};
use crate::shortcut::Shortcut;
use crate::text::count::{self, BadCount};
use crate::text::words;
use crate::ui::controls::Controls;
use crate::ui::fields::text_box;
use crate::ui::widgets::{choice, note, problem};

const MAX_TYPED_CHARS: usize = 40;

#[derive(Debug, thiserror::Error)]
enum BadGoal {
    #[error("{0}.")]
    Count(#[from] BadCount),
    #[error("This board's last generation is {}.", words::number(*.0))]
    PastTheLast(u64),
}

pub(super) fn show(
    ui: &mut Ui,
    is_to_generation: &mut bool,
    typed: &mut String,
    board: &BoardState,
    is_auto_fitting: bool,
    controls: &mut Controls,
) -> Answer {
    ui.heading(Shortcut::GoToGeneration.label());
    ui.horizontal(|ui| {
        let ways =
            [(false, "By", "So many generations on"), (true, "To", "A later or an earlier generation")];
        *is_to_generation = choice(ui, *is_to_generation, &ways).unwrap_or(*is_to_generation);
        focused(ui, text_box(typed, "1000, 1e9 or 2^30", f32::INFINITY).char_limit(MAX_TYPED_CHARS));
    });
    let now = board.cells.generation();
    let goal = read_goal(typed, *is_to_generation, board);
    match &goal {
        _ if typed.trim().is_empty() => {
            note(ui, format!("The board is at generation {}.", words::number(now)))
        }
        Ok(goal) => note(ui, describe(*goal, now)),
        Err(error) => problem(ui, error),
    }
    if board.settings.sparks > 0.0 {
        note(ui, "A board with sparks cannot leap, so a long step is slow. Pause stops it.");
    } else if !board.settings.is_plane() {
        note(ui, "Only a plane can leap, so a long step may be slow here. Pause stops it.");
    }
    let answer = footer(ui, if *is_to_generation { "Go" } else { "Step" }, goal.is_ok(), |ui| {
        if board.settings.is_endless() {
            controls.checkbox(ui, Shortcut::AutoFit, is_auto_fitting);
        }
    });
    if let (Answer::Accepted, Ok(goal)) = (answer, goal) {
        controls.push(BoardAction::Step(goal));
    }
    answer
}

fn read_goal(typed: &str, is_to_generation: bool, board: &BoardState) -> Result<StepGoal, BadGoal> {
    let number = count::parse(typed)?;
    let (goal, end) = if is_to_generation {
        (StepGoal::To(number), number)
    } else {
        (StepGoal::By(number), board.cells.generation().saturating_add(number))
    };
    let last = if board.settings.is_endless() { MAX_PLANE_GENERATION } else { MAX_INTEGER };
    if end <= last { Ok(goal) } else { Err(BadGoal::PastTheLast(last)) }
}

fn describe(goal: StepGoal, now: u64) -> String {
    let end = match goal {
        StepGoal::By(count) => now + count,
        StepGoal::To(generation) => generation,
    };
    format!("{} to generation {}, for everyone.", if end < now { "Back" } else { "On" }, words::number(end))
}
