//! Having things stored. Nobody is told of a start, a result or a ruling until it is on the disk.

use std::collections::BTreeMap;
use std::sync::Arc;

use latehome_bots::Flown;
use latehome_formats::report::{Faults, Results};
use latehome_net::Timestamp;
use latehome_net::wire::RaceId;
use latehome_shared::race::ShipId;
use latehome_shared::time::TICKS_PER_SECOND;

use super::calling::Launch;
use super::{Director, DirectorOutput, RaceFiles, Report, Transaction, TroubleSource};
use crate::hosting::{FlownRace, HostCommand};
use crate::tournament::bracket::{Bracket, Growth};
use crate::tournament::record::{Change, RaceOutcome};
use crate::tournament::ruling::Action;
use crate::tournament::summary::RaceView;

/// A race that is over, and isn't in the record yet. By default, one to which nobody came.
#[derive(Clone, Default)]
pub(super) struct FinishedRace {
    outcome: RaceOutcome,
    files: Option<Arc<RaceFiles>>,
}

/// A [`Transaction`] that the shell has been given.
pub(super) struct AwaitingDisk {
    changes: Vec<Change>,
    purpose: Purpose,
}

/// What follows once a transaction is stored.
pub(super) enum Purpose {
    Launch(Launch),
    LiveResults(u32),
    OfflineResults(u32),
    Ruling(Action),
    /// What a reading of the `bots` folder changed, in words.
    Intake(Vec<String>),
    /// The draw of a ladder's next round.
    Round,
    /// A ladder now has this many rounds.
    Extension(usize),
}

impl Purpose {
    fn growth(&self) -> Growth {
        match self {
            Self::OfflineResults(number) => Growth::Race(*number),
            Self::Intake(_) => Growth::Entrants,
            Self::Round => Growth::Round,
            Self::Extension(_) => Growth::Harmless,
            Self::Ruling(action) if !action.may_change_races() => Growth::Harmless,
            Self::Ruling(_) | Self::Launch(_) | Self::LiveResults(_) => Growth::Other,
        }
    }
}

impl FinishedRace {
    fn new(files: RaceFiles, faults: Faults) -> Self {
        let (map, standings) = (files.replay.map.name.clone(), files.replay.results.clone());
        let (mode, end) = (files.replay.mode, files.replay.end);
        let is_past = |seconds| end.0 > u32::from(seconds) * TICKS_PER_SECOND;
        let overtime = mode.is_match() && mode.seconds().is_some_and(is_past);
        let outcome = RaceOutcome { map, standings, faults, overtime, ..RaceOutcome::default() };
        Self { outcome, files: Some(Arc::new(files)) }
    }
}

impl From<Flown> for FinishedRace {
    fn from(Flown { replay, faults, logs, .. }: Flown) -> Self {
        let mut logs = BTreeMap::from_iter(logs);
        let ships = ShipId::all().take(replay.entrants.len());
        let logs = ships.map(|ship| (ship, logs.remove(&ship).unwrap_or_default())).collect();
        Self::new(RaceFiles { replay, logs }, faults)
    }
}

impl From<FlownRace> for FinishedRace {
    fn from(FlownRace { replay, conduct, faults, .. }: FlownRace) -> Self {
        let mut race = Self::new(RaceFiles { replay, logs: Vec::new() }, faults);
        race.outcome.conduct = conduct.into_iter().collect();
        race
    }
}

impl Director {
    /// The last [`Transaction`] was stored at the UTC time given, or wasn't for the reason given.
    /// Whatever couldn't be stored is tried again later, except for a ruling, which is refused.
    pub(crate) fn handle_stored(&mut self, now: Timestamp, stored: Result<String, String>) {
        let Some(AwaitingDisk { changes, purpose }) = self.awaiting_disk.take() else { return };
        match (stored, purpose) {
            (Err(why), Purpose::Ruling(action)) => self.refuse_ruling(&action, &why),
            (Err(why), _) => self.begin_trouble(now, TroubleSource::Disk, why),
            (Ok(at), purpose) => {
                self.record.apply(changes, &at);
                if !self.bracket.follow(&self.record, purpose.growth()) {
                    self.bracket = Bracket::of(&self.record);
                    self.shown.races.clear();
                }
                self.shown.is_stale = true;
                self.follow_up(purpose);
            }
        }
        self.handle_tick(now);
    }

    pub(super) fn store(&mut self, transaction: Transaction, purpose: Purpose) {
        debug_assert!(self.awaiting_disk.is_none(), "a transaction wasn't answered");
        self.awaiting_disk = Some(AwaitingDisk { changes: transaction.changes.clone(), purpose });
        self.emit(DirectorOutput::Store(transaction));
    }

    /// Has the next finished race stored, and says whether there was one.
    pub(super) fn store_next_race(&mut self) -> bool {
        let mut changes = Vec::new();
        let (number, finished, purpose) = if let Some((number, finished)) = self.unstored.front() {
            (*number, finished, Purpose::LiveResults(*number))
        } else if let Some(race) = self.offline.races().next()
            && let Some(finished) = &race.finished
        {
            let number = self.record.next_race();
            changes.push(Change::Race { number, draw: race.draw, attempt: race.attempt.clone() });
            (number, finished, Purpose::OfflineResults(number))
        } else {
            return false;
        };
        let FinishedRace { outcome, files } = finished.clone();
        changes.push(Change::Outcome { race: number, outcome });
        self.store(Transaction { files: files.map(|files| (number, files)), changes }, purpose);
        true
    }

    fn follow_up(&mut self, purpose: Purpose) {
        if !matches!(purpose, Purpose::Ruling(_)) {
            self.end_trouble_from(TroubleSource::Disk);
        }
        match purpose {
            Purpose::Launch(launch) => self.launch(launch),
            Purpose::LiveResults(number) => {
                self.unstored.pop_front();
                self.flying.remove(&number);
                self.command(HostCommand::Announce(RaceId(number)));
                self.report_results(number);
            }
            Purpose::OfflineResults(number) => {
                self.offline.remove_first();
                self.report_results(number);
            }
            Purpose::Ruling(action) => self.finish_ruling(&action),
            Purpose::Intake(news) => news.into_iter().for_each(|words| self.note(words)),
            Purpose::Round => self.announce_round(),
            Purpose::Extension(rounds) => self.note(format!("The ladder now has {rounds} rounds")),
        }
        // The called heat may be no more. If it is still there, its clock runs on.
        if self.call.is_some() {
            let slots = self.slots();
            self.call.take_if(|call| !slots.contains(&call.slot));
        }
    }

    fn report_results(&mut self, number: u32) {
        let outcome = self.record.race(number).and_then(|race| race.outcome.as_ref());
        let view = RaceView::of(&self.record, &self.bracket, number, Some(&self.setup.folder));
        let Some((outcome, race)) = outcome.zip(view) else { return };
        let table = Results::table(&outcome.standings, &outcome.faults);
        for (name, why) in outcome.faults.clone() {
            self.note(format!("Race {number}: {name} {why}"));
        }
        self.emit(DirectorOutput::Report(Report::Results { race: Box::new(race), table }));
    }
}
