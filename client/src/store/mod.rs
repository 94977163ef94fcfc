//! What the app remembers between runs, as versioned JSON files in the player's configuration folder.

#[cfg(test)]
mod compatibility;
mod identities;
mod preferences;
mod stamps;
mod stored;
mod tabs;

use std::path::PathBuf;

pub(crate) use identities::{Identities, Identity};
pub(crate) use preferences::{Preference, Preferences};
pub(crate) use stamps::{OwnStamp, Stamps};
pub(crate) use stored::{StoreError, Stored, write_document};
pub(crate) use tabs::{OpenTabs, Tab};

pub(crate) fn default_folder() -> Option<PathBuf> {
    directories::BaseDirs::new().map(|dirs| dirs.config_dir().join("lifeboard"))
}
