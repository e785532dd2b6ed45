//! The order in which a stage's races are flown, and on what.

use std::collections::{BTreeMap, HashSet};

use super::ledger::Ledger;
use crate::tournament::{Draw, Fixture, Record};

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
    fn of(record: &Record, draw: &Draw, Fixture { stage, heat, round }: Fixture) -> Self {
        let rules = &record.plan.stages[stage];
        let wave = rules.tree(draw).map_or(heat / rules.side_by_side, |tree| tree.wave(heat));
        Self { stage, wave, round }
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
        let mut seats = bracket.current().heats[heat].left();
        seats.any(|seat| bracket.field.is_expected(record, seat))
    };
    let mut sittings = BTreeMap::new();
    for fixture in bracket.pending().filter(|fixture| !under_way.contains(fixture)) {
        let sitting = sittings
            .entry(RunningOrder::of(record, &bracket.current().draw, fixture))
            .or_insert(Sitting { fixtures: Vec::new(), has_people: false });
        sitting.fixtures.push(fixture);
        sitting.has_people |= has_people(fixture.heat);
    }
    sittings.into_values().collect()
}

/// Those of the [`sittings`] that needn't wait for another's results. A knockout or a bracket takes them
/// one at a time, so its races are numbered the same however many the machine can fly at once.
pub(super) fn ready(ledger: &Ledger, under_way: &HashSet<Fixture>) -> Vec<Sitting> {
    let (Ledger { record, bracket, .. }, mut sittings) = (ledger, sittings(ledger, under_way));
    let draw = &bracket.current().draw;
    if record.plan.stages[draw.stage].kind.eliminates() {
        let order = |fixture: &Fixture| RunningOrder::of(record, draw, *fixture);
        sittings.truncate(1);
        sittings.retain(|next| under_way.iter().all(|it| order(it) == order(&next.fixtures[0])));
    }
    sittings
}

impl Sitting {
    /// The seed of its course, unless its stage names a map. Bots that were interrupted fly the same
    /// course again, and so get the same results. People never get one that could have been seen.
    pub(super) fn seed(&self, record: &Record, draw: &Draw) -> Option<u64> {
        let (own @ RunningOrder { stage, wave, round }, void) =
            (RunningOrder::of(record, draw, self.fixtures[0]), record.void());
        let earlier = (1..).zip(&record.races).filter(|(_, race)| {
            RunningOrder::of(record, &record.draws[race.draw], race.attempt.fixture) == own
        });
        let spent = earlier
            .filter(|(number, race)| self.has_people || race.attempt.live || void.contains(number));
        let spent = HashSet::<_>::from_iter(spent.filter_map(|(_, race)| race.attempt.seed));
        let fresh = record.seeds(stage, wave, round).find(|seed| !spent.contains(seed));
        fresh.filter(|_| record.plan.stages[stage].map.is_none())
    }
}
