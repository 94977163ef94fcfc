//! The `lifeboard` subcommands, as a script would run them.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::{Command, Output, Stdio};

use lifeboard_tests::TestServer;
use lifeboard_tests::desktop::client_command;
use serde_json::{Value, json};
use tempfile::TempDir;

struct Shell {
    server: TestServer,
    folder: TempDir,
}

impl Shell {
    fn new(server: TestServer) -> Self {
        Self { server, folder: tempfile::tempdir().unwrap() }
    }

    fn command(&self, line: &str) -> Command {
        let mut command = client_command(self.folder.path());
        command.env("LIFEBOARD_SERVER", self.server.address.to_string());
        command.args(line.split(' '));
        command
    }

    fn run(&self, line: &str) -> Output {
        self.command(line).output().unwrap()
    }

    #[track_caller]
    fn text(&self, line: &str) -> String {
        let output = self.run(line);
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{line} --json"))).unwrap()
    }
}

#[test]
fn a_board_is_created_played_counted_and_deleted() {
    let shell = Shell::new(TestServer::start(&[]));
    let link = shell.text("create garden --size 100x80 --edges wall --rule life").trim().to_owned();
    assert!(link.starts_with(&shell.server.url("/boards/garden?token=")), "{link}");
    assert_eq!(shell.json("list")["boards"][0]["name"], "garden");
    assert!(shell.text("list").contains("100x80 wall"));

    assert_eq!(
        shell.text("place century garden --at 48,38"),
        "Placed 6 cells (4x3, B3/S23) at generation 0\n"
    );
    assert_eq!(shell.json("step garden -n 103")["stepped"], 103);
    let census = "COUNT  NAME     PERIOD  SPEED  APGCODE\n\
                  3      Block    1       -      xs4_33\n\
                  1      Blinker  2       -      xp2_7\n";
    assert_eq!(shell.text("census garden"), census);
    assert_eq!(shell.json("census garden --area 0,0,5,5")["objects"], json!([]));
    assert_eq!(shell.json("create twin --fork garden")["settings"]["height"], 80);
    assert_eq!(shell.json("status twin")["population"], 15);

    shell.text("resume garden");
    assert!(shell.text("status garden").contains("running"));
    shell.text("pause garden");
    let settings = &shell.json("configure garden --speed max --rule 23/36")["settings"];
    assert_eq!(
        [&settings["running"], &settings["speed"], &settings["rule"]],
        [&json!(false), &json!("max"), &json!("B36/S23")]
    );
    shell.text("randomize garden --density 1");
    assert_eq!(shell.json("status garden")["population"], 8000);
    shell.text("clear garden");
    assert_eq!(shell.json(r#"send {"type":"inspect","x":1,"y":1} garden"#)["alive"], false);

    shell.text(&format!("delete {link}"));
    assert_eq!(shell.run("status garden").status.code(), Some(4));
}

#[test]
fn a_plane_is_loaded_leapt_and_measured() {
    let shell = Shell::new(TestServer::start(&["--size", "10x10"]));
    assert_eq!(shell.text("bounds"), "none\n");
    shell.text("load r-pentomino --unbounded");
    assert!(shell.text("list").contains("plane") && shell.text("status").contains("home area"));
    let stepped = shell.text("step -n 2^20");
    let ending = "Ended (oscillating): Repeats every 2 generations, after a run of 1,103 generations. 6 spaceships are leaving.";
    assert_eq!(stepped, format!("Stepped 1048576, and paused at generation 1048576\n{ending}\n"));

    shell.text("create sky --preset plane");
    shell.text("place glider sky --at -1000000000000,-7");
    assert_eq!(shell.text("bounds sky"), "-1000000000000,-7,3,3\n");
    assert!(shell.text("step sky -n 1e9").contains("Ended (moving): Only spaceships are left. 1 spaceship"));
    assert_eq!(shell.json("bounds sky")["bounds"]["h"], 3);
    assert_eq!(shell.json("configure sky --edges wall")["settings"]["edges"], "wall");
    assert_eq!(shell.json("configure sky --edges none")["settings"]["edges"], "none");
    assert_eq!(shell.run("step sky -n 1.5").status.code(), Some(2));
}

#[test]
fn a_population_too_large_for_json_is_printed_exactly() {
    let shell = Shell::new(TestServer::start(&[]));
    let mut board = shell.json("status");
    let exact = (1_u128 << 80).to_string();
    board["population"] = ((1_u64 << 53) - 1).into();
    board["population_text"] = exact.as_str().into();
    assert!(shell.text(&format!("status -s {}", serve_once(board.clone()))).contains(&exact));
    assert!(shell.text(&format!("list -s {}", serve_once(json!({"boards": [board]})))).contains(&exact));
}

#[test]
fn what_is_exported_loads_back() {
    let shell = Shell::new(TestServer::start(&["--size", "70x45"]));
    shell.text("randomize --density 0.4 --seed 1");
    let cells = shell.server.join().cells();
    for (file, start) in
        [("a.rle", &b"#CXRLE"[..]), ("a.MC", b"[M2]"), ("a.lif", b"#Life 1.06"), ("a.mc.gz", b"\x1f\x8b")]
    {
        shell.text(&format!("export -o {file}"));
        assert!(std::fs::read(shell.folder.path().join(file)).unwrap().starts_with(start), "{file}");
        shell.text("clear");
        shell.text(&format!("load {file}"));
        assert_eq!(shell.server.join().cells(), cells, "{file}");
    }
    assert!(shell.run("export --format png").stdout.starts_with(b"\x89PNG"));

    let mut load =
        shell.command("load - --grow").stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    load.stdin.take().unwrap().write_all(b"100o!").unwrap();
    assert!(load.wait().unwrap().success());
    assert!(shell.text("export").ends_with("\n100o!\n"));
    assert!(shell.json("export --format cells")["pattern"].as_str().unwrap().contains(&"O".repeat(100)));
}

#[test]
fn each_kind_of_failure_has_its_exit_code_and_one_line() {
    let mut shell = Shell::new(TestServer::start(&[]));
    std::fs::write(shell.folder.path().join("note.txt"), "See you \x1b[31mthere").unwrap();
    let check = |shell: &Shell, line: &str, exit_code, code: &str, cause: &str| {
        let output = shell.run(&format!("{line} --json"));
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(
            message.contains(cause) && message.lines().count() == 1 && !message.contains('\x1b'),
            "{message}"
        );
        assert_eq!(output.status.code(), Some(exit_code), "{line}");
        assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["code"], code);
    };
    check(&shell, "load note.txt", 1, "bad_pattern", "line 1");
    check(&shell, "create main", 1, "exists", "main");
    check(&shell, "status Garden!", 2, "usage", "letters, digits");
    check(&shell, "pause garden", 4, "not_found", "garden");
    check(&shell, "invite", 5, "forbidden", "host");
    check(&shell, "load missing.rle", 7, "file", "missing.rle");
    check(&shell, "export -o no/such/folder.rle", 7, "file", "folder.rle");
    assert_eq!(shell.run("delete").status.code(), Some(2));
    shell.server.kill();
    check(&shell, "list", 3, "unreachable", "cannot reach");
}

#[test]
fn a_token_comes_from_a_flag_a_link_or_the_environment() {
    let shell = Shell::new(TestServer::start(&[]));
    let created = shell.json("create den --access private");
    let (token, link) = (created["token"].as_str().unwrap(), created["link"].as_str().unwrap());
    assert_eq!(shell.run("status den").status.code(), Some(4));
    assert_eq!(shell.json(&format!("status den --token {token}"))["role"], "host");
    assert!(shell.command("status den").env("LIFEBOARD_TOKEN", token).output().unwrap().status.success());

    let invitation = shell.text(&format!("invite {link} --role viewer"));
    let as_viewer =
        shell.command(&format!("pause {}", invitation.trim())).env("LIFEBOARD_TOKEN", token).output();
    assert_eq!(as_viewer.unwrap().status.code(), Some(5));
}

#[test]
fn the_admin_token_is_read_from_the_data_folder() {
    let shell = Shell::new(TestServer::start(&[]));
    let mut config = lifeboard_server::Config::default();
    (config.data, config.listen) = (Some(shell.folder.path().join("kept")), ([127, 0, 0, 1], 0).into());
    let server = lifeboard_server::Server::start(config).unwrap();
    assert_eq!(shell.json(&format!("status -s {} --admin --data kept", server.address()))["role"], "host");
    assert_eq!(shell.run("status --admin --data elsewhere").status.code(), Some(2));
}

#[test]
fn the_library_and_completions_need_no_server() {
    let mut shell = Shell::new(TestServer::start(&[]));
    let served = shell.server.get("/patterns").json();
    shell.server.kill();
    assert_eq!(shell.json("library")["patterns"][24], served["patterns"][24]);
    assert!(shell.text("library").contains("Gosper glider gun"));
    for name in ["bash", "zsh", "fish", "powershell"] {
        assert!(shell.text(&format!("completions {name}")).contains("census"), "{name}");
    }
}

/// A server that answers one request with this. Returns its address.
fn serve_once(reply: Value) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || {
        let (mut socket, _) = listener.accept().unwrap();
        BufReader::new(&socket).lines().find(|line| line.as_ref().unwrap().is_empty());
        let body = reply.to_string();
        write!(socket, "HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    });
    address
}

#[test]
fn a_long_step_is_not_called_paused() {
    let shell = Shell::new(TestServer::start(&[]));
    let mut board = shell.json("status");
    board["stepping"] = json!({"player": 3, "name": "Bo", "done": 1200, "total": 5000});
    let status = shell.text(&format!("status -s {}", serve_once(board.clone())));
    assert!(status.contains("Bo is stepping: 1,200 of 5,000 generations"), "{status}");
    let list = shell.text(&format!("list -s {}", serve_once(json!({"boards": [board]}))));
    assert!(
        list.contains("stepping") && !list.contains("paused") && !status.contains("paused"),
        "{list}{status}"
    );
}

#[test]
fn a_later_servers_rule_and_edges_are_not_guessed() {
    let shell = Shell::new(TestServer::start(&[]));
    let mut board = shell.json("status");
    board["settings"]["rule"] = "R2,C0,S2-3,B3".into();
    board["settings"]["edges"] = "mobius".into();
    let status = shell.text(&format!("status -s {}", serve_once(board)));
    assert!(
        ["256x256 unknown", "R2,C0,S2-3,B3", "needs updating"].iter().all(|words| status.contains(words)),
        "{status}"
    );
}

#[test]
fn a_pattern_is_placed_in_time_identified_reset_and_filled_with_symmetry() {
    let shell = Shell::new(TestServer::start(&["--size", "100x100"]));
    shell.text("place gosper-gun --at 5,5 --advance 30");
    assert_eq!(shell.text("identify"), "Gun, period 30\nIn each period: 1 Glider\n");
    shell.text("step -n 50");
    assert_eq!(shell.text("reset"), "Reset at generation 0\n");
    assert!(shell.text("export --no-bounds").contains("Bill Gosper"));
    shell.text("place gosper-gun --at 5,5 --advance 30 --mode xor");
    assert_eq!(shell.text("bounds"), "none\n");

    shell.text("randomize --area 10,20,16,16 --symmetry D8_4 --density 0.5 --seed 3");
    assert_eq!(shell.text("bounds"), "10,20,16,16\n");
    let cells = shell.server.join().cells();
    assert!(cells.iter().all(|[x, y]| cells.contains(&[y - 10, x + 10])));
    assert_eq!(shell.run("randomize --symmetry D9").status.code(), Some(2));
}

#[test]
fn a_gif_is_a_gif_and_an_unknown_ending_is_refused() {
    let shell = Shell::new(TestServer::start(&["--edges", "none"]));
    shell.text("place glider");
    let frames_of = |flags: &str| {
        shell.text(&format!("export -o x.gif {flags}"));
        let mut gif =
            gif::Decoder::new(std::fs::File::open(shell.folder.path().join("x.gif")).unwrap()).unwrap();
        Vec::from_iter(std::iter::from_fn(|| {
            gif.read_next_frame().unwrap().map(|frame| (frame.width, frame.delay))
        }))
    };
    assert_eq!(frames_of("--generations 40 --step 4 --fps 25 --cell 3 --area 120,120,30,20"), [(90, 4); 10]);
    assert_eq!(frames_of("--one-period --colours --cell 1"), [(8, 10); 4]);
    assert!(frames_of("--generations 8 --crop --cell 1")[0].0 < 12);

    for line in ["export -o x.jpeg", "export -o x.rle --fps 5", "export -o x.gif --step 0"] {
        assert_eq!(shell.run(line).status.code(), Some(2), "{line}");
    }
    assert_eq!(shell.run("export -o x.gif --area 0,0,-5,9223372036854775807").status.code(), Some(1));
    assert!(!shell.folder.path().join("x.jpeg").exists());
    shell.text("export -o x.txt --format rle");
}

#[test]
fn a_file_with_no_bounds_gets_the_plane_unless_the_edges_are_asked_for() {
    for (flags, edges, population) in
        [("", "none", 633), (" --bounded", "wrap", 375), (" --grow", "wrap", 375)]
    {
        let shell = Shell::new(TestServer::start(&[]));
        shell.text(&format!("load acorn{flags}"));
        shell.text("step -n 5206");
        let status = shell.json("status");
        assert_eq!(
            (&status["settings"]["edges"], &status["population"]),
            (&json!(edges), &json!(population))
        );
    }
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    let shell = Shell::new(TestServer::start(&[]));
    std::fs::write(shell.folder.path().join("half.rle"), "x = 3, y = 3\nbo$2bo").unwrap();
    let output = shell.run("load half.rle");
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("cut short"));
    assert_eq!(shell.json("status")["population"], 0);
}

#[test]
fn a_board_is_saved_with_its_history_made_again_deleted_and_brought_back() {
    let shell = Shell::new(TestServer::start_stored(&[]));
    let admin = format!("--token {}", TestServer::ADMIN);
    shell.text("load glider");
    shell.text("configure --title Gleiter");
    shell.text("step -n 8");
    shell.text(&format!("export -o sent.lifeboard {admin}"));
    shell.text("create copy --from sent.lifeboard");
    shell.text(&format!("delete copy {admin}"));
    shell.text(&format!("undelete copy --as again {admin}"));
    shell.text("reset again");
    let status = shell.json("status again");
    assert_eq!(
        json!([status["generation"], status["population"], status["settings"]["title"]]),
        json!([0, 5, "Gleiter"])
    );
    shell.text("export again -o glider.html");
    assert!(std::fs::read_to_string(shell.folder.path().join("glider.html")).unwrap().contains("Gleiter"));
}

#[test]
fn a_gif_is_cropped_ends_with_the_run_and_can_show_labels() {
    let shell = Shell::new(TestServer::start(&["--size", "200x200"]));
    let mut ada = shell.server.join();
    // These become a block in one generation.
    ada.paint(&[[100, 100], [101, 100], [100, 101]]);
    ada.ok(json!({"type": "label", "x": 100, "y": 100, "text": "Блок"}));
    let gif = |flags: &str| {
        shell.text(&format!("export -o out.gif --cell 2{flags}"));
        let mut gif =
            gif::Decoder::new(std::fs::File::open(shell.folder.path().join("out.gif")).unwrap()).unwrap();
        let mut frames = Vec::new();
        while let Some(frame) = gif.read_next_frame().unwrap() {
            frames.push((frame.delay, frame.buffer.to_vec()));
        }
        (gif.width(), frames)
    };
    let ((width, frames), (whole, all)) = (gif(""), gif(" --crop=false --generations 128"));
    assert!(width < 40 && frames.len() == 2, "{width} pixels, {} frames", frames.len());
    assert!(whole == 400 && all.iter().map(|(delay, _)| delay).sum::<u16>() >= 1280);
    assert_ne!(gif(" --crop=false --labels").1[0].1, all[0].1);
}
