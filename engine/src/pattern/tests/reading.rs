//! What files are read as, and which are refused.

use super::*;

#[test]
fn each_kind_of_text_gives_its_cells() {
    for (text, rows) in [
        ("x = 1, y = 3\no2$o!", "O//O"),
        ("x=3,y=3,rule=B3/S23\nbo$2bo$3o!", GLIDER),
        ("x = 3 y = 3 rule = B3/S23\nbo$2bo$3o", GLIDER),
        ("x = 3, y = 3,\nrule = Life\nb o $ 2b o $ 3o !", GLIDER),
        ("x = 3, y = 3, rule = B3/S23 bo$2bo $3o!", GLIDER),
        ("4o!", "OOOO"),
        ("! a row\n2k9h@!\n3O4.2O\n", "OOO....OO"),
        ("! no offset\n2O\n\n2.O\n", "OO//..O"),
        ("#MCell 4.20\n#RULE 23/3\n#CCOLORS 9\n#L .C$2.A$A2H\n", GLIDER),
        ("# A title\n\n.#.\n..#\n###", GLIDER),
        ("##\n##", "OO/OO"),
        (" #\n  #\n###", GLIDER),
        (". # .\n. . #\n# # #", GLIDER),
        ("x = 5, y = 3, rule = LifeSuper\n.G2.B$2.I$AKM!", GLIDER),
        ("x = 3, y = 3, rule = B2-a/S12History\n.CD$2.E$3A!", GLIDER),
        (".A$2.A$3A!", GLIDER),
        ("x = 3, y = 3\nbo$2bo$3o!\nbooks on 3 oscillators", GLIDER),
        ("x = 3, y = 3\nbo$ # one row\n#C two more rows!\n2bo$3o!", GLIDER),
        ("Look at this:\n```rle\n#C Mine\nx = 3, y = 3\nbo$2bo$3o\n```", GLIDER),
        ("`bo$2bo$3o!`", GLIDER),
        ("```x = 3, y = 3\nbo$2bo$3o!```", GLIDER),
        ("See [code].O\n..O\nOOO[/code] and tell me.", GLIDER),
        ("[quote=\"Ann\"]Mine:[CODE=rle]bo$2bo$3o![/CODE][/quote]", GLIDER),
        ("Ann wrote:\n> .O\n> ..O\n> OOO\n\nNice one.", GLIDER),
        ("> x = 3, y = 3\nbo$2bo\n> $3o!", GLIDER),
        ("#C Put it in [code] tags, or in ```.\nbo$2bo$3o!", GLIDER),
        (".O\n> ..O\n> OOO", GLIDER),
        ("> .O\n\n> OO\n\nNice.", ".O//OO"),
        ("[quote=Ann Lee post_id=1]bo$2bo$3o![/quote]", GLIDER),
        ("bob: x = 3, y = 3, rule = B3/S23 bo$2bo$3o!", GLIDER),
        ("Code: Select allx = 3, y = 3, rule = Life\nbo\\$2bo\\$3o!", GLIDER),
        ("It goes at x = 3, y = 4, I think.\nx = 3, y = 3\nbo$2bo$3o!", GLIDER),
        ("x = -3, y = -1\nbo$2bo$3o!", GLIDER),
        ("x = 3, y = 3, rule = History\n.C$2.A$3E!", GLIDER),
        ("ｘ ＝ ３， ｙ ＝ ３\nｂｏ＄２ｂｏ＄３ｏ！", GLIDER),
        ("#C one\u{2028}comment\u{85}still\nx = 3, y = 3\nbo$2bo$3o!", GLIDER),
        ("x = 12, y = 1\n1\n2o!", "OOOOOOOOOOOO"),
        ("x = 1, y = 1\nbo$2bo$3o!", GLIDER),
        ("x = 999999999999999999999, y = 99999999999\nbo$2bo$3o!", GLIDER),
        ("x = 3, y = 1\nxyo!", "OOO"),
        ("#P 5 5\nx = 3, y = 1\n3o!", "OOO"),
        ("x = 5, y = 1, rule = LifeHistory\nABCDE!", "O.O.O"),
        ("x = 0, y = 0, rule = B3/S23\n!", ""),
        ("!Name: Gap\nOO\n\nOO\n", "OO//OO"),
        ("!Name: Pair\n.*\n*.\n", ".O/O"),
        (".O\n    ..O\n    OOO", GLIDER),
        (". O .\n. . O\nO O O", GLIDER),
        (" O\n  O\nOOO", GLIDER),
        ("O…O", "O...O"),
        ("#Life 1.05\n#N\n#P -2 -1\n** \n#P 3 1\n*\n", "OO//.....O"),
        ("#Life 1.05\n#P\n.*\n..*\n***", GLIDER),
        ("#P 0 0\n*\n#P 2 0\n*", "O.O"),
        ("#Life 1.06\n−1,\t0\n+1 0\n1 0", "O.O"),
        ("[M2]\n#R LifeHistory\n1 1 2 0 3\n2 1 0 0 1\n", "O/.O/..O/...O"),
        ("xs4_33", "OO/OO"),
        ("xp2_1w1x1y01z1", "O..O...O....O/////O"),
    ] {
        assert_eq!(parsed(text).cells.normalized(), drawn(rows), "{text:?}");
    }
}

#[test]
fn files_as_people_save_them_read_like_clean_ones() {
    for clean in GLIDERS {
        let texts = [
            clean.to_string(),
            format!("\u{feff}{clean}"),
            format!("\n \n{clean}\n\n\u{1a}"),
            format!("  {}", clean.replace('\n', " \t\n\t")),
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r\r\n"),
            clean.replace('\n', "\r"),
            clean.replace('\n', "\u{2028}"),
            clean.replace(' ', "\u{a0}\u{200b}"),
            clean.replace(' ', "\t"),
            format!("[code]{clean}[/code]"),
            format!("[code]\n{clean}\n[/code]\n"),
            format!("```text\n{clean}\n```\n"),
            format!("> {}", clean.replace('\n', "\n> ")),
            format!(">> [code]\n>> {}[/code]", clean.replace('\n', "\n>> ")),
            clean.to_uppercase(),
            clean.to_lowercase(),
        ];
        for text in texts {
            let marked = format!("\u{feff}{text}");
            let utf16 =
                |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
            let latin1 = text.chars().map(|c| u8::try_from(c).unwrap_or(0xe9)).collect();
            let mut files = vec![text.clone().into_bytes(), gzipped(text.as_bytes())];
            files.extend([utf16(u16::to_le_bytes), gzipped(&utf16(u16::to_be_bytes))]);
            files.extend((!text.contains(['\u{feff}', '\u{2028}', '\u{a0}'])).then_some(latin1));
            for file in files {
                let pattern = parsed(file);
                assert_eq!(pattern.cells.normalized(), drawn(GLIDER), "{text:?}");
                assert_eq!((pattern.cells, pattern.notices), (parsed(clean).cells, vec![]), "{text:?}");
            }
        }
    }
}

#[test]
fn rules_and_bounds_are_read_wherever_they_stand() {
    for (text, rule) in [
        ("3o!", "B3/S23"),
        ("x = 3, y = 1, rule = 23/36\n3o!", "B36/S23"),
        ("x = 3, y = 1, rule = b36s23\n3o!", "B36/S23"),
        ("x = 2, y = 1, rule = B2/S\n2o!", "B2/S"),
        ("rule = B2/S, x = 2, y = 1\n2o!", "B2/S"),
        ("#r 23/36\nx = 3, y = 1\n3o!", "B36/S23"),
        ("#Really a comment\nx = 3, y = 1\n3o!", "B3/S23"),
        ("x = 3, y = 1, rule = B36/S23History\n3A!", "B36/S23"),
        ("x = 3, y = 1, rule = B3/S23:T31,20\n3o!", "B3/S23:T31,20"),
        ("x = 3, y = 1, rule = life:p30\n3o!", "B3/S23:P30,30"),
        ("x = 3, y = 1, rule = B3/S23:T0, 20\n3o!", "B3/S23:T0,20"),
        ("x = 3, y = 1, rule = B3/S23:P0,0\n3o!", "B3/S23"),
        ("#Life 1.05\n#R 23/36\n#P 0 0\n*", "B36/S23"),
        ("x = 3, y = 1, rule = B36/S23\n> 3o!", "B36/S23"),
        ("#r 23/36\n> x = 3, y = 1\n> 3o!", "B36/S23"),
        ("x = 3, y = 1, rule = B36/S23\n```rle\n3o!\n```", "B36/S23"),
        ("x = 3, y = 1, rule = B36/S23\n[code]\n3o!\n[/code]", "B36/S23"),
        ("!Rule: HighLife\nOOO", "B36/S23"),
        ("[M2]\n#R B2/S:P9,8\n*$", "B2/S:P9,8"),
    ] {
        assert_eq!(parsed(text).bounded_rule(false), rule, "{text:?}");
    }
}

#[test]
fn further_states_are_read_from_each_format_that_has_them() {
    for (text, rule, states) in [
        ("x = 4, y = 1, rule = WireWorld\nAB.C!", "WireWorld", vec![1, 2, 3]),
        ("x = 4, y = 1, rule = B2/S/C256\noX2pAyO!", "/2/256", vec![1, 24, 25, 25, 255]),
        ("x = 2, y = 1, rule = MAPHmlphg==/3\nBA!", "MAPHmlphg/3", vec![2, 1]),
        ("[M2]\n#R 345/2/4\n1 3 0 1 2\n", "345/2/4", vec![3, 1, 2]),
        ("#MCell 4.20\n#GAME Generations\n#RULE 2/13/40\n#L 2BaA\n", "2/13/40", vec![2, 2, 25]),
    ] {
        let pattern = parsed(text);
        assert_eq!(pattern.rule, rule.parse().unwrap(), "{text}");
        assert_eq!(
            Vec::from_iter(
                pattern.cells.normalized().iter().map(|(x, y)| pattern.cells.normalized().state(x, y))
            ),
            states,
            "{text}"
        );
    }
}

#[test]
fn any_rule_states_and_edges_are_written_and_read_back() {
    for seed in 0..200 {
        let mut rng = Rng::new(seed);
        let (rule, space) = (naive::any_rule(&mut rng), naive::any_space(&mut rng));
        let mut cells = naive::any_cells(&mut rng, space.home(), 0.1, &rule);
        cells.insert(0, 0);
        let pattern = Pattern::from_board(&cells, space, &rule, seed + 1);
        for format in [Format::Rle, Format::Macrocell] {
            let file = write(&pattern, format, MAX_BYTES).unwrap();
            assert_eq!(parsed(&file), pattern, "{file}");
            assert!(memory_to_write(&pattern.cells, format) >= file.len(), "{rule} as {format:?}");
        }
    }
}

#[test]
fn positions_are_those_of_golly() {
    for (text, corner) in [
        ("x = 3, y = 1\n3o!", None),
        ("#CXRLE Pos=-7,12 Gen=40\nx = 3, y = 2\n$b2o!", Some((-6, 13))),
        ("#R -7 12\nx = 3, y = 1\n3o!", Some((-7, 12))),
        ("x = 31, y = 20, rule = B3/S23:T31,20\n3o!", Some((-15, -10))),
        ("#Life 1.05\n#P\n*", None),
        ("#Life 1.05\n#P -4 9\n.*", Some((-3, 9))),
        ("#Life 1.06\n-4 9", Some((-4, 9))),
        ("[M2]\n$$$$$......*$.......*$.....***$\n4 1 0 0 0", Some((-3, -2))),
        ("[M2]\n*$\n4 0 0 0 1", Some((0, 1))),
    ] {
        let pattern = parsed(text);
        let bounds = pattern.cells.bounds().unwrap();
        assert_eq!(pattern.positioned.then_some((bounds.x, bounds.y)), corner, "{text:?}");
    }
    assert_eq!(parsed("#CXRLE Pos=-7,12 Gen=40\no!").generation, Some(40));
}

#[test]
fn a_doubtful_reading_comes_with_a_notice() {
    let far_away: String = (4..100).map(|level| format!("{level} {} 0 0 0\n", level - 3)).collect();
    for (text, notice) in [
        ("[M2]\n#R LifeHistory\n1 0 1 3 4\n", "flattened"),
        ("x = 1, y = 1, rule = LifeHistory\nAD99999999B!", "only its other marks"),
        ("x = 1, y = 1, rule = LifeHistory\nA99999999D!", "more marks than"),
        ("x = 3, y = 3\n3o$2bo$o", "no final !"),
        ("x = 0, y = 0\nbo$2bo$", "no final !"),
        ("x = 3, y = 3\nbo$2bo$3o\n\nBob", "no final !"),
        ("Ann wrote:\n> 3o!", "before line 2"),
        ("[code]x = 1, y = 1\no![/code][code]x = 1, y = 1\no![/code]", "several patterns"),
        (&format!("#C {}\no!", "a".repeat(1_001)), "shortened"),
        ("x = 1, y = 1\no!\nx = 1, y = 1\no!", "several patterns"),
        ("Title\nx = 1, y = 1\no!", "before line 2"),
        ("#CXRLE Pos=99999999999999999999,0\no!", "too far"),
        (&format!("[M2]\n*$\n{far_away}"), "too far"),
        ("O O", "spaces"),
    ] {
        let notices = parsed(text).notices;
        assert!(notices.len() == 1 && notices[0].contains(notice), "{text:?} gave {notices:?}");
    }
}

#[test]
fn what_is_no_pattern_is_refused_with_its_line_and_cause() {
    for (text, cause) in [
        ("", "there is no pattern in it"),
        ("#C only a comment\n", "there is no pattern in it"),
        ("x = 3, y = 3\n", "there is no pattern in it"),
        ("...", "there is no pattern in it"),
        ("Meeting moved to Tuesday, see you there.", "line 1: \"Meeting moved"),
        ("\nBob", "line 2: \"Bob\" is not a pattern in a known format"),
        ("Hello!", "not a pattern"),
        ("12 34", "not a pattern"),
        ("x = 5\ny = 3\nhello", "line 3: \"hello\" is not a pattern"),
        ("PK\x03\x04", "a zip archive"),
        ("x = 2, y = 1, rule = Byl-Loop\nAB!", "line 1: the rule \"Byl-Loop\""),
        ("x = 2, y = 1, rule = Byl-Loop\nAB!", "rule table"),
        ("#r R501,C0,M1,S34..58,B34..45,NM\no!", "a range from 1 to 500"),
        ("x = 3, y = 1, rule = B3/S23:Q40,20\n3o!", "\":Q40,20\""),
        ("x = 3, y = 1, rule = /2/3\nABC!", "line 2: "),
        ("x = 3, y = 1, rool = B2/S\n3o!", "unknown field \"rool\""),
        ("x = 3, y = 3\nbo$2bo$3o\nThanks for reading!", "line 3: 'T'"),
        ("x = 3, y = 1\n.AB!", "line 2: 'B'"),
        ("x = 3, y = 3\nbo$2bo$3", "line 2: the pattern ends in a count"),
        ("x = 3, y = 1\n0o!", "line 2: a count is 0"),
        (".O\n..O\nOO0", "line 3: '0'"),
        ("..O\nOO O", "line 2: a space inside a row"),
        ("#Life 1.06\n1 2\n3 4 5", "line 3: \"3 4 5\""),
        ("#Life 1.05\n#P 1 x\n*", "line 2: \"1 x\""),
        ("[M2]\n*$\n4 0 0 0 3\n", "line 3: node 3 is used before it is defined"),
        ("[M2]\n*$\n5 0 0 0 1\n", "line 3: node 1 has level 3"),
        ("[M2]\n........*$", "line 2: a macrocell leaf is larger"),
        ("[M2]\n1 0 0 2 0", "line 2: the rule has no state 2"),
        ("#MCell 4.20\n#GAME Cyclic CA\n#RULE R1/T3/C3/NM\n#L A", "line 3: MCell's game \"Cyclic CA\""),
        ("#MCell 4.20\n#GAME Generations\n#RULE /2/3\n#L AC", "line 4: the rule has no state 3"),
        ("#MCell 4.20\n#L Aa.A", "line 2: a small letter"),
        ("! a row\n2k@!\n3O4", "line 3: the row ends in a count"),
        ("x = 3, y = 3\nbo$2bo", "cut short: it has no final !, and 2 of the 3 rows"),
        ("x = 3, y = 3\nbo$2bo$", "cut short: it has no final !, and 2 of the 3 rows"),
        ("x = 9, y = 1\n3ob2o", "cut short: it has no final !, and 6 of the 9 columns"),
        ("Mine:\n[code]\nx = 3, y = 3\nbo$2bo\n[/code]", "cut short"),
        ("[M2]\n*$\n**$", "cut short"),
        ("Mine:\n\n[code]\nx = 3, y = 1\n0o![/code]", "line 5: a count is 0"),
        ("[code]hello[/code]", "line 1: \"hello\" is not a pattern"),
        ("!Rule: Byl-Loop\nOO", "line 1: the rule \"Byl-Loop\""),
        ("xs5_33", "promises 5 cells but has 4"),
    ] {
        let error = refusal(text);
        assert!(error.to_string().contains(cause) && !error.is_too_large(), "{text:?} gave {error}");
    }
    assert!(matches!(refusal(&gzipped(b"x = 3, y = 1\n3o!")[..20]), PatternError::Gzip(_)));
}

#[test]
fn bombs_are_refused_with_their_size() {
    let full_square = |top: u32| {
        let nodes: String =
            (4..=top).map(|level| format!("{level}{}\n", format!(" {}", level - 3).repeat(4))).collect();
        format!("[M2]\n{}\n{nodes}", "********$".repeat(8))
    };
    for (text, size) in [
        ("x = 1, y = 1\n99999999999999999999999o!".to_owned(), None),
        ("999999999999o!".to_owned(), Some((999_999_999_999, 1))),
        ("65536o$".repeat(65_536), Some((65_536, 65_536))),
        ("#Life 1.06\n0 0\n0 65536".to_owned(), Some((1, 65_537))),
        (full_square(16), Some((65_536, 65_536))),
        (full_square(40), Some((1 << 40, 1 << 40))),
        (full_square(200), None),
        (format!("[M2]{}", "\n$".repeat(macrocell::MAX_NODES + 1)), None),
    ] {
        let error = refusal(&text);
        assert!(error.is_too_large() && error.to_string().contains("the limit is"), "{error}");
        assert_eq!(error.size(), size);
    }
    assert_eq!(refusal(gzipped(&vec![b'b'; 1 << 20]).repeat(257)), PatternError::FileTooLarge);
}

#[test]
fn only_a_lack_of_tiles_asks_for_more() {
    assert!(read(b"65o!", 1).unwrap_err().needs_more_tiles());
    assert!(!read(b"65537o!", 1).unwrap_err().needs_more_tiles());
    for (runs, tiles) in [("1125899906842624o!", 1 << 44), ("64000o9b64000o$640o63$640o64$128000o!", 4_000)] {
        assert_eq!(read_for(runs.as_bytes(), &Destination::plane(9)).unwrap_err().least_tiles(), tiles);
    }
    assert!(!read(b"65o0o!", 1).unwrap_err().needs_more_tiles());
}

#[test]
fn a_macrocell_file_needs_only_the_tiles_that_it_fills() {
    // Each tile's top row lies in a square of its own.
    let pattern = Pattern::new(Cells::filled(Rect::new(0, 0, 640, 64)), &Rule::LIFE);
    let file = write(&pattern, Format::Macrocell, MAX_BYTES).unwrap();
    assert_eq!(read(file.as_bytes(), 10).unwrap().cells, pattern.cells);
}

#[test]
fn another_encoding_matters_only_outside_comments() {
    let old = parsed(b"#O M\xfcller\nx = 3, y = 1\n3o! \xa9 1994");
    assert_eq!((old.author.as_deref(), old.cells.population()), (Some("M\u{fffd}ller"), 3));
    assert!(refusal(b"#O M\xfcller\n70000o!").is_too_large());

    let mut files = vec![b"x\xa0=\xa03, y = 1\n3o!".to_vec(), b"!Name: Row\n.\x95\x95\x95".to_vec()];
    for text in ["3o!", "#N Row\r\nx = 3, y = 1\r\n3o!", "!Name: Row\nOOO\n", "#Life 1.06\n0 0\n", "xp2_7"] {
        files.push(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
        files.push(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
        for unit in [u32::to_le_bytes, u32::to_be_bytes] {
            files.push(format!("\u{feff}{text}").chars().map(u32::from).flat_map(unit).collect());
        }
    }
    for file in files {
        let refusal = refusal(&file).to_string();
        assert!(refusal.ends_with("save it as UTF-8"), "{refusal}: {file:?}");
    }
}

#[test]
fn the_memory_to_read_follows_what_a_file_stands_for() {
    let soup = Pattern::new(Cells::random(Rect::new(0, 0, 64, 64), 0.5, 1), &Rule::LIFE);
    let short = write(&soup, Format::Rle, MAX_BYTES).unwrap();
    assert!(memory_to_read(short.as_bytes(), usize::MAX) < 16 << 10);
    let vast = "65536o64$".repeat(1000);
    assert!(memory_to_read(vast.as_bytes(), usize::MAX) > 1000 * 1024 * size_of::<crate::Rows>());
    assert!(memory_to_read(vast.as_bytes(), 100) < 1 << 20);
    assert!(memory_to_read(&gzipped(&vec![b'b'; 8 << 20]), 0) > 8 << 20);
}
