//! A limit on how often something may happen.

use std::time::Duration;

use latehome_net::Timestamp;

/// Allows a burst, and then one each interval.
#[derive(Clone, Copy, Debug)]
pub(super) struct RateLimit {
    interval: Duration,
    burst: u32,
    /// When everything spent so far will have been earned back.
    repaid: Timestamp,
}

impl RateLimit {
    pub(super) fn new(burst: u32, interval: Duration, now: Timestamp) -> Self {
        Self { interval, burst, repaid: now }
    }

    /// How long until one more is allowed.
    pub(super) fn wait(&self, now: Timestamp) -> Duration {
        self.repaid.since(now).saturating_sub(self.interval * (self.burst - 1))
    }

    /// Takes one, if it is allowed.
    pub(super) fn spend(&mut self, now: Timestamp) -> bool {
        let allowed = self.wait(now).is_zero();
        if allowed {
            self.repaid = self.repaid.max(now) + self.interval;
        }
        allowed
    }

    pub(super) fn is_untouched(&self, now: Timestamp) -> bool {
        self.repaid <= now
    }
}
