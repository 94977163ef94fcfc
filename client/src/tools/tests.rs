use lifeboard_engine::{Annotations, Rule, Topology, library};

use super::*;

fn board(edges: Topology) -> Space {
    Space::new(100, 100, edges).unwrap()
}

fn drag(tool: Tool, path: &[Cell]) -> Option<Cells> {
    let (space, mut tools) = (board(Topology::Wrap), Tools::new(1));
    tools.tool = tool;
    tools.press(path[0], false);
    for cell in &path[1..] {
        tools.move_to(*cell, space);
    }
    released(&mut tools, space).map(|edit| edit.on_board(space))
}

fn released(tools: &mut Tools, space: Space) -> Option<CellEdit> {
    if let Release::Edit(edit) = tools.release(space) { Some(edit) } else { None }
}

#[test]
fn a_click_paints_one_cell_and_a_click_off_the_board_nothing() {
    assert_eq!(drag(Tool::Draw, &[(3, 4)]), Some(Cells::from_iter([(3, 4)])));
    assert_eq!(drag(Tool::Draw, &[(-3, 4)]), None);
}

#[test]
fn a_fast_drag_leaves_no_gaps() {
    let cells = drag(Tool::Draw, &[(2, 90), (95, 3)]).unwrap();
    let mut path: Vec<Cell> = cells.iter().collect();
    path.sort_unstable();
    assert_eq!((path[0], path[93], path.len()), ((2, 90), (95, 3), 94));
    assert!(path.windows(2).all(|pair| pair[1].0 - pair[0].0 == 1 && (pair[1].1 - pair[0].1).abs() <= 1));
}

#[test]
fn a_line_on_hexagons_goes_from_neighbour_to_neighbour() {
    const NEIGHBOURS: [Cell; 6] = [(1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1), (0, -1)];
    for (tool, end) in [(Tool::Draw, (70, 31)), (Tool::Line, (43, 90)), (Tool::Line, (80, 80))] {
        let (space, mut tools) = (board(Topology::Wrap), Tools::new(1));
        (tools.tool, tools.lattice) = (tool, Lattice::Hexagonal);
        tools.press((50, 50), false);
        tools.move_to(end, space);
        let mut left = Vec::from_iter(released(&mut tools, space).unwrap().on_board(space).iter());
        let mut at = (50, 50);
        while at != end {
            left.retain(|cell| *cell != at);
            at = *left.iter().find(|(x, y)| NEIGHBOURS.contains(&(x - at.0, y - at.1))).expect("a gap");
        }
        assert_eq!(left, [end]);
    }
}

#[test]
fn lines_and_rectangles_depend_on_their_ends_alone() {
    assert_eq!(drag(Tool::Line, &[(1, 1), (50, 50), (4, 1)]), Some(Cells::filled(Rect::new(1, 1, 4, 1))));
    let ring = Cells::filled(Rect::new(1, 1, 5, 4)).without(&Cells::filled(Rect::new(2, 2, 3, 2)));
    assert_eq!(drag(Tool::Rectangle, &[(5, 4), (70, 70), (1, 1)]), Some(ring));
}

#[test]
fn every_brush_is_as_wide_as_its_size() {
    for brush in 1..=shapes::MAX_BRUSH {
        let mut cells = Cells::new();
        shapes::dab(&mut cells, (60, 60), brush);
        assert_eq!(cells.bounds(), Some(Rect::new(60 - brush / 2, 60 - brush / 2, brush, brush)));
    }
}

#[test]
fn a_stamp_wraps_round_an_edge_and_stops_at_a_wall() {
    let mut tools = Tools::new(1);
    tools.held = Some(Held::following(Stamp::new("bar", &Cells::filled(Rect::new(7, 7, 3, 1)))));
    for (edges, cells) in
        [(Topology::Wrap, [(99, 5), (0, 5), (1, 5)]), (Topology::Wall, [(0, 5), (1, 5), (2, 5)])]
    {
        tools.move_to((0, 5), board(edges));
        assert_eq!(tools.preview(board(edges)).unwrap().on_board(board(edges)), Cells::from_iter(cells));
    }
}

#[test]
fn cells_marks_and_labels_turn_with_their_frame() {
    for (turn, cell) in [
        (Turn::Clockwise, (2, 1)),
        (Turn::Anticlockwise, (0, 3)),
        (Turn::LeftRight, (3, 0)),
        (Turn::TopBottom, (1, 2)),
    ] {
        let cells = Cells::from_iter([(11, 10)]);
        let annotations = Annotations::new(cells.clone(), [((11, 10), "in".into())].into());
        let mut stamp = Stamp::framed(&cells, &annotations, Rect::new(10, 10, 5, 3));
        stamp.turn(turn);
        assert_eq!(*stamp.cells, Cells::from_iter([cell]), "{turn:?}");
        assert_eq!(
            *stamp.annotations,
            Annotations::new(Cells::from_iter([cell]), [(cell, "in".into())].into())
        );
    }
}

#[test]
fn a_pose_is_what_its_turns_come_to() {
    use crate::view::Lattice;
    let (source, mut rng) =
        (Stamp::new("", &Cells::from_iter([(0, 0), (1, 0), (4, 0), (1, 2)])), Rng::new(1));
    for lattice in [Lattice::Square, Lattice::Hexagonal] {
        let (mut pose, mut turned) = (pose::Pose::default(), source.clone());
        for _ in 0..100 {
            let turn = [Turn::Clockwise, Turn::Anticlockwise, Turn::LeftRight, Turn::TopBottom]
                [rng.word() as usize % 4];
            turned.turn_on(lattice, turn);
            pose = pose.turned(turn, lattice);
            assert_eq!(pose.given_to(&source, lattice).cells, turned.cells);
        }
    }
}

#[test]
fn a_moved_selection_floats_until_it_is_clicked_and_then_is_one_edit() {
    let (space, mut tools) = (board(Topology::Wall), Tools::new(1));
    tools.tool = Tool::Select;
    tools.press((10, 10), false);
    tools.move_to((14, 12), space);
    tools.release(space);
    tools.lift(Stamp::framed(
        &Cells::from_iter([(11, 10)]),
        &Annotations::default(),
        tools.selection.unwrap(),
    ));
    tools.grab((12, 11), false);
    tools.move_to((32, 16), space);
    assert!(matches!(tools.release(space), Release::Nothing));
    tools.grab((31, 16), true);
    assert!(matches!(tools.release(space), Release::Drop));
    let edit = tools.preview(space).unwrap();
    assert_eq!(
        (edit.vacates, edit.on_board(space)),
        (Some(Rect::new(10, 10, 5, 3)), Cells::from_iter([(31, 15)]))
    );
    tools.cancel();
    assert_eq!(tools.selection, Some(Rect::new(10, 10, 5, 3)));
}

fn adjusted(name: &str, adjustments: &[Adjustment], space: Space) -> Result<Cells, phase::NoPhase> {
    let mut held = Held::following(Stamp::of(&library::find(name).unwrap().pattern()));
    for adjustment in adjustments {
        held.adjust(*adjustment, (50, 50), space, Some(&Rule::LIFE))?;
    }
    Ok(held.edit((50, 50), space).on_board(space))
}

#[test]
fn phases_go_on_without_recentring_and_back_only_for_what_repeats() {
    let at = |name, phase: i8| {
        adjusted(name, &vec![Adjustment::Phase(phase.signum()); phase.unsigned_abs().into()], Space::PLANE)
    };
    assert_eq!(at("glider", 8).unwrap(), at("glider", 0).unwrap().translated(2, 2));
    assert_eq!(at("glider", -3).unwrap(), at("glider", 1).unwrap().translated(-1, -1));
    assert_eq!(at("gosper gun", -1), at("gosper gun", 29));
    assert_eq!(at("r-pentomino", -1), Err(phase::NoPhase::NoPast));
}

#[test]
fn a_nudge_stops_at_a_wall_and_goes_round_a_torus() {
    let there_and_back = [&[Adjustment::Nudge(1, 0); 150][..], &[Adjustment::Nudge(-1, 0)]].concat();
    for (edges, left) in [(Topology::Wall, 97), (Topology::Wrap, 98)] {
        let cells = adjusted("block", &there_and_back, board(edges)).unwrap();
        assert_eq!(cells, Cells::filled(Rect::new(left, 49, 2, 2)));
    }
}

#[test]
fn on_a_plane_tools_work_anywhere_that_a_command_can_name() {
    const EDGE: i64 = 1 << 50;
    let (space, mut tools) = (Space::PLANE, Tools::new(1));
    tools.press((-EDGE + 1, -7), false);
    tools.move_to((-EDGE - 5, -7), space);
    assert_eq!(
        released(&mut tools, space).unwrap().on_board(space),
        Cells::filled(Rect::new(-EDGE, -7, 2, 1))
    );

    tools.held = Some(Held::following(Stamp::new("bar", &Cells::filled(Rect::new(7, 7, 3, 1)))));
    for (pointer, left) in [(-40, -41), (2 * EDGE, EDGE - 2)] {
        tools.move_to((pointer, -5), space);
        assert_eq!(tools.preview(space).unwrap().bounds(), Some(Rect::new(left, -5, 3, 1)));
    }
}

#[test]
fn a_stroke_stays_bounded_when_the_view_leaps_away() {
    for tool in [Tool::Draw, Tool::Line, Tool::Rectangle] {
        let mut tools = Tools::new(1);
        tools.tool = tool;
        tools.press((0, 0), false);
        tools.move_to((1 << 49, 1 << 49), Space::PLANE);
        let bounds = released(&mut tools, Space::PLANE).unwrap().bounds();
        assert_eq!(bounds, Some(Rect::new(0, 0, MAX_STROKE_REACH + 1, MAX_STROKE_REACH + 1)));
    }
}
