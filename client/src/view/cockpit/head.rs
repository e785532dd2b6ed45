//! Which way the pilot faces, and how the view eases from one frame to the next.

use std::time::Duration;

use latehome_shared::flight::Status;
use latehome_shared::vector::{Vec2 as World, vec2 as world};
use macroquad::prelude::Vec2;

use super::eye::{Eye, Observer, Windscreen};
use crate::scene::{Figure, smoothing};
use crate::view::BlackHole;

/// A pilot faces the way that the ship goes, but turns towards home below this share of c.
const SLOW: f64 = 0.25;
/// The time constants with which the head turns and leans, and a boost changes the view.
const TURN: Duration = Duration::from_millis(220);
const SURGE: Duration = Duration::from_millis(90);
/// With reduced motion those time constants are this many times as long.
const CALM: u32 = 3;
/// How far the view leans at full sideways thrust, in radians.
const BANK: f64 = 0.06;
/// The eye is this many px above the course, so that the path ahead has a shape.
const HEIGHT: f32 = 16.0;
/// Near a hole it rises by this many M more, to see over the disc. It is halfway up at this M/r.
const RISE: f32 = 1.3;
const RISE_DEPTH: f32 = 0.035;
/// A watcher's gaze turns to a hole between these values of M/r, and by this share of the way.
const GLANCE_FROM: f32 = 0.025;
const GLANCE_BY: f32 = 0.08;
const GLANCE: f64 = 0.8;
/// A gaze that would have to turn further than this, in radians, lets the hole go.
const OVER_THE_SHOULDER: f64 = 1.9;

/// What a frame asks of the head.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ride<'a> {
    pub(super) figure: &'a Figure,
    /// dτ/dt: how fast the ship's clock runs beside Earth's.
    pub(super) clock_rate: f64,
    pub(super) holes: &'a [BlackHole],
    /// A watcher may look round, but a pilot's controls go by the view.
    pub(super) is_watching: bool,
    pub(super) reduced_motion: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Head {
    /// Straight ahead, as a unit vector.
    pub(super) heading: World,
    pub(super) observer: Observer,
    /// The gaze's angle from the heading.
    glance: f64,
}

impl Head {
    /// Already settled into `ride`.
    pub(super) fn new(ride: Ride<'_>) -> Self {
        let heading = ride.figure.ship.body.map_or(world(1.0, 0.0), |body| body.nose);
        let (position, velocity) = (World::ZERO, World::ZERO);
        let observer = Observer {
            position,
            height: HEIGHT,
            velocity,
            dilation: 1.0,
            gaze: heading,
            bank: 0.0,
        };
        let mut head = Self { heading, observer, glance: 0.0 };
        head.follow(ride, Duration::from_secs(60));
        head
    }

    pub(super) fn follow(&mut self, ride: Ride<'_>, elapsed: Duration) {
        let Ride { figure, holes, reduced_motion, .. } = ride;
        let [turn, surge] = [TURN, SURGE]
            .map(|time| smoothing::share(elapsed, if reduced_motion { time * CALM } else { time }));
        let (course, is_flying) = (&figure.course, figure.ship.status == Status::Flying);
        let velocity = figure.ship.velocity * (f64::from(is_flying) / course.map().physics.c);
        if is_flying {
            let homeward = Some(course.homeward(figure.position)).filter(|&way| way != World::ZERO);
            let wanted =
                velocity + homeward.unwrap_or(self.heading) * (SLOW - velocity.length()).max(0.0);
            let angle = self.heading.angle_to(wanted) * turn;
            self.heading = self.heading.turned(World::from_angle(angle)).unit();
        }
        let observer = &mut self.observer;
        let depth = |hole: &BlackHole| hole.depth_at(figure.position);
        let rise = |hole: &BlackHole| RISE * hole.size / (1.0 + (RISE_DEPTH / depth(hole)).powi(3));
        observer.position = figure.position;
        observer.height =
            HEIGHT + holes.iter().filter(|hole| !hole.is_hidden).map(rise).fold(0.0, f32::max);
        observer.velocity = observer.velocity.lerp(velocity, surge);
        observer.dilation += (1.0 / ride.clock_rate as f32 - observer.dilation) * surge as f32;
        let sideways = self.heading.cross(figure.input.thrust());
        let bank = if is_flying && !reduced_motion { sideways * BANK } else { 0.0 };
        observer.bank += ((bank - f64::from(observer.bank)) * turn) as f32;

        let glance = if ride.is_watching && !reduced_motion { self.glance_at(holes) } else { 0.0 };
        self.glance += (glance - self.glance) * turn;
        self.observer.gaze = self.heading.turned(World::from_angle(self.glance));
    }

    /// The angle by which to look round at the nearest hole.
    fn glance_at(&self, holes: &[BlackHole]) -> f64 {
        let eye = Eye::new(self.observer, holes, Windscreen { centre: Vec2::ZERO, scale: 1.0 });
        let depth = eye.hole.depth_at(self.observer.position);
        let interest = ((depth - GLANCE_FROM) / (GLANCE_BY - GLANCE_FROM)).clamp(0.0, 1.0);
        let angle = self.heading.angle_to(eye.way_to(eye.hole.position));
        angle
            * GLANCE
            * f64::from(interest)
            * (2.0 * (OVER_THE_SHOULDER - angle.abs())).clamp(0.0, 1.0)
    }
}
