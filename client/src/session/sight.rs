//! Asks the server for just what is on screen: cells when near, density when far, now or in the past.

use std::time::Duration;

use lifeboard_engine::{Cells, Rect};
use lifeboard_protocol::command::{MAX_OVERVIEW_BLOCKS, OverviewOf, Peek};
use lifeboard_protocol::{Board, Command, MAX_VIEW_SIDE, Settings};

use super::poll::Poll;
use super::{Asked, Session};
use crate::convert::{cells_in, covers, shape_of, to_area};
use crate::view::Density;

/// A board up to this size is followed whole.
const SMALL_BOARD_CELLS: i64 = 1024 * 1024;
/// With more cells than this on screen, densities are cheaper to send and look the same.
const MAX_DETAILED_CELLS: i64 = 2048 * 2048;
const MINIMAP_BLOCKS: u64 = 192;
/// The view while densities are shown. It still brings the generation and the population.
const PEEPHOLE: Rect = Rect { x: 0, y: 0, w: 1, h: 1 };

/// A past moment that this player alone is looking at.
pub(crate) struct Past {
    pub(crate) seq: u64,
    pub(crate) settings: Settings,
    pub(super) board: Board,
    pub(super) area: Rect,
}

#[derive(Default)]
pub(crate) struct Sight {
    /// The moment that the player wants to see, if not the present.
    pub(crate) moment: Option<u64>,
    pub(crate) past: Option<Past>,
    pub(crate) overview: Option<Density>,
    /// The whole board, and a number that changes whenever it does.
    pub(crate) minimap: Option<Density>,
    pub(crate) minimap_edition: u64,
    /// The view that the server has confirmed.
    pub(super) view: Rect,
    wanted: Rect,
    pub(super) view_poll: Poll<Rect>,
    pub(super) peek_poll: Poll<(u64, Rect)>,
    pub(super) overview_poll: Poll<(u64, Rect)>,
    pub(super) minimap_poll: Poll<u64>,
}

impl Sight {
    /// After a resize, nothing that was asked for covers the right cells.
    pub(super) fn start_over(&mut self) {
        (self.overview, self.minimap, self.wanted) = (None, None, Rect::default());
        self.view_poll.forget();
    }
}

fn size(area: Rect) -> i64 {
    area.w * area.h
}

fn is_detailed(visible: Rect) -> bool {
    size(visible) <= MAX_DETAILED_CELLS && visible.w.max(visible.h) <= MAX_VIEW_SIDE
}

/// A new view resends all of its cells, so the present one is kept for as long as it serves.
fn choose_view(current: Rect, visible: Rect, board: Rect) -> Rect {
    if size(board) <= SMALL_BOARD_CELLS && is_detailed(board) {
        return board;
    }
    if !is_detailed(visible) {
        return PEEPHOLE;
    }
    let margin = |side: i64| (side / 4).max(128).min((MAX_VIEW_SIDE - side) / 2);
    let (dx, dy) = (margin(visible.w), margin(visible.h));
    let roomy =
        Rect::new(visible.x - dx, visible.y - dy, visible.w + 2 * dx, visible.h + 2 * dy).intersection(board);
    let serves = !current.is_empty() && covers(current, visible) && size(current) <= 6 * size(roomy);
    if serves { current } else { roomy }
}

/// The finest block that an overview of `area` may have, however it is aligned.
fn overview_block(area: Rect) -> i64 {
    let mut blocks = (0..12).map(|power| 1 << power);
    blocks.find(|block| (area.w / block + 2) * (area.h / block + 2) <= MAX_OVERVIEW_BLOCKS).unwrap_or(4096)
}

impl Session {
    /// The settings of the moment on screen.
    pub(crate) fn shown_settings(&self) -> &Settings {
        self.sight.past.as_ref().map_or(&self.settings, |past| &past.settings)
    }

    /// The board on screen.
    pub(crate) fn shown_board(&self) -> &Board {
        self.sight.past.as_ref().map_or(&self.board, |past| &past.board)
    }

    fn known_area(&self) -> Rect {
        self.sight.past.as_ref().map_or(self.sight.view, |past| past.area)
    }

    /// Whether to draw `visible` from cells, rather than from densities.
    pub(crate) fn shows_cells(&self, visible: Rect) -> bool {
        is_detailed(visible) && (self.known_area() != PEEPHOLE || self.sight.minimap.is_none())
    }

    /// The shown board's cells in `area`, if all of them are at hand.
    pub(crate) fn known_cells(&self, area: Rect) -> Option<Cells> {
        covers(self.known_area(), area).then(|| cells_in(self.shown_board(), area))
    }

    /// Looks at a past moment, or at the present again.
    pub(crate) fn travel(&mut self, moment: Option<u64>) {
        self.sight.moment = moment;
        if moment.is_none() {
            self.sight.past = None;
            self.sight.peek_poll.forget();
        }
    }

    /// Call in each frame with the cells that are on screen.
    pub(crate) fn look(&mut self, visible: Rect, wants_minimap: bool) {
        if !self.is_online() {
            return;
        }
        let board = shape_of(self.shown_settings()).rect();
        let wanted = choose_view(self.sight.wanted, visible, board);
        self.sight.wanted = wanted;
        let moment = self.sight.moment;
        match moment {
            None if self.sight.view_poll.is_due(wanted, Duration::from_millis(80), &self.wake) => {
                self.ask(Asked::View(wanted), Command::View(to_area(wanted)));
            }
            Some(seq) if self.sight.peek_poll.is_due((seq, wanted), Duration::ZERO, &self.wake) => {
                self.ask(Asked::Peek(seq, wanted), Command::Peek(Peek::new(seq).area(to_area(wanted))));
            }
            _ => {}
        }

        let seq = moment.unwrap_or(self.board.seq());
        let overview_of = |block| {
            let mut overview = OverviewOf::new(block);
            overview.seq = moment;
            overview
        };
        let is_far = !is_detailed(visible);
        if is_far && self.sight.overview_poll.is_due((seq, visible), Duration::from_millis(100), &self.wake) {
            self.ask(
                Asked::Overview,
                Command::Overview(overview_of(overview_block(visible)).area(to_area(visible))),
            );
        } else if self.shows_cells(visible) {
            self.sight.overview = None;
            self.sight.overview_poll.forget();
        }
        let spacing = Duration::from_millis(if size(board) <= SMALL_BOARD_CELLS { 250 } else { 1000 });
        if (is_far || wants_minimap) && self.sight.minimap_poll.is_due(seq, spacing, &self.wake) {
            let block = (board.w.max(board.h) as u64).div_ceil(MINIMAP_BLOCKS).next_power_of_two();
            self.ask(Asked::Minimap, Command::Overview(overview_of(block as i64)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HUGE: Rect = Rect { x: 0, y: 0, w: 65_536, h: 65_536 };

    #[test]
    fn the_view_follows_the_screen_with_room_to_pan() {
        let screen = Rect::new(5000, 5000, 1280, 800);
        let view = choose_view(Rect::default(), screen, HUGE);
        assert!(covers(view, screen) && size(view) < 3 * size(screen));
        assert_eq!(choose_view(view, Rect { x: 5100, ..screen }, HUGE), view);
        assert_ne!(choose_view(view, Rect { x: 6000, ..screen }, HUGE), view);
        assert!(size(choose_view(view, Rect { w: 40, h: 25, ..screen }, HUGE)) < size(view) / 6);
        assert_eq!(choose_view(view, HUGE, HUGE), PEEPHOLE);
        assert_eq!(choose_view(view, Rect { w: 4090, h: 10, ..screen }, HUGE).w, MAX_VIEW_SIDE);
    }

    #[test]
    fn an_overview_is_as_fine_as_the_server_allows() {
        assert_eq!([HUGE, Rect::new(7, 7, 3000, 2000)].map(overview_block), [128, 4]);
    }
}
