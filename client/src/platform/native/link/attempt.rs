//! One attempt at a QUIC connection, from dialling until it closes.

use std::sync::Arc;

use bytes::Bytes;
use latehome_net::password::Binding;
use latehome_net::quic::{Closure, DialError, Dialled, Received, dial};
use latehome_net::seat::SeatKey;
use latehome_net::wire::Farewell;
use latehome_shared::codec;
use latehome_shared::map::Course;
use tokio::task::{JoinSet, spawn_blocking};

use super::Destination;
use crate::session::{Ending, Profile, SlowCourse};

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

/// One connection at a time. One that is replaced closes without a goodbye, so the server keeps the seat.
pub(super) struct DialAttempt {
    destination: Arc<Destination>,
    profile: Profile,
    dialling: JoinSet<Result<Dialled, ConnectionNews>>,
    dialled: Option<Box<Dialled>>,
    /// The course that `held` calls for, while that is being built. Later messages wait for it too.
    building: JoinSet<Result<Arc<Course>, Ending>>,
    held: Option<Vec<u8>>,
    /// The last course that was built.
    built: Option<Arc<Course>>,
}

impl DialAttempt {
    /// An attempt in which nothing happens until it [dials](DialAttempt::dial).
    pub(super) fn new(destination: Arc<Destination>, profile: Profile) -> Self {
        let (dialling, dialled, building, held, built) = Default::default();
        Self { destination, profile, dialling, dialled, building, held, built }
    }

    pub(super) fn dial(&mut self) {
        *self = Self::new(self.destination.clone(), self.profile.clone());
        let destination = self.destination.clone();
        self.dialling.spawn(async move { connect(&destination).await });
    }

    /// The next thing to happen. It is safe to drop the future and call again.
    pub(super) async fn next(&mut self) -> ConnectionNews {
        loop {
            if let Some(message) = self.held.take_if(|_| self.building.is_empty()) {
                return ConnectionNews::Message(message);
            }
            let Some(dialled) = &mut self.dialled else { return self.finish_dialling().await };
            let received = tokio::select! {
                received = dialled.receive(self.held.is_none()) => received,
                Some(built) = self.building.join_next() => return match built {
                    Ok(Ok(course)) => ConnectionNews::Course(self.built.insert(course).clone()),
                    Ok(Err(ending)) => ConnectionNews::Hopeless(ending),
                    Err(_) => ConnectionNews::Hopeless(Ending::Nonsense),
                },
            };
            match received {
                Received::Datagram(datagram) => return ConnectionNews::Datagram(datagram),
                Received::Message(message) => {
                    if let Some(slow) = SlowCourse::in_message(&message, self.built.as_deref()) {
                        let limits = self.profile.limits;
                        self.building.spawn_blocking(move || slow.build(limits));
                    }
                    self.held = Some(message);
                }
                Received::TooLarge => return ConnectionNews::Hopeless(Ending::Nonsense),
                Received::Closed(closure) => {
                    self.dialled = None;
                    return ConnectionNews::Disconnected(farewell_in(&closure));
                }
            }
        }
    }

    /// Waits for the outcome of dialling, or for ever if there is to be none.
    async fn finish_dialling(&mut self) -> ConnectionNews {
        match self.dialling.join_next().await {
            Some(Ok(Ok(dialled))) => {
                let seat = self.destination.device.seat_key(dialled.fingerprint, &self.profile);
                ConnectionNews::Connected(
                    self.dialled.insert(dialled.into()).binding,
                    Box::new(seat),
                )
            }
            Some(Ok(Err(news))) => news,
            Some(Err(_)) => ConnectionNews::Disconnected(None),
            None => std::future::pending().await,
        }
    }

    pub(super) fn send(&mut self, message: Vec<u8>) {
        if let Some(dialled) = &mut self.dialled {
            dialled.send(message.into());
        }
    }

    pub(super) fn send_datagram(&mut self, datagram: Vec<u8>) {
        if let Some(dialled) = &mut self.dialled {
            dialled.send_datagram(datagram.into());
        }
    }

    pub(super) async fn say_goodbye(self) {
        if let Some(dialled) = self.dialled {
            dialled.say_goodbye().await;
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

/// The server repeats its farewell as it closes, in case the message was cut off.
fn farewell_in(closure: &Closure) -> Option<Farewell> {
    match closure {
        Closure::Goodbye(last_words) => codec::decode(last_words).ok(),
        Closure::Refused | Closure::Lost => None,
    }
}
