//! Things that gravity moves only to be looked at. Nothing here can touch a result.

mod height_map;
mod particles;

pub use height_map::{HeightMap, Point};
pub use particles::{Comet, Particle, Particles};
