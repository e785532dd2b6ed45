//! The offline races that have been started, and aren't stored yet.
//!
//! They are stored in the order that they were started, whichever ends first. So races are
//! numbered the same on any machine.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use latehome_shared::contest::FlownRace;
use latehome_shared::flight::ShipId;

use super::ledger::{Sequel, Write};
use super::output::{DirectorOutput, JobId, Outputs};
use crate::tournament::{RaceStart, RecordChange};

/// Races in hand for each that can be flown at once. More than one keeps every core busy behind a
/// slow race.
const BACKLOG: usize = 3;

pub(super) struct OfflineQueue {
    pub(super) races: VecDeque<OfflineRace>,
    last_id: u64,
    /// How many may be in hand. It drops to 1 when the machine runs short, and grows back to `most_room`.
    room: usize,
    most_room: usize,
}

pub(super) struct OfflineRace {
    id: JobId,
    pub(super) attempt: RaceStart,
    /// An index into the record's draws.
    pub(super) draw: usize,
    flown: Option<Arc<FlownRace>>,
}

impl OfflineQueue {
    pub(super) fn new(jobs: usize) -> Self {
        Self { races: VecDeque::new(), last_id: 0, room: BACKLOG * jobs, most_room: BACKLOG * jobs }
    }

    /// How many more may be started.
    pub(super) fn vacancies(&self) -> usize {
        self.room.saturating_sub(self.races.len())
    }

    pub(super) fn contains(&self, id: JobId) -> bool {
        self.races.iter().any(|race| race.id == id)
    }

    pub(super) fn add(&mut self, attempt: RaceStart, draw: usize) -> JobId {
        self.last_id += 1;
        let id = JobId(self.last_id);
        self.races.push_back(OfflineRace { id, attempt, draw, flown: None });
        id
    }

    pub(super) fn finish(&mut self, id: JobId, mut flown: FlownRace) {
        // Storing an empty log removes any that was left by a race that was never recorded.
        let mut logs = BTreeMap::from_iter(flown.logs);
        let ships = ShipId::all().take(flown.replay.entrants.len());
        flown.logs = ships.map(|ship| (ship, logs.remove(&ship).unwrap_or_default())).collect();
        if let Some(race) = self.races.iter_mut().find(|race| race.id == id) {
            race.flown = Some(flown.into());
        }
    }

    /// What would store the earliest race as race `number`, if it is over. A race that nobody came
    /// to is over at once.
    pub(super) fn unstored(&self, number: u32) -> Option<Write> {
        let OfflineRace { attempt, draw, flown, .. } = self.races.front()?;
        (flown.is_some() || attempt.pilots.is_empty()).then(|| {
            let start = RecordChange::Race { number, draw: *draw, attempt: attempt.clone() };
            Write::of(vec![start], Sequel::OfflineResults(number))
                .with_results(number, flown.clone())
        })
    }

    /// The earliest race has been stored.
    pub(super) fn remove_first(&mut self) {
        self.races.pop_front();
        self.room = self.most_room.min(self.room + 1);
    }

    /// Goes down to one race at a time, and says whether it was there already.
    pub(super) fn slow_down(&mut self) -> bool {
        std::mem::replace(&mut self.room, 1) == 1
    }

    /// Forgets the races in hand. Those that are still wanted are started again.
    pub(super) fn cancel(&mut self, outputs: &mut Outputs) {
        self.races.clear();
        outputs.push_back(DirectorOutput::CancelOffline);
    }
}
