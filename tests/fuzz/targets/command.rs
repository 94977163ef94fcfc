#![no_main]

use lifeboard_protocol::http::NewBoard;
use lifeboard_protocol::{Event, Request};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    match Request::from_json(&text) {
        Ok(request) => {
            let again = Request::from_json(&request.to_json()).expect("a request cannot be read back");
            assert_eq!(again.command.name(), request.command.name());
        }
        Err(refusal) => assert!(Event::Error(refusal).to_json().len() < 8192, "a refusal quotes too much"),
    }
    let _ = NewBoard::from_json(&text);
});
