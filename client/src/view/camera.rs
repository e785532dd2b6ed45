//! The view onto the course. It holds its ship steady, leads it, and draws back as it speeds up.

use std::time::Duration;

use latehome_shared::flight::Status;
use latehome_shared::map::{Bounds, Course};
use latehome_shared::vector::{Vec2 as World, bounding, vec2 as world};
use macroquad::prelude::{Rect, Vec2};

use crate::scene::{Figure, smoothing};
use crate::ui::layout::Area;
use crate::ui::rotation::Rotation;

/// How many px of the course fit across the window, at rest and at the speed of light.
const BREADTH_AT_REST: f64 = 820.0;
const BREADTH_AT_C: f64 = 1500.0;
/// Whatever the window's shape, it shows at least this many times that breadth along the course.
const LEAST_LENGTH: f32 = 1.7;
/// How far ahead of the ship the view is centred, along and across, as a share of the breadth. A
/// pilot needs to see what is coming, and a watcher the pack behind as well.
const PILOTS_LEAD: World = world(0.38, 0.15);
const WATCHERS_LEAD: World = world(0.12, 0.08);
/// On a course that bends, the lead across the window as a share of that along it.
const LEAD_ON_BENDS: f64 = 0.65;
/// The view may pass a wall by this share of its breadth, which leaves room for the instruments.
const PAST_WALLS: f64 = 0.12;
/// The time constant with which the lead and the breadth change, and a cut to another place is eased.
const EASE: Duration = Duration::from_millis(600);
/// The px of space that are shown round a playground's walls.
const PLAYGROUND_MARGIN: f32 = 24.0;

/// In a match the breadth is fixed, since a view that breathes spoils the aim. A watcher's is wider.
const FIGHTERS_BREADTH: f64 = 900.0;
const RINGSIDE_BREADTH: f64 = 1200.0;
/// In a match the view leads by this share of its breadth at the speed of light, and this along the
/// nose.
const FIGHT_LEAD: f64 = 0.3;
const AIM_LEAD: f64 = 0.06;
/// The share of the stage that may lie beyond an arena's wall, so that a ship there is clear of the
/// instruments and the thumbs.
const PAST_ARENA: f32 = 0.22;

#[derive(Clone, Copy, Debug)]
pub(super) struct Camera {
    pub(super) centre: World,
    pub(super) breadth: f64,
    /// Where its ship was in the last frame.
    subject: World,
}

impl Camera {
    pub(super) fn at_start(course: &Course) -> Self {
        let subject = course.map().start.position;
        Self { centre: subject + course.axis() * 300.0, breadth: BREADTH_AT_REST, subject }
    }

    /// Keeps ahead of `figure`, over a frame in which the race has moved on by `ticks`.
    pub(super) fn follow(
        &mut self,
        figure: &Figure,
        is_piloting: bool,
        elapsed: Duration,
        ticks: f64,
    ) {
        let (course, map) = (&figure.course, figure.course.map());
        let lead = if is_piloting { PILOTS_LEAD } else { WATCHERS_LEAD };
        let step = self.step_with(figure, ticks);
        self.centre += world(step.x, step.y * if course.has_route() { 1.0 } else { 0.5 });
        // A course that bends may run any way, so the view must lead up and down it too.
        let lead = if course.has_route() { world(lead.x, lead.x * LEAD_ON_BENDS) } else { lead };
        let velocity = figure.ship.velocity;
        let pace = velocity / map.physics.c.hypot(velocity.length());
        let breadth = BREADTH_AT_REST + (BREADTH_AT_C - BREADTH_AT_REST) * pace.length();
        let heading = (pace * 2.0 + course.homeward(figure.position) * 0.3).capped(1.0);
        let mut wanted =
            figure.position + world(heading.x * lead.x, heading.y * lead.y) * self.breadth;
        if let Some(bounds) = map.bounds {
            let middle = (bounds.min.y + bounds.max.y) / 2.0;
            let play = (bounds.max.y - middle - self.breadth * (0.5 - PAST_WALLS)).max(0.0);
            wanted.y = wanted.y.clamp(middle - play, middle + play);
        }
        self.ease_to(wanted, breadth, elapsed);
    }

    /// Follows `figure` in a match, where an enemy may come from any side.
    pub(super) fn follow_fight(
        &mut self,
        figure: &Figure,
        is_piloting: bool,
        elapsed: Duration,
        ticks: f64,
    ) {
        let breadth = if is_piloting { FIGHTERS_BREADTH } else { RINGSIDE_BREADTH };
        let (map, velocity) = (figure.course.map(), figure.ship.velocity);
        let pace = velocity / map.physics.c.hypot(velocity.length());
        let nose = figure.ship.body.map_or(World::ZERO, |body| body.nose);
        let is_flying = figure.ship.status == Status::Flying;
        let lead = (pace * FIGHT_LEAD + nose * AIM_LEAD) * (breadth * f64::from(is_flying));
        let step = self.step_with(figure, ticks);
        self.centre += step;
        self.ease_to(figure.position + lead, breadth, elapsed);
    }

    /// How far `figure` has flown in the last `ticks`, which the view matches exactly. A respawn or a
    /// new subject counts as nothing, and is eased to.
    fn step_with(&mut self, figure: &Figure, ticks: f64) -> World {
        let step = figure.position - std::mem::replace(&mut self.subject, figure.position);
        if step.length() < 10.0 + 2.0 * figure.course.map().physics.c * ticks {
            step
        } else {
            World::ZERO
        }
    }

    fn ease_to(&mut self, wanted: World, breadth: f64, elapsed: Duration) {
        // A long way is a cut, not a pan.
        let is_far = (wanted - self.centre).length() > self.breadth;
        let share = if is_far { 1.0 } else { smoothing::share(elapsed, EASE) };
        self.centre = self.centre.lerp(wanted, share);
        self.breadth += (breadth - self.breadth) * share;
    }

    /// What the camera sees in a window of `size`, centred on `origin` there.
    pub(super) fn project(&self, size: Vec2, origin: Vec2, turn: Rotation) -> Projection {
        let across = size.min_element().min(size.max_element() / LEAST_LENGTH);
        Projection { centre: self.centre, origin, scale: across / self.breadth as f32, turn }
    }
}

/// The mapping from the course to the canvas, for one frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Projection {
    /// A point of the course, and where it is on the canvas.
    pub(super) centre: World,
    origin: Vec2,
    /// Canvas units to a px of the course.
    pub(super) scale: f32,
    pub(super) turn: Rotation,
}

impl Projection {
    /// Shows the whole of `bounds` in `area`.
    pub(super) fn framing(bounds: &Bounds, area: Rect) -> Self {
        let turn = Rotation::to_suit(area.size(), World::ZERO);
        let size = turn.to_screen(bounds.max - bounds.min).abs() + 2.0 * PLAYGROUND_MARGIN;
        let scale = (area.size() / size).min_element().max(f32::EPSILON);
        Self { centre: bounds.min.lerp(bounds.max, 0.5), origin: area.center(), scale, turn }
    }

    /// This projection, moved so that little of `stage` is wasted beyond `bounds`.
    pub(super) fn held_within(self, bounds: &Bounds, stage: Rect) -> Self {
        let seen = self.turn.to_course(stage.size() * (0.5 - PAST_ARENA) / self.scale);
        let within = |at: f64, low: f64, high: f64, seen: f64| {
            let (middle, play) = (low.midpoint(high), ((high - low) / 2.0 - seen.abs()).max(0.0));
            at.clamp(middle - play, middle + play)
        };
        let (Bounds { min, max, .. }, at) = (bounds, self.centre);
        Self {
            centre: world(within(at.x, min.x, max.x, seen.x), within(at.y, min.y, max.y, seen.y)),
            ..self
        }
    }

    /// This projection, moved as little as brings `point` into `zone`.
    pub(super) fn keeping(self, point: World, zone: Rect) -> Self {
        let at = self.place(point);
        let shift = self.turn.to_course((at - zone.nearest(at)) / self.scale);
        Self { centre: self.centre + shift, ..self }
    }

    /// Where `point` is on the canvas.
    pub(super) fn place(&self, point: World) -> Vec2 {
        self.origin + self.way(point - self.centre) * self.scale
    }

    /// A direction on the course, as it points on the canvas.
    pub(super) fn way(&self, way: World) -> Vec2 {
        self.turn.to_screen(way)
    }

    /// The least and the greatest corner of the part of the course that a window of `size` shows.
    pub(super) fn extent(&self, size: Vec2) -> (World, World) {
        let on_course =
            |at: Vec2| self.centre + self.turn.to_course((at - self.origin) / self.scale);
        bounding([Vec2::ZERO, size].map(on_course))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ui::layout::Viewport;

    #[test]
    fn every_window_sees_nearly_as_far_ahead_as_a_laptops() {
        let camera = Camera { centre: World::ZERO, breadth: 1000.0, subject: World::ZERO };
        for Viewport { size, .. } in Viewport::samples() {
            let turn = Rotation::to_suit(size, world(1.0, 0.0));
            let (_, far) = camera.project(size, size / 2.0, turn).extent(size);
            // At 1280×720 the view reaches 889 px ahead of the centre, and 500 to the side.
            assert!(far.x > 849.0 && far.y > 499.0, "{size} sees to {far:?}");
        }
    }
}
