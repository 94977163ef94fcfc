//! The real desktop app in a real window, on an X server of its own. It needs Xvfb, xdotool and xclip.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};

use tempfile::TempDir;

use crate::{Client, eventually, program, until_ok};

/// The background of a board with the default theme.
pub const MIDNIGHT: [u8; 3] = [0x0b, 0x10, 0x20];

/// The fill of the button that a panel or a card leads with.
pub const BUTTON_BLUE: [u8; 3] = [0x25, 0x72, 0xcc];
pub const TROUBLE_YELLOW: [u8; 3] = [0xff, 0xc2, 0x4d];

const SCREEN: [usize; 2] = [800, 600];

/// The `lifeboard` program, with no display, and with `home` as the folder for all that it keeps.
pub fn client_command(home: &Path) -> Command {
    let mut command = Command::new(program("client-under-test"));
    let is_inherited = |name: &str| name.starts_with("LIFEBOARD_") || name.ends_with("DISPLAY");
    for (name, _) in std::env::vars_os().filter(|(name, _)| is_inherited(&name.to_string_lossy())) {
        command.env_remove(name);
    }
    command
        .env("HOME", home)
        .env("XDG_CONFIG_HOME", home.join("config"))
        .env("XDG_DATA_HOME", home.join("data"));
    command.current_dir(home);
    command
}

/// A process that is killed when this is dropped.
pub struct Running(pub Child);

impl Running {
    /// Sends SIGTERM, and waits for the exit.
    pub fn terminate(&mut self) -> ExitStatus {
        self.ask_to_stop();
        eventually("the program exits", || self.0.try_wait().unwrap())
    }

    fn ask_to_stop(&mut self) {
        if self.0.try_wait().unwrap().is_none() {
            drop(Command::new("sh").args(["-c", &format!("kill {}", self.0.id())]).status());
        }
    }

    /// The first line that it prints.
    pub fn first_line(&mut self) -> String {
        let mut line = String::new();
        BufReader::new(self.0.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        line.trim().into()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        drop(self.0.kill());
        drop(self.0.wait());
    }
}

/// One player's computer: a screen, a keyboard, a mouse, a clipboard and a home folder.
pub struct Desktop {
    /// The app, once opened. Its standard output is piped.
    pub app: Option<Running>,
    display: String,
    xvfb: Running,
    home: TempDir,
    /// Where the board was last found: left, top, and the side of a cell.
    board: [f64; 3],
    background: [u8; 3],
}

impl Desktop {
    /// Its player has played before, so no hints lie over the board.
    pub fn start() -> Self {
        let desktop = Self::of_a_newcomer();
        let folder = desktop.home().join("config/lifeboard");
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(folder.join("preferences.json"), r#"{"version":1}"#).unwrap();
        desktop
    }

    pub fn of_a_newcomer() -> Self {
        let home = tempfile::tempdir().unwrap();
        let mut command = Command::new("Xvfb");
        command.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-nocursor", "-screen", "0"]);
        command.arg(format!("{}x{}x24", SCREEN[0], SCREEN[1])).arg("-fbdir").arg(home.path());
        let mut xvfb =
            Running(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb runs"));
        let display = format!(":{}", xvfb.first_line());
        Self { app: None, display, xvfb, home, board: [0.0; 3], background: MIDNIGHT }
    }

    /// A desktop whose window shows the board at `address`, which is this many cells wide and has the default theme.
    pub fn joining(address: impl ToString, name: &str, width: u32) -> Self {
        let mut desktop = Self::start();
        desktop.open(&[&address.to_string(), "--name", name]);
        desktop.find_board(width, MIDNIGHT);
        desktop
    }

    pub fn home(&self) -> &Path {
        self.home.path()
    }

    /// The app on this desktop, for a test to add to before [`Desktop::launch`].
    pub fn command(&self) -> Command {
        let mut command = client_command(self.home());
        // One thread for software OpenGL is enough, and leaves the other tests some time.
        command.env("DISPLAY", &self.display).env("LP_NUM_THREADS", "0");
        // Each new home would compile the same shaders again.
        command.env("MESA_SHADER_CACHE_DIR", program("client-under-test").with_file_name("shaders"));
        command
    }

    pub fn open(&mut self, arguments: &[&str]) {
        self.launch(self.command().args(arguments));
    }

    /// Starts the app, and waits until it has drawn something.
    pub fn launch(&mut self, command: &mut Command) {
        self.app = None;
        eventually("the screen is blank", || (self.screenshot().pixel(8, 32) == [0; 3]).then_some(()));
        let log = File::options().create(true).append(true).open(self.log_path()).unwrap();
        self.app = Some(Running(command.stdout(Stdio::piped()).stderr(log).spawn().unwrap()));
        eventually("the window opens", || {
            assert_eq!(self.app.as_mut().unwrap().0.try_wait().unwrap(), None, "the app has exited");
            (self.screenshot().pixel(8, 32) != [0; 3]).then_some(())
        });
        self.leave_board();
    }

    /// Closes the app as Ctrl-C would.
    pub fn close(&mut self) -> ExitStatus {
        self.app.take().unwrap().terminate()
    }

    fn log_path(&self) -> PathBuf {
        self.home().join("log")
    }

    /// What the app has written to standard error.
    pub fn log(&self) -> String {
        std::fs::read_to_string(self.log_path()).unwrap_or_default()
    }

    pub fn screenshot(&self) -> Screenshot {
        Screenshot(std::fs::read(self.home().join("Xvfb_screen0")).unwrap())
    }

    /// What a QR code on the screen says. It needs zbarimg.
    pub fn qr_code(&self) -> Option<String> {
        let (screen, file) = (self.screenshot(), self.home().join("screen.ppm"));
        let pixels = (0..SCREEN[1])
            .flat_map(|y| (0..SCREEN[0]).map(move |x| (x, y)))
            .flat_map(|(x, y)| screen.pixel(x, y));
        let header = format!("P6 {} {} 255\n", SCREEN[0], SCREEN[1]).into_bytes();
        std::fs::write(&file, Vec::from_iter(header.into_iter().chain(pixels))).unwrap();
        let read = Command::new("zbarimg")
            .args(["--quiet", "--raw", "--nodbus"])
            .arg(file)
            .output()
            .expect("zbarimg runs");
        read.status.success().then(|| String::from_utf8_lossy(&read.stdout).trim().into())
    }

    /// Waits for a square board in full view, with this background. Cells are then found by their coordinates.
    pub fn find_board(&mut self, width: u32, background: [u8; 3]) {
        self.find_oblong_board([width; 2], background);
    }

    pub fn find_oblong_board(&mut self, [width, height]: [u32; 2], background: [u8; 3]) {
        let [left, top, right, _] = eventually("the board is on screen", || {
            let found = self.screenshot().extent_of(background)?;
            let [across, down] = [found[2] - found[0], found[3] - found[1]];
            // A second look rules out a frame that was half drawn.
            (across > 200
                && (across * height as usize / width as usize).abs_diff(down) <= 2
                && self.screenshot().extent_of(background)? == found)
                .then_some(found)
        });
        (self.board, self.background) =
            ([left as f64, top as f64, (right - left) as f64 / f64::from(width)], background);
    }

    /// The middle of a cell.
    pub fn pixel_of(&self, [x, y]: [i64; 2]) -> [usize; 2] {
        let [left, top, cell] = self.board;
        [left + (x as f64 + 0.5) * cell, top + (y as f64 + 0.5) * cell].map(|along| along as usize)
    }

    /// What the screen shows in the middle of a cell.
    pub fn colour_of(&self, cell: [i64; 2]) -> [u8; 3] {
        let [x, y] = self.pixel_of(cell);
        self.screenshot().pixel(x, y)
    }

    /// Waits until the cells that show as alive, among the first `side` columns and rows, are exactly these.
    #[track_caller]
    pub fn wait_for_cells(&self, side: i64, expected: &[[i64; 2]]) {
        let expected = BTreeSet::from_iter(expected.iter().copied());
        until_ok(|| {
            let shot = self.screenshot();
            let is_lit = |cell: &[i64; 2]| {
                let [x, y] = self.pixel_of(*cell);
                shot.pixel(x, y).iter().zip(self.background).any(|(seen, dead)| seen.abs_diff(dead) > 128)
            };
            let lit =
                BTreeSet::from_iter((0..side).flat_map(|y| (0..side).map(move |x| [x, y])).filter(is_lit));
            if lit == expected {
                return Ok(());
            }
            let (missing, extra) = (&expected - &lit, &lit - &expected);
            Err(format!("the window shows the cells. It lacks {missing:?}, and adds {extra:?}"))
        });
    }

    pub fn display(&self) -> &str {
        &self.display
    }

    /// Runs a program on this screen, and returns what it prints.
    pub fn run(&self, program: &str, arguments: &[&str]) -> String {
        let output =
            Command::new(program).args(arguments).env("DISPLAY", &self.display).output().expect(program);
        assert!(output.status.success(), "{program}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into()
    }

    pub fn xdotool(&self, arguments: &[&str]) {
        self.run("xdotool", arguments);
    }

    /// Of the window under the pointer.
    pub fn title(&self) -> String {
        let location = self.run("xdotool", &["getmouselocation"]);
        self.run("xdotool", &["getwindowname", location.trim().rsplit(':').next().unwrap()])
    }

    /// Clicks a pixel.
    pub fn click(&self, [x, y]: [usize; 2]) {
        self.xdotool(&["mousemove", &x.to_string(), &y.to_string(), "click", "1"]);
    }

    /// Presses keys in turn, such as `"ctrl+v greater Return"`.
    pub fn press(&self, keys: &str) {
        self.xdotool(&["key"].into_iter().chain(keys.split(' ')).collect::<Vec<_>>());
    }

    /// Holds keys down for several frames, as a hand does.
    pub fn hold(&self, keys: &str) {
        self.xdotool(&["keydown", keys, "sleep", "0.4", "keyup", keys]);
    }

    /// Types a line, and presses Enter.
    pub fn enter(&self, text: &str) {
        self.xdotool(&["type", "--", text]);
        self.press("Return");
    }

    /// Types a file into the Open dialog, and answers that it is for everyone on the board.
    pub fn open_for_everyone(&self, file: &str, script: &mut Client) {
        let before = script.sync()["seq"].take();
        self.enter(file);
        // The question comes once the file has been read. Until then, E picks the eraser.
        eventually("the file is opened", || {
            self.press("e");
            (script.sync()["seq"] != before).then_some(())
        });
        self.press("d");
    }

    pub fn point_at(&self, cell: [i64; 2]) {
        let [x, y] = self.pixel_of(cell).map(|along| along.to_string());
        self.xdotool(&["mousemove", &x, &y]);
    }

    /// Parks the pointer in the window but off the board. With no window manager, keys go to where it is.
    pub fn leave_board(&self) {
        self.xdotool(&["mousemove", "4", &(SCREEN[1] - 40).to_string()]);
    }

    /// Drags through these cells as fast as X allows; one cell is a click. Button 1 is the left and 3 the right.
    pub fn drag(&self, button: u8, path: &[[i64; 2]]) {
        let moves = path.iter().map(|cell| self.pixel_of(*cell)).map(|[x, y]| format!("mousemove {x} {y}"));
        let mut steps: Vec<String> = moves.collect();
        steps.insert(1, format!("mousedown {button}"));
        steps.push(format!("mouseup {button}"));
        self.xdotool(&steps.join(" ").split(' ').collect::<Vec<_>>());
    }

    fn xclip(&self) -> Command {
        let mut command = Command::new("xclip");
        command.args(["-selection", "clipboard"]).env("DISPLAY", &self.display).stderr(Stdio::null());
        command
    }

    /// xclip stays behind to serve the text, and ends with the X server.
    pub fn set_clipboard(&self, text: &str) {
        let mut xclip = self.xclip().stdin(Stdio::piped()).stdout(Stdio::null()).spawn().expect("xclip runs");
        xclip.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
        xclip.wait().unwrap();
        eventually("the clipboard has the text", || (self.clipboard() == text).then_some(()));
    }

    pub fn clipboard(&self) -> String {
        String::from_utf8_lossy(&self.xclip().arg("-o").output().unwrap().stdout).into()
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        self.app = None;
        // Asked nicely, Xvfb removes its socket.
        self.xvfb.terminate();
        if std::thread::panicking() {
            eprintln!("The window's log:\n{}", self.log());
        } else {
            assert!(!self.log().contains("panicked"), "{}", self.log());
        }
    }
}

/// The screen in XWD format, which ends with four bytes a pixel: blue, green, red and a spare.
pub struct Screenshot(Vec<u8>);

impl Screenshot {
    pub fn pixel(&self, x: usize, y: usize) -> [u8; 3] {
        let start = self.0.len() - SCREEN[0] * SCREEN[1] * 4 + (y * SCREEN[0] + x) * 4;
        [self.0[start + 2], self.0[start + 1], self.0[start]]
    }

    /// Left, top, right and bottom of the pixels with this colour, if there are any.
    pub fn extent_of(&self, colour: [u8; 3]) -> Option<[usize; 4]> {
        self.extent_within([0, 0, SCREEN[0], SCREEN[1]], |pixel| pixel == colour)
    }

    /// The same for the pixels that pass a test, between these edges.
    pub fn extent_within(
        &self,
        [left, top, right, bottom]: [usize; 4],
        test: impl Fn([u8; 3]) -> bool,
    ) -> Option<[usize; 4]> {
        let mut extent: Option<[usize; 4]> = None;
        // Tests poll this, unoptimised, so it avoids `pixel` and chains of iterators.
        let rows = self.0[self.0.len() - SCREEN[0] * SCREEN[1] * 4..].as_chunks::<4>().0;
        for y in top..bottom {
            let row = &rows[y * SCREEN[0]..][..SCREEN[0]];
            let passes = |x: usize| test([row[x][2], row[x][1], row[x][0]]);
            let (mut first, mut end) = (left, right);
            while first < end && !passes(first) {
                first += 1;
            }
            while first < end && !passes(end - 1) {
                end -= 1;
            }
            if first < end {
                let [left, top, right, _] = extent.unwrap_or([first, y, end, y]);
                extent = Some([left.min(first), top, right.max(end), y + 1]);
            }
        }
        extent
    }
}
