//! The player's side of the board: the camera, the tools, and the pointer that works them.

use lifeboard_engine::{Rect, Rule, SoupSymmetry, Space};
use lifeboard_protocol::convert::editing_space;

use super::fit;
use super::framing::Framing;
use super::obstacle::Obstacle;
use super::origin_watch::OriginWatch;
use super::pointer::Pointer;
use crate::action::{Actions, BoardAction, CameraAction, ToolAction};
use crate::convert::{editable, size_of_area};
use crate::input::Input;
use crate::redraw::Redraw;
use crate::session::{BoardState, Roster};
use crate::tools::{Adjustment, CellEdit, Held, Stamp, Tool, Tools};
use crate::view::{BoardPlace, Camera, Lattice, Pixel, Point, View};

pub(crate) struct Editor {
    pub(crate) framing: Framing,
    pub(crate) tools: Tools,
    pub(crate) pointer: Pointer,
    preview: Option<CellEdit>,
    origin: OriginWatch,
    /// The selection that was dropped last, in case the board refuses it.
    dropped: Option<Held>,
    /// The share of cells that a random fill brings to life.
    pub(crate) density: f64,
    /// Of a random fill.
    pub(crate) symmetry: SoupSymmetry,
    is_snapping: bool,
    /// The generation of the forecast that is shown, unless that is the last.
    forecast_step: Option<u32>,
    /// The one that the tools' state was chosen under.
    rule: Option<Rule>,
    /// For when the board has first been given its place.
    opening_moves: Vec<CameraAction>,
    /// Its width in the last frame.
    side_panel: f64,
}

impl Editor {
    pub(crate) fn new() -> Self {
        let spray_seed = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 0);
        Self {
            framing: Framing::default(),
            tools: Tools::new(spray_seed),
            pointer: Pointer::default(),
            preview: None,
            origin: OriginWatch::default(),
            dropped: None,
            density: 0.35,
            symmetry: SoupSymmetry::NONE,
            is_snapping: true,
            forecast_step: None,
            rule: None,
            opening_moves: Vec::new(),
            side_panel: 0.0,
        }
    }

    pub(crate) fn camera(&self) -> &Camera {
        self.framing.camera()
    }

    /// What the pointer is about to put down.
    pub(crate) fn preview(&self) -> Option<&CellEdit> {
        self.preview.as_ref()
    }

    /// The generation that a forecast of this length shows.
    pub(crate) fn forecast_step(&self, length: u32) -> u32 {
        self.forecast_step.unwrap_or(length).min(length)
    }

    /// The cell under the pointer, if that is on the board.
    pub(crate) fn hovered_cell(&self) -> Option<(i64, i64)> {
        let (x, y) = self.camera().cell_at(self.pointer.at?);
        self.camera().board().contains(x, y).then_some((x, y))
    }

    /// Where the others should see the pointer.
    pub(crate) fn shared_point(&self, space: Space) -> Option<[f64; 2]> {
        let at = self.pointer.at.filter(|_| self.preview.is_some() || self.hovered_cell().is_some());
        let floating =
            self.tools.held.as_ref().and_then(|held| held.middle).map(|(x, y)| Point::middle(x, y));
        // A plane's last cells lie on its limit, so their far edges are beyond it.
        let area = if space.is_endless() { editable(space).grown(-1) } else { editable(space) };
        Some(at.map(|at| self.camera().to_board(at)).or(floating)?.kept_in(area).into())
    }

    /// The minimap shows once most of a sizeable board is out of sight. On a plane, that goes for the pattern.
    pub(crate) fn wants_minimap(&self, board: &BoardState) -> bool {
        let (space, visible) = (board.space(), self.camera().visible());
        let is_mostly_unseen = |whole: Rect| {
            let seen = whole.intersection(visible);
            seen.w as f64 / whole.w as f64 * (seen.h as f64 / whole.h as f64) < 0.5
        };
        if board.play.is_entering() || self.framing.view() == View::CloseUp {
            return false;
        } else if !space.is_endless() {
            return size_of_area(space.rect()) >= 128 * 128 && is_mostly_unseen(space.rect());
        }
        let is_followed = self.framing.is_auto_fitting() || self.framing.is_tracking();
        !is_followed && board.bounds.latest.is_some_and(is_mostly_unseen)
    }

    pub(crate) fn leave_board(&mut self) {
        self.dropped = None;
        while self.tools.holds_something() {
            self.tools.cancel();
        }
    }

    /// With no `middle` and no `scale`, the board is fitted.
    pub(crate) fn open_board(&mut self, middle: Option<(i64, i64)>, scale: Option<f64>) {
        self.framing.perform(CameraAction::FitBoard);
        let look = middle.map(|(x, y)| CameraAction::LookAt(Point::middle(x, y)));
        self.opening_moves = scale.map(CameraAction::SetScale).into_iter().chain(look).collect();
    }

    /// Shows it in the next frame, when the camera knows the board's shape.
    pub(crate) fn return_to(&mut self, view: View) {
        self.opening_moves = vec![CameraAction::Show(view)];
    }

    /// `None` until the board has been opened.
    pub(crate) fn view(&self) -> Option<View> {
        self.opening_moves.is_empty().then(|| self.framing.view())
    }

    /// Call once the panels have left the board its place.
    pub(crate) fn place_board(&mut self, place: BoardPlace, board: &BoardState) {
        let space = board.space();
        self.follow_rule(board.rule().as_ref());
        self.framing.place(place, space);
        let has_panel_opened = std::mem::replace(&mut self.side_panel, place.side_panel) < place.side_panel;
        if let Some(selection) = self.tools.selection.filter(|_| has_panel_opened) {
            self.framing.uncover(selection, place);
        }
        // A view that moved under a stroke would smear it.
        if !self.tools.is_dragging() {
            self.framing.follow(board.shown_cells().generation(), board.bounds.latest);
            self.follow_player(&board.roster);
            self.follow_pointer(space);
        }
        for action in self.opening_moves.drain(..) {
            self.framing.perform(action);
        }
    }

    fn follow_rule(&mut self, rule: Option<&Rule>) {
        self.tools.lattice = Lattice::of(rule);
        self.framing.set_lattice(self.tools.lattice);
        if self.rule.as_ref() != rule {
            self.rule = rule.cloned();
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
        if let Some(at) = self.pointer.at {
            self.move_pointer(at, true, space);
        }
    }

    /// Call after the frame's input.
    pub(crate) fn end_frame(
        &mut self,
        board: &BoardState,
        is_snapping: bool,
        redraw: &Redraw,
        actions: &mut Actions,
    ) {
        self.pointer.keep_spraying(&mut self.tools, board.space(), redraw, actions);
        self.is_snapping = is_snapping;
        self.origin.follow(self.tools.held.as_mut(), board);
        self.preview = self.coming_edit(board);
        self.forecast_step = self.forecast_step.filter(|_| self.tools.held.is_some());
    }

    /// What follows the pointer goes out of sight with it.
    fn coming_edit(&self, board: &BoardState) -> Option<CellEdit> {
        let is_floating = self.tools.held.as_ref().is_some_and(|held| held.middle.is_some());
        let mut edit =
            (is_floating || self.pointer.at.is_some()).then(|| self.tools.preview(board.space()))??;
        edit.snaps &= self.is_snapping;
        edit.snapped = board.lanes.snapped().filter(|_| edit.snaps).cloned();
        Some(edit)
    }

    pub(crate) fn use_tools(&mut self, action: ToolAction, board: &BoardState, actions: &mut Actions) {
        match action {
            ToolAction::Use(tool) => {
                self.empty_hand(board, actions);
                self.tools.tool = tool;
            }
            ToolAction::SetBrush(brush) => self.tools.brush = brush,
            ToolAction::SetState(state) => self.tools.state = state,
            ToolAction::SetDensity(density) => self.density = density,
            ToolAction::SetSymmetry(symmetry) => self.symmetry = symmetry,
            ToolAction::SetMark(mark) => self.tools.mark = mark,
            ToolAction::Select(area) => {
                if area.is_some() || self.holds_selection() {
                    self.tools.put_back();
                }
                self.tools.selection = area;
            }
            ToolAction::PickUp { stamp, made_for } => {
                if fit::can_be_picked_up(&stamp, made_for.as_ref(), &board.settings, actions) {
                    self.hold(stamp, board, actions);
                }
            }
            ToolAction::Hold(stamp) => self.hold(stamp, board, actions),
            ToolAction::Lift { area, stamp, then } => {
                // Its cells may have come late.
                if self.tools.selection == Some(area) {
                    self.tools.lift(stamp);
                }
                if self.tools.held.as_ref().is_some_and(|held| held.origin == Some(area)) {
                    self.adjust(then, board, actions);
                }
            }
            ToolAction::Adjust(adjustment) => self.adjust(adjustment, board, actions),
            ToolAction::NextMode => self.tools.held.iter_mut().for_each(Held::next_mode),
            ToolAction::Drop { keep_in_hand } => self.drop_held(keep_in_hand, board, actions),
            ToolAction::TakeBack(origin) => {
                let refused = self.dropped.take_if(|held| held.origin == Some(origin));
                if refused.is_some() && self.tools.held.is_none() && !self.tools.is_dragging() {
                    (self.tools.held, self.tools.selection) = (refused, None);
                }
            }
            ToolAction::LetGo(origin) => {
                if let Some(edit) = self.coming_edit(board).filter(|edit| edit.vacates == Some(origin)) {
                    self.let_go(&edit, board.space());
                }
            }
            ToolAction::ShowForecast(step) => self.forecast_step = step,
            ToolAction::Cancel => self.tools.cancel(),
            ToolAction::Reset => {
                self.tools.put_back();
                (self.tools.tool, self.tools.selection, self.tools.ruler) = (Tool::Draw, None, None);
            }
        }
    }

    pub(crate) fn holds_selection(&self) -> bool {
        self.tools.held.as_ref().is_some_and(|held| held.origin.is_some())
    }

    /// A selection lands where it floats, so that moving it was not in vain.
    fn empty_hand(&mut self, board: &BoardState, actions: &mut Actions) {
        if self.holds_selection() && Obstacle::to_drawing(board).is_none() {
            self.drop_held(false, board, actions);
        }
        self.tools.put_back();
    }

    fn hold(&mut self, stamp: Stamp, board: &BoardState, actions: &mut Actions) {
        let space = editing_space(&board.settings);
        if stamp.fits(space) || fit::offer_room(&stamp, space, actions) {
            self.empty_hand(board, actions);
            actions.push(BoardAction::GoTo(None));
            (self.tools.held, self.tools.selection) = (Some(Held::following(stamp)), None);
        }
    }

    fn adjust(&mut self, adjustment: Adjustment, board: &BoardState, actions: &mut Actions) {
        let snapped =
            self.coming_edit(board).filter(|edit| edit.snapped.is_some()).map(|edit| edit.as_shown());
        // With the pointer on a panel, the keys start from the middle of the view.
        let pointer = self.camera().cell_at(self.pointer.at.unwrap_or(self.camera().middle()));
        let Some(held) = &mut self.tools.held else { return };
        if let Some(snapped) = snapped {
            held.take_up(&snapped, board.space());
        }
        if let Err(no_phase) = held.adjust(adjustment, pointer, board.space(), board.rule().as_ref()) {
            actions.info(no_phase);
        }
    }

    fn drop_held(&mut self, keep_in_hand: bool, board: &BoardState, actions: &mut Actions) {
        let (space, edit) = (board.space(), self.coming_edit(board));
        let Some(held) = &mut self.tools.held else { return };
        let Some(edit) = edit else {
            return actions.info("Point at the board first, or place it with the arrows.");
        };
        if let Some(obstacle) = Obstacle::to_drawing(board) {
            return actions.obstacle(obstacle);
        }
        if !held.stamp.fits(space) {
            fit::offer_room(&held.stamp, space, actions);
            return;
        }
        if keep_in_hand {
            held.follow_pointer();
        } else {
            self.let_go(&edit, space);
        }
        actions.push(BoardAction::Edit(edit));
    }

    fn let_go(&mut self, edit: &CellEdit, space: Space) {
        self.dropped = self.tools.held.take().filter(|held| held.origin.is_some());
        self.tools.selection = edit.landed_selection(space);
    }
}
