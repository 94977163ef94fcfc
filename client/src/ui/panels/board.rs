//! The settings that everyone on the board shares.

use std::convert::Infallible;

use egui::Ui;
use lifeboard_engine::{SoupSymmetry, Space};
use lifeboard_protocol::command::{Configure, MAX_TITLE_CHARS, Randomize};
use lifeboard_protocol::convert::space_and_rule;
use lifeboard_protocol::{Command, MAX_INTEGER, OnEnd, Role, Settings, Theme};

use super::edges;
use crate::action::{BoardAction, LobbyAction, ToolAction};
use crate::shortcut::Shortcut;
use crate::state::ScreenState;
use crate::text::words;
use crate::ui::controls::Controls;
use crate::ui::fields::{field, pair, rule_field, speed_field, within};
use crate::ui::style::WARNING;
use crate::ui::widgets::{self, button, choice, note, pick, row, section};

/// A share from 0 to 1, typed as a percentage.
fn percentage(ui: &mut Ui, tip: &str, share: f64) -> Option<f64> {
    let shown = format!("{}%", (share * 1e6).round() / 1e4);
    field(ui, tip, shown, 56.0, |text| within(0.0..=100.0)(text.trim_end_matches(['%', ' '])))
        .map(|percent| percent / 100.0)
}

pub(super) fn show(ui: &mut Ui, state: ScreenState<'_>, controls: &mut Controls) {
    let ScreenState { board, editor, link, .. } = state;
    let retitle = |ui: &mut Ui| {
        let as_typed = |text: &str| Ok::<_, Infallible>(words::shortened(text, MAX_TITLE_CHARS));
        row(ui, "Title", |ui| field(ui, "What people see, in any script", state.title(), 170.0, as_typed))
    };
    if let Some(title) = ui.add_enabled_ui(board.has_role(Role::Editor), retitle).inner {
        controls.push(BoardAction::configure(Configure::new().title(title)));
    }
    ui.scope(|ui| game(ui, &board.settings, (editor.density, editor.symmetry), controls));
    ui.add_space(12.0);
    if board.has_role(Role::Host) && button(ui, "Delete this board…", "Remove it from the server") {
        controls.push(LobbyAction::AskToDelete(link.clone(), state.title().into()));
    }
}

fn game(ui: &mut Ui, settings: &Settings, soup: (f64, SoupSymmetry), controls: &mut Controls) {
    if let Err(unsupported) = space_and_rule(settings) {
        ui.label(egui::RichText::new(words::unsupported(&unsupported)).color(WARNING).small());
    }
    controls.require_editing(ui);
    // Only what the player changes is sent, so a setting that this version does not know stays as it is.
    let mut change = Configure::new();

    section(ui, "Rule");
    let name = words::rule_name(&settings.rule).unwrap_or("Another rule");
    row(ui, "Well known", |ui| {
        let opener = egui::Button::new(name).shortcut_text("…").truncate().min_size(egui::vec2(150.0, 0.0));
        controls.bind(ui.add(opener), Shortcut::ChooseRule);
    });
    let tip = "A rule as Golly spells it, such as B36/S23, B2-a/S12 or 345/2/4";
    change.rule = row(ui, "Any", |ui| rule_field(ui, tip, &settings.rule, 136.0));

    section(ui, "Shape");
    let (size, tip) = (
        format!("{} x {}", settings.width, settings.height),
        if settings.is_endless() {
            "Width x height of the dotted area, where refills and sparks land"
        } else {
            "Width x height. Shrinking keeps the top-left corner."
        },
    );
    let label = if settings.is_endless() { "Home area" } else { "Size" };
    if let Some(size) = row(ui, label, |ui| field(ui, tip, size, 136.0, pair(1..=Space::MAX_SIDE))) {
        controls.push(BoardAction::Resize(size));
    }
    edges::show(ui, settings, &mut change);

    section(ui, "Running");
    if let Some(speed) =
        row(ui, "Speed", |ui| speed_field(ui, "Generations a second, or max", settings.speed))
    {
        controls.push(BoardAction::SetSpeed(speed));
    }
    change.sparks = row(ui, "Sparks", |ui| {
        percentage(ui, "The chance, in each generation, that a cluster of cells lands", settings.sparks)
    });
    let endings = [
        (OnEnd::Continue, "Run on", "Announce an ending, and keep going"),
        (OnEnd::Pause, "Pause", "Stop once the board dies out or repeats"),
    ];
    change.on_end = row(ui, "At the end", |ui| choice(ui, settings.on_end, &endings));

    section(ui, "Look");
    let themes = Theme::ALL.iter().map(|theme| (*theme, words::capitalised(theme)));
    let tip = "The theme for players who have not chosen their own";
    change.theme =
        row(ui, "Theme", |ui| pick(ui, tip, &words::capitalised(settings.theme), &settings.theme, themes));
    let colours = [
        (true, "On", "Cells belong to whoever painted their ancestors"),
        (false, "Off", "Cells have no owners"),
    ];
    change.colours = row(ui, "Colours", |ui| choice(ui, settings.colours, &colours));
    if change != Configure::new() {
        controls.push(BoardAction::configure(change));
    }

    section(ui, "Random cells");
    refill(ui, soup, settings.seed, controls);
}

fn refill(
    ui: &mut Ui,
    (mut density, symmetry): (f64, SoupSymmetry),
    board_seed: u64,
    controls: &mut Controls,
) {
    if let Some(typed) = row(ui, "Density", |ui| percentage(ui, "The share of cells that live", density)) {
        // The click that leaves the field may be on the button below.
        density = typed;
        controls.push(ToolAction::SetDensity(typed));
    }
    let name = |symmetry: SoupSymmetry| {
        if symmetry == SoupSymmetry::NONE { "None".into() } else { symmetry.to_string() }
    };
    let (tip, all) = (
        "By apgsearch's names. It goes for filling a selection too.",
        SoupSymmetry::ALL.iter().map(|it| (*it, name(*it))),
    );
    if let Some(picked) = row(ui, "Symmetry", |ui| widgets::pick(ui, tip, &name(symmetry), &symmetry, all)) {
        controls.push(ToolAction::SetSymmetry(picked));
    }
    widgets::remembered(ui, "seed", |ui, seed: &mut Option<u64>| {
        let parse =
            |text: &str| if text.is_empty() { Ok(None) } else { within(0..=MAX_INTEGER)(text).map(Some) };
        let shown = seed.map(|seed| seed.to_string()).unwrap_or_default();
        *seed =
            row(ui, "Seed", |ui| field(ui, "Leave it empty for a new one each time", shown, 136.0, parse))
                .unwrap_or(*seed);
        if row(ui, "", |ui| button(ui, "Refill the board", "Replace every cell, and start at generation 0")) {
            let mut randomize = Randomize::new().density(density);
            randomize.seed = *seed;
            randomize.symmetry = (symmetry != SoupSymmetry::NONE).then(|| symmetry.to_string());
            let command = Command::Randomize(randomize);
            controls.push(BoardAction::SendForEveryone {
                question: "Refill the board?".into(),
                verb: "Refill",
                command,
            });
        }
    });
    note(
        ui,
        format!("The same seed, density and size give the same board. This board's seed is {board_seed}."),
    );
}
