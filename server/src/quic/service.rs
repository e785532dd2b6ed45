//! A running server: one thread for the network and the ticks, one for the filler bots, and one for
//! the disk.

use std::collections::BTreeMap;
use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, mpsc as sync_mpsc};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use latehome_shared::replay::Replay;
use latehome_shared::wire::{Farewell, HeatId};
use quinn::{Endpoint, Incoming, TokioRuntime};
use tokio::sync::{Notify, Semaphore, mpsc};

use super::peer::{self, FAREWELL_TIME, Inbound, Link};
use super::{Fingerprint, Identity, socket};
use crate::files::{FileError, ReplayFolder};
use crate::hosting::{
    Crew, Event, MOST_AT_THE_DOOR, Order, Output, Peer, Report, Server, Settings,
};

/// With more handshakes than this under way, a caller must first show that its address is its own.
const UNCHECKED_HANDSHAKES: usize = 32;

/// How late each of the last this-many ticks began is kept.
const TICKS_TIMED: usize = 4096;

/// How to run a server.
pub struct Options {
    /// Where to listen. Without it, every address, on the default port.
    pub bind: Option<SocketAddr>,
    /// Who it is.
    pub identity: Identity,
    /// Where to keep replays, if anywhere.
    pub replays: Option<ReplayFolder>,
    /// How it runs its races.
    pub settings: Settings,
}

/// News from a running server.
#[derive(Debug)]
pub enum Notice {
    /// Something happened.
    Event(Event),
    /// A race is over. With a replay folder, this is where it was saved, or why it wasn't.
    Finished(Box<Replay>, Option<Result<PathBuf, FileError>>),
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

/// Asks a [`Service`] to close, from any thread.
#[derive(Clone, Debug, Default)]
pub struct Stopper(Arc<Notify>);

impl Stopper {
    /// The server tells its clients, and ends soon after.
    pub fn stop(&self) {
        self.0.notify_one();
    }
}

/// A server running in the background. Dropping it closes it in good order.
#[derive(Debug)]
pub struct Service {
    address: SocketAddr,
    fingerprint: Fingerprint,
    stopper: Stopper,
    lateness: Arc<Mutex<Vec<Duration>>>,
    thread: Option<JoinHandle<()>>,
}

impl Service {
    /// Starts one. Its notices end when it has closed; if they aren't wanted, drop them.
    pub fn start(options: Options) -> Result<(Self, sync_mpsc::Receiver<Notice>), StartError> {
        let socket = socket::bind(options.bind)?;
        let (address, fingerprint) = (socket.local_addr()?, options.identity.fingerprint());
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let endpoint = runtime.block_on(async { endpoint(socket, &options.identity) })?;
        let (notify, notices) = sync_mpsc::channel();
        let shell = Shell::new(endpoint, options, notify);
        let (stopper, lateness) = (shell.stopper.clone(), shell.lateness.clone());
        let thread = thread::Builder::new()
            .name("server".into())
            .spawn(move || runtime.block_on(shell.run()))?;
        Ok((Self { address, fingerprint, stopper, lateness, thread: Some(thread) }, notices))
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

    /// How long after it was due each tick began, since this was last asked, up to 80 s of them.
    pub fn take_lateness(&self) -> Vec<Duration> {
        self.lateness.lock().map(|mut lateness| std::mem::take(&mut *lateness)).unwrap_or_default()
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
    config.max_incoming(4 * MOST_AT_THE_DOOR).incoming_buffer_size(16 << 10);
    Endpoint::new(identity.endpoint_config(), Some(config), socket, Arc::new(TokioRuntime))
}

/// Slow work that has been done.
enum Done {
    Flown(Report),
    Archived(HeatId),
}

struct Shell {
    endpoint: Endpoint,
    server: Server,
    links: BTreeMap<Peer, Box<Link>>,
    peers_so_far: u64,
    /// Counting those that are still being seen off.
    most_connections: usize,
    handshakes: Arc<Semaphore>,
    crew: sync_mpsc::Sender<Order>,
    archive: sync_mpsc::Sender<(HeatId, Box<Replay>)>,
    done: mpsc::UnboundedReceiver<Done>,
    notify: sync_mpsc::Sender<Notice>,
    stopper: Stopper,
    lateness: Arc<Mutex<Vec<Duration>>>,
}

impl Shell {
    fn new(endpoint: Endpoint, options: Options, notify: sync_mpsc::Sender<Notice>) -> Self {
        let Options { settings, mut replays, .. } = options;
        let (report, done) = mpsc::unbounded_channel();
        let mut fillers = Crew::default();
        let crew = worker(report.clone(), move |order| fillers.handle(order).map(Done::Flown));
        let announce = notify.clone();
        let archive = worker(report, move |(heat, replay): (HeatId, Box<Replay>)| {
            let saved = replays.as_mut().map(|folder| folder.save(&replay));
            announce.send(Notice::Finished(replay, saved)).ok();
            Some(Done::Archived(heat))
        });
        let places = usize::from(settings.max_players) + usize::from(settings.max_spectators);
        Self {
            endpoint,
            most_connections: 2 * (places * usize::from(settings.lobbies) + MOST_AT_THE_DOOR),
            server: Server::new(settings, Instant::now()),
            links: BTreeMap::new(),
            peers_so_far: 0,
            handshakes: Arc::new(Semaphore::new(MOST_AT_THE_DOOR)),
            crew,
            archive,
            done,
            notify,
            stopper: Stopper::default(),
            lateness: Arc::default(),
        }
    }

    async fn run(mut self) {
        let (post, mut inbound) = mpsc::channel(1024);
        let (endpoint, stopper) = (self.endpoint.clone(), self.stopper.clone());
        let (tick, stop) = (tokio::time::sleep(Duration::ZERO), stopper.0.notified());
        let mut incoming = Box::pin(endpoint.accept());
        tokio::pin!(tick, stop);
        let mut batch = Vec::new();
        while !self.server.is_closed() {
            tokio::select! {
                biased;
                () = &mut stop => self.server.close(Instant::now()),
                () = &mut tick => {
                    self.tick();
                    tick.as_mut().reset(self.server.poll_timeout().into());
                }
                Some(done) = self.done.recv() => match done {
                    Done::Flown(report) => self.server.handle_report(report),
                    Done::Archived(heat) => self.server.handle_archived(Instant::now(), heat),
                },
                _ = inbound.recv_many(&mut batch, 256) => {
                    batch.drain(..).for_each(|(peer, news)| self.receive(peer, news));
                }
                Some(caller) = &mut incoming => {
                    self.accept(caller, &post);
                    incoming.set(endpoint.accept());
                }
            }
            self.act();
        }
        drop(inbound);
        endpoint.set_server_config(None);
        tokio::time::timeout(FAREWELL_TIME + Duration::from_millis(200), endpoint.wait_idle())
            .await
            .ok();
    }

    fn tick(&mut self) {
        let now = Instant::now();
        if let Ok(mut lateness) = self.lateness.try_lock()
            && lateness.len() < TICKS_TIMED
        {
            lateness.push(now.saturating_duration_since(self.server.poll_timeout()));
        }
        self.server.handle_timeout(now);
    }

    fn accept(&mut self, incoming: Incoming, post: &mpsc::Sender<(Peer, Inbound)>) {
        let under_way = MOST_AT_THE_DOOR - self.handshakes.available_permits();
        let room = self.endpoint.open_connections() < self.most_connections;
        if under_way >= UNCHECKED_HANDSHAKES && !incoming.remote_address_validated() {
            incoming.retry().ok();
        } else if let (true, Ok(permit)) = (room, self.handshakes.clone().try_acquire_owned()) {
            self.peers_so_far += 1;
            tokio::spawn(peer::run(Peer(self.peers_so_far), incoming, permit, post.clone()));
        } else {
            incoming.refuse();
        }
    }

    fn receive(&mut self, peer: Peer, news: Inbound) {
        match news {
            Inbound::Datagram(at, bytes) => self.server.handle_datagram(at, peer, &bytes),
            Inbound::Message(bytes) => self.server.handle_message(Instant::now(), peer, &bytes),
            Inbound::Oversized => self.server.dismiss(Instant::now(), peer, Farewell::Nonsense),
            Inbound::Connected(link, address, binding) => {
                self.links.insert(peer, link);
                self.server.handle_connected(Instant::now(), peer, address, binding);
            }
            Inbound::Disconnected { deliberate } => {
                self.links.remove(&peer);
                self.server.handle_disconnected(Instant::now(), peer, deliberate);
            }
        }
    }

    fn act(&mut self) {
        while let Some(output) = self.server.poll_output() {
            match output {
                Output::Datagram(peer, bytes) => {
                    self.links.get(&peer).inspect(|link| link.send_datagram(bytes));
                }
                Output::Message(peer, bytes) => {
                    if let Some(Err(farewell)) = self.links.get(&peer).map(|link| link.send(bytes))
                    {
                        self.server.dismiss(Instant::now(), peer, farewell);
                    }
                }
                Output::Close(peer, farewell) => {
                    if let Some(link) = self.links.remove(&peer) {
                        link.close(farewell);
                    }
                }
                Output::Crew(order) => self.crew.send(order).expect("the crew outlives the server"),
                Output::Archive(heat, replay) => {
                    self.archive.send((heat, replay)).expect("the archive outlives the server");
                }
                Output::Event(event) => drop(self.notify.send(Notice::Event(event))),
            }
        }
    }
}

/// A thread that does `work` on each job in turn, until the sender is dropped.
fn worker<Job: Send + 'static>(
    done: mpsc::UnboundedSender<Done>,
    work: impl FnMut(Job) -> Option<Done> + Send + 'static,
) -> sync_mpsc::Sender<Job> {
    let (sender, jobs) = sync_mpsc::channel();
    thread::spawn(move || jobs.into_iter().filter_map(work).for_each(|each| drop(done.send(each))));
    sender
}
