//! Real time, as the state machines are told it.

use std::ops::{Add, AddAssign, Sub};
use std::time::Duration;

/// A reading of a steady clock. It stands in for `std::time::Instant`, which panics in a browser
/// and can't be made up by a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Timestamp(Duration);

impl Timestamp {
    /// When the clock started. It is well after the earliest reading, so that spans can be taken
    /// from it.
    pub const START: Self = Self(Duration::from_secs(1 << 24));

    /// How long after `earlier` this is, or zero if it isn't later.
    pub fn since(self, earlier: Self) -> Duration {
        self.0.saturating_sub(earlier.0)
    }
}

impl Add<Duration> for Timestamp {
    type Output = Self;
    fn add(self, span: Duration) -> Self {
        Self(self.0.saturating_add(span))
    }
}

impl AddAssign<Duration> for Timestamp {
    fn add_assign(&mut self, span: Duration) {
        *self = *self + span;
    }
}

impl Sub<Duration> for Timestamp {
    type Output = Self;
    fn sub(self, span: Duration) -> Self {
        Self(self.0.saturating_sub(span))
    }
}

impl Sub for Timestamp {
    type Output = Duration;
    fn sub(self, earlier: Self) -> Duration {
        self.since(earlier)
    }
}

#[cfg(feature = "sockets")]
mod system_clock {
    use std::sync::LazyLock;
    use std::time::Instant;

    use super::Timestamp;

    static STARTED: LazyLock<Instant> = LazyLock::new(Instant::now);

    impl Timestamp {
        /// Reads the system's clock. Only shells call this.
        pub fn now() -> Self {
            Self::START + STARTED.elapsed()
        }
    }

    impl From<Instant> for Timestamp {
        fn from(time: Instant) -> Self {
            Self::START + time.saturating_duration_since(*STARTED)
        }
    }

    impl From<Timestamp> for tokio::time::Instant {
        fn from(time: Timestamp) -> Self {
            (*STARTED + time.since(Timestamp::START)).into()
        }
    }
}
