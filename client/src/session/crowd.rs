//! The other players: who they are, where they point, and what they say.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use lifeboard_engine::pattern;
use lifeboard_protocol::PlayerId;
use lifeboard_protocol::command::Draft;
use lifeboard_protocol::event::{Player, PlayerCursor, Players, Remark};

use super::keep_latest;
use crate::convert::to_rect;
use crate::tools::Sketch;

const MAX_LINES: usize = 200;
const MAX_CURSORS: usize = 256;
const MAX_DRAFT_TILES: usize = 1024;
/// About the time between two `presence` events, so a moving cursor never rests.
const GLIDE: Duration = Duration::from_millis(120);

pub(crate) struct Line {
    pub(crate) remark: Remark,
    /// Something that the player did, rather than said.
    pub(crate) is_activity: bool,
    pub(crate) at: Instant,
}

pub(crate) struct Pointer {
    from: [f64; 2],
    pub(crate) target: [f64; 2],
    since: Instant,
    pub(crate) draft: Option<Sketch>,
}

impl Pointer {
    pub(crate) fn position(&self, now: Instant) -> [f64; 2] {
        let share = now.duration_since(self.since).div_duration_f64(GLIDE).min(1.0);
        [0, 1].map(|axis| self.from[axis] + (self.target[axis] - self.from[axis]) * share)
    }

    pub(crate) fn is_gliding(&self, now: Instant) -> bool {
        self.from != self.target && now < self.since + GLIDE
    }
}

#[derive(Default)]
pub(crate) struct Crowd {
    pub(crate) count: u32,
    /// Those who are here.
    pub(crate) players: Vec<Player>,
    /// Everyone who has been here, as last asked.
    pub(crate) visitors: Vec<Player>,
    pub(crate) pointers: BTreeMap<PlayerId, Pointer>,
    pub(crate) lines: VecDeque<Line>,
    pub(crate) unread: usize,
}

impl Crowd {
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
            self.pointers.retain(|id, _| players.iter().any(|player| player.id == *id));
        }
        (self.count, self.players) = (count, players);
        changed
    }

    pub(super) fn move_pointer(&mut self, PlayerCursor { player, cursor, .. }: PlayerCursor, now: Instant) {
        let old = self.pointers.remove(&player);
        if let (Some(x), Some(y), true) = (cursor.x, cursor.y, self.pointers.len() < MAX_CURSORS) {
            let from = old.map_or([x, y], |old| old.position(now));
            let draft = cursor.draft.as_ref().and_then(sketch_of);
            self.pointers.insert(player, Pointer { from, target: [x, y], since: now, draft });
        }
    }

    pub(super) fn hear(&mut self, remark: Remark, is_activity: bool, at: Instant) {
        self.unread += usize::from(!is_activity);
        keep_latest(&mut self.lines, Line { remark, is_activity, at }, MAX_LINES);
    }
}

/// A draft is another player's word, so nothing about it is taken on trust.
fn sketch_of(draft: &Draft) -> Option<Sketch> {
    let area = to_rect(draft.area);
    let near = [area.x, area.y, area.w, area.h].iter().all(|number| number.unsigned_abs() <= 1 << 20);
    let read = |text: &String| pattern::read(text.as_bytes(), MAX_DRAFT_TILES).ok();
    let cells = draft.pattern.as_ref().and_then(read).map(|pattern| pattern.cells.normalized());
    near.then(|| Sketch {
        frame: cells.is_none().then_some(area),
        cells: Arc::new(cells.unwrap_or_default()),
        offset: (area.x, area.y),
        erases: draft.erase == Some(true),
        vacates: None,
    })
}
