//! A tournament as it is published: in an export, on the scoreboard and by `admin`. The field names
//! are those of the JSON. Nothing here is secret.

use latehome_formats::report::ResultRow;
use serde::Serialize;

use super::bracket::{Bracket, Reached, SeatStatus, StageState};
use super::folder::Folder;
use super::plan::StageKind;
use super::record::{Fixture, Record};
use super::ruling::Action;

#[derive(Debug, Serialize)]
pub(crate) struct Summary {
    pub(crate) name: String,
    pub(crate) rehearsal: bool,
    pub(crate) finished: bool,
    pub(crate) standings: Vec<Place>,
    pub(crate) stages: Vec<StageView>,
    pub(crate) races: Vec<RaceView>,
    pub(crate) rulings: Vec<RulingView>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Place {
    pub(crate) place: u32,
    pub(crate) name: String,
    /// In the furthest stage that they reached.
    pub(crate) points: u32,
    pub(crate) stage: Option<String>,
    pub(crate) status: SeatStatus,
}

#[derive(Debug, Serialize)]
pub(crate) struct StageView {
    pub(crate) name: String,
    pub(crate) kind: StageKind,
    pub(crate) races: usize,
    pub(crate) advance: Option<usize>,
    /// Empty until it is drawn.
    pub(crate) heats: Vec<HeatView>,
}

#[derive(Debug, Serialize)]
pub(crate) struct HeatView {
    pub(crate) name: String,
    /// The number of each race that has been flown and counts.
    pub(crate) races: Vec<Option<u32>>,
    pub(crate) entrants: Vec<LineView>,
}

#[derive(Debug, Serialize)]
pub(crate) struct LineView {
    pub(crate) name: String,
    pub(crate) points: u32,
    pub(crate) places: Vec<Option<u32>>,
    pub(crate) advances: bool,
    pub(crate) status: SeatStatus,
}

/// A `results` event, as it was recorded, and where it belongs.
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
    pub(crate) replay: Option<String>,
    pub(crate) results: Vec<ResultRow>,
    pub(crate) no_shows: Vec<String>,
    /// If it was made void before it had results, those who were flying it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) stopped: Option<Vec<String>>,
}

#[derive(Debug, Serialize)]
pub(crate) struct RulingView {
    pub(crate) number: u32,
    pub(crate) at: String,
    #[serde(flatten)]
    pub(crate) action: Action,
    pub(crate) text: String,
    pub(crate) reason: String,
    pub(crate) undone: bool,
}

/// Such as "Heat 2, race 1 of 3", for a stage that has `heats`.
pub(crate) fn title(record: &Record, fixture: Fixture, heats: usize) -> String {
    let heat = record.plan.heat_title(fixture.stage, fixture.heat, heats);
    match record.plan.stages[fixture.stage].races {
        1 => heat,
        races => format!("{heat}, race {} of {races}", fixture.round + 1),
    }
}

impl Summary {
    /// With each replay's path in `folder`, or without one its address on the scoreboard.
    pub(crate) fn of(record: &Record, bracket: &Bracket, folder: Option<&Folder>) -> Self {
        let stages = record.plan.stages.iter().enumerate().map(|(index, stage)| StageView {
            name: record.plan.title(index),
            kind: stage.kind,
            races: stage.races,
            advance: stage.advance,
            heats: bracket
                .stages
                .get(index)
                .map(|state| heats(record, bracket, state))
                .unwrap_or_default(),
        });
        Self {
            name: record.plan.name.clone(),
            rehearsal: record.rehearsal,
            finished: bracket.is_finished(record),
            standings: standings(record, bracket),
            stages: stages.collect(),
            races: (1..=record.races.len() as u32)
                .filter_map(|number| RaceView::of(record, bracket, number, folder))
                .collect(),
            rulings: rulings(record),
        }
    }

    pub(crate) fn race(&self, number: u32) -> Option<&RaceView> {
        self.races.iter().find(|race| race.race == number)
    }
}

impl RaceView {
    /// Race `number`, if it has an outcome.
    pub(crate) fn of(
        record: &Record,
        bracket: &Bracket,
        number: u32,
        folder: Option<&Folder>,
    ) -> Option<Self> {
        let race = record.race(number)?;
        let (outcome, fixture) = (race.outcome.as_ref()?, race.attempt.fixture);
        let heat =
            bracket.stages.get(fixture.stage).and_then(|stage| stage.heats.get(fixture.heat));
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
            counts: heat.is_some_and(|heat| heat.races.contains(&Some(number))),
            seed: race.attempt.seed,
            map: outcome.map.clone(),
            replay: Some(replay).filter(|_| !outcome.standings.is_empty()),
            results: ResultRow::all(&outcome.standings, &outcome.faults),
            no_shows: race.attempt.no_shows.clone(),
            stopped: outcome.stopped.then(|| race.attempt.pilots.clone()),
        })
    }
}

pub(crate) fn standings(record: &Record, bracket: &Bracket) -> Vec<Place> {
    let seated = bracket.standings().into_iter().map(|Reached { seat, stage, points }| {
        let seat = &bracket.field.seats[seat];
        (seat.name.clone(), points, stage.map(|stage| record.plan.title(stage)), seat.status)
    });
    let replaced =
        bracket.field.replaced.iter().map(|name| (name.clone(), 0, None, SeatStatus::Replaced));
    let places = (1..).zip(seated.chain(replaced));
    places
        .map(|(place, (name, points, stage, status))| Place { place, name, points, stage, status })
        .collect()
}

pub(crate) fn rulings(record: &Record) -> Vec<RulingView> {
    let undone = record.undone();
    let views = (1..).zip(&record.rulings).map(|(number, ruling)| RulingView {
        number,
        at: ruling.at.clone(),
        action: ruling.action.clone(),
        text: ruling.action.to_string(),
        reason: ruling.reason.clone(),
        undone: undone.contains(&number),
    });
    views.collect()
}

fn heats(record: &Record, bracket: &Bracket, stage: &StageState) -> Vec<HeatView> {
    let views = stage.heats.iter().enumerate().map(|(index, heat)| {
        let lines = heat.lines.iter().map(|line| {
            let seat = &bracket.field.seats[line.seat];
            LineView {
                name: seat.name.clone(),
                points: line.points,
                places: line.places.clone(),
                advances: line.advances,
                status: seat.status,
            }
        });
        HeatView {
            name: record.plan.heat_title(stage.draw.stage, index, stage.heats.len()),
            races: heat.races.clone(),
            entrants: lines.collect(),
        }
    });
    views.collect()
}
