//! The command line: host or join, then open the window.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use lifeboard_server::Config;

use crate::app::StartOptions;
use crate::files::{Document, NewDocument, PATTERN_EXTENSIONS, PatternFile, ReadError};
use crate::net::{ApiError, Hosting, HostingError};
use crate::subcommands::{self, Subcommand};
use crate::text::words::player_name;
use crate::window::{Display, WindowError};

/// Play the Game of Life together. With no address, it hosts a board and opens a window on it.
#[derive(Parser)]
#[command(name = "lifeboard", version, after_help = EXAMPLES)]
struct Flags {
    /// A server to join (host, host:port or a board's link), or a file to open as a new board
    #[arg(value_name = "ADDRESS | FILE")]
    target: Option<PathBuf>,

    /// The name that other players see
    #[arg(long, env = "LIFEBOARD_NAME", value_parser = player_name)]
    name: Option<String>,

    #[command(flatten)]
    server: Config,

    #[command(subcommand)]
    subcommand: Option<Subcommand>,
}

const EXAMPLES: &str = "\
Examples:
  lifeboard                          Host your boards, where you left them
  lifeboard --listen 0.0.0.0:7878    Share it with the whole network
  lifeboard 192.168.1.20 --name Ada  Join someone else's
  lifeboard gun.rle                  Host, and open a pattern on a plane
  lifeboard census                   Count what is on a running board";

#[derive(Debug, thiserror::Error)]
enum LaunchError {
    #[error(transparent)]
    File(#[from] ReadError),
    #[error(transparent)]
    Server(#[from] HostingError),
    #[error(transparent)]
    Load(#[from] ApiError),
    #[error(transparent)]
    Signals(#[from] std::io::Error),
    #[error("{}", no_window(.0))]
    Window(#[from] WindowError),
}

fn no_window(error: &WindowError) -> String {
    match error {
        #[cfg(target_os = "linux")]
        WindowError::NoDisplay(cause) => format!("there is no display to open a window on ({cause})"),
        WindowError::Graphics => format!("cannot open a window: {error}"),
    }
}

/// Runs the `lifeboard` program, with this process's arguments.
pub fn main() -> ExitCode {
    #[cfg(windows)]
    crate::window::console::borrow();
    let mut flags = Flags::parse();
    if let Some(subcommand) = flags.subcommand.take() {
        return subcommands::run(subcommand, Flags::command());
    }
    match play(flags) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("lifeboard: {error}");
            #[cfg(windows)]
            crate::window::console::show_unread(&format!("{}.", crate::text::words::capitalised(error)));
            ExitCode::FAILURE
        }
    }
}

/// Whether a word that is no file was surely meant as one.
fn looks_like_a_file(path: &Path) -> bool {
    let text = path.to_string_lossy();
    let extension = path.extension().map(|extension| extension.to_string_lossy().to_lowercase());
    let is_pattern = extension.is_some_and(|extension| PATTERN_EXTENSIONS.contains(&extension.as_str()));
    !text.contains("://") && (is_pattern || path.is_absolute() || text.starts_with('.'))
}

fn play(Flags { target, name, server: config, .. }: Flags) -> Result<(), LaunchError> {
    lifeboard_server::fit_allocator(&config.limits);
    let is_file = |path: &PathBuf| (path.exists() && !path.is_dir()) || looks_like_a_file(path);
    let (file, address) = match target {
        Some(path) if is_file(&path) => (Some(Document::from(PatternFile::read(&path)?)), None),
        other => (None, other.map(|address| address.to_string_lossy().into_owned())),
    };
    let display = Display::find();
    let start = StartOptions { alias: name, keeps_tabs: !config.memory, ..StartOptions::default() };
    if let Some(address) = address {
        return Ok(display?.run(StartOptions { address, config: Some(config), ..start })?);
    }
    let hosting = Hosting::start(config.clone())?;
    let is_new_scene = file.is_none() && display.is_ok() && hosting.bring_to_life();
    let opened = match file.clone().map(|file| open(file, &hosting, &config)).transpose() {
        Ok(opened) => opened,
        // After a double click there is no terminal, so the window tries again and says what is wrong.
        Err(_) if display.is_ok() => None,
        Err(error) => return Err(error.into()),
    };
    let wait_for_signal = crate::signals::listen()?;
    hosting.announce();
    let has_opened = opened.is_some();
    // These flags speak of `main`.
    let is_for_main =
        config.main != Default::default() || !config.listen.ip().is_loopback() || config.tunnel.is_some();
    let start = StartOptions {
        address: hosting.local.link.to_string(),
        local: Some(hosting.local.clone()),
        resumes: !is_for_main && !hosting.made_main(),
        is_new_scene,
        unopened: file.filter(|_| !has_opened),
        opened,
        ..start
    };
    match display.and_then(|display| display.run(start)) {
        Err(cause) if hosting.local.is_ours() => {
            eprintln!("No window: {cause}. Still hosting; Ctrl-C stops.");
            wait_for_signal();
            Ok(())
        }
        other => Ok(other?),
    }
}

/// A file becomes a new board. Only a `main` that was made just now has nothing to lose, and takes a pattern itself.
fn open(document: Document, hosting: &Hosting, config: &Config) -> Result<NewDocument, ApiError> {
    let local = &hosting.local;
    let pattern = document.file().filter(|file| !file.is_archive() && file.as_rule().is_none());
    let opened = match pattern.filter(|_| hosting.made_main()) {
        Some(file) => {
            let ack =
                file.load(&local.link, None, config.main.edges.is_none() && config.main.preset.is_none())?;
            document.landed(local.link.clone(), None, ack)
        }
        None => {
            let opened = document.make_board(&local.link, local.is_public())?;
            if local.is_ours() && !config.listen.ip().is_loopback() {
                local.share_only(&opened.link)?;
            }
            eprintln!("The file is the board {}", opened.link);
            opened
        }
    };
    opened.warnings.iter().for_each(|warning| eprintln!("lifeboard: {warning}"));
    Ok(opened)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn the_flags_are_consistent() {
        Flags::command().debug_assert();
    }

    #[test]
    fn a_missing_file_is_not_taken_for_a_host() {
        let words =
            ["gun.RLE", "./gun", "a/b.mc.gz", "example.org", "host:7878/boards/a", "http://host/a.rle"];
        assert_eq!(
            words.map(|word| looks_like_a_file(Path::new(word))),
            [true, true, true, false, false, false]
        );
    }
}
