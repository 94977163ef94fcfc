//! What is on the board, by name.

use egui::Ui;
use lifeboard_engine::{Rect, Rule, census};
use lifeboard_protocol::building::{CensusEntry, Identity, ObjectKind};

use crate::action::{BoardAction, ToolAction};
use crate::convert::read_cells;
use crate::session::CensusResult;
use crate::shortcut::Shortcut;
use crate::text::words;
use crate::tools::Stamp;
use crate::ui::controls::Controls;
use crate::ui::pictures::Pictures;
use crate::ui::widgets::{self, at_left, at_right, note};

const MAX_ROWS: usize = 200;
const MAX_OBJECT_TILES: usize = 4096;

pub(super) fn show(
    ui: &mut Ui,
    census: Option<&CensusResult>,
    identity: Option<&(Rect, Option<Identity>)>,
    is_counting: bool,
    rule: &Rule,
    pictures: &mut Pictures,
    controls: &mut Controls,
) {
    if let Some(reason) = census::obstacle(rule) {
        return note(ui, format!("There is no census here: {reason}."));
    }
    ui.horizontal(|ui| {
        if widgets::button(ui, "Count again", "Name everything on the board as it is now") {
            controls.push(BoardAction::Census(None));
        }
        controls.button(ui, Shortcut::Identify);
        if is_counting {
            ui.label(widgets::muted("Counting…"));
        }
    });
    let Some(CensusResult { objects, unsettled, generation, selection }) = census else { return };
    match identity.filter(|(area, _)| Some(*area) == *selection).map(|(_, identity)| identity) {
        Some(None) => note(ui, "Running the selection alone…"),
        Some(Some(identity)) if identity.kind != ObjectKind::Unknown => {
            ui.label(widgets::strong(words::identity(identity)));
            if let Some(output) = &identity.output {
                note(ui, "In each period it makes:");
                return list(ui, output, rule, pictures, controls);
            }
        }
        _ => {}
    }
    let total = words::count(objects.iter().map(|object| u128::from(object.count)).sum::<u128>(), "object");
    let place = if selection.is_some() { "in the selection" } else { "on the board" };
    note(ui, format!("{total} {place} at generation {}.", words::number(*generation)));
    if *unsettled > 0 {
        note(ui, format!("Not settled yet: {}.", words::count(*unsettled, "cell")));
        if selection.is_none() {
            note(ui, "A gun or a puffer never settles. Select it, and press Identify.");
        }
    }

    list(ui, objects, rule, pictures, controls);
}

fn list(ui: &mut Ui, objects: &[CensusEntry], rule: &Rule, pictures: &mut Pictures, controls: &mut Controls) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let cells_of = |object: &CensusEntry| {
        read_cells(object.apgcode.as_bytes(), MAX_OBJECT_TILES, rule)
            .map(|pattern| pattern.cells)
            .unwrap_or_default()
    };
    for object in objects.iter().take(MAX_ROWS) {
        let name = object.name.as_ref().unwrap_or(&object.apgcode);
        let row = widgets::tile(ui, false, |ui| {
            pictures.preview(ui, &object.apgcode, 38.0, || cells_of(object));
            at_right(ui, |ui| {
                ui.label(widgets::strong(words::number(object.count)));
                at_left(ui, |ui| widgets::caption(ui, name, &behaviour(object)));
            });
        });
        if row.on_hover_text(format!("{}\nClick to pick one up", object.apgcode)).clicked() {
            controls.push(ToolAction::PickUp { stamp: Stamp::new(name, &cells_of(object)), made_for: None });
        }
    }
    if objects.len() > MAX_ROWS {
        note(ui, format!("and {}", words::count((objects.len() - MAX_ROWS) as u64, "rarer kind")));
    }
}

fn behaviour(object: &CensusEntry) -> String {
    match (object.period.unwrap_or(1), &object.speed) {
        (period, Some(speed)) => format!("{speed}, period {period}"),
        (1, None) => "still life".into(),
        (period, None) => format!("oscillator, period {period}"),
    }
}
