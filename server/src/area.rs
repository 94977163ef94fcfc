//! Between the protocol's geometry and the engine's. Neither crate knows the other.

use lifeboard_engine::{Rect, Topology};
use lifeboard_protocol::{Area, Edges};

pub(crate) fn rect_of(Area { x, y, w, h }: Area) -> Rect {
    Rect { x, y, w, h }
}

pub(crate) fn area_of(Rect { x, y, w, h }: Rect) -> Area {
    Area { x, y, w, h }
}

pub(crate) fn topology_of(edges: Edges) -> Topology {
    match edges {
        Edges::Wrap => Topology::Wrap,
        Edges::Unbounded => Topology::Plane,
        _ => Topology::Wall,
    }
}

pub(crate) fn edges_of(topology: Topology) -> Edges {
    match topology {
        Topology::Wall => Edges::Wall,
        Topology::Wrap => Edges::Wrap,
        Topology::Plane => Edges::Unbounded,
        _ => Edges::Unknown,
    }
}
