//! Terrain, and bodies that bounce. A course with neither never comes here.

use super::collision;
use super::gravity::Field;
use super::motion::{self, Burn, Motion};
use crate::map::{Course, Surface};
use crate::polygon::Touch;
use crate::real::Real;
use crate::vector::{Vec2, Vector, greater};

/// A ship stops this many px short of what it hits, so that rounding never leaves it inside.
const SKIN: f64 = 0.01;
/// How far a ship that is pressed against a surface rises from it in each step, so that rounding never leaves
/// it inside.
const LIFT: f64 = SKIN / 10.0;
/// A ship that meets more surfaces than this in one step is wedged, and stays where it is.
const MOST_BOUNCES: usize = 6;

/// A stretch of flight between two shares of a tick, which is taken to be straight.
#[derive(Clone, Copy)]
pub(super) struct Leg {
    pub(super) start: Motion,
    pub(super) end: Motion,
    pub(super) from: f64,
    pub(super) to: f64,
}

struct Hit {
    touch: Touch,
    /// The velocity of the surface, in px a tick.
    velocity: Vec2,
    surface: Surface,
}

/// Whether `course` has terrain or bodies that bounce.
pub(super) fn are_in(course: &Course) -> bool {
    course.ground().is_some() || course.map().surfaces.bodies == Surface::Bounce
}

/// What is left of `leg` after its last bounce, and whether that ends in a crash into terrain. The ship's
/// hull is turned to `nose`.
pub(super) fn meet(mut leg: Leg, nose: Vec2, burn: Burn, field: &Field<'_>) -> (Leg, bool) {
    for _ in 0..MOST_BOUNCES {
        let Some(hit) = first_hit(&leg, nose, field) else { return (leg, false) };
        let closing = -(leg.end.position - leg.start.position).dot(hit.touch.normal);
        let share = if closing > 0.0 {
            greater(hit.touch.share - SKIN / closing, 0.0)
        } else {
            hit.touch.share
        };
        let (at, when) = (leg.start.lerp(leg.end, share), leg.from + (leg.to - leg.from) * share);
        match hit.surface {
            Surface::Crash => return (Leg { end: at, to: when, ..leg }, true),
            Surface::Bounce => {
                leg = rebound(Leg { start: at, from: when, ..leg }, &hit, burn, field)
            }
        }
    }
    leg.end = Motion { position: leg.start.position, velocity: leg.start.velocity, ..leg.end };
    (leg, false)
}

/// Whether a ship's centre could go straight from `from` to `to` without entering terrain.
pub(crate) fn is_open(course: &Course, from: Vec2, to: Vec2) -> bool {
    course.ground().is_none_or(|ground| ground.outline().entry(from, to).is_none())
}

/// The lanes in which a ship that goes straight from `from` to `to` may touch terrain, however it is turned.
#[inline(always)]
pub(super) fn may_touch_terrain<R: Real>(
    course: &Course,
    (from, to): (Vector<R>, Vector<R>),
) -> R::Mask {
    match course.ground() {
        Some(ground) => ground.outline().may_touch(from, to, course.build().reach),
        None => from.x.in_no_lane(),
    }
}

fn first_hit(leg: &Leg, nose: Vec2, field: &Field<'_>) -> Option<Hit> {
    let (course, from, to) = (field.course, leg.start.position, leg.end.position);
    let terrain = course.ground().and_then(|ground| {
        let touch = ground
            .outline()
            .sweep(from, to, course.build().reach, || course.build().hull.turned(nose))?;
        Some(Hit { touch, velocity: Vec2::ZERO, surface: course.map().surfaces.terrain })
    });
    let bodies = field.masses().filter(|(_, mass)| mass.bounces).filter_map(|(body, mass)| {
        let (centre, radius) =
            (|share| body.position(share), mass.radius + course.map().ship.radius);
        let (before, after) = (from - centre(leg.from), to - centre(leg.to));
        let share = collision::entry(before, after, radius)?;
        let touch = Touch {
            share,
            normal: before.lerp(after, share).unit(),
            depth: greater(radius - before.length(), 0.0),
        };
        Some(Hit { touch, velocity: centre(1.0) - centre(0.0), surface: Surface::Bounce })
    });
    terrain.into_iter().chain(bodies).min_by(|a, b| a.touch.share.total_cmp(&b.touch.share))
}

/// Flies `leg` again from its start, where it has hit something. Its speed along the surface is kept.
fn rebound(Leg { mut start, from, to, .. }: Leg, hit: &Hit, burn: Burn, field: &Field<'_>) -> Leg {
    let Touch { normal, depth, .. } = hit.touch;
    let clear = start.position + normal * (depth + SKIN);
    if depth > 0.0 && is_open(field.course, start.position, clear) {
        start.position = clear;
    }
    let surface = hit.velocity / field.pull(start.position, start.velocity, from).clock_rate;
    let inwards = |motion: &Motion| greater((surface - motion.velocity).dot(normal), 0.0);
    start.velocity += normal * ((1.0 + field.course.map().surfaces.restitution) * inwards(&start));
    let mut end = motion::advance(
        start,
        field.pull(start.position, start.velocity, from),
        burn,
        field,
        (from, to),
    );
    // What pulls or pushes it straight back in leaves it sliding along the surface.
    let sunk = (start.position + hit.velocity * (to - from) - end.position).dot(normal);
    if sunk > -LIFT {
        end.position += normal * (sunk + LIFT);
        end.velocity += normal * inwards(&end);
    }
    Leg { start, end, from, to }
}
