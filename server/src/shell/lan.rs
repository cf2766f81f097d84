//! Finding this computer's address on the local network, by listing its interfaces.

use std::net::{IpAddr, SocketAddr};

/// Interfaces that lead to containers, virtual machines or tunnels, and so to no friend.
const VIRTUAL: [&str; 10] =
    ["docker", "br-", "veth", "virbr", "vmnet", "vbox", "vEthernet", "utun", "tun", "podman"];

/// Where the local network reaches `listening`, if that is every interface.
pub(super) fn address(listening: SocketAddr) -> Option<SocketAddr> {
    if !listening.ip().is_unspecified() {
        return None;
    }
    let interfaces = if_addrs::get_if_addrs().ok()?;
    let usable = interfaces.iter().filter(|i| !i.is_loopback() && !i.is_link_local());
    let ip = best(usable.map(|i| (i.name.as_str(), i.ip())), listening.is_ipv6())?;
    Some(SocketAddr::new(ip, listening.port()))
}

fn best<'a>(interfaces: impl Iterator<Item = (&'a str, IpAddr)>, ipv6: bool) -> Option<IpAddr> {
    let rank = |&(name, ip): &(&str, IpAddr)| {
        let is_home = matches!(ip, IpAddr::V4(ip) if matches!(ip.octets(), [192, 168, ..]));
        (VIRTUAL.iter().any(|start| name.starts_with(start)), ip.is_ipv6() != ipv6, !is_home)
    };
    interfaces.filter(|(_, ip)| ipv6 || ip.is_ipv4()).min_by_key(rank).map(|(_, ip)| ip)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_home_network_beats_bridges_and_tunnels() {
        let all = [
            ("docker0", "172.17.0.1"),
            ("virbr0", "192.168.122.1"),
            ("wlan0", "fd00::5"),
            ("eth0", "10.1.2.3"),
            ("wlan0", "192.168.1.20"),
        ];
        let pick = |count: usize, ipv6| {
            let list = all[..count].iter().map(|&(name, ip)| (name, ip.parse().unwrap()));
            best(list, ipv6).unwrap().to_string()
        };
        assert_eq!(pick(5, false), "192.168.1.20");
        assert_eq!(pick(4, false), "10.1.2.3");
        assert_eq!(pick(5, true), "fd00::5");
    }
}
