//! A rival's ship in about 15 bytes: enough to draw it, and to fly it on for a moment.

use bincode::{Decode, Encode};

use crate::flight::{FASTEST_SPIN, Hazard, Input, RigidBody, Ship, Status};
use crate::map::Course;
use crate::race::ShipId;
use crate::time::Tick;
use crate::vector::{Vec2, greater, vec2};

/// A ship as others see it. Every bit pattern reads as a finite ship.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Sighting {
    /// Whose.
    pub id: ShipId,
    /// From the start, as two 24-bit numbers.
    position: [[u8; 3]; 2],
    /// Two 16-bit numbers. They hold u / (c + |u|), so any proper speed fits.
    velocity: [[u8; 2]; 2],
    /// In 255ths of a tank.
    fuel: u8,
    doing: Doing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
enum Doing {
    Coasting,
    Thrusting(Input),
    Wrecked(Tick, Hazard),
    Home,
    /// Flying as a rigid body: its heading, its spin, and its damage or else its truce.
    Turning(Input, u8, i8, Option<u8>),
}

const POSITION_LIMIT: f64 = ((1 << 23) - 1) as f64;
const SPIN_STEPS: f64 = i8::MAX as f64 / FASTEST_SPIN;
const VELOCITY_STEPS: f64 = i16::MAX as f64;

/// The px in one step of position: a sixteenth, unless the course is too vast for that.
fn position_step(course: &Course) -> f64 {
    let span = course.distance_left(course.map().start.position);
    greater(1.0 / 16.0, 4.0 * span / POSITION_LIMIT)
}

impl Sighting {
    /// `ship`, which is holding `input`.
    pub fn of(id: ShipId, ship: &Ship, input: Input, course: &Course) -> Self {
        let map = course.map();
        let position = (ship.position - map.start.position) / position_step(course);
        let velocity = ship.velocity * (VELOCITY_STEPS / (map.physics.c + ship.velocity.length()));
        Self {
            id,
            position: <[f64; 2]>::from(position).map(|steps| {
                let steps = libm::round(steps.clamp(-POSITION_LIMIT, POSITION_LIMIT)) as i32;
                let [low, middle, high, _] = steps.to_le_bytes();
                [low, middle, high]
            }),
            velocity: <[f64; 2]>::from(velocity).map(|x| (libm::round(x) as i16).to_le_bytes()),
            fuel: libm::round(255.0 * ship.fuel / greater(map.ship.tank, f64::MIN_POSITIVE)) as u8,
            doing: match (ship.status, ship.body) {
                (Status::Flying, Some(body)) => Doing::Turning(
                    // Its shots are sent apart, so whoever flies it on mustn't fire them too.
                    input.held().with_trigger(None),
                    Input::bearing(body.nose),
                    libm::round(body.spin * SPIN_STEPS) as i8,
                    (body.truce == 0).then(|| libm::round(255.0 * body.damage) as u8),
                ),
                (Status::Flying, None) if input.is_thrusting() => Doing::Thrusting(input.held()),
                (Status::Flying, None) => Doing::Coasting,
                (Status::Wrecked { during, by }, _) => Doing::Wrecked(during, by),
                (Status::Home(_), _) => Doing::Home,
            },
        }
    }

    /// The ship that was seen at `tick`, near enough. Its clock and its count of crashes are not sent.
    pub fn ship(&self, tick: Tick, course: &Course) -> Ship {
        let map = course.map();
        let [x, y] = self
            .position
            .map(|[low, middle, high]| f64::from(i32::from_le_bytes([0, low, middle, high]) >> 8));
        let [u, v] = self.velocity.map(|bytes| f64::from(i16::from_le_bytes(bytes)));
        let squashed: Vec2 = vec2(u, v).capped(VELOCITY_STEPS - 1.0) / VELOCITY_STEPS;
        Ship {
            position: map.start.position + vec2(x, y) * position_step(course),
            velocity: squashed * (map.physics.c / (1.0 - squashed.length())),
            fuel: map.ship.tank * f64::from(self.fuel) / 255.0,
            status: match self.doing {
                Doing::Coasting | Doing::Thrusting(_) | Doing::Turning(..) => Status::Flying,
                Doing::Wrecked(during, by) => Status::Wrecked { during, by },
                Doing::Home => Status::Home(tick.at(0.0)),
            },
            body: RigidBody::fresh(course).map(|fresh| match self.doing {
                Doing::Turning(_, bearing, spin, damage) => RigidBody {
                    nose: Input::way(bearing),
                    spin: f64::from(spin) / SPIN_STEPS,
                    damage: f64::from(damage.unwrap_or(0)) / 255.0,
                    truce: if damage.is_some() { 0 } else { fresh.truce },
                    ..fresh
                },
                _ => fresh,
            }),
            ..Ship::at_start(course)
        }
    }

    /// The input that it was holding.
    pub fn input(&self) -> Input {
        if let Doing::Thrusting(input) | Doing::Turning(input, ..) = self.doing {
            input.held()
        } else {
            Input::COAST
        }
    }
}
