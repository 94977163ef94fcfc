//! A bad connection: a proxy on loopback that stalls, cuts and throttles.

use std::io::{Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Condvar, Mutex, mpsc};
use std::time::{Duration, Instant};

const CHUNK_BYTES: usize = 1_400;
/// Like a bad router, it queues far more than it can soon send.
const MAX_QUEUED_CHUNKS: usize = 16_384;

#[derive(Clone, Copy, PartialEq)]
enum Way {
    ToServer,
    ToClient,
}

#[derive(Default)]
struct State {
    stalled: Vec<Way>,
    /// Bytes a second, and the delay each way.
    throttle: Option<(f64, Duration)>,
    is_cut: bool,
    dropped_path: Option<&'static str>,
    is_stopped: bool,
    /// Counts the cuts, so that what was queued before one is never delivered.
    cuts: u32,
    sockets: Vec<TcpStream>,
    queued_for_client: usize,
    sent_to_client: usize,
}

type Shared = Arc<(Mutex<State>, Condvar)>;

/// It stops when it is dropped.
pub struct Proxy {
    pub address: SocketAddr,
    shared: Shared,
}

impl Proxy {
    pub fn to(server: SocketAddr) -> Self {
        let (listener, shared) = (TcpListener::bind("127.0.0.1:0").unwrap(), Shared::default());
        let proxy = Self { address: listener.local_addr().unwrap(), shared: shared.clone() };
        std::thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let mut state = shared.0.lock().unwrap();
                if state.is_stopped {
                    return;
                } else if !state.is_cut
                    && let Ok(server) = TcpStream::connect(server)
                {
                    relay(&client, &server, Way::ToServer, state.cuts, &shared);
                    relay(&server, &client, Way::ToClient, state.cuts, &shared);
                    state.sockets.extend([client, server]);
                }
            }
        });
        proxy
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.shared.0.lock().unwrap());
        self.shared.1.notify_all();
        result
    }

    /// Nothing passes, and nothing says so.
    pub fn stall(&self) {
        self.change(|state| state.stalled = vec![Way::ToServer, Way::ToClient]);
    }

    /// Commands arrive, and their answers do not.
    pub fn stall_answers(&self) {
        self.change(|state| state.stalled = vec![Way::ToClient]);
    }

    /// Closes every connection, loses what was on its way, and takes no new one.
    pub fn cut(&self) {
        self.change(|state| {
            state.is_cut = true;
            state.cuts += 1;
            for socket in state.sockets.drain(..) {
                drop(socket.shutdown(Shutdown::Both));
            }
        });
    }

    /// Closes each connection that asks for this path.
    pub fn drop_requests_for(&self, path: Option<&'static str>) {
        self.change(|state| state.dropped_path = path);
    }

    /// Ends a stall or a cut.
    pub fn mend(&self) {
        self.change(|state| (state.is_cut, state.stalled) = (false, Vec::new()));
    }

    pub fn throttle(&self, bits_a_second: f64, round_trip: Duration) {
        self.change(|state| state.throttle = Some((bits_a_second / 8.0, round_trip / 2)));
    }

    /// The bytes that the server has sent and the client has not had.
    pub fn queued_for_client(&self) -> usize {
        self.change(|state| state.queued_for_client)
    }

    pub fn sent_to_client(&self) -> usize {
        self.change(|state| state.sent_to_client)
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.cut();
        self.change(|state| state.is_stopped = true);
        // That wakes the thread that accepts.
        drop(TcpStream::connect(self.address));
    }
}

fn relay(from: &TcpStream, to: &TcpStream, way: Way, cuts: u32, shared: &Shared) {
    let [mut from, mut to] = [from, to].map(|socket| socket.try_clone().unwrap());
    to.set_nodelay(true).unwrap();
    let (queue, queued) = mpsc::sync_channel::<(Vec<u8>, Instant)>(MAX_QUEUED_CHUNKS);
    let (reading, writing) = (shared.clone(), shared.clone());
    let counted = move |bytes: usize| if way == Way::ToClient { bytes } else { 0 };
    std::thread::spawn(move || {
        let (mut chunk, mut link_free_at) = ([0; CHUNK_BYTES], Instant::now());
        while let Ok(length @ 1..) = from.read(&mut chunk) {
            let mut state = reading.0.lock().unwrap();
            if state
                .dropped_path
                .is_some_and(|path| chunk[..length].starts_with(format!("GET {path} ").as_bytes()))
            {
                return drop(from.shutdown(Shutdown::Both));
            }
            state.queued_for_client += counted(length);
            let (rate, delay) = state.throttle.unwrap_or((f64::INFINITY, Duration::ZERO));
            drop(state);
            link_free_at = link_free_at.max(Instant::now()) + Duration::from_secs_f64(length as f64 / rate);
            if queue.send((chunk[..length].into(), link_free_at + delay)).is_err() {
                return;
            }
        }
    });
    std::thread::spawn(move || {
        for (chunk, due) in queued {
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
            let is_held = |state: &mut State| state.stalled.contains(&way) && state.cuts == cuts;
            let mut state = writing.1.wait_while(writing.0.lock().unwrap(), is_held).unwrap();
            state.queued_for_client -= counted(chunk.len());
            state.sent_to_client += counted(chunk.len());
            let is_lost = state.cuts != cuts;
            drop(state);
            if is_lost || to.write_all(&chunk).is_err() {
                break;
            }
        }
        drop(to.shutdown(Shutdown::Write));
    });
}
