//! The player's side of the board: the camera, the tools, and the pointer that works them.

use lifeboard_engine::{Cells, Rect, Rule, Shape};
use lifeboard_protocol::Command;
use lifeboard_protocol::command::Configure;

use super::pointer::Pointer;
use crate::action::{Actions, BoardAction, CameraAction, Dialog, ToolAction};
use crate::convert::{editing_shape, rule_of};
use crate::input::Input;
use crate::redraw::Redraw;
use crate::session::BoardState;
use crate::tools::{CellEdit, Stamp, Tool, Tools, Turn};
use crate::view::{BoardPlace, Camera, Pixel};

pub(crate) struct Editor {
    camera: Camera,
    tools: Tools,
    pointer: Pointer,
    preview: Option<CellEdit>,
    density: f64,
    /// Pixels a cell, for when the board has first been given its place.
    opening_scale: Option<f64>,
}

impl Editor {
    pub(crate) fn new() -> Self {
        let spray_seed = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 0);
        Self {
            camera: Camera::default(),
            tools: Tools::new(spray_seed),
            pointer: Pointer::default(),
            preview: None,
            density: 0.35,
            opening_scale: None,
        }
    }

    pub(crate) fn camera(&self) -> &Camera {
        &self.camera
    }

    pub(crate) fn tools(&self) -> &Tools {
        &self.tools
    }

    pub(crate) fn pointer(&self) -> &Pointer {
        &self.pointer
    }

    /// What the pointer is about to put down.
    pub(crate) fn preview(&self) -> Option<&CellEdit> {
        self.preview.as_ref()
    }

    /// The share of cells that a random fill brings to life.
    pub(crate) fn density(&self) -> f64 {
        self.density
    }

    /// The cell under the pointer, if that is on the board.
    pub(crate) fn hovered_cell(&self) -> Option<(i64, i64)> {
        let (x, y) = self.camera.cell_at(self.pointer.at()?);
        self.camera.board().contains(x, y).then_some((x, y))
    }

    /// Where the others should see the pointer.
    pub(crate) fn shared_point(&self) -> Option<[f64; 2]> {
        let at = self.pointer.at().filter(|_| self.preview.is_some() || self.hovered_cell().is_some())?;
        let [x, y] = self.camera.to_board(at);
        let board = self.camera.board();
        Some([x.clamp(0.0, board.w as f64), y.clamp(0.0, board.h as f64)])
    }

    /// The minimap shows once most of a sizeable board is out of sight.
    pub(crate) fn wants_minimap(&self) -> bool {
        let (board, visible) = (self.camera.board(), self.camera.visible());
        board.w * board.h >= 128 * 128 && visible.w * visible.h * 2 < board.w * board.h
    }

    pub(crate) fn leave_board(&mut self) {
        self.tools.cancel();
        self.tools.selection = None;
    }

    /// With no `scale`, the board is fitted.
    pub(crate) fn open_board(&mut self, scale: Option<f64>) {
        self.camera.fit_board();
        self.opening_scale = scale;
    }

    /// Call once the panels have left the board its place.
    pub(crate) fn place_board(&mut self, place: BoardPlace, board: Rect) {
        self.camera.frame(place, board);
        if let Some(scale) = self.opening_scale.take() {
            self.camera.set_scale(scale, self.camera.middle());
        }
    }

    /// `is_free` says whether no panel covers a pixel.
    pub(crate) fn input(
        &mut self,
        input: Input,
        is_free: impl Fn(Pixel) -> bool,
        board: &BoardState,
        actions: &mut Actions,
    ) {
        let shape = board.shape();
        match input {
            Input::Move(at) => self.move_pointer(at, is_free(at), shape),
            Input::Press(press) => {
                self.move_pointer(press.at, is_free(press.at), shape);
                if is_free(press.at) {
                    self.pointer.press(press, self.camera.cell_at(press.at), &mut self.tools, board, actions);
                }
            }
            Input::Release { button, at } => {
                self.move_pointer(at, is_free(at), shape);
                self.pointer.release(button, &mut self.tools, shape, actions);
                // No longer held, it may now be over a panel.
                self.move_pointer(at, is_free(at), shape);
            }
            Input::Wheel { notches, at } if is_free(at) => {
                self.camera.zoom(notches, at);
                self.move_pointer(at, true, shape);
            }
            Input::Wheel { .. } | Input::Key { .. } => {}
        }
    }

    fn move_pointer(&mut self, at: Pixel, is_free: bool, shape: Shape) {
        self.pointer.move_to(at, is_free, &mut self.camera);
        self.tools.move_to(self.camera.cell_at(at), shape);
    }

    /// Call after a key, which may have moved the board under the pointer.
    pub(crate) fn follow_pointer(&mut self, shape: Shape) {
        if let Some(at) = self.pointer.at() {
            self.move_pointer(at, true, shape);
        }
    }

    /// Call after the frame's input.
    pub(crate) fn end_frame(&mut self, shape: Shape, redraw: &Redraw, actions: &mut Actions) {
        self.pointer.keep_spraying(&mut self.tools, shape, redraw, actions);
        self.preview = self.pointer.at().and_then(|_| self.tools.preview(shape));
    }

    pub(crate) fn move_camera(&mut self, action: CameraAction) {
        let middle = self.camera.middle();
        match action {
            CameraAction::Zoom(notches) => self.camera.zoom(notches, middle),
            CameraAction::SetScale(scale) => self.camera.set_scale(scale, middle),
            CameraAction::Pan(by) => self.camera.pan(by),
            CameraAction::LookAt(point) => self.camera.look_at(point),
            CameraAction::Fit(area) => self.camera.fit(area),
            CameraAction::FitBoard => self.camera.fit_board(),
        }
    }

    pub(crate) fn use_tools(&mut self, action: ToolAction, board: &BoardState, actions: &mut Actions) {
        match action {
            ToolAction::Use(tool) => {
                self.tools.tool = tool;
                self.tools.stamp = None;
            }
            ToolAction::SetBrush(brush) => self.tools.brush = brush,
            ToolAction::SetDensity(density) => self.density = density,
            ToolAction::Select(area) => self.tools.selection = area,
            ToolAction::PickUp { name, cells, made_for } => {
                self.pick_up(&name, &cells, made_for, board, actions)
            }
            ToolAction::PutStampDown { keep_in_hand } => {
                self.put_stamp_down(keep_in_hand, board.shape(), actions)
            }
            ToolAction::TurnStamp(turn) => {
                if let Some(stamp) = &mut self.tools.stamp {
                    stamp.turn(turn);
                }
            }
            ToolAction::TurnSelection { turn, area, cells } => {
                self.turn_selection(turn, area, &cells, board.shape(), actions)
            }
            ToolAction::Cancel => self.tools.cancel(),
            ToolAction::Reset => {
                self.tools.tool = Tool::Draw;
                self.tools.selection = None;
            }
        }
    }

    fn pick_up(
        &mut self,
        name: &str,
        cells: &Cells,
        made_for: Option<Rule>,
        board: &BoardState,
        actions: &mut Actions,
    ) {
        let Some(stamp) = Stamp::new(name, cells) else {
            return actions.info("That pattern has no live cells.");
        };
        if let Some(rule) = made_for.filter(|rule| rule_of(&board.settings) != Ok(*rule)) {
            actions.warning(format!(
                "This pattern was made for {rule}, and the board runs {}.",
                board.settings.rule
            ));
        }
        actions.push(BoardAction::GoTo(None));
        self.tools.stamp = Some(stamp);
        self.tools.selection = None;
        self.check_stamp_fits(editing_shape(&board.settings), actions);
    }

    fn put_stamp_down(&mut self, keep_in_hand: bool, shape: Shape, actions: &mut Actions) {
        if self.check_stamp_fits(shape, actions)
            && let Some(edit) = self.tools.preview(shape)
        {
            actions.push(BoardAction::Edit(edit));
            if !keep_in_hand {
                self.tools.stamp = None;
            }
        }
    }

    /// If the stamp does not fit, offers to enlarge the board.
    fn check_stamp_fits(&mut self, shape: Shape, actions: &mut Actions) -> bool {
        let Some(stamp) = self.tools.stamp.as_ref().filter(|stamp| !stamp.fits(shape)) else { return true };
        let board = shape.rect();
        let sizes = format!(
            "The pattern is {}×{}, and the board is {}×{}.",
            stamp.width, stamp.height, board.w, board.h
        );
        let limit = i64::from(Shape::MAX_SIDE);
        if stamp.width.max(stamp.height) > limit {
            actions.problem(format!("{sizes} No board is larger than {limit}×{limit}."));
            self.tools.stamp = None;
        } else {
            let roomy = |needed: i64, side: i64| {
                if needed > side { (needed + needed / 4 + 32).min(limit) } else { side }
            };
            let (width, height) = (roomy(stamp.width, board.w) as u32, roomy(stamp.height, board.h) as u32);
            let enlarge = Command::Configure(Configure::new().width(width).height(height));
            let title = format!("Enlarge the board to {width}×{height}?");
            actions.push(Dialog::confirm(title, sizes, "Enlarge", BoardAction::SendFromPresent(enlarge)));
        }
        false
    }

    /// About its middle.
    fn turn_selection(&mut self, turn: Turn, area: Rect, cells: &Cells, shape: Shape, actions: &mut Actions) {
        let mut lifted = Stamp::framed(cells, area);
        lifted.turn(turn);
        if !lifted.fits(shape) {
            return actions.problem("Turned, the selection would not fit on the board.");
        }
        let frame = lifted.frame_around((area.x + area.w / 2, area.y + area.h / 2), shape);
        self.tools.selection = Some(frame.intersection(shape.rect()));
        actions.push(BoardAction::Edit(CellEdit::stamp(&lifted, frame, Some(area))));
    }
}
