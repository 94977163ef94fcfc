//! The actions that each [`Shortcut`] stands for.

use lifeboard_engine::SoupSymmetry;
use lifeboard_protocol::command::{Configure, Fill, Point, Step};
use lifeboard_protocol::convert::area_of;
use lifeboard_protocol::{Command, Role, Speed};

use crate::action::{
    Action, Actions, BoardAction, CameraAction, ClipboardAction, Dialog, FileAction, FormAction,
    LayoutAction, LobbyAction, NetworkAction, ProfileAction, RuleForm, SelectionUse, TabAction, ToolAction,
};
use crate::convert::{editable, nearest_in};
use crate::files::ExportKind;
use crate::session::{BoardState, BoundsUse};
use crate::shortcut::{Panel, Shortcut};
use crate::state::ScreenState;
use crate::store::Preference;
use crate::tools::shapes::MAX_BRUSH;
use crate::tools::{Adjustment, Tool};

/// Generations a second. Above the last comes "max".
const SPEEDS: [f64; 16] =
    [0.1, 0.2, 0.5, 1.0, 2.0, 4.0, 6.0, 8.0, 10.0, 15.0, 30.0, 60.0, 120.0, 300.0, 1000.0, 10_000.0];
/// Only a plane, which leaps, can keep to these.
const LEAPING_SPEEDS: [f64; 3] = [1e5, 1e6, 1e9];
const BRUSHES: [i64; 9] = [1, 2, 3, 4, 6, 8, 12, 20, MAX_BRUSH];
const PAN_PIXELS: f64 = 80.0;
const FORECAST_LENGTHS: [u32; 5] = [16, 32, 64, 128, 256];

pub(super) fn expand(
    shortcut: Shortcut,
    state: ScreenState<'_>,
    dialog: Option<&Dialog>,
    actions: &mut Actions,
) {
    if let Some(action) = super::matches::meaning(shortcut, state.board).filter(|_| dialog.is_none()) {
        return actions.push(action);
    } else if let Some(obstacle) = state.shortcuts().obstacle(shortcut) {
        return actions.obstacle(obstacle);
    }
    let ScreenState { board, requests, editor, layout, preferences, .. } = state;
    let tools = &editor.tools;
    // Commands that are still on their way count, so two quick presses cancel out or add up.
    let will_advance = requests.running().unwrap_or(board.is_advancing());
    let coming_speed = requests.speed().unwrap_or(board.settings.speed).per_second();
    let is_endless = board.space().is_endless();
    let mut speeds = SPEEDS.into_iter().chain(LEAPING_SPEEDS.into_iter().filter(|_| board.can_leap()));
    // Those that need a selection have met an obstacle if there is none.
    let selection = tools.selection.unwrap_or_default();
    let in_hand = tools.held.as_ref().map(|held| held.stamp.clone());
    let adjust = |adjustment| -> Action {
        if tools.held.is_some() {
            ToolAction::Adjust(adjustment).into()
        } else {
            BoardAction::ReadSelection(selection, SelectionUse::Lift(adjustment)).into()
        }
    };
    if editor.holds_selection() && matches!(shortcut, Shortcut::SelectAll | Shortcut::Deselect) {
        actions.push(ToolAction::Drop { keep_in_hand: false });
    }
    match shortcut {
        Shortcut::RunOrPause => actions.push(BoardAction::SetRunning(!will_advance)),
        // In the past, a step moves through history and leaves the board alone.
        Shortcut::Step => actions.push(match board.viewport.moment {
            Some(seq) => BoardAction::GoTo(Some(board.moment_after(seq).unwrap_or(seq))),
            None => BoardAction::Send(Command::Step(Step::new())),
        }),
        Shortcut::StepBack => actions.push(match board.viewport.moment {
            Some(seq) => BoardAction::GoTo(Some(board.moment_before(seq).unwrap_or(seq))),
            None => BoardAction::Send(Command::StepBack(Step::new())),
        }),
        Shortcut::StepBy => actions.push(Dialog::Step { is_to_generation: false, typed: String::new() }),
        Shortcut::GoToGeneration => {
            actions.push(Dialog::Step { is_to_generation: true, typed: String::new() })
        }
        Shortcut::Faster => {
            let faster = speeds.find(|speed| *speed > coming_speed);
            actions.push(BoardAction::SetSpeed(faster.map_or(Speed::Max, Speed::PerSecond)));
        }
        Shortcut::Slower => {
            let slower = speeds.rfind(|speed| *speed < coming_speed);
            actions.push(BoardAction::SetSpeed(Speed::PerSecond(slower.unwrap_or(SPEEDS[0]))));
        }
        Shortcut::Clear => actions.push(BoardAction::SendForEveryone {
            question: "Clear the board?".into(),
            verb: "Clear",
            command: Command::Clear,
        }),
        Shortcut::NewGame => actions.push(Dialog::NewGame),
        Shortcut::TryAgain => actions.push(BoardAction::Send(Command::Reset)),
        Shortcut::Use(tool)
            if tools.tool == tool
                && in_hand.is_none()
                && (tool == Tool::Eraser || tool.is_for_building()) =>
        {
            actions.push(ToolAction::Use(Tool::Draw))
        }
        Shortcut::Use(tool) => actions.push(ToolAction::Use(tool)),
        Shortcut::BiggerBrush => {
            let bigger = BRUSHES.into_iter().find(|brush| *brush > tools.brush);
            actions.push(ToolAction::SetBrush(bigger.unwrap_or(MAX_BRUSH)));
        }
        Shortcut::SmallerBrush => {
            let smaller = BRUSHES.into_iter().rfind(|brush| *brush < tools.brush);
            actions.push(ToolAction::SetBrush(smaller.unwrap_or(1)));
        }
        Shortcut::NextState | Shortcut::PreviousState => {
            let last = board.rule().map_or(1, |rule| rule.last_state());
            let next = if shortcut == Shortcut::NextState {
                tools.state % last + 1
            } else {
                Some(tools.state - 1).filter(|state| *state > 0).unwrap_or(last)
            };
            actions.push(ToolAction::SetState(next));
        }
        Shortcut::ChooseRule => actions.push(Dialog::Rule(RuleForm::new(&board.settings.rule))),
        Shortcut::Undo if editor.holds_selection() => actions.push(ToolAction::Cancel),
        Shortcut::Undo => actions.push(BoardAction::Undo),
        Shortcut::Redo => actions.push(BoardAction::Redo),
        Shortcut::SelectAll if is_endless => actions.push(BoardAction::Measure(BoundsUse::Select)),
        Shortcut::SelectAll => actions.push(ToolAction::Select(Some(board.space().rect()))),
        Shortcut::Deselect => actions.push(ToolAction::Select(None)),
        Shortcut::Cut => actions.push(BoardAction::ReadSelection(selection, SelectionUse::Cut)),
        Shortcut::Copy => match in_hand {
            Some(stamp) => actions.push(ClipboardAction::CopyCells { stamp, then_clear: None }),
            None => actions.push(BoardAction::ReadSelection(selection, SelectionUse::Copy)),
        },
        Shortcut::Paste => actions.push(ClipboardAction::Paste),
        Shortcut::Delete => {
            let fill = Fill::new(area_of(selection), 0.0).erase_annotations(true);
            actions.push(BoardAction::Send(Command::Fill(fill)));
        }
        Shortcut::Fill => {
            let mut fill = Fill::new(area_of(selection), editor.density);
            fill.symmetry = (editor.symmetry != SoupSymmetry::NONE).then(|| editor.symmetry.to_string());
            actions.push(BoardAction::Send(Command::Fill(fill)));
        }
        Shortcut::Turn(turn) => actions.push(adjust(Adjustment::Turn(turn))),
        Shortcut::Nudge(dx, dy) => actions.push(adjust(Adjustment::Nudge(dx, dy))),
        Shortcut::Phase(way) => actions.push(adjust(Adjustment::Phase(way))),
        Shortcut::Drop => actions.push(ToolAction::Drop { keep_in_hand: false }),
        Shortcut::NextMode => actions.push(ToolAction::NextMode),
        Shortcut::Snapping => actions.push(Preference::Snapping(!preferences.snapping)),
        Shortcut::StepForecast(way) => {
            let length = preferences.forecast_length;
            let step =
                (i64::from(editor.forecast_step(length)) - 1 + i64::from(way)).rem_euclid(length.into());
            actions.push(ToolAction::ShowForecast(Some(step as u32 + 1)));
            actions.push(Preference::Forecast(true));
        }
        Shortcut::ForecastLength => {
            let longer = FORECAST_LENGTHS.into_iter().find(|length| *length > preferences.forecast_length);
            actions.push(Preference::ForecastLength(longer.unwrap_or(FORECAST_LENGTHS[0])));
            actions.push(ToolAction::ShowForecast(None));
            actions.push(Preference::Forecast(true));
        }
        Shortcut::GoToCell => actions.push(Dialog::GoToCell { typed: String::new() }),
        Shortcut::Envelope => actions.push(LayoutAction::ShowEnvelope(!layout.shows_envelope)),
        Shortcut::About => {
            let about = &board.shown_writing().about;
            let [name, author] = [&about.name, &about.author].map(|text| text.clone().unwrap_or_default());
            actions.push(Dialog::About { name, author, comments: about.comments.join("\n") });
        }
        Shortcut::Commands => actions.push(Dialog::Commands { typed: String::new(), chosen: 0 }),
        Shortcut::Identify => {
            actions.push(LayoutAction::ShowPanel(Some(Panel::Census)));
            actions.push(BoardAction::Census(Some(selection)));
        }
        Shortcut::KeepStamp => match in_hand {
            Some(stamp) => actions.push(Dialog::KeepStamp { name: stamp.name().into(), stamp }),
            None => actions.push(BoardAction::ReadSelection(selection, SelectionUse::KeepAsStamp)),
        },
        Shortcut::Cancel => cancel(state, actions),
        Shortcut::ZoomIn => actions.push(CameraAction::Zoom(2.0)),
        Shortcut::ZoomOut => actions.push(CameraAction::Zoom(-2.0)),
        Shortcut::Fit => {
            actions.push(Preference::CellSize(None));
            // A second press steps back from a speck to its board.
            if editor.framing.fits_pattern() && !is_endless {
                actions.push(CameraAction::FitBoard);
            } else {
                actions.push(BoardAction::Measure(BoundsUse::Fit));
            }
        }
        Shortcut::AutoFit if editor.framing.is_auto_fitting() => actions.push(CameraAction::HoldStill),
        Shortcut::AutoFit => actions.push(CameraAction::AutoFit),
        Shortcut::Track if tools.selection.is_none() => actions.push(CameraAction::HoldStill),
        Shortcut::Track => actions.push(BoardAction::Track(selection)),
        Shortcut::FitSelection => actions.push(CameraAction::Fit(selection)),
        Shortcut::Pan(dx, dy) => {
            actions.push(CameraAction::Pan([dx, dy].map(|way| -f64::from(way) * PAN_PIXELS)))
        }
        Shortcut::Grid => actions.push(Preference::Grid(!preferences.grid)),
        Shortcut::Colours => actions.push(Preference::OwnerColours(!preferences.owner_colours)),
        Shortcut::Forecast => actions.push(Preference::Forecast(!preferences.forecast)),
        Shortcut::Mute => actions.push(Preference::Muted(!preferences.muted)),
        Shortcut::Show(panel) if layout.panel == Some(panel) => actions.push(LayoutAction::ShowPanel(None)),
        Shortcut::Show(panel) => show(panel, board, actions),
        Shortcut::Timeline => {
            actions.push(LayoutAction::ShowTimeline(!layout.shows_timeline));
            actions.push(BoardAction::GoTo(None));
        }
        Shortcut::Chat => {
            actions.push(LayoutAction::ShowPanel(Some(Panel::People)));
            actions.push(FormAction::FocusPanel);
        }
        Shortcut::Point => {
            let camera = editor.camera();
            let cell = camera.cell_at(editor.pointer.at.unwrap_or(camera.middle()));
            let (x, y) = nearest_in(editable(board.space()), cell);
            actions.push(BoardAction::Send(Command::Point(Point::new(x, y))));
        }
        Shortcut::Bring => {
            actions.push(BoardAction::Send(Command::Bring(area_of(editor.framing.shared_view()))));
            actions.info("Everyone follows your view now, until they move their own.");
        }
        Shortcut::GuestsWatch => {
            actions.push(BoardAction::configure(Configure::new().guests_watch(!board.settings.guests_watch)))
        }
        Shortcut::Lock => actions.push(Dialog::Lock { area: selection, players: Vec::new() }),
        Shortcut::NameMoment => {
            actions.push(Dialog::NameMoment { name: String::new(), seq: board.shown_cells().seq() })
        }
        Shortcut::Lobby => {
            actions.push(Dialog::Lobby);
            actions.push(LobbyAction::List(state.link.server()));
        }
        Shortcut::Open => actions.push(FileAction::OfferOpen),
        Shortcut::OpenClipboard => actions.push(ClipboardAction::Open),
        Shortcut::NextTab(way) => {
            let next = state.tabs.current as i64 + i64::from(way);
            actions.push(TabAction::Show(next.rem_euclid(state.tabs.tabs.len().max(1) as i64) as usize))
        }
        Shortcut::CloseTab => actions.push(TabAction::Close(state.tabs.current)),
        Shortcut::Save => actions.push(FileAction::OfferExport(ExportKind::PATTERNS[0])),
        Shortcut::Export => actions.push(FileAction::OfferExport(ExportKind::Png)),
        Shortcut::Help if matches!(dialog, Some(Dialog::Help)) => actions.push(FormAction::CloseDialog),
        Shortcut::Help => actions.push(Dialog::Help),
    }
}

/// Opens a panel, and fetches what it shows.
pub(super) fn show(panel: Panel, board: &BoardState, actions: &mut Actions) {
    actions.push(LayoutAction::ShowPanel(Some(panel)));
    match panel {
        Panel::Census if !board.is_in_past() => actions.push(BoardAction::Census(None)),
        Panel::Records => actions.push(BoardAction::Refresh(Command::Records)),
        Panel::People | Panel::Lead => actions.push(BoardAction::Refresh(Command::Players)),
        Panel::Share => {
            actions.push(NetworkAction::Refresh);
            if board.has_role(Role::Host) {
                actions.push(BoardAction::Refresh(Command::Invites));
            }
        }
        Panel::Patterns => {
            actions.push(ProfileAction::ReloadStamps);
            actions.push(FormAction::FocusPanel);
        }
        _ => {}
    }
}

/// Esc undoes one layer of what is going on.
fn cancel(ScreenState { board, editor, layout, .. }: ScreenState<'_>, actions: &mut Actions) {
    if editor.tools.holds_something() {
        actions.push(ToolAction::Cancel);
    } else if board.is_in_past() {
        actions.push(BoardAction::GoTo(None));
    } else if editor.framing.is_tracking() || editor.framing.followed_player().is_some() {
        actions.push(CameraAction::HoldStill);
    } else if layout.panel.is_some() {
        actions.push(LayoutAction::ShowPanel(None));
    } else {
        actions.push(LayoutAction::ShowTimeline(false));
    }
}
