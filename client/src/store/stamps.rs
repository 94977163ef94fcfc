//! The patterns that a player has kept.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stamps {
    pub(crate) stamps: Vec<OwnStamp>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct OwnStamp {
    pub(crate) name: String,
    pub(crate) rle: String,
}

impl Stamps {
    pub(crate) const MAX_COUNT: usize = 1000;
    pub(crate) const MAX_RLE_BYTES: usize = 1 << 20;
}
