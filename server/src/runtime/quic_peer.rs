//! Taking QUIC calls, and carrying each connection between quinn and the tick loop.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use latehome_net::Timestamp;
use latehome_net::quic::frame::{self, FrameError};
use latehome_net::quic::transport::{self, SEND_WINDOW};
use latehome_net::wire::LARGEST_TO_SERVER;
use latehome_shared::codec;
use quinn::{
    Connection, ConnectionError, ConnectionStats, Endpoint, Incoming, RecvStream, SendStream,
};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};
use tokio::time::timeout;

use super::link::{CALL_PAUSE, FAREWELL_TIME, Inbound, Inlet, Outgoing, Transport};
use crate::hosting::{MOST_HANDSHAKES, Peer};
use crate::household;
use crate::metrics::{Metrics, Refusal};

/// How long a client has to finish the TLS handshake and open its stream.
const HANDSHAKE_TIME: Duration = Duration::from_secs(8);
/// With more handshakes than this under way, a caller must first show that its address is its own.
const UNCHECKED_HANDSHAKES: usize = 32;

/// IPv4's header and UDP's.
const HEADER_BYTES: u64 = 28;
/// A link that loses more than this share of its bytes is overfull, and not just noisy.
const OVERFULL: f64 = 0.3;
/// The stream's share of an overfull link: one packet at a time.
const LEAST_SEND_WINDOW: u64 = 1200;

/// Takes calls for ever, up to `most_connections` at a time.
pub(super) async fn accept(
    endpoint: Endpoint,
    most_connections: usize,
    inlet: Inlet,
    metrics: Metrics,
) {
    let handshakes = Arc::new(Semaphore::new(MOST_HANDSHAKES));
    while let Some(incoming) = endpoint.accept().await {
        let under_way = MOST_HANDSHAKES - handshakes.available_permits();
        let has_room = endpoint.open_connections() < most_connections;
        if under_way >= UNCHECKED_HANDSHAKES && !incoming.remote_address_validated() {
            incoming.retry().ok();
        } else if let (true, Ok(permit)) = (has_room, handshakes.clone().try_acquire_owned()) {
            tokio::spawn(run(incoming, permit, inlet.clone()));
        } else {
            metrics.count_refusal(Refusal::Busy);
            incoming.refuse();
        }
        tokio::time::sleep(CALL_PAUSE).await;
    }
}

struct QuicTransport {
    connection: Connection,
    last: ConnectionStats,
    send_window: u64,
}

impl Transport for QuicTransport {
    fn send_datagram(&self, datagram: Bytes) {
        // A datagram may be lost in any case, and a lost connection is reported by its task.
        self.connection.send_datagram(datagram).ok();
    }

    /// This is also the stream's congestion control. Snapshots have none, since they keep to a
    /// budget, but a large map would otherwise be sent again and again into a full link.
    fn measure(&mut self) -> (Duration, usize) {
        let now = self.connection.stats();
        let last = std::mem::replace(&mut self.last, now);
        let bytes = now.udp_tx.bytes - last.udp_tx.bytes;
        let lost = now.path.lost_bytes.saturating_sub(last.path.lost_bytes);
        let window = match lost as f64 > OVERFULL * bytes as f64 {
            true => (self.send_window / 4).max(LEAST_SEND_WINDOW),
            false => (self.send_window * 3 / 2).min(SEND_WINDOW),
        };
        if window != std::mem::replace(&mut self.send_window, window) {
            self.connection.set_send_window(window);
        }
        let headers = HEADER_BYTES * (now.udp_tx.datagrams - last.udp_tx.datagrams);
        (now.path.rtt, (bytes + headers) as usize)
    }
}

/// Runs a connection from its handshake to its end. `handshake` is given back once that is done.
async fn run(incoming: Incoming, handshake: OwnedSemaphorePermit, inlet: Inlet) -> Option<()> {
    let open = async {
        let connection = incoming.await.ok()?;
        let streams = connection.accept_bi().await.ok()?;
        Some((connection, streams))
    };
    let (connection, (mut send, mut receive)) = timeout(HANDSHAKE_TIME, open).await.ok()??;
    drop(handshake);

    let (last, send_window) = (connection.stats(), SEND_WINDOW);
    let carrier = Box::new(QuicTransport { connection: connection.clone(), last, send_window });
    let (address, binding) = (connection.remote_address().ip(), transport::binding(&connection)?);
    let Outgoing { peer, mut messages, farewell } =
        inlet.connect(carrier, household::of(address), binding).await?;

    let writing = write(&mut send, &mut messages);
    tokio::pin!(writing);
    let lost = async {
        tokio::select! {
            () = read_messages(peer, &mut receive, &inlet) => {}
            () = read_datagrams(peer, &connection, &inlet) => {}
        }
        inlet.send(peer, Inbound::Disconnected { deliberate: said_goodbye(&connection) }).await;
    };
    let farewell = tokio::select! {
        biased;
        farewell = farewell => farewell.ok()?,
        () = lost => return None,
        () = &mut writing => return None,
    };
    // Closing at once would throw away what is still on its way, such as the last results.
    tokio::select! {
        _ = timeout(FAREWELL_TIME, connection.closed()) => {}
        () = writing => {}
    }
    connection.close(transport::GOODBYE, &codec::encode(&farewell));
    Some(())
}

fn said_goodbye(connection: &Connection) -> bool {
    match connection.close_reason() {
        Some(ConnectionError::ApplicationClosed(close)) => close.error_code == transport::GOODBYE,
        _ => false,
    }
}

/// Writes what is queued. It never returns: a failure is the reading side's to report.
async fn write(stream: &mut SendStream, backlog: &mut mpsc::Receiver<Bytes>) {
    while let Some(message) = backlog.recv().await {
        if frame::write(stream, message).await.is_err() {
            break;
        }
    }
    std::future::pending().await
}

async fn read_messages(peer: Peer, stream: &mut RecvStream, inlet: &Inlet) {
    loop {
        match frame::read(stream, LARGEST_TO_SERVER).await {
            Ok(message) => inlet.send(peer, Inbound::Message(message)).await,
            Err(FrameError::Ended) => return,
            Err(FrameError::TooLarge) => {
                inlet.send(peer, Inbound::Nonsense).await;
                std::future::pending().await
            }
        };
    }
}

async fn read_datagrams(peer: Peer, connection: &Connection, inlet: &Inlet) {
    while let Ok(datagram) = connection.read_datagram().await {
        inlet.send(peer, Inbound::Datagram(Timestamp::now(), datagram)).await;
    }
}
