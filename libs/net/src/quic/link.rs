//! One connection, with its one stream of messages and its datagrams.

use std::net::IpAddr;
use std::time::{Duration, Instant};

use bytes::Bytes;
use quinn_proto::{
    Connection, ConnectionError, ConnectionEvent, ConnectionHandle, Dir, Endpoint, Event,
    StreamEvent, StreamId, TransportErrorCode, VarInt,
};

use super::frame::{FrameError, FrameReader, FrameWriter};
use super::socket::Socket;
use super::transport::{self, GOODBYE};
use crate::Timestamp;
use crate::password::Binding;

/// How long the TLS handshake and the opening of the stream may take.
const OPENING_TIME: Duration = Duration::from_secs(8);
/// A packet of its own for an acknowledgement would cost as much as a snapshot. So while snapshots flow, which
/// is while they are no further apart than this, a server's acknowledgements wait to go with the next.
const SNAPSHOT_GAP: Duration = Duration::from_millis(55);
/// A client's then wait for its next inputs, for this long at most.
const INPUT_GAP: Duration = Duration::from_millis(180);

/// Something that has happened on a link.
#[derive(Debug)]
pub enum LinkNews {
    /// Its stream is open. The binding ties the proof of a password or a seat to it.
    Opened(IpAddr, Binding),
    /// [`Link::read`] may have more to give.
    Readable,
    /// A datagram came at this time.
    Datagram(Timestamp, Bytes),
    /// It has ended, other than by a call of [`Link::close`] or [`Link::drop_connection`].
    Closed(Closure),
}

/// How a link ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Closure {
    /// The other end left on purpose, with these last words.
    Goodbye(Bytes),
    /// A server said to try again.
    Refused,
    /// Anything else.
    Lost,
}

/// All that a link has sent.
#[derive(Clone, Copy, Debug, Default)]
pub struct Traffic {
    /// The time there and back.
    pub ping: Duration,
    /// UDP's datagrams.
    pub packets: u64,
    /// The bytes in those.
    pub bytes: u64,
    /// The bytes in those that were lost.
    pub lost_bytes: u64,
}

/// One connection of a [`Port`](super::Port).
#[derive(Debug)]
pub struct Link {
    connection: Box<Connection>,
    stream: Option<StreamId>,
    reader: FrameReader,
    writer: FrameWriter,
    /// When it is closed, if it hasn't ended by then, and with what code and last words.
    deadline: Option<(Instant, VarInt, Bytes)>,
    /// When it next has something to send, or a timer to see to.
    pub(super) due: Option<Instant>,
    /// Whether something has been queued that hasn't been sent.
    has_unsent: bool,
    /// When the server last sent a datagram, or the client last received one.
    last_snapshot: Instant,
    last_flush: Instant,
}

impl Link {
    pub(super) fn new(connection: Connection, now: Instant) -> Self {
        Self {
            connection: Box::new(connection),
            stream: None,
            reader: FrameReader::default(),
            writer: FrameWriter::default(),
            deadline: Some((now + OPENING_TIME, VarInt::default(), Bytes::new())),
            due: Some(now),
            has_unsent: true,
            last_snapshot: now.checked_sub(SNAPSHOT_GAP).unwrap_or(now),
            last_flush: now,
        }
    }

    /// Queues a message.
    pub fn send(&mut self, message: Bytes) {
        self.writer.push(message);
        self.hasten();
    }

    /// How many messages wait for the other end to make room for them.
    pub fn backlog(&self) -> usize {
        self.writer.backlog()
    }

    /// Queues a datagram, in place of any that haven't left.
    pub(super) fn send_datagram(&mut self, datagram: Bytes) {
        // A datagram may be lost in any case, and a lost connection is news of its own.
        self.connection.datagrams().send(datagram, true).ok();
        let now = self.hasten();
        if self.connection.side().is_server() {
            self.last_snapshot = now;
        }
    }

    /// The next message, if it has all come. It may have `limit` bytes.
    pub fn read(&mut self, limit: usize) -> Result<Option<Vec<u8>>, FrameError> {
        let Some(stream) = self.stream else { return Ok(None) };
        let mut stream = self.connection.recv_stream(stream);
        let mut chunks = stream.read(true).map_err(|_| FrameError::Ended)?;
        let message = self.reader.read(&mut chunks, limit);
        if chunks.finalize().should_transmit() {
            self.hasten();
        }
        message
    }

    /// Says goodbye with `last_words`, unless the other end does first within `patience`. What is still on
    /// its way by then is lost.
    pub fn close(&mut self, patience: Duration, last_words: Bytes) {
        self.deadline = Some((self.hasten() + patience, GOODBYE, last_words));
    }

    /// Ends the link with no goodbye, so that a server keeps its seat.
    pub fn drop_connection(&mut self) {
        self.deadline = Some((self.hasten(), VarInt::default(), Bytes::new()));
    }

    /// All that it has sent so far.
    pub fn traffic(&self) -> Traffic {
        let stats = self.connection.stats();
        let (packets, bytes) = (stats.udp_tx.datagrams, stats.udp_tx.bytes);
        Traffic { ping: stats.path.rtt, packets, bytes, lost_bytes: stats.path.lost_bytes }
    }

    /// Allows so many `bytes` of the stream to be unacknowledged.
    pub fn set_send_window(&mut self, bytes: u64) {
        self.connection.set_send_window(bytes);
    }

    pub(super) fn connection(&self) -> &Connection {
        &self.connection
    }

    pub(super) fn is_opening(&self) -> bool {
        self.stream.is_none() && !self.connection.is_closed()
    }

    /// Whether it has more to send, now or as soon as the other end answers.
    pub(super) fn is_busy(&self) -> bool {
        let is_waiting = self.stream.is_none() || self.backlog() > 0;
        self.has_unsent || is_waiting && !self.connection.is_closed()
    }

    /// Makes it due at once, and gives the time.
    fn hasten(&mut self) -> Instant {
        self.has_unsent = true;
        *self.due.insert(Instant::now())
    }

    /// Takes in a packet that `came` then.
    pub(super) fn receive(
        &mut self,
        came: Instant,
        packet: ConnectionEvent,
        mut tell: impl FnMut(LinkNews),
    ) {
        self.connection.handle_event(packet);
        let (mut has_datagram, mut has_more) = (false, false);
        self.report(came, |news| {
            *if let LinkNews::Datagram(..) = news { &mut has_datagram } else { &mut has_more } =
                true;
            tell(news);
        });
        let flowing_until = self.last_snapshot + SNAPSHOT_GAP;
        let answer_by = if self.connection.side().is_server() {
            flowing_until
        } else if has_datagram {
            self.last_snapshot = came;
            if came < flowing_until { self.last_flush + INPUT_GAP } else { came }
        } else {
            came
        };
        self.due = Some(if has_more || self.is_busy() { came } else { answer_by });
    }

    /// Sends what it has and sees to its timers, and gives the number of packets that it sent.
    pub(super) fn flush(
        &mut self,
        now: Instant,
        socket: &mut Socket,
        (endpoint, handle): (&mut Endpoint, ConnectionHandle),
        tell: impl FnMut(LinkNews),
    ) -> usize {
        if let Some(stream) = self.stream.filter(|_| self.backlog() > 0) {
            self.writer.write(&mut self.connection.send_stream(stream));
        }
        // A packet puts off the timers that would probe for an answer to the one before, so it goes first.
        let mut packets = self.transmit(now, socket);
        let closing = self.deadline.take_if(|(deadline, ..)| *deadline <= now);
        let mut has_more = closing.is_some();
        if let Some((_, code, last_words)) = closing {
            self.connection.close(now, code, last_words);
        }
        if self.connection.poll_timeout().is_some_and(|timer| timer <= now) {
            self.connection.handle_timeout(now);
            has_more = true;
        }
        while let Some(event) = self.connection.poll_endpoint_events() {
            if let Some(answer) = endpoint.handle_event(handle, event) {
                self.connection.handle_event(answer);
                has_more = true;
            }
        }
        if has_more {
            packets += self.transmit(now, socket);
        }
        self.report(now, tell);
        self.last_flush = now;
        self.has_unsent = !socket.make_ready();
        let deadline = self.deadline.as_ref().map(|(deadline, ..)| *deadline);
        // The next snapshot will have the answer that a timer is waiting for, or will take its probe's place.
        let timer =
            self.connection.poll_timeout().map(|it| it.max(self.last_snapshot + SNAPSHOT_GAP));
        let times = [timer, deadline, self.has_unsent.then_some(now)];
        self.due = times.into_iter().flatten().min();
        packets
    }

    fn transmit(&mut self, now: Instant, socket: &mut Socket) -> usize {
        let (mut packets, most) = (0, socket.most_segments());
        while socket.make_ready()
            && let Some(transmit) = self.connection.poll_transmit(now, most, &mut socket.outgoing)
        {
            packets += transmit.segment_size.map_or(1, |each| transmit.size.div_ceil(each));
            socket.send(transmit);
        }
        packets
    }

    fn report(&mut self, now: Instant, mut tell: impl FnMut(LinkNews)) {
        while let Some(event) = self.connection.poll() {
            match event {
                Event::Connected if self.connection.side().is_client() => {
                    let stream = self.connection.streams().open(Dir::Bi);
                    self.open(stream, &mut tell);
                }
                Event::Stream(StreamEvent::Opened { dir: Dir::Bi }) => {
                    let stream = self.connection.streams().accept(Dir::Bi);
                    self.open(stream, &mut tell);
                }
                Event::Stream(StreamEvent::Readable { .. }) => tell(LinkNews::Readable),
                Event::DatagramReceived => {
                    while let Some(datagram) = self.connection.datagrams().recv() {
                        tell(LinkNews::Datagram(now.into(), datagram));
                    }
                }
                Event::ConnectionLost { reason } => tell(LinkNews::Closed(reason.into())),
                _ => {}
            }
        }
    }

    /// Makes `stream` the link's one stream, unless it has had one.
    fn open(&mut self, stream: Option<StreamId>, tell: &mut impl FnMut(LinkNews)) {
        if let (None, Some(_), Some(binding)) =
            (self.stream, stream, transport::binding(&self.connection))
        {
            (self.stream, self.deadline) = (stream, None);
            tell(LinkNews::Opened(self.connection.remote_address().ip(), binding));
            tell(LinkNews::Readable);
        }
    }
}

impl From<ConnectionError> for Closure {
    fn from(error: ConnectionError) -> Self {
        match error {
            ConnectionError::ApplicationClosed(close) if close.error_code == GOODBYE => {
                Self::Goodbye(close.reason)
            }
            ConnectionError::ConnectionClosed(close)
                if close.error_code == TransportErrorCode::CONNECTION_REFUSED =>
            {
                Self::Refused
            }
            _ => Self::Lost,
        }
    }
}
