//! Trusted proxies, and the client that they name.

use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;

use arcade_protocol::printable;
use ipnet::IpNet;

/// One IP address, or a CIDR range of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AddressRange(IpNet);

/// The text is no [`AddressRange`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("\"{}\" is no IP address or range, such as 127.0.0.1 or 172.16.0.0/12", printable(.0))]
pub struct AddressRangeError(String);

impl FromStr for AddressRange {
    type Err = AddressRangeError;

    fn from_str(text: &str) -> Result<Self, AddressRangeError> {
        let text = text.trim();
        let single = text.parse::<IpAddr>().map(|ip| ip.to_canonical().into());
        single.or_else(|_| text.parse()).map(Self).map_err(|_| AddressRangeError(text.into()))
    }
}

impl AddressRange {
    /// The range that it is to a ban, which takes an IPv6 address for its whole /64.
    pub(crate) fn as_banned(self) -> IpNet {
        IpNet::new(self.0.addr(), self.0.prefix_len().min(64)).unwrap_or(self.0).trunc()
    }
}

pub(crate) fn is_among(ranges: &[AddressRange], ip: IpAddr) -> bool {
    ranges.iter().any(|range| range.0.contains(&ip.to_canonical()))
}

/// The client behind `direct`, given a request's `X-Forwarded-For` lines. Each proxy appends the
/// address that it saw, so the list is believed from its end for as long as `proxies` vouch for it.
pub(crate) fn client<'a>(
    direct: IpAddr,
    forwarded_for: impl DoubleEndedIterator<Item = &'a [u8]>,
    proxies: &[AddressRange],
) -> IpAddr {
    let mut hops = forwarded_for.flat_map(|line| line.split(|&byte| byte == b',')).rev();
    let mut client = direct;
    while is_among(proxies, client)
        && let Some(hop) = hops.next().and_then(read_hop)
    {
        client = hop;
    }
    client.to_canonical()
}

fn read_hop(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    hop.parse().or_else(|_| hop.parse().map(|address: SocketAddr| address.ip())).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_forwarded_address_is_believed_only_from_a_named_proxy() {
        let proxies = ["127.0.0.1", " 10.0.0.0/8"].map(|text| text.parse().unwrap());
        for (direct, lines, expected) in [
            ("192.0.2.9", &["192.0.2.1"][..], "192.0.2.9"),
            ("127.0.0.1", &[], "127.0.0.1"),
            ("::ffff:127.0.0.1", &["192.0.2.1:5000"], "192.0.2.1"),
            ("127.0.0.1", &["192.0.2.66, 192.0.2.1, 10.1.1.1"], "192.0.2.1"),
            ("127.0.0.1", &["192.0.2.66", "2001:db8::1"], "2001:db8::1"),
            ("127.0.0.1", &["192.0.2.66, unknown"], "127.0.0.1"),
        ] {
            let lines = lines.iter().map(|line| line.as_bytes());
            assert_eq!(client(direct.parse().unwrap(), lines, &proxies).to_string(), expected);
        }
    }
}
