//! Things that gravity moves only to be looked at. Nothing here can touch a result.

mod height_map;
mod particles;

pub use height_map::{GridPoint, HeightMap};
pub use particles::{Comet, Particles, Speck};
