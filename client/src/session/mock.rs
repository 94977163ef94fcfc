//! A test in the place of a session's network thread.

use std::time::Instant;

use lifeboard_protocol::Settings;
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::connection::Update;
use super::{Disconnect, Session};

pub(crate) struct MockServer {
    sent: mpsc::Receiver<String>,
}

impl MockServer {
    /// Welcomes the session as the editor Ada, on a board with these changes to the default settings.
    pub(crate) fn welcome(session: &mut Session, changes: Value) -> Self {
        let (queue, sent) = mpsc::channel(64);
        session.update(Update::Opened(queue));
        let mut settings = json!(Settings::default());
        settings.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        let you = json!({"id": 7, "name": "Ada", "role": "editor", "key": "k"});
        Self::say(
            session,
            json!({"type": "welcome", "protocol": 1, "features": ["groups", "once"], "you": you, "settings": settings}),
        );
        Self { sent }
    }

    pub(crate) fn say(session: &mut Session, event: Value) {
        session.update(Update::Event(serde_json::from_value(event).unwrap(), Instant::now()));
    }

    pub(crate) fn cut(session: &mut Session) {
        session.update(Update::Lost(Disconnect::Cut));
    }

    /// The commands of this type that have come since the last call. The others are dropped.
    pub(crate) fn received(&mut self, kind: &str) -> Vec<Value> {
        let texts = std::iter::from_fn(|| self.sent.try_recv().ok());
        let commands = texts.map(|text| serde_json::from_str::<Value>(&text).unwrap());
        commands.filter(|command| command["type"] == kind).collect()
    }
}
