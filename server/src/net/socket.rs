//! A WebSocket's life: the handshake, reading and writing side by side, and its end.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::Request;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;

use super::connection::Connection;
use super::extract::{Call, Refused};
use super::{reader, writer};

/// How long a closing connection has to read its last messages.
const LINGER: Duration = Duration::from_secs(5);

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
    let connection = Connection::join(call).await?;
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
                connection.mailbox.change(|mail| _ = mail.close.get_or_insert(close));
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
