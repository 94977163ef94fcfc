//! Every kind of value in every field of every command, judged by the schema and by the reader.

use lifeboard_protocol::command::Step;
use lifeboard_protocol::http::NewBoard;
use lifeboard_protocol::{Command, ErrorCode, Refusal, Request, schema};
use serde_json::{Map, Value, json};

const VALUES: &[&str] = &[
    "null",
    "true",
    "1",
    "1.0",
    "1e3",
    "-0.0",
    "1.5",
    "-1",
    "4294967296",
    "1e19",
    "1e20",
    "-1e19",
    r#""x""#,
    r#""1""#,
    "[]",
    "[1]",
    "[1.0,2.0]",
    "[1,2,3]",
    "[[1.0,2e0]]",
    "{}",
    r#"{"z":1}"#,
];

const RUST_WORDS: &[&str] = &[
    "i64", "u32", "u64", "f64", "struct", "sequence", "tuple", "map", "enum", "variant", "floating", "unit",
    "option", "invalid", "trailing",
];

/// A value that `schema` allows, with every optional field present.
fn example(schema: &Value, root: &Value) -> Value {
    let choice = schema.get("anyOf").or(schema.get("oneOf")).map(|choices| &choices[0]);
    let target = schema["$ref"].as_str().map(|path| root.pointer(&path[1..]).unwrap());
    if let Some(inner) = choice.or(target) {
        return example(inner, root);
    }
    if let Some(name) = schema.get("const").or(schema["enum"].get(0)) {
        return name.clone();
    }
    match schema["type"].get(0).unwrap_or(&schema["type"]).as_str().unwrap() {
        "integer" | "number" => json!(1),
        "boolean" => json!(true),
        "string" => json!("a"),
        "array" => vec![example(&schema["items"], root); 2].into(),
        _ => {
            let fields = schema["properties"].as_object().into_iter().flatten();
            fields.map(|(name, field)| (name.clone(), example(field, root))).collect::<Map<_, _>>().into()
        }
    }
}

/// The JSON pointer and the path, as errors give it, of everything inside `value`.
fn places(value: &Value, pointer: &str, path: &str) -> Vec<(String, String)> {
    let inner: Vec<_> = match value {
        Value::Object(fields) => {
            fields.iter().map(|(key, it)| (key.clone(), format!(".{key}"), it)).collect()
        }
        Value::Array(items) => {
            (0..).zip(items).map(|(i, it)| (i.to_string(), format!("[{i}]"), it)).collect()
        }
        _ => Vec::new(),
    };
    let mut all = Vec::new();
    for (key, step, value) in inner {
        let (pointer, path) = (format!("{pointer}/{key}"), format!("{path}{step}"));
        all.extend(places(value, &pointer, &path));
        all.push((pointer, path[1..].to_owned()));
    }
    all
}

/// The text of `message` with `value`, as it is spelt, at `pointer`.
fn with(message: &Value, pointer: &str, value: &str) -> String {
    let mut message = message.clone();
    *message.pointer_mut(pointer).unwrap() = "HERE".into();
    message.to_string().replace(r#""HERE""#, value)
}

/// The validator wrongly takes `1.0` for no integer where `null` is allowed too.
fn with_plain_integers(value: Value) -> Value {
    match value {
        Value::Object(fields) => fields.into_iter().map(|(key, it)| (key, with_plain_integers(it))).collect(),
        Value::Number(number) => match number.as_f64() {
            Some(float) if float.fract() == 0.0 && (0.0..=1e19).contains(&float) => (float as u64).into(),
            _ => number.into(),
        },
        other => other,
    }
}

#[track_caller]
fn assert_plain(refusal: &Refusal, path: &str, text: &str) {
    let message = refusal.message.to_lowercase();
    assert_eq!(refusal.code, ErrorCode::Invalid, "{text}");
    assert!(message.contains(path), "{text} gave {message}");
    let mut words = message.split(|c: char| !c.is_alphanumeric());
    assert!(!words.any(|word| RUST_WORDS.contains(&word)), "{text} gave {message}");
}

#[test]
fn a_command_is_read_exactly_when_the_schema_allows_it() {
    let root = schema();
    let requests = json!({"$ref": "#/$defs/Request", "$defs": root["$defs"]});
    let validator = jsonschema::draft202012::new(&requests).unwrap();
    let commands = root["$defs"]["Request"]["oneOf"].as_array().unwrap();
    assert_eq!(commands.len(), Command::NAMES.len());
    for command in commands {
        let mut message = if command.get("$ref").is_some() { example(command, &root) } else { json!({}) };
        message["id"] = 1.into();
        let places = places(&message, "", "");
        message["type"] = command["properties"]["type"]["const"].clone();
        Request::from_json(&message.to_string()).unwrap();

        let mut texts = Vec::new();
        for (pointer, path) in places.iter().chain([&(String::new(), String::new())]) {
            if let Some(Value::Object(mut fields)) = message.pointer(pointer).cloned() {
                fields.insert("extra".into(), 1.into());
                texts.push((with(&message, pointer, &json!(fields).to_string()), path.clone()));
            }
        }
        for (pointer, path) in places {
            texts.extend(VALUES.iter().map(|value| (with(&message, &pointer, value), path.clone())));
        }
        for (text, path) in texts {
            let read = Request::from_json(&text);
            let is_allowed = validator.is_valid(&with_plain_integers(serde_json::from_str(&text).unwrap()));
            assert_eq!(read.is_ok(), is_allowed, "{text} gave {read:?}");
            if let Err(refusal) = read {
                assert_plain(&refusal, &path, &text);
            }
        }
    }
}

#[test]
fn a_new_board_is_read_like_a_command() {
    let root = schema();
    let mut body = example(&root["$defs"]["Configure"], &root);
    body["preset"] = "jam".into();
    body["fork"] = json!({"board": "a", "seq": 1});
    body["running"] = true.into();
    body["settings"] = Value::Null;
    let board = NewBoard::from_json(&body.to_string()).unwrap();
    for (pointer, path) in places(&body, "", "") {
        let is_number = body.pointer(&pointer).unwrap().is_number();
        let same = NewBoard::from_json(&with(&body, &pointer, "10e-1"));
        assert_eq!(same.ok().as_ref(), is_number.then_some(&board), "{path}");
        for value in VALUES.iter().filter(|value| path != "settings" || !value.contains('z')) {
            let text = with(&body, &pointer, value);
            if let Err(refusal) = NewBoard::from_json(&text) {
                assert_plain(&refusal, &path, &text);
            }
        }
    }
}

#[test]
fn a_whole_number_is_read_exactly_however_it_is_spelt() {
    for (number, count) in [
        ("-0", Some(0)),
        ("-0.0", Some(0)),
        ("0e99999999999999999999", Some(0)),
        ("1E+3", Some(1000)),
        ("0.0250e3", Some(25)),
        ("1200e-2", Some(12)),
        ("9007199254740993.0", Some((1 << 53) + 1)),
        ("1.8446744073709551615e19", Some(u64::MAX)),
        ("18446744073709551616", None),
        ("1.00000000000000000001", None),
        ("9007199254740992.5", None),
        ("1e-400", None),
        ("1e400", None),
        ("1e9223372036854775807", None),
        ("-1.0", None),
    ] {
        let read = Request::from_json(&format!(r#"{{"type":"step","count": {number} }}"#));
        let expected = count.map(|count| Command::Step(Step::new().count(count)));
        assert_eq!(read.ok().map(|request| request.command), expected, "{number}");
    }
}

#[test]
fn a_refusal_says_what_was_expected_and_what_came() {
    for (fields, message) in [
        (r#""configure","width":1.5"#, "width: expected a whole number from 0 to 4294967295, not 1.5"),
        (
            r#""configure","edges":7"#,
            "edges: expected one of wall, wrap, none, tube, strip, shifted, klein, cross, sphere, not 7",
        ),
        (r#""paint","cells":[[1,2],3]"#, "cells[1]: expected an array of two numbers, not 3"),
        (r#""paint","cells":[[1,2,3]]"#, "cells[0]: expected an array of two numbers, not of 3"),
        (r#""cursor","draft":{"area":"all"}"#, "draft.area: expected an object, not a string"),
        ("[]", "type: expected a string, not an array"),
    ] {
        assert_eq!(Request::from_json(&format!(r#"{{"type":{fields}}}"#)).unwrap_err().message, message);
    }
}
