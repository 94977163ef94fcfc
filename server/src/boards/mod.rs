//! All of a server's boards, by name.

mod board;

use std::collections::BTreeMap;
use std::sync::Arc;

use lifeboard_protocol::event::CloseReason;
use lifeboard_protocol::http::{Created, NewBoard};
use lifeboard_protocol::{Role, Settings};
use parking_lot::{Mutex, RwLock};

use crate::Limits;
use crate::game::roster::{Credentials, Roster, no_such_board};
use crate::game::rows::{Single, Table, to_json};
use crate::game::{Budget, Game, World};
use crate::refuse::Refusable;
use crate::secret::{Digest, new_secret, random_number};
use crate::store::{Folder, StoreError};

pub(crate) use board::Board;

const MAX_NAME_BYTES: usize = 40;

/// What every board shares.
pub(crate) struct Context {
    pub limits: Limits,
    /// `None` on a server that keeps nothing.
    pub folder: Option<Folder>,
    pub runtime: tokio::runtime::Handle,
}

impl Context {
    pub(crate) fn budget(&self) -> Budget {
        let bytes = |mib: usize| mib.saturating_mul(1 << 20);
        Budget { cells: bytes(self.limits.max_board_mib), history: bytes(self.limits.history_mib) }
    }
}

pub(crate) struct Boards {
    context: Arc<Context>,
    boards: RwLock<BTreeMap<String, Arc<Board>>>,
    /// Held while a board is made or deleted. True once the server is stopping.
    stopped: Mutex<bool>,
}

/// Names are case-blind, because some file systems are.
fn check_name(name: &str) -> Refusable<String> {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    if is_plain && (1..=MAX_NAME_BYTES).contains(&name.len()) {
        return Ok(name.to_ascii_lowercase());
    }
    Err(refusal!(
        Invalid,
        "a board's name is 1 to {MAX_NAME_BYTES} letters, digits, hyphens and underscores, not {name:?}"
    ))
}

impl Boards {
    /// Finds the stored boards. None is loaded yet.
    pub(crate) fn open(context: Context) -> Result<Self, StoreError> {
        let context = Arc::new(context);
        let names = context.folder.as_ref().map_or(Ok(Vec::new()), Folder::board_names)?;
        let mut boards = BTreeMap::new();
        for name in names.into_iter().filter(|name| check_name(name).is_ok_and(|checked| checked == *name)) {
            let board = Board::new(name.clone(), Arc::clone(&context));
            board.read_summary()?;
            boards.insert(name, board);
        }
        Ok(Self { context, boards: RwLock::new(boards), stopped: Mutex::new(false) })
    }

    /// Starts the boards that were running when the server last stopped.
    pub(crate) fn resume(&self) {
        for board in self.boards.read().values().filter(|board| board.is_running()) {
            if let Err(refusal) = board.start(None) {
                tracing::error!(board = board.name, "cannot be started: {refusal}");
            }
        }
    }

    pub(crate) fn contains(&self, name: &str) -> bool {
        self.boards.read().contains_key(name)
    }

    /// A private board gives a stranger the same refusal as one that does not exist.
    pub(crate) fn find(&self, name: &str, caller: &Credentials) -> Refusable<Arc<Board>> {
        let name = name.to_ascii_lowercase();
        let board = self.boards.read().get(&name).cloned().ok_or_else(|| no_such_board(&name))?;
        board.retry_summary();
        board.check_visible(caller).map(|()| board)
    }

    /// The boards that a caller may know of, with their role on each.
    pub(crate) fn visible_to(&self, caller: &Credentials) -> Vec<(Arc<Board>, Role)> {
        self.boards
            .read()
            .values()
            .inspect(|board| board.retry_summary())
            .filter_map(|board| Some((Arc::clone(board), board.role_of(caller)?)))
            .collect()
    }

    /// Blocks on the disk. The board's first invitation, a host's, is made only if `with_host`.
    pub(crate) fn create(
        &self,
        name: &str,
        wanted: &NewBoard,
        fork: Option<(World, Settings)>,
        with_host: bool,
    ) -> Refusable<Created> {
        let name = check_name(name)?;
        let stopped = self.stopped.lock();
        let limit = self.context.limits.max_boards;
        if self.contains(&name) {
            return Err(refusal!(Exists, "the name {name:?} is taken"));
        } else if *stopped {
            return Err(refusal!(Busy, "the server is stopping"));
        } else if self.boards.read().len() >= limit {
            return Err(refusal!(Busy, "this server has its limit of {limit} boards: delete one first"));
        }
        let mut game = Game::create(wanted, fork, random_number(), self.context.budget())?;
        let (mut roster, token, settings) = (Roster::default(), new_secret(), game.settings().clone());
        if with_host {
            roster.invite(Digest::of(&token), Role::Host, crate::room::unix_time())?;
        }
        let (board, glance) = (Board::new(name.clone(), Arc::clone(&self.context)), game.glance());
        board.set_gate(&settings, Some(&roster.invites));
        board.set_glance(glance.clone());
        if let Some(folder) = &self.context.folder {
            let mut rows = game.take_unsaved(game.seq());
            rows.merge(roster.unsaved);
            rows.put(Table::Board, Single::Glance as u64, to_json(&glance));
            folder
                .create_board(&name, &rows)
                .map_err(|error| refusal!(Storage, "the board could not be stored: {error}"))?;
            if settings.running {
                board.start(None)?;
            }
        } else {
            board.start(Some((game, roster)))?;
        }
        self.boards.write().insert(name.clone(), board);
        tracing::info!(board = name, "created");
        Ok(Created::new(name, token, settings))
    }

    /// Blocks on the board's room and the disk.
    pub(crate) fn delete(&self, board: &Arc<Board>) -> Refusable<()> {
        let _one_at_a_time = self.stopped.lock();
        if !self.boards.read().get(&board.name).is_some_and(|listed| Arc::ptr_eq(listed, board)) {
            return Err(no_such_board(&board.name));
        }
        drop(board.close(CloseReason::Deleted).map(std::thread::JoinHandle::join));
        if let Some(folder) = &self.context.folder {
            folder
                .delete_board(&board.name)
                .map_err(|error| refusal!(Storage, "the board's file could not be deleted: {error}"))?;
        }
        self.boards.write().remove(&board.name);
        tracing::info!(board = board.name, "deleted");
        Ok(())
    }

    /// Saves and stops every board, all at once.
    pub(crate) fn stop(&self) {
        *self.stopped.lock() = true;
        let rooms: Vec<_> =
            self.boards.read().values().filter_map(|board| board.close(CloseReason::Shutdown)).collect();
        rooms.into_iter().for_each(|room| drop(room.join()));
    }
}
