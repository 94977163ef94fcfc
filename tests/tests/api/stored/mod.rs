//! What is kept, and what earlier releases kept.

mod archives;
mod compatibility;
mod deleted;
mod storage;
mod upgrade;
