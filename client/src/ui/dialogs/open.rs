//! Opening a pattern file, from a folder with previews or by its path.

use std::path::{Path, PathBuf};

use egui::{Label, RichText, Ui};
use egui_phosphor::regular as icon;

use super::parts::{Answer, footer, path_field};
use crate::action::FileAction;
use crate::files::{Browser, FolderEntry, typed_path};
use crate::ui::controls::Controls;
use crate::ui::pictures::Pictures;
use crate::ui::style;
use crate::ui::widgets::{self, button, muted, note, problem, scroll_area};

const PREVIEW: f32 = 44.0;
const ROW_HEIGHT: f32 = PREVIEW + 12.0;

pub(super) fn show(
    ui: &mut Ui,
    folder: &mut PathBuf,
    path: &mut String,
    browser: &Browser,
    pictures: &mut Pictures,
    controls: &mut Controls,
) -> Answer {
    ui.heading("Open");
    if path_field(ui, path, "Part of a name, or a path") {
        controls.push(FileAction::ChooseToOpen);
    }
    let mut chosen = None;
    ui.horizontal(|ui| {
        if widgets::icon_button(ui, icon::ARROW_UP, "The folder above") {
            chosen = folder.parent().map(Path::to_path_buf);
        }
        ui.add(Label::new(muted(folder.to_string_lossy())).truncate());
    });
    let (typed, listed) = (path.trim().to_lowercase(), browser.folder(folder).map(|folder| &folder.entries));
    let entries =
        listed.into_iter().flatten().flatten().filter(|entry| entry.name.to_lowercase().contains(&typed));
    let entries: Vec<&FolderEntry> = entries.collect();
    let height = (ui.ctx().screen_rect().height() - 330.0).clamp(ROW_HEIGHT, 7.0 * ROW_HEIGHT);
    egui::Frame::new().fill(style::BAR).corner_radius(8).inner_margin(4).show(ui, |ui| {
        ui.set_min_size(egui::vec2(ui.available_width(), height));
        match listed {
            Some(Err(error)) => problem(ui, format!("This folder cannot be read: {error}")),
            Some(Ok(_)) if entries.is_empty() => note(ui, "No pattern file here matches. RLE, plaintext, Life 1.05 and 1.06, macrocell, MCell and dblife all open, gzipped or not, and so do .lifeboard files."),
            _ => chosen = list(ui, folder, &entries, height, browser, pictures, controls).or(chosen.take()),
        }
    });
    note(ui, "A file opens as a board of its own. Shift+click picks it up as a stamp for this one.");
    let (is_ready, mut as_stamp) = (!typed.is_empty(), false);
    let answer = footer(ui, "Open", is_ready, |ui| {
        as_stamp = ui
            .add_enabled_ui(is_ready, |ui| button(ui, "Pick up as a stamp", "Add it to the board as it is"))
            .inner;
    });
    if as_stamp || answer == Answer::Accepted {
        let exact = folder.join(typed_path(path));
        chosen =
            Some(entries.first().filter(|_| !exact.exists()).map_or(exact, |first| folder.join(&first.name)));
    }
    match chosen {
        None => answer,
        Some(inner) if inner.is_dir() => {
            (*folder, *path) = (inner, String::new());
            Answer::Undecided
        }
        Some(file) => {
            let file = file.to_string_lossy().into();
            as_stamp |= ui.input(|input| input.modifiers.shift);
            controls.push(if as_stamp { FileAction::PickUp(file) } else { FileAction::Open(file) });
            Answer::Accepted
        }
    }
}

/// Returns the entry that was clicked.
fn list(
    ui: &mut Ui,
    folder: &Path,
    entries: &[&FolderEntry],
    height: f32,
    browser: &Browser,
    pictures: &mut Pictures,
    controls: &mut Controls,
) -> Option<PathBuf> {
    let (mut clicked, mut wanted) = (None, Vec::new());
    ui.spacing_mut().item_spacing.y = 0.0;
    scroll_area().id_salt(folder).max_height(height).auto_shrink(false).show_rows(
        ui,
        ROW_HEIGHT,
        entries.len(),
        |ui, rows| {
            for FolderEntry { name, is_folder } in &entries[rows] {
                let path = folder.join(name);
                let row = widgets::tile(ui, false, |ui| {
                    ui.set_height(PREVIEW);
                    match browser.preview(&path) {
                        Some(preview) => pictures.preview(ui, &path, PREVIEW, || preview.cells.clone()),
                        None => {
                            let symbol = RichText::new(if *is_folder { icon::FOLDER } else { icon::FILE });
                            ui.add_sized(
                                [PREVIEW; 2],
                                Label::new(symbol.font(style::icons(24.0)).color(style::MUTED)),
                            );
                            wanted.extend((!is_folder).then(|| path.clone()));
                        }
                    }
                    let caption = browser
                        .preview(&path)
                        .map_or(if *is_folder { "Folder" } else { "" }, |preview| &preview.caption);
                    ui.vertical(|ui| {
                        ui.add_space(4.0);
                        ui.add(Label::new(widgets::strong(name)).truncate());
                        ui.add(Label::new(muted(caption).small()).truncate());
                    });
                });
                if row.clicked() {
                    clicked = Some(path);
                }
            }
        },
    );
    if !wanted.is_empty() && !browser.is_previewing {
        controls.push(FileAction::WantPreviews(wanted));
    }
    clicked
}
