//! One person's match against built-in pilots, on this machine, with no server.

use std::sync::Arc;

use latehome_shared::flight::{Input, Latch};
use latehome_shared::pilot::{self, Pilot, PilotKind};
use latehome_shared::race::{Entrant, Fleet, Race, ShipId};
use latehome_shared::replay::{Recording, Replay};
use latehome_shared::time::{TICKS_PER_SECOND, Tick};

use super::{EventLog, Pose, Scene};

/// Ticks before the start: time to read what the match is about.
const COUNTDOWN: u32 = 3 * TICKS_PER_SECOND;

/// A match that is recorded as it is fought. The person has the first ship.
pub struct Skirmish {
    recording: Recording,
    controls: Latch,
    bots: Vec<Box<dyn Pilot>>,
    poses: Vec<Pose>,
    log: EventLog,
    reading: f64,
}

impl Skirmish {
    /// Counting down. There is one of `names` for each ship, and all but the first are flown by `kind`.
    pub fn new(fleet: Arc<Fleet>, names: &[String], kind: PilotKind) -> Self {
        let named = || ShipId::all().zip(names);
        let entrants = named().map(|(id, name)| Entrant { name: name.clone(), filler: id.0 > 0 });
        Self {
            bots: named().skip(1).map(|(id, name)| kind.pilot(&fleet, name, id)).collect(),
            poses: fleet.starts().map(|ship| Pose::still(ship, Input::COAST)).collect(),
            recording: Recording::new(Race::of(fleet, Vec::from_iter(entrants))),
            controls: Latch::default(),
            log: EventLog::default(),
            reading: -f64::from(COUNTDOWN),
        }
    }

    /// Notes how the controls stand now.
    pub fn steer(&mut self, input: Input) {
        self.controls.set(input);
    }

    /// Lets `ticks` pass, unless it is over, and poses `scene` to match.
    pub fn advance(&mut self, ticks: f64, scene: &mut Scene) {
        if !self.race().is_over() {
            self.reading += ticks;
        }
        if self.reading < 0.0 {
            self.controls.take();
        }
        while self.reading >= 0.0
            && self.race().tick() <= Tick(self.reading as u32)
            && !self.race().is_over()
        {
            self.step();
        }
        scene.pose(self.reading, self.poses.iter().copied());
        scene.show_shots(self.race().barrage());
        scene.show_structures(self.race().structures(), self.race().tick());
        scene.show_arena(self.race(), &self.log);
    }

    fn step(&mut self) {
        let race = self.recording.race();
        let bots = ShipId::all().skip(1).zip(&mut self.bots);
        let bots = bots.map(|(id, bot)| pilot::steer_in(race, id, &mut **bot));
        let inputs = Vec::from_iter([self.controls.take()].into_iter().chain(bots));
        self.recording.step(&inputs);
        let race = self.recording.race();
        for ((pose, &after), input) in self.poses.iter_mut().zip(race.ships()).zip(inputs) {
            *pose = Pose { before: pose.after, after, input };
        }
        self.log.note(race);
    }

    /// The match at the end of the tick that is shown.
    pub fn race(&self) -> &Race {
        self.recording.race()
    }

    /// The match so far.
    pub fn replay(&self) -> Replay {
        self.recording.clone().finish()
    }
}
