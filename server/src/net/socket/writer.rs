//! A connection's writing task: take whatever waits, write all of it, and only then take more.

use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use lifeboard_protocol::Event;
use tokio::sync::{Mutex, MutexGuard};

use super::connection::Connection;
use super::outlet::Outlet;
use super::pace::Pace;
use crate::budget::Effort;
use crate::driver::Mail;
use crate::room::Input;
use crate::wire::{SentPictures, SharedPicture, Subscription, event_message};

/// The room hears how much of its replies has been read each time that comes to this much.
const REPORTED_REPLY_BYTES: usize = 256 << 10;
/// While the server is short of memory, a peer that takes this long over one write is dropped: it holds old pictures.
const PATIENCE_WHEN_SHORT: Duration = Duration::from_secs(2);
const PULSE_INTERVAL: Duration = Duration::from_secs(1);
const MEMORY_POLL: Duration = Duration::from_millis(50);

/// Writes until a close frame has gone, or the socket fails.
pub(crate) async fn write_all(shared: &Mutex<Outlet>, connection: &Connection) -> io::Result<()> {
    // Empty mail sends the first ping of a paced link, which measures its delay.
    let (mut outlet, mut mail, mut reply_bytes) = (shared.lock().await, Mail::default(), 0);
    loop {
        if mail.needs_snapshot {
            outlet.sent.forget();
        }
        let mut frame = None;
        if let Some((picture, subscription)) =
            mail.picture.as_ref().filter(|(picture, _)| !outlet.sent.is_current(picture))
        {
            frame = outlet.sent.quick_messages(picture, *subscription);
            if frame.is_none() {
                frame = Some(Box::pin(encode_aside(&outlet.sent, picture, *subscription, connection)).await?);
            }
        }
        outlet.queue(&mut mail, frame);
        flush(&mut outlet, connection).await?;
        if mail.close.is_some() {
            return Ok(());
        }
        // Dropping the mail gives its commands' quota back.
        reply_bytes += std::mem::take(&mut mail).reply_bytes;
        if reply_bytes >= REPORTED_REPLY_BYTES {
            connection.send(Input::RepliesRead(connection.session, std::mem::take(&mut reply_bytes)));
        }

        let is_silent;
        (outlet, is_silent) = idle(outlet, connection).await;
        // A broadcast may have left part of a message.
        flush(&mut outlet, connection).await?;
        wait_for_room(connection).await?;
        mail = connection.mailbox.take();
        if is_silent {
            mail.after_frame.insert(0, event_message(&Event::Pulse));
        }
    }
}

/// Lends the outlet to broadcasts until there is mail that they leave, or else a pulse is due. Returns whether one is.
async fn idle<'a>(
    mut outlet: MutexGuard<'a, Outlet>,
    connection: &Connection,
) -> (MutexGuard<'a, Outlet>, bool) {
    let shared = MutexGuard::mutex(&outlet);
    outlet.is_idle = true;
    loop {
        let (queued_at, woken) = (outlet.queued_at, connection.mailbox.woken());
        drop(outlet);
        let has_mail = match connection.wants_pulse {
            true => {
                Box::pin(tokio::time::timeout_at((queued_at + PULSE_INTERVAL).into(), woken)).await.is_ok()
            }
            false => {
                woken.await;
                true
            }
        };
        outlet = shared.lock().await;
        if has_mail || outlet.queued_at == queued_at {
            outlet.is_idle = false;
            return (outlet, !has_mail);
        }
    }
}

/// The mail stays in its box until the link has room, so that the frame is as fresh as can be.
async fn wait_for_room(connection: &Connection) -> io::Result<()> {
    let Some(pace) = connection.pace.as_ref().filter(|pace| !pace.borrow().has_room()) else { return Ok(()) };
    let room = async {
        drop(pace.subscribe().wait_for(Pace::has_room).await);
        Ok(())
    };
    Box::pin(wait_patiently(room, Instant::now(), connection)).await
}

/// Encodes a large frame on another thread. Past the memory budget, it first gives stalled peers time to be dropped.
async fn encode_aside(
    sent: &SentPictures,
    picture: &Arc<SharedPicture>,
    subscription: Subscription,
    connection: &Connection,
) -> io::Result<Arc<[Bytes]>> {
    if let Some(until) =
        connection.throttle.as_ref().and_then(|throttle| throttle.rests_until(Effort::Frames))
    {
        tokio::time::sleep_until(until.into()).await;
    }
    let (encoders, started) = (&connection.server.encoders, Instant::now());
    let _turn = loop {
        let turn = encoders.acquire().await;
        if !connection.boards_memory.is_overdrawn_by_lookers() || started.elapsed() > 2 * PATIENCE_WHEN_SHORT
        {
            break turn;
        }
        // Other boards may have memory.
        drop(turn);
        tokio::time::sleep(MEMORY_POLL).await;
    };
    let (sent, picture) = (sent.clone(), Arc::clone(picture));
    let throttle = connection.throttle.clone();
    let encode = move || {
        let started = Instant::now();
        let messages = sent.messages(&picture, subscription);
        if let Some(throttle) = throttle {
            throttle.count(Effort::Frames, started);
        }
        messages
    };
    Ok(tokio::task::spawn_blocking(encode).await?)
}

async fn flush(outlet: &mut Outlet, connection: &Connection) -> io::Result<()> {
    let mut first_blocked_at = None;
    while !outlet.try_flush()? {
        let since = *first_blocked_at.get_or_insert_with(Instant::now);
        Box::pin(wait_patiently(outlet.socket.writable(), since, connection)).await?;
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
        if blocked_since.elapsed() > PATIENCE_WHEN_SHORT && connection.boards_memory.is_short() {
            break;
        }
        if let Ok(ready) = tokio::time::timeout(PATIENCE_WHEN_SHORT / 2, &mut ready).await {
            return ready;
        }
    }
    Err(ErrorKind::TimedOut.into())
}
