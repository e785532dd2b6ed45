//! Where ships start a match, and where they return to it.

use super::{Round, Tally, Team};
use crate::flight::{RigidBody, Ship, Status};
use crate::map::{ArenaLayout, Course};
use crate::mode::SpawnRule;
use crate::race::{ShipId, has_room};
use crate::vector::{Vec2, lesser};

/// A spawn is safe if no enemy is within this many px, which is beyond the reach of a beam. Safe spawns
/// are used in turn, so that nobody can lie in wait at one.
const SAFE_DISTANCE: f64 = 700.0;
/// The most places round one spawn.
const MOST_PLACES: u32 = 1024;
/// Places lie as a sunflower's seeds do: each is this many radians on from the last.
const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;

/// `spawn` itself, and then places ever further round it, for ships of this `reach`. The pattern is
/// turned to face the arena's centre, so that both sides get the same.
fn places(
    spawn: Vec2,
    layout: &ArenaLayout,
    course: &Course,
    reach: f64,
) -> impl Iterator<Item = Vec2> {
    let (facing, gap) = (facing(spawn, layout), reach * course.map().contact.spacing);
    let places = (0..MOST_PLACES).map(f64::from).map(move |place| {
        spawn + Vec2::from_angle(place * GOLDEN_ANGLE).turned(facing) * (gap * place.sqrt())
    });
    places.filter(move |&place| place == spawn || has_room(course, spawn, place, reach))
}

fn facing(position: Vec2, layout: &ArenaLayout) -> Vec2 {
    let way = (layout.centre() - position).unit();
    if way == Vec2::ZERO { (layout.bases[1] - layout.bases[0]).unit() } else { way }
}

/// The start line for `count` ships of this `reach`. It takes from the two sides in turn, and within a
/// side from each of its spawns in turn.
pub(crate) fn starts(layout: &ArenaLayout, course: &Course, reach: f64, count: usize) -> Vec<Vec2> {
    let mut sides = Team::ALL.map(|team| {
        let around = |spawn| (spawn, places(spawn, layout, course, reach));
        Vec::from_iter(layout.spawns_of(team).map(around))
    });
    let start = |slot: usize| {
        let side = &mut sides[Team::of_slot(slot).index()];
        let turn = slot / 2 % side.len();
        let (spawn, places) = &mut side[turn];
        places.next().unwrap_or(*spawn)
    };
    (0..count).map(start).collect()
}

/// A fresh ship at rest at `position`, facing the arena's centre.
pub(crate) fn spawned(position: Vec2, layout: &ArenaLayout, course: &Course) -> Ship {
    let ship = Ship::at_start(course);
    let body = ship.body.map(|body| RigidBody { nose: facing(position, layout), ..body });
    Ship { position, velocity: Vec2::ZERO, body, ..ship }
}

/// Ship `id`, back in the match at the next safe spawn, or else the one that is furthest from any enemy.
/// Its mode says whether it must return on its own side.
pub(super) fn respawned(id: ShipId, ships: &[Ship], tally: &Tally, round: &Round<'_>) -> Ship {
    let (course, wreck) = (round.fleet.course_of(id), ships[id.index()]);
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
    let turn = round.during.0 as usize % spawns.len();
    spawns.rotate_left(turn);
    let safest = spawns.into_iter().max_by(|a, b| safety(a).total_cmp(&safety(b)));
    let spawn = safest.unwrap_or(wreck.position);

    let reach = course.build().reach;
    let is_vacant = |&place: &Vec2| {
        flying().all(|(other, ship)| {
            (ship.position - place).length() > reach + round.fleet.course_of(other).build().reach
        })
    };
    let position = places(spawn, layout, course, reach).find(is_vacant).unwrap_or(spawn);
    Ship { clock: wreck.clock, crashes: wreck.crashes, ..spawned(position, layout, course) }
}
