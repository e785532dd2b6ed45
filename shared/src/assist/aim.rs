//! Help with aiming, in a match.

use crate::flight::{Input, Ship, Status, is_open};
use crate::map::Course;
use crate::pilot::aim::{lead, pace};
use crate::vector::{Vec2, lesser, vec2};

/// An enemy is helped onto the sights from this many radians away: for a pilot who aims, and for one
/// who only holds the trigger.
const WHILE_AIMING: f64 = 0.4;
const WITHOUT_AIMING: f64 = 2.0;
/// The help leaves out gravity, so it is no use for a shot that flies for more ticks than this.
const LONGEST_SHOT: f64 = 60.0;

/// The way to point at the nearest enemy that is in range, in sight and about where the pilot points,
/// if a trigger is held.
pub(super) fn at_an_enemy(
    input: Input,
    ship: &Ship,
    enemies: impl IntoIterator<Item = Ship>,
    course: &Course,
) -> Option<Vec2> {
    let weapon = input.trigger().filter(|_| course.arena().is_some())?;
    let gun = course.map().weapons.gun(weapon);
    let range = pace(vec2(gun.speed, 0.0), course).x * lesser(gun.life.into(), LONGEST_SHOT);
    let (pointing, leeway) = match input.aim() {
        Some(aim) => (aim, WHILE_AIMING),
        None => (ship.nose(), WITHOUT_AIMING),
    };
    let offset = |enemy: &Ship| enemy.position - ship.position;
    let targets = enemies.into_iter().filter(|enemy| {
        enemy.status == Status::Flying
            && offset(enemy).length() < range
            && pointing.angle_to(offset(enemy)).abs() < leeway
            && is_open(course, ship.position, enemy.position)
    });
    let target = targets.min_by(|a, b| offset(a).length().total_cmp(&offset(b).length()))?;
    Some(lead(ship, weapon, &target, course))
}
