//! Who came where.

use std::cmp::{Ordering, Reverse};

use bincode::{Decode, Encode};

use crate::flight::{Ship, Status};
use crate::map::{Course, Team};
use crate::time::Millis;

/// One line of a race's results.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Standing {
    /// The place, from 1. Equal outcomes share a place, and the places after them are skipped.
    pub place: u32,
    /// The entrant's name.
    pub name: String,
    /// How their race ended.
    pub outcome: Outcome,
    /// How often they were wrecked.
    pub crashes: u32,
}

/// How one ship's race ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub enum Outcome {
    /// The ship reached Earth.
    Finished {
        /// The time on Earth's clock, which decides the race.
        earth: Millis,
        /// The time on the ship's own clock.
        ship: Millis,
    },
    /// The ship didn't reach Earth.
    Unfinished {
        /// How far it was from Earth, in whole px.
        distance_left: u64,
    },
    /// The ship was in a match, where there is no Earth.
    Fought {
        /// What decides the match: its kills, or in teams, its team's kills or captures.
        score: u32,
        /// Enemies that it shot down, rammed, or shoved to their end.
        kills: u32,
        /// How often it was wrecked.
        deaths: u32,
        /// The team that the ship was in at the end.
        team: Option<Team>,
        /// When its pilot left the match for good, if they did. They then share no team's result.
        left: Option<Millis>,
    },
}

/// How a match went for one side: a team, or without teams, one pilot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatchVerdict {
    /// It beat every enemy.
    Won,
    /// It shares the lead with an enemy.
    Drew,
    /// An enemy beat it, or its pilot left.
    Lost,
}

impl Outcome {
    /// How `ship` stands now, on its way to Earth. [`Race::outcome`](crate::race::Race::outcome) knows of matches too.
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

    /// The team that the pilot ended a match in, if it had teams.
    pub fn team(self) -> Option<Team> {
        if let Self::Fought { team, .. } = self { team } else { None }
    }

    /// Whether the pilot left a match for good.
    pub fn has_left(self) -> bool {
        matches!(self, Self::Fought { left: Some(_), .. })
    }

    /// How the pilot's side did in a match, against the best of its enemies among `field`, which
    /// has every outcome of the match. A pilot who left has lost. A race has no verdict.
    pub fn verdict(self, field: impl IntoIterator<Item = Self>) -> Option<MatchVerdict> {
        let Self::Fought { team, .. } = self else { return None };
        let rivals = field.into_iter().filter(|other| team.is_none() || other.team() != team);
        let against = Vec::from_iter(rivals.map(|other| other.rank().cmp(&self.rank())));
        // Without teams, one of those who are level with the pilot is the pilot.
        let level = against.iter().filter(|order| order.is_eq()).count();
        Some(match level > usize::from(team.is_none()) {
            _ if self.has_left() || against.contains(&Ordering::Less) => MatchVerdict::Lost,
            true => MatchVerdict::Drew,
            false => MatchVerdict::Won,
        })
    }

    /// Lower is better, and equal is a tie. Those who left a match come last, the earliest last of all.
    pub fn rank(self) -> impl Ord {
        match self {
            Self::Finished { earth, .. } => (0, earth.0.into()),
            Self::Unfinished { distance_left } => (1, distance_left),
            Self::Fought { score, left: None, .. } => (2, (u32::MAX - score).into()),
            Self::Fought { left: Some(at), .. } => (3, (u32::MAX - at.0).into()),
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

/// The pilots who won: the first home in a race, or the side that beat every enemy in a match. Nobody
/// wins a drawn match, or a race in which nobody gets home.
pub fn winners(results: &[Standing]) -> &[Standing] {
    let firsts = &results[..results.partition_point(|line| line.place == 1)];
    let is_won = firsts.first().is_some_and(|Standing { outcome, .. }| {
        matches!(outcome, Outcome::Finished { .. })
            || outcome.verdict(firsts.iter().map(|line| line.outcome)) == Some(MatchVerdict::Won)
    });
    if is_won { firsts } else { &[] }
}
