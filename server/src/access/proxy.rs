//! Trusted proxies, and the client that they name.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::str::FromStr;

use arcade_protocol::printable;
use ipnet::IpNet;

/// The bits that come before an IPv4 address in IPv6's notation, `::ffff:192.0.2.1`.
const MAPPED_PREFIX: u8 = (Ipv6Addr::BITS - Ipv4Addr::BITS) as u8;

/// One IP address, or a CIDR range of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AddressRange(IpNet);

/// The text is no [`AddressRange`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("\"{}\" {}", printable(.0), .1)]
pub struct AddressRangeError(String, &'static str);

impl FromStr for AddressRange {
    type Err = AddressRangeError;

    fn from_str(text: &str) -> Result<Self, AddressRangeError> {
        let text = text.trim();
        let fault = |why| AddressRangeError(text.into(), why);
        let (address, length) = text.split_at(text.find('/').unwrap_or(text.len()));
        let address =
            address.strip_prefix('[').and_then(|it| it.strip_suffix(']')).unwrap_or(address);
        let range = match length {
            "" => address.parse().ok().map(|ip: IpAddr| IpNet::from(ip)),
            _ => format!("{address}{length}").parse().ok(),
        };
        let range = range.ok_or_else(|| {
            fault("is no IP address or range, such as 127.0.0.1 or 172.16.0.0/12")
        })?;
        let canonical = range.addr().to_canonical();
        if canonical == range.addr() {
            return Ok(Self(range));
        }
        let length = range.prefix_len().checked_sub(MAPPED_PREFIX);
        length.and_then(|length| IpNet::new(canonical, length).ok()).map(Self).ok_or_else(|| {
            fault("is an IPv4 address in IPv6's notation, where /96 is all of IPv4. Leave out ::ffff:")
        })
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
    let hops = forwarded_for.flat_map(|line| line.split(|&byte| byte == b','));
    let mut hops = hops.map(<[u8]>::trim_ascii).filter(|hop| !hop.is_empty()).rev();
    let mut client = direct;
    while is_among(proxies, client)
        && let Some(hop) = hops.next().and_then(read_hop)
    {
        client = hop;
    }
    client.to_canonical()
}

/// Proxies write an address with or without quotes, brackets, a zone and a port.
fn read_hop(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim_start_matches(['"', '[']);
    let hop = hop.split(['"', ']', '%']).next()?;
    hop.parse().ok().or_else(|| hop.rsplit_once(':')?.0.parse().ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_is_the_same_in_either_notation_or_is_refused() {
        let read = |text: &str| text.parse::<AddressRange>().map(|it| it.as_banned().to_string());
        for (text, range) in [
            ("::ffff:203.0.113.7", "203.0.113.7/32"),
            ("::ffff:203.0.113.7/128", "203.0.113.7/32"),
            ("[::FFFF:cb00:7107]/120", "203.0.113.0/24"),
            ("[2001:db8:1:2::5]", "2001:db8:1:2::/64"),
            ("::/64", "::/64"),
        ] {
            assert_eq!(read(text).unwrap(), range);
        }
        assert!(read("::ffff:203.0.113.7/24").unwrap_err().to_string().contains("Leave out"));
        assert!(read("203.0.113.7/33").unwrap_err().to_string().contains("is no IP address"));
    }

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
            ("127.0.0.1", &["[2001:db8::5]"], "2001:db8::5"),
            ("127.0.0.1", &["\"[2001:db8::5]:443\""], "2001:db8::5"),
            ("127.0.0.1", &["2001:db8::5:51234"], "2001:db8::5"),
            ("127.0.0.1", &["fe80::5%eth0"], "fe80::5"),
            ("127.0.0.1", &["192.0.2.1, [::ffff:10.1.1.1], ", ""], "192.0.2.1"),
        ] {
            let lines = lines.iter().map(|line| line.as_bytes());
            assert_eq!(client(direct.parse().unwrap(), lines, &proxies).to_string(), expected);
        }
    }
}
