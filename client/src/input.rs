//! What the player does with the mouse and the keys.

use crate::shortcut::Key;
use crate::view::Pixel;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Button {
    Left,
    Middle,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Press {
    pub(crate) button: Button,
    pub(crate) at: Pixel,
    pub(crate) shift: bool,
    pub(crate) alt: bool,
}

/// Input arrives as events, in order, so that nothing between two frames is merged or lost.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Input {
    Move(Pixel),
    Press(Press),
    Release { button: Button, at: Pixel },
    Wheel { notches: f64, at: Pixel },
    Key { key: Key, repeat: bool },
}
