//! A WebSocket's place in a room.

use std::sync::Arc;

use tokio::sync::oneshot;

use super::extract::Call;
use super::state::ServerState;
use crate::driver::{Inbox, Mailbox, Message};
use crate::names::check_name;
use crate::refuse::Refusable;
use crate::room::{Input, Join, SessionId, Wants};
use crate::stats::Stats;
use crate::wire::Encoding;

/// Dropping it leaves the room.
pub(super) struct Connection {
    pub server: Arc<ServerState>,
    pub stats: Arc<Stats>,
    pub session: SessionId,
    pub mailbox: Arc<Mailbox>,
    inbox: Inbox,
}

impl Connection {
    pub(super) async fn join(call: Call) -> Refusable<Self> {
        let encoding = match call.param::<String>("encoding")?.as_deref() {
            None | Some("json") => Encoding::Json,
            Some("packed") => Encoding::Packed,
            Some(other) => return Err(refusal!(Invalid, "encoding={other}: expected json or packed")),
        };
        let wants = Wants {
            encoding,
            notes: call.flag("notes")?,
            owners: call.flag("owners")?,
            presence: call.flag("presence")?,
        };
        let (name, key) =
            (check_name(&call.param::<String>("name")?.unwrap_or_default())?, call.param("key")?);

        let (board, session, mailbox) = (call.board()?, call.server.new_session(), Arc::<Mailbox>::default());
        let (verdict, admitted) = oneshot::channel();
        let join = Box::new(Join { credentials: call.caller, key, name, wants });
        let inbox = board.send(Message::Join {
            session,
            join,
            seat: call.seat,
            mailbox: Arc::clone(&mailbox),
            verdict,
        })?;
        call.server.seats.sockets.send_modify(|open| *open += 1);
        let connection =
            Self { server: call.server, stats: Arc::clone(&board.listing().stats), session, mailbox, inbox };
        admitted.await.map_err(|_| refusal!(Busy, "the board stopped before it answered"))??;
        Ok(connection)
    }

    pub(super) fn send(&self, input: Input) {
        // A room that has stopped has said goodbye through the mailbox.
        drop(self.inbox.send(Message::Input(input)));
    }

    pub(super) fn leave(&self) {
        self.send(Input::Leave(self.session));
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.leave();
        self.server.seats.sockets.send_modify(|open| *open -= 1);
    }
}
