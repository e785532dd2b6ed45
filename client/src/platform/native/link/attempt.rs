//! One attempt at a QUIC connection, from dialling until it closes.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bytes::Bytes;
use latehome_net::password::Binding;
use latehome_net::quic::frame::{self, FrameError};
use latehome_net::quic::transport::{self, GOODBYE};
use latehome_net::quic::{DialError, Dialled, dial};
use latehome_net::seat::SeatKey;
use latehome_net::wire::{Farewell, LARGEST_TO_CLIENT};
use latehome_shared::codec;
use latehome_shared::limits::ReadLimits;
use latehome_shared::map::Course;
use quinn::{Connection, ConnectionError};
use tokio::sync::mpsc;
use tokio::task::{JoinSet, spawn_blocking};

use super::Destination;
use crate::session::{Ending, Profile, SlowCourse};

/// How long to wait for a goodbye to go out.
const GOODBYE_TIME: Duration = Duration::from_millis(300);

pub(super) enum ConnectionNews {
    Connected(Binding, Box<SeatKey>),
    /// The course that the next message calls for.
    Course(Arc<Course>),
    Message(Vec<u8>),
    Datagram(Bytes),
    Disconnected(Option<Farewell>),
    /// Trying again wouldn't help.
    Hopeless(Ending),
}

/// One connection. Dropping it closes that without a goodbye, so the server keeps the seat.
pub(super) struct DialAttempt {
    news: mpsc::Receiver<ConnectionNews>,
    messages: mpsc::UnboundedSender<Vec<u8>>,
    dialled: Arc<OnceLock<Dialled>>,
    task: JoinSet<()>,
}

impl DialAttempt {
    /// An attempt in which nothing ever happens.
    pub(super) fn idle() -> Self {
        let (news, messages) = (mpsc::channel(1).1, mpsc::unbounded_channel().0);
        Self { news, messages, dialled: Arc::default(), task: JoinSet::new() }
    }

    pub(super) fn open(destination: Arc<Destination>, profile: Profile) -> Self {
        let ((post, news), (messages, outgoing)) = (mpsc::channel(64), mpsc::unbounded_channel());
        let mut attempt = Self { news, messages, ..Self::idle() };
        let dialled = attempt.dialled.clone();
        attempt.task.spawn(async move {
            let last = match connect(&destination).await {
                Ok(made) => {
                    let seat = destination.device.seat_key(made.fingerprint, &profile);
                    let connection = &dialled.get_or_init(|| made).connection;
                    carry(connection, seat, profile.limits, outgoing, &post)
                        .await
                        .unwrap_or_else(|| parting(connection))
                }
                Err(news) => news,
            };
            post.send(last).await.ok();
        });
        attempt
    }

    /// The next thing to happen. It is safe to drop the future and call again.
    pub(super) async fn next(&mut self) -> ConnectionNews {
        match self.news.recv().await {
            Some(news) => news,
            None => std::future::pending().await,
        }
    }

    pub(super) fn send(&self, message: Vec<u8>) {
        self.messages.send(message).ok();
    }

    pub(super) fn send_datagram(&self, datagram: Vec<u8>) {
        if let Some(dialled) = self.dialled.get() {
            dialled.connection.send_datagram(datagram.into()).ok();
        }
    }

    pub(super) async fn say_goodbye(self) {
        if let Some(Dialled { endpoint, connection, .. }) = self.dialled.get() {
            connection.close(GOODBYE, &[]);
            tokio::time::timeout(GOODBYE_TIME, endpoint.wait_idle()).await.ok();
        }
    }
}

async fn connect(destination: &Arc<Destination>) -> Result<Dialled, ConnectionNews> {
    let found =
        tokio::net::lookup_host((destination.address.host.as_str(), destination.address.port))
            .await;
    let found = found.map_err(|_| ConnectionNews::Hopeless(Ending::UnknownHost))?;
    let dialled = dial(found).await.map_err(|error| {
        ConnectionNews::Disconnected((error == DialError::Busy).then_some(Farewell::Busy))
    })?;
    let (destination, key) = (destination.clone(), dialled.fingerprint);
    // Checking the key may wait for the disk.
    let checked =
        spawn_blocking(move || destination.trust().check(&destination.address, key)).await;
    checked.map_err(|_| ConnectionNews::Disconnected(None))?.map_err(ConnectionNews::Hopeless)?;
    Ok(dialled)
}

/// Carries messages and datagrams until the stream ends, or the server breaks the rules.
async fn carry(
    connection: &Connection,
    seat: SeatKey,
    limits: ReadLimits,
    mut outgoing: mpsc::UnboundedReceiver<Vec<u8>>,
    post: &mpsc::Sender<ConnectionNews>,
) -> Option<ConnectionNews> {
    let (mut send, mut receive) = connection.open_bi().await.ok()?;
    post.send(ConnectionNews::Connected(transport::binding(connection)?, Box::new(seat)))
        .await
        .ok()?;
    let reading = async {
        let mut built = None;
        loop {
            let message = match frame::read(&mut receive, LARGEST_TO_CLIENT).await {
                Ok(message) => message,
                Err(FrameError::TooLarge) => {
                    return Some(ConnectionNews::Hopeless(Ending::Nonsense));
                }
                Err(FrameError::Ended) => return None,
            };
            if let Some(slow) = SlowCourse::in_message(&message, built.as_deref()) {
                let course = match spawn_blocking(move || slow.build(limits)).await.ok()? {
                    Ok(course) => course,
                    Err(ending) => return Some(ConnectionNews::Hopeless(ending)),
                };
                built = Some(course.clone());
                post.send(ConnectionNews::Course(course)).await.ok()?;
            }
            post.send(ConnectionNews::Message(message)).await.ok()?;
        }
    };
    let writing = async {
        while let Some(message) = outgoing.recv().await {
            frame::write(&mut send, message.into()).await.ok();
        }
    };
    let datagrams = async {
        while let Ok(datagram) = connection.read_datagram().await {
            post.send(ConnectionNews::Datagram(datagram)).await.ok();
        }
    };
    // The stream is read to its end even after the connection has closed: it may hold the results.
    tokio::select! {
        last = reading => last,
        _ = async { tokio::join!(writing, datagrams) } => None,
    }
}

/// The server repeats its farewell as its reason for closing, in case the message was cut off.
fn parting(connection: &Connection) -> ConnectionNews {
    ConnectionNews::Disconnected(match connection.close_reason() {
        Some(ConnectionError::ApplicationClosed(close)) => codec::decode(&close.reason).ok(),
        _ => None,
    })
}
