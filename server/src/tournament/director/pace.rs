//! Whether races may start: what the organiser has ordered, the timetable, and any fault of this machine's.

use std::time::Duration;

use latehome_net::Timestamp;
use tracing::{error, info};

use super::timetable::Timetable;
use crate::retry::Retry;
use crate::tournament::Action;

/// How long pilots get to find their keys again after a pause.
const RESUME_DELAY: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(super) struct Pace {
    pub(super) mode: RunMode,
    pub(super) timetable: Timetable,
    /// The fault on which the tournament is stuck, if there is one.
    pub(super) retry: Retry,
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
    pub(super) fn begin_trouble(&mut self, now: Timestamp, kind: Trouble, why: String) {
        self.trouble = Some(kind);
        if self.retry.fail(now, &why) {
            error!(
                "the tournament is on hold, and goes on by itself once this is mended. Nothing \
                 announced is lost. {why}"
            );
        }
    }

    /// Ends a fault of this `kind`, or with `None` one of any kind.
    pub(super) fn end_trouble(&mut self, kind: Option<Trouble>) {
        if (kind.is_none() || kind == self.trouble) && self.retry.succeed() {
            info!("The tournament can go on");
        }
    }
}
