//! The commands' fields, and their limits.

use crate::building::PasteMode;
use crate::predicted::Encoding;
use crate::settings::present;
use crate::{Access, Area, EdgePair, Edges, OnEnd, PlayerId, Preset, Role, Scale, Speed, Theme};

/// The longest name of a player, in characters.
pub const MAX_NAME_CHARS: usize = 32;
/// The longest label of an invitation, or name of a moment, in characters.
pub const MAX_LABEL_CHARS: usize = 60;
/// The longest title of a board, in characters.
pub const MAX_TITLE_CHARS: usize = 100;
/// The longest line of chat, in characters.
pub const MAX_CHAT_CHARS: usize = 500;
/// The longest `pattern` of a [`Draft`], in bytes.
pub const MAX_DRAFT_BYTES: usize = 4096;
/// The most blocks in an overview.
pub const MAX_OVERVIEW_BLOCKS: i64 = 640_000;
/// The largest sequencer, as columns and rows.
pub const MAX_SEQUENCER: (i64, i64) = (256, 64);

messages! {
    /// The cells of a `paint` or an `erase`.
    Paint {
        /// `[x, y]` pairs. Outside cells are carried across edges that join, and are refused behind a wall.
        cells: Vec<[i64; 2]>,
    } [
        /// Any number. A player's edits in a row that have the same one are a single step of `undo`.
        stroke: u64,
        /// For `paint`: the state that they get, as Golly numbers them; 1 if absent. 0 erases.
        state: u8,
    ]

    Step {} [
        /// Generations; 1 if absent.
        count: u64,
    ]

    Randomize {} [
        /// The share of cells that live, from 0 to 1; 0.1 if absent.
        density: f64,
        /// The same seed and size give the same board. It becomes the board's seed.
        seed: u64,
        /// As for `fill`.
        symmetry: String,
    ]

    /// The settings to change; absent ones stay.
    #[derive(Default)]
    Configure {} [
        width: u32,
        height: u32,
        edges: Edges,
        /// A suffix such as `:K40*,20` sets the size and the edges too.
        rule: String,
        /// The text of one of Golly's `.rule` files, which becomes the rule.
        rule_file: String,
        speed: Speed,
        sparks: f64,
        seed: u64,
        on_end: OnEnd,
        /// `null` turns the music off.
        #[serde(deserialize_with = "present")]
        sequencer: Option<Area>,
        scale: Scale,
        access: Access,
        shared: bool,
        colours: bool,
        theme: Theme,
        guests_watch: bool,
        edge_pair: EdgePair,
        edge_shift: i32,
        /// A blank one takes the title away.
        title: String,
    ]

    Grow {
        width: u32,
        height: u32,
    }

    Subscribe {} [
        /// `notes` events.
        notes: bool,
        /// `owners` in patches. A snapshot follows a change.
        owners: bool,
        /// `players`, `presence`, `chat`, `point`, `bring` and `activity` events.
        presence: bool,
        /// `states` in patches, which a connection starts with. A snapshot follows a change.
        states: bool,
        /// The form of frames. A snapshot follows a change to or from `json`.
        encoding: Encoding,
        /// For `predicted`: the most tiles times generations that one frame may ask this client to step.
        max_prediction: u32,
    ]

    /// Give `pattern` or `name`.
    Place {} [
        /// Text in any known format.
        pattern: String,
        /// A pattern from the library.
        name: String,
        /// With `y`, where the corner of the pattern's bounding box goes.
        x: i64,
        y: i64,
        /// A rectangle to empty first, in the same edit: that is how a selection moves.
        erase: Area,
        /// `erase` takes the rectangle's marks and labels too.
        erase_annotations: bool,
        /// `or` if absent.
        mode: PasteMode,
        /// The rectangle that `and` and `copy` act in. If absent, the pattern's bounding box.
        frame: Area,
        /// First run the pattern alone for so many generations, under the board's rule. It is not recentred.
        advance: u64,
        /// If it is a library eater or reflector near a lane, put it where it works. The ack then has `snap`.
        snap: bool,
        /// Mirror it left to right, before anything else.
        flip: bool,
        /// Then turn it clockwise by so many quarters, or sixths under a hexagonal rule.
        rotate: i64,
    ]

    /// Give `pattern` or `name`.
    Load {} [
        pattern: String,
        name: String,
        /// Keep the board's edges, and enlarge it if the pattern needs that.
        grow: bool,
        /// Make the board a plane if the file has no bounds of its own, and turn sparks and the sequencer off. If absent,
        /// such a file gets that unless `grow` is given.
        unbounded: bool,
    ]

    Fill {
        area: Area,
        /// 0 empties the rectangle and 1 fills it.
        density: f64,
    } [
        seed: u64,
        /// One of apgsearch's names, such as `C2_4` or `D8_1`. The soup takes as much of the area as can have it.
        symmetry: String,
        /// Take the rectangle's marks and labels away too.
        erase_annotations: bool,
    ]

    NewGame {
        preset: Preset,
    } [
        seed: u64,
        /// In place of the preset's own.
        edges: Edges,
    ]

    Retry {} [
        /// The `id` of a record. If absent, the present run.
        record: u64,
    ]

    Rewind {
        seq: u64,
    }

    Restore {
        seq: u64,
        area: Area,
    }

    Peek {
        seq: u64,
    } [
        /// If absent, the connection's view.
        area: Area,
    ]

    Revert {
        player: PlayerId,
        /// The player's edits after this `seq` are left out.
        since: u64,
    } [
        /// Also leave out their changes of rule, size, edges and game.
        settings: bool,
        /// Change nothing, and say what would come of it.
        preview: bool,
    ]

    Reclaim {
        /// Of the edit, as its `activity` gives it.
        seq: u64,
    }

    Lock {
        area: Area,
    } [
        /// Who may change it, besides hosts.
        players: Vec<PlayerId>,
    ]

    Unlock {
        /// The `id` of a lock.
        lock: u64,
    }

    /// With no `columns` and no `rows`, it takes the plots away.
    Plots {} [
        columns: u32,
        rows: u32,
        /// If absent, the whole board, or a plane's home area.
        area: Area,
        /// Keep everyone but the hosts to their own plot. True if absent.
        confine: bool,
    ]

    AssignPlot {
        /// The `id` of the plot's lock.
        lock: u64,
    } [
        /// If they have a plot already, its holder and they swap. If absent, the plot is freed.
        player: PlayerId,
    ]

    NameMoment {
        name: String,
    } [
        /// If absent, the present.
        seq: u64,
    ]

    UnnameMoment {
        seq: u64,
    }

    /// One cell.
    Point {
        x: i64,
        y: i64,
    }

    Census {} [
        /// Only the cells in this rectangle, as if nothing else were on the board.
        area: Area,
    ]

    OverviewOf {
        /// The side of a block, in cells: a power of two from 1 to 4096, or on a plane to 2^52.
        scale: i64,
    } [
        /// It is widened to whole blocks and clipped to the board. If absent, the whole board, or the
        /// bounds of a plane's live cells.
        area: Area,
        /// A past moment. If absent, the present.
        seq: u64,
    ]

    Forecast {
        cells: Vec<[i64; 2]>,
        /// How far to look ahead: 1 to 256.
        generations: u32,
    } [
        /// One for each of `cells`. If absent, all are in state 1.
        states: Vec<u8>,
        /// These three are as for `place`.
        erase: Area,
        mode: PasteMode,
        frame: Area,
    ]

    Lanes {
        x: i64,
        y: i64,
    } [
        /// As if these had been painted.
        cells: Vec<[i64; 2]>,
        /// And this rectangle emptied before that.
        erase: Area,
        /// If `cells` are a library eater or reflector, find where near the cell it works instead.
        snap: bool,
    ]

    EnvelopeOf {
        /// At most as large as a view.
        area: Area,
    } [
        /// The `seq` of an envelope that the sender has. If absent, from the start of the board.
        since: u64,
    ]

    Mark {
        cells: Vec<[i64; 2]>,
    } [
        /// 1 plain, 2 trail, 3 start or 4 boundary; 1 if absent. 0 takes marks away.
        kind: u8,
        /// With kind 4: it never lives, and kills the live cells next to it.
        wall: bool,
    ]

    AnnotationsOf {} [
        /// A past moment. If absent, the present.
        seq: u64,
    ]

    Invite {
        role: Role,
    } [
        /// A name for the link, which only hosts see.
        label: String,
        /// How many players it admits.
        uses: u32,
        /// Seconds until it admits nobody new.
        expires_in: f64,
    ]

    Revoke {
        /// The `id` of an invitation.
        invite: u64,
    } [
        /// It admits nobody new, and those who came by it stay.
        keep_guests: bool,
    ]

    SetRole {
        player: PlayerId,
        role: Role,
    }

    Remove {
        player: PlayerId,
    }

    Rename {
        name: String,
    }

    Chat {
        text: String,
    }

    /// Without `x` and `y`, the pointer has left the board.
    #[derive(Default)]
    Cursor {} [
        /// In cells; fractions count.
        x: f64,
        y: f64,
        draft: Draft,
        /// The cells on the sender's screen, for others to follow.
        view: Area,
    ]

    /// An unfinished stroke, or a stamp that has not landed.
    Draft {
        /// Its bounding box.
        area: Area,
    } [
        /// Its cells as RLE, from the corner of `area`. Left out when too long: then only the box shows.
        pattern: String,
        /// Whether it will erase.
        erase: bool,
    ]
}
