//! Trying again after a fault of this machine's, such as a full disk. Tournaments and lobbies both
//! tell nobody of what isn't stored, so both wait in this way.

use std::time::Duration;

use latehome_net::Timestamp;

/// The time from a failure to the next try.
const PAUSE: Duration = Duration::from_secs(2);

/// The fault that work is waiting on, if there is one.
#[derive(Debug, Default)]
pub(crate) struct Retry(Option<Setback>);

#[derive(Debug)]
struct Setback {
    why: String,
    next_try: Timestamp,
}

impl Retry {
    /// Whether the work may be tried now.
    pub(crate) fn is_due(&self, now: Timestamp) -> bool {
        self.0.as_ref().is_none_or(|fault| fault.next_try <= now)
    }

    /// Why the last try failed, if it did.
    pub(crate) fn why(&self) -> Option<&str> {
        self.0.as_ref().map(|fault| fault.why.as_str())
    }

    /// Notes a failure, and says whether its cause is new. A cause that repeats is reported once.
    pub(crate) fn fail(&mut self, now: Timestamp, why: &str) -> bool {
        let is_new = self.why() != Some(why);
        self.0 = Some(Setback { why: why.to_owned(), next_try: now + PAUSE });
        is_new
    }

    /// Notes a success, and says whether it ends a fault.
    pub(crate) fn succeed(&mut self) -> bool {
        self.0.take().is_some()
    }
}
