//! What lies behind the door: lobbies that anyone may join, or a tournament's hall.

use std::fmt::Debug;
use std::time::Duration;

use latehome_net::Timestamp;
use latehome_net::discovery::Listing;
use latehome_net::wire::{Farewell, Join, Proof, RaceId, ToServer};
use latehome_shared::race::Race;

use super::HostCommand;
use super::handshake::Demand;
use super::live_race::LiveRace;
use super::members::Parting;
use super::outbox::{Outbox, Peer};

/// How often a client that is getting no snapshots is shown that the server is alive.
pub(super) const PULSE_EVERY: Duration = Duration::from_millis(500);

/// The people on a server, and their races. Every [`Peer`] named here has been admitted.
pub(super) trait HostMode: Debug + Send {
    /// What `join` must prove before it is admitted.
    fn demand(&self, join: &Join) -> Demand;

    /// Why `join` can't come in, or else the connection that it takes over from, if any.
    fn vacancy(&self, join: &Join) -> Result<Option<Peer>, Farewell>;

    /// Seats `peer`, for whom there is a vacancy.
    fn admit(
        &mut self,
        now: Timestamp,
        peer: Peer,
        join: &Join,
        proof: Option<Proof>,
        outbox: &mut Outbox,
    );

    fn part(&mut self, now: Timestamp, peer: Peer, parting: Parting, outbox: &mut Outbox);

    fn hear(&mut self, now: Timestamp, peer: Peer, message: ToServer, outbox: &mut Outbox);

    /// One tick of real time.
    fn tick(&mut self, now: Timestamp, outbox: &mut Outbox);

    /// Calls off every race under way, so that it is flown again.
    fn abandon(&mut self, now: Timestamp, outbox: &mut Outbox);

    /// Tells the results of a race that has been stored, and says whether it was the last.
    fn announce(&mut self, now: Timestamp, heat: RaceId, outbox: &mut Outbox) -> bool;

    /// What `peer` is flying in or watching.
    fn heat_of(&mut self, peer: Peer) -> Option<&mut LiveRace>;

    fn heat(&mut self, id: RaceId) -> Option<&mut LiveRace>;

    fn races(&self) -> Vec<&Race>;

    /// The name, the seats and whether there is a password.
    fn listing(&self) -> Listing;

    fn note_ping(&mut self, _: Peer, _: Duration) {}

    /// Only a tournament has a director.
    fn direct(&mut self, _: Timestamp, _: HostCommand, _: &mut Outbox) {}
}
