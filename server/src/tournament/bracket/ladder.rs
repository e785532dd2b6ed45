//! A ladder: its rounds, what is left of them, and everyone's rating.
//!
//! Ratings follow from the races that count, round by round. The heats of one round have no bot in
//! common, so their order doesn't matter, and a race of the latest round can be taken in by itself.
//! That keeps the cost of a race level however long the record grows. Only a ruling on results or entrants, or the rerun of
//! an earlier round's race, has the ratings worked out afresh.

use std::collections::BTreeMap;

use super::matching::{self, Candidate};
use super::rating::{self, RatedSide, Rating};
use super::sanctions::{CountedResult, Sanctions};
use super::{Field, SeatId, SeatStatus};
use crate::tournament::record::{Draw, Fixture, RaceRecord, Record};

#[derive(Clone, Debug)]
pub(crate) struct Ladder {
    /// By seat.
    pub(crate) rungs: Vec<Rung>,
    /// For each round that has been drawn, the index of its draw in the record.
    pub(crate) draws: Vec<usize>,
    /// The heats that have no race that counts, with their seats in the order drawn.
    unflown: BTreeMap<Heat, Vec<SeatId>>,
    /// How many of each heat's races are void.
    reruns: BTreeMap<Heat, usize>,
    /// The results of the races that count, by their numbers.
    results: BTreeMap<u32, Vec<CountedResult>>,
    sanctions: Sanctions,
}

/// How one bot stands.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rung {
    pub(crate) rating: Rating,
    /// How many of its results count.
    pub(crate) races: usize,
}

/// Earlier rounds sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Heat {
    round: usize,
    number: usize,
}

impl From<Fixture> for Heat {
    fn from(Fixture { round, heat, .. }: Fixture) -> Self {
        Self { round, number: heat }
    }
}

impl Ladder {
    pub(super) fn of(record: &Record, field: &Field, sanctions: Sanctions) -> Self {
        let (rungs, draws, unflown, reruns, results) = Default::default();
        let mut ladder = Self { rungs, draws, unflown, reruns, results, sanctions };
        ladder.add_seats(field);
        let (void, mut rounds) = (record.void(), vec![Vec::new(); record.rounds_drawn()]);
        let races = (1..).zip(&record.races).map(|(number, race)| (number, race.attempt.fixture));
        for (number, fixture) in races.filter(|(_, fixture)| fixture.stage == 0) {
            match void.contains(&number) {
                true => *ladder.reruns.entry(fixture.into()).or_default() += 1,
                false => rounds[fixture.round].push(number),
            }
        }
        let draws = (0..record.draws.len()).filter(|&draw| record.draws[draw].round.is_some());
        for (draw, races) in draws.zip(rounds) {
            ladder.begin_round(record, field, draw);
            races.into_iter().for_each(|number| ladder.count(record, field, number));
        }
        ladder
    }

    /// Gives a rung to each seat that is new to `field`.
    pub(super) fn add_seats(&mut self, field: &Field) {
        self.rungs.resize(field.seats.len(), Rung::default());
    }

    /// Takes in the next round, whose draw has this index in the record.
    pub(super) fn begin_round(&mut self, record: &Record, field: &Field, draw: usize) {
        let round = self.draws.len();
        self.draws.push(draw);
        for (seat, rung) in self.rungs.iter_mut().enumerate() {
            if field.holder(record, seat).updates.binary_search(&round).is_ok() {
                rung.rating = rung.rating.widened();
            }
        }
        for (number, names) in record.draws[draw].heats.iter().enumerate() {
            let seats = names.iter().filter_map(|name| field.seat_of(name));
            self.unflown.insert(Heat { round, number }, seats.collect());
        }
    }

    /// Takes in race `number`, which is of the latest round. Only a heat's first race counts.
    pub(super) fn count(&mut self, record: &Record, field: &Field, number: u32) {
        let Some(RaceRecord { attempt, outcome: Some(outcome), .. }) = record.race(number) else {
            return;
        };
        let Some(drawn) = self.unflown.remove(&attempt.fixture.into()) else { return };
        let mut results = self.sanctions.count(number, outcome, field);
        let rows = BTreeMap::from_iter(results.iter().enumerate().map(|(row, it)| (it.seat, row)));
        let placed = drawn.iter().filter_map(|seat| rows.get(seat).copied());
        let placed = Vec::from_iter(placed.filter(|&row| results[row].place.is_some()));
        let before = Vec::from_iter(results.iter().map(|result| self.rungs[result.seat].rating));
        let (left, stayed): (Vec<usize>, _) = placed.iter().partition(|&&row| {
            results[row].outcome.has_left() && results[row].outcome.team().is_some()
        });
        self.rate(&results, &sides(&results, stayed.clone()));
        // A team's rating is the sum of its bots', so one bot would lose nothing by losing to a team.
        // A bot that left its team loses to each bot that stayed instead.
        for &loser in &left {
            stayed.iter().for_each(|&winner| self.rate(&results, &[vec![winner], vec![loser]]));
        }
        for row in placed {
            let (rung, result) = (&mut self.rungs[results[row].seat], &mut results[row]);
            result.gain = rung.rating.rating - before[row].rating;
            (result.rating, rung.races) = (Some(rung.rating), rung.races + 1);
        }
        self.results.insert(number, results);
    }

    /// Moves the ratings by how `sides` did against one another. Each is a list of rows of `results`.
    fn rate(&mut self, results: &[CountedResult], sides: &[Vec<usize>]) {
        let mut rated = Vec::from_iter(sides.iter().map(|rows| RatedSide {
            place: results[rows[0]].place.unwrap_or_default(),
            members: rows.iter().map(|&row| self.rungs[results[row].seat].rating).collect(),
        }));
        rating::rate(&mut rated);
        let ratings = rated.into_iter().flat_map(|side| side.members);
        for (&row, rating) in sides.iter().flatten().zip(ratings) {
            self.rungs[results[row].seat].rating = rating;
        }
    }

    /// The races that have no results yet, earliest first. A heat that everyone has left has none.
    pub(super) fn pending(&self, field: &Field) -> impl Iterator<Item = Fixture> {
        let heats = self.unflown.iter();
        heats
            .filter(|(_, seats)| seats.iter().any(|&seat| field.is_active(seat)))
            .map(|(heat, _)| Fixture { stage: 0, heat: heat.number, round: heat.round })
    }

    pub(crate) fn has_rounds_to_draw(&self, record: &Record) -> bool {
        self.draws.len() < record.plan.stages[0].races
    }

    /// Those who were drawn for `fixture`, if it has yet to be flown.
    pub(super) fn drawn_for(&self, fixture: Fixture) -> &[SeatId] {
        self.unflown.get(&fixture.into()).map_or(&[], Vec::as_slice)
    }

    /// How many races of `fixture` have been made void.
    pub(crate) fn reruns(&self, fixture: Fixture) -> usize {
        self.reruns.get(&fixture.into()).copied().unwrap_or(0)
    }

    /// The results of race `number`, if it is one of the ladder's that count.
    pub(super) fn results(&self, number: u32) -> Option<&[CountedResult]> {
        self.results.get(&number).map(Vec::as_slice)
    }

    /// The next round, unless there are too few bots for a race.
    pub(crate) fn next_draw(&self, record: &Record, field: &Field) -> Option<Draw> {
        let (round, plan) = (self.draws.len(), &record.plan);
        let active = (0..field.seats.len()).filter(|&seat| field.is_active(seat));
        let bots = Vec::from_iter(active.map(|seat| {
            let name = &field.seats[seat].name;
            Candidate { name, rating: self.rungs[seat].rating, lot: record.lot_in(0, round, name) }
        }));
        let heats = (bots.len() >= 2)
            .then(|| matching::heats(bots, plan.stages[0].size, plan.course.mode.has_teams()));
        Some(Draw { stage: 0, round: Some(round), heats: heats? })
    }

    /// Those who go on as things stand, best first.
    pub(super) fn qualify(&self, record: &Record, field: &Field) -> Vec<SeatId> {
        let is_eligible = |&seat: &SeatId| field.is_active(seat) && self.rungs[seat].races > 0;
        let advance = record.plan.stages[0].advance.unwrap_or(0);
        self.ranking(field).into_iter().filter(is_eligible).take(advance).collect()
    }

    /// Every seat, best first. Those who have no result come after those who have.
    pub(super) fn ranking(&self, field: &Field) -> Vec<SeatId> {
        let class = |seat: SeatId| {
            (field.seats[seat].status == SeatStatus::Disqualified, self.rungs[seat].races == 0)
        };
        let mut seats = Vec::from_iter(0..self.rungs.len());
        seats.sort_by(|&a, &b| {
            let by_rating = self.rungs[b].rating.rating.total_cmp(&self.rungs[a].rating.rating);
            class(a)
                .cmp(&class(b))
                .then(by_rating)
                .then(field.seats[a].lot.cmp(&field.seats[b].lot))
        });
        seats
    }
}

/// Sorts `rows` of `results` into the sides that they flew for.
fn sides(results: &[CountedResult], mut rows: Vec<usize>) -> Vec<Vec<usize>> {
    let team = |row: &usize| results[*row].outcome.team();
    rows.sort_by_key(team);
    rows.chunk_by(|a, b| team(a).is_some() && team(a) == team(b)).map(<[_]>::to_vec).collect()
}
