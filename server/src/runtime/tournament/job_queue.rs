//! The offline races that are waiting for a thread to take them.

use std::collections::BTreeMap;
use std::time::Duration;

use parking_lot::{Condvar, Mutex, MutexGuard};

use crate::tournament::{JobId, OfflineJob};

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
    /// The latest job so far, and the latest that is no longer wanted.
    latest: Option<JobId>,
    cancelled: Option<JobId>,
    /// Workers that have failed since a race was last flown.
    failures: u32,
    is_closed: bool,
}

/// A job in the queue. One that is taken must be finished or put back.
pub(super) struct QueuedJob {
    pub(super) job: OfflineJob,
    /// How often it has been put back.
    pub(super) retries: u32,
}

impl JobQueue {
    pub(super) fn push(&self, job: OfflineJob) {
        let mut state = self.state.lock();
        state.latest = Some(job.id);
        state.waiting.insert(job.id, QueuedJob { job, retries: 0 });
        self.changed.notify_all();
    }

    /// Drops the waiting jobs. One that is out now is flown all the same, and is dropped if it is put back.
    pub(super) fn cancel_all(&self) {
        let mut state = self.state.lock();
        state.waiting.clear();
        state.cancelled = state.latest;
    }

    /// Ends every wait, now and later.
    pub(super) fn close(&self) {
        self.state.lock().is_closed = true;
        self.changed.notify_all();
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
        let mut state = self.state.lock();
        (state.taken, state.failures) = (state.taken - 1, 0);
    }

    pub(super) fn put_back(&self, mut queued: QueuedJob) {
        queued.retries += 1;
        let mut state = self.state.lock();
        state.taken -= 1;
        if Some(queued.job.id) > state.cancelled {
            state.waiting.insert(queued.job.id, queued);
            self.changed.notify_all();
        }
    }

    /// Counts a worker's failure. If it seems that no worker works, this gives up the earliest job.
    pub(super) fn count_failure(&self) -> Option<JobId> {
        let mut state = self.state.lock();
        state.failures += 1;
        let is_hopeless = state.failures >= MOST_FAILURES && state.taken == 0;
        is_hopeless.then(|| state.waiting.pop_first()).flatten().map(|(id, _)| id)
    }

    /// The state after the wait, unless the queue is closed.
    fn wait_while(
        &self,
        longest: Duration,
        is_waiting: fn(&Jobs) -> bool,
    ) -> Option<MutexGuard<'_, Jobs>> {
        let mut state = self.state.lock();
        self.changed.wait_while_for(&mut state, |it| !it.is_closed && is_waiting(it), longest);
        (!state.is_closed).then_some(state)
    }
}
