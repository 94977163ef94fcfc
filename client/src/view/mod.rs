//! From cells to pixels, with no window in sight.

mod camera;
pub(crate) mod palette;
mod raster;

pub(crate) use camera::{BoardPlace, Camera, Pixel};
pub(crate) use palette::{Colours, Palette, Rgb};
pub(crate) use raster::{Density, Image};
