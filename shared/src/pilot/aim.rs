//! Where to point a gun.

use crate::flight::{Ship, ShipId, Shot, Sky, Weapon, composed};
use crate::map::Course;
use crate::vector::Vec2;

/// How many times a traced aim is corrected.
pub(super) const CORRECTIONS: usize = 3;

/// A proper velocity in px a tick of Earth's clock, leaving out gravity's effect on clocks.
pub(crate) fn pace(proper: Vec2, course: &Course) -> Vec2 {
    let c = course.map().physics.c;
    proper / (1.0 + proper.length_squared() / (c * c)).sqrt()
}

/// The way to point, so that a shot goes straight at `target` as the target sees it. It leaves out gravity.
pub(crate) fn lead(ship: &Ship, weapon: Weapon, target: &Ship, course: &Course) -> Vec2 {
    let (map, towards) = (course.map(), (target.position - ship.position).unit());
    (0..4).fold(towards, |way, _| {
        let shot = composed(ship.velocity, way * map.weapons.gun(weapon).speed, map.physics.c);
        let closing = pace(shot, course) - pace(target.velocity, course);
        (way + (towards - closing.unit()) * 0.7).unit()
    })
}

/// A way to point near `way` from which a slug hits a ship that flies `path`, one point a tick from the
/// tick of `sky`. It is found by flying slugs, so it may bend round a rock.
pub(super) fn traced(
    ship: &Ship,
    mut way: Vec2,
    path: &[Vec2],
    course: &Course,
    sky: &Sky,
) -> Option<Vec2> {
    for _ in 0..CORRECTIONS {
        let (slug, target) = closest_approach(ship, way, path, course, sky.clone())?;
        if (target - slug).length() < course.standard_radius() {
            return Some(way);
        }
        way = way.turned(Vec2::from_angle((slug - ship.position).angle_to(target - ship.position)));
    }
    None
}

/// Where a slug that is fired along `way` is, and where the target is, when they are nearest.
fn closest_approach(
    ship: &Ship,
    way: Vec2,
    path: &[Vec2],
    course: &Course,
    mut sky: Sky,
) -> Option<(Vec2, Vec2)> {
    let mut firing = *ship;
    let body = firing.body.as_mut()?;
    (body.nose, body.fired) = (way, Some(Weapon::Driver));
    let mut slug = Shot::from(ShipId(0), &firing, course, sky.tick())?;
    let mut nearest = (slug.position, *path.first()?);
    for &target in &path[1..] {
        let flies_on = slug.step(course, &sky);
        sky.advance(course);
        if !flies_on || (target - slug.position).length() > (nearest.1 - nearest.0).length() {
            break;
        }
        nearest = (slug.position, target);
    }
    Some(nearest)
}
