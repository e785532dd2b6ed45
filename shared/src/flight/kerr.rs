//! The geodesic in the equatorial plane of a lone spinning hole: Kerr's metric, in Boyer and
//! Lindquist's coordinates.
//!
//! With c = 1, a dot for d/dτ, and the hole's mass m and spin a both as lengths:
//!
//! ```text
//! dτ² = f dt² + 2 g dt dφ − (r²/Δ) dr² − h dφ²
//! f = 1 − 2m/r     g = 2ma/r     h = r² + a² + ga     Δ = r² f + a²
//!
//! E = f ṫ + g φ̇      L = h φ̇ − g ṫ          both conserved
//! r̈ = −m/r² + (L² − a²(E² − 1))/r³ − 3m (L − aE)²/r⁴
//! φ̈ = 2ṙ (m (L − aE)/r² − (r − m) φ̇) / Δ
//! ```

use crate::map::Physics;
use crate::real::Real;
use crate::vector::Vector;

/// What the metric needs of a mass.
#[derive(Clone, Copy)]
pub(super) struct Hole<R> {
    pub(super) gravitational_radius: R,
    pub(super) spin: R,
    pub(super) horizon: R,
}

impl<R: Real> Hole<R> {
    #[inline(always)]
    pub(super) fn select(mask: R::Mask, yes: Self, no: Self) -> Self {
        Self {
            gravitational_radius: R::select(
                mask,
                yes.gravitational_radius,
                no.gravitational_radius,
            ),
            spin: R::select(mask, yes.spin, no.spin),
            horizon: R::select(mask, yes.horizon, no.horizon),
        }
    }

    #[inline(always)]
    pub(super) fn spins(&self) -> R::Mask {
        self.spin.is_below(0.0) | self.spin.is_above(0.0)
    }
}

/// What a lone spinning hole does to a ship at one instant.
pub(super) struct Geodesic<R: Real> {
    /// du/dτ, less the pull that Newton would give.
    pub(super) beyond_newton: Vector<R>,
    /// dτ/dt.
    pub(super) clock_rate: R,
    /// Energy over rest energy.
    pub(super) energy: R,
    /// How fast light falls straight in, as a share of c.
    pub(super) light_speed: R,
    /// Whether the ship is at the horizon, or in the ergosphere without positive energy. There is no
    /// way out of either.
    pub(super) is_trapped: R::Mask,
}

impl<R: Real> Geodesic<R> {
    /// The effect on a ship that is `offset` from `hole`, with proper velocity `velocity`.
    #[inline(always)]
    pub(super) fn at(
        hole: Hole<R>,
        offset: Vector<R>,
        velocity: Vector<R>,
        physics: &Physics,
    ) -> Self {
        let Physics { c, floor, .. } = *physics;
        let m = hole.gravitational_radius;
        let a = hole.spin * m;
        let r = offset.length().at_least(hole.horizon);
        let (outwards, per_r) = (offset.unit(), r.recip());
        let r_dot = velocity.dot(outwards) / c;
        let phi_dot = outwards.cross(velocity) * per_r / c;

        let (f, g) = ((m * 2.0 * per_r).complement(), m * 2.0 * a * per_r);
        let h = r * r + a * a + g * a;
        let least_delta = r * floor * r;
        let delta = (r * r * f + a * a).at_least(least_delta);

        // The metric is a quadratic in ṫ. This form of the root with positive energy doesn't divide
        // by f, which is zero at the edge of the ergosphere.
        let radial = r * r * r_dot * r_dot / delta + 1.0;
        let whole = radial + h * phi_dot * phi_dot;
        let energy_squared = f * radial + delta * phi_dot * phi_dot;
        let energy = energy_squared.at_least(0.0).sqrt();
        let least_divisor = whole.sqrt() * floor;
        let divisor = (energy + g * phi_dot).at_least(least_divisor);
        let t_dot = whole / divisor;

        let momentum = h * phi_dot - g * t_dot;
        let slip = momentum - a * energy;
        let barrier = momentum * momentum - a * a * (energy * energy - 1.0);
        let r_ddot = (barrier - m * 3.0 * slip * slip * per_r) * per_r * per_r * per_r;
        let phi_ddot = r_dot * 2.0 * (m * slip * per_r * per_r - (r - m) * phi_dot) / delta;
        let along = r_ddot - r * phi_dot * phi_dot;
        let around = r * phi_ddot + r_dot * 2.0 * phi_dot;
        Self {
            beyond_newton: (outwards * along + outwards.perpendicular() * around) * r.like(c * c),
            clock_rate: divisor / whole,
            energy,
            light_speed: delta * per_r / h.sqrt(),
            is_trapped: energy_squared.is_at_most(0.0)
                | divisor.is_at_most(least_divisor)
                | delta.is_at_most(least_delta),
        }
    }
}
