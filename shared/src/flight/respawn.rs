//! Where a wrecked ship returns, and how fast.

use super::{Ship, Sky, is_open};
use crate::map::{Course, Landmark};
use crate::terrain::Outline;
use crate::time::Tick;
use crate::vector::{Vec2, greater, lesser, outwards, vec2};

/// Lanes tried to each side of the wreck. They lie half a clearance apart.
const LANES_EACH_SIDE: i32 = 20;

/// Multiples of the setback tried, where every lane is blocked at the one before.
const SETBACKS: [f64; 4] = [1.0, 1.5, 2.0, 3.0];
/// The same among terrain, where the way back may bend out of sight.
const TERRAIN_SETBACKS: [f64; 4] = [1.0, 1.6, 0.5, 0.15];
const TERRAIN_LANES: i32 = 5;
/// Headings tried to each side of the way to Earth, and the radians between them.
const HEADINGS_EACH_SIDE: i32 = 7;
const HEADING_STEP: f64 = 0.2;
/// Among terrain, a clear run of this many setbacks is enough.
const CLEAR_RUN: f64 = 3.5;

/// The position and proper velocity with which a ship that was wrecked during `tick` returns.
pub(super) fn relaunch(wreck: &Ship, tick: Tick, course: &Course) -> (Vec2, Vec2) {
    let map = course.map();
    let (position, heading) = match course.ground() {
        Some(ground) => clear_run(wreck.position, course, ground.outline()),
        None => (clear_lane(wreck.position, course), course.axis()),
    };
    // Most of a wreck's speed is from its last fall, and it must climb back out to keep any.
    let sky = Sky::at(course, tick + 1);
    let at_rest = Ship { position, velocity: Vec2::ZERO, ..*wreck }.energy(course, &sky);
    let energy = wreck.energy(course, &sky);
    let speed = map.physics.c * greater(energy * energy - at_rest * at_rest, 0.0).sqrt();
    let kept = lesser(speed, wreck.velocity.length()) * map.respawn.speed_kept;
    (position, heading * greater(kept, map.respawn.least_speed))
}

/// The nearest point behind `wreck` from which the way ahead is clear, until well past the wreck.
/// Failing that, the one with the most room.
fn clear_lane(wreck: Vec2, course: &Course) -> Vec2 {
    let map = course.map();
    let (ahead, rules) = (course.axis(), map.respawn);
    let sideways = ahead.perpendicular() * (rules.clearance / 2.0);
    let mut best = (0.0, map.start.position);
    for setback in SETBACKS {
        for lane in outwards(LANES_EACH_SIDE) {
            let point = wreck - ahead * (rules.setback * setback) + sideways * lane;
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

/// Among terrain, the point behind `wreck` and the heading that give the longest clear run towards Earth.
/// Sent straight at Earth with an empty tank, a ship would hit the same wall for ever.
fn clear_run(wreck: Vec2, course: &Course, outline: &Outline) -> (Vec2, Vec2) {
    let map = course.map();
    let (ahead, rules, wanted_width) =
        (course.homeward(wreck), map.respawn, course.build().reach + map.respawn.clearance);
    let ahead = if ahead == Vec2::ZERO { vec2(1.0, 0.0) } else { ahead };
    let (run, mut best) = (CLEAR_RUN * rules.setback, (0.0, (map.start.position, course.axis())));
    for (setback, lane) in TERRAIN_SETBACKS
        .into_iter()
        .flat_map(|setback| outwards(TERRAIN_LANES).map(move |lane| (setback, lane)))
    {
        let point = wreck - ahead * (rules.setback * setback)
            + ahead.perpendicular() * (rules.clearance / 2.0 * lane);
        // What can't be seen from the wreck may be inside terrain, or sealed off by it.
        let is_reachable =
            map.bounds.is_none_or(|bounds| bounds.contains(point)) && is_open(course, wreck, point);
        let width = if is_reachable { outline.clearance(point, wanted_width) } else { 0.0 };
        for heading in outwards(HEADINGS_EACH_SIDE)
            .map(|step| ahead.turned(Vec2::from_angle(step * HEADING_STEP)))
        {
            let most = heading.dot(ahead) * width / wanted_width;
            if most <= best.0 || width <= course.build().reach {
                continue;
            }
            let sides =
                [-0.99, 0.0, 0.99].map(|side| point + heading.perpendicular() * (side * width));
            let free = sides
                .into_iter()
                .filter_map(|from| outline.entry(from, from + heading * run))
                .fold(1.0, lesser);
            let room =
                lesser(room(point, point + heading * (free * run), course) / rules.clearance, 1.0);
            if most * free * room > best.0 {
                best = (most * free * room, (point, heading));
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
