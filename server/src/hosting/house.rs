//! What lies behind the door: lobbies that anyone may join, or a tournament's hall.

use std::fmt::Debug;
use std::time::{Duration, Instant};

use latehome_shared::race::Race;
use latehome_shared::wire::{Farewell, HeatId, Join, Proof, ToServer};

use super::Direction;
use super::door::Demand;
use super::heat::Heat;
use super::outbox::{Outbox, Peer};
use super::roster::Parting;
use crate::discovery::Listing;

/// How often a client that is getting no snapshots is shown that the server is alive.
pub(super) const PULSE_EVERY: Duration = Duration::from_millis(500);

/// The people on a server, and their races. Every [`Peer`] named here has been admitted.
pub(super) trait House: Debug + Send {
    /// What `join` must prove before it is admitted.
    fn demand(&self, join: &Join) -> Demand;

    /// Why `join` can't come in, or else the connection that it takes over from, if any.
    fn vacancy(&self, join: &Join) -> Result<Option<Peer>, Farewell>;

    /// Seats `peer`, for whom there is a vacancy.
    fn admit(
        &mut self,
        now: Instant,
        peer: Peer,
        join: &Join,
        proof: Option<Proof>,
        outbox: &mut Outbox,
    );

    fn part(&mut self, now: Instant, peer: Peer, parting: Parting, outbox: &mut Outbox);

    fn hear(&mut self, now: Instant, peer: Peer, message: ToServer, outbox: &mut Outbox);

    /// One tick of real time.
    fn tick(&mut self, now: Instant, outbox: &mut Outbox);

    /// Calls off every race under way, so that it is flown again.
    fn abandon(&mut self, now: Instant, outbox: &mut Outbox);

    /// Tells the results of a race that has been stored, and says whether it was the last.
    fn announce(&mut self, now: Instant, heat: HeatId, outbox: &mut Outbox) -> bool;

    /// What `peer` is flying in or watching.
    fn heat_of(&mut self, peer: Peer) -> Option<&mut Heat>;

    fn heat(&mut self, id: HeatId) -> Option<&mut Heat>;

    fn races(&self) -> Vec<&Race>;

    /// The name, the seats and whether there is a password.
    fn listing(&self) -> Listing;

    fn note_ping(&mut self, _: Peer, _: Duration) {}

    /// Only a tournament has a director.
    fn direct(&mut self, _: Instant, _: Direction, _: &mut Outbox) {}
}
