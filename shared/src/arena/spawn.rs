//! Where wrecked ships return to a match.

use super::{FlownTick, Tally};
use crate::fleet::spawn::{places, spawned};
use crate::flight::{Ship, ShipId, Status};
use crate::mode::SpawnRule;
use crate::vector::{Vec2, lesser};

/// A spawn is safe if no enemy is within this many px, which is beyond the reach of a beam. Safe spawns
/// are used in turn, so that nobody can lie in wait at one.
const SAFE_DISTANCE: f64 = 700.0;

/// Ship `id`, back in the match at the next safe spawn, or else the one that is furthest from any enemy.
/// Its mode says whether it must return on its own side.
pub(super) fn respawned(id: ShipId, ships: &[Ship], tally: &Tally, tick: &FlownTick<'_>) -> Ship {
    let (course, wreck) = (tick.fleet.course_of(id), ships[id.index()]);
    let Some(layout) = course.arena() else { return wreck };
    let flying = || ShipId::all().zip(ships).filter(|(_, ship)| ship.status == Status::Flying);
    let safety = |&spawn: &Vec2| {
        let enemies = flying().filter(|&(other, _)| !tally.are_allies(id, other));
        enemies.map(|(_, enemy)| (enemy.position - spawn).length()).fold(SAFE_DISTANCE, lesser)
    };
    let mut spawns = match (course.mode().rulebook().spawning, tally.team_of(id)) {
        (SpawnRule::OwnSide, Some(team)) => layout.spawns_of(team).collect(),
        _ => layout.spawns.clone(),
    };
    let turn = tick.during.0 as usize % spawns.len();
    spawns.rotate_left(turn);
    let safest = spawns.into_iter().max_by(|a, b| safety(a).total_cmp(&safety(b)));
    let spawn = safest.unwrap_or(wreck.position);

    let reach = course.build().reach;
    let is_vacant = |&place: &Vec2| {
        flying().all(|(other, ship)| {
            (ship.position - place).length() > reach + tick.fleet.course_of(other).build().reach
        })
    };
    let position = places(spawn, layout, course, reach).find(is_vacant).unwrap_or(spawn);
    Ship { clock: wreck.clock, crashes: wreck.crashes, ..spawned(position, layout, course) }
}
