//! A board's labels as pixels, for an animation.

use std::collections::BTreeSet;

use ab_glyph::{Font, FontRef, ScaleFont, point};
use lifeboard_engine::Annotations;
use lifeboard_engine::picture::Label;
use unicode_bidi::{Direction, get_base_direction};

use crate::text::scripts::{find_fonts, join_letters, visual_order};

/// These are in pixels.
const LINE_HEIGHT: f32 = 18.0;
const PADDING: f32 = 3.0;
const MAX_SYSTEM_FONTS: usize = 4;

pub(super) fn draw(annotations: &Annotations) -> Vec<Label> {
    let in_order =
        |text: &String| visual_order(&join_letters(text), get_base_direction(&**text) == Direction::Rtl);
    let texts = Vec::from_iter(annotations.labels.iter().map(|(cell, text)| (*cell, in_order(text))));
    let mut fonts = Vec::from_iter(FontRef::try_from_slice(notosans::REGULAR_TTF));
    let letters = texts.iter().flat_map(|(_, text)| text.chars());
    let missing: BTreeSet<char> = letters.filter(|letter| font_for(*letter, &fonts).is_none()).collect();
    let system = if missing.is_empty() { Vec::new() } else { find_fonts(missing, MAX_SYSTEM_FONTS) };
    fonts.extend(system.iter().flat_map(|font| FontRef::try_from_slice_and_index(&font.bytes, font.index)));
    texts.iter().map(|(cell, text)| draw_line(*cell, text, &fonts)).collect()
}

fn font_for<'a, 'b>(letter: char, fonts: &'a [FontRef<'b>]) -> Option<&'a FontRef<'b>> {
    fonts.iter().find(|font| font.glyph_id(letter).0 != 0)
}

fn draw_line(cell: (i64, i64), text: &str, fonts: &[FontRef<'_>]) -> Label {
    let (mut pen, mut outlines) = (PADDING, Vec::new());
    for letter in text.chars() {
        // The first font has a box for what none has.
        let Some(font) = font_for(letter, fonts).or(fonts.first()) else { break };
        let (scaled, id) = (font.as_scaled(LINE_HEIGHT), font.glyph_id(letter));
        outlines.extend(
            font.outline_glyph(id.with_scale_and_position(LINE_HEIGHT, point(pen, 0.78 * LINE_HEIGHT))),
        );
        pen += scaled.h_advance(id);
    }
    let (width, height) = ((pen + PADDING).ceil() as usize, LINE_HEIGHT as usize);
    let mut coverage = vec![0u8; width * height];
    for outline in outlines {
        let corner = outline.px_bounds().min;
        outline.draw(|x, y, share| {
            let (x, y) = (corner.x + x as f32, corner.y + y as f32);
            if (0.0..width as f32).contains(&x) && (0.0..height as f32).contains(&y) {
                let pixel = &mut coverage[y as usize * width + x as usize];
                *pixel = pixel.saturating_add((255.0 * share) as u8);
            }
        });
    }
    Label { cell, width, coverage }
}
