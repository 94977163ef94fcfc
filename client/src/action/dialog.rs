//! The dialogs that can be asked for.

use std::path::PathBuf;

use lifeboard_engine::{Rect, RuleFamily};
use lifeboard_protocol::PlayerId;
use lifeboard_protocol::command::Revert;
use lifeboard_protocol::reply::RevertPreview;

use super::Action;
use crate::files::{Document, Export};
use crate::net::ApiError;
use crate::tools::Stamp;

/// With what is being typed or chosen in it.
pub(crate) enum Dialog {
    Help,
    NewGame,
    Lobby,
    /// A relative path starts from the folder.
    Open {
        folder: PathBuf,
        path: String,
    },
    Commands {
        typed: String,
        chosen: usize,
    },
    GoToCell {
        typed: String,
    },
    Label {
        cell: (i64, i64),
        text: String,
    },
    /// The comments are one text.
    About {
        name: String,
        author: String,
        comments: String,
    },
    Step {
        is_to_generation: bool,
        typed: String,
    },
    Export(Export),
    KeepStamp {
        name: String,
        stamp: Stamp,
    },
    /// For whom to open it, on a board that others use.
    Audience(Document),
    AnotherGroup {
        title: String,
        /// With none, the board from before the guests.
        seq: Option<u64>,
    },
    Revert(RevertForm),
    Lock {
        area: Rect,
        players: Vec<PlayerId>,
    },
    NameMoment {
        name: String,
        seq: u64,
    },
    Grow {
        size: [u32; 2],
    },
    Rule(RuleForm),
    Confirm {
        title: String,
        detail: String,
        verb: &'static str,
        action: Box<Action>,
    },
}

#[derive(Default)]
pub(crate) struct RevertForm {
    pub(crate) player: Option<PlayerId>,
    pub(crate) since: Option<u64>,
    /// The choice that a preview was last asked for.
    pub(crate) previewed: Option<Revert>,
    pub(crate) preview: Option<Box<Result<RevertPreview, ApiError>>>,
}

pub(crate) struct RuleForm {
    pub(crate) family: RuleFamily,
    pub(crate) typed: String,
}

impl RuleForm {
    /// Open at the board's own rule.
    pub(crate) fn new(rule: &str) -> Self {
        let has_it = |family: &&RuleFamily| family.rules().iter().any(|named| named.spelling == rule);
        Self {
            family: *RuleFamily::ALL.iter().find(has_it).unwrap_or(&RuleFamily::LifeLike),
            typed: rule.into(),
        }
    }
}

impl Dialog {
    pub(crate) fn revert(player: Option<PlayerId>, since: Option<u64>) -> Self {
        Self::Revert(RevertForm { player, since, ..RevertForm::default() })
    }

    pub(crate) fn confirm(
        title: impl Into<String>,
        detail: impl Into<String>,
        verb: &'static str,
        action: impl Into<Action>,
    ) -> Self {
        Self::Confirm { title: title.into(), detail: detail.into(), verb, action: Box::new(action.into()) }
    }
}
