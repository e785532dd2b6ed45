//! Many ships through one tick, eight at a time, with the bits that each would get alone.
//!
//! Lanes only fly ships through open space. One that may meet something in the tick is left as it was, and
//! then flown alone. So the rules of crashes, bounces and arrivals are written once, for one ship.

use std::array::from_fn;

use fearless_simd::{Level, Simd, SimdMask};

use super::gravity::Field;
use super::input::Throttle;
use super::lanes::{LANES, Lanes};
use super::motion::{self, Burn, Motion};
use super::{Input, Ship, Sky, collision, fuel, obstacles};
use crate::map::Course;
use crate::real::{Mask, Real};
use crate::vector::{Vec2, Vector};

/// Fewer ships than this are quicker alone.
const FEWEST: usize = 3;

/// A kind of vector instructions that this processor has.
#[derive(Clone, Copy, Debug)]
pub struct InstructionSet(Level);

/// A ship that has taken its input, and has yet to move.
struct ReadyShip<'a> {
    ship: &'a mut Ship,
    throttle: Throttle,
}

/// Up to [`LANES`] ships that fly together.
struct LaneGroup<'a, 'b> {
    members: &'b mut [ReadyShip<'a>],
    places: &'b [SortKey],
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
    /// The fastest instruction set on this processor, or plain code if none is of use.
    pub fn best() -> Self {
        Self(Level::new())
    }

    /// Each instruction set that flight can use here, with its name, for tests and benchmarks.
    pub fn all() -> Vec<(&'static str, Self)> {
        let levels: [(_, Option<Level>); _] = [
            #[cfg(target_arch = "x86_64")]
            ("AVX-512", Level::new().as_avx512().map(Level::Avx512)),
            #[cfg(target_arch = "x86_64")]
            ("AVX2", Level::new().as_avx2().map(Level::Avx2)),
            #[cfg(target_arch = "aarch64")]
            ("NEON", Level::new().as_neon().map(Level::Neon)),
        ];
        levels.into_iter().filter_map(|(name, level)| Some((name, Self(level?)))).collect()
    }

    /// Does as [`Ship::step_all`], wherever the ships are kept.
    pub fn step<'a>(
        self,
        ships: impl IntoIterator<Item = (&'a mut Ship, Input)>,
        course: &Course,
        sky: &Sky,
    ) {
        let ships = ships.into_iter();
        let room = ships.size_hint().0;
        let (mut members, mut places) = (Vec::with_capacity(room), Vec::with_capacity(room));
        for (ship, input) in ships {
            if let Some(throttle) = ship.take_input(input, course, sky) {
                places.push(SortKey::new(members.len(), ship));
                members.push(ReadyShip { ship, throttle });
            }
        }
        // A group does all the work that any of its lanes needs, so neighbours go together.
        if places.len() > LANES {
            places.sort_unstable();
        }
        for places in places.chunks(LANES) {
            self.fly(&mut LaneGroup { members: &mut members, places }, course, sky);
        }
    }

    fn fly(self, group: &mut LaneGroup<'_, '_>, course: &Course, sky: &Sky) {
        let flown = match self.0 {
            _ if group.places.len() < FEWEST => 0,
            #[cfg(target_arch = "x86_64")]
            Level::Avx512(simd) => fly_together(simd, group, course, sky),
            #[cfg(target_arch = "x86_64")]
            Level::Avx2(simd) => fly_together(simd, group, course, sky),
            #[cfg(target_arch = "aarch64")]
            Level::Neon(simd) => fly_together(simd, group, course, sky),
            _ => 0,
        };
        for (lane, place) in group.places.iter().enumerate() {
            if flown & (1 << lane) == 0 {
                let ReadyShip { ship, throttle } = &mut group.members[place.index()];
                ship.fly(*throttle, course, sky);
            }
        }
    }
}

/// Flies those of `group` that meet nothing in this tick, and gives a bit for each of them.
fn fly_together<S: Simd>(
    simd: S,
    group: &mut LaneGroup<'_, '_>,
    course: &Course,
    sky: &Sky,
) -> u64 {
    simd.vectorize(
        #[inline(always)]
        || {
            // Spare lanes repeat the last member, so that they ask for no work of their own.
            let last = group.places.len() - 1;
            let all = &from_fn(|lane| &group.members[group.places[lane.min(last)].index()]);
            let start = Motion {
                position: gather_vectors(simd, all, |member| member.ship.position),
                velocity: gather_vectors(simd, all, |member| member.ship.velocity),
                fuel: gather(simd, all, |member| member.ship.fuel),
                aged: Lanes::new(simd, [0.0; LANES]),
            };
            let thrust = Throttle(gather_vectors(simd, all, |member| member.throttle.0)).thrust();
            let (end, is_clear) = through_open_space(start, thrust, course, sky);
            let flown = is_clear.to_bitmask();
            for (lane, place) in group.places.iter().enumerate().take(LANES) {
                if flown & (1 << lane) != 0 {
                    group.members[place.index()].ship.take_on(end.lane(lane));
                }
            }
            flown
        },
    )
}

/// The tick that [`Ship::fly`] gives to ships that meet nothing, and the lanes of which that is certain.
#[inline(always)]
fn through_open_space<R: Real>(
    start: Motion<R>,
    thrust: Vector<R>,
    course: &Course,
    sky: &Sky,
) -> (Motion<R>, R::Mask) {
    let field = Field::around(start.position, start.velocity, course, sky);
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
