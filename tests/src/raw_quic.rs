//! A connection by quinn's own client, for saying what the game's client never would.

use std::net::{Ipv4Addr, SocketAddr};

use latehome_net::quic::client_config;
use latehome_net::quic::transport::SERVER_NAME;
use quinn::{Connection, Endpoint, RecvStream};

/// A connection to `server`, which is on loopback.
pub async fn connect(server: SocketAddr) -> Connection {
    let endpoint = Endpoint::client((Ipv4Addr::LOCALHOST, 0).into()).unwrap();
    endpoint.connect_with(client_config(), server, SERVER_NAME).unwrap().await.unwrap()
}

/// `message`, with its length before it.
pub fn framed(message: &[u8]) -> Vec<u8> {
    [&(message.len() as u32).to_le_bytes(), message].concat()
}

/// The next message on `stream`.
pub async fn read(stream: &mut RecvStream) -> Vec<u8> {
    let mut length = [0; 4];
    stream.read_exact(&mut length).await.unwrap();
    let mut message = vec![0; u32::from_le_bytes(length) as usize];
    stream.read_exact(&mut message).await.unwrap();
    message
}
