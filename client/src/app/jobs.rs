//! Slow work (files, HTTP, the clipboard) runs on other threads, and its result is applied in a later frame.

use std::sync::mpsc;

use super::App;

const MAX_JOBS: usize = 32;

type Finish = Box<dyn FnOnce(&mut App) + Send>;

pub(super) struct Jobs {
    sender: mpsc::Sender<Finish>,
    finished: mpsc::Receiver<Finish>,
    running: usize,
}

impl Default for Jobs {
    fn default() -> Self {
        let (sender, finished) = mpsc::channel();
        Self { sender, finished, running: 0 }
    }
}

impl App {
    /// Runs `work` on a thread, then `finish` here.
    pub(crate) fn spawn<T: Send + 'static>(
        &mut self,
        work: impl FnOnce() -> T + Send + 'static,
        finish: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        if self.jobs.running >= MAX_JOBS {
            return self.toasts.problem("Too much is under way already. Try again in a moment.");
        }
        self.jobs.running += 1;
        let (sender, wake) = (self.jobs.sender.clone(), self.wake.clone());
        std::thread::spawn(move || {
            let result = work();
            // If the window has closed, nobody is waiting.
            let _ = sender.send(Box::new(move |app| finish(app, result)));
            wake.now();
        });
    }

    /// As [`App::spawn`], for work whose failure needs only to be shown.
    pub(crate) fn attempt<T: Send + 'static>(
        &mut self,
        work: impl FnOnce() -> Result<T, String> + Send + 'static,
        finish: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        self.spawn(work, |app, result| match result {
            Ok(value) => finish(app, value),
            Err(cause) => app.toasts.problem(cause),
        });
    }

    pub(super) fn finish_jobs(&mut self) {
        while let Ok(finish) = self.jobs.finished.try_recv() {
            self.jobs.running -= 1;
            finish(self);
        }
    }
}
