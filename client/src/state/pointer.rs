//! The pointer on the board: its presses and moves become drags of a tool or of the camera.

use std::time::{Duration, Instant};

use lifeboard_engine::Space;
use lifeboard_protocol::building::Label;
use lifeboard_protocol::{Command, Role};

use super::framing::Framing;
use super::obstacle::Obstacle;
use crate::action::{Actions, BoardAction, Dialog, ToolAction};
use crate::input::{Button, Press};
use crate::redraw::Redraw;
use crate::session::BoardState;
use crate::shortcut::Shortcut;
use crate::tools::{Release, Tool, Tools};
use crate::view::{Camera, Pixel};

const PUFF_SPACING: Duration = Duration::from_millis(60);
/// Pixels a cell. Further out on a plane, a flick of the hand would draw millions of cells.
const LEAST_DRAWING_SCALE: f64 = 1.0 / 16.0;
/// A click this many pixels from a label's cell means that label.
const LABEL_REACH: f64 = 8.0;

/// A button that went down on the board. It keeps the pointer until it comes up.
#[derive(Clone, Copy)]
struct HeldButton {
    button: Button,
    pans: bool,
}

#[derive(Default)]
pub(crate) struct Pointer {
    /// While it is over the board or dragging on it.
    pub(crate) at: Option<Pixel>,
    held: Option<HeldButton>,
    last_puff: Option<Instant>,
}

/// The left button writes or changes a label, and the right one removes it.
fn write_label(cell: (i64, i64), button: Button, camera: &Camera, board: &BoardState, actions: &mut Actions) {
    let distance = |(x, y): &(i64, i64)| x.abs_diff(cell.0).max(y.abs_diff(cell.1));
    let nearest = board.shown_writing().annotations.labels.iter().min_by_key(|(place, _)| distance(place));
    match (nearest.filter(|(place, _)| distance(place) as f64 <= LABEL_REACH / camera.scale()), button) {
        (Some(((x, y), _)), Button::Right) => {
            actions.push(BoardAction::Send(Command::Label(Label::new(*x, *y, String::new()))))
        }
        (Some((cell, text)), _) => {
            // Its author may have left.
            actions.push(BoardAction::Refresh(Command::Players));
            actions.push(Dialog::Label { cell: *cell, text: text.clone() });
        }
        (None, Button::Left) if camera.board().contains(cell.0, cell.1) => {
            actions.push(Dialog::Label { cell, text: String::new() })
        }
        (None, _) => {}
    }
}

impl Pointer {
    pub(crate) fn is_panning(&self) -> bool {
        self.held.is_some_and(|held| held.pans)
    }

    /// `is_free` says whether no panel covers the pixel.
    pub(super) fn move_to(&mut self, at: Pixel, is_free: bool, framing: &mut Framing) {
        if let Some(from) = self.at
            && from != at
            && self.is_panning()
        {
            framing.pan([at[0] - from[0], at[1] - from[1]]);
        }
        self.at = (is_free || self.held.is_some()).then_some(at);
    }

    pub(super) fn press(
        &mut self,
        press: Press,
        camera: &Camera,
        tools: &mut Tools,
        board: &BoardState,
        actions: &mut Actions,
    ) {
        if self.held.is_some() {
            return;
        }
        let Press { button, shift, alt, .. } = press;
        let cell = camera.cell_at(press.at);
        let is_too_far = board.space().is_endless() && camera.scale() < LEAST_DRAWING_SCALE;
        let is_holding = tools.held.is_some();
        let only_looks = !board.has_role(Role::Painter) && !matches!(tools.tool, Tool::Select | Tool::Ruler);
        let drags_view = !is_holding && (tools.tool == Tool::Hand || only_looks);
        let pans = button == Button::Middle || (button == Button::Left && drags_view);
        let floating = tools.held.as_ref().filter(|held| held.middle.is_some());
        let snapped = board.lanes.snapped().and_then(|cells| cells.bounds());
        let is_on_floating = floating
            .is_some_and(|held| snapped.unwrap_or(held.frame(cell, board.space())).contains(cell.0, cell.1));
        match (button, Obstacle::to_drawing(board)) {
            (Button::Left, _) if alt => return actions.push(Shortcut::Point),
            _ if pans => {}
            (Button::Right, _) if is_holding => return tools.put_back(),
            _ if is_on_floating && !shift => tools.grab(cell, true),
            _ if tools.tool == Tool::Ruler && !is_holding => tools.press(cell, button == Button::Right),
            (Button::Left, obstacle) if tools.tool == Tool::Select && !is_holding => {
                let movable =
                    tools.selection.filter(|area| obstacle.is_none() && area.contains(cell.0, cell.1));
                match movable.and_then(|area| board.known_stamp(area)) {
                    Some(stamp) => {
                        tools.lift(stamp);
                        tools.grab(cell, false);
                    }
                    None => tools.press(cell, false),
                }
            }
            (_, Some(obstacle)) => return actions.obstacle(obstacle),
            _ if is_holding => return actions.push(ToolAction::Drop { keep_in_hand: shift }),
            _ if tools.tool == Tool::Label => return write_label(cell, button, camera, board, actions),
            _ if is_too_far => return actions.obstacle(Obstacle::TooFarToDraw),
            _ => {
                tools.press(cell, button == Button::Right);
                self.puff(tools, board.space(), actions);
            }
        }
        self.held = Some(HeldButton { button, pans });
    }

    pub(super) fn release(&mut self, button: Button, tools: &mut Tools, space: Space, actions: &mut Actions) {
        if self.held.is_none_or(|held| held.button != button) {
            return;
        }
        self.held = None;
        match tools.release(space) {
            Release::Nothing => {}
            Release::Edit(edit) => actions.push(BoardAction::Edit(edit)),
            Release::Drop => actions.push(ToolAction::Drop { keep_in_hand: false }),
        }
    }

    fn puff(&mut self, tools: &mut Tools, space: Space, actions: &mut Actions) {
        if let Some(puff) = tools.spray(space) {
            self.last_puff = Some(Instant::now());
            actions.push(BoardAction::Edit(puff));
        }
    }

    pub(super) fn keep_spraying(
        &mut self,
        tools: &mut Tools,
        space: Space,
        redraw: &Redraw,
        actions: &mut Actions,
    ) {
        let Some(last_puff) = self.last_puff.filter(|_| tools.is_spraying()) else { return };
        match PUFF_SPACING.checked_sub(last_puff.elapsed()) {
            Some(wait) => redraw.after(wait),
            None => {
                self.puff(tools, space, actions);
                redraw.after(PUFF_SPACING);
            }
        }
    }
}
