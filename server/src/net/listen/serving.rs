//! One HTTP connection, from its first request until it closes, gives way or becomes a WebSocket.

use std::convert::Infallible;
use std::future::ready;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::http::{Request, StatusCode};
use axum::{Extension, Router};
use futures_util::{FutureExt, TryFutureExt};
use hyper::body::Incoming;
use hyper::server::conn::http1::Builder;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use lifeboard_engine::pattern;
use lifeboard_protocol::Refusal;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::sync::watch;
use tokio::time::timeout;
use tower_layer::Layer;

use crate::net::http::page;
use crate::net::limits::seats::Seat;
use crate::net::state::ServerState;

/// How long a connection has to begin its first request, before it counts as idle.
const FIRST_REQUEST_TIME: Duration = Duration::from_secs(1);
const MAX_HEADER_BYTES: usize = 64 << 10;
/// The rest of a refused body is read until it has paused for this long.
const DRAIN_PAUSE: Duration = Duration::from_secs(2);

pub(super) async fn turn_away(stream: TcpStream, refusal: Refusal) {
    let answer = service_fn(|request: Request<Incoming>| {
        ready(Ok::<_, Infallible>(page::busy(request.headers(), refusal.clone())))
    });
    let mut http = Builder::new();
    let connection =
        http.keep_alive(false).max_buf_size(MAX_HEADER_BYTES).serve_connection(TokioIo::new(stream), answer);
    if let Ok(parts) = connection.without_shutdown().await {
        let mut stream = parts.io.into_inner();
        drop(stream.shutdown().await);
        drain(stream).await;
    }
}

/// Ends when another connection wants the seat of one that is between requests.
async fn giving_way(seat: &Seat, mut is_busy: watch::Receiver<bool>) {
    drop(timeout(FIRST_REQUEST_TIME, is_busy.changed()).await);
    loop {
        let is_idle = !*is_busy.borrow_and_update();
        tokio::select! {
            biased;
            Ok(()) = is_busy.changed() => {}
            () = seat.wanted(), if is_idle => return,
            else => return std::future::pending().await,
        }
    }
}

pub(super) async fn serve(stream: TcpStream, seat: Arc<Seat>, router: Router, server: &ServerState) {
    drop(stream.set_nodelay(true));
    // Frames that wait in the kernel cannot be skipped, so a slow reader would fall ever further behind.
    #[cfg(target_os = "linux")]
    drop(socket2::SockRef::from(&stream).set_tcp_notsent_lowat(32 << 10));
    // hyper has no timeout for a response that is never read.
    #[cfg(target_os = "linux")]
    drop(socket2::SockRef::from(&stream).set_tcp_user_timeout(Some(server.stall_timeout())));
    let (routes, (busy, is_busy)) =
        (TowerToHyperService::new(Extension(Arc::clone(&seat)).layer(router)), watch::channel(false));
    let service = service_fn(move |request: Request<Incoming>| {
        busy.send_replace(true);
        let busy = busy.clone();
        routes.call(request).inspect_ok(move |response| {
            busy.send_replace(response.status() == StatusCode::SWITCHING_PROTOCOLS);
        })
    });
    let mut http = Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(server.timeout()).max_buf_size(MAX_HEADER_BYTES);
    // A client may shut its half of the socket once it has sent its request.
    http.half_close(true);
    let hang_up = hang_up_of(&stream).then(async |probe| {
        if probe.is_err() {
            std::future::pending().await
        }
    });
    let mut connection = http.serve_connection(TokioIo::new(stream), service).with_upgrades();
    let (mut gives_way, mut has_given_way) = (Box::pin(giving_way(&seat, is_busy)), false);
    tokio::pin!(hang_up);
    let ending = loop {
        tokio::select! {
            biased;
            ending = &mut connection => break ending,
            () = seat.way_in.closed() => return,
            () = &mut hang_up => return,
            // An answer that is still on its way is sent first.
            () = &mut gives_way, if !has_given_way => std::pin::Pin::new(&mut connection).graceful_shutdown(),
        }
        has_given_way = true;
    };
    if let Some(parts) = connection.into_parts().filter(|_| ending.is_ok() && !has_given_way) {
        drop(timeout(server.stall_timeout(), drain(parts.io.into_inner())).await);
    }
}

/// Ends when the peer has wholly gone, so that the work on its question is dropped. That looks like a half-close until
/// its system, a minute or so later, refuses a keepalive probe.
#[cfg(target_os = "linux")]
fn hang_up_of(stream: &TcpStream) -> impl Future<Output = io::Result<()>> + use<> {
    const PROBE_INTERVAL: Duration = Duration::from_secs(5);
    let copy = socket2::SockRef::from(stream).try_clone();
    async move {
        tokio::time::sleep(PROBE_INTERVAL).await;
        let copy = copy?;
        copy.set_tcp_keepalive(
            &socket2::TcpKeepalive::new().with_time(PROBE_INTERVAL).with_interval(PROBE_INTERVAL),
        )?;
        TcpStream::from_std(copy.into())?.ready(tokio::io::Interest::ERROR).await.map(drop)
    }
}

#[cfg(not(target_os = "linux"))]
fn hang_up_of(_: &TcpStream) -> std::future::Pending<io::Result<()>> {
    std::future::pending()
}

/// Closing with a refused body unread would reset the connection, and its sender would never see why.
async fn drain(mut stream: TcpStream) {
    let (mut buffer, mut left) = (vec![0; 64 << 10], 2 * pattern::MAX_BYTES);
    while let Ok(Ok(read @ 1..)) = timeout(DRAIN_PAUSE, stream.read(&mut buffer)).await
        && read < left
    {
        left -= read;
    }
}
