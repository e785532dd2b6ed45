//! The offline races that have been started, and aren't stored yet.
//!
//! They are stored in the order that they were started, whichever ends first. So races are
//! numbered the same on any machine.

use std::collections::VecDeque;

use super::JobId;
use super::storing::FinishedRace;
use crate::tournament::record::Attempt;

/// Races in hand for each that can be flown at once. More than one keeps every core busy behind a
/// slow race.
const BACKLOG: usize = 3;

pub(super) struct OfflineQueue {
    races: VecDeque<OfflineRace>,
    last_id: u64,
    /// How many may be in hand. It drops to 1 when the machine runs short, and grows back to `most_room`.
    room: usize,
    most_room: usize,
}

pub(super) struct OfflineRace {
    id: JobId,
    pub(super) attempt: Attempt,
    /// An index into the record's draws.
    pub(super) draw: usize,
    pub(super) finished: Option<FinishedRace>,
}

impl OfflineQueue {
    pub(super) fn new(jobs: usize) -> Self {
        Self { races: VecDeque::new(), last_id: 0, room: BACKLOG * jobs, most_room: BACKLOG * jobs }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.races.is_empty()
    }

    /// How many more may be started.
    pub(super) fn vacancies(&self) -> usize {
        self.room.saturating_sub(self.races.len())
    }

    pub(super) fn races(&self) -> impl Iterator<Item = &OfflineRace> {
        self.races.iter()
    }

    pub(super) fn contains(&self, id: JobId) -> bool {
        self.races.iter().any(|race| race.id == id)
    }

    pub(super) fn add(&mut self, attempt: Attempt, draw: usize) -> JobId {
        self.last_id += 1;
        let id = JobId(self.last_id);
        self.races.push_back(OfflineRace { id, attempt, draw, finished: None });
        id
    }

    pub(super) fn finish(&mut self, id: JobId, finished: FinishedRace) {
        if let Some(race) = self.races.iter_mut().find(|race| race.id == id) {
            race.finished = Some(finished);
        }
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

    pub(super) fn clear(&mut self) {
        self.races.clear();
    }
}
