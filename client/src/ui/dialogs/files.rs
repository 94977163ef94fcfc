//! Open, Save and Export. Each has a path field, since not every desktop has a file chooser.

use egui::Ui;
use lifeboard_engine::pattern::Format;
use lifeboard_engine::picture::MAX_GENERATIONS;
use lifeboard_protocol::Role;

use super::parts::{Answer, focused, footer};
use crate::action::FileAction;
use crate::convert::space_and_rule;
use crate::files::{Export, ExportKind};
use crate::session::BoardState;
use crate::ui::controls::Controls;
use crate::ui::fields::{self, field, within};
use crate::ui::style::WARNING;
use crate::ui::widgets::{button, choice, note, row};
use crate::words;

/// Returns whether Browse was clicked.
fn path_field(ui: &mut Ui, path: &mut String) -> bool {
    let contents = |ui: &mut Ui| {
        let text = fields::text_box(path, "The file's path", ui.available_width() - 104.0);
        focused(ui, text).on_hover_text("The file's path");
        button(ui, "Browse…", "Use the system's file chooser")
    };
    ui.horizontal(contents).inner
}

pub(super) fn open(ui: &mut Ui, path: &mut String, board: &BoardState, controls: &mut Controls) -> Answer {
    ui.heading("Open a pattern");
    note(ui, "RLE, plaintext, Life 1.05 or 1.06, macrocell, MCell, dblife or an apgcode, gzipped or not.");
    if path_field(ui, path) {
        controls.push(FileAction::ChooseToOpen);
    }
    let company = board.roster.company().map(|company| format!(" {company}")).unwrap_or_default();
    note(
        ui,
        format!(
            "It replaces the board, and brings its own rule and edges. With no edges of its own, it gets a plane. \
             Undo takes it back.{company}"
        ),
    );
    let is_ready = !path.trim().is_empty();
    let mut as_stamp = false;
    let answer = footer(ui, "Open", is_ready && board.has_role(Role::Editor), |ui| {
        as_stamp = ui
            .add_enabled_ui(is_ready, |ui| button(ui, "Pick up as a stamp", "Add it to the board as it is"))
            .inner;
    });
    if as_stamp {
        controls.push(FileAction::PickUp(path.clone()));
        return Answer::Closed;
    }
    if answer == Answer::Accepted {
        controls.push(FileAction::Open(path.clone()));
    }
    answer
}

fn describe(kind: ExportKind) -> (ExportKind, &'static str, &'static str) {
    let (label, tip) = match kind {
        ExportKind::Pattern(Format::Plaintext) => ("Plaintext", "A grid of dots and Os"),
        ExportKind::Pattern(Format::Life106) => ("Life 1.06", "A list of coordinates"),
        ExportKind::Pattern(Format::Macrocell) => ("Macrocell", "Compact for huge, regular patterns"),
        ExportKind::Pattern(_) => ("RLE", "The usual format. It keeps the rule, edges and position."),
        ExportKind::Png => ("PNG", "A still picture"),
        ExportKind::Gif => ("Animated GIF", "The coming generations"),
        ExportKind::Wav => ("WAV", "The sound itself"),
        ExportKind::Midi => ("MIDI", "The notes, for a music program"),
    };
    (kind, label, tip)
}

pub(super) fn export(
    ui: &mut Ui,
    export: &mut Export,
    board: &BoardState,
    has_selection: bool,
    replaces: bool,
    controls: &mut Controls,
) -> Answer {
    let is_tune = matches!(export.kind, ExportKind::Wav | ExportKind::Midi);
    ui.heading(match export.kind {
        ExportKind::Pattern(_) => "Save a pattern",
        _ if is_tune => "Save the tune",
        _ => "Export a picture",
    });
    let kinds: Vec<_> = export.kind.family().iter().copied().map(describe).collect();
    if let Some(kind) = row(ui, "Format", |ui| choice(ui, export.kind, &kinds)) {
        export.set_kind(kind);
    }
    if is_tune && !board.heard.is_empty() {
        let parts = [
            (true, "Just played", "The beats that you have heard"),
            (false, "To come", "The next beats, if nobody draws"),
        ];
        export.as_heard =
            row(ui, "Which", |ui| choice(ui, export.as_heard, &parts)).unwrap_or(export.as_heard);
    } else if !is_tune && has_selection {
        let parts = [(true, "Selection", "Only the selected cells"), (false, "Whole board", "Every cell")];
        export.only_selection =
            row(ui, "Of", |ui| choice(ui, export.only_selection, &parts)).unwrap_or(export.only_selection);
    }
    let mut is_ready = !export.path.trim().is_empty();
    if is_tune || export.kind == ExportKind::Gif {
        const TIP: &str = "How many generations";
        let length = row(ui, "Generations", |ui| {
            field(ui, TIP, export.generations, 56.0, within(1..=MAX_GENERATIONS))
        });
        export.generations = length.unwrap_or(export.generations);
        is_ready &= !fields::is_unsettled(ui, TIP);
        if board.settings.sparks > 0.0 && !export.as_heard {
            note(ui, "Sparks that have not landed yet are left out.");
        }
    }
    if path_field(ui, &mut export.path) {
        controls.push(FileAction::ChooseToSave(export.path.clone()));
    }
    export.follow_extension();
    if let Err(unsupported) = space_and_rule(board.shown_settings())
        && export.needs_engine()
    {
        ui.colored_label(WARNING, format!("{}.", words::capitalised(unsupported)));
        is_ready = false;
    } else if replaces {
        ui.colored_label(WARNING, "That file exists already.");
    }
    let answer = footer(ui, if replaces { "Replace" } else { "Save" }, is_ready, |_| {});
    if answer == Answer::Accepted {
        controls.push(FileAction::Export(export.clone()));
    }
    answer
}
