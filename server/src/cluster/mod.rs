//! Boards in a database, and several servers as one service.
//!
//! The database says who owns each board. Every server that has connections to a board gives it a thread, a `Keeper`,
//! which holds on to them while it owns the board, relays it, or seeks its owner.

mod balance;
mod bus;
mod directory;
mod feed;
mod feeds;
mod front;
mod keeper;
mod ledger;
mod link;
mod member;
mod membership;
mod owning;
mod packets;
mod post;
mod relaying;
mod seeking;
mod start;
mod stream;
mod survey;

pub(crate) use start::join;
