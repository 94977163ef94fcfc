//! A compact byte form of [`Cells`]. Stored boards use it, so it must never change.
//!
//! For each tile: its x and y (`i64`) and a `u64` with a bit per nonzero row. For each such row: a byte
//! with a bit per nonzero byte of the row, then those bytes. Numbers are little-endian.
//!
//! A tile with states above 1 is followed by a record of the same form for each binary digit of its states less one
//! that any cell has. In place of x it has the lowest `i64`, and in place of y the digit's number, from 0.

use super::states::MAX_DIGITS;
use crate::geometry::{EMPTY_ROWS, set_bits};
use crate::{Cells, Rows, TileKey, TileStates};

const FARTHEST_TILE: u64 = 1 << 54;
const DIGIT_MARK: i64 = i64::MIN;

/// Bytes that [`Cells::pack`] did not write.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the packed cells are cut short or damaged")]
pub struct UnpackError;

pub(crate) fn pack_tile(key: TileKey, rows: &Rows, states: &TileStates, out: &mut Vec<u8>) {
    pack_plane(key, rows, out);
    for (digit, plane) in (0..).zip(states.within(rows).digits()) {
        pack_plane(TileKey { x: DIGIT_MARK, y: digit }, plane, out);
    }
}

fn pack_plane(key: TileKey, rows: &Rows, out: &mut Vec<u8>) {
    let present = rows.iter().enumerate().fold(0u64, |mask, (y, row)| mask | u64::from(*row != 0) << y);
    if present == 0 {
        return;
    }
    out.extend(key.x.to_le_bytes().into_iter().chain(key.y.to_le_bytes()).chain(present.to_le_bytes()));
    for y in set_bits(present) {
        // Branch-free: a zero byte is written, then overwritten by the next one.
        let (mut packed, mut length) = ([0u8; 10], 1);
        for (index, byte) in rows[y].to_le_bytes().into_iter().enumerate() {
            packed[0] |= u8::from(byte != 0) << index;
            packed[length] = byte;
            length += usize::from(byte != 0);
        }
        out.extend_from_slice(&packed[..length]);
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], UnpackError> {
    let (taken, rest) = bytes.split_first_chunk().ok_or(UnpackError)?;
    *bytes = rest;
    Ok(*taken)
}

/// One tile of packed cells. Skipping it costs far less than unpacking it.
#[derive(Clone, Copy)]
pub struct PackedTile<'a> {
    cells: Plane<'a>,
    /// Whole records.
    digits: &'a [u8],
}

impl<'a> PackedTile<'a> {
    fn take(bytes: &mut &'a [u8]) -> Result<Self, UnpackError> {
        let (cells, digits) = (Plane::take(bytes)?, *bytes);
        if cells.key.x.unsigned_abs().max(cells.key.y.unsigned_abs()) > FARTHEST_TILE {
            return Err(UnpackError);
        }
        while bytes.starts_with(&DIGIT_MARK.to_le_bytes()) {
            if !(0..MAX_DIGITS as i64).contains(&Plane::take(bytes)?.key.y) {
                return Err(UnpackError);
            }
        }
        Ok(Self { cells, digits: &digits[..digits.len() - bytes.len()] })
    }

    pub fn key(self) -> TileKey {
        self.cells.key
    }

    pub fn rows(self) -> Rows {
        self.cells.rows()
    }

    pub fn states(mut self) -> TileStates {
        let mut digits = Vec::new();
        while let Ok(plane) = Plane::take(&mut self.digits) {
            digits.resize(digits.len().max(plane.key.y as usize + 1), EMPTY_ROWS);
            digits[plane.key.y as usize] = plane.rows();
        }
        TileStates::from_digits(digits)
    }
}

#[derive(Clone, Copy)]
struct Plane<'a> {
    key: TileKey,
    present: u64,
    /// Whole: its length was checked against `present`.
    body: &'a [u8],
}

impl<'a> Plane<'a> {
    fn take(bytes: &mut &'a [u8]) -> Result<Self, UnpackError> {
        let (x, y) = (i64::from_le_bytes(take(bytes)?), i64::from_le_bytes(take(bytes)?));
        let present = u64::from_le_bytes(take(bytes)?);
        let mut length = 0;
        for _ in 0..present.count_ones() {
            length += usize::from(ROW_LENGTHS[usize::from(*bytes.get(length).ok_or(UnpackError)?)]);
        }
        let (body, rest) = bytes.split_at_checked(length).ok_or(UnpackError)?;
        *bytes = rest;
        Ok(Self { key: TileKey { x, y }, present, body })
    }

    fn rows(self) -> Rows {
        let (mut rows, mut body) = (EMPTY_ROWS, self.body.iter().copied());
        for row in set_bits(self.present) {
            for index in set_bits(body.next().unwrap_or(0).into()) {
                rows[row] |= u64::from(body.next().unwrap_or(0)) << (8 * index);
            }
        }
        rows
    }
}

/// A packed row's length, by its first byte.
static ROW_LENGTHS: [u8; 256] = {
    let (mut lengths, mut first) = ([0; 256], 0usize);
    while first < 256 {
        lengths[first] = 1 + first.count_ones() as u8;
        first += 1;
    }
    lengths
};

/// The tiles of [`Cells::pack`]'s bytes, one at a time. It ends after an error.
pub fn packed_tiles(mut bytes: &[u8]) -> impl Iterator<Item = Result<PackedTile<'_>, UnpackError>> {
    std::iter::from_fn(move || {
        let tile = (!bytes.is_empty()).then(|| PackedTile::take(&mut bytes))?;
        if tile.is_err() {
            bytes = &[];
        }
        Some(tile)
    })
}

impl Cells {
    /// No less than the length of [`Self::pack`], and quicker to find.
    pub fn packed_size_bound(&self) -> usize {
        let of_tile = |(key, rows): (TileKey, &Rows)| {
            (1 + self.states(key).digits().len()) * (24 + 9 * rows.iter().filter(|row| **row != 0).count())
        };
        self.tiles().map(of_tile).sum()
    }

    /// The cells as compact bytes, in a form that every later version reads.
    pub fn pack(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for (key, rows) in self.tiles() {
            pack_tile(key, rows, self.states(key), &mut bytes);
        }
        bytes
    }

    pub fn unpack(bytes: &[u8]) -> Result<Self, UnpackError> {
        let mut cells = Self::new();
        for tile in packed_tiles(bytes) {
            let tile = tile?;
            cells.set_tile(tile.key(), &tile.rows(), &tile.states());
        }
        Ok(cells)
    }
}
