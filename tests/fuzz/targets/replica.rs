//! A conversation, one message a line. Those that start with a brace are text, and the others packed.
#![no_main]

use lifeboard_protocol::Replica;

const MAX_MESSAGES: usize = 16;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut replica = Replica::new();
    for message in bytes.split(|byte| *byte == b'\n').take(MAX_MESSAGES) {
        // A faulty server may carry on after a bad message, so this does too.
        let _ = match str::from_utf8(message) {
            Ok(text) if text.starts_with('{') => replica.receive_text(text),
            _ => replica.receive_packed(message),
        };
    }
    for board in [replica.board(), replica.past()] {
        for (column, row, tile) in board.tiles().take(8) {
            if let Some((x, y, owner)) = tile.cells().last() {
                let (x, y) = (column * 64 + i64::from(x), row * 64 + i64::from(y));
                assert!(board.is_alive(x, y));
                assert_eq!(board.owner(x, y).unwrap_or(0), owner);
            }
        }
    }
});
