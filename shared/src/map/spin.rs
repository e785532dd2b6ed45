//! The geometry of a spinning hole, in its equatorial plane. [`Mass::radius`] is its horizon.

use super::Mass;
use crate::vector::greater;

/// The radius of the horizon, in gravitational radii: 2 without spin, and 1 at the most.
pub(super) fn horizon(spin: f64) -> f64 {
    1.0 + (1.0 - spin * spin).sqrt()
}

impl Mass {
    /// The radius within which nothing can stand still, in px. Without spin it is the horizon.
    pub fn ergosphere(&self) -> f64 {
        2.0 * self.gravitational_radius
    }

    /// How fast space turns at `distance` px from the centre, in radians a tick of Earth's clock, where
    /// light goes at `c`. Positive is from +x towards +y. Inside the horizon it is the horizon's rate.
    pub fn dragging_rate(&self, distance: f64, c: f64) -> f64 {
        let (m, r) = (self.gravitational_radius, greater(distance, self.radius));
        let a = self.spin * m;
        if a == 0.0 { 0.0 } else { 2.0 * m * a * c / (r * (r * r + a * a) + 2.0 * m * a * a) }
    }

    /// The radius at which light circles it, in px. Nothing that coasts in from afar comes back from
    /// any closer. `way` is 1 for going round from +x towards +y, and −1 for the other way.
    pub fn photon_orbit(&self, way: f64) -> f64 {
        let angle = 2.0 / 3.0 * libm::acos(-self.spin * way);
        2.0 * self.gravitational_radius * (1.0 + libm::cos(angle))
    }
}
