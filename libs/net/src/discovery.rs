//! Finding servers on the LAN.
//!
//! A searcher broadcasts a question on every IPv4 network that it is on, and each server answers it
//! directly. Every network is named by its own broadcast address, so no default route is needed.
//! Answers are JSON, so that any version can list any other.

use std::collections::BTreeMap;
use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket};
use std::time::Duration;

use if_addrs::{IfAddr, Ifv4Addr};
use latehome_shared::names;
use serde::{Deserialize, Serialize};
use socket2::{Domain, Socket, Type};

use crate::{Fingerprint, Timestamp};

/// The UDP port on which servers listen for the question.
pub const PORT: u16 = 27413;

/// The question is padded to the length of the longest answer, so an answer can't amplify an attack.
const QUESTION: &[u8] = b"latehome?";
const PACKET: usize = 512;

const ASK_EVERY: Duration = Duration::from_millis(400);
const FORGET_AFTER: Duration = Duration::from_secs(3);
const MOST_FOUND: usize = 64;

/// What a server says of itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Listing {
    /// The server's name.
    pub name: String,
    /// The UDP port for QUIC.
    pub port: u16,
    /// The server's fingerprint, in hexadecimal.
    pub fingerprint: String,
    /// How many pilots are connected.
    pub players: u32,
    /// How many seats there are in all.
    pub max_players: u32,
    /// Whether the server needs a password.
    pub password: bool,
    /// Whether a race is under way.
    pub racing: bool,
    /// Only a client with the same protocol can join.
    pub protocol: u32,
}

/// A server that has answered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    /// Where to connect.
    pub address: SocketAddr,
    /// The fingerprint that the server claims to have.
    pub fingerprint: Fingerprint,
    /// The rest of what the server said, with the name made safe to print.
    pub listing: Listing,
}

fn networks() -> impl Iterator<Item = Ifv4Addr> {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
    interfaces.filter_map(|interface| match interface.addr {
        IfAddr::V4(network) if !network.is_loopback() => Some(network),
        _ => None,
    })
}

/// A server's socket for answering searches.
#[derive(Debug)]
pub struct Beacon {
    socket: tokio::net::UdpSocket,
    bound: IpAddr,
}

impl Beacon {
    /// The responder for a server that listens at `bound`. Several servers on one machine can share the port.
    pub fn open(bound: IpAddr) -> io::Result<Self> {
        let socket = Socket::new(Domain::IPV4, Type::DGRAM, None)?;
        socket.set_reuse_address(true)?;
        #[cfg(target_os = "macos")]
        socket.set_reuse_port(true)?;
        socket.set_nonblocking(true)?;
        socket.bind(&SocketAddr::from((Ipv4Addr::UNSPECIFIED, PORT)).into())?;
        Ok(Self { socket: tokio::net::UdpSocket::from_std(socket.into())?, bound })
    }

    /// Answers for ever, but only those on a network where the server can be reached.
    pub async fn answer(self, listing: impl Fn() -> Listing) {
        let mut packet = [0; PACKET];
        let (mut known, mut looked) = (Vec::from_iter(networks()), Timestamp::now());
        loop {
            let Ok((PACKET, SocketAddr::V4(asker))) = self.socket.recv_from(&mut packet).await
            else {
                continue;
            };
            if Timestamp::now() - looked > ASK_EVERY {
                (known, looked) = (networks().collect(), Timestamp::now());
            }
            let reaches = |network: &Ifv4Addr| {
                let is_served = self.bound.is_unspecified() || self.bound == network.ip;
                is_served && network.ip & network.netmask == *asker.ip() & network.netmask
            };
            if packet.starts_with(QUESTION) && known.iter().any(reaches) {
                let answer = serde_json::to_vec(&listing()).expect("a listing is plain fields");
                self.socket.send_to(&answer, asker).await.ok();
            }
        }
    }
}

/// A search that goes on for as long as it is polled.
#[derive(Debug)]
pub struct Search {
    socket: UdpSocket,
    asked: Option<Timestamp>,
    /// The servers heard, by key and port, so that a server that is heard on two networks is listed once.
    found: BTreeMap<([u8; 16], u16), (Found, Timestamp)>,
}

impl Search {
    /// Nothing is sent until the first [`Search::poll`].
    pub fn new() -> io::Result<Self> {
        let socket = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0))?;
        socket.set_broadcast(true)?;
        socket.set_nonblocking(true)?;
        Ok(Self { socket, asked: None, found: BTreeMap::new() })
    }

    /// Asks again if it is time to, and gives the servers heard lately, by name. It never blocks.
    pub fn poll(&mut self, now: Timestamp) -> Vec<Found> {
        if self.asked.is_none_or(|asked| now >= asked + ASK_EVERY) {
            self.asked = Some(now);
            let mut question = [0; PACKET];
            question[..QUESTION.len()].copy_from_slice(QUESTION);
            for network in networks() {
                self.socket.send_to(&question, (network.ip | !network.netmask, PORT)).ok();
            }
        }
        self.found.retain(|_, (_, heard)| now < *heard + FORGET_AFTER);
        let mut packet = [0; PACKET];
        for _ in 0..4 * MOST_FOUND {
            match self.socket.recv_from(&mut packet) {
                Ok((length, from)) => self.hear(now, from.ip(), &packet[..length]),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => break,
                Err(_) => None,
            };
        }
        let mut found = Vec::from_iter(self.found.values().map(|(found, _)| found.clone()));
        found.sort_by(|a, b| (&a.listing.name, a.address).cmp(&(&b.listing.name, b.address)));
        found
    }

    fn hear(&mut self, now: Timestamp, from: IpAddr, packet: &[u8]) -> Option<()> {
        let listing: Listing = serde_json::from_slice(packet).ok()?;
        let fingerprint: Fingerprint = listing.fingerprint.parse().ok()?;
        let key = (fingerprint.0, listing.port);
        let address = match self.found.get(&key) {
            Some((known, _)) if known.address.ip() != from => return None,
            None if self.found.len() >= MOST_FOUND => return None,
            _ => SocketAddr::new(from, listing.port),
        };
        let listing = Listing { name: names::clean(&listing.name), ..listing };
        self.found.insert(key, (Found { address, fingerprint, listing }, now));
        Some(())
    }
}
