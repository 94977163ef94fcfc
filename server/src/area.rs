//! Between the protocol's rectangles and the engine's. Neither crate knows the other.

use lifeboard_engine::Rect;
use lifeboard_protocol::Area;

pub(crate) fn rect_of(Area { x, y, w, h }: Area) -> Rect {
    Rect { x, y, w, h }
}

pub(crate) fn area_of(Rect { x, y, w, h }: Rect) -> Area {
    Area { x, y, w, h }
}
