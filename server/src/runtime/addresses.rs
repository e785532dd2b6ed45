//! Which of this machine's addresses to give to other people.

use std::net::{IpAddr, Ipv4Addr, UdpSocket};

/// An address that is set aside for examples, and so is on no network of this machine's.
const FAR_AWAY: (Ipv4Addr, u16) = (Ipv4Addr::new(192, 0, 2, 1), 9);

/// How the names of adapters begin that lead only to virtual machines and containers.
const VIRTUAL: [&str; 8] =
    ["vbox", "virtualbox", "vmnet", "vmware", "virbr", "docker", "br-", "veth"];

/// The addresses at which a server bound to `bound` can be reached, likeliest first. There is always
/// at least one.
pub fn addresses_to_share(bound: IpAddr) -> Vec<IpAddr> {
    if !bound.is_unspecified() {
        return vec![bound];
    }
    let mut interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    interfaces.retain(|interface| {
        // A link-local IPv6 address is no use without its zone.
        let is_usable = interface.ip().is_ipv4() || (bound.is_ipv6() && !interface.is_link_local());
        is_usable && interface.is_oper_up() && !interface.is_loopback()
    });
    let default = default_route();
    interfaces.sort_by_key(|interface| {
        (Some(interface.ip()) != default, unlikeliness(&interface.name, interface.ip()))
    });
    match Vec::from_iter(interfaces.iter().map(if_addrs::Interface::ip)) {
        none if none.is_empty() => vec![Ipv4Addr::LOCALHOST.into()],
        addresses => addresses,
    }
}

/// The address that packets for the internet would leave from. Connecting a UDP socket only looks up
/// the route, and sends nothing.
fn default_route() -> Option<IpAddr> {
    let socket = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0)).ok()?;
    socket.connect(FAR_AWAY).ok()?;
    Some(socket.local_addr().ok()?.ip())
}

/// Ranks an address for when no default route decides. Guests are likeliest to reach the lowest.
fn unlikeliness(adapter: &str, ip: IpAddr) -> u8 {
    let IpAddr::V4(ip) = ip else { return 4 };
    let adapter = adapter.to_lowercase();
    match ip.octets() {
        _ if VIRTUAL.iter().any(|name| adapter.starts_with(name)) => 3,
        // VirtualBox's, whatever it is called, and what a machine gives itself when nothing answers.
        [192, 168, 56, _] | [169, 254, ..] => 3,
        [192, 168, ..] => 0,
        [10, ..] => 1,
        _ => 2,
    }
}
