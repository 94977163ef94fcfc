//! The addresses of PostgreSQL and NATS. They hold passwords, so none is ever shown whole, not even in an error.

use percent_encoding::percent_decode_str;
use url::{Position, Url};

#[derive(Debug, thiserror::Error)]
pub(crate) enum AddressError {
    #[error("{flag} is not a URL such as {example}; in a password, write signs such as / @ # as %2F %40 %23")]
    NotUrl { flag: &'static str, example: &'static str },
    #[error("{0}")]
    Unusable(String),
}

pub(super) fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

/// A URL, and the options that were taken out of its query.
pub(crate) struct Address {
    pub url: Url,
    pub ssl_mode: Option<String>,
    pub root_certificates: Option<String>,
}

impl Address {
    pub(crate) fn parse(
        text: &str,
        schemes: [&str; 2],
        flag: &'static str,
        example: &'static str,
    ) -> Result<Self, AddressError> {
        // An `@` further on means that a password has ended the URL's first part, and some of it now passes for the host.
        let is_sound = |url: &Url| {
            schemes.contains(&url.scheme())
                && url.fragment().is_none()
                && !url[Position::BeforePath..].contains('@')
        };
        let mut url =
            Url::parse(text.trim()).ok().filter(is_sound).ok_or(AddressError::NotUrl { flag, example })?;
        let option =
            |wanted: &str| url.query_pairs().find(|(name, _)| name == wanted).map(|(_, value)| value.into());
        let (ssl_mode, root_certificates) = (option("sslmode"), option("sslrootcert"));
        let is_ours = |pair: &&str| pair.starts_with("sslmode=") || pair.starts_with("sslrootcert=");
        let rest = url
            .query()
            .unwrap_or_default()
            .split('&')
            .filter(|pair| !is_ours(pair))
            .collect::<Vec<_>>()
            .join("&");
        url.set_query(Some(rest.as_str()).filter(|rest| !rest.is_empty()));
        Ok(Self { url, ssl_mode, root_certificates })
    }

    /// Takes the user's name and the password out of the URL.
    pub(crate) fn take_login(&mut self) -> (String, Option<String>) {
        let login = (decode(self.url.username()), self.url.password().map(decode));
        // These fail only for a URL with no host, which has no login either.
        let _ = self.url.set_password(None);
        let _ = self.url.set_username("");
        login
    }

    /// Without the login and the query.
    pub(crate) fn for_log(&self) -> String {
        let port = self.url.port().map(|port| format!(":{port}")).unwrap_or_default();
        format!(
            "{}://{}{port}{}",
            self.url.scheme(),
            self.url.host_str().unwrap_or_default(),
            self.url.path()
        )
    }
}
