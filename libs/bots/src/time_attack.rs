//! A time attack with nobody watching.

use std::sync::Arc;
use std::time::Duration;

use latehome_formats::report::Faults;
use latehome_shared::race::{Fleet, ShipId};
use latehome_shared::time::TICKS_PER_SECOND;
use latehome_shared::time_attack::Run;

use crate::offline::{self, Flown};
use crate::{Driver, Shortage, are_stopped};

/// Each of `field` flies attempts, one after another, for `seconds` of Earth's clock. A program is
/// started afresh for each. The replay has everyone's best run.
pub(crate) fn fly(
    fleet: &Arc<Fleet>,
    field: &[(String, Driver)],
    seconds: u16,
    patience: Duration,
) -> Result<Flown, Shortage> {
    let (mut faults, mut unstarted, mut logs) = (Faults::new(), Vec::new(), Vec::new());
    let mut runs = Vec::new();
    for (id, pilot @ (_, driver)) in ShipId::all().zip(field) {
        let (mut best, mut log) = (Run::none(), None);
        let mut ticks_left = u32::from(seconds) * TICKS_PER_SECOND;
        while ticks_left > 0 && !are_stopped() {
            let alone = fleet.with_only(&[id]);
            let flown = offline::fly(&alone, std::slice::from_ref(pilot), ticks_left, patience)?;
            ticks_left = ticks_left.saturating_sub(flown.replay.end.0.max(TICKS_PER_SECOND));
            best = Some(Run::of(&flown.replay)).filter(|run| run.beats(&best)).unwrap_or(best);
            log = flown.logs.into_iter().next().or(log);
            unstarted.extend(flown.unstarted);
            // A built-in pilot would only fly the same run again.
            let is_done = matches!(driver, Driver::BuiltIn(_)) || !flown.faults.is_empty();
            faults.extend(flown.faults);
            if is_done {
                break;
            }
        }
        logs.extend(log.map(|(_, log)| (id, log)));
        runs.push(best);
    }
    let replay =
        offline::start_line(fleet, field).fly(|race, id| runs[id.index()].input(race.tick()));
    Ok(Flown { replay, faults, unstarted, logs })
}
