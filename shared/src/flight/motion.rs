//! Integrates a ship's motion over Earth's clock, by the classic fourth-order Runge-Kutta rule.

use super::gravity::{Field, Pull};
use crate::craft::ShipRules;
use crate::real::{Mask, Real};
use crate::vector::Vector;

/// Steps taken for each radian through which the pull turns.
const STEPS_PER_RADIAN: f64 = 30.0;
const MOST_STEPS: f64 = 32.0;

/// Proper speed is held under this many times c, so that no map can overflow it.
const TOP_PROPER_SPEED: f64 = 1e12;

/// What changes smoothly in flight. It also serves as its own rate of change.
#[derive(Clone, Copy)]
pub(super) struct Motion<R = f64> {
    pub(super) position: Vector<R>,
    pub(super) velocity: Vector<R>,
    pub(super) fuel: R,
    /// Ship ticks since this tick began.
    pub(super) aged: R,
}

impl<R: Real> Motion<R> {
    #[inline(always)]
    fn plus(self, rate: Self, span: R) -> Self {
        Self {
            position: self.position + rate.position * span,
            velocity: self.velocity + rate.velocity * span,
            fuel: self.fuel + rate.fuel * span,
            aged: self.aged + rate.aged * span,
        }
    }

    #[inline(always)]
    pub(super) fn select(mask: R::Mask, yes: Self, no: Self) -> Self {
        Self {
            position: Vector::select(mask, yes.position, no.position),
            velocity: Vector::select(mask, yes.velocity, no.velocity),
            fuel: R::select(mask, yes.fuel, no.fuel),
            aged: R::select(mask, yes.aged, no.aged),
        }
    }

    /// The lanes in which nothing has overflowed.
    #[inline(always)]
    pub(super) fn is_finite(&self) -> R::Mask {
        (self.position.length_squared() + self.velocity.length_squared()).is_below(f64::INFINITY)
    }

    #[inline(always)]
    pub(super) fn lane(&self, lane: usize) -> Motion {
        Motion {
            position: self.position.lane(lane),
            velocity: self.velocity.lane(lane),
            fuel: self.fuel.lanes()[lane],
            aged: self.aged.lanes()[lane],
        }
    }
}

impl Motion {
    /// The state `share` of the way to `other`.
    pub(super) fn lerp(self, other: Self, share: f64) -> Self {
        self.plus(other.plus(self, -1.0), share)
    }
}

/// The engine's setting through one tick.
#[derive(Clone, Copy)]
pub(super) struct Burn<R = f64> {
    force: Vector<R>,
    /// Fuel a ship tick.
    flow: R,
    dry_mass: f64,
}

impl<R: Real> Burn<R> {
    /// No engine at all. `zero` is 0 in every lane.
    #[inline(always)]
    pub(super) fn none(zero: R) -> Self {
        Self { force: Vector { x: zero, y: zero }, flow: zero, dry_mass: 1.0 }
    }

    /// The `thrust` asked for, throttled back if `fuel` wouldn't last `span` ship ticks.
    #[inline(always)]
    pub(super) fn new(rules: &ShipRules, thrust: Vector<R>, fuel: R, span: R) -> Self {
        let flow = (thrust.length() * rules.burn_rate).at_most(fuel / span);
        Self { force: thrust.unit() * (flow * rules.exhaust_speed), flow, dry_mass: rules.dry_mass }
    }

    /// How `motion` changes in a tick of Earth's clock.
    #[inline(always)]
    fn rate(&self, motion: Motion<R>, pull: Pull<R>) -> Motion<R> {
        let mut thrust = self.force;
        // Division is what limits speed, and an idle engine's force is zero whatever it is divided by.
        if (self.flow.is_above(0.0) | self.flow.is_below(0.0)).any() {
            thrust = thrust / (motion.fuel.at_least(0.0) + self.dry_mass);
        }
        Motion {
            position: motion.velocity * pull.clock_rate,
            velocity: (pull.acceleration + thrust) * pull.clock_rate,
            fuel: -self.flow * pull.clock_rate,
            aged: pull.clock_rate,
        }
    }
}

/// How many steps a tick needs, for a ship that starts it under `pull`.
#[inline(always)]
pub(super) fn steps<R: Real>(pull: Pull<R>) -> R {
    // Nearly every tick needs one, and flight needn't wait for a square root to know it.
    if pull.steepness.is_below(0.99 / (STEPS_PER_RADIAN * STEPS_PER_RADIAN)).all() {
        return pull.steepness.like(1.0);
    }
    (pull.steepness.sqrt() * STEPS_PER_RADIAN + 1.0).at_most(MOST_STEPS).floor()
}

/// The shares of the tick at which number `step` of `steps` begins and ends.
#[inline(always)]
pub(super) fn shares<R: Real>(step: R, steps: R) -> (R, R) {
    if steps.is_above(1.0).any() { (step / steps, (step + 1.0) / steps) } else { (step, steps) }
}

/// Moves `start`, which feels `pull`, from share `from` of the tick to share `to`.
#[inline(always)]
pub(super) fn advance<R: Real>(
    start: Motion<R>,
    pull: Pull<R>,
    burn: Burn<R>,
    field: &Field<'_, R>,
    (from, to): (R, R),
) -> Motion<R> {
    let span = to - from;
    let mut rate = burn.rate(start, pull);
    let mut sum = rate;
    // Each rate after the first is taken where the one before would lead, this far through the step.
    for (share, weight) in [(0.5, 2.0), (0.5, 2.0), (1.0, 1.0)] {
        let guess = start.plus(rate, span * share);
        rate = burn.rate(guess, field.pull(guess.position, guess.velocity, from + span * share));
        sum = sum.plus(rate, span.like(weight));
    }
    let end = start.plus(sum, span / 6.0);
    Motion {
        velocity: end.velocity.capped(TOP_PROPER_SPEED * field.course.map().physics.c),
        fuel: end.fuel.at_least(0.0),
        ..end
    }
}
