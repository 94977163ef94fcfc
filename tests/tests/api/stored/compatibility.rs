//! What each release stored, and what it said to scripts, must hold in every later one.
//!
//! Each folder of `tests/compatibility` was made by the release that it names. Never edit one: add a folder for a new release.

use std::fs;
use std::path::{Path, PathBuf};

use lifeboard_tests::{TestServer, conversation};

use super::archives::{archive_of, moments};

fn releases() -> Vec<PathBuf> {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/compatibility")).unwrap();
    let releases: Vec<PathBuf> = folder.map(|release| release.unwrap().path()).collect();
    assert!(!releases.is_empty());
    releases
}

fn replay(server: &TestServer, recording: PathBuf) {
    conversation::replay(server, &fs::read_to_string(recording).unwrap());
}

#[test]
fn each_releases_conversation_still_holds() {
    let recordings = releases().into_iter().map(|release| release.join("conversation.txt"));
    for recording in recordings.filter(|recording| recording.exists()) {
        replay(&TestServer::start(&[]), recording);
    }
}

fn serve_a_copy(release: &Path) -> (TestServer, tempfile::TempDir) {
    let copy = tempfile::tempdir().unwrap();
    for file in fs::read_dir(release.join("data")).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), copy.path().join(file.file_name())).unwrap();
    }
    (TestServer::start_stored(&["--data", copy.path().to_str().unwrap()]), copy)
}

#[test]
fn each_releases_data_folder_opens_whole() {
    for release in releases() {
        replay(&serve_a_copy(&release).0, release.join("data.txt"));
    }
}

#[test]
fn each_releases_boards_can_be_saved_with_their_history() {
    for release in releases() {
        let ((first, _folder), second) = (serve_a_copy(&release), TestServer::start(&[]));
        let boards = first.get(&format!("/boards?token={}", TestServer::ADMIN)).json()["boards"].take();
        for name in boards.as_array().unwrap().iter().map(|board| board["name"].as_str().unwrap()) {
            let path = format!("/boards/{name}/command?token={}", TestServer::ADMIN);
            first.request("POST", &path, &[], r#"{"type":"pause"}"#);
            let copy = format!("{name}-copy");
            let made =
                second.request("PUT", &format!("/boards/{copy}/archive"), &[], archive_of(&first, name));
            assert_eq!(made.status, 201, "{release:?}, {name}: {}", made.text());
            assert!(moments(&second, &copy, 2) == moments(&first, name, 2), "{release:?}, {name}");
        }
    }
}

#[test]
fn each_releases_board_file_opens_whole() {
    let files = releases().into_iter().map(|release| release.join("lesson.lifeboard"));
    let files = Vec::from_iter(files.filter(|file| file.exists()));
    assert!(!files.is_empty());
    for file in files {
        let server = TestServer::start(&[]);
        assert_eq!(
            server.request("PUT", "/boards/lesson/archive", &[], fs::read(&file).unwrap()).status,
            201
        );
        replay(&server, file.with_extension("txt"));
    }
}
