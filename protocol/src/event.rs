//! What a server sends.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::building::Annotations;
use crate::command::Cursor;
use crate::matches::MatchChanged;
use crate::predicted::Physics;
use crate::{Ack, Area, Patch, PlayerId, Refusal, Role, Settings};

pub use crate::status::{Ended, LockKind, LockedArea, Outcome, Player};

/// A message from the server.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    /// The first message of a connection.
    Welcome(Welcome),
    /// Clear everything, then apply the patches.
    Snapshot(Frame),
    /// Apply the patches to what this connection was last sent.
    Diff(Frame),
    /// A past moment, for `peek`: a snapshot that leaves the present alone. With `more`, it goes on in the next `past`.
    Past(Frame),
    Ack(Box<Ack>),
    Error(Refusal),
    /// All of the settings, after any change.
    Settings(SettingsChanged),
    /// The board has begun to repeat itself.
    Ended(Ended),
    /// An edit has started a new run, so the last `ended` no longer holds.
    NewRun(NewRun),
    /// A cluster of cells landed, after this generation's step.
    Spark(Spark),
    /// What the sequencer plays in this generation.
    Notes(Notes),
    /// This connection's name or role changed.
    You(YouChanged),
    /// Who is here.
    Players(Players),
    /// The cursors that moved.
    Presence(Presence),
    /// A line of chat. The latest ones are repeated to those who join.
    Chat(Remark),
    /// Someone paused, cleared, changed the rule or the like. `text` follows their name, as in "Ada paused".
    Activity(Remark),
    /// Someone points at a cell.
    Point(Pointing),
    /// How far the `revert` under way has come. The last one has `done` equal to `total`.
    Progress(Progress),
    /// Something that every player should know, such as why the board paused itself.
    Notice(Notice),
    /// The server is about to close this connection.
    Closing(Closing),
    /// How far the long `step`s under way have come. The last one has `done` equal to `total`.
    Stepping(Stepping),
    /// All of the locks, after any change. If there are any, it follows `welcome` too.
    Locks(Locks),
    /// A host brings everyone to their view.
    Bring(Bringing),
    /// With `pulse=true`: the connection is alive, and has had nothing else to carry for a second.
    Pulse,
    /// The marks, the labels or the pattern's credit have changed. If there are any, it follows `welcome` too.
    Annotations(AnnotationsChanged),
    /// With `encoding=predicted`: how to step the board, from the next frame on.
    Physics(Physics),
    /// The match has changed. If there is one, it follows `welcome` too.
    Match(MatchChanged),
    /// An event that this version does not know.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

impl Event {
    pub fn to_json(&self) -> String {
        // Serialising fails only for maps with keys that are not text, and messages have none.
        serde_json::to_string(self).unwrap_or_default()
    }
}

names! {
    /// A set of commands and fields.
    Feature {
        /// Painters, locks, `careful`, `stroke`, a cursor's `view`, and all else for leading a group.
        Groups = "groups",
        /// `once` on any command.
        Once = "once",
        /// Paste modes, lanes, marks, labels, `reset`, and all else for building circuits.
        Building = "building",
        /// `encoding=predicted`, a change of `encoding` by `subscribe`, and `resync`.
        Predicted = "predicted",
    }

    /// Why a connection is closed.
    CloseReason {
        /// The server is stopping. Reconnect later.
        Shutdown = "shutdown",
        /// The connection has left too much unread. Reconnect.
        TooSlow = "too_slow",
        /// The board was deleted.
        Deleted = "deleted",
        /// A host removed this player, or took away their access.
        Removed = "removed",
        /// The same player has connected again with the same `instance`.
        Replaced = "replaced",
    }
}

messages! {
    Welcome {
        protocol: u32,
        you: You,
        settings: Settings,
    } [
        /// The board's name.
        board: String,
        /// What the server knows that the first release did not. A server refuses fields that it does not know.
        features: Vec<Feature>,
        /// This connection came by a guest address.
        guest: bool,
        /// That address is the tunnel's, where only invitations get in.
        tunnel: bool,
    ]

    You {
        id: PlayerId,
        name: String,
        role: Role,
        /// A secret. Connect with `key=` to be this player again.
        key: String,
    }

    YouChanged {
        you: You,
    }

    /// The board at one moment, or what changed on the way there.
    Frame {
        seq: u64,
        generation: u64,
        /// Of the whole board. It stops at 2^53 - 1.
        population: u64,
        patches: Vec<Patch>,
    } [
        /// The frame goes on in the next message.
        more: bool,
        /// The exact population in decimal, where `population` has stopped.
        population_text: String,
    ]

    SettingsChanged {
        settings: Settings,
    }

    NewRun {
        seq: u64,
    }

    Spark {
        generation: u64,
        /// The middle of the cluster.
        x: i64,
        y: i64,
    }

    Notes {
        generation: u64,
        /// The generation modulo the sequencer's width.
        column: u32,
        /// That column's live cells, ascending, from the sequencer's top.
        rows: Vec<u32>,
    }

    Players {
        /// How many players are here. The list holds at most 200 of them.
        count: u32,
        players: Vec<Player>,
    }

    Presence {
        cursors: Vec<PlayerCursor>,
    }

    PlayerCursor {
        player: PlayerId,
        #[serde(flatten)]
        cursor: Cursor,
    }

    Remark {
        player: PlayerId,
        name: String,
        text: String,
    } [
        /// In an activity: the `type` of the command that it tells of.
        command: String,
        /// Whether a host said or did it.
        host: bool,
        /// In an activity: whose work the edit removed.
        loss: Loss,
        /// For an `undo` that has brought such work back: the `seq` of that `loss`.
        mended: u64,
        /// In chat: when it was said, in milliseconds since 1970. No two lines of a board have the same.
        at: u64,
    ]

    /// An edit that removed other players' work.
    Loss {
        /// Of the edit, to `reclaim` by.
        seq: u64,
        players: Vec<PlayerId>,
    }

    Locks {
        locks: Vec<LockedArea>,
    }

    AnnotationsChanged {
        seq: u64,
    } [
        /// All of them. If they are long they are left out, and the command `annotations` fetches them.
        annotations: Annotations,
    ]

    Bringing {
        player: PlayerId,
        name: String,
        area: Area,
    }

    Pointing {
        player: PlayerId,
        name: String,
        x: i64,
        y: i64,
    }

    Progress {
        done: u64,
        total: u64,
    }

    Stepping {
        /// Who sent the oldest of them.
        player: PlayerId,
        name: String,
        /// In generations.
        done: u64,
        total: u64,
    }

    Notice {
        message: String,
    }

    Closing {
        reason: CloseReason,
        message: String,
    }
}
