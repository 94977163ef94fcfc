//! A room on virtual time, with jobs and writes that finish when the test says.

mod coasting;
mod failures;
mod fairness;
mod floods;
mod leaps;
mod pacing;
mod races;
mod simulation;
