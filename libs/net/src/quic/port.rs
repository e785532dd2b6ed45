//! A socket, and the links that go through it.

use std::collections::VecDeque;
use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use latehome_shared::time::TICK;
use quinn_proto::{
    ClientConfig, Connection, ConnectionHandle, DatagramEvent, Endpoint, EndpointConfig, Incoming,
    RandomConnectionIdGenerator, ServerConfig,
};

use super::link::{Link, LinkNews};
use super::socket::Socket;
use super::transport::{CALL_PAUSE, SERVER_NAME};

/// With more handshakes than this under way, a caller must first show that its address is its own.
const UNCHECKED_HANDSHAKES: usize = 32;
/// An unwatched socket is read once more in a tick for each so many links, so that even the smallest buffer
/// that a system gives it doesn't overflow.
const LINKS_TO_A_READ: usize = 128;
/// The wait before going on with work that was left, or that an answer is expected to allow.
const SOON: Duration = Duration::from_millis(1);
/// A flush stops after about so many packets. Their acknowledgements are then read, and no tick is held up.
const LONGEST_FLUSH: usize = 128;

/// Names one of a port's links. No later link has the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LinkId {
    slot: usize,
    serial: u64,
}

/// How many a server takes at a time. Any more are told to try again.
#[derive(Clone, Copy, Debug, Default)]
pub struct Capacity {
    /// Connections of any kind.
    pub links: usize,
    /// Those that haven't opened their stream yet.
    pub handshakes: usize,
}

/// Whoever has a port goes round [`Port::wait`], [`Port::read`], [`Port::poll_news`] and [`Port::flush`].
/// Dropping it drops every connection.
#[derive(Debug)]
pub struct Port {
    socket: Socket,
    endpoint: Endpoint,
    /// Each link and its serial, at the index that the endpoint knows it by.
    slots: Vec<Option<(u64, Link)>>,
    links_so_far: u64,
    news: VecDeque<(LinkId, LinkNews)>,
    /// There is none if the port takes no calls.
    capacity: Option<Capacity>,
    calls: VecDeque<Incoming>,
    next_call: Instant,
    refusals: u64,
    last_read: Instant,
    has_unread: bool,
    /// The slot at which the next flush begins, so that one which stops short is unfair to nobody.
    next_slot: usize,
}

impl Port {
    /// A port that takes calls. It must be made within a tokio runtime.
    pub fn listening(
        socket: UdpSocket,
        config: EndpointConfig,
        mut server: ServerConfig,
        capacity: Capacity,
    ) -> io::Result<Self> {
        server.max_incoming(4 * capacity.handshakes).incoming_buffer_size(16 << 10);
        let endpoint = Endpoint::new(Arc::new(config), Some(Arc::new(server)), false, None);
        Self::new(socket, endpoint, Some(capacity))
    }

    /// A port with one link, which has begun its handshake with `server`.
    pub(super) fn calling(
        socket: UdpSocket,
        config: ClientConfig,
        server: SocketAddr,
    ) -> io::Result<(Self, LinkId)> {
        // The socket has only this link, so the server's packets needn't name it.
        let mut nameless = EndpointConfig::default();
        nameless.cid_generator(|| Box::new(RandomConnectionIdGenerator::new(0)));
        let mut port = Self::new(socket, Endpoint::new(nameless.into(), None, false, None), None)?;
        let call = port.endpoint.connect(Instant::now(), config, server, SERVER_NAME);
        let id = port.add(call.map_err(io::Error::other)?);
        Ok((port, id))
    }

    fn new(socket: UdpSocket, endpoint: Endpoint, capacity: Option<Capacity>) -> io::Result<Self> {
        let now = Instant::now();
        Ok(Self {
            socket: Socket::new(socket)?,
            endpoint,
            slots: Vec::new(),
            links_so_far: 0,
            news: VecDeque::new(),
            capacity,
            calls: VecDeque::new(),
            next_call: now,
            refusals: 0,
            last_read: now,
            has_unread: false,
            next_slot: 0,
        })
    }

    /// The link, unless it is long over.
    pub fn link(&mut self, id: LinkId) -> Option<&mut Link> {
        let (serial, link) = self.slots.get_mut(id.slot)?.as_mut()?;
        (*serial == id.serial).then_some(link)
    }

    /// The next thing to have happened.
    pub fn poll_news(&mut self) -> Option<(LinkId, LinkNews)> {
        self.news.pop_front()
    }

    /// How many callers have been told to try again since this was last asked.
    pub fn take_refusals(&mut self) -> u64 {
        std::mem::take(&mut self.refusals)
    }

    /// Waits until there may be something to read or to flush. It is safe to drop the future.
    ///
    /// Waking for each packet would be most of a server's work. So where the system notes when each came, a
    /// server's port doesn't. It counts on being read and flushed in every tick, and asks for more only while
    /// it is crowded or busy.
    pub async fn wait(&self) {
        let links = self.slots.iter().flatten().map(|(_, link)| link);
        let is_behind = self.has_unread || !self.calls.is_empty();
        let due = if self.socket.is_watched() && !is_behind {
            links.filter_map(|link| link.due).min()
        } else if is_behind || links.clone().any(Link::is_busy) {
            Some(self.last_read + SOON)
        } else {
            let reads = self.endpoint.open_connections().div_ceil(LINKS_TO_A_READ) as u32;
            Some(self.last_read + if reads > 1 { TICK / reads } else { 2 * TICK })
        };
        match due {
            Some(due) => drop(tokio::time::timeout_at(due.into(), self.socket.readable()).await),
            None => self.socket.readable().await,
        }
    }

    /// Takes in the packets that have come.
    pub fn read(&mut self) {
        let Self { socket, endpoint, slots, news, calls, .. } = self;
        let mut response = Vec::new();
        self.has_unread = socket.receive(|socket, came, from, packet| {
            response.clear();
            match endpoint.handle(came, from.addr, from.dst_ip, None, packet.into(), &mut response)
            {
                Some(DatagramEvent::ConnectionEvent(ConnectionHandle(slot), packet)) => {
                    if let Some((serial, link)) = &mut slots[slot] {
                        let id = LinkId { slot, serial: *serial };
                        link.receive(came, packet, |it| news.push_back((id, it)));
                    }
                }
                Some(DatagramEvent::NewConnection(call)) => calls.push_back(call),
                Some(DatagramEvent::Response(transmit)) => {
                    drop(socket.try_send(&transmit, &response))
                }
                None => {}
            }
        });
        self.last_read = Instant::now();
        if self.capacity.is_some() {
            self.socket.stop_watching();
        }
        while self.next_call <= self.last_read
            && let Some(call) = self.calls.pop_front()
        {
            self.next_call = self.next_call.max(self.last_read - SOON) + CALL_PAUSE;
            self.answer(call);
        }
    }

    fn answer(&mut self, call: Incoming) {
        let (room, mut response) = (self.capacity.unwrap_or_default(), Vec::new());
        let handshakes = self.slots.iter().flatten().filter(|(_, link)| link.is_opening()).count();
        let transmit = if handshakes >= UNCHECKED_HANDSHAKES
            && call.may_retry()
            && !call.remote_address_validated()
        {
            self.endpoint.retry(call, &mut response).ok()
        } else if handshakes < room.handshakes && self.endpoint.open_connections() < room.links {
            let accepted = self.endpoint.accept(call, Instant::now(), &mut response, None);
            accepted.map(|it| self.add(it)).err().and_then(|error| error.response)
        } else {
            self.refusals += 1;
            Some(self.endpoint.refuse(call, &mut response))
        };
        if let Some(transmit) = transmit {
            self.socket.try_send(&transmit, &response).ok();
        }
    }

    fn add(
        &mut self,
        (ConnectionHandle(slot), connection): (ConnectionHandle, Connection),
    ) -> LinkId {
        self.links_so_far += 1;
        self.slots.resize_with(self.slots.len().max(slot + 1), || None);
        self.slots[slot] = Some((self.links_so_far, Link::new(connection, Instant::now())));
        LinkId { slot, serial: self.links_so_far }
    }

    /// Sends what is due. If there is a great deal, some is left for the next flush.
    pub fn flush(&mut self) {
        let (now, mut packets) = (Instant::now(), 0);
        for _ in 0..self.slots.len() {
            let slot = self.next_slot;
            self.next_slot = (slot + 1) % self.slots.len();
            packets += self.flush_slot(now, slot);
            if packets >= LONGEST_FLUSH {
                break;
            }
        }
    }

    /// Sends `datagram` now, with whatever else its link has.
    pub fn send_datagram(&mut self, id: LinkId, datagram: Bytes) {
        if let Some(link) = self.link(id) {
            link.send_datagram(datagram);
            self.flush_slot(Instant::now(), id.slot);
        }
    }

    fn flush_slot(&mut self, now: Instant, slot: usize) -> usize {
        let Self { socket, endpoint, slots, news, .. } = self;
        let is_due = |(_, link): &&mut (_, Link)| link.due.is_some_and(|due| due <= now);
        let Some((serial, link)) = slots[slot].as_mut().filter(is_due) else { return 0 };
        let id = LinkId { slot, serial: *serial };
        let tell = |it| news.push_back((id, it));
        let packets = link.flush(now, socket, (endpoint, ConnectionHandle(slot)), tell);
        // A client may yet read what came before the end.
        if link.connection().is_drained() && link.connection().side().is_server() {
            slots[slot] = None;
        }
        packets
    }

    /// Takes no more calls, and goes on until every link has ended. Any that isn't closing by itself never will.
    pub async fn wind_down(&mut self) {
        self.capacity = None;
        self.flush();
        while self.endpoint.open_connections() > 0 {
            self.wait().await;
            self.read();
            self.news.clear();
            self.flush();
        }
    }
}

impl Drop for Port {
    fn drop(&mut self) {
        self.calls.drain(..).for_each(|call| self.endpoint.ignore(call));
        for slot in 0..self.slots.len() {
            if let Some((_, link)) = &mut self.slots[slot] {
                link.drop_connection();
                self.flush_slot(Instant::now(), slot);
            }
        }
    }
}
