//! From recorded times and rulings to places, points and an order with no ties in it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use latehome_shared::race::Outcome;
use serde::Serialize;

use super::sanctions::{CountedResult, Sanctions};
use super::{Field, HeatState, SeatId, SeatStatus, StageState};
use crate::tournament::plan::{StageKind, StagePlan};
use crate::tournament::record::{Record, Scoring};

/// One entrant in one heat.
#[derive(Clone, Debug, Default)]
pub(crate) struct HeatLine {
    pub(crate) seat: SeatId,
    /// With the `adjustment`, and never less than none.
    pub(crate) points: u32,
    /// The points that rulings have given or taken.
    pub(crate) adjustment: i32,
    /// Their result in each round, if they have one.
    pub(crate) results: Vec<Option<CountedResult>>,
    /// The matches that they left or missed.
    absences: u32,
    /// In all their matches that count.
    kills: u32,
    deaths: u32,
    /// Where they came in the order that the stage was dealt from, counting from 1.
    pub(crate) seeding: usize,
    /// In a stage of heats, their place in their own, which counts first between heats.
    heat_place: Option<usize>,
    pub(crate) advances: bool,
}

/// The rule that put one entrant ahead of another with the same points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum TieBreak {
    HeatPlace,
    Absences,
    Kills,
    Deaths,
    BestPlaces,
    LatestRace,
    Seeding,
}

/// Lower is better, field by field.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    points: Reverse<u32>,
    /// This comes before kills and deaths, since a pilot who isn't there can't be shot down.
    absences: u32,
    kills: Reverse<u32>,
    deaths: u32,
    /// Their places, so that the most wins come first, then the most second places, and so on.
    best_first: Vec<u32>,
    latest_first: Vec<u32>,
    seeding: usize,
}

impl TieBreak {
    /// What is said of the one who is ahead.
    pub(crate) fn words(self) -> &'static str {
        match self {
            Self::HeatPlace => "ahead on place in heat",
            Self::Absences => "ahead on fewer absences",
            Self::Kills => "ahead on kills",
            Self::Deaths => "ahead on fewer deaths",
            Self::BestPlaces => "ahead on best places",
            Self::LatestRace => "ahead on latest race",
            Self::Seeding => "ahead on seed",
        }
    }
}

impl HeatLine {
    pub(super) fn new(seat: SeatId) -> Self {
        Self { seat, ..Self::default() }
    }

    /// Their place in each round, after rulings, if they have one.
    pub(crate) fn places(&self) -> impl DoubleEndedIterator<Item = Option<u32>> {
        self.results.iter().map(|result| result.and_then(|result| result.place))
    }

    /// Whether they have a result that counts.
    pub(crate) fn has_result(&self) -> bool {
        self.places().any(|place| place.is_some())
    }

    fn merit(&self) -> Merit {
        let latest_first =
            Vec::from_iter(self.places().rev().map(|place| place.unwrap_or(u32::MAX)));
        let mut best_first = latest_first.clone();
        best_first.sort_unstable();
        let Self { points, absences, kills, deaths, seeding, .. } = *self;
        Merit {
            points: Reverse(points),
            absences,
            kills: Reverse(kills),
            deaths,
            best_first,
            latest_first,
            seeding,
        }
    }

    /// Why this line is ahead of `next` in its heat, if both have flown and have the same points.
    pub(crate) fn tie_break(&self, next: &Self) -> Option<TieBreak> {
        let is_tie = self.points == next.points && self.has_result() && next.has_result();
        is_tie.then(|| match (self.merit(), next.merit()) {
            (own, other) if own.absences != other.absences => TieBreak::Absences,
            (own, other) if own.kills != other.kills => TieBreak::Kills,
            (own, other) if own.deaths != other.deaths => TieBreak::Deaths,
            (own, other) if own.best_first != other.best_first => TieBreak::BestPlaces,
            (own, other) if own.latest_first != other.latest_first => TieBreak::LatestRace,
            _ => TieBreak::Seeding,
        })
    }

    /// The same in the order of the whole stage.
    pub(super) fn tie_break_in_stage(&self, next: &Self) -> Option<TieBreak> {
        let rule = self.tie_break(next)?;
        Some(if self.heat_place == next.heat_place { rule } else { TieBreak::HeatPlace })
    }
}

/// Scores and sorts a stage. `seeded` is the order in which its entrants came to it.
pub(super) fn score(
    stage: &mut StageState,
    record: &Record,
    field: &Field,
    sanctions: &Sanctions,
    seeded: &[SeatId],
) {
    let (index, rules) = (stage.draw.stage, &record.plan.stages[stage.draw.stage]);
    let largest_heat = match record.scoring {
        Scoring::V1 => stage.draw.heats.iter().map(Vec::len).max(),
        Scoring::V2 | Scoring::V3 => stage.heats.iter().map(|heat| heat.lines.len()).max(),
    };
    let is_out = |line: &HeatLine| field.seats[line.seat].status == SeatStatus::Disqualified;
    number_seeds(&mut stage.heats, seeded);
    for heat in &mut stage.heats {
        let count = |race: Option<u32>| {
            let outcome = record.race(race?)?.outcome.as_ref()?;
            let mut results = sanctions.count(race?, outcome, field);
            give_points(&mut results, rules, largest_heat.unwrap_or(0));
            Some(results)
        };
        heat.results = heat.races.iter().map(|&race| count(race).unwrap_or_default()).collect();
        add_up(heat, record);
        for line in heat.lines.iter_mut().filter(|line| !is_out(line)) {
            line.adjustment = sanctions.adjustment(index, line.seat);
            line.points = line.points.saturating_add_signed(line.adjustment);
        }
        heat.lines.sort_by_cached_key(|line| (is_out(line), line.merit()));
        for (place, line) in (1..).zip(&mut heat.lines) {
            line.heat_place = (rules.kind == StageKind::Heats).then_some(place);
        }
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
        (!line.has_result(), line.heat_place, is_out(line), line.merit())
    });
}

/// Each pilot of a team gets the same, for a win, a draw or a loss. Anyone else gets them by place.
fn give_points(results: &mut [CountedResult], rules: &StagePlan, largest_heat: usize) {
    for result in results {
        result.points = match (result.place, result.outcome.team().and(result.verdict)) {
            (None, _) => 0,
            (Some(place), None) => rules.points_for(place, largest_heat),
            (Some(_), Some(verdict)) => rules.points_for_team(verdict),
        };
    }
}

fn number_seeds(heats: &mut [HeatState], seeded: &[SeatId]) {
    let order = BTreeMap::from_iter(seeded.iter().copied().zip(0..));
    let mut lines = Vec::from_iter(heats.iter_mut().flat_map(|heat| &mut heat.lines));
    lines.sort_by_key(|line| order.get(&line.seat).copied().unwrap_or(usize::MAX));
    for (seeding, line) in (1..).zip(lines) {
        line.seeding = seeding;
    }
}

/// Gives each line its places and points, from the heat's results.
fn add_up(heat: &mut HeatState, record: &Record) {
    let is_missing_an_absence = record.scoring >= Scoring::V3 && record.plan.course.mode.is_match();
    for results in &heat.results {
        let by_seat = BTreeMap::from_iter(results.iter().map(|result| (result.seat, result)));
        for line in &mut heat.lines {
            let result = by_seat.get(&line.seat);
            line.points = line.points.saturating_add(result.map_or(0, |result| result.points));
            let placed = result.filter(|result| result.place.is_some());
            if let Some(Outcome::Fought { kills, deaths, .. }) = placed.map(|it| it.outcome) {
                (line.kills, line.deaths) = (line.kills + kills, line.deaths + deaths);
            }
            line.absences += u32::from(match placed {
                Some(result) => result.outcome.has_left(),
                None => is_missing_an_absence && !results.is_empty(),
            });
            line.results.push(result.map(|result| **result));
        }
    }
}
