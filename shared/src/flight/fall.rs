//! Small things that fall as coasting ships do, and that only a black hole stops.

use fearless_simd::{Simd, SimdMask};

use super::gravity::Field;
use super::motion::{self, Burn, Motion};
use super::surroundings::{Neighbours, Places};
use super::{Sky, collision};
use crate::lanes::{InstructionSet, LANES, Lanes, in_lanes};
use crate::map::{BodyKind, Course, Landmark};
use crate::real::{Mask, Real};
use crate::vector::{Vec2, Vector};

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
    /// The fall from a position and a proper velocity, through the tick that `sky` shows. It is `None` where
    /// a hole would capture a ship.
    pub(crate) fn from(
        [position, velocity]: [Vec2; 2],
        course: &Course,
        sky: &Sky,
    ) -> Option<Self> {
        let (end, is_captured) = fall(position, velocity, course, sky);
        (!is_captured).then(|| Self::to(end))
    }

    /// The same for each of `starts`, to the bit, but eight at a time where the processor can.
    pub(crate) fn from_each(starts: &[[Vec2; 2]], course: &Course, sky: &Sky) -> Vec<Option<Self>> {
        in_lanes!(
            InstructionSet::best(),
            simd => Self::side_by_side(simd, starts, course, sky),
            else starts.iter().map(|&start| Self::from(start, course, sky)).collect()
        )
    }

    #[inline(always)]
    fn side_by_side<S: Simd>(
        simd: S,
        starts: &[[Vec2; 2]],
        course: &Course,
        sky: &Sky,
    ) -> Vec<Option<Self>> {
        let mut falls = Vec::with_capacity(starts.len());
        for group in starts.chunks(LANES) {
            // Spare lanes repeat the last, so that they ask for no work of their own.
            let all: [_; LANES] = std::array::from_fn(|lane| group[lane.min(group.len() - 1)]);
            let [x, y, u, v] = [
                all.map(|it| it[0].x),
                all.map(|it| it[0].y),
                all.map(|it| it[1].x),
                all.map(|it| it[1].y),
            ];
            let position = Vector { x: Lanes::new(simd, x), y: Lanes::new(simd, y) };
            let velocity = Vector { x: Lanes::new(simd, u), y: Lanes::new(simd, v) };
            let (end, is_captured) = fall(position, velocity, course, sky);
            let captured = is_captured.to_bitmask();
            for lane in 0..group.len() {
                falls.push((captured & (1 << lane) == 0).then_some(Self::to(end.lane(lane))));
            }
        }
        falls
    }

    fn to(Motion { position, velocity, aged, .. }: Motion) -> Self {
        Self { position, velocity, aged }
    }
}

/// The end of the fall, and the lanes in which it is captured.
#[inline(always)]
fn fall<R: Real>(
    position: Vector<R>,
    velocity: Vector<R>,
    course: &Course,
    sky: &Sky,
) -> (Motion<R>, R::Mask) {
    let (mut near, zero) = (Neighbours::new(), position.x.like(0.0));
    let field = Field::around(position, velocity, Places::one(course, sky), &mut near);
    let (mut now, mut step) = (Motion { position, velocity, fuel: zero, aged: zero }, zero);
    let mut pull = field.pull(position, velocity, step);
    let mut is_captured = collision::may_be_captive(&field, position, pull);
    let steps = motion::steps(pull);
    loop {
        let shares = motion::shares(step, steps);
        let end = motion::advance(now, pull, Burn::none(zero), &field, shares);
        (now, step) = (Motion::select(step.is_below(steps), end, now), step + 1.0);
        if !(step.is_below(steps) & !is_captured).any() {
            break;
        }
        pull = field.pull(now.position, now.velocity, shares.1);
    }
    for body in field.near {
        let ((from, to), reach) = (body.ends(), body.radius + course.standard_radius());
        let enters = body.is_near & collision::may_enter(position - from, now.position - to, reach);
        if enters.any() {
            is_captured = is_captured | (enters & is_hole(body.index, course));
        }
    }
    (now, is_captured)
}

/// The lanes in which the course's mass number `index` is a black hole.
#[inline(always)]
fn is_hole<R: Real>(mut index: R, course: &Course) -> R::Mask {
    for lane in index.lanes_mut() {
        let landmark = course.masses()[*lane as usize].landmark;
        *lane = (landmark == Landmark::Body(BodyKind::BlackHole)).into();
    }
    index.is_above(0.0)
}
