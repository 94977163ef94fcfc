//! Accepting connections, within the limits.

use std::sync::Arc;
use std::time::Duration;

use axum::{Extension, Router};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tower_layer::Layer;

use super::seats::Seat;
use super::state::ServerState;

/// How many refused connections are told why at once. More are just closed.
const MAX_REFUSALS_AT_ONCE: usize = 64;
const MAX_HEADER_BYTES: usize = 64 << 10;

pub(crate) async fn accept_all(listener: TcpListener, server: Arc<ServerState>, router: Router) {
    let refusals = Arc::new(Semaphore::new(MAX_REFUSALS_AT_ONCE));
    loop {
        let (stream, peer) = match listener.accept().await {
            Ok(accepted) => accepted,
            Err(error) => {
                tracing::warn!("cannot accept a connection: {error}");
                tokio::time::sleep(Duration::from_millis(200)).await;
                continue;
            }
        };
        match server.seats.take(peer.ip()) {
            Ok(seat) => drop(tokio::spawn(serve(stream, seat, router.clone(), Arc::clone(&server)))),
            Err(refusal) => {
                if let Ok(permit) = Arc::clone(&refusals).try_acquire_owned() {
                    let body = serde_json::to_string(&refusal).unwrap_or_default();
                    tokio::spawn(async move {
                        drop(tokio::time::timeout(Duration::from_secs(2), turn_away(stream, &body)).await);
                        drop(permit);
                    });
                }
            }
        }
    }
}

async fn turn_away(mut stream: TcpStream, body: &str) -> std::io::Result<u64> {
    let head = "HTTP/1.1 503 Service Unavailable\r\nconnection: close\r\ncontent-type: application/json\r\ncontent-length:";
    stream.write_all(format!("{head} {}\r\n\r\n{body}", body.len()).as_bytes()).await?;
    stream.shutdown().await?;
    // Closing with the request unread would reset the connection, and the answer could be lost.
    tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
}

async fn serve(stream: TcpStream, seat: Seat, router: Router, server: Arc<ServerState>) {
    drop(stream.set_nodelay(true));
    // Frames that wait in the kernel cannot be skipped, so a slow reader would fall ever further behind.
    #[cfg(target_os = "linux")]
    drop(socket2::SockRef::from(&stream).set_tcp_notsent_lowat(128 << 10));
    // hyper has no timeout for a response that is never read.
    #[cfg(target_os = "linux")]
    drop(socket2::SockRef::from(&stream).set_tcp_user_timeout(Some(server.stall_timeout())));
    let service = TowerToHyperService::new(Extension(Arc::new(seat)).layer(router));
    let mut http = hyper::server::conn::http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(server.timeout()).max_buf_size(MAX_HEADER_BYTES);
    drop(http.serve_connection(TokioIo::new(stream), service).with_upgrades().await);
}
