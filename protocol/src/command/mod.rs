//! What a client may ask for.

mod fields;

use schemars::JsonSchema;
use serde::de::{self, Deserializer};
use serde::{Deserialize, Serialize};

use crate::building::{About, Label};
use crate::matches::{AddBot, Enter, ReplayMatch, StartMatch};
use crate::policy::{Announcement, Cost, Policy, Writes};
use crate::{Area, Role};

pub use fields::*;

/// Declares [`Command`]. Each row gives the name on the wire and the command's [`Policy`], so none can be left out.
macro_rules! commands {
    ($(
        $(#[$meta:meta])*
        $variant:ident$(($fields:ty))? = $name:literal
        [$role:ident, $writes:ident, $cost:ident, $announcement:ident$(($words:literal))?],
    )*) => {
        /// A command. Wrap it in a [`Request`](crate::Request) to send it.
        #[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
        #[serde(tag = "type")]
        pub enum Command {
            $($(#[$meta])* #[serde(rename = $name)] $variant$(($fields))?,)*
        }

        impl Command {
            /// The `type` of every command.
            pub const NAMES: &'static [&'static str] = &[$($name),*];

            /// The command's `type`.
            pub fn name(&self) -> &'static str {
                match self {
                    $(Self::$variant { .. } => $name,)*
                }
            }

            fn usual_policy(&self) -> Policy {
                match self {
                    $(Self::$variant { .. } => Policy {
                        role: Role::$role,
                        writes: Writes::$writes,
                        cost: Cost::$cost,
                        announcement: Announcement::$announcement$(($words))?,
                    },)*
                }
            }

            pub(crate) fn from_fields<'de, D: Deserializer<'de>>(name: &str, fields: D) -> Result<Self, D::Error> {
                match name {
                    $($name => commands!(@read fields, $variant $($fields)?),)*
                    _ => Err(de::Error::unknown_variant(name, Self::NAMES)),
                }
            }
        }
    };
    (@read $fields:ident, $variant:ident) => { NoFields::deserialize($fields).map(|_| Self::$variant) };
    (@read $fields:ident, $variant:ident $type:ty) => { <$type>::deserialize($fields).map(Self::$variant) };
}

#[derive(Deserialize)]
struct NoFields {}

commands! {
    /// Brings cells to life, all at once.
    Paint(Paint) = "paint" [Painter, Board, Quick, Silent],
    /// Kills cells, all at once.
    Erase(Paint) = "erase" [Painter, Board, Quick, Silent],
    /// Stops the board, and cuts short any `step`.
    Pause = "pause" [Editor, Stored, Quick, IfRunning("paused")],
    /// Runs the board.
    Resume = "resume" [Editor, Stored, Quick, IfPaused("started the board")],
    /// Pauses, then advances. The ack has `stepped`, and `ended` if the run has ended.
    Step(Step) = "step" [Editor, Stored, Quick, IfRunning("paused")],
    /// Does nothing: its ack says that you are current.
    Sync = "sync" [Viewer, Nothing, Quick, Silent],
    /// Empties the board, at generation 0.
    Clear = "clear" [Editor, Board, Quick, Always("cleared the board")],
    /// Refills the board at random, at generation 0.
    Randomize(Randomize) = "randomize" [Editor, Board, Quick, Always("refilled the board")],
    /// Changes settings.
    Configure(Configure) = "configure" [Editor, Board, Quick, ChangedSettings],
    /// Keeps this connection current on one rectangle only. A snapshot follows.
    View(Area) = "view" [Viewer, Nothing, Quick, Silent],
    /// Turns this connection's optional events on or off.
    Subscribe(Subscribe) = "subscribe" [Viewer, Nothing, Quick, Silent],
    /// Adds a pattern's live cells. The ack has `pattern`.
    Place(Place) = "place" [Painter, Board, Slow, Silent],
    /// Replaces the board with a pattern, taking its rule, bounds and generation. The ack has `pattern`.
    Load(Load) = "load" [Editor, Board, Slow, Always("opened a pattern")],
    /// Replaces a rectangle with random cells.
    Fill(Fill) = "fill" [Painter, Board, Quick, Silent],
    /// Lists the built-in patterns. The ack has `library`.
    Library = "library" [Viewer, Nothing, Quick, Silent],
    /// Starts afresh with a preset's settings and cells.
    NewGame(NewGame) = "new_game" [Editor, Board, Quick, NewGame],
    /// Pauses, and puts back the drawing that this run, or a record, started from.
    Retry(Retry) = "retry" [Editor, Board, Slow, Always("set up another try")],
    /// Lists the longest runs for the present rule, size and edges. The ack has `records`.
    Records = "records" [Viewer, Nothing, Quick, Silent],
    /// Takes back the sender's last edit. The ack has `undone`.
    Undo = "undo" [Painter, Board, Slow, Silent],
    /// Takes back the sender's last undo. The ack has `undone`.
    Redo = "redo" [Painter, Board, Slow, Silent],
    /// Makes a past moment the present, for everyone.
    Rewind(Rewind) = "rewind" [Editor, Board, Slow, Always("rewound the board")],
    /// Pauses, and rewinds by generations.
    StepBack(Step) = "step_back" [Editor, Board, Slow, Always("stepped back")],
    /// Copies a rectangle of a past moment into the present.
    Restore(Restore) = "restore" [Editor, Board, Slow, Always("copied a region from the past")],
    /// Shows the sender a past moment, in `past` events. The ack has that moment's `settings`.
    Peek(Peek) = "peek" [Viewer, Nothing, Slow, Silent],
    /// Describes the history that is kept. The ack has `timeline`.
    Timeline = "timeline" [Viewer, Nothing, Quick, Silent],
    /// Replays history without one player's cell edits. With `preview`, the ack has `preview`.
    Revert(Revert) = "revert" [Host, Board, Slow, Always("reverted a player's edits")],
    /// Stops the `revert` that is under way.
    Cancel = "cancel" [Host, Nothing, Quick, Silent],
    /// Looks at one cell. The ack has `alive`, `state` and `owner`.
    Inspect(Point) = "inspect" [Viewer, Nothing, Quick, Silent],
    /// Names what is on the board. The ack has `objects` and `unsettled`.
    Census(Census) = "census" [Viewer, Nothing, Slow, Silent],
    /// Gives the density of a region. The ack has `overview`.
    Overview(OverviewOf) = "overview" [Viewer, Nothing, Slow, Silent],
    /// Works out what some cells would do if they were painted now. The ack has `forecast`.
    Forecast(Forecast) = "forecast" [Viewer, Nothing, Slow, Silent],
    /// Makes an invitation. The ack has `token` and `invite`.
    Invite(Invite) = "invite" [Host, Stored, Quick, Silent],
    /// Lists the invitations. The ack has `invites`.
    Invites = "invites" [Host, Nothing, Quick, Silent],
    /// Withdraws an invitation, or closes it to newcomers.
    Revoke(Revoke) = "revoke" [Host, Stored, Quick, Silent],
    /// Gives a player a role.
    SetRole(SetRole) = "set_role" [Host, Stored, Quick, Always("changed a player's role")],
    /// Disconnects a player, and refuses their key from then on.
    Remove(Remove) = "remove" [Host, Stored, Quick, Always("removed a player")],
    /// Lists the players. The ack has `players`.
    Players = "players" [Viewer, Nothing, Quick, Silent],
    /// Changes the sender's name.
    Rename(Rename) = "rename" [Viewer, Stored, Quick, Remark],
    /// Says something to everyone.
    Chat(Chat) = "chat" [Viewer, Nothing, Quick, Remark],
    /// Draws everyone's attention to a cell.
    Point(Point) = "point" [Viewer, Nothing, Quick, Remark],
    /// Shows others where the sender's pointer is, and what they are about to draw.
    Cursor(Cursor) = "cursor" [Viewer, Nothing, Quick, Silent],
    /// Finds the live cells. The ack has `bounds`.
    Bounds = "bounds" [Viewer, Nothing, Slow, Silent],
    /// Enlarges the board on every side, so that the cells stay centred.
    Grow(Grow) = "grow" [Editor, Board, Slow, ChangedSettings],
    /// Puts back the sender's work that another's edit removed. The ack has `undone`.
    Reclaim(Reclaim) = "reclaim" [Painter, Board, Slow, Always("put their work back")],
    /// Keeps an area for hosts and the named players. The ack has `lock`.
    Lock(Lock) = "lock" [Host, Stored, Quick, Always("locked an area")],
    /// Removes a lock.
    Unlock(Unlock) = "unlock" [Host, Stored, Quick, Always("unlocked an area")],
    /// Lists the locks. The ack has `locks`.
    Locks = "locks" [Viewer, Nothing, Quick, Silent],
    /// Names a moment, which history then keeps.
    NameMoment(NameMoment) = "name_moment" [Host, Stored, Quick, Always("named a moment")],
    /// Takes a moment's name away.
    UnnameMoment(UnnameMoment) = "unname_moment" [Host, Stored, Quick, Always("took a moment's name away")],
    /// Moves everyone's view to an area.
    Bring(Area) = "bring" [Host, Nothing, Quick, Remark],
    /// Pauses, and goes back to the last edit that the board has run from, with its generation.
    Reset = "reset" [Editor, Board, Slow, Always("reset the board")],
    /// Says what some cells are as a whole. The ack has `identity`.
    Identify(Census) = "identify" [Viewer, Nothing, Slow, Silent],
    /// Finds the paths of the spaceships near a cell. The ack has `lanes`, and perhaps `snap`.
    Lanes(Lanes) = "lanes" [Viewer, Nothing, Slow, Silent],
    /// Finds every cell that has been alive. The ack has `envelope`.
    Envelope(EnvelopeOf) = "envelope" [Viewer, Nothing, Slow, Silent],
    /// Marks cells, or takes their marks away.
    Mark(Mark) = "mark" [Painter, Board, Quick, Silent],
    /// Puts a text on a cell, or takes it away.
    Label(Label) = "label" [Painter, Board, Quick, Always("removed a label")],
    /// Replaces the pattern's name, author and comments.
    SetAbout(About) = "set_about" [Editor, Board, Quick, Always("changed what is said about the pattern")],
    /// Lists all that is written on the board. The ack has `annotations`.
    Annotations(AnnotationsOf) = "annotations" [Viewer, Nothing, Slow, Silent],
    /// Says that a predicted frame's checksum did not match. A snapshot follows.
    Resync = "resync" [Viewer, Nothing, Quick, Silent],
    /// Forgets all that was said. The `activity` tells clients to do the same.
    ClearChat = "clear_chat" [Host, Stored, Quick, Always("cleared the chat")],
    /// Forgets the longest runs, of every rule, size and edges.
    ClearRecords = "clear_records" [Host, Stored, Quick, Always("cleared the longest runs")],
    /// Lays out a grid of plots, in place of any earlier one. Each painter who comes gets one.
    Plots(Plots) = "plots" [Host, Stored, Quick, Always("changed the plots")],
    /// Gives a plot to a player, or frees it.
    AssignPlot(AssignPlot) = "assign_plot" [Host, Stored, Quick, Always("reassigned a plot")],
    /// Clears the board, and sets it up for a match.
    StartMatch(StartMatch) = "start_match" [Editor, Board, Quick, Always("started a match")],
    /// Makes the board a sandbox again.
    EndMatch = "end_match" [Editor, Board, Slow, Always("ended the match")],
    /// Takes a seat in the match. In a duel or a contest the ack has `plot`.
    JoinMatch = "join_match" [Painter, Board, Quick, Silent],
    /// Replaces the sender's secret entry for this round.
    Enter(Enter) = "enter" [Painter, Stored, Quick, Silent],
    /// Says that the round may run.
    Ready = "ready" [Painter, Stored, Quick, Silent],
    /// Seats a bot in the match. The ack has `bot`.
    AddBot(AddBot) = "add_bot" [Editor, Board, Quick, Always("added a bot")],
    /// Describes the match. The ack has `match`.
    Match = "match" [Viewer, Nothing, Quick, Silent],
    /// Runs the sender's entry, for them alone. The ack has `replay`.
    TryEntry = "try_entry" [Painter, Nothing, Slow, Silent],
    /// Shows the sender a match that is over. The ack has `replay`.
    ReplayMatch(ReplayMatch) = "replay_match" [Viewer, Nothing, Slow, Silent],
}

impl Command {
    /// How a server treats this command.
    pub fn policy(&self) -> Policy {
        let usual = self.usual_policy();
        match self {
            // While `guests_watch` holds only hosts can configure at all, so anyone may send back a `false`.
            Self::Configure(
                Configure { access: Some(_), .. }
                | Configure { shared: Some(_), .. }
                | Configure { guests_watch: Some(true), .. },
            ) => Policy { role: Role::Host, ..usual },
            // It may have a table to find and work out.
            Self::Configure(Configure { rule: Some(_), .. } | Configure { rule_file: Some(_), .. }) => {
                Policy { cost: Cost::Slow, ..usual }
            }
            Self::Cursor(Cursor { draft: Some(_), .. }) => Policy { role: Role::Painter, ..usual },
            Self::Revert(Revert { preview: Some(true), .. }) => {
                Policy { writes: Writes::Nothing, announcement: Announcement::Silent, ..usual }
            }
            _ => usual,
        }
    }

    /// The least role that may send this command.
    pub fn required_role(&self) -> Role {
        self.policy().role
    }
}
