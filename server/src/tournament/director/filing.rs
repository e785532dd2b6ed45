//! Storing finished races. The replay is synced, then the results, and only then is anyone told.

use latehome_bots::Flown;
use latehome_formats::{FileError, disk};
use latehome_net::wire::RaceId;
use latehome_shared::race::ShipId;
use latehome_shared::replay::Replay;
use tracing::info;

use super::Director;
use crate::hosting::{Conduct, HostCommand};
use crate::tournament::record::{Attempt, RaceOutcome};

/// A race that is over, and isn't in the record yet.
pub(super) enum Finished {
    Live(u32, Box<Replay>, Vec<(String, Conduct)>),
    /// With nothing flown if nobody came.
    Offline(Attempt, Option<Box<Flown>>),
}

impl Director {
    /// A race that can't be stored is kept, to be tried again.
    pub(super) fn file_all(&mut self) -> Result<(), String> {
        while let Some((attempt, flown)) = self.garage.collect() {
            self.unfiled
                .push_back(Finished::Offline(attempt, flown.map_err(|error| error.to_string())?));
        }
        // The stage can't end while one of its races is waiting here, so its draw is still the current one.
        while let Some(finished) = self.unfiled.pop_front() {
            match self.file(&finished) {
                Ok(number) => {
                    self.flying.remove(&number);
                    self.derive();
                    self.direct(HostCommand::Announce(RaceId(number)));
                    self.report(number);
                }
                Err(error) => {
                    self.unfiled.push_front(finished);
                    return Err(error.to_string());
                }
            }
        }
        Ok(())
    }

    fn file(&mut self, finished: &Finished) -> Result<u32, FileError> {
        match finished {
            Finished::Live(number, replay, conduct) => {
                let outcome = self.keep(*number, replay, conduct)?;
                self.store.finish_race(*number, outcome).map(|()| *number)
            }
            Finished::Offline(attempt, flown) => {
                let number = self.store.next_race();
                let outcome =
                    flown.as_ref().map(|flown| self.keep_offline(number, flown)).transpose()?;
                self.store.add_race(
                    &self.bracket.current().draw,
                    attempt,
                    Some(outcome.unwrap_or_default()),
                )?;
                let retired = flown.iter().flat_map(|flown| &flown.faults);
                retired.for_each(|(name, why)| info!("Race {number}: {name} {why}"));
                Ok(number)
            }
        }
    }

    /// A file that a killed server left under the same number was never announced, and is replaced.
    fn keep(
        &self,
        number: u32,
        replay: &Replay,
        conduct: &[(String, Conduct)],
    ) -> Result<RaceOutcome, FileError> {
        disk::replace(&self.folder.replay(number), &replay.to_bytes())?;
        let conduct_of = |name: &str| conduct.iter().find(|each| each.0 == name).map(|each| each.1);
        let results = replay.results.iter().map(|line| (line.clone(), conduct_of(&line.name)));
        Ok(RaceOutcome {
            at: String::new(),
            map: replay.map.name.clone(),
            results: results.collect(),
        })
    }

    fn keep_offline(&self, number: u32, flown: &Flown) -> Result<RaceOutcome, FileError> {
        let beside = |ship: ShipId| latehome_bots::log_beside(&self.folder.replay(number), ship);
        flown.logs.iter().try_for_each(|(ship, log)| disk::replace(&beside(*ship), log))?;
        self.keep(number, &flown.replay, &[])
    }
}
