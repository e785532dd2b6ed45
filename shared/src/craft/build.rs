//! How a craft flies. A map's `[ship]` is the standard, and a craft's figures are scaled from it.

use std::f64::consts::PI;

use super::{Craft, ShipRules};
use crate::polygon::Polygon;

/// The opaque pixels and the mass of a craft that flies as the standard ship does.
const STANDARD_PIXELS: f64 = 480.0;
const STANDARD_MASS: f64 = 120.0;

/// What a ship has beyond its [`ShipRules`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Build {
    /// Its hull, about its centre of mass, with its nose along +x.
    pub hull: Polygon,
    /// How far the hull reaches from the centre.
    pub reach: f64,
    /// Its moment of inertia over its mass. Fuel is spread as the ship's own mass is.
    pub gyration: f64,
    /// What it takes to destroy it, as a multiple of the standard ship's.
    pub toughness: f64,
    /// The force of its engine and its guns, as a multiple of the standard ship's.
    pub power: f64,
    /// The size of its tank, as a multiple of the standard ship's.
    pub stores: f64,
    /// Whether it is a craft's, and so looks different from different sides.
    pub is_drawn: bool,
}

impl Build {
    /// The standard ship's build, which is a disc.
    pub fn standard(rules: &ShipRules) -> Self {
        let (hull, gyration) = (Polygon::round(rules.radius), rules.radius * rules.radius / 2.0);
        Self {
            hull,
            reach: hull.reach(),
            gyration,
            toughness: 1.0,
            power: 1.0,
            stores: 1.0,
            is_drawn: false,
        }
    }
}

/// How a craft flies, in multiples of the standard ship's figures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Performance {
    /// Its acceleration with a full tank.
    pub acceleration: f64,
    /// The speed that a tank gives.
    pub range: f64,
    /// What it takes to destroy it.
    pub toughness: f64,
}

impl Performance {
    /// The standard ship's own.
    pub const STANDARD: Self = Self { acceleration: 1.0, range: 1.0, toughness: 1.0 };
}

impl Craft {
    /// How the craft flies, under the usual rules for ships.
    pub fn performance(&self) -> Performance {
        let standard = ShipRules::default();
        let (rules, build) = self.fit(&standard);
        let acceleration = |rules: &ShipRules| rules.burn_rate / (rules.dry_mass + rules.tank);
        Performance {
            acceleration: acceleration(&rules) / acceleration(&standard),
            range: rules.delta_v(rules.tank) / standard.delta_v(standard.tank),
            toughness: build.toughness,
        }
    }

    /// Power goes by a ship's width and the tank by rather more than its area. So a small ship is quick
    /// and soon dry, and a large one is slow to get going and goes on for longer.
    pub fn fit(&self, standard: &ShipRules) -> (ShipRules, Build) {
        let (size, weight) = (f64::from(self.area) / STANDARD_PIXELS, self.mass() / STANDARD_MASS);
        let (power, stores) = (size.sqrt(), size * size.sqrt().sqrt().sqrt());
        let rules = ShipRules {
            // Round bodies meet it as a disc of its hull's area.
            radius: (self.hull.area() / PI).sqrt(),
            dry_mass: standard.dry_mass * weight,
            burn_rate: standard.burn_rate * power,
            tank: standard.tank * stores,
            trickle: standard.trickle * stores,
            reserve: standard.reserve * stores,
            star_refuel: standard.star_refuel * stores,
            ..*standard
        };
        let (hull, gyration) = (self.hull, self.inertia / self.mass());
        (
            rules,
            Build {
                hull,
                reach: hull.reach(),
                gyration,
                toughness: weight,
                power,
                stores,
                is_drawn: true,
            },
        )
    }
}
