//! The tick loop's QUIC clients, whose packets it reads and sends itself.

use std::collections::BTreeMap;
use std::time::Duration;

use bytes::Bytes;
use latehome_net::quic::transport::SEND_WINDOW;
use latehome_net::quic::{Closure, FrameError, LinkId, LinkNews, Port, Traffic};
use latehome_net::wire::{Farewell, LARGEST_TO_SERVER};
use latehome_shared::codec;

use super::link::{BACKLOG, FAREWELL_TIME, Inbound, PeerLink, PeerNumbers};
use crate::hosting::Peer;
use crate::household;

/// IPv4's header and UDP's.
const HEADER_BYTES: u64 = 28;
/// A link that loses more than this share of its bytes is overfull, and not just noisy.
const OVERFULL: f64 = 0.3;
/// The stream's share of an overfull link: one packet at a time.
const LEAST_SEND_WINDOW: u64 = 1200;

pub(super) struct QuicPeers {
    pub(super) port: Port,
    numbers: PeerNumbers,
    /// The links that the server is listening to.
    peers: BTreeMap<LinkId, Peer>,
    /// The link whose messages are being read.
    reading: Option<LinkId>,
}

/// What the tick loop keeps of one QUIC client.
pub(super) struct QuicLink {
    pub(super) id: LinkId,
    last: Traffic,
    send_window: u64,
}

impl QuicPeers {
    pub(super) fn new(port: Port, numbers: PeerNumbers) -> Self {
        Self { port, numbers, peers: BTreeMap::new(), reading: None }
    }

    /// The next thing that a client has done, as far as the port has been read.
    pub(super) fn poll(&mut self) -> Option<(Peer, Inbound)> {
        loop {
            if let Some(id) = self.reading.take()
                && let Some(news) = self.read(id)
            {
                return Some(news);
            }
            let (id, news) = self.port.poll_news()?;
            match (news, self.peers.get(&id)) {
                (LinkNews::Opened(address, binding), _) => {
                    let peer = *self.peers.entry(id).or_insert(self.numbers.next());
                    let link = QuicLink { id, last: Traffic::default(), send_window: SEND_WINDOW };
                    return Some((
                        peer,
                        Inbound::Connected(PeerLink::Quic(link), household::of(address), binding),
                    ));
                }
                (LinkNews::Readable, _) => self.reading = Some(id),
                (LinkNews::Datagram(came, bytes), Some(&peer)) => {
                    return Some((peer, Inbound::Datagram(came, bytes)));
                }
                (LinkNews::Closed(closure), Some(_)) => {
                    let deliberate = matches!(closure, Closure::Goodbye(_));
                    return Some((self.peers.remove(&id)?, Inbound::Disconnected { deliberate }));
                }
                (LinkNews::Datagram(..) | LinkNews::Closed(_), None) => {}
            }
        }
    }

    fn read(&mut self, id: LinkId) -> Option<(Peer, Inbound)> {
        let (&peer, link) = (self.peers.get(&id)?, self.port.link(id)?);
        let news = match link.read(LARGEST_TO_SERVER).transpose()? {
            Ok(message) => {
                self.reading = Some(id);
                Inbound::Message(message)
            }
            Err(FrameError::TooLarge) => Inbound::Nonsense,
            Err(FrameError::Ended) => {
                link.drop_connection();
                self.peers.remove(&id);
                Inbound::Disconnected { deliberate: false }
            }
        };
        Some((peer, news))
    }

    /// Queues a message, unless the client has left too many unread.
    pub(super) fn send(&mut self, id: LinkId, message: Bytes) -> Result<(), Farewell> {
        match self.port.link(id) {
            Some(link) if link.backlog() >= BACKLOG => return Err(Farewell::Silent),
            Some(link) => link.send(message),
            None => {}
        }
        Ok(())
    }

    /// The time there and back, and the bytes sent since this was last asked, with their headers.
    ///
    /// This is also the stream's congestion control. Snapshots have none, since they keep to a
    /// budget, but a large map would otherwise be sent again and again into a full link.
    pub(super) fn measure(&mut self, kept: &mut QuicLink) -> (Duration, usize) {
        let Some(link) = self.port.link(kept.id) else { return (kept.last.ping, 0) };
        let now = link.traffic();
        let last = std::mem::replace(&mut kept.last, now);
        let (bytes, lost) =
            (now.bytes - last.bytes, now.lost_bytes.saturating_sub(last.lost_bytes));
        kept.send_window = match lost as f64 > OVERFULL * bytes as f64 {
            true => (kept.send_window / 4).max(LEAST_SEND_WINDOW),
            false => (kept.send_window * 3 / 2).min(SEND_WINDOW),
        };
        link.set_send_window(kept.send_window);
        (now.ping, (bytes + HEADER_BYTES * (now.packets - last.packets)) as usize)
    }

    /// Stops listening to a client, who is given time to read what is on its way, such as the last results.
    pub(super) fn close(&mut self, id: LinkId, farewell: Farewell) {
        self.peers.remove(&id);
        if let Some(link) = self.port.link(id) {
            link.close(FAREWELL_TIME, codec::encode(&farewell).into());
        }
    }
}
