//! Looking for games on the LAN.

use latehome_net::Timestamp;
use latehome_net::discovery::{self, Found};
use latehome_net::wire::Greeting;

use crate::platform::{Address, FoundGame};

pub(crate) struct Search(discovery::Search);

impl Search {
    pub(crate) fn new() -> std::io::Result<Self> {
        discovery::Search::new().map(Self)
    }

    /// The games that have answered lately.
    pub(crate) fn poll(&mut self, now: Timestamp) -> Vec<FoundGame> {
        let game = |Found { address, fingerprint, listing }| FoundGame {
            address: Address {
                host: address.ip().to_string(),
                port: address.port(),
                fingerprint: Some(fingerprint),
            },
            name: listing.name,
            players: listing.players,
            max_players: listing.max_players,
            has_password: listing.password,
            is_racing: listing.racing,
            is_compatible: listing.protocol == Greeting::ours().protocol,
        };
        self.0.poll(now).into_iter().map(game).collect()
    }
}
