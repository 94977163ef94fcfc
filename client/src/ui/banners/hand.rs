//! The buttons and the facts for what is in hand.

use egui::{Button, Color32, Label, RichText, Ui, vec2};
use egui_phosphor::regular as icon;
use lifeboard_protocol::building::{PasteMode, Snap};

use super::selection::OTHER_TURNS;
use crate::shortcut::Shortcut;
use crate::state::ScreenState;
use crate::text::words;
use crate::tools::{Held, Turn};
use crate::ui::controls::Controls;
use crate::ui::style::{ACCENT, GOOD, MUTED, WARNING};
use crate::ui::widgets::{self, BUTTON, at_left, at_right};

/// It stays the same while the numbers change, and fits beside the side panel in a window of 800 points.
const WIDTH: f32 = 416.0;
const LINE_HEIGHT: f32 = 20.0;

pub(super) fn show(ui: &mut Ui, held: &Held, state: ScreenState<'_>, controls: &mut Controls) {
    let is_part = held.is_part(state.board.rule().as_ref());
    ui.set_width(WIDTH);
    ui.spacing_mut().item_spacing = vec2(1.0, 1.0);
    ui.horizontal(|ui| buttons(ui, held, is_part, controls));
    ui.spacing_mut().interact_size.y = LINE_HEIGHT;
    let snap = state.board.lanes.snap().filter(|_| state.editor.preview().is_some_and(|edit| edit.snaps));
    ui.horizontal(|ui| {
        at_right(ui, |ui| {
            if state.preferences.forecast && snap.is_none_or(|snap| snap.cells.is_none()) {
                forecast(ui, state, controls);
            }
            at_left(ui, |ui| facts(ui, held, snap, state));
        });
    });
    if let Some(snap) = snap {
        let (text, colour) = outcome(snap);
        egui::Frame::new()
            .inner_margin(egui::Margin::symmetric(8, 2))
            .show(ui, |ui| ui.add(Label::new(RichText::new(text).small().color(colour)).wrap()));
    }
}

fn buttons(ui: &mut Ui, held: &Held, is_part: bool, controls: &mut Controls) {
    controls.tool(ui, Shortcut::Turn(Turn::Clockwise), icon::ARROW_CLOCKWISE, "Rotate");
    controls.tool(ui, Shortcut::Turn(Turn::LeftRight), icon::FLIP_HORIZONTAL, "Flip");
    let aids = [Shortcut::Forecast, Shortcut::Snapping];
    controls.more(
        ui,
        &[
            OTHER_TURNS,
            &[Shortcut::Phase(1), Shortcut::Phase(-1), Shortcut::NextMode],
            &aids[..1 + usize::from(is_part)],
            &[Shortcut::KeepStamp],
        ],
    );
    if held.mode != PasteMode::Or {
        let name = RichText::new(format!("Mode: {}", words::capitalised(held.mode))).color(ACCENT);
        let mode = ui.add(Button::new(name).fill(Color32::TRANSPARENT).min_size(vec2(0.0, BUTTON)));
        controls.bind(mode, Shortcut::NextMode).on_hover_ui(|ui| widgets::note(ui, effect_of(held.mode)));
    }
    at_right(ui, |ui| {
        controls.tool(ui, Shortcut::Cancel, icon::X, "");
        if held.middle.is_some() {
            controls.tool(ui, Shortcut::Drop, icon::CHECK, "Drop");
        }
    });
}

fn effect_of(mode: PasteMode) -> &'static str {
    match mode {
        PasteMode::Xor => "Its cells flip those under them.",
        PasteMode::And => "Within its frame, only the cells that it has too stay.",
        PasteMode::Copy => "It replaces all within its frame.",
        _ => "Its cells are added.",
    }
}

fn facts(ui: &mut Ui, held: &Held, snap: Option<&Snap>, ScreenState { board, editor, .. }: ScreenState<'_>) {
    let shown = editor.preview().and_then(|edit| edit.as_shown().frame);
    let frame = shown.unwrap_or_else(|| held.frame(editor.tools.pointer, board.space()));
    let phase = snap.and_then(|snap| snap.phase).map_or(held.phase, |phase| phase as i64);
    let phase = if phase == 0 { String::new() } else { format!(", phase {phase}") };
    let (stamp, facts) = (&held.stamp, format!("{}×{} at {}, {}{phase}", frame.w, frame.h, frame.x, frame.y));
    let how = match held.middle {
        Some(_) => "Drag it, or nudge it with the arrows. Enter or a click drops it.",
        None => "Click to put it down. Shift+click keeps it in hand. The arrows nudge it.",
    };
    let about = |ui: &mut Ui| {
        let credit = stamp.about.author.as_ref().map(|author| format!("By {author}"));
        for line in stamp.about.name.iter().chain(&credit).chain(stamp.about.comments.iter().take(6)) {
            ui.label(line);
        }
        widgets::note(ui, how);
    };
    ui.add_space(8.0);
    let name = if stamp.name().is_empty() { "Selection" } else { stamp.name() };
    ui.label(RichText::new(words::shortened(name, 18)).small()).on_hover_ui(about);
    ui.add_space(8.0);
    ui.add(Label::new(RichText::new(facts).small().color(MUTED)).truncate());
}

/// From the right.
fn forecast(ui: &mut Ui, ScreenState { editor, preferences, .. }: ScreenState<'_>, controls: &mut Controls) {
    let (length, step) = (preferences.forecast_length, editor.forecast_step(preferences.forecast_length));
    let shown = if step == length { format!("+{length}") } else { format!("+{step}/{length}") };
    for (shortcut, text) in [
        (Shortcut::StepForecast(1), icon::CARET_RIGHT),
        (Shortcut::ForecastLength, &shown),
        (Shortcut::StepForecast(-1), icon::CARET_LEFT),
    ] {
        ui.spacing_mut().button_padding = vec2(5.0, 0.0);
        controls.bind(ui.add(Button::new(RichText::new(text).small()).fill(Color32::TRANSPARENT)), shortcut);
    }
}

fn outcome(snap: &Snap) -> (String, Color32) {
    match (&snap.problem, snap.ships) {
        (Some(problem), _) => (format!("{}.", words::capitalised(problem)), WARNING),
        (_, Some(ships)) => {
            let clears = snap.cleared.as_ref().is_some_and(|cells| !cells.is_empty());
            let cleared = if clears { " Ships in its way will go." } else { "" };
            (format!("Snapped. In a trial run it took {}.{cleared}", words::count(ships, "ship")), GOOD)
        }
        _ => (format!("It snaps to a lane. Its repeat time is {}.", snap.repeat_time), MUTED),
    }
}
