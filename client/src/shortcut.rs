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
    Lead,
    Board,
    Music,
    Census,
    Records,
    Preferences,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shortcut {
    RunOrPause,
    Step,
    StepBack,
    StepBy,
    GoToGeneration,
    Faster,
    Slower,
    Clear,
    NewGame,
    TryAgain,
    ChooseRule,
    Use(Tool),
    BiggerBrush,
    SmallerBrush,
    NextState,
    PreviousState,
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
    /// These act on what is in hand.
    Nudge(i8, i8),
    Phase(i8),
    Drop,
    NextMode,
    Snapping,
    StepForecast(i8),
    ForecastLength,
    GoToCell,
    Envelope,
    About,
    Commands,
    ZoomIn,
    ZoomOut,
    Fit,
    FitSelection,
    AutoFit,
    Track,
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
    Bring,
    GuestsWatch,
    Lock,
    NameMoment,
    Lobby,
    Open,
    OpenClipboard,
    /// This many tabs on.
    NextTab(i8),
    CloseTab,
    Save,
    Export,
    Help,
}

pub(crate) struct Binding {
    pub(crate) shortcut: Shortcut,
    pub(crate) label: &'static str,
    /// The first is the one that tooltips show.
    pub(crate) keys: &'static [Key],
}

const fn bind(shortcut: Shortcut, label: &'static str, keys: &'static [Key]) -> Binding {
    Binding { shortcut, label, keys }
}

/// The keys under this heading have their other meanings while the hand is empty.
const IN_HAND: &str = "With something in hand";

/// Every shortcut, under the headings that help shows. Keys follow Golly's where they are free.
pub(crate) const BINDINGS: [(&str, &[Binding]); 8] = {
    use Key::{Ctrl, CtrlShift, Named, Plain, Shift};
    [
        (
            "Run",
            &[
                bind(Shortcut::RunOrPause, "Run or pause", &[Named("Space")]),
                bind(Shortcut::Step, "Next generation", &[Named("Enter"), Named("Tab")]),
                bind(Shortcut::StepBack, "Previous generation", &[Named("Backspace")]),
                bind(Shortcut::GoToGeneration, "Go to generation", &[Ctrl('g')]),
                bind(Shortcut::Faster, "Faster", &[Plain('+'), Plain('=')]),
                bind(Shortcut::Slower, "Slower", &[Plain('-'), Plain('_')]),
                bind(Shortcut::Clear, "Clear the board", &[Plain('r')]),
                bind(Shortcut::NewGame, "New game", &[Ctrl('n')]),
                bind(Shortcut::TryAgain, "Try again", &[Ctrl('r')]),
                bind(Shortcut::ChooseRule, "Choose a rule", &[Shift('r')]),
            ],
        ),
        (
            "Draw",
            &[
                bind(Shortcut::Use(Tool::Draw), "Draw", &[Plain('d'), Named("F2")]),
                bind(Shortcut::Use(Tool::Eraser), "Eraser", &[Plain('e')]),
                bind(Shortcut::Use(Tool::Line), "Line", &[Plain('i')]),
                bind(Shortcut::Use(Tool::Rectangle), "Rectangle", &[Plain('o')]),
                bind(Shortcut::Use(Tool::Spray), "Spray", &[Plain('w')]),
                bind(Shortcut::Use(Tool::Select), "Select and move", &[Plain('s'), Named("F4")]),
                bind(Shortcut::Use(Tool::Hand), "Drag the view", &[Plain('h'), Named("F5")]),
                bind(Shortcut::BiggerBrush, "Bigger brush", &[Plain('.')]),
                bind(Shortcut::SmallerBrush, "Smaller brush", &[Plain(',')]),
                bind(Shortcut::NextState, "Next state", &[Plain('2')]),
                bind(Shortcut::PreviousState, "Previous state", &[Plain('1')]),
                bind(Shortcut::Undo, "Undo", &[Ctrl('z'), Plain('z')]),
                bind(Shortcut::Redo, "Redo", &[Ctrl('y'), CtrlShift('z'), Shift('z')]),
            ],
        ),
        (
            "Selections and stamps",
            &[
                bind(Shortcut::SelectAll, "Select all", &[Ctrl('a'), Plain('a')]),
                bind(Shortcut::Deselect, "Select nothing", &[Ctrl('k'), Plain('k')]),
                bind(Shortcut::Cut, "Cut", &[Ctrl('x')]),
                bind(Shortcut::Copy, "Copy as RLE", &[Ctrl('c')]),
                bind(Shortcut::Paste, "Paste", &[Ctrl('v'), Plain('v')]),
                bind(Shortcut::Delete, "Delete", &[Named("Delete")]),
                bind(Shortcut::Fill, "Fill at random", &[Ctrl('5')]),
                bind(Shortcut::Turn(Turn::Clockwise), "Rotate clockwise", &[Plain('>')]),
                bind(Shortcut::Turn(Turn::Anticlockwise), "Rotate anticlockwise", &[Plain('<')]),
                bind(Shortcut::Turn(Turn::LeftRight), "Flip left to right", &[Plain('x')]),
                bind(Shortcut::Turn(Turn::TopBottom), "Flip top to bottom", &[Plain('y')]),
                bind(Shortcut::Identify, "Identify", &[Shift('n')]),
                bind(Shortcut::KeepStamp, "Keep as a stamp", &[Shift('p')]),
                bind(Shortcut::Cancel, "Cancel or close", &[Named("Esc")]),
            ],
        ),
        (
            "View",
            &[
                bind(Shortcut::ZoomIn, "Zoom in", &[Plain(']')]),
                bind(Shortcut::ZoomOut, "Zoom out", &[Plain('[')]),
                bind(Shortcut::Fit, "Fit the board or pattern", &[Plain('f')]),
                bind(Shortcut::FitSelection, "Fit the selection", &[Shift('f')]),
                bind(Shortcut::AutoFit, "Auto-fit as it grows", &[Ctrl('f')]),
                bind(Shortcut::Track, "Track the selected ship", &[Shift('t')]),
                bind(Shortcut::Pan(-1, 0), "Pan left", &[Named("Left")]),
                bind(Shortcut::Pan(1, 0), "Pan right", &[Named("Right")]),
                bind(Shortcut::Pan(0, -1), "Pan up", &[Named("Up")]),
                bind(Shortcut::Pan(0, 1), "Pan down", &[Named("Down")]),
                bind(Shortcut::Grid, "Grid lines", &[Plain('l')]),
                bind(Shortcut::Colours, "Players' colours", &[Shift('c')]),
                bind(Shortcut::Forecast, "Forecast", &[Plain('g')]),
                bind(Shortcut::Mute, "Mute", &[Plain('m')]),
            ],
        ),
        (
            "Together",
            &[
                bind(Shortcut::Show(Panel::People), "Players", &[Plain('u')]),
                bind(Shortcut::Chat, "Say something", &[Plain('c')]),
                bind(Shortcut::Point, "Point here, for everyone", &[Plain('q')]),
                bind(Shortcut::Show(Panel::Share), "Invite", &[Ctrl('i')]),
                bind(Shortcut::Lobby, "Boards and servers", &[Ctrl('b')]),
                bind(Shortcut::Bring, "Bring everyone here", &[Shift('q')]),
                bind(Shortcut::GuestsWatch, "Guests only watch", &[Shift('w')]),
                bind(Shortcut::Lock, "Lock the selection", &[Ctrl('l')]),
                bind(Shortcut::NameMoment, "Name this moment", &[Shift('b')]),
            ],
        ),
        (
            "Panels and files",
            &[
                bind(Shortcut::Show(Panel::Patterns), "Patterns", &[Plain('p')]),
                bind(Shortcut::Timeline, "Timeline", &[Plain('t')]),
                bind(Shortcut::Show(Panel::Census), "Census", &[Plain('n')]),
                bind(Shortcut::Show(Panel::Records), "Longest runs", &[Shift('l')]),
                bind(Shortcut::Show(Panel::Music), "Music", &[Shift('m')]),
                bind(Shortcut::Show(Panel::Board), "Board settings", &[Plain('b')]),
                bind(Shortcut::Show(Panel::Preferences), "Preferences", &[Ctrl(',')]),
                bind(Shortcut::Open, "Open", &[Ctrl('o')]),
                bind(Shortcut::OpenClipboard, "Open clipboard", &[CtrlShift('o')]),
                bind(Shortcut::NextTab(1), "Next tab", &[Named("Ctrl+Tab")]),
                bind(Shortcut::NextTab(-1), "Previous tab", &[Named("Ctrl+Shift+Tab")]),
                bind(Shortcut::CloseTab, "Close the tab", &[Ctrl('w')]),
                bind(Shortcut::Save, "Save", &[Ctrl('s')]),
                bind(Shortcut::Export, "Export a picture", &[Ctrl('e')]),
                bind(Shortcut::Commands, "Find a command", &[Plain('/'), Ctrl('p')]),
                bind(Shortcut::Help, "Help", &[Named("F1"), Plain('?')]),
            ],
        ),
        (
            IN_HAND,
            &[
                bind(Shortcut::Nudge(-1, 0), "Nudge left", &[Named("Left")]),
                bind(Shortcut::Nudge(1, 0), "Nudge right", &[Named("Right")]),
                bind(Shortcut::Nudge(0, -1), "Nudge up", &[Named("Up")]),
                bind(Shortcut::Nudge(0, 1), "Nudge down", &[Named("Down")]),
                bind(Shortcut::Turn(Turn::Clockwise), "Rotate clockwise", &[Plain('r')]),
                bind(Shortcut::Phase(1), "Next phase", &[Plain('.')]),
                bind(Shortcut::Phase(-1), "Previous phase", &[Plain(',')]),
                bind(Shortcut::NextMode, "Next paste mode", &[Plain('m')]),
                bind(Shortcut::Drop, "Drop it here", &[Named("Enter")]),
            ],
        ),
        (
            "Circuits",
            &[
                bind(Shortcut::Snapping, "Snap to lanes", &[Shift('s')]),
                bind(Shortcut::StepForecast(1), "Step the forecast on", &[Plain('0')]),
                bind(Shortcut::StepForecast(-1), "Step the forecast back", &[Plain('9')]),
                bind(Shortcut::ForecastLength, "Next forecast length", &[Shift('g')]),
                bind(Shortcut::Use(Tool::Ruler), "Ruler and lanes", &[Shift('d')]),
                bind(Shortcut::Use(Tool::Mark), "Mark cells", &[Shift('x')]),
                bind(Shortcut::Use(Tool::Label), "Write a label", &[Shift('a')]),
                bind(Shortcut::GoToCell, "Go to a coordinate", &[Shift('j')]),
                bind(Shortcut::Envelope, "Envelope", &[Shift('e')]),
                bind(Shortcut::About, "About the pattern", &[Shift('i')]),
            ],
        ),
    ]
};

/// A second way into a listed command, which opens it at another part.
pub(crate) struct Variant {
    shortcut: Shortcut,
    of: Shortcut,
    pub(crate) key: Key,
}

const VARIANTS: [Variant; 3] = [
    Variant { shortcut: Shortcut::StepBy, of: Shortcut::GoToGeneration, key: Key::Plain('j') },
    Variant { shortcut: Shortcut::TryAgain, of: Shortcut::TryAgain, key: Key::CtrlShift('r') },
    Variant {
        shortcut: Shortcut::Show(Panel::Lead),
        of: Shortcut::Show(Panel::People),
        key: Key::Shift('u'),
    },
];

fn bindings() -> impl Iterator<Item = &'static Binding> {
    BINDINGS.into_iter().flat_map(|(_, bindings)| bindings)
}

impl Shortcut {
    /// `is_in_hand` says whether there is something for a shortcut of the hand to act on.
    pub(crate) fn of(key: Key, is_in_hand: impl Fn(Self) -> bool) -> Option<Self> {
        let among = |of_the_hand: bool| {
            let groups =
                BINDINGS.into_iter().filter(move |(heading, _)| (*heading == IN_HAND) == of_the_hand);
            groups.flat_map(|(_, bindings)| bindings).find(|it| it.keys.contains(&key)).map(|it| it.shortcut)
        };
        let variant = VARIANTS.iter().find(|variant| variant.key == key).map(|variant| variant.shortcut);
        among(true).filter(|shortcut| is_in_hand(*shortcut)).or_else(|| among(false)).or(variant)
    }

    pub(crate) fn variant(self) -> Option<&'static Variant> {
        VARIANTS.iter().find(|variant| variant.of == self)
    }

    pub(crate) fn label(self) -> &'static str {
        let listed =
            VARIANTS.iter().find(|variant| variant.shortcut == self).map_or(self, |variant| variant.of);
        bindings().find(|binding| binding.shortcut == listed).map_or("", |binding| binding.label)
    }

    pub(crate) fn key(self) -> String {
        let listed = bindings().find(|binding| binding.shortcut == self).map(|binding| binding.keys[0]);
        let variant = || VARIANTS.iter().find(|variant| variant.shortcut == self).map(|variant| variant.key);
        listed.or_else(variant).map(|key| key.to_string()).unwrap_or_default()
    }

    /// Whether holding its key does it again and again.
    pub(crate) fn repeats(self) -> bool {
        use Shortcut::*;
        matches!(
            self,
            Step | StepBack
                | Undo
                | Redo
                | ZoomIn
                | ZoomOut
                | Pan(..)
                | Nudge(..)
                | Phase(_)
                | StepForecast(_)
                | BiggerBrush
                | SmallerBrush
                | NextState
                | PreviousState
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_has_two_meanings() {
        for (heading, bindings) in BINDINGS {
            for binding in bindings {
                for key in binding.keys {
                    assert_eq!(Shortcut::of(*key, |_| heading == IN_HAND), Some(binding.shortcut), "{key}");
                }
            }
        }
    }
}
