//! Where the masses are during one tick. It is worked out once, and shared by every ship.

use crate::map::{Course, Mass};
use crate::real::Real;
use crate::time::Tick;
use crate::vector::{Vec2, Vector, greater};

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
    /// Its position half way through the tick.
    pub(super) middle: Vec2,
    pub(super) mass: f64,
    /// Beyond this distance it can do nothing to a ship this tick but pull, and nearly evenly.
    near: f64,
}

impl Source {
    fn new(start: Vec2, end: Vec2, mass: f64, near: f64) -> Self {
        Self { start, end, middle: start + (end - start) * 0.5, mass, near }
    }

    #[inline(always)]
    pub(super) fn position<R: Real>(&self, share: R) -> Vector<R> {
        Vector::splat(share, self.start) + Vector::splat(share, self.end - self.start) * share
    }

    /// Whether it may do more than pull to a ship that starts the tick at `position`.
    #[inline(always)]
    pub(super) fn is_near<R: Real>(&self, position: Vector<R>) -> R::Mask {
        (position - position.like(self.start)).length_squared().is_below(self.near * self.near)
    }

    /// A quicker test, which rules out its being near any ship whose x is from `left` to `right`.
    #[inline(always)]
    pub(super) fn is_clear_of(&self, (left, right): (f64, f64)) -> bool {
        left - self.start.x > self.near || self.start.x - right > self.near
    }
}

impl Sky {
    /// The sky of `tick`.
    pub fn at(course: &Course, tick: Tick) -> Self {
        let map = course.map();
        let source = |mass: &Mass| {
            let reach = greater(mass.radius + course.standard_radius(), mass.refuels_within);
            let near = greater(reach, mass.zone) + NEAR_LIGHT_TICKS * map.physics.c;
            Source::new(mass.position(tick.at(0.0)), mass.position(tick.at(1.0)), mass.mass, near)
        };
        Self { tick, sources: course.masses().iter().map(source).collect() }
    }

    /// Becomes the sky of the next tick, exactly as [`Sky::at`] would make it.
    pub fn advance(&mut self, course: &Course) {
        self.tick = self.tick + 1;
        for (source, mass) in self.sources.iter_mut().zip(course.masses()) {
            let end = mass.position(self.tick.at(1.0));
            *source = Source::new(source.end, end, source.mass, source.near);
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
}
