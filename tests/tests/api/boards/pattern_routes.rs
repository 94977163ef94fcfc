//! Patterns in and out of a server.

use std::io::Write;

use lifeboard_tests::TestServer;
use serde_json::json;

const GLIDER: &str = "bo$2bo$3o!";

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn place_goes_where_it_is_told_else_where_the_file_says_else_to_the_centre() {
    let server = TestServer::start(&["--size", "21x20"]);
    let mut client = server.join();
    for (command, cells) in [
        (json!({"pattern": "3o!", "x": 19, "y": -1}), [[0, 19], [19, 19], [20, 19]]),
        (json!({"pattern": "#CXRLE Pos=-10,2\nx = 3, y = 1\n3o!"}), [[0, 12], [1, 12], [2, 12]]),
        (json!({"pattern": "3o!"}), [[9, 10], [10, 10], [11, 10]]),
    ] {
        let mut command = command;
        command["type"] = "place".into();
        client.ok(json!({"type": "clear"}));
        assert_eq!(
            client.ok(command)["pattern"],
            json!({"rule": "B3/S23", "width": 3, "height": 1, "population": 3})
        );
        assert_eq!(client.cells(), cells);
    }
    client.ok(json!({"type": "configure", "edges": "wall"}));
    assert!(
        client
            .refused(json!({"type": "place", "pattern": "3o!", "x": 19, "y": 0}), "out_of_bounds")
            .contains("(21, 0)")
    );
}

#[test]
fn a_pattern_too_big_is_refused_with_both_sizes_unless_the_board_may_grow() {
    let server = TestServer::start(&["--size", "20x20"]);
    let mut client = server.join();
    let refusal = client.call(json!({"type": "place", "pattern": "30o!"}));
    assert_eq!((&refusal["code"], &refusal["needs"]), (&json!("too_large"), &json!([30, 20])));
    assert_eq!(refusal["message"], "the pattern is 30x1, and the board is only 20x20");
    client.refused(json!({"type": "load", "pattern": "30o!", "unbounded": false}), "too_large");
    client.ok(json!({"type": "load", "pattern": "#CXRLE Pos=0,0\n30o!", "grow": true}));
    assert_eq!(client.cells()[0], [17, 10]);
    assert_eq!((client.cells().len(), client.replica.settings().width), (30, 64));
}

#[test]
fn placing_warns_of_another_rule_and_loading_adopts_it() {
    let server = TestServer::start(&[]);
    let mut client = server.join();
    let pattern = "x = 3, y = 3, rule = B36/S23:P40,30\nbo$2bo$3o!";
    assert!(
        client.ok(json!({"type": "place", "pattern": pattern}))["warnings"][0]
            .as_str()
            .unwrap()
            .contains("B36/S23")
    );
    assert_eq!(client.replica.settings().rule, "B3/S23");
    client.ok(json!({"type": "load", "pattern": pattern}));
    let settings = client.replica.settings();
    assert_eq!(
        (&*settings.rule, settings.width, settings.height, settings.edges.name()),
        ("B36/S23", 40, 30, "wall")
    );
    client.ok(json!({"type": "undo"}));
    assert_eq!((&*client.replica.settings().rule, client.replica.settings().width), ("B3/S23", 256));
}

#[test]
fn an_export_imports_to_the_same_cells() {
    let server = TestServer::start(&["--size", "131x70"]);
    let mut client = server.join();
    client.ok(json!({"type": "fill", "area": {"x": 100, "y": 9, "w": 50, "h": 30}, "density": 0.3}));
    let cells = client.cells();
    for (format, query) in [("rle", ""), ("mc", ""), ("life106", ""), ("cells", "?x=0&y=9")] {
        let file = server.get(&format!("/boards/main/pattern?format={format}")).body;
        client.ok(json!({"type": "clear"}));
        let reply = server.request("POST", &format!("/boards/main/pattern{query}"), &[], gzip(&file));
        assert_eq!(
            (reply.status, &reply.json()["pattern"]["population"]),
            (200, &json!(cells.len())),
            "{format}"
        );
        assert_eq!(client.synced_cells(), cells, "{format}");
    }
    assert_eq!(server.get("/boards/main/pattern?format=bmp").json()["code"], "invalid");
}

#[test]
fn a_huge_export_loads_again() {
    let server = TestServer::start(&["--size", "10000x10000"]);
    let command = |command: serde_json::Value| {
        let reply = server.request("POST", "/boards/main/command", &[], command.to_string());
        assert_eq!(reply.status, 200, "{}", reply.text());
    };
    command(json!({"type": "randomize", "density": 0.5, "seed": 1}));
    let file = server.get("/boards/main/pattern").body;
    assert!(file.len() > 64 << 20);
    command(json!({"type": "clear"}));
    let reply = server.request("PUT", "/boards/main/pattern", &[], &file);
    assert_eq!(reply.status, 200, "{}", reply.text());
    assert!(server.get("/boards/main/pattern").body == file);
}

#[test]
fn a_picture_shows_the_cells() {
    let server = TestServer::start(&["--size", "8x4"]);
    server.join().paint(&[[2, 1]]);
    let reply = server.get("/boards/main/image.png?cell=1");
    let mut decoder = png::Decoder::new(&reply.body[..]);
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size()];
    let frame = reader.next_frame(&mut pixels).unwrap();
    assert_eq!((frame.width, frame.height), (8, 4));
    let pixels: Vec<&[u8]> = pixels.chunks(frame.line_size / 8).collect();
    assert_eq!((0..32).filter(|index| pixels[*index] != pixels[0]).collect::<Vec<_>>(), [10]);
}

#[test]
fn bombs_are_refused_and_the_board_is_untouched() {
    let server = TestServer::start(&[]);
    let nodes: String = (4..44).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3)).collect();
    let bombs = [
        b"999999999999o!".to_vec(),
        gzip(&vec![b' '; 1 << 20]).repeat(257),
        format!("[M2]\n*$\n{nodes}").into_bytes(),
    ];
    for bomb in bombs {
        let reply = server.request("POST", "/boards/main/pattern", &[], bomb);
        assert_eq!((reply.status, &reply.json()["code"]), (413, &json!("too_large")), "{}", reply.text());
    }
    assert_eq!(server.join().seq(), 0);
}

#[test]
fn scripts_can_list_the_library_and_send_commands_over_http() {
    let server = TestServer::start(&[]);
    let library = server.get("/patterns").json()["patterns"].clone();
    let mut client = server.join();
    assert!(
        library.as_array().unwrap().len() >= 60
            && client.ok(json!({"type": "library"}))["library"] == library
    );
    let command = json!({"type": "place", "name": "Gosper glider gun", "id": "gun"}).to_string();
    let ack = server.request("POST", "/boards/main/command", &[], command).json();
    assert_eq!((&ack["id"], &ack["pattern"]["population"]), (&json!("gun"), &json!(36)));

    server.request("PUT", &format!("/boards/main/pattern?key={}", client.key()), &[], GLIDER);
    assert_eq!(client.synced_cells().len(), 5);
    client.ok(json!({"type": "undo"}));
    assert_eq!(client.cells().len(), 36);
    let keyless_undo = server.request("POST", "/boards/main/command", &[], r#"{"type":"undo"}"#);
    assert_eq!(keyless_undo.json()["code"], "invalid");
}

#[test]
fn a_position_off_the_board_is_never_wrapped_without_a_word() {
    let server = TestServer::start(&["--size", "8x8"]);
    let mut client = server.join();
    let block = |rule: &str| format!("#CXRLE Pos=21,21\nx = 2, y = 2, rule = {rule}\n2o$2o!");
    for (command, reason, corner) in [
        (json!({"type": "load", "pattern": block("B3/S23:T8,8")}), "centred", [3, 3]),
        (json!({"type": "load", "pattern": block("B3/S23"), "unbounded": false}), "carried across", [1, 1]),
        (json!({"type": "place", "pattern": block("B3/S23")}), "carried across", [1, 1]),
    ] {
        let warnings = client.ok(command)["warnings"].to_string();
        assert!(warnings.contains("position is off this board") && warnings.contains(reason), "{warnings}");
        assert_eq!(client.cells()[0], corner);
    }
}

#[test]
fn a_pattern_is_flipped_and_rotated_with_its_labels() {
    let server = TestServer::start(&["--size", "20x20"]);
    let mut ada = server.join();
    let text = "#C [[ LABEL 2 0 8 \"Tip\" ]]\nx = 3, y = 2\n3o$o!";
    for (rule, turning, cells, tip) in [
        ("Life", json!({"rotate": 1}), [[0, 0], [1, 0], [1, 1], [1, 2]], [1, 2]),
        ("Life", json!({"flip": true}), [[0, 0], [1, 0], [2, 0], [2, 1]], [0, 0]),
        ("Life", json!({"flip": true, "rotate": -2}), [[0, 0], [0, 1], [1, 1], [2, 1]], [2, 1]),
        ("B2/S34H", json!({"rotate": 1}), [[0, 0], [1, 0], [2, 1], [3, 2]], [3, 2]),
    ] {
        ada.ok(json!({"type": "clear"}));
        ada.ok(json!({"type": "configure", "rule": rule}));
        let mut place = json!({"type": "place", "pattern": text, "x": 0, "y": 0});
        place.as_object_mut().unwrap().extend(turning.as_object().unwrap().clone());
        ada.ok(place);
        let label = ada.ok(json!({"type": "annotations"}))["annotations"]["labels"][0].take();
        assert_eq!((ada.cells(), json!([label["x"], label["y"]])), (cells.into(), json!(tip)), "{turning}");
    }
    ada.ok(json!({"type": "configure", "edges": "none"}));
    let solid = format!("{}!", "400o$".repeat(400));
    ada.refused(json!({"type": "place", "pattern": solid, "rotate": 1}), "too_large");
}

#[test]
fn the_aids_for_a_page_refuse_what_is_too_large_or_makes_no_sense() {
    let server = TestServer::start(&[]);
    assert_eq!(server.get("/patterns?search=LWSS").json()["patterns"][0]["name"], "Lightweight spaceship");
    assert_eq!(server.get("/sounds?rows=16").json()["rows"][15]["name"], "Kick");
    let long = "x".repeat(2000);
    for (method, path, body, status) in [
        ("GET", format!("/patterns?search={long}"), "", 413),
        ("GET", "/sounds?rows=65".into(), "", 400),
        ("GET", "/sounds?rows=8&scale=jazz".into(), "", 400),
        ("POST", "/qr".into(), &long, 413),
        ("POST", "/patterns?placing=true".into(), "x = 1, y = 1, rule = WireWorld\nC!", 400),
        ("PUT", "/boards/den?host_token=secret".into(), "", 400),
    ] {
        assert_eq!(server.request(method, &path, &[], body).status, status, "{path}");
    }
}
