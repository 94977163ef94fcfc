//! 200 clients joining, drawing, stalling and leaving: `cargo bench --bench measure -- soak [SECONDS]`.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use futures_util::{SinkExt, StreamExt};
use lifeboard_engine::Rng;
use lifeboard_protocol::{Event, Replica};
use lifeboard_tests::TestServer;
use serde_json::json;
use tokio::time::{sleep, timeout_at};
use tokio_tungstenite::tungstenite::Message;

use crate::load::{self, Socket};
use crate::process::resident_kib;
use crate::server::start_soup;

const CLIENTS: u64 = 200;
const READINGS: u32 = 10;

/// Visits the board again and again, as the same player, until `end`. Returns the last visit, and how many there were.
async fn visitor(address: SocketAddr, number: u64, end: Instant) -> (Socket, Replica, usize) {
    let (mut rng, mut visits, mut key) = (Rng::new(number), 0, String::new());
    loop {
        let query = [
            "encoding=packed",
            "encoding=packed&owners=true&presence=true",
            "encoding=packed&notes=true",
            "encoding=json",
        ];
        let query = format!("{}&key={key}", query[rng.below(4) as usize]);
        let (mut socket, mut replica) = (load::connect(address, &query).await, Replica::new());
        visits += 1;
        while !rng.chance(0.1) {
            let until = end.min(Instant::now() + Duration::from_millis(rng.below(4_000)));
            if rng.chance(0.25) {
                sleep(
                    Duration::from_millis(rng.below(15_000))
                        .min(end.saturating_duration_since(Instant::now())),
                )
                .await;
            } else {
                socket.send(load::stroke(&mut rng, 0)).await.unwrap();
                while let Ok(message) = timeout_at(until.into(), socket.next()).await {
                    load::apply(&mut replica, &message.expect("a client was dropped").unwrap());
                }
            }
            if Instant::now() >= end {
                return (socket, replica, visits);
            }
        }
        replica.you().into_iter().for_each(|you| key.clone_from(&you.key));
    }
}

async fn catch_up(socket: &mut Socket, replica: &mut Replica) {
    socket.send(Message::text(r#"{"type":"sync","id":"last"}"#)).await.unwrap();
    while !matches!(load::apply(replica, &socket.next().await.unwrap().unwrap()), Some(Event::Ack(ack)) if ack.id == "last".into())
    {
    }
}

/// History is kept small, so that it reaches its limit early and any later growth is a leak.
pub fn run(seconds: u64) {
    let server = TestServer::start_stored(&["--speed", "20", "--history-mib", "2"]);
    start_soup(&mut server.join(), 256);
    server.join().ok(json!({"type": "resume"}));
    let length = Duration::from_secs(seconds);
    load::run(async {
        let end = Instant::now() + length;
        let visitors: Vec<_> = (0..CLIENTS)
            .map(|number| tokio::task::spawn_local(visitor(server.address, number, end)))
            .collect();
        let mut memory = Vec::new();
        for _ in 0..READINGS {
            sleep(length / READINGS).await;
            memory.push(resident_kib(server.pid()).round() / 1_024.0);
        }
        let mut visitors = futures_util::future::try_join_all(visitors).await.unwrap();
        for (socket, replica, _) in &mut visitors {
            catch_up(socket, replica).await;
        }
        server.join().ok(json!({"type": "pause"}));
        let truth = server.join().cells();
        for (socket, replica, _) in &mut visitors {
            catch_up(socket, replica).await;
            assert!(replica.board().cells() == truth, "a replica is wrong");
        }
        let visits: usize = visitors.iter().map(|(.., visits)| visits).sum();
        println!(
            "{seconds} s, {visits} visits, {CLIENTS} replicas right. The server's MiB, at each tenth of the time: {memory:.1?}"
        );
    });
}
