//! A compact byte form of [`Cells`]. Stored boards use it, so it must never change.
//!
//! For each tile: its x and y (`i64`) and a `u64` with a bit per nonzero row. For each such row: a byte
//! with a bit per nonzero byte of the row, then those bytes. Numbers are little-endian.

use crate::geometry::{EMPTY_ROWS, set_bits};
use crate::{Cells, Rows, TileKey};

const FARTHEST_TILE: u64 = 1 << 54;

/// Bytes that [`Cells::pack`] did not write.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the packed cells are cut short or damaged")]
pub struct UnpackError;

pub(crate) fn pack_tile(key: TileKey, rows: &Rows, out: &mut Vec<u8>) {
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

impl Cells {
    /// The cells as compact bytes, in a form that every later version reads.
    pub fn pack(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.tiles().for_each(|(key, rows)| pack_tile(key, rows, &mut bytes));
        bytes
    }

    pub fn unpack(mut bytes: &[u8]) -> Result<Self, UnpackError> {
        let mut cells = Self::new();
        while !bytes.is_empty() {
            let (x, y) = (i64::from_le_bytes(take(&mut bytes)?), i64::from_le_bytes(take(&mut bytes)?));
            if x.unsigned_abs().max(y.unsigned_abs()) > FARTHEST_TILE {
                return Err(UnpackError);
            }
            let mut rows = EMPTY_ROWS;
            for row in set_bits(u64::from_le_bytes(take(&mut bytes)?)) {
                let [present] = take(&mut bytes)?;
                for index in set_bits(present.into()) {
                    let [byte] = take(&mut bytes)?;
                    rows[row] |= u64::from(byte) << (8 * index);
                }
            }
            cells.insert_tile(TileKey { x, y }, &rows);
        }
        Ok(cells)
    }
}
