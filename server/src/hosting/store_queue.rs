//! The changes that are on their way to the disk. Nobody is told of a result, and no order is
//! answered, until its changes are there.

use latehome_net::Timestamp;

use super::change::Change;
use crate::retry::Retry;

/// A place in the queue. Changes are stored in order, so one number stands for all before it too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ChangeNumber(usize);

/// One transaction is written at a time, and it holds every change that is waiting.
#[derive(Debug, Default)]
pub(super) struct StoreQueue {
    /// The last change that is on the disk.
    stored: ChangeNumber,
    unstored: Vec<Change>,
    /// How many of the unstored changes are being written.
    writing: usize,
    retry: Retry,
    /// Whether a write that has failed may be tried again.
    may_retry: bool,
}

impl StoreQueue {
    pub(super) fn push(&mut self, change: Change) {
        self.unstored.push(change);
    }

    /// The number of the change that was pushed last.
    pub(super) fn latest(&self) -> ChangeNumber {
        ChangeNumber(self.stored.0 + self.unstored.len())
    }

    pub(super) fn has_stored(&self, number: ChangeNumber) -> bool {
        number <= self.stored
    }

    pub(super) fn unstored(&self) -> &[Change] {
        &self.unstored
    }

    /// Why the last write failed, if it did.
    pub(super) fn fault(&self) -> Option<&str> {
        self.retry.why()
    }

    /// Whether a write is under way, or is about to be.
    pub(super) fn is_busy(&self) -> bool {
        self.writing > 0 || self.has_write_due()
    }

    fn has_write_due(&self) -> bool {
        !self.unstored.is_empty() && (self.fault().is_none() || self.may_retry)
    }

    /// Has a failed write tried again, if its pause is over.
    pub(super) fn handle_timeout(&mut self, now: Timestamp) {
        self.may_retry |= self.writing == 0 && self.retry.is_due(now);
    }

    /// Has a failed write tried again without a pause, for someone who waits to hear how it went.
    pub(super) fn hasten(&mut self) {
        self.may_retry = true;
    }

    /// The next transaction to write, if one is due.
    pub(super) fn poll_transaction(&mut self) -> Option<Vec<Change>> {
        (self.writing == 0 && self.has_write_due()).then(|| {
            (self.writing, self.may_retry) = (self.unstored.len(), false);
            self.unstored.clone()
        })
    }

    /// The transaction is on the disk. Says whether that ends a fault.
    pub(super) fn handle_success(&mut self) -> bool {
        self.stored.0 += self.unstored.drain(..std::mem::take(&mut self.writing)).len();
        self.retry.succeed()
    }

    /// None of the transaction is on the disk. Says whether the cause is new.
    pub(super) fn handle_failure(&mut self, now: Timestamp, why: &str) -> bool {
        self.writing = 0;
        self.retry.fail(now, why)
    }
}
