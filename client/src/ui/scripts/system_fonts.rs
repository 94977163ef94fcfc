//! The system's fonts, loaded only for characters that the built-in ones lack.

use std::collections::BTreeSet;
use std::thread::JoinHandle;

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{Context, FontData, FontFamily, FontId};

use crate::text::scripts::{SystemFont, find_fonts};
use crate::ui::style;

/// Each stays in memory, and one for Chinese takes some 20 MB.
const MAX_FONTS: usize = 8;
const MAX_SOUGHT_CHARACTERS: usize = 16_384;
#[derive(Default)]
pub(super) struct SystemFonts {
    missing: BTreeSet<char>,
    sought: BTreeSet<char>,
    search: Option<JoinHandle<Vec<SystemFont>>>,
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
            for SystemFont { name, bytes, index } in search.join().unwrap_or_default() {
                let data = FontData { index, ..FontData::from_owned(bytes) };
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
