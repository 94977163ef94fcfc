//! The secrets that make a player the same player on their next visit.

use std::fs::File;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::stored::{StoreError, Stored};

const MAX_WINDOWS: u32 = 64;
const MAX_REMEMBERED: usize = 1000;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Identity {
    /// The board's link.
    pub(crate) board: String,
    /// The `--name` that it was used with. Another name is another player.
    pub(crate) alias: Option<String>,
    pub(crate) key: Option<String>,
    /// The last token that the board accepted.
    pub(crate) token: Option<String>,
    /// The time of the last line of its chat that has been read.
    #[serde(default)]
    pub(crate) read_until: u64,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Known {
    /// Latest first.
    identities: Vec<Identity>,
}

/// Each open window locks a file of its own, so two windows on one computer are two players.
pub(crate) struct Identities {
    known: Stored<Known>,
    /// This window's number, among those that are open.
    pub(crate) slot: Option<u32>,
    _lock: Option<File>,
}

impl Identities {
    pub(crate) fn open(folder: Option<&Path>, problems: &mut Vec<StoreError>) -> Self {
        let claim = |folder: &Path| {
            std::fs::create_dir_all(folder).ok()?;
            (1..=MAX_WINDOWS).find_map(|slot| {
                let path = folder.join(format!("identities-{slot}.json"));
                let lock = File::create(path.with_extension("lock")).ok()?;
                lock.try_lock().ok().map(|()| (path, (slot, lock)))
            })
        };
        let (path, held) = folder.and_then(claim).unzip();
        let (slot, lock) = held.unzip();
        Self { known: Stored::open(path, problems), slot, _lock: lock }
    }

    /// Latest first.
    pub(crate) fn all(&self) -> impl Iterator<Item = &Identity> {
        self.known.value.identities.iter()
    }

    /// A blank identity if none is known.
    pub(crate) fn find(&self, board: String, alias: Option<String>) -> Identity {
        let known =
            self.known.value.identities.iter().find(|known| known.board == board && known.alias == alias);
        known.cloned().unwrap_or(Identity { board, alias, ..Identity::default() })
    }

    pub(crate) fn remember(&mut self, identity: Identity) -> Result<(), StoreError> {
        let identities = &mut self.known.value.identities;
        identities.retain(|known| (&known.board, &known.alias) != (&identity.board, &identity.alias));
        identities.insert(0, identity);
        identities.truncate(MAX_REMEMBERED);
        self.known.save()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_resumes_its_player_but_a_second_window_or_name_does_not() {
        let folder = tempfile::tempdir().unwrap();
        let open = || Identities::open(Some(folder.path()), &mut Vec::new());
        let mut first = open();
        first.remember(Identity { board: "b".into(), key: Some("k".into()), ..Identity::default() }).unwrap();
        assert_eq!(open().find("b".into(), None).key, None);
        drop(first);
        assert_eq!(open().find("b".into(), None).key.as_deref(), Some("k"));
        assert_eq!(open().find("b".into(), Some("Bo".into())).key, None);
    }
}
