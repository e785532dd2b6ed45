//! Threads that fly a tournament's offline races.

use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::Input;
use crate::tournament::director::{JobId, OfflineJob};

pub(super) struct OfflineRaces {
    pool: ThreadPool,
    inbox: Sender<Input>,
    last_started: Option<JobId>,
    /// Jobs up to this number aren't wanted. One that has already begun is flown all the same.
    cancelled: Arc<AtomicU64>,
    /// Each job holds a clone of `working`, so `idle` is disconnected when the last has ended.
    working: Sender<()>,
    idle: Receiver<()>,
}

impl OfflineRaces {
    pub(super) fn new(threads: usize, inbox: Sender<Input>) -> io::Result<Self> {
        let pool =
            ThreadPoolBuilder::new().num_threads(threads).build().map_err(io::Error::other)?;
        let (working, idle) = mpsc::channel();
        Ok(Self { pool, inbox, last_started: None, cancelled: Arc::default(), working, idle })
    }

    pub(super) fn start(&mut self, OfflineJob { id, fleet, bots }: OfflineJob) {
        self.last_started = Some(id);
        let (inbox, cancelled, working) =
            (self.inbox.clone(), self.cancelled.clone(), self.working.clone());
        self.pool.spawn_fifo(move || {
            let _working = working;
            if id <= JobId(cancelled.load(Ordering::Relaxed)) || latehome_bots::are_stopped() {
                return;
            }
            let fly = || latehome_bots::race(&fleet, &bots, latehome_bots::PATIENCE);
            let flown = match panic::catch_unwind(AssertUnwindSafe(fly)) {
                Ok(flown) => flown.map_err(|shortage| shortage.to_string()),
                Err(_) => Err("a bug in the server stopped a race".to_owned()),
            };
            inbox.send(Input::Offline(id, Box::new(flown))).ok();
        });
    }

    pub(super) fn cancel_all(&self) {
        if let Some(JobId(last)) = self.last_started {
            self.cancelled.store(last, Ordering::Relaxed);
        }
    }

    /// Cuts the races short, and waits for them, so that no bot is left behind.
    pub(super) fn close(self) {
        if self.last_started.is_some() {
            latehome_bots::stop_all();
        }
        drop(self.working);
        self.idle.recv().ok();
    }
}
