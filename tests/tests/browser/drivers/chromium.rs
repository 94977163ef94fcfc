//! A headless Chromium, driven through its DevTools socket.

use std::process::Command;

use serde_json::{Value, json};

use super::remote::{Driver, Point, Remote, Screen};

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                     --disable-component-update --disable-sync --no-proxy-server --ignore-certificate-errors \
                     --remote-debugging-port=0";

/// Each window would load these parts of Chromium's own interface, and a spare process, which takes longer than a test.
const UNWANTED: &str = "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,\
                        WebUIReloadButton,PreloadTopChromeWebUI,SpareRendererForSitePerProcess";

pub struct Chromium {
    remote: Remote,
    /// It shares no storage with another.
    context: Value,
    /// The `targetId` and `sessionId` of the tab that is driven.
    tab: Value,
}

impl Chromium {
    pub fn start() -> Self {
        let remote = Remote::take_idle().unwrap_or_else(Self::launch);
        let mut chromium = Self { remote, context: Value::Null, tab: Value::Null };
        chromium.context = chromium.call("Target.createBrowserContext", json!({}))["browserContextId"].take();
        chromium
    }

    fn launch() -> Remote {
        let profile = tempfile::tempdir().unwrap();
        let mut command = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
        command
            .args(FLAGS.split_whitespace())
            .arg(UNWANTED)
            .arg(format!("--user-data-dir={}", profile.path().display()));
        if Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n") {
            command.arg("--no-sandbox");
        }
        Remote::start(&command, profile, |profile| {
            let text = std::fs::read_to_string(profile.join("DevToolsActivePort")).ok()?;
            text.split_once('\n').map(|(port, path)| (port.to_owned(), path.to_owned()))
        })
    }

    /// A breach of the content security policy fails the test too.
    fn call(&mut self, method: &str, parameters: Value) -> Value {
        let mut request = json!({"method": method, "params": parameters});
        if !method.starts_with("Target.") {
            request["sessionId"] = self.tab["sessionId"].clone();
        }
        let is_fault = |it: &Value| {
            it["method"] == "Runtime.exceptionThrown" || it["params"]["entry"]["source"] == "security"
        };
        self.remote.call(request, is_fault)["result"].take()
    }
}

impl Driver for Chromium {
    fn open_tab(&mut self, Screen { size: [width, height], is_phone }: Screen) -> Value {
        let blank = json!({"url": "about:blank", "browserContextId": self.context});
        let target = self.call("Target.createTarget", blank)["targetId"].take();
        self.tab = self.call("Target.attachToTarget", json!({"targetId": target, "flatten": true}));
        self.tab["targetId"] = target;
        self.call("Runtime.enable", json!({}));
        self.call("Log.enable", json!({}));
        self.call("Emulation.setTouchEmulationEnabled", json!({"enabled": is_phone, "maxTouchPoints": 2}));
        let scale = if is_phone { 2 } else { 1 };
        let metrics =
            json!({"width": width, "height": height, "deviceScaleFactor": scale, "mobile": is_phone});
        self.call("Emulation.setDeviceMetricsOverride", metrics);
        self.tab.clone()
    }

    fn switch_to(&mut self, tab: &Value) {
        self.tab = tab.clone();
        self.call("Page.bringToFront", json!({}));
    }

    fn close_tab(&mut self) {
        self.call("Target.closeTarget", json!({"targetId": self.tab["targetId"]}));
    }

    fn go(&mut self, url: &str) {
        self.call("Page.navigate", json!({"url": url}));
    }

    fn evaluate(&mut self, script: &str) -> Value {
        self.call("Runtime.evaluate", json!({"expression": script, "returnByValue": true}))["result"]["value"]
            .take()
    }

    fn mouse(&mut self, kind: &str, button: &str, [x, y]: Point) {
        self.call(
            "Input.dispatchMouseEvent",
            json!({"type": kind, "button": button, "x": x, "y": y, "clickCount": 1}),
        );
    }

    fn wheel(&mut self, [x, y]: Point, pixels: f64) {
        self.call(
            "Input.dispatchMouseEvent",
            json!({"type": "mouseWheel", "x": x, "y": y, "deltaX": 0, "deltaY": pixels}),
        );
    }

    fn touch(&mut self, before: &[Point], now: &[Point]) {
        let (kind, fingers, unchanged) = match now.len().cmp(&before.len()) {
            std::cmp::Ordering::Greater => ("touchStart", now, 0),
            std::cmp::Ordering::Equal => ("touchMove", now, 0),
            std::cmp::Ordering::Less => ("touchEnd", before, now.len()),
        };
        let points = (0..).zip(fingers).skip(unchanged).map(|(id, [x, y])| json!({"id": id, "x": x, "y": y}));
        self.call("Input.dispatchTouchEvent", json!({"type": kind, "touchPoints": Value::from_iter(points)}));
    }

    fn press(&mut self, modifiers: &[&str], keys: &[&str]) {
        let bits: u32 = modifiers.iter().map(|name| if *name == "Control" { 2 } else { 8 }).sum();
        for key in keys {
            // Without these the browser itself does nothing with a key.
            let (code, text) = match *key {
                "Tab" => (9, ""),
                "Enter" => (13, "\r"),
                "Escape" => (27, ""),
                key => (0, if key.len() == 1 && bits == 0 { key } else { "" }),
            };
            for (kind, text) in [("keyDown", text), ("keyUp", "")] {
                let event = json!({"type": kind, "key": key, "modifiers": bits, "windowsVirtualKeyCode": code, "text": text});
                self.call("Input.dispatchKeyEvent", event);
            }
        }
        for modifier in modifiers {
            self.call("Input.dispatchKeyEvent", json!({"type": "keyUp", "key": modifier}));
        }
    }

    fn screenshot(&mut self) -> String {
        self.call("Page.captureScreenshot", json!({}))["data"].as_str().unwrap().into()
    }

    fn type_text(&mut self, text: &str) {
        self.call("Input.insertText", json!({"text": text}));
    }

    fn finish(mut self: Box<Self>) {
        let request =
            json!({"method": "Target.disposeBrowserContext", "params": {"browserContextId": self.context}});
        self.remote.call(request, |_| false);
        self.remote.leave_idle();
    }
}
