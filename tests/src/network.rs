//! The real server and real sessions, joined by a seeded network in virtual time.

use std::collections::{BTreeMap, VecDeque};
use std::net::IpAddr;
use std::time::Duration;

use latehome::session::{self, Profile, Session};
use latehome_net::password::Binding;
use latehome_net::seat::SeatKey;
use latehome_net::wire::RaceId;
use latehome_net::{Fingerprint, Timestamp};
use latehome_server::hosting::{
    Ban, Change, CupStanding, Event, OrderId, Output, Peer, SavedCup, Server, Settings,
};
use latehome_server::runtime::BotRunner;
use latehome_shared::contest::Conduct;
use latehome_shared::outcome::Standing;
use latehome_shared::random::Random;
use latehome_shared::replay::Replay;

use crate::weather::Weather;

/// Virtual time moves in steps of this, unless a test picks longer ones.
const STEP: Duration = Duration::from_millis(1);

/// The least time before a stream sends a lost packet again.
const RETRANSMIT: Duration = Duration::from_millis(30);

/// One client's machine.
pub struct Machine {
    /// Its session.
    pub session: Session,
    /// Its link, the same both ways.
    pub weather: Weather,
    /// How much faster than the server's its clock runs: 0.001 is 0.1%.
    pub drift: f64,
    /// Whether the process is suspended.
    pub stalled: bool,
    /// Its address.
    pub address: IpAddr,
    /// Every set of results that it has been given.
    pub results: Vec<Vec<Standing>>,
    /// How many datagrams it has been sent, and the most bytes in one.
    pub datagrams: (usize, usize),
    /// The bytes of every message and datagram that it has been sent.
    pub bytes_down: usize,
    /// The key to its seat.
    pub seat: SeatKey,
    peer: Option<Peer>,
}

/// How a packet travels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// It always arrives, and in order.
    Stream,
    /// It may be lost, repeated or overtaken.
    Datagram,
}

/// Something that is shown each packet, and may change it.
pub type Tamper = Box<dyn FnMut(Channel, &mut Vec<u8>)>;

/// What stores a transaction, or fails to. With `None` the server never hears, as if it had been killed.
pub type Disk = Box<dyn FnMut(&[Change]) -> Option<Result<(), String>>>;

enum Packet {
    Hello,
    Message(Vec<u8>),
    Datagram(Vec<u8>),
}

impl Packet {
    fn tampered(mut self, tamper: &mut Tamper) -> Self {
        match &mut self {
            Self::Hello => {}
            Self::Message(bytes) => tamper(Channel::Stream, bytes),
            Self::Datagram(bytes) => tamper(Channel::Datagram, bytes),
        }
        self
    }
}

/// Packets on their way in one direction.
#[derive(Default)]
struct Pipe {
    /// Whether datagrams go on the stream too, as a browser's do. A loss then holds up all that is behind it.
    is_tcp: bool,
    /// Stream packets in order, each with the time of its next try and, once one gets through, of
    /// its arrival.
    stream: VecDeque<(Duration, Option<Duration>, Packet)>,
    datagrams: Vec<(Duration, Packet)>,
}

impl Pipe {
    fn send(&mut self, now: Duration, packet: Packet, weather: Weather, random: &mut Random) {
        match packet {
            Packet::Datagram(bytes) if !self.is_tcp => {
                let copies = weather.delays(random).into_iter();
                self.datagrams
                    .extend(copies.map(|delay| (now + delay, Packet::Datagram(bytes.clone()))));
            }
            reliable => self.stream.push_back((now, None, reliable)),
        }
    }

    fn arrivals(&mut self, now: Duration, weather: Weather, random: &mut Random) -> Vec<Packet> {
        for (next_try, arrival, _) in &mut self.stream {
            if arrival.is_none() && *next_try <= now {
                *arrival = weather.delays(random).first().map(|&delay| now + delay);
                *next_try = now + 3 * weather.delay + RETRANSMIT;
            }
        }
        let due =
            |(_, arrival, _): &mut (_, Option<Duration>, _)| arrival.is_some_and(|at| at <= now);
        let mut packets =
            Vec::from_iter(std::iter::from_fn(|| self.stream.pop_front_if(due)).map(|each| each.2));
        packets.extend(self.datagrams.extract_if(.., |(at, _)| *at <= now).map(|each| each.1));
        packets
    }
}

struct Wire {
    machine: usize,
    up: Pipe,
    down: Pipe,
}

/// A server, its clients, and the wires between them.
pub struct Network {
    /// The server.
    pub server: Server,
    /// Whether its process is suspended.
    pub server_stalled: bool,
    /// The clients.
    pub machines: Vec<Machine>,
    /// What the server has told its operator.
    pub events: Vec<Event>,
    /// The races that it has finished.
    pub replays: Vec<Replay>,
    /// Those of a tournament, which wait for its director, with how their pilots' connections fared.
    pub unannounced: Vec<(RaceId, Vec<Conduct>)>,
    /// The cup as it last saved it.
    pub cup: Option<SavedCup>,
    /// The standings of each cup that it has decided.
    pub cups: Vec<Vec<CupStanding>>,
    /// The bans as it last saved them.
    pub bans: Vec<Ban>,
    /// The answers to its orders.
    pub answers: Vec<(OrderId, Result<(), String>)>,
    /// By default it takes everything at once.
    pub disk: Disk,
    /// How far time moves at once.
    pub step: Duration,
    /// It may change each packet as that is sent.
    pub tamper: Tamper,
    bots: BotRunner,
    wires: BTreeMap<Peer, Wire>,
    peers_so_far: u64,
    random: Random,
    epoch: Timestamp,
    elapsed: Duration,
}

impl Network {
    /// A server with nobody on it.
    pub fn new(settings: Settings, seed: u64) -> Self {
        let epoch = Timestamp::START;
        Self {
            server: Server::new(settings, epoch),
            server_stalled: false,
            machines: Vec::new(),
            events: Vec::new(),
            replays: Vec::new(),
            unannounced: Vec::new(),
            cup: None,
            cups: Vec::new(),
            bans: Vec::new(),
            answers: Vec::new(),
            disk: Box::new(|_| Some(Ok(()))),
            step: STEP,
            tamper: Box::new(|_, _| ()),
            bots: BotRunner::default(),
            wires: BTreeMap::new(),
            peers_so_far: 0,
            random: Random::new(seed),
            epoch,
            elapsed: Duration::ZERO,
        }
    }

    /// The key that machine number `index` starts with.
    pub fn seat(index: usize) -> SeatKey {
        SeatKey::new(&index.to_le_bytes(), Fingerprint([0; 16]), b"")
    }

    /// Starts a client on a new machine, and gives its number.
    pub fn join(&mut self, profile: Profile, weather: Weather) -> usize {
        let index = self.machines.len();
        self.machines.push(Machine {
            session: Session::new(profile, self.now()),
            weather,
            drift: 0.0,
            stalled: false,
            address: IpAddr::from([10, 0, (index >> 8) as u8, index as u8]),
            results: Vec::new(),
            datagrams: (0, 0),
            bytes_down: 0,
            seat: Self::seat(index),
            peer: None,
        });
        index
    }

    /// Kills a client and starts it again. The server isn't told.
    pub fn restart(&mut self, index: usize) {
        let now = self.clock(index);
        let machine = &mut self.machines[index];
        (machine.session, machine.peer) =
            (Session::new(machine.session.profile().clone(), now), None);
    }

    /// Kills the server and starts another. The clients aren't told.
    pub fn restart_server(&mut self, settings: Settings) {
        (self.server, self.bots) = (Server::new(settings, self.now()), BotRunner::default());
    }

    /// The connection that a machine is using.
    pub fn peer(&self, index: usize) -> Peer {
        self.machines[index].peer.expect("the machine is connected")
    }

    /// The time by the server's clock.
    pub fn now(&self) -> Timestamp {
        self.epoch + self.elapsed
    }

    /// The time by a machine's clock.
    pub fn clock(&self, index: usize) -> Timestamp {
        self.epoch + self.elapsed.mul_f64(1.0 + self.machines[index].drift)
    }

    /// Lets `seconds` pass.
    pub fn wait(&mut self, seconds: f64) {
        (0..(seconds / self.step.as_secs_f64()).round() as u64).for_each(|_| self.step());
    }

    /// Lets time pass until `done`, and gives the seconds that took. It panics after `limit` of them.
    #[track_caller]
    pub fn until(&mut self, limit: f64, mut done: impl FnMut(&mut Self) -> bool) -> f64 {
        let began = self.elapsed;
        while !done(self) {
            assert!((self.elapsed - began).as_secs_f64() < limit, "still waiting after {limit} s");
            self.step();
        }
        (self.elapsed - began).as_secs_f64()
    }

    /// The tick of the first race under way, if there is one.
    pub fn tick(&self) -> Option<u32> {
        self.server.races().next().map(|race| race.tick().0)
    }

    /// Lets one step of time pass.
    pub fn step(&mut self) {
        self.elapsed += self.step;
        if !self.server_stalled {
            self.run_server();
        }
        for index in 0..self.machines.len() {
            if !self.machines[index].stalled {
                self.run_machine(index);
            }
        }
    }

    fn run_server(&mut self) {
        let now = self.now();
        if self.server.poll_timeout() <= now {
            self.server.handle_timeout(now);
        }
        for (&peer, wire) in &mut self.wires {
            let machine = &self.machines[wire.machine];
            for packet in wire.up.arrivals(self.elapsed, machine.weather, &mut self.random) {
                match packet {
                    Packet::Hello => {
                        self.server.handle_connected(now, peer, machine.address, binding(peer))
                    }
                    Packet::Message(bytes) => self.server.handle_message(now, peer, &bytes),
                    Packet::Datagram(bytes) => self.server.handle_datagram(now, peer, &bytes),
                }
            }
        }
        while let Some(output) = self.server.poll_output() {
            match output {
                Output::Message(peer, bytes) => self.send_down(peer, Packet::Message(bytes.into())),
                Output::Datagram(peer, bytes) => {
                    self.send_down(peer, Packet::Datagram(bytes.into()))
                }
                Output::Close(..) | Output::Warning(_) => {}
                Output::FlyBots(order) => {
                    if let Some(report) = self.bots.handle(order) {
                        self.server.handle_bot_report(report);
                    }
                }
                Output::BuildCourse(order) => self.server.handle_course(order.build()),
                Output::Store(changes) => self.store(changes),
                Output::Obeyed(order, stored) => self.answers.push((order, stored)),
                Output::Flown(id, race) => {
                    self.replays.push(race.replay);
                    self.unannounced.push((id, race.conduct.into_values().collect()));
                }
                Output::Event(event) => self.events.push(event),
            }
        }
    }

    fn store(&mut self, changes: Vec<Change>) {
        let Some(stored) = (self.disk)(&changes) else { return };
        for change in changes.into_iter().filter(|_| stored.is_ok()) {
            match change {
                Change::Race(_, race) => self.replays.push(race.replay.clone()),
                Change::CupEnd(standings) => self.cups.push(standings),
                Change::Cup(cup) => self.cup = Some(*cup),
                Change::Bans(bans) => self.bans = bans,
                _ => {}
            }
        }
        self.server.handle_stored(self.now(), stored);
    }

    fn send_down(&mut self, peer: Peer, packet: Packet) {
        let Some(wire) = self.wires.get_mut(&peer) else { return };
        let machine = &mut self.machines[wire.machine];
        if let Packet::Datagram(bytes) = &packet {
            machine.datagrams = (machine.datagrams.0 + 1, machine.datagrams.1.max(bytes.len()));
        }
        if let Packet::Datagram(bytes) | Packet::Message(bytes) = &packet {
            machine.bytes_down += bytes.len();
        }
        wire.down.send(
            self.elapsed,
            packet.tampered(&mut self.tamper),
            machine.weather,
            &mut self.random,
        );
    }

    fn run_machine(&mut self, index: usize) {
        let now = self.clock(index);
        let Machine { session, weather, peer, seat, results, .. } = &mut self.machines[index];
        if let Some((peer, wire)) = peer.and_then(|peer| Some((peer, self.wires.get_mut(&peer)?))) {
            for packet in wire.down.arrivals(self.elapsed, *weather, &mut self.random) {
                match packet {
                    Packet::Hello => {
                        wire.up.send(self.elapsed, Packet::Hello, *weather, &mut self.random);
                        session.handle_connected(now, binding(peer), seat);
                    }
                    Packet::Message(bytes) => session.handle_message(now, &bytes),
                    Packet::Datagram(bytes) => session.handle_datagram(now, &bytes),
                }
            }
        }
        if session.poll_timeout() <= now {
            session.handle_timeout(now);
        }
        while let Some(output) = session.poll_output() {
            let packet = match output {
                session::Output::Message(bytes) => Packet::Message(bytes),
                session::Output::Datagram(bytes) => Packet::Datagram(bytes),
                session::Output::Dial => {
                    self.wires.retain(|_, wire| wire.machine != index);
                    self.peers_so_far += 1;
                    let pipe = || Pipe { is_tcp: session.profile().is_over_tcp, ..Pipe::default() };
                    let mut wire = Wire { machine: index, up: pipe(), down: pipe() };
                    wire.down.send(
                        self.elapsed + weather.delay,
                        Packet::Hello,
                        *weather,
                        &mut self.random,
                    );
                    self.wires.insert(*peer.insert(Peer(self.peers_so_far)), wire);
                    continue;
                }
                session::Output::Event(session::SessionEvent::Results(_, standings, _)) => {
                    results.push(standings);
                    continue;
                }
                session::Output::Event(_) => continue,
            };
            if let Some(wire) = peer.and_then(|peer| self.wires.get_mut(&peer)) {
                wire.up.send(
                    self.elapsed,
                    packet.tampered(&mut self.tamper),
                    *weather,
                    &mut self.random,
                );
            }
        }
    }
}

/// Stands in for the keying material of a connection.
pub fn binding(peer: Peer) -> Binding {
    Binding { shared: [peer.0 as u8; 32], private: [!peer.0 as u8; 32] }
}
