//! The rules of what is off by default: bouncing, contact and weapons. As with the other constants,
//! their defaults are part of the map format.

use bincode::{Decode, Encode};
use serde::{Deserialize, Serialize};

/// What hitting things does.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Surfaces {
    /// What hitting drawn terrain does.
    pub terrain: Surface,
    /// What hitting a planet or a star does. A black hole always captures.
    pub bodies: Surface,
    /// The share of the speed into terrain or a body that a bounce gives back.
    #[serde(skip_serializing_if = "is_one")]
    pub restitution: f64,
}

impl Default for Surfaces {
    fn default() -> Self {
        Self { terrain: Surface::Crash, bodies: Surface::Crash, restitution: 1.0 }
    }
}

fn is_one(number: &f64) -> bool {
    *number == 1.0
}

/// What hitting one thing does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Surface {
    /// The ship is wrecked.
    #[default]
    Crash,
    /// The ship bounces.
    Bounce,
}

/// Ships as rigid bodies. `turning` and `spacing` count with weapons too.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ContactRules {
    /// Whether ships collide.
    pub enabled: bool,
    /// The share of their closing speed with which two ships part.
    pub restitution: f64,
    /// The most by which the standard ship can change its spin in a tick, in radians a tick.
    pub turning: f64,
    /// The gap between the centres of ships at the start, in the largest hull's reach.
    pub spacing: f64,
    /// The most by which a blow can change a ship's speed without damage, in px a tick.
    pub safe_blow: f64,
    /// The damage for each px a tick beyond `safe_blow`, as a share of what destroys a ship.
    pub damage: f64,
}

impl Default for ContactRules {
    fn default() -> Self {
        Self {
            enabled: false,
            restitution: 0.7,
            turning: 0.012,
            spacing: 3.2,
            safe_blow: 4.0,
            damage: 0.15,
        }
    }
}

/// Ships' guns.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WeaponRules {
    /// Whether ships have guns.
    pub enabled: bool,
    /// Ticks after the start, or a respawn, in which a ship can neither fire nor be damaged.
    pub truce: u16,
    /// Damage that mends in a tick.
    pub repair: f64,
    /// A stream of plasma.
    pub beam: Gun,
    /// One heavy slug at a time.
    pub driver: Gun,
}

/// One of the standard ship's guns.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Gun {
    /// Ticks from one shot to the next.
    pub reload: u16,
    /// The fuel that a shot costs.
    pub fuel: f64,
    /// A shot's proper speed, as the ship sees it.
    pub speed: f64,
    /// Ticks until a shot fades.
    pub life: u16,
    /// The momentum that a shot gives the ship that fires it.
    pub recoil: f64,
    /// The momentum that a shot gives the ship that it hits.
    pub shove: f64,
    /// A shot's damage, as a share of what destroys the standard ship.
    pub damage: f64,
    /// How far to the right of the centre the gun is mounted, in the ship's radius.
    pub offset: f64,
}

impl Default for WeaponRules {
    /// Recoil is less than the same fuel would give in the engine, so that a gun makes a poor engine.
    fn default() -> Self {
        Self {
            enabled: false,
            truce: 100,
            repair: 0.0005,
            beam: Gun {
                reload: 2,
                fuel: 0.15,
                speed: 10.0,
                life: 45,
                recoil: 0.3,
                shove: 5.0,
                damage: 0.045,
                offset: 0.0,
            },
            driver: Gun {
                reload: 40,
                fuel: 5.0,
                speed: 14.0,
                life: 150,
                recoil: 28.0,
                shove: 150.0,
                damage: 0.55,
                offset: 0.9,
            },
        }
    }
}
