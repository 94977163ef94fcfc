//! What each release stored must open whole in every later one.
//!
//! Never edit a release's `app` folder: add one for a new release, holding these same values.

use std::fs;
use std::path::Path;

use super::*;
use crate::view::Colours;
use crate::view::View;

fn preferences() -> Preferences {
    Preferences {
        is_first_run: false,
        forecast_length: 64,
        snapping: true,
        folder: None,
        tunnel: None,
        name: Some("Adá Lovelace".into()),
        colours: Some(Colours { live: [250, 240, 10], dead: [1, 2, 3], wall: [90, 80, 70] }),
        cell_size: Some(12.5),
        window_size: [1024, 700],
        frame_cap: 144,
        volume: 0.25,
        muted: true,
        grid: false,
        owner_colours: false,
        forecast: false,
        recent_servers: vec!["192.168.1.20:7878".into(), "https://example.org/life".into()],
    }
}

fn stamps() -> Vec<OwnStamp> {
    let stamp = |name: &str, rle: &str| OwnStamp { name: name.into(), rle: rle.into() };
    vec![
        stamp("My \"glider\"", "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"),
        stamp("Replicator", "x = 5, y = 5, rule = B36/S23\n2b3o$bo2bo$o3bo$o2bo$3o!\n"),
    ]
}

fn identities() -> [Identity; 2] {
    let identity = |board: &str, alias: Option<&str>, key: &str, token: Option<&str>| Identity {
        board: board.into(),
        alias: alias.map(Into::into),
        key: Some(key.into()),
        token: token.map(Into::into),
        read_until: Default::default(),
    };
    [
        identity("https://example.org/life/boards/den", Some("Bo"), "key-of-bo", Some("an-invitation")),
        identity("http://192.168.1.20:7878/boards/main", None, "key-of-ada", None),
    ]
}

#[test]
fn each_releases_files_open_whole() {
    let releases = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/compatibility");
    let folders = fs::read_dir(releases).unwrap().map(|release| release.unwrap().path().join("app"));
    let folders: Vec<_> = folders.filter(|folder| folder.exists()).collect();
    assert!(!folders.is_empty());
    for folder in folders {
        let copy = tempfile::tempdir().unwrap();
        for file in fs::read_dir(folder).unwrap().map(Result::unwrap) {
            fs::copy(file.path(), copy.path().join(file.file_name())).unwrap();
        }
        let mut problems = Vec::new();
        let kept: Stored<Preferences> =
            Stored::open(Some(copy.path().join("preferences.json")), &mut problems);
        assert_eq!(kept.value, preferences());
        let kept: Stored<Stamps> = Stored::open(Some(copy.path().join("stamps.json")), &mut problems);
        assert_eq!(kept.value.stamps, stamps());
        let kept = Identities::open(Some(copy.path()), &mut problems);
        for identity in identities() {
            assert!(kept.find(identity.board.clone(), identity.alias.clone()) == identity);
        }
        assert!(problems.is_empty());
    }
}

#[test]
fn a_windows_tabs_open_whole() {
    let (copy, mut problems) = (tempfile::tempdir().unwrap(), Vec::new());
    let file = copy.path().join("tabs-1.json");
    fs::write(&file, include_str!("../../../tests/compatibility/0.2.0/tabs-1.json")).unwrap();
    let kept: Stored<super::OpenTabs> = Stored::open(Some(file), &mut problems);
    let [main, acorn, den] = &kept.value.tabs[..] else { panic!("there are three") };
    assert_eq!((main.board.as_str(), main.view, kept.value.current), ("main", Some(View::CloseUp), 1));
    assert_eq!(acorn.view, Some(View::At { cell: (-40, 1 << 40), fraction: [0.25, 0.5], scale: 8.0 }));
    assert_eq!(
        (acorn.file.as_deref(), acorn.unchanged_since),
        (Some(Path::new("/patterns/acorn.lif")), Some(1))
    );
    assert_eq!((den.server.as_deref(), den.title.as_str()), (Some("https://example.org/life"), "Höhle"));
    assert!(problems.is_empty());
}
