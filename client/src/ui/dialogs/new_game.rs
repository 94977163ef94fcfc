//! The choice of a preset.

use egui::{Key, Ui};
use egui_phosphor::regular as icon;
use lifeboard_protocol::command::NewGame;
use lifeboard_protocol::matches::MatchGame;
use lifeboard_protocol::{Edges, Preset};

use super::parts::{Answer, offer, title};
use crate::action::{DocumentAction, FormAction};
use crate::files::Document;
use crate::text::{matches, words};
use crate::ui::controls::Controls;
use crate::ui::widgets::{self, scroll_area, with_key};

fn variant(ui: &mut Ui, label: &str, tip: &str, key: Key) -> bool {
    with_key(ui.button(label), tip, key.name(), None).clicked() || ui.input(|input| input.key_pressed(key))
}

fn choose_match(ui: &mut Ui) -> Option<Document> {
    let mut chosen = None;
    let games = [
        (MatchGame::Duel, icon::SWORD, Key::Num7),
        (MatchGame::Territory, icon::FLAG, Key::Num8),
        (MatchGame::Contest, icon::MEDAL, Key::Num9),
    ];
    for (game, symbol, key) in games {
        let mut with_bot = false;
        let is_chosen = offer(ui, symbol, (&words::capitalised(game), matches::summary(game)), key, |ui| {
            with_bot = game == MatchGame::Duel
                && variant(ui, "Against the bot", "Start at once, with no one else", Key::Num0);
        });
        if is_chosen || with_bot {
            chosen = Some(Document::Match { game, with_bot });
        }
    }
    chosen
}

fn choose_preset(ui: &mut Ui) -> Option<NewGame> {
    let mut chosen = None;
    let keys = [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5];
    for (preset, key) in Preset::ALL.iter().copied().zip(keys) {
        let symbol = match preset {
            Preset::Classic => icon::GRID_NINE,
            Preset::Jam => icon::MUSIC_NOTES,
            Preset::Challenge => icon::TROPHY,
            Preset::Plane => icon::INFINITY,
            Preset::Sandbox | Preset::Unknown => icon::SHAPES,
        };
        let mut is_on_plane = false;
        let is_chosen = offer(ui, symbol, (&words::capitalised(preset), words::preset(preset)), key, |ui| {
            is_on_plane = preset == Preset::Challenge
                && variant(ui, "On a plane", "The challenge with no wall", Key::Num6);
        });
        if is_chosen || is_on_plane {
            chosen = Some(NewGame { edges: is_on_plane.then_some(Edges::Unbounded), ..NewGame::new(preset) });
        }
    }
    chosen
}

pub(super) fn show(ui: &mut Ui, controls: &mut Controls) -> Answer {
    let answer = title(ui, "New game", |_| {});
    let list = scroll_area().max_height(ui.ctx().screen_rect().height() - 110.0).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let preset = choose_preset(ui);
        widgets::section(ui, "To win");
        choose_match(ui).or(preset.map(Document::Game))
    });
    if let Some(game) = list.inner {
        // In this order, since it may ask for whom.
        controls.push(FormAction::CloseDialog);
        controls.push(DocumentAction::Open(game));
    }
    answer
}
