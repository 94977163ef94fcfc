//! The pages for browsers. They are static files, and use only the public API.

use std::sync::LazyLock;

use axum::Router;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use base64::prelude::{BASE64_STANDARD, Engine};
use lifeboard_protocol::Refusal;
use sha2::{Digest, Sha256};

use super::call::Refused;

/// The one script that is in the pages themselves, since it must run when no other file has come.
const RETRY: &str = "retry.js";
const RETRY_TAG: &str = "<script></script>";

/// Nothing else inline runs, nothing comes from elsewhere, no text can become markup, and no other site can frame it.
static POLICY: LazyLock<String> = LazyLock::new(|| {
    format!(
        "default-src 'none'; script-src 'self' 'sha256-{}'; style-src 'self'; img-src 'self'; connect-src 'self'; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
        BASE64_STANDARD.encode(Sha256::digest(text_of(RETRY)))
    )
});

const HTML: &str = "text/html; charset=utf-8";

#[derive(rust_embed::Embed)]
#[folder = "web"]
struct Files;

/// A browser hashes a script with plain line ends, whatever a checkout has made of them.
pub(super) fn text_of(name: &str) -> String {
    Files::get(name).map(|file| String::from_utf8_lossy(&file.data).replace('\r', "")).unwrap_or_default()
}

/// Whether a request is a browser's, for something to show.
pub(super) fn is_wanted(request: &HeaderMap) -> bool {
    request
        .get(header::ACCEPT)
        .and_then(|accept| accept.to_str().ok())
        .is_some_and(|accept| accept.contains("text/html"))
}

/// The answer while there is no room for another connection. A browser gets a page that tries again.
pub(crate) fn busy(request: &HeaderMap, refusal: Refusal) -> Response {
    match is_wanted(request) {
        true => {
            (StatusCode::SERVICE_UNAVAILABLE, serve("busy.html", HTML, &HeaderMap::new())).into_response()
        }
        false => Refused(refusal).into_response(),
    }
}

/// The list of boards.
pub(crate) fn lobby(request: &HeaderMap) -> Response {
    serve("lobby.html", HTML, request)
}

/// The page of any board.
pub(crate) fn board(request: &HeaderMap) -> Response {
    serve("board.html", HTML, request)
}

/// The files that the pages load. They use relative addresses, so a proxy may add a path in front.
pub(crate) fn assets<S: Clone + Send + Sync + 'static>() -> Router<S> {
    Files::iter().fold(Router::new(), |router, name| {
        let content_type = match name.rsplit('.').next() {
            Some("css") => "text/css; charset=utf-8",
            Some("js") => "text/javascript; charset=utf-8",
            Some("svg") => "image/svg+xml",
            // The pages have addresses of their own, and `types.d.ts` is only for type checks.
            _ => return router,
        };
        let path = format!("/web/{name}");
        router.route(&path, get(async move |request: HeaderMap| serve(&name, content_type, &request)))
    })
}

fn serve(name: &str, content_type: &str, request: &HeaderMap) -> Response {
    let Some(file) = Files::get(name) else { return StatusCode::NOT_FOUND.into_response() };
    let (mut body, mut hash) = (file.data, file.metadata.sha256_hash());
    if content_type == HTML {
        let page = String::from_utf8_lossy(&body)
            .replace(RETRY_TAG, &format!("<script>{}</script>", text_of(RETRY)));
        (hash, body) = (Sha256::digest(&page).into(), page.into_bytes().into());
    }
    let etag = format!("\"{}\"", BASE64_STANDARD.encode(&hash[..12]));
    let headers = [
        (header::CONTENT_TYPE, content_type),
        (header::CONTENT_SECURITY_POLICY, &POLICY),
        // A link may hold a token.
        (header::REFERRER_POLICY, "no-referrer"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-cache"),
        (header::ETAG, &etag),
        // A board's address also gives JSON.
        (header::VARY, "Accept"),
    ];
    // It may come in a list, or marked as weak by a proxy that compresses.
    let mut cached = request.get_all(header::IF_NONE_MATCH).iter().filter_map(|tags| tags.to_str().ok());
    if cached.any(|tags| tags.contains(&etag)) {
        (StatusCode::NOT_MODIFIED, headers).into_response()
    } else {
        (headers, body).into_response()
    }
}
