//! Who is in which heat, who leads it, and what is left to fly: all derived from the record.
//!
//! A stage's draw follows the stage before it, rulings and all, until one of its races has been
//! started. From then on the stored draw stands, unless all of those races are made void.
//!
//! A race that has been started and has no results may be flying, or may have been interrupted.
//! The bracket is the same either way, and so is the same before and after a crash.
//!
//! A ladder has no fixed heats. Its stage has none here, and the [`Ladder`] stands for them. A knockout
//! is one heat that dwindles, and each match of a bracket is a heat of two.

mod growth;
mod head_to_head;
mod knockout;
mod ladder;
mod matching;
mod rating;
mod sanctions;
mod scoring;
mod standings;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, HashSet};

use latehome_shared::contest::{CountedResult, series};

pub(crate) use growth::Growth;
pub(crate) use head_to_head::{MatchPhase, MatchState};
pub(crate) use ladder::{Ladder, Rung};
pub(crate) use rating::{Rating, RatingStep};
use sanctions::Sanctions;
use scoring::Scorer;

use super::{
    Draw, EntrantField, Fixture, RaceRecord, RaceStart, Record, Scoring, SeatId, SeatStatus,
    StageKind, StagePlan, Tree,
};
pub(crate) use scoring::HeatLine;
pub(crate) use standings::OverallPlace;

#[derive(Clone, Debug)]
pub(crate) struct Bracket {
    pub(crate) field: EntrantField,
    /// The first stage, if it is a ladder.
    pub(crate) ladder: Option<Ladder>,
    /// The stages reached so far. Only the last can have races left.
    pub(crate) stages: Vec<StageState>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct StageState {
    pub(crate) draw: Draw,
    /// Whether the draw is a stored one, which stands.
    pub(crate) is_fixed: bool,
    /// Whether it stands though a ruling would now give another.
    is_outdated: bool,
    pub(crate) heats: Vec<HeatState>,
    /// In a bracket, the match that each heat is.
    pub(crate) matches: Vec<MatchState>,
    /// Everyone in it, best first: the index of their latest heat, and of their line in that.
    pub(crate) order: Vec<(usize, usize)>,
    intake: StageIntake,
}

#[derive(Clone, Debug)]
pub(crate) struct HeatState {
    /// Best first.
    pub(crate) lines: Vec<HeatLine>,
    /// For each round, the number of the race that counts, once it has results.
    pub(crate) races: Vec<Option<u32>>,
    /// How many of its races to come are sure to be flown, by pilots who are known.
    certain: usize,
}

/// The races of one stage that aren't void, each with its number.
type StageRaces<'a> = Vec<(u32, &'a RaceRecord)>;

/// Who comes to a stage, best first.
#[derive(Clone, Debug, Default)]
struct StageIntake {
    /// Everyone who was in the stage before, or for the first, in the order of their lots.
    seeded: Vec<SeatId>,
    /// Those who go on to this one, as things stand.
    qualified: Vec<SeatId>,
}

impl Bracket {
    pub(crate) fn of(record: &Record) -> Self {
        let mut bracket =
            Self { field: EntrantField::of(record), ladder: None, stages: Vec::new() };
        let field = &bracket.field;
        let intake = if record.plan.ladder().is_some() {
            let ladder =
                bracket.ladder.insert(Ladder::of(record, field, Sanctions::of(record, field)));
            bracket.stages.push(StageState { is_fixed: true, ..StageState::default() });
            StageIntake { seeded: ladder.ranking(field), qualified: ladder.qualify(record, field) }
        } else {
            let mut seeded = Vec::from_iter(0..field.seats.len());
            seeded.sort_by_key(|&seat| (field.seats[seat].lot, &field.seats[seat].name));
            let qualified = seeded.iter().copied().filter(|&seat| field.is_active(seat)).collect();
            StageIntake { seeded, qualified }
        };
        bracket.add_stages(record, intake);
        bracket
    }

    /// Adds each further stage that has been reached. The first of them has this `intake`.
    fn add_stages(&mut self, record: &Record, mut intake: StageIntake) {
        let (sanctions, void) = (Sanctions::of(record, &self.field), record.void());
        let mut races = vec![StageRaces::new(); record.plan.stages.len()];
        for (number, race) in (1..).zip(&record.races).filter(|(number, _)| !void.contains(number))
        {
            races[race.attempt.fixture.stage].push((number, race));
        }
        let fixed_draws = Vec::from_iter(races.iter().enumerate().map(|(stage, races)| {
            let flown = races.iter().find(|(_, race)| race.results.is_some());
            flown.map(|(_, race)| race.draw).or(record.begun.get(&stage).copied())
        }));
        let furthest = fixed_draws.iter().rposition(Option::is_some).unwrap_or(0);

        let stages = races.into_iter().zip(fixed_draws).enumerate();
        for (index, (mut races, fixed)) in stages.skip(self.stages.len()) {
            if index > furthest && !self.is_stage_over(record) {
                break;
            }
            races.retain(|(_, race)| Some(race.draw) == fixed);
            let StageIntake { seeded, qualified } = &mut intake;
            let draw = fixed.map_or_else(
                || self.deal(record, index, qualified),
                |draw| record.draws[draw].clone(),
            );
            let (rules, heats) =
                (&record.plan.stages[index], self.fill_heats(record, &draw, &races));
            let mut stage =
                StageState { draw, is_fixed: fixed.is_some(), heats, ..StageState::default() };
            stage.is_outdated = index > 0 && !stage.is_dealt_from(qualified, rules, &self.field);
            if index == 0 && furthest == 0 && !rules.kind.eliminates() {
                if record.scoring >= Scoring::V2 {
                    qualified.sort_unstable();
                }
                stage.add_late_entries(qualified, &races, &self.field);
            }
            Scorer::of(&stage, record, &self.field, &sanctions).score(&mut stage, &races, seeded);
            let seeded = stage.ranking().map(|line| line.seat).collect();
            let next = StageIntake { seeded, qualified: stage.qualify(record, &self.field) };
            stage.intake = std::mem::replace(&mut intake, next);
            self.push(stage);
        }
    }

    /// The ladder, if it is the current stage.
    pub(crate) fn current_ladder(&self) -> Option<&Ladder> {
        self.ladder.as_ref().filter(|_| self.stages.len() == 1)
    }

    /// What counts of race `number`, which was flown for `fixture`, unless the race doesn't count. A
    /// result on a ladder comes with what it did to its bot's rating.
    pub(crate) fn results(
        &self,
        number: u32,
        fixture: Fixture,
    ) -> Option<Vec<(CountedResult, Option<RatingStep>)>> {
        if let Some(ladder) = self.ladder.as_ref().filter(|_| fixture.stage == 0) {
            return ladder.results(number).map(<[_]>::to_vec);
        }
        let heat = self.stages.get(fixture.stage)?.heats.get(fixture.heat)?;
        let results =
            heat.lines.iter().filter_map(|line| Some((line.total.results[fixture.round]?, None)));
        heat.races.contains(&Some(number)).then(|| results.collect())
    }

    /// The draw that `stage` would have if it began now, with `qualified` best first.
    fn deal(&self, record: &Record, stage: usize, qualified: &[SeatId]) -> Draw {
        let names = |heat: Vec<SeatId>| {
            heat.into_iter().map(|seat| self.field.seats[seat].name.clone()).collect()
        };
        let heats = record.plan.stages[stage].deal(qualified);
        Draw { stage, round: None, heats: heats.into_iter().map(names).collect() }
    }

    /// The heats of `draw`, not yet scored. Each has those who were drawn into it, and any late
    /// entrant who has been called to one of its `races`. A bracket's are filled as they are scored.
    fn fill_heats(&self, record: &Record, draw: &Draw, races: &StageRaces<'_>) -> Vec<HeatState> {
        let rules = &record.plan.stages[draw.stage];
        let begun = races.iter().map(|(_, race)| race.attempt.fixture.round + 1);
        let (rounds, tree) = (begun.fold(rules.races, usize::max), rules.tree(draw));
        let empty = HeatState { lines: Vec::new(), races: vec![None; rounds], certain: rounds };
        let mut heats = vec![empty; tree.map_or(draw.heats.len(), Tree::matches)];
        for (number, race) in races.iter().filter(|(_, race)| race.results.is_some()) {
            let Fixture { heat, round, .. } = race.attempt.fixture;
            heats[heat].races[round].get_or_insert(*number);
        }
        if tree.is_some() {
            return heats;
        }
        let called = races.iter().flat_map(|(_, RaceRecord { attempt, .. })| {
            [&attempt.pilots, &attempt.no_shows].map(|names| (attempt.fixture.heat, names))
        });
        let mut placed = BTreeSet::new();
        for (heat, names) in draw.heats.iter().enumerate().chain(called) {
            let seats = names.iter().filter_map(|name| self.field.seat_of(name));
            let unplaced = seats.filter(|&seat| placed.insert(seat));
            heats[heat].lines.extend(unplaced.map(|seat| HeatLine::new(seat, &self.field)));
        }
        heats
    }

    /// Adds the next stage. Its entrants are marked as having advanced, whatever has been ruled since.
    fn push(&mut self, stage: StageState) {
        let seats = BTreeSet::from_iter(stage.ranking().map(|line| line.seat));
        let before = self.stages.last_mut().into_iter().flat_map(|last| &mut last.heats);
        before
            .flat_map(|heat| &mut heat.lines)
            .for_each(|line| line.advances = seats.contains(&line.seat));
        self.stages.push(stage);
    }

    pub(crate) fn current(&self) -> &StageState {
        self.stages.last().expect("a plan has a stage")
    }

    /// The races of the current stage that are sure to be flown, and have no results yet. A heat that
    /// everyone has left has none.
    pub(crate) fn pending(&self) -> impl Iterator<Item = Fixture> {
        let stage = self.stages.len() - 1;
        let heats = self.current().heats.iter().enumerate();
        let in_heats = heats
            .filter(|(_, heat)| heat.lines.iter().any(|line| self.field.is_active(line.seat)))
            .flat_map(move |(heat, state)| {
                let rounds = state.races.iter().enumerate().filter(|(_, race)| race.is_none());
                rounds.take(state.certain).map(move |(round, _)| Fixture { stage, heat, round })
            });
        let on_ladder = self.current_ladder().map(|ladder| ladder.pending(&self.field));
        on_ladder.into_iter().flatten().chain(in_heats)
    }

    /// Whether there are too few entrants for a contest, and more people may yet sign up.
    pub(crate) fn awaits_sign_ups(&self, record: &Record) -> bool {
        let mut active = (0..self.field.seats.len()).filter(|&seat| self.field.is_active(seat));
        record.takes_sign_ups() && record.plan.ladder().is_none() && active.nth(1).is_none()
    }

    /// Whether the current stage has nothing left to fly.
    pub(crate) fn is_stage_over(&self, record: &Record) -> bool {
        self.pending().next().is_none()
            && !self.awaits_sign_ups(record)
            && self.current_ladder().is_none_or(|ladder| !ladder.has_rounds_to_draw(record))
    }

    pub(crate) fn is_finished(&self, record: &Record) -> bool {
        self.stages.len() == record.plan.stages.len() && self.is_stage_over(record)
    }

    /// Those who should fly a race of the current stage: on a ladder as they were drawn, and
    /// otherwise in the order of their lots. Teams follow from that order, so with teams each race has
    /// lots of its own.
    pub(crate) fn starters(&self, record: &Record, fixture: Fixture) -> Vec<SeatId> {
        let is_active = |seat: &SeatId| self.field.is_active(*seat);
        if let Some(ladder) = self.current_ladder() {
            return ladder.drawn_for(fixture).iter().copied().filter(is_active).collect();
        }
        let seats = self.current().heats[fixture.heat].left();
        let mut seats = Vec::from_iter(seats.filter(is_active));
        seats.sort_by_cached_key(|&id| {
            match (&self.field.seats[id], record.plan.spec(fixture.stage).mode.has_teams()) {
                (seat, true) => record.lot_in(fixture.stage, fixture.round, &seat.name),
                (seat, false) => seat.lot,
            }
        });
        seats
    }

    /// How many of the `starters` of a race of `stage` go out after it. Those who should be among them,
    /// and aren't, are the first to go.
    pub(crate) fn going_out(&self, record: &Record, stage: usize, starters: usize) -> usize {
        let rules = &record.plan.stages[stage];
        let heat = self.stages.get(stage).and_then(|stage| stage.heats.first());
        let left =
            heat.filter(|_| rules.kind == StageKind::Knockout).map_or(0, |it| it.left().count());
        rules.knockout().going_out(left).saturating_sub(left.saturating_sub(starters))
    }

    /// The races of a knockout or a bracket that have been started, aren't void, and got their pilots
    /// by way of `race`.
    pub(crate) fn races_drawn_from(record: &Record, race: &RaceRecord) -> Vec<u32> {
        let (own, void) = (race.attempt.fixture, record.void());
        let rules = &record.plan.stages[own.stage];
        let follows = |later: Fixture| match rules.tree(&record.draws[race.draw]) {
            Some(tree) => tree.leads_to(own.heat, later.heat),
            None => rules.kind == StageKind::Knockout && own.round < later.round,
        };
        let later = (1..).zip(&record.races).filter(|(number, other)| {
            other.draw == race.draw && !void.contains(number) && follows(other.attempt.fixture)
        });
        later.map(|(number, _)| number).collect()
    }

    /// Whether, as things stand, those who were called to `race` of a knockout or a bracket belong in it.
    pub(crate) fn has_place_for(&self, record: &Record, race: &RaceRecord) -> bool {
        let RaceStart { fixture: Fixture { stage, heat, round }, .. } = race.attempt;
        let stage = self.stages.get(stage).filter(|it| it.draw == record.draws[race.draw]);
        let Some(stage) = stage else { return false };
        let (state, is_match) = (&stage.heats[heat], !stage.matches.is_empty());
        let is_reached = is_match || state.races.iter().flatten().count() >= round;
        let lines = state
            .lines
            .iter()
            .filter(|it| is_match || it.out_after.is_none_or(|last| last > round));
        let seats = HashSet::<_>::from_iter(lines.map(|line| line.seat));
        is_reached && self.field.called_to(&race.attempt).all(|seat| seats.contains(&seat))
    }
}

impl HeatState {
    /// The seats of those who haven't been knocked out.
    pub(crate) fn left(&self) -> impl Iterator<Item = SeatId> {
        self.lines.iter().filter(|line| line.out_after.is_none()).map(|line| line.seat)
    }
}

impl StageState {
    /// If its draw stands though a ruling would now give another, those whom that one would have.
    pub(crate) fn redrawn(&self) -> Option<&[SeatId]> {
        self.is_outdated.then_some(&self.intake.qualified)
    }

    /// Everyone's line, best first.
    pub(crate) fn ranking(&self) -> impl Iterator<Item = &HeatLine> {
        self.order.iter().map(|&(heat, line)| &self.heats[heat].lines[line])
    }

    /// Whether the stage is as it would be if it were drawn now, with `qualified` best first. The order
    /// within a heat makes no difference, but a bracket's seeding does.
    fn is_dealt_from(&self, qualified: &[SeatId], rules: &StagePlan, field: &EntrantField) -> bool {
        if rules.kind == StageKind::Bracket {
            let seeds = self.draw.heats.iter().flatten().filter_map(|name| field.seat_of(name));
            return seeds.eq(qualified.iter().copied());
        }
        let seats = |heat: &HeatState| BTreeSet::from_iter(heat.lines.iter().map(|line| line.seat));
        self.heats.iter().map(seats).eq(rules.deal(qualified).into_iter().map(BTreeSet::from_iter))
    }

    /// Puts each of `active` who is in no heat into the smallest one with a race to come. A heat whose
    /// last race has been started is a last resort, for when that race was interrupted.
    fn add_late_entries(
        &mut self,
        active: &[SeatId],
        races: &StageRaces<'_>,
        field: &EntrantField,
    ) {
        let placed = self.heats.iter().flat_map(|heat| &heat.lines).map(|line| line.seat);
        let placed = BTreeSet::from_iter(placed);
        for &seat in active.iter().filter(|seat| !placed.contains(seat)) {
            let started = races.iter().map(|(_, race)| race.attempt.fixture);
            let started =
                HashSet::<_>::from_iter(started.map(|fixture| (fixture.heat, fixture.round)));
            let open = self.heats.iter_mut().enumerate().rev();
            let best =
                open.filter(|(_, heat)| heat.races.contains(&None)).min_by_key(|(index, heat)| {
                    let mut rounds = 0..heat.races.len();
                    (rounds.all(|round| started.contains(&(*index, round))), heat.lines.len())
                });
            if let Some((_, heat)) = best {
                heat.lines.push(HeatLine::new(seat, field));
            }
        }
    }

    /// Marks those who go on as things stand, and gives them best first. Someone who has left, or who
    /// never flew, makes way for the next.
    fn qualify(&mut self, record: &Record, field: &EntrantField) -> Vec<SeatId> {
        let rules = &record.plan.stages[self.draw.stage];
        let mut contenders = vec![Vec::new(); self.heats.len()];
        for (rank, &(heat, row)) in self.order.iter().enumerate() {
            let line = &mut self.heats[heat].lines[row];
            line.advances = false;
            if field.is_active(line.seat) && line.is_placed {
                contenders[if rules.kind == StageKind::Heats { heat } else { 0 }].push(rank);
            }
        }
        let room = rules.advance.unwrap_or(0);
        for rank in contenders.into_iter().flat_map(|it| series::going_on(it, room, |&rank| rank)) {
            let (heat, row) = self.order[rank];
            self.heats[heat].lines[row].advances = true;
        }
        self.ranking().filter(|line| line.advances).map(|line| line.seat).collect()
    }
}
