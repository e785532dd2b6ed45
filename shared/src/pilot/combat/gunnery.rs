//! Whom a pilot in a match shoots at, and with what.

use super::Situation;
use crate::flight::{Input, Ship, Weapon, is_open};
use crate::pilot::aim::{self, pace};
use crate::vector::{Vec2, vec2};

/// The share of a beam's life within which it should reach its target.
const BEAM_SHARE: f64 = 0.85;
/// A slug is worth firing at a ship that it will reach within this many ticks.
const SLUG_TICKS: u32 = 80;
/// The beam fires while it points within this many ship radii of its target, and the driver within one.
const SPRAY: f64 = 2.5;
/// To bend a slug round cover, a pilot starts by aiming this many radians to one side.
const ROUND_COVER: f64 = 0.4;

/// A gun, and the way to point it.
#[derive(Clone, Copy)]
pub(super) struct Solution {
    weapon: Weapon,
    way: Vec2,
    /// The gun fires while the nose is within this many radians of that way.
    tolerance: f64,
}

impl Solution {
    /// `thrust`, with the aim, and the trigger once `ship` has come round.
    pub(super) fn added_to(self, thrust: Input, ship: &Ship) -> Input {
        let is_on_target = ship.nose().angle_to(self.way).abs() < self.tolerance;
        thrust.with_aim(Some(self.way)).with_trigger(is_on_target.then_some(self.weapon))
    }
}

/// A shot at a thief of the pilot's flag, or else at the nearest enemy that can be hit, out by `error` radians.
pub(super) fn solve(now: &Situation<'_>, error: f64) -> Option<Solution> {
    let open_to_fire =
        now.enemies.iter().filter(|(_, enemy)| enemy.body.is_some_and(|body| body.truce == 0));
    let thief = open_to_fire.clone().find(|&&(id, _)| now.arena.flag_towed_by(id).is_some());
    let mut targets = thief.into_iter().chain(open_to_fire.take(2));
    let solution = targets.find_map(|(_, target)| solve_for(target, now))?;
    Some(Solution { way: solution.way.turned(Vec2::from_angle(error)), ..solution })
}

/// A shot at `target`, if the pilot has one. Slugs are kept for what the beam can't reach.
fn solve_for(target: &Ship, now: &Situation<'_>) -> Option<Solution> {
    let is_in_sight = is_open(now.course, now.ship.position, target.position);
    let is_beam = is_in_sight && suits(Weapon::Beam, target, now);
    let weapon = if is_beam { Weapon::Beam } else { Weapon::Driver };
    if !suits(weapon, target, now) {
        return None;
    }
    let straight = aim::lead(now.ship, weapon, target, now.course);
    let is_loading = now.ship.body?.reload > 3 * now.skill.reaction as u16;
    let way = match now.skill.bends_slugs && !is_beam && !is_loading {
        true => bent_way(straight, is_in_sight, target, now)?,
        false => is_in_sight.then_some(straight)?,
    };
    let width = now.course.standard_radius() * if is_beam { SPRAY } else { 1.0 };
    Some(Solution {
        weapon,
        way,
        tolerance: width / (target.position - now.ship.position).length(),
    })
}

/// Whether the pilot may use `weapon`, and it reaches `target`.
fn suits(weapon: Weapon, target: &Ship, now: &Situation<'_>) -> bool {
    let gun = now.course.map().weapons.gun(weapon);
    let ticks = match weapon {
        Weapon::Beam => BEAM_SHARE * f64::from(gun.life),
        // The mass driver's trigger would let go of the flag.
        Weapon::Driver if now.arena.flag_towed_by(now.id).is_some() => return false,
        Weapon::Driver => SLUG_TICKS.into(),
    };
    let reach = pace(vec2(gun.speed, 0.0), now.course).x * ticks;
    now.skill.guns.contains(&weapon) && (target.position - now.ship.position).length() < reach
}

/// The way to fire a slug that gravity brings onto `target`, if that coasts.
fn bent_way(straight: Vec2, is_in_sight: bool, target: &Ship, now: &Situation<'_>) -> Option<Vec2> {
    let (mut target, mut sky) = (*target, now.sky.clone());
    let path = Vec::from_iter((0..SLUG_TICKS).map(|_| {
        let position = target.position;
        target.step(Input::COAST, now.course, &sky);
        sky.advance(now.course);
        position
    }));
    let turns: &[f64] = if is_in_sight { &[0.0] } else { &[ROUND_COVER, -ROUND_COVER] };
    now.count_steps(SLUG_TICKS * (1 + turns.len() * aim::CORRECTIONS) as u32);
    let mut guesses = turns.iter().map(|&turn| straight.turned(Vec2::from_angle(turn)));
    guesses.find_map(|way| aim::traced(now.ship, way, &path, now.course, &now.sky))
}
