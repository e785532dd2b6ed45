//! One race: what was recorded, and what counts.

use std::collections::BTreeMap;
use std::sync::Arc;

use latehome_formats::is_default;
use latehome_formats::report::ResultRow;
use latehome_net::names;
use latehome_shared::race::{Outcome, ShipId, Verdict};
use serde::Serialize;

use crate::tournament::bracket::{Bracket, CountedResult, Rating, SeatId};
use crate::tournament::folder::Folder;
use crate::tournament::plan::StageKind;
use crate::tournament::record::{Fixture, Record};

/// A `results` event, and where it belongs.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "event", rename = "results")]
pub(crate) struct RaceView {
    pub(crate) race: u32,
    pub(crate) title: String,
    pub(crate) stage: usize,
    pub(crate) heat: usize,
    pub(crate) round: usize,
    pub(crate) at: String,
    /// Whether it counts towards the standings.
    pub(crate) counts: bool,
    pub(crate) seed: Option<u64>,
    pub(crate) map: String,
    pub(crate) mode: &'static str,
    pub(crate) replay: Option<String>,
    /// As they were recorded.
    pub(crate) results: Vec<ResultRow>,
    /// After rulings, best first. It is empty unless the race counts.
    pub(crate) counted: Vec<CountedRow>,
    pub(crate) no_shows: Vec<String>,
    /// If it was made void before it had results, those who were flying it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) stopped: Option<Vec<String>>,
    /// Whether it was a match that went past full time.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) overtime: bool,
    /// The outcome of each of `results`.
    #[serde(skip)]
    pub(crate) outcomes: Vec<Outcome>,
    /// One for each of `results`.
    #[serde(skip)]
    pub(crate) starters: Vec<Starter>,
}

/// Whose result a row is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Starter {
    pub(crate) seat: Option<SeatId>,
    /// Its log goes by this.
    pub(crate) ship: Option<ShipId>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct CountedRow {
    /// Its index in the race's `results`.
    #[serde(skip)]
    pub(crate) row: usize,
    /// A pilot who is disqualified has neither a place nor a time.
    pub(crate) place: Option<u32>,
    pub(crate) name: String,
    /// With the penalty.
    pub(crate) earth_seconds: Option<f64>,
    pub(crate) penalty_seconds: f64,
    pub(crate) points: u32,
    /// On a ladder, after the race.
    #[serde(flatten)]
    pub(crate) rating: Option<Rating>,
    /// How much of that the race gave.
    #[serde(skip)]
    pub(crate) gain: f64,
    /// How a match went for their side.
    #[serde(skip)]
    pub(crate) verdict: Option<Verdict>,
}

/// Such as "Heat 2, race 1 of 3", for a stage that has `heats`.
pub(crate) fn title(record: &Record, fixture: Fixture, heats: usize) -> String {
    if record.plan.stages[fixture.stage].kind == StageKind::Ladder {
        return format!("Round {}, heat {}", fixture.round + 1, fixture.heat + 1);
    }
    let heat = record.plan.heat_title(fixture.stage, fixture.heat, heats);
    match record.plan.stages[fixture.stage].races {
        1 => heat,
        races => format!("{heat}, race {} of {races}", fixture.round + 1),
    }
}

impl RaceView {
    /// Those whose numbers are higher than `last`.
    pub(crate) fn after(
        last: u32,
        record: &Record,
        bracket: &Bracket,
        folder: Option<&Folder>,
    ) -> impl Iterator<Item = Arc<Self>> {
        let numbers = last + 1..record.next_race();
        numbers.filter_map(move |number| Self::of(record, bracket, number, folder)).map(Arc::new)
    }

    /// Race `number`, if it has an outcome.
    pub(crate) fn of(
        record: &Record,
        bracket: &Bracket,
        number: u32,
        folder: Option<&Folder>,
    ) -> Option<Self> {
        let race = record.race(number)?;
        let (outcome, fixture) = (race.outcome.as_ref()?, race.attempt.fixture);
        let counted = bracket.results(number, fixture);
        let ships = BTreeMap::from_iter(race.attempt.pilots.iter().zip(ShipId::all()));
        let starters = outcome.standings.iter().map(|standing| Starter {
            seat: bracket.field.seat_of(&standing.name),
            ship: ships.get(&standing.name).copied(),
        });
        let results = ResultRow::all(&outcome.standings, &outcome.faults);
        let replay = folder.map_or(format!("/race/{number}/replay"), |folder| {
            folder.replay(number).to_string_lossy().into_owned()
        });
        Some(Self {
            race: number,
            title: title(record, fixture, record.draws[race.draw].heats.len()),
            stage: fixture.stage + 1,
            heat: fixture.heat + 1,
            round: fixture.round + 1,
            at: outcome.at.clone(),
            counts: counted.is_some(),
            seed: race.attempt.seed,
            map: names::printable(&outcome.map),
            mode: record.plan.course.mode.name(),
            replay: Some(replay).filter(|_| !outcome.standings.is_empty()),
            counted: counted
                .into_iter()
                .flatten()
                .map(|result| CountedRow::new(result, &results))
                .collect(),
            results,
            no_shows: race.attempt.no_shows.clone(),
            stopped: outcome.stopped.then(|| race.attempt.pilots.clone()),
            overtime: outcome.overtime,
            outcomes: outcome.standings.iter().map(|standing| standing.outcome).collect(),
            starters: starters.collect(),
        })
    }

    /// The index of `seat`'s row of the results.
    pub(crate) fn row_of(&self, seat: SeatId) -> Option<usize> {
        self.starters.iter().position(|starter| starter.seat == Some(seat))
    }

    /// What counts of the result in `row`, if the race counts.
    pub(crate) fn counted_in(&self, row: usize) -> Option<&CountedRow> {
        self.counted.iter().find(|counted| counted.row == row)
    }

    /// How a match went for the side that came first. A ruling can't change which team that is.
    pub(crate) fn verdict(&self) -> Option<Verdict> {
        let first = self.outcomes.first()?;
        match self.counted.first().filter(|_| first.team().is_none()) {
            Some(counted) => counted.verdict,
            None => first.verdict(self.outcomes.iter().copied()),
        }
    }

    /// Each recorded result with its index and with what counts of it, in the order that counts.
    pub(crate) fn rows(&self) -> Vec<(usize, &ResultRow, Option<&CountedRow>)> {
        let mut ranks = vec![None; self.results.len()];
        for (rank, counted) in self.counted.iter().enumerate() {
            ranks[counted.row] = Some(rank);
        }
        let mut rows = Vec::from_iter(ranks.into_iter().enumerate());
        rows.sort_by_key(|(_, rank)| rank.unwrap_or(usize::MAX));
        let both = |(row, rank): (usize, Option<usize>)| {
            (row, &self.results[row], rank.map(|rank| &self.counted[rank]))
        };
        rows.into_iter().map(both).collect()
    }
}

impl CountedRow {
    fn new(result: &CountedResult, recorded: &[ResultRow]) -> Self {
        let CountedResult { row, place, outcome, penalty, verdict, points, rating, gain, .. } =
            *result;
        let earth_seconds = match outcome {
            Outcome::Finished { earth, .. } if place.is_some() => Some(earth.seconds()),
            _ => None,
        };
        let name = recorded[row].name.clone();
        Self {
            row,
            place,
            name,
            earth_seconds,
            penalty_seconds: penalty.seconds(),
            points,
            rating,
            gain,
            verdict,
        }
    }

    /// Why it isn't what was `recorded`, in a word, if it isn't.
    pub(crate) fn mark(&self, recorded: &ResultRow) -> Option<&'static str> {
        match self.place {
            None => Some("disqualified"),
            Some(_) if self.penalty_seconds > 0.0 => Some("penalised"),
            Some(place) => (place != recorded.place).then_some("promoted"),
        }
    }
}
