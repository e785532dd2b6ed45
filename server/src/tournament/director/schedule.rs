//! The order in which a stage's races are flown, and on what.

use std::collections::{BTreeMap, HashSet};

use super::ledger::Ledger;
use crate::tournament::{Fixture, Record};

/// Races that start together, on one course.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Sitting {
    /// There is at least one.
    pub(super) fixtures: Vec<Fixture>,
    pub(super) has_people: bool,
}

/// Where a sitting comes in the running order. Heats that fly side by side make a wave, which flies all
/// of its rounds before the next wave begins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct RunningOrder {
    stage: usize,
    wave: usize,
    round: usize,
}

impl RunningOrder {
    fn of(record: &Record, Fixture { stage, heat, round }: Fixture) -> Self {
        Self { stage, wave: heat / record.plan.stages[stage].side_by_side, round }
    }
}

/// What is left of the current stage, in order, but for the fixtures that are `under_way`. A ladder
/// has no sittings, since nobody waits for its races.
pub(super) fn sittings(
    Ledger { record, bracket, .. }: &Ledger,
    under_way: &HashSet<Fixture>,
) -> Vec<Sitting> {
    if bracket.current_ladder().is_some() {
        return Vec::new();
    }
    let has_people = |heat: usize| {
        let mut seats = bracket.current().heats[heat].lines.iter().map(|line| line.seat);
        seats.any(|seat| bracket.field.is_expected(record, seat))
    };
    let mut sittings = BTreeMap::new();
    for fixture in bracket.pending().filter(|fixture| !under_way.contains(fixture)) {
        let sitting = sittings
            .entry(RunningOrder::of(record, fixture))
            .or_insert(Sitting { fixtures: Vec::new(), has_people: false });
        sitting.fixtures.push(fixture);
        sitting.has_people |= has_people(fixture.heat);
    }
    sittings.into_values().collect()
}

impl Sitting {
    /// The seed of its course, unless its stage names a map. Bots that were interrupted fly the same
    /// course again, and so get the same results. People never get one that could have been seen.
    pub(super) fn seed(&self, record: &Record) -> Option<u64> {
        let (own @ RunningOrder { stage, wave, round }, void) =
            (RunningOrder::of(record, self.fixtures[0]), record.void());
        let earlier = (1..)
            .zip(&record.races)
            .filter(|(_, race)| RunningOrder::of(record, race.attempt.fixture) == own);
        let spent = earlier
            .filter(|(number, race)| self.has_people || race.attempt.live || void.contains(number));
        let spent = HashSet::<_>::from_iter(spent.filter_map(|(_, race)| race.attempt.seed));
        let fresh = record.seeds(stage, wave, round).find(|seed| !spent.contains(seed));
        fresh.filter(|_| record.plan.stages[stage].map.is_none())
    }
}
