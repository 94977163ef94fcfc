//! Writing beside the board, not in its way. Whatever piles up during one commit goes into the next.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

use crate::refuse::Refusable;
use crate::room::{Input, Write};
use crate::store::{BoardStore, Store, StoreError};

/// The room bounds what waits here: past its backlog, it changes nothing more.
pub(crate) struct Writer {
    running: Option<(Sender<Write>, JoinHandle<()>)>,
}

impl Writer {
    /// Each commit, and each failure, is reported.
    pub(crate) fn start(
        store: Arc<dyn Store>,
        name: String,
        report: impl Fn(Input) + Send + 'static,
    ) -> Refusable<Self> {
        let (sender, writes) = channel();
        let thread = std::thread::Builder::new().name("writer".into());
        let thread = thread.spawn(move || write_all(&*store, &name, &writes, report));
        let thread =
            thread.map_err(|error| refusal!(Busy, "the server cannot load another board: {error}"))?;
        Ok(Self { running: Some((sender, thread)) })
    }

    /// Returns the report to hand in, if there is no longer a thread to write it.
    pub(crate) fn submit(&self, write: Write) -> Option<Input> {
        let is_taken = self.running.as_ref().is_some_and(|(sender, _)| sender.send(write).is_ok());
        (!is_taken).then(|| Input::WriteFailed("the writer has stopped".into()))
    }
}

impl Drop for Writer {
    /// Waits for all that was submitted, and closes the board's store.
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.running.take() {
            drop(sender);
            drop(thread.join());
        }
    }
}

fn write_all(store: &dyn Store, name: &str, writes: &Receiver<Write>, report: impl Fn(Input)) {
    let (mut board, mut has_failed) = (None, false);
    while let Ok(mut write) = writes.recv() {
        if has_failed && !write.follows_failure {
            continue;
        }
        for later in writes.try_iter() {
            write.batch.merge(later.batch);
            write.ticket = later.ticket;
        }
        // After a failure the board is opened afresh.
        let commit = |board: Option<Box<dyn BoardStore>>| -> Result<_, StoreError> {
            let mut board = board.map_or_else(|| store.open(name), Ok)?;
            board.write(&write.batch)?;
            Ok(board)
        };
        let outcome = match commit(board.take()) {
            Ok(opened) => {
                board = Some(opened);
                Input::Stored(write.ticket)
            }
            Err(error) => Input::WriteFailed(error.to_string()),
        };
        has_failed = board.is_none();
        report(outcome);
    }
}
