//! What is being typed, in the fields that the app also fills in.

use crate::action::{Actions, Dialog, FormAction};
use crate::files::Export;

/// The one thing that the interface changes for itself.
#[derive(Default)]
pub(crate) struct Forms {
    pub(crate) dialog: Option<Dialog>,
    /// In the field that corrects a board's address.
    pub(crate) address: String,
    pub(crate) lobby_address: String,
    /// Until the side panel's field has taken the focus.
    pub(crate) wants_panel_focus: bool,
}

impl Forms {
    pub(crate) fn perform(&mut self, action: FormAction, actions: &mut Actions) {
        match action {
            FormAction::CloseDialog => self.dialog = None,
            FormAction::Confirm => {
                if let Some(Dialog::Confirm { action, .. }) = self.dialog.take() {
                    actions.push(*action);
                }
            }
            FormAction::ChosePath(choice) => match (choice, &mut self.dialog) {
                (Some(choice), Some(Dialog::Open { path, .. } | Dialog::Export(Export { path, .. }))) => {
                    *path = choice
                }
                // A desktop with no file chooser answers just as Cancel does.
                (None, Some(_)) => actions.info("No file was chosen. You can also type its path."),
                _ => {}
            },
            FormAction::FocusPanel => self.wants_panel_focus = true,
            FormAction::Previewed(revert, preview) => {
                if let Some(Dialog::Revert(form)) = &mut self.dialog
                    && form.previewed == Some(revert)
                {
                    form.preview = Some(preview);
                }
            }
        }
    }
}
