//! Answering commands: in order, and for a change only once it is stored.

use bytes::Bytes;
use lifeboard_protocol::{Event, Id, Refusal};

use super::session::{Reply, Session};
use super::{Class, ReplyTo, Room, SessionId};
use crate::game::{Answer, Attachment};
use crate::refuse::Refusable;
use crate::wire::{MAX_MESSAGE_BYTES, event_frame, text_frame};

fn error_frame(id: Option<Id>, mut refusal: Refusal) -> Bytes {
    refusal.id = id;
    event_frame(&Event::Error(refusal))
}

fn messages_for(id: Option<Id>, result: Refusable<Answer>) -> Vec<Bytes> {
    let Answer { mut ack, attachment } = match result {
        Ok(answer) => answer,
        Err(refusal) => return vec![error_frame(id, refusal)],
    };
    let mut messages = match attachment {
        Attachment::Messages(messages) => messages.iter().map(|message| text_frame(message)).collect(),
        _ => Vec::new(),
    };
    if let Some(id) = id {
        ack.id = id.clone();
        let ack = event_frame(&Event::Ack(Box::new(ack)));
        let too_large =
            || error_frame(Some(id), refusal!(TooLarge, "the answer would be over 1 MiB: ask about less"));
        messages.push(if ack.len() < MAX_MESSAGE_BYTES { ack } else { too_large() });
    }
    messages
}

fn size_of_all(messages: &[Bytes]) -> usize {
    messages.iter().map(Bytes::len).sum()
}

impl Room {
    /// Ends the command that a session is doing, and lets its next one start.
    pub(super) fn complete(&mut self, id: SessionId, result: Refusable<Answer>) {
        let Some((player, doing)) =
            self.sessions.get_mut(&id).and_then(|session| Some((session.player, session.doing.take()?)))
        else {
            return;
        };
        let changed = doing.writes && result.is_ok();
        if changed {
            self.publisher.note_edit();
        }
        self.log_game_events();
        if let Some(news) = doing.news.filter(|_| changed) {
            self.announce(player, news);
        }
        self.reply(id, doing.reply_to, result, changed);
        self.line_up(id);
    }

    pub(super) fn reply(
        &mut self,
        id: SessionId,
        reply_to: ReplyTo,
        mut result: Refusable<Answer>,
        changed: bool,
    ) {
        let ticket = if changed { self.keeping.ticket_for_change() } else { 0 };
        let Some(session) = self.sessions.get_mut(&id) else { return };
        if let Ok(answer) = &mut result {
            (answer.ack.seq, answer.ack.generation) = (self.game.seq(), self.game.generation());
        }
        let reply = match reply_to {
            ReplyTo::Http(sender) => Reply::Http(sender, Box::new(result)),
            ReplyTo::Socket(command_id, permit) => {
                let messages = messages_for(command_id.clone(), result);
                session.link.iter().for_each(|link| link.mailbox.count_reply(size_of_all(&messages)));
                Reply::Socket { id: command_id, messages, permit }
            }
        };
        if session.replies.is_empty() {
            self.replying.push(id);
        }
        session.replies.push_back((ticket, reply));
    }

    /// Turns every reply that was waiting for the disk into this refusal.
    pub(super) fn refuse_unstored(&mut self, refusal: &Refusal) {
        let stored = self.keeping.stored_ticket();
        for session in self.sessions.values_mut() {
            for (ticket, reply) in session.replies.iter_mut().filter(|(ticket, _)| *ticket > stored) {
                *ticket = 0;
                match reply {
                    Reply::Http(_, result) => **result = Err(refusal.clone()),
                    Reply::Socket { id, messages, .. } => {
                        let old = std::mem::replace(messages, vec![error_frame(id.clone(), refusal.clone())]);
                        if let Some(link) = &session.link {
                            link.mailbox.count_reply(size_of_all(messages));
                            link.mailbox.discount_replies(size_of_all(&old));
                        }
                    }
                }
            }
        }
    }
}

impl Session {
    /// Whether a reply that the connection is waiting to read may now be sent.
    pub(super) fn has_message_ready(&self, stored: u64) -> bool {
        let mut ready = self.replies.iter().take_while(|(ticket, _)| *ticket <= stored);
        ready.any(|(_, reply)| matches!(reply, Reply::Socket { messages, .. } if !messages.is_empty()))
    }

    /// Sends the replies whose changes are stored. The connection must have been given the board first.
    pub(super) fn release_replies(&mut self, stored: u64) {
        while let Some((_, reply)) = self.replies.pop_front_if(|(ticket, _)| *ticket <= stored) {
            match (reply, &self.link) {
                (Reply::Http(sender, result), _) => drop(sender.send(*result)),
                (Reply::Socket { messages, permit, .. }, Some(link)) if !messages.is_empty() => {
                    let mut mail = link.mailbox.open();
                    messages.iter().for_each(|message| mail.add(Class::Promised, message));
                    mail.reply_bytes += size_of_all(&messages);
                    mail.permits.push(permit);
                }
                (Reply::Socket { .. }, _) => {}
            }
        }
    }
}
