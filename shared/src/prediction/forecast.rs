//! A client's own copy of the structures, flown on between pieces of news with the ships that are near.

use std::sync::Arc;

use super::Rival;
use crate::fleet::Fleet;
use crate::flight::{Ship, ShipId, Sky};
use crate::sighting::Sighting;
use crate::sort;
use crate::structure::{LiveStructure, MovedShip, StructureNews, Structures};
use crate::time::Tick;
use crate::vector::{Vec2, lesser};

/// A ship that is further than this from a structure won't reach it before there is more news, in px.
const TOUCHING_RANGE: f64 = 300.0;
/// Structures further than this from a pilot are moved only by news, in px.
const SIGHT: f64 = 3000.0;
/// About how many particles are flown: once in every tick, and again after every snapshot. The nearest
/// structures come first, and one that is over the greater number by itself is never flown.
const MOST_FOLLOWED: usize = 3000;
const MOST_FLOWN_AGAIN: usize = 600;
const MOST_SHIPS: usize = 32;
/// A longer gap than this many ticks is skipped, which is better than a frozen frame.
const LONGEST_FLIGHT: u32 = 25;

/// The structures at one tick, as far as a client can tell.
#[derive(Clone, Debug)]
pub struct Forecast {
    fleet: Arc<Fleet>,
    structures: Structures,
    /// The indices of the structures that are flown, the nearest first.
    followed: Vec<usize>,
    ships: Vec<NearbyShip>,
    sky: Sky,
}

#[derive(Clone, Debug)]
struct NearbyShip {
    rival: Rival,
    /// The ship a tick ago.
    before: Ship,
    /// Whether a structure has pushed it since the last news of it.
    is_pushed: bool,
}

impl Forecast {
    /// The forecast at tick 0.
    pub fn new(fleet: Arc<Fleet>) -> Self {
        let (structures, sky) =
            (Structures::at_start(fleet.course()), Sky::at(fleet.course(), Tick(0)));
        Self { fleet, structures, followed: Vec::new(), ships: Vec::new(), sky }
    }

    /// The tick that it flies next.
    pub fn tick(&self) -> Tick {
        self.sky.tick()
    }

    /// The structures, as they are at [`Self::tick`].
    pub fn structures(&self) -> &Structures {
        &self.structures
    }

    /// Flies on to `tick`, and takes in a snapshot of it. `eye` is where the client's own ship is.
    pub fn hear(
        &mut self,
        tick: Tick,
        news: &[StructureNews],
        sightings: impl IntoIterator<Item = Sighting>,
        eye: Option<Vec2>,
    ) {
        if self.structures.is_empty() || tick < self.tick() {
            return;
        }
        self.fly_to(tick);
        news.iter().for_each(|news| self.structures.hear(news));
        for sighting in sightings.into_iter().filter(|it| !self.fleet.is_ghost(it.id)) {
            let rival = Rival::seen(&self.fleet, tick, &sighting);
            self.ships.retain(|known| known.rival.id != rival.id);
            self.ships.push(NearbyShip { before: rival.ship, rival, is_pushed: false });
        }
        let structures = &self.structures;
        self.ships.retain(|ship| {
            structures.iter().any(|it| it.distance_to(ship.rival.ship.position) < TOUCHING_RANGE)
        });
        self.ships.drain(..self.ships.len().saturating_sub(MOST_SHIPS));
        // A spectator may be watching any ship.
        let from_ships = |structure: &LiveStructure| {
            let gaps = self.ships.iter().map(|it| structure.distance_to(it.rival.ship.position));
            gaps.fold(SIGHT, lesser)
        };
        let gap =
            |it: &LiveStructure| eye.map_or_else(|| from_ships(it), |eye| it.distance_to(eye));
        self.followed = structures.nearest(gap, SIGHT, MOST_FOLLOWED);
    }

    /// A copy that flies few enough particles to be flown ahead again after every snapshot.
    #[must_use]
    pub fn lighter(&self) -> Self {
        let mut copy = self.clone();
        copy.followed = self.structures.within(self.followed.iter().copied(), MOST_FLOWN_AGAIN);
        copy
    }

    /// Ship `id` as the last tick began and as it ended, if a structure has pushed it since it was seen.
    pub fn pushed(&self, id: ShipId) -> Option<(Ship, Ship)> {
        let ship = self.ships.iter().find(|ship| ship.rival.id == id && ship.is_pushed)?;
        Some((ship.before, ship.rival.ship))
    }

    /// Flies on to `tick`, with each ship holding its input.
    pub fn fly_to(&mut self, tick: Tick) {
        let Self { fleet, structures, followed, ships, sky } = self;
        if tick.since(sky.tick()) > LONGEST_FLIGHT {
            *sky = Sky::at(fleet.course(), tick);
        }
        while sky.tick() < tick {
            let mut flown =
                Vec::from_iter(ships.iter_mut().map(|NearbyShip { rival, before, .. }| {
                    *before = rival.ship;
                    rival.step(sky);
                    MovedShip { before, course: fleet.course_of(rival.id), ship: &mut rival.ship }
                }));
            for index in structures.step_only(followed, &mut flown, fleet.course(), sky) {
                ships[index].is_pushed = true;
            }
            sky.advance(fleet.course());
        }
    }
}

impl Structures {
    /// Just the structures that a ship at `position` may soon touch.
    #[must_use]
    pub fn around(&self, position: Vec2) -> Self {
        let near = self.nearest(|it| it.distance_to(position), TOUCHING_RANGE, MOST_FLOWN_AGAIN);
        self.only(&near)
    }

    /// The indices of those whose `gap` is no more than `range`, the least first, as far as [`Self::within`] goes.
    fn nearest(&self, gap: impl Fn(&LiveStructure) -> f64, range: f64, most: usize) -> Vec<usize> {
        let mut near = Vec::from_iter(self.iter().map(gap).zip(0..).filter(|it| it.0 <= range));
        sort::by_number(&mut near, |it| it.0);
        self.within(near.into_iter().map(|(_, index)| index), most)
    }

    /// The first of `indices`, up to the structure that brings them to `most` particles.
    fn within(&self, indices: impl Iterator<Item = usize>, most: usize) -> Vec<usize> {
        let (size, mut taken) = (|index: usize| self.size_of(index), 0);
        let has_room = |&index: &usize| {
            taken += size(index);
            taken - size(index) < most
        };
        indices.filter(|&index| size(index) <= MOST_FOLLOWED).take_while(has_room).collect()
    }
}
