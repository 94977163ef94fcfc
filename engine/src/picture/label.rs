//! A board's labels, over a picture.

use super::canvas::Canvas;
use crate::Rect;

/// Its text is drawn already, since the engine has no fonts.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub cell: (i64, i64),
    /// In pixels.
    pub width: usize,
    /// How much of each pixel the letters cover, row by row.
    pub coverage: Vec<u8>,
}

impl Label {
    pub(super) fn size(&self) -> (i64, i64) {
        (self.width as i64, self.coverage.len().checked_div(self.width).unwrap_or(0) as i64)
    }
}

/// Where each goes on the canvas: above its cell, and to the right if there is room. One that would cover another is left out.
pub(super) fn lay_out<'a>(labels: &'a [Label], canvas: &Canvas) -> Vec<(Rect, &'a Label)> {
    let mut placed: Vec<(Rect, &Label)> = Vec::new();
    for label in labels.iter().filter(|label| canvas.area.contains(label.cell.0, label.cell.1)) {
        let ((x, y), (w, h)) = (canvas.pixel_of(label.cell), label.size());
        let place = Rect::new(x.min(canvas.width() - w).max(0), (y - h).max(0), w, h);
        if placed.iter().all(|(other, _)| other.intersection(place).is_empty()) {
            placed.push((place, label));
        }
    }
    placed
}

pub(super) fn paint(placed: &[(Rect, &Label)], canvas: &Canvas, pixels: &mut [u8]) {
    let (width, height) = (canvas.width(), canvas.height());
    for (place, label) in placed {
        for (y, row) in (place.y..height).zip(label.coverage.chunks(label.width.max(1))) {
            for (x, coverage) in (place.x..width).zip(row) {
                // With no shades to spare, a letter has the first live colour or none.
                pixels[(y * width + x) as usize] =
                    if canvas.shows_states() { u8::from(*coverage > 100) } else { *coverage };
            }
        }
    }
}
