//! A series of contests, which is a party's cup or a tournament's stage: how its results add up, and
//! who goes on from it.

use std::cmp::Ordering;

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
    #[serde(skip)]
    kills: u32,
    #[serde(skip)]
    deaths: u32,
    /// Their place in each round, best first. Having none is worse than any.
    #[serde(skip)]
    best_places: Vec<u32>,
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
    /// The total of a pilot who brings `points` from rounds of which nothing else is known.
    pub fn carrying(points: u32, seeding: usize) -> Self {
        Self { points, seeding, ..Self::default() }
    }

    /// Adds the next round, in which the pilot may have no `result`.
    pub fn add(&mut self, result: Option<CountedResult>) {
        self.points = self.points.saturating_add(result.map_or(0, |result| result.points));
        if let Some(CountedResult { place: Some(_), outcome, .. }) = result
            && let Outcome::Fought { kills, deaths, left, .. } = outcome
        {
            (self.kills, self.deaths) = (self.kills + kills, self.deaths + deaths);
            self.absences += u32::from(left.is_some());
        }
        self.results.push(result);
        let place = self.latest_place();
        self.best_places.insert(self.best_places.partition_point(|&each| each <= place), place);
    }

    /// Whether any of their results counts.
    pub fn has_result(&self) -> bool {
        self.results.iter().flatten().any(|result| result.place.is_some())
    }

    /// The better pilot is less. Pilots with different seedings never tie.
    pub fn compare(&self, other: &Self) -> Ordering {
        let by_rule = || self.deciding_rule(other).map_or(Ordering::Equal, |(_, order)| order);
        other.points.cmp(&self.points).then_with(by_rule)
    }

    /// Why this pilot is ahead of `next`, if both have a result and they have the same points.
    pub fn tie_break(&self, next: &Self) -> Option<TieBreak> {
        let is_tie = self.points == next.points && self.has_result() && next.has_result();
        self.deciding_rule(next).filter(|_| is_tie).map(|(rule, _)| rule)
    }

    /// The first rule that tells two pilots apart, and its order, in which the better is less.
    fn deciding_rule(&self, other: &Self) -> Option<(TieBreak, Ordering)> {
        let rules = [
            (TieBreak::Absences, self.absences.cmp(&other.absences)),
            (TieBreak::Kills, other.kills.cmp(&self.kills)),
            (TieBreak::Deaths, self.deaths.cmp(&other.deaths)),
            (TieBreak::BestPlaces, self.best_places.cmp(&other.best_places)),
            (TieBreak::LatestRace, self.latest_places().cmp(other.latest_places())),
            (TieBreak::Seeding, self.seeding.cmp(&other.seeding)),
        ];
        rules.into_iter().find(|(_, order)| order.is_ne())
    }

    /// Their place in each round, the latest first. Having none is worse than any.
    fn latest_places(&self) -> impl Iterator<Item = u32> {
        places(&self.results).rev().map(|place| place.unwrap_or(u32::MAX))
    }

    fn latest_place(&self) -> u32 {
        self.latest_places().next().unwrap_or(u32::MAX)
    }
}

fn places(results: &[Option<CountedResult>]) -> impl DoubleEndedIterator<Item = Option<u32>> {
    results.iter().map(|result| result.and_then(|result| result.place))
}

fn as_places<S: Serializer>(results: &[Option<CountedResult>], to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(places(results))
}

/// A series in which everyone who is left flies each round, and the last of it go out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Knockout {
    /// How many go out of each round. With `None` it is a third of those who are left, and at least one.
    pub drop: Option<usize>,
    /// How many are left at the end.
    pub advance: usize,
}

impl Knockout {
    /// A party's knockout has one winner. It takes 12 pilots six races, and 40 pilots nine.
    pub const PARTY: Self = Self { drop: None, advance: 1 };

    /// How many go out of a round that so many pilots are `left` to fly.
    pub fn going_out(self, left: usize) -> usize {
        self.drop.unwrap_or((left / 3).max(1)).min(left.saturating_sub(self.advance))
    }

    /// Orders the `pilots` of a round whose results have been added, and parts those who go on from
    /// those who go out. A pilot with no place in the round is last, and a dead heat goes by the
    /// whole series, so exactly [`Knockout::going_out`] go.
    pub fn judge<T>(self, pilots: &mut [T], total: fn(&T) -> &Total) -> (&mut [T], &mut [T]) {
        pilots.sort_by(|a, b| {
            let (a, b) = (total(a), total(b));
            a.latest_place().cmp(&b.latest_place()).then_with(|| a.compare(b))
        });
        pilots.split_at_mut(pilots.len() - self.going_out(pilots.len()))
    }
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
    fn a_knockout_thins_a_crowd_quickly_and_never_below_those_who_advance() {
        let fields = |rule: Knockout, first| {
            let next = |&left: &usize| Some(left - rule.going_out(left)).filter(|&it| it < left);
            Vec::from_iter(std::iter::successors(Some(first), next))
        };
        assert_eq!(fields(Knockout::PARTY, 2), [2, 1]);
        assert_eq!(fields(Knockout::PARTY, 12), [12, 8, 6, 4, 3, 2, 1]);
        assert_eq!(fields(Knockout::PARTY, 40), [40, 27, 18, 12, 8, 6, 4, 3, 2, 1]);
        assert_eq!(fields(Knockout { drop: Some(4), advance: 8 }, 18), [18, 14, 10, 8]);
    }

    #[test]
    fn the_absent_go_out_first_and_points_settle_only_a_dead_heat() {
        let mut pilots = [
            ("absent", 90, None),
            ("low", 1, Some(2)),
            ("high", 5, Some(2)),
            ("first", 0, Some(1)),
        ]
        .map(|(name, points, place)| {
            let (mut total, outcome) =
                (Total::carrying(points, 1), Outcome::Unfinished { distance_left: 0 });
            let (row, penalty, verdict, points) = (0, crate::time::Millis(0), None, 0);
            total.add(Some(CountedResult { row, place, outcome, penalty, verdict, points }));
            (name, total)
        });
        let (_, out) =
            Knockout { drop: Some(2), advance: 1 }.judge(&mut pilots, |(_, total)| total);
        assert_eq!(Vec::from_iter(out.iter().map(|&(name, _)| name)), ["low", "absent"]);
    }

    #[test]
    fn the_best_go_on_and_a_tie_on_the_line_lets_both_through() {
        let times = [30, 10, 20, 20];
        let going = [0, 1, 2, 9].map(|room| going_on(times, room, |&time| time));
        assert_eq!(going, [&[][..], &[10], &[10, 20, 20], &[10, 20, 20, 30]]);
    }
}
