//! Reading a connection's commands. A sender that is too fast is slowed, by not being read.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use bytes::Bytes;
use futures_util::StreamExt;
use lifeboard_protocol::Request;
use lifeboard_protocol::policy::Announcement;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::tcp::OwnedReadHalf;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::error::ProtocolError;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message as Incoming, Utf8Bytes};

use super::connection::Connection;
use crate::net::http::call::{claim_when_free, in_background};
use crate::net::limits::rate::{Allowance, SECONDS_PER_REMARK};
use crate::refuse::Refusable;
use crate::room::{self, Input, Manner, Permit, ReplyTo, Task};
use crate::wire::{close_message, ping_message, pong_message};

/// How many commands a connection may have unanswered. A long one counts once for each [`BYTES_PER_COMMAND`].
const QUOTA: usize = 2_048;
const BYTES_PER_COMMAND: usize = 4 << 10;
/// How many times its text a parsed command can take.
const PARSED_SIZE_FACTOR: usize = 3;
/// A message longer than this is parsed on another thread.
const QUICK_BYTES: usize = 32 << 10;
/// A silent peer is pinged after each timeout, and dropped after this many.
const MAX_SILENCES: u32 = 4;
/// How long the replies to a peer that has shut its half of the socket are waited for.
const LAST_REPLIES_TIME: Duration = Duration::from_secs(2);

/// The socket as tungstenite sees it. What it writes is dropped: pongs and closes go through the mailbox instead,
/// so that they cannot land in the middle of another frame.
struct ReadOnly<'a>(&'a mut OwnedReadHalf);

impl AsyncRead for ReadOnly<'_> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<std::io::Result<()>> {
        Pin::new(&mut *self.0).poll_read(context, buffer)
    }
}

impl AsyncWrite for ReadOnly<'_> {
    fn poll_write(self: Pin<&mut Self>, _: &mut Context<'_>, bytes: &[u8]) -> Poll<std::io::Result<usize>> {
        Poll::Ready(Ok(bytes.len()))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<std::io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<std::io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}

async fn parse(text: Utf8Bytes) -> Refusable<Request> {
    if text.len() <= QUICK_BYTES {
        Request::from_json(&text)
    } else {
        in_background(move || Request::from_json(&text)).await
    }
}

/// The quota comes back as replies are written, so while this waits they must not wait for pongs that go unread.
async fn take_quota(
    quota: &Arc<Semaphore>,
    weight: usize,
    connection: &Connection,
) -> Option<OwnedSemaphorePermit> {
    if let Ok(permit) = Arc::clone(quota).try_acquire_many_owned(weight as u32) {
        return Some(permit);
    }
    connection.change_pace(|pace| pace.is_deaf = true);
    let permit = Arc::clone(quota).acquire_many_owned(weight as u32).await;
    connection.change_pace(|pace| pace.is_deaf = false);
    permit.ok()
}

/// Reads until the connection should end. Returns the close frame to end it with.
pub(super) async fn read_all(socket: &mut OwnedReadHalf, early: Bytes, connection: &Connection) -> Bytes {
    let (server, mailbox) = (&connection.server, &connection.mailbox);
    let limit = Some(server.max_message_bytes());
    let config = WebSocketConfig::default()
        .read_buffer_size(1024)
        .write_buffer_size(0)
        .max_message_size(limit)
        .max_frame_size(limit);
    let mut messages = Box::pin(WebSocketStream::from_partially_read(
        ReadOnly(socket),
        early.into(),
        Role::Server,
        Some(config),
    ))
    .await;
    let quota = Arc::new(Semaphore::new(QUOTA));
    let (mut commands, mut remarks, mut silences) = (Allowance::new(), Allowance::new(), 0);
    loop {
        let Ok(message) = tokio::time::timeout(server.timeout(), messages.next()).await else {
            silences += 1;
            if silences == MAX_SILENCES {
                return close_message(1001, "no answer to pings");
            }
            mailbox.change(|mail| mail.ping = Some(ping_message(&[])));
            continue;
        };
        silences = 0;
        let message = match message {
            Some(Err(Error::Capacity(_))) => {
                return close_message(
                    1009,
                    &format!("a message is at most {} MiB", server.config.limits.max_message_mib),
                );
            }
            Some(Err(Error::Utf8(_))) => return close_message(1007, "text must be UTF-8"),
            // A peer that has only stopped writing may still be reading.
            Some(Err(Error::Protocol(ProtocolError::ResetWithoutClosingHandshake))) => {
                drop(tokio::time::timeout(LAST_REPLIES_TIME, take_quota(&quota, QUOTA, connection)).await);
                return close_message(1000, "");
            }
            Some(Err(_)) => return close_message(1002, ""),
            Some(Ok(Incoming::Close(_))) | None => return close_message(1000, ""),
            Some(Ok(message)) => message,
        };
        let (bytes, weight) = (message.len(), 1 + message.len() / BYTES_PER_COMMAND);
        commands.spend(weight as f64 / server.config.limits.command_rate as f64).await;
        // Short commands are bounded by the quota alone.
        let claim = match weight {
            1 => None,
            _ => Some(
                Box::pin(claim_when_free(
                    &connection.own_memory,
                    bytes * PARSED_SIZE_FACTOR,
                    server.timeout(),
                ))
                .await,
            ),
        };
        let request = match message {
            Incoming::Text(text) => parse(text).await,
            Incoming::Binary(_) => Err(refusal!(BadJson, "commands are text messages, not binary ones")),
            Incoming::Ping(payload) => {
                mailbox.change(|mail| mail.pong = Some(pong_message(&payload)));
                continue;
            }
            Incoming::Pong(payload) => {
                connection.change_pace(|pace| pace.note_pong(&payload, Instant::now()));
                continue;
            }
            _ => continue,
        };
        connection.stats.commands.add(1);
        connection.stats.received_bytes.add(bytes);
        let manner = request.as_ref().map_or_else(
            |_| Manner::default(),
            |request| Manner { is_careful: request.careful, once: request.once.clone() },
        );
        let (id, task) = match (request, &claim) {
            (Ok(Request { id, .. }), Some(Err(refusal))) => (id, Task::Refused(refusal.clone())),
            (Ok(Request { id, command, .. }), _) => (id, Task::Command(command)),
            (Err(refusal), _) => (refusal.id.clone(), Task::Refused(refusal)),
        };
        if task.policy().announcement == Announcement::Remark {
            remarks.spend(SECONDS_PER_REMARK).await;
        }
        if let Some(permit) = take_quota(&quota, weight.min(QUOTA), connection).await {
            let request = room::Request {
                task,
                manner,
                reply_to: ReplyTo::Socket(id, Permit::holding((permit, claim.and_then(Result::ok)))),
            };
            connection.send(Input::Request(connection.session, Box::new(request)));
        }
    }
}
