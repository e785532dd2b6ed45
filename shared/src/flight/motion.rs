//! Integrates a ship's motion over Earth's clock, by the classic fourth-order Runge-Kutta rule.

use super::gravity::{Field, Pull};
use crate::map::ShipRules;
use crate::vector::{Vec2, greater, lesser};

/// Steps taken for each radian through which the pull turns.
const STEPS_PER_RADIAN: f64 = 30.0;
const MOST_STEPS: f64 = 32.0;

/// Proper speed is held under this many times c, so that no map can overflow it.
const TOP_PROPER_SPEED: f64 = 1e12;

/// What changes smoothly in flight. It also serves as its own rate of change.
#[derive(Clone, Copy)]
pub(super) struct Motion {
    pub(super) position: Vec2,
    pub(super) velocity: Vec2,
    pub(super) fuel: f64,
    /// Ship ticks since this tick began.
    pub(super) aged: f64,
}

impl Motion {
    fn plus(self, rate: Self, span: f64) -> Self {
        Self {
            position: self.position + rate.position * span,
            velocity: self.velocity + rate.velocity * span,
            fuel: self.fuel + rate.fuel * span,
            aged: self.aged + rate.aged * span,
        }
    }

    /// The state `share` of the way to `other`.
    pub(super) fn lerp(self, other: Self, share: f64) -> Self {
        self.plus(other.plus(self, -1.0), share)
    }
}

/// The engine's setting through one tick.
#[derive(Clone, Copy)]
pub(super) struct Burn {
    force: Vec2,
    /// Fuel a ship tick.
    flow: f64,
    dry_mass: f64,
}

impl Burn {
    /// No engine at all.
    pub(super) const NONE: Self = Self { force: Vec2::ZERO, flow: 0.0, dry_mass: 1.0 };

    /// The `thrust` asked for, throttled back if `fuel` wouldn't last `span` ship ticks.
    pub(super) fn new(rules: &ShipRules, thrust: Vec2, fuel: f64, span: f64) -> Self {
        let flow = lesser(rules.burn_rate * thrust.length(), fuel / span);
        Self { force: thrust.unit() * (flow * rules.exhaust_speed), flow, dry_mass: rules.dry_mass }
    }

    /// How `motion` changes in a tick of Earth's clock.
    fn rate(&self, motion: Motion, pull: Pull) -> Motion {
        let thrust = self.force / (self.dry_mass + greater(motion.fuel, 0.0));
        Motion {
            position: motion.velocity * pull.clock_rate,
            velocity: (pull.acceleration + thrust) * pull.clock_rate,
            fuel: -self.flow * pull.clock_rate,
            aged: pull.clock_rate,
        }
    }
}

/// How many steps a tick needs, for a ship that starts it under `pull`.
pub(super) fn steps(pull: Pull) -> u32 {
    lesser(1.0 + pull.steepness.sqrt() * STEPS_PER_RADIAN, MOST_STEPS) as u32
}

/// Moves `start`, which feels `pull`, from share `from` of the tick to share `to`.
pub(super) fn advance(
    start: Motion,
    pull: Pull,
    burn: Burn,
    field: &Field<'_>,
    (from, to): (f64, f64),
) -> Motion {
    let span = to - from;
    let rate_after = |rate: Motion, share: f64| {
        let guess = start.plus(rate, span * share);
        burn.rate(guess, field.pull(guess.position, guess.velocity, from + span * share))
    };
    let k1 = burn.rate(start, pull);
    let k2 = rate_after(k1, 0.5);
    let k3 = rate_after(k2, 0.5);
    let k4 = rate_after(k3, 1.0);
    let end = start.plus(k1.plus(k2, 2.0).plus(k3, 2.0).plus(k4, 1.0), span / 6.0);
    Motion {
        velocity: end.velocity.capped(TOP_PROPER_SPEED * field.course.map().physics.c),
        fuel: greater(end.fuel, 0.0),
        ..end
    }
}
