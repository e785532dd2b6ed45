//! A run to race against, which is flown a little in each frame, just ahead of the player.

use std::sync::Arc;

use latehome_shared::contest::local::{self, LocalContest};
use latehome_shared::fleet::Fleet;
use latehome_shared::flight::{Input, ShipId};
use latehome_shared::pilot::{PilotKind, StepBudget};
use latehome_shared::replay::{Replay, VerifyError};
use latehome_shared::time::{TICKS_PER_SECOND, Tick};
use latehome_shared::time_attack::Run;

use super::Pose;

/// How many ticks a ghost keeps ahead of the player. One decision of the ace's takes several frames.
const LEAD: u32 = TICKS_PER_SECOND;

/// The flight of one ship, as far as it has been worked out.
pub struct GhostRun {
    contest: LocalContest,
    /// The inputs, if no pilot flies the ship.
    recorded: Run,
    /// The ship through each tick so far.
    poses: Vec<Pose>,
}

impl GhostRun {
    /// The run that the ace will make in `fleet`, which has one ship.
    pub fn of_the_ace(fleet: &Arc<Fleet>) -> Self {
        let (name, id) = (PilotKind::Ace.name(), ShipId(0));
        let ace = PilotKind::Ace.between_frames(fleet, name, id);
        let contest = LocalContest::new(local::start_line(fleet, [name]), [(id, ace)]);
        Self { contest, recorded: Run::none(), poses: Vec::new() }
    }

    /// The run in `replay`, which has one ship.
    pub fn of_replay(replay: &Replay) -> Result<Self, VerifyError> {
        let contest = LocalContest::new(replay.play()?.race().clone(), []);
        Ok(Self { contest, recorded: Run::of(replay), poses: Vec::new() })
    }

    /// Flies on ahead of a player who reaches `tick` in a frame of this many `ticks`, and gives the
    /// budget that it drew on. It hurries only if the player would have to wait.
    pub fn keep_ahead_of(&mut self, tick: Tick, ticks: f64) -> StepBudget {
        let is_ahead = self.pose(tick).is_some();
        let mut budget =
            if is_ahead { StepBudget::to_keep_up(ticks) } else { StepBudget::for_a_frame() };
        while self.contest.race().tick() <= tick + LEAD
            && !self.contest.race().is_over()
            && self.contest.think(&mut budget)
        {
            let before = self.contest.race().ships()[0];
            self.contest.step(|race, _| self.recorded.input(race.tick()));
            let (after, input) = (self.contest.race().ships()[0], self.contest.inputs()[0]);
            self.poses.push(Pose { before, after, input });
        }
        budget
    }

    /// The ship through `tick`, unless it has yet to be flown that far. After its run has ended, it
    /// stays as it finished.
    pub fn pose(&self, tick: Tick) -> Option<Pose> {
        let race = self.contest.race();
        let finished = race.is_over().then(|| Pose::still(race.ships()[0], Input::COAST));
        self.poses.get(tick.0 as usize).copied().or(finished)
    }
}
