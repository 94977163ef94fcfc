//! The answers to commands.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;

use crate::building::{Annotations, CensusEntry, Envelope, Identity, Lane, Snap};
use crate::matches::{Match, Replay};
use crate::settings::present;
use crate::status::{Ended, LockedArea, Outcome, Player};
use crate::{Area, Id, Patch, PlayerId, Role, Settings};

names! {
    /// Why something was refused.
    ErrorCode {
        BadJson = "bad_json",
        UnknownCommand = "unknown_command",
        /// A field is missing, misspelt, or has a value that it cannot have.
        Invalid = "invalid",
        OutOfBounds = "out_of_bounds",
        BadPattern = "bad_pattern",
        TooLarge = "too_large",
        /// That moment is not in the history.
        NotKept = "not_kept",
        Forbidden = "forbidden",
        /// There is no such board, player, invitation, record or route; or nothing to undo.
        NotFound = "not_found",
        /// A board of that name exists.
        Exists = "exists",
        /// The server is at one of its limits, or is stopping. Try again later.
        Busy = "busy",
        /// The change could not be stored, so it was not made.
        Storage = "storage",
        /// The board's file is damaged.
        Damaged = "damaged",
        Cancelled = "cancelled",
        /// A `careful` command would remove other players' work.
        OthersWork = "others_work",
        /// Contact with the board's server or its database was lost, so the command may or may not have been carried out.
        InDoubt = "in_doubt",
    }
}

messages! {
    /// A command was carried out and stored, and this connection has been sent everything up to `seq`.
    Ack {
        id: Id,
        seq: u64,
        generation: u64,
    } [
        /// For `step` and `step_back`: how many generations.
        stepped: u64,
        pattern: PatternInfo,
        /// Things that the sender should know, though the command worked.
        warnings: Vec<String>,
        alive: bool,
        /// For `inspect`: a player's id, or `null`.
        #[serde(deserialize_with = "present")]
        owner: Option<PlayerId>,
        objects: Vec<CensusEntry>,
        /// For `census`: how many live cells are part of no settled object.
        unsettled: u64,
        token: String,
        /// For `invite`: the id to `revoke` it by.
        invite: u64,
        invites: Vec<Invitation>,
        /// Those who are here first, then those who have been, latest first.
        players: Vec<Player>,
        /// The drawings and then the random fills, each longest first.
        records: Vec<Record>,
        library: Vec<LibraryEntry>,
        undone: Undone,
        timeline: Timeline,
        overview: Overview,
        forecast: ForecastResult,
        /// For `peek`: the board's size, edges and rule at that moment.
        settings: Settings,
        /// For `bounds`: the smallest rectangle that holds the live cells, or `null`.
        #[serde(deserialize_with = "present")]
        bounds: Option<Area>,
        /// For `step`: how the run ended, if it has.
        ended: Ended,
        /// For `lock`: the id to `unlock` it by.
        lock: u64,
        locks: Vec<LockedArea>,
        preview: RevertPreview,
        /// The command's `once` was seen before, so it was not applied again. `seq` and `generation` are the first one's.
        repeated: bool,
        /// For `inspect`, as Golly numbers them. Any but 0 is `alive`.
        state: u8,
        identity: Identity,
        /// Nearest first.
        lanes: Vec<Lane>,
        snap: Snap,
        envelope: Envelope,
        annotations: Annotations,
        /// For `match`: `null` if there is none.
        #[serde(deserialize_with = "present")]
        r#match: Option<Box<Match>>,
        plot: Area,
        /// For `add_bot`: its id as a player.
        bot: PlayerId,
        replay: Replay,
    ]

    /// A command or an HTTP request was refused, and nothing of it was applied.
    #[derive(thiserror::Error)]
    #[error("{message}")]
    Refusal {
        code: ErrorCode,
        message: String,
    } [
        id: Id,
        /// For a pattern that is `too_large`: the width and height that a board needs to hold it.
        needs: [u32; 2],
        /// For `forbidden`: the role that the sender lacks, if that is the cause.
        role: Role,
        /// For `others_work`: whose it is.
        players: Vec<PlayerId>,
        /// For a `revert` that is `too_large`: the moment before the first edit that it would leave out.
        rewind_to: u64,
    ]

    /// The pattern that was placed or loaded.
    PatternInfo {
        rule: String,
        width: i64,
        height: i64,
        population: u64,
    } [
        /// The exact population in decimal, where `population` has stopped at 2^53 - 1.
        population_text: String,
    ]

    Invitation {
        id: u64,
        role: Role,
        /// Seconds since 1970.
        created: u64,
    } [
        label: String,
        /// How many players it admits in all.
        uses: u32,
        /// How many have come by it.
        used: u32,
        /// When it stops admitting newcomers, in seconds since 1970.
        expires: u64,
        /// It admits nobody new: a host has closed it, or it has expired or is used up.
        closed: bool,
    ]

    /// What a `revert` would come to.
    RevertPreview {
        /// How many of the player's edits it leaves out.
        edits: u64,
        settings: Settings,
        /// It stops at 2^53 - 1.
        population: u64,
        /// The board as it is.
        before: Overview,
        /// The same area, as it would be.
        after: Overview,
    }

    /// One of a board's longest runs.
    Record {
        id: u64,
        /// Who drew most of its cells.
        player: PlayerId,
        /// Everyone who drew its cells, as in "Ada and Bo".
        name: String,
        outcome: Outcome,
        lifespan: u64,
        period: u64,
        /// How many cells it started with.
        cells: u64,
    } [
        /// What it started from, as RLE with its position. Left out above 32 KiB; `retry` loads it all the same.
        pattern: String,
        /// Everyone who drew its cells, whoever drew most first.
        players: Vec<PlayerId>,
        /// It started from a random fill. Those have a table of their own.
        random: bool,
    ]

    LibraryEntry {
        name: String,
        kind: String,
        description: String,
        /// As RLE.
        pattern: String,
    } [
        discoverer: String,
    ]

    /// How much of an edit was taken back.
    Undone {
        /// Cells put back as they were.
        restored: u64,
        /// Cells that the edit had changed.
        total: u64,
    } [
        /// If the board has run since, or not all was restored: the `seq` just before the edit, to `rewind` to.
        rewind_to: u64,
        /// For an `undo` or a `redo`: the `seq` of the edit that was taken back, or made again.
        edit: u64,
    ]

    /// The history that is kept.
    Timeline {
        /// The stretches of `seq` that can be opened, as `[first, last]`. Crashes and thinning leave gaps.
        spans: Vec<[u64; 2]>,
        /// `[seq, generation, population]`, ascending; the older, the sparser.
        samples: Vec<[u64; 3]>,
        /// The latest edits, ascending.
        edits: Vec<EditMark>,
    } [
        /// Ascending: moments that show the board as a host left it, and that no guest can push out of history.
        landmarks: Vec<u64>,
        /// Ascending.
        named: Vec<NamedMoment>,
    ]

    NamedMoment {
        seq: u64,
        name: String,
    }

    EditMark {
        /// The moment just after the edit.
        seq: u64,
        player: PlayerId,
        /// The `type` of the command.
        kind: String,
    }

    /// A region's density, in square blocks.
    Overview {
        /// The top-left cell of the first block.
        x: i64,
        y: i64,
        /// The side of a block, in cells.
        scale: i64,
        columns: u32,
        rows: u32,
        /// Base64 of a byte per block, row by row: 255 times the share that lives, rounded up.
        density: String,
    }

    ForecastResult {
        /// The cells that the new ones would make alive at some time, beyond what the board does without them.
        trail: Vec<Patch>,
        /// The live cells nearby in the last of those generations.
        last: Vec<Patch>,
    } [
        /// In that generation: the cells that would be alive, or in another state, only because of the edit.
        gained: Vec<Patch>,
        /// And those that would be alive only without it.
        lost: Vec<Patch>,
    ]
}

impl Refusal {
    /// A refusal whose message is cut short if it quotes something long.
    pub fn because(code: ErrorCode, message: impl AsRef<str>) -> Self {
        const MAX_CHARS: usize = 600;
        let message = message.as_ref();
        match message.char_indices().nth(MAX_CHARS) {
            Some((end, _)) => Self::new(code, format!("{}…", &message[..end])),
            None => Self::new(code, message.to_owned()),
        }
    }
}

impl Overview {
    /// From a byte per block, row by row.
    pub fn from_bytes(x: i64, y: i64, scale: i64, columns: u32, density: &[u8]) -> Self {
        let rows = (density.len() as u32).checked_div(columns).unwrap_or(0);
        Self::new(x, y, scale, columns, rows, BASE64.encode(density))
    }

    /// A byte per block, row by row; `None` if `density` is not that.
    pub fn bytes(&self) -> Option<Vec<u8>> {
        let blocks = u64::from(self.columns) * u64::from(self.rows);
        BASE64.decode(&self.density).ok().filter(|bytes| bytes.len() as u64 == blocks)
    }
}
