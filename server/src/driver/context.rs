//! What every board of a server shares.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use tokio::runtime::Handle;

use crate::game::BoardLimits;
use crate::room::CpuShare;
use crate::store::Store;

pub(crate) struct Context {
    pub limits: BoardLimits,
    pub unload_after: Duration,
    /// `None` on a server that keeps nothing.
    pub store: Option<Arc<dyn Store>>,
    pub cpu_share: Arc<CpuShare>,
    /// It runs the connections, and the jobs that edit.
    pub network: Handle,
    /// Its threads let all others go first.
    pub lookers: Handle,
}

pub(crate) fn since_1970() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}
