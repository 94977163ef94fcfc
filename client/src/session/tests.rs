use serde_json::{Value, json};

use super::*;
use crate::tools::Tools;

/// A session, with the test in the place of its network thread.
struct Visit {
    session: Session,
    sent: mpsc::Receiver<String>,
}

impl Visit {
    fn new() -> Self {
        let (commands, sent) = mpsc::channel(64);
        let mut visit = Self { session: Session::new("localhost".parse().unwrap(), Wake::new(|_| {})), sent };
        visit.session.update(Update::Opened(commands));
        let you = json!({"id": 7, "name": "Ada", "role": "editor", "key": "k"});
        visit.hear(json!({"type": "welcome", "protocol": 1, "you": you, "settings": Settings::default()}));
        visit
    }

    fn hear(&mut self, event: Value) -> Vec<News> {
        self.session.hear(serde_json::from_value(event).unwrap(), Instant::now());
        self.session.receive()
    }

    fn last_sent(&mut self) -> Value {
        serde_json::from_str(&std::iter::from_fn(|| self.sent.try_recv().ok()).last().unwrap()).unwrap()
    }

    fn click(&mut self) {
        let mut tools = Tools::new(0);
        tools.press((3, 4), false);
        let sketch = tools.release(crate::convert::shape_of(&self.session.settings)).unwrap();
        self.session.land(sketch).unwrap();
    }
}

fn is_problem(news: &[News], words: &str) -> bool {
    matches!(news, [News::Problem(text)] if text.contains(words))
}

#[test]
fn a_stroke_shows_until_its_ack() {
    let mut visit = Visit::new();
    visit.click();
    let sent = visit.last_sent();
    assert_eq!((&sent["type"], &sent["cells"]), (&json!("paint"), &json!([[3, 4]])));
    assert_eq!(visit.session.landing().count(), 1);
    assert_eq!(visit.hear(json!({"type": "ack", "id": sent["id"], "seq": 1, "generation": 0})), []);
    assert_eq!(visit.session.landing().count(), 0);
}

#[test]
fn an_edit_that_is_refused_cut_off_or_unsent_is_reported() {
    let mut visit = Visit::new();
    visit.click();
    let id = visit.last_sent()["id"].clone();
    let news =
        visit.hear(json!({"type": "error", "id": id, "code": "storage", "message": "the disk is full"}));
    assert!(is_problem(&news, "did not land: the disk is full"));

    visit.click();
    visit.session.update(Update::Lost(Loss { cause: "gone".into(), is_final: false }));
    assert!(is_problem(&visit.session.receive(), "1 edit may not have landed"));

    visit.click();
    assert!(is_problem(&visit.session.receive(), "no connection"));
    assert_eq!(visit.session.landing().count(), 0);
}

#[test]
fn a_partial_undo_says_how_much_and_offers_a_rewind() {
    let mut visit = Visit::new();
    visit.session.ask(Asked::Undo, Command::Undo);
    let (id, undone) = (visit.last_sent()["id"].clone(), json!({"restored": 2, "total": 5, "rewind_to": 40}));
    let news = visit.hear(json!({"type": "ack", "id": id, "seq": 90, "generation": 9, "undone": undone}));
    assert!(matches!(&news[..], [News::Rewindable(text, 40)] if text.contains("2 of 5 cells")));
}

#[test]
fn cursors_of_others_show_and_absurd_drafts_do_not() {
    let mut visit = Visit::new();
    let draft = |x: i64| json!({"area": {"x": x, "y": 0, "w": 3, "h": 1}, "pattern": "3o!"});
    visit.hear(json!({"type": "presence", "cursors": [
        {"player": 7, "x": 1, "y": 1},
        {"player": 8, "x": 1, "y": 1, "draft": draft(5)},
        {"player": 9, "x": 1, "y": 1, "draft": draft(i64::MIN)},
    ]}));
    let drafts = visit
        .session
        .crowd
        .pointers
        .iter()
        .map(|(id, it)| (*id, it.draft.as_ref().and_then(|it| it.bounds())));
    assert_eq!(drafts.collect::<Vec<_>>(), [(8, Some(lifeboard_engine::Rect::new(5, 0, 3, 1))), (9, None)]);
}
