//! A WebSocket's life: the handshake, its place in a room, and its end.

use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::Duration;

use axum::extract::Request;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;
use tokio::sync::oneshot;
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;

use super::extract::{Call, Refused};
use super::{App, reader, writer};
use crate::boards::Board;
use crate::game::roster::check_name;
use crate::refuse::Refusable;
use crate::room::{Join, Mailbox, Message, SessionId, Wants};
use crate::wire::Encoding;

/// How long a closing connection has to read its last messages.
const LINGER: Duration = Duration::from_secs(5);

/// A connection's place in a room. Dropping it leaves the room.
pub(super) struct Connection {
    pub app: Arc<App>,
    pub board: Arc<Board>,
    pub session: SessionId,
    pub room: Sender<Message>,
    pub mailbox: Arc<Mailbox>,
}

impl Connection {
    fn leave(&self) {
        drop(self.room.send(Message::Leave(self.session)));
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.leave();
        self.app.seats.sockets.send_modify(|open| *open -= 1);
    }
}

async fn join(call: Call) -> Refusable<Connection> {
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
    let (name, key) = (check_name(&call.param::<String>("name")?.unwrap_or_default())?, call.param("key")?);
    let (board, session, mailbox) = (call.board()?, call.app.new_session(), Arc::<Mailbox>::default());
    let (verdict, admitted) = oneshot::channel();
    let join = Join {
        session,
        credentials: call.caller,
        seat: call.seat,
        key,
        name,
        wants,
        mailbox: Arc::clone(&mailbox),
        verdict,
    };
    let room = board.send(Message::Join(Box::new(join)))?;
    call.app.seats.sockets.send_modify(|open| *open += 1);
    let connection = Connection { app: call.app, board, session, room, mailbox };
    admitted.await.map_err(|_| refusal!(Busy, "the board stopped before it answered"))?.map(|()| connection)
}

/// The handshake is done here rather than by axum's extractor, to get the bare socket: see [`writer`].
pub(super) async fn upgrade(call: Call, mut request: Request) -> Result<Response, Refused> {
    let headers = request.headers();
    let has = |name, wanted: &str| {
        headers.get(name).is_some_and(|value| value.as_bytes().eq_ignore_ascii_case(wanted.as_bytes()))
    };
    let key = headers.get(header::SEC_WEBSOCKET_KEY);
    let key = key.filter(|_| has(header::UPGRADE, "websocket") && has(header::SEC_WEBSOCKET_VERSION, "13"));
    let accept =
        derive_accept_key(key.ok_or_else(|| refusal!(Invalid, "this route is for WebSockets"))?.as_bytes());
    let seat = Arc::clone(&call.seat);
    let connection = join(call).await?;
    let upgraded = hyper::upgrade::on(&mut request);
    tokio::spawn(async move {
        let Ok(Ok(parts)) = upgraded.await.map(|upgraded| upgraded.downcast::<TokioIo<TcpStream>>()) else {
            return;
        };
        // The copy lets go of the HTTP server's buffer.
        let early = Bytes::copy_from_slice(&parts.read_buf);
        drop(parts.read_buf);
        serve(parts.io.into_inner(), early, connection).await;
        drop(seat);
    });
    let headers = [
        (header::CONNECTION, "upgrade"),
        (header::UPGRADE, "websocket"),
        (header::SEC_WEBSOCKET_ACCEPT, &accept),
    ];
    Ok((StatusCode::SWITCHING_PROTOCOLS, headers).into_response())
}

async fn serve(mut stream: TcpStream, early: Bytes, connection: Connection) {
    let (mut incoming, mut outgoing) = stream.split();
    {
        let writing = writer::write_all(&mut outgoing, &connection);
        tokio::pin!(writing);
        tokio::select! {
            biased;
            _ = &mut writing => {}
            close = reader::read_all(&mut incoming, early, &connection) => {
                connection.mailbox.open().close.get_or_insert(close);
                connection.mailbox.ring();
                connection.leave();
                drop(tokio::time::timeout(LINGER, writing).await);
            }
        }
    }
    drop(connection);
    // Closing with input unread would reset the connection, and the last messages could be lost.
    drop(tokio::io::AsyncWriteExt::shutdown(&mut outgoing).await);
    drop(
        tokio::time::timeout(
            LINGER,
            Box::pin(async { tokio::io::copy(&mut incoming, &mut tokio::io::sink()).await }),
        )
        .await,
    );
}
