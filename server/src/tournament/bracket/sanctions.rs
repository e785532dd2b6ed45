//! The rulings on results and points, and what is left of a race's results after them.

use std::collections::{BTreeMap, HashMap};

use latehome_shared::contest::{CountedResult, Points, Sanction, teams};
use latehome_shared::fleet;
use latehome_shared::flight::ShipId;

use super::{EntrantField, SeatId, SeatStatus};
use crate::tournament::{Action, RaceStart, Record, StoredResults};

#[derive(Clone, Debug, Default)]
pub(super) struct Sanctions {
    /// What has been ruled against single results, by race and seat.
    on_results: HashMap<(u32, SeatId), Sanction>,
    /// The points that have been given or taken, by the index of the stage and by seat.
    pub(super) adjustments: HashMap<(usize, SeatId), i32>,
}

impl Sanctions {
    pub(super) fn of(record: &Record, field: &EntrantField) -> Self {
        let mut sanctions = Self::default();
        for action in record.in_force() {
            match action {
                Action::Penalty { name, race, seconds } => {
                    if let Some(seat) = field.seat_of(name) {
                        let total =
                            &mut sanctions.on_results.entry((*race, seat)).or_default().penalty.0;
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
                    if let Some(seat) = field.seat_of(name) {
                        sanctions.on_results.entry((*race, seat)).or_default().is_struck = true;
                    }
                }
                _ => {}
            }
        }
        sanctions
    }

    /// What counts of race number `race`, by seat. Someone who has no seat any more is left out.
    pub(super) fn count(
        &self,
        record: &Record,
        race: u32,
        stored: &StoredResults,
        field: &EntrantField,
        points: Points<'_>,
    ) -> BTreeMap<SeatId, CountedResult> {
        let seats = Vec::from_iter(stored.standings.iter().map(|line| field.seat_of(&line.name)));
        let mut counted = points.count(&stored.standings, |row| {
            let mut sanction =
                self.on_results.get(&(race, seats[row]?)).copied().unwrap_or_default();
            sanction.is_struck |= field.seats[seats[row]?].status == SeatStatus::Disqualified;
            Some(sanction)
        });
        let attempt = record.race(race).map(|race| &race.attempt);
        teams::judge(&mut counted, points, |row| {
            let RaceStart { fixture, pilots, .. } = attempt?;
            let mut ships = ShipId::all().zip(pilots);
            let (ship, _) = ships.find(|&(_, name)| *name == stored.standings[row].name)?;
            fleet::side_of(record.plan.spec(fixture.stage).mode, ship)
        });
        counted.into_iter().filter_map(|result| Some((seats[result.row]?, result))).collect()
    }
}
