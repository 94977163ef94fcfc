//! How a pattern is combined with the cells under it.

use crate::Cells;

/// Golly's paste modes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PasteMode {
    /// The pattern's live cells are added.
    #[default]
    Or,
    /// They flip the cells under them.
    Xor,
    /// Only the cells that the pattern has too stay.
    And,
    /// The pattern replaces what is under it.
    Copy,
}

/// What a paste changes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Paste {
    pub erase: Cells,
    pub paint: Cells,
}

impl PasteMode {
    /// `under` is the board's cells in the pattern's rectangle. Further states are combined bit by bit, and a cell
    /// stays as it is where that would pass `last_state`.
    pub fn paste(self, pattern: &Cells, under: &Cells, last_state: u8) -> Paste {
        let (erase, paint) = match self {
            Self::Or => (Cells::new(), pattern.clone()),
            Self::Copy => (under.without(pattern), pattern.clone()),
            Self::And => (under.unlike(pattern), Cells::new()),
            Self::Xor => {
                let (mut paint, unlike) = (pattern.without(under), pattern.unlike(under));
                for (x, y) in unlike.intersection(under).iter() {
                    let state = pattern.state(x, y) ^ under.state(x, y);
                    if state <= last_state {
                        paint.set(x, y, state);
                    }
                }
                (pattern.without(&unlike), paint)
            }
        };
        Paste { erase: erase.in_state(1), paint }
    }
}
