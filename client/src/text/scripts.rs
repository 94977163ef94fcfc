//! What text in any script needs before it is drawn: a font, joined letters, and its order.

use std::collections::BTreeSet;

use ab_glyph::{Font, FontRef};
use fontdb::{Database, FaceInfo, Style, Weight};
use unicode_bidi::{Level, ParagraphBidiInfo};

const BRACKETS: [[char; 2]; 5] = [['(', ')'], ['[', ']'], ['{', '}'], ['<', '>'], ['«', '»']];

/// In the names of fonts that suit the built-in one.
const PLAIN_FAMILIES: [&str; 7] = ["Sans", "UI", "Gothic", "Hei", "PingFang", "Geeza", "Arial"];

pub(crate) struct SystemFont {
    pub(crate) name: String,
    pub(crate) bytes: Vec<u8>,
    /// Among those in the file.
    pub(crate) index: u32,
}

/// At most `room` of the system's fonts, which between them have what they can of these characters.
pub(crate) fn find_fonts(mut missing: BTreeSet<char>, room: usize) -> Vec<SystemFont> {
    let mut system = Database::new();
    system.load_system_fonts();
    let mut faces: Vec<&FaceInfo> = system.faces().collect();
    faces.sort_by_key(|face| {
        let is_plain = PLAIN_FAMILIES.iter().any(|part| face.post_script_name.contains(part));
        let weight = face.weight.0.abs_diff(Weight::NORMAL.0);
        (face.style != Style::Normal, weight, face.monospaced, !is_plain, face.post_script_name.len())
    });
    // The last resort of macOS has a box for every character.
    faces.retain(|face| !face.post_script_name.contains("LastResort"));
    let mut found = Vec::new();
    for face in faces {
        if missing.is_empty() || found.len() == room {
            break;
        }
        let data = system.with_face_data(face.id, |bytes, index| {
            // egui would panic at a font that its reader refuses, and draws only outlines.
            let font = FontRef::try_from_slice_and_index(bytes, index)
                .ok()
                .filter(|font| font.units_per_em().is_some())?;
            let has = |letter: &char| {
                font.glyph_id(*letter).0 != 0 && font.outline(font.glyph_id(*letter)).is_some()
            };
            let is_useful = missing.extract_if(.., has).count() > 0;
            is_useful.then(|| SystemFont {
                name: face.post_script_name.clone(),
                bytes: bytes.to_vec(),
                index,
            })
        });
        found.extend(data.flatten());
    }
    found
}

/// The reshaper miscounts round a zero-width joiner, and would panic at a ligature after one.
pub(crate) fn join_letters(text: &str) -> String {
    ar_reshaper::reshape_line(text.replace('\u{200d}', ""))
}

/// One line, from its leftmost character to its rightmost.
pub(crate) fn visual_order(line: &str, is_right_to_left: bool) -> String {
    let info = ParagraphBidiInfo::new(line, Some(if is_right_to_left { Level::rtl() } else { Level::ltr() }));
    let (levels, runs) = info.visual_runs(0..line.len());
    let mirrored = |letter| {
        let pair = BRACKETS.iter().find(|pair| pair.contains(&letter));
        pair.map_or(letter, |[open, close]| if letter == *open { *close } else { *open })
    };
    let in_order = |run: std::ops::Range<usize>| match levels[run.start].is_rtl() {
        true => line[run].chars().rev().map(mirrored).collect(),
        false => line[run].to_owned(),
    };
    runs.into_iter().map(in_order).collect()
}
