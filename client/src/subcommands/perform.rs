//! What each subcommand asks of the server.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use lifeboard_engine::{library, pattern};
use lifeboard_protocol::command::{Census, Fill, Invite, Randomize, Step};
use lifeboard_protocol::http::{Fork, NewBoard};
use lifeboard_protocol::{Ack, Command, ErrorCode, Refusal};
use serde_json::json;
use ureq::http::Method;

use super::failure::Failure;
use super::report::{self, Report};
use super::subcommand::Subcommand;
use crate::files::PatternFile;
use crate::net::{Api, BoardLink};

pub(super) fn perform(subcommand: Subcommand, mut root: clap::Command) -> Result<Report, Failure> {
    Ok(match subcommand {
        Subcommand::List(connection) => {
            report::boards(Api::new(&connection.link()?).boards(false, &[])?.boards)
        }
        Subcommand::Create { board, preset, fork, before_guests, from, settings } => {
            let wanted = NewBoard {
                preset,
                fork: fork
                    .map(|board| Fork { before_guests: before_guests.then_some(true), ..Fork::new(board) }),
                settings: settings.into(),
                ..NewBoard::default()
            };
            let link = board.link()?;
            let created = match from {
                Some(file) => Api::new(&link).create_from(&read_pattern(&file)?, &wanted.settings)?,
                None => Api::new(&link).create(&wanted)?,
            };
            report::link(link.to_share(Some(&created.token)), json!(created))
        }
        Subcommand::Undelete { board, new_name } => {
            let link = board.link()?;
            report::status(&Api::new(&link).undelete(None, new_name.as_ref().unwrap_or(&link.board))?)
        }
        Subcommand::Delete { board, for_good } => {
            let link = board.link()?;
            Api::new(&link).delete(for_good)?;
            Report::new(format!("Deleted {}", link.board), json!({"deleted": link.board}))
        }
        Subcommand::Status(board) => report::status(&Api::new(&board.link()?).board()?),
        Subcommand::Bounds(board) => report::bounds(send(&board.link()?, Command::Bounds)?),
        Subcommand::Configure { board, settings } => {
            let link = board.link()?;
            send(&link, Command::Configure(settings.into()))?;
            report::status(&Api::new(&link).board()?)
        }
        Subcommand::Load { pattern, board, grow, bounded, unbounded } => {
            let mut query = Vec::from_iter(grow.then(|| ("grow", "true".into())));
            query.extend((bounded || unbounded).then(|| ("unbounded", unbounded.to_string())));
            report::pattern("Loaded", upload(&board.link()?, Method::PUT, &query, &pattern)?)
        }
        Subcommand::Place { pattern, board, at, mode, advance } => {
            let mut query: Vec<_> =
                ["x", "y"].into_iter().zip(at.iter().flatten().map(i64::to_string)).collect();
            query.extend(mode.map(|mode| ("mode", mode.to_string())));
            query.extend(advance.map(|generations| ("advance", generations.to_string())));
            report::pattern("Placed", upload(&board.link()?, Method::POST, &query, &pattern)?)
        }
        Subcommand::Export { board, file } => file.export(&board.link()?)?,
        Subcommand::Pause(board) => report::done("Paused", send(&board.link()?, Command::Pause)?),
        Subcommand::Resume(board) => report::done("Resumed", send(&board.link()?, Command::Resume)?),
        Subcommand::Step { board, count } => {
            let ack = send(&board.link()?, Command::Step(Step::new().count(count)))?;
            report::done(&format!("Stepped {}, and paused", ack.stepped.unwrap_or(count)), ack)
        }
        Subcommand::Clear(board) => report::done("Cleared", send(&board.link()?, Command::Clear)?),
        Subcommand::Reset(board) => report::done("Reset", send(&board.link()?, Command::Reset)?),
        Subcommand::Randomize { board, density, seed, symmetry, region } => {
            let symmetry = symmetry.map(|symmetry| symmetry.to_string());
            let (mut whole, part) =
                (Randomize::new().density(density), region.area().map(|area| Fill::new(area, density)));
            let command = match part {
                Some(mut part) => {
                    (part.seed, part.symmetry) = (seed, symmetry);
                    Command::Fill(part)
                }
                None => {
                    (whole.seed, whole.symmetry) = (seed, symmetry);
                    Command::Randomize(whole)
                }
            };
            report::done("Refilled", send(&board.link()?, command)?)
        }
        Subcommand::Identify { board, region } => {
            let mut wanted = Census::new();
            wanted.area = region.area();
            report::identity(send(&board.link()?, Command::Identify(wanted))?)
        }
        Subcommand::Census { board, region } => {
            let mut census = Census::new();
            census.area = region.area();
            report::census(send(&board.link()?, Command::Census(census))?)
        }
        Subcommand::Invite { board, role, label, uses, expires_in } => {
            let link = board.link()?;
            let mut invite = Invite::new(role);
            invite.label = label;
            invite.uses = uses;
            invite.expires_in = expires_in.map(Into::into);
            let ack = send(&link, Command::Invite(invite))?;
            report::link(as_others_reach_it(link).to_share(ack.token.as_deref()), json!(ack))
        }
        Subcommand::Send { message, board } => {
            // It goes as typed, so that commands newer than this program work too.
            let link = board.link()?;
            let route = ["boards", &link.board, "command"];
            let ack: serde_json::Value =
                Api::new(&link).json(Method::POST, &route, &[], message.as_bytes())?;
            Report::new(format!("{ack:#}"), ack)
        }
        Subcommand::Library { .. } => report::library(),
        Subcommand::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut root, "lifeboard", &mut script);
            Report::File(script)
        }
    })
}

/// A link to loopback is no use to a friend. Only the admin is told of another address, unless that is public.
fn as_others_reach_it(link: BoardLink) -> BoardLink {
    let Some(health) = link.is_loopback().then(|| Api::new(&link).health().ok()).flatten() else {
        return link;
    };
    let on_a_network = || {
        health
            .open_at
            .iter()
            .flatten()
            .find_map(|open| open.address.parse().ok())
            .map(BoardLink::on_the_network)
    };
    let server = health.public.as_ref().and_then(|public| public.url.parse().ok()).or_else(on_a_network);
    server.and_then(|server| server.with_board(&link.board).ok()).unwrap_or(link)
}

fn send(link: &BoardLink, command: Command) -> Result<Ack, Failure> {
    Ok(Api::new(link).command(command)?)
}

fn upload(link: &BoardLink, method: Method, query: &[(&str, String)], source: &Path) -> Result<Ack, Failure> {
    let file = PatternFile::at(source, read_pattern(source)?)
        .map_err(|error| Refusal::because(ErrorCode::BadPattern, error.to_string()))?;
    Ok(file.upload(&Api::new(link), &link.board, method, query)?)
}

fn read_pattern(source: &Path) -> Result<Vec<u8>, Failure> {
    let unreadable = |error| Failure::file("read", source, error);
    let reader: Box<dyn Read> = match (File::open(source), source.to_str().and_then(library::find)) {
        _ if source == "-" => Box::new(io::stdin()),
        (Ok(file), _) if !source.is_dir() => Box::new(file),
        (_, Some(entry)) if !source.is_file() => {
            let credited = pattern::write(&entry.pattern(), pattern::Format::Rle, pattern::MAX_BYTES);
            Box::new(io::Cursor::new(credited.unwrap_or_else(|_| entry.rle.into())))
        }
        (Err(error), _) if error.kind() == io::ErrorKind::NotFound => {
            return Err(unreadable(io::Error::other(
                "there is no such file, nor a pattern of that name in the library",
            )));
        }
        (file, _) => Box::new(file.map_err(unreadable)?),
    };
    let mut bytes = Vec::new();
    reader.take(pattern::MAX_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() > pattern::MAX_BYTES {
        return Err(
            Refusal::because(ErrorCode::TooLarge, pattern::PatternError::FileTooLarge.to_string()).into()
        );
    }
    Ok(bytes)
}
