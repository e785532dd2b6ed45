//! Races that have only bots in them, flown at full speed on threads of their own.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use latehome_bots::{Driver, Flown};
use latehome_shared::race::Fleet;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::News;
use crate::tournament::record::{Attempt, Fixture};

/// Races in hand for each thread. More than one keeps the threads busy behind a slow race.
const BACKLOG: usize = 3;

/// A job's number, and its race unless it had nobody in it.
pub(super) struct Delivery(u64, io::Result<Option<Box<Flown>>>);

pub(super) struct OfflineRaces {
    pool: ThreadPool,
    post: Sender<News>,
    /// In the order that they were started, which is the order in which they are handed back. So races
    /// are numbered the same on any machine.
    jobs: VecDeque<(u64, Attempt, Option<Delivery>)>,
    started: u64,
    /// Each job holds a clone of the sender, so the receiver is hung up when the last has ended.
    working: (Sender<()>, Receiver<()>),
}

impl OfflineRaces {
    pub(super) fn new(threads: usize, post: Sender<News>) -> io::Result<Self> {
        let pool =
            ThreadPoolBuilder::new().num_threads(threads).build().map_err(io::Error::other)?;
        Ok(Self { pool, post, jobs: VecDeque::new(), started: 0, working: mpsc::channel() })
    }

    pub(super) fn has_room(&self) -> bool {
        self.jobs.len() < BACKLOG * self.pool.current_num_threads()
    }

    pub(super) fn attempts(&self) -> impl Iterator<Item = &Attempt> {
        self.jobs.iter().map(|job| &job.1)
    }

    pub(super) fn has(&self, fixture: Fixture) -> bool {
        self.attempts().any(|attempt| attempt.fixture == fixture)
    }

    pub(super) fn start(
        &mut self,
        fleet: Arc<Fleet>,
        attempt: Attempt,
        field: Vec<(String, Driver)>,
    ) {
        self.started += 1;
        self.jobs.push_back((self.started, attempt, None));
        let (number, post, working) = (self.started, self.post.clone(), self.working.0.clone());
        self.pool.spawn_fifo(move || {
            let is_wanted = !field.is_empty() && !latehome_bots::are_stopped();
            let flown = is_wanted.then(|| {
                latehome_bots::race(&fleet, &field, latehome_bots::PATIENCE)
                    .map(Box::new)
                    .map_err(io::Error::other)
            });
            post.send(News::OfflineRaces(Delivery(number, flown.transpose()))).ok();
            drop(working);
        });
    }

    pub(super) fn receive(&mut self, delivery: Delivery) {
        if let Some(job) = self.jobs.iter_mut().find(|job| job.0 == delivery.0) {
            job.2 = Some(delivery);
        }
    }

    /// The earliest race, if it has ended.
    pub(super) fn collect(&mut self) -> Option<(Attempt, io::Result<Option<Box<Flown>>>)> {
        let (_, attempt, delivery) = self.jobs.pop_front_if(|job| job.2.is_some())?;
        Some((attempt, delivery?.1))
    }

    /// Forgets every race in hand, since a ruling may have changed who is in it.
    pub(super) fn discard(&mut self) {
        self.jobs.clear();
    }

    /// Waits for the races to end, so that no bot is left behind.
    pub(super) fn close(self) {
        if self.started > 0 {
            latehome_bots::stop_all();
        }
        drop(self.working.0);
        self.working.1.recv().ok();
    }
}
