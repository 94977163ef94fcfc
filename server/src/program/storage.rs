//! Opening a server's boards, wherever its settings say that they are kept.

use std::sync::Arc;

use tokio::runtime::Runtime;

use crate::access::new_secret;
use crate::config::Config;
use crate::driver::{Boards, Context, Service};
use crate::store::{Folder, Store, StoreError};

#[cfg(not(feature = "cluster"))]
pub(crate) const NOT_BUILT_IN: &str =
    "this program was built without --database and --nats: build it with --features cluster";

pub(crate) struct Storage {
    pub boards: Arc<Boards>,
    pub admin_token: String,
    /// With a database: the service, and the threads that must run until the boards have stopped.
    pub service: Option<(Arc<dyn Service>, Runtime)>,
}

impl Storage {
    /// `context` is given its store.
    pub(crate) fn open(config: &Config, mut context: Context) -> Result<Self, StoreError> {
        if let Some(database) = &config.database {
            return Self::join(database, config, context);
        }
        let no_home = || {
            StoreError::Unavailable("there is no data folder for this user: give --data or --memory".into())
        };
        let folder =
            (!config.memory).then(|| Folder::lock(&config.data_folder().ok_or_else(no_home)?)).transpose()?;
        let stored_token = || folder.as_ref().map_or_else(|| Ok(new_secret()), Folder::admin_token);
        let admin_token = config.admin_token.clone().map_or_else(stored_token, Ok)?;
        context.store =
            folder.map(|folder| Arc::new(folder.with_logs_of(config.limits.log_bytes())) as Arc<dyn Store>);
        Ok(Self { boards: Arc::new(Boards::open(context)?), admin_token, service: None })
    }

    #[cfg(feature = "cluster")]
    fn join(database: &str, config: &Config, context: Context) -> Result<Self, StoreError> {
        let joined = crate::cluster::join(database, config.nats.as_deref(), context);
        let joined = joined.map_err(|error| StoreError::Unavailable(error.to_string()))?;
        let admin_token = config.admin_token.clone().unwrap_or(joined.admin_token);
        Ok(Self { boards: joined.boards, admin_token, service: Some((joined.service, joined.runtime)) })
    }

    #[cfg(not(feature = "cluster"))]
    fn join(_: &str, _: &Config, _: Context) -> Result<Self, StoreError> {
        Err(StoreError::Unavailable(NOT_BUILT_IN.into()))
    }
}
