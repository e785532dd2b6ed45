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

use crate::map::{Mass, Physics};
use crate::vector::{Vec2, greater};

/// What a lone spinning hole does to a ship at one instant.
pub(super) struct Geodesic {
    /// du/dτ, less the pull that Newton would give.
    pub(super) beyond_newton: Vec2,
    /// dτ/dt.
    pub(super) clock_rate: f64,
    /// Energy over rest energy.
    pub(super) energy: f64,
    /// How fast light falls straight in, as a share of c.
    pub(super) light_speed: f64,
    /// Whether the ship is at the horizon, or in the ergosphere without positive energy. There is no
    /// way out of either.
    pub(super) is_trapped: bool,
}

impl Geodesic {
    /// For a ship that is `offset` from `hole`, with proper velocity `velocity`.
    pub(super) fn at(hole: &Mass, offset: Vec2, velocity: Vec2, physics: &Physics) -> Self {
        let Physics { c, floor, .. } = *physics;
        let m = hole.gravitational_radius;
        let a = hole.spin * m;
        let r = greater(offset.length(), hole.radius);
        let (outwards, per_r) = (offset.unit(), 1.0 / r);
        let r_dot = velocity.dot(outwards) / c;
        let phi_dot = outwards.cross(velocity) * per_r / c;

        let (f, g) = (1.0 - 2.0 * m * per_r, 2.0 * m * a * per_r);
        let h = r * r + a * a + g * a;
        let least_delta = floor * r * r;
        let delta = greater(r * r * f + a * a, least_delta);

        // The metric is a quadratic in ṫ. This form of the root with positive energy doesn't divide
        // by f, which is zero at the edge of the ergosphere.
        let radial = 1.0 + r * r * r_dot * r_dot / delta;
        let whole = radial + h * phi_dot * phi_dot;
        let energy_squared = f * radial + delta * phi_dot * phi_dot;
        let energy = greater(energy_squared, 0.0).sqrt();
        let least_divisor = floor * whole.sqrt();
        let divisor = greater(energy + g * phi_dot, least_divisor);
        let t_dot = whole / divisor;

        let momentum = h * phi_dot - g * t_dot;
        let slip = momentum - a * energy;
        let barrier = momentum * momentum - a * a * (energy * energy - 1.0);
        let r_ddot = (barrier - 3.0 * m * slip * slip * per_r) * per_r * per_r * per_r;
        let phi_ddot = 2.0 * r_dot * (m * slip * per_r * per_r - (r - m) * phi_dot) / delta;
        let along = r_ddot - r * phi_dot * phi_dot;
        let around = r * phi_ddot + 2.0 * r_dot * phi_dot;
        Self {
            beyond_newton: (outwards * along + outwards.perpendicular() * around) * (c * c),
            clock_rate: divisor / whole,
            energy,
            light_speed: delta * per_r / h.sqrt(),
            is_trapped: energy_squared <= 0.0 || divisor <= least_divisor || delta <= least_delta,
        }
    }
}
