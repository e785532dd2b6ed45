//! One ship's flight through a course, a tick at a time. `docs/physics.md` gives the model.

mod body;
mod collision;
mod fall;
mod gravity;
mod input;
mod kerr;
mod motion;
mod obstacles;
mod respawn;
mod ship;
mod shot;
mod sky;

pub(crate) use body::FASTEST_SPIN;
pub use body::{Blow, RigidBody};
pub(crate) use fall::Fall;
pub use input::{Direction, Input, Latch, Rescue};
pub(crate) use obstacles::is_open;
pub use ship::{Hazard, Ship, Status};
pub(crate) use shot::composed;
pub use shot::{Shot, Weapon};
pub use sky::Sky;
