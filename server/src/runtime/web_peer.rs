//! Carrying a browser's WebSocket to and from the tick loop.
//!
//! TCP queues whatever it is given, and an old snapshot is worse than none. So only the newest one
//! waits to be written, and none is written while the browser is behind in answering a ping. A slow
//! link loses snapshots, as it would over QUIC.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::ws::{Message, WebSocket};
use bytes::Bytes;
use futures_util::stream::{SplitSink, SplitStream};
use futures_util::{SinkExt, StreamExt};
use latehome_net::quic::transport::CALL_PAUSE;
use latehome_net::web::{self, Frame};
use latehome_net::wire::Farewell;
use latehome_net::{Fingerprint, Timestamp, secret};
use parking_lot::Mutex;
use tokio::sync::{Notify, mpsc, oneshot};
use tokio::time::timeout;

use super::link::{BACKLOG, FAREWELL_TIME, Inbound, PeerLink, PeerNumbers};
use crate::hosting::Peer;

/// How often a browser is pinged. Browsers answer by themselves, whatever the page is doing.
const PING_EVERY: Duration = Duration::from_millis(250);
/// Snapshots stop once an answer is this much later than the quickest has been.
const MOST_BEHIND: Duration = Duration::from_millis(400);
/// The headers of IPv4, TCP and a WebSocket frame.
const HEADER_BYTES: usize = 56;

/// How much news may wait for the tick loop.
const MOST_WAITING: usize = 1024;

/// The way to the tick loop.
#[derive(Clone)]
struct Inlet {
    queue: mpsc::Sender<(Peer, Inbound)>,
    bell: Arc<Notify>,
}

/// What browsers have told the tick loop.
pub(super) struct BrowserNews {
    queue: mpsc::Receiver<(Peer, Inbound)>,
    bell: Arc<Notify>,
}

impl Inlet {
    /// Passes on `news`, and waits while the loop is behind. Waking the loop costs more than a datagram
    /// does, so one of those is left for the next tick, unless the queue is filling.
    async fn send(&self, peer: Peer, news: Inbound) -> Option<()> {
        let can_wait = matches!(news, Inbound::Datagram(..));
        self.queue.send((peer, news)).await.ok()?;
        if !can_wait || self.queue.capacity() < MOST_WAITING / 2 {
            self.bell.notify_one();
        }
        Some(())
    }
}

impl BrowserNews {
    /// Waits for news that shouldn't be left until the next tick.
    pub(super) async fn wait(&self) {
        self.bell.notified().await;
    }

    /// The news that has come so far, in order.
    pub(super) fn take(&mut self) -> impl Iterator<Item = (Peer, Inbound)> {
        (0..self.queue.len()).map_while(|_| self.queue.try_recv().ok())
    }
}

/// Takes in browsers for one server.
#[derive(Clone)]
pub(super) struct Browsers {
    inlet: Inlet,
    numbers: PeerNumbers,
    fingerprint: Fingerprint,
    /// Each new socket holds this lock through a short pause, so that a crowd is let in one at a time.
    turn: Arc<tokio::sync::Mutex<()>>,
    /// Each open socket holds a receiver of this.
    open: tokio::sync::watch::Sender<()>,
}

/// What the tick loop, the reader and the writer of one socket share.
#[derive(Default)]
struct SocketState {
    flow: Mutex<SocketFlow>,
    has_datagram: Notify,
}

#[derive(Default)]
struct SocketFlow {
    /// The newest datagram, until it is written.
    datagram: Option<Bytes>,
    bytes_sent: usize,
    /// When the last ping left, and whether its answer is still to come.
    pinged: Option<Timestamp>,
    is_unanswered: bool,
    ping: Duration,
    quickest: Option<Duration>,
}

impl SocketFlow {
    /// The datagram to write now, and whether a ping goes with it.
    fn take_datagram(&mut self, now: Timestamp) -> Option<(Bytes, bool)> {
        let (datagram, waited) = (self.datagram.take()?, self.pinged.map(|pinged| now - pinged));
        if self.is_unanswered {
            let patience = self.quickest.unwrap_or_default() + MOST_BEHIND;
            return (waited < Some(patience)).then_some((datagram, false));
        }
        if waited.is_none_or(|waited| waited >= PING_EVERY) {
            (self.pinged, self.is_unanswered) = (Some(now), true);
        }
        Some((datagram, self.is_unanswered))
    }

    fn note_answer(&mut self, now: Timestamp) {
        if let (Some(pinged), true) = (self.pinged, std::mem::take(&mut self.is_unanswered)) {
            self.ping = now - pinged;
            self.quickest = Some(self.quickest.map_or(self.ping, |least| least.min(self.ping)));
        }
    }
}

/// What the tick loop keeps of one browser.
pub(super) struct WebLink {
    shared: Arc<SocketState>,
    messages: mpsc::Sender<Bytes>,
    /// This is used after the last of the messages has been queued.
    dismissal: oneshot::Sender<()>,
}

impl WebLink {
    /// Queues a message, unless the browser has left too many unread.
    pub(super) fn send(&self, message: Bytes) -> Result<(), Farewell> {
        match self.messages.try_send(message) {
            Err(mpsc::error::TrySendError::Full(_)) => Err(Farewell::Silent),
            Ok(()) | Err(mpsc::error::TrySendError::Closed(_)) => Ok(()),
        }
    }

    pub(super) fn send_datagram(&self, datagram: Bytes) {
        self.shared.flow.lock().datagram = Some(datagram);
        self.shared.has_datagram.notify_one();
    }

    /// The time there and back, and the bytes sent since this was last asked, with their headers.
    pub(super) fn measure(&self) -> (Duration, usize) {
        let mut flow = self.shared.flow.lock();
        (flow.ping, std::mem::take(&mut flow.bytes_sent))
    }

    pub(super) fn close(self) {
        self.dismissal.send(()).ok();
    }
}

impl Browsers {
    /// The browsers of the server with this `fingerprint`, and what they tell its tick loop.
    pub(super) fn new(numbers: PeerNumbers, fingerprint: Fingerprint) -> (Self, BrowserNews) {
        let ((sender, queue), bell) = (mpsc::channel(MOST_WAITING), Arc::new(Notify::new()));
        let inlet = Inlet { queue: sender, bell: bell.clone() };
        let open = tokio::sync::watch::Sender::new(());
        (
            Self { inlet, numbers, fingerprint, turn: Arc::default(), open },
            BrowserNews { queue, bell },
        )
    }

    /// Waits until every socket has closed.
    pub(super) async fn wait_idle(&self) {
        self.open.closed().await;
    }

    /// Runs one connection to its end.
    pub(super) async fn run(self, socket: WebSocket, address: IpAddr) -> Option<()> {
        let Self { inlet, numbers, fingerprint, turn, open } = self;
        let _open = open.subscribe();
        let turn = turn.lock().await;
        tokio::time::sleep(CALL_PAUSE).await;
        drop(turn);

        let ((mut sink, mut stream), shared) = (socket.split(), Arc::<SocketState>::default());
        let nonce = secret::random();
        sink.send(binary(Frame::Hello { nonce, fingerprint })).await.ok()?;
        let ((queue, messages), (dismissal, dismissed)) =
            (mpsc::channel(BACKLOG), oneshot::channel());
        let link = PeerLink::Web(WebLink { shared: shared.clone(), messages: queue, dismissal });
        let peer = numbers.next();
        inlet.send(peer, Inbound::Connected(link, address, web::binding(nonce))).await?;

        let writing = async {
            write(&mut sink, messages, &shared).await;
            // A failure is the reading side's to report.
            std::future::pending::<()>().await;
        };
        tokio::pin!(writing);
        let lost = async {
            let deliberate = read(peer, &mut stream, &shared, &inlet).await;
            inlet.send(peer, Inbound::Disconnected { deliberate }).await
        };
        tokio::select! {
            biased;
            _ = dismissed => {}
            _ = lost => return None,
            () = &mut writing => {}
        }
        // The farewell is the last of the messages. The browser is given time to read them all.
        // After a message that was too large nothing more can be read, so it then gets the whole time.
        let hung_up = async {
            while let Some(Ok(message)) = stream.next().await {
                if let Message::Close(_) = message {
                    return;
                }
            }
            std::future::pending().await
        };
        tokio::select! {
            _ = timeout(FAREWELL_TIME, hung_up) => {}
            () = writing => {}
        }
        Some(())
    }
}

fn binary(frame: Frame<'_>) -> Message {
    Message::Binary(frame.to_bytes().into())
}

/// Writes until the tick loop has no more to say, and then closes the socket.
async fn write(
    sink: &mut SplitSink<WebSocket, Message>,
    mut messages: mpsc::Receiver<Bytes>,
    shared: &SocketState,
) -> Option<()> {
    loop {
        let length = tokio::select! {
            biased;
            message = messages.recv() => {
                let Some(message) = message else { return sink.close().await.ok() };
                sink.send(binary(Frame::Message(&message))).await.ok()?;
                message.len()
            }
            () = shared.has_datagram.notified() => {
                let due = shared.flow.lock().take_datagram(Timestamp::now());
                let Some((datagram, with_ping)) = due else { continue };
                if with_ping {
                    sink.feed(Message::Ping(Bytes::new())).await.ok()?;
                }
                sink.send(binary(Frame::Datagram(&datagram))).await.ok()?;
                datagram.len()
            }
        };
        shared.flow.lock().bytes_sent += length + HEADER_BYTES;
    }
}

/// Reads until the connection ends, and says whether the browser said goodbye.
async fn read(
    peer: Peer,
    stream: &mut SplitStream<WebSocket>,
    shared: &SocketState,
    inlet: &Inlet,
) -> bool {
    while let Some(message) = stream.next().await {
        let now = Timestamp::now();
        let news = match message {
            Ok(Message::Binary(bytes)) => match Frame::from_bytes(&bytes) {
                Some(Frame::Message(message)) => Inbound::Message(message.to_vec()),
                Some(Frame::Datagram(datagram)) => {
                    Inbound::Datagram(now, bytes.slice_ref(datagram))
                }
                Some(Frame::Hello { .. }) | None => Inbound::Nonsense,
            },
            Ok(Message::Pong(_)) if shared.flow.lock().is_unanswered => {
                shared.flow.lock().note_answer(now);
                continue;
            }
            // Some browsers keep a connection alive with these. As pulses, they count towards the
            // limit on datagrams.
            Ok(Message::Ping(_) | Message::Pong(_)) => Inbound::Datagram(now, pulse()),
            Ok(Message::Close(close)) => return close.is_some_and(|it| it.code == web::GOODBYE),
            Ok(Message::Text(_)) => Inbound::Nonsense,
            Err(error) if is_too_large(&error) => Inbound::Nonsense,
            Err(_) => break,
        };
        let is_nonsense = matches!(news, Inbound::Nonsense);
        inlet.send(peer, news).await;
        if is_nonsense {
            std::future::pending::<()>().await;
        }
    }
    false
}

fn pulse() -> Bytes {
    latehome_shared::codec::encode(&latehome_net::wire::Up::Pulse).into()
}

fn is_too_large(error: &axum::Error) -> bool {
    let cause = std::error::Error::source(error).and_then(|cause| cause.downcast_ref());
    matches!(cause, Some(tungstenite::Error::Capacity(_)))
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;
    use latehome_shared::time::TICK;

    use super::*;

    #[test]
    fn datagrams_wake_the_loop_only_when_many_wait_and_other_news_always_does() {
        let fingerprint = crate::runtime::Identity::generate().fingerprint();
        let (Browsers { inlet, .. }, mut news) = Browsers::new(PeerNumbers::default(), fingerprint);
        let wakes = |news: &BrowserNews, inbound| {
            inlet.send(Peer(1), inbound).now_or_never().unwrap();
            news.wait().now_or_never().is_some()
        };
        let datagram = || Inbound::Datagram(Timestamp::START, Bytes::new());
        assert!(!wakes(&news, datagram()) && wakes(&news, Inbound::Message(Vec::new())));
        let order = news.take().map(|(_, inbound)| matches!(inbound, Inbound::Datagram(..)));
        assert_eq!(Vec::from_iter(order), [true, false]);
        let first_to_wake = (1..MOST_WAITING).find(|_| wakes(&news, datagram()));
        assert_eq!(first_to_wake, Some(MOST_WAITING / 2 + 1));
    }

    #[test]
    fn snapshots_stop_while_a_ping_goes_unanswered_and_come_back_with_its_answer() {
        let mut flow = SocketFlow::default();
        let written = |flow: &mut SocketFlow, ticks: std::ops::Range<u32>| {
            let is_written = |&tick: &u32| {
                flow.datagram = Some(Bytes::new());
                flow.take_datagram(Timestamp::START + TICK * tick).is_some()
            };
            ticks.filter(is_written).count()
        };
        // 400 ms is 20 ticks.
        assert_eq!(written(&mut flow, 0..500), 20);
        flow.note_answer(Timestamp::START + TICK * 500);
        assert_eq!(written(&mut flow, 500..510), 10);
    }
}
