//! Writing to a connection: take whatever waits, write all of it, and only then take more.
//!
//! Messages are framed once and shared, and go to the socket as they are. A WebSocket library's writer would copy
//! each into a buffer of the connection's own, which then stays as large as the largest snapshot.

use std::io::{self, ErrorKind, IoSlice};
use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use lifeboard_protocol::Event;
use tokio::net::tcp::WriteHalf;

use super::connection::Connection;
use super::pace::Pace;
use crate::driver::Mail;
use crate::room::Input;
use crate::wire::{SentPictures, SharedPicture, Subscription, event_message, ping_message};

/// The room hears how much of its replies has been read each time that comes to this much.
const REPORTED_REPLY_BYTES: usize = 256 << 10;
/// While the server is short of memory, a peer that takes this long over one write is dropped: it holds old pictures.
const PATIENCE_WHEN_SHORT: Duration = Duration::from_secs(2);
const PULSE_INTERVAL: Duration = Duration::from_secs(1);
const MEMORY_POLL: Duration = Duration::from_millis(50);

/// Writes until a close frame has gone, or the socket fails.
pub(super) async fn write_all(socket: &mut WriteHalf<'_>, connection: &Connection) -> io::Result<()> {
    let (mut sent, mut reply_bytes) = (SentPictures::default(), 0);
    // The first ping, on an empty link, measures its delay.
    if let Some(ping) = pacing_ping(0, connection) {
        write(socket, vec![IoSlice::new(&ping)], connection).await?;
    }
    loop {
        let mut mail = next_mail(connection).await?;
        if mail.needs_snapshot {
            sent.forget();
        }
        let mut board = None;
        if let Some((picture, subscription)) =
            mail.picture.take().filter(|(picture, _)| !sent.is_current(picture))
        {
            mail.before_frame.extend(sent.physics_for(&picture, subscription));
            board = sent.quick_messages(&picture, subscription);
            if board.is_none() {
                board = Some(Box::pin(encode_aside(&sent, &picture, subscription, connection)).await?);
            }
            sent.advance_to(&picture);
        }

        let control = mail.pong.iter().chain(&mail.ping);
        let events = mail.after_frame.iter().chain(&mail.player_list).chain(&mail.close);
        let messages = mail
            .before_frame
            .iter()
            .chain(board.iter().flat_map(|board| board.iter()))
            .chain(control)
            .chain(events);
        let mut slices: Vec<_> = messages.map(|message: &Bytes| IoSlice::new(message)).collect();
        let ping = pacing_ping(slices.iter().map(|slice| slice.len()).sum(), connection);
        slices.extend(ping.iter().filter(|_| mail.close.is_none()).map(|ping| IoSlice::new(ping)));
        write(socket, slices, connection).await?;
        if mail.close.is_some() {
            return Ok(());
        }
        reply_bytes += mail.reply_bytes;
        if reply_bytes >= REPORTED_REPLY_BYTES {
            connection.send(Input::RepliesRead(connection.session, std::mem::take(&mut reply_bytes)));
        }
    }
}

fn pacing_ping(written_bytes: usize, connection: &Connection) -> Option<Bytes> {
    let mut payload = None;
    connection.change_pace(|pace| payload = pace.note_write(written_bytes, Instant::now()));
    payload.map(|payload| ping_message(&payload))
}

/// Leaves the mail in its box until the link has room, so that the frame is as fresh as can be.
async fn next_mail(connection: &Connection) -> io::Result<Mail> {
    if let Some(pace) = connection.pace.as_ref().filter(|pace| !pace.borrow().has_room()) {
        let room = async {
            drop(pace.subscribe().wait_for(Pace::has_room).await);
            Ok(())
        };
        Box::pin(wait_patiently(room, Instant::now(), connection)).await?;
    }
    if !connection.wants_pulse {
        return Ok(connection.mailbox.take().await);
    }
    let mail = Box::pin(tokio::time::timeout(PULSE_INTERVAL, connection.mailbox.take())).await;
    Ok(mail.unwrap_or_else(|_| Mail::with(event_message(&Event::Pulse))))
}

/// Encodes a large frame on another thread. Past the memory budget, it first gives stalled peers time to be dropped.
async fn encode_aside(
    sent: &SentPictures,
    picture: &Arc<SharedPicture>,
    subscription: Subscription,
    connection: &Connection,
) -> io::Result<Arc<[Bytes]>> {
    let server = &connection.server;
    let _turn = server.encoders.acquire().await;
    let started = Instant::now();
    while server.memory.is_overdrawn_by_lookers() && started.elapsed() < 2 * PATIENCE_WHEN_SHORT {
        tokio::time::sleep(MEMORY_POLL).await;
    }
    let (sent, picture) = (sent.clone(), Arc::clone(picture));
    Ok(tokio::task::spawn_blocking(move || sent.messages(&picture, subscription)).await?)
}

async fn write(
    socket: &WriteHalf<'_>,
    mut messages: Vec<IoSlice<'_>>,
    connection: &Connection,
) -> io::Result<()> {
    let (mut unwritten, mut first_blocked_at) = (&mut messages[..], None);
    while !unwritten.is_empty() {
        let written = match &*unwritten {
            [only] => socket.try_write(only),
            several => socket.try_write_vectored(several),
        };
        match written {
            Ok(bytes) => {
                connection.stats.count_sent(bytes);
                IoSlice::advance_slices(&mut unwritten, bytes);
            }
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                let since = *first_blocked_at.get_or_insert_with(Instant::now);
                Box::pin(wait_patiently(socket.writable(), since, connection)).await?;
            }
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

/// Waits for a peer to catch up, unless it seems never to, or its pictures' memory is needed.
async fn wait_patiently(
    ready: impl Future<Output = io::Result<()>>,
    blocked_since: Instant,
    connection: &Connection,
) -> io::Result<()> {
    let (server, started) = (&connection.server, Instant::now());
    tokio::pin!(ready);
    while started.elapsed() < server.stall_timeout() {
        if blocked_since.elapsed() > PATIENCE_WHEN_SHORT && server.memory.is_short() {
            break;
        }
        if let Ok(ready) = tokio::time::timeout(PATIENCE_WHEN_SHORT / 2, &mut ready).await {
            return ready;
        }
    }
    Err(ErrorKind::TimedOut.into())
}
