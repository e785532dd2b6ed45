//! From recorded times and rulings to places, points and an order with no ties in it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use latehome_shared::race::Outcome;
use latehome_shared::ranking::with_places;
use latehome_shared::time::Millis;

use super::{Field, SeatId, SeatStatus, StageState};
use crate::tournament::plan::StageKind;
use crate::tournament::record::{RaceOutcome, Record, Scoring};
use crate::tournament::ruling::Action;

/// One entrant in one heat.
#[derive(Clone, Debug)]
pub(crate) struct HeatLine {
    pub(crate) seat: SeatId,
    pub(crate) points: u32,
    /// Their place in each round, after rulings, if they have one.
    pub(crate) places: Vec<Option<u32>>,
    pub(crate) advances: bool,
}

impl HeatLine {
    pub(super) fn new(seat: SeatId) -> Self {
        Self { seat, points: 0, places: Vec::new(), advances: false }
    }

    pub(crate) fn has_flown(&self) -> bool {
        self.places.iter().any(Option::is_some)
    }

    /// Lower is better: points, then the most wins, second places and so on, and then the latest race.
    fn merit(&self) -> (Reverse<u32>, Vec<u32>, Vec<u32>) {
        let latest_first =
            Vec::from_iter(self.places.iter().rev().map(|place| place.unwrap_or(u32::MAX)));
        let mut best_first = latest_first.clone();
        best_first.sort_unstable();
        (Reverse(self.points), best_first, latest_first)
    }
}

/// The rulings on single results, by race and seat.
#[derive(Default)]
pub(super) struct Sanctions {
    /// In milliseconds.
    penalties: BTreeMap<(u32, SeatId), u32>,
    struck: BTreeSet<(u32, SeatId)>,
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
                Action::Disqualify { name, race: Some(race) } => {
                    sanctions.struck.extend(field.seat_of(name).map(|seat| (*race, seat)));
                }
                _ => {}
            }
        }
        sanctions
    }

    /// The places in race number `race`. Equal outcomes share one.
    fn places(&self, race: u32, outcome: &RaceOutcome, field: &Field) -> BTreeMap<SeatId, u32> {
        let counted = outcome.standings.iter().filter_map(|standing| {
            let seat = field.seat_of(&standing.name)?;
            let mut outcome = standing.outcome;
            if let Outcome::Finished { earth: Millis(earth), .. } = &mut outcome {
                *earth =
                    earth.saturating_add(self.penalties.get(&(race, seat)).copied().unwrap_or(0));
            }
            let is_struck = field.seats[seat].status == SeatStatus::Disqualified
                || self.struck.contains(&(race, seat));
            (!is_struck).then_some((seat, outcome))
        });
        let ranked = with_places(counted, |(_, outcome)| outcome.rank());
        ranked.into_iter().map(|(place, (seat, _))| (seat, place)).collect()
    }
}

/// Scores and sorts a stage. `seeded` is the order in which its entrants came to it, which settles
/// what [`HeatLine::merit`] doesn't.
pub(super) fn score(
    stage: &mut StageState,
    record: &Record,
    field: &Field,
    sanctions: &Sanctions,
    seeded: &[SeatId],
) {
    let rules = &record.plan.stages[stage.draw.stage];
    let largest_heat = match record.scoring {
        Scoring::V1 => stage.draw.heats.iter().map(Vec::len).max(),
        Scoring::V2 => stage.heats.iter().map(|heat| heat.lines.len()).max(),
    };
    let size = largest_heat.unwrap_or(0);
    let seeding = BTreeMap::from_iter(seeded.iter().copied().zip(0..));
    let key = |line: &HeatLine| {
        let is_out = field.seats[line.seat].status == SeatStatus::Disqualified;
        (is_out, line.merit(), seeding.get(&line.seat).copied().unwrap_or(usize::MAX))
    };
    for heat in &mut stage.heats {
        for &race in &heat.races {
            let outcome = race.and_then(|race| Some((race, record.race(race)?.outcome.as_ref()?)));
            let places = outcome
                .map(|(race, outcome)| sanctions.places(race, outcome, field))
                .unwrap_or_default();
            for line in &mut heat.lines {
                let place = places.get(&line.seat).copied();
                line.points = line
                    .points
                    .saturating_add(place.map_or(0, |place| rules.points_for(place, size)));
                line.places.push(place);
            }
        }
        heat.lines.sort_by_cached_key(key);
    }
    let heats = &stage.heats;
    stage.order = heats
        .iter()
        .enumerate()
        .flat_map(|(index, heat)| (0..heat.lines.len()).map(move |line| (index, line)))
        .collect();
    // Heats may have flown different courses, so between them only places count, and never times.
    stage.order.sort_by_cached_key(|&(heat, position)| {
        let line = &heats[heat].lines[position];
        (!line.has_flown(), if rules.kind == StageKind::Heats { position } else { 0 }, key(line))
    });
}
