//! Ratings, by Weng and Lin's method: an estimate of a bot's skill, and how far off it may be.

use skillratings::MultiTeamOutcome;
use skillratings::weng_lin::{WengLinConfig, WengLinRating, weng_lin_multi_team};

/// What an update adds to a bot's uncertainty, as one more independent error.
const UPDATE_UNCERTAINTY: f64 = 4.0;
/// The method adds up a step for each pair of rivals, which overshoots in a larger field than this.
const MOST_RIVALS: usize = 8;

/// A `rating` and its `uncertainty`, which is one standard deviation. The JSON has those names too.
/// The default is the rating of a bot that has never raced.
pub(crate) type Rating = WengLinRating;

/// What one race did to a bot's rating.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RatingStep {
    pub(crate) after: Rating,
    pub(crate) gain: f64,
}

/// A bot, or a team of them, and where it came in a race.
pub(super) struct RatedSide {
    pub(super) place: u32,
    pub(super) members: Vec<Rating>,
}

/// `rating` after its bot is updated. It is never less certain than a new bot's.
pub(super) fn widened(rating: Rating) -> Rating {
    let wider = (rating.uncertainty.powi(2) + UPDATE_UNCERTAINTY.powi(2)).sqrt();
    Rating { uncertainty: wider.min(Rating::default().uncertainty), ..rating }
}

/// Gives everyone their rating after a race. A large field is dealt into groups, each of which is
/// rated as a race of its own, so the order of `sides` mustn't follow from their places.
pub(super) fn rate(sides: &mut [RatedSide]) {
    let groups = sides.len().div_ceil(MOST_RIVALS);
    for first in 0..groups {
        let group = sides[first..].iter().step_by(groups);
        let results = group.map(|it| (&it.members[..], MultiTeamOutcome::new(it.place as usize)));
        let after = weng_lin_multi_team(&Vec::from_iter(results), &WengLinConfig::new());
        for (side, members) in sides[first..].iter_mut().step_by(groups).zip(after) {
            side.members = members;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn newcomers(count: u32) -> Vec<RatedSide> {
        let mut sides = Vec::from_iter(
            (1..=count).map(|place| RatedSide { place, members: vec![Rating::default()] }),
        );
        rate(&mut sides);
        sides
    }

    /// Worked out from the paper's Algorithm 1: c² = 2 (25/3)² + 2 (25/6)², and the step is σ² / 2c.
    #[test]
    fn a_first_duel_moves_each_rating_as_the_method_says() {
        let [winner, loser] = [0, 1].map(|side| newcomers(2)[side].members[0]);
        assert!(
            (winner.rating - 27.635_231).abs() < 1e-6 && (loser.rating - 22.364_769).abs() < 1e-6
        );
        assert!((winner.uncertainty - 8.065_506).abs() < 1e-6);
    }

    #[test]
    fn one_race_of_hundreds_leaves_a_rating_as_uncertain_as_one_of_eight() {
        assert_eq!(newcomers(200)[0].members, newcomers(8)[0].members);
    }

    #[test]
    fn an_update_keeps_the_rating_and_widens_its_uncertainty_up_to_a_newcomers() {
        let settled = Rating { rating: 40.0, uncertainty: 3.0 };
        assert_eq!(widened(settled), Rating { rating: 40.0, uncertainty: 5.0 });
        assert_eq!(widened(Rating::default()), Rating::default());
    }
}
