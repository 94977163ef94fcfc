//! A headless Chromium, driven through its DevTools socket.

use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use lifeboard_tests::{PATIENCE, eventually};
use serde_json::{Value, json};
use tempfile::TempDir;
use tungstenite::WebSocket;

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                     --disable-component-update --disable-sync --no-proxy-server --remote-debugging-port=0";

/// Killed when dropped.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        drop(self.0.kill());
        drop(self.0.wait());
    }
}

/// One tab. Any uncaught exception, or breach of the content security policy, fails the test.
pub struct Browser {
    socket: WebSocket<TcpStream>,
    session: Value,
    last_id: u64,
    _process: Process,
    _profile: TempDir,
}

pub type Point = [f64; 2];

impl Browser {
    pub fn desktop(url: &str) -> Self {
        Self::open(url, json!({"width": 1100, "height": 700, "deviceScaleFactor": 1, "mobile": false}))
    }

    pub fn phone(url: &str) -> Self {
        Self::open(url, json!({"width": 360, "height": 700, "deviceScaleFactor": 2, "mobile": true}))
    }

    fn open(url: &str, screen: Value) -> Self {
        let profile = tempfile::tempdir().unwrap();
        let mut command = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
        command.args(FLAGS.split_whitespace()).arg(format!("--user-data-dir={}", profile.path().display()));
        if Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n") {
            command.arg("--no-sandbox");
        }
        let process =
            Process(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("no Chromium"));
        let (port, path) = eventually("Chromium listens", || {
            let text = std::fs::read_to_string(profile.path().join("DevToolsActivePort")).ok()?;
            text.split_once('\n').map(|(port, path)| (port.to_owned(), path.to_owned()))
        });
        let stream = TcpStream::connect(format!("127.0.0.1:{port}")).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let (socket, _) = tungstenite::client(format!("ws://127.0.0.1:{port}{path}"), stream).unwrap();

        let mut browser =
            Self { socket, session: Value::Null, last_id: 0, _process: process, _profile: profile };
        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        browser.session = browser.call("Target.attachToTarget", json!({"targetId": target, "flatten": true}))
            ["sessionId"]
            .take();
        browser.call("Runtime.enable", json!({}));
        browser.call("Log.enable", json!({}));
        browser.call(
            "Emulation.setTouchEmulationEnabled",
            json!({"enabled": screen["mobile"], "maxTouchPoints": 2}),
        );
        browser.call("Emulation.setDeviceMetricsOverride", screen);
        browser.go(url);
        browser
    }

    fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.last_id += 1;
        let mut request = json!({"id": self.last_id, "method": method, "params": parameters});
        if !self.session.is_null() {
            request["sessionId"] = self.session.clone();
        }
        self.socket.send(request.to_string().into()).unwrap();
        loop {
            let mut message: Value =
                serde_json::from_slice(&self.socket.read().unwrap().into_data()).unwrap();
            let is_breach = message["params"]["entry"]["source"] == "security";
            assert!(message["method"] != "Runtime.exceptionThrown" && !is_breach, "{message}");
            if message["id"] == self.last_id {
                return message["result"].take();
            }
        }
    }

    pub fn go(&mut self, url: &str) {
        self.call("Page.navigate", json!({"url": url}));
    }

    /// The value of an expression, or `null` if it throws.
    pub fn evaluate(&mut self, script: &str) -> Value {
        self.call("Runtime.evaluate", json!({"expression": script, "returnByValue": true}))["result"]["value"]
            .take()
    }

    pub fn text(&mut self, selector: &str) -> String {
        self.evaluate(&format!("document.querySelector({selector:?}).innerText"))
            .as_str()
            .unwrap_or_default()
            .into()
    }

    pub fn wait_for(&mut self, selector: &str, text: &str) {
        eventually(&format!("{selector} says {text:?}"), || self.text(selector).contains(text).then_some(()));
    }

    /// Waits for an expression to be true.
    pub fn wait_until(&mut self, script: &str) {
        eventually(script, || (self.evaluate(script) == true).then_some(()));
    }

    pub fn middle(&mut self, selector: &str) -> Point {
        let [x, y, w, h] = self.area(selector);
        [x + w / 2.0, y + h / 2.0]
    }

    /// An element's left, top, width and height.
    pub fn area(&mut self, selector: &str) -> [f64; 4] {
        let script = format!(
            "(r => [r.x, r.y, r.width, r.height])(document.querySelector({selector:?}).getBoundingClientRect())"
        );
        serde_json::from_value(self.evaluate(&script)).unwrap()
    }

    /// The canvas's colour at a place on the page.
    pub fn pixel(&mut self, [x, y]: Point) -> [u8; 3] {
        let [left, top, ..] = self.area("#board");
        let place = format!("{} * devicePixelRatio, {} * devicePixelRatio", x - left, y - top);
        let script = format!(
            "[...document.querySelector('#board').getContext('2d').getImageData({place}, 1, 1).data.slice(0, 3)]"
        );
        serde_json::from_value(self.evaluate(&script)).unwrap()
    }

    pub fn mouse(&mut self, kind: &str, button: &str, [x, y]: Point) {
        self.call(
            "Input.dispatchMouseEvent",
            json!({"type": kind, "button": button, "x": x, "y": y, "clickCount": 1}),
        );
    }

    pub fn drag(&mut self, button: &str, from: Point, to: Point) {
        self.mouse("mousePressed", button, from);
        self.mouse("mouseMoved", button, to);
        self.mouse("mouseReleased", button, to);
    }

    pub fn click(&mut self, selector: &str) {
        let middle = self.middle(selector);
        self.drag("left", middle, middle);
    }

    pub fn wheel(&mut self, [x, y]: Point, pixels: f64) {
        self.call(
            "Input.dispatchMouseEvent",
            json!({"type": "mouseWheel", "x": x, "y": y, "deltaX": 0, "deltaY": pixels}),
        );
    }

    /// Puts fingers down, moves them, and lifts them.
    pub fn swipe(&mut self, from: &[Point], to: &[Point]) {
        for (kind, fingers) in [("touchStart", from), ("touchMove", to), ("touchEnd", &[])] {
            let points: Vec<Value> =
                (0..).zip(fingers).map(|(id, [x, y])| json!({"id": id, "x": x, "y": y})).collect();
            self.call("Input.dispatchTouchEvent", json!({"type": kind, "touchPoints": points}));
        }
    }

    pub fn press(&mut self, key: &str) {
        for kind in ["keyDown", "keyUp"] {
            self.call("Input.dispatchKeyEvent", json!({"type": kind, "key": key}));
        }
    }

    pub fn type_text(&mut self, text: &str) {
        self.call("Input.insertText", json!({"text": text}));
    }
}
