//! From bytes as people save them to plain text: unpacked, in UTF-8, with `\n` line ends and ordinary spaces.

use std::borrow::Cow;
use std::io::{self, Read, Write};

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
];

pub(super) fn to_text(bytes: &[u8]) -> Result<Cow<'_, str>, PatternError> {
    if bytes.len() > MAX_BYTES {
        return Err(PatternError::FileTooLarge);
    }
    let bytes = if is_gzip(bytes) { Cow::Owned(gunzip(bytes)?) } else { Cow::Borrowed(bytes) };
    if let Some((_, kind)) = OTHER_FILES.iter().find(|(magic, _)| bytes.starts_with(magic)) {
        return Err(PatternError::OtherKindOfFile(kind));
    }
    let text = characters(bytes);
    Ok(if text.bytes().all(is_tidy) { text } else { tidy(&text).into() })
}

pub(super) fn is_gzip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x1f\x8b")
}

/// Whether a text of such bytes can be read as it is.
pub(super) fn is_tidy(byte: u8) -> bool {
    matches!(byte, b' '..=b'~' | b'\n' | b'\t')
}

/// Unpacks a gzip file, unless it is too long, and gives its length.
pub(super) fn gunzip_into(packed: &[u8], out: &mut impl Write) -> Result<usize, PatternError> {
    let mut unpacker = MultiGzDecoder::new(packed).take(MAX_BYTES as u64 + 1);
    match io::copy(&mut unpacker, out) {
        Ok(size) if size > MAX_BYTES as u64 => Err(PatternError::FileTooLarge),
        Ok(size) => Ok(size as usize),
        Err(error) => Err(PatternError::Gzip(error.to_string())),
    }
}

fn gunzip(packed: &[u8]) -> Result<Vec<u8>, PatternError> {
    // The size in the trailer can lie, so it is measured, without keeping anything.
    let mut bytes = vec![0; gunzip_into(packed, &mut io::sink())?];
    gunzip_into(packed, &mut bytes.as_mut_slice())?;
    Ok(bytes)
}

/// Every format starts with an ASCII character, so zero bytes give a wide encoding away even with no mark.
fn characters(bytes: Cow<'_, [u8]>) -> Cow<'_, str> {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units = char::decode_utf16(bytes.as_chunks().0.iter().copied().map(unit));
        string_of(units.map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)))
    };
    let utf32 = |unit: fn([u8; 4]) -> u32| {
        let units = bytes.as_chunks().0.iter().copied().map(unit);
        string_of(units.map(|c| char::from_u32(c).unwrap_or(char::REPLACEMENT_CHARACTER)))
    };
    match *bytes {
        [0xff, 0xfe, 0, 0, ..] | [1..=0x7f, 0, 0, 0, ..] => utf32(u32::from_le_bytes),
        [0, 0, 0xfe, 0xff, ..] | [0, 0, 0, 1..=0x7f, ..] => utf32(u32::from_be_bytes),
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(u16::from_be_bytes),
        _ => match bytes {
            Cow::Borrowed(bytes) => str::from_utf8(bytes).map_or_else(|_| legacy(bytes), Cow::from),
            Cow::Owned(bytes) => {
                String::from_utf8(bytes).map_or_else(|error| legacy(error.as_bytes()), Cow::from)
            }
        },
    }
}

/// Legacy encodings matter only in comments and for the no-break space, which Latin-1 gets right.
fn legacy(bytes: &[u8]) -> Cow<'static, str> {
    let chunks = bytes.utf8_chunks();
    string_of(
        chunks.flat_map(|part| part.valid().chars().chain(part.invalid().iter().map(|b| char::from(*b)))),
    )
}

/// A string with no spare room, which `collect` would leave.
fn string_of(characters: impl Iterator<Item = char> + Clone) -> Cow<'static, str> {
    let mut text = String::with_capacity(characters.clone().map(char::len_utf8).sum());
    text.extend(characters);
    text.into()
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
