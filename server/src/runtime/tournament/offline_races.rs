//! Threads that fly a tournament's offline races, on this machine or each through a worker.

use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use latehome_bots::{Launcher, PATIENCE, Worker, are_stopped};
use latehome_shared::contest::FlownRace;
use tracing::warn;

use super::Incoming;
use super::job_queue::JobQueue;
use crate::tournament::{JobId, OfflineJob};

/// How long a worker is kept with nothing to fly, before its place is given back to the cluster.
const LONGEST_IDLE: Duration = Duration::from_secs(30);
/// The pause after a worker has failed. It doubles with each failure in a row, up to the longest.
const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

pub(super) struct OfflineRaces {
    pub(super) queue: Arc<JobQueue>,
    threads: Vec<JoinHandle<()>>,
    has_begun: bool,
}

/// A thread that flies one race at a time.
#[derive(Clone)]
struct Lane {
    queue: Arc<JobQueue>,
    inbox: Sender<Incoming>,
}

impl OfflineRaces {
    pub(super) fn new(
        at_once: usize,
        launcher: Option<Launcher>,
        inbox: Sender<Incoming>,
    ) -> io::Result<Self> {
        let lane = Lane { queue: Arc::default(), inbox };
        let mut races = Self { queue: lane.queue.clone(), threads: Vec::new(), has_begun: false };
        for _ in 0..at_once {
            let (lane, launcher) = (lane.clone(), launcher.clone());
            let run = move || match launcher {
                None => lane.fly_here(),
                Some(launcher) => lane.fly_in_workers(&launcher),
            };
            races.threads.push(thread::Builder::new().name("offline".into()).spawn(run)?);
        }
        Ok(races)
    }

    pub(super) fn start(&mut self, job: OfflineJob) {
        self.has_begun = true;
        self.queue.push(job);
    }
}

impl Drop for OfflineRaces {
    /// Cuts the races short, and waits for them, so that no bot or worker is left behind.
    fn drop(&mut self) {
        if self.has_begun {
            latehome_bots::stop_all();
        }
        self.queue.close();
        for thread in self.threads.drain(..) {
            thread.join().ok();
        }
    }
}

impl Lane {
    fn fly_here(&self) {
        while let Some(taken) = self.queue.take(Duration::MAX) {
            let OfflineJob { id, fleet, bots } = &taken.job;
            let race =
                || latehome_bots::race(fleet, bots, PATIENCE, false).map_err(|why| why.to_string());
            self.answer(*id, catching_panics(|| Ok(race()?.0)));
            self.queue.finish(taken);
        }
    }

    /// A worker is started before a race is taken for it, so no race waits in a cluster's queue.
    fn fly_in_workers(&self, launcher: &Launcher) {
        let mut failures = 0;
        while self.queue.wait_for_job() {
            let outcome = launcher.launch().inspect_err(|why| warn_unless_stopped(why));
            let outcome = outcome.and_then(|worker| self.keep_busy(worker, &mut failures));
            match outcome {
                _ if are_stopped() => return,
                Ok(()) => {}
                Err(why) => {
                    if let Some(id) = self.queue.count_failure() {
                        self.answer(id, Err(why));
                    }
                    self.queue
                        .pause(LONGEST_PAUSE.min(FIRST_PAUSE * 2u32.saturating_pow(failures)));
                    failures += 1;
                }
            }
        }
    }

    /// Gives `worker` races until it fails or there are none. A race that it flies clears `failures`.
    fn keep_busy(&self, mut worker: Worker, failures: &mut u32) -> Result<(), String> {
        while let Some(taken) = self.queue.take(LONGEST_IDLE) {
            let OfflineJob { id, fleet, bots } = &taken.job;
            match catching_panics(|| worker.fly(fleet, bots, taken.retries)) {
                Ok(flown) => self.answer(*id, Ok(flown)),
                Err(why) => {
                    warn_unless_stopped(&format!("{why}. Its race will be flown again"));
                    self.queue.put_back(taken);
                    return Err(why);
                }
            }
            self.queue.finish(taken);
            *failures = 0;
        }
        Ok(())
    }

    fn answer(&self, id: JobId, flown: Result<FlownRace, String>) {
        self.inbox.send(Incoming::Offline(id, Box::new(flown))).ok();
    }
}

fn warn_unless_stopped(words: &str) {
    if !are_stopped() {
        warn!("{words}");
    }
}

fn catching_panics(fly: impl FnOnce() -> Result<FlownRace, String>) -> Result<FlownRace, String> {
    panic::catch_unwind(AssertUnwindSafe(fly))
        .unwrap_or_else(|_| Err("a bug in the server stopped a race".to_owned()))
}
