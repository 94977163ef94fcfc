//! An object's canonical apgcode, common name and speed.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::bitmap::Bitmap;
use super::catalogue::{Cycle, find_cycle};
use super::{MAX_PERIOD, Object};
use crate::library::{self, Kind};
use crate::pattern::apgcode;
use crate::{Rect, Rule};

static NAMES: LazyLock<FxHashMap<String, &str>> = LazyLock::new(|| {
    let repeating =
        library::all().iter().filter(|it| !matches!(it.kind, Kind::Gun | Kind::Puffer | Kind::Methuselah));
    let named = repeating.filter_map(|entry| {
        let (bitmap, _) = Bitmap::of(&entry.cells().iter().collect::<Vec<_>>());
        let cycle = find_cycle(&bitmap, Rule::LIFE, MAX_PERIOD, &mut 0)?;
        Some((canonical_code(&bitmap, cycle, Rule::LIFE), entry.name))
    });
    named.collect()
});

/// The object that a periodic shape is, with a count of 0.
pub(super) fn object(bitmap: &Bitmap, cycle: Cycle, rule: Rule) -> Object {
    let apgcode = canonical_code(bitmap, cycle, rule);
    let name = NAMES.get(&apgcode).copied();
    Object { apgcode, name, count: 0, period: cycle.period, speed: cycle.moves().then(|| speed(cycle)) }
}

/// Of the codes of all phases and orientations: the shortest, and of those the first in ASCII order.
fn canonical_code(bitmap: &Bitmap, cycle: Cycle, rule: Rule) -> String {
    let phases = std::iter::successors(Some(bitmap.clone()), |phase| Some(phase.next((0, 0), rule).0));
    let codes = phases.take(cycle.period as usize).flat_map(|phase| {
        let Rect { w, h, .. } = phase.rect_at((0, 0));
        (0..8).map(move |symmetry| {
            let (flip_x, flip_y, transpose) = (symmetry & 1 != 0, symmetry & 2 != 0, symmetry & 4 != 0);
            let cells = phase.points_at((0, 0)).map(|(x, y)| {
                let (x, y) = (if flip_x { w - 1 - x } else { x }, if flip_y { h - 1 - y } else { y });
                if transpose { (y, x) } else { (x, y) }
            });
            if transpose { apgcode::columns(cells, h, w) } else { apgcode::columns(cells, w, h) }
        })
    });
    let columns = codes.min_by(|a, b| (a.len(), a).cmp(&(b.len(), b))).unwrap_or_default();
    match cycle.period {
        period if cycle.moves() => format!("xq{period}_{columns}"),
        1 => format!("xs{}_{columns}", bitmap.population()),
        period => format!("xp{period}_{columns}"),
    }
}

fn speed(Cycle { period, shift: (dx, dy), .. }: Cycle) -> String {
    let (far, near) = (dx.unsigned_abs().max(dy.unsigned_abs()), dx.unsigned_abs().min(dy.unsigned_abs()));
    if near != 0 && near != far {
        return format!("({far},{near})c/{period} oblique");
    }
    let common = (1..=far).rfind(|divisor| far % divisor == 0 && period % divisor == 0).unwrap_or(1);
    let direction = if near == 0 { "orthogonal" } else { "diagonal" };
    match (far / common, period / common) {
        (_, 1) => format!("c {direction}"),
        (1, time) => format!("c/{time} {direction}"),
        (distance, time) => format!("{distance}c/{time} {direction}"),
    }
}
