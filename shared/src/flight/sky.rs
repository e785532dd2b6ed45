//! Where the masses are during one tick. It is worked out once, and shared by every ship.

use std::ops::Range;

use crate::map::{Course, Mass};
use crate::time::Tick;
use crate::vector::{Vec2, greater};

/// A mass is near, whatever its size, if light could cross the gap in this many ticks.
const NEAR_LIGHT_TICKS: f64 = 12.0;

/// The masses of a course through one tick. Within a tick each moves along a straight chord.
#[derive(Clone, Debug)]
pub struct Sky {
    tick: Tick,
    pub(super) sources: Vec<Source>,
}

/// One mass, as the inner loops need it.
#[derive(Clone, Debug)]
pub(super) struct Source {
    start: Vec2,
    end: Vec2,
    pub(super) mass: f64,
    /// Beyond this distance it can do nothing to a ship this tick but pull, and nearly evenly.
    near_squared: f64,
}

impl Source {
    pub(super) fn position(&self, share: f64) -> Vec2 {
        self.start.lerp(self.end, share)
    }
}

impl Sky {
    /// The sky of `tick`.
    pub fn at(course: &Course, tick: Tick) -> Self {
        let map = course.map();
        let source = |mass: &Mass| {
            let reach = greater(mass.radius + course.standard_radius(), mass.refuels_within);
            let near = greater(reach, mass.zone) + NEAR_LIGHT_TICKS * map.physics.c;
            Source {
                start: mass.position(tick.at(0.0)),
                end: mass.position(tick.at(1.0)),
                mass: mass.mass,
                near_squared: near * near,
            }
        };
        Self { tick, sources: course.masses().iter().map(source).collect() }
    }

    /// Becomes the sky of the next tick, exactly as [`Sky::at`] would make it.
    pub fn advance(&mut self, course: &Course) {
        self.tick = self.tick + 1;
        for (source, mass) in self.sources.iter_mut().zip(course.masses()) {
            (source.start, source.end) = (source.end, mass.position(self.tick.at(1.0)));
        }
    }

    /// Which tick this is.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// Where the course's mass number `index` is, `share` of the way through the tick.
    pub fn position(&self, index: usize, share: f64) -> Vec2 {
        self.sources[index].position(share)
    }

    /// The shortest run of indices that holds every mass near `position`.
    pub(super) fn near(&self, position: Vec2) -> Range<usize> {
        let is_near =
            |source: &Source| (position - source.start).length_squared() < source.near_squared;
        let Some(first) = self.sources.iter().position(is_near) else { return 0..0 };
        first..self.sources.iter().rposition(is_near).unwrap_or(first) + 1
    }
}
