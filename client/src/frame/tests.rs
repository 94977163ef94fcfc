//! The panels and the app together, with no window, against what a later server may say.

use egui::{Event, PointerButton, Pos2, RawInput, Rect, Shape, pos2, vec2};
use lifeboard_engine::Cells;
use lifeboard_protocol::command::Chat;
use lifeboard_protocol::{Command, Theme};
use serde_json::{Value, json};

use super::*;
use crate::action::{Action, BoardAction, CameraAction, JoinAction, LobbyAction, ToolAction};
use crate::app::StartOptions;
use crate::files::{Export, ExportKind};
use crate::input::{Button, Press};
use crate::net::BoardLink;
use crate::redraw::Redraw;
use crate::scene::Scene;
use crate::session::mock::MockServer;
use crate::shortcut::{Key, Panel, Shortcut};
use crate::view::{Colours, Point};

struct Screen {
    ctx: egui::Context,
    interface: Interface,
    app: App,
    server: MockServer,
    shapes: Vec<Shape>,
}

impl Screen {
    fn new(settings: Value) -> Self {
        let mut screen = Self::before_any_frame(settings);
        screen.settle();
        screen
    }

    fn before_any_frame(settings: Value) -> Self {
        let (ctx, redraw) = (egui::Context::default(), Redraw::new(|_| {}));
        let options = StartOptions::default();
        let mut app = App::new(options, None, redraw.clone());
        let server = MockServer::welcome(&mut app.session, settings);
        Self { interface: Interface::new(&ctx, redraw), ctx, app, server, shapes: Vec::new() }
    }

    fn frame(&mut self, events: Vec<Event>, inputs: &[Input]) {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1280.0, 800.0)));
        self.app.begin_frame();
        let raw = RawInput { screen_rect, events, ..Default::default() };
        let output = self.ctx.run(raw, |ctx| run(ctx, &mut self.interface, &mut self.app, inputs.to_vec()));
        self.shapes = output.shapes.into_iter().map(|clipped| clipped.shape).collect();
    }

    /// egui measures what is new in one frame, and shows it in the next.
    fn settle(&mut self) {
        for _ in 0..3 {
            self.frame(Vec::new(), &[]);
        }
    }

    fn input(&mut self, input: Input) {
        self.frame(Vec::new(), &[input]);
        self.settle();
    }

    fn press_key(&mut self, name: &'static str) {
        self.input(Input::Key { key: Key::Named(name), repeat: false });
    }

    fn click(&mut self, pos: Pos2) {
        self.frame(vec![Event::PointerMoved(pos)], &[]);
        for pressed in [true, false] {
            let modifiers = Default::default();
            self.frame(
                vec![Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers }],
                &[],
            );
        }
        self.settle();
    }

    fn hear(&mut self, event: Value) {
        MockServer::say(&mut self.app.session, event);
        self.settle();
    }

    /// The middle of each text that has these words.
    fn find(&self, words: &str) -> Vec<Pos2> {
        let middle = |shape: &Shape| match shape {
            Shape::Text(text) if text.galley.text().contains(words) => {
                Some(shape.visual_bounding_rect().center())
            }
            _ => None,
        };
        self.shapes.iter().filter_map(middle).collect()
    }

    fn says(&self, words: &str) -> bool {
        !self.find(words).is_empty()
    }

    /// Holds a bar of five cells with its middle on the board's left edge, and returns the pointer.
    fn hold_bar_at_edge(&mut self) -> [f64; 2] {
        let cells = Cells::filled(lifeboard_engine::Rect::new(0, 0, 5, 1));
        self.app
            .perform(ToolAction::PickUp { stamp: crate::tools::Stamp::new("bar", &cells), made_for: None });
        let at = self.app.state().editor.camera().to_screen(Point::middle(0, 100));
        self.input(Input::Move(at));
        at
    }

    fn lit_columns(&self) -> Vec<usize> {
        let mut scene = Scene::default();
        scene.compose(self.app.state());
        let image = &scene.images()[0];
        let dead = Colours::from(Theme::default()).dead;
        let lit = image.texels.iter().enumerate().filter(|(_, texel)| texel[..3] != dead);
        lit.map(|(index, _)| index % image.size[0]).collect()
    }
}

fn stepping(done: u64) -> Value {
    json!({"type": "stepping", "player": 8, "name": "Bo", "done": done, "total": 5000})
}

#[test]
fn the_board_stays_where_the_first_frame_puts_it() {
    let mut screen = Screen::before_any_frame(json!({}));
    let corner = |screen: &Screen| screen.app.state().editor.camera().to_screen(Point::middle(255, 255));
    screen.frame(Vec::new(), &[]);
    let first = corner(&screen);
    screen.settle();
    assert_eq!(corner(&screen), first);
}

#[test]
fn a_long_step_shows_in_the_place_of_paused_until_it_ends_or_the_connection_does() {
    let mut screen = Screen::new(json!({}));
    screen.hear(stepping(1200));
    assert!(screen.says("Bo is stepping: 1,200 of 5,000 generations") && !screen.says("Paused"));
    screen.hear(stepping(5000));
    assert!(screen.says("Paused") && !screen.says("stepping"));

    screen.hear(stepping(1));
    MockServer::cut(&mut screen.app.session);
    screen.server = MockServer::welcome(&mut screen.app.session, json!({}));
    screen.settle();
    assert!(screen.says("Paused") && !screen.says("stepping"));
}

#[test]
fn every_way_off_the_board_asks_about_drafts_and_a_no_keeps_them() {
    let link: BoardLink = "127.0.0.1:1".parse().unwrap();
    let ways: [Action; 4] = [
        Action::Quit,
        JoinAction::Link(link.clone()).into(),
        JoinAction::Typed("not an address".into()).into(),
        LobbyAction::Create(link, Box::default()).into(),
    ];
    let mut screen = Screen::new(json!({}));
    MockServer::cut(&mut screen.app.session);
    screen.app.perform(BoardAction::Send(Command::Chat(Chat::new("hello".into()))));
    for way in ways {
        screen.app.perform(way);
        screen.settle();
        assert!(screen.says("and lose 1 draft?"));
        screen.click(screen.find("Cancel")[0]);
        assert!(!screen.says("and lose") && !screen.app.has_quit);
        assert_eq!(screen.app.state().requests.draft_count(), 1);
    }
}

#[test]
fn space_and_both_buttons_pause_a_long_step() {
    for button in [None, Some(0), Some(1)] {
        let mut screen = Screen::new(json!({}));
        screen.hear(stepping(1200));
        match button {
            Some(index) => screen.click(screen.find("Pause")[index]),
            None => screen.press_key("Space"),
        }
        assert_eq!(screen.server.received("pause").len(), 1, "{button:?}");
    }
}

#[test]
fn each_landmark_leads_to_its_exact_moment_and_keys_cross_the_gaps() {
    let landmarks = [40, 777_777_777, 777_777_778, 1_000_000_500];
    let mut screen = Screen::new(json!({}));
    screen.app.perform(Shortcut::Timeline);
    screen.settle();
    let spans = [[3, 3], [40, 40], [500, 1_000_000_500]];
    let timeline = json!({"spans": spans, "samples": [], "edits": [], "landmarks": landmarks});
    let id = screen.server.received("timeline")[0]["id"].clone();
    screen.hear(json!({"type": "ack", "id": id, "seq": 0, "generation": 0, "timeline": timeline}));

    let diamond = |shape: &Shape| match shape {
        Shape::Path(path) if path.closed && path.points.len() == 4 => {
            Some(pos2(path.points[0].x, path.points[1].y))
        }
        _ => None,
    };
    let marks: Vec<_> = screen.shapes.iter().filter_map(diamond).collect();
    assert_eq!(marks.len(), landmarks.len());
    for (mark, seq) in marks.into_iter().zip(landmarks).rev() {
        screen.click(mark);
        assert_eq!(screen.app.state().board.viewport.moment, Some(seq));
    }
    for (key, seq) in [("Enter", 500), ("Backspace", 40), ("Backspace", 3), ("Backspace", 3)] {
        screen.press_key(key);
        assert_eq!(screen.app.state().board.viewport.moment, Some(seq));
    }
}

#[test]
fn with_unknown_edges_a_stamp_stays_inside_with_no_wall_or_forecast() {
    let mut known = Screen::new(json!({"edges": "wrap"}));
    known.hold_bar_at_edge();
    assert_eq!(known.lit_columns(), [0, 1, 2, 254, 255]);
    assert!(!known.server.received("forecast").is_empty() && !known.says("needs updating"));

    let mut screen = Screen::new(json!({"edges": "mobius"}));
    screen.hold_bar_at_edge();
    assert_eq!(screen.lit_columns(), [0, 1, 2, 3, 4]);
    assert!(screen.server.received("forecast").is_empty());
    assert!(screen.says("app needs updating") && !screen.says("walled"));
}

#[test]
fn with_an_unknown_rule_edits_name_no_rule_and_nothing_is_copied() {
    let mut screen = Screen::new(json!({"rule": "3D4,5/5"}));
    assert!(screen.says("does not know the rule 3D4,5/5"));
    let at = screen.hold_bar_at_edge();
    assert!(screen.server.received("forecast").is_empty());
    screen.input(Input::Press(Press { button: Button::Left, at, shift: false, alt: false }));
    assert_eq!(screen.server.received("place")[0]["pattern"], "5o!\n");

    screen.app.perform(Shortcut::SelectAll);
    for shortcut in [Shortcut::Copy, Shortcut::Cut, Shortcut::KeepStamp] {
        let obstacle = screen.app.state().shortcuts().obstacle(shortcut).unwrap().to_string();
        assert!(obstacle.contains("needs updating"), "{obstacle}");
    }
}

#[test]
fn the_settings_panel_sends_back_no_setting_that_it_does_not_know() {
    let mut screen = Screen::new(json!({"rule": "3D4,5/5", "edges": "mobius"}));
    screen.app.perform(Shortcut::Show(Panel::Board));
    screen.settle();
    screen.click(screen.find("Off")[0]);
    let [mut sent] = screen.server.received("configure").try_into().unwrap();
    sent.as_object_mut().unwrap().remove("id");
    assert_eq!(sent, json!({"type": "configure", "colours": false, "careful": true}));
}

#[test]
fn a_typed_generation_is_explained_or_refused_before_anything_is_sent() {
    for (typed, words, pauses) in [
        ("2^30", "On to generation 1,073,741,824", 1),
        ("2^51", "last generation is 1,125,899,906,842,624", 0),
        ("soon", "Expected a whole number", 0),
    ] {
        let mut screen = Screen::new(json!({"edges": "none"}));
        screen.app.perform(Shortcut::GoToGeneration);
        screen.settle();
        screen.frame(vec![Event::Text(typed.into())], &[]);
        assert!(screen.says(words), "{typed}");
        let (key, modifiers) = (egui::Key::Enter, Default::default());
        screen.frame(
            vec![Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers }],
            &[],
        );
        assert_eq!(screen.server.received("pause").len(), pauses, "{typed}");
    }
}

#[test]
fn only_the_challenge_has_names_for_its_endings() {
    let ended =
        json!({"type": "ended", "seq": 9, "outcome": "oscillating", "lifespan": 7, "period": 30, "ships": 2});
    for (on_end, is_named) in [("continue", false), ("pause", true)] {
        let mut screen = Screen::new(json!({"edges": "none", "on_end": on_end}));
        screen.hear(ended.clone());
        assert!(screen.says("Repeats every 30 generations") && screen.says("2 spaceships are leaving"));
        assert_eq!(screen.says("Frozen evolution"), is_named);
    }
}

#[test]
fn the_status_line_gives_a_far_cells_coordinates_in_full() {
    let mut screen = Screen::new(json!({"edges": "none"}));
    let (x, y) = (-(1 << 50), (1 << 50) - 1);
    screen.app.perform(CameraAction::LookAt(Point::middle(x, y)));
    screen.input(Input::Move(screen.app.state().editor.camera().to_screen(Point::middle(x, y))));
    assert!(screen.says("-1125899906842624, 1125899906842623") && !screen.says("needs updating"));
}

impl Screen {
    fn as_host() -> Self {
        let mut screen = Self::new(json!({}));
        screen.hear(json!({"type": "you", "you": {"id": 7, "name": "Ada", "role": "host", "key": "k"}}));
        screen
    }

    fn click_on(&mut self, words: &str) {
        let found = self.find(words);
        self.click(*found.last().unwrap_or_else(|| panic!("nothing says {words}")));
    }

    fn type_text(&mut self, text: &str) {
        self.frame(vec![Event::Text(text.into())], &[]);
    }
}

#[test]
fn a_link_gets_the_terms_that_were_typed_just_before_the_click() {
    let mut screen = Screen::as_host();
    screen.app.perform(Shortcut::Show(Panel::Share));
    screen.settle();
    screen.click_on("Never");
    screen.click_on("In 1 hour");
    screen.click_on("Class 7b");
    screen.type_text("Club");
    screen.click(screen.find("Uses")[0] + vec2(90.0, 0.0));
    screen.type_text("30");
    screen.click_on("Painter");
    screen.click_on("Make a link");
    let [sent] = screen.server.received("invite").try_into().unwrap();
    assert_eq!(
        json!([sent["role"], sent["label"], sent["uses"], sent["expires_in"]]),
        json!(["painter", "Club", 30, 3600.0])
    );
}

#[test]
fn a_named_moment_is_a_flag_on_the_timeline_that_anyone_can_click() {
    let mut screen = Screen::new(json!({}));
    screen.app.perform(Shortcut::Timeline);
    screen.settle();
    let id = screen.server.received("timeline")[0]["id"].take();
    let timeline = json!({"spans": [[0, 9_000_000]], "samples": [], "edits": [], "named": [{"seq": 1234, "name": "Lesson 2"}]});
    screen.hear(json!({"type": "ack", "id": id, "seq": 0, "generation": 0, "timeline": timeline}));
    screen.click_on("Lesson 2");
    assert_eq!(screen.server.received("peek")[0]["seq"], 1234);
}

#[test]
fn the_view_is_shared_and_edits_are_careful() {
    let mut screen = Screen::new(json!({}));
    assert!(screen.server.received("cursor")[0]["view"].is_object());
    screen.press_key("Backspace");
    assert_eq!(screen.server.received("step_back")[0]["careful"], true);
}

#[test]
fn saving_over_another_file_asks_first() {
    let (mut screen, file) = (Screen::as_host(), tempfile::NamedTempFile::with_suffix(".rle").unwrap());
    let kind = ExportKind::Pattern(lifeboard_engine::pattern::Format::Rle);
    let export =
        Export { path: file.path().to_str().unwrap().into(), ..Export::new(kind, "main", None, false) };
    screen.app.perform(crate::action::Dialog::Export(export));
    screen.settle();
    screen.click_on("Save");
    assert_eq!(screen.find("What is in that file now will be lost.").len(), 1);
}
