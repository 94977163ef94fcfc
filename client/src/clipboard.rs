//! The system's clipboard, for any thread.

use std::sync::{Arc, Mutex, OnceLock, PoisonError, mpsc};
use std::time::Duration;

/// What a pipe holds. The window writes its text to one, and would wait for ever if it were the reader too.
const MAX_WINDOW_BYTES: usize = 64 << 10;
const WINDOW_PATIENCE: Duration = Duration::from_secs(5);

#[derive(Debug, thiserror::Error)]
pub(crate) enum ClipboardError {
    #[error("There is no text on the clipboard.")]
    NoText,
    #[error("The clipboard cannot be used: {0}")]
    Unusable(arboard::Error),
    #[error("On this desktop at most {} KiB can be copied. Save it as a file instead.", MAX_WINDOW_BYTES >> 10)]
    TooLong,
}

impl From<arboard::Error> for ClipboardError {
    fn from(error: arboard::Error) -> Self {
        match error {
            arboard::Error::ContentNotAvailable => Self::NoText,
            other => Self::Unusable(other),
        }
    }
}

/// Work for the window's thread. Some Wayland desktops let nothing but a window at the clipboard.
pub(crate) enum Errand {
    Set(String),
    Get(mpsc::SyncSender<Option<String>>),
}

#[derive(Clone, Default)]
pub(crate) struct Clipboard {
    /// It stays open because, on X11, copied text lasts only as long as its owner does.
    system: Arc<Mutex<Option<arboard::Clipboard>>>,
    window: Arc<OnceLock<mpsc::SyncSender<Errand>>>,
}

impl Clipboard {
    /// From now on, what the system refuses is left to the window.
    pub(crate) fn fall_back_on_window(&self) -> mpsc::Receiver<Errand> {
        let (sender, errands) = mpsc::sync_channel(0);
        self.window.get_or_init(|| sender);
        errands
    }

    pub(crate) fn set(&self, text: String) -> Result<(), ClipboardError> {
        match (self.with_system(|system| system.set_text(&text)), self.window.get()) {
            (Err(_), Some(_)) if text.len() > MAX_WINDOW_BYTES => Err(ClipboardError::TooLong),
            (Err(cause), Some(window)) => window.send(Errand::Set(text)).map_err(|_| cause.into()),
            (outcome, _) => Ok(outcome?),
        }
    }

    pub(crate) fn get(&self) -> Result<String, ClipboardError> {
        match (self.with_system(|system| system.get_text()), self.window.get()) {
            (Err(cause), Some(window)) => {
                let (reply, text) = mpsc::sync_channel(1);
                window.send(Errand::Get(reply)).map_err(|_| cause)?;
                let text = text.recv_timeout(WINDOW_PATIENCE).ok().flatten();
                text.filter(|text| !text.is_empty()).ok_or(ClipboardError::NoText)
            }
            (outcome, _) => Ok(outcome?),
        }
    }

    fn with_system<T>(
        &self,
        job: impl FnOnce(&mut arboard::Clipboard) -> Result<T, arboard::Error>,
    ) -> Result<T, arboard::Error> {
        // Unit tests leave the real clipboard alone.
        if cfg!(test) {
            return Err(arboard::Error::ClipboardNotSupported);
        }
        let mut slot = self.system.lock().unwrap_or_else(PoisonError::into_inner);
        let open = match slot.take() {
            Some(open) => open,
            None => arboard::Clipboard::new()?,
        };
        job(slot.insert(open))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_window_stands_in_for_a_system_that_refuses() {
        let clipboard = Clipboard::default();
        assert!(matches!(clipboard.set("3o!".into()), Err(ClipboardError::Unusable(_))));

        let errands = clipboard.fall_back_on_window();
        std::thread::spawn(move || {
            let mut held = None;
            for errand in errands {
                match errand {
                    Errand::Set(text) => held = Some(text),
                    Errand::Get(reply) => reply.send(held.clone()).unwrap(),
                }
            }
        });
        assert!(matches!(clipboard.get(), Err(ClipboardError::NoText)));
        clipboard.set("3o!".into()).unwrap();
        assert!(matches!(clipboard.set("o".repeat(MAX_WINDOW_BYTES + 1)), Err(ClipboardError::TooLong)));
        assert_eq!(clipboard.get().unwrap(), "3o!");
    }
}
