//! A running server: its sockets, and the thread that ticks.

use std::io;
use std::net::{IpAddr, SocketAddr, UdpSocket};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, mpsc};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use axum::Router;
use axum::response::Redirect;
use axum::routing::get;
use latehome_formats::{FileError, ReplayFolder};
use latehome_net::discovery::{self, Beacon, Listing};
use latehome_net::web::PAGE_PATH;
use latehome_net::{Fingerprint, Timestamp};
use latehome_terminal::Failure;
use quinn::{Endpoint, TokioRuntime};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::sync::watch;
use tracing::warn;

use super::archive::Archive;
use super::link::{FAREWELL_TIME, Inlet};
use super::tick_loop::{Errand, TickLoop};
use super::web_peer::Browsers;
use super::workers::Workers;
use super::{Identity, address_to_share, data_folder, quic_peer, socket};
use crate::hosting::{
    Event, FinishedRace, FlownRace, HostCommand, MOST_HANDSHAKES, Order, Server, Settings, Status,
    TOURNAMENT_SPECTATORS, Ticket,
};
use crate::web::{self, Listener, Serving};

/// How many browsers may be fetching the page at once.
const MOST_DOWNLOADS: usize = 128;
/// How late each tick began is kept for this many.
const TICKS_TIMED: usize = 4096;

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
    /// Whether to serve browsers too, by TCP on the same port.
    pub web: bool,
    /// The address to give to guests. Without it, the likeliest of this machine's.
    pub share: Option<IpAddr>,
    /// How it runs its races.
    pub settings: Settings,
}

impl Options {
    /// A server that keeps nothing.
    pub fn new(
        identity: Identity,
        bind: Option<SocketAddr>,
        discoverable: bool,
        settings: Settings,
    ) -> Self {
        let (replays, cup_file, share) = (None, None, None);
        Self { bind, identity, replays, cup_file, discoverable, web: true, share, settings }
    }

    /// A server that keeps its identity, its replays and its cup in `data`.
    pub fn keeping(
        data: &Path,
        bind: Option<SocketAddr>,
        discoverable: bool,
        settings: Settings,
    ) -> Result<Self, FileError> {
        Ok(Self {
            replays: Some(ReplayFolder::open(&data_folder::replays_in(data))?),
            cup_file: Some(data_folder::cup_in(data)),
            ..Self::new(Identity::kept_in(data)?, bind, discoverable, settings)
        })
    }

    /// A server behind a window. It keeps things in [`data_folder::of_window`], if it can.
    pub fn for_window(bind: Option<SocketAddr>, discoverable: bool, settings: Settings) -> Result<Self, FileError> {
        let mut options = Self::new(Identity::of_this_host()?, bind, discoverable, settings);
        if let Some(data) = data_folder::of_window() {
            match ReplayFolder::open(&data_folder::replays_in(&data)) {
                Ok(replays) => (options.replays, options.cup_file) = (Some(replays), Some(data_folder::cup_in(&data))),
                Err(error) => warn!("{error}. This game's replays won't be kept"),
            }
        }
        Ok(options)
    }

    /// A server on a free loopback port, which keeps nothing.
    pub fn on_loopback(settings: Settings) -> Self {
        Self::new(Identity::generate(), Some(([127, 0, 0, 1], 0).into()), false, settings)
    }
}

/// News from a running server.
#[derive(Debug)]
pub enum Notice {
    /// Something happened.
    Event(Event),
    /// Something went wrong that doesn't stop the server.
    Warning(String),
    /// A lobby's race is over. With a replay folder, this is where it was saved, or why it still
    /// couldn't be when the server closed.
    Finished(Box<FinishedRace>, Option<Result<PathBuf, FileError>>),
    /// A tournament's race is over, and waits to be stored and announced.
    Flown(Box<FlownRace>),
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

/// Controls a [`Service`] from any thread.
#[derive(Clone, Debug)]
pub struct Remote(UnboundedSender<Errand>);

impl Remote {
    /// The server tells its clients, and ends soon after.
    pub fn stop(&self) {
        self.0.send(Errand::Stop).ok();
    }

    /// Gives an open server an order. The answer is how it then stands, or why it wouldn't obey.
    pub fn order(&self, order: Order) -> mpsc::Receiver<Result<Status, String>> {
        self.consult(Some(order))
    }

    /// Asks how an open server stands.
    pub fn status(&self) -> mpsc::Receiver<Result<Status, String>> {
        self.consult(None)
    }

    /// Tells everyone something, as a line of chat from the game itself.
    pub fn announce(&self, words: String) {
        self.0.send(Errand::TellEveryone(words)).ok();
    }

    fn consult(&self, order: Option<Order>) -> mpsc::Receiver<Result<Status, String>> {
        let (reply, answer) = mpsc::channel();
        self.0.send(Errand::Consult(order, reply)).ok();
        answer
    }
}

/// How long after it was due each of a [`Service`]'s ticks began.
#[derive(Clone, Debug, Default)]
pub struct Lateness(Arc<Mutex<Vec<Duration>>>);

impl Lateness {
    /// Those since this was last asked, up to 80 s of them, in milliseconds.
    pub fn take(&self) -> Vec<f64> {
        let spans = self.0.lock().map(|mut spans| std::mem::take(&mut *spans)).unwrap_or_default();
        spans.iter().map(|span| span.as_secs_f64() * 1000.0).collect()
    }

    pub(super) fn record(&self, span: Duration) {
        if let Ok(mut spans) = self.0.try_lock()
            && spans.len() < TICKS_TIMED
        {
            spans.push(span);
        }
    }
}

/// A server running in the background. Dropping it closes it in good order.
#[derive(Debug)]
pub struct Service {
    address: SocketAddr,
    /// The address that guests are given.
    shared: SocketAddr,
    fingerprint: Fingerprint,
    errands: UnboundedSender<Errand>,
    lateness: Lateness,
    game_routes: Router,
    /// Its own HTTP server. A tournament's browsers come through the scoreboard's instead.
    web: Option<Serving>,
    thread: Option<JoinHandle<()>>,
}

impl Service {
    /// Starts one. Its notices end when it has closed; if they aren't wanted, drop them.
    pub fn start(options: Options) -> Result<(Self, mpsc::Receiver<Notice>), StartError> {
        let Options { bind, identity, replays, cup_file, discoverable, web, share, settings } =
            options;
        let places = usize::from(settings.max_players) + usize::from(settings.max_spectators);
        let places = places * usize::from(settings.lobbies);
        let (socket, listener) = match web {
            true => socket::bind_with_web(bind)?,
            false => (socket::bind(bind)?, None),
        };
        let (server, archive) =
            (Server::new(settings, Timestamp::now()), Archive { replays, cup_file });
        let (mut service, notices) =
            Self::launch(socket, &identity, discoverable, (server, places), archive)?;
        service.web = listener.map(|listener| service.serve_browsers(listener)).transpose()?;
        service.share(share.unwrap_or(service.shared.ip()));
        Ok((service, notices))
    }

    /// Starts a tournament's, with room for its `entrants` and as many again who come late. It takes
    /// no call before it has the `tickets`.
    pub fn for_tournament(
        bind: Option<SocketAddr>,
        identity: &Identity,
        discoverable: bool,
        (name, entrants): (String, usize),
        tickets: Vec<Ticket>,
    ) -> Result<(Self, mpsc::Receiver<Notice>), StartError> {
        let server = Server::for_tournament(name, tickets, Timestamp::now());
        let places = 2 * entrants + usize::from(TOURNAMENT_SPECTATORS);
        let socket = socket::bind(bind)?;
        Self::launch(socket, identity, discoverable, (server, places), Archive::default())
    }

    fn launch(
        socket: UdpSocket,
        identity: &Identity,
        discoverable: bool,
        (server, places): (Server, usize),
        archive: Archive,
    ) -> Result<(Self, mpsc::Receiver<Notice>), StartError> {
        let (address, fingerprint) = (socket.local_addr()?, identity.fingerprint());
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let endpoint = runtime.block_on(async { endpoint(socket, identity) })?;
        let ((operator, notices), (errands, to_do)) = (mpsc::channel(), unbounded_channel());
        let workers = Workers::start(archive, errands.clone(), operator.clone())?;
        let (lateness, (inlet, inbound)) = (Lateness::default(), Inlet::new());
        let tick_loop = TickLoop::new(server, workers, operator, lateness.clone());

        // This leaves room for those who are still being seen off.
        let most_connections = 2 * (places + MOST_HANDSHAKES);
        runtime.spawn(quic_peer::accept(endpoint.clone(), most_connections, inlet.clone()));
        if discoverable && !address.ip().to_canonical().is_loopback() {
            runtime.spawn(answer_searches(address, fingerprint, tick_loop.listing()));
        }
        let browsers = Browsers::new(inlet, fingerprint);
        let game_routes =
            web::game_routes(most_connections, move |socket, from| browsers.run(socket, from));

        let run = async move {
            let workers = tick_loop.run(to_do, inbound).await;
            endpoint.set_server_config(None);
            let patience = FAREWELL_TIME + Duration::from_millis(200);
            tokio::time::timeout(patience, endpoint.wait_idle()).await.ok();
            workers.finish();
        };
        let thread = Some(
            thread::Builder::new().name("server".into()).spawn(move || runtime.block_on(run))?,
        );
        let (shared, web) = (address_to_share(address), None);
        let service =
            Self { address, shared, fingerprint, errands, lateness, game_routes, web, thread };
        Ok((service, notices))
    }

    fn serve_browsers(&self, listener: Listener) -> io::Result<Serving> {
        let routes = self.game_routes().route("/", get(async || Redirect::temporary(PAGE_PATH)));
        listener.serve(routes, MOST_DOWNLOADS)
    }

    /// The game's page and its WebSocket, for an HTTP server to answer by.
    pub(crate) fn game_routes(&self) -> Router {
        self.game_routes.clone()
    }

    /// Has every client show `url` as the way in for a browser.
    pub(crate) fn announce_web_address(&self, url: String) {
        self.errands.send(Errand::WebAddress(url)).ok();
    }

    /// Gives guests `ip` from now on, which is usually one of [`super::addresses_to_share`].
    pub fn share(&mut self, ip: IpAddr) {
        self.shared.set_ip(ip);
        if let Some(url) = self.web_url() {
            self.announce_web_address(url);
        }
    }

    /// The address that guests are given.
    pub fn shared_address(&self) -> SocketAddr {
        self.shared
    }

    /// What a guest gives to `latehome join`: the address, and the key that must be found there.
    pub fn invitation(&self) -> String {
        format!("{}#{}", self.shared, self.fingerprint)
    }

    /// What a guest opens in a browser, if the game is being served to browsers.
    pub fn web_url(&self) -> Option<String> {
        self.web.as_ref().and_then(|_| web::game_url(self.shared))
    }

    /// Whether it would serve browsers, but was built without the page.
    pub fn lacks_page(&self) -> bool {
        self.web.is_some() && self.web_url().is_none()
    }

    /// Gives a tournament's server something to do.
    pub fn direct(&self, command: HostCommand) {
        self.errands.send(Errand::Command(command)).ok();
    }

    /// Where it is listening.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// What clients know it by.
    pub fn fingerprint(&self) -> Fingerprint {
        self.fingerprint
    }

    /// A way to control it.
    pub fn remote(&self) -> Remote {
        Remote(self.errands.clone())
    }

    /// How punctual its ticks are.
    pub fn lateness(&self) -> Lateness {
        self.lateness.clone()
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        self.remote().stop();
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

async fn answer_searches(
    address: SocketAddr,
    fingerprint: Fingerprint,
    listing: watch::Receiver<Listing>,
) {
    let (port, fingerprint) = (address.port(), fingerprint.to_string());
    let listing = || Listing { port, fingerprint: fingerprint.clone(), ..listing.borrow().clone() };
    match Beacon::open(address.ip()) {
        Ok(beacon) => beacon.answer(listing).await,
        Err(error) => {
            let port = discovery::PORT;
            warn!("players must type the address, as UDP port {port} can't be used: {error}");
        }
    }
}
