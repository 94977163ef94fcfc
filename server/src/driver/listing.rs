//! What is known of a board from outside: enough to list it and to turn strangers away without loading it.

use std::sync::Arc;

use lifeboard_protocol::event::Stepping;
use lifeboard_protocol::http::BoardInfo;
use lifeboard_protocol::{Access, Refusal, Role, Settings, population_fields};
use parking_lot::Mutex;

use crate::access::{Credentials, GuestList, Roster, no_such_board, role_in_force};
use crate::format::{BoardRow, Digest, Maker, Table, from_json, stored_settings, upgrade_players};
use crate::game::query::queries::Preview;
use crate::refuse::Refusable;
use crate::room::{ListingChange, Stats};
use crate::store::{Store, StoreError};

#[derive(Default)]
struct Known {
    settings: Settings,
    guests: GuestList,
    maker: Maker,
    preview: Option<Preview>,
    stepping: Option<Stepping>,
    damage: Option<String>,
    /// It could not be read, for a reason that may pass.
    is_unread: bool,
}

pub(crate) struct Listing {
    pub name: String,
    pub stats: Arc<Stats>,
    known: Mutex<Known>,
}

impl Listing {
    pub(crate) fn new(name: String) -> Self {
        Self { name, stats: Arc::default(), known: Mutex::default() }
    }

    pub(crate) fn apply(&self, change: ListingChange) {
        let mut known = self.known.lock();
        match change {
            ListingChange::Settings(settings) => known.settings = settings,
            ListingChange::GuestList(guests) => known.guests = guests,
            ListingChange::Standing(key, standing) => known.guests.set_standing(key, standing),
            ListingChange::Preview(preview) => known.preview = Some(preview),
            ListingChange::Stepping(stepping) => known.stepping = stepping,
        }
    }

    /// Only a newer format is an error; other trouble is reported.
    pub(crate) fn read(&self, store: &dyn Store) -> Result<(), StoreError> {
        match self.reread(store, true) {
            Ok(()) => {}
            Err(newer @ StoreError::Newer { .. }) => return Err(newer),
            Err(error) => self.hide(&error, store),
        }
        Ok(())
    }

    /// After an error, what was known stays.
    pub(crate) fn reread(&self, store: &dyn Store, with_guests: bool) -> Result<(), StoreError> {
        let tables = [Table::Board, Table::Invites, Table::Players];
        let mut rows = store.open(&self.name)?.read(if with_guests { &tables } else { &tables[..1] })?;
        upgrade_players(&mut rows)?;
        let preview = rows.board_row(BoardRow::Preview).and_then(|preview| from_json(preview)).ok();
        let (settings, roster) =
            (stored_settings(&rows)?, with_guests.then(|| Roster::load(&rows)).transpose()?);
        let maker = rows.parse_or_default(BoardRow::Maker)?;
        let mut known = self.known.lock();
        known.settings = settings;
        known.maker = maker;
        known.preview = preview;
        if let Some(roster) = roster {
            known.guests = roster.guest_list();
        }
        Ok(())
    }

    /// For a board that cannot be read. It may have been private, so until that is known only the admin hears of it.
    pub(crate) fn hide(&self, error: &StoreError, store: &dyn Store) {
        let mut known = self.known.lock();
        known.settings.access = Access::Private;
        known.is_unread = matches!(error, StoreError::Unavailable(_));
        drop(known);
        self.report_unreadable(error, store);
    }

    #[cfg(feature = "cluster")]
    pub(crate) fn stepping(&self) -> Option<Stepping> {
        self.known.lock().stepping.clone()
    }

    /// Whether it is worth reading again.
    pub(crate) fn take_unread(&self) -> bool {
        std::mem::take(&mut self.known.lock().is_unread)
    }

    /// Logs why the board cannot be loaded, and returns what to tell those who ask for it.
    pub(super) fn report_unreadable(&self, error: &StoreError, store: &dyn Store) -> Refusal {
        if matches!(error, StoreError::Deleted) {
            return no_such_board(&self.name);
        }
        self.stats.storage_errors.add(1);
        if let StoreError::Unavailable(cause) = error {
            tracing::error!(board = self.name, "cannot be read: {cause}");
            return refusal!(Storage, "the board {:?} cannot be read just now: {cause}", self.name);
        }
        tracing::error!(
            board = self.name,
            "{} is damaged, and is kept as it is: {error}",
            store.place_of(&self.name)
        );
        self.known.lock().damage = Some(error.to_string());
        self.damage_refusal(&error.to_string())
    }

    fn damage_refusal(&self, damage: &str) -> Refusal {
        refusal!(Damaged, "the board {:?} is damaged ({damage}); its file is kept as it is", self.name)
    }

    pub(crate) fn check_not_damaged(&self) -> Refusable<()> {
        self.known.lock().damage.as_ref().map_or(Ok(()), |damage| Err(self.damage_refusal(damage)))
    }

    pub(super) fn maker(&self) -> Maker {
        self.known.lock().maker
    }

    pub(super) fn title(&self) -> Option<String> {
        self.known.lock().settings.title.clone()
    }

    pub(crate) fn is_running(&self) -> bool {
        self.known.lock().settings.running
    }

    /// The role of a caller who has these keys besides, for whichever boards; `None` if they may not come in.
    pub(crate) fn role_of(&self, caller: &Credentials, other_keys: &[Digest]) -> Option<Role> {
        let known = self.known.lock();
        let role = known.guests.role_of(caller, other_keys, known.settings.access_at(caller.arrival))?;
        Some(role_in_force(role, &known.settings))
    }

    pub(crate) fn is_known_to(&self, caller: &Credentials) -> bool {
        let known = self.known.lock();
        known.guests.knows(caller, known.settings.access_at(caller.arrival))
    }

    /// Its generation and population may be a couple of seconds old.
    pub(crate) fn info(&self, caller: &Credentials, role: Role, with_thumbnail: bool) -> BoardInfo {
        let known = self.known.lock();
        let preview = known.preview.as_ref();
        let (generation, population) =
            preview.map_or((0, 0), |preview| (preview.generation, preview.population));
        let (population, population_text) = population_fields(population);
        let (name, settings) = (self.name.clone(), known.settings.clone());
        let mut info =
            BoardInfo::new(name, settings, generation, population, self.stats.players.get() as u32, role);
        info.thumbnail = preview.filter(|_| with_thumbnail).map(|preview| preview.thumbnail.clone());
        info.population_text = population_text;
        info.damaged.clone_from(&known.damage);
        info.stepping.clone_from(&known.stepping);
        info.invited_as = known.guests.invited_as(caller);
        info.admin = caller.is_admin.then_some(true);
        info
    }
}
