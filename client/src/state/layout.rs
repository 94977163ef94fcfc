//! Which panels are open.

use crate::action::LayoutAction;
use crate::shortcut::Panel;

#[derive(Default)]
pub(crate) struct Layout {
    pub(crate) panel: Option<Panel>,
    pub(crate) shows_timeline: bool,
    pub(crate) shows_envelope: bool,
    pub(crate) shares_place: bool,
}

impl Layout {
    pub(crate) fn perform(&mut self, action: LayoutAction) {
        match action {
            LayoutAction::ShowPanel(panel) => self.panel = panel,
            LayoutAction::ShowTimeline(is_shown) => self.shows_timeline = is_shown,
            LayoutAction::ShowEnvelope(is_shown) => self.shows_envelope = is_shown,
            LayoutAction::SharePlace(is_on) => self.shares_place = is_on,
            LayoutAction::CloseWelcome { .. } => {}
        }
    }
}
