//! The commands that have been sent and not yet answered.

use std::collections::BTreeMap;

use lifeboard_engine::Rect;
use lifeboard_protocol::{Command, Id, Request, Role, Speed};
use tokio::sync::mpsc;

use super::step::StepWish;
use crate::tools::CellEdit;

const MAX_PENDING: usize = 4096;

/// Why a command was sent, which says what to do with its answer.
pub(crate) enum Purpose {
    /// Anything whose effect shows by itself.
    Change,
    Running(bool),
    Speed(Speed),
    Edit(CellEdit),
    Undo,
    Redo,
    Revert,
    Reclaim,
    Invite(Role),
    Census {
        of_selection: bool,
    },
    /// A list, which the ack's own field identifies.
    List,
    View(Rect),
    Peek(u64, Rect),
    Overview,
    Minimap,
    Timeline,
    Forecast,
    Bounds,
    /// An overview that measures a past moment.
    Survey {
        seq: u64,
        block: i64,
    },
    /// The players, and so the owners and the generation, before a long step.
    BeforeStep(StepWish),
}

impl Purpose {
    /// Whether the player must hear of it if it is lost.
    pub(super) fn matters(&self) -> bool {
        use Purpose::*;
        matches!(self, Change | Running(_) | Speed(_) | Edit(_) | Undo | Redo | Revert | Reclaim | Invite(_))
    }
}

#[derive(Default)]
pub(crate) struct Requests {
    queue: Option<mpsc::Sender<String>>,
    pending: BTreeMap<u64, Purpose>,
    /// The pending ones that were sent with care, to be sent again if the player insists.
    careful: BTreeMap<u64, Command>,
    last_id: u64,
}

impl Requests {
    pub(super) fn open(&mut self, queue: mpsc::Sender<String>) {
        self.queue = Some(queue);
    }

    /// Returns what will now never be answered.
    pub(super) fn close(&mut self) -> impl Iterator<Item = Purpose> + use<> {
        self.queue = None;
        self.careful.clear();
        std::mem::take(&mut self.pending).into_values()
    }

    /// Returns whether it is on its way.
    pub(super) fn send(&mut self, purpose: Purpose, command: Command) -> bool {
        self.send_request(purpose, Request::new(command))
    }

    pub(super) fn send_request(&mut self, purpose: Purpose, request: Request) -> bool {
        self.last_id += 1;
        let request = request.with_id(self.last_id);
        let is_sent = self.pending.len() < MAX_PENDING && self.transmit(&request);
        if is_sent {
            self.pending.insert(self.last_id, purpose);
            self.careful.extend(request.careful.then_some((self.last_id, request.command)));
        }
        is_sent
    }

    /// For a command that needs no answer, and may be lost.
    pub(super) fn send_and_forget(&self, command: Command) {
        self.transmit(&Request::new(command));
    }

    fn transmit(&self, request: &Request) -> bool {
        self.queue.as_ref().is_some_and(|queue| queue.try_send(request.to_json()).is_ok())
    }

    /// With the command, if it was sent with care.
    pub(super) fn take_answered(&mut self, id: &Id) -> Option<(Purpose, Option<Command>)> {
        let id = id.as_u64()?;
        Some((self.pending.remove(&id)?, self.careful.remove(&id)))
    }

    pub(crate) fn is_awaiting(&self, test: impl Fn(&Purpose) -> bool) -> bool {
        self.pending.values().any(test)
    }

    pub(crate) fn is_awaiting_census(&self) -> bool {
        self.is_awaiting(|purpose| matches!(purpose, Purpose::Census { .. }))
    }

    /// The edits that are not on the board yet.
    pub(crate) fn edits(&self) -> impl Iterator<Item = &CellEdit> {
        self.pending.values().filter_map(|purpose| match purpose {
            Purpose::Edit(edit) => Some(edit),
            _ => None,
        })
    }

    /// What the last `pause` or `resume` on its way asks for.
    pub(crate) fn running(&self) -> Option<bool> {
        self.pending.values().rev().find_map(|purpose| match purpose {
            Purpose::Running(running) => Some(*running),
            _ => None,
        })
    }

    /// The last speed on its way.
    pub(crate) fn speed(&self) -> Option<Speed> {
        self.pending.values().rev().find_map(|purpose| match purpose {
            Purpose::Speed(speed) => Some(*speed),
            _ => None,
        })
    }
}
