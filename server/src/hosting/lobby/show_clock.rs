//! Where a lobby's show has got to.

use latehome_net::Timestamp;
use latehome_net::wire::{ShowClock, ShowPhase, ToClient};

/// The phase that is on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Show {
    pub(super) phase: ShowPhase,
    pub(super) began: Timestamp,
    pub(super) ends: Timestamp,
    /// When anyone was last connected to see it.
    pub(super) seen: Timestamp,
}

impl Show {
    pub(super) fn message(self, now: Timestamp) -> ToClient {
        let Self { phase, began, ends, .. } = self;
        ToClient::Show(Some(ShowClock { phase, elapsed: now - began, left: ends - now }))
    }
}
