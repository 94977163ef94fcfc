//! The board's marks, labels and credit, in the present and in the moment on screen.

use std::time::Duration;

use lifeboard_protocol::command::AnnotationsOf;
use lifeboard_protocol::{Command, building};

use super::poll::Poll;
use crate::redraw::Redraw;
use crate::session::requests::{Edition, Purpose, Requests};
use crate::writing::Writing;

const SPACING: Duration = Duration::from_millis(200);

#[derive(Default)]
pub(crate) struct AnnotationsQuery {
    present: Writing,
    changes_announced: u64,
    changes_had: u64,
    /// That of the latest past moment to have arrived.
    past: Writing,
    poll: Poll<Edition>,
}

impl AnnotationsQuery {
    pub(crate) fn shown(&self, is_past: bool) -> &Writing {
        if is_past { &self.past } else { &self.present }
    }

    /// An event holds them only if they are short.
    pub(crate) fn note_change(&mut self, all: Option<building::Annotations>) {
        self.changes_announced += 1;
        if let Some(all) = all {
            self.accept(Edition::Present(self.changes_announced), all);
        }
    }

    pub(crate) fn accept(&mut self, edition: Edition, all: building::Annotations) {
        match edition {
            Edition::Present(changes) if changes <= self.changes_had => {}
            Edition::Present(changes) => (self.present, self.changes_had) = (all.into(), changes),
            Edition::Past(_) => self.past = all.into(),
        }
    }

    pub(crate) fn ask_again(&mut self) {
        self.poll.postpone();
    }

    pub(crate) fn follow(&mut self, past: Option<u64>, requests: &mut Requests, redraw: &Redraw) {
        let (edition, mut question) =
            (past.map_or(Edition::Present(self.changes_announced), Edition::Past), AnnotationsOf::new());
        if past.is_none() && self.changes_had == self.changes_announced {
            self.past = Writing::default();
            self.poll.forget();
        } else if !requests.is_awaiting(|purpose| matches!(purpose, Purpose::Annotations(_)))
            && self.poll.is_due(edition, SPACING, redraw)
        {
            question.seq = past;
            requests.send(Purpose::Annotations(edition), Command::Annotations(question));
        }
    }
}
