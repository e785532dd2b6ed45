//! Whether races may start: what the organiser has ordered, and any fault of this machine's.

use std::time::Duration;

use latehome_net::Timestamp;

use super::output::{OrganiserNews, Outputs};
use crate::retry::Retry;
use crate::tournament::ruling::Action;

/// How long pilots get to find their keys again after a pause.
const RESUME_DELAY: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(super) struct Pace {
    pub(super) mode: RunMode,
    retry: Retry,
    /// What failed last.
    trouble: Option<Trouble>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) enum RunMode {
    #[default]
    Running,
    /// No race starts. There is a reason if the director chose this itself.
    Held(Option<String>),
    /// No race starts, and those under way are frozen.
    Paused,
    /// The frozen races go on at this time.
    Resuming(Timestamp),
    /// There is no server to fly anything.
    Stopped,
}

/// A kind of fault, which holds the tournament until a retry succeeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Trouble {
    Disk,
    StartingBots,
}

impl RunMode {
    pub(super) fn is_frozen(&self) -> bool {
        matches!(self, Self::Paused | Self::Resuming(_))
    }

    /// The mode that `action` leads to, if it is an order that has an effect.
    pub(super) fn after(&self, action: &Action, now: Timestamp, is_flying: bool) -> Option<Self> {
        Some(match (action, self) {
            (Action::Pause, _) => Self::Paused,
            (Action::Hold, _) if self.is_frozen() => Self::Paused,
            (Action::Hold, _) => Self::Held(None),
            (Action::Start, Self::Paused) if is_flying => Self::Resuming(now + RESUME_DELAY),
            (Action::Start, Self::Paused | Self::Held(_)) => Self::Running,
            _ => return None,
        })
    }
}

impl Pace {
    /// Why the tournament is stuck, if it is.
    pub(super) fn fault(&self) -> Option<&str> {
        self.retry.why()
    }

    /// Whether there is no fault, or it is time to try again.
    pub(super) fn may_try(&self, now: Timestamp) -> bool {
        self.retry.is_due(now)
    }

    pub(super) fn begin_trouble(
        &mut self,
        now: Timestamp,
        kind: Trouble,
        why: String,
        outputs: &mut Outputs,
    ) {
        self.trouble = Some(kind);
        if self.retry.fail(now, &why) {
            outputs.tell(OrganiserNews::Stuck(why));
        }
    }

    /// Ends a fault of this `kind`, or with `None` one of any kind.
    pub(super) fn end_trouble(&mut self, kind: Option<Trouble>, outputs: &mut Outputs) {
        if (kind.is_none() || kind == self.trouble) && self.retry.succeed() {
            outputs.note("The tournament can go on".to_owned());
        }
    }
}
