//! The rulings on results and points, and what is left of a race's results after them.

use std::collections::{BTreeMap, BTreeSet};

use latehome_shared::race::{Outcome, Verdict};
use latehome_shared::ranking::with_places;
use latehome_shared::time::Millis;

use super::{Field, Rating, SeatId, SeatStatus};
use crate::tournament::record::{RaceOutcome, Record};
use crate::tournament::ruling::Action;

/// One pilot's result in one race, as it counts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CountedResult {
    /// Its index in the results as they were recorded.
    pub(crate) row: usize,
    pub(crate) seat: SeatId,
    /// A result that is struck out has none. Equal outcomes share one.
    pub(crate) place: Option<u32>,
    /// With the `penalty` added.
    pub(crate) outcome: Outcome,
    pub(crate) penalty: Millis,
    /// How a match went for their side, unless the result is struck out.
    pub(crate) verdict: Option<Verdict>,
    pub(crate) points: u32,
    /// In a ladder, their rating after the race, and how much of it the race gave.
    pub(crate) rating: Option<Rating>,
    pub(crate) gain: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Sanctions {
    /// In milliseconds, by race and seat.
    penalties: BTreeMap<(u32, SeatId), u32>,
    struck: BTreeSet<(u32, SeatId)>,
    /// In points, by the index of the stage and by seat.
    adjustments: BTreeMap<(usize, SeatId), i32>,
}

impl Sanctions {
    pub(super) fn of(record: &Record, field: &Field) -> Self {
        let mut sanctions = Self::default();
        for action in record.in_force() {
            match action {
                Action::Penalty { name, race, seconds } => {
                    if let Some(seat) = field.seat_of(name) {
                        let total = sanctions.penalties.entry((*race, seat)).or_default();
                        *total = total.saturating_add((seconds * 1000.0).round() as u32);
                    }
                }
                Action::Adjust { name, stage: Some(stage @ 1..), points } => {
                    if let Some(seat) = field.seat_of(name) {
                        let total = sanctions.adjustments.entry((stage - 1, seat)).or_default();
                        *total = total.saturating_add(*points);
                    }
                }
                Action::Disqualify { name, race: Some(race) } => {
                    sanctions.struck.extend(field.seat_of(name).map(|seat| (*race, seat)));
                }
                _ => {}
            }
        }
        sanctions
    }

    pub(super) fn adjustment(&self, stage: usize, seat: SeatId) -> i32 {
        self.adjustments.get(&(stage, seat)).copied().unwrap_or(0)
    }

    /// The results of race number `race`, best first, and then those that are struck out. They
    /// have no points or ratings yet.
    pub(super) fn count(
        &self,
        race: u32,
        recorded: &RaceOutcome,
        field: &Field,
    ) -> Vec<CountedResult> {
        let results = recorded.standings.iter().enumerate().filter_map(|(row, standing)| {
            let (seat, mut outcome) = (field.seat_of(&standing.name)?, standing.outcome);
            let mut penalty = Millis(0);
            if let Outcome::Finished { earth, .. } = &mut outcome {
                penalty = Millis(self.penalties.get(&(race, seat)).copied().unwrap_or(0));
                *earth = Millis(earth.0.saturating_add(penalty.0));
            }
            let (place, verdict, points, rating, gain) = Default::default();
            Some(CountedResult {
                row,
                seat,
                place,
                outcome,
                penalty,
                verdict,
                points,
                rating,
                gain,
            })
        });
        let (struck, standing): (Vec<_>, Vec<_>) = results.partition(|result| {
            field.seats[result.seat].status == SeatStatus::Disqualified
                || self.struck.contains(&(race, result.seat))
        });
        // A team keeps its score even if all of its pilots' results are struck out.
        let in_teams = struck.iter().filter(|result| result.outcome.team().is_some());
        let mut all = Vec::from_iter(standing.iter().chain(in_teams).map(|result| result.outcome));
        all.sort_by_key(|outcome| (outcome.team(), outcome.rank()));
        let teams = all.chunk_by(|a, b| a.team() == b.team());
        // The best two of each team, or of all, are enough to decide any verdict.
        let best = Vec::from_iter(teams.flat_map(|team| team.iter().take(2).copied()));
        let placed = with_places(standing, |result| result.outcome.rank()).into_iter();
        let placed = placed.map(|(place, result)| {
            let verdict = result.outcome.verdict(best.iter().copied());
            CountedResult { place: Some(place), verdict, ..result }
        });
        placed.chain(struck).collect()
    }
}
