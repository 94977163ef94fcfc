//! This server's connections to one board. They stay as they are while the board moves from server to server.

use std::sync::Arc;
use std::time::Instant;

use lifeboard_protocol::Event;
use lifeboard_protocol::event::{CloseReason, Notice};

use super::ledger::Ledger;
use crate::budget::Budget;
use crate::cluster::link::post::Post;
use crate::cluster::membership::Membership;
use crate::cluster::relay::relay::{Relay, Remains};
use crate::driver::{Connections, Farewell, Inbox, Message, SharedBoard};
use crate::room::{Class, Delivery, Input, Output};
use crate::wire::event_message;

pub(super) struct Front<'a> {
    pub board: &'a SharedBoard,
    /// The board's, in the database. One that is deleted and made again has another.
    pub id: i64,
    pub membership: &'a Arc<Membership>,
    pub inbox: Inbox,
    pub ledger: Ledger,
    connections: Connections,
    /// The watchers have been told that the board is held.
    is_held: bool,
}

impl<'a> Front<'a> {
    pub(crate) fn new(
        board: &'a SharedBoard,
        id: i64,
        membership: &'a Arc<Membership>,
        inbox: Inbox,
    ) -> Self {
        let (ledger, connections) = Default::default();
        Self { board, id, membership, inbox, ledger, connections, is_held: false }
    }

    pub(crate) fn memory(&self) -> &Arc<Budget> {
        &self.board.holding().memory
    }

    pub(super) fn new_relay(&self) -> Relay {
        Relay::new(Instant::now(), self.memory(), Arc::clone(&self.board.listing.stats))
    }

    pub(super) fn admit(&mut self, message: Message) {
        if let Some(input) = self.connections.admit(message) {
            self.ledger.note_input(input);
        }
    }

    /// Follow with [`Self::wake`]. A job's result goes to `reports`.
    pub(super) fn carry_out(&mut self, output: Output, reports: &Post<Input>) {
        match output {
            Output::Run(priority, work) => {
                let reports = reports.clone();
                self.board.context.run(priority, move || reports.send(work()));
            }
            Output::Listing(change) => self.board.listing.apply(change),
            for_session => self.deliver(for_session),
        }
    }

    fn deliver(&mut self, mut output: Output) {
        self.ledger.note_output(&mut output);
        self.connections.carry_out(output, &self.board.listing.stats);
    }

    pub(crate) fn wake(&mut self) {
        self.connections.wake(&self.board.context.network);
    }

    /// Sends what a room or a relay had left to send, and notes what each connection was watching.
    pub(super) fn take_over(&mut self, remains: &mut Remains) {
        for output in std::mem::take(&mut remains.outputs) {
            self.deliver(output);
        }
        for (id, interests) in &remains.watchers {
            self.ledger.note_interests(*id, *interests, remains.bookmark);
        }
        self.wake();
    }

    /// Lines all sessions up again, for another room or relay.
    pub(super) fn start_over(&mut self) {
        for id in self.ledger.start_over() {
            self.deliver(Output::Forget(id));
        }
    }

    fn notify(&mut self, message: String) {
        let message = event_message(&Event::Notice(Notice::new(message)));
        for id in Vec::from_iter(self.ledger.sockets()) {
            let messages = vec![(Class::Promised, message.clone())];
            self.deliver(Output::Deliver(id, Delivery { messages, ..Delivery::default() }));
        }
        self.wake();
    }

    pub(super) fn note_held(&mut self, cause: &str) {
        if !std::mem::replace(&mut self.is_held, true) {
            self.notify(format!(
                "The board is held, and edits are refused, because {cause}. It will go on by itself."
            ));
        }
    }

    pub(super) fn note_found(&mut self) {
        if std::mem::take(&mut self.is_held) {
            self.notify("The board is back, as it was last stored.".into());
        }
    }

    pub(super) fn disconnect_sockets(&mut self, reason: CloseReason, message: &str) {
        for id in Vec::from_iter(self.ledger.sockets()) {
            self.deliver(Output::Disconnect(id, reason, message.into()));
        }
    }

    pub(super) fn into_farewell(self, is_saved: bool) -> Farewell {
        Farewell { connections: self.connections, is_saved }
    }
}
