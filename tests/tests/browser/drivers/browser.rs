//! A real browser: Chromium, unless `TEST_BROWSER` is `firefox` or `webkit`.

use base64::prelude::{BASE64_STANDARD, Engine};
use lifeboard_tests::eventually;
use serde_json::Value;

use super::chromium::Chromium;
use super::firefox::Firefox;
use super::remote::{Driver, Point, Screen};
use super::webkit::WebKit;

pub struct Browser {
    /// Until this is dropped.
    driver: Option<Box<dyn Driver>>,
    screen: Screen,
    tabs: Vec<Value>,
    fingers: Vec<Point>,
}

impl Browser {
    pub fn desktop(url: &str) -> Self {
        Self::open(url, Screen { size: [1100, 700], is_phone: false })
    }

    pub fn phone(url: &str) -> Self {
        Self::touch_screen(url, [360, 700])
    }

    pub fn touch_screen(url: &str, size: [u32; 2]) -> Self {
        Self::open(url, Screen { size, is_phone: true })
    }

    fn open(url: &str, screen: Screen) -> Self {
        let driver: Box<dyn Driver> = match std::env::var("TEST_BROWSER").as_deref() {
            Ok("firefox") => Box::new(Firefox::start()),
            Ok("webkit") => Box::new(WebKit::start()),
            Ok("chromium") | Err(_) => Box::new(Chromium::start()),
            Ok(other) => panic!("TEST_BROWSER is {other}"),
        };
        let mut browser = Self { driver: Some(driver), screen, tabs: Vec::new(), fingers: Vec::new() };
        browser.open_tab(url);
        browser
    }

    fn driver(&mut self) -> &mut dyn Driver {
        self.driver.as_deref_mut().unwrap()
    }

    pub fn open_tab(&mut self, url: &str) {
        let screen = self.screen;
        let tab = self.driver().open_tab(screen);
        self.tabs.push(tab);
        self.go(url);
    }

    /// Closes the newest tab, and drives the one before it.
    pub fn close_tab(&mut self) {
        self.driver().close_tab();
        self.tabs.pop();
        let tab = self.tabs.last().unwrap().clone();
        self.driver().switch_to(&tab);
    }

    pub fn go(&mut self, url: &str) {
        self.driver().go(url);
    }

    /// The value of an expression, or `null` if it throws.
    pub fn evaluate(&mut self, script: &str) -> Value {
        self.driver().evaluate(script)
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

    pub fn mouse(&mut self, kind: &str, button: &str, at: Point) {
        self.driver().mouse(kind, button, at);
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

    /// Waits until an element can be reached and keeps still, scrolling if need be, and clicks it.
    pub fn tap(&mut self, selector: &str) {
        let script = format!(
            "(it => (it.scrollIntoView({{ block: 'center' }}), (r => (at => !it.disabled && it.contains(document.elementFromPoint(...at)) && at)\
             ([r.x + r.width / 2, r.y + r.height / 2]))(it.getBoundingClientRect())))(document.querySelector({selector:?}))"
        );
        let mut last = None;
        let at: Point = eventually(&format!("{selector} can be reached"), || {
            let now = serde_json::from_value(self.evaluate(&script)).ok();
            now.filter(|_| std::mem::replace(&mut last, now) == now)
        });
        self.drag("left", at, at);
    }

    /// Sets a field or a list, as its player would have.
    pub fn fill(&mut self, selector: &str, value: &str) {
        let script = format!(
            "(it => (it.value = {}, ['input', 'change'].every(type => it.dispatchEvent(new Event(type, {{ bubbles: true }})))))\
             (document.querySelector({selector:?}))",
            Value::from(value)
        );
        assert_eq!(self.evaluate(&script), true, "{selector}");
    }

    /// As Ctrl+V would, with this on the clipboard.
    pub fn paste(&mut self, text: &str) {
        self.evaluate(&format!(
            "document.body.dispatchEvent(Object.assign(new Event('paste', {{ bubbles: true }}), {{ clipboardData: {{ getData: () => {} }} }}))",
            Value::from(text)
        ));
    }

    /// Saves a picture of the page, for a person to look at, if `TEST_PICTURES` names a folder.
    pub fn picture(&mut self, name: &str) {
        if let Some(folder) = std::env::var_os("TEST_PICTURES") {
            let png = BASE64_STANDARD.decode(self.driver().screenshot()).unwrap();
            std::fs::write(std::path::Path::new(&folder).join(format!("{name}.png")), png).unwrap();
        }
    }

    /// Presses keys in turn while Shift is held.
    pub fn press_with_shift(&mut self, keys: &[&str]) {
        self.driver().press(&["Shift"], keys);
    }

    /// Waits until a board's page is live, and opens its chat.
    pub fn open_chat(&mut self) {
        self.wait_for("#counts", "Generation");
        self.tap("#people-toggle");
        self.wait_until("!people.hidden");
        self.wait_until("board.width === Math.round(board.clientWidth * devicePixelRatio)");
    }

    pub fn wheel(&mut self, at: Point, pixels: f64) {
        self.driver().wheel(at, pixels);
    }

    /// Makes these the fingers that are on the screen.
    pub fn touch(&mut self, fingers: &[Point]) {
        let before = std::mem::replace(&mut self.fingers, fingers.into());
        self.driver().touch(&before, fingers);
    }

    /// Puts fingers down, moves them, and lifts them.
    pub fn swipe(&mut self, from: &[Point], to: &[Point]) {
        for fingers in [from, to, &[]] {
            self.touch(fingers);
        }
    }

    pub fn press(&mut self, key: &str) {
        self.press_with(&[], key);
    }

    pub fn press_with(&mut self, modifiers: &[&str], key: &str) {
        self.driver().press(modifiers, &[key]);
    }

    pub fn type_text(&mut self, text: &str) {
        self.driver().type_text(text);
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // A browser that saw a test fail is not trusted with another.
        if let Some(driver) = self.driver.take().filter(|_| !std::thread::panicking()) {
            driver.finish();
        }
    }
}
