//! The server's UDP socket.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};

use latehome_net::wire::DEFAULT_PORT;
use socket2::{Domain, Socket, Type};

use super::StartError;

/// Asked of the system, so that a burst from hundreds of clients isn't dropped. It may grant less.
const BUFFER_BYTES: usize = 2 << 20;

/// Binds `address`. Without one it takes the default port on IPv6 and IPv4, or on IPv4 alone where
/// the system has no IPv6.
pub(super) fn bind(address: Option<SocketAddr>) -> Result<UdpSocket, StartError> {
    let attempt = |address| open(address).map_err(|error| StartError::bind(address, error));
    match address {
        Some(address) => attempt(address),
        None => attempt((Ipv6Addr::UNSPECIFIED, DEFAULT_PORT).into())
            .or_else(|_| attempt((Ipv4Addr::UNSPECIFIED, DEFAULT_PORT).into())),
    }
}

/// A socket for `address`, not yet bound. An IPv6 one takes IPv4 too.
pub(crate) fn dual_stack(address: SocketAddr, kind: Type) -> io::Result<Socket> {
    let socket = Socket::new(Domain::for_address(address), kind, None)?;
    if address.is_ipv6() {
        // Systems differ in their default, and Windows' is IPv6 alone.
        socket.set_only_v6(false)?;
    }
    Ok(socket)
}

fn open(address: SocketAddr) -> io::Result<UdpSocket> {
    let socket = dual_stack(address, Type::DGRAM)?;
    socket.set_recv_buffer_size(BUFFER_BYTES).ok();
    socket.set_send_buffer_size(BUFFER_BYTES).ok();
    socket.bind(&address.into())?;
    Ok(socket.into())
}

/// The address to give to other people, for a server bound to `bound`.
pub fn address_to_share(bound: SocketAddr) -> SocketAddr {
    if !bound.ip().is_unspecified() {
        return bound;
    }
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let usable = interfaces.iter().filter(|interface| {
        // A link-local IPv6 address is no use without its zone.
        let reachable = interface.ip().is_ipv4() || (bound.is_ipv6() && !interface.is_link_local());
        reachable && interface.is_oper_up() && !interface.is_loopback()
    });
    // A home or hall network is likelier than a container bridge or a VPN to use 192.168.
    let best = usable.map(if_addrs::Interface::ip).min_by_key(|ip| match ip {
        IpAddr::V4(ip) if matches!(ip.octets(), [192, 168, ..]) => 0,
        IpAddr::V4(ip) if ip.octets()[0] == 10 => 1,
        IpAddr::V4(_) => 2,
        IpAddr::V6(_) => 3,
    });
    SocketAddr::new(best.unwrap_or(Ipv4Addr::LOCALHOST.into()), bound.port())
}
