//! Who gets in, and what players may do to each other.

mod access;
mod floods;
mod guest_address;
mod guests;
mod leading;
mod links;
mod reuse;
mod together;
