use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{Cells, Edges, Grid, Kernel, NOBODY, Owner, Rect, Rng, Rule, Shape, on_all_cores};

type Board = BTreeMap<(i64, i64), Owner>;

fn board_of(grid: &Grid) -> Board {
    grid.cells().iter().map(|(x, y)| ((x, y), grid.get(x, y).unwrap())).collect()
}

/// The places of a cell's neighbours, in the order in which a tie counts them.
const NEIGHBOURS: [(i64, i64); 8] = [(1, 1), (1, 0), (1, -1), (0, 1), (0, -1), (-1, 1), (-1, 0), (-1, -1)];

/// A newborn's owner. SplitMix64's finaliser of its place picks one of the parents whose owners have the most.
fn heir((x, y): (i64, i64), before: &Board, shape: Shape) -> Owner {
    let around = NEIGHBOURS.iter().filter_map(|(dx, dy)| shape.locate(x + dx, y + dy));
    let parents: Vec<Owner> = around.filter_map(|cell| before.get(&cell).copied()).collect();
    let votes = |owner: &Owner| parents.iter().filter(|parent| *parent == owner).count();
    let most = parents.iter().map(votes).max();
    let tied: Vec<&Owner> = parents.iter().filter(|parent| Some(votes(parent)) == most).collect();

    let mut lot = ((y << 32) + x) as u64;
    lot = (lot ^ lot >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    lot = (lot ^ lot >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    lot ^= lot >> 31;
    *tied[(lot % tied.len() as u64) as usize]
}

/// Steps the grid, and checks every cell and owner against counting neighbours one by one.
fn step_and_check(grid: &mut Grid) {
    let (before, shape, rule) = (board_of(grid), grid.shape(), grid.rule());
    let mut neighbours = BTreeMap::<(i64, i64), u32>::new();
    for &(x, y) in before.keys() {
        neighbours.entry((x, y)).or_default();
        for (dx, dy) in NEIGHBOURS {
            if let Some(cell) = shape.locate(x + dx, y + dy) {
                *neighbours.entry(cell).or_default() += 1;
            }
        }
    }
    neighbours.retain(|cell, count| rule.next(before.contains_key(cell), *count));
    let mut fresh = grid.rebuilt(shape, rule, |owner| owner);
    fresh.step();
    grid.step();
    let after = board_of(grid);
    assert!(after.keys().eq(neighbours.keys()), "cells differ from the naive stepper");
    assert_eq!(grid.population(), after.len() as u64);
    assert!(after == board_of(&fresh), "owners depend on more than the previous board");
    assert_eq!(grid.fingerprint(), fresh.fingerprint());
    for (cell, owner) in &after {
        let expected = before.get(cell).copied().unwrap_or_else(|| heir(*cell, &before, shape));
        assert_eq!(*owner, expected, "the owner of {cell:?}");
    }
}

fn side() -> impl Strategy<Value = u32> {
    prop_oneof![1..5u32, 61..68u32, 126..131u32, 1..200u32]
}

fn rule() -> impl Strategy<Value = Rule> {
    let digits = |mask: u32| (0..9).filter(|n| mask >> n & 1 == 1).map(|n| n.to_string()).collect::<String>();
    let any = (0..256u32, 0..512u32)
        .prop_map(move |(b, s)| format!("B{}/S{}", digits(b << 1), digits(s)).parse().unwrap());
    prop_oneof![Just(Rule::LIFE), any]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_kernel_matches_the_naive_stepper(width in side(), height in side(), wrap: bool, rule in rule(), seed: u64) {
        let shape = Shape::new(width, height, if wrap { Edges::Wrap } else { Edges::Wall }).unwrap();
        for kernel in Kernel::available().into_iter().chain([Kernel::PORTABLE_WIDE]) {
            let (mut grid, mut rng) = (Grid::new(shape, rule), Rng::new(seed));
            grid.set_kernel(kernel);
            for generation in 0..if rule == Rule::LIFE { 60 } else { 8 } {
                while generation == 0 && grid.tile_count() == 0 || rng.chance(0.25) {
                    let mut at = |bound: u32| rng.below(bound.into()) as i64;
                    let area = Rect::new(at(width) - 3, at(height) - 3, 1 + at(24), 1 + at(24));
                    let cells = Cells::random(area, [0.05, 0.4, 0.9][at(3) as usize], seed).fitted(shape);
                    let mut expected = board_of(&grid);
                    match at(5) as Owner {
                        4 => {
                            grid.erase(&cells);
                            expected.retain(|(x, y), _| !cells.contains(*x, *y));
                        }
                        owner => {
                            grid.paint(&cells, owner);
                            expected.extend(cells.iter().map(|cell| (cell, owner)));
                        }
                    }
                    prop_assert!(board_of(&grid) == expected);
                }
                step_and_check(&mut grid);
            }
        }
    }

    #[test]
    fn wrapping_and_packing_keep_every_cell(width in side(), height in side(), x in -300..300i64, seed: u64) {
        let shape = Shape::new(width, height, Edges::Wrap).unwrap();
        let cells = Cells::random(Rect::new(x, -x, 90, 70), 0.02, seed);
        prop_assert_eq!(cells.fitted(shape), cells.iter().filter_map(|(x, y)| shape.locate(x, y)).collect());
        prop_assert_eq!(Cells::unpack(&cells.pack()), Ok(cells));
    }
}

#[test]
fn owned_gliders_stay_exact_while_tiles_come_and_go() {
    let mut grid = Grid::new(Shape::new(333, 270, Edges::Wrap).unwrap(), Rule::LIFE);
    let glider = Cells::from_iter([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]);
    for owner in 0..4 {
        grid.paint(&glider.translated(70 * i64::from(owner), 9), owner);
    }
    grid.paint(&Cells::random(Rect::new(120, 120, 16, 16), 0.4, 3), 7);
    (0..2_500).for_each(|_| step_and_check(&mut grid));
}

#[test]
fn memory_follows_life_on_the_largest_board() {
    let mut grid = Grid::new(Shape::new(65_536, 65_536, Edges::Wrap).unwrap(), Rule::LIFE);
    let glider = Cells::from_iter([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]);
    grid.paint(&glider, NOBODY);
    for _ in 0..4 * 65_536 {
        grid.step();
        assert!(grid.tile_count() < 40);
    }
    assert_eq!(grid.cells(), glider);
}

#[test]
fn all_cores_give_the_same_board_as_one() {
    let mut alone = Grid::new(Shape::new(2_100, 2_000, Edges::Wrap).unwrap(), Rule::LIFE);
    alone.paint(&Cells::random(alone.shape().rect(), 0.35, 1), NOBODY);
    alone.fingerprint();
    let mut shared = alone.clone();
    (0..20).for_each(|_| alone.step());
    on_all_cores(|| (0..20).for_each(|_| shared.step()));
    assert!(shared.is_busy() && shared.same_cells(&alone));
    assert_eq!(shared.fingerprint(), alone.fingerprint());
}

#[test]
fn ties_favour_no_owner_and_no_direction() {
    let mut grid = Grid::new(Shape::new(400, 400, Edges::Wall).unwrap(), Rule::LIFE);
    let blinkers = || (0..60).flat_map(|y| (0..60).map(move |x| (2 + 6 * x, 2 + 6 * y)));
    for owner in 1..=3 {
        grid.paint(&blinkers().map(|(x, y)| (x + i64::from(owner), y)).collect(), owner);
    }
    grid.step();
    for owner in 1..=3 {
        let won = blinkers().filter(|(x, y)| grid.get(x + 2, y - 1) == Some(owner)).count();
        assert!((1_100..1_300).contains(&won), "owner {owner} won {won} of 3,600 ties");
    }
}
