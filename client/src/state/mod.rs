//! What the window shows besides the board's own state. None of it touches the connection or a file.

mod editor;
mod fit;
mod forms;
mod framing;
mod layout;
mod listing;
mod obstacle;
mod openness;
mod origin_watch;
mod pointer;
mod screen;
mod toasts;
mod welcome;

pub(crate) use editor::Editor;
pub(crate) use forms::Forms;
pub(crate) use layout::Layout;
pub(crate) use listing::{Listing, ListingError};
pub(crate) use obstacle::{Obstacle, ShortcutStates};
pub(crate) use openness::{Internet, Openness, SpokenCode};
pub(crate) use screen::ScreenState;
pub(crate) use toasts::{Toast, Toasts};
pub(crate) use welcome::{Hint, Welcome};
