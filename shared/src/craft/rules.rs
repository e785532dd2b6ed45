//! A map's `[ship]`: the figures of the standard ship.

use bincode::{Decode, Encode};
use serde::{Deserialize, Serialize};

/// The ship and its engine. Rates are to a tick of the ship's own clock.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ShipRules {
    /// In px.
    pub radius: f64,
    /// The mass with an empty tank.
    pub dry_mass: f64,
    /// The mass of fuel in a full tank.
    pub tank: f64,
    /// In px a tick.
    pub exhaust_speed: f64,
    /// Fuel burnt at full thrust.
    pub burn_rate: f64,
    /// Fuel gained anywhere, while there is less than `reserve`.
    pub trickle: f64,
    /// The level up to which the trickle fills the tank.
    pub reserve: f64,
    /// Fuel gained near a star.
    pub star_refuel: f64,
    /// How near to a star's centre that is, in the star's radii.
    pub star_reach: f64,
    /// The change of proper velocity that a boost gives.
    pub boost: f64,
    /// Ticks of Earth's clock from one boost to the next.
    pub boost_cooldown: u16,
}

impl ShipRules {
    /// The fuel that a boost takes from a ship that carries `fuel`, by the rocket equation.
    pub fn boost_cost(&self, fuel: f64) -> f64 {
        (self.dry_mass + fuel) * (1.0 - libm::exp(-self.boost / self.exhaust_speed))
    }

    /// The change of proper velocity that burning all of `fuel` gives.
    pub fn delta_v(&self, fuel: f64) -> f64 {
        self.exhaust_speed * libm::log(1.0 + fuel / self.dry_mass)
    }
}

impl Default for ShipRules {
    fn default() -> Self {
        Self {
            radius: 12.5,
            dry_mass: 120.0,
            tank: 60.0,
            exhaust_speed: 6.0,
            burn_rate: 0.6,
            trickle: 0.04,
            reserve: 10.0,
            star_refuel: 1.5,
            star_reach: 4.0,
            boost: 0.4,
            boost_cooldown: 50,
        }
    }
}
