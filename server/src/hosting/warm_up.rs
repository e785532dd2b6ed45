//! Free flight for those who are waiting. It is a race with no Earth, whose ships are lent out.

use latehome_formats::map::BuiltIn;
use latehome_net::wire::RaceId;
use latehome_shared::race::ShipId;

use super::live_race::LiveRace;
use super::outbox::{Outbox, Peer};

/// Ships to lend. Anyone beyond that many watches.
const SHIPS: usize = 32;

#[derive(Debug, Default)]
pub(super) struct WarmUp {
    /// It runs only while someone is in it.
    heat: Option<Box<LiveRace>>,
    guests: Vec<(Peer, Option<ShipId>)>,
    /// Warm-ups so far. Their ids count down from the top, so that none is ever a race's.
    count: u32,
}

impl WarmUp {
    pub(super) fn heat(&mut self) -> Option<&mut LiveRace> {
        self.heat.as_deref_mut()
    }

    pub(super) fn ship_of(&self, peer: Peer) -> Option<ShipId> {
        self.guests.iter().find(|guest| guest.0 == peer)?.1
    }

    pub(super) fn enter(&mut self, peer: Peer, flies: bool, outbox: &mut Outbox) {
        if self.guests.iter().any(|guest| guest.0 == peer) {
            return;
        }
        let is_free = |&ship: &ShipId| self.guests.iter().all(|guest| guest.1 != Some(ship));
        let ship = ShipId::all().take(SHIPS).find(is_free).filter(|_| flies);
        self.guests.push((peer, ship));
        let heat = self.heat.get_or_insert_with(|| {
            self.count += 1;
            Box::new(LiveRace::warm_up(
                RaceId(u32::MAX - self.count),
                BuiltIn::WARM_UP.course(),
                SHIPS,
            ))
        });
        heat.attach(peer, ship, outbox);
    }

    pub(super) fn leave(&mut self, peer: Peer) {
        self.guests.retain(|guest| guest.0 != peer);
        self.heat.iter_mut().for_each(|heat| heat.detach(peer));
        self.heat.take_if(|_| self.guests.is_empty());
    }

    pub(super) fn close(&mut self) {
        (self.heat, self.guests) = (None, Vec::new());
    }

    pub(super) fn tick(&mut self, outbox: &mut Outbox) {
        self.heat.iter_mut().for_each(|heat| heat.tick(|_| true, outbox));
        if self.heat.take_if(|heat| heat.race().is_over()).is_some() {
            for (peer, ship) in std::mem::take(&mut self.guests) {
                self.enter(peer, ship.is_some(), outbox);
            }
        }
    }
}
