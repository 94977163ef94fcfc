//! Guests, hosts and matches.

mod group;
mod hosting;
mod internet;
mod lesson;
mod matches;
mod people;
