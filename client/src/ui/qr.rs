//! A link as a QR code, for a phone's camera.

use egui::{Color32, Mesh, Rect, Sense, Ui, Vec2, vec2};
use qrcode::{Color, EcLevel, QrCode};

use super::widgets;
use crate::net::BoardLink;

/// The blank border that a reader needs, in modules.
const BORDER: usize = 4;
/// In points.
pub(super) const MAX_SIDE: f32 = 170.0;

/// The last link that was encoded, and whether each module is dark, row by row.
type Encoded = (String, Vec<bool>);

/// Shows nothing for a link that no phone could follow.
pub(super) fn show(ui: &mut Ui, board: &BoardLink, token: Option<&str>) {
    if board.is_loopback() {
        return;
    }
    let link = board.to_share(token);
    widgets::remembered(ui, ("qr code", ui.next_auto_id()), |ui, (encoded, modules): &mut Encoded| {
        if *encoded != link {
            let code = QrCode::with_error_correction_level(&link, EcLevel::L);
            let colours = code.map(QrCode::into_colors).unwrap_or_default();
            *modules = colours.into_iter().map(|colour| colour == Color::Dark).collect();
            *encoded = link;
        }
        if !modules.is_empty() {
            ui.vertical_centered(|ui| paint(ui, modules));
        }
    });
}

fn paint(ui: &mut Ui, modules: &[bool]) {
    let (side, scale) = (modules.len().isqrt(), ui.pixels_per_point());
    let with_border = (side + 2 * BORDER) as f32;
    // Whole pixels keep the modules sharp and equal.
    let module = (MAX_SIDE * scale / with_border).floor().max(1.0) / scale;
    let (place, _) = ui.allocate_exact_size(Vec2::splat(module * with_border), Sense::hover());
    let corner = (place.min * scale).round() / scale;
    let mut mesh = Mesh::default();
    mesh.add_colored_rect(Rect::from_min_size(corner, place.size()), Color32::WHITE);
    for (index, _) in modules.iter().enumerate().filter(|(_, is_dark)| **is_dark) {
        let offset = vec2((index % side + BORDER) as f32, (index / side + BORDER) as f32) * module;
        mesh.add_colored_rect(Rect::from_min_size(corner + offset, Vec2::splat(module)), Color32::BLACK);
    }
    ui.painter().add(mesh);
}
