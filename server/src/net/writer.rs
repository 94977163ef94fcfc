//! Writing to a connection: take whatever waits, write all of it, and only then take more.
//!
//! Messages are framed once and shared, and go to the socket as they are. A WebSocket library's writer would copy
//! each into a buffer of the connection's own, which then stays as large as the largest snapshot.

use std::io::{self, ErrorKind, IoSlice};
use std::sync::Arc;

use bytes::Bytes;
use tokio::net::tcp::WriteHalf;

use super::socket::Connection;
use crate::room::Message;
use crate::wire::Sent;

/// A peer that takes no byte for this many timeouts is dropped.
pub(super) const MAX_STALLED_TIMEOUTS: u32 = 4;

/// Writes until a close frame has gone, or the socket fails.
pub(super) async fn write_all(socket: &mut WriteHalf<'_>, connection: &Connection) -> io::Result<()> {
    let mut sent = Sent::default();
    loop {
        let mut mail = connection.mailbox.take().await;
        if mail.fresh_start {
            sent = Sent::default();
        }
        let mut board = None;
        if let Some((frame, lens)) = mail.frame.take().filter(|(frame, _)| !sent.is_current(frame)) {
            board = sent.quick_messages(&frame, lens);
            if board.is_none() {
                let (sent, frame) = (sent.clone(), Arc::clone(&frame));
                board = Some(tokio::task::spawn_blocking(move || sent.messages(&frame, lens)).await?);
            }
            sent.advance_to(&frame);
        }

        let control = mail.pong.iter().chain(&mail.ping);
        let events = mail.after_frame.iter().chain(&mail.player_list).chain(&mail.close);
        let messages = mail
            .before_frame
            .iter()
            .chain(board.iter().flat_map(|board| board.iter()))
            .chain(control)
            .chain(events);
        write(socket, messages.map(|message: &Bytes| IoSlice::new(message)).collect(), connection).await?;
        if mail.close.is_some() {
            return Ok(());
        }
        if connection.mailbox.discount_replies(mail.reply_bytes) {
            drop(connection.room.send(Message::Drained(connection.session)));
        }
    }
}

async fn write(
    socket: &WriteHalf<'_>,
    mut messages: Vec<IoSlice<'_>>,
    connection: &Connection,
) -> io::Result<()> {
    let mut unwritten = &mut messages[..];
    while !unwritten.is_empty() {
        let written = match &*unwritten {
            [only] => socket.try_write(only),
            several => socket.try_write_vectored(several),
        };
        match written {
            Ok(bytes) => {
                connection.board.stats.count_sent(bytes);
                IoSlice::advance_slices(&mut unwritten, bytes);
            }
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                Box::pin(tokio::time::timeout(
                    connection.app.timeout() * MAX_STALLED_TIMEOUTS,
                    socket.writable(),
                ))
                .await??;
            }
            Err(error) => return Err(error),
        }
    }
    Ok(())
}
