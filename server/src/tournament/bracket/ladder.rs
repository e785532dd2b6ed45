//! A ladder: its rounds, what is left of them, and everyone's rating.
//!
//! Ratings follow from the races that count, round by round. The heats of one round have no bot in
//! common, so their order doesn't matter, and a race of the latest round can be taken in by itself.
//! That keeps the cost of a race level however long the record grows. Only a ruling on results or
//! entrants, or the rerun of an earlier round's race, has the ratings worked out afresh.

use std::collections::{BTreeMap, HashMap};

use latehome_shared::contest::{CountedResult, Points, series};

use super::matching::{self, Candidate};
use super::rating::{self, RatedSide, Rating, RatingStep};
use super::sanctions::Sanctions;
use super::{EntrantField, SeatId, SeatStatus};
use crate::tournament::{Draw, Fixture, RaceRecord, Record};

#[derive(Clone, Debug)]
pub(crate) struct Ladder {
    /// How each bot stands, by seat.
    pub(crate) rungs: Vec<Rung>,
    /// For each round that has been drawn, the index of its draw in the record.
    pub(crate) draws: Vec<usize>,
    /// The heats that have no race that counts, with their seats in the order drawn.
    unflown: BTreeMap<Fixture, Vec<SeatId>>,
    /// How many of each heat's races are void.
    reruns: HashMap<Fixture, usize>,
    /// The results of the races that count, by their numbers.
    results: HashMap<u32, Vec<(CountedResult, Option<RatingStep>)>>,
    sanctions: Sanctions,
}

/// How one bot stands.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rung {
    pub(crate) rating: Rating,
    /// How many of its results count.
    pub(crate) races: usize,
}

impl Ladder {
    pub(super) fn of(record: &Record, field: &EntrantField, sanctions: Sanctions) -> Self {
        let (rungs, draws, unflown, reruns, results) = Default::default();
        let mut ladder = Self { rungs, draws, unflown, reruns, results, sanctions };
        ladder.add_seats(field);
        let (void, mut rounds) = (record.void(), vec![Vec::new(); record.rounds_drawn()]);
        let races = (1..).zip(&record.races).map(|(number, race)| (number, race.attempt.fixture));
        for (number, fixture) in races.filter(|(_, fixture)| fixture.stage == 0) {
            match void.contains(&number) {
                true => *ladder.reruns.entry(fixture).or_default() += 1,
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
    pub(super) fn add_seats(&mut self, field: &EntrantField) {
        self.rungs.resize(field.seats.len(), Rung::default());
    }

    /// Takes in the next round, whose draw has this index in the record.
    pub(super) fn begin_round(&mut self, record: &Record, field: &EntrantField, draw: usize) {
        let round = self.draws.len();
        self.draws.push(draw);
        for (seat, rung) in self.rungs.iter_mut().enumerate() {
            if field.holder(record, seat).updates.binary_search(&round).is_ok() {
                rung.rating = rating::widened(rung.rating);
            }
        }
        for (heat, names) in record.draws[draw].heats.iter().enumerate() {
            let seats = names.iter().filter_map(|name| field.seat_of(name));
            self.unflown.insert(Fixture { stage: 0, round, heat }, seats.collect());
        }
    }

    /// Takes in race `number`, which is of the latest round. Only a heat's first race counts.
    pub(super) fn count(&mut self, record: &Record, field: &EntrantField, number: u32) {
        let Some(RaceRecord { attempt, results: Some(stored), .. }) = record.race(number) else {
            return;
        };
        let Some(drawn) = self.unflown.remove(&attempt.fixture) else { return };
        let results = self.sanctions.count(record, number, stored, field, Points::Places(&[]));
        let placed =
            drawn.into_iter().filter(|seat| results.get(seat).is_some_and(|it| it.place.is_some()));
        let placed = Vec::from_iter(placed);
        let before: HashMap<_, _> = placed.iter().map(|&it| (it, self.rungs[it].rating)).collect();

        let team = |seat: &SeatId| results[seat].outcome.team();
        let (left, mut stayed): (Vec<_>, Vec<_>) = placed
            .into_iter()
            .partition(|seat| team(seat).is_some() && results[seat].outcome.has_left());
        stayed.sort_by_key(team);
        let sides = stayed.chunk_by(|a, b| team(a).is_some() && team(a) == team(b));
        self.rate(&results, &Vec::from_iter(sides));
        // A team's rating is the sum of its bots', so one bot would lose nothing by losing to a team.
        // A bot that left its team loses to each bot that stayed instead.
        for &loser in &left {
            stayed.iter().for_each(|&winner| self.rate(&results, &[&[winner], &[loser]]));
        }

        let results = results.into_iter().map(|(seat, result)| {
            let Rung { rating: after, races } = &mut self.rungs[seat];
            let gain = before.get(&seat).map(|before| after.rating - before.rating);
            *races += usize::from(gain.is_some());
            (result, gain.map(|gain| RatingStep { after: *after, gain }))
        });
        self.results.insert(number, results.collect());
    }

    /// Moves the ratings by how `sides`, each of which is some seats, did against one another.
    fn rate(&mut self, results: &BTreeMap<SeatId, CountedResult>, sides: &[&[SeatId]]) {
        let mut rated = Vec::from_iter(sides.iter().map(|seats| RatedSide {
            place: results[&seats[0]].place.unwrap_or_default(),
            members: seats.iter().map(|&seat| self.rungs[seat].rating).collect(),
        }));
        rating::rate(&mut rated);
        let ratings = rated.into_iter().flat_map(|side| side.members);
        for (seat, rating) in sides.concat().into_iter().zip(ratings) {
            self.rungs[seat].rating = rating;
        }
    }

    /// The races that have no results yet, earliest first. A heat that everyone has left has none.
    pub(super) fn pending(&self, field: &EntrantField) -> impl Iterator<Item = Fixture> {
        let is_manned = |seats: &[SeatId]| seats.iter().any(|&seat| field.is_active(seat));
        self.unflown.iter().filter(move |(_, seats)| is_manned(seats)).map(|(&heat, _)| heat)
    }

    pub(crate) fn has_rounds_to_draw(&self, record: &Record) -> bool {
        self.draws.len() < record.plan.stages[0].races
    }

    /// Those who were drawn for `fixture`, if it has yet to be flown.
    pub(super) fn drawn_for(&self, fixture: Fixture) -> &[SeatId] {
        self.unflown.get(&fixture).map_or(&[], Vec::as_slice)
    }

    /// How many races of `fixture` have been made void.
    pub(crate) fn reruns(&self, fixture: Fixture) -> usize {
        self.reruns.get(&fixture).copied().unwrap_or(0)
    }

    /// The results of race `number`, if it is one of the ladder's that count.
    pub(super) fn results(&self, number: u32) -> Option<&[(CountedResult, Option<RatingStep>)]> {
        self.results.get(&number).map(Vec::as_slice)
    }

    /// The next round, unless there are too few bots for a race.
    pub(crate) fn next_draw(&self, record: &Record, field: &EntrantField) -> Option<Draw> {
        let (round, plan) = (self.draws.len(), &record.plan);
        let active = (0..field.seats.len()).filter(|&seat| field.is_active(seat));
        let bots = Vec::from_iter(active.map(|seat| {
            let name = &field.seats[seat].name;
            Candidate { name, rating: self.rungs[seat].rating, lot: record.lot_in(0, round, name) }
        }));
        let heats = (bots.len() >= 2)
            .then(|| matching::heats(bots, plan.stages[0].size, plan.spec(0).mode.has_teams()));
        Some(Draw { stage: 0, round: Some(round), heats: heats? })
    }

    /// Those who go on as things stand, best first.
    pub(super) fn qualify(&self, record: &Record, field: &EntrantField) -> Vec<SeatId> {
        let is_eligible = |&seat: &SeatId| field.is_active(seat) && self.rungs[seat].races > 0;
        let advance = record.plan.stages[0].advance.unwrap_or(0);
        let ranked = self.ranking(field).into_iter().filter(is_eligible).enumerate();
        let going_on = series::going_on(ranked, advance, |&(rank, _)| rank);
        going_on.into_iter().map(|(_, seat)| seat).collect()
    }

    /// Every seat, best first. Those who have no result come after those who have.
    pub(super) fn ranking(&self, field: &EntrantField) -> Vec<SeatId> {
        let class = |seat: SeatId| {
            (field.seats[seat].status == SeatStatus::Disqualified, self.rungs[seat].races == 0)
        };
        let mut seats = Vec::from_iter(0..self.rungs.len());
        seats.sort_by(|&a, &b| {
            let by_rating = self.rungs[b].rating.rating.total_cmp(&self.rungs[a].rating.rating);
            let by_lot = field.seats[a].lot.cmp(&field.seats[b].lot);
            class(a).cmp(&class(b)).then(by_rating).then(by_lot)
        });
        seats
    }
}
