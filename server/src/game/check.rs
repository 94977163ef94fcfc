//! Checking what a command says before any of it is applied.

use lifeboard_engine::{Cells, Edges, Grid, Rect, Rule, Shape};
use lifeboard_protocol::command::{Configure, MAX_SEQUENCER};
use lifeboard_protocol::{Area, MAX_INTEGER, MAX_VIEW_SIDE, Refusal, Settings};

use super::Game;
use super::edit::{Physics, area_of, rect_of};
use crate::refuse::Refusable;

pub(super) fn share(field: &str, value: f64) -> Refusable<f64> {
    if (0.0..=1.0).contains(&value) {
        Ok(value)
    } else {
        Err(refusal!(Invalid, "{field}: expected a number from 0 to 1, not {value}"))
    }
}

pub(super) fn seed(seed: u64) -> Refusable<u64> {
    if seed <= MAX_INTEGER {
        Ok(seed)
    } else {
        Err(refusal!(Invalid, "seed: expected an integer below 2^53"))
    }
}

pub(super) fn coordinate(field: &str, value: i64) -> Refusable<i64> {
    if value.unsigned_abs() <= MAX_INTEGER {
        Ok(value)
    } else {
        Err(refusal!(Invalid, "{field}: expected an integer below 2^53 in size"))
    }
}

pub(super) fn rect(area: Area) -> Refusable<Rect> {
    [("x", area.x), ("y", area.y), ("w", area.w), ("h", area.h)]
        .into_iter()
        .try_for_each(|(field, value)| coordinate(field, value).map(drop))?;
    if area.w < 1 || area.h < 1 {
        return Err(refusal!(Invalid, "a rectangle's w and h must be at least 1, not {}x{}", area.w, area.h));
    }
    Ok(rect_of(area))
}

/// A rectangle that is small enough to be sent cell by cell.
pub(crate) fn view_rect(area: Area) -> Refusable<Rect> {
    if area.w.max(area.h) > MAX_VIEW_SIDE {
        return Err(refusal!(
            TooLarge,
            "a view is at most {MAX_VIEW_SIDE}x{MAX_VIEW_SIDE}, not {}x{}",
            area.w,
            area.h
        ));
    }
    rect(area)
}

pub(super) fn outside(x: i64, y: i64, shape: Shape) -> Refusal {
    refusal!(OutOfBounds, "cell ({x}, {y}) is outside the {}x{} board", shape.width(), shape.height())
}

/// The parts of the board that a rectangle covers: up to four where it wraps, or what a wall leaves of it.
pub(super) fn pieces(area: Area, shape: Shape) -> Refusable<Vec<Area>> {
    let (mut area, board) = (rect(area)?, shape.rect());
    let mut shifts = vec![(0, 0)];
    if shape.edges() == Edges::Wrap {
        area = Rect::new(
            area.x.rem_euclid(board.w),
            area.y.rem_euclid(board.h),
            area.w.min(board.w),
            area.h.min(board.h),
        );
        shifts.extend([(board.w, 0), (0, board.h), (board.w, board.h)]);
    }
    let shifted = shifts
        .into_iter()
        .map(|(dx, dy)| Rect { x: area.x - dx, y: area.y - dy, ..area }.intersection(board));
    let pieces: Vec<Area> = shifted.filter(|piece| !piece.is_empty()).map(area_of).collect();
    if pieces.is_empty() { Err(outside(area.x, area.y, shape)) } else { Ok(pieces) }
}

/// About how many tiles a random fill leaves life in.
pub(super) fn tiles_filled(area: Rect, density: f64) -> usize {
    let tiles = area.in_tiles();
    ((tiles.w * tiles.h) as f64 * (1.0 - (1.0 - density).powi(64 * 64))).ceil() as usize
}

/// The part of a `configure` that is about the world, for a board of this shape.
pub(super) fn physics(wanted: &Configure, shape: Shape) -> Refusable<Physics> {
    let (width, height) = (wanted.width.unwrap_or(shape.width()), wanted.height.unwrap_or(shape.height()));
    let shape = Shape::new(width, height, shape.edges()).map_err(|error| match width.min(height) {
        0 => refusal!(Invalid, "{error}"),
        _ => refusal!(TooLarge, "{error}"),
    })?;
    if let Some(Some(area)) = wanted.sequencer {
        let (area, (columns, rows)) = (rect(area)?, MAX_SEQUENCER);
        if area.intersection(shape.rect()) != area {
            return Err(refusal!(OutOfBounds, "the sequencer must lie inside the {width}x{height} board"));
        }
        if area.w > columns || area.h > rows {
            return Err(refusal!(
                TooLarge,
                "the sequencer is at most {columns}x{rows}, not {}x{}",
                area.w,
                area.h
            ));
        }
    }
    Ok(Physics {
        width: wanted.width,
        height: wanted.height,
        wraps: wanted.edges.map(|edges| edges == lifeboard_protocol::Edges::Wrap),
        rule: wanted
            .rule
            .as_deref()
            .map(str::parse::<Rule>)
            .transpose()
            .map_err(|error| refusal!(Invalid, "rule: {error}"))?,
        sparks: wanted.sparks.map(|sparks| share("sparks", sparks)).transpose()?,
        seed: wanted.seed.map(seed).transpose()?,
        colours: wanted.colours,
    })
}

/// Applies the rest of a `configure` that [`physics`] has passed.
pub(super) fn apply_other_settings(wanted: &Configure, settings: &mut Settings) {
    settings.speed = wanted.speed.unwrap_or(settings.speed);
    settings.on_end = wanted.on_end.unwrap_or(settings.on_end);
    settings.sequencer = wanted.sequencer.unwrap_or(settings.sequencer);
    settings.scale = wanted.scale.unwrap_or(settings.scale);
    settings.access = wanted.access.unwrap_or(settings.access);
    settings.theme = wanted.theme.unwrap_or(settings.theme);
}

pub(super) fn memory(bytes: usize, limit: usize) -> Refusable<()> {
    if bytes <= limit {
        return Ok(());
    }
    let (needed, limit) = (bytes.div_ceil(1 << 20), limit >> 20);
    Err(refusal!(
        TooLarge,
        "its cells would take {needed} MiB of memory, and this server allows a board {limit} MiB"
    ))
}

impl Game {
    /// The cell of the board that these coordinates mean.
    pub(crate) fn locate(&self, x: i64, y: i64) -> Refusable<(i64, i64)> {
        let shape = self.grid().shape();
        shape.locate(coordinate("x", x)?, coordinate("y", y)?).ok_or_else(|| outside(x, y, shape))
    }

    pub(super) fn max_tiles(&self) -> usize {
        self.max_cell_bytes / Grid::BYTES_PER_TILE
    }

    /// The cells of a `paint` or an `erase`, on the board.
    pub(super) fn check_cells(&self, points: &[[i64; 2]]) -> Refusable<Cells> {
        let mut cells = Cells::new();
        for [x, y] in points {
            let (x, y) = self.locate(*x, *y)?;
            cells.insert(x, y);
            self.check_board_of(cells.tile_count())?;
        }
        Ok(cells)
    }

    /// Whether a board of this many tiles fits in memory.
    pub(super) fn check_board_of(&self, tiles: usize) -> Refusable<()> {
        memory(tiles.saturating_mul(Grid::BYTES_PER_TILE), self.max_cell_bytes)
    }

    pub(super) fn check_room_for(&self, cells: &Cells) -> Refusable<()> {
        match cells.tiles().filter(|(key, _)| self.grid().tile(*key).is_none()).count() {
            0 => Ok(()),
            new_tiles => memory(self.grid().memory() + new_tiles * Grid::BYTES_PER_TILE, self.max_cell_bytes),
        }
    }

    /// Only cells that live count, so a board that outgrew its memory runs again once enough is erased.
    pub(crate) fn check_room_to_run(&mut self) -> Refusable<()> {
        if self.grid().memory() > self.max_cell_bytes {
            self.track.world.grid.shrink();
        }
        memory(self.grid().memory(), self.max_cell_bytes)
    }
}
