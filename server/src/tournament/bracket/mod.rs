//! Who is in which heat, who leads it, and what is left to fly: all derived from the record.
//!
//! A stage's draw follows the stage before it, rulings and all, until one of its races has been
//! started. From then on the stored draw stands, unless all of those races are made void.

mod scoring;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use super::field::{Field, SeatId, Status};
use super::plan::Kind;
use super::record::{Draw, Fixture, RaceRecord, Record};
pub(crate) use scoring::Line;
use scoring::Sanctions;

#[derive(Clone, Debug)]
pub(crate) struct Bracket {
    pub(crate) field: Field,
    /// The stages reached so far. Only the last can have races left.
    pub(crate) stages: Vec<StageState>,
}

#[derive(Clone, Debug)]
pub(crate) struct StageState {
    pub(crate) draw: Draw,
    /// Whether the draw is a stored one, which stands.
    pub(crate) is_fixed: bool,
    pub(crate) heats: Vec<HeatState>,
    /// Everyone in it, best first: each heat's index, and the index of the line in that.
    pub(crate) order: Vec<(usize, usize)>,
}

#[derive(Clone, Debug)]
pub(crate) struct HeatState {
    /// Best first.
    pub(crate) lines: Vec<Line>,
    /// For each round, the number of the race that counts, or that is being flown.
    pub(crate) races: Vec<Option<u32>>,
}

/// The races that count or are being flown, each with its number.
type Valid<'a> = Vec<(u32, &'a RaceRecord)>;

impl Bracket {
    /// `flying` has the numbers of the races under way. Any other without an outcome was interrupted.
    pub(crate) fn of(record: &Record, flying: &BTreeSet<u32>) -> Self {
        let (field, void) = (Field::of(record), record.void());
        let sanctions = Sanctions::of(record, &field);
        let is_valid = |(number, race): &(u32, &RaceRecord)| {
            !void.contains(number) && (race.outcome.is_some() || flying.contains(number))
        };
        let valid: Valid<'_> = (1..).zip(&record.races).filter(is_valid).collect();
        let furthest = valid.iter().map(|(_, race)| race.attempt.fixture.stage).max().unwrap_or(0);

        let mut seeded = Vec::from_iter(0..field.seats.len());
        seeded.sort_by_key(|&seat| (field.seats[seat].lot, &field.seats[seat].name));
        let mut qualified =
            Vec::from_iter(seeded.iter().copied().filter(|&seat| field.is_active(seat)));
        let mut bracket = Self { field, stages: Vec::new() };
        for index in 0..record.plan.stages.len() {
            let mut stage = bracket.draw(record, &valid, &qualified, index < furthest);
            scoring::score(&mut stage, record, &bracket.field, &sanctions, &seeded);
            seeded = stage.ranking().map(|line| line.seat).collect();
            qualified = stage.qualify(record, &bracket.field);
            bracket.push(stage);
            if index >= furthest && !bracket.is_stage_over(record) {
                break;
            }
        }
        bracket
    }

    /// The next stage, with nothing scored yet. It `is_closed` if a later one has begun.
    fn draw(
        &self,
        record: &Record,
        valid: &Valid<'_>,
        qualified: &[SeatId],
        is_closed: bool,
    ) -> StageState {
        let (stage, field) = (self.stages.len(), &self.field);
        let rules = &record.plan.stages[stage];
        let stored =
            valid.iter().map(|(_, race)| race.draw).find(|&draw| record.draws[draw].stage == stage);
        let names = |heat: Vec<SeatId>| {
            heat.into_iter().map(|seat| field.seats[seat].name.clone()).collect()
        };
        let draw = stored.map_or_else(
            || Draw { stage, heats: rules.deal(qualified).into_iter().map(names).collect() },
            |draw| record.draws[draw].clone(),
        );
        let mut heats =
            vec![HeatState { lines: Vec::new(), races: vec![None; rules.races] }; draw.heats.len()];
        let mut called = Vec::from_iter(
            draw.heats
                .iter()
                .enumerate()
                .flat_map(|(heat, names)| names.iter().map(move |name| (heat, name))),
        );
        for (number, race) in valid.iter().filter(|(_, race)| Some(race.draw) == stored) {
            let Fixture { heat, round, .. } = race.attempt.fixture;
            heats[heat].races[round].get_or_insert(*number);
            called.extend(
                race.attempt.pilots.iter().chain(&race.attempt.no_shows).map(|name| (heat, name)),
            );
        }
        let mut placed = BTreeSet::new();
        for (heat, seat) in
            called.into_iter().filter_map(|(heat, name)| Some((heat, field.seat_of(name)?)))
        {
            heats[heat].lines.extend(placed.insert(seat).then(|| Line::new(seat)));
        }
        // A late entrant joins the smallest heat that has a race to come.
        for &seat in
            qualified.iter().filter(|seat| stage == 0 && !is_closed && !placed.contains(seat))
        {
            let open = heats.iter_mut().rev().filter(|heat| heat.races.contains(&None));
            open.min_by_key(|heat| heat.lines.len())
                .into_iter()
                .for_each(|heat| heat.lines.push(Line::new(seat)));
        }
        StageState { draw, is_fixed: stored.is_some(), heats, order: Vec::new() }
    }

    /// Those who advanced are those who are in the next stage, whatever has been ruled since.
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

    /// The races of the current stage that haven't begun. A heat that everyone has left has none.
    pub(crate) fn pending(&self) -> impl Iterator<Item = Fixture> {
        let stage = self.stages.len() - 1;
        let heats = self.current().heats.iter().enumerate();
        heats
            .filter(|(_, heat)| heat.lines.iter().any(|line| self.field.is_active(line.seat)))
            .flat_map(move |(heat, state)| {
                let rounds = state.races.iter().enumerate().filter(|(_, race)| race.is_none());
                rounds.map(move |(round, _)| Fixture { stage, heat, round })
            })
    }

    fn is_stage_over(&self, record: &Record) -> bool {
        let mut races = self.current().heats.iter().flat_map(|heat| heat.races.iter().flatten());
        self.pending().next().is_none()
            && races.all(|&number| record.race(number).is_some_and(|race| race.outcome.is_some()))
    }

    pub(crate) fn is_finished(&self, record: &Record) -> bool {
        self.stages.len() == record.plan.stages.len() && self.is_stage_over(record)
    }

    /// Those who should fly in a heat of the current stage, in the order of their lots.
    pub(crate) fn starters(&self, heat: usize) -> Vec<SeatId> {
        let seats = self.current().heats[heat].lines.iter().map(|line| line.seat);
        let mut seats = Vec::from_iter(seats.filter(|&seat| self.field.is_active(seat)));
        seats.sort_by_key(|&seat| self.field.seats[seat].lot);
        seats
    }

    /// Every seat, best first, with the furthest stage that it reached and its points there.
    pub(crate) fn standings(&self) -> Vec<(SeatId, Option<usize>, u32)> {
        let mut reached = BTreeMap::new();
        let lines = self
            .stages
            .iter()
            .enumerate()
            .rev()
            .flat_map(|(stage, state)| state.ranking().map(move |line| (stage, line)));
        for (rank, (stage, line)) in lines.enumerate() {
            reached.entry(line.seat).or_insert((rank, Some(stage), line.points));
        }
        let seats = self.field.seats.iter().enumerate();
        let mut table = Vec::from_iter(seats.map(|(id, seat)| {
            let (rank, stage, points) = reached.get(&id).copied().unwrap_or((usize::MAX, None, 0));
            let is_out = seat.status == Status::Disqualified;
            ((is_out, rank, seat.lot), (id, stage, points))
        }));
        table.sort_unstable();
        table.into_iter().map(|(_, line)| line).collect()
    }
}

impl StageState {
    /// Everyone's line, best first.
    pub(crate) fn ranking(&self) -> impl Iterator<Item = &Line> {
        self.order.iter().map(|&(heat, line)| &self.heats[heat].lines[line])
    }

    /// Marks those who go on as things stand, and gives them best first. Someone who has left, or who
    /// never flew, makes way for the next.
    fn qualify(&mut self, record: &Record, field: &Field) -> Vec<SeatId> {
        let rules = &record.plan.stages[self.draw.stage];
        let mut room = vec![rules.advance.unwrap_or(0); self.heats.len()];
        for &(heat, line) in &self.order {
            let room = &mut room[if rules.kind == Kind::Heats { heat } else { 0 }];
            let line = &mut self.heats[heat].lines[line];
            line.advances = *room > 0 && field.is_active(line.seat) && line.has_flown();
            *room -= usize::from(line.advances);
        }
        self.ranking().filter(|line| line.advances).map(|line| line.seat).collect()
    }
}
