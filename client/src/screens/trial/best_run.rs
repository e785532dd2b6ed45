//! The best run on each course, as it is stored.

use latehome_formats::campaign::Clock;
use latehome_shared::fleet::Fleet;
use latehome_shared::map::Course;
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

    /// The run that is stored now for `fleet`'s course and ship, if it is sound.
    pub(in crate::screens) fn load(storage: &Storage, fleet: &Fleet, clock: Clock) -> Option<Self> {
        let run = Self::of(storage.replay(&name(fleet))?.ok()?, clock)?;
        run.verified_on(fleet.course())
    }

    fn verified_on(mut self, course: &Course) -> Option<Self> {
        self.replay.limits = course.limits();
        (self.replay.map == *course.map() && self.replay.verify().is_ok()).then_some(self)
    }

    /// Stores the run, unless one as fast is there by the time that it is written.
    pub(super) fn save(&self, storage: &mut Storage, fleet: &Fleet, clock: Clock) {
        let (bytes, time, course) = (self.replay.to_bytes(), self.time, fleet.course().clone());
        storage.update(&name(fleet), move |stored| {
            let stored = stored.and_then(|bytes| Self::of(Replay::from_bytes(bytes).ok()?, clock));
            let as_fast = stored.filter(|best| best.time <= time);
            Ok(as_fast.and_then(|best| best.verified_on(&course)).is_none().then(|| bytes.clone()))
        });
    }
}

#[cfg(test)]
mod tests {
    use latehome_formats::map::BuiltIn;
    use latehome_shared::contest::local::simulate_in;
    use latehome_shared::pilot::PilotKind;

    use super::*;

    #[test]
    fn a_released_best_run_is_still_found_and_sound() {
        let home = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures/release-2/home");
        let fleet = Fleet::standard(BuiltIn::TUTORIAL.course(), 1);
        assert!(BestRun::load(&Storage::at(Some(home.into())), &fleet, Clock::Earth).is_some());
    }

    #[test]
    fn the_faster_of_two_games_runs_is_kept_whichever_is_saved_last() {
        let fleet = Fleet::standard(BuiltIn::TUTORIAL.course(), 1);
        let mut runs = [PilotKind::Forward, PilotKind::Rookie].map(|pilot| {
            BestRun::of(simulate_in(&fleet, &[("Ann".to_owned(), pilot)]), Clock::Earth).unwrap()
        });
        assert_ne!(runs[0].time, runs[1].time);
        let fastest = runs[0].time.min(runs[1].time);
        for _ in 0..2 {
            let home = tempfile::tempdir().unwrap();
            let open = || Storage::at(Some(home.path().to_owned()));
            for run in &runs {
                run.save(&mut open(), &fleet, Clock::Earth);
            }
            assert_eq!(BestRun::load(&open(), &fleet, Clock::Earth).unwrap().time, fastest);
            runs.reverse();
        }
    }
}
