use lifeboard_protocol::command::Configure;
use lifeboard_protocol::*;
use serde_json::json;

#[test]
fn a_refusal_names_its_cause_and_keeps_the_id() {
    for (text, code, cause) in [
        (r#"{"id":1,"type":"pain"}"#, ErrorCode::UnknownCommand, "\"pain\""),
        (r#"{"id":1}"#, ErrorCode::Invalid, "`type`"),
        (r#"{"id":1,"type":"paint"}"#, ErrorCode::Invalid, "missing field `cells`"),
        (r#"{"id":1,"type":"paint","cels":[]}"#, ErrorCode::Invalid, "`cels`"),
        (r#"{"id":1,"type":"paint","cells":[[1,2],[1,"a"]]}"#, ErrorCode::Invalid, "cells[1][1]"),
        (r#"{"id":1,"type":"paint","cells":[[1,2,3]]}"#, ErrorCode::Invalid, "cells[0]"),
        (r#"{"id":1,"type":"pause","now":true}"#, ErrorCode::Invalid, "`now`"),
        (r#"{"id":1,"type":"step","count":-1}"#, ErrorCode::Invalid, "count"),
        (
            r#"{"id":1,"type":"configure","edges":"mobius"}"#,
            ErrorCode::Invalid,
            "edges: expected one of wall, wrap",
        ),
        (r#"{"id":1,"type":"configure","speed":0}"#, ErrorCode::Invalid, "speed"),
        (
            r#"{"id":1,"type":"configure","sequencer":{"x":0,"y":0,"w":1,"h":1,"z":1}}"#,
            ErrorCode::Invalid,
            "`sequencer.z`",
        ),
    ] {
        let refusal = Request::from_json(text).unwrap_err();
        assert_eq!((refusal.code, &refusal.id), (code, &Some(1.into())), "{text}");
        assert!(refusal.message.contains(cause), "{text} gave {refusal}");
    }
    assert_eq!(Request::from_json("{").unwrap_err().code, ErrorCode::BadJson);
    assert_eq!(Request::from_json("[1]").unwrap_err().code, ErrorCode::Invalid);
}

#[test]
fn null_turns_the_sequencer_off_and_absence_leaves_it() {
    let read = |text| Request::from_json(text).unwrap().command;
    assert_eq!(read(r#"{"type":"configure"}"#), Command::Configure(Configure::new()));
    let off = Request::new(Command::Configure(Configure::new().sequencer(None)));
    assert_eq!(off.to_json(), r#"{"type":"configure","sequencer":null}"#);
    assert_eq!(Request::from_json(&off.to_json()), Ok(off));
}

#[test]
fn a_later_servers_events_still_decode() {
    let mut replica = Replica::new();
    assert_eq!(replica.receive_text(r#"{"type":"weather","rain":true}"#).unwrap(), Event::Unknown);
    let mut settings = serde_json::to_value(Settings::default()).unwrap();
    assert_eq!(settings["speed"], json!(10));
    (settings["edges"], settings["gravity"]) = (json!("mobius"), json!(9.8));
    replica.receive_text(&json!({"type": "settings", "settings": settings}).to_string()).unwrap();
    assert_eq!(replica.settings().edges, Edges::Unknown);
}
