//! The panels around and over the board. They read state, and return actions.

mod banners;
mod bars;
mod board;
mod chat_line;
mod controls;
mod dialogs;
mod fields;
mod panels;
mod pictures;
mod qr;
mod scripts;
mod style;
mod timeline;
mod widgets;

use std::mem::{Discriminant, discriminant};

use egui::Context;

use crate::action::{Actions, Dialog};
use crate::redraw::Redraw;
use crate::state::{Forms, ScreenState};
use crate::view::StateInks;
use bars::state_picker::StatePicker;
use bars::{challenge_bar, rail, status, tab_bar, toolbar};
use board::minimap;
use board::stage::Stage;
use controls::Controls;
use pictures::Pictures;
use scripts::Scripts;

pub(crate) use style::GLIDER;

pub(crate) struct Interface {
    pictures: Pictures,
    scripts: Scripts,
    last_dialog: Option<Discriminant<Dialog>>,
    /// For how many frames `last_dialog` has been what it is.
    frames_with_dialog: u32,
}

impl Interface {
    pub(crate) fn new(ctx: &Context, redraw: Redraw) -> Self {
        style::install(ctx);
        ctx.set_request_repaint_callback(move |request| redraw.after(request.delay));
        Self {
            pictures: Pictures::default(),
            scripts: Scripts::default(),
            last_dialog: None,
            frames_with_dialog: 0,
        }
    }

    /// Whether keys are for a dialog or a field, rather than shortcuts.
    pub(crate) fn has_keyboard(&self, ctx: &Context, forms: &Forms) -> bool {
        is_modal(ctx, forms) || forms.wants_panel_focus || ctx.wants_keyboard_input()
    }

    /// egui takes two frames to focus a new dialog, or to forget an old one. Keys and clicks wait for that.
    pub(crate) fn is_ready(&self, forms: &Forms) -> bool {
        self.last_dialog == forms.dialog.as_ref().map(discriminant) && self.frames_with_dialog >= 2
    }

    /// Lays out every panel. Returns the room that they leave for the board, and what the player did with them.
    pub(crate) fn show(
        &mut self,
        ctx: &Context,
        state: ScreenState<'_>,
        forms: &mut Forms,
    ) -> (Stage, Actions) {
        let ScreenState { board, editor, .. } = state;
        let is_blocked = is_modal(ctx, forms);
        let mut controls = Controls::new(state.shortcuts());
        self.pictures.begin_frame();
        toolbar::show(ctx, board, (state.tabs.tabs.len() < 2).then(|| state.title()), &mut controls);
        tab_bar::show(ctx, state.tabs, &mut controls);
        let server = status::BoardServer {
            address: state.public_link().server(),
            is_ours: state.own_server().is_some_and(|local| local.is_ours()),
        };
        status::show(ctx, board, &server, state.preferences.muted, editor, &mut controls);
        challenge_bar::show(ctx, board, &mut controls);
        panels::show(ctx, state, &mut forms.wants_panel_focus, &mut self.pictures, &mut controls);
        if state.layout.shows_timeline {
            timeline::show(ctx, board, state.link, editor.tools.selection, &mut controls);
        }

        let stage = Stage::new(ctx, board, is_blocked);
        if board.you.is_some() || state.is_arriving {
            let picker = |rule| {
                Some(StatePicker {
                    inks: StateInks::of(&rule, state.palette)?,
                    rule,
                    chosen: editor.tools.state,
                })
            };
            rail::show(ctx, stage.rect, editor.tools.brush, board.rule().and_then(picker), &mut controls);
            if editor.wants_minimap(board) {
                minimap::show(
                    ctx,
                    stage.rect,
                    board,
                    editor.camera(),
                    state.palette,
                    &mut self.pictures,
                    &mut controls,
                );
            }
        }
        banners::show(ctx, stage.rect, state, forms, &mut controls);
        self.count_frame(forms.dialog.as_ref().map(discriminant));
        dialogs::show(ctx, state, forms, &mut self.pictures, &mut controls);
        (stage, controls.into_actions())
    }

    /// Call once all of a frame is painted.
    pub(crate) fn finish(&mut self, ctx: &Context) {
        self.scripts.mend(ctx);
    }

    fn count_frame(&mut self, dialog: Option<Discriminant<Dialog>>) {
        if dialog != self.last_dialog {
            self.last_dialog = dialog;
            self.frames_with_dialog = 0;
        }
        self.frames_with_dialog = self.frames_with_dialog.saturating_add(1);
    }
}

fn is_modal(ctx: &Context, forms: &Forms) -> bool {
    forms.dialog.is_some() || ctx.memory(|memory| memory.any_popup_open())
}
