//! The bodies of the HTTP routes. Errors are a [`Refusal`].

use serde::Serialize;

use crate::building::Annotations;
use crate::command::Configure;
use crate::event::Stepping;
use crate::reply::Invitation;
use crate::reply::Overview;
use crate::request::{known, read_command, read_object, take_field, take_object};
use crate::{Command, PlayerId, Preset, Refusal, Role, Settings};

/// The most player keys that `GET /boards?keys=` takes.
pub const MAX_LISTING_KEYS: usize = 100;

/// How many digits a short code has.
pub const CODE_DIGITS: usize = 6;

/// What a board's archive starts with.
pub const ARCHIVE_MAGIC: &[u8] = b"\x89Lifeboard\r\n";
/// The ending of an archive's file name.
pub const ARCHIVE_EXTENSION: &str = "lifeboard";
/// The DNS-SD service that a findable server announces.
pub const SERVICE_TYPE: &str = "_lifeboard._tcp.local.";

messages! {
    /// `GET /healthz`.
    Health {
        /// Always `lifeboard`, so that a client can tell what is on a port.
        service: String,
        version: String,
        /// `ok`, `storage_failing`, `database_down` or `nats_down`.
        status: String,
    } [
        /// This is a guest address.
        guest: bool,
        /// For the admin: where it can be reached from a network just now.
        open_at: Vec<OpenAddress>,
        /// With `--public-url`, or while a tunnel is open.
        public: PublicAddress,
        /// For how many days a deleted board can be brought back, unless the server keeps nothing.
        deleted_days: u32,
    ]

    PublicAddress {
        url: String,
        /// Whether it leads to a guest address.
        guest: bool,
    } [
        /// It is the tunnel's, where only invitations get in.
        tunnel: bool,
    ]

    OpenAddress {
        /// `HOST:PORT`.
        address: String,
        /// Whether it is a guest address.
        guest: bool,
    }

    /// `GET /boards`: those that the caller may see, by name.
    BoardList {
        boards: Vec<BoardInfo>,
    } [
        /// This is a guest address, so no board can be made here.
        guest: bool,
        /// With `?deleted=true`: those that the caller can bring back, latest first.
        deleted: Vec<DeletedBoard>,
    ]

    DeletedBoard {
        name: String,
        /// In milliseconds since 1970. It tells two of one name apart.
        deleted_at: u64,
    } [
        title: String,
    ]

    /// `GET /boards/NAME` with `Accept: application/json` or no preference.
    BoardInfo {
        name: String,
        settings: Settings,
        generation: u64,
        population: u64,
        /// How many are connected.
        players: u32,
        /// The role that the caller would have.
        role: Role,
    } [
        /// With `?thumbnails=true`: the whole board, or a plane's live cells, in at most 64x64 blocks.
        thumbnail: Overview,
        /// Why the board cannot be opened, if its file is damaged.
        damaged: String,
        /// While a long `step` is under way.
        stepping: Stepping,
        /// The exact population in decimal, where `population` has stopped at 2^53 - 1.
        population_text: String,
        /// The role that the caller's token gives a newcomer, if it is an invitation to this board that still admits any.
        invited_as: Role,
        /// For one board: that invitation.
        invitation: Invitation,
        /// The caller showed the admin token.
        admin: bool,
    ]

    /// The reply to `PUT /boards/NAME`.
    Created {
        name: String,
        /// Makes its bearer a host of the board.
        token: String,
        settings: Settings,
    }

    /// The body of `POST /boards/NAME/code`.
    #[serde(deny_unknown_fields)]
    NewCode {
        /// What those who come by it may do.
        role: Role,
    }

    /// The reply to `POST /boards/NAME/code`.
    ShortCode {
        /// Digits to read aloud.
        code: String,
        /// In seconds.
        expires_in: u64,
        /// The invitation that it stands for, to `revoke`.
        invite: u64,
    }

    /// The body of `POST /join`.
    #[serde(deny_unknown_fields)]
    JoinByCode {
        /// Spaces and hyphens are ignored.
        code: String,
    }

    /// The reply to `POST /join`.
    CodeTarget {
        board: String,
        token: String,
    }

    /// The reply to `POST /patterns`: pattern text of any format, as RLE.
    ReadPattern {
        pattern: String,
        rule: String,
        /// What was odd about the text.
        warnings: Vec<String>,
    } [
        name: String,
        /// Its marks, labels and credit, from the corner of `pattern`.
        annotations: Annotations,
    ]

    /// `GET /boards/NAME/owners`: the board's cells, by owner.
    Owners {
        layers: Vec<OwnedCells>,
    }

    OwnedCells {
        /// 0 is nobody, who is always listed.
        player: PlayerId,
        /// As RLE, with the board's rule, bounds and generation.
        pattern: String,
    }

    /// The moment of another board that a new one starts from.
    Fork {
        board: String,
    } [
        /// If absent, the present.
        seq: u64,
        /// In place of `seq`: the board as its hosts left it before any guest had changed it.
        before_guests: bool,
    ]
}

/// The body of `PUT /boards/NAME`: a preset or a fork, and any settings to lay over it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct NewBoard {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preset: Option<Preset>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fork: Option<Fork>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub running: Option<bool>,
    #[serde(flatten)]
    pub settings: Configure,
}

impl NewBoard {
    /// Reads a body as strictly as a command. An empty one asks for the defaults.
    pub fn from_json(text: &str) -> Result<Self, Refusal> {
        let mut board = Self::default();
        if text.trim().is_empty() {
            return Ok(board);
        }
        let mut fields = read_object(text)?;
        board.preset = take_field(&mut fields, "preset")?;
        board.fork = take_field(&mut fields, "fork")?;
        board.running = take_field(&mut fields, "running")?;
        known("preset", board.preset)?;
        // The reply holds its settings under this name, so it is a natural way to send them too.
        if let Some(mut nested) = take_object(&mut fields, "settings")? {
            fields.append(&mut nested);
            board.running = take_field(&mut fields, "running")?.or(board.running);
        }
        if let Command::Configure(settings) = read_command("configure", fields)? {
            board.settings = settings;
        }
        Ok(board)
    }
}
