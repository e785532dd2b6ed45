//! Keeping a stage from beginning before its `starts`, or with `hold`, before the organiser says so.
//!
//! What a stage waits for follows from the plan, the record and the date, so it outlasts a restart.

use std::time::{Duration, SystemTime};

use super::ledger::Ledger;
use crate::tournament::StageWait;

pub(super) struct Timetable {
    /// What the system's clock said last. Unlike a steady clock, it goes on while a machine sleeps.
    pub(super) date: SystemTime,
    /// The organiser has let this stage go ahead, and with it those before.
    released: Option<usize>,
    /// The wait that the organiser was last told of.
    told: Option<StageWait>,
}

impl Default for Timetable {
    fn default() -> Self {
        Self { date: SystemTime::UNIX_EPOCH, released: None, told: None }
    }
}

impl Timetable {
    /// What the next race waits for, if its stage hasn't begun. A stage that has too few entrants for any
    /// race still keeps the next one waiting. A rehearsal waits for nothing.
    pub(super) fn wait(&self, Ledger { record, bracket, .. }: &Ledger) -> Option<StageWait> {
        let has_begun = |stage: usize| {
            let is_drawn = match bracket.ladder.as_ref().filter(|_| stage == 0) {
                Some(ladder) => !ladder.draws.is_empty(),
                None => bracket.stages[stage].is_fixed,
            };
            // To make a stage's only race void is not to go back to waiting.
            let was_flown = record.races.last().is_some_and(|it| it.attempt.fixture.stage == stage);
            is_drawn || was_flown || self.released == Some(stage)
        };
        let reached = bracket.stages.len();
        let first = (0..reached).rfind(|&stage| has_begun(stage)).map_or(0, |stage| stage + 1);
        let wait = (first..reached).find_map(|index| {
            let stage = &record.plan.stages[index];
            let until = stage.starts.filter(|starts| starts.after(self.date).is_some());
            (until.is_some() || stage.hold).then_some(StageWait { stage: index + 1, until })
        });
        wait.filter(|_| !record.rehearsal && !bracket.is_finished(record))
    }

    /// How long it is until the time that the next race waits for, if it waits for one.
    pub(super) fn time_left(&self, ledger: &Ledger) -> Option<Duration> {
        self.wait(ledger)?.until?.after(self.date)
    }

    /// The organiser has said `start`. That ends a hold, and only `at_once` ends a wait for a time.
    pub(super) fn release(&mut self, ledger: &Ledger, at_once: bool) {
        match self.wait(ledger) {
            Some(_) if at_once => self.released = Some(ledger.bracket.stages.len() - 1),
            Some(StageWait { stage, until: None }) => self.released = Some(stage - 1),
            Some(_) | None => {}
        }
    }

    /// The wait that there is now, if the organiser hasn't been told of it yet.
    pub(super) fn news(&mut self, ledger: &Ledger) -> Option<StageWait> {
        // A ruling has taken the tournament back to an earlier stage.
        self.released.take_if(|stage| *stage >= ledger.bracket.stages.len());
        let wait = self.wait(ledger);
        wait.filter(|_| std::mem::replace(&mut self.told, wait) != wait)
    }
}

impl crate::tournament::Wait {
    /// About how long it is, such as "12 min" or "14 h 5 min".
    pub(crate) fn length(&self) -> String {
        match self.minutes {
            minutes @ ..2 => format!("{minutes} min"),
            minutes => in_words(Duration::from_secs(60 * minutes)),
        }
    }
}

/// A wait as people say it, such as "45 s", "12 min", "14 h 5 min" or "3 days".
pub(super) fn in_words(wait: Duration) -> String {
    let seconds = wait.as_secs_f64().ceil() as u64;
    match seconds.div_ceil(60) {
        _ if seconds <= 90 => format!("{seconds} s"),
        minutes @ ..=90 => format!("{minutes} min"),
        minutes @ ..2880 if minutes.is_multiple_of(60) => format!("{} h", minutes / 60),
        minutes @ ..2880 => format!("{} h {} min", minutes / 60, minutes % 60),
        minutes => format!("{} days", (minutes + 720) / 1440),
    }
}
