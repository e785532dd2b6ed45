//! From stored results and rulings to a stage's points, and an order with no ties in it.

use std::cmp::Ordering;
use std::collections::HashMap;

use latehome_formats::is_default;
use latehome_shared::contest::Points;
use latehome_shared::contest::series::{TieBreak, Total};
use serde::Serialize;

use super::sanctions::Sanctions;
use super::{
    EntrantField, HeatState, SeatId, SeatStatus, StageRaces, StageState, head_to_head, knockout,
};
use crate::tournament::{Record, Scoring, StageKind, StagePlan};

/// One entrant in one heat. The field names are those of the JSON.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct HeatLine {
    #[serde(skip)]
    pub(crate) seat: SeatId,
    pub(crate) name: String,
    /// Its points include the `adjustment`, and are never less than none.
    #[serde(flatten)]
    pub(crate) total: Total,
    /// The points that rulings have given or taken.
    pub(crate) adjustment: i32,
    /// Why they are ahead of the next in their heat, if that has the same points.
    pub(crate) tie_break: Option<TieBreak>,
    pub(crate) advances: bool,
    pub(crate) status: SeatStatus,
    /// If they have lost a match or been knocked out, how many of the heat's races that took.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) out_after: Option<usize>,
    /// Whether a ruling would have put them out, had it come before the next race began.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) stood: bool,
    /// Whether they have earned their place: by a result that counts, or by having had no race to fly.
    #[serde(skip)]
    pub(super) is_placed: bool,
    /// In a stage of heats, their place in their own, which counts first between heats.
    #[serde(skip)]
    heat_place: Option<usize>,
}

impl HeatLine {
    pub(super) fn new(seat: SeatId, field: &EntrantField) -> Self {
        let (name, status) = (field.seats[seat].name.clone(), field.seats[seat].status);
        let (total, adjustment, tie_break, advances, heat_place) = Default::default();
        let (out_after, stood, is_placed) = Default::default();
        Self {
            seat,
            name,
            total,
            adjustment,
            tie_break,
            advances,
            status,
            out_after,
            stood,
            is_placed,
            heat_place,
        }
    }

    /// Why this line is ahead of `next` in the order of the whole stage, if they have the same points.
    pub(super) fn tie_break_in_stage(&self, next: &Self) -> Option<TieBreak> {
        let rule = self.total.tie_break(&next.total)?;
        Some(if self.heat_place == next.heat_place { rule } else { TieBreak::HeatPlace })
    }

    /// The better line is less.
    fn compare(&self, other: &Self) -> Ordering {
        let by_status = self.is_disqualified().cmp(&other.is_disqualified());
        by_status.then_with(|| self.total.compare(&other.total))
    }

    fn is_disqualified(&self) -> bool {
        self.status == SeatStatus::Disqualified
    }
}

/// What turns one stage's results into points.
pub(super) struct Scorer<'a> {
    record: &'a Record,
    pub(super) field: &'a EntrantField,
    sanctions: &'a Sanctions,
    stage: usize,
    pub(super) rules: &'a StagePlan,
    points: Points<'a>,
    counts_missed_matches: bool,
}

impl<'a> Scorer<'a> {
    pub(super) fn of(
        state: &StageState,
        record: &'a Record,
        field: &'a EntrantField,
        sanctions: &'a Sanctions,
    ) -> Self {
        let stage = state.draw.stage;
        let (rules, mode) = (&record.plan.stages[stage], record.plan.spec(stage).mode);
        let largest_heat = match record.scoring {
            Scoring::V1 => state.draw.heats.iter().map(Vec::len).max(),
            Scoring::V2 | Scoring::V3 => state.heats.iter().map(|heat| heat.lines.len()).max(),
        };
        let points = rules.scale(mode, largest_heat.unwrap_or(0));
        let counts_missed_matches = record.scoring >= Scoring::V3 && mode.is_match();
        Self { record, field, sanctions, stage, rules, points, counts_missed_matches }
    }

    /// Scores and sorts `stage`. `seeded` is the order in which its entrants came to it.
    pub(super) fn score(&self, stage: &mut StageState, races: &StageRaces<'_>, seeded: &[SeatId]) {
        if let Some(tree) = self.rules.tree(&stage.draw) {
            return head_to_head::score(stage, tree, races, self);
        }
        number_seeds(&mut stage.heats, seeded);
        let heats = stage.heats.iter().enumerate();
        stage.order = heats
            .flat_map(|(index, heat)| (0..heat.lines.len()).map(move |line| (index, line)))
            .collect();
        if self.rules.kind == StageKind::Knockout {
            return stage.heats.iter_mut().for_each(|heat| knockout::score(heat, races, self));
        }
        stage.heats.iter_mut().for_each(|heat| self.score_heat(heat));
        sort_across_heats(stage);
    }

    /// Scores one `heat` of `stage` again, and sorts the stage, which puts nobody out.
    pub(super) fn rescore(&self, stage: &mut StageState, heat: usize) {
        for line in &mut stage.heats[heat].lines {
            line.total = Total::carrying(0, line.total.seeding);
        }
        self.score_heat(&mut stage.heats[heat]);
        sort_across_heats(stage);
    }

    /// Adds up a heat in which everyone has the same races, and sorts it by points.
    pub(super) fn score_heat(&self, HeatState { lines, races, .. }: &mut HeatState) {
        races.iter().for_each(|&race| self.add_round(lines, race));
        for line in lines.iter_mut() {
            line.is_placed = line.total.has_result();
            if !line.is_disqualified() && !self.rules.kind.eliminates() {
                let adjustment = self.sanctions.adjustments.get(&(self.stage, line.seat));
                line.adjustment = adjustment.copied().unwrap_or(0);
                line.total.points = line.total.points.saturating_add_signed(line.adjustment);
            }
        }
        lines.sort_by(HeatLine::compare);
        for row in 0..lines.len() {
            lines[row].heat_place = (self.rules.kind == StageKind::Heats).then_some(row + 1);
            lines[row].tie_break =
                lines.get(row + 1).and_then(|next| lines[row].total.tie_break(&next.total));
        }
    }

    /// Adds the next round to each of `lines`. It has a `race` if it has been flown.
    pub(super) fn add_round(&self, lines: &mut [HeatLine], race: Option<u32>) {
        let Self { record, field, sanctions, points, .. } = *self;
        let stored = race.and_then(|race| Some((race, record.race(race)?.results.as_ref()?)));
        let counted = stored.map(|(race, it)| sanctions.count(record, race, it, field, points));
        let mut counted = counted.unwrap_or_default();
        // In a bracket the points are wins, and nobody wins a dead heat.
        let winners = counted.values().filter(|result| result.place == Some(1));
        if self.rules.kind == StageKind::Bracket && winners.count() > 1 {
            counted.values_mut().for_each(|result| result.points = 0);
        }
        for HeatLine { seat, total, .. } in lines {
            let result = counted.get(seat).copied();
            let is_missed = race.is_some() && result.is_none_or(|result| result.place.is_none());
            total.absences += u32::from(is_missed && self.counts_missed_matches);
            total.add(result);
        }
    }
}

/// Heats may have flown different courses, so between them only places count, and never times.
fn sort_across_heats(stage: &mut StageState) {
    stage.order.sort_by(|&a, &b| {
        let [a, b] = [a, b].map(|(heat, position)| &stage.heats[heat].lines[position]);
        let in_heat = |line: &HeatLine| (!line.is_placed, line.heat_place);
        in_heat(a).cmp(&in_heat(b)).then_with(|| a.compare(b))
    });
}

fn number_seeds(heats: &mut [HeatState], seeded: &[SeatId]) {
    let order = HashMap::<_, _>::from_iter(seeded.iter().copied().zip(0..));
    let mut lines = Vec::from_iter(heats.iter_mut().flat_map(|heat| &mut heat.lines));
    lines.sort_by_key(|line| order.get(&line.seat).copied().unwrap_or(usize::MAX));
    for (seeding, line) in (1..).zip(lines) {
        line.total.seeding = seeding;
    }
}
