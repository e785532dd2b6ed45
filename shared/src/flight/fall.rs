//! Something small that falls as a coasting ship does, and that only a black hole stops.

use super::gravity::Field;
use super::motion::{self, Burn, Motion};
use super::{Sky, collision};
use crate::map::{BodyKind, Course, Landmark};
use crate::vector::Vec2;

/// The end of one tick's free fall.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fall {
    pub(crate) position: Vec2,
    /// Proper velocity.
    pub(crate) velocity: Vec2,
    /// How much of a tick has passed on its own clock.
    pub(crate) aged: f64,
}

impl Fall {
    /// Through the tick that `sky` shows. It is `None` where a hole would capture a ship.
    pub(crate) fn from(position: Vec2, velocity: Vec2, course: &Course, sky: &Sky) -> Option<Self> {
        const HOLE: Landmark = Landmark::Body(BodyKind::BlackHole);
        let field = Field::around(position, velocity, course, sky);
        let mut pull = field.pull(position, velocity, 0.0);
        if collision::captor(&field, position, pull) == Some(HOLE) {
            return None;
        }
        let (mut now, steps) =
            (Motion { position, velocity, fuel: 0.0, aged: 0.0 }, motion::steps(pull) as u32);
        for step in 0..steps {
            let [from, to] = [step, step + 1].map(|step| f64::from(step) / f64::from(steps));
            if step > 0 {
                pull = field.pull(now.position, now.velocity, from);
            }
            now = motion::advance(now, pull, Burn::NONE, &field, (from, to));
        }
        let is_captured =
            field.near().filter(|(_, mass)| mass.landmark == HOLE).any(|(index, hole)| {
                let before = position - sky.position(index, 0.0);
                let after = now.position - sky.position(index, 1.0);
                collision::entry(before, after, hole.radius + course.standard_radius()).is_some()
            });
        (!is_captured).then_some(Self {
            position: now.position,
            velocity: now.velocity,
            aged: now.aged,
        })
    }
}
