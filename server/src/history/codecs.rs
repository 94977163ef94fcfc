//! How the engine's types are written in the journal.

pub(super) mod packed_cells {
    use bytes::Bytes;
    use lifeboard_engine::Cells;
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub(crate) fn serialize<S: Serializer>(cells: &Cells, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_bytes(&cells.pack())
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Cells, D::Error> {
        Cells::unpack(&Bytes::deserialize(from)?).map_err(D::Error::custom)
    }
}

pub(super) mod packed_layers {
    use bytes::Bytes;
    use lifeboard_engine::{Cells, Owner};
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub(crate) fn serialize<S: Serializer>(layers: &[(Owner, Cells)], to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(layers.iter().map(|(owner, cells)| (owner, Bytes::from(cells.pack()))))
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<(Owner, Cells)>, D::Error> {
        let layers = Vec::<(Owner, Bytes)>::deserialize(from)?.into_iter();
        layers.map(|(owner, cells)| Ok((owner, Cells::unpack(&cells).map_err(D::Error::custom)?))).collect()
    }
}

pub(super) mod rule_text {
    use lifeboard_engine::Rule;
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    pub(crate) fn serialize<S: Serializer>(rule: &Option<Rule>, to: S) -> Result<S::Ok, S::Error> {
        rule.map(|rule| rule.to_string()).serialize(to)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Rule>, D::Error> {
        Option::<String>::deserialize(from)?.map(|text| text.parse().map_err(D::Error::custom)).transpose()
    }
}

/// The first two are stored as format 1's `wraps` was.
pub(super) mod topology_number {
    use lifeboard_engine::Topology;
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    const BY_NUMBER: [Topology; 3] = [Topology::Wall, Topology::Wrap, Topology::Plane];

    pub(crate) fn serialize<S: Serializer>(topology: &Option<Topology>, to: S) -> Result<S::Ok, S::Error> {
        let number = BY_NUMBER.iter().position(|known| Some(*known) == *topology);
        number.map(|number| number as u8).serialize(to)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Topology>, D::Error> {
        let known =
            |number: u8| BY_NUMBER.get(usize::from(number)).copied().ok_or(D::Error::custom("unknown edges"));
        Option::<u8>::deserialize(from)?.map(known).transpose()
    }
}

pub(super) mod packed_tree {
    use bytes::Bytes;
    use lifeboard_engine::Tree;
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub(crate) fn serialize<S: Serializer>(tree: &Tree, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_bytes(&tree.pack())
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Tree, D::Error> {
        Tree::unpack(&Bytes::deserialize(from)?).map_err(D::Error::custom)
    }
}
