//! The whole board, or a plane's whole pattern, in a corner, for finding one's way when zoomed in.

use egui::{Align2, Context, Id, Rect, Sense, StrokeKind, Vec2, vec2};

use crate::action::CameraAction;
use crate::session::BoardState;
use crate::ui::controls::Controls;
use crate::ui::pictures::{self, Pictures};
use crate::ui::style::{self, colour};
use crate::view::{Camera, Image, Palette, Point};

pub(in crate::ui) fn show(
    ctx: &Context,
    stage: Rect,
    board: &BoardState,
    camera: &Camera,
    palette: &Palette,
    pictures: &mut Pictures,
    controls: &mut Controls,
) {
    let Some(density) = board.viewport.minimap() else { return };
    let id = Id::new(("minimap", board.viewport.minimap_edition, palette.live, palette.dead));
    let texture = pictures.texture(ctx, id, || {
        let mut image = Image::default();
        image.draw_density(density, palette);
        image
    });
    let mapped = density.area().intersection(camera.board());
    let (origin, cells) =
        (Point::corner(mapped.x, mapped.y), vec2(mapped.w as f32, mapped.h as f32).max(Vec2::splat(1.0)));
    let size =
        (cells / cells.max_elem() * if stage.width() > 900.0 { 160.0 } else { 128.0 }).max(Vec2::splat(12.0));
    let corner = stage.right_bottom() - vec2(12.0, 12.0);
    egui::Area::new(Id::new("minimap")).pivot(Align2::RIGHT_BOTTOM).fixed_pos(corner).show(ctx, |ui| {
        style::card().corner_radius(6).show(ui, |ui| {
            let (place, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
            pictures::paint(ui, texture, place);
            // What lies off the map shows at its nearest edge.
            let on_map = |point: Point| {
                let [x, y] = point.offset_from(origin);
                place.clamp(place.min + vec2(x as f32, y as f32) / cells * size)
            };
            let seen = camera.visible();
            let seen = Rect::from_min_max(
                on_map(Point::corner(seen.x, seen.y)),
                on_map(Point::corner(seen.right(), seen.bottom())),
            );
            let seen = Rect::from_center_size(seen.center(), seen.size().max(Vec2::splat(5.0)));
            ui.painter().rect_stroke(seen, 1, (1.5, colour(palette.players[1])), StrokeKind::Middle);
            for (player, cursor) in &board.roster.cursors {
                let spot = on_map(cursor.target.into());
                ui.painter().circle_filled(spot, 2.5, colour(palette.of(*player)));
            }
            if let Some(at) = response.interact_pointer_pos() {
                let point = (at - place.min) / size * cells;
                controls.push(CameraAction::LookAt(origin.moved([point.x.into(), point.y.into()])));
            }
            let whole = if board.space().is_endless() { "pattern" } else { "board" };
            response.on_hover_text(format!("The whole {whole}. Click or drag to go there."));
        });
    });
}
