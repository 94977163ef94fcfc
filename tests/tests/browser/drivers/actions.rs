//! Input as WebDriver describes it.

use serde_json::{Value, json};

use super::remote::Point;

pub const BUTTONS: [&str; 5] = ["left", "middle", "right", "back", "forward"];

pub fn move_to([x, y]: Point) -> Value {
    json!({"type": "pointerMove", "x": x, "y": y})
}

fn key_action(kind: &str, key: &str) -> Value {
    let named = [
        ("Tab", '\u{e004}'),
        ("Enter", '\u{e006}'),
        ("Shift", '\u{e008}'),
        ("Control", '\u{e009}'),
        ("Escape", '\u{e00c}'),
        ("ArrowLeft", '\u{e012}'),
        ("ArrowUp", '\u{e013}'),
        ("ArrowRight", '\u{e014}'),
        ("ArrowDown", '\u{e015}'),
    ];
    let value = named.iter().find(|(name, _)| *name == key).map_or(key.into(), |(_, code)| code.to_string());
    json!({"type": kind, "value": value})
}

pub fn mouse(kind: &str, button: &str, at: Point) -> Value {
    let (mut actions, button) = (vec![move_to(at)], BUTTONS.iter().position(|name| *name == button));
    match kind {
        "mousePressed" => actions.push(json!({"type": "pointerDown", "button": button})),
        "mouseReleased" => actions.push(json!({"type": "pointerUp", "button": button})),
        _ => {}
    }
    json!([{"type": "pointer", "id": "mouse", "actions": actions}])
}

pub fn wheel([x, y]: Point, pixels: f64) -> Value {
    let scroll = json!({"type": "scroll", "x": x.round() as i64, "y": y.round() as i64, "deltaX": 0, "deltaY": pixels as i64});
    json!([{"type": "wheel", "id": "wheel", "actions": [scroll]}])
}

pub fn press(modifiers: &[&str], keys: &[&str]) -> Value {
    let held = |kind| modifiers.iter().map(move |key| key_action(kind, key));
    let pressed = keys.iter().flat_map(|key| ["keyDown", "keyUp"].map(|kind| key_action(kind, key)));
    json!([{"type": "key", "id": "keyboard", "actions": Value::from_iter(held("keyDown").chain(pressed).chain(held("keyUp")))}])
}

pub fn type_text(text: &str) -> Value {
    let keys = Vec::from_iter(
        text.chars().map(|letter| if letter == '\n' { "Enter".into() } else { letter.to_string() }),
    );
    press(&[], &Vec::from_iter(keys.iter().map(String::as_str)))
}
