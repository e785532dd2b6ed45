//! Where a wrecked ship returns, and how fast.

use bincode::{Decode, Encode};

use super::{Input, Ship, Sky, Status, is_open};
use crate::map::{Course, Landmark, RulesVersion};
use crate::terrain::Outline;
use crate::time::Tick;
use crate::vector::{Vec2, greater, lesser, outwards, vec2};

/// Lanes tried to each side of the wreck. They lie half a clearance apart.
const LANES_EACH_SIDE: i32 = 20;

/// Multiples of the setback tried, where every lane is blocked at the one before.
const SETBACKS: [f64; 4] = [1.0, 1.5, 2.0, 3.0];
/// Multiples of the setback tried among terrain, where the way back may bend out of sight.
const TERRAIN_SETBACKS: [f64; 4] = [1.0, 1.6, 0.5, 0.15];
const TERRAIN_LANES: i32 = 5;
/// Headings tried to each side of the way to Earth, and the radians between them.
const HEADINGS_EACH_SIDE: i32 = 7;
const HEADING_STEP: f64 = 0.2;
/// Among terrain, a clear run of this many setbacks is enough.
const CLEAR_RUN: f64 = 3.5;

/// Where each lane is tried by flying it: the setbacks, the lanes to each side, which lie a whole
/// clearance apart, and the ticks for which one is flown.
const TRIAL_SETBACKS: [f64; 3] = [1.0, 2.0, 3.0];
const TRIAL_LANES: i32 = 10;
const TRIAL_TICKS: u32 = 350;
/// A lane is good enough if coasting along it makes this share of the progress that it would in empty
/// space at the least speed.
const GOOD_PROGRESS: f64 = 0.85;

/// From this many crashes on, a ship that is wrecked where it has been before has its lane tried with the thrust
/// that its pilot holds, for this many ticks. Until then every version of the rules gives the same race.
const CRASHES_TO_TRY: u32 = 4;
const HELD_TICKS: u32 = 1500;
/// The most lanes that are tried in that way.
const HELD_LANES: usize = 16;
/// A wreck within this many setbacks of another is in the same place.
const SAME_PLACE: f64 = 2.0;
/// After more crashes than this, a ship takes this many of the lanes that pass in turn.
const CRASHES_TO_VARY: u32 = 4;
const VARIED_LANES: u32 = 4;

/// The length in px of one of the stretches by which a ship remembers where it was wrecked.
const STRETCH: f64 = 300.0;

/// The stretches of a course in which a ship has been wrecked. Those that lie 32 apart count as one.
///
/// A trial costs as much as a race, so this spares a ship that crashes in a new place each time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub struct BlackSpots(u32);

impl BlackSpots {
    fn at(position: Vec2, course: &Course) -> u32 {
        1 << ((course.distance_left(position) / STRETCH) as u32 % u32::BITS)
    }

    pub(super) fn add(&mut self, position: Vec2, course: &Course) {
        self.0 |= Self::at(position, course);
    }

    fn has(self, position: Vec2, course: &Course) -> bool {
        self.0 & Self::at(position, course) != 0
    }
}

/// The position and proper velocity with which a ship returns.
type Launch = (Vec2, Vec2);

/// How a ship that was wrecked during `tick` returns, while its pilot asks for `input`.
///
/// The same wreck gives the same usual lane, so a pilot who does the same each time could be wrecked
/// in one place for ever. A trial finds that out for one who holds a key, and varying the lane breaks
/// any other such round.
pub(super) fn relaunch(wreck: &Ship, tick: Tick, input: Input, course: &Course) -> Launch {
    let sky = Sky::at(course, tick + 1);
    let usual = usual_launch(wreck, course, &sky);
    let is_stuck = wreck.crashes >= CRASHES_TO_TRY && wreck.black_spots.has(wreck.position, course);
    if !is_stuck || course.rules_version() < RulesVersion::V2 {
        return usual;
    }
    let (rules, held) = (course.map().respawn, Input::thrusting(input.thrust()));
    let first_sky = Sky::at(course, sky.tick() + rules.delay);
    let next_wreck = |(position, velocity): Launch, input, ticks| {
        let ship = Ship { position, velocity, fuel: wreck.fuel, ..Ship::at_start(course) };
        let end = flown(ship, input, ticks, course, first_sky.clone());
        matches!(end.status, Status::Wrecked { .. }).then_some(end.position)
    };
    let others = free_lanes(wreck, course, &sky).filter(|&lane| lane != usual).take(HELD_LANES);
    let others = others.filter(|&lane| next_wreck(lane, Input::COAST, TRIAL_TICKS).is_none());
    let passing = [usual].into_iter().chain(others).filter(|&lane| {
        let is_elsewhere =
            |next: Vec2| (next - wreck.position).length() > SAME_PLACE * rules.setback;
        next_wreck(lane, held, HELD_TICKS).is_none_or(is_elsewhere)
    });
    let turn = wreck.crashes.saturating_sub(CRASHES_TO_VARY) % VARIED_LANES;
    passing.take(turn as usize + 1).last().unwrap_or(usual)
}

/// The launch that suits a ship which coasts. `sky` is that of the tick after its crash.
fn usual_launch(wreck: &Ship, course: &Course, sky: &Sky) -> Launch {
    if course.has_route() || course.masses().iter().any(|mass| mass.spin != 0.0) {
        return best_trial(wreck, course, sky);
    }
    let (position, heading) = match course.ground() {
        Some(ground) => clear_run(wreck.position, course, ground.outline()),
        None => (clear_lane(wreck.position, course), course.axis()),
    };
    (position, heading * speed(wreck, position, course, sky))
}

/// The proper speed with which `wreck` returns at `position`. `sky` is that of the tick after its crash.
fn speed(wreck: &Ship, position: Vec2, course: &Course, sky: &Sky) -> f64 {
    let map = course.map();
    // Most of a wreck's speed is from its last fall, and it must climb back out to keep any.
    let at_rest = Ship { position, velocity: Vec2::ZERO, ..*wreck }.energy(course, sky);
    let energy = wreck.energy(course, sky);
    let speed = map.physics.c * greater(energy * energy - at_rest * at_rest, 0.0).sqrt();
    let kept = lesser(speed, wreck.velocity.length()) * map.respawn.speed_kept;
    greater(kept, map.respawn.least_speed)
}

/// The nearest lane behind `wreck` along which a ship coasts safely onwards, or else the one that gets
/// furthest. A straight line says little where the course bends, or beside a spinning hole, which is
/// deadly much further out on one side than on the other.
fn best_trial(wreck: &Ship, course: &Course, sky: &Sky) -> Launch {
    let map = course.map();
    let first_sky = Sky::at(course, sky.tick() + map.respawn.delay);
    let good_progress = GOOD_PROGRESS * map.respawn.least_speed * f64::from(TRIAL_TICKS);
    let mut best = (f64::INFINITY, (map.start.position, course.axis() * map.respawn.least_speed));
    for (position, velocity) in free_lanes(wreck, course, sky) {
        let ship = Ship { position, velocity, ..Ship::at_start(course) };
        let end = flown(ship, Input::COAST, TRIAL_TICKS, course, first_sky.clone());
        if let Status::Wrecked { .. } = end.status {
            continue;
        }
        let left = course.distance_left(end.position);
        if left <= greater(course.distance_left(position) - good_progress, 0.0) {
            return (position, velocity);
        }
        if left < best.0 {
            best = (left, (position, velocity));
        }
    }
    best.1
}

/// The launches behind `wreck` for which there is room, nearest first.
fn free_lanes(wreck: &Ship, course: &Course, sky: &Sky) -> impl Iterator<Item = Launch> {
    let (rules, wreck_left) = (course.map().respawn, course.distance_left(wreck.position));
    TRIAL_SETBACKS.map(|times| times * rules.setback).into_iter().flat_map(move |setback| {
        let on_route = course.route_point(wreck_left + setback);
        let centre = on_route.unwrap_or(wreck.position - course.homeward(wreck.position) * setback);
        let ahead = course.homeward(centre);
        let lanes = outwards(TRIAL_LANES)
            .map(move |lane| centre + ahead.perpendicular() * (rules.clearance * lane));
        // A lane on the inside of a bend may be no setback at all.
        let free = lanes.filter(move |&position| {
            course.distance_left(position) > wreck_left
                && is_free(position, on_route.unwrap_or(wreck.position), course)
        });
        free.map(move |position| {
            let speed = speed(wreck, position, course, sky);
            (position, ahead * greater(speed, escape_speed(position, course)))
        })
    })
}

/// Whether a ship fits at `position`, clear of the bodies and in sight of `open_space`.
fn is_free(position: Vec2, open_space: Vec2, course: &Course) -> bool {
    let (map, reach) = (course.map(), course.build().reach);
    map.bounds.is_none_or(|bounds| bounds.contains(position))
        && room(position, position, course) >= map.respawn.clearance
        && is_open(course, open_space, position)
        && course.ground().is_none_or(|ground| ground.outline().clearance(position, reach) >= reach)
}

/// The proper speed at `position` that gets clear of any spinning hole with the least speed in hand.
/// Such a hole is heavy enough to hold a slower ship in orbit.
fn escape_speed(position: Vec2, course: &Course) -> f64 {
    let holes = course.masses().iter().filter(|mass| mass.spin != 0.0);
    let depth = holes.map(|hole| hole.mass / (hole.centre - position).length()).fold(0.0, greater);
    let least = course.map().respawn.least_speed;
    (least * least + 2.0 * depth).sqrt()
}

/// `ship` after it has held `input` for `ticks`, or as soon as it is wrecked or home.
fn flown(mut ship: Ship, input: Input, ticks: u32, course: &Course, mut sky: Sky) -> Ship {
    for _ in 0..ticks {
        ship.step(input, course, &sky);
        sky.advance(course);
        if ship.status != Status::Flying {
            break;
        }
    }
    ship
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
