//! From bytes as people save them to plain text: unpacked, in UTF-8, with `\n` line ends and ordinary spaces.

use std::borrow::Cow;
use std::io::{self, Read};

use flate2::read::MultiGzDecoder;

use super::{MAX_BYTES, PatternError};

const OTHER_FILES: &[(&[u8], &str)] = &[
    (b"PK\x03\x04", "a zip archive"),
    (b"\x1f\x8b", "gzipped twice"),
    (b"\x89PNG", "a PNG picture"),
    (b"GIF8", "a GIF picture"),
    (b"\xff\xd8\xff", "a JPEG picture"),
    (b"%PDF", "a PDF document"),
    (b"{\\rtf", "a rich-text document"),
    (b"#MCell", "an MCell file"),
];

pub(super) fn to_text(bytes: &[u8]) -> Result<Cow<'_, str>, PatternError> {
    if bytes.len() > MAX_BYTES {
        Err(PatternError::FileTooLarge)
    } else if bytes.starts_with(b"\x1f\x8b") {
        Ok(unpacked_to_text(&gunzip(bytes)?)?.into_owned().into())
    } else {
        unpacked_to_text(bytes)
    }
}

fn gunzip(packed: &[u8]) -> Result<Vec<u8>, PatternError> {
    let damaged = |error: io::Error| PatternError::Gzip(error.to_string());
    let unpacker = || MultiGzDecoder::new(packed).take(MAX_BYTES as u64 + 1);
    // The size in the trailer can lie, so it is measured, without keeping anything.
    let size = io::copy(&mut unpacker(), &mut io::sink()).map_err(damaged)? as usize;
    if size > MAX_BYTES {
        return Err(PatternError::FileTooLarge);
    }
    let mut bytes = Vec::with_capacity(size);
    unpacker().read_to_end(&mut bytes).map_err(damaged)?;
    Ok(bytes)
}

fn unpacked_to_text(bytes: &[u8]) -> Result<Cow<'_, str>, PatternError> {
    if let Some((_, kind)) = OTHER_FILES.iter().find(|(magic, _)| bytes.starts_with(magic)) {
        return Err(PatternError::OtherKindOfFile(kind));
    }
    let text = characters(bytes);
    let is_tidy = text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n' | b'\t'));
    Ok(if is_tidy { text } else { tidy(&text).into() })
}

/// Every format starts with an ASCII character, so zero bytes give a wide encoding away even with no mark.
fn characters(bytes: &[u8]) -> Cow<'_, str> {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units = char::decode_utf16(bytes.as_chunks().0.iter().copied().map(unit));
        units.map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    };
    let utf32 = |unit: fn([u8; 4]) -> u32| {
        let units = bytes.as_chunks().0.iter().copied().map(unit);
        units.map(|c| char::from_u32(c).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    };
    match bytes {
        [0xff, 0xfe, 0, 0, ..] | [1..=0x7f, 0, 0, 0, ..] => utf32(u32::from_le_bytes),
        [0, 0, 0xfe, 0xff, ..] | [0, 0, 0, 1..=0x7f, ..] => utf32(u32::from_be_bytes),
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(u16::from_be_bytes),
        // Legacy encodings matter only in comments and for the no-break space, which Latin-1 gets right.
        _ => str::from_utf8(bytes).map(Cow::from).unwrap_or_else(|_| {
            let chunks = bytes.utf8_chunks();
            chunks
                .flat_map(|part| part.valid().chars().chain(part.invalid().iter().map(|b| char::from(*b))))
                .collect()
        }),
    }
}

fn tidy(text: &str) -> String {
    // Old editors end a file with Ctrl-Z, and clipboards with NUL.
    let text = text.trim_end_matches(['\0', '\x1a', '\r', '\n']);
    // Unicode's rarer line ends may stand inside a comment, so they count only when there are no others.
    let has_usual_line_ends = text.contains(['\r', '\n']);
    let mut tidied = String::with_capacity(text.len());
    let mut returns = 0;
    for c in text.chars() {
        match c {
            '\r' => returns += 1,
            // `\r\r\n` is a Windows line end that was converted twice.
            '\n' => returns = 0,
            _ => tidied.extend(std::iter::repeat_n('\n', std::mem::take(&mut returns))),
        }
        match c {
            '\r' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{feff}' => {
            }
            '\u{b}' | '\u{85}' | '\u{2028}' | '\u{2029}' if !has_usual_line_ends => tidied.push('\n'),
            '\n' | '\t' => tidied.push(c),
            '\u{2010}'..='\u{2013}' | '\u{2212}' => tidied.push('-'),
            '…' => tidied.push_str("..."),
            // The full-width forms of East Asian keyboards.
            '\u{ff01}'..='\u{ff5e}' => tidied.push(char::from((u32::from(c) - 0xfee0) as u8)),
            _ if c.is_whitespace() => tidied.push(' '),
            _ => tidied.push(c),
        }
    }
    tidied
}
