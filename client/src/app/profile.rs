//! The player's preferences and stamps, and when they are saved.

use std::path::Path;
use std::time::Duration;

use lifeboard_protocol::convert::rule_of;
use lifeboard_protocol::{Settings, Theme};

use crate::action::{Actions, LayoutAction, ProfileAction, ToolAction};
use crate::redraw::Redraw;
use crate::shortcut::Panel;
use crate::store::{OwnStamp, Preference, Preferences, Stamps, StoreError, Stored};
use crate::tools::Stamp;
use crate::view::Palette;

const SAVE_DELAY: Duration = Duration::from_millis(400);

pub(super) struct Profile {
    preferences: Stored<Preferences>,
    stamps: Stored<Stamps>,
    pub(crate) palette: Palette,
    /// A size that was typed, until the window has taken it.
    wanted_window_size: Option<[u32; 2]>,
}

impl Profile {
    pub(super) fn open(folder: Option<&Path>, problems: &mut Vec<StoreError>) -> Self {
        let file = |name| folder.map(|folder| folder.join(name));
        let mut preferences = Stored::<Preferences>::open(file("preferences.json"), problems);
        preferences.value.tidy();
        Self {
            preferences,
            stamps: Stored::open(file("stamps.json"), problems),
            palette: Palette::new(Theme::default().into()),
            wanted_window_size: None,
        }
    }

    pub(super) fn preferences(&self) -> &Preferences {
        &self.preferences.value
    }

    pub(super) fn stamps(&self) -> &[OwnStamp] {
        &self.stamps.value.stamps
    }

    pub(super) fn take_wanted_window_size(&mut self) -> Option<[u32; 2]> {
        self.wanted_window_size.take()
    }

    pub(super) fn prefer(&mut self, preference: Preference) {
        self.preferences.value.set(preference);
    }

    /// The player's own colours win over the board's theme.
    pub(super) fn follow_theme(&mut self, theme: Theme) {
        let colours = self.preferences().colours.unwrap_or(theme.into());
        if colours != self.palette.colours() {
            self.palette = Palette::new(colours);
        }
    }

    pub(super) fn perform(&mut self, action: ProfileAction, settings: &Settings, actions: &mut Actions) {
        match action {
            ProfileAction::ResizeWindow(size) => {
                self.prefer(Preference::WindowSize(size));
                self.wanted_window_size = Some(size);
            }
            ProfileAction::KeepStamp { name, stamp } => self.keep_stamp(name, &stamp, settings, actions),
            ProfileAction::PickUpStamp(stamp) => match stamp.pattern() {
                Ok(pattern) => actions.push(ToolAction::PickUp {
                    stamp: Stamp::of(&pattern).named(&stamp.name),
                    made_for: Some(pattern.rule),
                }),
                Err(error) => actions.problem(format!("That stamp is damaged: {error}")),
            },
            ProfileAction::DeleteStamp(stamp) => {
                self.change_stamps(|stamps| stamps.retain(|kept| *kept != stamp), actions)
            }
            ProfileAction::ReloadStamps => self.change_stamps(|_| {}, actions),
        }
    }

    fn keep_stamp(&mut self, name: String, stamp: &Stamp, settings: &Settings, actions: &mut Actions) {
        let rule = match rule_of(settings) {
            Ok(rule) => rule,
            Err(unsupported) => return actions.problem(unsupported),
        };
        match stamp.to_rle(&rule, Stamps::MAX_RLE_BYTES) {
            Ok(_) if self.stamps().len() >= Stamps::MAX_COUNT => {
                actions.problem(format!("You have {} stamps already. Delete one first.", Stamps::MAX_COUNT));
            }
            Ok(rle) => {
                self.change_stamps(|stamps| stamps.insert(0, OwnStamp { name, rle }), actions);
                actions.push(LayoutAction::ShowPanel(Some(Panel::Patterns)));
            }
            Err(error) => {
                actions.problem(format!("That is too large for a stamp ({error}). Save it as a file."))
            }
        }
    }

    /// Reads the stamps again first, since another window may have changed them.
    fn change_stamps(&mut self, change: impl FnOnce(&mut Vec<OwnStamp>), actions: &mut Actions) {
        let mut problems = Vec::new();
        self.stamps.refresh(&mut problems);
        change(&mut self.stamps.value.stamps);
        problems.extend(self.stamps.save().err());
        for problem in problems {
            actions.problem(problem);
        }
    }

    /// Call in each frame.
    pub(super) fn save_when_due(&mut self, redraw: &Redraw) -> Result<(), StoreError> {
        self.preferences.save_after(SAVE_DELAY, redraw)
    }
}

impl Drop for Profile {
    fn drop(&mut self) {
        if let Err(problem) = self.preferences.save() {
            eprintln!("lifeboard: {problem}");
        }
    }
}
