//! How the engine's types are written in rows.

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

/// As its spelling, or as its compressed table. Each row that names a table holds it, so none depends on another.
pub(super) mod stored_rule {
    use bytes::Bytes;
    use lifeboard_engine::Rule;
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    enum Stored {
        Table { table: Bytes },
        Spelt(String),
    }

    pub(crate) fn serialize<S: Serializer>(rule: &Option<Rule>, to: S) -> Result<S::Ok, S::Error> {
        let stored = |rule: &Rule| match rule.own_table() {
            Some(table) => Stored::Table { table: Bytes::copy_from_slice(table.packed()) },
            None => Stored::Spelt(rule.to_string()),
        };
        rule.as_ref().map(stored).serialize(to)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Rule>, D::Error> {
        let read = |stored| match stored {
            Stored::Table { table } => Rule::from_packed(&table).map_err(D::Error::custom),
            Stored::Spelt(text) => text.parse().map_err(D::Error::custom),
        };
        Option::deserialize(from)?.map(read).transpose()
    }
}

pub(super) mod stored_topology {
    use lifeboard_engine::{EdgePair, Topology};
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    /// The upgrade reads these by position, so add at the end. A pair of edges is whether it is the vertical one.
    #[derive(Serialize, Deserialize)]
    enum Stored {
        Wall,
        Wrap,
        Plane,
        Tube(bool),
        Strip(bool),
        Shifted(bool, i32),
        Klein(bool, bool),
        CrossSurface,
        Sphere,
    }

    pub(crate) fn serialize<S: Serializer>(topology: &Option<Topology>, to: S) -> Result<S::Ok, S::Error> {
        let is_vertical = |pair| pair == EdgePair::Vertical;
        let stored = |topology| match topology {
            Topology::Wall => Stored::Wall,
            Topology::Wrap => Stored::Wrap,
            Topology::Plane => Stored::Plane,
            Topology::Tube(pair) => Stored::Tube(is_vertical(pair)),
            Topology::Strip(pair) => Stored::Strip(is_vertical(pair)),
            Topology::Shifted(pair, shift) => Stored::Shifted(is_vertical(pair), shift),
            Topology::Klein { twisted, is_shifted } => Stored::Klein(is_vertical(twisted), is_shifted),
            Topology::CrossSurface => Stored::CrossSurface,
            Topology::Sphere => Stored::Sphere,
        };
        topology.map(stored).serialize(to)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Topology>, D::Error> {
        let pair = |is_vertical| if is_vertical { EdgePair::Vertical } else { EdgePair::Horizontal };
        Ok(Option::deserialize(from)?.map(|stored| match stored {
            Stored::Wall => Topology::Wall,
            Stored::Wrap => Topology::Wrap,
            Stored::Plane => Topology::Plane,
            Stored::Tube(edges) => Topology::Tube(pair(edges)),
            Stored::Strip(edges) => Topology::Strip(pair(edges)),
            Stored::Shifted(edges, shift) => Topology::Shifted(pair(edges), shift),
            Stored::Klein(edges, is_shifted) => Topology::Klein { twisted: pair(edges), is_shifted },
            Stored::CrossSurface => Topology::CrossSurface,
            Stored::Sphere => Topology::Sphere,
        }))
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

/// As runs of marks, and labels.
pub(super) mod stored_annotations {
    use lifeboard_engine::Annotations;
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    pub(crate) type Stored = (Vec<(i64, i64, i64, u8)>, Vec<((i64, i64), String)>);

    pub(crate) fn serialize<S: Serializer>(annotations: &Annotations, to: S) -> Result<S::Ok, S::Error> {
        (annotations.mark_runs(), Vec::from_iter(&annotations.labels)).serialize(to)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Annotations, D::Error> {
        unpack(Stored::deserialize(from)?).map_err(D::Error::custom)
    }

    pub(crate) fn unpack((runs, labels): Stored) -> Result<Annotations, &'static str> {
        let marks = Annotations::marks_of_runs(runs).ok_or("its marks make no sense")?;
        Ok(Annotations::new(marks, labels.into_iter().collect()))
    }
}

/// As the name, the author and the comments.
pub(super) mod stored_about {
    use lifeboard_engine::pattern::About;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub(crate) fn serialize<S: Serializer>(about: &Option<About>, to: S) -> Result<S::Ok, S::Error> {
        about.as_ref().map(|about| (&about.name, &about.author, &about.comments)).serialize(to)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<About>, D::Error> {
        Ok(Option::deserialize(from)?.map(|(name, author, comments)| About::new(name, author, comments)))
    }
}
