//! A race between two teams. Each pilot who gets home scores for their side: one point, and one for
//! each rival who didn't do better. So the slowest pilot matters, both by getting home and by every
//! place that they gain.

use std::cmp::Ordering;

use super::{CountedResult, Points};
use crate::map::Team;
use crate::outcome::{MatchVerdict, Outcome};

/// Puts `pilots`, who are listed best first, in the order of their ships. The side that picks second
/// then picks first, so that neither has the better of every pair.
pub fn balance<T>(pilots: &mut [T]) {
    pilots.chunks_exact_mut(4).for_each(|four| four.swap(2, 3));
}

/// Each side's score, by [`Team::index`], given each pilot's side, their place and whether they are
/// home. A side that is short of pilots has its score scaled up to the other's size.
pub fn scores(pilots: impl IntoIterator<Item = (Team, u32, bool)>) -> [u32; 2] {
    let pilots = Vec::from_iter(pilots);
    let (mut sums, mut sizes) = ([0_u32; 2], [0_u32; 2]);
    for &(team, place, is_home) in &pilots {
        sums[team.index()] += if is_home { Points::Field(pilots.len()).of(place, None) } else { 0 };
        sizes[team.index()] += 1;
    }
    let larger = sizes[0].max(sizes[1]);
    [0, 1].map(|side| (sums[side] * larger + sizes[side] / 2).checked_div(sizes[side]).unwrap_or(0))
}

/// Gives each of a race's `results` its side's verdict and what that is worth, and gives the sides'
/// scores. `side_of` takes a result's row. A race without sides is left as it is.
///
/// Under [`Points::Field`] pilots keep the points of their own places, by which the next sides are
/// balanced, and each of the winners gets half the field more.
pub fn judge(
    results: &mut [CountedResult],
    points: Points<'_>,
    side_of: impl Fn(usize) -> Option<Team>,
) -> Option<[u32; 2]> {
    let pilots = results.iter().map(|result| {
        let is_home = result.place.is_some() && matches!(result.outcome, Outcome::Finished { .. });
        Some((side_of(result.row)?, result.place.unwrap_or(0), is_home))
    });
    let scores = scores(pilots.collect::<Option<Vec<_>>>()?);
    for result in results {
        let (Some(place), Some(team)) = (result.place, side_of(result.row)) else { continue };
        let verdict = match scores[team.index()].cmp(&scores[team.other().index()]) {
            Ordering::Greater => MatchVerdict::Won,
            Ordering::Equal => MatchVerdict::Drew,
            Ordering::Less => MatchVerdict::Lost,
        };
        let bonus = match (points, verdict) {
            (Points::Field(field), MatchVerdict::Won) => field.div_ceil(2) as u32,
            _ => 0,
        };
        (result.verdict, result.points) = (Some(verdict), points.of(place, Some(verdict)) + bonus);
    }
    Some(scores)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The scores of a race that ended in this order. A capital is home.
    fn scores_of(order: &str) -> [u32; 2] {
        scores(order.chars().zip(1..).map(|(pilot, place)| {
            let team = if pilot.eq_ignore_ascii_case(&'s') { Team::Sun } else { Team::Moon };
            (team, place, pilot.is_uppercase())
        }))
    }

    #[test]
    fn the_slowest_pilot_decides_a_close_race_by_getting_home() {
        assert_eq!([scores_of("SMMs"), scores_of("SMMS")], [[4, 5], [5, 5]]);
    }

    #[test]
    fn a_side_that_is_a_pilot_short_wins_as_many_of_all_possible_orders_as_the_other() {
        for field in [3, 5, 7, 9, 11] {
            let mut wins = [0, 0];
            for moons in (0..1_u32 << field).filter(|moons| moons.count_ones() == field / 2) {
                let order = (0..field).map(|place| if moons >> place & 1 == 1 { 'M' } else { 'S' });
                let [sun, moon] = scores_of(&String::from_iter(order));
                wins[usize::from(moon > sun)] += u32::from(sun != moon);
            }
            assert!(wins[0] == wins[1] && wins[0] > 0, "{field} pilots: {wins:?}");
        }
    }

    #[test]
    fn sides_are_as_even_in_mean_rank_as_picking_in_turn_can_make_them() {
        for field in 2..=40 {
            let mut ranks = Vec::from_iter((0..field).map(f64::from));
            balance(&mut ranks);
            let [sun, moon] = [0, 1].map(|side| {
                let own = Vec::from_iter(ranks.iter().skip(side).step_by(2));
                own.iter().copied().sum::<f64>() / own.len() as f64
            });
            let most = if field % 4 == 0 { 0.0 } else { 1.0 };
            assert!((sun - moon).abs() <= most, "{field} pilots: {sun} against {moon}");
        }
    }
}
