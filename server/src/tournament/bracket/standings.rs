//! Everyone's place in the whole tournament.

use std::cmp::Reverse;
use std::collections::HashMap;

use latehome_shared::contest::series::TieBreak;
use serde::Serialize;

use super::{Bracket, HeatLine, Rating, SeatId, SeatStatus, StageState};
use crate::tournament::Plan;

/// One line of the standings. The field names are those of the JSON.
#[derive(Debug, Default, Serialize)]
pub(crate) struct OverallPlace {
    pub(crate) place: u32,
    pub(crate) name: String,
    /// The entrant's points in that `stage`.
    pub(crate) points: u32,
    /// The furthest stage that the entrant was in, if they were in any.
    pub(crate) stage: Option<String>,
    pub(crate) status: SeatStatus,
    /// Why the entrant is ahead of the next, if that has the same stage and points.
    pub(crate) tie_break: Option<TieBreak>,
    /// The bot's rating, if there is a ladder.
    #[serde(flatten)]
    pub(crate) rating: Option<Rating>,
    /// Someone who has been replaced has no seat.
    #[serde(skip)]
    pub(crate) seat: Option<SeatId>,
    /// Whether the entrant has a result that counts in their `stage`, or had no race to fly there.
    #[serde(skip)]
    pub(crate) has_result: bool,
}

impl StageState {
    /// The rule that puts the line at `rank` ahead of the `next`, if they are level. In a knockout or a
    /// bracket, only those who raced each other can be.
    fn tie_break(&self, plan: &Plan, rank: usize, [own, next]: [&HeatLine; 2]) -> Option<TieBreak> {
        if !plan.stages[self.draw.stage].kind.eliminates() {
            return own.tie_break_in_stage(next);
        }
        let (heat, row) = self.order[rank];
        own.tie_break
            .filter(|_| self.heats[heat].lines.get(row + 1).is_some_and(|it| it.seat == next.seat))
    }
}

impl Bracket {
    /// Every seat's holder, best first, and then those whom substitutes have replaced.
    pub(crate) fn standings(&self, plan: &Plan) -> Vec<OverallPlace> {
        let (seats, mut furthest) = (&self.field.seats, HashMap::new());
        for (stage, state) in self.stages.iter().enumerate() {
            furthest
                .extend(state.ranking().zip(0..).map(|(it, rank)| (it.seat, (stage, rank, it))));
        }
        let mut order = Vec::from_iter(0..seats.len());
        match &self.ladder {
            Some(ladder) => order = ladder.ranking(&self.field),
            None => order.sort_by_key(|&seat| seats[seat].lot),
        }
        order.sort_by_cached_key(|seat| {
            let reached = furthest.get(seat).map(|&(stage, rank, _)| (stage, Reverse(rank)));
            (seats[*seat].status == SeatStatus::Disqualified, Reverse(reached))
        });
        let line_at = |row| furthest.get(order.get(row)?).map(|&(stage, _, line)| (stage, line));
        let seated = order.iter().enumerate().map(|(row, &seat)| {
            let (stage, line) = line_at(row).unzip();
            let next = line_at(row + 1).filter(|&(next_stage, _)| Some(next_stage) == stage);
            let rung = self.ladder.as_ref().map(|ladder| ladder.rungs[seat]);
            OverallPlace {
                place: 0,
                name: seats[seat].name.clone(),
                points: line.map_or(0, |line| line.total.points),
                stage: stage.or(rung.map(|_| 0)).map(|stage| plan.title(stage)),
                status: seats[seat].status,
                tie_break: line.zip(next).and_then(|(own, (stage, next))| {
                    self.stages[stage].tie_break(plan, furthest[&seat].1, [own, next])
                }),
                rating: rung.map(|rung| rung.rating),
                seat: Some(seat),
                has_result: line.map_or(rung.is_some_and(|it| it.races > 0), |it| it.is_placed),
            }
        });
        let (replaced, status) = (self.field.replaced.iter().cloned(), SeatStatus::Replaced);
        let all =
            seated.chain(replaced.map(|name| OverallPlace { name, status, ..Default::default() }));
        (1..).zip(all).map(|(place, line)| OverallPlace { place, ..line }).collect()
    }
}
