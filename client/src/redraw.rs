//! The window draws only when something has happened. This is how anything asks it to.

use std::sync::Arc;
use std::time::Duration;

/// Asks for a frame, from any thread. A frame forgets earlier requests, so a timer asks again in each one.
#[derive(Clone)]
pub(crate) struct Redraw(Arc<dyn Fn(Duration) + Send + Sync>);

impl Redraw {
    pub(crate) fn new(ask: impl Fn(Duration) + Send + Sync + 'static) -> Self {
        Self(Arc::new(ask))
    }

    pub(crate) fn now(&self) {
        self.after(Duration::ZERO);
    }

    pub(crate) fn after(&self, delay: Duration) {
        (self.0)(delay);
    }
}
