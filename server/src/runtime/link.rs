//! The server's connections, whether they are QUIC or WebSockets.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use bytes::Bytes;
use latehome_net::Timestamp;
use latehome_net::password::Binding;
use latehome_net::wire::Farewell;

use super::quic_peer::{QuicLink, QuicPeers};
use super::web_peer::WebLink;
use crate::hosting::{LinkReport, Peer};
use crate::metrics::Metrics;

/// How long a client has to read its farewell and hang up, before the server does.
pub(super) const FAREWELL_TIME: Duration = Duration::from_secs(2);
/// Messages that may wait for a client that isn't reading.
pub(super) const BACKLOG: usize = 512;

/// What a connection tells the tick loop.
pub(super) enum Inbound {
    Connected(PeerLink, IpAddr, Binding),
    Message(Vec<u8>),
    Datagram(Timestamp, Bytes),
    /// Something too large, or in no form that a client sends.
    Nonsense,
    Disconnected {
        deliberate: bool,
    },
}

pub(super) enum PeerLink {
    Quic(QuicLink),
    Web(WebLink),
}

/// Gives each connection of either kind its own number. A clone counts on from the same.
#[derive(Clone, Debug, Default)]
pub(super) struct PeerNumbers(Arc<AtomicU64>);

impl PeerNumbers {
    pub(super) fn next(&self) -> Peer {
        Peer(self.0.fetch_add(1, Ordering::Relaxed) + 1)
    }
}

pub(super) struct Links {
    pub(super) quic: QuicPeers,
    /// Each link, and when it was last measured.
    all: BTreeMap<Peer, (PeerLink, Timestamp)>,
    metrics: Metrics,
}

impl Links {
    pub(super) fn new(quic: QuicPeers, metrics: Metrics) -> Self {
        Self { quic, all: BTreeMap::new(), metrics }
    }

    pub(super) fn add(&mut self, peer: Peer, link: PeerLink) {
        self.all.insert(peer, (link, Timestamp::now()));
    }

    /// Queues a message, unless the client has left too many unread.
    pub(super) fn send(&mut self, peer: Peer, message: Bytes) -> Result<(), Farewell> {
        match self.all.get(&peer) {
            Some((PeerLink::Quic(link), _)) => self.quic.send(link.id, message),
            Some((PeerLink::Web(link), _)) => link.send(message),
            None => Ok(()),
        }
    }

    /// Sends `datagram` soon or never. It is never queued behind an older one.
    pub(super) fn send_datagram(&mut self, peer: Peer, datagram: Bytes) {
        match self.all.get(&peer) {
            Some((PeerLink::Quic(link), _)) => self.quic.port.send_datagram(link.id, datagram),
            Some((PeerLink::Web(link), _)) => link.send_datagram(datagram),
            None => {}
        }
    }

    /// How each link has fared since this was last asked.
    pub(super) fn measure(&mut self, now: Timestamp) -> impl Iterator<Item = (Peer, LinkReport)> {
        self.metrics.connections.set(self.all.len() as i64);
        let Self { quic, all, metrics } = self;
        all.iter_mut().map(move |(&peer, (link, measured))| {
            let (ping, bytes_sent) = link.measure(quic, metrics);
            (peer, LinkReport { ping, bytes_sent, span: now - std::mem::replace(measured, now) })
        })
    }

    /// Forgets `peer`. With a `farewell` it is sent what is queued, and then hung up on.
    pub(super) fn remove(&mut self, peer: Peer, farewell: Option<Farewell>) {
        let Some((mut link, _)) = self.all.remove(&peer) else { return };
        link.measure(&mut self.quic, &self.metrics);
        match (link, farewell) {
            (PeerLink::Quic(link), Some(farewell)) => self.quic.close(link.id, farewell),
            (PeerLink::Web(link), Some(_)) => link.close(),
            (_, None) => {}
        }
    }
}

impl PeerLink {
    /// The time there and back, and the bytes sent since this was last asked, which are added to `metrics`.
    fn measure(&mut self, quic: &mut QuicPeers, metrics: &Metrics) -> (Duration, usize) {
        let (ping, bytes_sent) = match self {
            Self::Quic(link) => quic.measure(link),
            Self::Web(link) => link.measure(),
        };
        metrics.sent_bytes.inc_by(bytes_sent as u64);
        (ping, bytes_sent)
    }
}
