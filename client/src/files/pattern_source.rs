//! Whole patterns travel over HTTP, which takes far more than one message can hold.

use lifeboard_engine::pattern::{self, Format, Pattern, PatternError};
use lifeboard_engine::{Annotations, Cells, Grid, NOBODY, Rect, Rule, Space, Walls};
use lifeboard_protocol::building::PasteMode;
use lifeboard_protocol::command::AnnotationsOf;
use lifeboard_protocol::convert::{Unsupported, rule_of, space_and_rule};
use lifeboard_protocol::http::Owners;
use lifeboard_protocol::{Command, Settings};
use ureq::http::Method;

use super::last_seen::LastSeen;
use super::pattern_file::MAX_TILES;
use crate::convert::{read_cells, to_rle, viewable};
use crate::net::{Api, ApiError, BoardLink, area_query};
use crate::writing::Writing;

#[derive(Debug, thiserror::Error)]
pub(crate) enum TransferError {
    #[error(transparent)]
    Api(#[from] ApiError),
    #[error(transparent)]
    Pattern(#[from] PatternError),
    #[error(transparent)]
    Unsupported(#[from] Unsupported),
}

/// A moment of a board, in a form that another thread can fetch cells from.
pub(crate) struct PatternSource {
    pub(crate) link: BoardLink,
    /// The player's.
    pub(crate) key: Option<String>,
    /// `None` for the present.
    pub(crate) seq: Option<u64>,
    pub(crate) settings: Settings,
    /// It stands in for the server.
    pub(crate) last_seen: Option<LastSeen>,
}

impl PatternSource {
    fn call(
        &self,
        method: Method,
        query: Vec<(&str, String)>,
        body: &[u8],
    ) -> Result<Vec<u8>, TransferError> {
        let route = ["boards", &self.link.board, "pattern"];
        Ok(Api::new(&self.link).with_key(self.key.clone()).bytes(method, &route, &query, body)?)
    }

    /// The board, or a part of it, as a file. The server writes it, so any rule and edges will do.
    pub(super) fn file(
        &self,
        format: Format,
        area: Option<Rect>,
        has_bounds: bool,
        has_marks: bool,
    ) -> Result<Vec<u8>, TransferError> {
        if let Some(seen) = &self.last_seen {
            let has_marks = has_marks && format == Format::Rle;
            let pattern = seen.pattern(self.space_and_rule()?, area, has_bounds, has_marks);
            return Ok(pattern::write(&pattern, format, pattern::MAX_BYTES)?.into());
        }
        let name = if format == Format::Life106 { "life106" } else { format.extension() };
        let mut query = vec![("format", name.to_owned())];
        query.extend((!has_bounds).then(|| ("bounds", "false".into())));
        query.extend((has_marks && format == Format::Rle).then(|| ("marks", "true".into())));
        query.extend(self.query_for(area));
        self.call(Method::GET, query, &[])
    }

    /// It names the moment, and the area.
    fn query_for(&self, area: Option<Rect>) -> Vec<(&'static str, String)> {
        let moment = self.seq.map(|seq| ("seq", seq.to_string()));
        area_query(area).into_iter().chain(moment).collect()
    }

    fn get(&self, route: &str, query: &[(&str, String)]) -> Result<Vec<u8>, TransferError> {
        let route = ["boards", &self.link.board, route];
        Ok(Api::new(&self.link).with_key(self.key.clone()).bytes(Method::GET, &route, query, &[])?)
    }

    /// The server is asked for a table that is not at hand.
    pub(crate) fn rule(&self) -> Result<Rule, TransferError> {
        match rule_of(&self.settings) {
            Err(Unsupported::Table(_)) if self.last_seen.is_none() => {
                let file = self.get("rule", &self.query_for(None))?;
                Ok(Rule::from_file(&pattern::to_text(&file)).map_err(PatternError::from)?)
            }
            rule => Ok(rule?),
        }
    }

    fn space_and_rule(&self) -> Result<(Space, Rule), TransferError> {
        let _held = self.rule()?;
        Ok(space_and_rule(&self.settings)?)
    }

    pub(super) fn plots(&self) -> Result<Vec<u8>, TransferError> {
        self.get("plots.zip", &[])
    }

    pub(super) fn archive(&self) -> Result<Vec<u8>, TransferError> {
        self.get("archive", &[])
    }

    pub(super) fn page(&self, area: Option<Rect>) -> Result<Vec<u8>, TransferError> {
        self.get("page.html", &self.query_for(area))
    }

    /// Its marks and labels.
    pub(super) fn annotations(&self) -> Result<Annotations, TransferError> {
        if let Some(seen) = &self.last_seen {
            return Ok(seen.annotations.clone());
        }
        let command = Command::Annotations(AnnotationsOf { seq: self.seq });
        let ack = Api::new(&self.link).with_key(self.key.clone()).command(command)?;
        Ok(ack.annotations.map(|told| Writing::from(told).annotations).unwrap_or_default())
    }

    /// With its cells in board coordinates.
    pub(super) fn pattern(&self, area: Option<Rect>) -> Result<Pattern, TransferError> {
        let (space, _) = self.space_and_rule()?;
        let mut pattern = read_cells(&self.file(Format::Rle, area, true, false)?, MAX_TILES, &Rule::LIFE)?;
        let (x, y) = space.centre();
        (pattern.cells, pattern.annotations) =
            (pattern.cells.translated(x, y), pattern.annotations.translated(x, y));
        Ok(pattern)
    }

    pub(crate) fn cells(&self, area: Option<Rect>) -> Result<Cells, TransferError> {
        Ok(self.pattern(area)?.cells)
    }

    /// A copy to step on this computer, which is right inside `area` for so many generations.
    ///
    /// A plane may be too vast to copy whole, so only what can reach the area in that time is fetched.
    pub(super) fn grid_and_generation(
        &self,
        area: Option<Rect>,
        generations: u32,
    ) -> Result<(Grid, u64), TransferError> {
        let (space, rule) = self.space_and_rule()?;
        let cone =
            area.map(|area| area.grown(i64::from(generations) * rule.range()).intersection(viewable(space)));
        let pattern = self.pattern(cone.filter(|_| space.is_endless()))?;
        let generation = pattern.generation.unwrap_or(0);
        let mut grid = Grid::new(space, &rule.at(generation));
        grid.set_walls(Walls::new(&pattern.annotations.walls(), space, &rule));
        grid.paint(&pattern.cells, NOBODY);
        Ok((grid, generation))
    }

    /// A copy of the whole board, with its cells' owners.
    pub(super) fn owned_grid(&self) -> Result<Grid, TransferError> {
        let (space, rule) = self.space_and_rule()?;
        if let Some(seen) = &self.last_seen {
            return Ok(seen.owned_grid(space, &rule));
        }
        let query = self.query_for(None);
        let owners: Owners = Api::new(&self.link).with_key(self.key.clone()).json(
            Method::GET,
            &["boards", &self.link.board, "owners"],
            &query,
            &[],
        )?;
        let (mut grid, (x, y)) = (Grid::new(space, &rule), space.centre());
        for layer in owners.layers {
            let pattern = read_cells(layer.pattern.as_bytes(), MAX_TILES, &rule)?;
            grid.set_generation(pattern.generation.unwrap_or(0));
            grid.paint(&pattern.cells.translated(x, y), layer.player);
        }
        grid.set_walls(Walls::new(&self.annotations()?.walls(), space, &rule));
        Ok(grid)
    }

    /// Adds cells to the present, with their bounding box at `at`.
    pub(crate) fn place(&self, cells: &Cells, at: Rect, mode: PasteMode) -> Result<(), TransferError> {
        let rle = to_rle(cells, rule_of(&self.settings).ok().as_ref(), pattern::MAX_BYTES)?;
        self.call(
            Method::POST,
            vec![("x", at.x.to_string()), ("y", at.y.to_string()), ("mode", mode.to_string())],
            rle.as_bytes(),
        )?;
        Ok(())
    }
}
