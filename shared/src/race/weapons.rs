//! The shots in flight, and what they do to ships.

use bincode::{Decode, Encode};

use super::{Fleet, ShipId};
use crate::arena::Arena;
use crate::contact::Mover;
use crate::flight::{Ship, Shot, Sky, Status, Weapon};
use crate::map::Course;
use crate::polygon::Polygon;
use crate::random::Digest;
use crate::structure::Structures;
use crate::time::Tick;
use crate::vector::{Vec2, vec2};

/// A shot is a square this many px across, so that a near miss by a hair counts.
const CALIBRE: f64 = 4.0;

/// A shot has hit a ship.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub struct Strike {
    /// The shot, where it hit.
    pub shot: Shot,
    /// The ship that was hit.
    pub target: ShipId,
    /// The tick of the hit.
    pub during: Tick,
}

/// A race's shots.
#[derive(Clone, Debug, Default)]
pub struct Barrage {
    /// The shots in flight, oldest first.
    pub shots: Vec<Shot>,
    /// The shots that hit in the last tick.
    pub strikes: Vec<Strike>,
}

impl Barrage {
    /// Flies every shot through the tick that the ships have just flown, and adds those fired in it.
    /// In an `arena` shots pass through allies, and cut enemies' tethers.
    pub(super) fn step(
        &mut self,
        movers: &mut [Mover<'_>],
        mut arena: Option<&mut Arena>,
        structures: &mut Structures,
        fleet: &Fleet,
        sky: &Sky,
    ) {
        let during = sky.tick();
        self.strikes.clear();
        self.shots.retain_mut(|shot| {
            let from = shot.position;
            let flies_on = shot.step(fleet.course(), sky);
            let blocked = structures.block(shot, from);
            if let Some(arena) = &mut arena {
                arena.cut_tether(shot, from, movers, during);
            }
            let is_ally = |id| arena.as_ref().is_some_and(|it| it.tally.are_allies(shot.owner, id));
            let hits = movers
                .iter_mut()
                .filter(|mover| !is_ally(mover.id))
                .filter_map(|mover| Some((mover.as_target().hit_by(shot, from)?, mover)));
            let Some((share, mover)) = hits.min_by(|a, b| a.0.total_cmp(&b.0)) else {
                blocked.inspect(|&blocked| {
                    structures.strike(blocked, shot, fleet.course_of(shot.owner), during)
                });
                return flies_on && blocked.is_none();
            };
            shot.position = from.lerp(shot.position, share);
            let (gun, power) = (
                fleet.course().map().weapons.gun(shot.weapon),
                fleet.course_of(shot.owner).build().power,
            );
            let (way, arm) = (
                (shot.velocity - mover.ship.velocity).unit(),
                shot.position - (mover.from + mover.motion() * share),
            );
            // However light a ship is, it isn't thrown faster than the shot was fired.
            let shove =
                (way * (gun.shove * power)).capped(gun.speed * mover.ship.mass(mover.course));
            mover.push(shove, arm);
            mover.ship.harm(
                gun.damage * power / mover.course.build().toughness,
                during,
                shot.owner,
                Some(shot.weapon),
            );
            self.strikes.push(Strike { shot: *shot, target: mover.id, during });
            false
        });
        self.shots.extend(
            movers
                .iter()
                .filter_map(|mover| Shot::from(mover.id, mover.ship, mover.course, during + 1)),
        );
    }

    /// The ships that fired a slug in the tick before `born`.
    pub fn slugs_fired_by(&self, born: Tick) -> impl Iterator<Item = ShipId> {
        self.slugs_since(born).map(|slug| slug.owner)
    }

    /// The slugs still in flight whose first tick was `born` or later, oldest first.
    pub(crate) fn slugs_since(&self, born: Tick) -> impl Iterator<Item = &Shot> {
        let young = &self.shots[self.shots.partition_point(|shot| shot.born < born)..];
        young.iter().filter(|shot| shot.weapon == Weapon::Driver)
    }

    pub(super) fn digest(&self, digest: Digest) -> Digest {
        self.shots.iter().fold(digest, |digest, shot| shot.digest(digest))
    }
}

/// A ship through one tick, as a shot meets it.
#[derive(Clone, Copy, Debug)]
pub struct ShotTarget<'a> {
    /// Which ship it is.
    pub id: ShipId,
    /// The ship's heading and state.
    pub ship: &'a Ship,
    /// The course as this ship flies it, which has its hull.
    pub course: &'a Course,
    /// Where the ship began the tick.
    pub from: Vec2,
    /// How far the ship moved in the tick.
    pub motion: Vec2,
}

impl ShotTarget<'_> {
    /// How far through the tick `shot` hits the ship, if it does. The shot began the tick at `from`.
    #[inline]
    pub fn hit_by(&self, shot: &Shot, from: Vec2) -> Option<f64> {
        let (offset, motion) = (from - self.from, shot.position - from - self.motion);
        let within = self.course.build().reach + CALIBRE + motion.x.abs() + motion.y.abs();
        let is_near = offset.length_squared() < within * within;
        if is_near { self.hit_from_nearby(shot, offset, motion) } else { None }
    }

    /// How far through the tick a shot hits, given its `offset` and `motion` relative to the ship.
    #[inline(never)]
    fn hit_from_nearby(&self, shot: &Shot, offset: Vec2, motion: Vec2) -> Option<f64> {
        if self.id == shot.owner || self.ship.status != Status::Flying || self.ship.body?.truce > 0
        {
            return None;
        }
        let corners = [vec2(-0.5, -0.5), vec2(0.5, -0.5), vec2(0.5, 0.5), vec2(-0.5, 0.5)];
        let square = Polygon::new(&corners.map(|corner| corner * CALIBRE));
        Some(square.sweep(offset, motion, &self.ship.hull(self.course))?.share)
    }
}

impl Mover<'_> {
    fn as_target(&self) -> ShotTarget<'_> {
        let (id, course, from) = (self.id, self.course, self.from);
        ShotTarget { id, ship: self.ship, course, from, motion: self.motion() }
    }
}
