//! Whole boards, against bgolly.

use lifeboard_engine::{Cells, Edges, Grid, Kernel, NOBODY, Shape};
use lifeboard_tests::golly::evolved_by_golly;

#[test]
#[ignore = "needs bgolly"]
fn every_kernel_gives_gollys_boards() {
    let sizes = [(1, 1), (2, 3), (1, 70), (63, 65), (64, 64), (100, 80), (129, 127), (320, 257)];
    for (seed, (width, height)) in (0..).zip(sizes) {
        for edges in [Edges::Wall, Edges::Wrap] {
            for rule in ["B3/S23", "B36/S23", "B3678/S34678", "B2/S", "B1357/S02468"] {
                let mut start = Grid::new(Shape::new(width, height, edges).unwrap(), rule.parse().unwrap());
                start.paint(&Cells::random(start.shape().rect(), 0.4, seed), NOBODY);
                let generations = if rule == "B3/S23" { 1_501 } else { 101 };
                let expected = evolved_by_golly(&start, generations);
                for kernel in Kernel::available() {
                    let mut grid = start.clone();
                    grid.set_kernel(kernel);
                    (0..generations).for_each(|_| grid.step());
                    assert!(
                        grid.cells().normalized() == expected,
                        "{start:?} with the {} kernel",
                        kernel.name()
                    );
                }
            }
        }
    }
}
