//! Time attack: each pilot's best run, and the replay that those make together.
//!
//! Every attempt is a race of its own from tick 0, so all of them meet the bodies at the same
//! phase. Ships don't touch in this mode, so a run flies the same beside any others as it did alone.
//! That is how rivals' runs can be shown as ghosts, and how the best runs verify as one replay.

use std::sync::Arc;

use crate::flight::{Input, Rescue, ShipId};
use crate::outcome::Outcome;
use crate::replay::Replay;
use crate::time::Tick;

/// One attempt, as it was flown.
#[derive(Clone, Debug)]
pub struct Run {
    /// How it ended.
    pub outcome: Outcome,
    /// Each change of input, with its tick. The last gives up, which matters if it was cut short.
    changes: Arc<[(Tick, Input)]>,
}

impl Run {
    /// The run of a pilot who never flew.
    pub fn none() -> Self {
        let outcome = Outcome::Unfinished { distance_left: u64::MAX };
        Self { outcome, changes: [(Tick(0), Input::asking(Rescue::GiveUp))].into() }
    }

    /// The flight of the first ship in `replay`.
    pub fn of(replay: &Replay) -> Self {
        let name = &replay.entrants[0].name;
        let result = replay.results.iter().find(|line| line.name == *name);
        let changes = replay.inputs[ShipId(0).index()].changes().scan(Tick(0), |tick, change| {
            *tick = *tick + change.after;
            Some((*tick, change.input))
        });
        let changes = changes.chain([(replay.end, Input::asking(Rescue::GiveUp))]).collect();
        Self { outcome: result.map_or(Self::none().outcome, |line| line.outcome), changes }
    }

    /// Whether it got home sooner than `other`, or else further.
    pub fn beats(&self, other: &Self) -> bool {
        self.outcome.rank() < other.outcome.rank()
    }

    /// The input that it had at `tick`.
    pub fn input(&self, tick: Tick) -> Input {
        let made = self.changes.partition_point(|&(at, _)| at <= tick);
        made.checked_sub(1).map_or(Input::COAST, |last| self.changes[last].1)
    }
}
