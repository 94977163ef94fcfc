//! Ctrl-C and SIGTERM end the program in good order, so that a hosted board is saved.

use std::io;

/// Starts listening at once, and returns what blocks until a signal has come.
pub(crate) fn listen() -> io::Result<impl FnOnce() + Send> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    let mut streams = runtime.block_on(async {
        #[cfg(unix)]
        {
            use tokio::signal::unix::{SignalKind, signal};
            io::Result::Ok([signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?])
        }
        #[cfg(not(unix))]
        io::Result::Ok([tokio::signal::windows::ctrl_c()?])
    })?;
    Ok(move || {
        let signals = streams.iter_mut().map(|stream| Box::pin(stream.recv()));
        runtime.block_on(futures_util::future::select_all(signals));
    })
}
