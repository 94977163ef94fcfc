//! A line of the chat, as the panel and the board both show it.

use egui::text::LayoutJob;
use egui::{Align, FontId, TextFormat, Ui};

use super::style::{self, MUTED, TEXT, WARNING, WELL};
use crate::session::ChatLine;

pub(super) fn chat_line(ui: &mut Ui, ChatLine { remark, is_activity, .. }: &ChatLine) {
    let mut job = LayoutJob::default();
    let (size, ink) = if *is_activity { (12.0, MUTED) } else { (13.5, TEXT) };
    let name_font = if *is_activity { FontId::proportional(size) } else { style::bold(size) };
    job.append(&remark.name, 0.0, TextFormat::simple(name_font, style::player(remark.player)));
    if remark.host == Some(true) {
        add_host_badge(&mut job);
    }
    // Measured unjoined, Arabic would take lines that it then leaves empty.
    job.append(
        &ar_reshaper::reshape_line(&remark.text),
        size * 0.35,
        TextFormat::simple(FontId::proportional(size), ink),
    );
    ui.add(egui::Label::new(job).wrap());
}

/// No name can pass for it, because it has a background.
pub(super) fn add_host_badge(job: &mut LayoutJob) {
    let format = TextFormat {
        background: WARNING,
        valign: Align::Center,
        ..TextFormat::simple(style::bold(9.5), WELL)
    };
    job.append("\u{a0}HOST\u{a0}", 5.0, format);
}
