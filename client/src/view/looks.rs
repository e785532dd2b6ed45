//! What a ship leaves behind it, and which way it is drawn facing. None of it bears on the race.

use std::cell::{Cell, OnceCell};
use std::collections::VecDeque;
use std::time::Duration;

use latehome_shared::flight::Status;
use latehome_shared::time::EarthTime;
use latehome_shared::vector::{Vec2, vec2};

use super::labels::Tag;
use crate::scene::{Figure, smoothing};
use crate::ui::Picture;

/// How long a trail lasts, and the time between its points, in ticks.
pub(super) const TRAIL_TICKS: f64 = 60.0;
const TRAIL_STEP: f64 = 3.0;
const TURN: Duration = Duration::from_millis(50);

/// One ship's looks, carried from frame to frame.
#[derive(Clone, Debug)]
pub(super) struct Looks {
    /// Where the ship has been, oldest first.
    pub(super) trail: VecDeque<(EarthTime, Vec2)>,
    /// The way that its nose points.
    pub(super) nose: Vec2,
    /// The picture of the ship's craft, once that has been drawn.
    pub(super) picture: OnceCell<Picture>,
    /// Where its name was last drawn.
    pub(super) tag: Cell<Tag>,
}

impl Looks {
    pub(super) fn at_start() -> Self {
        Self {
            trail: VecDeque::new(),
            nose: vec2(1.0, 0.0),
            picture: OnceCell::new(),
            tag: Tag::NEW.into(),
        }
    }

    pub(super) fn update(&mut self, figure: &Figure, time: EarthTime, elapsed: Duration) {
        self.tag.get_mut().age += elapsed;
        self.trail.retain(|(then, _)| (0.0..TRAIL_TICKS).contains(&(time.0 - then.0)));
        if figure.ship.status != Status::Flying {
            return;
        }
        // After a respawn or a jump in time, the trail starts afresh.
        if self.trail.back().is_some_and(|(_, last)| (*last - figure.position).length() > 150.0) {
            self.trail.clear();
        }
        if self.trail.back().is_none_or(|(then, _)| time.0 - then.0 >= TRAIL_STEP) {
            self.trail.push_back((time, figure.position));
        }
        if let Some(body) = figure.ship.body {
            self.nose = body.nose.turned(Vec2::from_angle(body.spin * time.0.fract()));
            return;
        }
        let wanted =
            if figure.input.is_thrusting() { figure.input.thrust() } else { figure.ship.velocity };
        let turn = self.nose.angle_to(wanted) * smoothing::share(elapsed, TURN);
        self.nose = self.nose.turned(Vec2::from_angle(turn)).unit();
    }
}
