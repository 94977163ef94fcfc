//! Handing slow work to other threads.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use super::line::Payer;
use crate::budget::Job;
use crate::refuse::Refusable;
use crate::room::input::Input;
use crate::room::output::{Output, Priority};

/// `report` makes the result into the input that brings it back.
pub(crate) fn order<T>(
    job: Arc<Job>,
    priority: Priority,
    work: impl FnOnce(&Job) -> Refusable<T> + Send + 'static,
    report: impl FnOnce(Refusable<T>) -> Input + Send + 'static,
) -> Output {
    let guarded = move || {
        let result = catch_unwind(AssertUnwindSafe(|| job.check().and_then(|()| work(&job))));
        job.note_end();
        report(result.unwrap_or_else(|_| {
            Err(refusal!(Busy, "the server failed at this command, and changed nothing"))
        }))
    };
    Output::Run(priority, Box::new(guarded))
}

pub(super) fn priority_of(payer: Payer) -> Priority {
    if payer.is_host() { Priority::Full } else { Priority::Low }
}
