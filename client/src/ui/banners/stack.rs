//! Cards, one above another.

use egui::{Align2, Context, Id, Margin, Pos2, RichText, Ui};

use crate::ui::style;

pub(super) struct Stack<'a> {
    ctx: &'a Context,
    /// Where the next card's pivot goes.
    next: Pos2,
    pivot: Align2,
    width: f32,
}

impl<'a> Stack<'a> {
    /// It grows away from `start`.
    pub(super) fn new(ctx: &'a Context, start: Pos2, pivot: Align2, width: f32) -> Self {
        Self { ctx, next: start, pivot, width }
    }

    pub(super) fn end(&self) -> Pos2 {
        self.next
    }

    pub(super) fn card(&mut self, name: &str, margin: Margin, contents: impl FnOnce(&mut Ui)) {
        self.card_in(egui::Area::new(Id::new(name)), margin, contents);
    }

    pub(super) fn card_in(&mut self, area: egui::Area, margin: Margin, contents: impl FnOnce(&mut Ui)) {
        let shown =
            area.pivot(self.pivot).fixed_pos(self.next).default_width(self.width).show(self.ctx, |ui| {
                ui.set_max_width(self.width);
                style::card().inner_margin(margin).show(ui, contents);
            });
        self.next.y -= (shown.response.rect.height() + 6.0) * self.pivot.y().to_sign();
    }
}

pub(super) fn message(ui: &mut Ui, symbol: &str, colour: egui::Color32, text: &str) {
    ui.horizontal(|ui| {
        ui.label(RichText::new(symbol).font(style::icons(18.0)).color(colour));
        ui.add(egui::Label::new(text).wrap());
    });
}
