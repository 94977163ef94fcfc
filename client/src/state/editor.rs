//! The player's side of the board: the camera, the tools, and the pointer that works them.

use lifeboard_engine::{Cells, Rect, Rule, Shape, Space, Topology};
use lifeboard_protocol::Command;
use lifeboard_protocol::command::Configure;

use super::framing::Framing;
use super::pointer::Pointer;
use crate::action::{Actions, BoardAction, CameraAction, Dialog, ToolAction};
use crate::convert::{editable, editing_space, rule_of, size_of_area};
use crate::input::Input;
use crate::redraw::Redraw;
use crate::session::{BoardState, Roster};
use crate::tools::{CellEdit, Stamp, Tool, Tools, Turn};
use crate::view::{BoardPlace, Camera, Lattice, Pixel, Point};

pub(crate) struct Editor {
    framing: Framing,
    tools: Tools,
    pointer: Pointer,
    preview: Option<CellEdit>,
    density: f64,
    /// The one that the tools' state was chosen under.
    rule: Option<Rule>,
    /// For when the board has first been given its place.
    opening_moves: Vec<CameraAction>,
}

impl Editor {
    pub(crate) fn new() -> Self {
        let spray_seed = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 0);
        Self {
            framing: Framing::default(),
            tools: Tools::new(spray_seed),
            pointer: Pointer::default(),
            preview: None,
            density: 0.35,
            rule: None,
            opening_moves: Vec::new(),
        }
    }

    pub(crate) fn camera(&self) -> &Camera {
        self.framing.camera()
    }

    pub(crate) fn framing(&self) -> &Framing {
        &self.framing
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
        let (x, y) = self.camera().cell_at(self.pointer.at()?);
        self.camera().board().contains(x, y).then_some((x, y))
    }

    /// Where the others should see the pointer.
    pub(crate) fn shared_point(&self, space: Space) -> Option<[f64; 2]> {
        let at = self.pointer.at().filter(|_| self.preview.is_some() || self.hovered_cell().is_some())?;
        // A plane's last cells lie on its limit, so their far edges are beyond it.
        let area = if space.is_endless() { editable(space).grown(-1) } else { editable(space) };
        Some(self.camera().to_board(at).kept_in(area).into())
    }

    /// The minimap shows once most of a sizeable board is out of sight. On a plane, that goes for the pattern.
    pub(crate) fn wants_minimap(&self, board: &BoardState) -> bool {
        let (space, visible) = (board.space(), self.camera().visible());
        let is_mostly_unseen = |whole: Rect| {
            let seen = whole.intersection(visible);
            seen.w as f64 / whole.w as f64 * (seen.h as f64 / whole.h as f64) < 0.5
        };
        if !space.is_endless() {
            return size_of_area(space.rect()) >= 128 * 128 && is_mostly_unseen(space.rect());
        }
        let is_followed = self.framing.is_auto_fitting() || self.framing.is_tracking();
        !is_followed && board.bounds.latest().is_some_and(is_mostly_unseen)
    }

    pub(crate) fn leave_board(&mut self) {
        self.tools.cancel();
        self.tools.selection = None;
    }

    /// With no `middle` and no `scale`, the board is fitted.
    pub(crate) fn open_board(&mut self, middle: Option<(i64, i64)>, scale: Option<f64>) {
        self.framing.perform(CameraAction::FitBoard);
        let look = middle.map(|(x, y)| CameraAction::LookAt(Point::middle(x, y)));
        self.opening_moves = scale.map(CameraAction::SetScale).into_iter().chain(look).collect();
    }

    /// Call once the panels have left the board its place.
    pub(crate) fn place_board(&mut self, place: BoardPlace, board: &BoardState) {
        let space = board.space();
        self.follow_rule(board.rule());
        self.framing.place(place, space);
        // A view that moved under a stroke would smear it.
        if !self.tools.is_dragging() {
            self.framing.follow(board.shown_cells().generation(), board.bounds.latest());
            self.follow_player(&board.roster);
            self.follow_pointer(space);
        }
        for action in self.opening_moves.drain(..) {
            self.framing.perform(action);
        }
    }

    fn follow_rule(&mut self, rule: Option<Rule>) {
        self.framing.set_lattice(Lattice::of(rule));
        if std::mem::replace(&mut self.rule, rule) != rule {
            // A circuit is drawn wire first.
            self.tools.state = rule.filter(|rule| rule.is_wireworld()).map_or(1, Rule::last_state);
        }
    }

    fn follow_player(&mut self, roster: &Roster) {
        let Some(player) = self.framing.followed_player() else { return };
        if let Some(view) = roster.view_of(player) {
            self.framing.perform(CameraAction::Follow(player, view));
        } else if roster.has_left(player) {
            self.framing.perform(CameraAction::HoldStill);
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
        let space = board.space();
        match input {
            Input::Move(at) => self.move_pointer(at, is_free(at), space),
            Input::Press(press) => {
                self.move_pointer(press.at, is_free(press.at), space);
                if is_free(press.at) {
                    self.pointer.press(press, self.framing.camera(), &mut self.tools, board, actions);
                }
                // Whoever starts to draw wants the board to stay where it is.
                if self.tools.is_dragging() && self.framing.followed_player().is_some() {
                    self.framing.perform(CameraAction::HoldStill);
                }
            }
            Input::Release { button, at } => {
                self.move_pointer(at, is_free(at), space);
                self.pointer.release(button, &mut self.tools, space, actions);
                // No longer held, it may now be over a panel.
                self.move_pointer(at, is_free(at), space);
            }
            Input::Wheel { notches, at } if is_free(at) => {
                self.framing.zoom(notches, at);
                self.move_pointer(at, true, space);
            }
            Input::Wheel { .. } | Input::Key { .. } => {}
        }
    }

    fn move_pointer(&mut self, at: Pixel, is_free: bool, space: Space) {
        self.pointer.move_to(at, is_free, &mut self.framing);
        self.tools.move_to(self.camera().cell_at(at), space);
    }

    /// Call after a key, which may have moved the board under the pointer.
    pub(crate) fn follow_pointer(&mut self, space: Space) {
        if let Some(at) = self.pointer.at() {
            self.move_pointer(at, true, space);
        }
    }

    /// Call after the frame's input.
    pub(crate) fn end_frame(&mut self, space: Space, redraw: &Redraw, actions: &mut Actions) {
        self.pointer.keep_spraying(&mut self.tools, space, redraw, actions);
        self.preview = self.pointer.at().and_then(|_| self.tools.preview(space));
    }

    pub(crate) fn move_camera(&mut self, action: CameraAction) {
        self.framing.perform(action);
    }

    pub(crate) fn use_tools(&mut self, action: ToolAction, board: &BoardState, actions: &mut Actions) {
        match action {
            ToolAction::Use(tool) => {
                self.tools.tool = tool;
                self.tools.stamp = None;
            }
            ToolAction::SetBrush(brush) => self.tools.brush = brush,
            ToolAction::SetState(state) => self.tools.state = state,
            ToolAction::SetDensity(density) => self.density = density,
            ToolAction::Select(area) => self.tools.selection = area,
            ToolAction::PickUp { name, cells, made_for } => {
                self.pick_up(&name, &cells, made_for, board, actions)
            }
            ToolAction::PutStampDown { keep_in_hand } => {
                self.put_stamp_down(keep_in_hand, board.space(), actions)
            }
            ToolAction::TurnStamp(turn) => {
                if let Some(stamp) = &mut self.tools.stamp {
                    stamp.turn_on(self.framing.camera().lattice(), turn);
                }
            }
            ToolAction::TurnSelection { turn, area, cells } => {
                self.turn_selection(turn, area, &cells, board.space(), actions)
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
        if let Ok(rule) = rule_of(&board.settings)
            && cells.highest_state() > rule.last_state()
        {
            let made_for = made_for.map(|rule| format!(" It was made for {rule}.")).unwrap_or_default();
            return actions.problem(format!("That pattern has states that {rule} lacks.{made_for}"));
        }
        if let Some(rule) = made_for.filter(|rule| rule_of(&board.settings) != Ok(*rule)) {
            actions.warning(format!(
                "This pattern was made for {rule}, and the board runs {}.",
                board.settings.rule
            ));
        }
        actions.push(BoardAction::GoTo(None));
        self.tools.stamp = Some(stamp);
        self.tools.selection = None;
        self.check_stamp_fits(editing_space(&board.settings), actions);
    }

    fn put_stamp_down(&mut self, keep_in_hand: bool, space: Space, actions: &mut Actions) {
        if self.check_stamp_fits(space, actions)
            && let Some(edit) = self.tools.preview(space)
        {
            actions.push(BoardAction::Edit(edit));
            if !keep_in_hand {
                self.tools.stamp = None;
            }
        }
    }

    /// If the stamp does not fit, offers to enlarge the board.
    fn check_stamp_fits(&mut self, space: Space, actions: &mut Actions) -> bool {
        let Some(stamp) = self.tools.stamp.as_ref().filter(|stamp| !stamp.fits(space)) else { return true };
        let board = editable(space);
        let sizes = format!(
            "The pattern is {}×{}, and the board is {}×{}.",
            stamp.width,
            stamp.height,
            space.width(),
            space.height()
        );
        let limit = i64::from(Shape::MAX_SIDE);
        if stamp.width.max(stamp.height) > limit {
            actions.problem(format!("{sizes} No board is larger than {limit}×{limit}."));
            self.tools.stamp = None;
        } else {
            let roomy = |needed: i64, room: i64, side: u32| {
                if needed > room { (needed + needed / 4 + 32).min(limit) as u32 } else { side }
            };
            let (width, height) =
                (roomy(stamp.width, board.w, space.width()), roomy(stamp.height, board.h, space.height()));
            let (width, height) = if space.topology() == Topology::Sphere {
                (width.max(height), width.max(height))
            } else {
                (width, height)
            };
            let enlarge = Command::Configure(Configure::new().width(width).height(height));
            let title = format!("Enlarge the board to {width}×{height}?");
            actions.push(Dialog::confirm(title, sizes, "Enlarge", BoardAction::SendFromPresent(enlarge)));
        }
        false
    }

    /// About its middle.
    fn turn_selection(&mut self, turn: Turn, area: Rect, cells: &Cells, space: Space, actions: &mut Actions) {
        let mut lifted = Stamp::framed(cells, area);
        lifted.turn_on(self.camera().lattice(), turn);
        if !lifted.fits(space) {
            return actions.problem("Turned, the selection would not fit on the board.");
        }
        let frame = lifted.frame_around((area.x + area.w / 2, area.y + area.h / 2), space);
        self.tools.selection = Some(frame.intersection(editable(space)));
        actions.push(BoardAction::Edit(CellEdit::stamp(&lifted, frame, Some(area))));
    }
}
