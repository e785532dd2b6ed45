//! The tick loop's end of one client's connection, whether that is QUIC or a WebSocket.

use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use bytes::Bytes;
use latehome_net::Timestamp;
use latehome_net::password::Binding;
use latehome_net::wire::Farewell;
use tokio::sync::{mpsc, oneshot};

use crate::hosting::{LinkReport, Peer};

/// How long a client has to read its farewell and hang up, before the server does.
pub(super) const FAREWELL_TIME: Duration = Duration::from_secs(2);
/// The pause after taking a call. A handshake is the most work that a client can ask for, so
/// hundreds at once would make ticks late.
pub(super) const CALL_PAUSE: Duration = Duration::from_millis(3);
/// Messages that may wait for a client that isn't reading.
const BACKLOG: usize = 512;

/// What a connection tells the tick loop.
pub(super) enum Inbound {
    Connected(Box<PeerLink>, IpAddr, Binding),
    Message(Vec<u8>),
    Datagram(Timestamp, Bytes),
    /// Something too large, or in no form that a client sends.
    Nonsense,
    Disconnected {
        deliberate: bool,
    },
}

/// The way to the tick loop, shared by every connection.
#[derive(Clone, Debug)]
pub(super) struct Inlet {
    sender: mpsc::Sender<(Peer, Inbound)>,
    peers_so_far: Arc<AtomicU64>,
}

impl Inlet {
    pub(super) fn new() -> (Self, mpsc::Receiver<(Peer, Inbound)>) {
        let (sender, receiver) = mpsc::channel(1024);
        (Self { sender, peers_so_far: Arc::default() }, receiver)
    }

    /// Gives the tick loop a new connection, unless the loop has ended.
    pub(super) async fn connect(
        &self,
        transport: Box<dyn Transport>,
        address: IpAddr,
        binding: Binding,
    ) -> Option<Outgoing> {
        let peer = Peer(self.peers_so_far.fetch_add(1, Ordering::Relaxed) + 1);
        let ((messages, backlog), (farewell, dismissed)) =
            (mpsc::channel(BACKLOG), oneshot::channel());
        let link = PeerLink { transport, messages, farewell, measured: Timestamp::now() };
        self.send(peer, Inbound::Connected(link.into(), address, binding)).await?;
        Some(Outgoing { peer, messages: backlog, farewell: dismissed })
    }

    /// Waits while the tick loop is behind, and gives `None` if it has ended.
    pub(super) async fn send(&self, peer: Peer, news: Inbound) -> Option<()> {
        self.sender.send((peer, news)).await.ok()
    }
}

/// What differs from one kind of connection to another.
pub(super) trait Transport: Send {
    /// Sends `datagram` soon or never. This must not wait, or queue it behind older datagrams.
    fn send_datagram(&self, datagram: Bytes);

    /// The time there and back, and the bytes sent since this was last asked, with their headers.
    fn measure(&mut self) -> (Duration, usize);
}

pub(super) struct PeerLink {
    pub(super) transport: Box<dyn Transport>,
    messages: mpsc::Sender<Bytes>,
    farewell: oneshot::Sender<Farewell>,
    measured: Timestamp,
}

/// The connection's own end of a [`PeerLink`].
pub(super) struct Outgoing {
    pub(super) peer: Peer,
    pub(super) messages: mpsc::Receiver<Bytes>,
    /// The farewell comes after the last of the messages has been queued.
    pub(super) farewell: oneshot::Receiver<Farewell>,
}

impl PeerLink {
    /// Queues a message, unless the client has left too many unread.
    pub(super) fn send(&self, message: Bytes) -> Result<(), Farewell> {
        match self.messages.try_send(message) {
            Err(mpsc::error::TrySendError::Full(_)) => Err(Farewell::Silent),
            Ok(()) | Err(mpsc::error::TrySendError::Closed(_)) => Ok(()),
        }
    }

    pub(super) fn report(&mut self, now: Timestamp) -> LinkReport {
        let (ping, bytes_sent) = self.transport.measure();
        LinkReport { ping, bytes_sent, span: now - std::mem::replace(&mut self.measured, now) }
    }

    pub(super) fn close(self, farewell: Farewell) {
        self.farewell.send(farewell).ok();
    }
}
