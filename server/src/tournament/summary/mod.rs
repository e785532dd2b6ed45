//! A tournament as it is published: in an export, on the scoreboard and by `admin`. The field names
//! are those of the JSON. Nothing here is secret.

mod race;
mod stage;

use serde::Serialize;

pub(crate) use race::{CountedRow, RaceView, title};
pub(crate) use stage::{DrawStood, HeatView, LineView, StagePhase, StageView};

use super::bracket::{Bracket, Reached, SeatStatus, TieBreak};
use super::folder::Folder;
use super::record::Record;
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
    /// Why they are ahead of the next, if that has the same stage and points.
    pub(crate) tie_break: Option<TieBreak>,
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

impl Summary {
    /// With each replay's path in `folder`, or without one its address on the scoreboard.
    pub(crate) fn of(record: &Record, bracket: &Bracket, folder: Option<&Folder>) -> Self {
        let stages = 0..record.plan.stages.len();
        Self {
            name: record.plan.name.clone(),
            rehearsal: record.rehearsal,
            finished: bracket.is_finished(record),
            standings: standings(record, bracket),
            stages: stages.map(|index| StageView::of(record, bracket, index)).collect(),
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

pub(crate) fn standings(record: &Record, bracket: &Bracket) -> Vec<Place> {
    let seated =
        bracket.standings().into_iter().map(|Reached { seat, stage, points, tie_break }| {
            let (seat, stage) = (&bracket.field.seats[seat], stage.map(|it| record.plan.title(it)));
            Place {
                place: 0,
                name: seat.name.clone(),
                points,
                stage,
                status: seat.status,
                tie_break,
            }
        });
    let replaced = bracket.field.replaced.iter().cloned().map(|name| {
        let status = SeatStatus::Replaced;
        Place { place: 0, name, points: 0, stage: None, status, tie_break: None }
    });
    (1..).zip(seated.chain(replaced)).map(|(place, line)| Place { place, ..line }).collect()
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
