//! Driving each real browser.

mod actions;
mod browser;
mod chromium;
mod firefox;
mod remote;
mod webkit;

pub use browser::Browser;
pub use remote::Point;
