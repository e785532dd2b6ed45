//! Where the masses are during one tick. It is worked out once, and shared by every ship.

use crate::map::{Course, Mass};
use crate::real::Real;
use crate::time::{EarthTime, Tick};
use crate::vector::{Vec2, Vector, greater};

/// A mass is near, whatever its size, if light could cross the gap in this many ticks.
const NEAR_LIGHT_TICKS: f64 = 12.0;

/// The masses of a course through one tick. Within a tick each moves along a straight chord.
#[derive(Clone, Debug)]
pub struct Sky {
    tick: Tick,
    pub(super) sources: Vec<Source>,
}

/// One mass, as the inner loops need it. Its eight numbers are kept in order, to be loaded as one.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(super) struct Source<R = f64> {
    pub(super) start: Vector<R>,
    pub(super) end: Vector<R>,
    /// Its position half way through the tick.
    pub(super) middle: Vector<R>,
    pub(super) mass: R,
    /// Beyond this distance it can do nothing to a ship this tick but pull, and nearly evenly.
    near: R,
}

impl Source {
    /// A mass that does nothing to any ship.
    pub(super) const NONE: Self = Self::at_rest(Vec2 { x: 1e100, y: 0.0 }, 0.0, 0.0);

    const fn at_rest(at: Vec2, mass: f64, near: f64) -> Self {
        Self { start: at, end: at, middle: at, mass, near }
    }

    /// Goes on to the next tick, which the mass ends at `end`.
    #[inline(always)]
    fn move_to(&mut self, end: Vec2) {
        (self.start, self.end, self.middle) = (self.end, end, self.end.lerp(end, 0.5));
    }

    /// Its numbers, for [`Source::of`].
    #[inline(always)]
    pub(super) fn row(&self) -> [f64; 8] {
        let Self { start, end, middle, mass, near } = *self;
        [start.x, start.y, end.x, end.y, middle.x, middle.y, mass, near]
    }

    /// This mass, in as many lanes as `number` has.
    #[inline(always)]
    pub(super) fn splat<R: Real>(&self, number: R) -> Source<R> {
        Source {
            start: Vector::splat(number, self.start),
            end: Vector::splat(number, self.end),
            middle: Vector::splat(number, self.middle),
            mass: number.like(self.mass),
            near: number.like(self.near),
        }
    }

    /// A quicker test, which rules out its being near any ship whose x is from `left` to `right`.
    #[inline(always)]
    pub(super) fn is_clear_of(&self, (left, right): (f64, f64)) -> bool {
        left - self.start.x > self.near || self.start.x - right > self.near
    }
}

impl<R: Real> Source<R> {
    /// In each lane, the mass whose [`Source::row`] is there.
    #[inline(always)]
    pub(super) fn of([a, b, c, d, x, y, mass, near]: [R; 8]) -> Self {
        let (start, end) = (Vector { x: a, y: b }, Vector { x: c, y: d });
        Self { start, end, middle: Vector { x, y }, mass, near }
    }

    /// Whether it may do more than pull to a ship that starts the tick at `position`.
    #[inline(always)]
    pub(super) fn is_near(&self, position: Vector<R>) -> R::Mask {
        (position - self.start).length_squared().is_below(self.near * self.near)
    }
}

impl Sky {
    /// The sky of `tick`.
    pub fn at(course: &Course, tick: Tick) -> Self {
        let source = |mass: &Mass| {
            let reach = greater(mass.radius + course.standard_radius(), mass.refuels_within);
            let near = greater(reach, mass.zone) + NEAR_LIGHT_TICKS * course.map().physics.c;
            Source::at_rest(mass.centre, mass.mass, near)
        };
        let mut sky = Self { tick, sources: course.masses().iter().map(source).collect() };
        sky.move_to(tick.at(0.0), course);
        sky.move_to(tick.at(1.0), course);
        sky
    }

    /// Becomes the sky of the next tick, exactly as [`Sky::at`] would make it.
    pub fn advance(&mut self, course: &Course) {
        self.tick = self.tick + 1;
        self.move_to(self.tick.at(1.0), course);
    }

    fn move_to(&mut self, time: EarthTime, course: &Course) {
        course.orbits().follow(time, |index, end| self.sources[index].move_to(end));
    }

    /// Which tick this is.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// Where the course's mass number `index` is, `share` of the way through the tick.
    #[inline]
    pub fn position(&self, index: usize, share: f64) -> Vec2 {
        self.sources[index].start.lerp(self.sources[index].end, share)
    }
}
