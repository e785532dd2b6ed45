//! The shell round a [`Session`]: QUIC for the network, and tokio for the clock.

mod attempt;
mod device_key;
mod trust;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use latehome_net::Timestamp;
use latehome_net::wire::Farewell;
use latehome_terminal::Failure;
use tokio::sync::Notify;

use attempt::{ConnectionNews, DialAttempt};
pub use device_key::DeviceKey;
pub use trust::Trust;

pub use crate::platform::Address;
use crate::session::{Ending, Output, Profile, Session, SessionEvent};

/// How to reach one server, and be known there. Any number of clients can share one.
#[derive(Debug)]
pub struct Destination {
    address: Address,
    trust: Mutex<Trust>,
    device: DeviceKey,
}

impl Destination {
    /// The server at `address`.
    pub fn new(address: Address, trust: Trust, device: DeviceKey) -> Arc<Self> {
        Arc::new(Self { address, trust: Mutex::new(trust), device })
    }

    /// Takes whatever key is met next at this address.
    pub fn accept_new_key(&self) {
        self.trust().accept_new_key();
    }

    fn trust(&self) -> MutexGuard<'_, Trust> {
        self.trust.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The server's address.
    pub fn address(&self) -> &Address {
        &self.address
    }
}

/// A session that the network and a window can both get at. A clone is the same session.
#[derive(Clone)]
pub struct Client {
    session: Arc<Mutex<Session>>,
    /// Wakes the network when the session may have something to send.
    touched: Arc<Notify>,
}

impl Client {
    /// A client that does nothing until it is [run](Client::run).
    pub fn new(profile: Profile) -> Self {
        let session = Arc::new(Mutex::new(Session::new(profile, Timestamp::now())));
        Self { session, touched: Arc::default() }
    }

    /// Looks at the session or acts on it, and then has the network send whatever came of that.
    pub fn with<T>(&self, act: impl FnOnce(&mut Session) -> T) -> T {
        let outcome = act(&mut self.session());
        self.touched.notify_one();
        outcome
    }

    fn session(&self) -> MutexGuard<'_, Session> {
        self.session.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Keeps the session connected until it ends.
    pub async fn run(
        self,
        destination: Arc<Destination>,
        mut tell: impl FnMut(SessionEvent),
    ) -> Ending {
        let profile = self.session().profile().clone();
        let mut attempt = DialAttempt::new(destination, profile);
        let timer = tokio::time::sleep_until(Timestamp::now().into());
        tokio::pin!(timer);
        let ending = loop {
            let news = tokio::select! {
                biased;
                news = attempt.next() => Some(news),
                () = &mut timer => None,
                () = self.touched.notified() => None,
            };
            let (mut session, now) = (self.session(), Timestamp::now());
            match news {
                Some(ConnectionNews::Connected(binding, seat)) => {
                    session.handle_connected(now, binding, &seat)
                }
                Some(ConnectionNews::Course(course)) => session.handle_course(course),
                Some(ConnectionNews::Message(bytes)) => session.handle_message(now, &bytes),
                Some(ConnectionNews::Datagram(bytes)) => session.handle_datagram(now, &bytes),
                Some(ConnectionNews::Disconnected(farewell)) => {
                    session.handle_disconnected(now, farewell)
                }
                // A name that resolved once may fail only because the network is down.
                Some(ConnectionNews::Hopeless(Ending::UnknownHost))
                    if session.welcome().is_some() =>
                {
                    session.handle_disconnected(now, None);
                }
                Some(ConnectionNews::Hopeless(ending)) => session.end(ending),
                None => session.handle_timeout(now),
            }
            while let Some(output) = session.poll_output() {
                match output {
                    Output::Dial => attempt.dial(),
                    Output::Message(bytes) => attempt.send(bytes),
                    Output::Datagram(bytes) => attempt.send_datagram(bytes),
                    Output::Event(event) => tell(event),
                }
            }
            if let Some(ending) = session.ending() {
                break ending.clone();
            }
            timer.as_mut().reset(session.poll_timeout().into());
        };
        attempt.say_goodbye().await;
        ending
    }
}

/// A runtime for clients, on the calling thread.
pub fn runtime() -> std::io::Result<tokio::runtime::Runtime> {
    // The blocking threads build terrain, which a crowd of bots mustn't all do at once.
    tokio::runtime::Builder::new_current_thread().enable_all().max_blocking_threads(2).build()
}

/// What a command says when its session ends badly, with the flag that would mend it.
pub(crate) fn complaint(address: &Address, ending: &Ending) -> String {
    let flag = match ending {
        Ending::PasswordNeeded => ": give it with --password",
        Ending::Farewell(Farewell::CodeNeeded) => ": give it with --code",
        Ending::KeyChanged { .. } => ", by joining again with --accept-new-key",
        _ => "",
    };
    format!("{address}: {ending}{flag}")
}

pub(crate) fn no_threads(error: std::io::Error) -> Failure {
    Failure::Failed(format!("can't start the network thread: {error}"))
}
