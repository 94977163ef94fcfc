//! The crowd's peer: axum broadcasting fixed messages 30 times a second, with its buffers tuned, and nothing else.

use std::time::Duration;

use axum::extract::WebSocketUpgrade;
use axum::extract::ws::{Message, WebSocket};
use axum::serve::ListenerExt;
use tokio::sync::watch;

/// Makes the benchmark program be this server instead.
pub const ARGUMENT: &str = "bare-broadcast";

const LIFETIME: Duration = Duration::from_secs(120);

pub fn serve(message_bytes: usize) {
    let payload = axum::body::Bytes::from(vec![0; message_bytes]);
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let (tick, ticks) = watch::channel(());
        let upgrade = async move |upgrade: WebSocketUpgrade| {
            let mut ticks = ticks.clone();
            upgrade.read_buffer_size(1_024).write_buffer_size(0).on_upgrade(
                async move |mut socket: WebSocket| {
                    while ticks.changed().await.is_ok()
                        && socket.send(Message::Binary(payload.clone())).await.is_ok()
                    {}
                },
            )
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        println!("{}", listener.local_addr().unwrap());
        let listener = listener.tap_io(|stream| stream.set_nodelay(true).unwrap());
        tokio::spawn(
            axum::serve(listener, axum::Router::new().route("/ws", axum::routing::get(upgrade)))
                .into_future(),
        );
        let broadcast = tokio::spawn(async move {
            let mut interval = tokio::time::interval(Duration::from_secs(1) / 30);
            interval.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Skip);
            loop {
                interval.tick().await;
                tick.send_replace(());
            }
        });
        drop(tokio::time::timeout(LIFETIME, broadcast).await);
    });
}
