//! `latehome list`: the servers on the LAN.

use std::time::Duration;

use clap::Args;
use latehome_net::Timestamp;
use latehome_net::discovery::{Found, Listing, Search};
use latehome_terminal::{Failure, print};
use serde_json::json;
use tracing::info;

/// Long enough to ask four times, in case Wi-Fi drops a broadcast.
const LISTEN: Duration = Duration::from_millis(1400);

#[derive(Debug, Args)]
pub(crate) struct List {
    /// Print each server as one line of JSON
    #[arg(long)]
    json: bool,
}

impl List {
    pub(crate) fn run(self) -> Result<(), Failure> {
        let mut search = Search::new()
            .map_err(|error| Failure::Failed(format!("can't search the LAN: {error}")))?;
        let (began, mut found) = (Timestamp::now(), Vec::new());
        while Timestamp::now() - began < LISTEN {
            found = search.poll(Timestamp::now());
            std::thread::sleep(Duration::from_millis(20));
        }
        if found.is_empty() {
            info!(
                "No server answered. Check that the host is on this network, and that its firewall lets UDP in"
            );
        }
        for Found { address, fingerprint, listing } in found {
            let Listing { name, players, max_players, password, racing, .. } = listing;
            let invitation = format!("{address}#{fingerprint}");
            print(if self.json {
                json!({ "name": name, "address": address, "players": players, "max_players": max_players,
                    "password": password, "racing": racing, "invitation": invitation }).to_string()
            } else {
                format!(
                    "{address:<22} {players:>3} of {max_players:<4} {name}{}",
                    if password { " (password)" } else { "" }
                )
            })?;
        }
        Ok(())
    }
}
