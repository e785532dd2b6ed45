//! The live races that have begun, and have no results in the record yet.

use std::collections::BTreeMap;
use std::ops::RangeBounds;
use std::sync::Arc;

use latehome_shared::contest::FlownRace;

use super::ledger::{Sequel, Write};
use crate::hosting::RaceProgress;
use crate::tournament::{LiveCourse, RaceStart};

#[derive(Default)]
pub(super) struct LiveRaces {
    /// The races, by their numbers.
    pub(super) races: BTreeMap<u32, RaceInFlight>,
    /// The course of the latest race. Races that fly at once share one.
    pub(super) course: Option<LiveCourse>,
}

/// A race that has begun, live or offline, and has no results in the record yet.
pub(super) struct RaceInFlight {
    pub(super) attempt: RaceStart,
    /// An index into the record's draws.
    pub(super) draw: usize,
    /// How a live race stood when it was last heard of.
    pub(super) progress: Option<RaceProgress>,
    pub(super) flown: Option<Arc<FlownRace>>,
}

impl LiveRaces {
    pub(super) fn is_empty(&self) -> bool {
        self.races.is_empty()
    }

    /// Each race, with its number.
    pub(super) fn iter(&self) -> impl Iterator<Item = (u32, &RaceInFlight)> {
        self.races.iter().map(|(&number, race)| (number, race))
    }

    /// The numbers of the races that belong to `stages`.
    pub(super) fn of_stages(&self, stages: impl RangeBounds<usize>) -> impl Iterator<Item = u32> {
        let races =
            self.iter().filter(move |(_, race)| stages.contains(&race.attempt.fixture.stage));
        races.map(|(number, _)| number)
    }

    pub(super) fn note_progress(&mut self, progress: RaceProgress) {
        if let Some(race) = self.races.get_mut(&progress.id.0) {
            race.progress = Some(progress);
        }
    }

    /// Race `number` is over. It is ignored if it has been made void on its way here.
    pub(super) fn finish(&mut self, number: u32, flown: FlownRace) {
        if let Some(race) = self.races.get_mut(&number) {
            race.flown = Some(flown.into());
        }
    }

    /// The first race that is over, with its number.
    pub(super) fn first_flown(&self) -> Option<(u32, Arc<FlownRace>)> {
        self.iter().find_map(|(number, race)| Some((number, race.flown.clone()?)))
    }

    /// What would store that race's results.
    pub(super) fn unstored(&self) -> Option<Write> {
        let (number, flown) = self.first_flown()?;
        Some(Write::of(Vec::new(), Sequel::LiveResults(number)).with_results(number, Some(flown)))
    }
}
