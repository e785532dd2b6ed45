//! Firing a gun, and the flight of what comes out. A shot falls as a coasting ship does.

use bincode::{Decode, Encode};
use serde::{Deserialize, Serialize};

use super::gravity::Field;
use super::input::Throttle;
use super::motion::{self, Burn, Motion};
use super::surroundings::{Neighbours, Places};
use super::{Input, Ship, ShipId, Sky, Status, collision, is_open};
use crate::map::{Course, Gun, WeaponRules};
use crate::random::Digest;
use crate::time::Tick;
use crate::vector::Vec2;

/// The two guns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Weapon {
    /// A stream of plasma. Each drop flies on as it was fired, so a turning ship leaves a curve.
    Beam,
    /// A mass driver, mounted to one side, so that its recoil spins the ship.
    Driver,
}

impl Weapon {
    /// Both guns.
    pub const ALL: [Self; 2] = [Self::Beam, Self::Driver];
}

impl WeaponRules {
    /// The figures of one gun.
    pub fn gun(&self, weapon: Weapon) -> &Gun {
        match weapon {
            Weapon::Beam => &self.beam,
            Weapon::Driver => &self.driver,
        }
    }
}

/// One drop of plasma, or one slug. Its owner and its tick tell it from any other.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub struct Shot {
    /// Who fired it. It can't hit them.
    pub owner: ShipId,
    /// The first tick through which it flies.
    pub born: Tick,
    /// The gun that fired it.
    pub weapon: Weapon,
    /// In px.
    pub position: Vec2,
    /// Proper velocity.
    pub velocity: Vec2,
}

impl Ship {
    /// Whether `weapon` would fire now, if it were loaded.
    pub fn can_fire(&self, weapon: Weapon, course: &Course) -> bool {
        let rules = &course.map().weapons;
        rules.enabled
            && self.fuel >= rules.gun(weapon).fuel * course.build().stores
            && self.body.is_some_and(|body| body.truce == 0)
    }

    /// Fires if the trigger is held, and gives the throttle that is left. The guns have first call on the
    /// last of the fuel, or a pilot who never lets go of the thrust could never fire.
    pub(super) fn fire(&mut self, input: Input, course: &Course) -> Throttle {
        let (map, in_truce) = (course.map(), self.body.is_none_or(|body| body.truce > 0));
        let Some(weapon) = input.trigger().filter(|_| map.weapons.enabled && !in_truce) else {
            return input.throttle();
        };
        if self.can_fire(weapon, course) {
            self.discharge(weapon, course);
        }
        let needed = map.weapons.gun(weapon).fuel * course.build().stores + map.ship.burn_rate;
        if self.fuel < needed { Throttle(Vec2::ZERO) } else { input.throttle() }
    }

    /// Pays for a shot and takes its recoil, if the gun is loaded.
    fn discharge(&mut self, weapon: Weapon, course: &Course) {
        let Some(body) = self.body.as_mut().filter(|body| body.reload == 0) else { return };
        let (gun, stores, nose) =
            (course.map().weapons.gun(weapon), course.build().stores, body.nose);
        (body.reload, body.fired) = (gun.reload, Some(weapon));
        self.fuel -= gun.fuel * stores;
        self.push(
            -nose * (gun.recoil * stores),
            nose.perpendicular() * (gun.offset * course.map().ship.radius),
            course,
        );
    }
}

impl Shot {
    /// What `ship` has just fired, if anything, in the tick before `born`.
    pub fn from(owner: ShipId, ship: &Ship, course: &Course, born: Tick) -> Option<Self> {
        let body = ship.body.filter(|_| ship.status == Status::Flying)?;
        let (weapon, map) = (body.fired?, course.map());
        let gun = map.weapons.gun(weapon);
        let position = ship.position + body.nose.perpendicular() * (gun.offset * map.ship.radius);
        let position =
            if is_open(course, ship.position, position) { position } else { ship.position };
        Some(Self {
            owner,
            born,
            weapon,
            position,
            velocity: composed(ship.velocity, body.nose * gun.speed, map.physics.c),
        })
    }

    /// Takes it through the tick that `sky` shows, and says whether it is still there.
    pub fn step(&mut self, course: &Course, sky: &Sky) -> bool {
        let (map, mut near) = (course.map(), Neighbours::new());
        let field =
            Field::around(self.position, self.velocity, Places::one(course, sky), &mut near);
        let start =
            Motion { position: self.position, velocity: self.velocity, fuel: 0.0, aged: 0.0 };
        let pull = field.pull(start.position, start.velocity, 0.0);
        if pull.is_trapped {
            return false;
        }
        let end = motion::advance(start, pull, Burn::none(0.0), &field, (0.0, 1.0));
        let bodies = field.near.iter().filter_map(|body| {
            let (from, to) = body.ends();
            collision::entry(start.position - from, end.position - to, body.radius)
        });
        let terrain =
            course.ground().and_then(|ground| ground.outline().entry(start.position, end.position));
        let stopped = bodies.chain(terrain).min_by(f64::total_cmp);
        (self.position, self.velocity) =
            (start.position.lerp(end.position, stopped.unwrap_or(1.0)), end.velocity);
        stopped.is_none() && sky.tick().since(self.born) < map.weapons.gun(self.weapon).life.into()
    }

    pub(crate) fn digest(&self, digest: Digest) -> Digest {
        let Self { owner, born, weapon, position, velocity } = *self;
        digest
            .word(owner.0.into())
            .word(born.0.into())
            .word(weapon as u64)
            .floats(&[position.x, position.y, velocity.x, velocity.y])
    }
}

/// The proper velocity of something that has proper velocity `own` as seen from a ship that has `ship`.
pub(crate) fn composed(ship: Vec2, own: Vec2, c: f64) -> Vec2 {
    let gamma = |velocity: Vec2| (1.0 + velocity.length_squared() / (c * c)).sqrt();
    own + ship * (gamma(own) + ship.dot(own) / (c * c * (gamma(ship) + 1.0)))
}
