//! Who may come onto a board, and with which role.

mod guest_list;
mod invites;
mod roster;

pub(crate) use guest_list::GuestList;
pub(crate) use invites::{Credentials, no_such_board};
pub(crate) use roster::{Roster, check_name};
