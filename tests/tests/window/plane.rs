//! Real windows on a board with no edges.

use lifeboard_engine::library;
use lifeboard_tests::desktop::{Desktop, MIDNIGHT};
use lifeboard_tests::{TestServer, eventually};
use serde_json::{Value, json};

/// Pixels that lie clear of the toolbars, the minimap and the messages.
const STAGE: [usize; 4] = [70, 50, 620, 480];

/// Left, top, right and bottom of what is brightly lit on the stage.
fn lit_extent(desktop: &Desktop) -> Option<[usize; 4]> {
    desktop.screenshot().extent_within(STAGE, |pixel| pixel.iter().any(|channel| *channel > 128))
}

/// Waits for the gun's stream of gliders, which runs down and to the right through the middle of the stage.
fn until_the_stream_shows(desktop: &Desktop) {
    eventually("the whole stream is in view", || {
        let [left, top, right, bottom] = lit_extent(desktop)?;
        (right - left > 300 && (right - left).abs_diff(bottom - top) < 8).then_some(())
    });
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn two_windows_watch_a_gun_leap_a_billion_generations_and_one_draws_on_it() {
    const GENERATION: u64 = 1 << 30;
    let server = TestServer::start(&["--size", "32x32"]);
    let mut script = server.join();
    let (ada, bo) = (Desktop::joining(server.address, "Ada", 32), Desktop::joining(server.address, "Bo", 32));
    std::fs::write(ada.home().join("gun.rle"), library::find("Gosper glider gun").unwrap().rle).unwrap();
    ada.press("ctrl+o");
    ada.open_for_everyone("gun.rle", &mut script);
    script.until(|replica| replica.settings().is_plane() && replica.board().population() == 36);
    for desktop in [&ada, &bo] {
        eventually("the plane reaches the window's edge", || {
            (desktop.screenshot().pixel(797, 50) == MIDNIGHT).then_some(())
        });
        eventually("the gun is fitted", || {
            lit_extent(desktop).filter(|[left, _, right, _]| right - left > 400)
        });
    }

    bo.press("ctrl+f");
    ada.press("ctrl+g");
    ada.enter("2^30");
    script.until(|replica| replica.board().generation() == GENERATION);
    let population = script.replica.board().population();
    assert!(population.abs_diff(GENERATION / 6) < 100, "five cells every thirty generations: {population}");
    ada.press("f");
    until_the_stream_shows(&ada);
    until_the_stream_shows(&bo);

    // Zooming in on a spot beside the stream leaves empty space to draw in.
    ada.xdotool(&["mousemove", "600", "100", "click", "--repeat", "32", "--delay", "30", "4"]);
    eventually("the stream has left the view", || lit_extent(&ada).is_none().then_some(()));
    ada.xdotool(&["mousemove", "300", "200", "mousedown", "1", "mousemove", "400", "200", "mouseup", "1"]);
    script.until(|replica| replica.board().population() > population);
    ada.leave_board();
    eventually("Ada sees her stroke", || lit_extent(&ada).filter(|[left, _, right, _]| right - left >= 99));
    eventually("Bo sees it as a speck", || {
        bo.screenshot().extent_within([560, 60, 640, 140], |pixel| pixel.iter().any(|channel| *channel > 128))
    });

    ada.press("ctrl+z");
    script.until(|replica| replica.board().population() == population);
    assert_eq!(script.ok(json!({"type": "sync"}))["generation"], GENERATION);
}

#[test]
#[ignore = "needs Xvfb, xdotool and xclip"]
fn two_windows_each_place_a_gun_and_see_two_streams_in_two_colours_after_a_leap() {
    let server = TestServer::start(&["--size", "160x160"]);
    let (ada, bo) =
        (Desktop::joining(server.address, "Ada", 160), Desktop::joining(server.address, "Bo", 160));
    let mut script = server.join_at("/ws?presence=true");
    for (desktop, place, population) in [(&ada, [60, 20], 36), (&bo, [25, 50], 72)] {
        desktop.set_clipboard(library::find("Gosper glider gun").unwrap().rle);
        desktop.point_at(place);
        desktop.press("ctrl+v");
        let holds_it = |cursor: &Value| cursor["draft"]["area"]["x"] == place[0] - 18;
        script.take(|event| event["cursors"].as_array().is_some_and(|cursors| cursors.iter().any(holds_it)));
        desktop.click(desktop.pixel_of(place));
        script.until(|replica| replica.board().population() == population);
        desktop.press("Escape");
        desktop.leave_board();
    }
    script.ok(json!({"type": "configure", "edges": "none"}));
    // Any one pixel may lie on a line of the grid.
    eventually("Bo's board is a plane", || {
        bo.screenshot().extent_within([790, 48, 798, 56], |pixel| pixel == MIDNIGHT)
    });
    bo.press("ctrl+g");
    bo.enter("2^30");
    script.until(|replica| replica.board().generation() == 1 << 30);

    let is_blue = |[red, _, blue]: [u8; 3]| blue > 200 && red < 120;
    let is_orange = |[red, _, blue]: [u8; 3]| red > 200 && blue < 80;
    for desktop in [&ada, &bo] {
        eventually("each gun has a stream of its colour below it", || {
            let screen = desktop.screenshot();
            // Each of these stays clear of the minimap, and a gun is some 70 pixels high.
            let blue = screen.extent_within([70, 50, 790, 420], is_blue)?;
            let orange = screen.extent_within([70, 50, 640, 570], is_orange)?;
            (blue[3] - blue[1] > 150 && orange[3] - orange[1] > 150 && blue[3] < orange[3]).then_some(())
        });
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn new_game_offers_the_plane_and_the_challenge_on_one() {
    let server = TestServer::start(&["--size", "32x32"]);
    let mut script = server.join();
    let ada = Desktop::joining(server.address, "Ada", 32);
    for (key, on_end) in [("5", "continue"), ("6", "pause")] {
        ada.press(&format!("ctrl+n {key} e"));
        script.until(|replica| replica.settings().is_plane() && replica.settings().on_end.name() == on_end);
    }
}
