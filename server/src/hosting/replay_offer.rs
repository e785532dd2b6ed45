//! A finished race's replay, for the clients who ask for it.

use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use latehome_net::wire::{LARGEST_REPLAY, ToClient};
use latehome_shared::codec;
use latehome_shared::replay::Replay;

use super::outbox::{Outbox, Output, Peer};

/// One peer's right to one copy. Each is given a clone with the race's results, and not before.
#[derive(Clone, Debug)]
pub(super) struct ReplayOffer(Arc<Offered>);

#[derive(Debug)]
struct Offered {
    replay: Replay,
    /// It is encoded for the first to ask, and shared with the rest.
    message: OnceLock<Bytes>,
}

impl ReplayOffer {
    pub(super) fn of(replay: &Replay) -> Self {
        Self(Arc::new(Offered { replay: replay.clone(), message: OnceLock::new() }))
    }

    /// Sends the replay, or word that it is too large.
    pub(super) fn send(self, peer: Peer, outbox: &mut Outbox) {
        let message = self.0.message.get_or_init(|| {
            let may_fit = self.0.replay.size_of_inputs() <= LARGEST_REPLAY as u64;
            let file = may_fit
                .then(|| self.0.replay.to_bytes())
                .filter(|file| file.len() <= LARGEST_REPLAY);
            codec::encode(&ToClient::Replay(file)).into()
        });
        outbox.push(Output::Message(peer, message.clone()));
    }
}
