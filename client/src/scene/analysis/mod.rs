//! Why a race went as it did: each ship's route, speed and flybys, worked out from the replay alone.

mod close_finish;
mod highlights;
mod moment;
mod words;

use std::sync::Arc;

use latehome_shared::flight::{Ship, ShipId, Sky, Status};
use latehome_shared::livery::Livery;
use latehome_shared::map::{BodyKind, Course, Landmark, Mass};
use latehome_shared::outcome::Outcome;
use latehome_shared::ranking::with_places;
use latehome_shared::replay::{Playback, Replay, VerifyError};
use latehome_shared::time::{EarthTime, Tick};
use latehome_shared::vector::Vec2;

pub use close_finish::CloseFinish;
pub use highlights::{Feat, Highlight, Highlights};
pub use moment::{Moment, MomentSearch};
pub use words::{homecoming, story};

use super::flyby;

/// About the most points that are kept of one route, however long the race.
const MOST_POINTS: u32 = 600;
/// A pass by a heavy hole begins this many M from it, if that is further than the usual range.
const HOLE_RANGE: f64 = 20.0;
/// A pass that changes the speed by less than this share of c is left out.
const LEAST_GAIN: f64 = 0.01;

/// A race, taken apart.
#[derive(Debug)]
pub struct Analysis {
    /// The course that the race was flown on.
    pub course: Arc<Course>,
    /// The ships, best first. There is at least one.
    pub journeys: Vec<Journey>,
}

/// One ship's race.
#[derive(Debug)]
pub struct Journey {
    /// The pilot's name.
    pub name: String,
    /// How the ship looked.
    pub livery: Livery,
    /// The ship's place, from 1. Equal outcomes share one.
    pub place: u32,
    /// How the ship's race ended.
    pub outcome: Outcome,
    /// The route, in stretches of unbroken flight. Each but the last ends in a wreck.
    pub stretches: Vec<Vec<Waypoint>>,
    /// Where the ship crashed.
    pub crashes: Vec<Waypoint>,
    /// The ship's flybys, in order.
    pub passes: Vec<Pass>,
}

/// A ship at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Waypoint {
    /// The moment, on Earth's clock.
    pub time: EarthTime,
    /// The ship's position on the course.
    pub position: Vec2,
    /// How far the ship had still to go, in px.
    pub left: f64,
    /// The ship's speed, as a share of c.
    pub speed: f64,
}

/// One close pass by a moving body or a black hole.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pass {
    /// An index into the course's masses.
    pub body: usize,
    /// Where the ship came closest.
    pub closest: Waypoint,
    /// The change of speed from going in to coming out, as a share of c. A crash has none.
    pub gain: Option<f64>,
}

/// An analysis in the making. It flies the race a tick at a time, so that no frame need wait for it.
pub struct Analyst {
    playback: Playback,
    end: Tick,
    /// Each ship's livery, and what has been seen of it.
    logs: Vec<(Livery, Logbook)>,
}

impl Analyst {
    /// An analyst at the start of `replay`. For `known`, see [`Replay::play_beside`].
    pub fn new(replay: &Replay, known: Option<&Course>) -> Result<Self, VerifyError> {
        let logs = replay.liveries().map(|livery| (livery, Logbook::default())).collect();
        Ok(Self { playback: replay.play_beside(known)?, end: replay.end, logs })
    }

    /// Takes in one more tick. After the last, it gives the analysis.
    pub fn step(&mut self) -> Option<Result<Analysis, VerifyError>> {
        let race = self.playback.race();
        let (course, tick) = (race.course(), race.tick());
        let (sky, is_last) = (race.sky(), tick >= self.end);
        let is_due = is_last || tick.0.is_multiple_of(self.end.0.div_ceil(MOST_POINTS).max(1));
        for ((_, log), ship) in self.logs.iter_mut().zip(race.ships()) {
            log.note(ship, course, sky, is_due);
        }
        if is_last {
            return Some(self.conclude());
        } else if race.is_over() {
            return Some(Err(VerifyError::Length(tick)));
        }
        self.playback.step();
        None
    }

    /// A pilot who was out of a knockout has no journey.
    fn conclude(&mut self) -> Result<Analysis, VerifyError> {
        let race = self.playback.race();
        let outcomes = race.ships().iter().map(|ship| Outcome::of(ship, race.course()));
        let ships = race.entrants().iter().zip(self.logs.drain(..)).zip(outcomes);
        let ships = ShipId::all().zip(ships).filter(|&(id, _)| !race.fleet().is_ghost(id));
        let ranked = with_places(ships.map(|(_, ship)| ship), |(_, outcome)| outcome.rank());
        let journeys = ranked.into_iter().map(|(place, ((entrant, (livery, log)), outcome))| {
            let Logbook { stretches, crashes, passes, .. } = log;
            let name = entrant.name.clone();
            Journey { name, livery, place, outcome, stretches, crashes, passes }
        });
        let analysis = Analysis { journeys: journeys.collect(), course: race.course().clone() };
        if analysis.journeys.is_empty() { Err(VerifyError::Entrants) } else { Ok(analysis) }
    }
}

impl Analysis {
    /// Flies `replay` again, which takes about as long as verifying it.
    pub fn of(replay: &Replay) -> Result<Self, VerifyError> {
        let mut analyst = Analyst::new(replay, None)?;
        loop {
            if let Some(findings) = analyst.step() {
                return findings;
            }
        }
    }

    /// Whom journey number `index` is measured against: the winner, or for the winner, the runner-up.
    pub fn rival_of(&self, index: usize) -> Option<&Journey> {
        self.journeys.get(usize::from(index == 0))
    }
}

impl Journey {
    /// The whole route, in order.
    pub fn waypoints(&self) -> impl Iterator<Item = &Waypoint> {
        self.stretches.iter().flatten()
    }

    /// What all of its flybys came to, as a share of c.
    pub fn flyby_gain(&self) -> f64 {
        self.passes.iter().filter_map(|pass| pass.gain).fold(0.0, |sum, gain| sum + gain)
    }

    /// How far it was at `time` from where its race ended, in px along the course.
    pub fn short_by(&self, time: EarthTime) -> f64 {
        let before = self.waypoints().take_while(|point| point.time <= time).last();
        let after = self.waypoints().find(|point| point.time > time);
        let (Some(before), Some(after), Some(end)) = (before, after, self.waypoints().last())
        else {
            return 0.0;
        };
        let share = (time.0 - before.time.0) / (after.time.0 - before.time.0);
        before.left + (after.left - before.left) * share - end.left
    }
}

/// What has been seen of one ship so far.
#[derive(Default)]
struct Logbook {
    stretches: Vec<Vec<Waypoint>>,
    crashes: Vec<Waypoint>,
    passes: Vec<Pass>,
    /// The ship a tick ago, if it was flying.
    latest: Option<Waypoint>,
    approach: Option<Approach>,
}

/// A pass that is under way.
struct Approach {
    pass: Pass,
    speed_in: f64,
    least_distance: f64,
}

/// Within how many px of `mass` a ship is passing it. A planet or a star at rest gives nothing.
fn range_of(mass: &Mass) -> f64 {
    match mass.landmark {
        Landmark::Body(BodyKind::BlackHole) if mass.orbit.is_none() => {
            flyby::RANGE.max(HOLE_RANGE * mass.gravitational_radius)
        }
        _ if mass.orbit.is_some() => flyby::RANGE,
        _ => 0.0,
    }
}

impl Logbook {
    /// Takes in `ship` as the tick of `sky` begins. The route gets a point if one `is_due`.
    fn note(&mut self, ship: &Ship, course: &Course, sky: &Sky, is_due: bool) {
        let (position, before) = (ship.position, self.latest.take());
        let waypoint =
            |time, speed| Waypoint { time, position, left: course.distance_left(position), speed };
        let now = sky.tick().at(0.0);
        let kept = match (ship.status, before) {
            (Status::Flying, _) => {
                let speed = ship.velocity.length() * ship.clock_rate(course, sky);
                let here = waypoint(now, speed / course.map().physics.c);
                if before.is_none() {
                    self.stretches.push(Vec::new());
                }
                self.latest = Some(here);
                self.watch_for_passes(here, course, sky);
                (is_due || before.is_none()).then_some(here)
            }
            (Status::Home(arrival), Some(before)) => Some(waypoint(arrival, before.speed)),
            (Status::Wrecked { .. }, Some(before)) => {
                let (here, approach) = (waypoint(now, before.speed), self.approach.take());
                // Giving up ends a flight too, and is no crash.
                if ship.crashes as usize > self.crashes.len() {
                    self.crashes.push(here);
                    self.passes.extend(approach.map(|approach| approach.pass));
                }
                Some(here)
            }
            (_, None) => None,
        };
        if let Some(stretch) = self.stretches.last_mut() {
            stretch.extend(kept);
        }
    }

    /// Passes that overlap, such as those of a double star, count as one of the closest body.
    fn watch_for_passes(&mut self, here: Waypoint, course: &Course, sky: &Sky) {
        let in_range = course.masses().iter().enumerate().filter_map(|(body, mass)| {
            let distance = (sky.position(body, 0.0) - here.position).length();
            (distance < range_of(mass)).then_some((body, distance))
        });
        if let Some((body, distance)) = in_range.min_by(|(_, a), (_, b)| a.total_cmp(b)) {
            let pass = Pass { body, closest: here, gain: None };
            let first = Approach { pass, speed_in: here.speed, least_distance: distance };
            let approach = self.approach.get_or_insert(first);
            if distance < approach.least_distance {
                (approach.pass, approach.least_distance) = (pass, distance);
            }
        } else if let Some(Approach { pass, speed_in, .. }) = self.approach.take()
            && (here.speed - speed_in).abs() >= LEAST_GAIN
        {
            self.passes.push(Pass { gain: Some(here.speed - speed_in), ..pass });
        }
    }
}
