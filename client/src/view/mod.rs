//! From cells to pixels, with no window in sight.

mod camera;
mod demo;
mod lattice;
pub(crate) mod palette;
mod point;
mod raster;
mod ship;
mod state_inks;
mod view;

pub(crate) use camera::{BoardPlace, Camera, Pixel};
pub(crate) use demo::Demo;
pub(crate) use lattice::Lattice;
pub(crate) use palette::{Colours, Palette, Rgb};
pub(crate) use point::Point;
pub(crate) use raster::{Density, Image, MAX_BLOCK};
pub(crate) use ship::{NoShip, Ship};
pub(crate) use state_inks::StateInks;
pub(crate) use view::View;
