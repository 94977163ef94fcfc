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

/// Where Debian keeps Golly's patterns.
pub const PATTERNS: &str = "/usr/share/golly/Patterns";

/// Files there, and their populations after 2 to a power generations.
pub const LEAPS: [(&str, u32, u64); 7] = [
    ("Life/Signal-Circuitry/Turing-Machine-3-state.rle", 16, 36_520),
    ("HashLife/metapixel-galaxy.mc.gz", 17, 6_416_346),
    ("HashLife/catacryst.mc", 20, 1_655_339),
    ("Life/Miscellaneous/twinprimes.rle", 17, 521_621),
    ("HashLife/demonoid-c512-hashlife-friendly.mc.gz", 17, 106_560),
    ("Life/Methuselahs/ark1.rle", 26, 29_912_608),
    ("Life/Breeders/breeder.lif", 30, 1_501_200_785_119_337),
];

/// A file at a generation, by bgolly's HashLife and as a macrocell file. `None` if that cannot run it.
pub fn leap_with_golly(file: &Path, generation: u64) -> Option<String> {
    let scratch = tempfile::tempdir().unwrap();
    let (end, mut golly) = (scratch.path().join("end.mc"), Command::new("bgolly"));
    golly.args(["-q", "-q", "-a", "HashLife", "-m", &generation.to_string(), "-i", "1024", "-o"]);
    golly.args([&end, file]).output().expect("bgolly is installed");
    std::fs::read_to_string(end).ok()
}
