//! Ships' flight through a course, a tick at a time. `docs/physics.md` gives the model.

mod body;
mod collision;
#[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), allow(unused))]
mod fall;
mod fuel;
mod gravity;
#[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), allow(unused))]
mod group;
mod id;
mod input;
mod kerr;
mod motion;
mod obstacles;
mod respawn;
mod ship;
mod shot;
mod sky;
mod surroundings;

pub(crate) use body::FASTEST_SPIN;
pub use body::{Blow, RigidBody};
pub(crate) use fall::Fall;
pub use id::{MOST_SHIPS, ShipId};
pub use input::{Direction, Input, Latch, Rescue};
pub(crate) use obstacles::is_open;
pub use respawn::BlackSpots;
pub use ship::{Hazard, Ship, Status};
pub(crate) use shot::composed;
pub use shot::{Shot, Weapon};
pub use sky::Sky;
