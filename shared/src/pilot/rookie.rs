//! A beginner: a short look ahead, slow hands, and the odd wrong key.

use std::f64::consts::TAU;
use std::sync::Arc;

use super::{Pilot, compass};
use crate::flight::{Input, Ship, Sky, Status};
use crate::lanes::InstructionSet;
use crate::map::{Course, Map};
use crate::random::{Digest, Random};
use crate::replay::stored::{format_1_bytes, layout};
use crate::time::{TICKS_PER_SECOND, Tick};
use crate::vector::Vec2;

/// Ticks between decisions, and from a decision to the key press.
const REACTION: u32 = 12;
const LOOK_AHEAD: u32 = 4 * TICKS_PER_SECOND;
/// How far out the rookie's idea of its own position can be, in px.
const MISJUDGEMENT: f64 = 6.0;
const WRONG_KEY_CHANCE: f64 = 0.08;

/// Speed towards Earth at the end of a look counts as this many more ticks of progress.
const MOMENTUM: f64 = 100.0;

pub(super) struct Rookie {
    course: Arc<Course>,
    seed: Digest,
    pressed: Input,
    intended: Input,
}

/// The parts of `map` that seed the rookie's mistakes. The list is fixed, so that neither turning an
/// option on nor adding a key to maps changes how it flies.
fn seed_bytes(map: &Map) -> Vec<u8> {
    [
        format_1_bytes::<u32>(&map.format),
        format_1_bytes::<String>(&map.name),
        format_1_bytes::<Option<u64>>(&map.seed),
        format_1_bytes::<layout::Physics>(&map.physics),
        format_1_bytes::<layout::ShipRules>(&map.ship),
        format_1_bytes::<layout::RaceRules>(&map.race),
        format_1_bytes::<layout::RespawnRules>(&map.respawn),
        format_1_bytes::<layout::Start>(&map.start),
        format_1_bytes::<Option<layout::Earth>>(&map.earth),
        format_1_bytes::<Option<layout::Bounds>>(&map.bounds),
        format_1_bytes::<Vec<layout::Body>>(&map.bodies),
    ]
    .concat()
}

impl Rookie {
    pub(super) fn new(course: Arc<Course>, name: &str) -> Self {
        let seed = Digest::default().bytes(name.as_bytes()).bytes(&seed_bytes(course.map()));
        Self { course, seed, pressed: Input::COAST, intended: Input::COAST }
    }

    fn decide(&self, tick: Tick, ship: &Ship) -> Input {
        let mut random = Random::new(self.seed.word(tick.0.into()).finish());
        let [ahead, right, hard_right, _, back, _, hard_left, left] =
            compass(self.course.homeward(ship.position));
        let thrusts = [ahead, left, right, hard_left, hard_right, back, Input::COAST];

        let error = Vec2::from_angle(random.between(0.0, TAU)) * random.between(0.0, MISJUDGEMENT);
        let imagined = Ship { position: ship.position + error, ..*ship };
        let best = self.best_of(&thrusts, tick, imagined);
        let wrong = random.chance(WRONG_KEY_CHANCE);
        let slip = if wrong { 1 + random.below(thrusts.len() - 1) } else { 0 };
        thrusts[(best + slip) % thrusts.len()]
    }

    /// The index of the thrust that does best if it is held throughout the look ahead.
    fn best_of(&self, thrusts: &[Input; 7], tick: Tick, ship: Ship) -> usize {
        let mut sky = Sky::at(&self.course, tick);
        let mut trials = [ship; 7];
        for _ in 0..LOOK_AHEAD {
            let flying =
                trials.iter_mut().zip(*thrusts).filter(|(trial, _)| trial.status == Status::Flying);
            InstructionSet::best().step(flying, &self.course, &sky);
            sky.advance(&self.course);
        }
        let merits = trials.map(|trial| self.merit(&trial, &sky));
        (1..merits.len())
            .fold(0, |best, each| if merits[each] > merits[best] { each } else { best })
    }

    /// An early arrival beats a late one, that beats progress, and a late crash beats an early one.
    fn merit(&self, ship: &Ship, sky: &Sky) -> (i8, f64) {
        match ship.status {
            Status::Home(at) => (1, -at.0),
            Status::Flying => {
                let closing = ship.velocity.dot(self.course.homeward(ship.position))
                    * ship.clock_rate(&self.course, sky);
                (0, closing * MOMENTUM - self.course.distance_left(ship.position))
            }
            Status::Wrecked { during, .. } => (-1, during.0.into()),
        }
    }
}

impl Pilot for Rookie {
    fn steer(&mut self, tick: Tick, ship: &Ship) -> Input {
        if tick.0.is_multiple_of(REACTION) {
            self.pressed = self.intended;
            if ship.status == Status::Flying {
                self.intended = self.decide(tick, ship);
            }
        }
        self.pressed
    }
}
