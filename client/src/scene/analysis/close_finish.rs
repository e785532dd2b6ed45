//! Telling when a finish was close enough for a photo.

use latehome_shared::outcome::Outcome;
use latehome_shared::time::{EarthTime, Millis, TICKS_PER_SECOND};

/// A ship is in the photo if it arrived within this long of the winner.
const CLOSE: Millis = Millis(300);
const MOST_SHIPS: usize = 4;
/// The slow motion begins this many ticks before the winner arrives.
const RUN_UP: f64 = 30.0;

/// A finish that was too close to see at full speed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CloseFinish {
    /// How many of the first ships were in it: two or more.
    pub ships: usize,
    /// The time between the first two.
    pub margin: Millis,
    /// When the slow motion begins.
    pub from: EarthTime,
    /// When the winner arrived.
    pub won: EarthTime,
    /// When the last of those ships did.
    pub until: EarthTime,
}

impl CloseFinish {
    /// How fast the slow motion runs, beside real time.
    pub const SPEED: f64 = 0.2;

    /// The close finish of a race with these `outcomes`, best first, if it had one.
    pub fn of(outcomes: impl IntoIterator<Item = Outcome>) -> Option<Self> {
        let times = outcomes.into_iter().map_while(|outcome| match outcome {
            Outcome::Finished { earth, .. } => Some(earth),
            _ => None,
        });
        let mut times = Vec::from_iter(times.take(MOST_SHIPS));
        let first = *times.first()?;
        let behind = |time: Millis| Millis(time.0.saturating_sub(first.0));
        times.retain(|&time| behind(time) <= CLOSE);
        let [won, until] = [first, *times.last()?]
            .map(|time| EarthTime(time.seconds() * f64::from(TICKS_PER_SECOND)));
        let (margin, from) = (behind(*times.get(1)?), EarthTime((won.0 - RUN_UP).max(0.0)));
        Some(Self { ships: times.len(), margin, from, won, until })
    }

    /// The words that are shown over the slow motion.
    pub fn caption(&self) -> String {
        match self.margin {
            Millis(0) => "Photo finish: a dead heat".to_owned(),
            margin => format!("Photo finish: won by {margin} s"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finish(times: &[u32]) -> Option<CloseFinish> {
        let home = times.iter().map(|&it| Outcome::Finished { earth: Millis(it), ship: Millis(1) });
        CloseFinish::of(home.chain([Outcome::Unfinished { distance_left: 0 }]))
    }

    #[test]
    fn only_ships_within_three_tenths_of_the_winner_are_in_the_photo() {
        assert_eq!([finish(&[]), finish(&[9000]), finish(&[9000, 9301, 9302])], [None; 3]);
        let close = finish(&[9000, 9040, 9250, 9301]).unwrap();
        assert_eq!((close.ships, close.won.0, close.until.0), (3, 450.0, 462.5));
        assert_eq!(close.caption(), "Photo finish: won by 0.040 s");
        assert_eq!(finish(&[9000; 6]).unwrap().caption(), "Photo finish: a dead heat");
    }
}
