//! One client's connection, carried between quinn and the service's loop.

use std::net::IpAddr;
use std::time::Duration;

use bytes::Bytes;
use latehome_net::Timestamp;
use latehome_net::password::Binding;
use latehome_net::quic::frame::{self, ReadError};
use latehome_net::quic::transport;
use latehome_net::wire::{Farewell, LARGEST_TO_SERVER};
use latehome_shared::codec;
use quinn::{Connection, ConnectionError, Incoming, RecvStream, SendStream};
use tokio::sync::{OwnedSemaphorePermit, mpsc, oneshot};
use tokio::time::timeout;

use crate::hosting::Peer;

/// How long a client has to finish the TLS handshake and open its stream.
const HANDSHAKE_TIME: Duration = Duration::from_secs(5);
/// How long a client has to read its farewell and hang up, before the server does.
pub(super) const FAREWELL_TIME: Duration = Duration::from_secs(2);
/// Messages that may wait for a client that isn't reading.
const BACKLOG: usize = 512;

/// What a connection tells the service.
pub(super) enum Inbound {
    Connected(Box<Link>, IpAddr, Binding),
    Message(Vec<u8>),
    Datagram(Timestamp, Bytes),
    Oversized,
    Disconnected { deliberate: bool },
}

/// The service's end of a connection.
pub(super) struct Link {
    connection: Connection,
    messages: mpsc::Sender<Bytes>,
    farewell: oneshot::Sender<Farewell>,
}

impl Link {
    /// Queues a message, unless the client has left too many unread.
    pub(super) fn send(&self, message: Bytes) -> Result<(), Farewell> {
        match self.messages.try_send(message) {
            Err(mpsc::error::TrySendError::Full(_)) => Err(Farewell::Silent),
            Ok(()) | Err(mpsc::error::TrySendError::Closed(_)) => Ok(()),
        }
    }

    pub(super) fn send_datagram(&self, datagram: Bytes) {
        // A datagram may be lost in any case, and a lost connection is reported by its task.
        self.connection.send_datagram(datagram).ok();
    }

    pub(super) fn ping(&self) -> Duration {
        self.connection.rtt()
    }

    pub(super) fn close(self, farewell: Farewell) {
        self.farewell.send(farewell).ok();
    }
}

/// Runs a connection from its handshake to its end. `handshake` is given back once that is done.
pub(super) async fn run(
    peer: Peer,
    incoming: Incoming,
    handshake: OwnedSemaphorePermit,
    service: mpsc::Sender<(Peer, Inbound)>,
) -> Option<()> {
    let open = async {
        let connection = incoming.await.ok()?;
        let streams = connection.accept_bi().await.ok()?;
        Some((connection, streams))
    };
    let (connection, (mut send, mut receive)) = timeout(HANDSHAKE_TIME, open).await.ok()??;
    drop(handshake);

    let (messages, mut backlog) = mpsc::channel(BACKLOG);
    let (farewell, dismissed) = oneshot::channel();
    let link = Box::new(Link { connection: connection.clone(), messages, farewell });
    let address = connection.remote_address().ip().to_canonical();
    let connected = Inbound::Connected(link, address, transport::binding(&connection)?);
    service.send((peer, connected)).await.ok()?;

    let writing = write(&mut send, &mut backlog);
    tokio::pin!(writing);
    let lost = async {
        tokio::select! {
            () = read_messages(peer, &mut receive, &service) => {}
            () = read_datagrams(peer, &connection, &service) => {}
        }
        let deliberate = matches!(connection.close_reason(), Some(ConnectionError::ApplicationClosed(close)) if close.error_code == transport::GOODBYE);
        service.send((peer, Inbound::Disconnected { deliberate })).await.ok();
    };
    let farewell = tokio::select! {
        biased;
        farewell = dismissed => farewell.ok()?,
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

/// Writes what is queued. It never returns: a failure is the reading side's to report.
async fn write(stream: &mut SendStream, backlog: &mut mpsc::Receiver<Bytes>) {
    while let Some(message) = backlog.recv().await {
        if frame::write(stream, message).await.is_err() {
            break;
        }
    }
    std::future::pending().await
}

async fn read_messages(
    peer: Peer,
    stream: &mut RecvStream,
    service: &mpsc::Sender<(Peer, Inbound)>,
) {
    loop {
        match frame::read(stream, LARGEST_TO_SERVER).await {
            Ok(message) => service.send((peer, Inbound::Message(message))).await.ok(),
            Err(ReadError::Ended) => return,
            Err(ReadError::TooLarge) => {
                service.send((peer, Inbound::Oversized)).await.ok();
                std::future::pending().await
            }
        };
    }
}

async fn read_datagrams(
    peer: Peer,
    connection: &Connection,
    service: &mpsc::Sender<(Peer, Inbound)>,
) {
    while let Ok(datagram) = connection.read_datagram().await {
        service.send((peer, Inbound::Datagram(Timestamp::now(), datagram))).await.ok();
    }
}
