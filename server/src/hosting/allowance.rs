//! A limit on how often something may happen.

use std::time::{Duration, Instant};

/// Allows a burst, and then one each interval.
#[derive(Clone, Copy, Debug)]
pub(super) struct Allowance {
    interval: Duration,
    burst: u32,
    /// When everything spent so far will have been earned back.
    repaid: Instant,
}

impl Allowance {
    pub(super) fn new(burst: u32, interval: Duration, now: Instant) -> Self {
        Self { interval, burst, repaid: now }
    }

    /// How long until one more is allowed.
    pub(super) fn wait(&self, now: Instant) -> Duration {
        self.repaid.saturating_duration_since(now).saturating_sub(self.interval * (self.burst - 1))
    }

    /// Takes one, if it is allowed.
    pub(super) fn spend(&mut self, now: Instant) -> bool {
        let allowed = self.wait(now).is_zero();
        if allowed {
            self.repaid = self.repaid.max(now) + self.interval;
        }
        allowed
    }

    pub(super) fn is_untouched(&self, now: Instant) -> bool {
        self.repaid <= now
    }
}
