//! One ship's flight through a course, a tick at a time. `docs/physics.md` gives the model.

mod collision;
mod gravity;
mod input;
mod motion;
mod respawn;
mod ship;
mod sky;

pub use input::{Direction, Input, Latch};
pub use ship::{Hazard, Ship, Status};
pub use sky::Sky;
