//! Writing beside the board, not in its way. Whatever piles up during one commit goes into the next.

use std::sync::Arc;
use std::thread::JoinHandle;

use parking_lot::{Condvar, Mutex};

use super::{BoardFile, StoreError};
use crate::game::rows::Batch;

#[derive(Default)]
struct Queue {
    batch: Batch,
    /// The number of the last batch merged into `batch`.
    ticket: u64,
    closing: bool,
}

pub(crate) struct Writer {
    shared: Arc<(Mutex<Queue>, Condvar)>,
    thread: Option<JoinHandle<(u64, Option<StoreError>)>>,
}

impl Writer {
    /// `report` gets the ticket of each commit, or `None` if one failed: nothing more is written after that.
    pub(crate) fn start(
        mut file: BoardFile,
        report: impl Fn(Option<u64>) + Send + 'static,
    ) -> Result<Self, StoreError> {
        let shared = Arc::new((Mutex::new(Queue::default()), Condvar::new()));
        let theirs = Arc::clone(&shared);
        let mut stored = 0;
        let write_all = move || loop {
            let (queue, arrived) = &*theirs;
            let mut queue = queue.lock();
            arrived.wait_while(&mut queue, |queue| queue.batch.is_empty() && !queue.closing);
            let (batch, ticket) = (std::mem::take(&mut queue.batch), queue.ticket);
            drop(queue);
            if batch.is_empty() {
                return (stored, None);
            }
            if let Err(error) = file.write(&batch) {
                report(None);
                return (stored, Some(error));
            }
            stored = ticket;
            report(Some(ticket));
        };
        let thread = std::thread::Builder::new().name("writer".into()).spawn(write_all);
        Ok(Self { shared, thread: Some(thread.map_err(|error| StoreError::Unavailable(error.to_string()))?) })
    }

    /// Tickets must rise.
    pub(crate) fn submit(&self, batch: Batch, ticket: u64) {
        let mut queue = self.shared.0.lock();
        queue.batch.merge(batch);
        queue.ticket = ticket;
        self.shared.1.notify_one();
    }

    /// How many bytes are waiting for the next commit.
    pub(crate) fn backlog(&self) -> usize {
        self.shared.0.lock().batch.bytes
    }

    /// Waits for all that was submitted, and closes the file. Returns the last ticket stored, and any failure.
    pub(crate) fn finish(&mut self) -> (u64, Option<StoreError>) {
        self.shared.0.lock().closing = true;
        self.shared.1.notify_one();
        let stopped = |_| (0, Some(StoreError::Unavailable("the writer stopped unexpectedly".into())));
        self.thread.take().map_or((0, None), |thread| thread.join().unwrap_or_else(stopped))
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        drop(self.finish());
    }
}
