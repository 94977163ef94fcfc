//! The settings that an edit may change beside the physics, journalled so that undo can put them back.

use lifeboard_protocol::{Area, OnEnd, Scale, Settings, Speed, Theme};
use serde::{Deserialize, Serialize};

/// How a board is played, shown and heard. `access` is not here: an editor's undo must never change it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PlaySettings {
    speed: Speed,
    running: bool,
    on_end: OnEnd,
    sequencer: Option<Area>,
    scale: Scale,
    theme: Theme,
}

impl PlaySettings {
    pub(crate) fn of(settings: &Settings) -> Self {
        let Settings { speed, running, on_end, sequencer, scale, theme, .. } = *settings;
        Self { speed, running, on_end, sequencer, scale, theme }
    }

    /// With the usual ones for the rest.
    pub(crate) fn to_settings(&self) -> Settings {
        let Self { speed, running, on_end, sequencer, scale, theme } = *self;
        Settings { speed, running, on_end, sequencer, scale, theme, ..Settings::default() }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct PlayChange {
    pub before: PlaySettings,
    pub after: PlaySettings,
}

impl PlayChange {
    /// Puts back those that nobody has changed since. A board that comes back whole also runs or rests as it did.
    pub(crate) fn undo(&self, settings: &mut Settings, is_whole: bool) {
        fn put_back<T: Copy + PartialEq>(now: &mut T, before: T, after: T) {
            if *now == after {
                *now = before;
            }
        }
        let Self { before, after } = self;
        put_back(&mut settings.speed, before.speed, after.speed);
        put_back(&mut settings.on_end, before.on_end, after.on_end);
        put_back(&mut settings.sequencer, before.sequencer, after.sequencer);
        put_back(&mut settings.scale, before.scale, after.scale);
        put_back(&mut settings.theme, before.theme, after.theme);
        if is_whole || settings.running == after.running {
            settings.running = before.running;
        }
    }
}
