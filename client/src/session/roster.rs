//! The other players: who they are, and where they point.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use lifeboard_engine::{Rect, Space, pattern};
use lifeboard_protocol::command::Draft;
use lifeboard_protocol::convert::rect_of;
use lifeboard_protocol::event::{Player, PlayerCursor, Players};
use lifeboard_protocol::{Area, MAX_INTEGER, PlayerId};

use crate::convert::viewable;
use crate::text::words;
use crate::tools::CellEdit;

const MAX_CURSORS: usize = 256;
const MAX_VIEWS: usize = 16_384;
const MAX_DRAFT_TILES: usize = 1024;
/// About the time between two `presence` events, so a moving cursor never rests.
const GLIDE: Duration = Duration::from_millis(120);

pub(crate) struct RemoteCursor {
    from: [f64; 2],
    pub(crate) target: [f64; 2],
    since: Instant,
    pub(crate) draft: Option<CellEdit>,
}

impl RemoteCursor {
    pub(crate) fn position(&self, now: Instant) -> [f64; 2] {
        let share = now.duration_since(self.since).div_duration_f64(GLIDE).min(1.0);
        [0, 1].map(|axis| self.from[axis] + (self.target[axis] - self.from[axis]) * share)
    }

    pub(crate) fn is_gliding(&self, now: Instant) -> bool {
        self.from != self.target && now < self.since + GLIDE
    }
}

#[derive(Default)]
pub(crate) struct Roster {
    /// How many are here. In a crowd, that is more than are listed.
    pub(crate) count: u32,
    /// Those who are here.
    pub(crate) players: Vec<Player>,
    /// Everyone who has been here, as last asked.
    pub(crate) visitors: Vec<Player>,
    pub(crate) cursors: BTreeMap<PlayerId, RemoteCursor>,
    views: BTreeMap<PlayerId, Rect>,
}

impl Roster {
    /// What is on a player's screen, if they have said.
    pub(crate) fn view_of(&self, player: PlayerId) -> Option<Rect> {
        self.views.get(&player).copied()
    }

    /// In a crowd that cannot be told.
    pub(crate) fn has_left(&self, id: PlayerId) -> bool {
        self.players.len() >= self.count as usize && self.players.iter().all(|player| player.id != id)
    }

    /// Those who are here, then those who have been.
    pub(crate) fn everyone(&self) -> impl Iterator<Item = &Player> {
        let is_unlisted = |visitor: &&Player| self.players.iter().all(|player| player.id != visitor.id);
        self.players.iter().chain(self.visitors.iter().filter(is_unlisted))
    }

    /// `Ada, Bo and Cy`.
    pub(crate) fn names_of(&self, players: &[PlayerId]) -> String {
        words::list(players.iter().map(|player| self.name_of(*player)))
    }

    /// How many others a change would affect, in words, if it would affect any.
    pub(crate) fn company(&self) -> Option<String> {
        let others = u64::from(self.count.saturating_sub(1));
        let verb = if others == 1 { "is" } else { "are" };
        (others > 0).then(|| format!("{} {verb} on this board.", words::count(others, "other player")))
    }

    pub(crate) fn name_of(&self, id: PlayerId) -> String {
        let player = self.players.iter().chain(&self.visitors).find(|player| player.id == id);
        let nameless = || if id == 0 { "a script".into() } else { format!("player {id}") };
        player.map_or_else(nameless, |player| player.name.clone())
    }

    /// Returns whether someone came or went.
    pub(super) fn set_players(&mut self, Players { count, mut players, .. }: Players) -> bool {
        players.retain(|player| player.online);
        let changed = !players.iter().map(|player| player.id).eq(self.players.iter().map(|player| player.id));
        if players.len() >= count as usize {
            self.cursors.retain(|id, _| players.iter().any(|player| player.id == *id));
        }
        self.count = count;
        self.players = players;
        changed
    }

    /// Returns what can be shown of it.
    pub(super) fn set_view(&mut self, player: PlayerId, view: Option<Area>) -> Option<Rect> {
        self.views.remove(&player);
        let view = view.map(|view| rect_of(view).intersection(viewable(Space::PLANE)));
        let view = view.filter(|view| !view.is_empty() && self.views.len() < MAX_VIEWS)?;
        self.views.insert(player, view);
        Some(view)
    }

    pub(super) fn move_cursor(&mut self, PlayerCursor { player, cursor, .. }: PlayerCursor, now: Instant) {
        self.set_view(player, cursor.view);
        let old = self.cursors.remove(&player);
        if let (Some(x), Some(y), true) = (cursor.x, cursor.y, self.cursors.len() < MAX_CURSORS) {
            let from = old.map_or([x, y], |old| old.position(now));
            let draft = cursor.draft.as_ref().and_then(edit_of);
            self.cursors.insert(player, RemoteCursor { from, target: [x, y], since: now, draft });
        }
    }
}

/// A draft is another player's word, so nothing about it is taken on trust.
fn edit_of(draft: &Draft) -> Option<CellEdit> {
    let area = rect_of(draft.area);
    let near = [area.x, area.y, area.w, area.h].iter().all(|number| number.unsigned_abs() <= MAX_INTEGER);
    let read = |text: &String| pattern::read(text.as_bytes(), MAX_DRAFT_TILES).ok();
    let cells = draft.pattern.as_ref().and_then(read).map(|pattern| pattern.cells.normalized());
    near.then(|| CellEdit {
        frame: cells.is_none().then_some(area),
        cells: Arc::new(cells.unwrap_or_default()),
        offset: (area.x, area.y),
        erases: draft.erase == Some(true),
        ..CellEdit::default()
    })
}
