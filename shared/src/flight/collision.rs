//! What a ship runs into: masses, swept so that nothing is skipped, and the map's walls.

use super::gravity::{Field, Pull};
use super::motion::Motion;
use super::surroundings::Neighbour;
use crate::map::{BodyKind, Bounds, Landmark};
use crate::real::{Mask, Real};
use crate::vector::{Vec2, Vector, greater};

/// The first mass that doesn't bounce to be touched by a ship that goes straight from `start` to `end`
/// between two shares of the tick, and how far along the way that happens.
pub(super) fn first_touch(
    field: &Field<'_>,
    (start, end): (Vec2, Vec2),
    (from, to): (f64, f64),
) -> Option<(f64, Landmark)> {
    let ship_radius = field.course.map().ship.radius;
    let touches = field.masses().filter(|(_, mass)| !mass.bounces).filter_map(|(body, mass)| {
        let (before, after) = (start - body.position(from), end - body.position(to));
        Some((entry(before, after, mass.radius + ship_radius)?, mass.landmark))
    });
    touches.min_by(|a, b| a.0.total_cmp(&b.0))
}

/// The lanes in which a ship's straight path may touch a mass of any kind, or cross a wall. It errs towards
/// yes.
#[inline(always)]
pub(super) fn may_touch<R: Real>(
    field: &Field<'_, R>,
    (start, end): (Vector<R>, Vector<R>),
    (from, to): (R, R),
) -> R::Mask {
    let (map, mut may_touch) = (field.course.map(), from.in_no_lane());
    for body in field.near {
        let (before, after) = (start - body.position(from), end - body.position(to));
        may_touch = may_touch | may_enter(before, after, body.radius + map.ship.radius);
    }
    if let Some(Bounds { min, max, .. }) = map.bounds {
        let is_inside = end.x.is_above(min.x)
            & end.x.is_below(max.x)
            & end.y.is_above(min.y)
            & end.y.is_below(max.y);
        may_touch = may_touch | !is_inside;
    }
    may_touch
}

/// The body, if any, that has a ship under `pull` for good, though they don't touch.
pub(super) fn captor(field: &Field<'_>, position: Vec2, pull: Pull) -> Option<Landmark> {
    if pull.is_trapped {
        return Some(Landmark::Body(BodyKind::BlackHole));
    }
    let wake = field.masses().find(|(body, _)| is_in_wake(field, body, position, pull));
    wake.map(|(_, mass)| mass.landmark)
}

/// The lanes that may have a [`captor`].
#[inline(always)]
pub(super) fn may_be_captive<R: Real>(
    field: &Field<'_, R>,
    position: Vector<R>,
    pull: Pull<R>,
) -> R::Mask {
    let mut is_captive = pull.is_trapped;
    for body in field.near {
        is_captive = is_captive | is_in_wake(field, body, position, pull);
    }
    is_captive
}

/// Whether a ship under `pull` is caught in the wake of a moving body.
///
/// On Earth's clock, light falls ever more slowly as it nears a horizon. Where it is slower than the
/// body draws away, a ship would fall after it for ever and gain speed without limit.
#[inline(always)]
fn is_in_wake<R: Real>(
    field: &Field<'_, R>,
    body: &Neighbour<R>,
    position: Vector<R>,
    pull: Pull<R>,
) -> R::Mask {
    let (physics, (start, end)) = (&field.course.map().physics, body.ends());
    let (offset, velocity) = (position - start, end - start);
    let is_behind = offset.length_squared().is_below(body.zone * body.zone)
        & offset.dot(velocity).is_below(0.0);
    if !is_behind.any() {
        return is_behind;
    }
    is_behind & ((pull.light_speed - physics.wake) * physics.c).is_below(velocity.length())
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

/// The lanes that may have an [`entry`], found without its square root or division. That root is at most
/// `closing`, so there is none unless `outside` is within twice that. Thrice leaves room for rounding.
#[inline(always)]
pub(super) fn may_enter<R: Real>(before: Vector<R>, after: Vector<R>, radius: R) -> R::Mask {
    let (outside, closing) =
        (before.length_squared() - radius * radius, -before.dot(after - before));
    outside.is_at_most(closing.at_least(0.0) * 3.0)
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
