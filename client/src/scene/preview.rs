//! The path that a ship will coast along.

use latehome_shared::flight::{Input, Ship, Sky, Status};
use latehome_shared::map::Course;
use latehome_shared::time::{TICKS_PER_SECOND, Tick};
use latehome_shared::vector::Vec2;

/// How far ahead it looks, in ticks.
pub const PREVIEW_TICKS: u32 = 5 * TICKS_PER_SECOND;

/// Where a ship goes if its pilot lets go.
#[derive(Clone, Debug)]
pub struct Preview {
    /// Its position at each tick.
    pub path: Vec<(Tick, Vec2)>,
    /// How it stands at the last of them.
    pub end: Status,
}

impl Preview {
    /// For `ship`, as it is at the start of `sky`'s tick.
    pub fn of(mut ship: Ship, course: &Course, mut sky: Sky) -> Self {
        let mut path = Vec::with_capacity(PREVIEW_TICKS as usize);
        while ship.status == Status::Flying && path.len() < PREVIEW_TICKS as usize {
            ship.step(Input::COAST, course, &sky);
            sky.advance(course);
            path.push((sky.tick(), ship.position));
        }
        Self { path, end: ship.status }
    }
}
