//! Which part of the board is on screen.

use lifeboard_engine::Rect;

/// A place in the window, in physical pixels.
pub(crate) type Pixel = [f64; 2];

/// The part of the window that the panels leave for the board.
#[derive(Clone, Copy)]
pub(crate) struct BoardPlace {
    pub(crate) corner: Pixel,
    pub(crate) size: Pixel,
    /// What fitting leaves free on each side.
    pub(crate) margin: Pixel,
}

#[derive(Clone, Debug)]
pub(crate) struct Camera {
    /// The board point in the middle of the viewport.
    centre: [f64; 2],
    /// Pixels a cell.
    scale: f64,
    corner: Pixel,
    size: Pixel,
    margin: Pixel,
    board: Rect,
    /// Until the player moves the camera, it keeps the board fitted as the window or the board changes size.
    follows: bool,
}

impl Default for Camera {
    fn default() -> Self {
        let (corner, size, margin) = ([0.0; 2], [1280.0, 800.0], [0.0; 2]);
        Self {
            centre: [0.5; 2],
            scale: 1.0,
            corner,
            size,
            margin,
            board: Rect::new(0, 0, 1, 1),
            follows: true,
        }
    }
}

impl Camera {
    pub(crate) const MAX_SCALE: f64 = 256.0;
    /// From here up, cells of unequal width would show, so scales are whole numbers where there is a choice.
    const WHOLE_SCALES: f64 = 6.0;

    /// Call before each frame.
    pub(crate) fn frame(&mut self, BoardPlace { corner, size, margin }: BoardPlace, board: Rect) {
        self.corner = corner;
        self.size = size.map(|side| side.max(1.0));
        self.margin = margin;
        self.board = board;
        if self.follows {
            self.fit_board();
        } else {
            self.look_at(self.centre);
        }
    }

    pub(crate) fn board(&self) -> Rect {
        self.board
    }

    pub(crate) fn scale(&self) -> f64 {
        self.scale
    }

    pub(crate) fn middle(&self) -> Pixel {
        [0, 1].map(|axis| self.corner[axis] + self.size[axis] / 2.0)
    }

    /// Where the board's top-left corner is: always on a whole pixel, so that cells are crisp.
    fn origin(&self) -> Pixel {
        [0, 1].map(|axis| (self.middle()[axis] - self.centre[axis] * self.scale).round())
    }

    pub(crate) fn to_screen(&self, point: [f64; 2]) -> Pixel {
        [0, 1].map(|axis| self.origin()[axis] + point[axis] * self.scale)
    }

    pub(crate) fn to_board(&self, pixel: Pixel) -> [f64; 2] {
        [0, 1].map(|axis| (pixel[axis] - self.origin()[axis]) / self.scale)
    }

    /// The cell under the middle of a pixel. It may be off the board.
    pub(crate) fn cell_at(&self, pixel: Pixel) -> (i64, i64) {
        let [x, y] = self.to_board(pixel.map(|along| along.floor() + 0.5));
        (x.floor() as i64, y.floor() as i64)
    }

    /// The board's cells that are at least partly on screen.
    pub(crate) fn visible(&self) -> Rect {
        let [left, top] = self.to_board(self.corner).map(|along| along.floor() as i64);
        let far = [0, 1].map(|axis| self.corner[axis] + self.size[axis]);
        let [right, bottom] = self.to_board(far).map(|along| along.ceil() as i64);
        Rect::new(left, top, right - left, bottom - top).intersection(self.board)
    }

    fn scale_to_fit(&self, area: Rect) -> f64 {
        let room = [0, 1].map(|axis| (self.size[axis] - 2.0 * self.margin[axis]).max(self.size[axis] / 2.0));
        let scale = (room[0] / area.w.max(1) as f64).min(room[1] / area.h.max(1) as f64).min(Self::MAX_SCALE);
        if scale >= Self::WHOLE_SCALES { scale.floor() } else { scale }
    }

    pub(crate) fn fit(&mut self, area: Rect) {
        self.scale = self.scale_to_fit(area);
        self.look_at([area.x as f64 + area.w as f64 / 2.0, area.y as f64 + area.h as f64 / 2.0]);
    }

    pub(crate) fn fit_board(&mut self) {
        self.fit(self.board);
        self.follows = true;
    }

    /// The middle of the viewport stays on the board, so that the board cannot be lost.
    pub(crate) fn look_at(&mut self, [x, y]: [f64; 2]) {
        self.centre = [x.clamp(0.0, self.board.w as f64), y.clamp(0.0, self.board.h as f64)];
        self.follows = false;
    }

    /// Moves the board by this many pixels.
    pub(crate) fn pan(&mut self, by: Pixel) {
        self.look_at([0, 1].map(|axis| self.centre[axis] - by[axis] / self.scale));
    }

    /// The point under `anchor` stays there.
    pub(crate) fn set_scale(&mut self, scale: f64, anchor: Pixel) {
        let offset = [0, 1].map(|axis| anchor[axis] - self.middle()[axis]);
        let point = [0, 1].map(|axis| self.centre[axis] + offset[axis] / self.scale);
        self.scale = scale.clamp((self.scale_to_fit(self.board) / 2.0).min(1.0), Self::MAX_SCALE);
        self.look_at([0, 1].map(|axis| point[axis] - offset[axis] / self.scale));
    }

    /// Zooms in by notches of the wheel, or out if they are negative.
    pub(crate) fn zoom(&mut self, notches: f64, anchor: Pixel) {
        let scale = self.scale * 1.25_f64.powf(notches);
        let rounds = scale >= Self::WHOLE_SCALES && notches.abs() >= 1.0;
        self.set_scale(if rounds { scale.round() } else { scale }, anchor);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn place(corner: Pixel, size: Pixel) -> BoardPlace {
        BoardPlace { corner, size, margin: [20.0; 2] }
    }

    fn camera(size: Pixel, side: i64) -> Camera {
        let mut camera = Camera::default();
        camera.frame(place([0.0, 40.0], size), Rect::new(0, 0, side, side));
        camera
    }

    #[test]
    fn any_board_opens_fitted_and_centred() {
        for side in [1, 100, 256, 65_536] {
            let camera = camera([1280.0, 740.0], side);
            assert_eq!(camera.visible(), Rect::new(0, 0, side, side));
            let [x, y] = camera.to_screen([side as f64 / 2.0; 2]);
            assert!((x - 640.0).abs() <= 0.5 && (y - 410.0).abs() <= 0.5);
        }
    }

    #[test]
    fn zooming_keeps_the_cell_under_the_pointer() {
        let mut camera = camera([1280.0, 740.0], 100);
        let pointer = camera.to_screen([30.5, 70.5]);
        for notches in [1.0, 3.0, 0.2, 40.0, -6.0] {
            camera.zoom(notches, pointer);
            assert_eq!(camera.cell_at(pointer), (30, 70));
        }
    }

    #[test]
    fn it_refits_on_resize_until_moved_and_never_loses_the_board() {
        let mut camera = camera([1280.0, 740.0], 100);
        camera.frame(place([0.0; 2], [1040.0; 2]), camera.board);
        assert_eq!(camera.scale(), 10.0);
        camera.pan([1e9, -1e9]);
        camera.frame(place([0.0; 2], [500.0; 2]), camera.board);
        assert_eq!((camera.scale(), camera.visible()), (10.0, Rect::new(0, 75, 25, 25)));
    }
}
