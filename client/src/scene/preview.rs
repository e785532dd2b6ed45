//! The path that a ship will coast along.

use latehome_shared::flight::{Input, Ship, ShipId, Shot, Sky, Status, Weapon};
use latehome_shared::map::{Bounds, Course};
use latehome_shared::structure::Structures;
use latehome_shared::time::{TICKS_PER_SECOND, Tick};
use latehome_shared::vector::Vec2;

/// How far ahead the path reaches, in ticks.
pub const PREVIEW_TICKS: u32 = 5 * TICKS_PER_SECOND;

/// How far the path reaches in a match, where nobody coasts for long, and how far a slug is followed
/// there.
const MATCH_TICKS: u32 = 2 * TICKS_PER_SECOND;
const SLUG_TICKS: usize = 55;

/// Where a ship goes if its pilot lets go.
#[derive(Clone, Debug)]
pub struct Preview {
    /// The ship's position at each tick.
    pub path: Vec<(Tick, Vec2)>,
    /// How the ship stands at the end of the path.
    pub end: Status,
    /// In a match, where a slug would go if it fired one now: a position for each tick.
    pub slug: Vec<Vec2>,
}

impl Preview {
    /// The path of `ship`, from how it is at the start of `sky`'s tick.
    pub fn of(mut ship: Ship, course: &Course, mut sky: Sky) -> Self {
        let (ticks, slug) = match course.arena() {
            Some(_) => (MATCH_TICKS, slug_path(ship, course, sky.clone())),
            None => (PREVIEW_TICKS, Vec::new()),
        };
        let mut path = Vec::with_capacity(ticks as usize);
        while ship.status == Status::Flying && path.len() < ticks as usize {
            ship.step(Input::COAST, course, &sky);
            sky.advance(course);
            path.push((sky.tick(), ship.position));
        }
        Self { path, end: ship.status, slug }
    }

    /// Cut short where it meets one of `structures`, since there is no telling where a ship goes then.
    pub(super) fn up_to(mut self, structures: &Structures) -> Self {
        let mut steps = self.path.windows(2);
        if let Some(last) = steps.position(|step| structures.are_between(step[0].1, step[1].1)) {
            self.path.truncate(last + 1);
            self.end = Status::Flying;
        }
        let last = self.slug.windows(2).position(|step| structures.are_between(step[0], step[1]));
        self.slug.truncate(last.map_or(usize::MAX, |last| last + 1));
        self
    }
}

fn slug_path(mut ship: Ship, course: &Course, mut sky: Sky) -> Vec<Vec2> {
    if let Some(body) = ship.body.as_mut().filter(|_| ship.status == Status::Flying) {
        body.fired = Some(Weapon::Driver);
    }
    let Some(mut slug) = Shot::from(ShipId(0), &ship, course, sky.tick()) else {
        return Vec::new();
    };
    let flight = std::iter::from_fn(|| {
        let flies_on = slug.step(course, &sky);
        sky.advance(course);
        let is_within = |walls: Bounds| {
            let at = slug.position;
            (walls.min.x..walls.max.x).contains(&at.x) && (walls.min.y..walls.max.y).contains(&at.y)
        };
        (flies_on && course.map().bounds.is_none_or(is_within)).then_some(slug.position)
    });
    flight.take(SLUG_TICKS).collect()
}
