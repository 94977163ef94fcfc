//! The settings that a world is made of.

use lifeboard_engine::{Edges, Rule, Shape};
use serde::{Deserialize, Serialize};

use super::codecs::rule_text;

/// The settings that decide what the cells do. Absent ones stay as they are. It is stored by position.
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
