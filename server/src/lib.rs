//! The Lifeboard server: a [`Config`] in, a running server out.

mod config;

pub use config::{Config, Limits, MainBoard};
