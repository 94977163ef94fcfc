//! Which shortcuts can be used just now, and which are switched on.

use lifeboard_engine::{Rect, Space};
use lifeboard_protocol::Role;
use lifeboard_protocol::convert::{Unsupported, rule_of, space_and_rule};
use lifeboard_protocol::matches::Phase;

use super::framing::Framing;
use super::layout::Layout;
use crate::session::BoardState;
use crate::shortcut::{Panel, Shortcut};
use crate::store::Preferences;
use crate::tools::{Tool, Tools};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum Obstacle {
    #[error("There is no connection, so nothing can reach the board.")]
    Offline,
    #[error("You are a viewer, so you can only watch. To draw, ask a host in the chat (C).")]
    OnlyWatching,
    #[error("You can only watch for now: a host has made every guest a viewer.")]
    GuestsWatch,
    #[error("You are a painter, so you can only draw. A host can make you an editor.")]
    OnlyPainting,
    #[error("Only a host can do that.")]
    OnlyHosts,
    #[error("That is not part of this match.")]
    InMatch,
    #[error("You are watching this match. If there is a free seat, Join takes it.")]
    NotJoined,
    #[error("The time to draw is over.")]
    NotDrawing,
    #[error("This is the past. Return to the present (Esc) to change the board.")]
    InPast,
    #[error("Only the present can be identified.")]
    IdentifyingPast,
    #[error("Select something first (S).")]
    NoSelection,
    #[error("Pick up a pattern (P), or select something (S), first.")]
    NothingInHand,
    #[error("Zoom in to draw: from this far, the cells are too small.")]
    TooFarToDraw,
    #[error("That is too large to fill. Select at most {side}×{side} cells.", side = Space::MAX_SIDE)]
    TooLargeToFill,
    #[error("{}.", crate::text::words::capitalised(.0))]
    Unsupported(Unsupported),
}

impl Obstacle {
    /// Why the player cannot now act in this role, if they cannot.
    pub(crate) fn to_acting_as(role: Role, board: &BoardState) -> Option<Self> {
        Some(match role {
            _ if !board.is_online() => Self::Offline,
            _ if board.has_role(role) => return None,
            Role::Host => Self::OnlyHosts,
            _ if board.settings.guests_watch => Self::GuestsWatch,
            _ if board.has_role(Role::Painter) => Self::OnlyPainting,
            _ => Self::OnlyWatching,
        })
    }

    /// Likewise, for a change to the board, which must be made in the present.
    fn to_changing_as(role: Role, board: &BoardState) -> Option<Self> {
        Self::to_acting_as(role, board).or(board.is_in_past().then_some(Self::InPast))
    }

    /// Strokes are kept while the connection is being mended.
    pub(crate) fn to_drawing(board: &BoardState) -> Option<Self> {
        let is_draft = board.is_reconnecting() && board.has_role(Role::Painter) && !board.is_in_past();
        let is_out_of_turn = board.play.current.is_some() && board.play.cells_left().is_none();
        let rule = if board.play.own().is_none() { Self::NotJoined } else { Self::NotDrawing };
        Self::to_changing_as(Role::Painter, board).filter(|_| !is_draft).or(is_out_of_turn.then_some(rule))
    }
}

#[derive(Clone, Copy)]
struct MatchRights {
    is_playing: bool,
    is_entering: bool,
    sets_pace: bool,
}

impl MatchRights {
    fn forbid(self, shortcut: Shortcut, is_in_past: bool) -> bool {
        use Shortcut::*;
        match shortcut {
            Step | StepBack if is_in_past => false,
            RunOrPause | Step | Faster | Slower => !self.sets_pace,
            Use(Tool::Draw | Tool::Eraser | Tool::Line | Tool::Rectangle | Tool::Spray) | Paste => {
                !self.is_playing
            }
            Undo => !self.is_entering,
            StepBack | StepBy | GoToGeneration | Clear | TryAgain | ChooseRule | Lock => true,
            Redo | SelectAll | Cut | Delete | Fill | Use(Tool::Select | Tool::Mark | Tool::Label) => true,
            Show(panel) => matches!(panel, Panel::Music | Panel::Records),
            _ => false,
        }
    }
}

/// The few facts that every button's look depends on.
pub(crate) struct ShortcutStates {
    drawing: Option<Obstacle>,
    editing: Option<Obstacle>,
    hosting: Option<Obstacle>,
    unknown_rule: Option<Obstacle>,
    unknown_rule_or_edges: Option<Obstacle>,
    is_in_past: bool,
    is_cut_off: bool,
    in_match: Option<MatchRights>,
    selection: Option<Rect>,
    is_auto_fitting: bool,
    is_tracking: bool,
    is_holding: bool,
    is_floating: bool,
    tool: Tool,
    panel: Option<Panel>,
    shows_timeline: bool,
    shows_forecast: bool,
    shows_envelope: bool,
    is_snapping: bool,
}

impl ShortcutStates {
    pub(super) fn new(
        board: &BoardState,
        tools: &Tools,
        framing: &Framing,
        layout: &Layout,
        preferences: &Preferences,
    ) -> Self {
        Self {
            drawing: Obstacle::to_drawing(board),
            editing: Obstacle::to_changing_as(Role::Editor, board),
            hosting: Obstacle::to_acting_as(Role::Host, board),
            unknown_rule: rule_of(board.shown_settings()).err().map(Obstacle::Unsupported),
            unknown_rule_or_edges: space_and_rule(board.shown_settings()).err().map(Obstacle::Unsupported),
            is_in_past: board.is_in_past(),
            is_cut_off: board.is_cut_off(),
            in_match: board.play.current.as_ref().map(|_| MatchRights {
                is_playing: board.play.own().is_some() && !board.play.is_in(Phase::Over),
                is_entering: board.play.is_entering(),
                sets_pace: board.play.is_territory() && board.has_role(Role::Host),
            }),
            selection: tools.selection,
            is_auto_fitting: framing.is_auto_fitting(),
            is_tracking: framing.is_tracking(),
            is_holding: tools.held.is_some(),
            is_floating: tools.held.as_ref().is_some_and(|held| held.origin.is_some()),
            tool: tools.tool,
            panel: layout.panel,
            shows_timeline: layout.shows_timeline,
            shows_forecast: preferences.forecast,
            shows_envelope: layout.shows_envelope,
            is_snapping: preferences.snapping,
        }
    }

    pub(crate) fn obstacle_to_editing(&self) -> Option<&Obstacle> {
        self.editing.as_ref().or(self.in_match.and(Some(&Obstacle::InMatch)))
    }

    /// Such a control is left out, and not greyed.
    pub(crate) fn is_out_of_sight(&self, shortcut: Shortcut) -> bool {
        self.in_match.is_some_and(|rights| rights.forbid(shortcut, self.is_in_past))
    }

    /// Why a shortcut is not possible just now, if it is not.
    pub(crate) fn obstacle(&self, shortcut: Shortcut) -> Option<&Obstacle> {
        use Shortcut::*;
        let (drawing, editing, hosting) =
            (self.drawing.as_ref(), self.editing.as_ref(), self.hosting.as_ref());
        let no_selection = self.selection.is_none().then_some(&Obstacle::NoSelection);
        let is_vast = self.selection.is_some_and(|area| area.w.max(area.h) > Space::MAX_SIDE.into());
        // Whatever is copied or kept names its rule.
        let unknown_rule = self.unknown_rule.as_ref();
        match shortcut {
            _ if self.is_out_of_sight(shortcut) => Some(&Obstacle::InMatch),
            Turn(_) | Nudge(..) | StepForecast(_) | NextMode if self.is_holding => None,
            Phase(_) | KeepStamp | Copy if self.is_holding => unknown_rule,
            Drop if self.is_holding => drawing,
            Nudge(..) | Phase(_) if self.selection.is_some() => drawing,
            Nudge(..) | Phase(_) | Drop | NextMode | StepForecast(_) => Some(&Obstacle::NothingInHand),
            Use(Tool::Mark | Tool::Label) => drawing,
            Undo if self.is_floating => None,
            Cut => no_selection.or(drawing).or(unknown_rule),
            Copy | KeepStamp => no_selection.or(unknown_rule),
            Track if self.is_tracking && self.selection.is_none() => None,
            Track => no_selection.or(unknown_rule),
            Fill if is_vast => Some(&Obstacle::TooLargeToFill),
            Delete | Fill | Turn(_) => no_selection.or(drawing),
            Identify if self.is_in_past => Some(&Obstacle::IdentifyingPast),
            Identify | FitSelection => no_selection,
            Step | StepBack if self.is_in_past => None,
            RunOrPause | Step | StepBack | Faster | Slower | Clear | TryAgain | ChooseRule | StepBy
            | GoToGeneration => editing,
            Undo | Redo => drawing,
            Lock => hosting.or(no_selection),
            Bring | GuestsWatch | NameMoment => hosting,
            Save | Export if self.is_cut_off => None,
            Save | Export | Point => editing.filter(|obstacle| **obstacle == Obstacle::Offline),
            Forecast => self.unknown_rule_or_edges.as_ref(),
            _ => None,
        }
    }

    /// Whether a key of the hand has something to act on. A selection is lifted by those that move it.
    pub(crate) fn is_in_hand(&self, shortcut: Shortcut) -> bool {
        let can_lift = self.selection.is_some() && self.tool == Tool::Select && self.drawing.is_none();
        self.is_holding
            || can_lift && matches!(shortcut, Shortcut::Nudge(..) | Shortcut::Phase(_) | Shortcut::Turn(_))
    }

    pub(crate) fn is_chosen(&self, shortcut: Shortcut) -> bool {
        match shortcut {
            Shortcut::Use(tool) => self.tool == tool && !self.is_holding,
            Shortcut::Show(Panel::People) => matches!(self.panel, Some(Panel::People | Panel::Lead)),
            Shortcut::Show(panel) => self.panel == Some(panel),
            Shortcut::Timeline => self.shows_timeline,
            Shortcut::Forecast => self.shows_forecast,
            Shortcut::Envelope => self.shows_envelope,
            Shortcut::Snapping => self.is_snapping,
            Shortcut::AutoFit => self.is_auto_fitting,
            _ => false,
        }
    }
}
