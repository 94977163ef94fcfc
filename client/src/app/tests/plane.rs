//! The app on a board with no edges.

use lifeboard_engine::library;
use lifeboard_protocol::command::{Load, Place};

use super::*;
use crate::convert::editable;
use crate::session::StepGoal;

const EDGE: i64 = 1 << 50;

fn host_plane() -> (Hosting, App) {
    let (hosting, mut ada) = host(32);
    ada.run(Command::NewGame(NewGame::new(Preset::Plane)));
    ada.until(|app| app.board().settings.is_plane());
    (hosting, ada)
}

impl App {
    fn place(&mut self, name: &str, x: i64, y: i64) {
        self.run(Command::Place(Place::new().name(name.into()).x(x).y(y)));
    }

    fn step(&mut self, goal: StepGoal) {
        self.perform(BoardAction::Step(goal));
    }

    #[track_caller]
    fn go_to_generation(&mut self, generation: u64) {
        self.step(StepGoal::To(generation));
        self.until(|app| app.board().cells.generation() == generation && app.jobs.is_idle());
    }

    fn lit_texels(&self) -> usize {
        let mut scene = Scene::default();
        scene.compose(self.state());
        let texels = scene.images().iter().flat_map(|image| &image.texels);
        texels.filter(|texel| texel[..3] != self.state().palette.dead).count()
    }
}

#[test]
fn the_far_corners_of_the_plane_are_drawn_on_seen_and_undone() {
    let (_hosting, mut ada) = host_plane();
    let mut bo = join(&ada.state().public_link().to_string(), None);
    for (x, y) in [(-EDGE, EDGE), (EDGE, -EDGE), (-1, -1)] {
        ada.perform(CameraAction::Fit(Rect::new(x - 10, y - 10, 20, 20)));
        ada.until(|_| true);
        ada.click(x, y);
        ada.until(|app| app.board().cells.owner(x, y) == Some(app.board().my_id()));

        bo.until(|app| app.board().cells.population() == 1 && !app.board().roster.cursors.is_empty());
        bo.perform(Shortcut::Fit);
        bo.until(|app| {
            app.visible().contains(x, y) && app.board().cells.is_alive(x, y) && app.lit_texels() == 1
        });

        ada.perform(Shortcut::Undo);
        ada.until(|app| app.board().cells.population() == 0);
        bo.until(|app| app.board().cells.population() == 0);
    }
    assert!(ada.toasts.shown().iter().all(|toast| toast.tone == Tone::Info), "{:?}", ada.messages());
}

#[test]
fn an_opened_file_gets_a_plane_is_fitted_and_leaves_no_music_or_sparks() {
    let (_hosting, mut ada) = host(32);
    ada.run(Command::NewGame(NewGame::new(Preset::Jam)));
    ada.run(Command::Pause);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("apart.rle");
    std::fs::write(&path, "#CXRLE Pos=-9000000,-5\nx = 0, y = 0\n2o5000000b2o$2o5000000b2o!").unwrap();
    ada.perform(FileAction::Open(path.to_str().unwrap().into()));
    ada.until(|app| app.jobs.is_idle() && app.visible().w > 5_000_000 && app.lit_texels() == 2);
    let settings = &ada.board().settings;
    assert!(settings.is_plane() && settings.sparks == 0.0 && settings.sequencer.is_none());
    assert!(ada.visible().w < 6_000_000);

    ada.perform(Shortcut::SelectAll);
    ada.until(|app| app.editor.tools.selection.is_some());
    ada.perform(Shortcut::Turn(Turn::Clockwise));
    ada.until(|app| app.editor.holds_selection());
    ada.perform(Shortcut::Drop);
    ada.until(|app| app.board().bounds.latest.is_some_and(|bounds| (bounds.w, bounds.h) == (2, 5_000_004)));
}

#[test]
fn a_pattern_that_another_player_opens_on_the_same_plane_comes_into_view() {
    let (_hosting, mut ada) = host_plane();
    let mut bo = join(&ada.state().public_link().to_string(), None);
    ada.run(Command::Load(Load::new().pattern("#CXRLE Pos=-9000000,0\n3o!".into())));
    bo.until(|app| app.visible().x < -8_000_000 && app.lit_texels() == 3);
    ada.run(Command::NewGame(NewGame::new(Preset::Plane)));
    bo.until(|app| app.visible().contains(0, 0));
}

#[test]
fn a_vast_pattern_is_followed_and_what_cannot_be_done_to_it_is_refused() {
    let (_hosting, mut ada) = host_plane();
    ada.place("Gosper glider gun", 0, 0);
    let start = ada.board().cells.seq();
    ada.perform(Shortcut::AutoFit);
    ada.go_to_generation(1 << 40);
    ada.until(|app| app.visible().covers(Rect::new(0, 0, 1 << 38, 1 << 38)) && app.lit_texels() > 200);

    let seq = ada.board().cells.seq();
    ada.click(1 << 37, 0);
    assert!(ada.messages().last().unwrap().contains("Zoom in to draw"));
    ada.perform(Shortcut::SelectAll);
    ada.until(|app| app.editor.tools.selection.is_some_and(|area| area.w > 1 << 37));
    ada.perform(Shortcut::Fill);
    assert!(ada.messages().last().unwrap().contains("too large to fill"));
    for shortcut in [Shortcut::Copy, Shortcut::Turn(Turn::Clockwise), Shortcut::Track] {
        ada.toasts = Toasts::default();
        ada.perform(shortcut);
        ada.until(|app| app.jobs.is_idle());
        assert!(ada.toasts.shown().iter().any(|toast| toast.tone != Tone::Info), "{shortcut:?}");
    }
    assert_eq!(ada.board().cells.seq(), seq);

    ada.perform(BoardAction::GoTo(Some(start)));
    ada.until(|app| app.visible().w < 100 && app.lit_texels() == 36);
    ada.go_to_generation(30);
    assert_eq!(ada.board().cells.population(), 41);
}

#[test]
fn a_population_past_what_json_holds_is_exact_from_afar() {
    let (_hosting, mut ada) = host_plane();
    // One cell in each 8x8 leaf, and four copies of each level in the next.
    let nodes: String = (1..=30).map(|node| format!("{} {node} {node} {node} {node}\n", node + 3)).collect();
    ada.run(Command::Load(Load::new().pattern(format!("[M2]\n#R B3/S23\n*$\n{nodes}"))));
    ada.perform(Shortcut::Fit);
    ada.until(|app| app.visible().w > 1 << 33 && app.board().cells.exact_population() == 1 << 60);
}

#[test]
fn a_selected_glider_is_tracked_through_a_leap() {
    let (_hosting, mut ada) = host_plane();
    ada.run(Command::Load(Load::new().pattern("bo$2bo$3o!".into())));
    ada.perform(Shortcut::SelectAll);
    ada.until(|app| app.editor.tools.selection.is_some_and(|area| app.board().known_cells(area).is_some()));
    ada.perform(Shortcut::Track);
    ada.until(|app| app.editor.framing.is_tracking());
    ada.go_to_generation(1 << 45);
    ada.until(|app| app.visible().x > 1 << 42 && app.lit_texels() == 5);
    ada.perform(Shortcut::Cancel);
    assert!(!ada.editor.framing.is_tracking());
}

#[test]
fn a_leap_of_two_players_cells_asks_nothing() {
    let (_hosting, mut ada) = host_plane();
    ada.place("Gosper glider gun", 0, 0);
    ada.go_to_generation(1_000_000);
    let mut bo = join(&ada.state().public_link().to_string(), None);
    bo.place("Block", -50, -50);
    bo.go_to_generation(1_000_010);

    bo.step(StepGoal::By(1 << 30));
    bo.until(|app| app.board().cells.generation() == 1_000_010 + (1 << 30));
}

#[test]
fn the_player_looks_around_during_their_own_long_step_and_pauses_it() {
    let (_hosting, mut ada) = host(512);
    ada.run(Command::Configure(Configure::new().sparks(1.0)));
    ada.step(StepGoal::By(1 << 40));
    ada.until(|app| app.board().stepping.as_ref().is_some_and(|step| step.player == app.board().my_id()));
    ada.perform(Shortcut::Fit);
    ada.until(|app| app.board().bounds.latest.is_some());
    assert!(ada.board().stepping.is_some());
    ada.perform(Shortcut::RunOrPause);
    ada.until(|app| app.board().stepping.is_none() && app.jobs.is_idle());
}

#[test]
fn pictures_of_a_plane_cover_its_live_cells() {
    let (_hosting, mut ada) = host_plane();
    ada.place("Gosper glider gun", -EDGE, -70);
    let gun = library::find("Gosper glider gun").unwrap().cells();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.file");
    ada.save(ExportKind::Png, &path, 1);
    ada.until(|app| app.jobs.is_idle());
    let mut style = lifeboard_engine::picture::Style::default();
    (style.live, style.dead) = (ada.state().palette.live, ada.state().palette.dead);
    let expected =
        lifeboard_engine::picture::png(&Rule::LIFE, &gun, gun.bounds().unwrap().grown(2), &style).unwrap();
    assert!(std::fs::read(&path).unwrap() == expected, "{:?}", ada.messages());
}

#[test]
fn a_part_of_a_vast_pattern_is_animated_and_the_whole_of_it_deleted() {
    let (_hosting, mut ada) = host_plane();
    ada.place("Gosper glider gun", -EDGE, -EDGE);
    ada.go_to_generation(1 << 40);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("gun.gif");
    ada.perform(ToolAction::Select(Some(Rect::new(-EDGE, -EDGE, 60, 40))));
    let export =
        Export { path: path.to_str().unwrap().into(), ..Export::new(ExportKind::Gif, "main", None, true) };
    ada.perform(FileAction::Export(export));
    ada.until(|app| app.jobs.is_idle());
    assert!(path.exists(), "{:?}", ada.messages());

    ada.perform(ToolAction::Select(Some(editable(ada.board().space()))));
    ada.perform(Shortcut::Delete);
    ada.run(Command::Sync);
    assert_eq!(ada.board().cells.population(), 0, "{:?}", ada.messages());
}
