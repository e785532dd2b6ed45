//! The offline races that are waiting for a thread to take them.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::tournament::director::{JobId, OfflineJob};

/// After this many workers in a row have failed, with no race in the air, the director is told.
const MOST_FAILURES: u32 = 5;

#[derive(Default)]
pub(super) struct JobQueue {
    state: Mutex<Jobs>,
    changed: Condvar,
}

#[derive(Default)]
struct Jobs {
    /// The earliest job goes first, since races are stored in order.
    waiting: BTreeMap<JobId, QueuedJob>,
    taken: usize,
    /// How often everything has been cancelled.
    cancellations: u64,
    /// Workers that have failed since a race was last flown.
    failures: u32,
    is_closed: bool,
}

/// A job in the queue. One that is taken must be finished or put back.
pub(super) struct QueuedJob {
    pub(super) job: OfflineJob,
    /// How often it has been put back.
    pub(super) retries: u32,
    /// The queue's count of cancellations when this job was added.
    cancellations: u64,
}

impl JobQueue {
    pub(super) fn push(&self, job: OfflineJob) {
        self.change(|state| {
            let queued = QueuedJob { job, retries: 0, cancellations: state.cancellations };
            state.waiting.insert(queued.job.id, queued);
        });
    }

    /// Drops the waiting jobs, and any job that is out now and is put back later.
    pub(super) fn cancel_all(&self) {
        self.change(|state| {
            state.waiting.clear();
            state.cancellations += 1;
        });
    }

    /// Ends every wait, now and later.
    pub(super) fn close(&self) {
        self.change(|state| state.is_closed = true);
    }

    /// Waits until there is a job, and leaves it there. It is false once the queue is closed.
    pub(super) fn wait_for_job(&self) -> bool {
        self.wait_while(Duration::MAX, |state| state.waiting.is_empty()).is_some()
    }

    /// Waits for `span`, or until the queue is closed.
    pub(super) fn pause(&self, span: Duration) {
        self.wait_while(span, |_| true);
    }

    /// The earliest job, unless there is none for `patience` or the queue is closed.
    pub(super) fn take(&self, patience: Duration) -> Option<QueuedJob> {
        let mut state = self.wait_while(patience, |state| state.waiting.is_empty())?;
        let (_, queued) = state.waiting.pop_first()?;
        state.taken += 1;
        Some(queued)
    }

    pub(super) fn finish(&self, _: QueuedJob) {
        let mut state = self.lock();
        (state.taken, state.failures) = (state.taken - 1, 0);
    }

    pub(super) fn put_back(&self, mut queued: QueuedJob) {
        queued.retries += 1;
        self.change(|state| {
            state.taken -= 1;
            if queued.cancellations == state.cancellations {
                state.waiting.insert(queued.job.id, queued);
            }
        });
    }

    /// Counts a worker's failure. If it seems that no worker works, this gives up the earliest job.
    pub(super) fn count_failure(&self) -> Option<JobId> {
        let mut state = self.lock();
        state.failures += 1;
        let is_hopeless = state.failures >= MOST_FAILURES && state.taken == 0;
        is_hopeless.then(|| state.waiting.pop_first()).flatten().map(|(id, _)| id)
    }

    fn lock(&self) -> MutexGuard<'_, Jobs> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change(&self, change: impl FnOnce(&mut Jobs)) {
        change(&mut self.lock());
        self.changed.notify_all();
    }

    /// The state after the wait, unless the queue is closed.
    fn wait_while(
        &self,
        longest: Duration,
        condition: impl Fn(&Jobs) -> bool,
    ) -> Option<MutexGuard<'_, Jobs>> {
        let goes_on = |state: &mut Jobs| !state.is_closed && condition(state);
        let woken = self.changed.wait_timeout_while(self.lock(), longest, goes_on);
        Some(woken.unwrap_or_else(PoisonError::into_inner).0).filter(|state| !state.is_closed)
    }
}
