//! Joining Arabic letters, and putting right-to-left text in the order in which it is read.

use std::sync::Arc;

use egui::text::LayoutJob;
use egui::{Context, Galley};
use unicode_bidi::{BidiClass, Direction, bidi_class, get_base_direction};

use crate::text::scripts::{join_letters, visual_order};

/// `None` if it needs no change. Each section keeps its place, so a name cannot disturb the words beside it.
pub(super) fn in_reading_order(ctx: &Context, galley: &Galley) -> Option<Arc<Galley>> {
    galley.text().chars().find(|letter| matches!(bidi_class(*letter), BidiClass::R | BidiClass::AL))?;
    let job = &*galley.job;
    let empty = || LayoutJob { text: String::new(), sections: Vec::new(), ..job.clone() };
    let texts: Vec<_> = job.sections.iter().map(|section| &job.text[section.byte_range.clone()]).collect();

    // Lines break in the order of writing. Only then is each one turned round.
    let mut joined = empty();
    for (section, text) in job.sections.iter().zip(&texts) {
        joined.append(&join_letters(text), section.leading_space, section.format.clone());
    }
    let joined = ctx.fonts(|fonts| fonts.layout_job(joined));

    let (mut ordered, mut last_section) = (empty(), None);
    ordered.wrap = Default::default();
    ordered.break_on_newline = true;
    for (number, row) in joined.rows.iter().enumerate() {
        if number > 0 {
            ordered.append("\n", 0.0, job.sections[last_section.unwrap_or(0)].format.clone());
        }
        for glyphs in row.glyphs.chunk_by(|one, other| one.section_index == other.section_index) {
            let index = glyphs[0].section_index as usize;
            let (section, starts) = (job.sections.get(index)?, last_section.replace(index) != Some(index));
            let line: String = glyphs.iter().map(|glyph| glyph.chr).collect();
            let line = visual_order(&line, get_base_direction(texts[index]) == Direction::Rtl);
            ordered.append(&line, if starts { section.leading_space } else { 0.0 }, section.format.clone());
        }
    }
    Some(ctx.fonts(|fonts| fonts.layout_job(ordered)))
}

#[cfg(test)]
mod tests {
    use egui::{Color32, FontId};

    use super::*;

    fn mended(text: &str, width: f32) -> Option<String> {
        let (ctx, mut mended) = (Context::default(), None);
        let _ = ctx.run(Default::default(), |ctx| {
            let galley =
                ctx.fonts(|fonts| fonts.layout(text.into(), FontId::monospace(10.0), Color32::RED, width));
            mended = in_reading_order(ctx, &galley).map(|galley| galley.text().to_owned());
        });
        mended
    }

    #[test]
    fn right_to_left_text_is_joined_and_turned_round_line_by_line() {
        assert_eq!(mended("Ada 生命", 500.0), None);
        assert_eq!(mended("אב (ג) glider 12 דה", 500.0).unwrap(), "הד glider 12 (ג) בא");
        // The final, medial and initial forms of beh.
        assert_eq!(mended("ببب", 500.0).unwrap(), "\u{fe90}\u{fe92}\u{fe91}");
        let lines = mended("אבגד הוזח", 36.0).unwrap();
        assert_eq!(lines.lines().map(str::trim).collect::<Vec<_>>(), ["דגבא", "חזוה"]);
    }

    #[test]
    fn no_run_of_awkward_letters_is_trouble() {
        // Those of ligatures, with marks, joiners, a tatweel, a presentation form and outsiders.
        let letters: Vec<char> = "لاهأ\u{64b}\u{651}\u{200d}\u{200c}ـﻻ a🤷".chars().collect();
        for mut number in 0..letters.len().pow(4) {
            let mut next = || {
                let letter = letters[number % letters.len()];
                number /= letters.len();
                letter
            };
            let run: String = std::iter::repeat_with(&mut next).take(4).collect();
            for text in [format!("{run}لا"), format!("ال{run}"), format!("{run}الله")] {
                assert!(!visual_order(&join_letters(&text), true).is_empty(), "{text:?}");
            }
        }
    }

    #[test]
    fn odd_text_is_no_trouble() {
        for text in
            ["\u{200d}ب\u{200d}", "لا\u{64b}\u{202e}a\u{2069}", "\n\nب\n", "\u{64b}ب\u{2029}\u{85}א", "الله"]
        {
            assert!(mended(text, 1.0).is_some(), "{text:?}");
        }
    }
}
