//! Taking a server's port.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};

use latehome_net::wire::DEFAULT_PORT;
use latehome_terminal::Failure;
use socket2::{Domain, Socket, Type};

use tracing::warn;

use super::service::cannot_start;
use crate::web::{Listener, Reception};

/// The socket's buffers are this large, if the system allows, so that a burst from hundreds of clients isn't dropped.
const BUFFER_BYTES: usize = 2 << 20;

/// Binds `address`. Without one it takes the default port on IPv6 and IPv4, or on IPv4 alone where
/// the system has no IPv6.
pub(super) fn bind(asked: Option<SocketAddr>) -> Result<UdpSocket, Failure> {
    let address = asked.unwrap_or((Ipv6Addr::UNSPECIFIED, DEFAULT_PORT).into());
    open(address).or_else(|error| match error.kind() {
        // If the port is taken, Windows would let IPv4 be bound all the same, and this server would then
        // get the other's players.
        io::ErrorKind::AddrInUse => Err(Failure::Failed(format!(
            "UDP port {} is already in use, perhaps by another Late Home: stop that, or pick another \
             port with --bind",
            address.port()
        ))),
        _ if asked.is_none() => bind(Some((Ipv4Addr::UNSPECIFIED, DEFAULT_PORT).into())),
        _ => Err(Failure::Failed(format!(
            "can't listen on {address}: {error}. Give --bind an address of this machine"
        ))),
    })
}

/// As [`bind`], with the same port for browsers too. If that is taken, it warns and goes on without.
pub(super) fn bind_with_web(
    address: Option<SocketAddr>,
    reception: &Reception,
) -> Result<(UdpSocket, Option<Listener>), Failure> {
    // Where the system picks the port, it can be asked for one that is free for both.
    let mut tries_left = if address.is_some_and(|address| address.port() == 0) { 20 } else { 0 };
    loop {
        let socket = bind(address)?;
        let bound = socket.local_addr().map_err(cannot_start)?;
        match Listener::bind(bound, reception.clone()) {
            Ok(listener) => return Ok((socket, Some(listener))),
            Err(_) if tries_left > 0 => tries_left -= 1,
            Err(error) => {
                warn!("browsers can't join, as TCP port {} can't be used: {error}", bound.port());
                return Ok((socket, None));
            }
        }
    }
}

/// An IPv6 socket takes IPv4 too.
fn open(address: SocketAddr) -> io::Result<UdpSocket> {
    let socket = Socket::new(Domain::for_address(address), Type::DGRAM, None)?;
    if address.is_ipv6() {
        // Systems differ in their default, and Windows' is IPv6 alone.
        socket.set_only_v6(false)?;
    }
    socket.set_recv_buffer_size(BUFFER_BYTES).ok();
    socket.set_send_buffer_size(BUFFER_BYTES).ok();
    socket.bind(&address.into())?;
    Ok(socket.into())
}
