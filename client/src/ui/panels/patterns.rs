//! The library, and the player's own stamps.

use std::collections::HashMap;
use std::sync::LazyLock;

use egui::{Key, Ui};
use egui_phosphor::regular as icon;
use lifeboard_engine::Cells;
use lifeboard_engine::library::{self, Entry, Kind};

use super::page::scrolling;
use crate::action::{LayoutAction, ProfileAction, ToolAction};
use crate::session::MatchState;
use crate::store::OwnStamp;
use crate::text::words;
use crate::ui::controls::Controls;
use crate::ui::fields::{self, text_box, was_entered};
use crate::ui::pictures::Pictures;
use crate::ui::widgets::{self, at_left, at_right, caption, note, section, tile};

const PREVIEW: f32 = 56.0;
const PICK_UP_TIP: &str = "Pick it up, then click on the board";

/// What a player in a match can afford.
#[derive(Clone, Copy)]
pub(super) struct Means {
    cells: u64,
    side: i64,
}

impl Means {
    pub(super) fn of(play: &MatchState) -> Option<Self> {
        Some(Self { cells: play.cells_left()?, side: play.plot().map_or(i64::MAX, |plot| plot.w) })
    }

    fn cover(self, cells: &Cells) -> bool {
        cells.population() <= self.cells && cells.bounds().is_some_and(|it| it.w.max(it.h) <= self.side)
    }
}

#[derive(Clone, Default)]
struct Filter {
    words: String,
    kind: Option<Kind>,
}

impl Filter {
    fn is_searching(&self) -> bool {
        !self.words.trim().is_empty()
    }

    fn entries(&self) -> Vec<&'static Entry> {
        let mut entries = library::search(&self.words);
        entries.retain(|entry| self.kind.is_none_or(|wanted| wanted == entry.kind));
        entries
    }
}

pub(super) fn show(
    ui: &mut Ui,
    stamps: &[OwnStamp],
    in_hand: Option<&str>,
    means: Option<Means>,
    takes_focus: bool,
    pictures: &mut Pictures,
    controls: &mut Controls,
) {
    let mut is_entered = false;
    let filter = widgets::remembered(ui, "pattern filter", |ui, filter: &mut Filter| {
        ui.horizontal(|ui| {
            let id = egui::Id::new("pattern search");
            if takes_focus {
                ui.memory_mut(|memory| memory.request_focus(id));
                fields::select_all(ui, id, &filter.words);
            }
            let search =
                text_box(&mut filter.words, &format!("{}  Search", icon::MAGNIFYING_GLASS), 98.0).id(id);
            let search =
                ui.add(search).on_hover_text("By name, discoverer or description. Enter picks up the first.");
            if search.gained_focus() && !takes_focus {
                fields::select_all(ui, search.id, &filter.words);
            }
            is_entered =
                was_entered(&search) || takes_focus && ui.input(|input| input.key_pressed(Key::Enter));
            if search.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape)) {
                controls.push(LayoutAction::ShowPanel(None));
            }
            let name = |kind: Option<Kind>| kind.map_or("Every kind".into(), words::capitalised);
            let kinds =
                [None].into_iter().chain(Kind::ALL.iter().copied().map(Some)).map(|kind| (kind, name(kind)));
            filter.kind = widgets::pick(ui, "Show one kind", &name(filter.kind), &filter.kind, kinds)
                .unwrap_or(filter.kind);
        });
        filter.clone()
    });
    let stamps: Vec<_> = stamps
        .iter()
        .filter(|stamp| filter.kind.is_none() && library::has_words(&stamp.name, &filter.words))
        .collect();
    let mut entries = filter.entries();
    if let Some(means) = means {
        static CELLS: LazyLock<HashMap<&str, Cells>> =
            LazyLock::new(|| library::all().iter().map(|entry| (entry.name, entry.cells())).collect());
        entries.retain(|entry| means.cover(&CELLS[entry.name]));
        note(ui, format!("The library shows what your {} can pay for.", words::count(means.cells, "cell")));
    }
    match (stamps.first(), entries.first()) {
        _ if !is_entered || !filter.is_searching() => {}
        (Some(stamp), _) => controls.push(ProfileAction::PickUpStamp((*stamp).clone())),
        (_, Some(entry)) => controls.push(ToolAction::from_library(entry)),
        _ => {}
    }
    scrolling(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let found = !stamps.is_empty() || !entries.is_empty();
        if !stamps.is_empty() {
            section(ui, "Your stamps");
        }
        for stamp in stamps {
            own_stamp(ui, stamp, in_hand == Some(&stamp.name), pictures, controls);
        }
        for group in entries.chunk_by(|one, next| filter.is_searching() || one.kind == next.kind) {
            section(ui, &if filter.is_searching() { "Library".into() } else { group[0].kind.to_string() });
            for entry in group {
                library_entry(ui, entry, in_hand == Some(entry.name), pictures, controls);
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

fn library_entry(
    ui: &mut Ui,
    entry: &Entry,
    is_in_hand: bool,
    pictures: &mut Pictures,
    controls: &mut Controls,
) {
    let row = tile(ui, is_in_hand, |ui| {
        pictures.preview(ui, entry.rle, PREVIEW, || entry.cells());
        let credit = entry.discoverer.map(|name| format!(" Found by {name}.")).unwrap_or_default();
        caption(ui, entry.name, &format!("{}{credit}", entry.description));
    });
    if row.on_hover_text(PICK_UP_TIP).clicked() {
        controls.push(ToolAction::from_library(entry));
    }
}

fn own_stamp(
    ui: &mut Ui,
    stamp: &OwnStamp,
    is_in_hand: bool,
    pictures: &mut Pictures,
    controls: &mut Controls,
) {
    let row = tile(ui, is_in_hand, |ui| {
        pictures.preview(ui, &stamp.rle, PREVIEW, || {
            stamp.pattern().map(|pattern| pattern.cells).unwrap_or_default()
        });
        at_right(ui, |ui| {
            if widgets::icon_button(
                ui,
                icon::TRASH,
                "Delete this stamp. It stays in your hand, to keep again.",
            ) {
                controls.push(ProfileAction::PickUpStamp(stamp.clone()));
                controls.push(ProfileAction::DeleteStamp(stamp.clone()));
            }
            at_left(ui, |ui| ui.add(egui::Label::new(widgets::strong(&stamp.name)).truncate()));
        });
    });
    if row.on_hover_text(PICK_UP_TIP).clicked() {
        controls.push(ProfileAction::PickUpStamp(stamp.clone()));
    }
}
