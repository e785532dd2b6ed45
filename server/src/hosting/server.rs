//! The whole server: its connections, their limits, and the clock that its races keep.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::ops::{Deref, DerefMut};
use std::time::Duration;

use latehome_net::Timestamp;
use latehome_net::discovery::Listing;
use latehome_net::password::Binding;
use latehome_net::wire::{Farewell, Greeting, Join, Proof, ToClient, ToServer, Up};
use latehome_shared::codec;
use latehome_shared::race::Race;
use latehome_shared::time::{TICK, in_ticks};

use super::bot_orders::BotReport;
use super::change::Change;
use super::command::{HostCommand, Ticket};
use super::course_order::BuiltCourse;
use super::handshake::{Handshake, Handshakes, MOST_HANDSHAKES, Step};
use super::host_mode::{HostMode, Newcomer, Parting};
use super::lobbies::Lobbies;
use super::operator::{Order, OrderId, ServerStatus};
use super::outbox::{Event, LinkReport, Outbox, Output, Peer};
use super::rate_limit::{Rate, RateLimit};
use super::settings::Settings;
use super::store_queue::ChangeNumber;
use super::tournament_host::TournamentHost;
use crate::crowding::{self, Occupant};

/// A server that falls further behind than this lets its races' clocks slip, and doesn't catch up.
const LONGEST_CATCH_UP: Duration = Duration::from_millis(100);

/// How long a connection may go unheard, in its handshake and once it is in.
const HANDSHAKE_SILENCE: Duration = Duration::from_secs(5);
const MEMBER_SILENCE: Duration = Duration::from_secs(8);

/// What each connection may send. A real client sends a datagram a tick at most.
const MESSAGES: Rate = Rate { burst: 40, interval: Duration::from_millis(50) };
const DATAGRAMS: Rate = Rate { burst: 500, interval: Duration::from_millis(5) };

/// Chat, emotes and changes of name beyond this rate are dropped.
const REMARKS: Rate = Rate { burst: 5, interval: Duration::from_secs(1) };

/// A whole server, as a state machine.
#[derive(Debug)]
pub struct Server {
    handshakes: Handshakes,
    connections: BTreeMap<Peer, PeerState>,
    mode: Hosting,
    outbox: Outbox,
    last_order: OrderId,
    /// Orders that have been carried out, each with the change that must be stored before it is answered.
    unanswered: Vec<(OrderId, ChangeNumber)>,
    /// Where the game is served to browsers.
    web: Option<String>,
    next_tick: Timestamp,
    closed: bool,
}

/// The two kinds of server. Both deref to [`HostMode`], which is all that they have in common.
#[derive(Debug)]
enum Hosting {
    Lobbies(Lobbies),
    Tournament(TournamentHost),
}

impl Deref for Hosting {
    type Target = dyn HostMode;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Lobbies(lobbies) => lobbies,
            Self::Tournament(tournament) => tournament,
        }
    }
}

impl DerefMut for Hosting {
    fn deref_mut(&mut self) -> &mut Self::Target {
        match self {
            Self::Lobbies(lobbies) => lobbies,
            Self::Tournament(tournament) => tournament,
        }
    }
}

#[derive(Debug)]
struct PeerState {
    admission: Admission,
    address: IpAddr,
    heard: Timestamp,
    messages: RateLimit,
    datagrams: RateLimit,
    remarks: RateLimit,
}

#[derive(Debug)]
enum Admission {
    Handshake(Box<Handshake>),
    Inside,
}

impl Server {
    /// An open server with nobody on it.
    pub fn new(settings: Settings, now: Timestamp) -> Self {
        Self::of(Hosting::Lobbies(Lobbies::new(&settings, now)), now)
    }

    /// A tournament's server, which lets in the holders of `tickets`, and races what it is
    /// [told to](Server::handle_command).
    pub fn for_tournament(name: String, tickets: Vec<Ticket>, now: Timestamp) -> Self {
        Self::of(Hosting::Tournament(TournamentHost::new(name, tickets)), now)
    }

    fn of(mode: Hosting, now: Timestamp) -> Self {
        Self {
            handshakes: Handshakes::default(),
            connections: BTreeMap::new(),
            mode,
            outbox: Outbox::default(),
            last_order: OrderId::default(),
            unanswered: Vec::new(),
            web: None,
            next_tick: now,
            closed: false,
        }
    }

    /// The next thing for the shell to do. Drain these after every `handle_*` call.
    pub fn poll_output(&mut self) -> Option<Output> {
        self.outbox.pop()
    }

    /// When to call [`Server::handle_timeout`].
    pub fn poll_timeout(&self) -> Timestamp {
        self.next_tick
    }

    /// Whether the server has said farewell to everyone, and has had its last try at storing.
    pub fn is_closed(&self) -> bool {
        self.closed && !self.outbox.changes.is_busy()
    }

    /// Why the last write failed, if it did, and the changes that aren't on the disk.
    pub fn unstored(&self) -> Option<(&str, &[Change])> {
        Some((self.outbox.changes.fault()?, self.outbox.changes.unstored()))
    }

    /// The races that are counting down or under way.
    pub fn races(&self) -> impl Iterator<Item = &Race> {
        self.mode.races().into_iter()
    }

    /// What to tell those who search the LAN, but for the port and the key, which the shell knows.
    pub fn listing(&self) -> Listing {
        let (racing, protocol) = (self.races().next().is_some(), Greeting::ours().protocol);
        Listing { racing, protocol, ..self.mode.listing() }
    }

    /// The game is now served to browsers at `url`. Everyone is told, so that they can show it.
    pub fn set_web_address(&mut self, url: String) {
        self.broadcast(&ToClient::WebAddress(url.clone()));
        self.web = Some(url);
    }

    /// Tells everyone something, as a line of chat from the game itself.
    pub fn tell_everyone(&mut self, words: String) {
        self.broadcast(&ToClient::Chat(String::new(), words));
    }

    /// A connection has been measured.
    pub fn handle_link_report(&mut self, peer: Peer, report: LinkReport) {
        if let Hosting::Lobbies(lobbies) = &mut self.mode {
            lobbies.note_ping(peer, report.ping);
        }
        if let Some(live) = self.mode.live_race_of(peer) {
            live.handle_link_report(peer, report);
        }
    }

    /// A tournament's director has something for the server to do.
    pub fn handle_command(&mut self, now: Timestamp, command: HostCommand) {
        if let Hosting::Tournament(tournament) = &mut self.mode {
            tournament.handle_command(now, command, &mut self.outbox);
        }
        self.evict(now);
    }

    /// Carries out an order from whoever runs an open server, or says why it can't. One
    /// [`Output::Obeyed`] follows, once what the order changed is stored or has failed to be.
    pub fn handle_order(&mut self, now: Timestamp, order: Order) -> Result<OrderId, String> {
        let Hosting::Lobbies(lobbies) = &mut self.mode else {
            return Err("a tournament has no lobby".to_owned());
        };
        lobbies.handle_order(now, &order, &mut self.outbox)?;
        // A host's rules come by another way. They are remembered by the host's own game.
        if let Order::SetRules(rules) = order {
            self.outbox.changes.push(Change::Rules(rules));
        }
        self.evict(now);
        self.last_order.0 += 1;
        self.unanswered.push((self.last_order, self.outbox.changes.latest()));
        self.outbox.changes.hasten();
        self.answer_stored_orders();
        Ok(self.last_order)
    }

    /// How an open server stands. A tournament's has no lobbies.
    pub fn status(&self, now: Timestamp) -> ServerStatus {
        match &self.mode {
            Hosting::Lobbies(lobbies) => lobbies.status(now),
            Hosting::Tournament(_) => ServerStatus::default(),
        }
    }

    /// The machine has been asleep for long enough that everyone has lost touch. It would be unfair
    /// to go on with a race while they find their way back, so any under way start again.
    pub fn handle_slept(&mut self, now: Timestamp) {
        self.mode.abandon(now, &mut self.outbox);
    }

    /// A connection has been made, and its stream is open.
    pub fn handle_connected(
        &mut self,
        now: Timestamp,
        peer: Peer,
        address: IpAddr,
        binding: Binding,
    ) {
        let refusal = match self.closed {
            true => Some(Farewell::Closed),
            false => (!self.make_room_for_handshake(now)).then_some(Farewell::Busy),
        };
        let [messages, datagrams, remarks] =
            [MESSAGES, DATAGRAMS, REMARKS].map(|rate| RateLimit::new(rate, now));
        let admission = Admission::Handshake(Box::new(Handshake::new(address, binding)));
        self.connections.insert(
            peer,
            PeerState { admission, address, heard: now, messages, datagrams, remarks },
        );
        self.outbox.push(Output::Message(peer, Greeting::ours().to_bytes().into()));
        if let Some(refusal) = refusal {
            self.dismiss(now, peer, refusal);
        }
    }

    /// Says whether there is room for another handshake, once any loiterer has given way.
    fn make_room_for_handshake(&mut self, now: Timestamp) -> bool {
        let waiting = self
            .connections
            .iter()
            .filter(|(_, each)| matches!(each.admission, Admission::Handshake(_)));
        // A connection isn't heard from until it is in, so `heard` is when it came.
        let waiting = Vec::from_iter(waiting.map(|(&id, &PeerState { address, heard, .. })| {
            Occupant { id, address, arrived: heard, active: heard }
        }));
        waiting.len() < MOST_HANDSHAKES
            || crowding::who_gives_way(&waiting, now)
                .map(|loiterer| self.dismiss(now, loiterer, Farewell::Busy))
                .is_some()
    }

    /// A connection has ended. That was `deliberate` if the client said goodbye.
    pub fn handle_disconnected(&mut self, now: Timestamp, peer: Peer, deliberate: bool) {
        self.remove(now, peer, if deliberate { Parting::Left } else { Parting::Lost });
    }

    /// A message has come on a peer's stream.
    pub fn handle_message(&mut self, now: Timestamp, peer: Peer, bytes: &[u8]) {
        let Some(connection) = self.connections.get_mut(&peer) else { return };
        if !connection.messages.spend(now) {
            return self.dismiss(now, peer, Farewell::Flooding);
        }
        match &mut connection.admission {
            Admission::Handshake(handshake) => {
                match self
                    .handshakes
                    .handle_message(now, handshake, bytes, |join| self.mode.demand(join))
                {
                    Step::Wait => {}
                    Step::Say(challenge) => self.outbox.send(peer, &challenge),
                    Step::Admit(join, proof) => self.admit(now, peer, join, proof),
                    Step::Refuse(farewell) => self.dismiss(now, peer, farewell),
                    Step::WrongVersion(theirs) => {
                        let (address, ours) = (connection.address, Greeting::ours());
                        let why =
                            format!("{address} runs version {theirs}, and this server {ours}");
                        self.outbox.tell(Event::Refused(why));
                        self.dismiss(now, peer, Farewell::Version);
                    }
                }
            }
            Admission::Inside => match codec::decode(bytes) {
                Ok(ToServer::Join(_) | ToServer::Answer(..)) | Err(_) => {
                    self.dismiss(now, peer, Farewell::Nonsense);
                }
                Ok(ToServer::Chat(_) | ToServer::Emote(_) | ToServer::Rename(_))
                    if !connection.remarks.spend(now) => {}
                Ok(ToServer::Retired(why)) => {
                    if let Some(live) = self.mode.live_race_of(peer) {
                        live.handle_retirement(peer, &why);
                    }
                }
                Ok(message) => {
                    self.mode.handle_message(now, peer, message, &mut self.outbox);
                    self.evict(now);
                }
            },
        }
    }

    /// A datagram has come from a peer.
    pub fn handle_datagram(&mut self, now: Timestamp, peer: Peer, bytes: &[u8]) {
        let Some(connection) = self.connections.get_mut(&peer) else { return };
        if !connection.datagrams.spend(now) {
            return self.dismiss(now, peer, Farewell::Flooding);
        }
        let Admission::Inside = connection.admission else { return };
        connection.heard = now;
        match (codec::decode(bytes), self.mode.live_race_of(peer)) {
            (Ok(Up::Inputs(inputs)), Some(live)) => {
                live.handle_inputs(peer, &inputs, in_ticks(self.next_tick.since(now)));
            }
            (Ok(_), _) => {}
            (Err(_), _) => self.dismiss(now, peer, Farewell::Nonsense),
        }
    }

    /// An [`Output::FlyBots`] has been answered.
    pub fn handle_bot_report(&mut self, report: BotReport) {
        let race = report.group.race;
        if let Some(Err(why)) = self.mode.live_race(race).map(|live| live.handle_bot_report(report))
        {
            self.mode.handle_bot_failure(race, why, &mut self.outbox);
        }
    }

    /// An [`Output::BuildCourse`] has been answered.
    pub fn handle_course(&mut self, built: BuiltCourse) {
        if let Hosting::Lobbies(lobbies) = &mut self.mode {
            lobbies.handle_course(built);
        }
    }

    /// The last [`Output::Store`] is on the disk, or isn't for the reason given and will be tried again.
    pub fn handle_stored(&mut self, now: Timestamp, stored: Result<(), String>) {
        if let Err(why) = stored {
            return self.note_failed_write(now, &why);
        }
        if self.outbox.changes.handle_success() {
            self.outbox.push(Output::Warning("what had to wait has now been saved".to_owned()));
        }
        if let Hosting::Lobbies(lobbies) = &mut self.mode
            && lobbies.announce(now, &mut self.outbox)
        {
            self.close(now);
        }
        self.answer_stored_orders();
    }

    fn note_failed_write(&mut self, now: Timestamp, why: &str) {
        if self.outbox.changes.handle_failure(now, why) && !self.closed {
            let words =
                format!("{why}. It is kept and tried again, and results wait until it is saved");
            self.outbox.push(Output::Warning(words));
            let words = "The server can't save to its disk. Results will come once it can";
            self.tell_everyone(words.to_owned());
        }
        for (order, _) in std::mem::take(&mut self.unanswered) {
            self.outbox.push(Output::Obeyed(order, Err(why.to_owned())));
        }
    }

    fn answer_stored_orders(&mut self) {
        let stored =
            self.unanswered.partition_point(|&(_, last)| self.outbox.changes.has_stored(last));
        for (order, _) in self.unanswered.drain(..stored) {
            self.outbox.push(Output::Obeyed(order, Ok(())));
        }
    }

    /// Runs the ticks that are due.
    pub fn handle_timeout(&mut self, now: Timestamp) {
        let behind = now.since(self.next_tick);
        if behind > LONGEST_CATCH_UP {
            self.next_tick = now;
            // The server was the one that stalled, so nobody is dropped for having been silent.
            self.connections.values_mut().for_each(|connection| connection.heard = now);
        }
        while self.next_tick <= now {
            self.next_tick += TICK;
            if !self.closed {
                self.mode.tick(now, &mut self.outbox);
                self.outbox.changes.handle_timeout(now);
            }
        }
        let silent = self.connections.iter().filter(|(_, connection)| {
            let patience = match connection.admission {
                Admission::Handshake(_) => HANDSHAKE_SILENCE,
                Admission::Inside => MEMBER_SILENCE,
            };
            now > connection.heard + patience
        });
        for peer in Vec::from_iter(silent.map(|(&peer, _)| peer)) {
            self.dismiss(now, peer, Farewell::Silent);
        }
    }

    /// Says farewell to everyone. A race under way is abandoned, and what is unstored gets one more try.
    pub fn close(&mut self, now: Timestamp) {
        self.closed = true;
        self.outbox.changes.hasten();
        while let Some((&peer, _)) = self.connections.first_key_value() {
            self.dismiss(now, peer, Farewell::Closed);
        }
    }

    /// Ends a connection, and tells it why.
    pub fn dismiss(&mut self, now: Timestamp, peer: Peer, farewell: Farewell) {
        let Some(&PeerState { address, .. }) = self.connections.get(&peer) else { return };
        let (parting, why) = match farewell {
            Farewell::Closed | Farewell::Version => (Parting::Left, None),
            Farewell::Silent | Farewell::Replaced | Farewell::Busy => (Parting::Lost, None),
            Farewell::Kicked => (Parting::Removed, Some("was thrown out")),
            Farewell::Nonsense => (Parting::Left, Some("sent something that no client would")),
            Farewell::Flooding => (Parting::Left, Some("sent too much, too fast")),
            Farewell::Full(_) | Farewell::NoRoomToWatch(_) => {
                (Parting::Left, Some("found the server full"))
            }
            Farewell::WrongPassword => (Parting::Left, Some("gave a wrong password")),
            Farewell::WrongCode => (Parting::Left, Some("gave a wrong join code")),
            Farewell::CodeCancelled => (Parting::Removed, None),
            Farewell::KeptOut | Farewell::SlowDown(_) | Farewell::CodeNeeded => {
                (Parting::Left, None)
            }
        };
        if let Some(why) = why {
            self.outbox.tell(Event::Refused(format!("{address} {why}")));
        }
        self.outbox.send(peer, &ToClient::Farewell(farewell));
        self.outbox.push(Output::Close(peer, farewell));
        self.remove(now, peer, parting);
    }

    fn broadcast(&mut self, message: &ToClient) {
        let inside =
            self.connections.iter().filter(|(_, each)| matches!(each.admission, Admission::Inside));
        self.outbox.broadcast(inside.map(|(&peer, _)| peer), message);
    }

    /// Dismisses those whom a lobby or a tournament has just thrown out.
    fn evict(&mut self, now: Timestamp) {
        for (peer, farewell) in self.outbox.take_evictions() {
            self.dismiss(now, peer, farewell);
        }
    }

    fn remove(&mut self, now: Timestamp, peer: Peer, parting: Parting) {
        if let Some(PeerState { admission: Admission::Inside, .. }) = self.connections.remove(&peer)
        {
            self.mode.part(now, peer, parting, &mut self.outbox);
        }
    }

    fn admit(&mut self, now: Timestamp, peer: Peer, join: Join, proof: Option<Proof>) {
        let Some(&PeerState { address, .. }) = self.connections.get(&peer) else { return };
        let newcomer = Newcomer { peer, address, join, proof, web: self.web.clone() };
        match self.mode.vacancy(&newcomer) {
            Err(farewell) => {
                if let (Farewell::CodeNeeded, Some(url)) = (farewell, self.mode.sign_up()) {
                    self.outbox.send(peer, &ToClient::SignUpAt(url.to_owned()));
                }
                return self.dismiss(now, peer, farewell);
            }
            Ok(Some(stale)) => self.dismiss(now, stale, Farewell::Replaced),
            Ok(None) => {}
        }
        if let Some(connection) = self.connections.get_mut(&peer) {
            (connection.admission, connection.heard) = (Admission::Inside, now);
            self.mode.admit(now, newcomer, &mut self.outbox);
        }
    }
}
