//! What makes a map flyable. The ranges sit far outside real use: they are here so that no
//! arithmetic overflows and no race runs for ever.

use std::fmt;
use std::ops::RangeInclusive;

use super::{Body, BodyKind, Course, FORMAT, Landmark, Map, SEED_LIMIT, Team};
use crate::limits;
use crate::terrain::{FURTHEST, MOST_TERRAINS, MOST_TRIANGLES, Terrain, TooCostly};
use crate::time::{EarthTime, TICKS_PER_SECOND};
use crate::vector::Vec2;

const MOST_BODIES: usize = 2000;
const MOST_BENDS: usize = 200;
const MOST_SPAWNS: usize = 64;
const LONGEST_NAME: usize = 80;
const LONGEST_WAIT: f64 = (3600 * TICKS_PER_SECOND) as f64;

type Range = RangeInclusive<f64>;
const ANY: Range = -1e12..=1e12;
const AMOUNT: Range = 0.0..=1e12;
const POSITIVE: Range = 1e-6..=1e12;
const SHARE: Range = 0.0..=1.0;

/// What is wrong with a map, and under which key.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("`{key}` {problem}")]
pub struct MapError {
    /// Where the fault is.
    pub key: MapKey,
    /// If the key holds a list and one item of it is at fault, which, counting from 0.
    pub index: Option<usize>,
    /// The rest of a sentence that starts with the key.
    pub problem: String,
}

impl From<TooCostly> for MapError {
    fn from(TooCostly: TooCostly) -> Self {
        let problem = format!(
            "would take too much memory: use fewer scattered pieces, a greater `softening` or a \
             `density` of 0; {}",
            limits::ADVICE
        );
        Self { key: key("terrain"), index: None, problem }
    }
}

/// A place in a map file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MapKey {
    /// The list of tables that holds the key, if one does, and which table, counting from 0.
    pub item: Option<(&'static str, usize)>,
    /// The dotted path from that table, or from the top of the file.
    pub path: &'static str,
}

impl fmt::Display for MapKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((list, _)) = self.item {
            write!(f, "{list}.")?;
        }
        f.write_str(self.path)
    }
}

impl MapKey {
    pub(crate) fn refuse(self, problem: impl Into<String>) -> Result<(), MapError> {
        Err(MapError { key: self, index: None, problem: problem.into() })
    }

    /// A fault in item number `index` of the key's list.
    pub(crate) fn at(self, index: usize, problem: String) -> MapError {
        MapError { key: self, index: Some(index), problem }
    }

    pub(crate) fn within(self, range: Range, value: f64) -> Result<(), MapError> {
        let (low, high) = (*range.start(), *range.end());
        match value {
            _ if range.contains(&value) => Ok(()),
            _ if value.is_nan() => self.refuse("must be a number, not NaN"),
            ..0.0 if low >= 0.0 => self.refuse(format!("can't be negative, but is {value:?}")),
            _ if value < low => self.refuse(format!("must be at least {low:?}, but is {value:?}")),
            _ => self.refuse(format!("must be at most {high:?}, but is {value:?}")),
        }
    }

    pub(crate) fn vector(self, value: Vec2) -> Result<(), MapError> {
        self.within(ANY, value.x)?;
        self.within(ANY, value.y)
    }
}

fn key(path: &'static str) -> MapKey {
    MapKey { item: None, path }
}

/// Checks each value on its own.
pub(super) fn values(map: &Map) -> Result<(), MapError> {
    if map.format != FORMAT {
        return key("format").refuse(format!("must be {FORMAT}, but is {}", map.format));
    }
    if map.name.trim().is_empty() || map.name.chars().count() > LONGEST_NAME {
        return key("name").refuse(format!("must have 1 to {LONGEST_NAME} characters"));
    }
    if map.name.chars().any(char::is_control) {
        return key("name").refuse("must be one line, without control characters");
    }
    if map.seed.is_some_and(|seed| seed >= SEED_LIMIT) {
        return key("seed").refuse("must be below 2^53");
    }
    rules(map)?;
    options(map)?;
    terrain(&map.terrain)?;
    super::structure::check_totals(&map.structures)?;
    key("start.position").vector(map.start.position)?;
    key("start.velocity").vector(map.start.velocity)?;
    if let Some(earth) = map.earth {
        key("earth.position").vector(earth.position)?;
        key("earth.radius").within(POSITIVE, earth.radius)?;
        key("earth.mass").within(AMOUNT, earth.mass)?;
    }
    route(map)?;
    arena(map)?;
    if let Some(bounds) = map.bounds {
        key("bounds.min").vector(bounds.min)?;
        key("bounds.max").vector(bounds.max)?;
        key("bounds.restitution").within(SHARE, bounds.restitution)?;
        key("bounds.friction").within(AMOUNT, bounds.friction)?;
        if bounds.min.x >= bounds.max.x || bounds.min.y >= bounds.max.y {
            return key("bounds.max").refuse("must be greater than `bounds.min` in both x and y");
        }
    }
    if map.bodies.len() > MOST_BODIES {
        return key("body").refuse(format!("may appear {MOST_BODIES} times at most"));
    }
    map.bodies.iter().enumerate().try_for_each(|(index, each)| body(index, each, map.physics.c))
}

fn route(map: &Map) -> Result<(), MapError> {
    let key = key("route");
    if map.route.len() > MOST_BENDS {
        return key.refuse(format!("may have {MOST_BENDS} points at most"));
    }
    let mut before = map.start.position;
    for (number, &point) in (1..).zip(&map.route) {
        key.vector(point)?;
        let Some(earth) = map.earth else { return key.refuse("needs an [earth] to lead to") };
        if (point - earth.position).length() <= earth.radius {
            return key
                .refuse(format!("must stop short of Earth, but point {number} is inside it"));
        }
        if point == std::mem::replace(&mut before, point) {
            return key.refuse(format!("must move on, but point {number} is where it already was"));
        }
    }
    Ok(())
}

fn arena(map: &Map) -> Result<(), MapError> {
    let Some(arena) = &map.arena else { return Ok(()) };
    let (bases, spawns, flag) = (key("arena.bases"), key("arena.spawns"), arena.flag);
    if map.earth.is_some() {
        return key("earth").refuse("must be left out of a map that has an [arena]");
    }
    if map.bounds.is_none() {
        return key("arena").refuse("needs [bounds] to keep the fight in");
    }
    let &[first, second] = &arena.bases[..] else {
        return bases.refuse(format!("must have two points, but has {}", arena.bases.len()));
    };
    if arena.spawns.len() > MOST_SPAWNS {
        return spawns.refuse(format!("may have {MOST_SPAWNS} points at most"));
    }
    arena.bases.iter().try_for_each(|&base| bases.vector(base))?;
    arena.spawns.iter().try_for_each(|&spawn| spawns.vector(spawn))?;
    key("arena.flag.mass").within(POSITIVE, flag.mass)?;
    key("arena.flag.tether").within(1.0..=1e6, flag.tether)?;
    key("arena.flag.reach").within(0.0..=flag.tether, flag.reach)?;
    key("arena.flag.goal").within(POSITIVE, flag.goal)?;
    key("arena.flag.wait").within(1.0..=LONGEST_WAIT, flag.wait.into())?;
    if (first - second).length() <= flag.goal {
        return bases.refuse(format!("must be over {} px apart, which is `flag.goal`", flag.goal));
    }
    match Team::ALL.into_iter().find(|&team| arena.spawns_of(team).next().is_none()) {
        Some(team) => spawns.refuse(format!("needs a point on base {}'s side", team.index() + 1)),
        None => Ok(()),
    }
}

fn rules(Map { physics, ship, race, respawn, .. }: &Map) -> Result<(), MapError> {
    [
        ("physics.c", 1e-3..=1e9, physics.c),
        ("physics.influence", 0.0..=f64::INFINITY, physics.influence),
        ("physics.fade", SHARE, physics.fade),
        ("physics.floor", 1e-9..=1.0, physics.floor),
        ("physics.wake", SHARE, physics.wake),
        ("ship.radius", 1e-3..=1e6, ship.radius),
        ("ship.dry_mass", POSITIVE, ship.dry_mass),
        ("ship.tank", AMOUNT, ship.tank),
        ("ship.exhaust_speed", POSITIVE, ship.exhaust_speed),
        ("ship.burn_rate", AMOUNT, ship.burn_rate),
        ("ship.trickle", AMOUNT, ship.trickle),
        ("ship.reserve", AMOUNT, ship.reserve),
        ("ship.star_refuel", AMOUNT, ship.star_refuel),
        ("ship.star_reach", AMOUNT, ship.star_reach),
        ("ship.boost", AMOUNT, ship.boost),
        ("race.time_limit", 1.0..=LONGEST_WAIT, race.time_limit.into()),
        ("race.cutoff", 0.0..=10.0, race.cutoff),
        ("respawn.delay", 1.0..=LONGEST_WAIT, respawn.delay.into()),
        ("respawn.setback", AMOUNT, respawn.setback),
        ("respawn.clearance", AMOUNT, respawn.clearance),
        ("respawn.speed_kept", SHARE, respawn.speed_kept),
        ("respawn.least_speed", AMOUNT, respawn.least_speed),
    ]
    .into_iter()
    .try_for_each(|(path, range, value)| key(path).within(range, value))
}

fn options(Map { surfaces, contact, weapons, .. }: &Map) -> Result<(), MapError> {
    let rules = [
        ("surfaces.restitution", SHARE, surfaces.restitution),
        ("contact.restitution", SHARE, contact.restitution),
        ("contact.turning", SHARE, contact.turning),
        ("contact.spacing", 2.0..=100.0, contact.spacing),
        ("contact.safe_blow", AMOUNT, contact.safe_blow),
        ("contact.damage", AMOUNT, contact.damage),
        ("weapons.repair", SHARE, weapons.repair),
    ];
    rules.into_iter().try_for_each(|(path, range, value)| key(path).within(range, value))?;
    for (key, gun) in [(key("weapons.beam"), weapons.beam), (key("weapons.driver"), weapons.driver)]
    {
        let amounts = [gun.fuel, gun.speed, gun.recoil, gun.shove, gun.damage];
        amounts.into_iter().try_for_each(|amount| key.within(0.0..=1e6, amount))?;
        key.within(1.0..=500.0, gun.reload.into())?;
        key.within(1.0..=500.0, gun.life.into())?;
        key.within(-1.0..=1.0, gun.offset)?;
    }
    Ok(())
}

fn terrain(terrains: &[Terrain]) -> Result<(), MapError> {
    if terrains.len() > MOST_TERRAINS {
        return key("terrain").refuse(format!("may appear {MOST_TERRAINS} times at most"));
    }
    if terrains.iter().map(|terrain| terrain.triangles.len()).sum::<usize>() > MOST_TRIANGLES {
        return key("terrain")
            .refuse(format!("has over {MOST_TRIANGLES} triangles in all: simplify its paths"));
    }
    terrains.iter().enumerate().try_for_each(|(index, terrain)| {
        let key = |path| MapKey { item: Some(("terrain", index)), path };
        key("density").within(0.0..=1e3, terrain.density)?;
        key("softening").within(1.0..=1e4, terrain.softening)?;
        let corners = terrain.triangles.iter().flat_map(|triangle| triangle.corners());
        let mut coordinates = corners.flat_map(|corner| [corner.x, corner.y]);
        coordinates.try_for_each(|px| key("triangles").within(-FURTHEST..=FURTHEST, px))
    })
}

fn body(index: usize, body: &Body, c: f64) -> Result<(), MapError> {
    let key = |path| MapKey { item: Some(("body", index)), path };
    key("position").vector(body.position)?;
    key("mass").within(AMOUNT, body.mass)?;
    match (body.kind, body.radius) {
        (BodyKind::BlackHole, None) => Ok(()),
        (BodyKind::BlackHole, Some(_)) => {
            key("radius").refuse("must be left out of a black hole, whose mass sets its horizon")
        }
        (_, None) => key("radius").refuse("is missing: planets and stars need one"),
        (_, Some(radius)) => key("radius").within(POSITIVE, radius),
    }?;
    key("spin").within(-1.0..=1.0, body.spin)?;
    if body.spin != 0.0 && body.kind != BodyKind::BlackHole {
        return key("spin").refuse("must be left out of a planet or star: only black holes spin");
    }
    let Some(orbit) = body.orbit else { return Ok(()) };
    key("orbit.radius").within(AMOUNT, orbit.radius)?;
    key("orbit.phase").within(ANY, orbit.phase)?;
    key("orbit.period").within(ANY, orbit.period)?;
    if orbit.period.abs() < 1.0 {
        return key("orbit.period").refuse("must be at least 1 tick, or at most -1 to reverse");
    }
    if orbit.speed() >= c {
        let speed = orbit.speed();
        return key("orbit.period")
            .refuse(format!("is too short: {speed:.1} px a tick would outrun light, at {c}"));
    }
    Ok(())
}

/// Checks that ships start in the clear, and can reach an arena's bases.
pub(super) fn start(course: &Course) -> Result<(), MapError> {
    let map = course.map();
    if let Some(arena) = &map.arena {
        for (path, points) in [("arena.bases", &arena.bases), ("arena.spawns", &arena.spawns)] {
            for (number, &point) in (1..).zip(points) {
                room_at(point, course).or_else(|why| {
                    key(path).refuse(format!("has a point, number {number}, that {why}"))
                })?;
            }
        }
    }
    room_at(map.start.position, course).or_else(|why| key("start.position").refuse(why))
}

/// Whether a ship fits at `point`, or else the rest of a sentence that says why not.
fn room_at(point: Vec2, course: &Course) -> Result<(), String> {
    let (map, radius) = (course.map(), course.map().ship.radius);
    if map.bounds.is_some_and(|bounds| !bounds.contains(point)) {
        return Err("is outside `bounds`".to_owned());
    }
    let mut triangles = map.terrain.iter().flat_map(|terrain| terrain.triangles.iter());
    if triangles.any(|triangle| triangle.contains(point))
        || course.ground().is_some_and(|ground| ground.outline().clearance(point, radius) < radius)
    {
        return Err("is inside terrain, or too near it for a ship to fit".to_owned());
    }
    for (index, mass) in course.masses().iter().enumerate() {
        let distance = (point - mass.position(EarthTime(0.0))).length();
        let needed = mass.radius + radius;
        if distance <= needed {
            let what = match mass.landmark {
                Landmark::Earth => "Earth".to_owned(),
                Landmark::Body(_) => format!("body number {}", index + 1),
            };
            return Err(format!(
                "is inside {what}: it is {distance:.1} px from the centre, and needs over {needed:.1}"
            ));
        }
    }
    Ok(())
}

/// Checks that there is somewhere to race to, or to fight in.
pub(super) fn goal(map: &Map) -> Result<(), MapError> {
    if map.arena.is_some() {
        return Ok(());
    }
    let Some(earth) = map.earth else {
        return key("earth").refuse("is missing: a race needs an [earth] to fly to");
    };
    let Some(bounds) = map.bounds else { return Ok(()) };
    let nearest = Vec2 {
        x: earth.position.x.clamp(bounds.min.x, bounds.max.x),
        y: earth.position.y.clamp(bounds.min.y, bounds.max.y),
    };
    if (earth.position - nearest).length() >= earth.radius + map.ship.radius {
        return key("earth.position").refuse("is out of reach, beyond `bounds`");
    }
    Ok(())
}
