//! Which part of the board is on screen.
//!
//! Its place is a [`Point`], and `state::framing` decides what it follows.

use lifeboard_engine::{Rect, Space};

use super::lattice::Lattice;
use super::point::Point;

/// A place in the window, in physical pixels.
pub(crate) type Pixel = [f64; 2];

/// The part of the window that the panels leave for the board.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct BoardPlace {
    pub(crate) corner: Pixel,
    pub(crate) size: Pixel,
    /// What fitting leaves free on each side.
    pub(crate) margin: Pixel,
    /// The width of the side panel, to the right of it.
    pub(crate) side_panel: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Camera {
    /// The board point in the middle of the viewport.
    centre: Point,
    /// Pixels a cell.
    scale: f64,
    place: BoardPlace,
    /// All that can be looked at.
    board: Rect,
    pub(crate) lattice: Lattice,
}

impl Default for Camera {
    fn default() -> Self {
        let place = BoardPlace { size: [1280.0, 800.0], ..BoardPlace::default() };
        Self {
            centre: Point::middle(0, 0),
            scale: 1.0,
            place,
            board: Rect::new(0, 0, 1, 1),
            lattice: Lattice::Square,
        }
    }
}

impl Camera {
    pub(crate) const MAX_SCALE: f64 = 256.0;
    /// From here up, cells of unequal width would show, so scales are whole numbers where there is a choice.
    const WHOLE_SCALES: f64 = 6.0;
    /// Cells between the origins that pixels are measured from. A bounded board has only (0,0).
    const ORIGIN_SPACING: i64 = 1 << 20;

    /// Call before each frame.
    pub(crate) fn frame(&mut self, place: BoardPlace, board: Rect) {
        // The middle of the viewport moves with the side panel, and the board must not.
        self.centre =
            self.centre.moved(self.in_cells([(self.place.side_panel - place.side_panel) / 2.0, 0.0]));
        self.place = BoardPlace { size: place.size.map(|side| side.max(1.0)), ..place };
        if board != self.board {
            self.board = board;
            self.scale = self.scale.max(self.least_scale());
            self.look_at(self.centre);
        }
    }

    pub(crate) fn board(&self) -> Rect {
        self.board
    }

    pub(crate) fn scale(&self) -> f64 {
        self.scale
    }

    pub(crate) fn centre(&self) -> Point {
        self.centre
    }

    pub(crate) fn middle(&self) -> Pixel {
        [0, 1].map(|axis| self.place.corner[axis] + self.place.size[axis] / 2.0)
    }

    /// A cell's corner, near enough for an `f64` to measure from, and its pixel: a whole one, so that cells are crisp.
    /// It seldom changes, so that rounding does not shake the board as it is dragged.
    fn origin(&self) -> (Point, Pixel) {
        /// In pixels. A centred cell often puts the origin on half a pixel, where the least error would tip the rounding.
        const TIE_BREAK: f64 = 1e-4;
        let nearest = |along: i64| (along + Self::ORIGIN_SPACING / 2) & -Self::ORIGIN_SPACING;
        let (x, y) = self.centre.cell();
        let origin = Point::corner(nearest(x), nearest(y));
        let offset = self.lattice.project(origin.offset_from(self.centre));
        (origin, [0, 1].map(|axis| (self.middle()[axis] + offset[axis] * self.scale + TIE_BREAK).round()))
    }

    pub(crate) fn to_screen(&self, point: Point) -> Pixel {
        let (origin, pixel) = self.origin();
        let offset = self.lattice.project(point.offset_from(origin));
        [0, 1].map(|axis| pixel[axis] + offset[axis] * self.scale)
    }

    pub(crate) fn to_board(&self, at: Pixel) -> Point {
        let (origin, pixel) = self.origin();
        origin.moved(self.in_cells([0, 1].map(|axis| at[axis] - pixel[axis])))
    }

    /// A distance on the screen, as columns and rows.
    fn in_cells(&self, pixels: Pixel) -> [f64; 2] {
        self.lattice.unproject(pixels.map(|along| along / self.scale))
    }

    /// The cell under the middle of a pixel. It may be off the board.
    pub(crate) fn cell_at(&self, pixel: Pixel) -> (i64, i64) {
        self.lattice.cell_at(self.to_board(pixel.map(|along| along.floor() + 0.5)))
    }

    /// The board's cells that are at least partly on screen.
    pub(crate) fn visible(&self) -> Rect {
        self.on_screen().intersection(self.board)
    }

    /// As [`Self::visible`], off the board too. On a honeycomb, it is the least rectangle of cells that holds the screen.
    pub(crate) fn on_screen(&self) -> Rect {
        /// In pixels. A cell that only touches the far edge is not on screen.
        const SLIVER: f64 = 1e-3;
        let BoardPlace { corner, size, .. } = self.place;
        let (left, top) = self.to_board(corner).cell();
        let (right, bottom) = self.to_board([0, 1].map(|axis| corner[axis] + size[axis] - SLIVER)).cell();
        Rect::new(left, top, right - left + 1, bottom - top + 1)
            .grown(i64::from(self.lattice == Lattice::Hexagonal))
    }

    /// The screen in whole cells, off the board too. Its size stays the same through a pan.
    pub(crate) fn outline(&self) -> Rect {
        // A honeycomb's is the parallelogram that just fits, so that fitting it gives this view back.
        let [w, h] = self.in_cells([self.place.size[0], -self.place.size[1]]);
        let [w, h] = [w, -h].map(|cells| (cells as i64).clamp(1, Space::REACH));
        let (x, y) = self.centre.cell();
        Rect::new(x - w / 2, y - h / 2, w, h)
    }

    pub(crate) fn scale_to_fit(&self, area: Rect) -> f64 {
        self.scale_within(self.place.margin, area)
    }

    fn scale_within(&self, margin: Pixel, area: Rect) -> f64 {
        let size = self.place.size;
        let room = [0, 1].map(|axis| (size[axis] - 2.0 * margin[axis]).max(size[axis] / 2.0));
        let [width, height] = self.lattice.extent(area);
        let scale = (room[0] / width).min(room[1] / height).min(Self::MAX_SCALE);
        if scale >= Self::WHOLE_SCALES { scale.floor() } else { scale }
    }

    fn least_scale(&self) -> f64 {
        (self.scale_to_fit(self.board) / 2.0).min(1.0)
    }

    pub(crate) fn fit(&mut self, area: Rect) {
        self.scale = self.scale_to_fit(area);
        self.look_at(Point::middle_of(area));
    }

    /// As [`Self::fit`], with no margin.
    pub(crate) fn fill_with(&mut self, area: Rect) {
        self.scale = self.scale_within([0.0; 2], area).max(self.least_scale());
        self.look_at(Point::middle_of(area));
    }

    /// The middle of the viewport stays on the board, so that the board cannot be lost.
    pub(crate) fn look_at(&mut self, point: Point) {
        self.centre = point.kept_in(self.board);
    }

    /// Moves the board by this many pixels.
    pub(crate) fn pan(&mut self, by: Pixel) {
        self.look_at(self.centre.moved(self.in_cells(by.map(|pixels| -pixels))));
    }

    /// The point under `anchor` stays there.
    pub(crate) fn set_scale(&mut self, scale: f64, anchor: Pixel) {
        let offset = [0, 1].map(|axis| anchor[axis] - self.middle()[axis]);
        let point = self.centre.moved(self.in_cells(offset));
        self.scale = scale.clamp(self.least_scale(), Self::MAX_SCALE);
        self.look_at(point.moved(self.in_cells(offset.map(|pixels| -pixels))));
    }

    /// Zooms in by notches of the wheel, or out if they are negative.
    pub(crate) fn zoom(&mut self, notches: f64, anchor: Pixel) {
        /// Below this scale a notch counts thrice, or crossing a vast pattern would take hundreds.
        const FAR: f64 = 1.0 / 256.0;
        let notch: f64 = if self.scale < FAR { 2.0 } else { 1.25 };
        let scale = self.scale * notch.powf(notches);
        let rounds = scale >= Self::WHOLE_SCALES && notches.abs() >= 1.0;
        self.set_scale(if rounds { scale.round() } else { scale }, anchor);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::convert::viewable;

    const EDGE: i64 = 1 << 50;

    fn camera(board: Rect) -> Camera {
        let mut camera = Camera::default();
        camera.frame(
            BoardPlace { corner: [0.0, 40.0], size: [1280.0, 740.0], margin: [20.0; 2], side_panel: 0.0 },
            board,
        );
        camera.fit(board);
        camera
    }

    #[test]
    fn any_board_is_fitted_and_centred() {
        for board in [1, 100, 256, 65_536].map(|side| Rect::new(0, 0, side, side)) {
            let camera = camera(board);
            assert_eq!(camera.visible(), board);
            let [x, y] = camera.to_screen(Point::middle_of(board));
            assert!((x - 640.0).abs() <= 0.5 && (y - 410.0).abs() <= 0.5);
        }
    }

    #[test]
    fn zooming_keeps_the_cell_under_the_pointer() {
        for corner in [0, EDGE, -EDGE] {
            let mut camera = camera(viewable(Space::PLANE));
            camera.fit(Rect::new(corner, corner, 100, 100));
            let pointer = camera.to_screen(Point::middle(corner + 30, corner + 70));
            for notches in [1.0, 3.0, 0.2, 40.0, -6.0] {
                camera.zoom(notches, pointer);
                assert_eq!(camera.cell_at(pointer), (corner + 30, corner + 70));
            }
        }
    }

    #[test]
    fn far_out_on_the_plane_a_drag_moves_cells_by_exactly_its_pixels() {
        for (x, y, scale) in [(EDGE, -EDGE, 256.0), (-EDGE, EDGE - 1, 7.0), (EDGE - 3, 5, 2.7)] {
            let mut camera = camera(viewable(Space::PLANE));
            camera.set_scale(scale, camera.middle());
            camera.look_at(Point::middle(x, y));
            let [left, top] = camera.to_screen(Point::middle(x, y));
            for pixels in (1..=600).map(f64::from) {
                camera.pan([1.0, -1.0]);
                let at = camera.to_screen(Point::middle(x, y));
                assert!((at[0] - left - pixels).abs() < 1e-6 && (at[1] - top + pixels).abs() < 1e-6);
                assert_eq!(camera.cell_at(at), (x, y));
                assert_eq!(camera.cell_at([at[0] + scale, at[1] - scale]), (x + 1, y - 1));
            }
        }
    }

    #[test]
    fn zoom_runs_from_one_cell_to_the_whole_plane() {
        let plane = viewable(Space::PLANE);
        let mut camera = camera(plane);
        camera.fit(Rect::new(-EDGE, EDGE, 1, 1));
        assert_eq!(camera.visible(), Rect::new(-EDGE - 2, EDGE - 1, 5, 3));
        camera.zoom(-1e6, camera.middle());
        assert_eq!(camera.visible(), plane);
        camera.zoom(1e6, camera.middle());
        assert_eq!(camera.cell_at(camera.middle()), (-EDGE, EDGE));
        camera.pan([f64::MAX, f64::NAN]);
        assert!(!camera.visible().is_empty());
    }

    #[test]
    fn on_a_honeycomb_the_six_neighbours_lie_evenly_and_a_click_finds_the_nearest_middle() {
        let board = Rect::new(0, 0, 40, 30);
        let mut camera = camera(board);
        camera.lattice = Lattice::Hexagonal;
        camera.fit(board);
        assert_eq!(camera.visible(), board);
        let [x, y] = camera.to_screen(Point::middle(7, 9));
        for (dx, dy) in [(1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1), (0, -1)] {
            let [right, down] = camera.to_screen(Point::middle(7 + dx, 9 + dy));
            assert!(((right - x).hypot(down - y) - camera.scale()).abs() < 1e-6);
            let towards = |share: f64| camera.cell_at([x + (right - x) * share, y + (down - y) * share]);
            assert_eq!([towards(0.44), towards(0.56)], [(7, 9), (7 + dx, 9 + dy)]);
        }
    }

    #[test]
    fn the_board_is_never_lost() {
        let mut camera = camera(Rect::new(0, 0, 100, 100));
        camera.set_scale(10.0, camera.middle());
        camera.pan([1e9, -1e9]);
        assert_eq!(camera.visible(), Rect::new(0, 63, 64, 37));
    }
}
