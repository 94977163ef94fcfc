//! What is written, and that it is read back.

use proptest::prelude::*;

use super::*;

#[test]
fn a_name_stays_a_comment() {
    let mut pattern = Pattern::new(drawn(GLIDER), &Rule::LIFE);
    pattern.name = Some("a\nx = 1, y = 1\r9o!\u{2028}#R B2/S\0".into());
    for format in Format::ALL {
        let back = parsed(write(&pattern, *format, 1000).unwrap());
        assert_eq!((back.cells.normalized(), back.rule), (drawn(GLIDER), Rule::LIFE));
    }
}

#[test]
fn a_diagram_in_the_comments_keeps_its_shape() {
    let diagram = ["in", "  \\", "", "   out"];
    let mut pattern = parsed("!  in\n!    \\\n!\n!     out\n.O\n..O\nOOO\n");
    assert_eq!(pattern.about().comments, diagram);
    pattern.set_about(About::new(None, None, Vec::from_iter(["   ^", "here"].map(String::from))));
    for format in Format::ALL {
        assert_eq!(
            parsed(write(&pattern, *format, 1000).unwrap()).about().comments,
            ["   ^", "here"],
            "{format:?}"
        );
    }
}

#[test]
fn words_come_back_as_written() {
    let words = [
        "می\u{200c}خواهم",
        "👩\u{200d}🔬",
        "so… 1–2",
        "ＡＢＣ！\u{3000}５",
        "`a`\u{a0}b\tc `d`",
        "\u{200f}soft\u{ad}ly",
    ];
    let comments = Vec::from_iter(words.map(String::from));
    let about = About::new(Some("ｇｕｎ…".into()), Some("علی\u{200c}رضا".into()), comments);
    let mut pattern = Pattern::new(drawn(GLIDER), &"B36/S23".parse().unwrap());
    pattern.set_about(about.clone());
    pattern.annotations.labels.insert((0, 0), "Ａ…\u{200d}b".into());
    for format in Format::ALL {
        let file = write(&pattern, *format, 1000).unwrap();
        for text in [file.replace('\n', "\r"), format!("[code]{file}[/code]"), file] {
            let back = parsed(&text);
            assert_eq!((back.about(), &back.rule), (about.clone(), &pattern.rule), "{text}");
            assert!(*format != Format::Rle || back.annotations == pattern.annotations, "{text}");
        }
    }
    assert_eq!(parsed("!Rule：\u{a0}Ｂ３６／Ｓ２３\nOOO").rule, pattern.rule);
    let long = "a name that is far too long ".repeat(3);
    assert_eq!(parsed(format!("#N {long}\n#N and more\no!")).comments, [long.trim(), "and more"]);
}

#[test]
fn labels_lie_where_lifeviewer_shows_them() {
    let file = "#CXRLE Pos=-7,12\n#C [[ LABEL -6 13 8 \"here\" ]]\nx = 2, y = 2, rule = B3/S23\n2o$2o!\n";
    let mut pattern = parsed(file);
    assert_eq!(Vec::from_iter(pattern.annotations.labels.keys()), [&(-6, 13)]);
    assert_eq!(write(&pattern, Format::Rle, 1000).unwrap(), file);
    pattern.positioned = false;
    assert!(write(&pattern, Format::Rle, 1000).unwrap().contains("LABEL 1 1 8"));
}

#[test]
fn every_kind_of_mark_is_read_back_on_live_cells_and_on_dead_ones() {
    for (rule, written) in [("B3/S23", "LifeHistory"), ("W22", "W22"), ("B017/S01", "B017/S01")] {
        let mut pattern = Pattern::new(Cells::filled(Rect::new(0, 0, 4, 1)), &rule.parse().unwrap());
        for (x, mark) in (0..).zip(crate::Mark::ALL) {
            (0..2).for_each(|y| pattern.annotations.marks.set(x, y, *mark as u8));
        }
        let file = write(&pattern, Format::Rle, 1000).unwrap();
        assert!(
            file.contains(&format!("rule = {written}\n")) && file.contains('F') == (rule == "B3/S23"),
            "{file}"
        );
        let back = parsed(file);
        assert_eq!((back.cells, back.annotations), (pattern.cells, pattern.annotations));
    }
}

#[test]
fn state_six_is_a_wall_that_kills_and_is_written_back_as_one() {
    for rule in ["LifeHistory", "LifeSuper"] {
        let pattern = parsed(format!("x = 3, y = 2, rule = {rule}\n2AF$2A!"));
        let mut grid = crate::Grid::new(Space::PLANE, &pattern.rule);
        grid.paint(&pattern.cells, crate::NOBODY);
        grid.set_walls(crate::Walls::new(&pattern.annotations.walls(), Space::PLANE, &pattern.rule));
        grid.step();
        assert_eq!(grid.population(), 2);
        assert!(write(&pattern, Format::Rle, 1000).unwrap().ends_with("rule = LifeHistory\n2AF$2A!\n"));
        let back = parsed(write(&pattern, Format::Macrocell, 1000).unwrap());
        assert_eq!(back.annotations.walls().population(), 1);
    }
}

#[test]
fn a_pattern_brings_its_table_and_takes_it_along() {
    let table = "@RULE Drift\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n020002\n";
    let cells = "x = 2, y = 1, rule = Drift\nAB!\n";
    assert_eq!(missing_table(cells.as_bytes()).as_deref(), Some("Drift"));
    let pattern = parsed(format!("{cells}\n{table}"));
    assert_eq!(pattern.rule, Rule::from_file(table).unwrap());
    for text in [format!("{table}\n{cells}"), format!("[code]{cells}{table}[/code]").replace('\n', "\r\n")] {
        assert_eq!(parsed(text), pattern);
    }
    for format in [Format::Rle, Format::Macrocell] {
        let back = parsed(write(&pattern, format, 1000).unwrap());
        assert_eq!((&back.rule, back.cells.normalized()), (&pattern.rule, pattern.cells.normalized()));
    }
    let described = table.replace("@TABLE", "> For example:\nx = 1, y = 1, rule = Drift\nB!\n@TABLE");
    assert!(as_rule_file(described.as_bytes()).is_some());
    let rule = Rule::from_file(&(described.replace("B!", "B! ``` [/code]") + "@NAMES\nx = 8\n1 \0")).unwrap();
    assert_eq!(
        parsed(write(&Pattern::new(pattern.cells.clone(), &rule), Format::Rle, 1000).unwrap()).rule,
        rule
    );
    let error = read(format!("{cells}{table}0200").as_bytes(), 9).unwrap_err().to_string();
    assert!(error.contains("line 9: a transition has 6 entries"), "{error}");
}

#[test]
fn writing_stops_at_its_limit() {
    let pattern = Pattern::new(Cells::random(Rect::new(0, 0, 100, 100), 0.5, 1), &Rule::LIFE);
    for format in Format::ALL {
        assert_eq!(write(&pattern, *format, 500), Err(PatternError::OutputTooLarge { limit: 500 }));
        assert_eq!(format.extension().parse(), Ok(*format));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn what_is_written_is_read_back(
        (width, height) in (1..300u32, 1..300u32),
        edges in prop::sample::select(&[Topology::Wall, Topology::Wrap][..]),
        density in prop::sample::select(&[0.0, 0.0005, 0.3, 0.99, 1.0][..]),
        rule in prop::sample::select(Vec::from_iter(crate::RuleFamily::LifeLike.rules().iter().map(|it| it.spelling))),
        generation in 1..1u64 << 50,
    ) {
        let shape = Space::new(width, height, edges).unwrap();
        let cells = Cells::random(shape.rect(), density, generation);
        let pattern = Pattern::from_board(&cells, shape, &rule.parse().unwrap(), generation);
        for format in Format::ALL {
            let text = write(&pattern, *format, usize::MAX).unwrap();
            let back = parsed(&text);
            prop_assert_eq!(&back.rule, &pattern.rule);
            match format {
                Format::Rle | Format::Macrocell => prop_assert_eq!(&back, &pattern),
                Format::Life106 => prop_assert_eq!(&back.cells, &pattern.cells),
                Format::Plaintext => prop_assert_eq!(back.cells.normalized(), cells.normalized()),
            }
            prop_assert!(text.len() <= length::Outline::of(&pattern.cells).longest_file(*format));
            prop_assert!(text.len() <= length::Outline::of(&cells).centred().longest_file(*format));
            let tiles = back.cells.tile_count();
            prop_assert!(read(text.as_bytes(), tiles).is_ok());
            prop_assert!(tiles == 0 || read(text.as_bytes(), tiles - 1).unwrap_err().needs_more_tiles());
            prop_assert!(*format != Format::Rle || text.lines().all(|line| line.len() <= 70));
        }
    }
}
