//! The structures to draw. In a live race they are flown ahead to the moment that is shown, and the
//! jumps that news causes are smoothed as a ship's are.

use std::time::Duration;

use latehome_shared::flight::ShipId;
use latehome_shared::map::Course;
use latehome_shared::prediction::Forecast;
use latehome_shared::structure::{LiveStructure, Structures};
use latehome_shared::time::Tick;
use latehome_shared::vector::Vec2;

use super::{Pose, Scene, smoothing};

/// A particle that is more px than this out is simply somewhere else.
const SNAP: f64 = 150.0;

/// Every structure at one instant.
#[derive(Debug)]
pub struct ShownStructures {
    /// The structures at the end of the tick that is shown.
    structures: Structures,
    /// How far through that tick the instant is.
    share: f64,
    /// For each particle of each structure, how far it is drawn from where it is believed to be.
    errors: Vec<Vec<Vec2>>,
    /// In a live race: the tick of the latest news, and the forecast from that.
    forecast: Option<(Tick, Forecast)>,
}

/// One structure at one instant.
#[derive(Clone, Copy, Debug)]
pub struct ShownStructure<'a> {
    /// The structure's particles and edges, at the end of the tick.
    pub live: &'a LiveStructure,
    share: f64,
    errors: &'a [Vec2],
}

impl ShownStructure<'_> {
    /// Where to draw particle number `point`.
    pub fn position(&self, point: usize) -> Vec2 {
        self.live.position(point, self.share) + self.errors[point]
    }
}

impl ShownStructures {
    /// The structures of `course` as they are at the start.
    pub fn at_start(course: &Course) -> Self {
        let structures = Structures::at_start(course);
        let errors = structures.iter().map(|it| vec![Vec2::ZERO; it.particles().len()]).collect();
        Self { structures, share: 0.0, errors, forecast: None }
    }

    /// The structures at the end of the tick that is shown, with no smoothing.
    pub fn believed(&self) -> &Structures {
        &self.structures
    }

    /// Each structure, in the map's order.
    pub fn iter(&self) -> impl Iterator<Item = ShownStructure<'_>> {
        let all = self.structures.iter().zip(&self.errors);
        all.map(|(live, errors)| ShownStructure { live, share: self.share, errors })
    }

    /// Moves on to `reading` from the `latest` news, `elapsed` after the frame before.
    pub(super) fn follow(&mut self, latest: &Forecast, reading: f64, elapsed: Duration) {
        if self.structures.is_empty() {
            return;
        }
        let (end, share) = (Tick(reading as u32 + 1), reading.fract());
        let (heard, forecast) =
            self.forecast.get_or_insert_with(|| (latest.tick(), latest.lighter()));
        forecast.fly_to(end);
        if std::mem::replace(heard, latest.tick()) != latest.tick() {
            let old = std::mem::replace(forecast, latest.lighter());
            forecast.fly_to(end);
            let both = old.structures().iter().zip(forecast.structures().iter());
            for ((old, new), errors) in both.zip(&mut self.errors) {
                for (point, error) in errors.iter_mut().enumerate() {
                    let grown = *error + old.position(point, share) - new.position(point, share);
                    *error = if grown.length_squared() < SNAP * SNAP { grown } else { Vec2::ZERO };
                }
            }
        }
        let left = 1.0 - smoothing::share(elapsed, smoothing::TIME_CONSTANT);
        self.errors.iter_mut().flatten().for_each(|error| *error = *error * left);
        (self.structures, self.share) = (forecast.structures().clone(), share);
    }
}

impl Scene {
    /// Shows the structures of a race that is known exactly, after its ships have been posed. The
    /// race has reached `end`.
    pub fn show_structures(&mut self, structures: &Structures, end: Tick) {
        let share = (self.time().0 + 1.0 - f64::from(end.0)).clamp(0.0, 1.0);
        (self.structures.structures, self.structures.share) = (structures.clone(), share);
    }

    /// If a structure has pushed rival `id` since the last news of it, this poses it so, and gives how
    /// far that makes it jump in a frame of this many `ticks`.
    pub(super) fn deflect(&mut self, id: ShipId, ticks: f64) -> Option<Vec2> {
        let (before, after) = self.structures.forecast.as_ref()?.1.pushed(id)?;
        let figure = &mut self.figures[id.index()];
        (figure.pose, figure.rival.ship) = (Pose { before, after, ..figure.pose }, after);
        let expected = figure.target + (after.position - before.position) * ticks;
        Some(figure.pose.position(self.structures.share) - expected)
    }
}
