//! Which panels are open.

use crate::action::LayoutAction;
use crate::shortcut::Panel;

#[derive(Default)]
pub(crate) struct Layout {
    panel: Option<Panel>,
    shows_timeline: bool,
    shows_envelope: bool,
    dismissed_ending: Option<u64>,
    shares_place: bool,
}

impl Layout {
    pub(crate) fn panel(&self) -> Option<Panel> {
        self.panel
    }

    pub(crate) fn shows_timeline(&self) -> bool {
        self.shows_timeline
    }

    pub(crate) fn shows_envelope(&self) -> bool {
        self.shows_envelope
    }

    pub(crate) fn shares_place(&self) -> bool {
        self.shares_place
    }

    /// Whether the card of the ending with this `seq` was closed.
    pub(crate) fn is_dismissed(&self, seq: u64) -> bool {
        self.dismissed_ending == Some(seq)
    }

    pub(crate) fn perform(&mut self, action: LayoutAction) {
        match action {
            LayoutAction::ShowPanel(panel) => self.panel = panel,
            LayoutAction::ShowTimeline(is_shown) => self.shows_timeline = is_shown,
            LayoutAction::ShowEnvelope(is_shown) => self.shows_envelope = is_shown,
            LayoutAction::DismissEnding(seq) => self.dismissed_ending = Some(seq),
            LayoutAction::SharePlace(is_on) => self.shares_place = is_on,
            LayoutAction::CloseWelcome { .. } => {}
        }
    }

    pub(crate) fn leave_board(&mut self) {
        self.dismissed_ending = None;
    }
}
