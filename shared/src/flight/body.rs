//! A ship as a rigid body: its heading and its spin, and what blows do to it. A ship has none of this
//! unless its race has contact or weapons, or it is a craft with a hull of its own.

use bincode::{Decode, Encode};

use super::{Hazard, Input, Ship, ShipId, Status, Weapon};
use crate::map::Course;
use crate::polygon::Polygon;
use crate::random::Digest;
use crate::time::{TICKS_PER_SECOND, Tick};
use crate::vector::{Vec2, greater, lesser, vec2};

/// The fastest that a ship spins, in radians a tick.
pub(crate) const FASTEST_SPIN: f64 = 0.5;

/// A ship remembers a blow for this many ticks. A wreck within that time is the striker's doing.
const BLOW_MEMORY: u16 = 6 * TICKS_PER_SECOND as u16;

/// One ship has shot or rammed another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Blow {
    /// The ship that struck.
    pub by: ShipId,
    /// The gun that it used, or `None` if it rammed.
    pub weapon: Option<Weapon>,
    /// How many ticks the struck ship has flown since.
    pub age: u16,
}

/// The part of a ship's state that only fights and crafts need.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub struct RigidBody {
    /// The unit vector along which it points.
    pub nose: Vec2,
    /// In radians a tick, clockwise on the screen.
    pub spin: f64,
    /// The damage taken. The ship is destroyed at 1.
    pub damage: f64,
    /// Ticks until it can fire again.
    pub reload: u16,
    /// Ticks for which it can neither fire nor be damaged.
    pub truce: u16,
    /// What it fired in the last tick.
    pub fired: Option<Weapon>,
    /// The last blow that the ship took, while it still remembers it.
    pub blow: Option<Blow>,
}

impl RigidBody {
    /// The body of a ship that is starting or respawning, if `course` calls for one.
    pub fn fresh(course: &Course) -> Option<Self> {
        (course.is_fight() || course.build().is_drawn).then(|| {
            let nose =
                Some(course.axis()).filter(|&axis| axis != Vec2::ZERO).unwrap_or(vec2(1.0, 0.0));
            Self {
                nose,
                spin: 0.0,
                damage: 0.0,
                reload: 0,
                truce: course.map().weapons.truce,
                fired: None,
                blow: None,
            }
        })
    }

    /// One tick. The nose turns towards the aim or else the thrust, as fast as it can and still stop
    /// there. With neither, it tumbles freely.
    pub(super) fn step(&mut self, input: Input, course: &Course) {
        let (map, build) = (course.map(), course.build());
        if let Some(way) = input.aim().or(input.is_thrusting().then(|| input.thrust())) {
            // Torque goes by the engine's force and the ship's radius, each as a share of the standard's.
            let standard = course.standard_radius();
            let torque = build.power * map.ship.radius / standard;
            let inertia = build.toughness * build.gyration / (standard * standard / 2.0);
            let (most, angle) = (map.contact.turning * torque / inertia, self.nose.angle_to(way));
            let stoppable = (most * most / 4.0 + 2.0 * most * angle.abs()).sqrt() - most / 2.0;
            let wanted = lesser(stoppable, angle.abs()).copysign(angle);
            self.spin += (wanted - self.spin).clamp(-most, most);
        }
        self.spin = self.spin.clamp(-FASTEST_SPIN, FASTEST_SPIN);
        self.nose = self.nose.turned(Vec2::from_angle(self.spin)).unit();
        self.damage = greater(self.damage - map.weapons.repair, 0.0);
        (self.reload, self.truce, self.fired) =
            (self.reload.saturating_sub(1), self.truce.saturating_sub(1), None);
        let blow = self.blow.filter(|blow| blow.age < BLOW_MEMORY);
        self.blow = blow.map(|blow| Blow { age: blow.age + 1, ..blow });
    }

    /// The blow is left out. It bears only on the score of a match, which has a digest of its own.
    pub(super) fn digest(&self, digest: Digest) -> Digest {
        let Self { nose, spin, damage, reload, truce, fired, blow: _ } = *self;
        let fired = fired.map_or(0, |weapon| 1 + weapon as u64);
        digest
            .floats(&[nose.x, nose.y, spin, damage])
            .word(reload.into())
            .word(truce.into())
            .word(fired)
    }
}

impl Ship {
    /// The unit vector to which its hull is turned.
    pub fn nose(&self) -> Vec2 {
        self.body.map_or(vec2(1.0, 0.0), |body| body.nose)
    }

    /// Its hull about its position, as it is turned now.
    pub fn hull(&self, course: &Course) -> Polygon {
        course.build().hull.turned(self.nose())
    }

    /// Its mass, with its fuel.
    pub fn mass(&self, course: &Course) -> f64 {
        course.map().ship.dry_mass + self.fuel
    }

    /// Its moment of inertia, with its fuel.
    pub fn inertia(&self, course: &Course) -> f64 {
        self.mass(course) * course.build().gyration
    }

    /// Gives it `momentum`, at `arm` from its centre. Momentum is mass times proper velocity.
    pub(crate) fn push(&mut self, momentum: Vec2, arm: Vec2, course: &Course) {
        let (mass, inertia) = (self.mass(course), self.inertia(course));
        self.velocity += momentum / mass;
        if let Some(body) = &mut self.body {
            body.spin += arm.cross(momentum) / inertia;
        }
    }

    /// Ship `by` does it `damage` with `weapon`, or else by ramming, unless it is in its truce.
    pub(crate) fn harm(&mut self, damage: f64, during: Tick, by: ShipId, weapon: Option<Weapon>) {
        let Some(body) = self.body.as_mut().filter(|body| body.truce == 0) else { return };
        body.damage = lesser(body.damage + damage, 1.0);
        if self.status == Status::Flying {
            body.blow = Some(Blow { by, weapon, age: 0 });
            if body.damage >= 1.0 {
                self.wreck(during, weapon.map_or(Hazard::Ship(by), |_| Hazard::Shot(by)));
            }
        }
    }
}
