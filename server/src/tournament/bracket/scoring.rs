//! From stored results and rulings to a stage's points, and an order with no ties in it.

use std::cmp::Ordering;
use std::collections::HashMap;

use latehome_shared::contest::series::{TieBreak, Total};
use serde::Serialize;

use super::sanctions::Sanctions;
use super::{EntrantField, HeatState, SeatId, SeatStatus, StageState};
use crate::tournament::{Record, Scoring, StageKind};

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
    /// In a stage of heats, their place in their own, which counts first between heats.
    #[serde(skip)]
    heat_place: Option<usize>,
}

impl HeatLine {
    pub(super) fn new(seat: SeatId, field: &EntrantField) -> Self {
        let (name, status) = (field.seats[seat].name.clone(), field.seats[seat].status);
        let (total, adjustment, tie_break, advances, heat_place) = Default::default();
        Self { seat, name, total, adjustment, tie_break, advances, status, heat_place }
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

/// Scores and sorts a stage. `seeded` is the order in which its entrants came to it.
pub(super) fn score(
    stage: &mut StageState,
    record: &Record,
    field: &EntrantField,
    sanctions: &Sanctions,
    seeded: &[SeatId],
) {
    let (index, mode) = (stage.draw.stage, record.plan.course.mode);
    let rules = &record.plan.stages[index];
    let largest_heat = match record.scoring {
        Scoring::V1 => stage.draw.heats.iter().map(Vec::len).max(),
        Scoring::V2 | Scoring::V3 => stage.heats.iter().map(|heat| heat.lines.len()).max(),
    };
    let points = rules.scale(mode, largest_heat.unwrap_or(0));
    let counts_missed_matches = record.scoring >= Scoring::V3 && mode.is_match();
    number_seeds(&mut stage.heats, seeded);
    for HeatState { lines, races } in &mut stage.heats {
        for &race in races.iter() {
            let stored = race.and_then(|race| Some((race, record.race(race)?.results.as_ref()?)));
            let counted =
                stored.map(|(race, stored)| sanctions.count(record, race, stored, field, points));
            for HeatLine { seat, total, .. } in lines.iter_mut() {
                let result = counted.as_ref().and_then(|counted| counted.get(seat).copied());
                let is_missed =
                    race.is_some() && result.is_none_or(|result| result.place.is_none());
                total.absences += u32::from(is_missed && counts_missed_matches);
                total.add(result);
            }
        }
        for line in lines.iter_mut().filter(|line| !line.is_disqualified()) {
            line.adjustment = sanctions.adjustments.get(&(index, line.seat)).copied().unwrap_or(0);
            line.total.points = line.total.points.saturating_add_signed(line.adjustment);
        }
        lines.sort_by(HeatLine::compare);
        for row in 0..lines.len() {
            lines[row].heat_place = (rules.kind == StageKind::Heats).then_some(row + 1);
            lines[row].tie_break =
                lines.get(row + 1).and_then(|next| lines[row].total.tie_break(&next.total));
        }
    }
    let heats = stage.heats.iter().enumerate();
    stage.order = heats
        .flat_map(|(index, heat)| (0..heat.lines.len()).map(move |line| (index, line)))
        .collect();
    // Heats may have flown different courses, so between them only places count, and never times.
    stage.order.sort_by(|&a, &b| {
        let [a, b] = [a, b].map(|(heat, position)| &stage.heats[heat].lines[position]);
        let in_heat = |line: &HeatLine| (!line.total.has_result(), line.heat_place);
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
