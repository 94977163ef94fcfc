//! What can be opened as a board: a file, a paste or a game.

use std::sync::Arc;

use lifeboard_protocol::command::{Configure, MAX_TITLE_CHARS, NewGame};
use lifeboard_protocol::http::NewBoard;
use lifeboard_protocol::matches::MatchGame;
use lifeboard_protocol::{Access, Ack, Command, Edges, Preset};

use super::pattern_file::PatternFile;
use crate::net::{Api, ApiError, BoardLink};
use crate::text::words;

#[derive(Clone)]
pub(crate) enum Document {
    File(Arc<PatternFile>),
    Game(NewGame),
    /// It is started by the player's own session, so that they take a seat.
    Match {
        game: MatchGame,
        with_bot: bool,
    },
}

/// A document that has become a board.
pub(crate) struct NewDocument {
    pub(crate) document: Document,
    /// With a host's token.
    pub(crate) link: BoardLink,
    pub(crate) title: Option<String>,
    /// Its moment, once it was all there.
    pub(crate) seq: u64,
    /// What was odd about the file.
    pub(crate) warnings: Vec<String>,
}

impl From<PatternFile> for Document {
    fn from(file: PatternFile) -> Self {
        Self::File(Arc::new(file))
    }
}

impl Document {
    pub(crate) fn title(&self) -> String {
        let title = match self {
            Self::File(file) => file.title().replace(char::is_control, " "),
            Self::Game(game) => words::capitalised(game.preset),
            Self::Match { game, .. } => words::capitalised(game),
        };
        words::shortened(title.trim(), MAX_TITLE_CHARS)
    }

    pub(crate) fn file(&self) -> Option<&Arc<PatternFile>> {
        if let Self::File(file) = self { Some(file) } else { None }
    }

    pub(crate) fn is_archive(&self) -> bool {
        self.file().is_some_and(|file| file.is_archive())
    }

    /// Makes a board of it on the link's server. If that fails, none is left behind.
    pub(crate) fn make_board(self, server: &BoardLink, is_private: bool) -> Result<NewDocument, ApiError> {
        let (mut link, mut wanted) = (server.for_new_board(&self.title()), NewBoard::default());
        wanted.settings.access = is_private.then_some(Access::Private);
        let table =
            self.file().and_then(|file| file.as_rule()?.ok()?.table().map(|table| table.text().to_owned()));
        let created = match &self {
            Self::File(file) if file.is_archive() => {
                Api::new(&link).create_from(&file.bytes, &wanted.settings)?
            }
            Self::Game(game) => {
                (wanted.preset, wanted.settings.edges) = (Some(game.preset), game.edges);
                Api::new(&link).create(&wanted)?
            }
            _ => Api::new(&link).create(&wanted)?,
        };
        link.token = Some(created.token);
        let api = Api::new(&link);
        let filled = match (self.file().filter(|file| !file.is_archive()), table) {
            (_, Some(table)) => {
                api.command(Command::Configure(Configure::new().rule_file(table).edges(Edges::Unbounded)))
            }
            (Some(file), None) => file.load(&link, None, true),
            (None, None) => api.command(Command::Sync),
        };
        let ack = filled.inspect_err(|_| drop(api.delete(true)))?;
        Ok(self.landed(link, created.settings.title, ack))
    }

    /// Gives the board its title, unless it has this one already.
    pub(crate) fn landed(self, link: BoardLink, title: Option<String>, ack: Ack) -> NewDocument {
        // A file's name may hold what no title can, and the board then goes by its own name.
        let retitle = |title: &String| {
            Api::new(&link).command(Command::Configure(Configure::new().title(title.clone()))).is_ok()
        };
        let title = title.or_else(|| Some(self.title()).filter(retitle));
        NewDocument { document: self, link, title, seq: ack.seq, warnings: ack.warnings.unwrap_or_default() }
    }

    /// Whether its board starts with nothing to fit the view to.
    pub(crate) fn is_blank(&self) -> bool {
        matches!(self, Self::Game(game) if [Preset::Sandbox, Preset::Plane].contains(&game.preset) || game.edges.is_some())
    }
}
