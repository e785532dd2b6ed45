//! Which key to hold, to fly at a wanted velocity and stay out of the holes.

use super::Situation;
use crate::flight::{Input, Ship, Sky, Status};
use crate::map::{Course, Mass};
use crate::pilot::compass;
use crate::sort;
use crate::vector::{Vec2, greater, lesser};

/// A pilot means to be at the wanted velocity in this many ticks.
const SETTLING: f64 = 14.0;
/// A pilot coasts if it needs less than this share of its thrust.
const SLACK: f64 = 0.3;
/// A pilot means to stay where a hole's pull is less than this share of its thrust.
const SAFE_PULL: f64 = 0.6;

/// What the engine gives a ship with a full tank, in px a tick a tick.
fn acceleration(course: &Course) -> f64 {
    let rules = &course.map().ship;
    greater(
        rules.exhaust_speed * rules.burn_rate / (rules.dry_mass + rules.tank),
        f64::MIN_POSITIVE,
    )
}

/// How far from its centre `mass` is to be feared, in px.
pub(super) fn danger_radius(mass: &Mass, course: &Course) -> f64 {
    let too_strong = (mass.mass / (SAFE_PULL * acceleration(course))).sqrt();
    greater(
        mass.radius + 2.0 * course.standard_radius(),
        if mass.bounces { 0.0 } else { too_strong },
    )
}

/// The thrust that is nearest to what `wanted` needs and is safe, or else the least dangerous.
pub(super) fn thrust_for(wanted: Vec2, now: &Situation<'_>) -> Input {
    let mut coasting = *now.ship;
    coasting.step(Input::COAST, now.course, &now.sky);
    let gravity = (coasting.velocity - now.ship.velocity).capped(acceleration(now.course));
    let needed = (wanted - now.ship.velocity) / SETTLING - gravity;

    let mut choices = compass(needed).to_vec();
    sort::by_number(&mut choices, |it| -it.thrust().dot(needed));
    if needed.length() < SLACK * acceleration(now.course) {
        choices.insert(0, Input::COAST);
    }
    if margin(now.ship, &now.sky, now) > 2.0 * f64::from(now.skill.foresight) * now.skill.cruise {
        return choices[0];
    }
    let mut safest = (f64::NEG_INFINITY, choices[0]);
    for thrust in choices {
        let margin = margin_after(thrust, now);
        if margin > 0.0 {
            return thrust;
        } else if margin > safest.0 {
            safest = (margin, thrust);
        }
    }
    safest.1
}

/// The margin that is left after holding `thrust` for as long as the pilot can foresee.
fn margin_after(thrust: Input, now: &Situation<'_>) -> f64 {
    let (mut ship, mut sky) = (*now.ship, now.sky.clone());
    now.count_steps(now.skill.foresight);
    for _ in 0..now.skill.foresight {
        ship.step(thrust, now.course, &sky);
        sky.advance(now.course);
    }
    if ship.status == Status::Flying { margin(&ship, &sky, now) } else { f64::MIN }
}

/// How many px clear of danger `ship` would be, if it braked now.
fn margin(ship: &Ship, sky: &Sky, now: &Situation<'_>) -> f64 {
    let course = now.course;
    let deadly = course.masses().iter().enumerate().filter(|(_, mass)| !mass.bounces);
    let margins = deadly.map(|(index, mass)| {
        let offset = sky.position(index, 0.0) - ship.position;
        let way =
            ship.velocity.unit() * (ship.velocity.length_squared() / (2.0 * acceleration(course)));
        offset.distance_to_segment(Vec2::ZERO, way)
            - now.skill.wariness * danger_radius(mass, course)
    });
    margins.fold(f64::INFINITY, lesser)
}
