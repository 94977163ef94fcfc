//! bgolly, from Debian's `golly`, as an oracle and a peer.

use std::path::Path;
use std::process::Command;

use lifeboard_engine::pattern::{self, Format, Pattern};
use lifeboard_engine::{Cells, Grid};

pub fn write_rle(pattern: &Pattern, path: &Path) {
    std::fs::write(path, pattern::write(pattern, Format::Rle, usize::MAX).unwrap()).unwrap();
}

/// Runs QuickLife on a file, printing nothing.
pub fn bgolly(file: &Path, flags: &[&str]) {
    let output = Command::new("bgolly").args(["-q", "-q", "-a", "QuickLife"]).args(flags).arg(file).output();
    assert!(output.expect("bgolly is installed").status.success());
}

/// The live cells that bgolly gives for this board, with its edges, after some generations. They count from the
/// corner of their bounding box, because bgolly's RLE has no position.
pub fn evolved_by_golly(grid: &Grid, generations: u64) -> Cells {
    let scratch = tempfile::tempdir().unwrap();
    let (start, end) = (scratch.path().join("start.rle"), scratch.path().join("end.rle"));
    write_rle(&Pattern::from_board(&grid.cells(), grid.shape(), grid.rule(), 0), &start);
    bgolly(&start, &["-m", &generations.to_string(), "-o", end.to_str().unwrap()]);
    pattern::read(&std::fs::read(end).unwrap(), usize::MAX).unwrap().cells.normalized()
}
