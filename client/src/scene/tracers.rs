//! The shots to draw.

use std::collections::BTreeMap;

use latehome_shared::flight::Shot;
use latehome_shared::map::Course;
use latehome_shared::race::{Barrage, ShipId, Strike};
use latehome_shared::time::Tick;

use super::track::Skies;
use crate::session::Gunfire;

/// How many of the latest hits are kept, for their sparks.
const SPARKS: usize = 64;

/// Every shot in flight, and the latest hits.
#[derive(Debug, Default)]
pub struct Tracers {
    /// As they are at the end of the tick that is shown, oldest first.
    pub shots: Vec<Shot>,
    /// Oldest first.
    pub strikes: Vec<Strike>,
    /// In a live race, each shot as far as it has been flown, and its next tick unless it has ended.
    flown: BTreeMap<(Tick, ShipId), (Shot, Option<Tick>)>,
}

impl Tracers {
    /// Shows those of a race whose every shot is known.
    pub fn show(&mut self, barrage: &Barrage) {
        self.shots.clone_from(&barrage.shots);
        if barrage.strikes.last() != self.strikes.last() {
            self.strikes.extend(&barrage.strikes);
            self.strikes.drain(..self.strikes.len().saturating_sub(SPARKS));
        }
    }

    /// Flies a live race's shots on by the shared physics, from where they were fired.
    pub(super) fn follow(&mut self, gunfire: &Gunfire, skies: &Skies, course: &Course) {
        self.flown.retain(|key, _| gunfire.shots.contains_key(key));
        for (&key, &fired) in &gunfire.shots {
            let (shot, next) = self.flown.entry(key).or_insert((fired, Some(fired.born)));
            for sky in next.map(|tick| skies.since(tick)).into_iter().flatten() {
                *next = shot.step(course, sky).then_some(sky.tick() + 1);
                if next.is_none() {
                    break;
                }
            }
        }
        self.shots = self.flown.values().filter_map(|(shot, next)| next.and(Some(*shot))).collect();
        self.strikes = gunfire.strikes.iter().copied().collect();
    }
}
