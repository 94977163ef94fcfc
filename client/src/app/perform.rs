//! What each action does.

use lifeboard_protocol::command::{Census, Configure, Point, Retry, Step};
use lifeboard_protocol::{Command, Role, Speed};

use super::{Action, App, Consent, Dialog, Export, ExportKind, Panel};
use crate::convert::to_area;
use crate::session::Asked;
use crate::tools::Tool;
use crate::tools::shapes::MAX_BRUSH;
use crate::words;

/// Generations a second. Above the last comes "max".
const SPEEDS: [f64; 16] =
    [0.1, 0.2, 0.5, 1.0, 2.0, 4.0, 6.0, 8.0, 10.0, 15.0, 30.0, 60.0, 120.0, 300.0, 1000.0, 10_000.0];
const BRUSHES: [i64; 9] = [1, 2, 3, 4, 6, 8, 12, 20, MAX_BRUSH];
const PAN_PIXELS: f64 = 80.0;

impl App {
    /// Why the board cannot be edited just now, if it cannot.
    pub(crate) fn edit_obstacle(&self) -> Option<&'static str> {
        if !self.session.is_online() {
            Some("There is no connection, so nothing can reach the board.")
        } else if !self.session.can_edit() {
            Some("You can only watch this board. A host can make you an editor.")
        } else {
            self.session
                .sight
                .moment
                .map(|_| "This is the past. Return to the present (Esc) to change the board.")
        }
    }

    /// As [`App::edit_obstacle`], but it tells the player.
    pub(super) fn may_edit(&mut self) -> bool {
        self.edit_obstacle().inspect(|obstacle| self.toasts.warning(obstacle)).is_none()
    }

    /// Why an action is not possible just now, if it is not.
    pub(crate) fn obstacle(&self, action: Action) -> Option<&'static str> {
        use Action::*;
        let no_selection = self.tools.selection.is_none().then_some("Select something first (S).");
        match action {
            Turn(_) | KeepStamp if self.tools.stamp.is_some() => None,
            Cut | Delete | Fill | Turn(_) => no_selection.or(self.edit_obstacle()),
            Copy | KeepStamp | FitSelection => no_selection,
            Identify if self.session.sight.moment.is_some() => Some("Only the present can be identified."),
            Identify => no_selection,
            Step | StepBack if self.session.sight.moment.is_some() => None,
            RunOrPause | Step | StepBack | Faster | Slower | Clear | NewGame | TryAgain | Undo | Redo
            | Open => self.edit_obstacle(),
            Save | Export | Point if !self.session.is_online() => self.edit_obstacle(),
            _ => None,
        }
    }

    pub(crate) fn perform(&mut self, action: Action) {
        if let Some(obstacle) = self.obstacle(action) {
            return self.toasts.warning(obstacle);
        }
        let (preferences, middle) = (&mut self.preferences.value, self.camera.middle());
        match action {
            Action::RunOrPause => self.session.set_running(!self.session.will_run()),
            Action::Step => self.step(1, Command::Step(Step::new())),
            Action::StepBack => self.step(-1, Command::StepBack(Step::new())),
            Action::Faster => {
                let now = self.session.coming_speed().per_second();
                self.session.set_speed(
                    SPEEDS.into_iter().find(|speed| *speed > now).map_or(Speed::Max, Speed::PerSecond),
                );
            }
            Action::Slower => {
                let now = self.session.coming_speed().per_second();
                self.session.set_speed(Speed::PerSecond(
                    SPEEDS.into_iter().rfind(|speed| *speed < now).unwrap_or(SPEEDS[0]),
                ));
            }
            Action::Clear => self.send_for_everyone("Clear the board?", "Clear", Command::Clear),
            Action::NewGame => self.dialog = Some(Dialog::NewGame),
            Action::TryAgain => self.session.send(Command::Retry(Retry::new())),
            Action::Use(tool) => {
                let toggles_back = tool == Tool::Eraser && self.tools.tool == tool;
                (self.tools.tool, self.tools.stamp) = (if toggles_back { Tool::Draw } else { tool }, None);
            }
            Action::BiggerBrush => {
                self.tools.brush =
                    BRUSHES.into_iter().find(|brush| *brush > self.tools.brush).unwrap_or(MAX_BRUSH);
            }
            Action::SmallerBrush => {
                self.tools.brush = BRUSHES.into_iter().rfind(|brush| *brush < self.tools.brush).unwrap_or(1);
            }
            Action::Undo => self.session.ask(Asked::Undo, Command::Undo),
            Action::Redo => self.session.ask(Asked::Redo, Command::Redo),
            Action::SelectAll => self.tools.selection = Some(self.shape().rect()),
            Action::Deselect => self.tools.selection = None,
            Action::Cut => self.copy_selection(true),
            Action::Copy => self.copy_selection(false),
            Action::Paste => self.paste(),
            Action::Delete => self.fill_selection(0.0),
            Action::Fill => self.fill_selection(self.density),
            Action::Turn(turn) => self.turn(turn),
            Action::Identify => self.take_census(true),
            Action::KeepStamp => self.offer_to_keep_stamp(),
            Action::Cancel => self.cancel(),
            Action::ZoomIn => self.camera.zoom(2.0, middle),
            Action::ZoomOut => self.camera.zoom(-2.0, middle),
            Action::Fit => {
                preferences.cell_size = None;
                self.camera.fit_board();
            }
            Action::FitSelection => self.tools.selection.into_iter().for_each(|area| self.camera.fit(area)),
            Action::Pan(dx, dy) => self.camera.pan([dx, dy].map(|way| -f64::from(way) * PAN_PIXELS)),
            Action::Grid => preferences.grid ^= true,
            Action::Colours => preferences.owner_colours ^= true,
            Action::Forecast => preferences.forecast ^= true,
            Action::Mute => preferences.muted ^= true,
            Action::Show(panel) if self.panel == Some(panel) => self.panel = None,
            Action::Show(panel) => self.show(panel),
            Action::Timeline => {
                self.shows_timeline ^= true;
                self.session.travel(None);
            }
            Action::Chat => (self.panel, self.wants_focus) = (Some(Panel::People), true),
            Action::Point => {
                let (x, y) = self.camera.cell_at(self.pointer.unwrap_or(middle));
                let board = self.shape().rect();
                self.session
                    .send(Command::Point(Point::new(x.clamp(0, board.w - 1), y.clamp(0, board.h - 1))));
            }
            Action::Lobby => self.open_lobby(),
            Action::Open => self.dialog = Some(Dialog::Open { path: String::new() }),
            Action::Save => self.offer_export(ExportKind::PATTERNS[0]),
            Action::Export => self.offer_export(ExportKind::Png),
            Action::Help if matches!(self.dialog, Some(Dialog::Help)) => self.dialog = None,
            Action::Help => self.dialog = Some(Dialog::Help),
        }
    }

    pub(crate) fn offer_export(&mut self, kind: ExportKind) {
        self.dialog = Some(Dialog::Export(Export::new(kind, &self.session.link.board, self.tools.selection)));
    }

    fn show(&mut self, panel: Panel) {
        self.panel = Some(panel);
        match panel {
            Panel::Census if self.session.sight.moment.is_none() => self.take_census(false),
            Panel::Records => self.session.ask(Asked::List, Command::Records),
            Panel::People => self.session.ask(Asked::List, Command::Players),
            Panel::Share if self.session.has_role(Role::Host) => {
                self.session.ask(Asked::List, Command::Invites)
            }
            Panel::Patterns => self.change_stamps(|_| {}),
            _ => {}
        }
    }

    /// In the past, a step moves through history and leaves the board alone.
    fn step(&mut self, way: i64, command: Command) {
        let Some(moment) = self.session.sight.moment else { return self.session.send(command) };
        let spans = self.session.timeline.iter().flat_map(|timeline| &timeline.spans);
        let next = if way > 0 {
            spans.filter(|[_, last]| *last > moment).map(|[first, _]| (moment + 1).max(*first)).min()
        } else {
            spans.filter(|[first, _]| *first < moment).map(|[_, last]| (moment - 1).min(*last)).max()
        };
        self.session.travel(next.or(Some(moment)));
    }

    /// Esc undoes one layer of what is going on.
    fn cancel(&mut self) {
        if self.tools.cancel() {
            return;
        }
        if self.session.sight.moment.is_some() {
            self.session.travel(None);
        } else if self.panel.take().is_none() {
            self.dismissed_ending = self.session.ending.as_ref().map(|ended| ended.seq);
            self.shows_timeline = false;
        }
    }

    pub(crate) fn take_census(&mut self, of_selection: bool) {
        self.panel = Some(Panel::Census);
        if !self.session.is_awaiting(|asked| matches!(asked, Asked::Census { .. })) {
            let mut census = Census::new();
            census.area = self.tools.selection.filter(|_| of_selection).map(to_area);
            self.session.ask(Asked::Census { of_selection }, Command::Census(census));
        }
    }

    pub(crate) fn configure(&mut self, change: Configure) {
        self.session.send(Command::Configure(change));
    }

    /// How many others would be affected by a change, in words, if any would.
    pub(crate) fn company(&self) -> Option<String> {
        let others = u64::from(self.session.crowd.count.saturating_sub(1));
        let verb = if others == 1 { "is" } else { "are" };
        (others > 0).then(|| format!("{} {verb} on this board.", words::count(others, "other player")))
    }

    /// Sends a command that replaces the whole board, asking first if others are on it.
    pub(crate) fn send_for_everyone(&mut self, title: &str, verb: &'static str, command: Command) {
        match self.company() {
            Some(company) => {
                let detail = format!("{company} It changes for everyone, and Undo brings it back.");
                self.dialog = Some(Dialog::Confirm {
                    title: title.into(),
                    detail,
                    verb,
                    consent: Consent::Send(command),
                });
            }
            None => self.consent(Consent::Send(command)),
        }
    }

    pub(crate) fn consent(&mut self, consent: Consent) {
        match consent {
            Consent::Send(command @ Command::Revoke(_)) => {
                self.session.send(command);
                self.session.ask(Asked::List, Command::Invites);
                self.invitation = None;
            }
            Consent::Send(command) => {
                self.session.travel(None);
                self.session.send(command);
            }
            Consent::OpenLarger(file) => self.open(file, true),
            Consent::Delete(link) => self.delete_board(link),
        }
    }
}
