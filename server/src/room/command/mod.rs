//! A command's way from its queue to its answer.
//!
//! A quick command comes to `Work::Done`. One that needs the past, such as `undo`, comes to `Work::Edit`: a job
//! replays a cheap copy of the history, and brings back a `Finish`, which rechecks what the job assumed. If that no
//! longer holds, the job runs again while other edits wait.
//!
//! A `peek` or a `census` comes to `Work::Look`, which changes nothing. Looks have places of their own, and give way
//! to edits in the memory budget.
//!
//! `line` says whose turn it is, and charges each player for their work. Guests' jobs run on threads of low priority.

mod announcements;
pub(super) mod commands;
mod deletion;
mod dispatch;
mod execution;
pub(super) mod jobs;
pub(super) mod line;
pub(super) mod looks;
pub(super) mod progress;
pub(super) mod receipts;
pub(super) mod replies;
pub(super) mod scheduler;
pub(super) mod snapshots;
mod stopping;
pub(super) mod task;
mod watching;
