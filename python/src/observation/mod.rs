//! What a ship sees, as numbers of about unit size. `docs/python.md` gives the layout, on which
//! trained policies depend. It uses nothing that the bot protocol doesn't tell.

mod around;
mod bodies;
mod fight;

use std::f64::consts::TAU;
use std::sync::LazyLock;

use latehome_shared::flight::{Ship, ShipId, Sky, Status};
use latehome_shared::map::Course;
use latehome_shared::race::Race;
use latehome_shared::vector::{Vec2, greater};

pub(crate) use around::{Around, Motion, SeenFlag, SeenShot, SeenSide};
pub(crate) use bodies::Bodies;

/// No number in an observation is larger than this.
pub(crate) const LIMIT: f32 = 10.0;

/// How far a ship sees, in px. It is also the unit of an offset.
const SIGHT: f64 = 1000.0;
/// The gap at which a thing's nearness is a half, and the unit of a radius, in px.
const CLOSE: f64 = 100.0;
/// The unit of the distance to Earth, in px.
const FAR: f64 = 10_000.0;

const OWN: usize = 9;
const RAYS: usize = 16;
const RACE: usize = OWN + RAYS + bodies::SIZE;

/// The unit vector of each ray, from +x towards +y.
static WAYS: LazyLock<[Vec2; RAYS]> =
    LazyLock::new(|| std::array::from_fn(|ray| Vec2::from_angle(ray as f64 * TAU / RAYS as f64)));
/// For each axis, how far each ray goes for a px along that axis, as a share of [`SIGHT`].
static SLOPES: LazyLock<[[f32; RAYS]; 2]> = LazyLock::new(|| {
    let slope = |part: f64| (1.0 / (part * SIGHT)).clamp(-1e9, 1e9) as f32;
    [WAYS.map(|way| slope(way.x)), WAYS.map(|way| slope(way.y))]
});

/// The numbers in an observation.
pub(crate) fn size(is_fight: bool) -> usize {
    if is_fight { RACE + fight::SIZE } else { RACE }
}

/// One moment of a race, with what all of its ships' observations share worked out once.
pub(crate) struct Moment<'a> {
    course: &'a Course,
    sky: &'a Sky,
    ships: &'a [Ship],
    bodies: &'a Bodies,
    around: Around,
}

impl<'a> Moment<'a> {
    /// `race` as it stands. `bodies` are those of its course.
    pub(crate) fn of(race: &'a Race, bodies: &'a Bodies) -> Self {
        Self::new(race.course(), bodies, race.sky(), race.ships(), Around::of(race))
    }

    pub(crate) fn new(
        course: &'a Course,
        bodies: &'a Bodies,
        sky: &'a Sky,
        ships: &'a [Ship],
        around: Around,
    ) -> Self {
        Self { course, sky, ships, bodies, around }
    }

    /// Writes what ship `id` sees into `out`, which holds zeros. A ship that is `waiting`
    /// to start isn't flying.
    pub(crate) fn observe(&self, id: ShipId, waiting: bool, out: &mut [f32]) {
        let ship = &self.ships[id.index()];
        let (own, rest) = out.split_at_mut(OWN);
        let (rays, rest) = rest.split_at_mut(RAYS);
        let (bodies, fight) = rest.split_at_mut(bodies::SIZE);
        write(own, self.own(ship, waiting));
        self.cast_rays(ship.position, rays);
        self.bodies.seen_by(ship, self.sky, bodies);
        if !fight.is_empty() {
            self.look_at_fight(id, fight);
        }
    }

    fn own(&self, ship: &Ship, waiting: bool) -> [f64; OWN] {
        let map = self.course.map();
        let (velocity, home) = (ship.velocity / map.physics.c, self.course.homeward(ship.position));
        [
            velocity.x,
            velocity.y,
            ship.fuel / greater(map.ship.tank, f64::MIN_POSITIVE),
            f64::from(ship.status == Status::Flying && !waiting),
            home.x,
            home.y,
            self.course.distance_left(ship.position) / FAR,
            f64::from(self.sky.tick().0)
                / f64::from(self.around.deadline.map_or(map.race.time_limit, |tick| tick.0)),
            f64::from(ship.boost_wait) / f64::from(map.ship.boost_cooldown.max(1)),
        ]
    }

    /// For each ray, 1 if it meets the map's edge, terrain or a structure at once, and 0 if not within sight.
    fn cast_rays(&self, from: Vec2, out: &mut [f32]) {
        if let Some(bounds) = self.course.map().bounds {
            let (min, max) = (bounds.min - from, bounds.max - from);
            let [left, top, right, bottom] = [min.x, min.y, max.x, max.y].map(|gap| gap as f32);
            let [across, down] = &*SLOPES;
            for (out, (across, down)) in out.iter_mut().zip(across.iter().zip(down)) {
                let further = |a: f32, b: f32| if a > b { a } else { b };
                let reaches =
                    [further(left * across, right * across), further(top * down, bottom * down)];
                *out = further(1.0 - reaches[0], 1.0 - reaches[1]).clamp(0.0, 1.0);
            }
        }
        if let Some(ground) = self.course.ground() {
            for (out, &way) in out.iter_mut().zip(&*WAYS) {
                let reach = ground.outline().entry(from, from + way * SIGHT).unwrap_or(1.0);
                *out = out.max(1.0 - reach as f32);
            }
        }
        for ends in &self.around.edges {
            let [a, b] = ends.map(|end| (end - from) / SIGHT);
            for (out, &way) in out.iter_mut().zip(&*WAYS) {
                let (side_a, side_b) = (way.cross(a), way.cross(b));
                if (side_a > 0.0) != (side_b > 0.0) {
                    let reach = a.cross(b) / (side_b - side_a);
                    *out = if reach >= 0.0 { out.max(1.0 - reach as f32) } else { *out };
                }
            }
        }
    }
}

/// Puts `numbers` at the start of `out`.
fn write<const N: usize>(out: &mut [f32], numbers: [f64; N]) {
    out[..N].copy_from_slice(&numbers.map(|number| (number as f32).clamp(-LIMIT, LIMIT)));
}

/// The indices of the `N` least of `distances` that are below `limit`, nearest first.
fn nearest<const N: usize>(
    distances: impl Iterator<Item = f64>,
    limit: f64,
) -> impl Iterator<Item = usize> {
    // The bits of positive floats sort as the floats do, and whole numbers sort with no branches.
    let key = |distance: f64| u64::from((greater(distance, 0.0) as f32).to_bits()) << 32;
    let mut best = [u64::MAX; N];
    for (index, distance) in (0..).zip(distances) {
        let mut carried = key(distance) | index;
        for kept in &mut best {
            (*kept, carried) = (carried.min(*kept), carried.max(*kept));
        }
    }
    best.into_iter().take_while(move |&kept| kept < key(limit)).map(|kept| kept as u32 as usize)
}
