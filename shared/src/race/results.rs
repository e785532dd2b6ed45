//! Who came where.

use std::cmp::Reverse;

use bincode::{Decode, Encode};

use super::{Race, ShipId};
use crate::arena::Team;
use crate::flight::{Ship, Status};
use crate::map::Course;
use crate::ranking::with_places;
use crate::time::Millis;

/// One line of a race's results.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Standing {
    /// From 1. Equal outcomes share a place, and the places after them are skipped.
    pub place: u32,
    /// The entrant's name.
    pub name: String,
    /// How their race ended.
    pub outcome: Outcome,
    /// How often they were wrecked.
    pub crashes: u32,
}

impl Standing {
    /// What this place scores in a cup, in a race of `field` ships: a point for racing, and one for
    /// each pilot who didn't do better. Equal places score equally.
    pub fn points(&self, field: usize) -> u32 {
        (field as u32 + 1).saturating_sub(self.place)
    }
}

/// How one ship's race ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub enum Outcome {
    /// It reached Earth.
    Finished {
        /// On Earth's clock, which decides the race.
        earth: Millis,
        /// On its own.
        ship: Millis,
    },
    /// It didn't.
    Unfinished {
        /// How far it was from Earth, in whole px.
        distance_left: u64,
    },
    /// It was in a match, where there is no Earth.
    Fought {
        /// What decides the match: its kills, or in teams, its team's kills or captures.
        score: u32,
        /// Enemies that it shot down, rammed, or shoved to their end.
        kills: u32,
        /// How often it was wrecked.
        deaths: u32,
        /// The one that it was in at the end.
        team: Option<Team>,
    },
}

impl Outcome {
    /// How `ship` stands now, on its way to Earth. [`Race::outcome`](super::Race::outcome) knows of matches too.
    pub fn of(ship: &Ship, course: &Course) -> Self {
        match ship.status {
            Status::Home(at) => Self::Finished {
                earth: Millis::from_ticks(at.0),
                ship: Millis::from_ticks(ship.clock.0),
            },
            Status::Flying | Status::Wrecked { .. } => Self::Unfinished {
                distance_left: libm::round(course.distance_left(ship.position)) as u64,
            },
        }
    }

    /// Lower is better, and equal is a tie.
    pub fn rank(self) -> impl Ord {
        match self {
            Self::Finished { earth, .. } => (0, earth.0.into()),
            Self::Unfinished { distance_left } => (1, distance_left),
            Self::Fought { score, .. } => (2, (u32::MAX - score).into()),
        }
    }

    /// The order in which a tie is listed: each team together, and its best first.
    pub fn listing(self) -> impl Ord {
        match self {
            Self::Fought { team, kills, deaths, .. } => Some((team, Reverse(kills), deaths)),
            Self::Finished { .. } | Self::Unfinished { .. } => None,
        }
    }
}

/// Best first. Ties are listed by name in the end, so that nothing depends on who joined first.
pub(super) fn rank(race: &Race) -> Vec<Standing> {
    let mut standings: Vec<_> = ShipId::all()
        .zip(race.entrants())
        .map(|(id, entrant)| Standing {
            place: 1,
            name: entrant.name.clone(),
            outcome: race.outcome(id),
            crashes: race.ships()[id.index()].crashes,
        })
        .collect();
    standings.sort_by(|a, b| (a.outcome.listing(), &a.name).cmp(&(b.outcome.listing(), &b.name)));
    let ranked = with_places(standings, |standing| standing.outcome.rank());
    ranked.into_iter().map(|(place, standing)| Standing { place, ..standing }).collect()
}
