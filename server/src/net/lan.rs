//! Finding this computer's address on the local network, among its virtual adapters and tunnels.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket};

/// An address that is set aside for examples, and so is reached by the default route.
const FAR_AWAY: (Ipv4Addr, u16) = (Ipv4Addr::new(203, 0, 113, 1), 9);

/// One address of one interface.
#[derive(Clone, Copy)]
struct Candidate {
    ip: IpAddr,
    /// A VPN's, which no friend in the house can reach.
    is_tunnel: bool,
    /// Whether the way to the internet starts here.
    is_routed: bool,
}

/// Where the local network reaches `listening`, if that is every interface.
pub(super) fn address(listening: SocketAddr) -> Option<SocketAddr> {
    if !listening.ip().is_unspecified() {
        return None;
    }
    let (interfaces, routed) = (if_addrs::get_if_addrs().ok()?, routed());
    let candidates = (interfaces.iter().filter(|i| !i.is_loopback() && !i.is_link_local()))
        .filter(|i| listening.is_ipv6() || i.ip().is_ipv4())
        .map(|i| Candidate {
            ip: i.ip(),
            // Windows marks few tunnels, but gives none a hardware address.
            is_tunnel: i.is_p2p() || i.mac_addr.is_none(),
            is_routed: Some(i.ip()) == routed,
        });
    Some(SocketAddr::new(best(candidates)?, listening.port()))
}

/// Connecting a UDP socket only looks up the route. It sends nothing.
fn routed() -> Option<IpAddr> {
    let socket = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0)).ok()?;
    socket.connect(FAR_AWAY).and_then(|()| socket.local_addr()).ok().map(|local| local.ip())
}

/// Names are no guide: on Windows "Ethernet 2" may be virtual, and "vEthernet" the real network.
fn best(candidates: impl Iterator<Item = Candidate>) -> Option<IpAddr> {
    let rank = |&Candidate { ip, is_tunnel, is_routed }: &Candidate| {
        // On the networks of its containers and virtual machines, this computer is the router.
        let is_router = matches!(ip, IpAddr::V4(ip) if ip.octets()[3] == 1);
        (is_tunnel, !is_routed, is_router, ip.is_ipv6())
    };
    candidates.min_by_key(rank).map(|candidate| candidate.ip)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_home_network_beats_virtual_adapters_and_tunnels() {
        let (virtual_box, wsl, vpn, home) =
            ("192.168.56.1", "172.20.16.1", "10.8.0.6", "10.0.0.20");
        let pick = |all: &[&str], routed: &str| {
            let candidate = |&ip: &&str| Candidate {
                ip: ip.parse().unwrap(),
                is_tunnel: ip == vpn,
                is_routed: ip == routed,
            };
            best(all.iter().map(candidate)).unwrap().to_string()
        };
        for routed in [home, vpn, "no internet"] {
            assert_eq!(pick(&[virtual_box, wsl, vpn, "fd00::5", home], routed), home);
        }
        assert_eq!(pick(&["192.168.99.7", home], home), home);
        assert_eq!(pick(&[wsl, "fd00::5"], "no internet"), "fd00::5");
    }
}
