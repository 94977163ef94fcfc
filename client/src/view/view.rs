//! What a window showed of a board, in a form that can be kept and shown again.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum View {
    /// Of a plane, the home area.
    WholeBoard,
    /// The middle of the board, near enough to watch each cell.
    CloseUp,
    AutoFit,
    /// With this point in the middle, and so many pixels a cell.
    At {
        cell: (i64, i64),
        fraction: [f64; 2],
        scale: f64,
    },
}
