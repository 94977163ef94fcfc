//! The pointer on the board.

use std::time::{Duration, Instant};

use lifeboard_protocol::Role;

use super::{Action, App, Key};
use crate::tools::Tool;
use crate::view::Pixel;

const PUFF_SPACING: Duration = Duration::from_millis(60);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Button {
    Left,
    Middle,
    Right,
}

/// Input arrives as events, in order, so that nothing between two frames is merged or lost.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Input {
    Move(Pixel),
    Press { button: Button, at: Pixel, shift: bool, alt: bool },
    Release { button: Button, at: Pixel },
    Wheel { notches: f64, at: Pixel },
    Key { key: Key, repeat: bool },
}

/// A button that went down on the board. It keeps the pointer until it comes up.
#[derive(Clone, Copy)]
pub(super) struct Grip {
    button: Button,
    pans: bool,
}

impl App {
    pub(crate) fn is_panning(&self) -> bool {
        self.grip.is_some_and(|grip| grip.pans)
    }

    /// `is_free` says whether no panel covers a pixel.
    pub(crate) fn input(&mut self, input: Input, is_free: impl Fn(Pixel) -> bool) {
        match input {
            Input::Move(at) => self.move_pointer(at, is_free(at)),
            Input::Press { button, at, shift, alt } => {
                self.move_pointer(at, is_free(at));
                if self.grip.is_none() && is_free(at) {
                    self.press(button, at, shift, alt);
                }
            }
            Input::Release { button, at } => {
                self.move_pointer(at, is_free(at));
                if self.grip.take_if(|grip| grip.button == button).is_some() {
                    let sketch = self.tools.release(self.shape());
                    sketch.into_iter().for_each(|sketch| self.land(sketch));
                    self.move_pointer(at, is_free(at));
                }
            }
            Input::Wheel { notches, at } if is_free(at) => {
                self.camera.zoom(notches, at);
                self.move_pointer(at, true);
            }
            Input::Wheel { .. } => {}
            Input::Key { key, repeat } => {
                if let Some(action) = Action::of(key).filter(|action| !repeat || action.repeats()) {
                    self.perform(action);
                    self.pointer.into_iter().for_each(|at| self.move_pointer(at, true));
                }
            }
        }
    }

    fn move_pointer(&mut self, at: Pixel, is_free: bool) {
        if let (true, Some(from)) = (self.is_panning(), self.pointer.filter(|from| *from != at)) {
            self.camera.pan([at[0] - from[0], at[1] - from[1]]);
        }
        self.pointer = (is_free || self.grip.is_some()).then_some(at);
        self.tools.move_to(self.camera.cell_at(at), self.shape());
    }

    fn press(&mut self, button: Button, at: Pixel, shift: bool, alt: bool) {
        let (cell, tool, holds_stamp) =
            (self.camera.cell_at(at), self.tools.tool, self.tools.stamp.is_some());
        let only_looks = !self.session.has_role(Role::Editor) && tool != Tool::Select;
        let pans = button == Button::Middle || (!holds_stamp && (tool == Tool::Hand || only_looks));
        let on_selection =
            self.tools.selection.filter(|area| tool == Tool::Select && area.contains(cell.0, cell.1));
        match button {
            Button::Left if alt => return self.perform(Action::Point),
            Button::Left | Button::Middle if pans => {}
            Button::Right if holds_stamp => return self.tools.stamp = None,
            Button::Left if tool == Tool::Select && !holds_stamp => {
                let movable = on_selection.filter(|_| self.edit_obstacle().is_none());
                match movable.and_then(|area| self.session.known_cells(area)) {
                    Some(cells) => self.tools.lift(cell, &cells),
                    None => self.tools.press(cell, false),
                }
            }
            _ if !self.may_edit() => return,
            _ if holds_stamp => return self.put_stamp_down(shift),
            _ => {
                self.tools.press(cell, button == Button::Right);
                self.puff();
            }
        }
        self.grip = Some(Grip { button, pans: pans && button != Button::Right });
    }

    fn puff(&mut self) {
        self.last_puff = Instant::now();
        let puff = self.tools.spray(self.shape());
        puff.into_iter().for_each(|puff| self.land(puff));
    }

    pub(super) fn keep_spraying(&mut self) {
        if self.tools.is_spraying() {
            if self.last_puff.elapsed() >= PUFF_SPACING {
                self.puff();
            }
            self.wake.after(PUFF_SPACING.saturating_sub(self.last_puff.elapsed()));
        }
    }
}
