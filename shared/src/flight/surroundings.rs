//! The masses round a ship, sorted for one tick into those that are near it and the rest.
//!
//! A ship's near masses are the shortest run of its course's masses that holds every one that could do
//! more than pull. The rest barely change their pull in a tick, so they are summed once, at its middle.

use smallvec::SmallVec;

use super::kerr::Hole;
use super::sky::{Sky, Source};
use crate::lanes::LANES;
use crate::map::{Course, Mass};
use crate::real::{Mask, Real};
use crate::vector::{Vec2, Vector};

/// Where and when a ship flies.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub(super) course: &'a Course,
    pub(super) sky: &'a Sky,
}

/// The places of the ships in some lanes.
#[derive(Clone, Copy)]
pub(super) enum Places<'a> {
    Shared(Place<'a>),
    /// A place for each lane. Their courses [differ only in their masses](Course::has_rules_of).
    Apart(&'a [Place<'a>; LANES]),
}

/// For each lane, one of the masses that are near its ship.
pub(super) struct Neighbour<R: Real = f64> {
    /// The lanes that have so many. In the others, this is a mass that isn't near.
    pub(super) is_near: R::Mask,
    /// Which of its course's masses it is.
    pub(super) index: R,
    start: Vector<R>,
    travel: Vector<R>,
    pub(super) mass: R,
    pub(super) radius: R,
    pub(super) zone: R,
    pub(super) refuels_within: R,
    pub(super) hole: Hole<R>,
}

/// Room for a tick's [`Neighbour`]s. Lanes make it large, so it is lent and never moved.
pub(super) type Neighbours<R> = SmallVec<[Neighbour<R>; 16]>;

/// Sums over masses.
#[derive(Clone, Copy)]
pub(super) struct Newtonian<R> {
    pub(super) acceleration: Vector<R>,
    /// Σ M / r.
    pub(super) potential: R,
    /// Σ M / r³.
    pub(super) tide: R,
}

/// One pass over the masses, which finds the near run and sums the rest. The search costs nothing that way,
/// since it runs while the sum waits for its square roots.
struct Pass<R> {
    /// Where the ship will be in the middle of the tick.
    midway: Vector<R>,
    /// The indices of the run's ends so far.
    first: R,
    last: R,
    far: Newtonian<R>,
    before_run: Newtonian<R>,
}

impl<'a> Places<'a> {
    /// One place for every lane.
    #[inline(always)]
    pub(super) fn one(course: &'a Course, sky: &'a Sky) -> Self {
        Self::Shared(Place { course, sky })
    }

    /// The place of the ship in `lane`.
    #[inline(always)]
    pub(super) fn of(self, lane: usize) -> Place<'a> {
        match self {
            Self::Shared(place) => place,
            Self::Apart(places) => places[lane],
        }
    }

    /// Lists in `near` the masses near `position`, and gives the sum of the rest at `midway`.
    #[inline(always)]
    pub(super) fn survey<R: Real>(
        self,
        position: Vector<R>,
        midway: Vector<R>,
        near: &mut Neighbours<R>,
    ) -> Newtonian<R> {
        let (mut pass, any) = (Pass::new(midway), position.x);
        match self {
            Self::Shared(Place { sky, .. }) => {
                let span = position.x.span();
                for (index, source) in sky.sources.iter().enumerate() {
                    let (is_clear, source) = (source.is_clear_of(span), source.splat(any));
                    if is_clear || !source.is_near(position).any() {
                        pass.far = pass.with_far(&source);
                    } else {
                        pass.take(index, &source, source.is_near(position));
                    }
                }
            }
            Self::Apart(places) => {
                let all = places.map(|place| &place.sky.sources[..]);
                for index in 0..all.iter().map(|sources| sources.len()).max().unwrap_or(0) {
                    let row = |lane: usize| all[lane].get(index).unwrap_or(&Source::NONE).row();
                    let source = Source::of(any.columns(row));
                    pass.take(index, &source, source.is_near(position));
                }
            }
        }
        let mut index = pass.first;
        while index.is_at_most(pass.last).any() {
            near.push(self.neighbour(index, index.is_at_most(pass.last)));
            index = index + 1.0;
        }
        pass.far
    }

    #[inline(always)]
    fn neighbour<R: Real>(self, index: R, is_near: R::Mask) -> Neighbour<R> {
        let index = R::select(is_near, index, index.like(0.0));
        let at = |lane: usize| (self.of(lane), index.lanes()[lane] as u32 as usize);
        let Source { start, end, mass, .. } = Source::of(index.columns(|lane| {
            let (place, index) = at(lane);
            place.sky.sources[index].row()
        }));
        let [radius, spin, gravitational_radius, zone, refuels_within, ..] =
            index.columns(|lane| {
                let (place, index) = at(lane);
                let Mass { radius, spin, gravitational_radius, zone, refuels_within, .. } =
                    place.course.masses()[index];
                [radius, spin, gravitational_radius, zone, refuels_within, 0.0, 0.0, 0.0]
            });
        let (travel, hole) = (end - start, Hole { gravitational_radius, spin, horizon: radius });
        Neighbour { is_near, index, start, travel, mass, radius, zone, refuels_within, hole }
    }
}

impl<R: Real> Pass<R> {
    #[inline(always)]
    fn new(midway: Vector<R>) -> Self {
        let zero = midway.x.like(0.0);
        let far = Newtonian { acceleration: midway.like(Vec2::ZERO), potential: zero, tide: zero };
        Self { midway, first: zero + f64::INFINITY, last: zero - 1.0, far, before_run: far }
    }

    #[inline(always)]
    fn with_far(&self, source: &Source<R>) -> Newtonian<R> {
        let offset = self.midway - source.middle;
        self.far.plus(source.mass, offset, offset.length().recip())
    }

    /// Takes in mass number `index`. Where it `is_near` the run grows to it, so whatever has been added
    /// since the run began is taken back.
    #[inline(always)]
    fn take(&mut self, index: usize, source: &Source<R>, is_near: R::Mask) {
        let here = self.first.like(f64::from(index as u32));
        let begins = is_near & here.is_below(self.first);
        self.before_run = Newtonian::select(begins, self.far, self.before_run);
        self.far = Newtonian::select(is_near, self.before_run, self.with_far(source));
        self.first = R::select(begins, here, self.first);
        self.last = R::select(is_near, here, self.last);
    }
}

impl<R: Real> Neighbour<R> {
    /// Where it is, `share` of the way through the tick.
    #[inline(always)]
    pub(super) fn position(&self, share: R) -> Vector<R> {
        self.start + self.travel * share
    }

    /// Where it is as the tick begins, and as it ends.
    #[inline(always)]
    pub(super) fn ends(&self) -> (Vector<R>, Vector<R>) {
        (self.position(self.mass.like(0.0)), self.position(self.mass.like(1.0)))
    }
}

impl<R: Real> Newtonian<R> {
    /// Adds `mass`, which is `offset` behind the ship and counts as 1 / `per_r` away.
    #[inline(always)]
    pub(super) fn plus(self, mass: R, offset: Vector<R>, per_r: R) -> Self {
        let potential = per_r * mass;
        let tide = potential * per_r * per_r;
        Self {
            acceleration: self.acceleration - offset * tide,
            potential: self.potential + potential,
            tide: self.tide + tide,
        }
    }

    #[inline(always)]
    pub(super) fn select(mask: R::Mask, yes: Self, no: Self) -> Self {
        Self {
            acceleration: Vector::select(mask, yes.acceleration, no.acceleration),
            potential: R::select(mask, yes.potential, no.potential),
            tide: R::select(mask, yes.tide, no.tide),
        }
    }
}
