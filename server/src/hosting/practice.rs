//! Where a tournament's entrants practise while they wait: as many warm-ups as it takes to lend each a ship.

use std::collections::BTreeMap;

use latehome_net::wire::{ToClient, WarmUpPilot};
use latehome_shared::livery::Livery;

use super::live_race::LiveRace;
use super::outbox::{Outbox, Peer};
use super::warm_up::WarmUp;

#[derive(Debug, Default)]
pub(super) struct Practice {
    rooms: Vec<WarmUp>,
    pilots: BTreeMap<Peer, Practiser>,
}

#[derive(Debug)]
struct Practiser {
    /// An index into the rooms.
    room: usize,
    name: String,
    livery: Option<Livery>,
}

impl Practice {
    pub(super) fn has(&self, peer: Peer) -> bool {
        self.pilots.contains_key(&peer)
    }

    pub(super) fn live_race_of(&mut self, peer: Peer) -> Option<&mut LiveRace> {
        self.rooms[self.pilots.get(&peer)?.room].live_race()
    }

    /// Lends a ship to `peer`, unless it has one.
    pub(super) fn enter(
        &mut self,
        peer: Peer,
        name: String,
        livery: Option<Livery>,
        outbox: &mut Outbox,
    ) {
        if self.has(peer) {
            return;
        }
        let room =
            self.rooms.iter().position(|room| room.free_ship().is_some()).unwrap_or_else(|| {
                self.rooms.push(WarmUp::new());
                self.rooms.len() - 1
            });
        self.rooms[room].enter(peer, true, outbox);
        self.pilots.insert(peer, Practiser { room, name, livery });
        self.introduce(room, outbox);
    }

    pub(super) fn leave(&mut self, peer: Peer, outbox: &mut Outbox) {
        if let Some(Practiser { room, .. }) = self.pilots.remove(&peer) {
            self.rooms[room].leave(peer);
            self.introduce(room, outbox);
        }
    }

    pub(super) fn tick(&mut self, outbox: &mut Outbox) {
        self.rooms.iter_mut().for_each(|room| room.tick(outbox));
    }

    /// Tells everyone in `room` who has which ship.
    fn introduce(&self, room: usize, outbox: &mut Outbox) {
        let ships = || self.rooms[room].lent_ships();
        let pilots = ships().map(|(peer, ship)| {
            let Practiser { name, livery, .. } = &self.pilots[&peer];
            WarmUpPilot { ship, name: name.clone(), livery: *livery }
        });
        outbox.broadcast(ships().map(|(peer, _)| peer), &ToClient::WarmUpPilots(pilots.collect()));
    }
}
