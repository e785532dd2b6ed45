//! One race: what was recorded, and what counts.

use std::collections::HashMap;
use std::sync::Arc;

use latehome_formats::is_default;
use latehome_formats::report::ResultRow;
use latehome_shared::contest::CountedResult;
use latehome_shared::fleet;
use latehome_shared::flight::ShipId;
use latehome_shared::map::Team;
use latehome_shared::names;
use latehome_shared::outcome::{MatchVerdict, Outcome};
use serde::{Serialize, Serializer};

use crate::tournament::{
    Bracket, Draw, Fixture, Folder, Rating, RatingStep, Record, SeatId, StageKind,
};

/// A `results` event, and where it belongs.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "event", rename = "results")]
pub(crate) struct ShownRace {
    pub(crate) race: u32,
    pub(crate) title: String,
    pub(crate) stage: usize,
    pub(crate) heat: usize,
    pub(crate) round: usize,
    pub(crate) at: String,
    /// Whether the race counts towards the standings.
    pub(crate) counts: bool,
    pub(crate) seed: Option<u64>,
    pub(crate) map: String,
    pub(crate) mode: &'static str,
    /// Whether it was fought in an arena.
    #[serde(skip)]
    pub(crate) is_match: bool,
    pub(crate) replay: Option<String>,
    /// The results in the order that counts, or as they were recorded if the race doesn't count.
    #[serde(flatten, serialize_with = "recorded_and_counted")]
    pub(crate) results: Vec<ShownResult>,
    pub(crate) no_shows: Vec<String>,
    /// If it was made void before it had results, those who were flying it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) stopped: Option<Vec<String>>,
    /// Whether it was a match that went past full time.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) overtime: bool,
}

/// One pilot's result in one race, as pages and tables show it.
#[derive(Clone, Debug)]
pub(crate) struct ShownResult {
    /// Its index in the results as they were recorded.
    pub(crate) row: usize,
    pub(crate) recorded: ResultRow,
    /// The outcome that `recorded` spells out.
    pub(crate) outcome: Outcome,
    /// What counts of it, if the race counts.
    pub(crate) counted: Option<CountedResult>,
    /// What it did to a bot's rating on a ladder.
    pub(crate) rated: Option<RatingStep>,
    pub(crate) seat: Option<SeatId>,
    /// The pilot's ship, by which a bot's log is named.
    pub(crate) ship: Option<ShipId>,
}

/// The JSON has two lists: the `results` as they were recorded, and those that are `counted`.
fn recorded_and_counted<S: Serializer>(shown: &[ShownResult], to: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Lists<'a> {
        results: Vec<&'a ResultRow>,
        counted: Vec<CountedRow<'a>>,
    }
    #[derive(Serialize)]
    struct CountedRow<'a> {
        place: Option<u32>,
        name: &'a str,
        earth_seconds: Option<f64>,
        penalty_seconds: f64,
        points: u32,
        #[serde(flatten)]
        rating: Option<Rating>,
    }
    let counted = shown.iter().filter_map(|result| {
        let CountedResult { place, penalty, points, .. } = result.counted?;
        let (name, rating) = (&result.recorded.name, result.rated.map(|step| step.after));
        let (earth_seconds, penalty_seconds) = (result.earth_seconds(), penalty.seconds());
        Some(CountedRow { place, name, earth_seconds, penalty_seconds, points, rating })
    });
    let results = as_recorded(shown).map(|result| &result.recorded).collect();
    Lists { results, counted: counted.collect() }.serialize(to)
}

/// `results` in the order that they were recorded.
pub(crate) fn as_recorded(results: &[ShownResult]) -> impl Iterator<Item = &ShownResult> {
    let mut results = Vec::from_iter(results);
    results.sort_by_key(|result| result.row);
    results.into_iter()
}

/// The title, such as "Heat 2, race 1 of 3", of a race under `draw`.
pub(crate) fn title(record: &Record, fixture: Fixture, draw: &Draw) -> String {
    let (rules, round) = (&record.plan.stages[fixture.stage], fixture.round + 1);
    let heat = || record.plan.heat_title(draw, fixture.heat);
    match (rules.kind, rules.races) {
        (StageKind::Ladder, _) => format!("Round {round}, heat {}", fixture.heat + 1),
        (StageKind::Knockout, _) | (StageKind::Bracket, 2..) => format!("{}, race {round}", heat()),
        (_, 1) => heat(),
        (_, races) => format!("{}, race {round} of {races}", heat()),
    }
}

impl ShownRace {
    /// The races that have results, and whose numbers are higher than `last`.
    pub(crate) fn after(
        last: u32,
        record: &Record,
        bracket: &Bracket,
        folder: Option<&Folder>,
    ) -> impl Iterator<Item = Arc<Self>> {
        let numbers = last + 1..record.next_race();
        numbers.filter_map(move |number| Self::of(record, bracket, number, folder)).map(Arc::new)
    }

    /// Race `number`, if it has results.
    pub(crate) fn of(
        record: &Record,
        bracket: &Bracket,
        number: u32,
        folder: Option<&Folder>,
    ) -> Option<Self> {
        let race = record.race(number)?;
        let (stored, fixture) = (race.results.as_ref()?, race.attempt.fixture);
        let mode = record.plan.spec(fixture.stage).mode;
        let ships = HashMap::<_, _>::from_iter(race.attempt.pilots.iter().zip(ShipId::all()));
        let rows = ResultRow::all(&stored.standings, &stored.faults).into_iter().enumerate();
        let mut results = Vec::from_iter(rows.map(|(row, mut recorded)| {
            let (seat, ship) =
                (bracket.field.seat_of(&recorded.name), ships.get(&recorded.name).copied());
            let outcome = stored.standings[row].outcome;
            recorded.add_thinking(&stored.thinking);
            recorded.assisted = stored.assisted.contains(&recorded.name);
            let side = ship.and_then(|ship| fleet::side_of(mode, ship));
            recorded.team = side.map(Team::name);
            ShownResult { row, recorded, outcome, counted: None, rated: None, seat, ship }
        }));
        let counted = bracket.results(number, fixture);
        for &(counted, rated) in counted.iter().flatten() {
            (results[counted.row].counted, results[counted.row].rated) = (Some(counted), rated);
        }
        results.sort_by_key(|it| {
            (it.counted.is_none(), it.counted.map(|it| it.place.unwrap_or(u32::MAX)))
        });
        let replay = folder.map_or(format!("/race/{number}/replay"), |folder| {
            folder.replay(number).to_string_lossy().into_owned()
        });
        Some(Self {
            race: number,
            title: title(record, fixture, &record.draws[race.draw]),
            stage: fixture.stage + 1,
            heat: fixture.heat + 1,
            round: fixture.round + 1,
            at: stored.at.clone(),
            counts: counted.is_some(),
            seed: race.attempt.seed,
            map: names::printable(&stored.map),
            mode: mode.name(),
            is_match: mode.is_match(),
            replay: Some(replay).filter(|_| !stored.standings.is_empty()),
            results,
            no_shows: race.attempt.no_shows.clone(),
            stopped: stored.stopped.then(|| race.attempt.pilots.clone()),
            overtime: stored.overtime,
        })
    }

    pub(crate) fn result_of(&self, seat: SeatId) -> Option<&ShownResult> {
        self.results.iter().find(|result| result.seat == Some(seat))
    }

    /// The side that came first in a match, by one of its results, and how the match went for it.
    /// A ruling can't change which team that is.
    pub(crate) fn verdict(&self) -> Option<(&ShownResult, MatchVerdict)> {
        let first = self.results.first()?;
        if let Some(counted) = first.counted.filter(|_| first.outcome.team().is_none()) {
            return Some((first, counted.verdict?));
        }
        let first = self.results.iter().find(|result| result.row == 0)?;
        Some((first, first.outcome.verdict(self.results.iter().map(|result| result.outcome))?))
    }
}

impl ShownResult {
    /// The place that counts, or else the one that was recorded. A result that is struck out has none.
    pub(crate) fn place(&self) -> Option<u32> {
        self.counted.map_or(Some(self.recorded.place), |counted| counted.place)
    }

    /// The time that goes with that place, with any penalty.
    pub(crate) fn earth_seconds(&self) -> Option<f64> {
        match self.counted.map_or(self.outcome, |counted| counted.outcome) {
            Outcome::Finished { earth, .. } if self.place().is_some() => Some(earth.seconds()),
            _ => None,
        }
    }

    pub(crate) fn penalty_seconds(&self) -> Option<f64> {
        Some(self.counted?.penalty.seconds()).filter(|&penalty| penalty > 0.0)
    }

    /// Why what counts isn't what was recorded, in a word, if it isn't.
    pub(crate) fn mark(&self) -> Option<&'static str> {
        match self.place() {
            None => Some("disqualified"),
            Some(_) if self.penalty_seconds().is_some() => Some("penalised"),
            Some(place) => (place != self.recorded.place).then_some("promoted"),
        }
    }
}
