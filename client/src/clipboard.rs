//! The system's clipboard, for any thread.

use std::io::{self, Write};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::Duration;

/// The program that holds the clipboard may never answer.
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Debug, thiserror::Error)]
pub(crate) enum ClipboardError {
    #[error("There is no text on the clipboard.")]
    NoText,
    #[error("The clipboard cannot be used: {0}")]
    Unusable(arboard::Error),
    #[error("On this desktop the clipboard needs the package wl-clipboard: {0}")]
    NoHelper(#[from] io::Error),
    #[error("The clipboard does not answer.")]
    Silent,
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
pub(crate) struct Clipboard(Arc<Mutex<Option<Access>>>);

impl Clipboard {
    pub(crate) fn set(&self, text: String) -> Result<(), ClipboardError> {
        self.with(move |access| match access {
            Access::Direct(system) => Ok(system.set_text(text)?),
            Access::WlClipboard => Ok(wl_copy(&text)?),
        })
    }

    pub(crate) fn get(&self) -> Result<String, ClipboardError> {
        let text = self.with(|access| match access {
            Access::Direct(system) => Ok(system.get_text()?),
            Access::WlClipboard => Ok(wl_paste()?),
        })?;
        if text.is_empty() { Err(ClipboardError::NoText) } else { Ok(text) }
    }

    fn with<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Access) -> Result<T, ClipboardError> + Send + 'static,
    ) -> Result<T, ClipboardError> {
        let mut slot = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut access = slot.take().map_or_else(Access::open, Ok)?;
        let (reply, answer) = mpsc::sync_channel(1);
        std::thread::spawn(move || drop(reply.send((job(&mut access), access))));
        let (outcome, access) = answer.recv_timeout(PATIENCE).map_err(|_| ClipboardError::Silent)?;
        *slot = Some(access);
        outcome
    }
}

enum Access {
    Direct(arboard::Clipboard),
    /// Some Wayland desktops give the clipboard only to a window, and miniquad's own can hang. These programs bring one.
    WlClipboard,
}

impl Access {
    fn open() -> Result<Self, ClipboardError> {
        // Unit tests leave the real clipboard alone.
        if cfg!(test) {
            return Err(arboard::Error::ClipboardNotSupported.into());
        }
        match arboard::Clipboard::new() {
            Err(_) if std::env::var_os("WAYLAND_DISPLAY").is_some() => Ok(Self::WlClipboard),
            opened => Ok(Self::Direct(opened?)),
        }
    }
}

fn wl_copy(text: &str) -> io::Result<()> {
    let mut command = Command::new("wl-copy");
    command.args(["--type", "text/plain"]).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut helper = command.spawn()?;
    let written = helper.stdin.take().map_or(Ok(()), |mut input| input.write_all(text.as_bytes()));
    if helper.wait()?.success() { written } else { Err(io::Error::other("wl-copy failed")) }
}

fn wl_paste() -> io::Result<String> {
    let output = Command::new("wl-paste").args(["--no-newline", "--type", "text"]).output()?;
    Ok(String::from_utf8_lossy(&output.stdout).into())
}
