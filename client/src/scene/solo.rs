//! One person's race on this machine, with no server.

use std::sync::Arc;

use latehome_formats::campaign::Clock;
use latehome_shared::flight::{Input, Latch};
use latehome_shared::race::{Entrant, Fleet, Race, ShipId};
use latehome_shared::replay::{Recording, Replay};
use latehome_shared::time::Tick;

use super::{Checkpoints, Pose};

/// Ticks from a restart to the start: time to get a finger back on a key.
const COUNTDOWN: f64 = 35.0;

/// A run that is recorded as it is flown.
#[derive(Debug)]
pub struct Solo {
    recording: Recording,
    controls: Latch,
    pose: Pose,
    reading: f64,
    checkpoints: Checkpoints,
}

impl Solo {
    /// Counting down, in a fleet of one.
    pub fn new(fleet: Arc<Fleet>, name: &str) -> Self {
        let ship = fleet.start_of(ShipId(0));
        let race = Race::of(fleet, [Entrant { name: name.to_owned(), filler: false }]);
        let pose = Pose { before: ship, after: ship, input: Input::COAST };
        Self {
            recording: Recording::new(race),
            controls: Latch::default(),
            pose,
            reading: -COUNTDOWN,
            checkpoints: Checkpoints::new(Clock::Earth),
        }
    }

    /// With its checkpoints timed on `clock`.
    pub fn timed_on(self, clock: Clock) -> Self {
        Self { checkpoints: Checkpoints::new(clock), ..self }
    }

    /// Notes how the controls stand now.
    pub fn steer(&mut self, input: Input) {
        self.controls.set(input);
    }

    /// Lets `ticks` pass.
    pub fn advance(&mut self, ticks: f64) {
        self.reading += ticks;
        if self.reading < 0.0 {
            self.controls.take();
            return;
        }
        while self.recording.race().tick() <= Tick(self.reading as u32) {
            self.pose.before = self.pose.after;
            if self.is_over() {
                break;
            }
            self.pose.input = self.controls.take();
            self.recording.step(&[self.pose.input]);
            self.pose.after = self.recording.race().ships()[0];
            self.checkpoints.note(&self.pose.before, self.recording.race());
        }
    }

    /// In ticks from the start.
    pub fn reading(&self) -> f64 {
        self.reading
    }

    /// The ship through the tick of that reading.
    pub fn pose(&self) -> Pose {
        let input = if self.controls.peek().is_thrusting() {
            self.controls.peek()
        } else {
            self.pose.input
        };
        Pose { input, ..self.pose }
    }

    /// The race at the end of that tick.
    pub fn race(&self) -> &Race {
        self.recording.race()
    }

    /// Whether the ship is home or out, or time is up.
    pub fn is_over(&self) -> bool {
        self.recording.race().is_over()
    }

    /// Its times on the way.
    pub fn checkpoints(&self) -> &Checkpoints {
        &self.checkpoints
    }

    /// The run so far.
    pub fn replay(&self) -> Replay {
        self.recording.clone().finish()
    }
}
