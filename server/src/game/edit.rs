//! The journal's vocabulary. These types are stored by position: add variants at the end, and change no field.

use lifeboard_engine::{Cells, Edges, Owner, Rect, Rule, Shape};
use lifeboard_protocol::{Area, PlayerId};
use serde::{Deserialize, Serialize};

use super::rows::{packed_cells, packed_layers, rule_text};

pub(crate) fn rect_of(Area { x, y, w, h }: Area) -> Rect {
    Rect { x, y, w, h }
}

pub(crate) fn area_of(Rect { x, y, w, h }: Rect) -> Area {
    Area { x, y, w, h }
}

/// The settings that decide what the cells do. Absent ones stay as they are.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Physics {
    pub width: Option<u32>,
    pub height: Option<u32>,
    pub wraps: Option<bool>,
    #[serde(with = "rule_text")]
    pub rule: Option<Rule>,
    pub sparks: Option<f64>,
    pub seed: Option<u64>,
    pub colours: Option<bool>,
}

impl Physics {
    pub(crate) fn of_board(shape: Shape, rule: Rule) -> Self {
        let (width, height) = (Some(shape.width()), Some(shape.height()));
        Self { width, height, wraps: Some(shape.edges() == Edges::Wrap), rule: Some(rule), ..Self::default() }
    }

    /// `shape`, with these changes. Sizes are checked before they get here.
    pub(crate) fn shape_from(&self, shape: Shape) -> Shape {
        let edges = self.wraps.map_or(shape.edges(), |wraps| if wraps { Edges::Wrap } else { Edges::Wall });
        Shape::new(self.width.unwrap_or(shape.width()), self.height.unwrap_or(shape.height()), edges)
            .unwrap_or(shape)
    }

    /// The fields of `self` that differ from `other`'s, where `witness` still agrees with `other`.
    pub(crate) fn replacing(&self, other: &Self, witness: &Self) -> Self {
        macro_rules! fields {
            ($($field:ident),*) => {
                Self { $($field: self.$field.filter(|_| self.$field != other.$field && witness.$field == other.$field)),* }
            };
        }
        fields!(width, height, wraps, rule, sparks, seed, colours)
    }

    /// Whether this makes it a different game: another size, edges or rule.
    pub(crate) fn changes_game(&self) -> bool {
        self.width.is_some() || self.height.is_some() || self.wraps.is_some() || self.rule.is_some()
    }
}

/// What a player meant to do. A revert works each of these out anew.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Edit {
    /// Empties `wipe` and refills it with a density and seed, then erases, then paints.
    Draw {
        wipe: Vec<Area>,
        fill: Option<(f64, u64)>,
        #[serde(with = "packed_cells")]
        erase: Cells,
        #[serde(with = "packed_cells")]
        paint: Cells,
    },
    /// Replaces the whole board with a random fill from the board's seed, and `cells`.
    Start {
        physics: Physics,
        generation: u64,
        density: f64,
        #[serde(with = "packed_cells")]
        cells: Cells,
    },
    Configure(Physics),
    /// An undo or a redo: takes back the entry at `of`, which goes back to the edit at `root`.
    Reverse {
        of: u64,
        root: u64,
        redo: bool,
    },
    Rewind {
        to: u64,
    },
    Restore {
        from: u64,
        areas: Vec<Area>,
    },
    Revert {
        player: PlayerId,
        since: u64,
    },
    /// The board as it was at `from`. What came between was lost in a crash, or never happened.
    Gap {
        from: u64,
    },
    /// Holds the place of an edit that a revert leaves out.
    Skipped,
}

impl Edit {
    pub(crate) fn stroke(erase: Cells, paint: Cells) -> Self {
        Self::Draw { wipe: Vec::new(), fill: None, erase, paint }
    }

    /// Whether it is about cells rather than settings.
    pub(crate) fn is_cell_edit(&self) -> bool {
        !matches!(self, Self::Configure(_) | Self::Gap { .. } | Self::Skipped)
    }

    /// Whether `undo` takes it back.
    pub(crate) fn is_undoable(&self) -> bool {
        match self {
            Self::Configure(physics) => physics.changes_game(),
            Self::Reverse { .. } => false,
            other => other.is_cell_edit(),
        }
    }

    /// Whether the count towards an ending starts again.
    pub(crate) fn starts_a_run(&self) -> bool {
        match self {
            Self::Configure(physics) => physics.changes_game() || physics.sparks.is_some(),
            other => other.is_cell_edit(),
        }
    }

    pub(crate) fn replaces_the_board(&self) -> bool {
        matches!(self, Self::Start { .. } | Self::Rewind { .. } | Self::Revert { .. })
    }
}

/// What an edit that looked at the past came to, so that replaying it need not look again.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Change {
    pub physics: Physics,
    pub generation: Option<u64>,
    #[serde(with = "packed_cells")]
    pub erase: Cells,
    #[serde(with = "packed_layers")]
    pub paint: Vec<(Owner, Cells)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Effect {
    AsWritten,
    Change(Box<Change>),
    /// The checkpoint at the entry's `seq` holds the result.
    Jump,
}

/// One line of the journal. Each `seq` between two entries is a generation.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Entry {
    /// The moment just after the edit.
    pub seq: u64,
    pub player: PlayerId,
    /// The `type` of the command.
    pub kind: String,
    pub edit: Edit,
    pub effect: Effect,
}

impl Entry {
    /// The moment just before the edit.
    pub(crate) fn before(&self) -> u64 {
        match self.edit {
            Edit::Gap { from } => from,
            _ => self.seq.saturating_sub(1),
        }
    }

    /// How many tiles of cells it carries.
    pub(crate) fn tile_count(&self) -> usize {
        let written = match &self.edit {
            Edit::Draw { erase, paint, .. } => erase.tile_count() + paint.tile_count(),
            Edit::Start { cells, .. } => cells.tile_count(),
            _ => 0,
        };
        let Effect::Change(change) = &self.effect else { return written };
        written
            + change.erase.tile_count()
            + change.paint.iter().map(|(_, cells)| cells.tile_count()).sum::<usize>()
    }

    /// About how much memory it takes, which is more than it takes on disk.
    pub(crate) fn bytes(&self) -> usize {
        600 + 550 * self.tile_count()
    }
}
