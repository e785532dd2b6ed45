//! What a lobby or a tournament is flying: one live race, or a time attack's many.

use std::sync::Arc;

use latehome_net::wire::{Occasion, RaceId};
use latehome_shared::contest::FlownRace;
use latehome_shared::fleet::Fleet;
use latehome_shared::flight::ShipId;
use latehome_shared::race::Race;

use super::live_race::{LiveRace, Racers};
use super::outbox::{Outbox, Peer};
use super::progress::RaceProgress;
use super::time_attack::TimeAttack;

/// A contest that is being flown. Its methods mean the same as [`LiveRace`]'s of the same names.
#[derive(Debug)]
pub(super) enum LiveContest {
    Race(Box<LiveRace>),
    TimeAttack(Box<TimeAttack>),
}

impl LiveContest {
    /// Starts the kind of contest that `fleet`'s course is set up for.
    pub(super) fn new(
        id: RaceId,
        fleet: Arc<Fleet>,
        racers: Racers,
        occasion: Occasion,
        outbox: &mut Outbox,
    ) -> Self {
        match fleet.course().mode().seconds_of_attempts() {
            None => Self::Race(Box::new(LiveRace::new(id, fleet, racers, occasion, outbox))),
            Some(seconds) => {
                Self::TimeAttack(Box::new(TimeAttack::new(id, fleet, racers, occasion, seconds)))
            }
        }
    }

    pub(super) fn id(&self) -> RaceId {
        match self {
            Self::Race(live) => live.id(),
            Self::TimeAttack(attack) => attack.id(),
        }
    }

    /// The race that has everyone in it. A time attack's ships wait on the start line until its time is up,
    /// and then fly their best runs.
    pub(super) fn race(&self) -> &Race {
        match self {
            Self::Race(live) => live.race(),
            Self::TimeAttack(attack) => attack.race(),
        }
    }

    pub(super) fn progress(&self) -> RaceProgress {
        match self {
            Self::Race(live) => RaceProgress::of(live.id(), live.race()),
            Self::TimeAttack(attack) => attack.progress(),
        }
    }

    /// The live race that `peer` is flying in or watching.
    pub(super) fn live_race_of(&mut self, peer: Peer) -> Option<&mut LiveRace> {
        match self {
            Self::Race(live) => Some(live),
            Self::TimeAttack(attack) => attack.attempt_of(peer),
        }
    }

    /// The live race with this id, which in a time attack is one attempt.
    pub(super) fn live_race(&mut self, id: RaceId) -> Option<&mut LiveRace> {
        match self {
            Self::Race(live) => Some(&mut **live).filter(|live| live.id() == id),
            Self::TimeAttack(attack) => attack.attempt(id),
        }
    }

    pub(super) fn is_in_real_time(&self) -> bool {
        matches!(self, Self::Race(live) if live.is_in_real_time())
    }

    pub(super) fn late_inputs(&self, ship: ShipId) -> u32 {
        match self {
            Self::Race(live) => live.late_inputs(ship),
            Self::TimeAttack(attack) => attack.late_inputs(ship),
        }
    }

    pub(super) fn note_assist(&mut self, ship: ShipId) {
        match self {
            Self::Race(live) => live.note_assist(ship),
            Self::TimeAttack(attack) => attack.note_assist(ship),
        }
    }

    pub(super) fn attach(&mut self, peer: Peer, ship: Option<ShipId>, outbox: &mut Outbox) {
        match self {
            Self::Race(live) => live.attach(peer, ship, outbox),
            Self::TimeAttack(attack) => attack.attach(peer, ship, outbox),
        }
    }

    pub(super) fn detach(&mut self, peer: Peer) {
        match self {
            Self::Race(live) => live.detach(peer),
            Self::TimeAttack(attack) => attack.detach(peer),
        }
    }

    pub(super) fn tick(&mut self, is_expected: impl Fn(ShipId) -> bool, outbox: &mut Outbox) {
        match self {
            Self::Race(live) => live.tick(is_expected, outbox),
            Self::TimeAttack(attack) => attack.tick(is_expected, outbox),
        }
    }

    pub(super) fn send_snapshots(&mut self, outbox: &mut Outbox) {
        match self {
            Self::Race(live) => live.send_snapshots(outbox),
            Self::TimeAttack(attack) => attack.send_snapshots(outbox),
        }
    }

    pub(super) fn finish(self, outbox: &mut Outbox) -> FlownRace {
        match self {
            Self::Race(live) => live.finish(outbox),
            Self::TimeAttack(attack) => attack.finish(outbox),
        }
    }
}
