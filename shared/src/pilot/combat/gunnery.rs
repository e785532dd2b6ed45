//! Whom a pilot in a match shoots at, and with what.

use super::Situation;
use crate::flight::{Input, Ship, Weapon, is_open};
use crate::pilot::aim::{self, pace};
use crate::vector::{Vec2, vec2};

/// The share of a beam's reach within which it is the better gun.
const BEAM_SHARE: f64 = 0.85;
/// A slug is worth firing at a ship that it will reach within this many ticks.
const SLUG_TICKS: u32 = 80;
/// To bend a slug round cover, it starts by aiming this many radians to one side.
const ROUND_COVER: f64 = 0.4;

/// A gun, and the way to point it.
#[derive(Clone, Copy)]
pub(super) struct Solution {
    weapon: Weapon,
    way: Vec2,
    /// It fires while the nose is within this many radians of that way.
    tolerance: f64,
}

impl Solution {
    /// `thrust`, with the aim, and the trigger once `ship` has come round.
    pub(super) fn added_to(self, thrust: Input, ship: &Ship) -> Input {
        let is_on_target = ship.nose().angle_to(self.way).abs() < self.tolerance;
        thrust.with_aim(Some(self.way)).with_trigger(is_on_target.then_some(self.weapon))
    }
}

/// A shot at a thief of its flag, or else at the nearest enemy that it can hit, out by `error` radians.
pub(super) fn solve(now: &Situation<'_>, error: f64) -> Option<Solution> {
    let open_to_fire =
        now.enemies.iter().filter(|(_, enemy)| enemy.body.is_some_and(|body| body.truce == 0));
    let thief = open_to_fire.clone().find(|&&(id, _)| now.arena.flag_towed_by(id).is_some());
    let mut targets = thief.into_iter().chain(open_to_fire.take(2));
    let solution = targets.find_map(|(_, target)| solve_for(target, now))?;
    Some(Solution { way: solution.way.turned(Vec2::from_angle(error)), ..solution })
}

fn solve_for(target: &Ship, now: &Situation<'_>) -> Option<Solution> {
    let (ship, course, rules) = (now.ship, now.course, &now.course.map().weapons);
    let distance = (target.position - ship.position).length();
    let reach =
        |weapon, ticks: u32| pace(vec2(rules.gun(weapon).speed, 0.0), course).x * f64::from(ticks);
    let is_in_sight = is_open(course, ship.position, target.position);
    let solution = |weapon, way, radii: f64| Solution {
        weapon,
        way,
        tolerance: radii * course.standard_radius() / distance,
    };

    let has = |weapon| now.skill.guns.contains(&weapon);
    if has(Weapon::Beam)
        && is_in_sight
        && distance < BEAM_SHARE * reach(Weapon::Beam, rules.beam.life.into())
    {
        return Some(solution(Weapon::Beam, aim::lead(ship, Weapon::Beam, target, course), 2.5));
    }
    // The mass driver's trigger would let go of a flag.
    let is_free = now.arena.flag_towed_by(now.id).is_none();
    if !has(Weapon::Driver) || !is_free || distance > reach(Weapon::Driver, SLUG_TICKS) {
        return None;
    }
    let straight = aim::lead(ship, Weapon::Driver, target, course);
    let is_loaded = ship.body.is_some_and(|body| u32::from(body.reload) <= 3 * now.skill.reaction);
    let way = match now.skill.bends_slugs && is_loaded {
        true => bent(straight, is_in_sight, target, now),
        false => is_in_sight.then_some(straight),
    };
    way.map(|way| solution(Weapon::Driver, way, 1.0))
}

/// The way to fire a slug that gravity brings onto `target`, if that coasts.
fn bent(straight: Vec2, is_in_sight: bool, target: &Ship, now: &Situation<'_>) -> Option<Vec2> {
    let (mut target, mut sky) = (*target, now.sky.clone());
    let path = Vec::from_iter((0..SLUG_TICKS).map(|_| {
        let position = target.position;
        target.step(Input::COAST, now.course, &sky);
        sky.advance(now.course);
        position
    }));
    let turns: &[f64] = if is_in_sight { &[0.0] } else { &[ROUND_COVER, -ROUND_COVER] };
    let mut guesses = turns.iter().map(|&turn| straight.turned(Vec2::from_angle(turn)));
    guesses.find_map(|way| aim::traced(now.ship, way, &path, now.course, &now.sky))
}
