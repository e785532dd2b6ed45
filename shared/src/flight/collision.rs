//! What a ship runs into: masses, swept so that nothing is skipped, and the map's walls.

use super::gravity::{Field, Pull};
use super::motion::Motion;
use crate::map::{BodyKind, Bounds, Landmark};
use crate::vector::{Vec2, greater};

/// The first mass that doesn't bounce to be touched by a ship that goes straight from `start` to `end`
/// between two shares of the tick, and how far along the way that happens.
pub(super) fn first_touch(
    field: &Field<'_>,
    (start, end): (Vec2, Vec2),
    (from, to): (f64, f64),
) -> Option<(f64, Landmark)> {
    let ship_radius = field.course.map().ship.radius;
    let touches = field.near().filter(|(_, mass)| !mass.bounces).filter_map(|(index, mass)| {
        let before = start - field.sky.position(index, from);
        let after = end - field.sky.position(index, to);
        Some((entry(before, after, mass.radius + ship_radius)?, mass.landmark))
    });
    touches.min_by(|a, b| a.0.total_cmp(&b.0))
}

/// The body, if any, that has a ship under `pull` for good, though they don't touch.
pub(super) fn captor(field: &Field<'_>, position: Vec2, pull: Pull) -> Option<Landmark> {
    if pull.is_trapped {
        return Some(Landmark::Body(BodyKind::BlackHole));
    }
    wake(field, position, pull)
}

/// The moving body, if any, in whose wake a ship under `pull` is caught.
///
/// On Earth's clock, light falls ever more slowly as it nears a horizon. Where it is slower than the
/// body draws away, a ship would fall after it for ever and gain speed without limit.
fn wake(field: &Field<'_>, position: Vec2, pull: Pull) -> Option<Landmark> {
    let physics = &field.course.map().physics;
    let light = physics.c * (pull.light_speed - physics.wake);
    field.near().filter(|(_, mass)| mass.orbit.is_some()).find_map(|(index, mass)| {
        let centre = field.sky.position(index, 0.0);
        let (offset, velocity) = (position - centre, field.sky.position(index, 1.0) - centre);
        let behind = offset.dot(velocity) < 0.0 && offset.length_squared() < mass.zone * mass.zone;
        (behind && light < velocity.length()).then_some(mass.landmark)
    })
}

/// How far along the line from `before` to `after` a point comes within `radius` of the origin.
pub(super) fn entry(before: Vec2, after: Vec2, radius: f64) -> Option<f64> {
    let outside = before.length_squared() - radius * radius;
    if outside <= 0.0 {
        return Some(0.0);
    }
    let travel = after - before;
    let closing = -before.dot(travel);
    let discriminant = closing * closing - travel.length_squared() * outside;
    if closing <= 0.0 || discriminant < 0.0 {
        return None;
    }
    // The quadratic's lesser root, in the form that doesn't divide by a short `travel`.
    Some(outside / (closing + discriminant.sqrt())).filter(|&share| share <= 1.0)
}

/// Brings a ship that has crossed a wall back inside, at the cost of some speed.
pub(super) fn bounce(motion: &mut Motion, bounds: &Bounds) {
    let Motion { position, velocity, .. } = motion;
    let (min, max) = (bounds.min, bounds.max);
    rebound(&mut position.x, (min.x, max.x), &mut velocity.x, &mut velocity.y, bounds);
    rebound(&mut position.y, (min.y, max.y), &mut velocity.y, &mut velocity.x, bounds);
}

/// Friction goes by the force of the blow, so a ship that slides along a wall loses little.
fn rebound(at: &mut f64, (min, max): (f64, f64), into: &mut f64, along: &mut f64, bounds: &Bounds) {
    let wall = at.clamp(min, max);
    let overshoot = *at - wall;
    *at = (wall - overshoot * bounds.restitution).clamp(min, max);
    if overshoot * *into > 0.0 {
        *along = greater(along.abs() - into.abs() * bounds.friction, 0.0).copysign(*along);
        *into *= -bounds.restitution;
    }
}
