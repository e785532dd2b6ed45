//! Where the bodies were in the last few seconds, worked out once for all ships and shots.

use std::collections::VecDeque;

use latehome_shared::flight::Sky;
use latehome_shared::map::Course;
use latehome_shared::time::{TICKS_PER_SECOND, Tick};

/// How many skies are kept. News older than this is flown only this far, which is better than a frozen frame.
const KEPT: u32 = 3 * TICKS_PER_SECOND;

#[derive(Debug, Default)]
pub(super) struct Skies(VecDeque<Sky>);

impl Skies {
    /// Makes `tick` the latest.
    pub(super) fn reach(&mut self, tick: Tick, course: &Course) {
        let oldest = Tick(tick.0.saturating_sub(KEPT - 1));
        self.0.retain(|sky| sky.tick() >= oldest);
        let next = self.0.back().map_or(oldest, |sky| sky.tick() + 1);
        self.0.extend((next.0..=tick.0).map(|tick| Sky::at(course, Tick(tick))));
    }

    /// The skies from `tick` to the latest.
    pub(super) fn since(&self, tick: Tick) -> impl Iterator<Item = &Sky> {
        let skipped = self.0.front().map_or(0, |first| tick.since(first.tick()));
        self.0.iter().skip(skipped as usize)
    }
}
