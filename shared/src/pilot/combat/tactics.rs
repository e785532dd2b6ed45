//! Where a pilot in a match wants to be.

use super::Situation;
use crate::arena::{Flag, FlagState};
use crate::flight::{Ship, Weapon};
use crate::map::Team;
use crate::vector::Vec2;

/// How far a pilot keeps from an enemy, in px, with a beam and with only the mass driver.
const BEAM_GAP: f64 = 170.0;
const DRIVER_GAP: f64 = 330.0;
/// How far a pilot keeps from an ally that it escorts, and from the base that it guards, in px.
const GUARD_GAP: f64 = 160.0;
/// An enemy within this many px of what a pilot guards is a threat.
const THREAT: f64 = 520.0;
/// A team has one guard for each this many pilots in flight.
const PILOTS_A_GUARD: usize = 3;

/// Something to fly to.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub(super) position: Vec2,
    pub(super) velocity: Vec2,
    /// The distance at which to circle it, unless it is to be flown through.
    pub(super) stand_off: Option<f64>,
}

pub(super) fn goal(now: &Situation<'_>) -> Goal {
    let (team, centre) =
        (now.arena.tally.team_of(now.id), now.course.arena().map(|layout| layout.centre()));
    let hunt = || now.enemies.first().map(|(_, enemy)| attack(enemy, now));
    let roam = Goal {
        position: centre.unwrap_or_default(),
        velocity: Vec2::ZERO,
        stand_off: Some(THREAT),
    };
    team.and_then(|team| flag_goal(team, now)).or_else(hunt).unwrap_or(roam)
}

/// A carrier runs for home. Otherwise those who are nearest to their own flag look after it, and the rest
/// go for the enemy's.
fn flag_goal(team: Team, now: &Situation<'_>) -> Option<Goal> {
    let (own, theirs) =
        (now.arena.flags.get(team.index())?, now.arena.flags.get(team.other().index())?);
    let fetch = |flag: &Flag| Goal {
        position: flag.position(),
        velocity: flag.velocity(),
        stand_off: None,
    };
    if theirs.carrier() == Some(now.id) {
        return Some(Goal {
            position: now.course.arena()?.base(team),
            velocity: Vec2::ZERO,
            stand_off: None,
        });
    }
    let distance = |ship: &Ship| (ship.position - own.position()).length();
    let free_allies = now.allies.iter().filter(|&&(id, _)| theirs.carrier() != Some(id));
    let nearer_allies = free_allies.filter(|(_, ally)| distance(ally) < distance(now.ship)).count();
    let guards = (now.allies.len() + 1) / PILOTS_A_GUARD;
    Some(match own.state {
        FlagState::Home if nearer_allies < guards => guard(own, now),
        FlagState::Loose { .. } if nearer_allies <= guards => fetch(own),
        FlagState::Towed { by, .. } if nearer_allies <= guards => {
            let thief = now.enemies.iter().find(|&&(id, _)| id == by);
            thief.map_or(fetch(own), |(_, thief)| attack(thief, now))
        }
        _ if theirs.carrier().is_some() => guard(theirs, now),
        _ => fetch(theirs),
    })
}

/// A guard stays by `flag`, and turns on any enemy that comes near.
fn guard(flag: &Flag, now: &Situation<'_>) -> Goal {
    let (position, velocity) = (flag.position(), flag.velocity());
    let threat =
        now.enemies.iter().find(|(_, enemy)| (enemy.position - position).length() < THREAT);
    threat.map_or(Goal { position, velocity, stand_off: Some(GUARD_GAP) }, |(_, enemy)| {
        attack(enemy, now)
    })
}

fn attack(enemy: &Ship, now: &Situation<'_>) -> Goal {
    let gap = if now.skill.guns.contains(&Weapon::Beam) { BEAM_GAP } else { DRIVER_GAP };
    Goal { position: enemy.position, velocity: enemy.velocity, stand_off: Some(gap) }
}
