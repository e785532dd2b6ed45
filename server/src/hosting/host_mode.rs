//! What a server runs: lobbies that anyone may join, or a tournament.

use std::fmt::Debug;
use std::net::IpAddr;
use std::time::Duration;

use latehome_net::Timestamp;
use latehome_net::discovery::Listing;
use latehome_net::wire::{Farewell, Join, Proof, RaceId, ToClient, ToServer, Welcome};
use latehome_shared::race::Race;

use super::handshake::Demand;
use super::live_race::LiveRace;
use super::outbox::{Outbox, Peer};

/// How often a client that is getting no snapshots is shown that the server is alive.
pub(super) const PULSE_EVERY: Duration = Duration::from_millis(500);

/// A client that has passed the handshake.
pub(super) struct Newcomer {
    pub(super) peer: Peer,
    pub(super) address: IpAddr,
    pub(super) join: Join,
    /// The server's own proof of the password or join code, if it asked for one.
    pub(super) proof: Option<Proof>,
    /// Where the game is served to browsers.
    pub(super) web: Option<String>,
}

impl Newcomer {
    /// Tells them that they are in, on `server` and as `name`.
    pub(super) fn welcome(&self, server: &str, name: &str, host: bool, outbox: &mut Outbox) {
        let (server, name, web) = (server.to_owned(), name.to_owned(), self.web.clone());
        let welcome = Welcome { proof: self.proof, server, name, host, web };
        outbox.send(self.peer, &ToClient::Welcome(welcome));
    }
}

/// How a connection ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Parting {
    /// The client said goodbye.
    Left,
    /// The client didn't say goodbye, so it is probably trying to get back.
    Lost,
    /// The member is not wanted back.
    Removed,
}

/// The people on a server, and their races. Every [`Peer`] named here has been admitted.
pub(super) trait HostMode: Debug + Send {
    /// What `join` must prove before it is admitted.
    fn demand(&self, join: &Join) -> Demand;

    /// Why `newcomer` can't come in, or else the connection that it takes over from, if any.
    fn vacancy(&self, newcomer: &Newcomer) -> Result<Option<Peer>, Farewell>;

    /// The URL at which someone who needs a join code can get one, if there is one.
    fn sign_up(&self) -> Option<&str> {
        None
    }

    /// Seats someone for whom there is a vacancy.
    fn admit(&mut self, now: Timestamp, newcomer: Newcomer, outbox: &mut Outbox);

    /// `peer`'s connection has ended.
    fn part(&mut self, now: Timestamp, peer: Peer, parting: Parting, outbox: &mut Outbox);

    fn handle_message(&mut self, now: Timestamp, peer: Peer, message: ToServer, _: &mut Outbox);

    /// One tick of real time.
    fn tick(&mut self, now: Timestamp, outbox: &mut Outbox);

    /// Calls off every race under way, so that it is flown again.
    fn abandon(&mut self, now: Timestamp, outbox: &mut Outbox);

    /// The server can't fly some of `race`'s bots, for the reason given.
    fn handle_bot_failure(&mut self, race: RaceId, why: String, outbox: &mut Outbox);

    /// What `peer` is flying in or watching.
    fn live_race_of(&mut self, peer: Peer) -> Option<&mut LiveRace>;

    fn live_race(&mut self, id: RaceId) -> Option<&mut LiveRace>;

    fn races(&self) -> Vec<&Race>;

    /// The name, the seats and whether there is a password.
    fn listing(&self) -> Listing;
}
