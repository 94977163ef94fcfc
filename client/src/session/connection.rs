//! The network thread: it connects, decodes frames, and reconnects, so that the window never waits.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use futures_util::{Sink, SinkExt, Stream, StreamExt};
use lifeboard_protocol::event::CloseReason;
use lifeboard_protocol::{Board, Event, Refusal, Replica};
use tokio::sync::mpsc;
use tokio::time::{sleep, timeout};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Error, Message};

use crate::link::Link;
use crate::wake::Wake;

/// When this many wait for the window, reading stops, and the server treats us as a slow reader.
const MAX_UPDATES: usize = 4096;
const MAX_UNSENT: usize = 1024;
const MAX_MESSAGE_BYTES: usize = 4 << 20;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const PING_EVERY: Duration = Duration::from_secs(5);
const SILENCE_LIMIT: Duration = Duration::from_secs(20);
const FIRST_RETRY: Duration = Duration::from_millis(200);
const SLOWEST_RETRY: Duration = Duration::from_secs(2);

/// Whom to connect as.
#[derive(Clone, Default)]
pub(crate) struct Credentials {
    pub(crate) name: Option<String>,
    pub(crate) key: Option<String>,
}

pub(super) enum Update {
    /// Each socket has its own queue, so a command is never carried over to the next one.
    Opened(mpsc::Sender<String>),
    Event(Box<Event>, Instant),
    /// The moment that the next ack, a `peek`'s, is about.
    Past(Board),
    Lost(Loss),
}

pub(super) struct Loss {
    pub(super) cause: String,
    /// Trying again would not help, so the thread has ended.
    pub(super) is_final: bool,
}

impl Loss {
    fn passing(cause: impl ToString) -> Self {
        Self { cause: cause.to_string(), is_final: false }
    }
}

impl From<Error> for Loss {
    fn from(error: Error) -> Self {
        match error {
            Error::Http(response) => {
                let status = response.status();
                let refusal =
                    response.body().as_ref().and_then(|body| serde_json::from_slice::<Refusal>(body).ok());
                let foreign =
                    || format!("what answers there is not a Lifeboard server (HTTP {})", status.as_u16());
                let is_final = refusal.is_some() && status.is_client_error() && status.as_u16() != 429;
                Self { cause: refusal.map_or_else(foreign, |refusal| refusal.message), is_final }
            }
            Error::Io(error) if error.kind() == std::io::ErrorKind::ConnectionRefused => {
                Self::passing("no server is listening there")
            }
            Error::Io(error) => Self::passing(crate::api::explain(&error)),
            Error::Protocol(_) => Self::passing("the connection was cut"),
            // Its own text would quote the address, with the token in it.
            Error::Url(_) => Self { cause: "that address cannot be used".into(), is_final: true },
            other => Self::passing(other),
        }
    }
}

/// The window's end of the thread. Dropping it closes the socket.
pub(super) struct Connection {
    updates: mpsc::Receiver<Update>,
    newest: Arc<Mutex<Option<Board>>>,
}

impl Connection {
    pub(super) fn open(link: Link, credentials: Credentials, wake: Wake) -> Self {
        let (sender, updates) = mpsc::channel(MAX_UPDATES);
        let newest = Arc::default();
        let mut worker =
            Worker { link, credentials, wake, updates: sender.clone(), newest: Arc::clone(&newest) };
        std::thread::spawn(move || {
            match tokio::runtime::Builder::new_current_thread().enable_all().build() {
                Ok(runtime) => runtime.block_on(async {
                    crate::api::install_tls();
                    tokio::select! {
                        () = worker.stay_connected() => {}
                        () = sender.closed() => {}
                    }
                }),
                Err(error) => {
                    drop(sender.try_send(Update::Lost(Loss { cause: error.to_string(), is_final: true })))
                }
            }
        });
        Self { updates, newest }
    }

    /// What has arrived. The board is at least as new as every ack among the updates.
    pub(super) fn take(&mut self) -> (Vec<Update>, Option<Board>) {
        let updates = std::iter::from_fn(|| self.updates.try_recv().ok()).take(MAX_UPDATES).collect();
        (updates, self.newest.lock().unwrap_or_else(PoisonError::into_inner).take())
    }
}

struct Worker {
    link: Link,
    credentials: Credentials,
    wake: Wake,
    updates: mpsc::Sender<Update>,
    /// The latest whole frame. A window that is slow skips the others.
    newest: Arc<Mutex<Option<Board>>>,
}

impl Worker {
    async fn stay_connected(&mut self) {
        let mut delay = FIRST_RETRY;
        loop {
            let started = Instant::now();
            let loss = self.converse().await;
            let is_final = loss.is_final;
            self.tell(Update::Lost(loss)).await;
            if is_final {
                return;
            }
            delay =
                if started.elapsed() > SLOWEST_RETRY { FIRST_RETRY } else { (delay * 2).min(SLOWEST_RETRY) };
            sleep(delay).await;
        }
    }

    async fn tell(&self, update: Update) {
        // If the window has gone, this task is about to be dropped.
        let _ = self.updates.send(update).await;
        self.wake.now();
    }

    async fn converse(&mut self) -> Loss {
        let mut query =
            vec![("encoding", "packed"), ("notes", "true"), ("owners", "true"), ("presence", "true")];
        query.extend(self.credentials.name.as_deref().map(|name| ("name", name)));
        query.extend(self.credentials.key.as_deref().map(|key| ("key", key)));
        let config = WebSocketConfig::default().max_message_size(Some(MAX_MESSAGE_BYTES));
        let connecting =
            tokio_tungstenite::connect_async_with_config(self.link.socket(&query), Some(config), true);
        let (sink, stream) = match timeout(CONNECT_TIMEOUT, connecting).await {
            Ok(Ok((socket, _))) => socket.split(),
            Ok(Err(error)) => return error.into(),
            Err(_) => return Loss::passing("the server does not answer"),
        };
        let (commands, unsent) = mpsc::channel(MAX_UNSENT);
        self.tell(Update::Opened(commands)).await;
        // Reading comes first: after a write fails, the reason may still be waiting to be read.
        tokio::select! {
            biased;
            loss = self.read(stream) => loss,
            loss = write(sink, unsent) => loss,
        }
    }

    async fn read(&mut self, mut stream: impl Stream<Item = Result<Message, Error>> + Unpin) -> Loss {
        let mut replica = Replica::new();
        loop {
            let received = match timeout(SILENCE_LIMIT, stream.next()).await {
                Ok(Some(Ok(Message::Text(text)))) => replica.receive_text(&text),
                Ok(Some(Ok(Message::Binary(bytes)))) => replica.receive_packed(&bytes),
                Ok(Some(Ok(Message::Close(Some(frame))))) if !frame.reason.is_empty() => {
                    return Loss::passing(frame.reason);
                }
                Ok(None | Some(Ok(Message::Close(_)))) => {
                    return Loss::passing("the server closed the connection");
                }
                Ok(Some(Ok(_))) => continue,
                Ok(Some(Err(error))) => return error.into(),
                Err(_) => return Loss::passing("the server stopped answering"),
            };
            match received {
                Ok(Event::Closing(closing)) => {
                    let is_final = matches!(closing.reason, CloseReason::Deleted | CloseReason::Removed);
                    return Loss { cause: closing.message, is_final };
                }
                Ok(event) => self.pass_on(event, &replica).await,
                Err(error) => return Loss::passing(error),
            }
        }
    }

    async fn pass_on(&mut self, event: Event, replica: &Replica) {
        match &event {
            Event::Snapshot(_) | Event::Diff(_) if replica.is_whole() => {
                let board = replica.board().clone();
                // The frame that this replaces is freed after the lock is released.
                let _skipped = self.newest.lock().unwrap_or_else(PoisonError::into_inner).replace(board);
                return self.wake.now();
            }
            Event::Snapshot(_) | Event::Diff(_) | Event::Past(_) => return,
            Event::Ack(ack) if ack.settings.is_some() => {
                self.tell(Update::Past(replica.past().clone())).await
            }
            Event::Welcome(welcome) => self.credentials.key = Some(welcome.you.key.clone()),
            Event::You(changed) if self.credentials.name.is_some() => {
                self.credentials.name = Some(changed.you.name.clone());
            }
            _ => {}
        }
        self.tell(Update::Event(Box::new(event), Instant::now())).await;
    }
}

async fn write(
    mut sink: impl Sink<Message, Error = Error> + Unpin,
    mut unsent: mpsc::Receiver<String>,
) -> Loss {
    let mut pings = tokio::time::interval(PING_EVERY);
    pings.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    loop {
        let message = tokio::select! {
            Some(text) = unsent.recv() => Message::text(text),
            _ = pings.tick() => Message::Ping(Vec::new().into()),
        };
        if let Err(error) = sink.send(message).await {
            return error.into();
        }
    }
}
