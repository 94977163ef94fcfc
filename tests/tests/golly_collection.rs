//! Golly's own patterns run here as they do there.

use std::path::{Path, PathBuf};

use lifeboard_engine::Tree;
use lifeboard_engine::pattern::{self, PatternError};
use lifeboard_tests::TestServer;
use lifeboard_tests::golly::{LEAPS, PATTERNS, leap_with_golly};
use serde_json::json;

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).expect("golly is installed").map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

/// With the corner of its bounds at the origin: Golly centres a file with no position differently.
fn shape_of(file: &[u8]) -> Tree {
    let pattern = pattern::read_for_plane(file, usize::MAX >> 16).unwrap();
    let tree = pattern.tree.unwrap_or_else(|| Tree::from(&pattern.cells));
    let corner = tree.bounds().unwrap_or_default();
    tree.translated(-corner.x, -corner.y, usize::MAX).unwrap()
}

/// Whether Golly takes a file for a rule of birth and survival counts without B0, on a board with no bounds.
fn is_plain_life(macrocell: &str) -> bool {
    let rule = macrocell.lines().find_map(|line| line.strip_prefix("#R ")).unwrap_or("B3/S23");
    let counts = rule.strip_prefix('B').and_then(|rule| rule.split_once("/S"));
    counts.is_some_and(|(birth, survival)| {
        !birth.contains('0') && [birth, survival].concat().bytes().all(|digit| digit.is_ascii_digit())
    })
}

#[test]
#[ignore = "needs Golly"]
fn every_two_state_pattern_with_no_bounds_agrees_after_1024_generations() {
    let server = TestServer::start(&[]);
    let (mut client, mut compared) = (server.join_at("/ws?encoding=packed"), 0);
    for path in ["Life", "HashLife"].iter().flat_map(|folder| files_in(&Path::new(PATTERNS).join(folder))) {
        let file = std::fs::read(&path).unwrap();
        let ours = pattern::read_for_plane(&file, usize::MAX >> 16);
        let is_script =
            path.extension().is_some_and(|ending| ending == "lua" || ending == "py" || ending == "zip");
        if is_script || !leap_with_golly(&path, 0).is_some_and(|start| is_plain_life(&start)) {
            continue;
        }
        let start = ours.map(|pattern| pattern.generation.unwrap_or(0));
        let start = start.unwrap_or_else(|error: PatternError| panic!("{}: {error}", path.display()));
        let loaded = server.request("PUT", "/boards/main/pattern?unbounded=true", &[], file);
        assert_eq!(loaded.status, 200, "{}: {}", path.display(), loaded.text());
        client.step(1_024);
        let (here, there) =
            (server.get("/boards/main/pattern?format=mc").body, leap_with_golly(&path, start + 1_024));
        assert_eq!(shape_of(&here), shape_of(there.unwrap().as_bytes()), "{}", path.display());
        compared += 1;
    }
    println!("{compared} files agree");
    assert!(compared > 120, "only {compared} files were compared");
}

#[test]
#[ignore = "needs Golly"]
fn the_known_leaps_reach_their_populations() {
    let server = TestServer::start_stored(&["--preset", "plane"]);
    let mut client = server.join();
    for (name, exponent, population) in LEAPS {
        let file = std::fs::read(Path::new(PATTERNS).join(name)).unwrap();
        assert_eq!(server.request("PUT", "/boards/main/pattern", &[], file).status, 200);
        client.ok(json!({"type": "step", "count": 1u64 << exponent}));
        assert_eq!(client.replica.board().population(), population, "{name}");
    }
}
