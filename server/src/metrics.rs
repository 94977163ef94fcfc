//! What each board counts, and the Prometheus page.

use std::fmt::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use crate::boards::Board;

#[derive(Default)]
pub(crate) struct Stats {
    players: AtomicU64,
    connections: AtomicU64,
    generations: AtomicU64,
    tick_nanoseconds: AtomicU64,
    memory: AtomicU64,
    commands: AtomicU64,
    received_bytes: AtomicU64,
    sent_bytes: AtomicU64,
    skipped_frames: AtomicU64,
    storage_errors: AtomicU64,
    storage_failing: AtomicU64,
}

impl Stats {
    pub(crate) fn players(&self) -> u32 {
        self.players.load(Relaxed) as u32
    }

    pub(crate) fn is_storage_failing(&self) -> bool {
        self.storage_failing.load(Relaxed) != 0
    }

    pub(crate) fn set_attendance(&self, players: usize, connections: usize) {
        self.players.store(players as u64, Relaxed);
        self.connections.store(connections as u64, Relaxed);
    }

    pub(crate) fn set_memory(&self, bytes: usize) {
        self.memory.store(bytes as u64, Relaxed);
    }

    pub(crate) fn set_storage_failing(&self, failing: bool) {
        self.storage_failing.store(failing.into(), Relaxed);
    }

    pub(crate) fn count_generations(&self, generations: u64, time: Duration) {
        self.generations.fetch_add(generations, Relaxed);
        self.tick_nanoseconds.fetch_add(time.as_nanos() as u64, Relaxed);
    }

    pub(crate) fn count_command(&self, bytes: usize) {
        self.commands.fetch_add(1, Relaxed);
        self.received_bytes.fetch_add(bytes as u64, Relaxed);
    }

    pub(crate) fn count_sent(&self, bytes: usize) {
        self.sent_bytes.fetch_add(bytes as u64, Relaxed);
    }

    pub(crate) fn count_skipped_frames(&self, frames: u64) {
        self.skipped_frames.fetch_add(frames, Relaxed);
    }

    pub(crate) fn count_storage_error(&self) {
        self.storage_errors.fetch_add(1, Relaxed);
    }
}

/// Every figure is per board, so that leaving a private board out leaves no trace of it.
pub(crate) fn page(boards: &[Arc<Board>]) -> String {
    type Reading = fn(&Board) -> f64;
    fn read(counter: &AtomicU64) -> f64 {
        counter.load(Relaxed) as f64
    }
    let metrics: [(&str, &str, Reading); 13] = [
        ("clients", "Open WebSocket connections.", |board| read(&board.stats.connections)),
        ("players", "Players who are connected.", |board| read(&board.stats.players)),
        ("loaded", "1 while the board is in memory.", |board| u8::from(board.is_loaded()).into()),
        ("cell_bytes", "Memory taken by the board's cells.", |board| read(&board.stats.memory)),
        ("generations_total", "Generations computed.", |board| read(&board.stats.generations)),
        ("tick_seconds_total", "Time spent computing generations.", |board| {
            read(&board.stats.tick_nanoseconds) / 1e9
        }),
        ("commands_total", "WebSocket messages received.", |board| read(&board.stats.commands)),
        ("received_bytes_total", "Bytes of WebSocket messages received.", |board| {
            read(&board.stats.received_bytes)
        }),
        ("sent_bytes_total", "Bytes sent over WebSockets.", |board| read(&board.stats.sent_bytes)),
        ("skipped_frames_total", "Frames that a slow reader was not sent.", |board| {
            read(&board.stats.skipped_frames)
        }),
        ("storage_errors_total", "Failures to read or write the board's file.", |board| {
            read(&board.stats.storage_errors)
        }),
        ("storage_failing", "1 while changes are refused for want of storage.", |board| {
            read(&board.stats.storage_failing)
        }),
        ("damaged", "1 if the board's file is damaged.", |board| u8::from(board.is_damaged()).into()),
    ];
    let mut page = format!(
        "# HELP lifeboard_boards Boards.\n# TYPE lifeboard_boards gauge\nlifeboard_boards {}\n",
        boards.len()
    );
    for (name, help, reading) in metrics {
        let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
        let _ = writeln!(page, "# HELP lifeboard_{name} {help}\n# TYPE lifeboard_{name} {kind}");
        for board in boards {
            let _ = writeln!(page, "lifeboard_{name}{{board=\"{}\"}} {}", board.name, reading(board));
        }
    }
    page
}
