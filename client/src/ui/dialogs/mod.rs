//! Dialogs, one at a time. Enter accepts and Esc closes.

mod about;
mod audience;
mod commands;
mod export;
mod go_to;
mod group;
mod grow;
mod help;
mod label;
mod lobby;
mod new_game;
mod open;
mod parts;
mod revert;
mod rules;
mod stamp;
mod step;

use egui::{Context, Id, Key};

use super::controls::Controls;
use super::pictures::Pictures;
use super::style;
use crate::action::{Dialog, FormAction};
use crate::state::{Forms, ScreenState};
use parts::{Answer, footer};

pub(super) fn show(
    ctx: &Context,
    state: ScreenState<'_>,
    forms: &mut Forms,
    pictures: &mut Pictures,
    controls: &mut Controls,
) {
    let board = state.board;
    let Some(dialog) = &mut forms.dialog else { return };
    let width: f32 = match dialog {
        Dialog::Help | Dialog::Rule(_) => 700.0,
        Dialog::Lobby | Dialog::Open { .. } | Dialog::About { .. } => 600.0,
        Dialog::NewGame => 560.0,
        _ => 430.0,
    };
    let had_popup = ctx.memory(|memory| memory.any_popup_open());
    let modal =
        egui::Modal::new(Id::new(std::mem::discriminant(dialog))).frame(style::card().inner_margin(20));
    let modal = modal.backdrop_color(egui::Color32::from_black_alpha(130)).show(ctx, |ui| {
        ui.set_width(width.min(ctx.screen_rect().width() - 72.0));
        match dialog {
            Dialog::Help => help::show(ui),
            Dialog::NewGame => new_game::show(ui, controls),
            Dialog::Lobby => {
                let servers = lobby::Servers {
                    listing: state.listing,
                    local: state.local_server,
                    recent: &state.preferences.recent_servers,
                    joined: board.is_online().then_some(state.link),
                };
                lobby::show(ui, servers, &mut forms.lobby_address, pictures, controls)
            }
            Dialog::Open { folder, path } => open::show(ui, folder, path, state.browser, pictures, controls),
            Dialog::Commands { typed, chosen } => commands::show(ui, typed, chosen, controls),
            Dialog::GoToCell { typed } => {
                go_to::show(ui, typed, board.space(), &state.editor.tools, controls)
            }
            Dialog::Label { cell, text } => label::show(ui, *cell, text, board, controls),
            Dialog::About { name, author, comments } => about::show(ui, name, author, comments, controls),
            Dialog::Step { is_to_generation, typed } => step::show(
                ui,
                is_to_generation,
                typed,
                board,
                state.editor.framing.is_auto_fitting(),
                controls,
            ),
            Dialog::Export(export) => {
                let has_selection = state.editor.tools.selection.is_some();
                export::show(ui, export, board, has_selection, state.export_replaces, controls)
            }
            Dialog::Audience(document) => audience::show(ui, document, state, controls),
            Dialog::AnotherGroup { title, seq } => group::another_group(ui, title, seq, state, controls),
            Dialog::Revert(form) => revert::show(ui, form, board, state.palette, pictures, controls),
            Dialog::Lock { area, players } => group::lock(ui, *area, players, board, controls),
            Dialog::NameMoment { name, seq } => group::name_moment(ui, name, *seq, controls),
            Dialog::Rule(form) => rules::show(ui, form, board, state.palette, pictures, controls),
            Dialog::Grow { size } => grow::show(ui, *size, board, controls),
            Dialog::KeepStamp { name, stamp } => stamp::show(ui, name, stamp, pictures, controls),
            Dialog::Confirm { title, detail, verb, .. } => {
                ui.heading(title.as_str());
                ui.label(detail.as_str());
                footer(ui, verb, true, |_| {})
            }
        }
    });
    // While a drop-down list is open, Esc or a click outside closes only that.
    let is_dismissed = !had_popup
        && (modal.backdrop_response.clicked() || ctx.input(|input| input.key_pressed(Key::Escape)));
    match (modal.inner, dialog) {
        (Answer::Accepted, Dialog::Confirm { .. }) => controls.push(FormAction::Confirm),
        (Answer::Undecided, _) if !is_dismissed => {}
        _ => controls.push(FormAction::CloseDialog),
    }
}
