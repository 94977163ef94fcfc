//! Whole WebSocket messages, ready for any socket.

use bytes::Bytes;
use lifeboard_protocol::Event;
use tokio_tungstenite::tungstenite::protocol::frame::FrameHeader;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Control, Data, OpCode};

/// Every message that the server sends is shorter than this.
pub(super) const MAX_MESSAGE_BYTES: usize = 1 << 20;

/// A whole WebSocket frame. Framing once lets every connection write the same bytes, with no buffer of its own.
pub(super) fn framed(opcode: OpCode, payload: &[u8]) -> Bytes {
    framed_parts(opcode, &[payload])
}

fn framed_parts(opcode: OpCode, parts: &[&[u8]]) -> Bytes {
    let header = FrameHeader { opcode, ..FrameHeader::default() };
    let length: usize = parts.iter().map(|part| part.len()).sum();
    let mut frame = Vec::with_capacity(header.len(length as u64) + length);
    header.format(length as u64, &mut frame).expect("a Vec takes any write");
    for part in parts {
        frame.extend_from_slice(part);
    }
    frame.into()
}

pub(super) fn joined_text_message(start: &str, rest: &str) -> Bytes {
    framed_parts(OpCode::Data(Data::Text), &[start.as_bytes(), rest.as_bytes()])
}

pub(super) fn text_message(json: &[u8]) -> Bytes {
    framed(OpCode::Data(Data::Text), json)
}

pub(crate) fn event_message(event: &Event) -> Bytes {
    text_message(event.to_json().as_bytes())
}

pub(crate) fn ping_message(payload: &[u8]) -> Bytes {
    framed(OpCode::Control(Control::Ping), payload)
}

pub(crate) fn pong_message(payload: &[u8]) -> Bytes {
    framed(OpCode::Control(Control::Pong), payload)
}

pub(crate) fn close_message(code: u16, reason: &str) -> Bytes {
    framed_parts(OpCode::Control(Control::Close), &[&code.to_be_bytes(), reason.as_bytes()])
}
