//! What a board's owner and a relay say to each other. Sessions go by the relay's ids.

use std::sync::Arc;

use bytes::Bytes;
use lifeboard_protocol::convert::{area_of, rect_of};
use lifeboard_protocol::event::CloseReason;
use lifeboard_protocol::http::BoardInfo;
use lifeboard_protocol::{Ack, Area, Id, Refusal, Settings};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::access::Credentials;
use crate::budget::{Budget, Purpose};
use crate::cluster::relay::mirror::{Delta, Update};
use crate::codecs::as_json;
use crate::format::Damage;
use crate::format::Locks;
use crate::game::{Answer, Attachment, Fork};
use crate::refuse::Refusable;
use crate::room::{
    Bookmark, Class, Cue, Delivery, Input, Join, Layout, Manner, Output, Permit, ReplyTo, Request, SessionId,
    Task,
};

/// Raise it with any change to these types, to what they hold, or to the stored format. Servers of two dialects do not mix.
pub(crate) const DIALECT: i32 = 3;

pub(super) fn encode(value: &impl Serialize) -> Bytes {
    postcard::to_stdvec(value).expect("packets have a postcard form").into_boxed_slice().into()
}

pub(super) fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, Damage> {
    postcard::from_bytes(bytes).map_err(Damage::from_error)
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "T: Serialize + DeserializeOwned")]
pub(crate) struct Json<T>(#[serde(with = "as_json")] pub T);

#[derive(Serialize, Deserialize)]
pub(crate) struct ToOwner {
    /// How many dispatches the relay has applied, in all.
    pub applied: u64,
    pub orders: Vec<(SessionId, Order)>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum ToRelay {
    Dispatch {
        update: Option<Update>,
        layout: Layout,
        pace: Option<f64>,
        bookmark: Bookmark,
        cues: Vec<Cue>,
        results: Vec<(SessionId, SessionOutput)>,
    },
    /// The owner has given the board up. What it has not answered, it has not carried out.
    HandedOver,
    /// The owner cannot load the board.
    Refused(Json<Refusal>),
}

/// A room's [`Input`].
#[derive(Serialize, Deserialize)]
pub(crate) enum Order {
    Join(Box<Join>),
    Visit(Credentials, Task, Manner),
    Request { task: Task, manner: Manner, id: Json<Option<Id>>, number: u64 },
    Leave,
    RepliesRead(usize),
    ViewMoved(Option<Area>),
}

impl Order {
    /// `None` for what does not come from a session.
    pub(crate) fn of(input: Input) -> Option<(SessionId, Self)> {
        Some(match input {
            Input::Join(session, join) => (session, Self::Join(join)),
            Input::Visit(session, credentials, request) => {
                (session, Self::Visit(credentials, request.task, request.manner))
            }
            Input::Request(session, request) => {
                let Request { task, manner, reply_to: ReplyTo::Socket(id, permit) } = *request else {
                    return None;
                };
                (session, Self::Request { task, manner, id: Json(id), number: permit.number? })
            }
            Input::Leave(session) => (session, Self::Leave),
            Input::RepliesRead(session, bytes) => (session, Self::RepliesRead(bytes)),
            Input::ViewMoved(session, view) => (session, Self::ViewMoved(view.map(area_of))),
            _ => return None,
        })
    }

    pub(crate) fn into_input(self, session: SessionId, memory: &Arc<Budget>) -> Input {
        match self {
            Self::Join(join) => Input::Join(session, Box::new(Join { is_relayed: true, ..*join })),
            Self::Visit(credentials, mut task, manner) => {
                if let Task::Upload(file, _) = &mut task {
                    *file = memory.claim(Purpose::Standing).attach(file.clone());
                }
                Input::Visit(
                    session,
                    credentials,
                    Box::new(Request { task, manner, reply_to: ReplyTo::Http }),
                )
            }
            Self::Request { task, manner, id, number } => {
                let reply_to = ReplyTo::Socket(id.0, Permit::numbered(number));
                Input::Request(session, Box::new(Request { task, manner, reply_to }))
            }
            Self::Leave => Input::Leave(session),
            Self::RepliesRead(bytes) => Input::RepliesRead(session, bytes),
            Self::ViewMoved(view) => Input::ViewMoved(session, view.map(rect_of)),
        }
    }
}

/// A room's [`Output`] for a session.
#[derive(Serialize, Deserialize)]
pub(crate) enum SessionOutput {
    Verdict(Json<Refusable<String>>),
    Replies { messages: Vec<(Class, Bytes)>, reply_bytes: usize, numbers: Vec<u64> },
    Settled(u64),
    Disconnect(Json<CloseReason>, String),
    Answer(Json<Refusable<Box<Ack>>>, Enclosure),
    Forget,
}

/// An HTTP answer's [`Attachment`].
#[derive(Serialize, Deserialize)]
pub(crate) enum Enclosure {
    None,
    File(Bytes),
    Info(Json<Box<BoardInfo>>),
    Fork(Json<Box<(Settings, Locks)>>, Delta),
}

impl SessionOutput {
    /// `None` for what is not for a session.
    pub(crate) fn of(output: Output) -> Option<Self> {
        Some(match output {
            Output::Verdict(_, verdict) => Self::Verdict(Json(verdict)),
            Output::Deliver(_, Delivery { messages, reply_bytes, permits, .. }) => Self::Replies {
                messages,
                reply_bytes,
                numbers: permits.iter().filter_map(|permit| permit.number).collect(),
            },
            Output::Settled(_, number) => Self::Settled(number),
            Output::Disconnect(_, reason, message) => Self::Disconnect(Json(reason), message),
            Output::Answer(_, answer) => match *answer {
                Ok(Answer { ack, attachment }) => {
                    Self::Answer(Json(Ok(Box::new(ack))), Enclosure::of(attachment))
                }
                Err(refusal) => Self::Answer(Json(Err(refusal)), Enclosure::None),
            },
            Output::Forget(_) => Self::Forget,
            Output::Run(..) | Output::Write(_) | Output::Reload | Output::Listing(_) => return None,
        })
    }

    pub(crate) fn into_output(self, session: SessionId, memory: &Arc<Budget>) -> Output {
        match self {
            Self::Verdict(verdict) => Output::Verdict(session, verdict.0),
            Self::Replies { messages, reply_bytes, numbers } => {
                let permits = numbers.into_iter().map(Permit::numbered).collect();
                Output::Deliver(session, Delivery { messages, reply_bytes, permits, ..Delivery::default() })
            }
            Self::Settled(number) => Output::Settled(session, number),
            Self::Disconnect(reason, message) => Output::Disconnect(session, reason.0, message),
            Self::Answer(ack, enclosure) => {
                let answer = ack
                    .0
                    .and_then(|ack| Ok(Answer { ack: *ack, attachment: enclosure.into_attachment(memory)? }));
                Output::Answer(session, Box::new(answer))
            }
            Self::Forget => Output::Forget(session),
        }
    }
}

impl Enclosure {
    fn of(attachment: Attachment) -> Self {
        match attachment {
            // A past moment is only ever for a socket, and goes among its replies.
            Attachment::None | Attachment::Past(_) => Self::None,
            Attachment::File(file) => Self::File(file),
            Attachment::Info(info) => Self::Info(Json(info)),
            Attachment::Fork(fork) => {
                let (settings, world) = fork.pack();
                Self::Fork(Json(Box::new(settings)), world)
            }
        }
    }

    fn into_attachment(self, memory: &Arc<Budget>) -> Refusable<Attachment> {
        Ok(match self {
            Self::None => Attachment::None,
            Self::File(file) => Attachment::File(memory.claim(Purpose::Looking).attach(file)),
            Self::Info(info) => Attachment::Info(info.0),
            Self::Fork(settings, world) => {
                Attachment::Fork(Box::new(Fork::unpack(*settings.0, world, memory)?))
            }
        })
    }
}
