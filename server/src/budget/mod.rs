//! The server's memory and disk, the shares of them, and the slow jobs that claim memory.

mod budget;
mod disk;
mod job;
mod throttle;

pub(crate) use budget::{Budget, Claim, Purpose, Resource, Scope};
pub(crate) use disk::DiskUse;
pub(crate) use job::{Job, JobWork, cancelled};
pub(crate) use throttle::{Effort, Pace, Throttle};
