//! The UDP socket under a QUIC endpoint. A datagram that can't be sent or received is one more that was lost.

use std::cell::RefCell;
use std::io::{self, ErrorKind, IoSliceMut};
use std::time::{Instant, SystemTime, UNIX_EPOCH};

use quinn_proto::Transmit;
use quinn_udp::{RecvMeta, UdpSocketState};
use socket2::SockRef;
use tokio::io::Interest;

/// How many reads one system call makes, and the room for each, in which the system may join datagrams up.
const BATCH: usize = 16;
const LARGEST_READ: usize = 64 << 10;
/// The most batches that are read in one go, so that a flood can't keep a tick waiting.
const MOST_BATCHES: usize = 64;
/// The most packets that one system call sends.
const MOST_SEGMENTS: usize = 10;

thread_local! {
    /// A crowd of bots has a socket each, and they share this.
    static INBOX: RefCell<Vec<u8>> = RefCell::new(vec![0; BATCH * LARGEST_READ]);
}

#[derive(Debug)]
pub(super) struct Socket {
    handle: Handle,
    /// There is none where the system refuses quinn's options, as Wine does. The game needs none of them.
    options: Option<UdpSocketState>,
    /// Whether the system has been seen to say when each datagram came.
    has_stamps: bool,
    /// When the socket was last found empty.
    emptied: Instant,
    /// What is to be sent next, which is for [`Socket::send`]'s caller to fill.
    pub(super) outgoing: Vec<u8>,
    /// Where that is going, if the system had no room for it.
    unsent: Option<Transmit>,
}

#[derive(Debug)]
enum Handle {
    /// Each datagram that comes wakes the thread.
    Watched(tokio::net::UdpSocket),
    Unwatched(socket2::Socket),
}

impl Handle {
    fn socket(&self) -> SockRef<'_> {
        match self {
            Self::Watched(socket) => socket.into(),
            Self::Unwatched(socket) => socket.into(),
        }
    }
}

impl Socket {
    /// This must be called within a tokio runtime.
    pub(super) fn new(socket: std::net::UdpSocket) -> io::Result<Self> {
        socket.set_nonblocking(true)?;
        Ok(Self {
            options: UdpSocketState::new((&socket).into()).ok(),
            handle: Handle::Watched(tokio::net::UdpSocket::from_std(socket)?),
            has_stamps: false,
            emptied: Instant::now(),
            outgoing: Vec::new(),
            unsent: None,
        })
    }

    /// Stops datagrams from waking the thread, if their times of arrival will be known all the same.
    pub(super) fn stop_watching(&mut self) {
        if let (true, Handle::Watched(watched)) = (self.has_stamps, &self.handle)
            && let Ok(copy) = SockRef::from(watched).try_clone()
        {
            self.handle = Handle::Unwatched(copy);
        }
    }

    pub(super) fn is_watched(&self) -> bool {
        matches!(self.handle, Handle::Watched(_))
    }

    /// Waits for a datagram, or for ever if the socket isn't watched.
    pub(super) async fn readable(&self) {
        match &self.handle {
            Handle::Watched(socket) => drop(socket.readable().await),
            Handle::Unwatched(_) => std::future::pending().await,
        }
    }

    /// Hands each datagram that is waiting to `take`, with when it came, and says whether any are left.
    pub(super) fn receive(
        &mut self,
        mut take: impl FnMut(&mut Self, Instant, &RecvMeta, &[u8]),
    ) -> bool {
        INBOX.with_borrow_mut(|inbox| {
            let mut rooms = inbox.chunks_mut(LARGEST_READ).map(IoSliceMut::new);
            let mut rooms: [_; BATCH] =
                std::array::from_fn(|_| rooms.next().expect("there are BATCH"));
            let mut reads = [RecvMeta::default(); BATCH];
            for _ in 0..MOST_BATCHES {
                let outcome = self.read_batch(&mut rooms, &mut reads);
                let (now, date) = (Instant::now(), SystemTime::now());
                let count = match outcome {
                    Err(error) if error.kind() == ErrorKind::WouldBlock => {
                        self.emptied = now;
                        return false;
                    }
                    outcome => outcome.unwrap_or(0),
                };
                for (read, room) in reads[..count].iter().zip(&rooms) {
                    self.has_stamps |= read.timestamp.is_some();
                    // A stamp is by the wall clock, which may have been set since.
                    let age =
                        read.timestamp.and_then(|it| date.duration_since(UNIX_EPOCH + it).ok());
                    let came = now - age.unwrap_or_default().min(now - self.emptied);
                    for datagram in room[..read.len].chunks(read.stride.max(1)) {
                        take(self, came, read, datagram);
                    }
                }
            }
            true
        })
    }

    fn read_batch(
        &self,
        rooms: &mut [IoSliceMut<'_>],
        reads: &mut [RecvMeta],
    ) -> io::Result<usize> {
        match (&self.handle, &self.options) {
            (Handle::Watched(socket), Some(options)) => {
                socket.try_io(Interest::READABLE, || options.recv(socket.into(), rooms, reads))
            }
            (Handle::Unwatched(socket), Some(options)) => options.recv(socket.into(), rooms, reads),
            (Handle::Watched(socket), None) => {
                let (read, (length, sender)) =
                    (&mut reads[0], socket.try_recv_from(&mut rooms[0])?);
                (read.addr, read.len, read.stride) = (sender, length, length);
                Ok(1)
            }
            (Handle::Unwatched(_), None) => unreachable!("stamps come only with the options"),
        }
    }

    /// How many packets to one address may be sent together.
    pub(super) fn most_segments(&self) -> usize {
        self.options.as_ref().map_or(1, |it| it.max_gso_segments().min(MOST_SEGMENTS))
    }

    /// Whether [`Socket::outgoing`] is free to be filled. It isn't while the system has no room for what it holds.
    pub(super) fn make_ready(&mut self) -> bool {
        if let Some(transmit) = self.unsent.take() {
            self.send(transmit);
        }
        self.unsent.is_none()
    }

    /// Sends [`Socket::outgoing`] now, or else before anything else.
    pub(super) fn send(&mut self, transmit: Transmit) {
        match self.try_send(&transmit, &self.outgoing) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => self.unsent = Some(transmit),
            _ => self.outgoing.clear(),
        }
    }

    /// Sends `bytes` now or never.
    pub(super) fn try_send(&self, transmit: &Transmit, bytes: &[u8]) -> io::Result<()> {
        let Transmit { destination, segment_size, src_ip, size, .. } = *transmit;
        let (socket, contents) = (self.handle.socket(), &bytes[..size]);
        match &self.options {
            // The game ignores congestion marks, so it asks for none.
            Some(options) => options.try_send(
                (&*socket).into(),
                &quinn_udp::Transmit { destination, ecn: None, contents, segment_size, src_ip },
            ),
            None => socket.send_to(contents, &destination.into()).map(drop),
        }
    }
}
