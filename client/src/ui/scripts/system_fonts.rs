//! The system's fonts, loaded only for characters that the built-in ones lack.

use std::collections::BTreeSet;
use std::thread::JoinHandle;

use ab_glyph::{Font, FontRef};
use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{Context, FontData, FontFamily, FontId};
use fontdb::{Database, FaceInfo, Style, Weight};

use crate::ui::style;

/// Each stays in memory, and one for Chinese takes some 20 MB.
const MAX_FONTS: usize = 8;
const MAX_SOUGHT_CHARACTERS: usize = 16_384;
/// In the names of fonts that suit the built-in one.
const PLAIN_FAMILIES: [&str; 7] = ["Sans", "UI", "Gothic", "Hei", "PingFang", "Geeza", "Arial"];

#[derive(Default)]
pub(super) struct SystemFonts {
    missing: BTreeSet<char>,
    sought: BTreeSet<char>,
    /// Each font that it finds has a name.
    search: Option<JoinHandle<Vec<(String, FontData)>>>,
    loaded: usize,
}

impl SystemFonts {
    pub(super) fn note(&mut self, ctx: &Context, text: &str) {
        if self.search.is_some() || self.loaded >= MAX_FONTS || self.sought.len() >= MAX_SOUGHT_CHARACTERS {
            return;
        }
        let new = text
            .chars()
            .filter(|letter| !letter.is_ascii() && letter.is_alphanumeric() || is_wide_sign(*letter));
        let new = new.filter(|letter| !self.sought.contains(letter));
        let font = FontId::proportional(13.5);
        ctx.fonts(|fonts| self.missing.extend(new.filter(|letter| !fonts.has_glyph(&font, *letter))));
    }

    /// Call in each frame. The search has a thread of its own.
    pub(super) fn look_for_missing(&mut self, ctx: &Context) {
        if let Some(search) = self.search.take_if(|search| search.is_finished()) {
            for (name, data) in search.join().unwrap_or_default() {
                let families = [FontFamily::Proportional, style::bold(0.0).family];
                let families =
                    families.map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
                ctx.add_font(FontInsert::new(&name, data, families.into()));
                self.loaded += 1;
            }
            ctx.request_repaint();
        } else if self.search.is_some() {
            ctx.request_repaint_after(std::time::Duration::from_millis(50));
        } else if !self.missing.is_empty() {
            let (missing, room) = (std::mem::take(&mut self.missing), MAX_FONTS - self.loaded);
            self.sought.extend(&missing);
            self.search = Some(std::thread::spawn(move || find_fonts(missing, room)));
            ctx.request_repaint();
        }
    }
}

/// The punctuation of Chinese, Japanese and Korean.
fn is_wide_sign(letter: char) -> bool {
    matches!(letter, '\u{3001}'..='\u{303f}' | '\u{ff01}'..='\u{ff65}')
}

fn find_fonts(mut missing: BTreeSet<char>, room: usize) -> Vec<(String, FontData)> {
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
            is_useful.then(|| FontData { index, ..FontData::from_owned(bytes.to_vec()) })
        });
        found.extend(data.flatten().map(|data| (face.post_script_name.clone(), data)));
    }
    found
}
