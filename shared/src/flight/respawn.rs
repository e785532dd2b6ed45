//! Where a wrecked ship returns, and how fast.

use super::{Ship, Sky};
use crate::map::{Course, Landmark};
use crate::time::Tick;
use crate::vector::{Vec2, greater, lesser};

/// Lanes tried to each side of the wreck. They lie half a clearance apart.
const LANES_EACH_SIDE: i32 = 20;

/// Multiples of the setback tried, where every lane is blocked at the one before.
const SETBACKS: [f64; 4] = [1.0, 1.5, 2.0, 3.0];

/// The position and proper velocity with which a ship that was wrecked during `tick` returns.
pub(super) fn relaunch(wreck: &Ship, tick: Tick, course: &Course) -> (Vec2, Vec2) {
    let map = course.map();
    let position = clear_lane(wreck.position, course);
    // Most of a wreck's speed is from its last fall, and it must climb back out to keep any.
    let sky = Sky::at(course, tick + 1);
    let at_rest = Ship { position, velocity: Vec2::ZERO, ..*wreck }.energy(course, &sky);
    let energy = wreck.energy(course, &sky);
    let speed = map.physics.c * greater(energy * energy - at_rest * at_rest, 0.0).sqrt();
    let kept = lesser(speed, wreck.velocity.length()) * map.respawn.speed_kept;
    (position, course.axis() * greater(kept, map.respawn.least_speed))
}

/// The nearest point behind `wreck` from which the way ahead is clear, until well past the wreck.
/// Failing that, the one with the most room.
fn clear_lane(wreck: Vec2, course: &Course) -> Vec2 {
    let map = course.map();
    let (ahead, rules) = (course.axis(), map.respawn);
    let sideways = ahead.perpendicular() * (rules.clearance / 2.0);
    let mut best = (0.0, map.start.position);
    for setback in SETBACKS {
        for lane in (0..=LANES_EACH_SIDE).flat_map(|lane| [-lane, lane]).skip(1) {
            let point = wreck - ahead * (rules.setback * setback) + sideways * f64::from(lane);
            if map.bounds.is_some_and(|bounds| !bounds.contains(point)) {
                continue;
            }
            let room = room(point, point + ahead * (2.0 * rules.setback), course);
            if room >= rules.clearance {
                return point;
            }
            if room > best.0 {
                best = (room, point);
            }
        }
    }
    best.1
}

/// The least gap between a ship that flies from `from` to `to` and anywhere that a body can be.
fn room(from: Vec2, to: Vec2, course: &Course) -> f64 {
    let bodies = course.masses().iter().filter(|mass| mass.landmark != Landmark::Earth);
    let gaps = bodies.map(|body| body.centre.distance_to_segment(from, to) - body.sweep());
    gaps.fold(f64::INFINITY, lesser) - course.map().ship.radius
}
