//! The boards that a window has open.

use std::path::PathBuf;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::view::View;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Tab {
    /// With none it is this computer's, whatever port that has today.
    pub(crate) server: Option<String>,
    pub(crate) board: String,
    /// As last seen.
    pub(crate) title: String,
    /// The title that the app gave it, after a file or a game.
    pub(crate) given_title: Option<String>,
    /// Where it was opened from, or saved to.
    pub(crate) file: Option<PathBuf>,
    /// When that had last been written, by then.
    pub(crate) file_written: Option<SystemTime>,
    pub(crate) view: Option<View>,
    /// The moment at which it was opened, while it may only have been looked at.
    pub(crate) unchanged_since: Option<u64>,
    /// Its board has never answered, or has gone, so the tab closes when it is left.
    pub(crate) is_passing: bool,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct OpenTabs {
    pub(crate) tabs: Vec<Tab>,
    /// The index of the one on screen.
    pub(crate) current: usize,
}

impl Tab {
    /// JSON holds only text, so a path that is none is not kept.
    pub(crate) fn set_file(&mut self, file: Option<PathBuf>) {
        self.file = file.filter(|path| path.to_str().is_some());
        self.file_written = self.last_written();
    }

    /// Whether another program has written to its file since.
    pub(crate) fn has_file_changed(&self) -> bool {
        self.last_written() != self.file_written
    }

    fn last_written(&self) -> Option<SystemTime> {
        self.file.as_ref()?.metadata().ok()?.modified().ok()
    }
}

impl OpenTabs {
    pub(crate) fn current(&self) -> Option<&Tab> {
        self.tabs.get(self.current)
    }
}
