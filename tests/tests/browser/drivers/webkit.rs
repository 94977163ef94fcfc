//! Safari's engine: WebKitGTK's small browser, on an X server of its own, driven by WebDriver.
//!
//! Its window is at least 447 pixels wide. Its driver has no fingers, lets go of any button as the left one, and turns the wheel
//! only once. So those are events that a script sends.

use std::net::{SocketAddr, TcpListener, TcpStream};
use std::process::{Command, Stdio};

use lifeboard_tests::desktop::Running;
use lifeboard_tests::{eventually, request};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::actions;
use super::remote::{Driver, Point, Screen};

/// WebDriver has no log, so each page is asked what it has thrown since it was first asked anything.
const FAULTS: &str =
    "if (!window.faults) { window.faults = []; addEventListener('error', it => faults.push(it.message));
    addEventListener('unhandledrejection', it => faults.push(String(it.reason))); } return faults;";

pub struct WebKit {
    address: SocketAddr,
    session: String,
    driver: Running,
    xvfb: Running,
    _home: TempDir,
}

impl WebKit {
    pub fn start() -> Self {
        let (home, mut xvfb) = (tempfile::tempdir().unwrap(), Command::new("Xvfb"));
        xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x1280x24"]);
        let mut xvfb = Running(xvfb.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb runs"));
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let mut command = Command::new("WebKitWebDriver");
        command.arg(format!("--port={}", address.port())).env("DISPLAY", format!(":{}", xvfb.first_line()));
        command
            .env("HOME", home.path())
            .env("WEBKIT_DISABLE_COMPOSITING_MODE", "1")
            .env("NO_AT_BRIDGE", "1")
            .env("no_proxy", "*");
        let driver = Running(
            command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("WebKitWebDriver runs"),
        );
        eventually("WebKitWebDriver listens", || TcpStream::connect(address).ok());
        let mut webkit = Self { address, session: "/session".into(), driver, xvfb, _home: home };
        let wanted = json!({"pageLoadStrategy": "none", "acceptInsecureCerts": true, "unhandledPromptBehavior": "accept"});
        let session = webkit.post("", json!({"capabilities": {"alwaysMatch": wanted}}));
        webkit.session = format!("/session/{}", session["sessionId"].as_str().expect("a session starts"));
        webkit
    }

    fn call(&self, method: &str, path: &str, body: &str) -> Value {
        request(self.address, method, &format!("{}{path}", self.session), &[], body).json()["value"].take()
    }

    fn post(&self, path: &str, body: Value) -> Value {
        self.call("POST", path, &body.to_string())
    }

    fn run(&self, script: &str) -> Value {
        self.post("/execute/sync", json!({"script": script, "args": []}))
    }

    fn send(&self, class: &str, kind: &str, [x, y]: Point, fields: &str) {
        let event =
            format!("new {class}('{kind}', {{ bubbles: true, clientX: {x}, clientY: {y}, {fields} }})");
        self.run(&format!("document.elementFromPoint({x}, {y}).dispatchEvent({event})"));
    }

    fn perform(&self, mut sources: Value) {
        // It takes only whole pixels.
        for action in sources[0]["actions"].as_array_mut().unwrap() {
            for axis in ["x", "y"] {
                action
                    .get_mut(axis)
                    .into_iter()
                    .for_each(|along| *along = (along.as_f64().unwrap() as i64).into());
            }
        }
        assert_eq!(self.post("/actions", json!({"actions": sources})), Value::Null);
    }
}

impl Driver for WebKit {
    fn open_tab(&mut self, Screen { size: [width, height], .. }: Screen) -> Value {
        let tab = self.post("/window/new", json!({"type": "window"}))["handle"].take();
        self.switch_to(&tab);
        let bars = eventually("the window opens", || {
            self.run("return outerHeight - innerHeight").as_u64().filter(|bars| (1..200).contains(bars))
        });
        self.post("/window/rect", json!({"width": width, "height": u64::from(height) + bars}));
        eventually("it has its size", || (self.run("return innerHeight") == height).then_some(()));
        tab
    }

    fn switch_to(&mut self, tab: &Value) {
        self.post("/window", json!({"handle": tab}));
    }

    fn close_tab(&mut self) {
        self.call("DELETE", "/window", "");
    }

    fn go(&mut self, url: &str) {
        self.run("window.isLeft = true");
        self.post("/url", json!({"url": url}));
        eventually("the next page comes", || (self.run("return !window.isLeft") == true).then_some(()));
    }

    fn evaluate(&mut self, script: &str) -> Value {
        let faults = self.run(FAULTS);
        assert!(faults.as_array().is_none_or(Vec::is_empty), "{faults}");
        // The page's policy forbids `eval`, so a script of several statements is run for its effect alone.
        let mut value = self.run(&format!("return (\n{script}\n)"));
        if value["message"].as_str().is_some_and(|message| message.contains("Unexpected")) {
            value = self.run(script);
        }
        if value.get("stacktrace").is_some() { Value::Null } else { value }
    }

    fn mouse(&mut self, kind: &str, button: &str, at: Point) {
        let Some(number) =
            actions::BUTTONS.iter().position(|name| *name == button).filter(|number| *number > 0)
        else {
            return self.perform(actions::mouse(kind, button, at));
        };
        let kind = if kind == "mousePressed" {
            "down"
        } else if kind == "mouseMoved" {
            "move"
        } else {
            "up"
        };
        self.send(
            "PointerEvent",
            &format!("pointer{kind}"),
            at,
            &format!("pointerType: 'mouse', isPrimary: true, button: {number}"),
        );
    }

    fn wheel(&mut self, at: Point, pixels: f64) {
        self.send("WheelEvent", "wheel", at, &format!("deltaY: {pixels}"));
    }

    fn touch(&mut self, before: &[Point], now: &[Point]) {
        for finger in 0..before.len().max(now.len()) {
            let (kind, [x, y]) = match (before.get(finger), now.get(finger)) {
                (None, Some(at)) => ("down", *at),
                (_, Some(at)) => ("move", *at),
                (_, None) => ("up", before[finger]),
            };
            self.run(&format!(
                "window.touched ??= []; if ('{kind}' === 'down') touched[{finger}] = document.elementFromPoint({x}, {y});
                 touched[{finger}].dispatchEvent(new PointerEvent('pointer{kind}', {{ bubbles: true, pointerType: 'touch',
                     pointerId: 100 + {finger}, isPrimary: {finger} === 0, clientX: {x}, clientY: {y} }}));"
            ));
        }
    }

    fn press(&mut self, modifiers: &[&str], keys: &[&str]) {
        self.perform(actions::press(modifiers, keys));
    }

    fn type_text(&mut self, text: &str) {
        self.perform(actions::type_text(text));
    }

    fn screenshot(&mut self) -> String {
        self.call("GET", "/screenshot", "").as_str().unwrap().into()
    }

    fn finish(self: Box<Self>) {}
}

impl Drop for WebKit {
    fn drop(&mut self) {
        // The browser ends with its screen.
        self.driver.terminate();
        self.xvfb.terminate();
    }
}
