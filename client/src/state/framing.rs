//! What the camera keeps in view, until the player moves it.

use lifeboard_engine::{Rect, Space};
use lifeboard_protocol::PlayerId;

use crate::action::CameraAction;
use crate::convert::viewable;
use crate::view::{BoardPlace, Camera, Lattice, Pixel, Point, Ship, View};

/// A small pattern is fitted as if it were this many cells a side, so that there is room to work around it.
const LEAST_PATTERN_SIDE: i64 = 40;
/// On a board whose cells are this many pixels wide, no pattern is a speck.
const READABLE_SCALE: f64 = 4.0;
/// A pattern is a speck if it is this many times smaller than its board.
const SPECK_RATIO: i64 = 8;

/// The cells that a close-up fits.
const CLOSE_UP: (i64, i64) = (84, 52);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Subject {
    Nothing,
    /// Of a plane, the home area.
    Board,
    CloseUp,
    /// Where the pattern was when it was fitted, with room around it.
    Pattern(Rect),
    /// The same, chosen anew whenever the pattern outgrows it or shrinks.
    GrowingPattern(Option<Rect>),
    Ship(Ship),
    /// What another player sees.
    View(PlayerId, Rect),
}

pub(crate) struct Framing {
    camera: Camera,
    subject: Subject,
    space: Space,
}

impl Default for Framing {
    fn default() -> Self {
        Self { camera: Camera::default(), subject: Subject::Board, space: Space::PLANE }
    }
}

/// With a margin of a `divisor`th of each side.
fn with_room(pattern: Rect, divisor: i64) -> Rect {
    let [dx, dy] = [pattern.w, pattern.h].map(|side| (side / divisor).max((LEAST_PATTERN_SIDE - side) / 2));
    Rect::new(pattern.x - dx, pattern.y - dy, pattern.w + 2 * dx, pattern.h + 2 * dy)
}

fn longest_side(area: Rect) -> i64 {
    area.w.max(area.h)
}

/// `framed` is kept for as long as it serves, so that the view does not tremble with every spark.
fn frame_for_growth(framed: Option<Rect>, pattern: Rect) -> Rect {
    let roomy = with_room(pattern, 8);
    framed
        .filter(|framed| framed.covers(pattern) && longest_side(*framed) < 2 * longest_side(roomy))
        .unwrap_or(roomy)
}

impl Framing {
    pub(super) fn camera(&self) -> &Camera {
        &self.camera
    }

    pub(crate) fn fits_pattern(&self) -> bool {
        matches!(self.subject, Subject::Pattern(_) | Subject::GrowingPattern(_))
    }

    pub(crate) fn is_auto_fitting(&self) -> bool {
        matches!(self.subject, Subject::GrowingPattern(_))
    }

    pub(crate) fn is_tracking(&self) -> bool {
        matches!(self.subject, Subject::Ship(_))
    }

    pub(crate) fn followed_player(&self) -> Option<PlayerId> {
        if let Subject::View(player, _) = self.subject { Some(player) } else { None }
    }

    /// For others to follow. A follower passes on what they were given, or two who follow each other would drift.
    pub(crate) fn shared_view(&self) -> Rect {
        match self.subject {
            Subject::View(_, view) => view,
            _ => self.camera.outline().intersection(viewable(Space::PLANE)),
        }
    }

    /// Call before [`Self::place`].
    pub(super) fn set_lattice(&mut self, lattice: Lattice) {
        self.camera.lattice = lattice;
    }

    /// Call before each frame.
    pub(super) fn place(&mut self, place: BoardPlace, space: Space) {
        self.space = space;
        // What is fitted moves for the side panel only if that would cover it.
        if matches!(self.subject, Subject::CloseUp | Subject::Board | Subject::Pattern(_)) {
            let size = [place.size[0] + place.side_panel, place.size[1]];
            self.camera.frame(BoardPlace { size, side_panel: 0.0, ..place }, viewable(space));
            self.refit();
            self.camera.frame(place, viewable(space));
            let area = if let Subject::Pattern(area) = self.subject { area } else { space.home() };
            let right = self.camera.to_screen(Point::corner(area.right(), area.y))[0];
            if matches!(self.subject, Subject::CloseUp) || right <= place.corner[0] + place.size[0] {
                return;
            }
        }
        self.camera.frame(place, viewable(space));
        self.refit();
    }

    pub(crate) fn view(&self) -> View {
        let (centre, scale) = (self.camera.centre(), self.camera.scale());
        let cell @ (x, y) = centre.cell();
        match self.subject {
            Subject::Board => View::WholeBoard,
            Subject::CloseUp => View::CloseUp,
            Subject::GrowingPattern(_) => View::AutoFit,
            _ => View::At { cell, fraction: centre.offset_from(Point::corner(x, y)), scale },
        }
    }

    fn show(&mut self, view: View) {
        match view {
            View::WholeBoard => self.subject = Subject::Board,
            View::CloseUp => self.subject = Subject::CloseUp,
            View::AutoFit => self.subject = Subject::GrowingPattern(None),
            View::At { cell: (x, y), fraction, scale } => {
                self.camera.set_scale(scale, self.camera.middle());
                self.look_at(Point::corner(x, y).moved(fraction));
            }
        }
    }

    /// Moves the view left by as little as brings an area out from under a panel that has just opened.
    pub(super) fn uncover(&mut self, area: Rect, place: BoardPlace) {
        let [left, right] =
            [area.x, area.right()].map(|x| self.camera.to_screen(Point::corner(x, area.y))[0]);
        let (edge, margin) = (place.corner[0] + place.size[0], place.margin[0]);
        let by = (right + place.margin[1] - edge).min(left - place.corner[0] - margin);
        if by > 0.0 && left < edge + place.side_panel {
            self.pan([-by, 0.0]);
        }
    }

    /// Keeps up with a growing pattern or a ship. `pattern` is the live cells' bounds in the moment on screen.
    pub(super) fn follow(&mut self, generation: u64, pattern: Option<Rect>) {
        match &mut self.subject {
            Subject::GrowingPattern(framed) => {
                *framed = pattern.map(|pattern| frame_for_growth(*framed, pattern));
                self.refit();
            }
            Subject::Ship(ship) => self.camera.look_at(ship.position(generation, self.space)),
            Subject::Nothing
            | Subject::Board
            | Subject::CloseUp
            | Subject::Pattern(_)
            | Subject::View(..) => {}
        }
    }

    fn refit(&mut self) {
        match self.subject {
            Subject::Board | Subject::GrowingPattern(None) => self.camera.fit(self.space.home()),
            Subject::CloseUp => {
                let ((x, y), (w, h)) = (Point::middle_of(self.space.home()).cell(), CLOSE_UP);
                self.camera.fit(Rect::new(x - w / 2, y - h / 2, w, h).intersection(viewable(self.space)))
            }
            Subject::Pattern(area) | Subject::GrowingPattern(Some(area)) => {
                self.camera.fit(area.intersection(viewable(self.space)))
            }
            Subject::View(_, view) if view.covers(self.camera.board()) => {
                self.camera.fit(self.camera.board())
            }
            Subject::View(_, view) => self.camera.fill_with(view),
            Subject::Nothing | Subject::Ship(_) => {}
        }
    }

    fn is_worth_fitting(&self, pattern: Rect) -> bool {
        let board = self.space.home();
        let is_speck = longest_side(pattern) <= longest_side(board) / SPECK_RATIO
            && self.camera.scale_to_fit(board) < READABLE_SCALE;
        self.space.is_endless() || is_speck
    }

    pub(crate) fn perform(&mut self, action: CameraAction) {
        match action {
            CameraAction::Zoom(notches) => self.zoom(notches, self.camera.middle()),
            CameraAction::SetScale(scale) => {
                self.stop_fitting();
                self.camera.set_scale(scale, self.camera.middle());
            }
            CameraAction::Pan(by) => self.pan(by),
            CameraAction::LookAt(point) => self.look_at(point),
            CameraAction::Fit(area) => {
                self.subject = Subject::Nothing;
                self.camera.fit(area);
            }
            CameraAction::FitBoard => self.subject = Subject::Board,
            CameraAction::FitPattern(_) if self.is_auto_fitting() => {
                self.subject = Subject::GrowingPattern(None)
            }
            CameraAction::FitPattern(pattern) => {
                let pattern = pattern.filter(|pattern| self.is_worth_fitting(*pattern));
                self.subject =
                    pattern.map_or(Subject::Board, |pattern| Subject::Pattern(with_room(pattern, 20)));
            }
            CameraAction::Show(view) => self.show(view),
            CameraAction::AutoFit => self.subject = Subject::GrowingPattern(None),
            CameraAction::Track(ship) => self.subject = Subject::Ship(ship),
            CameraAction::Follow(player, view) => self.subject = Subject::View(player, view),
            CameraAction::HoldStill => self.subject = Subject::Nothing,
        }
        // Auto-fit finds its frame in the next `follow`.
        if !self.is_auto_fitting() {
            self.refit();
        }
    }

    fn look_at(&mut self, point: Point) {
        self.subject = Subject::Nothing;
        self.camera.look_at(point);
    }

    pub(super) fn pan(&mut self, by: Pixel) {
        self.subject = Subject::Nothing;
        self.camera.pan(by);
    }

    /// A ship stays in the middle.
    pub(super) fn zoom(&mut self, notches: f64, anchor: Pixel) {
        self.stop_fitting();
        self.camera.zoom(notches, if self.is_tracking() { self.camera.middle() } else { anchor });
    }

    fn stop_fitting(&mut self) {
        if !self.is_tracking() {
            self.subject = Subject::Nothing;
        }
    }
}

#[cfg(test)]
mod tests {
    use lifeboard_engine::{Cells, Rule, Topology};

    use super::*;

    fn square(side: f64) -> BoardPlace {
        BoardPlace { size: [side; 2], ..BoardPlace::default() }
    }

    fn framing(side: u32, topology: Topology) -> Framing {
        let mut framing = Framing::default();
        framing.place(square(800.0), Space::new(side, side, topology).unwrap());
        framing
    }

    fn show(framing: &mut Framing, generation: u64, pattern: Rect) -> Rect {
        framing.follow(generation, Some(pattern));
        framing.camera.visible()
    }

    #[test]
    fn it_refits_on_resize_until_moved() {
        let mut framing = framing(100, Topology::Wall);
        framing.place(square(1000.0), framing.space);
        assert_eq!(framing.camera.scale(), 10.0);
        framing.pan([1.0, 0.0]);
        framing.place(square(500.0), framing.space);
        assert_eq!(framing.camera.scale(), 10.0);
    }

    #[test]
    fn the_pattern_is_fitted_on_a_plane_and_where_it_is_a_speck() {
        let (small, vast) = (Rect::new(50, 50, 3, 3), Rect::new(-(1 << 50), 7, 1 << 51, 1 << 40));
        for (side, topology, pattern, width) in [
            (100, Topology::Wall, Some(small), 100..101),
            (4096, Topology::Wrap, Some(small), 39..42),
            (4096, Topology::Wrap, Some(Rect::new(0, 0, 1000, 3)), 4096..4097),
            (256, Topology::Plane, None, 256..258),
            (100, Topology::Plane, Some(small), 39..42),
            (256, Topology::Plane, Some(vast), 1 << 51..5 << 49),
        ] {
            let mut framing = framing(side, topology);
            framing.perform(CameraAction::FitPattern(pattern));
            let visible = framing.camera.visible();
            assert!(visible.covers(pattern.unwrap_or_default()) && width.contains(&visible.w), "{visible:?}");
        }
    }

    #[test]
    fn auto_fit_follows_growth_without_trembling_until_the_view_is_moved() {
        let mut framing = framing(256, Topology::Plane);
        framing.perform(CameraAction::AutoFit);
        let first = show(&mut framing, 0, Rect::new(-100, 0, 200, 50));
        assert_eq!(show(&mut framing, 1, Rect::new(-101, 0, 203, 49)), first);
        let grown = Rect::new(-100, -(1 << 28), 1 << 29, 1 << 28);
        assert!(show(&mut framing, 2, grown).covers(grown));
        assert_eq!(show(&mut framing, 3, Rect::new(-100, 0, 200, 50)), first);

        framing.zoom(1.0, [0.0; 2]);
        assert!(!show(&mut framing, 4, grown).covers(grown) && !framing.is_auto_fitting());
    }

    #[test]
    fn tracking_outlasts_a_zoom_but_not_a_pan() {
        let mut framing = framing(256, Topology::Plane);
        let glider = Cells::from_iter([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]);
        framing.perform(CameraAction::Track(Ship::find(&glider, &Rule::LIFE, 0).unwrap()));
        framing.zoom(5.0, [0.0; 2]);
        assert!(show(&mut framing, 4 << 40, Rect::default()).covers(Rect::new(1 << 40, 1 << 40, 3, 3)));
        framing.pan([1.0, 0.0]);
        assert!(!show(&mut framing, 0, Rect::default()).contains(1, 1));
    }
}
