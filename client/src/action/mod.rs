//! Everything that can be asked of the app. Panels, keys, the pointer and finished jobs all return these.

mod dialog;
mod toast;

use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::Arc;

use lifeboard_engine::pattern::Pattern;
use lifeboard_engine::{Mark, Rect, Rule, SoupSymmetry, library};
use lifeboard_protocol::building::Identity;
use lifeboard_protocol::command::{Configure, Invite, MAX_TITLE_CHARS, Revert, Revoke, Rewind};
use lifeboard_protocol::http::{BoardList, DeletedBoard, Fork, Health, NewBoard, ShortCode};
use lifeboard_protocol::matches::MatchGame;
use lifeboard_protocol::reply::RevertPreview;
use lifeboard_protocol::{Command, PlayerId, Role, Speed};
use lifeboard_server::TunnelProgram;

use crate::files::{Document, Export, ExportKind, Folder, NewDocument, PatternFile, Preview};
use crate::net::{ApiError, BoardLink, PublicServer};
use crate::session::{BoundsUse, StepGoal};
use crate::shortcut::{Panel, Shortcut};
use crate::store::{OwnStamp, Preference, Tab};
use crate::text::words;
use crate::tools::{Adjustment, CellEdit, Stamp, Tool};
use crate::view::{Pixel, Point, Ship, View};

pub(crate) use dialog::{Dialog, RevertForm, RuleForm};
pub(crate) use toast::{Offer, ToastAction, Tone};

/// Declares [`Action`], with a `From` for what each variant holds.
macro_rules! actions {
    ($($(#[$meta:meta])* $variant:ident($holds:ty),)*) => {
        /// Each variant goes to one part of the app.
        pub(crate) enum Action {
            $($(#[$meta])* $variant($holds),)*
            /// The late result of a job, which is dropped if the player has left that board.
            IfOnBoard(BoardLink, Box<Action>),
            /// Closes the window.
            Quit,
            /// One that leaves the board, once the player has agreed to lose their drafts.
            DespiteDrafts(Box<Action>),
        }

        $(impl From<$holds> for Action {
            fn from(action: $holds) -> Self {
                Self::$variant(action)
            }
        })*
    };
}

actions! {
    /// Stands for other actions, which depend on the state.
    Shortcut(Shortcut),
    Board(BoardAction),
    Match(MatchAction),
    Tool(ToolAction),
    Camera(CameraAction),
    Layout(LayoutAction),
    /// Opens it, in place of any other.
    OpenDialog(Dialog),
    Form(FormAction),
    Clipboard(ClipboardAction),
    File(FileAction),
    Document(DocumentAction),
    Tab(TabAction),
    Lobby(LobbyAction),
    Join(JoinAction),
    Network(NetworkAction),
    Internet(InternetAction),
    Prefer(Preference),
    Profile(ProfileAction),
    Toast(ToastAction),
}

pub(crate) enum BoardAction {
    /// A command whose effect shows by itself. If it would remove another player's work, the player is asked first.
    Send(Command),
    /// The same, after returning to the present.
    SendFromPresent(Command),
    /// The same, when the player has been asked already.
    SendAgreed(Command),
    /// A command that replaces the whole board. It asks first if others are on it.
    SendForEveryone {
        question: String,
        verb: &'static str,
        command: Command,
    },
    /// A command that may take long. It goes over HTTP, since the socket's later commands would wait for it, and
    /// the player could not look around meanwhile.
    SendAside(Command),
    /// For a command that the server has said would remove these players' work.
    AskToRemoveWork(Command, Vec<PlayerId>),
    /// A command that lists the records, the invitations or the players.
    Refresh(Command),
    Edit(CellEdit),
    SetRunning(bool),
    SetSpeed(Speed),
    Undo,
    Redo,
    /// Sends or discards the drafts that were held after a long gap.
    SettleDrafts {
        is_wanted: bool,
    },
    /// Looks at a past moment, or at the present again.
    GoTo(Option<u64>),
    /// It asks first about cells that would be cut off, or could be centred.
    Resize([u32; 2]),
    PreviewRevert(Revert),
    Revert(Revert),
    /// Puts back what the player lost to the edits with these `seq`s.
    Reclaim(Vec<u64>),
    Invite(Invite),
    Revoke(Revoke),
    SetRole(PlayerId, Role),
    /// Of a selection, or of the whole board.
    Census(Option<Rect>),
    /// What the server has found a selection to be.
    Identified(Rect, Identity),
    /// Gets the cells of a selection, from the server if they are not at hand.
    ReadSelection(Rect, SelectionUse),
    /// Finds where the live cells are.
    Measure(BoundsUse),
    /// Finds how the spaceship in a selection moves, and follows it.
    Track(Rect),
    /// Many generations at once.
    Step(StepGoal),
}

impl BoardAction {
    pub(crate) fn configure(change: Configure) -> Self {
        Self::Send(Command::Configure(change))
    }

    pub(crate) fn switch_rule(rule: &Rule) -> Self {
        Self::configure(match rule.own_table() {
            Some(table) => Configure::new().rule_file(table.text().to_owned()),
            None => Configure::new().rule(rule.to_string()),
        })
    }

    pub(crate) fn rewind(seq: u64) -> Self {
        let command = Command::Rewind(Rewind::new(seq));
        Self::SendForEveryone { question: "Rewind the board?".into(), verb: "Rewind", command }
    }
}

pub(crate) enum MatchAction {
    /// The player then joins it.
    Start {
        game: MatchGame,
        with_bot: bool,
    },
    ClearEntry,
    /// `try_entry` or `replay_match`.
    Watch(Box<Command>),
    StopWatching,
}

#[derive(Clone, Copy)]
pub(crate) enum SelectionUse {
    Copy,
    Cut,
    Lift(Adjustment),
    KeepAsStamp,
}

pub(crate) enum ToolAction {
    Use(Tool),
    SetBrush(i64),
    /// For the drawing tools.
    SetState(u8),
    /// The share of cells that a random fill brings to life.
    SetDensity(f64),
    SetSymmetry(SoupSymmetry),
    SetMark(Mark),
    Select(Option<Rect>),
    /// Puts a pattern in the player's hand, with a warning if it was made for another rule.
    PickUp {
        stamp: Stamp,
        made_for: Option<Rule>,
    },
    /// Likewise, with no look at the rule, which is about to become the stamp's.
    Hold(Stamp),
    /// Takes the selection, which holds this, into the hand, and adjusts it.
    Lift {
        area: Rect,
        stamp: Stamp,
        then: Adjustment,
    },
    Adjust(Adjustment),
    NextMode,
    /// Puts what is in hand on the board.
    Drop {
        keep_in_hand: bool,
    },
    /// The board has not taken the selection that was lifted from here, so it floats again.
    TakeBack(Rect),
    /// It has been sent after all.
    LetGo(Rect),
    /// Shows this generation of the forecast, or its last.
    ShowForecast(Option<u32>),
    /// Ends one thing: what is in hand, a drag, a tool for building, or the selection.
    Cancel,
    /// The pencil and no selection, for a new game.
    Reset,
}

impl ToolAction {
    pub(crate) fn from_library(entry: &library::Entry) -> Self {
        Self::PickUp { stamp: Stamp::of(&entry.pattern()), made_for: Some(Rule::LIFE) }
    }
}

pub(crate) enum CameraAction {
    /// By notches of the wheel.
    Zoom(f64),
    SetScale(f64),
    Pan(Pixel),
    LookAt(Point),
    Fit(Rect),
    /// Of a plane, the home area.
    FitBoard,
    /// The live cells, with these bounds. On a bounded board it fits the board, unless they are a speck on it.
    FitPattern(Option<Rect>),
    AutoFit,
    Show(View),
    Track(Ship),
    /// Shows what this player sees, starting with this area.
    Follow(PlayerId, Rect),
    /// Ends auto-fit, tracking or following.
    HoldStill,
}

pub(crate) enum LayoutAction {
    ShowPanel(Option<Panel>),
    ShowTimeline(bool),
    ShowEnvelope(bool),
    /// Whether the links to pass on open at the player's view.
    SharePlace(bool),
    /// Ends the first run's question for a name, and with `and_hints` all of its welcome.
    CloseWelcome {
        and_hints: bool,
    },
}

pub(crate) enum FormAction {
    CloseDialog,
    /// Closes the dialog, and does what it asked about.
    Confirm,
    /// What the system's file chooser answered.
    ChosePath(Option<String>),
    /// The chat's field or the library's search, whichever shows.
    FocusPanel,
    Previewed(Revert, Box<Result<RevertPreview, ApiError>>),
}

pub(crate) enum ClipboardAction {
    /// With what to say once it is there.
    CopyText(String, &'static str),
    /// From a field, where it needs no word.
    CopyTyped(String),
    CopyCells {
        stamp: Stamp,
        then_clear: Option<Rect>,
    },
    Paste,
    /// As a board of its own.
    Open,
}

/// Paths are as they were typed.
pub(crate) enum FileAction {
    Open(String),
    /// As a stamp.
    PickUp(String),
    /// It could not be opened for want of a rule table, and is tried again when that is dropped on the window.
    AwaitTable(Arc<PatternFile>),
    /// From a rule file that was opened.
    UseTable(Rule),
    /// The board's, which the server has sent.
    HoldTable(Rule),
    /// Opens the dialog.
    OfferOpen,
    Listed(Folder),
    /// Of these files in the folder that is listed.
    WantPreviews(Vec<PathBuf>),
    Previewed(Vec<(PathBuf, Preview)>),
    ChooseToOpen,
    /// With the path to suggest.
    ChooseToSave(String),
    /// Opens the dialog.
    OfferExport(ExportKind),
    Export(Export),
    CancelExport,
}

pub(crate) enum DocumentAction {
    /// It asks for whom, if others use this board.
    Open(Document),
    /// As a new board.
    OpenAlone(Document),
    /// Likewise, on this computer, when the board's server makes no boards for the player.
    OpenAtHome(Document),
    /// In the place of this board's cells.
    OpenForEveryone(Document),
    /// What came of opening one alone.
    Made(Option<Box<NewDocument>>),
}

pub(crate) enum TabAction {
    Show(usize),
    Close(usize),
    /// Its board has been deleted.
    Forget(BoardLink),
    /// Its board turned out to have been changed.
    Keep(BoardLink),
    /// The board on screen has been saved whole.
    SavedAs(PathBuf),
    /// The edit with this `seq` has opened what has this title, for everyone.
    Replaced {
        seq: u64,
        title: String,
        before: Box<Tab>,
    },
}

pub(crate) enum LobbyAction {
    /// The boards of the server at a typed address.
    List(String),
    Listed(BoardLink, Result<BoardList, ApiError>),
    /// Makes the board that the link names, and joins it as its host.
    Create(BoardLink, Box<NewBoard>),
    /// With its title.
    AskToDelete(BoardLink, String),
    Delete(BoardLink, String),
    /// On the link's server.
    Undelete(BoardLink, DeletedBoard),
    /// Looks for servers on the local network, until the lobby closes.
    FindNearby,
    /// With a server's typed address, and a typed code.
    JoinByCode(String, String),
}

impl LobbyAction {
    pub(crate) fn fork(origin: &BoardLink, title: &str, fork: Fork) -> Self {
        let settings = Configure::new().title(words::shortened(title.trim(), MAX_TITLE_CHARS));
        Self::Create(
            origin.for_new_board(title),
            NewBoard { fork: Some(fork), settings, ..NewBoard::default() }.into(),
        )
    }
}

pub(crate) enum JoinAction {
    Typed(String),
    Link(BoardLink),
}

pub(crate) enum NetworkAction {
    /// Looks again at this computer's addresses, and at which boards are shared.
    Refresh,
    /// The shared boards, and where the server says that it is open.
    Found(Vec<String>, Box<Health>),
    /// The public address of a server that was joined by loopback.
    PublicAt(PublicServer),
    /// Another board of this computer's server, by name.
    StopSharing(String),
    /// The address to show, and to open.
    Choose(IpAddr),
    SetOpen(bool),
    SetFindable(bool),
    /// For those who will come as this.
    MakeCode(Role),
    CodeMade(Role, ShortCode),
}

/// The tunnel of the server in this process.
pub(crate) enum InternetAction {
    /// Looks again at which programs are installed.
    Refresh,
    Choose(TunnelProgram),
    /// To the board that the player is on. It opens the tunnel first, if that is closed.
    Invite,
    Stop,
}

pub(crate) enum ProfileAction {
    ResizeWindow([u32; 2]),
    KeepStamp {
        name: String,
        stamp: Stamp,
    },
    PickUpStamp(OwnStamp),
    DeleteStamp(OwnStamp),
    /// Takes up what another window has saved.
    ReloadStamps,
}

/// Actions, in the order in which to perform them.
#[derive(Default)]
pub(crate) struct Actions(Vec<Action>);

impl Actions {
    pub(crate) fn push(&mut self, action: impl Into<Action>) {
        self.0.push(action.into());
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn info(&mut self, text: impl ToString) {
        self.push(ToastAction::Show(Tone::Info, text.to_string()));
    }

    pub(crate) fn warning(&mut self, text: impl ToString) {
        self.push(ToastAction::Show(Tone::Warning, text.to_string()));
    }

    /// Why something cannot be done just now.
    pub(crate) fn obstacle(&mut self, text: impl ToString) {
        self.push(ToastAction::Explain(Tone::Warning, text.to_string()));
    }

    pub(crate) fn problem(&mut self, text: impl ToString) {
        self.push(ToastAction::Show(Tone::Problem, text.to_string()));
    }

    /// Picks up the pattern that was read from a file, and says what was odd about the file.
    pub(crate) fn pick_up(&mut self, pattern: Pattern, file: PatternFile) {
        for notice in &pattern.notices {
            self.warning(notice);
        }
        let stamp = Stamp::of(&pattern).named(pattern.name.as_deref().unwrap_or(&file.name));
        let stamp = Stamp { file: Some(file.bytes.into()), ..stamp };
        self.push(ToolAction::PickUp { stamp, made_for: Some(pattern.rule) });
    }
}

impl IntoIterator for Actions {
    type Item = Action;
    type IntoIter = std::vec::IntoIter<Action>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}
