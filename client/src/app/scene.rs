//! The images that make up the board in this frame.

use lifeboard_engine::{Cells, Edges, Shape};

use super::App;
use crate::tools::Sketch;
use crate::view::palette::mix;
use crate::view::{Image, Rgb};

/// Images to draw in order. Their memory is kept from frame to frame.
#[derive(Default)]
pub(crate) struct Scene {
    images: [Image; 2],
    count: usize,
}

impl Scene {
    pub(crate) fn images(&self) -> &[Image] {
        &self.images[..self.count]
    }

    pub(crate) fn compose(&mut self, app: &App) {
        let (session, palette, visible) = (&app.session, &app.palette, app.camera.visible());
        self.count = 0;
        if session.you.is_none() || visible.is_empty() {
            return;
        }
        if !session.shows_cells(visible) {
            // The coarse minimap fills in wherever the overview has not caught up with the camera.
            for (density, image) in
                [&session.sight.minimap, &session.sight.overview].into_iter().flatten().zip(&mut self.images)
            {
                image.draw_density(density, palette);
                self.count += 1;
            }
            return;
        }

        let (image, shape) = (&mut self.images[0], app.shape());
        self.count = 1;
        image.draw_board(session.shown_board(), visible, app.camera.scale(), palette);
        if session.sight.past.is_some() {
            return;
        }
        let mine =
            if session.settings.colours && app.preferences.value.owner_colours { session.my_id() } else { 0 };
        if let Some(outlook) = &session.outlook {
            for (cells, strength) in [(&outlook.last, 0.24), (&outlook.trail, 0.10)] {
                image.underlay(cells, palette.dead, mix(palette.dead, palette.of(mine), strength));
            }
        }
        for (player, pointer) in &session.crowd.pointers {
            pointer
                .draft
                .iter()
                .for_each(|draft| draw(image, draft, shape, palette.of(*player), palette.dead, 0.55));
        }
        session.landing().for_each(|sketch| draw(image, sketch, shape, palette.of(mine), palette.dead, 1.0));
        if let Some(sketch) = &app.sketch {
            let opacity = if sketch.frame.is_some() { 0.7 } else { 0.9 };
            draw(image, sketch, shape, palette.of(mine), palette.dead, opacity);
        }
    }
}

fn draw(image: &mut Image, sketch: &Sketch, shape: Shape, live: Rgb, dead: Rgb, opacity: f32) {
    if let Some(vacated) = sketch.vacates {
        image.tint(&Cells::filled(vacated.intersection(image.area)), (0, 0), dead, opacity);
    }
    let (board, (x, y)) = (shape.rect(), sketch.offset);
    let colour = if sketch.erases { dead } else { live };
    if shape.edges() == Edges::Wall {
        return image.tint(&sketch.cells, (x, y), colour, opacity);
    }
    let (x, y) = (x.rem_euclid(board.w), y.rem_euclid(board.h));
    for offset in [(x, y), (x - board.w, y), (x, y - board.h), (x - board.w, y - board.h)] {
        image.tint(&sketch.cells, offset, colour, opacity);
    }
}
