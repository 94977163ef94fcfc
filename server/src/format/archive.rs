//! A board's rows as one file.
//!
//! After [`ARCHIVE_MAGIC`] come the rows' format, in four bytes, and then one gzip stream, whose checksum covers it all. In that,
//! each row is its table's place in [`TABLES`] in one byte, its id and its length in eight each, and its body. Numbers are
//! little-endian. A player's row is only their `Name`, in JSON.

use std::io::{self, Read, Write};

use bytes::Bytes;
use ciborium_ll::{Decoder, Header};
use flate2::Compression;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;
use lifeboard_engine::{Grid, packed_tiles, pattern};
use lifeboard_protocol::Refusal;
use lifeboard_protocol::http::ARCHIVE_MAGIC;

use super::encoding::Damage;
use super::rows::{FORMAT, StoredRows, Table};
use crate::budget::{Claim, Job};
use crate::refuse::Refusable;

/// As for any other upload.
pub(crate) const MAX_BYTES: usize = pattern::MAX_BYTES;
const MAX_UNPACKED_BYTES: usize = 1 << 30;
/// What keeping a row takes beside its body.
const BYTES_PER_ROW: usize = 128;
const FIRST_FORMAT: u32 = 3;
/// No invitation or receipt can be in one.
const TABLES: [Table; 5] = [Table::Board, Table::Players, Table::Records, Table::Checkpoints, Table::Journal];

pub(crate) fn damaged(cause: impl std::fmt::Display) -> Refusal {
    refusal!(Invalid, "the board's file is damaged or cut short: {cause}")
}

fn too_large() -> Refusal {
    let (packed, unpacked) = (MAX_BYTES >> 20, MAX_UNPACKED_BYTES >> 20);
    refusal!(TooLarge, "a board's file is at most {packed} MiB, and {unpacked} MiB when it is unpacked")
}

/// Rows go in by table, and then by id.
pub(crate) struct Writer<'a> {
    stream: GzEncoder<Vec<u8>>,
    unpacked_bytes: usize,
    job: &'a Job,
    claim: Claim,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(job: &'a Job) -> Refusable<Self> {
        let stream = GzEncoder::new([ARCHIVE_MAGIC, &FORMAT.to_le_bytes()].concat(), Compression::fast());
        Ok(Self { stream, unpacked_bytes: 0, job, claim: job.claim(0)? })
    }

    pub(crate) fn put(&mut self, table: Table, id: u64, body: &[u8]) -> Refusable<()> {
        self.job.check()?;
        self.job.grow(&mut self.claim, 2 * (self.stream.get_ref().len() + body.len()))?;
        self.unpacked_bytes += BYTES_PER_ROW + body.len();
        if self.unpacked_bytes > MAX_UNPACKED_BYTES || self.stream.get_ref().len() > MAX_BYTES {
            return Err(too_large());
        }
        let place = TABLES.iter().take_while(|other| **other != table).count() as u8;
        let parts = [&[place][..], &id.to_le_bytes(), &(body.len() as u64).to_le_bytes(), body];
        parts.into_iter().try_for_each(|part| self.stream.write_all(part)).map_err(damaged)
    }

    /// Whatever it gives can be read again.
    pub(crate) fn finish(self) -> Refusable<Bytes> {
        let file = self.stream.finish().map_err(damaged)?;
        if file.len() > MAX_BYTES { Err(too_large()) } else { Ok(self.claim.attach(file)) }
    }
}

/// The rows of a file that is whole, though they may make no sense. `claim` is grown to cover them.
pub(crate) fn read(file: &[u8], job: &Job, claim: &mut Claim) -> Refusable<StoredRows> {
    let Some((format, stream)) = file.strip_prefix(ARCHIVE_MAGIC).and_then(<[u8]>::split_first_chunk) else {
        return Err(refusal!(
            Invalid,
            "this is not a board's file: one ends in .lifeboard, and is saved with its history"
        ));
    };
    let mut rows = match u32::from_le_bytes(*format) {
        format @ FIRST_FORMAT..=FORMAT => StoredRows::new(format),
        ..FIRST_FORMAT => return Err(damaged("it names no format")),
        _ => {
            return Err(refusal!(
                Invalid,
                "the board's file is from a newer Lifeboard: update this one to open it"
            ));
        }
    };
    let (mut stream, mut bytes, mut last) = (GzDecoder::new(stream), 0usize, None);
    while let Some((table, id, length)) = read_heading(&mut stream).map_err(damaged)? {
        if last.replace((table, id)) >= Some((table, id)) {
            return Err(damaged("its rows are out of order"));
        }
        bytes = bytes.saturating_add(BYTES_PER_ROW).saturating_add(length.try_into().unwrap_or(usize::MAX));
        if bytes > MAX_UNPACKED_BYTES {
            return Err(damaged(too_large()));
        }
        job.grow(claim, bytes)?;
        let mut body = vec![0; length as usize];
        stream.read_exact(&mut body).map_err(damaged)?;
        rows.insert(table, id, body.into());
    }
    if stream.into_inner().is_empty() { Ok(rows) } else { Err(damaged("something follows its end")) }
}

/// A row's table, id and length; `None` at the end.
fn read_heading(stream: &mut impl Read) -> io::Result<Option<(Table, u64, u64)>> {
    let (mut place, mut id, mut length) = ([0], [0; 8], [0; 8]);
    if stream.read(&mut place)? == 0 {
        return Ok(None);
    }
    let table = TABLES.get(usize::from(place[0])).ok_or_else(|| io::Error::other("a row has no table"))?;
    stream.read_exact(&mut id)?;
    stream.read_exact(&mut length)?;
    Ok(Some((*table, u64::from_le_bytes(id), u64::from_le_bytes(length))))
}

/// The most that decoding a CBOR row can take. A stranger's may hold a tile in every 24 bytes.
pub(crate) fn memory_to_decode(mut row: &[u8]) -> Result<usize, Damage> {
    const PER_ITEM: usize = 128;
    const PER_BYTE_OF_TREE: usize = 17;
    const MOST_PLANES: usize = 9;
    let (mut memory, unreadable) = (0, || Damage("a row is not CBOR".into()));
    while !row.is_empty() {
        let header = Decoder::from(&mut row).pull().map_err(|_| unreadable())?;
        memory += PER_ITEM;
        if let Header::Bytes(length) | Header::Text(length) = header {
            let bytes = length.and_then(|length| row.split_off(..length)).ok_or_else(unreadable)?;
            let planes = packed_tiles(bytes)
                .flatten()
                .map(|tile| if tile.states().are_ones() { 1 } else { MOST_PLANES });
            memory += (PER_BYTE_OF_TREE * bytes.len()).max(Grid::BYTES_PER_TILE * planes.sum::<usize>());
        }
    }
    Ok(memory)
}
