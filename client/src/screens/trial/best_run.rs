//! The best run on each course, as it is stored.

use latehome_formats::campaign::Clock;
use latehome_shared::race::Fleet;
use latehome_shared::replay::Replay;
use latehome_shared::time::Millis;

use crate::platform::Storage;

/// Where each course's best run is kept, under a hash of its map and its ship.
pub(in crate::screens) const BEST_RUNS: &str = "best";

/// A run that got home.
pub(in crate::screens) struct BestRun {
    pub(super) replay: Replay,
    pub(in crate::screens) time: Millis,
}

fn name(fleet: &Fleet) -> String {
    format!("{BEST_RUNS}/{:016x}.lhr", fleet.key())
}

impl BestRun {
    /// `None` if the ship didn't get home.
    pub(super) fn of(replay: Replay, clock: Clock) -> Option<Self> {
        let time = clock.time_of(&replay)?;
        Some(Self { replay, time })
    }

    /// The one stored for `fleet`'s course and ship, if it is sound.
    pub(in crate::screens) fn load(storage: &Storage, fleet: &Fleet, clock: Clock) -> Option<Self> {
        let replay =
            Replay { limits: fleet.course().limits(), ..storage.replay(&name(fleet))?.ok()? };
        let is_sound = replay.map == *fleet.course().map() && replay.verify().is_ok();
        Self::of(replay, clock).filter(|_| is_sound)
    }

    pub(super) fn save(&self, storage: &mut Storage, fleet: &Fleet) {
        storage.write(&name(fleet), &self.replay.to_bytes());
    }
}
