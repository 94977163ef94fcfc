//! Reading requests, and writing refusals.

use std::collections::HashMap;
use std::fmt::Display;
use std::str::FromStr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Json;
use axum::body::{Body, HttpBody};
use axum::extract::{FromRequestParts, Path, Query};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use futures_util::StreamExt;
use lifeboard_protocol::http::MAX_LISTING_KEYS;
use lifeboard_protocol::{Area, ErrorCode, MAIN_BOARD, Refusal};
use serde::de::DeserializeOwned;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::access::Credentials;
use crate::budget::{Budget, Claim, Purpose};
use crate::driver::{RoomHandle, since_1970};
use crate::format::{Digest, Maker};
use crate::game::Answer;
use crate::net::limits::seats::Seat;
use crate::net::state::{ServerState, TRANSFER_MIB_AT_ONCE};
use crate::refuse::Refusable;
use crate::room::{Manner, Task};

const SHORT_BODY_BYTES: usize = 4 << 10;
/// How often a message that waits for memory tries again.
const MEMORY_POLL: Duration = Duration::from_millis(50);

/// A body must keep up this many bytes a second, after the first timeout's grace.
const SLOWEST_UPLOAD: u64 = 16 << 10;

pub(crate) struct Refused(pub Refusal);

pub(super) type Reply = Result<Response, Refused>;

pub(super) fn no_answer() -> Refused {
    Refused(refusal!(Busy, "the board gave no answer"))
}

impl From<Refusal> for Refused {
    fn from(refusal: Refusal) -> Self {
        Self(refusal)
    }
}

impl IntoResponse for Refused {
    fn into_response(self) -> Response {
        let status = match self.0.code {
            ErrorCode::Forbidden => StatusCode::FORBIDDEN,
            ErrorCode::NotFound => StatusCode::NOT_FOUND,
            ErrorCode::NotKept => StatusCode::GONE,
            ErrorCode::Exists | ErrorCode::Cancelled | ErrorCode::OthersWork => StatusCode::CONFLICT,
            ErrorCode::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            ErrorCode::Busy => StatusCode::SERVICE_UNAVAILABLE,
            ErrorCode::InDoubt => StatusCode::GATEWAY_TIMEOUT,
            ErrorCode::Storage => StatusCode::INSUFFICIENT_STORAGE,
            ErrorCode::Damaged => StatusCode::INTERNAL_SERVER_ERROR,
            _ => StatusCode::BAD_REQUEST,
        };
        (status, Json(self.0)).into_response()
    }
}

/// A request's caller, query, and the board that its path names (`main` if it names none).
pub(crate) struct Call {
    pub server: Arc<ServerState>,
    pub caller: Credentials,
    pub board_name: String,
    pub seat: Arc<Seat>,
    query: HashMap<String, String>,
}

impl FromRequestParts<Arc<ServerState>> for Call {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, server: &Arc<ServerState>) -> Result<Self, Refused> {
        let path = Option::<Path<String>>::from_request_parts(parts, server).await;
        let path = path.map_err(|_| refusal!(Invalid, "the board's name is not text"))?;
        let Query(mut query) = Query::<HashMap<String, String>>::try_from_uri(&parts.uri)
            .map_err(|error| refusal!(Invalid, "{error}"))?;
        query.retain(|_, value| !value.is_empty());

        let authorization =
            parts.headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        let bearer = authorization
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
            .map(|(_, token)| token.trim());
        let token = bearer.or(query.get("token").map(String::as_str)).map(Digest::of);
        let seat = parts
            .extensions
            .get::<Arc<Seat>>()
            .cloned()
            .ok_or_else(|| refusal!(Busy, "the connection has no place"))?;
        let is_admin = token == Some(server.admin) && !seat.way_in.arrival.is_guest();
        let caller = Credentials {
            is_admin,
            arrival: seat.way_in.arrival,
            token: token.filter(|_| !is_admin),
            key: query.get("key").map(|key| Digest::of(key)),
            shown_at: since_1970(),
        };
        let board_name = path.map_or_else(|| MAIN_BOARD.into(), |Path(name)| name);
        Ok(Self { server: Arc::clone(server), caller, board_name, seat, query })
    }
}

impl Call {
    pub(crate) fn param<T: FromStr<Err: Display>>(&self, name: &str) -> Refusable<Option<T>> {
        self.query
            .get(name)
            .map(|text| text.parse().map_err(|error| refusal!(Invalid, "{name}={text}: {error}")))
            .transpose()
    }

    /// One that the caller has made up. It must look like the server's own, and a refusal does not quote it.
    pub(super) fn secret(&self, name: &str) -> Refusable<Option<String>> {
        match self.param::<String>(name)? {
            Some(text) if text.len() != 32 || !text.bytes().all(|digit| digit.is_ascii_hexdigit()) => {
                Err(refusal!(Invalid, "{name}: expected 32 random hexadecimal digits"))
            }
            secret => Ok(secret),
        }
    }

    /// Whose share the caller's boards and uploads count against.
    pub(crate) fn maker(&self) -> Maker {
        match self.caller.is_admin {
            true => Maker::Admin,
            false => Maker::Stranger(self.seat.address.map(|address| Digest::of(&address.to_string()))),
        }
    }

    pub(crate) fn memory(&self) -> Arc<Budget> {
        self.server.boards.memory_of(self.maker())
    }

    fn transfer_room(&self) -> Arc<Semaphore> {
        Arc::clone(if self.caller.is_admin {
            &self.server.admins_transfer_room
        } else {
            &self.server.transfer_room
        })
    }

    pub(crate) fn flag(&self, name: &str) -> Refusable<bool> {
        Ok(self.param(name)?.unwrap_or(false))
    }

    pub(super) fn area(&self) -> Refusable<Option<Area>> {
        match [self.param("x")?, self.param("y")?, self.param("w")?, self.param("h")?] {
            [Some(x), Some(y), Some(w), Some(h)] => Ok(Some(Area { x, y, w, h })),
            [None, None, None, None] => Ok(None),
            _ => Err(refusal!(Invalid, "give all of x, y, w and h, or none")),
        }
    }

    /// The players' keys that a listing is asked with.
    pub(super) fn keys(&self) -> Refusable<Vec<Digest>> {
        let keys = self.query.get("keys").into_iter().flat_map(|keys| keys.split(','));
        if keys.clone().count() > MAX_LISTING_KEYS {
            return Err(refusal!(TooLarge, "keys: give at most {MAX_LISTING_KEYS}"));
        }
        Ok(keys.map(Digest::of).collect())
    }

    pub(crate) async fn board(&self) -> Refusable<Arc<RoomHandle>> {
        self.find(&self.board_name).await
    }

    /// The board, or the caller's way into it, may be so new that only another server knows of it.
    pub(crate) async fn find(&self, name: &str) -> Refusable<Arc<RoomHandle>> {
        let find = || self.server.boards.find(name, &self.caller);
        match find() {
            Err(_) if self.server.service.is_some() => self.refresh().await.and_then(|()| find()),
            found => found,
        }
    }

    /// Takes in what other servers have done to the list of boards.
    pub(crate) async fn refresh(&self) -> Refusable<()> {
        match self.server.service.clone() {
            Some(service) => in_background(move || service.refresh()).await,
            None => Ok(()),
        }
    }

    /// Has a board's room carry out a task for the caller.
    pub(crate) async fn ask(&self, board: &Arc<RoomHandle>, task: Task) -> Refusable<Answer> {
        self.ask_in_manner(board, task, Manner::default()).await
    }

    pub(super) async fn ask_in_manner(
        &self,
        board: &Arc<RoomHandle>,
        task: Task,
        manner: Manner,
    ) -> Refusable<Answer> {
        self.server.ask(board, self.caller.clone(), self.seat.clone(), task, manner).await
    }

    pub(super) fn download(&self, bytes: Bytes) -> Refusable<Bytes> {
        let room = self.transfer_room().try_acquire_many_owned(transfer_weight(bytes.len()));
        Ok(Bytes::from_owner(Transfer { bytes, _room: room.map_err(no_room)? }))
    }

    pub(super) async fn read_json<T: DeserializeOwned>(&self, body: Body) -> Refusable<T> {
        let body = self.read_body(body, SHORT_BODY_BYTES).await?;
        serde_json::from_str(as_text(&body)?).map_err(|error| match error.is_data() {
            true => refusal!(Invalid, "{error}"),
            false => refusal!(BadJson, "this is not JSON: {error}"),
        })
    }

    /// Reads a body of at most `limit` bytes.
    pub(super) async fn read_body(&self, body: Body, limit: usize) -> Refusable<Bytes> {
        let too_large = || refusal!(TooLarge, "the request's body is over the limit of {} KiB", limit >> 10);
        let size = body.size_hint();
        if size.lower() > limit as u64 {
            return Err(too_large());
        }
        let weight = transfer_weight(size.upper().map_or(limit, |bytes| bytes as usize).min(limit));
        let room = self.transfer_room().acquire_many_owned(weight).await.map_err(no_room)?;
        let (mut chunks, mut bytes, started) = (body.into_data_stream(), Vec::new(), Instant::now());
        let mut claim = self.memory().claim(Purpose::Standing);
        loop {
            let earned = Duration::from_secs(bytes.len() as u64 / SLOWEST_UPLOAD);
            let deadline = (started + earned).min(Instant::now()) + self.server.timeout();
            let chunk = tokio::time::timeout_at(deadline.into(), chunks.next()).await;
            match chunk.map_err(|_| refusal!(Invalid, "the request's body stopped coming"))? {
                None => return Ok(Bytes::from_owner(Transfer { bytes: claim.attach(bytes), _room: room })),
                Some(Err(_)) => return Err(refusal!(Invalid, "the request's body is cut short")),
                Some(Ok(chunk)) if bytes.len() + chunk.len() > limit => return Err(too_large()),
                Some(Ok(chunk)) => {
                    // A short body is never refused, so a board can be cleared on a server that is full.
                    if bytes.len() + chunk.len() > SHORT_BODY_BYTES {
                        claim.resize(bytes.len() + chunk.len())?;
                    }
                    bytes.extend_from_slice(&chunk);
                }
            }
        }
    }
}

pub(super) fn as_text(body: &[u8]) -> Refusable<&str> {
    std::str::from_utf8(body.strip_prefix(b"\xef\xbb\xbf").unwrap_or(body))
        .map_err(|_| refusal!(BadJson, "the body is not UTF-8"))
}

/// A file that holds its share of the room for transfers until its last copy is dropped.
struct Transfer {
    bytes: Bytes,
    _room: OwnedSemaphorePermit,
}

impl AsRef<[u8]> for Transfer {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

fn transfer_weight(bytes: usize) -> u32 {
    (bytes >> 20).min(TRANSFER_MIB_AT_ONCE) as u32
}

fn no_room<E>(_: E) -> Refusal {
    refusal!(Busy, "the server is moving too many large files: try again soon")
}

/// Waits so long for the memory.
pub(crate) async fn claim_when_free(
    memory: &Arc<Budget>,
    bytes: usize,
    patience: Duration,
) -> Refusable<Claim> {
    let (mut claim, started) = (memory.claim(Purpose::Editing), Instant::now());
    while let Err(refusal) = claim.resize(bytes) {
        if bytes > memory.limit() || started.elapsed() > patience {
            return Err(refusal);
        }
        tokio::time::sleep(MEMORY_POLL).await;
    }
    Ok(claim)
}

/// Runs something slow without holding up other connections.
pub(crate) async fn in_background<T: Send + 'static>(
    work: impl FnOnce() -> Refusable<T> + Send + 'static,
) -> Refusable<T> {
    tokio::task::spawn_blocking(work)
        .await
        .map_err(|_| refusal!(Busy, "the server stopped before this was done"))?
}
