//! Everything that decides a race: physics, maps, rules, pilots and replays.
//!
//! This library exists for its sibling crates and makes no promise to other programs.
//!
//! Nothing here touches a socket, file, clock or thread, and the same map and inputs give the same
//! bits on every machine; `clippy.toml` bans what would break that. The primitive is
//! [`flight::Ship::step`], and [`flight::Ship::step_all`] gives its bits to many ships at once.

pub mod arena;
pub mod assist;
pub mod codec;
mod contact;
pub mod contest;
pub mod craft;
pub mod fleet;
pub mod flight;
pub mod generator;
#[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), allow(dead_code))]
pub mod lanes;
pub mod limits;
pub mod livery;
pub mod map;
pub mod mode;
pub mod names;
pub mod outcome;
pub mod pilot;
pub mod polygon;
pub mod prediction;
pub mod race;
pub mod random;
pub mod ranking;
pub mod real;
pub mod replay;
pub mod sighting;
pub mod sort;
pub mod structure;
pub mod terrain;
pub mod time;
pub mod time_attack;
pub mod vector;
