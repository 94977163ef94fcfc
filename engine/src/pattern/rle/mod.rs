//! Run-length encoding, with Golly's extensions.

mod body;
mod header;
mod write;

use super::runs::Sink;
use super::text::Lines;
use super::{Pattern, PatternError};
use body::Body;
use header::Preamble;

pub(super) use body::is_body;
pub(super) use header::is_header;
pub(super) use write::write;

pub(super) fn scan(mut lines: Lines<'_>, sink: &mut dyn Sink) -> Result<Pattern, PatternError> {
    let mut preamble = Preamble::default();
    let mut line = loop {
        if let Some(first_of_body) = preamble.read(lines.next().ok_or(PatternError::Empty)?)? {
            break first_of_body;
        }
    };
    let mut body = Body::new(&preamble);
    while !body.read(line, sink)? {
        let Some(next) = lines.next() else { break };
        line = next;
    }
    if lines.any(|line| is_header(line.text)) {
        preamble.pattern.notice("the text holds several patterns, and only the first was read");
    }
    body.finish(line, preamble.pattern)
}
