//! Everything that has a key or a button: its name, its keys, and what it does in words.

use std::fmt;

use crate::tools::{Tool, Turn};

/// A key, with the modifiers that matter. `Ctrl` is Command on a Mac.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Key {
    /// A lower-case letter, or a sign as typed.
    Plain(char),
    Shift(char),
    Ctrl(char),
    CtrlShift(char),
    /// A key that types nothing, by the name that help shows.
    Named(&'static str),
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ctrl = if cfg!(target_os = "macos") { "Cmd" } else { "Ctrl" };
        match *self {
            Self::Plain(key) => write!(f, "{}", key.to_ascii_uppercase()),
            Self::Shift(key) => write!(f, "Shift+{}", key.to_ascii_uppercase()),
            Self::Ctrl(key) => write!(f, "{ctrl}+{}", key.to_ascii_uppercase()),
            Self::CtrlShift(key) => write!(f, "{ctrl}+Shift+{}", key.to_ascii_uppercase()),
            Self::Named(name) => f.write_str(name),
        }
    }
}

/// A page of the side panel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Panel {
    Patterns,
    People,
    Share,
    Board,
    Music,
    Census,
    Records,
    Preferences,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    RunOrPause,
    Step,
    StepBack,
    Faster,
    Slower,
    Clear,
    NewGame,
    TryAgain,
    Use(Tool),
    BiggerBrush,
    SmallerBrush,
    Undo,
    Redo,
    SelectAll,
    Deselect,
    Cut,
    Copy,
    Paste,
    Delete,
    Fill,
    Turn(Turn),
    Identify,
    KeepStamp,
    Cancel,
    ZoomIn,
    ZoomOut,
    Fit,
    FitSelection,
    /// Moves the view this way.
    Pan(i8, i8),
    Grid,
    Colours,
    Forecast,
    Mute,
    Show(Panel),
    Timeline,
    Chat,
    Point,
    Lobby,
    Open,
    Save,
    Export,
    Help,
}

pub(crate) struct Binding {
    pub(crate) action: Action,
    pub(crate) label: &'static str,
    /// The first is the one that tooltips show.
    pub(crate) keys: &'static [Key],
}

const fn bind(action: Action, label: &'static str, keys: &'static [Key]) -> Binding {
    Binding { action, label, keys }
}

/// Every action, under the headings that help shows. Keys follow Golly's where they are free.
pub(crate) const BINDINGS: [(&str, &[Binding]); 6] = {
    use Key::{Ctrl, CtrlShift, Named, Plain, Shift};
    [
        (
            "Run",
            &[
                bind(Action::RunOrPause, "Run or pause", &[Named("Space")]),
                bind(Action::Step, "Next generation", &[Named("Enter"), Named("Tab")]),
                bind(Action::StepBack, "Previous generation", &[Named("Backspace")]),
                bind(Action::Faster, "Faster", &[Plain('+'), Plain('=')]),
                bind(Action::Slower, "Slower", &[Plain('-'), Plain('_')]),
                bind(Action::Clear, "Clear the board", &[Plain('r')]),
                bind(Action::NewGame, "New game", &[Ctrl('n')]),
                bind(Action::TryAgain, "Try again", &[Ctrl('r')]),
            ],
        ),
        (
            "Draw",
            &[
                bind(Action::Use(Tool::Draw), "Draw", &[Plain('d'), Named("F2")]),
                bind(Action::Use(Tool::Eraser), "Eraser", &[Plain('e')]),
                bind(Action::Use(Tool::Line), "Line", &[Plain('i')]),
                bind(Action::Use(Tool::Rectangle), "Rectangle", &[Plain('o')]),
                bind(Action::Use(Tool::Spray), "Spray", &[Plain('w')]),
                bind(Action::Use(Tool::Select), "Select and move", &[Plain('s'), Named("F4")]),
                bind(Action::Use(Tool::Hand), "Drag the view", &[Plain('h'), Named("F5")]),
                bind(Action::BiggerBrush, "Bigger brush", &[Plain('.')]),
                bind(Action::SmallerBrush, "Smaller brush", &[Plain(',')]),
                bind(Action::Undo, "Undo", &[Ctrl('z'), Plain('z')]),
                bind(Action::Redo, "Redo", &[Ctrl('y'), CtrlShift('z'), Shift('z')]),
            ],
        ),
        (
            "Selections and stamps",
            &[
                bind(Action::SelectAll, "Select all", &[Ctrl('a'), Plain('a')]),
                bind(Action::Deselect, "Select nothing", &[Ctrl('k'), Plain('k')]),
                bind(Action::Cut, "Cut", &[Ctrl('x')]),
                bind(Action::Copy, "Copy as RLE", &[Ctrl('c')]),
                bind(Action::Paste, "Paste", &[Ctrl('v'), Plain('v')]),
                bind(Action::Delete, "Delete", &[Named("Delete")]),
                bind(Action::Fill, "Fill at random", &[Ctrl('5')]),
                bind(Action::Turn(Turn::Clockwise), "Rotate clockwise", &[Plain('>')]),
                bind(Action::Turn(Turn::Anticlockwise), "Rotate anticlockwise", &[Plain('<')]),
                bind(Action::Turn(Turn::LeftRight), "Flip left to right", &[Plain('x')]),
                bind(Action::Turn(Turn::TopBottom), "Flip top to bottom", &[Plain('y')]),
                bind(Action::Identify, "Identify", &[Shift('n')]),
                bind(Action::KeepStamp, "Keep as a stamp", &[Shift('p')]),
                bind(Action::Cancel, "Cancel or close", &[Named("Esc")]),
            ],
        ),
        (
            "View",
            &[
                bind(Action::ZoomIn, "Zoom in", &[Plain(']')]),
                bind(Action::ZoomOut, "Zoom out", &[Plain('[')]),
                bind(Action::Fit, "Fit the board", &[Plain('f')]),
                bind(Action::FitSelection, "Fit the selection", &[Shift('f')]),
                bind(Action::Pan(-1, 0), "Pan left", &[Named("Left")]),
                bind(Action::Pan(1, 0), "Pan right", &[Named("Right")]),
                bind(Action::Pan(0, -1), "Pan up", &[Named("Up")]),
                bind(Action::Pan(0, 1), "Pan down", &[Named("Down")]),
                bind(Action::Grid, "Grid lines", &[Plain('l')]),
                bind(Action::Colours, "Players' colours", &[Shift('c')]),
                bind(Action::Forecast, "Forecast", &[Plain('g')]),
                bind(Action::Mute, "Mute", &[Plain('m')]),
            ],
        ),
        (
            "Together",
            &[
                bind(Action::Show(Panel::People), "Players and chat", &[Plain('u')]),
                bind(Action::Chat, "Say something", &[Plain('c')]),
                bind(Action::Point, "Point here, for everyone", &[Plain('q')]),
                bind(Action::Show(Panel::Share), "Invite", &[Ctrl('i')]),
                bind(Action::Lobby, "Boards and servers", &[Ctrl('b')]),
            ],
        ),
        (
            "Panels and files",
            &[
                bind(Action::Show(Panel::Patterns), "Patterns", &[Plain('p')]),
                bind(Action::Timeline, "Timeline", &[Plain('t')]),
                bind(Action::Show(Panel::Census), "Census", &[Plain('n')]),
                bind(Action::Show(Panel::Records), "Longest runs", &[Shift('l')]),
                bind(Action::Show(Panel::Music), "Music", &[Shift('m')]),
                bind(Action::Show(Panel::Board), "Board settings", &[Plain('b')]),
                bind(Action::Show(Panel::Preferences), "Preferences", &[Ctrl(',')]),
                bind(Action::Open, "Open a pattern", &[Ctrl('o')]),
                bind(Action::Save, "Save a pattern", &[Ctrl('s')]),
                bind(Action::Export, "Export a picture", &[Ctrl('e')]),
                bind(Action::Help, "Help", &[Named("F1"), Plain('?')]),
            ],
        ),
    ]
};

fn bindings() -> impl Iterator<Item = &'static Binding> {
    BINDINGS.into_iter().flat_map(|(_, bindings)| bindings)
}

impl Action {
    pub(crate) fn of(key: Key) -> Option<Self> {
        bindings().find(|binding| binding.keys.contains(&key)).map(|binding| binding.action)
    }

    pub(crate) fn label(self) -> &'static str {
        bindings().find(|binding| binding.action == self).map_or("", |binding| binding.label)
    }

    pub(crate) fn key(self) -> String {
        bindings().find(|binding| binding.action == self).map(|it| it.keys[0].to_string()).unwrap_or_default()
    }

    /// Whether holding its key does it again and again.
    pub(crate) fn repeats(self) -> bool {
        use Action::*;
        matches!(
            self,
            Step | StepBack | Undo | Redo | ZoomIn | ZoomOut | Pan(..) | BiggerBrush | SmallerBrush
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_has_two_meanings() {
        for binding in bindings() {
            binding.keys.iter().for_each(|key| assert_eq!(Action::of(*key), Some(binding.action), "{key}"));
        }
    }
}
