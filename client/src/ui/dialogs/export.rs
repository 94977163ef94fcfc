//! Saving a pattern, a picture or a tune.

use egui::Ui;
use lifeboard_engine::pattern::Format;
use lifeboard_engine::picture::MAX_GENERATIONS;
use lifeboard_protocol::Role;
use lifeboard_protocol::convert::space_and_rule;

use super::parts::{Answer, footer, path_field};
use crate::action::{Dialog, FileAction};
use crate::files::{Export, ExportKind, GifLength, GifOptions};
use crate::session::BoardState;
use crate::text::words;
use crate::ui::controls::Controls;
use crate::ui::fields::{self, field, within};
use crate::ui::style::WARNING;
use crate::ui::widgets::{checkbox, choice, note, row};

fn describe(kind: ExportKind) -> (ExportKind, &'static str, &'static str) {
    let (label, tip) = match kind {
        ExportKind::Pattern(Format::Plaintext) => ("Plaintext", "A grid of dots and Os"),
        ExportKind::Pattern(Format::Life106) => ("Life 1.06", "A list of coordinates"),
        ExportKind::Pattern(Format::Macrocell) => ("Macrocell", "Compact for huge, regular patterns"),
        ExportKind::Pattern(_) => ("RLE", "The usual format. It keeps the rule, edges and position."),
        ExportKind::Archive => ("With its history", "One .lifeboard file, for a colleague or another server"),
        ExportKind::Page => ("As a web page", "One file that plays it in any browser, with no server"),
        ExportKind::Png => ("PNG", "A still picture"),
        ExportKind::Gif => ("Animated GIF", "The coming generations"),
        ExportKind::Wav => ("WAV", "The sound itself"),
        ExportKind::Midi => ("MIDI", "The notes, for a music program"),
        ExportKind::Plots => ("Zip", "An RLE file for each, named after its player"),
    };
    (kind, label, tip)
}

/// A row with a field for a whole number from 1 up. Returns whether all that was typed in it has applied.
fn number(ui: &mut Ui, label: &str, tip: &str, value: &mut u32, most: u32) -> bool {
    *value = row(ui, label, |ui| field(ui, tip, *value, 56.0, within(1..=most))).unwrap_or(*value);
    !fields::is_unsettled(ui, tip)
}

fn tick(ui: &mut Ui, value: &mut bool, label: &str, tip: &str) {
    checkbox(ui, value, label).on_hover_text(tip);
}

fn pattern_options(ui: &mut Ui, export: &mut Export, format: Format, is_whole: bool, board: &BoardState) {
    let can_have_bounds =
        is_whole && !board.shown_settings().is_plane() && matches!(format, Format::Rle | Format::Macrocell);
    let can_have_marks = format == Format::Rle && !board.shown_writing().annotations.is_empty();
    if can_have_bounds || can_have_marks {
        row(ui, "With", |ui| {
            if can_have_bounds {
                tick(ui, &mut export.has_bounds, "The board's bounds", "Leave them out for a forum post");
            }
            if can_have_marks {
                tick(
                    ui,
                    &mut export.has_marks,
                    "Marks and labels",
                    "In a form that Golly and LifeViewer open",
                );
            }
        });
    }
}

fn cell_size(ui: &mut Ui, cell: &mut Option<u32>) -> bool {
    const TIP: &str = "Pixels a cell. Leave it empty for a size that suits the picture.";
    let parse = |text: &str| {
        if text.is_empty() || text == "auto" {
            Ok(None)
        } else {
            within(1..=Export::MAX_CELL_PIXELS)(text).map(Some)
        }
    };
    let shown = cell.map_or("auto".into(), |cell| cell.to_string());
    *cell = row(ui, "Cell size", |ui| field(ui, TIP, shown, 56.0, parse)).unwrap_or(*cell);
    !fields::is_unsettled(ui, TIP)
}

fn gif_options(ui: &mut Ui, export: &mut Export, board: &BoardState) -> bool {
    let (gif, mut is_ready) = (&mut export.gif, true);
    let lengths = [
        (
            GifLength::UntilOver,
            "Until over",
            "It ends once nothing new happens, or after so many generations",
        ),
        (GifLength::Generations, "Generations", "So many of the coming generations"),
        (GifLength::OnePeriod, "One period", "A seamless loop. It follows a spaceship."),
    ];
    gif.length = row(ui, "Length", |ui| choice(ui, gif.length, &lengths)).unwrap_or(gif.length);
    ui.columns(2, |columns| {
        is_ready &= cell_size(&mut columns[0], &mut export.cell);
        is_ready &= number(
            &mut columns[1],
            "Frame rate",
            "Frames a second",
            &mut gif.frames_per_second,
            GifOptions::MAX_FRAME_RATE,
        );
        is_ready &= number(&mut columns[0], "Step", "Generations a frame", &mut gif.step, MAX_GENERATIONS);
        if gif.length != GifLength::OnePeriod {
            is_ready &= number(
                &mut columns[1],
                if gif.length == GifLength::UntilOver { "At most" } else { "Generations" },
                "How many generations",
                &mut export.generations,
                MAX_GENERATIONS,
            );
        }
    });
    row(ui, "", |ui| {
        tick(ui, &mut gif.is_cropped, "Crop", "Leave out the empty part");
        if !board.shown_writing().annotations.labels.is_empty() {
            tick(ui, &mut gif.has_labels, "Labels", "Write the board's labels on every frame");
        }
        if board.shown_settings().colours && board.shown_settings().states.is_none() {
            tick(ui, &mut gif.has_owners, "Players' colours", "Each cell in its owner's colour");
        }
    });
    is_ready
}

/// Says what can be saved with no server. Returns whether anything can.
fn explain_last_seen(ui: &mut Ui, board: &BoardState) -> bool {
    let (known, all) = (board.known_population(), board.shown_cells().exact_population());
    let is_whole = u128::from(known) == all;
    let text = match known {
        _ if is_whole => "There is no connection, so this saves the board as you last saw it.".into(),
        0 => {
            "There is no connection, and this window has none of the cells: it was too far from them.".into()
        }
        _ => format!(
            "There is no connection, so this saves only the part around your view: {} of {}.",
            words::number(known),
            words::count(all, "cell")
        ),
    };
    ui.colored_label(WARNING, text);
    is_whole || known > 0
}

pub(super) fn show(
    ui: &mut Ui,
    export: &mut Export,
    board: &BoardState,
    has_selection: bool,
    replaces: bool,
    controls: &mut Controls,
) -> Answer {
    let is_tune = matches!(export.kind, ExportKind::Wav | ExportKind::Midi);
    ui.heading(match export.kind {
        ExportKind::Pattern(_) | ExportKind::Archive | ExportKind::Page => "Save",
        ExportKind::Plots => "Save everyone's drawings",
        _ if is_tune => "Save the tune",
        _ => "Export a picture",
    });
    let kinds: Vec<_> = export.kind.family().iter().copied().map(describe).collect();
    for (label, kinds) in ["Format", "Or"].into_iter().zip(kinds.chunks(ExportKind::PATTERNS.len())) {
        if let Some(kind) = row(ui, label, |ui| choice(ui, export.kind, kinds)) {
            export.set_kind(kind);
        }
    }
    if is_tune && !board.heard.is_empty() {
        let parts = [
            (true, "Just played", "The beats that you have heard"),
            (false, "To come", "The next beats, if nobody draws"),
        ];
        export.as_heard =
            row(ui, "Which", |ui| choice(ui, export.as_heard, &parts)).unwrap_or(export.as_heard);
    } else if !is_tune && has_selection && !matches!(export.kind, ExportKind::Plots | ExportKind::Archive) {
        let parts = [(true, "Selection", "Only the selected cells"), (false, "Whole board", "Every cell")];
        export.only_selection =
            row(ui, "Of", |ui| choice(ui, export.only_selection, &parts)).unwrap_or(export.only_selection);
    }
    let mut is_ready = !export.path.trim().is_empty();
    match export.kind {
        ExportKind::Pattern(format) => {
            pattern_options(ui, export, format, !(has_selection && export.only_selection), board)
        }
        ExportKind::Archive if !board.has_role(Role::Host) => {
            is_ready = false;
            note(ui, "Only a host can save a board's history.")
        }
        ExportKind::Archive => {
            note(ui, "It holds every kept moment and the players' names, and no link, key or chat.")
        }
        ExportKind::Page => note(ui, "It shows the labels and the credit, and plays, steps and zooms."),
        ExportKind::Plots => note(ui, "It holds an RLE file for each, named after its player."),
        ExportKind::Png => is_ready &= cell_size(ui, &mut export.cell),
        ExportKind::Gif => is_ready &= gif_options(ui, export, board),
        ExportKind::Wav | ExportKind::Midi => {
            is_ready &=
                number(ui, "Generations", "How many generations", &mut export.generations, MAX_GENERATIONS)
        }
    }
    if (is_tune || export.kind == ExportKind::Gif) && board.settings.sparks > 0.0 && !export.as_heard {
        note(ui, "Sparks that have not landed yet are left out.");
    }
    if board.is_cut_off() && matches!(export.kind, ExportKind::Archive | ExportKind::Page) {
        is_ready = false;
        ui.colored_label(WARNING, "There is no connection, so only a pattern or a picture can be saved.");
    } else if board.is_cut_off() && !is_tune {
        is_ready &= explain_last_seen(ui, board);
    }
    if path_field(ui, &mut export.path, "The file's path") {
        controls.push(FileAction::ChooseToSave(export.path.clone()));
    }
    export.follow_extension();
    if let Err(unsupported) = space_and_rule(board.shown_settings())
        && export.needs_engine()
    {
        ui.colored_label(WARNING, format!("{}.", words::capitalised(unsupported)));
        is_ready = false;
    }
    let answer = footer(ui, "Save", is_ready, |ui| {
        if replaces {
            ui.colored_label(
                WARNING,
                if export.is_to_own_file() { "This replaces its file." } else { "That file exists already." },
            );
        }
    });
    if answer != Answer::Accepted {
        return answer;
    }
    let (file, save) = (export.file(), FileAction::Export(export.clone()));
    if replaces && !export.is_to_own_file() {
        let question = format!("Replace {}?", file.file_name().unwrap_or_default().display());
        controls.push(Dialog::confirm(question, "What is in that file now will be lost.", "Replace", save));
        return Answer::Undecided;
    }
    controls.push(save);
    answer
}
