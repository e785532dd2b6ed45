//! A rival's ship in about ten bytes: enough to draw it, and to fly it on for a moment.
//!
//! A held beam is state, like thrust, and whoever flies the ship on fires its drops too. A slug is a
//! single event, so it travels with its ship for the first half second of its flight.

mod bits;
mod packing;
mod subjects;

use bincode::{Decode, Encode};

pub use packing::Sightings;
pub use subjects::{Subjects, Told};

use crate::flight::{FASTEST_SPIN, Hazard, Input, RigidBody, Ship, ShipId, Shot, Status, Weapon};
use crate::map::Course;
use crate::race::Race;
use crate::time::Tick;
use crate::vector::{Vec2, greater, vec2};

/// A ship as others see it. Every bit pattern reads as a finite ship.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sighting {
    /// Which ship it is.
    pub id: ShipId,
    motion: PackedMotion,
    /// In 255ths of a tank.
    fuel: u8,
    doing: Doing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
struct PackedMotion {
    /// From the start, in steps of [`position_step`].
    position: [i32; 2],
    /// These hold u / (c + |u|), so any proper speed fits.
    velocity: [i16; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
enum Doing {
    /// Flying as a point, with an [`Input`]'s thrust.
    Gliding([i8; 2]),
    Wrecked(Tick, Hazard),
    Home,
    /// Flying as a rigid body. The input has no boost or rescue, and its only trigger is the beam.
    Turning(Input, PackedBody),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
struct PackedBody {
    bearing: u8,
    spin: i8,
    /// Its damage in 255ths, or `None` during its truce.
    damage: Option<u8>,
    reload: u8,
    /// Its latest slug, and how many ticks that has flown.
    slug: Option<(PackedMotion, u8)>,
}

/// For how many ticks a slug travels with its ship.
const SLUG_NEWS: u32 = 25;

const POSITION_LIMIT: f64 = ((1 << 23) - 1) as f64;
const SPIN_STEPS: f64 = i8::MAX as f64 / FASTEST_SPIN;
const VELOCITY_STEPS: f64 = i16::MAX as f64;

/// The px in one step of position: a sixteenth, unless the course is too vast for that.
fn position_step(course: &Course) -> f64 {
    let span = course.distance_left(course.map().start.position);
    greater(1.0 / 16.0, 4.0 * span / POSITION_LIMIT)
}

impl PackedMotion {
    fn new(position: Vec2, velocity: Vec2, course: &Course) -> Self {
        let map = course.map();
        let position = (position - map.start.position) / position_step(course);
        let velocity = velocity * (VELOCITY_STEPS / (map.physics.c + velocity.length()));
        Self {
            position: <[f64; 2]>::from(position)
                .map(|steps| libm::round(steps.clamp(-POSITION_LIMIT, POSITION_LIMIT)) as i32),
            velocity: <[f64; 2]>::from(velocity).map(|x| libm::round(x) as i16),
        }
    }

    fn position(&self, course: &Course) -> Vec2 {
        let [x, y] = self.position.map(f64::from);
        course.map().start.position + vec2(x, y) * position_step(course)
    }

    fn velocity(&self, course: &Course) -> Vec2 {
        let [u, v] = self.velocity.map(f64::from);
        let squashed = vec2(u, v).capped(VELOCITY_STEPS - 1.0) / VELOCITY_STEPS;
        squashed * (course.map().physics.c / (1.0 - squashed.length()))
    }
}

impl Sighting {
    /// A sighting of `ship`, which is holding `input`.
    pub fn of(id: ShipId, ship: &Ship, input: Input, course: &Course) -> Self {
        let tank = greater(course.map().ship.tank, f64::MIN_POSITIVE);
        Self {
            id,
            motion: PackedMotion::new(ship.position, ship.velocity, course),
            fuel: libm::round(255.0 * ship.fuel / tank) as u8,
            doing: match (ship.status, ship.body) {
                (Status::Flying, Some(body)) => Doing::Turning(
                    input.held().with_trigger(input.trigger().filter(|&gun| gun == Weapon::Beam)),
                    PackedBody {
                        bearing: Input::bearing(body.nose),
                        spin: libm::round(body.spin * SPIN_STEPS) as i8,
                        damage: (body.truce == 0).then(|| libm::round(255.0 * body.damage) as u8),
                        reload: body.reload.try_into().unwrap_or(u8::MAX),
                        slug: None,
                    },
                ),
                (Status::Flying, None) => Doing::Gliding(input.thrust),
                (Status::Wrecked { during, by }, _) => Doing::Wrecked(during, by),
                (Status::Home(_), _) => Doing::Home,
            },
        }
    }

    /// A sighting of every ship in `race`, with its input from `inputs` and any slug that it has just fired.
    pub fn of_all(race: &Race, inputs: &[Input]) -> Vec<Self> {
        let ships = ShipId::all().zip(race.ships()).zip(inputs);
        let mut all = Vec::from_iter(
            ships.map(|((id, ship), &input)| Self::of(id, ship, input, race.fleet().course_of(id))),
        );
        for slug in race.barrage().slugs_since(Tick(race.tick().0.saturating_sub(SLUG_NEWS))) {
            if let Doing::Turning(_, body) = &mut all[slug.owner.index()].doing {
                let motion = PackedMotion::new(slug.position, slug.velocity, race.course());
                body.slug = Some((motion, race.tick().since(slug.born) as u8));
            }
        }
        all
    }

    /// Where the ship was seen.
    pub fn position(&self, course: &Course) -> Vec2 {
        self.motion.position(course)
    }

    /// The ship that was seen at `tick`, near enough. Its clock and its count of crashes are not sent.
    pub fn ship(&self, tick: Tick, course: &Course) -> Ship {
        Ship {
            position: self.position(course),
            velocity: self.motion.velocity(course),
            fuel: course.map().ship.tank * f64::from(self.fuel) / 255.0,
            status: match self.doing {
                Doing::Gliding(_) | Doing::Turning(..) => Status::Flying,
                Doing::Wrecked(during, by) => Status::Wrecked { during, by },
                Doing::Home => Status::Home(tick.at(0.0)),
            },
            body: RigidBody::fresh(course).map(|fresh| match self.doing {
                Doing::Turning(_, PackedBody { bearing, spin, damage, reload, .. }) => RigidBody {
                    nose: Input::way(bearing),
                    spin: f64::from(spin) / SPIN_STEPS,
                    damage: f64::from(damage.unwrap_or(0)) / 255.0,
                    truce: if damage.is_some() { 0 } else { fresh.truce },
                    reload: reload.into(),
                    ..fresh
                },
                _ => fresh,
            }),
            ..Ship::at_start(course)
        }
    }

    /// The slug that it had just fired, as that was at `tick`.
    pub fn slug(&self, tick: Tick, course: &Course) -> Option<Shot> {
        let Doing::Turning(_, PackedBody { slug: Some((motion, age)), .. }) = self.doing else {
            return None;
        };
        Some(Shot {
            owner: self.id,
            born: Tick(tick.0.checked_sub(age.into())?),
            weapon: Weapon::Driver,
            position: motion.position(course),
            velocity: motion.velocity(course),
        })
    }

    /// The input that it was holding.
    pub fn input(&self) -> Input {
        match self.doing {
            Doing::Gliding(thrust) => Input { thrust, ..Input::COAST },
            Doing::Turning(input, _) => input.held(),
            Doing::Wrecked(..) | Doing::Home => Input::COAST,
        }
    }
}
