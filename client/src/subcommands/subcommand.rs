//! The subcommands' names, arguments and help.

use std::path::PathBuf;

use lifeboard_engine::SoupSymmetry;
use lifeboard_protocol::building::PasteMode;
use lifeboard_protocol::{Preset, Role};

use super::arguments::{self, BoardArguments, Changes, Region, ServerArguments};
use super::export::ExportArguments;

#[derive(clap::Subcommand)]
pub(crate) enum Subcommand {
    /// List a server's boards
    List(ServerArguments),
    /// Create a board, and print the link that makes you its host
    #[command(mut_arg("board", |board| board.required(true).help("The new board's name, or its link")))]
    Create {
        #[command(flatten)]
        board: BoardArguments,
        /// sandbox, classic, jam, challenge or plane
        #[arg(long, value_name = "NAME")]
        preset: Option<Preset>,
        /// Start from the present of this other board
        #[arg(long, value_name = "BOARD", conflicts_with = "preset")]
        fork: Option<String>,
        /// Fork it as its hosts left it before any guest changed it, to use it for another group
        #[arg(long, requires = "fork")]
        before_guests: bool,
        /// Make it from a .lifeboard file, with its history. Of the settings, it takes --title and --access
        #[arg(long, value_name = "FILE")]
        #[arg(conflicts_with_all = ["preset", "fork", "size", "edges", "rule", "rule_file", "speed", "sparks", "on_end", "shared"])]
        from: Option<PathBuf>,
        #[command(flatten)]
        settings: Changes,
    },
    /// Delete a board and its history. For a week, undelete brings it back
    #[command(mut_arg("board", |board| board.required(true).help("The board's name, or its link")))]
    Delete {
        #[command(flatten)]
        board: BoardArguments,
        /// Keep nothing to bring back
        #[arg(long)]
        for_good: bool,
    },
    /// Bring back a board that was deleted
    #[command(mut_arg("board", |board| board.required(true).help("The name that it had, or its link")))]
    Undelete {
        #[command(flatten)]
        board: BoardArguments,
        /// Give it another name, if its own has been taken
        #[arg(long = "as", value_name = "NAME")]
        new_name: Option<String>,
    },
    /// Print a board's generation, population and settings
    Status(BoardArguments),
    /// Print the smallest rectangle that holds the live cells, as X,Y,W,H
    Bounds(BoardArguments),
    /// Change a board's settings
    Configure {
        #[command(flatten)]
        board: BoardArguments,
        #[command(flatten)]
        settings: Changes,
    },
    /// Replace a board with a pattern, taking its rule and bounds. One with no bounds gets a plane
    Load {
        /// A pattern file, a name from the library, or - for standard input
        pattern: PathBuf,
        #[command(flatten)]
        board: BoardArguments,
        /// Keep the board's edges, and enlarge it if the pattern needs that
        #[arg(long)]
        grow: bool,
        /// Keep the board's edges and size
        #[arg(long, conflicts_with = "unbounded")]
        bounded: bool,
        /// Make the board a plane even with --grow, and turn sparks and the sequencer off whatever the bounds
        #[arg(long)]
        unbounded: bool,
    },
    /// Add a pattern to a board
    Place {
        /// A pattern file, a name from the library, or - for standard input
        pattern: PathBuf,
        #[command(flatten)]
        board: BoardArguments,
        /// Where its top-left corner goes [default: where the file says, else centred]
        #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = arguments::numbers::<2>)]
        at: Option<[i64; 2]>,
        /// How it is combined with the cells under it: or, xor, and or copy
        #[arg(long)]
        mode: Option<PasteMode>,
        /// First run it alone for so many generations
        #[arg(long, value_name = "N", value_parser = crate::text::count::parse)]
        advance: Option<u64>,
    },
    /// Save a board as a pattern, a picture, a web page, or with its history
    Export {
        #[command(flatten)]
        board: BoardArguments,
        #[command(flatten)]
        file: ExportArguments,
    },
    /// Stop a board
    Pause(BoardArguments),
    /// Run a board
    Resume(BoardArguments),
    /// Pause a board, then advance it
    Step {
        #[command(flatten)]
        board: BoardArguments,
        /// How many generations, such as 1000, 1e9 or 2^30
        #[arg(short = 'n', long, value_name = "N", default_value_t = 1, value_parser = crate::text::count::parse)]
        count: u64,
    },
    /// Empty a board
    Clear(BoardArguments),
    /// Pause a board, and return to the file or drawing that it has run from
    Reset(BoardArguments),
    /// Refill a board, or a part of it, at random
    Randomize {
        #[command(flatten)]
        board: BoardArguments,
        /// The share of cells that live, from 0 to 1
        #[arg(long, default_value_t = 0.1, value_parser = arguments::share)]
        density: f64,
        /// The same seed and size give the same board
        #[arg(long)]
        seed: Option<u64>,
        /// One of apgsearch's, such as C2_4 or D8_1
        #[arg(long, value_name = "NAME")]
        symmetry: Option<SoupSymmetry>,
        #[command(flatten)]
        region: Region,
    },
    /// Say what a pattern is as a whole, such as a gun, and its period
    Identify {
        #[command(flatten)]
        board: BoardArguments,
        #[command(flatten)]
        region: Region,
    },
    /// Count the still lifes, oscillators and spaceships on a board
    Census {
        #[command(flatten)]
        board: BoardArguments,
        #[command(flatten)]
        region: Region,
    },
    /// Print a link that gives its bearer a role on a board
    Invite {
        #[command(flatten)]
        board: BoardArguments,
        /// viewer, painter, editor or host
        #[arg(long, default_value = "editor")]
        role: Role,
        /// A name for the link, which only hosts see
        #[arg(long)]
        label: Option<String>,
        /// How many players it admits
        #[arg(long)]
        uses: Option<u32>,
        /// How long it admits newcomers
        #[arg(long, value_name = "SECONDS")]
        expires_in: Option<u32>,
    },
    /// Send any command of the protocol, and print its ack
    Send {
        /// Such as '{"type":"rewind","seq":120}'
        #[arg(value_name = "JSON")]
        message: String,
        #[command(flatten)]
        board: BoardArguments,
    },
    /// List the built-in patterns
    Library {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Print a script that completes lifeboard's commands in your shell
    Completions { shell: clap_complete::Shell },
}

impl Subcommand {
    pub(super) fn wants_json(&self) -> bool {
        match self {
            Self::List(connection) => connection.json,
            Self::Create { board, .. }
            | Self::Delete { board, .. }
            | Self::Undelete { board, .. }
            | Self::Status(board)
            | Self::Bounds(board)
            | Self::Configure { board, .. }
            | Self::Load { board, .. }
            | Self::Place { board, .. }
            | Self::Export { board, .. }
            | Self::Pause(board)
            | Self::Resume(board)
            | Self::Step { board, .. }
            | Self::Clear(board)
            | Self::Reset(board)
            | Self::Identify { board, .. }
            | Self::Randomize { board, .. }
            | Self::Census { board, .. }
            | Self::Invite { board, .. }
            | Self::Send { board, .. } => board.connection.json,
            Self::Library { json } => *json,
            Self::Completions { .. } => false,
        }
    }
}
