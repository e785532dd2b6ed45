//! Bare quinn with no game: 25 datagrams of 200 bytes a second to each client, and 50 of 30 bytes
//! back. It has the game's transport settings and, like the game, one thread.

use std::net::SocketAddr;
use std::time::Duration;

use bytes::Bytes;
use latehome::platform::native::link;
use latehome_server::runtime::Identity;
use quinn::{Connection, Endpoint};

async fn chatter(connection: Connection, datagram: &'static [u8], every_ms: u64) {
    let mut beat = tokio::time::interval(Duration::from_millis(every_ms));
    let sending = async {
        while connection.send_datagram(Bytes::from_static(datagram)).is_ok() {
            beat.tick().await;
        }
    };
    tokio::join!(sending, async { while connection.read_datagram().await.is_ok() {} });
}

/// Prints its address, and serves until it is killed.
pub(crate) fn server() {
    link::runtime().unwrap().block_on(async {
        let endpoint =
            Endpoint::server(Identity::generate().server_config(), ([127, 0, 0, 1], 0).into())
                .unwrap();
        println!("{}", endpoint.local_addr().unwrap());
        while let Some(incoming) = endpoint.accept().await {
            tokio::spawn(async { chatter(incoming.await.unwrap(), &[0; 200], 40).await });
        }
    });
}

/// Prints a line once all are connected, and goes on until it is killed.
pub(crate) fn clients(server: SocketAddr, count: usize) {
    link::runtime().unwrap().block_on(async {
        for _ in 0..count {
            tokio::spawn(chatter(latehome_tests::raw_quic::connect(server).await, &[0; 30], 20));
        }
        println!("connected");
        std::future::pending().await
    })
}
