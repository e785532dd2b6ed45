//! A run's times at a few points on the way home, for comparing it with another.

use latehome_formats::campaign::Clock;
use latehome_shared::flight::{Ship, Status};
use latehome_shared::race::Race;
use latehome_shared::replay::Replay;
use latehome_shared::time::Millis;

/// When the first ship of a race passed each checkpoint. They divide the course into equal parts.
#[derive(Clone, Debug)]
pub struct Checkpoints {
    clock: Clock,
    times: Vec<Millis>,
}

impl Checkpoints {
    /// How many a course has, not counting Earth.
    pub const COUNT: usize = 3;

    /// The checkpoints of a run that has yet to start, to be timed on `clock`.
    pub fn new(clock: Clock) -> Self {
        Self { clock, times: Vec::new() }
    }

    /// The checkpoints of a finished run. A replay that can't be played has passed none.
    pub fn of(replay: &Replay, clock: Clock) -> Self {
        let mut checkpoints = Self::new(clock);
        if let Ok(mut playback) = replay.play() {
            while playback.race().tick() < replay.end {
                let before = playback.race().ships()[0];
                playback.step();
                checkpoints.note(&before, playback.race());
            }
        }
        checkpoints
    }

    /// Takes in the tick that `race` has just had, which the ship began as `before`.
    pub(super) fn note(&mut self, before: &Ship, race: &Race) {
        let (course, after) = (race.course(), &race.ships()[0]);
        let passed = self.times.len();
        if passed == Self::COUNT || race.arena().is_some() || after.status != Status::Flying {
            return;
        }
        let part = course.distance_left(course.map().start.position) / (Self::COUNT + 1) as f64;
        let line = part * (Self::COUNT - passed) as f64;
        let [from, to] = [before, after].map(|ship| course.distance_left(ship.position));
        if to < line {
            let share_left = if from > line { (line - to) / (from - to) } else { 1.0 };
            self.times.push(Millis::from_ticks(match self.clock {
                Clock::Earth => f64::from(race.tick().0) - share_left,
                Clock::Ship => after.clock.0 - share_left * (after.clock.0 - before.clock.0),
            }));
        }
    }

    /// The time at each one that has been passed, in order.
    pub fn times(&self) -> &[Millis] {
        &self.times
    }
}
