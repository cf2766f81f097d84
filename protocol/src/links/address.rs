//! A server's address, read as people type it.

use std::fmt;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::str::FromStr;

use url::Host;

use super::paste;
use crate::printable;

/// The port of a server whose address names none.
pub const DEFAULT_PORT: u16 = 7878;

/// Where a server is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ServerAddress {
    scheme: Scheme,
    host: Host,
    port: Option<u16>,
    /// Empty, or the `/folder` under which a proxy serves the arcade.
    prefix: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Scheme {
    Unstated,
    Plain,
    Secure,
}

/// Why a text is no server address.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AddressError {
    /// There is no host.
    #[error("The address is empty. Type a name or a number, such as 192.168.1.20:7878.")]
    Empty,
    /// Not a web or WebSocket scheme.
    #[error(
        "An address cannot start with \"{0}://\". Use ws://, wss://, http://, https:// or nothing."
    )]
    Scheme(String),
    /// Not a number from 1 to 65535.
    #[error("\"{0}\" is not a port. A port is a number from 1 to 65535.")]
    Port(String),
    /// Not a host name or an IP address.
    #[error("\"{0}\" is not a host name or an IP address.")]
    Host(String),
    /// Characters that do not belong in a path.
    #[error("\"{0}\" is not a path on a server.")]
    Path(String),
    /// A pasted text with more than one address in it.
    #[error("The text has more than one address: {0} and {1}. Give only one.")]
    Several(String, String),
}

impl ServerAddress {
    /// Reads a text that is an address and nothing more, as a program sends it.
    pub fn parse_whole(text: &str) -> Result<Self, AddressError> {
        let text = paste::unwrapped(text);
        let (scheme, rest) = match text.split_once("://") {
            None => (Scheme::Unstated, text),
            Some((scheme, rest)) => match scheme.trim().to_ascii_lowercase().as_str() {
                "ws" | "http" => (Scheme::Plain, rest),
                "wss" | "https" => (Scheme::Secure, rest),
                _ => return Err(AddressError::Scheme(printable(scheme))),
            },
        };
        let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let (host, port) = match authority.trim().parse::<Ipv6Addr>() {
            Ok(ip) => (Host::Ipv6(ip), None),
            Err(_) => {
                let (host, port) = split_port(authority.trim())?;
                (parse_host(host)?, port)
            }
        };
        let prefix = prefix_of(path);
        if !prefix.chars().all(|c| c.is_ascii_alphanumeric() || "/-._~%".contains(c)) {
            return Err(AddressError::Path(printable(prefix)));
        }
        Ok(Self { scheme, host: dialable(host), port, prefix: prefix.to_owned() })
    }

    /// The ports to try, in order. `http://host` means port 80 to a proxy's users, and the
    /// arcade's own port to someone who left it out.
    pub fn ports(&self) -> Vec<u16> {
        match (self.port, self.scheme) {
            (Some(port), _) => vec![port],
            (None, Scheme::Unstated) => vec![DEFAULT_PORT],
            (None, Scheme::Plain) => vec![80, DEFAULT_PORT],
            (None, Scheme::Secure) => vec![443],
        }
    }

    /// `host:port`: the name that a client signs.
    pub fn authority(&self, port: u16) -> String {
        format!("{}:{port}", self.host)
    }

    /// The URL of the WebSocket on `port`.
    pub fn socket_url(&self, port: u16) -> String {
        let scheme = if self.scheme == Scheme::Secure { "wss" } else { "ws" };
        format!("{scheme}://{}{}/ws", self.authority(port), self.prefix)
    }

    /// The URL of the server's web page, with its final slash.
    pub fn site_url(&self) -> String {
        let (scheme, usual) =
            if self.scheme == Scheme::Secure { ("https", 443) } else { ("http", 80) };
        let port = self.ports()[0];
        let authority = if port == usual { self.host.to_string() } else { self.authority(port) };
        format!("{scheme}://{authority}{}/", self.prefix)
    }

    /// Whether only this computer can reach the address.
    pub fn is_loopback(&self) -> bool {
        match &self.host {
            Host::Domain(name) => name == "localhost" || name.ends_with(".localhost"),
            Host::Ipv4(ip) => ip.is_loopback(),
            Host::Ipv6(ip) => ip.to_canonical().is_loopback(),
        }
    }

    /// Whether the address is out of the internet's reach.
    pub fn is_private(&self) -> bool {
        self.is_loopback()
            || match &self.host {
                Host::Domain(name) => {
                    !name.contains('.')
                        || [".local", ".lan", ".internal", ".home.arpa"]
                            .iter()
                            .any(|end| name.ends_with(end))
                }
                Host::Ipv4(ip) => {
                    let carrier_grade = matches!(ip.octets(), [100, 64..=127, ..]);
                    ip.is_private() || ip.is_link_local() || carrier_grade
                }
                Host::Ipv6(ip) => ip.is_unique_local() || ip.is_unicast_link_local(),
            }
    }
}

/// A listener on every interface is dialled on loopback, so no address is ever 0.0.0.0.
fn dialable(host: Host) -> Host {
    match host {
        Host::Ipv4(ip) if ip.is_unspecified() => Host::Ipv4(std::net::Ipv4Addr::LOCALHOST),
        Host::Ipv6(ip) if ip.is_unspecified() => Host::Ipv6(Ipv6Addr::LOCALHOST),
        other => other,
    }
}

impl From<SocketAddr> for ServerAddress {
    fn from(address: SocketAddr) -> Self {
        let host = dialable(match address.ip() {
            IpAddr::V4(ip) => Host::Ipv4(ip),
            IpAddr::V6(ip) => Host::Ipv6(ip),
        });
        Self { scheme: Scheme::Unstated, host, port: Some(address.port()), prefix: String::new() }
    }
}

fn split_port(authority: &str) -> Result<(&str, Option<u16>), AddressError> {
    match authority.rsplit_once(':') {
        Some((host, port)) if !port.contains(']') => {
            let number = port.trim().parse().ok().filter(|&number| number > 0);
            Ok((host.trim(), Some(number.ok_or_else(|| AddressError::Port(printable(port)))?)))
        }
        _ => Ok((authority, None)),
    }
}

/// What comes before a final `/ws`.
fn without_socket(path: &str) -> Option<&str> {
    path.rsplit_once('/').filter(|(_, last)| last.eq_ignore_ascii_case("ws")).map(|split| split.0)
}

/// The folder that the arcade is served under, given a path that may lead to one of its routes.
fn prefix_of(path: &str) -> &str {
    let trim = |path| str::trim_end_matches(path, ['/', '.']);
    let path = trim(path.trim());
    let page = path.split_once("/api/v1/").map(|split| split.0).or(path.strip_suffix("/healthz"));
    trim(without_socket(path).or(page).unwrap_or(path))
}

/// Whether a word of a sentence is an address rather than a word.
pub(crate) fn looks_like_address(word: &str) -> bool {
    word.contains(['.', ':'])
}

fn parse_host(text: &str) -> Result<Host, AddressError> {
    let text = text.trim_end_matches('.');
    if text.is_empty() {
        return Err(AddressError::Empty);
    }
    let is_name = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c));
    match Host::parse(text) {
        Ok(Host::Domain(name)) if is_name(&name) => Ok(Host::Domain(name)),
        // URL syntax would read a slip such as "192.168.1" as 192.168.0.1.
        Ok(Host::Ipv4(ip)) if ip.to_string() == text => Ok(Host::Ipv4(ip)),
        Ok(Host::Ipv6(ip)) => Ok(Host::Ipv6(ip)),
        _ => Err(AddressError::Host(printable(text))),
    }
}

impl FromStr for ServerAddress {
    type Err = AddressError;

    /// Reads an address, or finds the only one in a pasted text.
    fn from_str(text: &str) -> Result<Self, AddressError> {
        Self::parse_whole(paste::without_query(paste::unwrapped(text))).or_else(|error| {
            let words = paste::words(text);
            let has_number = words.iter().any(|w| w.trim_start_matches(':').parse::<u16>().is_ok());
            let words = words.iter().filter(|word| looks_like_address(word));
            let found = paste::only(
                words.filter_map(|word| Self::parse_whole(paste::without_query(word)).ok()),
            );
            let found = found.map_err(|[first, second]| AddressError::Several(first, second))?;
            // A number that stands apart may be the port, which must not be lost.
            found.filter(|address| address.port.is_some() || !has_number).ok_or(error)
        })
    }
}

impl fmt::Display for ServerAddress {
    /// The shortest text that reads back as the same server.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.scheme, self.port) {
            (Scheme::Secure, None | Some(443)) => write!(f, "wss://{}", self.host),
            (Scheme::Secure, Some(port)) => write!(f, "wss://{}:{port}", self.host),
            (Scheme::Plain, None) => write!(f, "ws://{}", self.host),
            (_, None | Some(DEFAULT_PORT)) => write!(f, "{}", self.host),
            (_, Some(port)) => write!(f, "{}:{port}", self.host),
        }?;
        // A folder that is named like a route would be taken for it.
        let socket = if prefix_of(&self.prefix) == self.prefix { "" } else { "/ws" };
        write!(f, "{}{socket}", self.prefix)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_url(address: &ServerAddress) -> String {
        address.socket_url(address.ports()[0])
    }

    #[test]
    fn addresses_are_read_as_people_type_them() {
        for (typed, url) in [
            ("example.org", "ws://example.org:7878/ws"),
            ("  Example.ORG : 9000 ", "ws://example.org:9000/ws"),
            ("\"192.168.1.20\"", "ws://192.168.1.20:7878/ws"),
            ("HTTP://example.org/", "ws://example.org:80/ws"),
            ("WS://EXAMPLE.ORG:81/WS", "ws://example.org:81/ws"),
            ("https://example.org/Games/", "wss://example.org:443/Games/ws"),
            ("wss://example.org:8443/ws", "wss://example.org:8443/ws"),
            ("example.org/ws/ws", "ws://example.org:7878/ws/ws"),
            ("example.org/games//ws", "ws://example.org:7878/games/ws"),
            ("::1", "ws://[::1]:7878/ws"),
            ("[FD00::2]", "ws://[fd00::2]:7878/ws"),
            ("[::1]:9", "ws://[::1]:9/ws"),
            ("0.0.0.0:5", "ws://127.0.0.1:5/ws"),
            ("bücher.example", "ws://xn--bcher-kva.example:7878/ws"),
            ("http://127.0.0.1:7878/?board=snake", "ws://127.0.0.1:7878/ws"),
            ("https://example.org?board=snake#top", "wss://example.org:443/ws"),
            ("https://example.org/a/api/v1/boards/snake", "wss://example.org:443/a/ws"),
            ("example.org/healthz/ws", "ws://example.org:7878/healthz/ws"),
            ("https://example.org/games.", "wss://example.org:443/games/ws"),
            ("listening on 127.0.0.1:9000\n", "ws://127.0.0.1:9000/ws"),
            ("[10:42] Ann: we are on (example.org:9000).", "ws://example.org:9000/ws"),
            ("[example.org](https://example.org/)", "wss://example.org:443/ws"),
            ("\u{200e}192.168.1.20：9000。", "ws://192.168.1.20:9000/ws"),
            ("ready? example.org", "ws://example.org:7878/ws"),
            ("try [::1]:9,", "ws://[::1]:9/ws"),
            ("use example.org:9 at 8 tonight", "ws://example.org:9/ws"),
            ("ARCADE_SERVER=127.0.0.1:9", "ws://127.0.0.1:9/ws"),
            ("127.0.0.1:9です", "ws://127.0.0.1:9/ws"),
        ] {
            let address: ServerAddress = typed.parse().unwrap();
            assert_eq!(first_url(&address), url);
            assert_eq!(first_url(&address.to_string().parse().unwrap()), url);
        }
    }

    #[test]
    fn a_wrong_address_names_its_fault() {
        use AddressError::*;
        for (typed, error) in [
            (" ", Empty),
            (":80", Empty),
            ("ftp://a", Scheme("ftp".into())),
            ("a:70000", Port("70000".into())),
            ("a:0", Port("0".into())),
            ("a b", Host("a b".into())),
            ("192.168.1", Host("192.168.1".into())),
            ("192.168.1.300", Host("192.168.1.300".into())),
            ("a/b*c", Path("/b*c".into())),
            ("example.org port 9000", Host("example.org port 9000".into())),
            ("ann:secret@example.org", Port("secret@example.org".into())),
            ("a.org or b.org", Several("a.org".into(), "b.org".into())),
        ] {
            assert_eq!(typed.parse::<ServerAddress>(), Err(error));
        }
    }

    #[test]
    fn home_networks_are_private() {
        let private = |text: &str| text.parse::<ServerAddress>().unwrap().is_private();
        assert!(["10.0.0.2", "localhost", "fd00::1", "den", "den.local"].into_iter().all(private));
        assert!(!["203.0.113.9", "example.org", "2001:db8::1"].into_iter().any(private));
    }
}
