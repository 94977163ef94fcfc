//! Handing slow work to other threads.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use super::line::{Debt, Payer};
use crate::budget::Job;
use crate::refuse::Refusable;
use crate::room::input::Input;
use crate::room::output::{Output, Priority};

/// How many jobs of one kind a board's hosts may have at work, and how many its guests may.
const PLACES: usize = 8;

/// `report` makes the result into the input that brings it back.
pub(crate) fn order<T>(
    job: Arc<Job>,
    priority: Priority,
    work: impl FnOnce(&Job) -> Refusable<T> + Send + 'static,
    report: impl FnOnce(Refusable<T>) -> Input + Send + 'static,
) -> Output {
    let guarded = move || {
        let result = catch_unwind(AssertUnwindSafe(|| job.check().and_then(|()| work(&job))));
        report(result.unwrap_or_else(|_| {
            Err(refusal!(Busy, "the server failed at this command, and changed nothing"))
        }))
    };
    Output::Run(priority, Box::new(guarded))
}

pub(super) fn priority_of(payer: Payer) -> Priority {
    if payer.is_host() { Priority::Full } else { Priority::Low }
}

/// Whether a payer may start a job beside those of these payers. Half of the guests' places are kept for those who
/// have used little and have no job yet, so that a flood keeps nobody else waiting.
pub(super) fn has_place(payer: Payer, debt: Debt, at_work: impl Iterator<Item = Payer>) -> bool {
    let rivals = Vec::from_iter(at_work.filter(|other| other.is_host() == payer.is_host()));
    let is_favoured = payer.is_host() || debt.is_light() && !rivals.contains(&payer);
    rivals.len() < if is_favoured { PLACES } else { PLACES / 2 }
}
