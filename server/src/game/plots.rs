//! A grid of plots outside a match. Each plot is a lock, and so is the fence around them.

use lifeboard_engine::{Rect, Space};
use lifeboard_protocol::PlayerId;
use lifeboard_protocol::command::Plots;
use lifeboard_protocol::convert::{area_of, rect_of};
use lifeboard_protocol::event::{LockKind, LockedArea};

use super::check;
use super::game::Game;
use super::locks::MAX_LOCKS;
use crate::refuse::Refusable;

const MAX_PLOTS: u64 = 200;
/// Beyond where anything can be drawn, so that a board that grows stays fenced.
const FENCE_REACH: i64 = 1 << 51;

fn fence_around(grid: Rect) -> [Rect; 4] {
    let all = Rect::new(0, 0, 0, 0).grown(FENCE_REACH);
    [
        Rect { h: grid.y - all.y, ..all },
        Rect { y: grid.bottom(), h: all.bottom() - grid.bottom(), ..all },
        Rect { x: all.x, w: grid.x - all.x, ..grid },
        Rect { x: grid.right(), w: all.right() - grid.right(), ..grid },
    ]
}

pub(super) const BEYOND_THE_EDGE: &str =
    "Some plots now lie beyond the board's edge. A host can lay them out again, or take them away.";

impl Game {
    pub(super) fn has_plots_beyond(&self, space: Space) -> bool {
        let plots = self.locks.all().iter().filter(|lock| lock.is_plot());
        plots.flat_map(|plot| &plot.areas).any(|area| !space.rect().covers(rect_of(*area)))
    }

    pub(crate) fn lay_out_plots(&mut self, wanted: &Plots) -> Refusable<()> {
        let laid_out = match (wanted.columns, wanted.rows) {
            (None, None) => Vec::new(),
            (columns, rows) => self.grid_of(wanted, columns.unwrap_or(1), rows.unwrap_or(1))?,
        };
        let others = self.locks.all().iter().filter(|lock| lock.kind.is_none()).count();
        if others + laid_out.len() > MAX_LOCKS {
            return Err(refusal!(TooLarge, "a board has at most {MAX_LOCKS} locks, and each plot is one"));
        }
        for id in
            Vec::from_iter(self.locks.all().iter().filter(|lock| lock.kind.is_some()).map(|lock| lock.id))
        {
            self.locks.remove(id)?;
        }
        for (kind, areas) in laid_out {
            self.locks.add(areas.into_iter().map(area_of).collect(), Vec::new(), Some(kind), self.seq())?;
        }
        self.bulletin.announce(self.locks.event());
        Ok(())
    }

    fn grid_of(&self, wanted: &Plots, columns: u32, rows: u32) -> Refusable<Vec<(LockKind, Vec<Rect>)>> {
        let space = self.life().space();
        let grid = wanted.area.map_or(Ok(space.home()), check::rect)?;
        if !check::drawable(space).covers(grid) {
            return Err(refusal!(OutOfBounds, "area: the plots must lie inside the board"));
        } else if !(1..=MAX_PLOTS).contains(&(u64::from(columns) * u64::from(rows))) {
            return Err(refusal!(Invalid, "a grid has 1 to {MAX_PLOTS} plots, not {columns}x{rows}"));
        }
        let (columns, rows) = (i64::from(columns), i64::from(rows));
        let (w, h) = (grid.w / columns, grid.h / rows);
        if w.min(h) < 1 {
            return Err(refusal!(
                Invalid,
                "{columns}x{rows} plots do not fit in {}x{} cells",
                grid.w,
                grid.h
            ));
        }
        let confines = wanted.confine != Some(false);
        let kind = if confines { LockKind::Plot } else { LockKind::OpenPlot };
        let plot = |index| Rect::new(grid.x + index % columns * w, grid.y + index / columns * h, w, h);
        let fence = confines
            .then(|| (LockKind::Fence, fence_around(Rect { w: w * columns, h: h * rows, ..grid }).into()));
        Ok((0..columns * rows).map(|index| (kind, vec![plot(index)])).chain(fence).collect())
    }

    pub(crate) fn assign_plot(&mut self, id: u64, player: Option<PlayerId>) -> Refusable<()> {
        let plot = self.locks.all().iter().find(|lock| lock.id == id && lock.is_plot());
        let holders = plot.ok_or_else(|| refusal!(NotFound, "there is no plot {id}"))?.players.clone();
        if let Some(theirs) = player.and_then(|player| self.locks.plot_of(player)) {
            self.locks.set_players(theirs, holders);
        }
        self.locks.set_players(id, Vec::from_iter(player));
        self.bulletin.announce(self.locks.event());
        Ok(())
    }

    pub(crate) fn take_plot_from(&mut self, player: PlayerId) -> Refusable<()> {
        self.locks.plot_of(player).map_or(Ok(()), |id| self.assign_plot(id, None))
    }

    /// Gives a free plot to each of these who has none. Returns whether any got one.
    pub(crate) fn hand_out_plots(&mut self, players: impl IntoIterator<Item = PlayerId>) -> bool {
        let (mut has_changed, board) = (false, check::drawable(self.life().space()));
        // A match has a board of its own size for a while.
        let is_on_board = |lock: &LockedArea| lock.areas.iter().all(|area| board.covers(rect_of(*area)));
        let is_in_match = self.referee.current().is_some();
        for player in players {
            let is_free = |lock: &&LockedArea| {
                lock.is_plot() && lock.players.is_empty() && (is_in_match || is_on_board(lock))
            };
            let Some(free) = self.locks.all().iter().find(is_free) else { break };
            if self.locks.plot_of(player).is_none() {
                self.locks.set_players(free.id, vec![player]);
                has_changed = true;
            }
        }
        if has_changed {
            self.bulletin.announce(self.locks.event());
        }
        has_changed
    }
}
