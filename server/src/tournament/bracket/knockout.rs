//! A `knockout` stage: one heat, which loses its last after each race.
//!
//! Who is in a race follows the race before, rulings and all, until it has been started. From then on
//! those who were called to it stand, unless it is made void.

use std::collections::HashMap;

use latehome_shared::contest::series::{Knockout, Total};

use super::scoring::Scorer;
use super::{HeatLine, HeatState, SeatId, StageRaces};

/// Scores `heat`, whose lines have their seedings and no results yet, and sorts it: first those who are
/// left, and then the rest, with the first who went out last.
pub(super) fn score(heat: &mut HeatState, races: &StageRaces<'_>, scorer: &Scorer<'_>) {
    let (field, rule) = (scorer.field, scorer.rules.knockout());
    let mut last_called = HashMap::<SeatId, usize>::new();
    for (_, race) in races {
        for seat in field.called_to(&race.attempt) {
            let last = last_called.entry(seat).or_default();
            *last = race.attempt.fixture.round.max(*last);
        }
    }
    let last_begun = races.iter().map(|(_, race)| race.attempt.fixture.round).max();
    heat.races.truncate(heat.races.iter().take_while(|race| race.is_some()).count());

    let (mut left, mut out) = (std::mem::take(&mut heat.lines), Vec::new());
    left.sort_by_key(|line| line.total.seeding);
    for (round, &race) in heat.races.iter().enumerate() {
        scorer.add_round(&mut left, race);
        let mut room = judge(&mut left, rule);
        let (is_last, next_has_begun) = (room <= rule.advance, last_begun > Some(round));
        for line in &mut left {
            let was_called = last_called.get(&line.seat).is_some_and(|&last| last > round);
            let is_active = field.is_active(line.seat);
            // Someone who has left makes way for the next best, but a win at the very end stands.
            let has_earned = room > 0 && (is_active || was_called || is_last);
            room -= usize::from(has_earned);
            line.stood |= was_called && is_active && !has_earned;
            let goes_on = if next_has_begun { was_called } else { has_earned };
            line.out_after = (!goes_on).then_some(round + 1);
        }
        let gone = Vec::from_iter(left.extract_if(.., |line| line.out_after.is_some()));
        out.extend(gone.into_iter().rev());
    }

    let to_come =
        scorer.rules.races_for(left.iter().filter(|line| field.is_active(line.seat)).count());
    heat.lines = left.into_iter().chain(out.into_iter().rev()).collect();
    for row in 0..heat.lines.len() {
        let next = heat.lines.get(row + 1);
        heat.lines[row].tie_break = next.and_then(|next| {
            let (own, next) = (&heat.lines[row].total, &next.total);
            let is_dead_heat =
                own.results.len() == next.results.len() && latest_place(own) == latest_place(next);
            own.tie_break(next).filter(|_| is_dead_heat)
        });
    }
    let is_unflown = heat.races.is_empty();
    heat.races.resize(heat.races.len() + to_come, None);
    heat.certain = 1;
    for line in &mut heat.lines {
        line.is_placed = line.total.has_result() || (is_unflown && field.is_active(line.seat));
        line.total.results.resize(heat.races.len(), None);
    }
}

/// Sorts those who were `left` for the latest race, and says how many go on. Everyone who has no place
/// in it goes out, even if that is more than the `rule` drops, since nobody wants to race against the absent.
fn judge(left: &mut [HeatLine], rule: Knockout) -> usize {
    let absent = left.iter().filter(|line| latest_place(&line.total).is_none()).count();
    let drop = Some(rule.going_out(left.len()).max(absent));
    Knockout { drop, ..rule }.judge(left, |line| &line.total).0.len()
}

fn latest_place(total: &Total) -> Option<u32> {
    total.results.last()?.as_ref()?.place
}
