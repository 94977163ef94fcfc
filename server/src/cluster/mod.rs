//! Boards in a database, and several servers as one service.
//!
//! The database says who owns each board. Every server that has connections to a board gives it a thread, a `Keeper`,
//! which holds on to them while it owns the board, relays it, or seeks its owner.
//!
//! The owner has every session, and a relay has the sockets. So roles, presence, chat and `once` have one home. A
//! relay is sent the journal, which its `Mirror` replays, so a running soup costs the owner a few bytes a frame. A
//! leap, a rewind or a relay that lags gets a checkpoint instead. Any gap or difference ends the link, so there is
//! one way to recover, whatever was lost.
//!
//! Raise `packets::DIALECT` with any change to what servers send each other.

mod balance;
mod directory;
mod keeper;
mod link;
mod member;
mod membership;
mod relay;
mod start;
mod survey;
mod vigil;

pub(crate) use start::join;
