//! The loop that joins a [`Server`] to its connections, its clock and its worker threads.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::{Arc, mpsc as sync_mpsc};
use std::thread::{self, JoinHandle};
use std::time::{Duration, SystemTime};

use latehome_formats::{ReplayFolder, disk, to_toml};
use latehome_net::Fingerprint;
use latehome_net::Timestamp;
use latehome_net::discovery::{self, Beacon, Listing};
use latehome_net::wire::{Farewell, RaceId};
use latehome_shared::replay::Replay;
use quinn::{Endpoint, Incoming};
use tokio::sync::{Semaphore, mpsc, watch};

use super::quic_peer::{self, FAREWELL_TIME, Inbound, Link};
use super::{Lateness, Notice, Stopper};
use crate::hosting::{
    Crew, HostCommand, MOST_HANDSHAKES, Order, Output, Peer, Report, SavedCup, Server, Squad,
};

/// With more handshakes than this under way, a caller must first show that its address is its own.
const UNCHECKED_HANDSHAKES: usize = 32;

/// The pause after taking a call. A handshake is the most work that a client can ask for, so hundreds
/// at once would make ticks late.
const CALL_PAUSE: Duration = Duration::from_millis(3);
/// How late each tick began is kept for this many.
const TICKS_TIMED: usize = 4096;

/// How often pings and the LAN listing are brought up to date.
const SURVEY_EVERY: Duration = Duration::from_millis(500);

/// A gap this long between ticks means that the machine slept. It is read from the wall clock, since
/// on most systems the steady clock sleeps too.
const SLEEP: Duration = Duration::from_secs(6);

/// Work for the disk.
enum Filing {
    Replay(RaceId, Box<Replay>),
    Cup(Box<SavedCup>),
}

/// Word from another thread.
#[derive(Debug)]
pub(super) enum Errand {
    Flown(Report),
    Archived(RaceId),
    Direct(HostCommand),
}

/// A server, how many it has room for, and where it keeps things.
pub(super) struct Premises {
    pub(super) server: Server,
    pub(super) places: usize,
    pub(super) replays: Option<ReplayFolder>,
    pub(super) cup_file: Option<PathBuf>,
}

pub(super) struct Shell {
    endpoint: Endpoint,
    server: Server,
    links: BTreeMap<Peer, Box<Link>>,
    peers_so_far: u64,
    /// Counting those that are still being seen off.
    most_connections: usize,
    handshakes: Arc<Semaphore>,
    squads: BTreeMap<Squad, sync_mpsc::Sender<Order>>,
    /// Their threads, which kill the programs that they run as they end.
    crew: Vec<JoinHandle<()>>,
    archive: sync_mpsc::Sender<Filing>,
    pub(super) post: mpsc::UnboundedSender<Errand>,
    errands: mpsc::UnboundedReceiver<Errand>,
    notify: sync_mpsc::Sender<Notice>,
    /// The address and key to tell searchers of, if the server can be found.
    findable: Option<(SocketAddr, Fingerprint)>,
    listing: watch::Sender<Listing>,
    last_tick: SystemTime,
    next_survey: Timestamp,
    pub(super) stopper: Stopper,
    pub(super) lateness: Lateness,
}

impl Shell {
    pub(super) fn new(
        endpoint: Endpoint,
        premises: Premises,
        findable: Option<(SocketAddr, Fingerprint)>,
        notify: sync_mpsc::Sender<Notice>,
    ) -> Self {
        let Premises { server, places, mut replays, cup_file } = premises;
        let (post, errands) = mpsc::unbounded_channel();
        let announce = notify.clone();
        let (archive, _) = worker(post.clone(), move |filing| match filing {
            Filing::Replay(heat, replay) => {
                let saved = replays.as_mut().map(|folder| folder.save(&replay));
                announce.send(Notice::Finished(replay, saved)).ok();
                Some(Errand::Archived(heat))
            }
            Filing::Cup(cup) => {
                let error = disk::replace(cup_file.as_ref()?, to_toml(&cup).as_bytes()).err()?;
                announce.send(Notice::Warning(format!("the cup couldn't be saved. {error}"))).ok();
                None
            }
        });
        Self {
            endpoint,
            most_connections: 2 * (places + MOST_HANDSHAKES),
            server,
            links: BTreeMap::new(),
            peers_so_far: 0,
            handshakes: Arc::new(Semaphore::new(MOST_HANDSHAKES)),
            squads: BTreeMap::new(),
            crew: Vec::new(),
            archive,
            post,
            errands,
            notify,
            findable,
            listing: watch::Sender::default(),
            last_tick: SystemTime::now(),
            next_survey: Timestamp::now(),
            stopper: Stopper::default(),
            lateness: Lateness::default(),
        }
    }

    pub(super) async fn run(mut self) {
        self.answer_searches();
        let (post, mut inbound) = mpsc::channel(1024);
        let (endpoint, stopper) = (self.endpoint.clone(), self.stopper.clone());
        let (tick, stop) = (tokio::time::sleep(Duration::ZERO), stopper.0.notified());
        let next_call = async |pause| {
            tokio::time::sleep(pause).await;
            endpoint.accept().await
        };
        let mut incoming = Box::pin(next_call(Duration::ZERO));
        tokio::pin!(tick, stop);
        let mut batch = Vec::new();
        while !self.server.is_closed() {
            tokio::select! {
                biased;
                () = &mut stop => self.server.close(Timestamp::now()),
                () = &mut tick => {
                    self.tick();
                    tick.as_mut().reset(self.server.poll_timeout().into());
                }
                Some(errand) = self.errands.recv() => match errand {
                    Errand::Direct(direction) => self.server.handle_direction(Timestamp::now(), direction),
                    Errand::Flown(report) => self.server.handle_report(report),
                    Errand::Archived(heat) => self.server.handle_archived(Timestamp::now(), heat),
                },
                _ = inbound.recv_many(&mut batch, 256) => {
                    batch.drain(..).for_each(|(peer, news)| self.receive(peer, news));
                }
                Some(caller) = &mut incoming => {
                    self.accept(caller, &post);
                    incoming.set(next_call(CALL_PAUSE));
                }
            }
            self.act();
        }
        drop(inbound);
        endpoint.set_server_config(None);
        tokio::time::timeout(FAREWELL_TIME + Duration::from_millis(200), endpoint.wait_idle())
            .await
            .ok();
        drop(self.squads);
        self.crew.into_iter().for_each(|thread| drop(thread.join()));
    }

    fn answer_searches(&self) {
        let Some((address, fingerprint)) = self.findable else { return };
        let (listing, port) = (self.listing.subscribe(), address.port());
        let listing = move || Listing {
            port,
            fingerprint: fingerprint.to_string(),
            ..listing.borrow().clone()
        };
        match Beacon::open(address.ip()) {
            Ok(beacon) => drop(tokio::spawn(beacon.answer(listing))),
            Err(error) => {
                let port = discovery::PORT;
                let words = format!(
                    "players must type the address, as UDP port {port} can't be used: {error}"
                );
                self.notify.send(Notice::Warning(words)).ok();
            }
        }
    }

    fn tick(&mut self) {
        let now = Timestamp::now();
        if std::mem::replace(&mut self.last_tick, SystemTime::now())
            .elapsed()
            .is_ok_and(|gap| gap > SLEEP)
        {
            self.server.handle_slept(now);
        }
        if now >= self.next_survey {
            self.next_survey = now + SURVEY_EVERY;
            self.links.iter().for_each(|(&peer, link)| self.server.handle_ping(peer, link.ping()));
            self.listing.send_replace(self.server.listing());
        }
        if let Ok(mut lateness) = self.lateness.0.try_lock()
            && lateness.len() < TICKS_TIMED
        {
            lateness.push(now.since(self.server.poll_timeout()));
        }
        self.server.handle_timeout(now);
    }

    fn accept(&mut self, incoming: Incoming, post: &mpsc::Sender<(Peer, Inbound)>) {
        let under_way = MOST_HANDSHAKES - self.handshakes.available_permits();
        let room = self.endpoint.open_connections() < self.most_connections;
        if under_way >= UNCHECKED_HANDSHAKES && !incoming.remote_address_validated() {
            incoming.retry().ok();
        } else if let (true, Ok(permit)) = (room, self.handshakes.clone().try_acquire_owned()) {
            self.peers_so_far += 1;
            tokio::spawn(quic_peer::run(Peer(self.peers_so_far), incoming, permit, post.clone()));
        } else {
            incoming.refuse();
        }
    }

    fn receive(&mut self, peer: Peer, news: Inbound) {
        match news {
            Inbound::Datagram(at, bytes) => self.server.handle_datagram(at, peer, &bytes),
            Inbound::Message(bytes) => self.server.handle_message(Timestamp::now(), peer, &bytes),
            Inbound::Oversized => self.server.dismiss(Timestamp::now(), peer, Farewell::Nonsense),
            Inbound::Connected(link, address, binding) => {
                self.links.insert(peer, link);
                self.server.handle_connected(Timestamp::now(), peer, address, binding);
            }
            Inbound::Disconnected { deliberate } => {
                self.links.remove(&peer);
                self.server.handle_disconnected(Timestamp::now(), peer, deliberate);
            }
        }
    }

    fn order(&mut self, order: Order) {
        let (squad, is_last) = (order.squad(), order.is_last());
        let orders = self.squads.entry(squad).or_insert_with(|| {
            let mut crew = Crew::default();
            let (orders, thread) =
                worker(self.post.clone(), move |order| crew.handle(order).map(Errand::Flown));
            self.crew.retain(|thread| !thread.is_finished());
            self.crew.push(thread);
            orders
        });
        orders.send(order).expect("a squad lasts until it is dismissed");
        if is_last {
            self.squads.remove(&squad);
        }
    }

    fn file(&self, filing: Filing) {
        self.archive.send(filing).expect("the archive outlives the server");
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
                        self.server.dismiss(Timestamp::now(), peer, farewell);
                    }
                }
                Output::Close(peer, farewell) => {
                    if let Some(link) = self.links.remove(&peer) {
                        link.close(farewell);
                    }
                }
                Output::Crew(order) => self.order(order),
                Output::Flown(heat, replay, conduct) => {
                    drop(self.notify.send(Notice::Flown(heat, replay, conduct)))
                }
                Output::Archive(heat, replay) => self.file(Filing::Replay(heat, replay)),
                Output::SaveCup(cup) => self.file(Filing::Cup(cup)),
                Output::Event(event) => drop(self.notify.send(Notice::Event(event))),
            }
        }
    }
}

/// A thread that does `work` on each job in turn, until the sender is dropped.
fn worker<Job: Send + 'static>(
    done: mpsc::UnboundedSender<Errand>,
    work: impl FnMut(Job) -> Option<Errand> + Send + 'static,
) -> (sync_mpsc::Sender<Job>, JoinHandle<()>) {
    let (sender, jobs) = sync_mpsc::channel();
    let toil = move || jobs.into_iter().filter_map(work).for_each(|each| drop(done.send(each)));
    (sender, thread::spawn(toil))
}
