//! Many ships through one tick, eight at a time, with the bits that each would get alone.
//!
//! Lanes only fly ships through open space. One that may meet something in the tick is left as it was, and
//! then flown alone. So the rules of crashes, bounces and arrivals are written once, for one ship.

use std::array::from_fn;

use fearless_simd::{Simd, SimdMask};

use super::gravity::Field;
use super::input::Throttle;
use super::motion::{self, Burn, Motion};
use super::surroundings::{Neighbours, Place, Places};
use super::{Input, Ship, Sky, collision, fuel, obstacles};
use crate::lanes::{InstructionSet, LANES, Lanes, in_lanes};
use crate::map::Course;
use crate::real::{Mask, Real};
use crate::vector::{Vec2, Vector};

/// Fewer ships than this are quicker alone.
const FEWEST: usize = 3;

/// A ship that has taken its input, and has yet to move.
struct ReadyShip<'a> {
    ship: &'a mut Ship,
    throttle: Throttle,
}

/// Up to [`LANES`] ships that fly together.
struct LaneGroup<'a, 'b> {
    members: &'b mut [ReadyShip<'a>],
    /// Which of the `members` is in each lane.
    order: &'b [SortKey],
    places: Places<'b>,
}

/// A member's x in whole px, and then its index. As one number, it sorts several times as fast.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SortKey(i64);

impl SortKey {
    fn new(index: usize, ship: &Ship) -> Self {
        Self(i64::from(ship.position.x as i32) << 32 | index as i64)
    }

    fn index(self) -> usize {
        self.0 as u32 as usize
    }
}

impl Ship {
    /// Does as [`Ship::step`] for each ship and its input, to the bit, but two to four times as fast.
    pub fn step_all(ships: &mut [Self], inputs: &[Input], course: &Course, sky: &Sky) {
        assert_eq!(ships.len(), inputs.len(), "each ship takes one input");
        InstructionSet::best().step(ships.iter_mut().zip(inputs.iter().copied()), course, sky);
    }
}

impl InstructionSet {
    /// Does as [`Ship::step_all`], wherever the ships are kept.
    pub fn step<'a>(
        self,
        ships: impl IntoIterator<Item = (&'a mut Ship, Input)>,
        course: &Course,
        sky: &Sky,
    ) {
        let ships = ships.into_iter();
        let room = ships.size_hint().0;
        let (mut members, mut order) = (Vec::with_capacity(room), Vec::with_capacity(room));
        for (ship, input) in ships {
            if let Some(throttle) = ship.take_input(input, course, sky) {
                order.push(SortKey::new(members.len(), ship));
                members.push(ReadyShip { ship, throttle });
            }
        }
        // A group does all the work that any of its lanes needs, so neighbours go together.
        if order.len() > LANES {
            order.sort_unstable();
        }
        for order in order.chunks(LANES) {
            self.fly(LaneGroup { members: &mut members, order, places: Places::one(course, sky) });
        }
    }

    /// Does as [`Ship::step`] for each of `flights`, to the bit. Ships fly side by side if their courses
    /// differ from the first one's only in their masses, as those of different seeds do.
    pub fn step_apart<'a>(
        self,
        flights: impl IntoIterator<Item = (&'a mut Ship, Input, &'a Course, &'a Sky)>,
    ) {
        let (mut members, mut places) = (Vec::with_capacity(LANES), Vec::with_capacity(LANES));
        for (ship, input, course, sky) in flights {
            let Some(throttle) = ship.take_input(input, course, sky) else { continue };
            if places.first().is_none_or(|first: &Place| course.has_rules_of(first.course)) {
                members.push(ReadyShip { ship, throttle });
                places.push(Place { course, sky });
            } else {
                ship.fly(throttle, course, sky);
            }
        }
        let in_turn: [_; LANES] = from_fn(|lane| SortKey(lane as i64));
        for (members, places) in members.chunks_mut(LANES).zip(places.chunks(LANES)) {
            let (order, last) = (&in_turn[..members.len()], places.len() - 1);
            let places = Places::Apart(&from_fn(|lane| places[lane.min(last)]));
            self.fly(LaneGroup { members, order, places });
        }
    }

    fn fly(self, mut group: LaneGroup<'_, '_>) {
        let flown = match group.order.len() {
            ..FEWEST => 0,
            _ => in_lanes!(self, simd => fly_together(simd, &mut group), else 0),
        };
        for (lane, key) in group.order.iter().enumerate() {
            if flown & (1 << lane) == 0 {
                let ReadyShip { ship, throttle } = &mut group.members[key.index()];
                let Place { course, sky } = group.places.of(lane);
                ship.fly(*throttle, course, sky);
            }
        }
    }
}

/// Flies those of `group` that meet nothing in this tick, and gives a bit for each of them.
#[inline(always)]
fn fly_together<S: Simd>(simd: S, group: &mut LaneGroup<'_, '_>) -> u64 {
    // Spare lanes repeat the last member, so that they ask for no work of their own.
    let last = group.order.len() - 1;
    let all = &from_fn(|lane| &group.members[group.order[lane.min(last)].index()]);
    let start = Motion {
        position: gather_vectors(simd, all, |member| member.ship.position),
        velocity: gather_vectors(simd, all, |member| member.ship.velocity),
        fuel: gather(simd, all, |member| member.ship.fuel),
        aged: Lanes::new(simd, [0.0; LANES]),
    };
    let thrust = Throttle(gather_vectors(simd, all, |member| member.throttle.0)).thrust();
    let (end, is_clear) = through_open_space(start, thrust, group.places);
    let flown = is_clear.to_bitmask();
    for (lane, key) in group.order.iter().enumerate().take(LANES) {
        if flown & (1 << lane) != 0 {
            group.members[key.index()].ship.take_on(end.lane(lane));
        }
    }
    flown
}

/// The tick that [`Ship::fly`] gives to ships that meet nothing, and the lanes of which that is certain.
#[inline(always)]
fn through_open_space<R: Real>(
    start: Motion<R>,
    thrust: Vector<R>,
    places: Places<'_>,
) -> (Motion<R>, R::Mask) {
    let mut near = Neighbours::new();
    let field = Field::around(start.position, start.velocity, places, &mut near);
    let course = field.course;
    let (mut now, mut step) = (start, start.aged.like(0.0));
    let mut pull = field.pull(now.position, now.velocity, step);
    let mut is_clear = !collision::may_be_captive(&field, now.position, pull);
    let burn = Burn::new(&course.map().ship, thrust, now.fuel, pull.clock_rate);
    let steps = motion::steps(pull);
    loop {
        let is_moving = step.is_below(steps);
        let shares = motion::shares(step, steps);
        let end = motion::advance(now, pull, burn, &field, shares);
        let way = (now.position, end.position);
        let may_meet =
            collision::may_touch(&field, way, shares) | obstacles::may_touch_terrain(course, way);
        is_clear = is_clear & !(is_moving & (may_meet | !end.is_finite()));
        (now, step) = (Motion::select(is_moving, end, now), step + 1.0);
        if !(is_clear & step.is_below(steps)).any() {
            return (fuel::topped_up(now, &field), is_clear);
        }
        pull = field.pull(now.position, now.velocity, shares.1);
    }
}

/// A number from each member.
#[inline(always)]
fn gather<S: Simd>(
    simd: S,
    all: &[&ReadyShip<'_>; LANES],
    of: impl Fn(&ReadyShip<'_>) -> f64,
) -> Lanes<S> {
    Lanes::new(simd, from_fn(|lane| of(all[lane])))
}

#[inline(always)]
fn gather_vectors<S: Simd>(
    simd: S,
    all: &[&ReadyShip<'_>; LANES],
    of: impl Fn(&ReadyShip<'_>) -> Vec2,
) -> Vector<Lanes<S>> {
    Vector { x: gather(simd, all, |each| of(each).x), y: gather(simd, all, |each| of(each).y) }
}
