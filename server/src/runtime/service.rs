//! A running server: one thread for the network and the ticks, one for each squad of bots, and one
//! for the disk.

use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, mpsc};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use latehome_formats::{FileError, ReplayFolder};
use latehome_net::Fingerprint;
use latehome_net::Timestamp;
use latehome_net::wire::RaceId;
use latehome_shared::replay::Replay;
use latehome_terminal::Failure;
use quinn::{Endpoint, TokioRuntime};
use tokio::sync::Notify;
use tokio::sync::mpsc::UnboundedSender;

use super::tick_loop::{Errand, Premises, Shell};
use super::{Identity, data_folder, socket};
use crate::hosting::{
    Conduct, Event, HostCommand, MOST_HANDSHAKES, Server, Settings, TOURNAMENT_SPECTATORS,
};

/// How to run a server.
pub struct Options {
    /// Where to listen. Without it, every address, on the default port.
    pub bind: Option<SocketAddr>,
    /// Who it is.
    pub identity: Identity,
    /// Where to keep replays, if anywhere.
    pub replays: Option<ReplayFolder>,
    /// Where to keep a cup between its races, if anywhere.
    pub cup_file: Option<PathBuf>,
    /// Whether to answer searches of the LAN. A server that is bound to loopback never does.
    pub discoverable: bool,
    /// How it runs its races.
    pub settings: Settings,
}

impl Options {
    /// A server that keeps its identity, its replays and its cup in `data`.
    pub fn keeping(
        data: &Path,
        bind: Option<SocketAddr>,
        discoverable: bool,
        settings: Settings,
    ) -> Result<Self, FileError> {
        let replays = Some(ReplayFolder::open(&data_folder::replays_in(data))?);
        let (identity, cup_file) = (Identity::kept_in(data)?, Some(data_folder::cup_in(data)));
        Ok(Self { bind, identity, replays, cup_file, discoverable, settings })
    }

    /// A server on a free loopback port, which keeps nothing.
    pub fn on_loopback(settings: Settings) -> Self {
        let (bind, identity) = (Some(([127, 0, 0, 1], 0).into()), Identity::generate());
        Self { bind, identity, replays: None, cup_file: None, discoverable: false, settings }
    }
}

/// News from a running server.
#[derive(Debug)]
pub enum Notice {
    /// Something happened.
    Event(Event),
    /// Something went wrong that doesn't stop the races.
    Warning(String),
    /// A race is over. With a replay folder, this is where it was saved, or why it wasn't.
    Finished(Box<Replay>, Option<Result<PathBuf, FileError>>),
    /// A tournament's race is over, and waits to be stored and announced.
    Flown(RaceId, Box<Replay>, Vec<(String, Conduct)>),
}

/// Why a server couldn't start.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    /// Something else has the port.
    #[error(
        "UDP port {} is already in use, perhaps by another Late Home: stop that, or pick another \
         port with --bind", .0.port()
    )]
    PortInUse(SocketAddr),
    /// The address isn't one of this machine's, or isn't allowed.
    #[error("can't listen on {0}: {1}. Give --bind an address of this machine")]
    Bind(SocketAddr, io::Error),
    /// The scoreboard can't have its port.
    #[error("the scoreboard can't listen on {0}: {1}. Pick another address with --http")]
    Scoreboard(SocketAddr, io::Error),
    /// The system is out of something.
    #[error("can't start the server: {0}")]
    System(#[from] io::Error),
}

impl StartError {
    pub(super) fn bind(address: SocketAddr, error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::AddrInUse => Self::PortInUse(address),
            _ => Self::Bind(address, error),
        }
    }
}

impl From<StartError> for Failure {
    fn from(error: StartError) -> Self {
        Self::Failed(error.to_string())
    }
}

/// Asks a [`Service`] to close, from any thread.
#[derive(Clone, Debug, Default)]
pub struct Stopper(pub(super) Arc<Notify>);

impl Stopper {
    /// The server tells its clients, and ends soon after.
    pub fn stop(&self) {
        self.0.notify_one();
    }
}

/// How long after it was due each of a [`Service`]'s ticks began.
#[derive(Clone, Debug, Default)]
pub struct Lateness(pub(super) Arc<Mutex<Vec<Duration>>>);

impl Lateness {
    /// Those since this was last asked, up to 80 s of them, in milliseconds.
    pub fn take(&self) -> Vec<f64> {
        let spans = self.0.lock().map(|mut spans| std::mem::take(&mut *spans)).unwrap_or_default();
        spans.iter().map(|span| span.as_secs_f64() * 1000.0).collect()
    }
}

/// A server running in the background. Dropping it closes it in good order.
#[derive(Debug)]
pub struct Service {
    address: SocketAddr,
    fingerprint: Fingerprint,
    stopper: Stopper,
    errands: UnboundedSender<Errand>,
    lateness: Lateness,
    thread: Option<JoinHandle<()>>,
}

impl Service {
    /// Starts one. Its notices end when it has closed; if they aren't wanted, drop them.
    pub fn start(options: Options) -> Result<(Self, mpsc::Receiver<Notice>), StartError> {
        let Options { bind, identity, replays, cup_file, discoverable, settings } = options;
        let places = usize::from(settings.max_players) + usize::from(settings.max_spectators);
        let places = places * usize::from(settings.lobbies);
        let server = Server::new(settings, Timestamp::now());
        Self::launch(bind, &identity, discoverable, Premises { server, places, replays, cup_file })
    }

    /// Starts a tournament's, with room for `entrants` and as many again who come late.
    pub fn for_tournament(
        bind: Option<SocketAddr>,
        identity: &Identity,
        discoverable: bool,
        (name, entrants): (String, usize),
    ) -> Result<(Self, mpsc::Receiver<Notice>), StartError> {
        let server = Server::for_tournament(name, Timestamp::now());
        let places = 2 * entrants + usize::from(TOURNAMENT_SPECTATORS);
        Self::launch(
            bind,
            identity,
            discoverable,
            Premises { server, places, replays: None, cup_file: None },
        )
    }

    fn launch(
        bind: Option<SocketAddr>,
        identity: &Identity,
        discoverable: bool,
        premises: Premises,
    ) -> Result<(Self, mpsc::Receiver<Notice>), StartError> {
        let socket = socket::bind(bind)?;
        let (address, fingerprint) = (socket.local_addr()?, identity.fingerprint());
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let endpoint = runtime.block_on(async { endpoint(socket, identity) })?;
        let (notify, notices) = mpsc::channel();
        let findable = discoverable && !address.ip().to_canonical().is_loopback();
        let shell =
            Shell::new(endpoint, premises, findable.then_some((address, fingerprint)), notify);
        let (stopper, errands, lateness) =
            (shell.stopper.clone(), shell.post.clone(), shell.lateness.clone());
        let thread = thread::Builder::new()
            .name("server".into())
            .spawn(move || runtime.block_on(shell.run()))?;
        Ok((
            Self { address, fingerprint, stopper, errands, lateness, thread: Some(thread) },
            notices,
        ))
    }

    /// Gives a tournament's hall something to do.
    pub fn direct(&self, direction: HostCommand) {
        self.errands.send(Errand::Direct(direction)).ok();
    }

    /// Where it is listening.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// What clients know it by.
    pub fn fingerprint(&self) -> Fingerprint {
        self.fingerprint
    }

    /// A way to close it.
    pub fn stopper(&self) -> Stopper {
        self.stopper.clone()
    }

    /// How punctual its ticks are.
    pub fn lateness(&self) -> Lateness {
        self.lateness.clone()
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        self.stopper.stop();
        if let Some(Err(panic)) = self.thread.take().map(JoinHandle::join)
            && !thread::panicking()
        {
            std::panic::resume_unwind(panic);
        }
    }
}

fn endpoint(socket: UdpSocket, identity: &Identity) -> io::Result<Endpoint> {
    let mut config = identity.server_config();
    config.max_incoming(4 * MOST_HANDSHAKES).incoming_buffer_size(16 << 10);
    Endpoint::new(identity.endpoint_config(), Some(config), socket, Arc::new(TokioRuntime))
}
