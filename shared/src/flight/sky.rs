//! Where the masses are during one tick. It is worked out once, and shared by every ship.

use std::ops::Range;

use crate::map::{Course, Mass};
use crate::real::{Mask, Real};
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
    pub(super) mass: f64,
    /// Beyond this distance it can do nothing to a ship this tick but pull, and nearly evenly.
    near_squared: f64,
}

/// For each lane, the shortest run of masses that holds all those near its ship.
pub(super) struct Near<R> {
    /// The run that holds every lane's.
    pub(super) indices: Range<usize>,
    first: R,
    last: R,
}

impl Source {
    #[inline(always)]
    pub(super) fn position<R: Real>(&self, share: R) -> Vector<R> {
        Vector::splat(share, self.start) + Vector::splat(share, self.end - self.start) * share
    }
}

impl<R: Real> Near<R> {
    /// The lanes whose runs hold mass number `index`.
    #[inline(always)]
    pub(super) fn holds(&self, index: usize) -> R::Mask {
        let index = self.first.like(f64::from(index as u32));
        self.first.is_at_most(index) & index.is_at_most(self.last)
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

    /// The masses near `position`.
    #[inline(always)]
    pub(super) fn near<R: Real>(&self, position: Vector<R>) -> Near<R> {
        let (mut first, mut last) = (position.x.like(f64::INFINITY), position.x.like(-1.0));
        let mut indices = 0..0;
        for (index, source) in self.sources.iter().enumerate() {
            let offset = position - position.like(source.start);
            let is_near = offset.length_squared().is_below(source.near_squared);
            if is_near.any() {
                let here = first.like(f64::from(index as u32));
                first = R::select(is_near, first.at_most(here), first);
                last = R::select(is_near, here, last);
                indices = if indices.is_empty() { index } else { indices.start }..index + 1;
            }
        }
        Near { indices, first, last }
    }
}
