//! A connection that is slow, or lost.

mod order;
mod outage;
