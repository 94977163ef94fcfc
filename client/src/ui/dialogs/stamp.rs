//! Naming a stamp to keep.

use std::sync::Arc;

use egui::Ui;

use super::parts::{Answer, focused, footer};
use crate::action::ProfileAction;
use crate::tools::Stamp;
use crate::ui::controls::Controls;
use crate::ui::fields::text_box;
use crate::ui::pictures::Pictures;

const MAX_NAME_CHARS: usize = 60;

pub(super) fn show(
    ui: &mut Ui,
    name: &mut String,
    stamp: &Stamp,
    pictures: &mut Pictures,
    controls: &mut Controls,
) -> Answer {
    ui.heading("Keep as a stamp");
    ui.horizontal(|ui| {
        pictures.preview(ui, Arc::as_ptr(&stamp.cells), 56.0, || (*stamp.cells).clone());
        focused(ui, text_box(name, "A name for it", f32::INFINITY).char_limit(MAX_NAME_CHARS));
    });
    let answer = footer(ui, "Keep", !name.trim().is_empty(), |_| {});
    if answer == Answer::Accepted {
        controls.push(ProfileAction::KeepStamp { name: name.trim().into(), stamp: stamp.clone() });
    }
    answer
}
