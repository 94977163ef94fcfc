use super::*;
use crate::Rng;

fn space(suffix: &str) -> Space {
    let Suffix { width, height, topology } = suffix.parse().unwrap();
    Space::new(width.max(1), height.max(1), topology).unwrap()
}

/// The cells are lettered in reading order, and each picture has the ring of cells beyond the edge.
#[test]
fn the_edges_join_as_in_golly() {
    for (suffix, picture) in [
        ("P2,1", ".... .AB. ...."),
        ("T4,3", "LIJKLI DABCDA HEFGHE LIJKLI DABCDA"),
        ("T4+1,3", "KLIJKL DABCDA HEFGHE LIJKLI ABCDAB"),
        ("T4,3+1", "HIJKLA LABCDE DEFGHI HIJKLA LABCDE"),
        ("K4*,3", "ILKJIL DABCDA HEFGHE LIJKLI ADCBAD"),
        ("K4,3*", "DIJKLA LABCDI HEFGHE DIJKLA LABCDI"),
        ("K4*+1,3", "LKJILK DABCDA HEFGHE LIJKLI DCBADC"),
        ("K3,4*+1", "LJKLJ IABCG FDEFD CGHIA LJKLJ IABCG"),
        ("C4,3", "ALKJID LABCDI HEFGHE DIJKLA IDCBAL"),
        ("S3", "AADGC AABCG BDEFH CGHII GCFII"),
    ] {
        let space = space(suffix);
        let around = space.rect().grown(1);
        let letter =
            |x, y| space.locate(x, y).map_or('.', |(x, y)| (b'A' + (y * space.rect().w + x) as u8).into());
        let rows =
            (around.y..around.bottom()).map(|y| (around.x..around.right()).map(|x| letter(x, y)).collect());
        assert_eq!(rows.collect::<Vec<String>>().join(" "), picture, "{suffix}");
        assert_eq!(Suffix::from(space).to_string(), suffix);
        assert!(
            [i64::MIN, i64::MAX].iter().all(|far| suffix == "P2,1" || space.locate(*far, *far).is_some())
        );
    }
}

#[test]
fn a_suffix_is_reduced_as_golly_does_or_refused() {
    for (typed, reported) in [
        ("k41*+1,20", "K41*,20"),
        ("K40*-3,20", "K40*+1,20"),
        ("K40,20", "K40,20*"),
        ("T30+37,20", "T30+7,20"),
        ("T30,20-7", "T30,20-7"),
        ("T30+30,20", "T30,20"),
        ("C30", "C30,30"),
        ("T0,20", "T0,20"),
        ("P30,0", "P30,0"),
    ] {
        assert_eq!(Suffix::from(space(typed)).to_string(), reported);
    }
    for bad in
        ["", "Q5,5", "T", "T0,20+1", "T5+1,5+1", "K4*,4*", "K4*,4+1", "K0,4", "S3,4", "C4+1,4", "T4*,4", "Té"]
    {
        assert!(bad.parse::<Suffix>().is_err(), "{bad}");
    }
    assert!(Space::new(3, 4, Topology::Sphere).is_err());
}

#[test]
fn a_light_cone_is_exactly_the_cells_within_reach() {
    for seed in 0..300 {
        let mut rng = Rng::new(seed);
        let space = crate::naive::any_space(&mut rng);
        let (x, y) = (rng.below(space.width().into()) as i64, rng.below(space.height().into()) as i64);
        let reach = rng.below(u64::from(space.width().min(space.height())).min(30));
        let area = Rect::new(x, y, 1, 1);
        let cells_of = |area: Rect| crate::Cells::filled(area).iter().collect::<Vec<_>>();
        let cone: crate::Cells = space.light_cone(area, reach).flat_map(cells_of).collect();
        let within_reach =
            cells_of(area.grown(reach as i64)).into_iter().filter_map(|(x, y)| space.locate(x, y));
        assert_eq!(cone, within_reach.collect(), "{space:?}");
    }
}
