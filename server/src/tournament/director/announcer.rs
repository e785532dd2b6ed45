//! Telling everyone what has changed: on the scoreboard, in the game and in the terminal.

use std::sync::Arc;
use std::time::Duration;

use latehome_formats::report::Results;
use latehome_net::Timestamp;
use tracing::info;

use super::bulletins;
use super::ledger::Ledger;
use super::output::{DirectorOutput, Outputs};
use super::overview::Overview;
use crate::hosting::HostCommand;
use crate::tournament::{Folder, LiveStatus, ShownRace, Summary};

/// Offline races can end many times a second, and each showing goes through every entrant.
const LEAST_GAP: Duration = Duration::from_millis(200);
/// On a large ladder the gap is this long for each entrant, so that showing takes a level share of the time.
const GAP_PER_ENTRANT: Duration = Duration::from_millis(1);

/// What everyone was last told.
pub(super) struct Announcer {
    status: Option<LiveStatus>,
    /// Whether the record has changed since then.
    is_stale: bool,
    /// The races as the scoreboard has them, for as long as they stay true.
    races: Vec<Arc<ShownRace>>,
    /// Whether the end has been reported. A ruling that leaves a race to fly takes that back.
    has_reported_end: bool,
    /// The earliest time to tell them more.
    next_at: Timestamp,
}

impl Announcer {
    pub(super) fn new(next_at: Timestamp) -> Self {
        Self { status: None, is_stale: true, races: Vec::new(), has_reported_end: false, next_at }
    }

    /// Notes that the record has changed.
    pub(super) fn note_change(&mut self, earlier_races_stand: bool) {
        self.is_stale = true;
        if !earlier_races_stand {
            self.races.clear();
        }
    }

    /// The tournament as the scoreboard is to have it.
    pub(super) fn summary(&self, Ledger { record, bracket, .. }: &Ledger) -> Summary {
        let mut races = self.races.clone();
        races.extend(ShownRace::after(races.last().map_or(0, |it| it.race), record, bracket, None));
        Summary::with_races(record, bracket, races)
    }

    /// Passes on whatever has changed.
    pub(super) fn show(&mut self, now: Timestamp, overview: Overview<'_>, outputs: &mut Outputs) {
        let (ledger @ Ledger { record, bracket, .. }, is_finished) =
            (overview.ledger, overview.is_finished());
        self.has_reported_end &= is_finished;
        if now < self.next_at && !is_finished {
            return;
        }
        let status = overview.status(now);
        if !self.is_stale && self.status.as_ref() == Some(&status) {
            return;
        }
        if overview.setup.scoreboard.is_some() {
            let summary = self.is_stale.then(|| Box::new(self.summary(ledger)));
            if let Some(summary) = &summary {
                self.races.extend_from_slice(&summary.races[self.races.len()..]);
            }
            outputs.push_back(DirectorOutput::Show { summary, status: status.clone() });
        }
        // Bulletins don't say where the ships are, which is all that changes in most of a race.
        let is_news =
            |old: &LiveStatus| old.headline != status.headline || old.entrants != status.entrants;
        if !record.rehearsal && (self.is_stale || self.status.as_ref().is_none_or(is_news)) {
            let bulletins = bulletins::of(ledger, overview.setup, &status);
            outputs.push_back(DirectorOutput::Host(HostCommand::Post(bulletins)));
        }
        if is_finished && !self.has_reported_end {
            let (headline, standings) = (status.headline.clone(), bracket.standings(&record.plan));
            outputs.push_back(DirectorOutput::Finished { headline, standings });
        }
        let entrants = bracket.current_ladder().map_or(0, |ladder| ladder.rungs.len() as u32);
        self.next_at = now + LEAST_GAP.max(GAP_PER_ENTRANT * entrants);
        (self.status, self.is_stale, self.has_reported_end) = (Some(status), false, is_finished);
    }
}

/// What tells the organiser the results of race `number`, which have just been stored.
pub(super) fn results(number: u32, ledger: &Ledger, folder: &Folder) -> Option<DirectorOutput> {
    let Ledger { record, bracket, .. } = ledger;
    let results = record.race(number)?.results.as_ref()?;
    let race = Box::new(ShownRace::of(record, bracket, number, Some(folder))?);
    for (name, why) in &results.faults {
        info!("Race {number}: {name} {why}");
    }
    let table = Results::table(&results.standings, &results.faults);
    Some(DirectorOutput::Results { race, table })
}
