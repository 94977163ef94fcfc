//! All of a server's boards, by name.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use lifeboard_protocol::command::Invite;
use lifeboard_protocol::http::{Created, NewBoard};
use lifeboard_protocol::{Role, board_name};
use parking_lot::{Mutex, RwLock, RwLockReadGuard};

use super::context::{Context, since_1970};
use super::handle::RoomHandle;
use super::trash::{Deleted, Trash};
use crate::access::{Credentials, Roster, no_such_board, random_number};
use crate::budget::{Budget, Claim};
use crate::format::{Batch, BoardRow, Digest, Maker, Terms, to_json};
use crate::game::archive::{self, Arrived, Changes};
use crate::game::edit::preset;
use crate::game::query::queries;
use crate::game::saving::{Saver, Thoroughness};
use crate::game::{BoardLimits, Fork, Game};
use crate::refuse::Refusable;
use crate::room::{Chat, ListingChange, Loaded, Receipts};
use crate::store::{Store, StoreError};

/// Who makes a board, and the token that will make them its host.
pub(crate) struct Founder {
    pub maker: Maker,
    pub token: String,
}

/// Making or deleting a large board takes seconds. Meanwhile only its name is held, until this is dropped, so the
/// others need not wait.
struct HeldName<'a> {
    underway: &'a Mutex<BTreeSet<String>>,
    name: String,
}

impl Drop for HeldName<'_> {
    fn drop(&mut self) {
        self.underway.lock().remove(&self.name);
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Deletion {
    ToTrash,
    ForGood,
}

/// A board that is being made.
struct Made {
    game: Game,
    roster: Roster,
    /// Any that the game does not know to be unsaved.
    rows: Batch,
    /// It covers the rows.
    _claim: Option<Claim>,
}

pub(crate) struct Boards {
    pub trash: Trash,
    context: Arc<Context>,
    boards: RwLock<BTreeMap<String, Arc<RoomHandle>>>,
    underway: Mutex<BTreeSet<String>>,
    /// Other servers may change the store too. Then a board is listed and unlisted only as the store is seen to change.
    is_shared: bool,
    /// Read while a board is made or deleted, so that stopping waits for that.
    is_stopped: RwLock<bool>,
}

impl Boards {
    /// Finds the stored boards. None is loaded yet.
    pub(crate) fn open(context: Context) -> Result<Self, StoreError> {
        let (context, mut boards) = (Arc::new(context), BTreeMap::new());
        if let Some(store) = &context.store {
            for name in store.board_names()?.into_iter().filter(|name| board_name(name).as_ref() == Ok(name))
            {
                let board = RoomHandle::new(name.clone(), Arc::clone(&context));
                board.listing().read(&**store)?;
                board.holding().disk.note_measured(store.bytes_of(&name));
                boards.insert(name, Arc::new(board));
            }
        }
        Ok(Self { boards: boards.into(), is_shared: false, ..Self::shared(context) })
    }

    /// For a store that other servers may change too. Follow with [`Self::list`].
    pub(crate) fn shared(context: Arc<Context>) -> Self {
        let (boards, underway) = Default::default();
        Self {
            trash: Trash::new(Arc::clone(&context)),
            context,
            boards,
            underway,
            is_shared: true,
            is_stopped: false.into(),
        }
    }

    /// Does nothing once the server is stopping.
    pub(crate) fn list(&self, board: &Arc<RoomHandle>) {
        if !*self.is_stopped.read_recursive() {
            self.boards.write().insert(board.listing().name.clone(), Arc::clone(board));
        }
    }

    pub(crate) fn unlist(&self, name: &str) {
        if let Some(board) = self.boards.write().remove(name) {
            board.holding().give_back();
        }
    }

    /// The memory that a request's body is counted against.
    pub(crate) fn memory_of(&self, caller: Maker) -> Arc<Budget> {
        self.context.shares.of(caller).memory
    }

    /// Starts the boards that were running when the server last stopped.
    pub(crate) fn resume(&self) {
        for board in self.boards.read().values() {
            resume(board);
        }
    }

    /// Tries again to read a board that could not be read at the start.
    fn retry_reading(&self, board: &RoomHandle) {
        if let Some(store) = self.context.store.as_deref().filter(|_| board.listing().take_unread())
            && board.listing().read(store).is_ok()
        {
            resume(board);
        }
    }

    pub(crate) fn contains(&self, name: &str) -> bool {
        self.boards.read().contains_key(name)
    }

    /// A private board gives a stranger the same refusal as one that does not exist, and as quickly.
    pub(crate) fn find(&self, name: &str, caller: &Credentials) -> Refusable<Arc<RoomHandle>> {
        let name = name.to_ascii_lowercase();
        let board = self.boards.read().get(&name).cloned().inspect(|board| self.retry_reading(board));
        board.filter(|board| board.listing().is_known_to(caller)).ok_or_else(|| no_such_board(&name))
    }

    /// The boards that a caller may open, with their role on each. They may have keys to many.
    pub(crate) fn visible_to(&self, caller: &Credentials, keys: &[Digest]) -> Vec<(Arc<RoomHandle>, Role)> {
        let mut visible = Vec::new();
        for board in self.boards.read().values() {
            self.retry_reading(board);
            visible.extend(board.listing().role_of(caller, keys).map(|role| (Arc::clone(board), role)));
        }
        visible
    }

    fn hold(&self, name: &str) -> Option<HeldName<'_>> {
        self.underway
            .lock()
            .insert(name.into())
            .then(|| HeldName { underway: &self.underway, name: name.into() })
    }

    /// Holds a name that is free, and keeps the server from stopping.
    fn reserve(&self, name: &str) -> Refusable<(HeldName<'_>, RwLockReadGuard<'_, bool>)> {
        let name = board_name(name).map_err(|error| refusal!(Invalid, "{error}"))?;
        let is_stopped = self.is_stopped.read();
        if *is_stopped {
            return Err(refusal!(Busy, "the server is stopping"));
        }
        let held = self.hold(&name).filter(|_| !self.contains(&name));
        Ok((held.ok_or_else(|| refusal!(Exists, "the name {name:?} is taken"))?, is_stopped))
    }

    /// Blocks on the disk. The board's first invitation, a host's, is made only if it has a `maker`: the server's own
    /// board has none.
    pub(crate) fn create(
        &self,
        name: &str,
        wanted: &NewBoard,
        fork: Option<Fork>,
        founder: Option<Founder>,
    ) -> Refusable<Created> {
        self.add(name, founder, |limits| {
            let game = preset::create(wanted, fork, random_number(), limits)?;
            Ok(Made { game, roster: Roster::default(), rows: Batch::default(), _claim: None })
        })
    }

    /// Likewise.
    pub(crate) fn create_from_archive(
        &self,
        name: &str,
        file: &[u8],
        changes: Changes,
        founder: Founder,
    ) -> Refusable<Created> {
        self.add(name, Some(founder), |limits| {
            let Arrived { game, names, rows, claim } = archive::read(file, changes, limits)?;
            Ok(Made { game, roster: Roster::of_names(names), rows, _claim: Some(claim) })
        })
    }

    fn add(
        &self,
        name: &str,
        founder: Option<Founder>,
        make: impl FnOnce(BoardLimits) -> Refusable<Made>,
    ) -> Refusable<Created> {
        let (maker, token) = founder.map(|Founder { maker, token }| (maker, token)).unzip();
        let (held, _running) = self.reserve(name)?;
        let (name, holding) = (held.name.clone(), self.context.shares.holding(maker.unwrap_or_default()));
        holding.place.lock().resize(1)?;
        let Made { mut game, mut roster, mut rows, _claim } = make(self.context.limits_of(&holding))?;
        let (token, settings) = (token.unwrap_or_default(), game.settings().clone());
        if maker.is_some() {
            roster.invite(
                Digest::of(&token),
                Terms::of(&Invite::new(Role::Host).label("The board's maker".into()), since_1970())?,
            )?;
        }
        let (board, preview) =
            (RoomHandle::new(name.clone(), Arc::clone(&self.context)).with(holding), queries::preview(&game));
        board.listing().apply(ListingChange::Settings(settings.clone()));
        board.listing().apply(ListingChange::GuestList(roster.guest_list()));
        board.listing().apply(ListingChange::Preview(preview.clone()));
        if let Some(store) = &self.context.store {
            rows.merge(Saver::default().take_unsaved(&mut game, 0, Thoroughness::Final));
            rows.merge(roster.take_unsaved());
            rows.put_board_row(BoardRow::Preview, to_json(&preview));
            rows.put_board_row(BoardRow::Maker, to_json(&maker.unwrap_or_default()));
            drop(game);
            store_new(&**store, &board, rows)?;
            if !self.is_shared {
                resume(&board);
            }
        } else {
            board.start(Some(Loaded {
                game,
                roster,
                chat: Chat::default(),
                receipts: Receipts::default(),
                saver: None,
            }))?;
        }
        if !self.is_shared {
            self.list(&Arc::new(board));
        }
        tracing::info!(board = name, "created");
        Ok(Created::new(name, token, settings))
    }

    /// Blocks on the board's room and the disk. If the board cannot be deleted, it goes on as it was.
    pub(crate) fn delete(&self, board: &Arc<RoomHandle>, deletion: Deletion) -> Refusable<()> {
        let (name, is_stopped) = (&board.listing().name, self.is_stopped.read());
        if *is_stopped {
            return Err(refusal!(Busy, "the server is stopping"));
        }
        let held = self.hold(name);
        if held.is_none() || !self.boards.read().get(name).is_some_and(|listed| Arc::ptr_eq(listed, board)) {
            return Err(no_such_board(name));
        }
        let remove = |store: &dyn Store| match deletion {
            Deletion::ToTrash if board.listing().check_not_damaged().is_ok() => {
                store.rename(name, &Trash::stored_name(name))
            }
            _ => store.delete(name),
        };
        if let Some(store) = self.context.store.as_deref().filter(|_| self.is_shared) {
            remove(store).map_err(|error| match error {
                StoreError::InDoubt => {
                    refusal!(InDoubt, "{error}, so the board may or may not have been deleted")
                }
                _ => refusal!(Storage, "the board could not be deleted: {error}"),
            })?;
        } else {
            let farewell = board.close(Thoroughness::Changes)();
            if let Some(Err(error)) = self.context.store.as_deref().map(remove) {
                board.reopen();
                resume(board);
                return Err(refusal!(Storage, "the board's file could not be deleted: {error}"));
            }
            self.unlist(name);
            farewell.for_deletion();
        }
        tracing::info!(board = name, "deleted");
        self.trash.sweep();
        Ok(())
    }

    /// Blocks on the disk. It comes back whole, with its players and their links. Returns its name.
    pub(crate) fn undelete(&self, deleted: &Deleted, name: &str) -> Refusable<String> {
        let (held, _running) = self.reserve(name)?;
        let store = self.context.store.as_deref().ok_or_else(|| no_such_board(name))?;
        let holding = self.context.shares.holding(deleted.listing.maker());
        holding.place.lock().resize(1)?;
        holding.disk.need(deleted.bytes as usize)?;
        let unstored = |error| refusal!(Storage, "the board could not be brought back: {error}");
        store.rename(&deleted.listing.name, &held.name).map_err(unstored)?;
        if !self.is_shared {
            holding.disk.note_measured(deleted.bytes);
            holding.disk.need_nothing();
            let board = RoomHandle::new(held.name.clone(), Arc::clone(&self.context)).with(holding);
            board.listing().read(store).map_err(unstored)?;
            resume(&board);
            self.list(&Arc::new(board));
        }
        tracing::info!(board = held.name, "brought back");
        Ok(held.name.clone())
    }

    /// Saves and stops every board, all at once.
    pub(crate) fn stop(&self) {
        *self.is_stopped.write() = true;
        let closing: Vec<_> =
            self.boards.read().values().map(|board| board.close(Thoroughness::Final)).collect();
        for wait in closing {
            wait().for_shutdown();
        }
    }
}

fn store_new(store: &dyn Store, board: &RoomHandle, rows: Batch) -> Refusable<()> {
    let (name, disk) = (&board.listing().name, &board.holding().disk);
    disk.need(rows.bytes())?;
    store.create(name, &rows).map_err(|error| match error {
        StoreError::Taken(_) => refusal!(Exists, "{error}"),
        StoreError::InDoubt => refusal!(InDoubt, "{error}, so the board may or may not have been made"),
        _ => refusal!(Storage, "the board could not be stored: {error}"),
    })?;
    disk.note_measured(store.bytes_of(name));
    disk.need_nothing();
    Ok(())
}

/// Loads a stored board if it is meant to be running.
fn resume(board: &RoomHandle) {
    if board.listing().is_running()
        && let Err(refusal) = board.start(None)
    {
        tracing::error!(board = board.listing().name, "cannot be started: {refusal}");
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use lifeboard_protocol::ErrorCode;

    use super::*;
    use crate::config::{Config, Limits};
    use crate::store::BoardStore;

    /// Storing the board `slow` meets the barrier as it begins and before it ends.
    struct SlowStore(Arc<Barrier>);

    impl Store for SlowStore {
        fn board_names(&self) -> Result<Vec<String>, StoreError> {
            Ok(Vec::new())
        }

        fn open(&self, name: &str) -> Result<Box<dyn BoardStore>, StoreError> {
            panic!("{name} is paused, so it need not be opened")
        }

        fn create(&self, name: &str, _: &Batch) -> Result<(), StoreError> {
            if name == "slow" {
                self.0.wait();
                self.0.wait();
            }
            Ok(())
        }

        fn rename(&self, _: &str, _: &str) -> Result<(), StoreError> {
            Ok(())
        }

        fn delete(&self, _: &str) -> Result<(), StoreError> {
            Ok(())
        }

        fn bytes_of(&self, _: &str) -> u64 {
            0
        }

        fn place_of(&self, name: &str) -> String {
            name.into()
        }
    }

    #[test]
    fn a_board_that_takes_long_to_make_holds_its_name_and_its_place_and_nobody_up() {
        let (barrier, runtime) = (Arc::new(Barrier::new(2)), tokio::runtime::Runtime::new().unwrap());
        let limits = Limits { max_boards: 2, ..Config::default().limits };
        let mut context = Context::new(&limits, runtime.handle().clone(), runtime.handle().clone());
        context.store = Some(Arc::new(SlowStore(Arc::clone(&barrier))));
        let boards = Boards::open(context).unwrap();
        let create =
            |name| boards.create(name, &NewBoard::default(), None, None).err().map(|refusal| refusal.code);
        std::thread::scope(|scope| {
            let slow = scope.spawn(|| create("slow"));
            barrier.wait();
            let meanwhile = ["slow", "quick", "third"].map(create);
            let deletion = boards
                .find("quick", &Credentials::default())
                .and_then(|quick| boards.delete(&quick, Deletion::ToTrash));
            barrier.wait();
            assert_eq!(meanwhile, [Some(ErrorCode::Exists), None, Some(ErrorCode::Busy)]);
            assert!(deletion.is_ok() && slow.join().unwrap().is_none());
        });
    }
}
