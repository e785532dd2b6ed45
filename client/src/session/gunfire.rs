//! The shots that a client knows of.

use std::collections::{BTreeMap, VecDeque};

use latehome_shared::flight::Shot;
use latehome_shared::map::Course;
use latehome_shared::race::{ShipId, Strike};
use latehome_shared::time::Tick;

/// The most of each that are kept. It is more than 256 ships can have in the air.
const MOST_SHOTS: usize = 8192;
const MOST_STRIKES: usize = 64;

/// The shots that may still be flying, each as it was fired, and the latest hits.
#[derive(Debug, Default)]
pub struct Gunfire {
    /// By when they were fired, and by whom.
    pub shots: BTreeMap<(Tick, ShipId), Shot>,
    /// Oldest first.
    pub strikes: VecDeque<Strike>,
}

fn is_sound(shot: &Shot) -> bool {
    (shot.position.length() + shot.velocity.length()).is_finite()
}

impl Gunfire {
    /// A shot that was predicted stays as it was, so that it doesn't jump when the server tells of it.
    pub(super) fn add(&mut self, fired: impl IntoIterator<Item = Shot>, course: &Course) {
        for shot in fired.into_iter().filter(is_sound) {
            self.shots.entry((shot.born, shot.owner)).or_insert(shot);
            let has_faded = |old: &Shot| {
                shot.born.since(old.born) > course.map().weapons.gun(old.weapon).life.into()
            };
            while self.shots.len() > MOST_SHOTS || self.shots.values().next().is_some_and(has_faded)
            {
                self.shots.pop_first();
            }
        }
    }

    pub(super) fn strike(&mut self, strikes: &[Strike]) {
        for strike in strikes.iter().filter(|strike| is_sound(&strike.shot)) {
            self.shots.remove(&(strike.shot.born, strike.shot.owner));
            self.strikes.push_back(*strike);
        }
        self.strikes.drain(..self.strikes.len().saturating_sub(MOST_STRIKES));
    }
}
