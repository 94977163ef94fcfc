//! Text in any script. egui has fonts for few, joins no letters, and writes only from left to right.
//!
//! Names turn up in every part of the window, so this mends the text that a frame has painted, wherever it is.

mod direction;
mod system_fonts;

use std::sync::Arc;

use egui::layers::ShapeIdx;
use egui::{Context, Galley, LayerId, Shape};

use system_fonts::SystemFonts;

#[derive(Default)]
pub(super) struct Scripts {
    fonts: SystemFonts,
}

impl Scripts {
    /// Call once all of a frame is painted.
    pub(super) fn mend(&mut self, ctx: &Context) {
        let mut layers: Vec<_> = ctx.memory(|memory| memory.layer_ids().collect());
        for layer in [LayerId::background(), super::board::marks::pointings_layer()] {
            if !layers.contains(&layer) {
                layers.push(layer);
            }
        }
        for layer in layers {
            for (index, mut galley) in texts_beyond_ascii(ctx, layer) {
                if let Some(mended) = direction::in_reading_order(ctx, &galley) {
                    galley = mended;
                    ctx.graphics_mut(|graphics| {
                        graphics.entry(layer).mutate_shape(index, |painted| {
                            if let Shape::Text(text) = &mut painted.shape {
                                text.galley = galley.clone();
                            }
                        })
                    });
                }
                self.fonts.note(ctx, galley.text());
            }
        }
        self.fonts.look_for_missing(ctx);
    }
}

fn texts_beyond_ascii(ctx: &Context, layer: LayerId) -> Vec<(ShapeIdx, Arc<Galley>)> {
    ctx.graphics(|graphics| {
        let shapes = graphics.get(layer).into_iter().flat_map(|list| list.all_entries()).enumerate();
        let texts = shapes.filter_map(|(index, painted)| match &painted.shape {
            Shape::Text(text) if !text.galley.text().is_ascii() => {
                Some((ShapeIdx(index), text.galley.clone()))
            }
            _ => None,
        });
        texts.collect()
    })
}
