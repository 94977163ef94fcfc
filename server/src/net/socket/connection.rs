//! A WebSocket's place in a room.

use std::sync::Arc;

use lifeboard_engine::Rect;
use lifeboard_protocol::predicted::{Encoding, MAX_PREDICTION};
use lifeboard_protocol::{Area, Role};
use tokio::sync::{oneshot, watch};

use super::pace::Pace;
use crate::access::check_name;
use crate::budget::{Budget, Throttle};
use crate::driver::{Inbox, Mailbox, Message};
use crate::format::Digest;
use crate::game::check;
use crate::net::http::call::Call;
use crate::net::state::ServerState;
use crate::refuse::Refusable;
use crate::room::{Input, Interests, Join, SessionId, Stats, Wants};

/// Dropping it leaves the room.
pub(super) struct Connection {
    pub server: Arc<ServerState>,
    pub stats: Arc<Stats>,
    /// What its messages count against, and what its frames do.
    pub own_memory: Arc<Budget>,
    pub boards_memory: Arc<Budget>,
    /// For its large frames, unless it came as a host.
    pub throttle: Option<Arc<Throttle>>,
    pub session: SessionId,
    pub mailbox: Arc<Mailbox>,
    /// With `paced=true`.
    pub pace: Option<watch::Sender<Pace>>,
    pub wants_pulse: bool,
    inbox: Inbox,
}

/// `view=x,y,w,h`.
fn first_view(call: &Call) -> Refusable<Option<Rect>> {
    let Some(text) = call.param::<String>("view")? else { return Ok(None) };
    let numbers: Option<Vec<i64>> = text.split(',').map(|number| number.parse().ok()).collect();
    match numbers.as_deref() {
        Some(&[x, y, w, h]) => check::view_rect(Area { x, y, w, h }).map(Some),
        _ => Err(refusal!(Invalid, "view={text}: expected four integers, as x,y,w,h")),
    }
}

impl Connection {
    pub(crate) async fn join(call: Call) -> Refusable<Self> {
        let encoding = match call.param::<String>("encoding")?.as_deref() {
            None | Some("json") => Encoding::Json,
            Some("packed") => Encoding::Packed,
            Some("predicted") => Encoding::Predicted,
            Some(other) => {
                return Err(refusal!(Invalid, "encoding={other}: expected json, packed or predicted"));
            }
        };
        let wants = Wants {
            plays: false,
            encoding,
            max_prediction: call.param("max_prediction")?.unwrap_or(MAX_PREDICTION),
            notes: call.flag("notes")?,
            owners: call.flag("owners")?,
            states: call.param("states")?.unwrap_or(true),
            presence: call.flag("presence")?,
        };
        let (name, key) =
            (check_name(&call.param::<String>("name")?.unwrap_or_default())?, call.param("key")?);
        let (view, wants_pulse) = (first_view(&call)?, call.flag("pulse")?);
        let instance = call.param::<String>("instance")?.map(|text| Digest::of(&text));
        let pace = call.flag("paced")?.then(|| watch::Sender::new(Pace::new()));

        let (board, session, mailbox) =
            (call.board().await?, call.server.new_session(), Arc::<Mailbox>::default());
        let (own_memory, boards_memory) = (call.memory(), Arc::clone(&board.holding().memory));
        let is_host = board.listing().role_of(&call.caller, &[]) == Some(Role::Host);
        let throttle = (!is_host).then(|| Arc::clone(&board.holding().throttle));
        let (verdict, admitted) = oneshot::channel();
        let join = Box::new(Join {
            credentials: call.caller,
            key,
            instance,
            name,
            interests: Interests { wants, view },
            is_relayed: false,
            resumes: false,
            bookmark: None,
        });
        let inbox = board.send(Message::Join {
            session,
            join,
            seat: call.seat,
            mailbox: Arc::clone(&mailbox),
            verdict,
        })?;
        call.server.seats.sockets.send_modify(|open| *open += 1);
        let stats = Arc::clone(&board.listing().stats);
        let connection = Self {
            server: call.server,
            stats,
            own_memory,
            boards_memory,
            throttle,
            session,
            mailbox,
            pace,
            wants_pulse,
            inbox,
        };
        admitted.await.map_err(|_| refusal!(Busy, "the board stopped before it answered"))??;
        Ok(connection)
    }

    pub(crate) fn send(&self, input: Input) {
        // A room that has stopped has said goodbye through the mailbox.
        drop(self.inbox.send(Message::Input(input)));
    }

    pub(super) fn change_pace(&self, change: impl FnOnce(&mut Pace)) {
        if let Some(pace) = &self.pace {
            pace.send_modify(change);
        }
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
