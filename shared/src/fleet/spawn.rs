//! The places round an arena's spawns, and the ships that start a match from them.

use super::has_room;
use crate::flight::{RigidBody, Ship};
use crate::map::{ArenaLayout, Course, Team};
use crate::vector::Vec2;

/// The most places round one spawn.
const MOST_PLACES: u32 = 1024;
/// Places lie as a sunflower's seeds do: each is this many radians on from the last.
const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;

/// `spawn` itself, and then places ever further round it, for ships of this `reach`. The pattern is
/// turned to face the arena's centre, so that both sides get the same.
pub(crate) fn places(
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
pub(super) fn starts(layout: &ArenaLayout, course: &Course, reach: f64, count: usize) -> Vec<Vec2> {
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
