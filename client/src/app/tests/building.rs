//! Placing, marks and labels.

use lifeboard_engine::library;
use lifeboard_protocol::building::Label;
use lifeboard_protocol::command::{Fill, Mark, Place};
use lifeboard_protocol::convert::area_of;

use super::*;
use crate::files::GifOptions;
use crate::shortcut::Key;

impl App {
    fn press(&mut self, keys: &[Key]) {
        for key in keys {
            self.input(Input::Key { key: *key, repeat: false }, |_| true);
        }
        self.until(|_| true);
    }

    fn point_at(&mut self, x: i64, y: i64) {
        self.input(Input::Move(self.editor.camera().to_screen(Point::middle(x, y))), |_| true);
    }
}

#[test]
fn four_turns_of_a_selection_leave_its_neighbours_whole() {
    let (_hosting, mut ada) = host(64);
    ada.run(Command::Fill(Fill::new(area_of(Rect::new(0, 0, 64, 64)), 0.4)));
    let (cells, seq) = (ada.board().cells.cells(), ada.board().cells.seq());
    ada.perform(ToolAction::Select(Some(Rect::new(18, 24, 28, 16))));
    ada.press(&[Key::Plain('>'); 4]);
    assert_eq!(ada.board().cells.seq(), seq);
    ada.press(&[Key::Named("Enter")]);
    assert_eq!((ada.board().cells.cells(), ada.board().cells.generation()), (cells, 0));
    assert_eq!(ada.editor.tools.selection, Some(Rect::new(18, 24, 28, 16)));
}

#[test]
fn a_floating_selection_takes_along_what_is_drawn_under_it_meanwhile() {
    let (_hosting, mut ada) = host(32);
    ada.run(Command::Paint(Paint::new(vec![[2, 2]])));
    ada.perform(ToolAction::Select(Some(Rect::new(2, 2, 4, 4))));
    ada.press(&[Key::Plain('x')]);
    ada.run(Command::Paint(Paint::new(vec![[2, 5]])));
    ada.run(Command::Label(Label::new(3, 3, "new".into())));
    ada.until(|app| app.editor.preview().is_some_and(|edit| !edit.annotations.is_empty()));
    ada.press(&[Key::Named("Enter")]);
    assert_eq!(ada.board().cells.cells(), [[5, 2], [5, 5]]);
    ada.until(|app| app.board().shown_writing().annotations.labels.keys().eq([&(4, 3)]));
}

#[test]
fn a_selection_that_dies_in_the_hand_leaves_its_place_empty_but_not_from_the_past() {
    let (_hosting, mut ada) = host(32);
    let empty = ada.board().cells.seq();
    ada.run(Command::Paint(Paint::new(vec![[2, 2]])));
    ada.perform(ToolAction::Select(Some(Rect::new(0, 0, 4, 4))));
    ada.press(&[Key::Plain('x'), Key::Plain('.')]);
    ada.perform(BoardAction::GoTo(Some(empty)));
    ada.until(|app| app.board().viewport.past().is_some());
    ada.perform(ToolAction::Drop { keep_in_hand: false });
    ada.perform(BoardAction::GoTo(None));
    ada.until(|app| !app.board().is_in_past());
    assert_eq!((ada.board().cells.population(), ada.editor.holds_selection()), (1, true));
    ada.press(&[Key::Named("Enter")]);
    assert_eq!(ada.board().cells.population(), 0);
}

#[test]
fn a_selection_that_lands_across_an_edge_is_not_selected_in_part() {
    let (_hosting, mut ada) = host(32);
    ada.run(Command::Paint(Paint::new(vec![[0, 2], [1, 2]])));
    ada.perform(Shortcut::Use(Tool::Select));
    ada.perform(ToolAction::Select(Some(Rect::new(0, 2, 2, 1))));
    ada.press(&[Key::Named("Left"), Key::Named("Enter")]);
    assert_eq!((ada.board().cells.cells(), ada.editor.tools.selection), (vec![[0, 2], [31, 2]], None));
}

#[test]
fn a_nudge_goes_on_from_where_a_part_has_snapped_with_its_label() {
    let (_hosting, mut ada) = host(128);
    ada.run(Command::Place(Place::new().name("gosper gun".into()).x(0).y(0)));
    let mut part = library::find("buckaroo").unwrap().pattern();
    part.annotations.labels.insert((0, -2), "out".into());
    ada.perform(ToolAction::PickUp { stamp: Stamp::of(&part), made_for: None });
    ada.point_at(55, 40);
    ada.until(|app| app.editor.preview().is_some_and(|edit| edit.snapped.is_some()));
    let shown = |app: &App, dx| {
        let edit = app.editor.preview().unwrap().as_shown();
        let (x, y) = (edit.offset.0 + dx, edit.offset.1);
        (edit.cells.translated(x, y), edit.annotations.translated(x, y))
    };
    let expected = shown(&ada, 1);
    ada.press(&[Key::Named("Right")]);
    assert_eq!(expected.1.labels.len(), 1);
    assert_eq!(shown(&ada, 0), expected);
}

#[test]
fn with_a_stamp_in_hand_keys_move_it_and_leave_the_board_alone() {
    let (_hosting, mut ada) = host(32);
    ada.run(Command::Paint(Paint::new(BLINKER.into())));
    ada.pick_up("bar", &Cells::filled(Rect::new(0, 0, 3, 1)), &Rule::LIFE);
    ada.point_at(7, 5);
    // Upright, flat again in its next phase, and a cell to the left.
    ada.press(&[Key::Plain('r'), Key::Plain('.'), Key::Named("Left"), Key::Plain('m')]);
    ada.point_at(20, 20);
    assert_eq!(ada.board().cells.cells(), BLINKER);
    ada.until(|app| {
        app.board().answers.forecast.as_ref().is_some_and(|forecast| forecast.lost.population() == 3)
    });
    ada.press(&[Key::Named("Enter")]);
    assert_eq!((ada.board().cells.cells(), ada.board().cells.generation()), (vec![[4, 5], [7, 5]], 0));
}

#[test]
fn marks_and_labels_go_with_a_selection_and_show_as_they_were_in_the_past() {
    let (_hosting, mut ada) = host(256);
    // So many that they must be fetched.
    let dots = (0..1_000).map(|index| [2 * (index % 100), 100 + index / 100]);
    ada.run(Command::Mark(Mark::new(dots.chain([[2, 2]]).collect())));
    ada.run(Command::Label(Label::new(3, 3, "in".into())));
    let (seq, labels) = (ada.board().cells.seq(), |app: &App| {
        Vec::from_iter(app.board().shown_writing().annotations.labels.keys().copied())
    });
    ada.until(|app| labels(app) == [(3, 3)]);
    ada.perform(Shortcut::Use(Tool::Select));
    ada.perform(ToolAction::Select(Some(Rect::new(0, 0, 8, 8))));
    ada.press(&[Key::Named("Right"), Key::Named("Right"), Key::Named("Enter")]);
    ada.until(|app| labels(app) == [(5, 3)]);
    assert_eq!(
        ada.board().shown_writing().annotations.marks.cropped(Rect::new(0, 0, 50, 50)),
        Cells::from_iter([(4, 2)])
    );
    ada.perform(BoardAction::GoTo(Some(seq)));
    ada.until(|app| labels(app) == [(3, 3)]);
}

#[test]
fn a_gun_is_identified_and_loops_in_its_painters_colour() {
    let (_hosting, mut ada) = host(128);
    ada.pick_up("gun", &library::find("gosper gun").unwrap().cells(), &Rule::LIFE);
    ada.click(30, 20);
    ada.perform(ToolAction::Select(Some(Rect::new(0, 0, 60, 40))));
    ada.until(|app| app.board().cells.population() == 36);
    ada.perform(Shortcut::Identify);
    let identity = |app: &App| app.board().answers.identity.clone().and_then(|(_, identity)| identity);
    ada.until(|app| identity(app).is_some());
    assert_eq!(crate::text::words::identity(&identity(&ada).unwrap()), "Gun, period 30");

    let folder = tempfile::tempdir().unwrap();
    let (path, mut export) =
        (folder.path().join("gun.gif"), Export::new(ExportKind::Gif, "main", None, true));
    (export.path, export.cell) = (path.to_str().unwrap().into(), Some(2));
    export.gif = GifOptions {
        step: 2,
        frames_per_second: 20,
        is_cropped: false,
        has_owners: true,
        has_labels: false,
        length: crate::files::GifLength::OnePeriod,
    };
    ada.perform(FileAction::Export(export));
    ada.until(|app| app.jobs.is_idle());
    let mut gif = gif::Decoder::new(std::fs::File::open(path).unwrap()).unwrap();
    let (palette, mut frames) = (gif.global_palette().unwrap().to_vec(), 0);
    while let Some(frame) = gif.read_next_frame().unwrap() {
        let ink = usize::from(*frame.buffer.iter().max().unwrap());
        assert_eq!((frame.width, frame.height, frame.delay), (120, 80, 5));
        assert_eq!(palette[3 * ink..][..3], ada.state().palette.of(ada.board().my_id()));
        frames += 1;
    }
    assert_eq!(frames, 15);
}

#[test]
fn the_side_panel_moves_the_board_only_if_it_would_cover_it() {
    let (_hosting, mut ada) = host(64);
    let mut corners = |width: f64, side_panel: f64| {
        ada.place_board(BoardPlace {
            size: [width - side_panel, 800.0],
            side_panel,
            ..BoardPlace::default()
        });
        [0, 64].map(|along| ada.editor.camera().to_screen(Point::corner(along, along)))
    };
    let before = corners(1500.0, 0.0);
    for side_panel in [300.0, 300.0, 0.0] {
        assert_eq!(corners(1500.0, side_panel), before);
    }
    assert!(corners(800.0, 0.0)[1][0] > 500.0 && corners(800.0, 300.0)[1][0] <= 500.0);
}
