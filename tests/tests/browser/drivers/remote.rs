//! What the browsers' drivers are made of: their interface, and JSON calls over a process's WebSocket.

use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;

use lifeboard_tests::{PATIENCE, eventually};
use serde_json::Value;
use tempfile::TempDir;
use tungstenite::WebSocket;

pub type Point = [f64; 2];

#[derive(Clone, Copy)]
pub struct Screen {
    pub size: [u32; 2],
    pub is_phone: bool,
}

/// What differs between the browsers. Any uncaught exception in a page fails the test.
pub trait Driver {
    /// Returns its id. It becomes the tab that is driven.
    fn open_tab(&mut self, screen: Screen) -> Value;
    fn switch_to(&mut self, tab: &Value);
    fn close_tab(&mut self);
    fn go(&mut self, url: &str);
    /// The value of an expression, or `null` if it throws.
    fn evaluate(&mut self, script: &str) -> Value;
    /// `kind` is `mousePressed`, `mouseMoved` or `mouseReleased`.
    fn mouse(&mut self, kind: &str, button: &str, at: Point);
    fn wheel(&mut self, at: Point, pixels: f64);
    /// Puts down, moves and lifts fingers, so that these are the ones on the screen.
    fn touch(&mut self, before: &[Point], now: &[Point]);
    /// `modifiers` are `Control` and `Shift`.
    fn press(&mut self, modifiers: &[&str], keys: &[&str]);
    fn type_text(&mut self, text: &str);
    /// A PNG, in Base64.
    fn screenshot(&mut self) -> String;
    /// Closes the tabs, forgets what they stored, and leaves the process to another test.
    fn finish(self: Box<Self>);
}

/// Starting a browser costs more than most tests. So they take turns with one, each in a context of its own.
static IDLE: Mutex<Vec<Remote>> = Mutex::new(Vec::new());

/// Nothing drops an idle browser. This ends it, and removes its profile, when the tests' end closes its input.
const KEEPER: &str = r#"trap '' INT; "$@" & read -r _; kill -9 $!; wait; sleep 1; rm -rf "$0""#;

pub struct Remote {
    socket: WebSocket<TcpStream>,
    last_id: u64,
    _keeper: Child,
}

impl Remote {
    pub fn take_idle() -> Option<Self> {
        IDLE.lock().unwrap().pop()
    }

    pub fn leave_idle(self) {
        IDLE.lock().unwrap().push(self);
    }

    /// `find` reads the socket's port and path from the profile, once the browser has written them.
    pub fn start(
        command: &Command,
        profile: TempDir,
        find: impl Fn(&Path) -> Option<(String, String)>,
    ) -> Self {
        let (profile, mut keeper) = (profile.keep(), Command::new("sh"));
        keeper.args(["-c", KEEPER]).arg(&profile).arg(command.get_program()).args(command.get_args());
        keeper.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
        keeper.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let keeper = keeper.spawn().unwrap();
        let (port, path) = eventually(&format!("{:?} listens", command.get_program()), || find(&profile));
        let stream = TcpStream::connect(format!("127.0.0.1:{port}")).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_nodelay(true).unwrap();
        let (socket, _) = tungstenite::client(format!("ws://127.0.0.1:{port}{path}"), stream).unwrap();
        Self { socket, last_id: 0, _keeper: keeper }
    }

    /// Returns the whole answer. No message on the way may be a fault.
    pub fn call(&mut self, mut request: Value, is_fault: impl Fn(&Value) -> bool) -> Value {
        self.last_id += 1;
        request["id"] = self.last_id.into();
        self.socket.send(request.to_string().into()).unwrap();
        loop {
            let message: Value = serde_json::from_slice(&self.socket.read().unwrap().into_data()).unwrap();
            assert!(!is_fault(&message), "{message}");
            if message["id"] == self.last_id {
                return message;
            }
        }
    }
}
