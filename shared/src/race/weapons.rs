//! The shots in flight, and what they do to ships.

use bincode::{Decode, Encode};

use super::contact::Mover;
use super::{Fleet, ShipId};
use crate::flight::{Hazard, Shot, Sky, Status};
use crate::polygon::Polygon;
use crate::random::Digest;
use crate::time::Tick;
use crate::vector::{Vec2, vec2};

/// A shot is a square this many px across, so that a near miss by a hair counts.
const CALIBRE: f64 = 4.0;

/// A shot has hit a ship.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub struct Strike {
    /// The shot, where it hit.
    pub shot: Shot,
    /// The ship.
    pub target: ShipId,
    /// The tick in which it happened.
    pub during: Tick,
}

/// A race's shots.
#[derive(Clone, Debug, Default)]
pub struct Barrage {
    /// Oldest first.
    pub shots: Vec<Shot>,
    /// Those that hit in the last tick.
    pub strikes: Vec<Strike>,
}

impl Barrage {
    /// Flies every shot through the tick that the ships have just flown, and adds those fired in it.
    pub(super) fn step(&mut self, movers: &mut [Mover<'_>], fleet: &Fleet, sky: &Sky) {
        let corners = [vec2(-0.5, -0.5), vec2(0.5, -0.5), vec2(0.5, 0.5), vec2(-0.5, 0.5)];
        let (square, during) = (Polygon::new(&corners.map(|corner| corner * CALIBRE)), sky.tick());
        self.strikes.clear();
        self.shots.retain_mut(|shot| {
            let from = shot.position;
            let flies_on = shot.step(fleet.course(), sky);
            let hits = movers
                .iter_mut()
                .filter_map(|mover| Some((share_to(mover, shot, from, &square)?, mover)));
            let Some((share, mover)) = hits.min_by(|a, b| a.0.total_cmp(&b.0)) else {
                return flies_on;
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
                Hazard::Shot(shot.owner),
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

    pub(super) fn digest(&self, digest: Digest) -> Digest {
        self.shots.iter().fold(digest, |digest, shot| shot.digest(digest))
    }
}

/// How far through the tick `shot`, which began it at `from`, hits `mover`, if it does.
fn share_to(mover: &Mover<'_>, shot: &Shot, from: Vec2, square: &Polygon) -> Option<f64> {
    let (offset, motion) = (from - mover.from, shot.position - from - mover.motion());
    let within = mover.course.build().reach + CALIBRE + motion.x.abs() + motion.y.abs();
    let is_near = offset.length_squared() < within * within;
    if !is_near
        || mover.id == shot.owner
        || mover.ship.status != Status::Flying
        || mover.ship.body?.truce > 0
    {
        return None;
    }
    Some(square.sweep(offset, motion, &mover.ship.hull(mover.course))?.share)
}
