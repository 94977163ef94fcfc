//! This server's connection to NATS. Each server listens on one subject, named by its address, and on one that is for all.

use std::sync::Arc;
use std::time::{Duration, Instant};

use async_nats::connection::State;
use async_nats::{Client, ConnectOptions, Subject, Subscriber};
use futures_util::StreamExt;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use tokio::runtime::Handle;
use tokio::sync::{mpsc, watch};

use super::packets::{decode, encode};
use super::stream::{Datagram, WINDOW};
use crate::access::random_number;
use crate::store::address::{Address, AddressError};
use crate::store::tls::{Check, client_config};

const RECONNECT_INTERVAL: Duration = Duration::from_millis(250);
const ECHO_INTERVAL: Duration = Duration::from_millis(200);
/// NATS counts as down when a message to this server itself has not come back for this long.
const ECHO_PATIENCE: Duration = Duration::from_secs(2);
/// How often each server tells all the others that it is there, and how long that is remembered.
const HELLO_INTERVAL: Duration = Duration::from_secs(1);
const HELLO_MEMORY: Duration = Duration::from_secs(60);
const EVERYONE: &str = "all";
/// For a request's answer, and for the last messages of a server that is stopping.
const SHORT_WAIT: Duration = Duration::from_secs(1);
const MAX_PART_BYTES: usize = 64 << 10;
/// More than a part's number and the rest of its envelope take.
const ENVELOPE_BYTES: usize = 64;
/// Further calls are dropped, and their servers call again.
const MAX_WAITING_CALLS: usize = 4_096;

#[derive(Debug, thiserror::Error)]
pub(crate) enum BusError {
    #[error("{0}")]
    Address(#[from] AddressError),
    #[error("cannot use NATS at {0}: {1}")]
    Connect(String, String),
}

#[derive(Serialize, Deserialize)]
enum Envelope {
    Echo,
    /// A board was made or deleted, or a server has left. It is answered once that is taken in.
    Changed,
    /// A relay opens a line.
    Call {
        line: u64,
        from: String,
        board: i64,
    },
    Line(u64, Datagram),
    /// From the server at that address.
    Hello(String),
}

/// What another server wants of this one.
pub(crate) enum Caller {
    Relay { board: i64, line: Line },
    Changed(Option<Subject>),
}

pub(crate) struct Bus {
    client: Client,
    /// Of this service's subjects.
    prefix: String,
    address: String,
    echoed_at: Mutex<Option<Instant>>,
    /// By address.
    heard_at: Mutex<FxHashMap<String, Instant>>,
    lines: watch::Sender<FxHashMap<u64, mpsc::Sender<Datagram>>>,
    pub runtime: Handle,
}

/// The datagrams to and from one other server, about one board. Dropping it tells that server.
pub(crate) struct Line {
    pub bus: Arc<Bus>,
    pub peer: String,
    pub incoming: mpsc::Receiver<Datagram>,
    id: u64,
}

async fn connect(urls: &str, name: String) -> Result<Client, BusError> {
    let parse = |url| Address::parse(url, ["nats", "tls"], "--nats", "nats://user:password@host:4222");
    let mut addresses = urls.split(',').map(parse).collect::<Result<Vec<_>, _>>()?;
    let mut options = ConnectOptions::new()
        .name(name)
        .connection_timeout(ECHO_PATIENCE)
        .ping_interval(ECHO_PATIENCE / 2)
        .reconnect_delay_callback(|attempts| RECONNECT_INTERVAL * u32::from(attempts > 1))
        .request_timeout(Some(SHORT_WAIT));
    // The first address's login and certificates serve for all.
    for address in addresses.iter_mut().rev() {
        options = match address.take_login() {
            (user, Some(password)) => options.user_and_password(user, password),
            (token, None) if !token.is_empty() => options.token(token),
            _ => options,
        };
    }
    let needs_tls = |it: &Address| {
        it.url.scheme() == "tls"
            || it.root_certificates.is_some()
            || it.ssl_mode.as_ref().is_some_and(|mode| mode != "disable")
    };
    options = options.tls_client_config(client_config(Check::IssuerAndName {
        roots: addresses[0].root_certificates.as_deref(),
    })?);
    options =
        if addresses.iter().any(needs_tls) { options.require_tls(true) } else { options.tls_optional() };
    let places = Vec::from_iter(addresses.iter().map(Address::for_log));
    options.connect(&places).await.map_err(|error| BusError::Connect(places.join(","), error.to_string()))
}

impl Bus {
    pub(crate) async fn start(
        urls: &str,
        service: &str,
        address: &str,
    ) -> Result<(Arc<Self>, mpsc::Receiver<Caller>), BusError> {
        let bus = Arc::new(Self {
            client: connect(urls, format!("lifeboard {address}")).await?,
            prefix: format!("lifeboard.{service}"),
            address: address.into(),
            echoed_at: Mutex::default(),
            heard_at: Mutex::default(),
            lines: watch::Sender::default(),
            runtime: Handle::current(),
        });
        let (callers, waiting) = mpsc::channel(MAX_WAITING_CALLS);
        for name in [address, EVERYONE] {
            let messages = bus.client.subscribe(bus.subject(name)).await;
            let messages =
                messages.map_err(|error| BusError::Connect("that address".into(), error.to_string()))?;
            tokio::spawn(Arc::clone(&bus).listen(messages, callers.clone()));
        }
        tokio::spawn(Arc::clone(&bus).send_hellos());
        tokio::spawn(Arc::clone(&bus).send_echoes());
        Ok((bus, waiting))
    }

    fn subject(&self, address: &str) -> String {
        format!("{}.{address}", self.prefix)
    }

    async fn listen(self: Arc<Self>, mut messages: Subscriber, callers: mpsc::Sender<Caller>) {
        while let Some(message) = messages.next().await {
            match decode(&message.payload) {
                Ok(Envelope::Echo) => *self.echoed_at.lock() = Some(Instant::now()),
                Ok(Envelope::Hello(from)) => drop(self.heard_at.lock().insert(from, Instant::now())),
                Ok(Envelope::Changed) => drop(callers.try_send(Caller::Changed(message.reply))),
                Ok(Envelope::Call { line, from, board }) => {
                    drop(callers.try_send(Caller::Relay { board, line: self.add_line(line, from) }));
                }
                // A datagram that finds no room is a loss like any other.
                Ok(Envelope::Line(id, datagram)) => {
                    drop(self.lines.borrow().get(&id).map(|line| line.try_send(datagram)))
                }
                Err(error) => tracing::warn!("a message from NATS makes no sense: {error}"),
            }
        }
    }

    /// What cannot be handed to NATS soon is lost, as it could be on the way.
    async fn publish(&self, to: &str, envelope: &Envelope) {
        drop(tokio::time::timeout(SHORT_WAIT, self.client.publish(self.subject(to), encode(envelope))).await);
    }

    async fn send_echoes(self: Arc<Self>) {
        loop {
            match self.client.connection_state() {
                State::Connected => self.publish(&self.address, &Envelope::Echo).await,
                _ => *self.echoed_at.lock() = None,
            }
            tokio::time::sleep(ECHO_INTERVAL).await;
        }
    }

    async fn send_hellos(self: Arc<Self>) {
        loop {
            if self.client.connection_state() == State::Connected {
                self.publish(EVERYONE, &Envelope::Hello(self.address.clone())).await;
            }
            self.heard_at.lock().retain(|_, time| time.elapsed() < HELLO_MEMORY);
            tokio::time::sleep(HELLO_INTERVAL).await;
        }
    }

    pub(crate) fn heard_at(&self, address: &str) -> Option<Instant> {
        self.heard_at.lock().get(address).copied()
    }

    /// Whether messages get through to NATS and back.
    pub(crate) fn is_working(&self) -> bool {
        self.echoed_at.lock().is_some_and(|time| time.elapsed() < ECHO_PATIENCE)
    }

    fn add_line(self: &Arc<Self>, id: u64, peer: String) -> Line {
        let (sender, incoming) = mpsc::channel(2 * WINDOW as usize);
        self.lines.send_modify(|lines| drop(lines.insert(id, sender)));
        Line { bus: Arc::clone(self), peer, incoming, id }
    }

    /// Follow with [`Line::call`].
    pub(crate) fn new_line(self: &Arc<Self>, peer: String) -> Line {
        self.add_line(random_number(), peer)
    }

    /// Returns once that server has taken the change in, or has not in time.
    pub(crate) async fn tell_of_change(&self, address: &str) {
        let request = self.client.request(self.subject(address), encode(&Envelope::Changed));
        drop(tokio::time::timeout(SHORT_WAIT, request).await);
    }

    pub(crate) async fn confirm(&self, reply_to: Subject) {
        drop(tokio::time::timeout(SHORT_WAIT, self.client.publish(reply_to, Default::default())).await);
    }

    /// Waits a little for every line to have said its last.
    pub(crate) async fn drain(&self) {
        let drained = async {
            drop(self.lines.subscribe().wait_for(FxHashMap::is_empty).await);
            self.client.flush().await
        };
        drop(tokio::time::timeout(SHORT_WAIT, drained).await);
    }
}

impl Line {
    pub(crate) async fn call(&self, board: i64) {
        self.bus
            .publish(&self.peer, &Envelope::Call { line: self.id, from: self.bus.address.clone(), board })
            .await;
    }

    pub(crate) async fn send(&self, datagram: Datagram) {
        self.bus.publish(&self.peer, &Envelope::Line(self.id, datagram)).await;
    }

    /// The most that a part may hold.
    pub(super) fn part_bytes(&self) -> usize {
        self.bus.client.max_payload().saturating_sub(ENVELOPE_BYTES).clamp(1, MAX_PART_BYTES)
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        let (bus, peer, id) = (Arc::clone(&self.bus), std::mem::take(&mut self.peer), self.id);
        self.bus.runtime.spawn(async move {
            bus.publish(&peer, &Envelope::Line(id, Datagram::End)).await;
            bus.lines.send_modify(|lines| drop(lines.remove(&id)));
        });
    }
}
