//! Painting over the board, in its cells' coordinates. On a honeycomb a rectangle of cells is a parallelogram.

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, pos2, vec2};
use lifeboard_engine::Rect as Area;

use crate::view::{Camera, Lattice, Point};

/// What is drawn is cut off so many points beyond the stage, since a zoomed board can be millions of points wide.
const BEYOND_STAGE: f32 = 32.0;

pub(super) struct Overlay<'a> {
    pub(super) painter: Painter,
    pub(super) camera: &'a Camera,
    pub(super) stage: Rect,
}

impl Overlay<'_> {
    /// The width of a cell, in points.
    pub(super) fn cell(&self) -> f32 {
        self.camera.scale() as f32 / self.painter.pixels_per_point()
    }

    pub(super) fn at(&self, point: Point) -> Pos2 {
        let [x, y] = self.camera.to_screen(point);
        pos2(x as f32, y as f32) / self.painter.pixels_per_point()
    }

    pub(super) fn middle_of(&self, x: i64, y: i64) -> Pos2 {
        self.at(Point::middle(x, y))
    }

    /// Which way a step on the board goes on the screen.
    pub(super) fn direction(&self, (dx, dy): (i64, i64)) -> Vec2 {
        let [x, y] = self.camera.lattice.project([dx as f64, dy as f64]);
        vec2(x as f32, y as f32).normalized()
    }

    fn near_cells(&self) -> Area {
        self.camera.on_screen().grown(1 + (BEYOND_STAGE / self.cell()) as i64)
    }

    pub(super) fn is_near(&self, area: Area) -> bool {
        !self.near_cells().intersection(area).is_empty()
    }

    /// Clockwise from the top left, so many points outside the area.
    pub(super) fn corners(&self, area: Area, margin: f32) -> [Pos2; 4] {
        let near = self.near_cells();
        let (right, down) = (self.direction((1, 0)), self.direction((0, 1)));
        let corner = |x: i64, y: i64, across: f32, along: f32| {
            let at = self.at(Point::corner(x.clamp(near.x, near.right()), y.clamp(near.y, near.bottom())));
            at + (right * across + down * along) * margin / down.y
        };
        [
            corner(area.x, area.y, -1.0, -1.0),
            corner(area.right(), area.y, 1.0, -1.0),
            corner(area.right(), area.bottom(), 1.0, 1.0),
            corner(area.x, area.bottom(), -1.0, 1.0),
        ]
    }

    /// The smallest upright rectangle that holds it.
    pub(super) fn rect(&self, area: Area) -> Rect {
        Rect::from_points(&self.corners(area, 0.0))
    }

    /// Fills it, and draws a line just outside it.
    pub(super) fn outline(&self, area: Area, fill: Color32, stroke: impl Into<Stroke>) {
        let stroke = stroke.into();
        match self.camera.lattice {
            Lattice::Square => self.painter.rect(self.rect(area), 0, fill, stroke, StrokeKind::Outside),
            Lattice::Hexagonal => self.painter.add(Shape::convex_polygon(
                self.corners(area, stroke.width / 2.0).into(),
                fill,
                stroke,
            )),
        };
    }

    pub(super) fn dashed(&self, area: Area, margin: f32, stroke: Stroke, dash: f32) {
        let [a, b, c, d] = self.corners(area, margin);
        self.dashed_line(&[a, b, c, d, a], stroke, dash);
    }

    pub(super) fn dashed_line(&self, points: &[Pos2], stroke: Stroke, dash: f32) {
        self.painter.extend(Shape::dashed_line(points, stroke, dash, dash * 0.8));
    }
}
