//! Finding, hosting and calling servers. A board's socket is the session's.

mod addresses;
mod api;
mod hosting;
mod link;
mod nearby;

pub(crate) use addresses::{NetworkAddress, network_addresses};
pub(crate) use api::{Api, ApiError, area_query, explain, install_tls};
pub(crate) use hosting::{Hosting, HostingError, LocalServer, PublicServer};
pub(crate) use link::{BoardLink, LinkError, Place};
pub(crate) use nearby::Search;
