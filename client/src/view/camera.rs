//! The view onto the course. It holds its ship steady, leads it, and draws back as it speeds up.

use std::time::Duration;

use latehome_shared::map::{Bounds, Course};
use latehome_shared::vector::{Vec2 as World, vec2 as world};
use macroquad::prelude::{Vec2, vec2};

use crate::scene::{Figure, smoothing};
use crate::ui::canvas::Canvas;

/// How many px of the course fit the window's height, at rest and at the speed of light.
const HEIGHTS: (f64, f64) = (820.0, 1500.0);
/// How far ahead of the ship the view is centred, along and across, as a share of that height.
const LEAD: World = world(0.38, 0.15);
/// The view may pass a wall by this share of its height, which leaves room for the instruments.
const PAST_WALLS: f64 = 0.12;
/// The time constant with which the lead and the height change, and a cut to another place is eased.
const EASE: Duration = Duration::from_millis(600);

#[derive(Clone, Copy, Debug)]
pub(super) struct Camera {
    pub(super) centre: World,
    height: f64,
    /// Where its ship was in the last frame.
    subject: World,
}

impl Camera {
    pub(super) fn at_start(course: &Course) -> Self {
        let subject = course.map().start.position;
        Self { centre: subject + course.axis() * 300.0, height: HEIGHTS.0, subject }
    }

    /// The whole of a small arena, with `beside` of its height left free on the right.
    pub(super) fn frame(&mut self, bounds: &Bounds, beside: f64) {
        self.height = (bounds.max.y - bounds.min.y) * 1.62;
        self.centre = bounds.min.lerp(bounds.max, 0.5) + world(self.height * beside / 2.0, 0.0);
    }

    /// Keeps up with `figure`, over a frame in which the race has moved on by `ticks`.
    pub(super) fn follow(
        &mut self,
        figure: &Figure,
        course: &Course,
        elapsed: Duration,
        ticks: f64,
    ) {
        let map = course.map();
        // A step that a ship could have flown is matched exactly. A respawn or a new subject is eased to.
        let step = figure.position - std::mem::replace(&mut self.subject, figure.position);
        if step.length() < 10.0 + 2.0 * map.physics.c * ticks {
            self.centre.x += step.x;
            self.centre.y += step.y * 0.5;
        }
        let velocity = figure.ship.velocity;
        let pace = velocity / map.physics.c.hypot(velocity.length());
        let height = HEIGHTS.0 + (HEIGHTS.1 - HEIGHTS.0) * pace.length();
        let heading = (pace * 2.0 + course.homeward(figure.position) * 0.3).capped(1.0);
        let mut wanted =
            figure.position + world(heading.x * LEAD.x, heading.y * LEAD.y) * self.height;
        if let Some(bounds) = map.bounds {
            let middle = (bounds.min.y + bounds.max.y) / 2.0;
            let play = (bounds.max.y - middle - self.height * (0.5 - PAST_WALLS)).max(0.0);
            wanted.y = wanted.y.clamp(middle - play, middle + play);
        }
        // A long way is a cut, not a pan.
        let is_far = (wanted - self.centre).length() > self.height;
        let share = if is_far { 1.0 } else { smoothing::share(elapsed, EASE) };
        self.centre = self.centre.lerp(wanted, share);
        self.height += (height - self.height) * share;
    }

    /// Canvas units to a px of the course.
    pub(super) fn scale(&self, canvas: &Canvas) -> f32 {
        canvas.size.y.min(canvas.size.x / 1.4) / self.height as f32
    }

    /// Where `point` is on the canvas.
    pub(super) fn place(&self, point: World, canvas: &Canvas) -> Vec2 {
        canvas.size / 2.0 + flat(point - self.centre) * self.scale(canvas)
    }
}

/// A direction or an offset on the course, in the canvas's own numbers.
pub(super) fn flat(vector: World) -> Vec2 {
    vec2(vector.x as f32, vector.y as f32)
}
