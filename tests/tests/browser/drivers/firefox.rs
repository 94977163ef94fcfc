//! A headless Firefox, driven by WebDriver BiDi.

use std::process::Command;

use serde_json::{Value, json};

use super::actions::{self, move_to};
use super::remote::{Driver, Point, Remote, Screen};

/// Loopback never goes through a proxy. All else goes to a port where nothing listens.
const PREFERENCES: [(&str, &str); 9] = [
    ("network.proxy.type", "1"),
    ("network.proxy.http", "\"127.0.0.1\""),
    ("network.proxy.http_port", "1"),
    ("network.proxy.ssl", "\"127.0.0.1\""),
    ("network.proxy.ssl_port", "1"),
    ("network.proxy.failover_direct", "false"),
    ("network.proxy.allow_bypass", "false"),
    ("network.dns.disabled", "true"),
    ("dom.w3c_touch_events.enabled", "1"),
];

pub struct Firefox {
    remote: Remote,
    /// It shares no storage with another.
    user_context: Value,
    /// The browsing context that is driven.
    tab: Value,
}

impl Firefox {
    pub fn start() -> Self {
        let mut firefox = Remote::take_idle().map_or_else(Self::launch, Self::driving);
        firefox.user_context = firefox.call("browser.createUserContext", json!({}))["userContext"].take();
        firefox
    }

    fn driving(remote: Remote) -> Self {
        Self { remote, user_context: Value::Null, tab: Value::Null }
    }

    fn launch() -> Self {
        let profile = tempfile::tempdir().unwrap();
        let lines = PREFERENCES.map(|(name, value)| format!("user_pref({name:?}, {value});\n"));
        std::fs::write(profile.path().join("user.js"), lines.concat()).unwrap();
        let mut command = Command::new(std::env::var_os("FIREFOX").unwrap_or("firefox-esr".into()));
        command
            .args(["--headless", "--no-remote", "--remote-debugging-port", "0", "--profile"])
            .arg(profile.path());
        command.env("HOME", profile.path());
        let remote = Remote::start(&command, profile, |profile| {
            let server: Value =
                serde_json::from_slice(&std::fs::read(profile.join("WebDriverBiDiServer.json")).ok()?)
                    .ok()?;
            Some((server["ws_port"].to_string(), "/session".into()))
        });
        let mut firefox = Self::driving(remote);
        firefox.call("session.new", json!({"capabilities": {}}));
        firefox.call("session.subscribe", json!({"events": ["log.entryAdded"]}));
        firefox
    }

    fn try_call(&mut self, method: &str, parameters: Value) -> Value {
        // A socket that is refused or cut is logged as an error too, but no script has thrown it.
        let is_fault = |it: &Value| {
            let entry = &it["params"];
            let is_of_socket = entry["text"].as_str().is_some_and(|text| text.contains(" ws://"));
            entry["type"] == "javascript" && entry["level"] == "error" && !is_of_socket
        };
        self.remote.call(json!({"method": method, "params": parameters}), is_fault)
    }

    fn call(&mut self, method: &str, parameters: Value) -> Value {
        let mut answer = self.try_call(method, parameters);
        assert_eq!(answer["type"], "success", "{method}: {answer}");
        answer["result"].take()
    }

    fn perform(&mut self, sources: Value) {
        self.call("input.performActions", json!({"context": self.tab, "actions": sources}));
    }
}

/// A value as the protocol describes it, as JSON.
fn plain(described: &Value) -> Value {
    match (described["type"].as_str(), &described["value"]) {
        (Some("array"), Value::Array(items)) => items.iter().map(plain).collect(),
        (Some("number"), Value::String(_)) => 0.into(),
        (_, value) => value.clone(),
    }
}

impl Driver for Firefox {
    fn open_tab(&mut self, Screen { size: [width, height], is_phone }: Screen) -> Value {
        let tab = json!({"type": "tab", "userContext": self.user_context});
        self.tab = self.call("browsingContext.create", tab)["context"].take();
        let (viewport, scale) = (json!({"width": width, "height": height}), if is_phone { 2 } else { 1 });
        self.call(
            "browsingContext.setViewport",
            json!({"context": self.tab, "viewport": viewport, "devicePixelRatio": scale}),
        );
        self.tab.clone()
    }

    fn switch_to(&mut self, tab: &Value) {
        self.tab = tab.clone();
        self.call("browsingContext.activate", json!({"context": tab}));
    }

    fn close_tab(&mut self) {
        self.call("browsingContext.close", json!({"context": self.tab}));
    }

    fn go(&mut self, url: &str) {
        self.call("browsingContext.navigate", json!({"context": self.tab, "url": url, "wait": "none"}));
    }

    fn evaluate(&mut self, script: &str) -> Value {
        let request = json!({"expression": script, "target": {"context": self.tab}, "awaitPromise": false});
        // It fails while one page gives way to the next.
        plain(&self.try_call("script.evaluate", request)["result"]["result"])
    }

    fn mouse(&mut self, kind: &str, button: &str, at: Point) {
        self.perform(actions::mouse(kind, button, at));
    }

    fn wheel(&mut self, at: Point, pixels: f64) {
        self.perform(actions::wheel(at, pixels));
    }

    fn touch(&mut self, before: &[Point], now: &[Point]) {
        let finger = |index: usize| {
            let actions = match (before.get(index), now.get(index)) {
                (None, Some(at)) => json!([move_to(*at), {"type": "pointerDown", "button": 0}]),
                (_, Some(at)) => json!([move_to(*at)]),
                (_, None) => json!([{"type": "pointerUp", "button": 0}]),
            };
            json!({"type": "pointer", "id": format!("finger {index}"), "parameters": {"pointerType": "touch"}, "actions": actions})
        };
        self.perform((0..before.len().max(now.len())).map(finger).collect());
    }

    fn press(&mut self, modifiers: &[&str], keys: &[&str]) {
        self.perform(actions::press(modifiers, keys));
    }

    fn type_text(&mut self, text: &str) {
        self.perform(actions::type_text(text));
    }

    fn screenshot(&mut self) -> String {
        self.call("browsingContext.captureScreenshot", json!({"context": self.tab}))["data"]
            .as_str()
            .unwrap()
            .into()
    }

    fn finish(mut self: Box<Self>) {
        let request =
            json!({"method": "browser.removeUserContext", "params": {"userContext": self.user_context}});
        self.remote.call(request, |_| false);
        self.remote.leave_idle();
    }
}
