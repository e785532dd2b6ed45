//! The offline races that have been started, and aren't stored yet.
//!
//! They are stored in the order that they were started, whichever ends first. So races are
//! numbered the same on any machine.

use std::collections::VecDeque;
use std::sync::Arc;

use latehome_shared::contest::FlownRace;
use latehome_shared::flight::ShipId;
use latehome_shared::replay::notes::BotNotes;

use super::ledger::{Sequel, Write};
use super::live_races::RaceInFlight;
use super::output::{DirectorOutput, JobId, Outputs};
use crate::tournament::RecordChange;

/// Races in hand for each that can be flown at once. More than one keeps every core busy behind a
/// slow race.
const BACKLOG: usize = 3;

pub(super) struct OfflineQueue {
    pub(super) races: VecDeque<(JobId, RaceInFlight)>,
    last_id: u64,
    /// How many may be in hand. It drops to 1 when the machine runs short, and grows back to `most_room`.
    room: usize,
    most_room: usize,
}

impl OfflineQueue {
    pub(super) fn new(jobs: usize) -> Self {
        Self { races: VecDeque::new(), last_id: 0, room: BACKLOG * jobs, most_room: BACKLOG * jobs }
    }

    /// How many more may be started.
    pub(super) fn vacancies(&self) -> usize {
        self.room.saturating_sub(self.races.len())
    }

    pub(super) fn add(&mut self, race: RaceInFlight) -> JobId {
        self.last_id += 1;
        self.races.push_back((JobId(self.last_id), race));
        JobId(self.last_id)
    }

    /// The race of job `id`, unless it has been cancelled.
    pub(super) fn race_of(&mut self, id: JobId) -> Option<&mut RaceInFlight> {
        self.races.iter_mut().find(|(job, _)| *job == id).map(|(_, race)| race)
    }

    /// What would store the earliest race as race `number`, if it is over. A race that nobody came
    /// to is over at once.
    pub(super) fn unstored(&self, number: u32) -> Option<Write> {
        let (_, RaceInFlight { attempt, draw, flown, .. }) = self.races.front()?;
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

/// `flown`, with a log for every ship. Storing an empty one removes any that was left by a race that was
/// never recorded.
pub(super) fn with_every_log(mut flown: FlownRace) -> Arc<FlownRace> {
    let mut all = vec![BotNotes::default(); flown.replay.entrants.len()];
    flown.notes.into_iter().for_each(|(ship, notes)| all[ship.index()] = notes);
    flown.notes = ShipId::all().zip(all).collect();
    flown.into()
}
