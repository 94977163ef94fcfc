mod reading;
mod writing;

use std::io::Write;

use super::*;
use crate::{Rect, Rng, naive};

const GLIDER: &str = ".O/..O/OOO";

/// One glider, in each format.
const GLIDERS: &[&str] = &[
    "#N Glider\n#C 滑翔机, планер\nx = 3, y = 3, rule = B3/S23\nbo$2bo$\n3o!\n",
    "bo$2bo$3o!",
    "!Name: Glider\n!\n.O\n..O\nOOO\n",
    "#Life 1.05\n#D A glider\n#N\n#P -1 -1\n.*\n..*\n***\n",
    "#Life 1.06\n1 1\n0 -1\n-1 1\n1 0\n0 1\n",
    "[M2] (example)\n#R B3/S23\n.*$..*$***$\n4 0 0 0 1\n",
    "xq4_456\n",
    "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#D A glider\n#L .A$..A$\n#L 3A\n",
    "! A glider\n4k2h@!\n.O\n2.O\n3O\n",
    ".#.\n..#\n###\n",
];

fn parsed(text: impl AsRef<[u8]>) -> Pattern {
    let text = text.as_ref();
    read(text, 10_000).unwrap_or_else(|error| panic!("{error}: {:?}", String::from_utf8_lossy(text)))
}

fn refusal(text: impl AsRef<[u8]>) -> PatternError {
    read(text.as_ref(), 10_000).unwrap_err()
}

fn drawn(rows: &str) -> Cells {
    let rows = (0..).zip(rows.split('/'));
    rows.flat_map(|(y, row)| row.match_indices('O').map(move |(x, _)| (x as i64, y))).collect()
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}
