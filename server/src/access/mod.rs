//! Who may come onto a board, and with which role.

mod guest_list;
mod invites;
mod roster;
mod standing;

pub(crate) use guest_list::GuestList;
pub(crate) use invites::{Credentials, Terms, no_such_board};
pub(crate) use roster::Roster;
pub(crate) use standing::{Standing, role_in_force};
