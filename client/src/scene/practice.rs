//! One person's race or match on this machine, with no server, flown a frame at a time.

use std::sync::Arc;

use latehome_formats::campaign::Clock;
use latehome_shared::assist::Help;
use latehome_shared::contest::local::LocalContest;
use latehome_shared::fleet::{Entrant, Fleet};
use latehome_shared::flight::{Input, Latch, ShipId};
use latehome_shared::pilot::{PilotKind, StepBudget};
use latehome_shared::race::Race;
use latehome_shared::replay::Replay;
use latehome_shared::time::{TICKS_PER_SECOND, Tick};

use super::{Checkpoints, EventLog, Pose, Scene};

/// Ticks from a restart to the start of a run: time to get a finger back on a key.
const RUN_COUNTDOWN: u32 = 35;
/// Ticks before the start of a match: time to read what it is about.
const MATCH_COUNTDOWN: u32 = 3 * TICKS_PER_SECOND;

/// A local contest that keeps time with the frames. The person has the first ship.
pub struct PracticeContest {
    contest: LocalContest,
    controls: Latch,
    /// Whether any tick has been flown with steering help.
    was_assisted: bool,
    reading: f64,
    /// Each ship through the tick of that reading.
    poses: Vec<Pose>,
    events: EventLog,
    checkpoints: Checkpoints,
}

impl PracticeContest {
    /// A run alone in a fleet of one, whose checkpoints are timed on `clock`.
    pub fn alone(fleet: Arc<Fleet>, name: &str, clock: Clock) -> Self {
        let race = Race::of(fleet, [Entrant { name: name.to_owned(), filler: false }]);
        Self::counting_down(LocalContest::new(race, []), RUN_COUNTDOWN, clock)
    }

    /// A match. There is one of `names` for each ship, and all but the first are flown by `kind`.
    pub fn against_bots(fleet: &Arc<Fleet>, names: &[String], kind: PilotKind) -> Self {
        let named = || ShipId::all().zip(names);
        let entrants = named().map(|(id, name)| Entrant { name: name.clone(), filler: id.0 > 0 });
        let race = Race::of(fleet.clone(), Vec::from_iter(entrants));
        let bots = named().skip(1).map(|(id, name)| (id, kind.between_frames(fleet, name, id)));
        Self::counting_down(LocalContest::new(race, bots), MATCH_COUNTDOWN, Clock::Earth)
    }

    fn counting_down(contest: LocalContest, ticks: u32, clock: Clock) -> Self {
        let ships = contest.race().ships().iter();
        Self {
            poses: ships.map(|&ship| Pose::still(ship, Input::COAST)).collect(),
            contest,
            controls: Latch::default(),
            was_assisted: false,
            reading: -f64::from(ticks),
            events: EventLog::default(),
            checkpoints: Checkpoints::new(clock),
        }
    }

    /// Notes how the controls stand now.
    pub fn steer(&mut self, input: Input) {
        self.controls.set(input);
    }

    /// Turns the person's steering help on or off.
    pub fn set_assisted(&mut self, is_assisted: bool) {
        self.contest.set_assisted(ShipId(0), is_assisted);
    }

    /// How the person's steering help stands.
    pub fn help(&self) -> Help {
        self.contest.help(ShipId(0))
    }

    /// Whether the person has had steering help for any of the contest.
    pub fn was_assisted(&self) -> bool {
        self.was_assisted
    }

    /// Lets `ticks` pass. If the bots need more than `budget` for them, the clock waits for the bots,
    /// so that the frame doesn't.
    pub fn advance(&mut self, ticks: f64, budget: &mut StepBudget) {
        self.reading += ticks;
        if self.reading < 0.0 {
            // A tap in the countdown is forgotten.
            self.controls.take();
            return;
        }
        while self.race().tick() <= Tick(self.reading as u32) {
            if self.race().is_over() {
                return self.poses.iter_mut().for_each(|pose| pose.before = pose.after);
            }
            if !self.contest.think(budget) {
                self.reading = f64::from(self.race().tick().0).next_down();
                return;
            }
            self.was_assisted |= self.help() != Help::Off;
            self.contest.step(|_, _| self.controls.take());
            let race = self.contest.race();
            let flown = race.ships().iter().zip(self.contest.inputs());
            for (pose, (&after, &input)) in self.poses.iter_mut().zip(flown) {
                *pose = Pose { before: pose.after, after, input };
            }
            self.events.note(race);
            self.checkpoints.note(&self.poses[0].before, race);
        }
    }

    /// Poses `scene` at the present reading. A `ghost` is the scene's last ship.
    pub fn show(&self, scene: &mut Scene, ghost: Option<Pose>) {
        // The flame answers a key at once, before any tick has taken it, unless the help is steering.
        let is_helped =
            matches!(self.help(), Help::Steered(tick) if tick + 1 == self.race().tick());
        let pressed = Some(self.controls.peek()).filter(|input| input.is_thrusting() && !is_helped);
        let own = Pose { input: pressed.unwrap_or(self.poses[0].input), ..self.poses[0] };
        let others = self.poses[1..].iter().copied().chain(ghost);
        scene.pose(self.reading, [own].into_iter().chain(others));
        scene.show_race(self.race(), &self.events);
    }

    /// The moment shown, in ticks from the start. It is negative in the countdown.
    pub fn reading(&self) -> f64 {
        self.reading
    }

    /// The race at the end of the tick that is shown.
    pub fn race(&self) -> &Race {
        self.contest.race()
    }

    /// The person's times on the way to Earth.
    pub fn checkpoints(&self) -> &Checkpoints {
        &self.checkpoints
    }

    /// The replay so far.
    pub fn replay(&self) -> Replay {
        self.contest.replay()
    }
}
