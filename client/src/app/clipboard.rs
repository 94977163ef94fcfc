//! Copying and pasting.

use lifeboard_engine::Rule;
use lifeboard_engine::pattern::{self, PatternError};
use lifeboard_protocol::Command;
use lifeboard_protocol::command::Fill;
use lifeboard_protocol::convert::{Unsupported, area_of, rule_of};

use super::files;
use super::jobs::Jobs;
use crate::action::{Action, BoardAction, ClipboardAction};
use crate::clipboard::{Clipboard, ClipboardError};
use crate::files::{MAX_TILES, PatternFile, ReadError};
use crate::session::Session;
use crate::text::words;
use crate::tools::Stamp;

const PASTED: &str = "Pasted pattern";

#[derive(Debug, thiserror::Error)]
enum CopyError {
    #[error(transparent)]
    Unreadable(#[from] ReadError),
    #[error(transparent)]
    Clipboard(#[from] ClipboardError),
    #[error("That cannot be pasted: {0}")]
    NoPattern(PatternError),
    #[error(transparent)]
    Unwritable(PatternError),
    #[error(transparent)]
    Unsupported(#[from] Unsupported),
}

pub(super) fn perform(action: ClipboardAction, clipboard: &Clipboard, session: &Session, jobs: &mut Jobs) {
    let clipboard = clipboard.clone();
    let link = session.link.clone();
    let rule = rule_of(session.state.shown_settings());
    jobs.attempt(move |actions| -> Result<(), CopyError> {
        match action {
            ClipboardAction::CopyText(text, done) => {
                clipboard.set(text)?;
                actions.info(done);
            }
            ClipboardAction::CopyTyped(text) => clipboard.set(text)?,
            ClipboardAction::CopyCells { stamp, then_clear: None } => {
                copy_cells(&clipboard, &stamp, &rule?)?;
                actions.info(format!("Copied {} as RLE.", words::count(stamp.cells.population(), "cell")));
            }
            ClipboardAction::CopyCells { stamp, then_clear: Some(area) } => {
                // Nothing is removed until it is safely on the clipboard.
                copy_cells(&clipboard, &stamp, &rule?)?;
                let mut clear = Fill::new(area_of(area), 0.0);
                clear.erase_annotations = (!stamp.annotations.is_empty()).then_some(true);
                let clear = BoardAction::Send(Command::Fill(clear));
                actions.push(Action::IfOnBoard(link, Box::new(clear.into())));
            }
            ClipboardAction::Paste => {
                let file = PatternFile::pasted(PASTED, clipboard.get()?.into());
                match file.cells(MAX_TILES, &rule.unwrap_or_default()) {
                    Err(PatternError::OnlyARule) => files::open(file, actions)?,
                    pattern => actions.pick_up(pattern.map_err(CopyError::NoPattern)?, file),
                }
            }
            ClipboardAction::Open => {
                let file = PatternFile::pasted(PASTED, clipboard.get()?.into());
                let name = file.cells(MAX_TILES, &Rule::LIFE).ok().and_then(|pattern| pattern.name);
                files::open(PatternFile { name: name.unwrap_or(file.name), ..file }, actions)?
            }
        }
        Ok(())
    });
}

fn copy_cells(clipboard: &Clipboard, stamp: &Stamp, rule: &Rule) -> Result<(), CopyError> {
    let rle = stamp.to_rle(rule, pattern::MAX_BYTES).map_err(CopyError::Unwritable)?;
    Ok(clipboard.set(rle)?)
}
