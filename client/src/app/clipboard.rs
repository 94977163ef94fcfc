//! The system's clipboard.

use std::sync::{Arc, Mutex, PoisonError};

use lifeboard_engine::pattern::{self, PatternError};
use lifeboard_engine::{Cells, Rule};
use lifeboard_protocol::Command;
use lifeboard_protocol::command::Fill;

use super::jobs::Jobs;
use crate::action::{Action, BoardAction, ClipboardAction};
use crate::convert::{Unsupported, read_cells, rule_of, to_area, to_rle};
use crate::files::MAX_TILES;
use crate::session::Session;
use crate::words;

#[derive(Debug, thiserror::Error)]
enum ClipboardError {
    #[error("There is no text on the clipboard.")]
    NoText,
    #[error("The clipboard cannot be used: {0}")]
    Unusable(arboard::Error),
    #[error("That cannot be pasted: {0}")]
    NoPattern(PatternError),
    #[error(transparent)]
    Unwritable(PatternError),
    #[error(transparent)]
    Unsupported(#[from] Unsupported),
}

impl From<arboard::Error> for ClipboardError {
    fn from(error: arboard::Error) -> Self {
        match error {
            arboard::Error::ContentNotAvailable => Self::NoText,
            other => Self::Unusable(other),
        }
    }
}

/// It stays open because, on X11, copied text lasts only as long as its owner does.
#[derive(Clone, Default)]
pub(super) struct Clipboard(Arc<Mutex<Option<arboard::Clipboard>>>);

impl Clipboard {
    pub(super) fn perform(&self, action: ClipboardAction, session: &Session, jobs: &mut Jobs) {
        let clipboard = self.clone();
        let link = session.link().clone();
        let rule = rule_of(session.state().shown_settings());
        jobs.attempt(move |actions| -> Result<(), ClipboardError> {
            match action {
                ClipboardAction::CopyText(text, done) => {
                    clipboard.with(|open| open.set_text(text))?;
                    actions.info(done);
                }
                ClipboardAction::CopyTyped(text) => clipboard.with(|open| open.set_text(text))?,
                ClipboardAction::CopyCells { cells, then_clear: None } => {
                    clipboard.set_cells(&cells, rule?)?;
                    actions.info(format!("Copied {} as RLE.", words::count(cells.population(), "cell")));
                }
                ClipboardAction::CopyCells { cells, then_clear: Some(area) } => {
                    // Nothing is removed until it is safely on the clipboard.
                    clipboard.set_cells(&cells, rule?)?;
                    let clear = BoardAction::Send(Command::Fill(Fill::new(to_area(area), 0.0)));
                    actions.push(Action::IfOnBoard(link, Box::new(clear.into())));
                }
                ClipboardAction::Paste => {
                    let text = clipboard.with(|open| open.get_text())?;
                    let pattern =
                        read_cells(text.as_bytes(), MAX_TILES).map_err(ClipboardError::NoPattern)?;
                    actions.pick_up(pattern, "Pasted pattern");
                }
            }
            Ok(())
        });
    }

    fn set_cells(&self, cells: &Cells, rule: Rule) -> Result<(), ClipboardError> {
        let rle = to_rle(cells, Some(rule), pattern::MAX_BYTES).map_err(ClipboardError::Unwritable)?;
        Ok(self.with(|open| open.set_text(rle))?)
    }

    fn with<T>(
        &self,
        job: impl FnOnce(&mut arboard::Clipboard) -> Result<T, arboard::Error>,
    ) -> Result<T, arboard::Error> {
        // Unit tests leave the real clipboard alone.
        if cfg!(test) {
            return Err(arboard::Error::ClipboardNotSupported);
        }
        let mut slot = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let open = match slot.take() {
            Some(open) => open,
            None => arboard::Clipboard::new()?,
        };
        job(slot.insert(open))
    }
}
