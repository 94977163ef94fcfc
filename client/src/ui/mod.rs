//! The panels around and over the board. They show an [`App`] and call its methods.

mod banners;
mod dialogs;
mod marks;
#[cfg(test)]
mod measure;
mod minimap;
mod panels;
mod pictures;
mod status;
mod style;
mod timeline;
mod toolbar;
mod widgets;

use std::mem::{Discriminant, discriminant};

use egui::{Context, CursorIcon, Order, Rect, pos2};

use crate::app::{App, Dialog, Input};
use crate::tools::Tool;
use crate::view::Pixel;
use crate::wake::Wake;
use pictures::Pictures;

/// The app's emblem, as columns and rows.
pub(crate) const GLIDER: [(usize, usize); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

pub(crate) struct Interface {
    pictures: Pictures,
    /// The dialog of the last frame, and for how many frames that has been so.
    dialog: (Option<Discriminant<Dialog>>, u32),
}

impl Interface {
    pub(crate) fn new(ctx: &Context, wake: Wake) -> Self {
        style::install(ctx);
        ctx.set_request_repaint_callback(move |request| wake.after(request.delay));
        Self { pictures: Pictures::default(), dialog: (None, 0) }
    }

    /// Whether keys are for a dialog or a field, rather than shortcuts.
    pub(crate) fn has_keyboard(&self, ctx: &Context, app: &App) -> bool {
        app.dialog.is_some()
            || app.wants_focus
            || ctx.wants_keyboard_input()
            || ctx.memory(|it| it.any_popup_open())
    }

    /// egui takes two frames to focus a new dialog, or to forget an old one. Keys and clicks wait for that.
    pub(crate) fn is_ready(&self, app: &App) -> bool {
        self.dialog.0 == app.dialog.as_ref().map(discriminant) && self.dialog.1 >= 2
    }

    pub(crate) fn show(&mut self, ctx: &Context, app: &mut App, inputs: Vec<Input>) {
        let was_blocked = app.dialog.is_some() || ctx.memory(|memory| memory.any_popup_open());
        self.pictures.begin_frame();
        toolbar::top(ctx, app);
        status::show(ctx, app);
        panels::show(ctx, app, &mut self.pictures);
        timeline::show(ctx, app);

        let (stage, density) = (ctx.available_rect(), ctx.pixels_per_point());
        let pixels = |x: f32, y: f32| [f64::from(x * density), f64::from(y * density)];
        let side_margin = if app.session.settings.sequencer.is_some() { 116.0 } else { 68.0 };
        app.place_board(
            pixels(stage.left(), stage.top()),
            pixels(stage.width(), stage.height()),
            pixels(side_margin, 12.0),
        );
        if app.session.you.is_some() {
            toolbar::rail(ctx, app, stage);
            minimap::show(ctx, app, stage, &mut self.pictures);
        }
        banners::show(ctx, app, stage);
        let open = app.dialog.as_ref().map(discriminant);
        self.dialog = (open, if open == self.dialog.0 { self.dialog.1.saturating_add(1) } else { 1 });
        dialogs::show(ctx, app, &mut self.pictures);

        let is_free = |at: Pixel| !was_blocked && is_uncovered(ctx, stage, at);
        inputs.into_iter().for_each(|input| app.input(input, is_free));
        app.end_frame();
        if app.session.you.is_some() {
            marks::paint(ctx, app, stage);
        }
        if let Some(at) = app.pointer.filter(|_| app.dialog.is_none()) {
            let (x, y) = app.camera.cell_at(at);
            let on_selection =
                app.tools.tool == Tool::Select && app.tools.selection.is_some_and(|it| it.contains(x, y));
            let moves = app.is_panning()
                || app.tools.tool == Tool::Hand
                || (on_selection && !app.tools.is_dragging());
            ctx.set_cursor_icon(if moves { CursorIcon::Move } else { CursorIcon::Crosshair });
        }
    }
}

fn is_uncovered(ctx: &Context, stage: Rect, [x, y]: Pixel) -> bool {
    let at = pos2(x as f32, y as f32) / ctx.pixels_per_point();
    stage.contains(at) && ctx.layer_id_at(at).is_none_or(|layer| layer.order == Order::Background)
}
