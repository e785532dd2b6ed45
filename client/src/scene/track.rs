//! Ships flown on by the shared physics from the last news of them.

use std::collections::VecDeque;

use latehome_shared::flight::{Input, Ship, Sky, Status};
use latehome_shared::map::Course;
use latehome_shared::time::{TICKS_PER_SECOND, Tick};
use latehome_shared::vector::Vec2;

/// Skies kept. News older than this is flown only this far, which is better than a frozen frame.
const SKIES: usize = 3 * TICKS_PER_SECOND as usize;

/// The skies of the last few seconds, so that each is worked out once for all ships.
#[derive(Debug, Default)]
pub(super) struct Skies(VecDeque<Sky>);

impl Skies {
    /// Makes `tick` the latest.
    pub(super) fn reach(&mut self, tick: Tick, course: &Course) {
        let oldest = Tick(tick.0.saturating_sub(SKIES as u32 - 1));
        self.0.retain(|sky| sky.tick() >= oldest);
        let next = self.0.back().map_or(oldest, |sky| sky.tick() + 1);
        self.0.extend((next.0..=tick.0).map(|tick| Sky::at(course, Tick(tick))));
    }

    pub(super) fn since(&self, tick: Tick) -> impl Iterator<Item = &Sky> {
        let skipped = self.0.front().map_or(0, |first| tick.since(first.tick()));
        self.0.iter().skip(skipped as usize)
    }
}

/// One ship through one tick.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    /// As the tick begins.
    pub before: Ship,
    /// As it ends.
    pub after: Ship,
    /// What its pilot is doing.
    pub input: Input,
}

impl Pose {
    /// Where it is, `share` of the way through the tick.
    pub(super) fn position(&self, share: f64) -> Vec2 {
        match self.before.status {
            Status::Flying => self.before.position.lerp(self.after.position, share),
            _ => self.before.position,
        }
    }
}

/// A pose that can be flown on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Track {
    pub(super) pose: Pose,
    /// The tick that follows the pose's.
    tick: Tick,
}

impl Track {
    /// From the ship as `tick` begins.
    pub(super) fn new(tick: Tick, ship: Ship, input: Input) -> Self {
        Self { pose: Pose { before: ship, after: ship, input }, tick }
    }

    /// Flies on to the end of the latest sky, holding the input.
    pub(super) fn fly(&mut self, course: &Course, skies: &Skies) {
        for sky in skies.since(self.tick) {
            self.pose.before = self.pose.after;
            self.pose.after.step(self.pose.input, course, sky);
            self.tick = sky.tick() + 1;
        }
    }
}
