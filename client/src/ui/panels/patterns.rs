//! The library, and the player's own stamps.

use egui::Ui;
use egui_phosphor::regular as icon;
use lifeboard_engine::library::{self, Entry, Kind};
use lifeboard_engine::{Rule, pattern};

use crate::app::App;
use crate::store::OwnStamp;
use crate::ui::pictures::Pictures;
use crate::ui::widgets::{self, at_left, at_right, caption, note, section, tile};
use crate::words;

const PREVIEW: f32 = 56.0;
const MAX_STAMP_TILES: usize = 1 << 17;

#[derive(Clone, Default)]
struct Filter {
    words: String,
    kind: Option<Kind>,
}

impl Filter {
    fn allows(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        self.words.to_lowercase().split_whitespace().all(|word| text.contains(word))
    }

    fn allows_entry(&self, Entry { name, kind, discoverer, description, .. }: &Entry) -> bool {
        self.kind.is_none_or(|wanted| wanted == *kind)
            && self.allows(&format!("{name} {kind} {} {description}", discoverer.unwrap_or_default()))
    }
}

pub(super) fn show(ui: &mut Ui, app: &mut App, pictures: &mut Pictures) {
    let filter = widgets::remembered(ui, "pattern filter", |ui, filter: &mut Filter| {
        ui.horizontal(|ui| {
            let search =
                widgets::text_box(&mut filter.words, &format!("{}  Search", icon::MAGNIFYING_GLASS), 98.0);
            ui.add(search).on_hover_text("By name, discoverer or description");
            let name = |kind: Option<Kind>| kind.map_or("Every kind".into(), words::capitalised);
            let kinds =
                [None].into_iter().chain(Kind::ALL.iter().copied().map(Some)).map(|kind| (kind, name(kind)));
            filter.kind = widgets::pick(ui, "Show one kind", &name(filter.kind), &filter.kind, kinds)
                .unwrap_or(filter.kind);
        });
        filter.clone()
    });
    super::scrolling(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let mut found = filter.kind.is_none() && own_stamps(ui, app, pictures, &filter);
        for kind in Kind::ALL {
            let entries =
                library::all().iter().filter(|entry| entry.kind == *kind && filter.allows_entry(entry));
            for (index, entry) in entries.enumerate() {
                if index == 0 {
                    section(ui, &kind.to_string());
                }
                found = true;
                library_entry(ui, app, pictures, entry);
            }
        }
        ui.add_space(8.0);
        note(
            ui,
            if found {
                "To keep a pattern of your own here, select it and press Shift+P."
            } else {
                "No pattern matches."
            },
        );
    });
}

fn is_in_hand(app: &App, name: &str) -> bool {
    app.tools.stamp.as_ref().is_some_and(|stamp| stamp.name == name)
}

fn library_entry(ui: &mut Ui, app: &mut App, pictures: &mut Pictures, entry: &Entry) {
    let row = tile(ui, is_in_hand(app, entry.name), |ui| {
        pictures.preview(ui, entry.rle, PREVIEW, || entry.cells());
        let credit = entry.discoverer.map(|name| format!(" Found by {name}.")).unwrap_or_default();
        caption(ui, entry.name, &format!("{}{credit}", entry.description));
    });
    if row.on_hover_text("Pick it up, then click on the board").clicked() {
        app.pick_up(entry.name, &entry.cells(), Rule::LIFE);
    }
}

/// Returns whether any is shown.
fn own_stamps(ui: &mut Ui, app: &mut App, pictures: &mut Pictures, filter: &Filter) -> bool {
    let read = |stamp: &OwnStamp| pattern::read(stamp.rle.as_bytes(), MAX_STAMP_TILES);
    let (mut any, mut picked, mut deleted) = (false, None, None);
    for stamp in app.stamps.value.stamps.iter().filter(|stamp| filter.allows(&stamp.name)) {
        if !std::mem::replace(&mut any, true) {
            section(ui, "Your stamps");
        }
        let row = tile(ui, is_in_hand(app, &stamp.name), |ui| {
            pictures.preview(ui, &stamp.rle, PREVIEW, || {
                read(stamp).map(|pattern| pattern.cells).unwrap_or_default()
            });
            at_right(ui, |ui| {
                if widgets::icon_button(
                    ui,
                    icon::TRASH,
                    "Delete this stamp. It stays in your hand, to keep again.",
                ) {
                    (picked, deleted) = (Some(stamp.clone()), Some(stamp.clone()));
                }
                at_left(ui, |ui| ui.add(egui::Label::new(widgets::strong(&stamp.name)).truncate()));
            });
        });
        if row.on_hover_text("Pick it up, then click on the board").clicked() {
            picked = Some(stamp.clone());
        }
    }
    if let Some(stamp) = picked {
        match read(&stamp) {
            Ok(pattern) => app.pick_up(&stamp.name, &pattern.cells, pattern.rule),
            Err(error) => app.toasts.problem(format!("That stamp is damaged: {error}")),
        }
    }
    if let Some(stamp) = deleted {
        app.change_stamps(|stamps| stamps.retain(|kept| *kept != stamp));
    }
    any
}
