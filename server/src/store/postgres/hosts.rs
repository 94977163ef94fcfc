//! What `--database` and libpq's environment variables come to: the hosts to try, and how to use TLS with each.

use std::error::Error as _;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use tokio_postgres::config::SslMode;
use tokio_postgres::{Config, Error};

use crate::store::address::{Address, AddressError, decode};
use crate::store::tls::{Check, client_config};

const FLAG: &str = "--database";
const EXAMPLE: &str = "postgres://user:password@host/database";
const USUAL_HOST: &str = if cfg!(unix) { "/var/run/postgresql" } else { "localhost" };

/// Looks up an environment variable.
pub(super) type Environment<'a> = &'a dyn Fn(&str) -> Option<String>;

pub(super) struct Host {
    pub config: Config,
    /// To be tried in this order.
    pub ssl_modes: &'static [SslMode],
    pub tls: rustls::ClientConfig,
    /// With no secret in it.
    pub place: String,
}

/// One URL for each host. That takes care of the forms that only libpq has: a list of hosts, a host in the query, and none.
fn split(text: &str, environment: Environment<'_>) -> Option<Vec<String>> {
    let (scheme, rest) = text.trim().split_once("://")?;
    let (authority, rest) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
    let (login, listed) = authority.split_at(authority.rfind('@').map_or(0, |at| at + 1));
    let (path, query) = Some(rest)
        .filter(|rest| !rest.contains('@'))
        .map(|rest| rest.split_once('?').unwrap_or((rest, "")))?;
    let mut options = Vec::from_iter(query.split('&'));
    let mut take = |name: &str| {
        options
            .extract_if(.., |option| option.starts_with(name))
            .last()
            .map(|option| decode(&option[name.len()..]))
    };

    let with_port =
        |host| str::rsplit_once(host, ':').filter(|(_, port)| !port.contains(']')).unwrap_or((host, ""));
    let (names, numbers): (Vec<_>, Vec<_>) = listed.split(',').map(with_port).unzip();
    let given = |list: Vec<&str>| Some(decode(&list.join(","))).filter(|list| list.contains(|it| it != ','));
    let hosts = take("host=").or(given(names)).or_else(|| environment("PGHOST")).unwrap_or(USUAL_HOST.into());
    let ports = take("port=").or(given(numbers)).or_else(|| environment("PGPORT")).unwrap_or_default();
    let query = options.join("&");
    let url_of = |(host, port): (&str, &str)| {
        let host = match host.trim_matches(['[', ']']) {
            socket if socket.starts_with('/') => utf8_percent_encode(socket, NON_ALPHANUMERIC).to_string(),
            ipv6 if ipv6.contains(':') => format!("[{ipv6}]"),
            name => name.into(),
        };
        format!("{scheme}://{login}{host}:{port}{path}?{query}")
    };
    Some(hosts.split(',').zip(ports.split(',').cycle()).map(url_of).collect())
}

impl Host {
    pub(super) fn all_of(url: &str, environment: Environment<'_>) -> Result<Vec<Self>, AddressError> {
        let urls = split(url, environment).ok_or(AddressError::NotUrl { flag: FLAG, example: EXAMPLE })?;
        urls.iter().map(|url| Self::of(url, environment)).collect()
    }

    fn of(url: &str, environment: Environment<'_>) -> Result<Self, AddressError> {
        let address = Address::parse(url, ["postgres", "postgresql"], FLAG, EXAMPLE)?;
        let mut config: Config = address.url.as_str().parse().map_err(|error: Error| {
            let cause = error.source().map(ToString::to_string).unwrap_or_default();
            AddressError::Unusable(format!("{FLAG}: {cause}"))
        })?;
        let unless = |is_given: bool, name| environment(name).filter(|_| !is_given);
        if let Some(user) = unless(config.get_user().is_some(), "PGUSER") {
            config.user(user);
        }
        if let Some(password) = unless(config.get_password().is_some(), "PGPASSWORD") {
            config.password(password);
        }
        if let Some(name) = unless(config.get_dbname().is_some(), "PGDATABASE") {
            config.dbname(name);
        }

        let roots = address.root_certificates.clone().or_else(|| environment("PGSSLROOTCERT"));
        let usual = if roots.is_some() { "verify-full" } else { "prefer" };
        let mode = address.ssl_mode.clone().or_else(|| environment("PGSSLMODE"));
        let (ssl_modes, check): (&[_], _) = match (mode.as_deref().unwrap_or(usual), roots.as_deref()) {
            ("disable", _) => (&[SslMode::Disable], Check::Nothing),
            ("allow", _) => (&[SslMode::Disable, SslMode::Require], Check::Nothing),
            ("prefer", _) => (&[SslMode::Prefer, SslMode::Disable], Check::Nothing),
            // Anyone can get some certificate that the system trusts, so with its roots the name always counts.
            ("verify-ca", Some(roots)) if roots != "system" => (&[SslMode::Require], Check::Issuer { roots }),
            ("require" | "verify-ca" | "verify-full", roots) => {
                (&[SslMode::Require], Check::IssuerAndName { roots })
            }
            _ => {
                let modes = "disable, allow, prefer, require, verify-ca or verify-full";
                return Err(AddressError::Unusable(format!("{FLAG}: sslmode must be {modes}")));
            }
        };
        let is_socket = address.url.host_str().is_some_and(|host| host.starts_with("%2F"));
        let ssl_modes = if is_socket { &[SslMode::Disable] } else { ssl_modes };
        Ok(Self { config, ssl_modes, tls: client_config(check)?, place: address.for_log() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_of_libpqs_forms_gives_its_hosts() {
        let environment = |name: &str| (name == "PGPORT").then(|| "7".into());
        for (url, expected) in [
            ("postgres://u:p,@q@a/db", "a:7/db"),
            ("postgresql://a:1,[::1]:2,c/db?connect_timeout=9", "a:1/db [::1]:2/db c/db"),
            ("postgres://[::1]", "[::1]:7"),
            ("postgres://u@/db?host=/run/my%20pg&port=5", "%2Frun%2Fmy%20pg:5/db"),
            ("postgres://localhost:5/db?host=%2Ftmp", "%2Ftmp:5/db"),
            ("postgres://%2Ftmp/db", "%2Ftmp:7/db"),
            ("postgres:///db?host=a,::1&port=1,2", "a:1/db [::1]:2/db"),
        ] {
            let hosts = Host::all_of(url, &environment).unwrap();
            let places =
                Vec::from_iter(hosts.iter().filter_map(|host| Some(host.place.split_once("://")?.1)));
            assert_eq!(places.join(" "), expected);
        }
    }
}
