//! The arguments that several subcommands share.

use lifeboard_engine::pattern;
use std::path::PathBuf;

use clap::Args;
use lifeboard_protocol::command::Configure;
use lifeboard_protocol::{Access, Area, Edges, OnEnd, Speed};
use lifeboard_server::Config;

use super::failure::Failure;
use crate::files::{PatternFile, ReadError};
use crate::net::{Api, BoardLink};

#[derive(Args)]
#[command(about = None, long_about = None, after_help = super::failure::EXIT_CODES)]
pub(crate) struct ServerArguments {
    /// The server: host, host:port or a link
    #[arg(short, long, env = "LIFEBOARD_SERVER", value_name = "ADDRESS", default_value = "127.0.0.1:7878")]
    #[arg(hide_env_values = true, help_heading = "Connection")]
    server: String,

    /// A token that grants a role [default: the link's, else $LIFEBOARD_TOKEN]
    #[arg(long, allow_hyphen_values = true, help_heading = "Connection")]
    token: Option<String>,

    /// Use the admin token of the server on this machine, from its data folder
    #[arg(long, conflicts_with = "token", help_heading = "Connection")]
    admin: bool,

    /// That server's data folder, if it is not the usual one
    #[arg(long, env = "LIFEBOARD_DATA", value_name = "DIR", help_heading = "Connection")]
    data: Option<PathBuf>,

    /// Print JSON, for errors too
    #[arg(long)]
    pub(super) json: bool,
}

impl ServerArguments {
    pub(super) fn link(&self) -> Result<BoardLink, Failure> {
        self.authorised(self.server.parse()?)
    }

    fn authorised(&self, mut link: BoardLink) -> Result<BoardLink, Failure> {
        let from_environment = |name| std::env::var(name).ok().filter(|token| !token.is_empty());
        link.token = if self.admin {
            let mut config = Config::default();
            config.data.clone_from(&self.data);
            let token = from_environment("LIFEBOARD_ADMIN_TOKEN")
                .or_else(|| lifeboard_server::stored_admin_token(&config));
            let token = token.ok_or(Failure::NoAdminToken)?;
            // A tunnel's service could read it, and it would grant nothing there.
            if Api::new(&link.without_token()).boards(false, &[])?.guest == Some(true) {
                return Err(Failure::AdminAsGuest(link.server()));
            }
            Some(token)
        } else {
            self.token.clone().or(link.token).or_else(|| from_environment("LIFEBOARD_TOKEN"))
        };
        Ok(link)
    }
}

#[derive(Args)]
#[command(about = None, long_about = None)]
pub(crate) struct BoardArguments {
    /// The board's name, or its link [default: main]
    board: Option<String>,

    #[command(flatten)]
    pub(super) connection: ServerArguments,
}

impl BoardArguments {
    pub(super) fn link(&self) -> Result<BoardLink, Failure> {
        match &self.board {
            None => self.connection.link(),
            Some(link) if link.contains([':', '/']) => self.connection.authorised(link.parse()?),
            Some(name) => Ok(self.connection.link()?.with_board(name)?),
        }
    }
}

#[derive(Args)]
#[command(about = None, long_about = None)]
pub(crate) struct Changes {
    /// What people see in place of the board's name, in any script
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Width and height, each from 1 to 65536. On a plane, those of the home area
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<(u32, u32)>,

    /// wall, wrap, none for an unbounded plane, tube, strip, shifted, klein, cross or sphere
    #[arg(long)]
    edges: Option<Edges>,

    /// A rule as Golly spells it, such as B2-a/S12, 345/2/4 or B3/S23:K40*,20, or a name such as WireWorld
    #[arg(long)]
    rule: Option<String>,

    /// One of Golly's .rule files, which becomes the rule
    #[arg(long, value_name = "FILE", value_parser = rule_file)]
    rule_file: Option<String>,

    /// Generations a second, or max
    #[arg(long, value_name = "N")]
    speed: Option<Speed>,

    /// The chance of a spark in each generation, from 0 to 1
    #[arg(long, value_name = "CHANCE", value_parser = share)]
    sparks: Option<f64>,

    /// What to do when a run ends: continue or pause
    #[arg(long, value_name = "ACTION")]
    on_end: Option<OnEnd>,

    /// What strangers may do: open (edit), watch or private
    #[arg(long)]
    access: Option<Access>,

    /// Whether guests find the board at a guest address
    #[arg(long, value_name = "true|false", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    shared: Option<bool>,
}

fn rule_file(path: &str) -> Result<String, ReadError> {
    Ok(pattern::to_text(&PatternFile::read(path.as_ref())?.bytes).into())
}

impl From<Changes> for Configure {
    fn from(
        Changes { title, size, edges, rule, rule_file, speed, sparks, on_end, access, shared }: Changes,
    ) -> Self {
        let mut changes = Self::new();
        (changes.width, changes.height) = size.unzip();
        changes.title = title;
        changes.edges = edges;
        changes.rule = rule;
        changes.rule_file = rule_file;
        changes.speed = speed;
        changes.sparks = sparks;
        changes.on_end = on_end;
        changes.access = access;
        changes.shared = shared;
        changes
    }
}

#[derive(Args)]
#[command(about = None, long_about = None)]
pub(crate) struct Region {
    /// Only this rectangle of the board
    #[arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true, value_parser = numbers::<4>)]
    area: Option<[i64; 4]>,
}

impl Region {
    pub(super) fn area(&self) -> Option<Area> {
        self.area.map(|[x, y, w, h]| Area::new(x, y, w, h))
    }
}

#[derive(Debug, thiserror::Error)]
pub(super) enum BadArgument {
    #[error("expected {0} whole numbers, with commas between")]
    Numbers(usize),
    #[error("expected a number from 0 to 1")]
    Share,
    #[error("expected a width and a height, such as 256x256")]
    Size,
}

pub(super) fn numbers<const N: usize>(text: &str) -> Result<[i64; N], BadArgument> {
    let numbers: Option<Vec<i64>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
    numbers.and_then(|all| all.try_into().ok()).ok_or(BadArgument::Numbers(N))
}

pub(super) fn share(text: &str) -> Result<f64, BadArgument> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or(BadArgument::Share)
}

fn size(text: &str) -> Result<(u32, u32), BadArgument> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let side = |text: &str| text.trim().parse().map_err(|_| BadArgument::Size);
    Ok((side(width)?, side(height)?))
}
