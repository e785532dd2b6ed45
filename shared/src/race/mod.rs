//! A race as a value: ships, a tick, and the rule that ends it.

mod weapons;

use std::sync::Arc;

pub use weapons::{Barrage, ShotTarget, Strike};

use crate::arena::{Arena, FlownTick};
use crate::contact::{self, Mover};
use crate::fleet::{Entrant, Fleet};
use crate::flight::{Input, Ship, ShipId, Sky, Status};
use crate::lanes::{InstructionSet, LANES};
use crate::map::Course;
use crate::mode::EndRule;
use crate::outcome::{Outcome, Standing};
use crate::random::Digest;
use crate::ranking::with_places;
use crate::structure::{MovedShip, Structures};
use crate::time::Tick;

/// A race at one tick.
#[derive(Clone, Debug)]
pub struct Race {
    fleet: Arc<Fleet>,
    entrants: Arc<[Entrant]>,
    ships: Vec<Ship>,
    barrage: Barrage,
    arena: Option<Arena>,
    jolted: Vec<ShipId>,
    structures: Structures,
    sky: Sky,
    cutoff: Option<Tick>,
}

impl Race {
    /// A race at tick 0, with everyone on the start line in the standard ship.
    pub fn new(course: Arc<Course>, entrants: impl Into<Arc<[Entrant]>>) -> Self {
        let entrants = entrants.into();
        Self::of(Fleet::standard(course, entrants.len()), entrants)
    }

    /// A race at tick 0 in `fleet`, which has a ship for each entrant.
    pub fn of(fleet: Arc<Fleet>, entrants: impl Into<Arc<[Entrant]>>) -> Self {
        let (entrants, ships) = (entrants.into(), Vec::from_iter(fleet.starts()));
        assert_eq!(entrants.len(), ships.len(), "a race has one ship an entrant");
        Self {
            sky: Sky::at(fleet.course(), Tick(0)),
            structures: Structures::at_start(fleet.course()),
            arena: Arena::new(&fleet),
            fleet,
            entrants,
            ships,
            barrage: Barrage::default(),
            jolted: Vec::new(),
            cutoff: None,
        }
    }

    /// Flies one tick, with an input for each entrant.
    pub fn step(&mut self, inputs: &[Input]) {
        assert_eq!(inputs.len(), self.ships.len(), "a race takes one input a ship");
        let before = self.is_crowded().then(|| self.ships.clone());
        self.fleet.step(&mut self.ships, inputs, &self.sky);
        if let Some(before) = before {
            let pushed = self.step_structures(&before);
            self.fight(&before, inputs);
            self.jolted.extend(pushed);
        }
        self.end_tick();
    }

    /// Does as [`Race::step`] for each race and its inputs, to the bit. The ships of races that have only
    /// one fly side by side.
    pub fn step_each<'a>(races: impl Iterator<Item = (&'a mut Self, &'a [Input])>) {
        let mut lone = Vec::with_capacity(LANES);
        for (race, inputs) in races {
            match (&race.ships[..], inputs) {
                ([_], &[input]) if !race.is_crowded() => lone.push((race, input)),
                _ => race.step(inputs),
            }
        }
        InstructionSet::best().step_apart(lone.iter_mut().map(|(race, input)| {
            (&mut race.ships[0], *input, &**race.fleet.course_of(ShipId(0)), &race.sky)
        }));
        lone.into_iter().for_each(|(race, _)| race.end_tick());
    }

    /// Whether a ship can meet anything but the course.
    fn is_crowded(&self) -> bool {
        self.course().is_fight() || !self.structures.is_empty()
    }

    fn end_tick(&mut self) {
        self.sky.advance(self.fleet.course());
        self.cutoff = self.cutoff.or_else(|| self.cutoff_after_first_arrival());
    }

    /// Steps the structures among ships that were as `before`, and gives those that they have pushed.
    fn step_structures(&mut self, before: &[Ship]) -> Vec<ShipId> {
        if self.structures.is_empty() {
            return Vec::new();
        }
        let ships = ShipId::all().zip(before).zip(&mut self.ships);
        let ships = ships.filter(|((id, _), _)| !self.fleet.is_ghost(*id));
        let flown =
            |((id, before), ship)| MovedShip { before, ship, course: self.fleet.course_of(id) };
        let mut ships = Vec::from_iter(ships.map(flown));
        let pushed = self.structures.step(&mut ships, self.fleet.course(), &self.sky);
        pushed.into_iter().filter_map(|index| Some(self.racers().nth(index)?.0)).collect()
    }

    /// Works out what the ships have done to each other, since they were as `before`.
    fn fight(&mut self, before: &[Ship], inputs: &[Input]) {
        let (fleet, entrants, during) = (&*self.fleet, &*self.entrants, self.sky.tick());
        let tick = FlownTick { before, inputs, fleet, entrants, during };
        if let Some(arena) = &mut self.arena {
            arena.fly_flags(&mut self.ships, &tick, &self.sky);
        }
        let (map, ships) =
            (self.fleet.course().map(), ShipId::all().zip(before).zip(&mut self.ships));
        let ships = ships.filter(|((id, _), _)| !self.fleet.is_ghost(*id));
        let movers = ships.filter_map(|((id, before), ship)| {
            Mover::new(id, before, ship, self.fleet.course_of(id))
        });
        let mut movers = Vec::from_iter(movers);
        if map.contact.enabled {
            let are_allies = |a, b| self.arena.as_ref().is_some_and(|it| it.tally.are_allies(a, b));
            contact::collide(&mut movers, self.sky.tick(), are_allies);
        }
        if map.weapons.enabled {
            self.barrage.step(
                &mut movers,
                self.arena.as_mut(),
                &mut self.structures,
                &self.fleet,
                &self.sky,
            );
        }
        self.jolted = movers.iter().filter(|mover| mover.is_jolted).map(|mover| mover.id).collect();
        if let Some(arena) = &mut self.arena {
            arena.settle(&mut self.ships, &tick);
        }
    }

    fn cutoff_after_first_arrival(&self) -> Option<Tick> {
        if self.course().mode().rulebook().ending != EndRule::Cutoff {
            return None;
        }
        let only_fillers = || self.entrants.iter().all(|entrant| entrant.filler);
        let arrivals = self.racers().filter_map(|(_, ship, entrant)| {
            let Status::Home(at) = ship.status else { return None };
            (!entrant.filler || only_fillers()).then_some(at.0)
        });
        let first = arrivals.min_by(f64::total_cmp)?;
        Some(Tick(libm::ceil(first * (1.0 + self.course().map().race.cutoff)) as u32))
    }

    /// The tick that is flown next.
    pub fn tick(&self) -> Tick {
        self.sky.tick()
    }

    /// Where the masses are during that tick.
    pub fn sky(&self) -> &Sky {
        &self.sky
    }

    /// The tick at which the race ends, once someone's arrival has set it.
    pub fn cutoff(&self) -> Option<Tick> {
        self.cutoff
    }

    /// Whether time has run out, or nobody is left flying.
    pub fn is_over(&self) -> bool {
        if let Some(arena) = &self.arena {
            return arena.is_over(self.tick(), &self.ships);
        }
        self.tick() >= self.cutoff.unwrap_or(Tick(self.course().map().race.time_limit))
            || self.racers().all(|(_, ship, _)| ship.is_done(self.course()))
    }

    /// The course, as the standard ship flies it.
    pub fn course(&self) -> &Arc<Course> {
        self.fleet.course()
    }

    /// Who flies what.
    pub fn fleet(&self) -> &Arc<Fleet> {
        &self.fleet
    }

    /// The shots in flight.
    pub fn barrage(&self) -> &Barrage {
        &self.barrage
    }

    /// The score and the flags, if this is a match.
    pub fn arena(&self) -> Option<&Arena> {
        self.arena.as_ref()
    }

    /// Who is racing, in the order of their [`ShipId`]s.
    pub fn entrants(&self) -> &[Entrant] {
        &self.entrants
    }

    /// The ships, in the order of their [`ShipId`]s.
    pub fn ships(&self) -> &[Ship] {
        &self.ships
    }

    /// Every ship that isn't a [ghost](Fleet::is_ghost), with its pilot.
    pub fn racers(&self) -> impl Iterator<Item = (ShipId, &Ship, &Entrant)> {
        let all = ShipId::all().zip(&self.ships).zip(&*self.entrants);
        all.map(|((id, ship), entrant)| (id, ship, entrant))
            .filter(|&(id, ..)| !self.fleet.is_ghost(id))
    }

    /// The structures, as they stand.
    pub fn structures(&self) -> &Structures {
        &self.structures
    }

    /// The ships that were bumped or hit in the last tick.
    pub fn jolted(&self) -> &[ShipId] {
        &self.jolted
    }

    /// A hash of every bit that changes. Replays hold it, so new state must add nothing to it in
    /// races that don't use that state.
    pub fn checksum(&self) -> u64 {
        let Self {
            ships,
            barrage,
            arena,
            structures,
            sky,
            cutoff,
            fleet: _,
            entrants: _,
            jolted: _,
        } = self;
        let cutoff = cutoff.map_or(u64::MAX, |tick| tick.0.into());
        let digest = structures.digest(Digest::default().word(sky.tick().0.into()).word(cutoff));
        let digest = arena.as_ref().map_or(digest, |arena| arena.digest(digest));
        barrage.digest(ships.iter().fold(digest, |digest, ship| ship.digest(digest))).finish()
    }

    /// How ship `id` stands now.
    pub fn outcome(&self, id: ShipId) -> Outcome {
        match &self.arena {
            Some(arena) => arena.outcome(id, self.tick()),
            None => Outcome::of(&self.ships[id.index()], self.course()),
        }
    }

    /// The results if the race ended now, best first. Ties are listed by name in the end, so that nothing
    /// depends on who joined first.
    pub fn standings(&self) -> Vec<Standing> {
        let mut standings: Vec<_> = self
            .racers()
            .map(|(id, ship, entrant)| Standing {
                place: 1,
                name: entrant.name.clone(),
                outcome: self.outcome(id),
                crashes: ship.crashes,
            })
            .collect();
        standings
            .sort_by(|a, b| (a.outcome.listing(), &a.name).cmp(&(b.outcome.listing(), &b.name)));
        let ranked = with_places(standings, |standing| standing.outcome.rank());
        ranked.into_iter().map(|(place, standing)| Standing { place, ..standing }).collect()
    }
}
