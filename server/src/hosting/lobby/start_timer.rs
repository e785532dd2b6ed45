//! When a waiting lobby races.

use std::time::Duration;

use latehome_net::Timestamp;
use latehome_net::wire::StartRule;

/// How long everyone must have been ready, so that a group who arrive together race together.
const SETTLE: Duration = Duration::from_secs(1);
/// How long those who are ready wait for those who aren't, even for the host.
pub(super) const PATIENCE: Duration = Duration::from_secs(30);
/// The same after a show, through all of which they could have got ready.
pub(super) const PATIENCE_AFTER_SHOW: Duration = Duration::from_secs(15);

/// How many of the pilots who are here are ready, and how many are not.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Headcount {
    pub(super) ready: u16,
    pub(super) unready: u16,
}

#[derive(Debug)]
pub(super) struct StartTimer {
    /// Start with this many ready, rather than with all.
    quorum: Option<u16>,
    not_before: Timestamp,
    /// When anyone last came, went or changed their mind.
    last_activity: Timestamp,
    /// When the pilots who are ready will stop waiting for the rest.
    deadline: Option<Timestamp>,
    /// Whether the host has said to go, with everyone.
    pub(super) forced: bool,
}

impl StartTimer {
    pub(super) fn new(quorum: Option<u16>, now: Timestamp, pause: Duration) -> Self {
        Self { quorum, not_before: now + pause, last_activity: now, deadline: None, forced: false }
    }

    pub(super) fn note_activity(&mut self, now: Timestamp) {
        self.last_activity = now;
    }

    /// The rules or the course have changed, so those who aren't ready get their whole time again.
    pub(super) fn start_afresh(&mut self, now: Timestamp) {
        (self.last_activity, self.deadline) = (now, None);
    }

    pub(super) fn is_time(
        &mut self,
        now: Timestamp,
        headcount: Headcount,
        patience: Duration,
    ) -> bool {
        let Headcount { ready, unready } = headcount;
        let impatient = self.quorum.is_none() && ready > 0 && unready > 0;
        self.deadline = impatient.then(|| self.deadline.unwrap_or(now + patience));
        let agreed = match self.quorum {
            Some(quorum) => ready >= quorum,
            None if unready == 0 => ready > 0 && now >= self.last_activity + SETTLE,
            None => self.deadline.is_some_and(|deadline| now >= deadline),
        };
        self.forced &= ready + unready > 0;
        self.forced || (agreed && now >= self.not_before)
    }

    pub(super) fn rule(&self, now: Timestamp) -> StartRule {
        match self.deadline {
            Some(deadline) => StartRule::Within((deadline - now).as_secs_f64().ceil() as u16),
            None => self.quorum.map_or(StartRule::AllReady, StartRule::Quorum),
        }
    }
}
