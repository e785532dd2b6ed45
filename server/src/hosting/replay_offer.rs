//! A finished race's results, and its replay for the clients who ask for it.

use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use latehome_net::wire::{LARGEST_REPLAY, ToClient};
use latehome_shared::codec;
use latehome_shared::contest::FlownRace;
use latehome_shared::replay::Replay;

use super::outbox::{Outbox, Output, Peer};

/// The message that tells how `race` ended.
pub(super) fn results_of(race: &FlownRace) -> ToClient {
    ToClient::Results(race.replay.results.clone(), race.faults.clone(), race.assisted.clone())
}

/// One peer's right to one copy of a replay. Each peer is given a clone when it is told the results.
#[derive(Clone, Debug)]
pub(super) struct ReplayOffer(Arc<Offered>);

#[derive(Debug)]
struct Offered {
    replay: Replay,
    /// The replay is encoded for the first peer to ask, and the rest share those bytes.
    message: OnceLock<Bytes>,
}

impl ReplayOffer {
    pub(super) fn of(replay: &Replay) -> Self {
        Self(Arc::new(Offered { replay: replay.clone(), message: OnceLock::new() }))
    }

    /// Whether the replay may be small enough to send. If not, it certainly isn't.
    pub(super) fn may_fit(&self) -> bool {
        self.0.replay.size_of_inputs() <= LARGEST_REPLAY as u64
    }

    /// Sends the replay, or word that it is too large.
    pub(super) fn send(self, peer: Peer, outbox: &mut Outbox) {
        let message = self.0.message.get_or_init(|| {
            let file = self
                .may_fit()
                .then(|| self.0.replay.to_bytes())
                .filter(|file| file.len() <= LARGEST_REPLAY);
            codec::encode(&ToClient::Replay(file)).into()
        });
        outbox.push(Output::Message(peer, message.clone()));
    }
}
