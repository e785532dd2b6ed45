//! Free flight for those who are waiting. It is a race with no Earth, whose ships are lent out.

use std::collections::BTreeMap;
use std::sync::Arc;

use latehome_formats::map::BuiltIn;
use latehome_net::wire::Occasion;
use latehome_shared::fleet::Fleet;
use latehome_shared::flight::ShipId;
use latehome_shared::livery::Livery;
use latehome_shared::map::Course;

use super::live_race::{LiveRace, Racers};
use super::outbox::{Outbox, Peer};

/// How many ships there are to lend. Anyone who comes when all are lent watches.
const SHIPS: usize = 32;

#[derive(Debug)]
pub(super) struct WarmUp {
    course: Arc<Course>,
    /// The warm-up runs only while someone is in it.
    live: Option<Box<LiveRace>>,
    /// Who is in it, and the ship that each has been lent.
    guests: BTreeMap<Peer, Option<ShipId>>,
}

impl WarmUp {
    pub(super) fn new() -> Self {
        Self { course: BuiltIn::WARM_UP.course(), live: None, guests: BTreeMap::new() }
    }

    pub(super) fn live_race(&mut self) -> Option<&mut LiveRace> {
        self.live.as_deref_mut()
    }

    pub(super) fn ship_of(&self, peer: Peer) -> Option<ShipId> {
        *self.guests.get(&peer)?
    }

    pub(super) fn lent_ships(&self) -> impl Iterator<Item = (Peer, ShipId)> {
        self.guests.iter().filter_map(|(&peer, &ship)| Some((peer, ship?)))
    }

    pub(super) fn free_ship(&self) -> Option<ShipId> {
        ShipId::all().take(SHIPS).find(|&ship| self.lent_ships().all(|(_, lent)| lent != ship))
    }

    pub(super) fn enter(&mut self, peer: Peer, flies: bool, outbox: &mut Outbox) {
        if !self.guests.contains_key(&peer) {
            self.seat(peer, self.free_ship().filter(|_| flies), outbox);
        }
    }

    fn seat(&mut self, peer: Peer, ship: Option<ShipId>, outbox: &mut Outbox) {
        self.guests.insert(peer, ship);
        let live = self.live.get_or_insert_with(|| {
            let people = Livery::all().take(SHIPS).map(|livery| (String::new(), livery)).collect();
            let (fleet, racers) = (
                Fleet::standard(self.course.clone(), SHIPS),
                Racers { people, ..Racers::default() },
            );
            Box::new(LiveRace::unannounced(fleet, racers, Occasion::WarmUp, 0, outbox))
        });
        live.attach(peer, ship, outbox);
    }

    pub(super) fn leave(&mut self, peer: Peer) {
        self.guests.remove(&peer);
        if let Some(live) = &mut self.live {
            live.detach(peer);
        }
        self.live.take_if(|_| self.guests.is_empty());
    }

    pub(super) fn close(&mut self) {
        (self.live, self.guests) = (None, BTreeMap::new());
    }

    pub(super) fn tick(&mut self, outbox: &mut Outbox) {
        if let Some(live) = &mut self.live {
            live.tick(|_| true, outbox);
        }
        if self.live.take_if(|live| live.race().is_over()).is_some() {
            for (peer, ship) in std::mem::take(&mut self.guests) {
                self.seat(peer, ship, outbox);
            }
        }
    }
}
