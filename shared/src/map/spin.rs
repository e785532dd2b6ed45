//! The geometry of a spinning hole, in its equatorial plane. [`Mass::radius`] is its horizon.

use super::Mass;

/// The radius of the horizon, in gravitational radii: 2 without spin, and 1 at the most.
pub(super) fn horizon(spin: f64) -> f64 {
    1.0 + (1.0 - spin * spin).sqrt()
}

impl Mass {
    /// The radius within which nothing can stand still, in px. Without spin it is the horizon.
    pub fn ergosphere(&self) -> f64 {
        2.0 * self.gravitational_radius
    }
}
