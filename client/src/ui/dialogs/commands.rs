//! Every action, found by typing part of its name.

use egui::{Key, Modifiers, RichText, Ui};

use lifeboard_engine::library::{self, Entry};

use super::parts::{Answer, focused};
use crate::action::{FormAction, ToolAction};
use crate::shortcut::{BINDINGS, Binding, Panel, Shortcut};
use crate::ui::controls::Controls;
use crate::ui::fields::text_box;
use crate::ui::style::{FAINT, TEXT};
use crate::ui::widgets::{self, at_right, keycap, note, scroll_area};

#[derive(Clone, Copy)]
enum Found {
    Command(&'static Binding),
    Pattern(&'static Entry),
}

impl Found {
    fn label(self) -> &'static str {
        match self {
            Self::Command(binding) => binding.label,
            Self::Pattern(entry) => entry.name,
        }
    }

    fn shortcut(self) -> Option<Shortcut> {
        if let Self::Command(binding) = self { Some(binding.shortcut) } else { None }
    }
}

/// What a command leads to, which it may be looked for by.
fn other_words(shortcut: Shortcut) -> &'static str {
    match shortcut {
        Shortcut::GoToGeneration => "step by n",
        Shortcut::TryAgain => "reset",
        Shortcut::Show(Panel::People) => "chat lead the group plots use for another group",
        Shortcut::Save => "rle macrocell web page html history lifeboard",
        Shortcut::Export => "png image animated gif animation",
        _ => "",
    }
}

/// Those whose names match come first, and then those whose heading does. Typing finds the library's patterns too.
fn matching(typed: &str) -> Vec<Found> {
    let typed = typed.trim().to_lowercase();
    let has_words = |text: &str| library::has_words(text, &typed);
    let mut found: Vec<Found> = Vec::new();
    for (heading, bindings) in BINDINGS {
        for binding in bindings.iter().filter(|binding| {
            has_words(&format!("{} {heading} {}", binding.label, other_words(binding.shortcut)))
        }) {
            if found.iter().all(|earlier| earlier.shortcut() != Some(binding.shortcut)) {
                found.push(Found::Command(binding));
            }
        }
    }
    found.extend(
        library::all().iter().filter(|entry| !typed.is_empty() && has_words(entry.name)).map(Found::Pattern),
    );
    found.sort_by_cached_key(|found| {
        let label = found.label().to_lowercase();
        (label != typed, !label.starts_with(&typed), !has_words(&label))
    });
    found
}

pub(super) fn show(ui: &mut Ui, typed: &mut String, chosen: &mut usize, controls: &mut Controls) -> Answer {
    let [up, down] = [Key::ArrowUp, Key::ArrowDown]
        .map(|key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
    let is_retyped =
        focused(ui, text_box(typed, "Find a command or a pattern", f32::INFINITY).char_limit(60)).changed();
    let found = matching(typed);
    *chosen =
        if is_retyped { 0 } else { (*chosen + down).saturating_sub(up).min(found.len().saturating_sub(1)) };
    let mut picked = found.get(*chosen).filter(|_| ui.input(|input| input.key_pressed(Key::Enter)));
    let height = (ui.ctx().screen_rect().height() - 190.0).min(420.0);
    ui.allocate_ui(egui::vec2(ui.available_width(), height), |ui| {
        ui.set_min_height(height);
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().interact_size.y = 19.0;
        scroll_area().auto_shrink(false).show(ui, |ui| {
            ui.set_max_width(ui.available_width() - 10.0);
            for (index, item) in found.iter().enumerate() {
                let row = widgets::tile(ui, index == *chosen, |ui| {
                    let is_available = item.shortcut().is_none_or(|shortcut| controls.is_available(shortcut));
                    ui.label(RichText::new(item.label()).color(if is_available { TEXT } else { FAINT }));
                    at_right(ui, |ui| match item.shortcut() {
                        Some(shortcut) => keycap(ui, &shortcut.key()),
                        None => _ = ui.label(widgets::muted("Pick it up").small()),
                    });
                });
                if index == *chosen && (up + down > 0 || is_retyped) {
                    row.scroll_to_me(None);
                }
                picked = picked.or(row.clicked().then_some(item));
            }
        });
    });
    match found.get(*chosen) {
        Some(item) => note(
            ui,
            item.shortcut()
                .and_then(|shortcut| controls.obstacle(shortcut))
                .unwrap_or("The arrows choose, and Enter does it.".into()),
        ),
        None => note(ui, "Nothing matches."),
    }
    if let Some(item) = picked {
        // In this order, since the command may open another dialog.
        controls.push(FormAction::CloseDialog);
        match item {
            Found::Command(binding) => controls.push(binding.shortcut),
            Found::Pattern(entry) => controls.push(ToolAction::from_library(entry)),
        }
    }
    Answer::Undecided
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_command_is_the_first_that_its_name_finds() {
        for binding in BINDINGS.iter().flat_map(|(_, bindings)| *bindings) {
            assert_eq!(matching(binding.label)[0].shortcut(), Some(binding.shortcut), "{}", binding.label);
        }
    }

    #[test]
    fn a_command_is_found_by_what_it_leads_to() {
        let players = Shortcut::Show(Panel::People);
        for (typed, wanted) in
            [("GIF", Shortcut::Export), ("web page", Shortcut::Save), ("another group", players)]
        {
            assert_eq!(matching(typed)[0].shortcut(), Some(wanted), "{typed}");
        }
    }
}
