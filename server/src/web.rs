//! The page for browsers.

use axum::Router;
use axum::response::{Html, IntoResponse, Response};

/// Served for `/` and for every board's link.
pub(crate) fn page() -> Response {
    Html("<!doctype html><title>Lifeboard</title><p>This is a Lifeboard server.").into_response()
}

/// The files that the page loads.
pub(crate) fn assets<S: Clone + Send + Sync + 'static>() -> Router<S> {
    Router::new()
}
