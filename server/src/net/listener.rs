//! Accepting connections, within the limits.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::Arc;
use std::time::Duration;

use axum::{Extension, Router};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use parking_lot::Mutex;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Semaphore, watch};
use tower_layer::Layer;

use super::App;
use crate::Limits;
use crate::refuse::Refusable;

/// How many refused connections are told why at once. More are just closed.
const MAX_REFUSALS_AT_ONCE: usize = 64;
const MAX_HEADER_BYTES: usize = 64 << 10;

/// Counts connections, in all and by address.
pub(crate) struct Seats {
    limits: (usize, usize),
    taken: Arc<Mutex<(usize, HashMap<IpAddr, usize>)>>,
    /// How many of them are WebSockets.
    pub(super) sockets: watch::Sender<usize>,
}

/// One connection's place, given back when it is dropped.
pub(super) struct Seat {
    taken: Arc<Mutex<(usize, HashMap<IpAddr, usize>)>>,
    address: Option<IpAddr>,
}

impl Seats {
    pub(super) fn new(limits: &Limits) -> Self {
        Self {
            limits: (limits.max_connections, limits.max_per_address),
            taken: Arc::default(),
            sockets: watch::Sender::new(0),
        }
    }

    fn take(&self, peer: IpAddr) -> Refusable<Seat> {
        let address = match peer.to_canonical() {
            peer if peer.is_loopback() => None,
            // One household has a whole /64.
            IpAddr::V6(peer) => Some(Ipv6Addr::from_bits(peer.to_bits() & !u128::from(u64::MAX)).into()),
            peer => Some(peer),
        };
        let ((in_all, per_address), (total, by_address)) = (self.limits, &mut *self.taken.lock());
        if *total >= in_all {
            return Err(refusal!(Busy, "this server has its limit of {in_all} connections"));
        }
        if let Some(count) = address.map(|address| by_address.entry(address).or_default()) {
            if *count >= per_address {
                return Err(refusal!(Busy, "this server allows {per_address} connections from one address"));
            }
            *count += 1;
        }
        *total += 1;
        Ok(Seat { taken: Arc::clone(&self.taken), address })
    }

    pub(crate) async fn sockets_closed(&self) {
        drop(self.sockets.subscribe().wait_for(|open| *open == 0).await);
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        let (total, by_address) = &mut *self.taken.lock();
        *total -= 1;
        if let Some(address) = self.address {
            by_address.entry(address).and_modify(|count| *count -= 1);
            if by_address.get(&address) == Some(&0) {
                by_address.remove(&address);
            }
        }
    }
}

pub(crate) async fn accept_all(listener: TcpListener, app: Arc<App>, router: Router) {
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
        match app.seats.take(peer.ip()) {
            Ok(seat) => drop(tokio::spawn(serve(stream, seat, router.clone(), app.timeout()))),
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

async fn serve(stream: TcpStream, seat: Seat, router: Router, timeout: Duration) {
    drop(stream.set_nodelay(true));
    // Frames that wait in the kernel cannot be skipped, so a slow reader would fall ever further behind.
    #[cfg(target_os = "linux")]
    drop(socket2::SockRef::from(&stream).set_tcp_notsent_lowat(128 << 10));
    // hyper has no timeout for a response that is never read.
    #[cfg(target_os = "linux")]
    drop(
        socket2::SockRef::from(&stream)
            .set_tcp_user_timeout(Some(timeout * super::writer::MAX_STALLED_TIMEOUTS)),
    );
    let service = TowerToHyperService::new(Extension(Arc::new(seat)).layer(router));
    let mut http = hyper::server::conn::http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(timeout).max_buf_size(MAX_HEADER_BYTES);
    drop(http.serve_connection(TokioIo::new(stream), service).with_upgrades().await);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_address_has_its_share_and_loopback_is_exempt() {
        let mut limits = crate::Config::default().limits;
        (limits.max_connections, limits.max_per_address) = (5, 1);
        let seats = Seats::new(&limits);
        let take = |address: &str| seats.take(address.parse().unwrap());
        let first = take("192.0.2.1").unwrap();
        assert!(take("::ffff:192.0.2.1").is_err());
        drop(first);
        let _held =
            ["192.0.2.1", "2001:db8::1", "127.0.0.1", "127.0.0.1"].map(|address| take(address).unwrap());
        assert!(take("2001:db8::2").is_err());
        let _last = take("::1").unwrap();
        assert!(take("127.0.0.1").is_err());
    }
}
