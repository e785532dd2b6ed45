//! Who is out of a match, and what that costs them.

use crate::flight::{Ship, ShipId};
use crate::time::{TICKS_PER_SECOND, Tick};

/// A pilot may be out for this many ticks and lose nothing, which is long enough to reload a page.
const GRACE: u32 = 15 * TICKS_PER_SECOND;

/// For each ship that is out of the match, the tick in which it went out. It follows from the ships,
/// so a checksum needn't include it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Attendance(Vec<Option<Tick>>);

impl Attendance {
    /// Notes which of `ships` are out, at the end of the tick `during`.
    pub(super) fn take(&mut self, ships: &[Ship], during: Tick) {
        self.0.resize(ships.len(), None);
        for (since, ship) in self.0.iter_mut().zip(ships) {
            *since = ship.has_given_up().then(|| since.unwrap_or(during));
        }
    }

    fn out_since(&self, id: ShipId) -> Option<Tick> {
        *self.0.get(id.index())?
    }

    /// Whether the match has stopped waiting for ship `id` to come back.
    pub(super) fn is_gone(&self, id: ShipId, now: Tick) -> bool {
        self.out_since(id).is_some_and(|since| now.since(since) >= GRACE)
    }

    /// When ship `id` left, if the match ended `now`. A pilot has left who is gone, or who has
    /// been out for half of a match that is too short for that.
    pub(super) fn left_at(&self, id: ShipId, now: Tick) -> Option<Tick> {
        self.out_since(id).filter(|&since| now.since(since) >= GRACE.min(since.0))
    }
}
