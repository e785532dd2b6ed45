//! What a built-in pilot, or steering help, remembers of the other ships.

use std::collections::BTreeMap;

use super::aim::pace;
use crate::flight::{Ship, ShipId, Status};
use crate::map::Course;
use crate::sighting::Sighting;
use crate::time::Tick;

/// News of a ship is no use after this many ticks.
const STALE: u32 = 100;

/// The latest sighting of each rival.
#[derive(Debug, Default)]
pub struct Rivals(BTreeMap<ShipId, (Tick, Sighting)>);

impl Rivals {
    /// Takes in a `sighting` that shows `tick`.
    pub fn note(&mut self, tick: Tick, sighting: &Sighting) {
        self.0.insert(sighting.id, (tick, *sighting));
    }

    /// The rivals that were lately seen in flight, each moved on in a straight line to `tick`.
    pub fn at(&self, tick: Tick, course: &Course) -> impl Iterator<Item = (ShipId, Ship)> {
        self.0.values().filter_map(move |&(seen, sighting)| {
            let (ship, age) = (sighting.ship(seen, course), tick.since(seen));
            let position = ship.position + pace(ship.velocity, course) * f64::from(age);
            (age < STALE && ship.status == Status::Flying)
                .then_some((sighting.id, Ship { position, ..ship }))
        })
    }
}
