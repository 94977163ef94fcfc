//! Blocking calls to a server's HTTP routes.

use std::sync::OnceLock;
use std::time::Duration;

use lifeboard_engine::Rect;
use lifeboard_protocol::command::Configure;
use lifeboard_protocol::http::{
    BoardInfo, BoardList, CodeTarget, Created, DeletedBoard, Health, JoinByCode, NewBoard, NewCode, ShortCode,
};
use lifeboard_protocol::{Ack, Command, ErrorCode, Refusal, Role};
use serde::de::DeserializeOwned;
use ureq::http::{Method, Request, StatusCode};
use ureq::tls::{Certificate, RootCerts, TlsConfig};

use super::link::BoardLink;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// For the routes that do no long work.
const QUICK_TIMEOUT: Duration = Duration::from_secs(30);
const HEALTH_TIMEOUT: Duration = Duration::from_secs(3);
/// Before a larger body goes, the server is asked whether it would refuse it.
const LARGE_BODY_BYTES: usize = 1 << 20;
const MAX_REPLY_BYTES: u64 = 1 << 30;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ApiError {
    #[error("cannot reach {server}: {cause}")]
    Unreachable { server: String, cause: String },
    #[error("{0}")]
    Refused(Box<Refusal>),
    #[error("{server} does not answer as a Lifeboard server does (HTTP {status}){}", if *.status >= 502 { ": its host may have gone" } else { "" })]
    Foreign { server: String, status: u16 },
}

impl ApiError {
    pub(crate) fn code(&self) -> Option<ErrorCode> {
        if let Self::Refused(refusal) = self { Some(refusal.code) } else { None }
    }
}

/// The routes of the server that a link names. Each call carries the link's token.
pub(crate) struct Api<'a> {
    link: &'a BoardLink,
    key: Option<String>,
    timeout: Option<Duration>,
}

impl<'a> Api<'a> {
    pub(crate) fn new(link: &'a BoardLink) -> Self {
        Self { link, key: None, timeout: None }
    }

    /// Each call then carries this player's key. Their link may no longer admit anyone by itself.
    pub(crate) fn with_key(self, key: Option<String>) -> Self {
        Self { key, ..self }
    }

    pub(crate) fn within(&self, timeout: Duration) -> Self {
        Self { link: self.link, key: self.key.clone(), timeout: Some(timeout) }
    }

    /// A server that is unwell, or full, is still one.
    pub(crate) fn is_lifeboard(&self) -> bool {
        matches!(self.health(), Ok(_) | Err(ApiError::Refused(_)))
    }

    pub(crate) fn health(&self) -> Result<Health, ApiError> {
        let (status, reply) = self.within(HEALTH_TIMEOUT).exchange(Method::GET, &["healthz"], &[], &[])?;
        let health = serde_json::from_slice(&reply).ok().filter(|it: &Health| it.service == "lifeboard");
        health.ok_or_else(|| self.failure(status, &reply))
    }

    /// Those that the token, or any of these players' keys, opens. A lobby's list has thumbnails, and the deleted ones.
    pub(crate) fn boards(&self, for_lobby: bool, keys: &[String]) -> Result<BoardList, ApiError> {
        let query = &[
            ("thumbnails", for_lobby.to_string()),
            ("deleted", for_lobby.to_string()),
            ("keys", keys.join(",")),
        ];
        self.within(QUICK_TIMEOUT).json(Method::GET, &["boards"], query, &[])
    }

    pub(crate) fn deleted_boards(&self) -> Result<Vec<DeletedBoard>, ApiError> {
        let query = [("deleted", "true".into())];
        let list: BoardList = self.within(QUICK_TIMEOUT).json(Method::GET, &["boards"], &query, &[])?;
        Ok(list.deleted.unwrap_or_default())
    }

    /// The link's board.
    pub(crate) fn board(&self) -> Result<BoardInfo, ApiError> {
        self.within(QUICK_TIMEOUT).json(Method::GET, &["boards", &self.link.board], &[], &[])
    }

    /// Creates the link's board.
    pub(crate) fn create(&self, board: &NewBoard) -> Result<Created, ApiError> {
        let body = serde_json::to_vec(board).unwrap_or_default();
        self.json(Method::PUT, &["boards", &self.link.board], &[], &body)
    }

    /// Creates the link's board from a `.lifeboard` file, with any of these changes that such a board takes.
    pub(crate) fn create_from(&self, archive: &[u8], changes: &Configure) -> Result<Created, ApiError> {
        let access = changes.access.map(|access| ("access", access.to_string()));
        let query =
            Vec::from_iter(access.into_iter().chain(changes.title.clone().map(|title| ("title", title))));
        self.json(Method::PUT, &["boards", &self.link.board, "archive"], &query, archive)
    }

    /// Deletes the link's board.
    pub(crate) fn delete(&self, for_good: bool) -> Result<(), ApiError> {
        self.bytes(Method::DELETE, &["boards", &self.link.board], &[("for_good", for_good.to_string())], &[])
            .map(drop)
    }

    /// Deletes it for good, unless anyone has done more than look since that moment.
    pub(crate) fn discard(&self, unchanged_since: u64) -> Result<(), ApiError> {
        let query = [("for_good", "true".into()), ("unchanged_since", unchanged_since.to_string())];
        self.bytes(Method::DELETE, &["boards", &self.link.board], &query, &[]).map(drop)
    }

    /// Brings the link's board back under a name. With no time, it is the last that was deleted.
    pub(crate) fn undelete(&self, deleted_at: Option<u64>, name: &str) -> Result<BoardInfo, ApiError> {
        let query =
            [("deleted_at", deleted_at.map(|at| at.to_string()).unwrap_or_default()), ("as", name.into())];
        self.json(Method::POST, &["boards", &self.link.board, "undelete"], &query, &[])
    }

    pub(crate) fn set_shared(&self, is_shared: bool) -> Result<(), ApiError> {
        self.command(Command::Configure(Configure::new().shared(is_shared))).map(drop)
    }

    /// The names of the boards that guests find.
    pub(crate) fn shared_boards(&self) -> Result<Vec<String>, ApiError> {
        let boards = self.boards(false, &[])?.boards.into_iter();
        Ok(boards.filter(|board| board.settings.shared).map(|board| board.name).collect())
    }

    /// Makes a short code for the link's board.
    pub(crate) fn make_code(&self, role: Role) -> Result<ShortCode, ApiError> {
        let body = serde_json::to_vec(&NewCode::new(role)).unwrap_or_default();
        self.within(QUICK_TIMEOUT).json(Method::POST, &["boards", &self.link.board, "code"], &[], &body)
    }

    pub(crate) fn look_up_code(&self, code: String) -> Result<CodeTarget, ApiError> {
        let body = serde_json::to_vec(&JoinByCode::new(code)).unwrap_or_default();
        self.within(QUICK_TIMEOUT).json(Method::POST, &["join"], &[], &body)
    }

    /// Sends the link's board a command.
    pub(crate) fn command(&self, command: Command) -> Result<Ack, ApiError> {
        self.request(lifeboard_protocol::Request::new(command))
    }

    pub(crate) fn request(&self, request: lifeboard_protocol::Request) -> Result<Ack, ApiError> {
        let body = request.with_id(1).to_json();
        self.json(Method::POST, &["boards", &self.link.board, "command"], &[], body.as_bytes())
    }

    /// Any route whose reply is JSON.
    pub(crate) fn json<T: DeserializeOwned>(
        &self,
        method: Method,
        route: &[&str],
        query: &[(&str, String)],
        body: &[u8],
    ) -> Result<T, ApiError> {
        let reply = self.bytes(method, route, query, body)?;
        serde_json::from_slice(&reply)
            .map_err(|_| ApiError::Foreign { server: self.link.server(), status: 200 })
    }

    /// Any route. It waits as long as the server takes.
    pub(crate) fn bytes(
        &self,
        method: Method,
        route: &[&str],
        query: &[(&str, String)],
        body: &[u8],
    ) -> Result<Vec<u8>, ApiError> {
        let (status, reply) = self.exchange(method, route, query, body)?;
        if status.is_success() { Ok(reply) } else { Err(self.failure(status, &reply)) }
    }

    fn failure(&self, status: StatusCode, reply: &[u8]) -> ApiError {
        let foreign = |_| ApiError::Foreign { server: self.link.server(), status: status.as_u16() };
        serde_json::from_slice(reply).map_or_else(foreign, ApiError::Refused)
    }

    fn exchange(
        &self,
        method: Method,
        route: &[&str],
        query: &[(&str, String)],
        body: &[u8],
    ) -> Result<(StatusCode, Vec<u8>), ApiError> {
        let unreachable = |error: ureq::Error| ApiError::Unreachable {
            server: self.link.server(),
            cause: match error {
                ureq::Error::Io(error) => explain(&error),
                other => other.to_string(),
            },
        };
        let mut url = self.link.route(route);
        if !query.is_empty() {
            url.query_pairs_mut().extend_pairs(query);
        }
        if let Some(key) = &self.key {
            url.query_pairs_mut().append_pair("key", key);
        }
        let mut request = Request::builder().method(method).uri(url.as_str());
        if let Some(token) = &self.link.token {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        if body.len() > LARGE_BODY_BYTES {
            request = request.header("Expect", "100-continue");
        }
        let request = request.body(body).map_err(|error| unreachable(error.into()))?;
        let request = agent().configure_request(request).timeout_global(self.timeout).build();
        let mut response = agent().run(request).map_err(unreachable)?;
        let reply =
            response.body_mut().with_config().limit(MAX_REPLY_BYTES).read_to_vec().map_err(unreachable)?;
        Ok((response.status(), reply))
    }
}

/// The cause of a failed connection. rustls's own words for a bad certificate can be a list of bytes.
pub(crate) fn explain(error: &std::io::Error) -> String {
    use rustls::CertificateError::{ExpiredContext, NotValidForNameContext, NotValidYetContext};
    match error.get_ref().and_then(|inner| inner.downcast_ref()) {
        Some(rustls::Error::InvalidCertificate(
            ExpiredContext { .. } | NotValidYetContext { .. } | NotValidForNameContext { .. },
        )) => error.to_string(),
        Some(rustls::Error::InvalidCertificate(_)) => {
            "the server's certificate is not trusted here (SSL_CERT_FILE can name its authority)".into()
        }
        _ => error.to_string(),
    }
}

/// Without this, the first `https://` or `wss://` connection panics.
#[allow(deprecated, reason = "ring has no post-quantum key exchange, but it builds with a C compiler alone")]
pub(crate) fn install_tls() {
    // It fails only when a provider is there already.
    let _ = rustls::crypto::ring::default_provider().install_default();
}

/// It reaches and trusts what the WebSocket does: no proxy, no redirects, and the system's certificates.
fn agent() -> &'static ureq::Agent {
    static AGENT: OnceLock<ureq::Agent> = OnceLock::new();
    AGENT.get_or_init(|| {
        install_tls();
        let roots = rustls_native_certs::load_native_certs().certs;
        let roots = RootCerts::from(roots.iter().map(|root| Certificate::from_der(root).to_owned()));
        ureq::Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .max_idle_connections(0)
            .proxy(None)
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .tls_config(TlsConfig::builder().root_certs(roots).build())
            .build()
            .into()
    })
}

pub(crate) fn area_query(area: Option<Rect>) -> Vec<(&'static str, String)> {
    let sides = area.into_iter().flat_map(|Rect { x, y, w, h }| [("x", x), ("y", y), ("w", w), ("h", h)]);
    sides.map(|(name, value)| (name, value.to_string())).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_untrusted_certificate_is_explained_in_words() {
        let error = std::io::Error::other(rustls::Error::from(rustls::CertificateError::UnknownIssuer));
        assert!(super::explain(&error).contains("not trusted"));
    }
}
