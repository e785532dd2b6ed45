//! A race as a value: ships, a tick, and the rule that ends it.

mod results;

use std::sync::Arc;

use bincode::{Decode, Encode};

pub use results::{Outcome, Standing};

use crate::flight::{Input, Ship, Sky, Status};
use crate::map::Course;
use crate::random::Digest;
use crate::time::Tick;

/// The most ships that one race can hold.
pub const MOST_SHIPS: usize = 1024;

/// A ship's place in a race's list of entrants. It has no bearing on the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
pub struct ShipId(pub u16);

impl ShipId {
    /// The ids of a race's ships, in order. Zip it with any list that has an item a ship.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..MOST_SHIPS as u16).map(Self)
    }

    /// Its index in such a list.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// Who flies a ship.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Entrant {
    /// Unique within the race.
    pub name: String,
    /// Whether it is a bot that only fills a seat. Its arrival doesn't start the cutoff.
    pub filler: bool,
}

/// A race at one tick.
#[derive(Clone, Debug)]
pub struct Race {
    course: Arc<Course>,
    entrants: Arc<[Entrant]>,
    ships: Vec<Ship>,
    sky: Sky,
    cutoff: Option<Tick>,
}

impl Race {
    /// Everyone on the start line, at tick 0.
    pub fn new(course: Arc<Course>, entrants: impl Into<Arc<[Entrant]>>) -> Self {
        let entrants = entrants.into();
        let ships = vec![Ship::at_start(&course); entrants.len()];
        Self { sky: Sky::at(&course, Tick(0)), course, entrants, ships, cutoff: None }
    }

    /// Flies one tick, with an input for each entrant.
    pub fn step(&mut self, inputs: &[Input]) {
        assert_eq!(inputs.len(), self.ships.len(), "a race takes one input a ship");
        for (ship, &input) in self.ships.iter_mut().zip(inputs) {
            ship.step(input, &self.course, &self.sky);
        }
        self.sky.advance(&self.course);
        self.cutoff = self.cutoff.or_else(|| self.cutoff_after_first_arrival());
    }

    fn cutoff_after_first_arrival(&self) -> Option<Tick> {
        let only_fillers = || self.entrants.iter().all(|entrant| entrant.filler);
        let arrivals = self.ships.iter().zip(&*self.entrants).filter_map(|(ship, entrant)| {
            let Status::Home(at) = ship.status else { return None };
            (!entrant.filler || only_fillers()).then_some(at.0)
        });
        let first = arrivals.min_by(f64::total_cmp)?;
        Some(Tick(libm::ceil(first * (1.0 + self.course.map().race.cutoff)) as u32))
    }

    /// The tick that is flown next.
    pub fn tick(&self) -> Tick {
        self.sky.tick()
    }

    /// The tick at which the race ends, once someone's arrival has set it.
    pub fn cutoff(&self) -> Option<Tick> {
        self.cutoff
    }

    /// Whether time has run out, or nobody is left flying.
    pub fn is_over(&self) -> bool {
        self.tick() >= self.cutoff.unwrap_or(Tick(self.course.map().race.time_limit))
            || self.ships.iter().all(|ship| ship.is_done(&self.course))
    }

    /// The course.
    pub fn course(&self) -> &Arc<Course> {
        &self.course
    }

    /// Who is racing, in the order of their [`ShipId`]s.
    pub fn entrants(&self) -> &[Entrant] {
        &self.entrants
    }

    /// Their ships, in the same order.
    pub fn ships(&self) -> &[Ship] {
        &self.ships
    }

    /// A hash of every bit that changes.
    pub fn checksum(&self) -> u64 {
        let cutoff = self.cutoff.map_or(u64::MAX, |tick| tick.0.into());
        let digest = Digest::default().word(self.tick().0.into()).word(cutoff);
        self.ships.iter().fold(digest, |digest, ship| ship.digest(digest)).finish()
    }

    /// The results if the race ended now, best first.
    pub fn standings(&self) -> Vec<Standing> {
        results::rank(&self.course, &self.entrants, &self.ships)
    }
}
