//! The clients who fly in a live race or watch it, and when each is sent a snapshot.

use std::collections::BTreeMap;

use latehome_net::wire::{Down, FlagNews, Own, RaceId, Snapshot};
use latehome_shared::flight::{Input, ShipId};
use latehome_shared::race::Race;
use latehome_shared::sighting::{Sightings, Subjects};
use latehome_shared::time::Tick;

use super::input_buffer::InputBuffer;
use super::snapshot::{SNAPSHOT_EVERY, Viewer};
use crate::hosting::outbox::{Outbox, Peer};

/// Up to this many watchers get snapshots as often as pilots do. More share that much traffic.
const WATCHERS_AT_FULL_RATE: u64 = 8;
/// The most ticks between a watcher's snapshots.
const SLOWEST_SNAPSHOTS: u64 = 10;
/// A crowd takes turns in groups of so many, which spreads the work over the ticks. A few are all served in the
/// same tick, since much of the cost is in beginning.
const PEERS_TO_A_TURN: u64 = 64;

#[derive(Debug)]
pub(super) struct Audience {
    race: RaceId,
    viewers: BTreeMap<Peer, Viewer>,
    /// For each ship, the first tick that shows its latest change that a client couldn't predict:
    /// a new input, a bump, a hit, a crash or an arrival.
    changed: Vec<Tick>,
    /// Ticks of real time so far, including those of a pause.
    real_ticks: u64,
}

impl Audience {
    pub(super) fn new(race: RaceId, ships: usize) -> Self {
        Self { race, viewers: BTreeMap::new(), changed: vec![Tick(0); ships], real_ticks: 0 }
    }

    pub(super) fn add(&mut self, peer: Peer, ship: Option<ShipId>, race: &Race) {
        self.viewers.insert(peer, Viewer::new(ship, race));
    }

    pub(super) fn remove(&mut self, peer: Peer) {
        self.viewers.remove(&peer);
    }

    pub(super) fn viewer(&mut self, peer: Peer) -> Option<&mut Viewer> {
        self.viewers.get_mut(&peer)
    }

    pub(super) fn peers(&self) -> impl Iterator<Item = Peer> {
        self.viewers.keys().copied()
    }

    /// The ships whose pilots are connected.
    pub(super) fn ships(&self) -> impl Iterator<Item = ShipId> {
        self.viewers.values().filter_map(|viewer| viewer.ship)
    }

    /// Makes news of `ship` urgent, since at `tick` it isn't where clients would predict.
    pub(super) fn note_change(&mut self, ship: ShipId, tick: Tick) {
        self.changed[ship.index()] = tick;
    }

    /// Sends a snapshot to each viewer whose turn it is. Call it once in each tick of real time.
    pub(super) fn send_snapshots(
        &mut self,
        clock: i32,
        race: &Race,
        inputs: &[Input],
        buffers: &[InputBuffer],
        outbox: &mut Outbox,
    ) {
        self.real_ticks += 1;
        let mut subjects = None;
        let watchers = self.viewers.values().filter(|viewer| viewer.ship.is_none()).count() as u64;
        let watchers_every =
            (SNAPSHOT_EVERY * watchers.div_ceil(WATCHERS_AT_FULL_RATE)).min(SLOWEST_SNAPSHOTS);

        for (&peer, viewer) in &mut self.viewers {
            let every = if viewer.ship.is_some() { SNAPSHOT_EVERY } else { watchers_every };
            if !(peer.0 / PEERS_TO_A_TURN + self.real_ticks).is_multiple_of(every) {
                continue;
            }
            let own = viewer.ship.map(|id| {
                let buffer = &buffers[id.index()];
                let (acknowledged, late) = (buffer.known_until(), buffer.late() as u8);
                Own { ship: race.ships()[id.index()], acknowledged, late }
            });
            let echo = viewer.take_echo(clock);
            let flags = race.arena().map_or_else(Vec::new, |arena| {
                let team = viewer.ship.and_then(|id| arena.tally.team_of(id));
                arena.flags.iter().filter_map(|flag| FlagNews::of(flag, team)).collect()
            });
            let mut snapshot = Snapshot {
                race: self.race,
                clock,
                echo,
                own,
                flags,
                rivals: Sightings::default(),
                structures: Vec::new(),
            };
            let subjects =
                subjects.get_or_insert_with(|| Subjects::new(race, inputs, &self.changed));
            viewer.choose_rivals(&mut snapshot, subjects);
            viewer.choose_structures(&mut snapshot, race);
            outbox.datagram(peer, &Down::Snapshot(snapshot));
        }
    }
}
