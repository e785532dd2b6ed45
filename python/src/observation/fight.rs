//! What a fight adds to an observation: the ship's own arms, the flags, other ships and shots.

use latehome_shared::flight::{RigidBody, Ship, ShipId, Status, Weapon};
use latehome_shared::map::Team;
use latehome_shared::time::TICKS_PER_SECOND;
use latehome_shared::vector::Vec2;

use super::{CLOSE, Moment, SIGHT, nearest, write};

/// The unit of a lead in the score.
const LONG_LEAD: f64 = 5.0;
/// The unit of a ship's spin, in radians a tick.
const FAST_SPIN: f64 = 0.5;

const OWN: usize = 8;
/// The numbers that say where a thing is and how it moves.
const PLACE: usize = 5;
const A_FLAG: usize = PLACE + 4;
const SHIPS: usize = 6;
const A_SHIP: usize = PLACE + 6;
const SHOTS: usize = 4;
const A_SHOT: usize = PLACE + 1;
pub(super) const SIZE: usize = OWN + 2 * A_FLAG + SHIPS * A_SHIP + SHOTS * A_SHOT;

impl Moment<'_> {
    pub(super) fn look_at_fight(&self, own: ShipId, out: &mut [f32]) {
        let (ship, around) = (&self.ships[own.index()], &self.around);
        let (arms, rest) = out.split_at_mut(OWN);
        let (flags, rest) = rest.split_at_mut(2 * A_FLAG);
        let (ships, shots) = rest.split_at_mut(SHIPS * A_SHIP);
        let distance = |position: Vec2, matters: bool| {
            if matters { (position - ship.position).length() } else { f64::INFINITY }
        };

        if let Some(body) = ship.body {
            let (spin, lead) = (body.spin / FAST_SPIN, self.lead(own) / LONG_LEAD);
            let (nose, (reload, truce)) = (body.nose, self.waits(body));
            write(arms, [nose.x, nose.y, spin, body.damage, reload, truce, self.tows(own), lead]);
        }

        for flag in &around.flags {
            let Some(arena) = &self.course.map().arena else { break };
            let slot = usize::from(self.team(own) != Some(flag.team));
            let (at, velocity) = (flag.motion.position(), flag.motion.velocity());
            let out = self.place(ship, at, velocity, &mut flags[slot * A_FLAG..]);
            let base = (arena.base(flag.team) - ship.position) / SIGHT;
            write(out, [flag.is_home.into(), flag.carrier.is_some().into(), base.x, base.y]);
        }

        let others = ShipId::all().zip(self.ships);
        let others =
            others.map(|(id, it)| distance(it.position, id != own && it.status == Status::Flying));
        for (out, index) in ships.chunks_mut(A_SHIP).zip(nearest::<SHIPS>(others, f64::INFINITY)) {
            let (id, other) = (ShipId(index as u16), &self.ships[index]);
            let Some(body) = other.body else { continue };
            let (nose, truce, is_ally) = (body.nose, self.waits(body).1, self.are_allies(own, id));
            let out = self.place(ship, other.position, other.velocity, out);
            write(out, [nose.x, nose.y, body.damage, truce, is_ally.into(), self.tows(id)]);
        }

        let is_hostile = |owner| !self.are_allies(own, ShipId(owner));
        let hostile =
            around.shots.iter().map(|it| distance(it.motion.position(), is_hostile(it.owner)));
        for (out, index) in shots.chunks_mut(A_SHOT).zip(nearest::<SHOTS>(hostile, SIGHT)) {
            let shot = &around.shots[index];
            let out = self.place(ship, shot.motion.position(), shot.motion.velocity(), out);
            write(out, [(shot.weapon == Weapon::Driver).into()]);
        }
    }

    /// Writes where a thing is from `ship` and how it moves, and gives the rest of `out`.
    fn place<'o>(
        &self,
        ship: &Ship,
        at: Vec2,
        velocity: Vec2,
        out: &'o mut [f32],
    ) -> &'o mut [f32] {
        let nearness = CLOSE / (CLOSE + (at - ship.position).length());
        let (offset, velocity) =
            ((at - ship.position) / SIGHT, velocity / self.course.map().physics.c);
        write(out, [nearness, offset.x, offset.y, velocity.x, velocity.y]);
        &mut out[PLACE..]
    }

    /// The seconds until a ship has reloaded, and until its truce ends. They count only with weapons.
    fn waits(&self, body: RigidBody) -> (f64, f64) {
        let seconds = |ticks| f64::from(ticks) / f64::from(TICKS_PER_SECOND);
        let is_armed = self.course.map().weapons.enabled;
        if is_armed { (seconds(body.reload), seconds(body.truce)) } else { (0.0, 0.0) }
    }

    fn team(&self, id: ShipId) -> Option<Team> {
        self.around.sides.get(id.index())?.team
    }

    /// A ship is its own ally.
    fn are_allies(&self, a: ShipId, b: ShipId) -> bool {
        a == b || (self.team(a).is_some() && self.team(a) == self.team(b))
    }

    /// 1 if ship `id` is towing a flag.
    fn tows(&self, id: ShipId) -> f64 {
        self.around.flags.iter().any(|flag| flag.carrier == Some(id.0)).into()
    }

    /// Ship `own`'s score, less the best of its enemies'.
    fn lead(&self, own: ShipId) -> f64 {
        let sides = &self.around.sides;
        let enemies = ShipId::all().zip(sides).filter(|&(id, _)| !self.are_allies(own, id));
        let best = enemies.map(|(_, side)| side.score).max().unwrap_or(0);
        sides.get(own.index()).map_or(0.0, |side| f64::from(side.score) - f64::from(best))
    }
}
