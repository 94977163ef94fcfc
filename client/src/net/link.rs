//! Where a board is: what a player types or pastes, and the addresses that follow from it.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::str::FromStr;

use lifeboard_protocol::{BadBoardName, DEFAULT_PORT, MAIN_BOARD, board_name};
use url::{Host, Url};

use super::addresses::network_addresses;

/// A board on a server. `Display` gives its link without the token, so that is safe to show and to store.
#[derive(Clone, PartialEq)]
pub(crate) struct BoardLink {
    /// `http` or `https`, with the path prefix of a proxy if there is one.
    server: Url,
    pub(crate) board: String,
    pub(crate) token: Option<String>,
    pub(crate) place: Option<Place>,
}

/// Where a link opens its board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Place {
    /// In the middle of the screen.
    pub(crate) cell: (i64, i64),
    /// Pixels a cell.
    pub(crate) zoom: Option<f64>,
}

impl Place {
    fn of(link: &Url) -> Result<Option<Self>, LinkError> {
        let [x, y, zoom] = ["x", "y", "zoom"].map(|name| parameter(link, name));
        if x.is_none() && y.is_none() && zoom.is_none() {
            return Ok(None);
        }
        let whole = |text: Option<String>| text.and_then(|text| text.parse().ok()).ok_or(LinkError::Place);
        let above_0 = |text: String| text.parse().ok().filter(|zoom: &f64| zoom.is_normal() && *zoom > 0.0);
        let zoom = zoom.map(|text| above_0(text).ok_or(LinkError::Place)).transpose()?;
        Ok(Some(Self { cell: (whole(x)?, whole(y)?), zoom }))
    }
}

fn parameter(link: &Url, wanted: &str) -> Option<String> {
    link.query_pairs().find(|(name, _)| name == wanted).map(|(_, value)| value.into())
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum LinkError {
    #[error("an address is a host, host:port, or a board's link ({0})")]
    Malformed(#[from] url::ParseError),
    #[error("a link starts with http://, https://, ws:// or wss://, not {0}://")]
    Scheme(String),
    #[error("a link's place is two whole numbers, x and y, and perhaps a zoom above 0")]
    Place,
    #[error(transparent)]
    BoardName(#[from] BadBoardName),
}

impl BoardLink {
    /// The board `main` of a server that listens on this machine.
    pub(crate) fn local(mut address: SocketAddr) -> Self {
        if address.ip().is_unspecified() {
            address.set_ip(match address.ip() {
                IpAddr::V4(_) => Ipv4Addr::LOCALHOST.into(),
                IpAddr::V6(_) => Ipv6Addr::LOCALHOST.into(),
            });
        }
        // Rebuilding it drops an IPv6 scope, which a URL cannot hold.
        let address = SocketAddr::new(address.ip(), address.port());
        let server = Url::parse(&format!("http://{address}")).expect("an IP address and a port make a URL");
        Self { server, board: MAIN_BOARD.into(), token: None, place: None }
    }

    /// The same, at this machine's likeliest address if the server listens on all of them.
    pub(crate) fn on_the_network(address: SocketAddr) -> Self {
        let likeliest =
            address.ip().is_unspecified().then(network_addresses).and_then(|all| Some(all.first()?.ip));
        Self::local(SocketAddr::new(likeliest.unwrap_or(address.ip()), address.port()))
    }

    /// Another board of the same server, with the same token.
    pub(crate) fn with_board(&self, name: &str) -> Result<Self, LinkError> {
        Ok(Self { board: board_name(name)?, place: None, ..self.clone() })
    }

    /// A board of the same server that is yet to be made. Its name is like the title, and unlike any other.
    pub(crate) fn for_new_board(&self, title: &str) -> Self {
        let words =
            title.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let mut stem = Vec::from_iter(words).join("-").to_ascii_lowercase();
        stem.truncate(24);
        let stem = Some(stem.trim_end_matches('-')).filter(|stem| !stem.is_empty()).unwrap_or("board");
        let unique = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), title) & 0xff_ffff;
        Self { board: format!("{stem}-{unique:06x}"), place: None, ..self.clone() }
    }

    pub(crate) fn without_token(&self) -> Self {
        Self { token: None, ..self.clone() }
    }

    /// Whether only this computer can follow it.
    pub(crate) fn is_loopback(&self) -> bool {
        match self.server.host() {
            Some(Host::Ipv4(ip)) => ip.is_loopback(),
            Some(Host::Ipv6(ip)) => ip.is_loopback(),
            other => other == Some(Host::Domain("localhost")),
        }
    }

    /// Whether both name one board, whatever their tokens.
    pub(crate) fn is_same_board(&self, other: &Self) -> bool {
        self.server == other.server && self.board == other.board
    }

    /// The server's address, in a form that parses back to it.
    pub(crate) fn server(&self) -> String {
        let full = self.server.as_str().trim_end_matches('/');
        let has_port = self.server.port().is_some();
        full.strip_prefix("http://").filter(|_| has_port).unwrap_or(full).into()
    }

    /// An HTTP route of the server, such as `["boards", name, "pattern"]`.
    pub(crate) fn route(&self, segments: &[&str]) -> Url {
        let mut url = self.server.clone();
        if let Ok(mut path) = url.path_segments_mut() {
            path.pop_if_empty().extend(segments);
        }
        url
    }

    /// The board's WebSocket, with the token and these other parameters.
    pub(crate) fn socket(&self, query: &[(&str, &str)]) -> String {
        let mut url = self.route(&["boards", &self.board, "ws"]);
        url.query_pairs_mut()
            .extend_pairs(query)
            .extend_pairs(self.token.iter().map(|token| ("token", token)));
        url.as_str().replacen("http", "ws", 1)
    }

    /// The link to pass on. It has the place, and gives its bearer what `token` grants.
    pub(crate) fn to_share(&self, token: Option<&str>) -> String {
        let mut url = self.route(&["boards", &self.board]);
        let mut query = Vec::from_iter(token.map(|token| ("token", token.to_owned())));
        if let Some(Place { cell: (x, y), zoom }) = self.place {
            query.extend([("x", x.to_string()), ("y", y.to_string())]);
            let in_three_figures = |zoom: f64| format!("{zoom:.2e}").parse().unwrap_or(zoom);
            query.extend(zoom.map(|zoom| ("zoom", in_three_figures(zoom).to_string())));
        }
        if !query.is_empty() {
            url.query_pairs_mut().extend_pairs(query);
        }
        url.into()
    }
}

impl FromStr for BoardLink {
    type Err = LinkError;

    fn from_str(text: &str) -> Result<Self, LinkError> {
        let text = text.trim().trim_matches(['<', '>', '"', '\'']);
        let mut server = match text.split_once("://") {
            Some((scheme, rest)) => match scheme.to_ascii_lowercase().as_str() {
                "http" | "ws" => Url::parse(&format!("http://{rest}"))?,
                "https" | "wss" => Url::parse(&format!("https://{rest}"))?,
                _ => return Err(LinkError::Scheme(scheme.chars().take(20).collect())),
            },
            None => without_scheme(text)?,
        };
        let (token, place) = (parameter(&server, "token"), Place::of(&server)?);
        let path = server.path().to_owned();
        let segments: Vec<&str> = path.split('/').filter(|segment| !segment.is_empty()).collect();
        let (prefix, board) = match segments.as_slice() {
            [prefix @ .., "boards", board, "ws"] | [prefix @ .., "boards", board] => (prefix, *board),
            [prefix @ .., "ws" | "boards"] | prefix => (prefix, MAIN_BOARD),
        };
        server.set_path(&prefix.join("/"));
        server.set_query(None);
        server.set_fragment(None);
        Ok(Self { server, board: board_name(board)?, token, place })
    }
}

/// `host` or `host:port`, perhaps with a path. Unlike in a link, a missing port is Lifeboard's own.
fn without_scheme(text: &str) -> Result<Url, url::ParseError> {
    let (host, path) = text.split_at(text.find(['/', '?']).unwrap_or(text.len()));
    let has_port = host.rsplit(']').next().is_some_and(|end| end.contains(':'));
    Url::parse(&match host.parse::<Ipv6Addr>() {
        Ok(_) => format!("http://[{host}]:{DEFAULT_PORT}{path}"),
        Err(_) if has_port => format!("http://{text}"),
        Err(_) => format!("http://{host}:{DEFAULT_PORT}{path}"),
    })
}

impl fmt::Display for BoardLink {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.route(&["boards", &self.board]).fmt(f)
    }
}

impl fmt::Debug for BoardLink {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_address_names_a_board() {
        for (text, link) in [
            ("example.org", "http://example.org:7878/boards/main"),
            (" Example.org:80\n", "http://example.org/boards/main"),
            ("10.0.0.2:9000/boards/art", "http://10.0.0.2:9000/boards/art"),
            ("example.org/boards/Gallery", "http://example.org:7878/boards/gallery"),
            ("::1", "http://[::1]:7878/boards/main"),
            ("[::1]:9", "http://[::1]:9/boards/main"),
            ("ws://example.org:7878/ws", "http://example.org:7878/boards/main"),
            ("WSS://example.org/boards/ws/ws", "https://example.org/boards/ws"),
            ("<https://example.org/life/boards/a_1/>", "https://example.org/life/boards/a_1"),
        ] {
            let parsed: BoardLink = text.parse().unwrap();
            assert_eq!(parsed.to_string(), link);
            assert_eq!(parsed.server().parse::<BoardLink>().unwrap().server, parsed.server);
        }
    }

    #[test]
    fn a_token_is_sent_but_never_shown() {
        let link: BoardLink = "https://example.org/boards/art?token=a%26b".parse().unwrap();
        let socket = "wss://example.org/boards/art/ws?name=Ada+%26+co&token=a%26b";
        assert_eq!(link.socket(&[("name", "Ada & co")]), socket);
        assert_eq!(format!("{link:?}"), "https://example.org/boards/art");
        assert_eq!(link.to_share(Some("t")), "https://example.org/boards/art?token=t");
    }

    #[test]
    fn a_link_carries_a_place_which_is_no_part_of_the_boards_address() {
        let link: BoardLink = "example.org:9?x=-5&y=1125899906842624&zoom=2.34567".parse().unwrap();
        assert_eq!(link.to_string(), "http://example.org:9/boards/main");
        assert_eq!(link.to_share(None), "http://example.org:9/boards/main?x=-5&y=1125899906842624&zoom=2.35");
        for query in ["x=1", "x=1&y=a", "x=1&y=1&zoom=0", "x=1&y=1&zoom=NaN"] {
            assert_eq!(format!("host?{query}").parse::<BoardLink>().unwrap_err(), LinkError::Place);
        }
    }

    #[test]
    fn what_is_no_address_is_refused() {
        for text in ["", "two words", "host:port", "host:99999", "ftp://host", "host/boards/No Such"] {
            assert!(text.parse::<BoardLink>().is_err(), "{text}");
        }
    }
}
