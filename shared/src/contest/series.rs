//! A series of contests, which is a party's cup or a tournament's stage: how its results add up, and
//! who goes on from it.

use std::cmp::Reverse;

use serde::{Serialize, Serializer};

use super::CountedResult;
use crate::outcome::Outcome;
use crate::ranking::with_places;

/// One pilot's results in a series so far. The field names are those of the JSON.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Total {
    /// The sum of their points.
    pub points: u32,
    /// Their result in each round, if they have one.
    #[serde(rename = "places", serialize_with = "as_places")]
    pub results: Vec<Option<CountedResult>>,
    /// Where they came in the order that the series was dealt from, counting from 1.
    pub seeding: usize,
    /// How many matches they have left or missed.
    #[serde(skip)]
    pub absences: u32,
}

/// The rule that puts one pilot ahead of another with the same points. They are tried in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum TieBreak {
    /// Between heats, the better place in their own.
    HeatPlace,
    /// Fewer matches left or missed. A pilot who isn't there can't be shot down, so this comes first.
    Absences,
    /// More kills.
    Kills,
    /// Fewer deaths.
    Deaths,
    /// More wins, then more second places, and so on.
    BestPlaces,
    /// The better place in the latest race in which they differ.
    LatestRace,
    /// The better seeding.
    Seeding,
}

impl TieBreak {
    /// What is said of the pilot who is ahead.
    pub fn words(self) -> &'static str {
        match self {
            Self::HeatPlace => "ahead on place in heat",
            Self::Absences => "ahead on fewer absences",
            Self::Kills => "ahead on kills",
            Self::Deaths => "ahead on fewer deaths",
            Self::BestPlaces => "ahead on best places",
            Self::LatestRace => "ahead on latest race",
            Self::Seeding => "ahead on seed",
        }
    }
}

impl Total {
    /// Adds the next round, in which the pilot may have no `result`.
    pub fn add(&mut self, result: Option<CountedResult>) {
        self.points = self.points.saturating_add(result.map_or(0, |result| result.points));
        self.absences +=
            u32::from(result.is_some_and(|it| it.place.is_some() && it.outcome.has_left()));
        self.results.push(result);
    }

    /// Whether any of their results counts.
    pub fn has_result(&self) -> bool {
        self.results.iter().flatten().any(|result| result.place.is_some())
    }

    /// Lower is better. Pilots with different seedings never tie.
    pub fn merit(&self) -> impl Ord + use<> {
        (Reverse(self.points), self.tie_breaks().map(|(_, figures)| figures))
    }

    /// Why this pilot is ahead of `next`, if both have a result and they have the same points.
    pub fn tie_break(&self, next: &Self) -> Option<TieBreak> {
        let is_tie = self.points == next.points && self.has_result() && next.has_result();
        let mut rules = is_tie.then(|| std::iter::zip(self.tie_breaks(), next.tie_breaks()))?;
        rules.find(|(own, other)| own != other).map(|((rule, _), _)| rule)
    }

    /// Each rule, with the figures that it compares in turn. Lower is better.
    fn tie_breaks(&self) -> [(TieBreak, Vec<u32>); 6] {
        let (mut kills, mut deaths) = (0, 0);
        for result in self.results.iter().flatten().filter(|result| result.place.is_some()) {
            if let Outcome::Fought { kills: more_kills, deaths: more_deaths, .. } = result.outcome {
                (kills, deaths) = (kills + more_kills, deaths + more_deaths);
            }
        }
        let latest_first =
            Vec::from_iter(places(&self.results).rev().map(|it| it.unwrap_or(u32::MAX)));
        let mut best_first = latest_first.clone();
        best_first.sort_unstable();
        [
            (TieBreak::Absences, vec![self.absences]),
            (TieBreak::Kills, vec![u32::MAX - kills]),
            (TieBreak::Deaths, vec![deaths]),
            (TieBreak::BestPlaces, best_first),
            (TieBreak::LatestRace, latest_first),
            (TieBreak::Seeding, vec![self.seeding as u32]),
        ]
    }
}

fn places(results: &[Option<CountedResult>]) -> impl DoubleEndedIterator<Item = Option<u32>> {
    results.iter().map(|result| result.and_then(|result| result.place))
}

fn as_places<S: Serializer>(results: &[Option<CountedResult>], to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(places(results))
}

/// Each of `totals`, which are names and points, with its place, best first. A cup breaks no ties:
/// equal points share a place, and are listed by name.
pub fn by_points<Name: Ord>(
    totals: impl IntoIterator<Item = (Name, u32)>,
) -> Vec<(u32, (Name, u32))> {
    let mut totals = Vec::from_iter(totals);
    totals.sort_unstable();
    with_places(totals, |&(_, points)| Reverse(points))
}

/// Those of `pilots` who go on when there is `room` for so many, best first. Lower `merit` is better,
/// and pilots who tie for the last of the room all go on. With room for one, these are the champions.
pub fn going_on<T, M: Ord>(
    pilots: impl IntoIterator<Item = T>,
    room: usize,
    merit: impl Fn(&T) -> M,
) -> Vec<T> {
    let ranked = with_places(pilots, merit).into_iter();
    ranked.take_while(|(place, _)| *place as usize <= room).map(|(_, pilot)| pilot).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_go_on_and_a_tie_on_the_line_lets_both_through() {
        let times = [30, 10, 20, 20];
        let going = [0, 1, 2, 9].map(|room| going_on(times, room, |&time| time));
        assert_eq!(going, [&[][..], &[10], &[10, 20, 20], &[10, 20, 20, 30]]);
    }
}
