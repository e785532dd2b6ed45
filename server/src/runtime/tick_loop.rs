//! The loop that joins a [`Server`] to its connections, its clock and its workers.

use std::sync::mpsc::Sender;
use std::time::{Duration, SystemTime};

use latehome_net::Timestamp;
use latehome_net::discovery::Listing;
use latehome_net::quic::Port;
use latehome_net::wire::Farewell;
use latehome_terminal::Failure;
use tokio::sync::{mpsc, watch};

use super::link::{Inbound, Links};
use super::web_peer::BrowserNews;
use super::workers::Workers;
use super::{Lateness, Notice, archive};
use crate::hosting::{
    BotReport, BuiltCourse, HostCommand, Order, OrderId, Output, Peer, Server, ServerStatus,
};
use crate::metrics::{Metrics, Refusal};
use crate::web::Heartbeat;

/// How often links are measured, and the LAN listing and the metrics are brought up to date.
const MEASURE_EVERY: Duration = Duration::from_millis(500);

/// A gap this long between ticks means that the machine slept. It is read from the wall clock, since
/// on most systems the steady clock sleeps too.
const SLEEP: Duration = Duration::from_secs(6);

/// Where to send how the server stands, or why it refused an order.
type StatusReply = Sender<Result<ServerStatus, Failure>>;

/// Something from another thread, for the server to handle.
#[derive(Debug)]
pub(super) enum LoopInput {
    Bots(BotReport),
    Course(BuiltCourse),
    Stored(Result<(), String>),
    Command(HostCommand),
    /// Carry out the order, if there is one, and say how things stand.
    Consult(Option<Order>, StatusReply),
    WebAddress(String),
    TellEveryone(String),
    Stop,
}

pub(super) struct TickLoop {
    server: Server,
    links: Links,
    workers: Workers,
    operator: Sender<Notice>,
    /// Where to answer each order that is being stored.
    replies: Vec<(OrderId, StatusReply)>,
    /// What to tell those who search the LAN, as it changes.
    pub(super) listing: watch::Sender<Listing>,
    last_tick: SystemTime,
    next_measure: Timestamp,
    pub(super) lateness: Lateness,
    /// It beats while the loop ticks and its writes succeed.
    pub(super) heartbeat: Heartbeat,
    metrics: Metrics,
}

impl TickLoop {
    pub(super) fn new(
        server: Server,
        links: Links,
        workers: Workers,
        operator: Sender<Notice>,
        metrics: Metrics,
    ) -> Self {
        Self {
            listing: watch::Sender::new(server.listing()),
            server,
            links,
            workers,
            operator,
            replies: Vec::new(),
            last_tick: SystemTime::now(),
            next_measure: Timestamp::now(),
            lateness: Lateness::default(),
            heartbeat: Heartbeat::start(),
            metrics,
        }
    }

    /// Runs until the server has closed. It gives back its workers, who may still be busy, and its port,
    /// whose clients may still be leaving. It also says what couldn't be stored.
    pub(super) async fn run(
        mut self,
        mut inputs: mpsc::UnboundedReceiver<LoopInput>,
        mut browsers: BrowserNews,
    ) -> (Workers, Port, Result<(), String>) {
        let tick = tokio::time::sleep(Duration::ZERO);
        tokio::pin!(tick);
        while !self.server.is_closed() {
            tokio::select! {
                biased;
                Some(input) = inputs.recv() => self.handle_input(input),
                () = &mut tick => {
                    self.read_browsers(&mut browsers);
                    self.read_port();
                    self.tick();
                    tick.as_mut().reset(self.server.poll_timeout().into());
                }
                () = browsers.wait() => self.read_browsers(&mut browsers),
                () = self.links.quic.port.wait() => self.read_port(),
            }
            self.carry_out();
            self.links.quic.port.flush();
        }
        let loss =
            self.server.unstored().map(|(why, changes)| archive::describe_loss(why, changes));
        (self.workers, self.links.quic.port, loss.map_or(Ok(()), Err))
    }

    fn read_browsers(&mut self, browsers: &mut BrowserNews) {
        browsers.take().for_each(|(peer, news)| self.receive(peer, news));
        self.carry_out();
    }

    fn read_port(&mut self) {
        self.links.quic.port.read();
        while let Some((peer, news)) = self.links.quic.poll() {
            self.receive(peer, news);
            // A client who has just been dismissed is to be heard no further.
            self.carry_out();
        }
        for _ in 0..self.links.quic.port.take_refusals() {
            self.metrics.count_refusal(Refusal::Busy);
        }
    }

    fn carry_out(&mut self) {
        while let Some(output) = self.server.poll_output() {
            self.act(output);
        }
    }

    fn tick(&mut self) {
        let now = Timestamp::now();
        let gap = std::mem::replace(&mut self.last_tick, SystemTime::now()).elapsed();
        if gap.is_ok_and(|gap| gap > SLEEP) {
            self.server.handle_slept(now);
        }
        if now >= self.next_measure {
            self.next_measure = now + MEASURE_EVERY;
            self.measure(now);
        }
        let lateness = now - self.server.poll_timeout();
        self.lateness.record(lateness);
        self.metrics.count_tick(lateness);
        self.server.handle_timeout(now);
    }

    fn measure(&mut self, now: Timestamp) {
        for (peer, report) in self.links.measure(now) {
            self.server.handle_link_report(peer, report);
        }
        let listing = self.server.listing();
        self.metrics.pilots.set(listing.players.into());
        self.metrics.races.set(self.server.races().count() as i64);
        self.listing.send_replace(listing);
        if self.server.unstored().is_none() {
            self.heartbeat.beat();
        }
    }

    fn handle_input(&mut self, input: LoopInput) {
        let now = Timestamp::now();
        match input {
            LoopInput::Bots(report) => self.server.handle_bot_report(report),
            LoopInput::Course(built) => self.server.handle_course(built),
            LoopInput::Stored(stored) => {
                self.metrics.failed_writes.inc_by(stored.is_err().into());
                self.server.handle_stored(now, stored);
            }
            LoopInput::Command(command) => self.server.handle_command(now, command),
            LoopInput::Consult(None, caller) => drop(caller.send(Ok(self.server.status(now)))),
            LoopInput::Consult(Some(order), caller) => match self.server.handle_order(now, order) {
                Ok(id) => self.replies.push((id, caller)),
                Err(why) => drop(caller.send(Err(Failure::BadInput(why)))),
            },
            LoopInput::WebAddress(url) => self.server.set_web_address(url),
            LoopInput::TellEveryone(words) => self.server.tell_everyone(words),
            LoopInput::Stop => self.server.close(now),
        }
    }

    fn receive(&mut self, peer: Peer, news: Inbound) {
        match news {
            Inbound::Datagram(at, bytes) => {
                self.metrics.received_bytes.inc_by(bytes.len() as u64);
                self.server.handle_datagram(at, peer, &bytes);
            }
            Inbound::Message(bytes) => {
                self.metrics.received_bytes.inc_by(bytes.len() as u64);
                self.server.handle_message(Timestamp::now(), peer, &bytes);
            }
            Inbound::Nonsense => self.server.dismiss(Timestamp::now(), peer, Farewell::Nonsense),
            Inbound::Connected(link, address, binding) => {
                self.links.add(peer, link);
                self.server.handle_connected(Timestamp::now(), peer, address, binding);
            }
            Inbound::Disconnected { deliberate } => {
                self.links.remove(peer, None);
                self.server.handle_disconnected(Timestamp::now(), peer, deliberate);
            }
        }
    }

    fn act(&mut self, output: Output) {
        match output {
            Output::Datagram(peer, bytes) => self.links.send_datagram(peer, bytes),
            Output::Message(peer, bytes) => {
                if let Err(farewell) = self.links.send(peer, bytes) {
                    self.server.dismiss(Timestamp::now(), peer, farewell);
                }
            }
            Output::Close(peer, farewell) => {
                if let Some(refusal) = Refusal::of_farewell(farewell) {
                    self.metrics.count_refusal(refusal);
                }
                self.links.remove(peer, Some(farewell));
            }
            Output::FlyBots(order) => self.workers.fly_bots(order),
            Output::BuildCourse(order) => drop(self.workers.courses.send(order)),
            Output::Store(changes) => drop(self.workers.archive.send(changes)),
            Output::Obeyed(order, stored) => {
                let unstored =
                    |why| Failure::Failed(format!("it is obeyed, but isn't stored yet. {why}"));
                let reply = stored.map(|()| self.server.status(Timestamp::now())).map_err(unstored);
                if let Some((_, caller)) =
                    self.replies.extract_if(.., |(id, _)| *id == order).next()
                {
                    caller.send(reply).ok();
                }
            }
            Output::Warning(words) => drop(self.operator.send(Notice::Warning(words))),
            Output::Flown(id, race) => drop(self.operator.send(Notice::Flown(id, race))),
            Output::Event(event) => drop(self.operator.send(Notice::Event(event))),
        }
    }
}
