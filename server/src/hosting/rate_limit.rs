//! A limit on how often something may happen.

use std::time::Duration;

use latehome_net::Timestamp;

/// How often something may happen: `burst` times at once, and then once in each `interval`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rate {
    pub(crate) burst: u32,
    pub(crate) interval: Duration,
}

/// How much of a [`Rate`] has been used.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RateLimit {
    rate: Rate,
    /// When everything spent so far will have been earned back.
    repaid: Timestamp,
}

impl RateLimit {
    pub(crate) fn new(rate: Rate, now: Timestamp) -> Self {
        Self { rate, repaid: now }
    }

    /// How long until one more is allowed.
    pub(crate) fn wait(&self, now: Timestamp) -> Duration {
        self.repaid.since(now).saturating_sub(self.rate.interval * (self.rate.burst - 1))
    }

    /// Counts one more, if one more is allowed, and says whether it was.
    pub(crate) fn spend(&mut self, now: Timestamp) -> bool {
        let allowed = self.wait(now).is_zero();
        if allowed {
            self.repaid = self.repaid.max(now) + self.rate.interval;
        }
        allowed
    }

    /// Whether the whole burst is there to be spent.
    pub(crate) fn is_full(&self, now: Timestamp) -> bool {
        self.repaid <= now
    }
}
