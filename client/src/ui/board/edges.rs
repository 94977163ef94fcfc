//! A board's edges. A wall is solid, and an edge that joins another is dashed. Where the join is shifted, twisted or
//! turned, arrows with the same label lie on the same stretch of it, and point the same way along it.

use egui::{Align2, Stroke};
use lifeboard_engine::{Rect as Area, Space, Topology};

use super::overlay::Overlay;
use crate::ui::style::{self, colour};
use crate::view::palette::mix;
use crate::view::{Palette, Point};

/// The least room between two arrows, in points.
const ARROW_SPACING: f32 = 150.0;
const MAX_ARROWS_A_SIDE: i64 = 64;
/// Clockwise from the top: a step out through each side.
const OUTWARDS: [(i64, i64); 4] = [(0, -1), (1, 0), (0, 1), (-1, 0)];

pub(super) fn paint(overlay: &Overlay<'_>, space: Space, palette: &Palette) {
    let (topology, wall) = (space.topology(), colour(palette.wall));
    let is_walled = matches!(topology, Topology::Wall | Topology::Strip(_));
    let thickness = if is_walled { overlay.cell().clamp(4.0, 10.0).round() } else { 1.5 };
    let corners = overlay.corners(space.rect(), if is_walled { thickness / 2.0 } else { 2.0 });
    if topology == Topology::Wall {
        return overlay.outline(space.rect(), egui::Color32::TRANSPARENT, (thickness, wall));
    }
    // The sides that have no end lie off the screen.
    for (side, (dx, _)) in OUTWARDS.into_iter().enumerate() {
        let line = [corners[side], corners[(side + 1) % 4]];
        match topology.is_endless()[usize::from(dx == 0)] {
            true => {}
            false if is_walled => _ = overlay.painter.line_segment(line, (thickness, wall)),
            false => overlay.dashed_line(&line, Stroke::new(thickness, wall), 7.0),
        }
    }
    if topology.has_seams() {
        arrows(overlay, space, palette);
    }
}

/// Each on the top or the right edge, and its twin wherever the cell beyond it is.
fn arrows(overlay: &Overlay<'_>, space: Space, palette: &Palette) {
    let board = space.rect();
    let shades = [palette.players[0], palette.players[1]].map(|shade| colour(mix(shade, palette.ink, 0.1)));
    let twin_sides = if space.topology() == Topology::Sphere { [3, 2] } else { [2, 3] };
    for (side, letter, length) in [(0, 'A', board.w), (1, 'B', board.h)] {
        let count =
            ((length as f32 * overlay.cell() / ARROW_SPACING) as i64).clamp(2, MAX_ARROWS_A_SIDE).min(length);
        let (out, along) = (OUTWARDS[side], if side == 0 { (1, 0) } else { (0, 1) });
        for index in 0..count {
            let place = (2 * index + 1) * length / (2 * count);
            let cell = if side == 0 { (place, 0) } else { (board.w - 1, place) };
            let Some((twin, twin_along)) = beyond(space, (cell.0 + out.0, cell.1 + out.1), along) else {
                continue;
            };
            let label = format!("{letter}{}", index + 1);
            arrow(overlay, (cell, out, along), &label, shades[side]);
            arrow(overlay, (twin, OUTWARDS[twin_sides[side]], twin_along), &label, shades[side]);
        }
    }
}

type Step = (i64, i64);

/// The cell that one just off the board is, and which way a step along the edge goes there.
fn beyond(space: Space, (x, y): (i64, i64), along: Step) -> Option<((i64, i64), Step)> {
    let cell = space.locate(x, y)?;
    let step_to = |sign: i64| {
        let other = space.locate(x + sign * along.0, y + sign * along.1)?;
        let step = (sign * (other.0 - cell.0), sign * (other.1 - cell.1));
        (step.0.abs() + step.1.abs() == 1).then_some(step)
    };
    // One of the two neighbours may lie round a corner.
    Some((cell, step_to(1).or_else(|| step_to(-1)).unwrap_or(along)))
}

fn arrow(
    overlay: &Overlay<'_>,
    ((x, y), out, along): ((i64, i64), Step, Step),
    label: &str,
    shade: egui::Color32,
) {
    if !overlay.is_near(Area::new(x, y, 1, 1)) {
        return;
    }
    let on_edge = overlay.at(Point::middle(x, y).moved([out.0 as f64 / 2.0, out.1 as f64 / 2.0]));
    let forward = overlay.direction(along);
    let outward = forward.rot90() * forward.rot90().dot(overlay.direction(out)).signum();
    let middle = on_edge + outward * 2.0;
    let tip = middle + forward * 9.0;
    let barbs = [1.0, -1.0].map(|sign| middle - forward * 7.0 + outward * 4.5 * sign);
    overlay.painter.add(egui::Shape::convex_polygon(vec![tip, barbs[0], barbs[1]], shade, Stroke::NONE));
    // Along the edge from the arrow, since a fitted board leaves little room round it.
    let rightwards_or_down = forward * (forward.x + 2.0 * forward.y).signum();
    let offset = rightwards_or_down * 20.0 + outward * if outward.y.abs() > 0.9 { 5.0 } else { 7.0 };
    overlay.painter.text(middle + offset, Align2::CENTER_CENTER, label, style::bold(10.5), shade);
}

#[cfg(test)]
mod tests {
    use lifeboard_engine::EdgePair::Horizontal;

    use super::*;

    #[test]
    fn an_arrows_twin_shows_the_shift_the_twist_and_the_turn() {
        for (topology, twin) in [
            (Topology::Shifted(Horizontal, 3), ((9, 9), (1, 0))),
            (Topology::Klein { twisted: Horizontal, is_shifted: false }, ((7, 9), (-1, 0))),
            (Topology::Sphere, ((0, 2), (0, 1))),
        ] {
            assert_eq!(beyond(Space::new(10, 10, topology).unwrap(), (2, -1), (1, 0)), Some(twin));
        }
    }
}
