//! A running server: its sockets, and the thread that ticks.

use std::io;
use std::net::{IpAddr, SocketAddr, UdpSocket};
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use axum::Router;
use axum::response::Redirect;
use axum::routing::get;
use latehome_net::discovery::{self, Beacon, Listing};
use latehome_net::join_code::JoinCode;
use latehome_net::quic::{Capacity, Port};
use latehome_net::web::PAGE_PATH;
use latehome_net::wire::RaceId;
use latehome_net::{Fingerprint, HostAndPort, Timestamp};
use latehome_shared::contest::FlownRace;
use latehome_terminal::Failure;
use parking_lot::Mutex;
use tokio::sync::mpsc::unbounded_channel;
use tokio::sync::watch;
use tracing::{error, warn};

use super::club::orders;
use super::link::{FAREWELL_TIME, Links, PeerNumbers};
use super::quic_peer::QuicPeers;
use super::tick_loop::{LoopInput, TickLoop};
use super::web_peer::Browsers;
use super::workers::Workers;
use super::{Club, Identity, Reach, Remote, ServerOptions, socket};
use crate::admin::Desk;
use crate::hosting::{CupStanding, Event, MOST_HANDSHAKES, Server};
use crate::metrics::Metrics;
use crate::web::{self, Heartbeat, Reception, Serving, SiteUrl};

/// The most ticks whose lateness is kept.
const TICKS_TIMED: usize = 4096;

/// News from a running server.
#[derive(Debug)]
pub enum Notice {
    /// Something happened.
    Event(Event),
    /// Something went wrong that doesn't stop the server.
    Warning(String),
    /// A lobby's race is over and stored. This is where its replay is, if the server keeps any.
    Finished(Arc<FlownRace>, Option<PathBuf>),
    /// A cup has been decided and stored.
    CupFinished(Vec<CupStanding>),
    /// A tournament's race is over, and waits to be stored and announced.
    Flown(RaceId, Box<FlownRace>),
}

/// The system is out of something that a server needs to start.
pub(super) fn cannot_start(error: io::Error) -> Failure {
    Failure::Failed(format!("can't start the server: {error}"))
}

/// How long after it was due each of a [`Service`]'s ticks began.
#[derive(Clone, Debug, Default)]
pub struct Lateness(Arc<Mutex<Vec<Duration>>>);

impl Lateness {
    /// The lateness of each tick since this was last asked, up to 80 s of them, in milliseconds.
    pub fn take(&self) -> Vec<f64> {
        self.0.lock().drain(..).map(|span| span.as_secs_f64() * 1000.0).collect()
    }

    pub(super) fn record(&self, span: Duration) {
        if let Some(mut spans) = self.0.try_lock().filter(|spans| spans.len() < TICKS_TIMED) {
            spans.push(span);
        }
    }
}

/// A server running in the background. Dropping it closes it in good order.
#[derive(Debug)]
pub struct Service {
    /// Where the server is listening.
    pub address: SocketAddr,
    reach: Reach,
    /// The address that guests are given.
    shared: HostAndPort,
    /// What clients know the server by.
    pub fingerprint: Fingerprint,
    /// The way to control the server from another thread.
    pub remote: Remote,
    /// How punctual its ticks are.
    pub lateness: Lateness,
    listing: watch::Receiver<Listing>,
    heartbeat: Heartbeat,
    /// The game's page and its WebSocket, for an HTTP server to answer by.
    pub(super) game_routes: Router,
    /// Its own HTTP server. A tournament's browsers come through the scoreboard's instead.
    web: Option<Serving>,
    /// The HTTP server of an open server's metrics.
    monitor: Option<Serving>,
    /// Where its club's orders are taken.
    pub(crate) desk: Option<Arc<Desk>>,
    /// What opens its club's page, if that is private.
    page_code: Option<JoinCode>,
    /// The thread that ticks. It ends with a description of anything that couldn't be stored.
    thread: Option<JoinHandle<Result<(), String>>>,
}

impl Service {
    /// Starts an open server. Its notices end when it has closed; if they aren't wanted, drop them.
    pub fn start(options: ServerOptions) -> Result<(Self, mpsc::Receiver<Notice>), Failure> {
        let ServerOptions { bind, identity, club, open_club, reach, mut settings, .. } = options;
        let metrics = Metrics::default();
        let monitor = reach.serve_metrics(&metrics)?;
        let places = usize::from(settings.max_players) + usize::from(settings.max_spectators);
        let places = places * usize::from(settings.lobbies);
        let (socket, listener) = match options.web {
            true => socket::bind_with_web(bind, &Reception::new(&reach.proxy, &metrics))?,
            false => (socket::bind(bind)?, None),
        };
        let shown = club.as_ref().filter(|_| open_club.is_some() && listener.is_some());
        let shown = shown.map(|club| (club.history(), club.replays())).zip(settings.page_code);
        settings.page_code.take_if(|_| shown.is_none());
        let page_code = settings.page_code.filter(|_| settings.password.is_some());
        let title = settings.name.clone();
        let server = Server::new(settings, Timestamp::now());
        let (mut service, notices) = Self::launch(
            socket,
            &identity,
            options.discoverable,
            (server, places),
            club,
            reach,
            metrics,
        )
        .map_err(cannot_start)?;
        (service.page_code, service.monitor) = (page_code, monitor);
        let site = listener.as_ref().map(|_| service.front_url());
        service.desk = open_club.map(|data| {
            let recipient = orders::recipient(&data, service.remote.clone());
            Arc::new(Desk::new(title, &data, site, recipient))
        });
        if let Some(listener) = listener {
            let front = match shown {
                Some(((history, replays), code)) => {
                    web::club::routes(history, service.listing.clone(), replays, code)
                }
                None => {
                    Router::new().route("/", get(async || Redirect::temporary(&PAGE_PATH[1..])))
                }
            };
            let heartbeat = service.heartbeat.clone();
            let health = get(async move || heartbeat.health(Some("running")));
            let routes = service.game_routes.clone().merge(front).route("/health", health);
            let routes =
                routes.merge(service.desk.clone().map(web::admin::routes).unwrap_or_default());
            service.web = Some(listener.serve(routes).map_err(cannot_start)?);
        }
        service.tell_web_url();
        Ok((service, notices))
    }

    /// Runs `server`, which has room for so many `places`, on a thread of its own.
    pub(super) fn launch(
        socket: UdpSocket,
        identity: &Identity,
        discoverable: bool,
        (server, places): (Server, usize),
        club: Option<Club>,
        reach: Reach,
        metrics: Metrics,
    ) -> io::Result<(Self, mpsc::Receiver<Notice>)> {
        let (address, fingerprint) = (socket.local_addr()?, identity.fingerprint());
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        // This leaves room for those who are still being seen off.
        let most_connections = 2 * (places + MOST_HANDSHAKES);
        let capacity = Capacity { links: most_connections, handshakes: MOST_HANDSHAKES };
        let (config, server_config) = (identity.endpoint_config(), identity.server_config());
        let port =
            runtime.block_on(async { Port::listening(socket, config, server_config, capacity) })?;
        let ((operator, notices), (inputs, to_do)) = (mpsc::channel(), unbounded_channel());
        let workers = Workers::start(club, inputs.clone(), operator.clone())?;
        let numbers = PeerNumbers::default();
        let links = Links::new(QuicPeers::new(port, numbers.clone()), metrics.clone());
        let tick_loop = TickLoop::new(server, links, workers, operator, metrics);
        let (listing, lateness) = (tick_loop.listing.subscribe(), tick_loop.lateness.clone());
        let heartbeat = tick_loop.heartbeat.clone();

        if discoverable && !address.ip().to_canonical().is_loopback() {
            runtime.spawn(answer_searches(address, fingerprint, listing.clone()));
        }
        let (browsers, inbound) = Browsers::new(numbers, fingerprint);
        let handler = browsers.clone();
        let game_routes =
            web::game_routes(most_connections, move |socket, from| handler.run(socket, from));

        let run = async move {
            let (workers, mut port, stored) = tick_loop.run(to_do, inbound).await;
            let patience = FAREWELL_TIME + Duration::from_millis(200);
            let seen_off = async { tokio::join!(port.wind_down(), browsers.wait_idle()) };
            tokio::time::timeout(patience, seen_off).await.ok();
            workers.finish();
            stored
        };
        let thread =
            thread::Builder::new().name("server".into()).spawn(move || runtime.block_on(run))?;
        let service = Self {
            address,
            shared: reach.game_address(address),
            reach,
            fingerprint,
            remote: Remote(inputs),
            lateness,
            listing,
            heartbeat,
            game_routes,
            web: None,
            monitor: None,
            desk: None,
            page_code: None,
            thread: Some(thread),
        };
        Ok((service, notices))
    }

    /// Gives guests `ip` from now on, which is usually one of [`super::addresses_to_share`].
    pub fn share(&mut self, ip: IpAddr) {
        self.reach.share = Some(HostAndPort { host: ip.to_string(), ..self.shared });
        self.shared = self.reach.game_address(self.address);
        self.tell_web_url();
    }

    fn tell_web_url(&self) {
        if let Some(url) = self.web_url() {
            self.remote.send(LoopInput::WebAddress(url));
        }
    }

    /// The address that guests are given.
    pub fn shared_address(&self) -> &HostAndPort {
        &self.shared
    }

    /// What a guest gives to `latehome join`: the address, and the key that must be found there.
    pub fn invitation(&self) -> String {
        format!("{}#{}", self.shared, self.fingerprint)
    }

    /// The URL of an open server's front page, if it serves browsers.
    pub(crate) fn site_url(&self) -> Option<SiteUrl> {
        self.web.as_ref().map(|_| self.front_url())
    }

    fn front_url(&self) -> SiteUrl {
        let direct = || SiteUrl::direct(self.shared.clone());
        self.reach.proxy.public_url.clone().unwrap_or_else(direct)
    }

    /// What a guest opens in a browser, if the game is being served to browsers.
    pub fn web_url(&self) -> Option<String> {
        self.site_url()?.game()
    }

    /// The link that opens its club's page, if that is private.
    pub(crate) fn members_url(&self) -> Option<String> {
        Some(format!("{}?code={}", self.site_url()?, self.page_code?))
    }

    /// Whether the server would serve browsers, but was built without the page.
    pub fn lacks_page(&self) -> bool {
        self.web.is_some() && !web::page::is_built_in()
    }

    /// Closes the server in good order, and says what couldn't be stored, if anything.
    pub fn close(&mut self) -> Result<(), String> {
        self.remote.stop();
        match self.thread.take().map(JoinHandle::join) {
            Some(Ok(stored)) => stored,
            Some(Err(panic)) if !thread::panicking() => std::panic::resume_unwind(panic),
            _ => Ok(()),
        }
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        if let Err(loss) = self.close() {
            error!("{loss}");
        }
    }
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
