//! When each ship was wrecked, and by what. It is all found by watching a race, so nothing is stored for it.

use crate::flight::{Hazard, Ship, ShipId, Status};
use crate::map::{Course, Landmark, Mass};
use crate::race::Race;
use crate::time::Tick;
use crate::vector::greater;

/// One of the crashes that a result counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wreck {
    /// The ship that was wrecked.
    pub ship: ShipId,
    /// The tick in which it was.
    pub tick: Tick,
    /// What wrecked it.
    pub by: Hazard,
    /// The index among the map's bodies of the one that it hit or fell into.
    pub body: Option<usize>,
}

/// Gathers the wrecks of one race.
#[derive(Clone, Debug, Default)]
pub struct WreckWatch {
    /// The wrecks so far, earliest first.
    pub wrecks: Vec<Wreck>,
    /// How many crashes each ship had when it was last looked at.
    crashes: Vec<u32>,
}

impl WreckWatch {
    /// Looks at `race`. Call it after every tick.
    pub fn note(&mut self, race: &Race) {
        self.crashes.resize(race.ships().len(), 0);
        for ((id, ship), known) in ShipId::all().zip(race.ships()).zip(&mut self.crashes) {
            if ship.crashes > std::mem::replace(known, ship.crashes)
                && let Status::Wrecked { during: tick, by } = ship.status
            {
                let body = body_hit(ship, by, tick, race.fleet().course_of(id));
                self.wrecks.push(Wreck { ship: id, tick, by, body });
            }
        }
    }
}

/// A wreck lies where it was stopped, so the body is the one of its kind whose surface is nearest. Heavy
/// terrain can trap a ship as a hole does, and then no hole is within reach.
fn body_hit(wreck: &Ship, by: Hazard, tick: Tick, course: &Course) -> Option<usize> {
    let Hazard::Body(kind) = by else { return None };
    let margin = course.map().ship.radius + course.map().physics.c;
    let gap = |(index, mass): (usize, &Mass)| {
        let distance = (wreck.position - mass.position(tick.at(0.5))).length();
        let is_in_reach = distance <= greater(mass.radius, mass.zone) + margin;
        (mass.landmark == Landmark::Body(kind) && is_in_reach)
            .then_some((index, distance - mass.radius))
    };
    let gaps = course.masses().iter().enumerate().filter_map(gap);
    gaps.min_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(index, _)| index)
}
