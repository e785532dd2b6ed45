//! Every connection, the lobbies that they belong to, and the beat that they all keep.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::time::{Duration, Instant};

use latehome_shared::codec;
use latehome_shared::race::Race;
use latehome_shared::time::{TICK, in_ticks};
use latehome_shared::wire::{
    Command, Farewell, Greeting, HeatId, Join, Proof, ToClient, ToServer, Up,
};

use super::allowance::Allowance;
use super::door::{Caller, Door, MOST_AT_THE_DOOR, Step};
use super::lobby::Lobby;
use super::outbox::{Event, Outbox, Output, Peer};
use super::roster::Parting;
use super::{Report, Settings};
use crate::discovery::Listing;
use crate::password::Binding;

/// A server that falls further behind than this lets its races' clocks slip, and doesn't catch up.
const LONGEST_CATCH_UP: Duration = Duration::from_millis(100);

/// How long a connection may go unheard, at the door and inside.
const DOOR_SILENCE: Duration = Duration::from_secs(5);
const MEMBER_SILENCE: Duration = Duration::from_secs(8);

/// The burst and the interval allowed to each connection. A real client sends a datagram a tick at most.
const MESSAGES: (u32, Duration) = (40, Duration::from_millis(50));
const DATAGRAMS: (u32, Duration) = (500, Duration::from_millis(5));

/// Chat beyond this is dropped.
const REMARKS: (u32, Duration) = (5, Duration::from_secs(1));

/// A whole server, as a state machine.
#[derive(Debug)]
pub struct Server {
    door: Door,
    connections: BTreeMap<Peer, Connection>,
    lobbies: Vec<Lobby>,
    outbox: Outbox,
    next_tick: Instant,
    races: Option<u32>,
    races_started: u32,
    races_abandoned: u32,
    races_announced: u32,
    closed: bool,
}

#[derive(Debug)]
struct Connection {
    place: Place,
    address: IpAddr,
    heard: Instant,
    messages: Allowance,
    datagrams: Allowance,
    remarks: Allowance,
}

#[derive(Debug)]
enum Place {
    Door(Caller),
    Lobby(usize),
}

impl Server {
    /// A server with nobody on it.
    pub fn new(settings: Settings, now: Instant) -> Self {
        Self {
            door: Door::new(settings.password.clone()),
            connections: BTreeMap::new(),
            lobbies: (0..settings.lobbies).map(|_| Lobby::new(settings.clone(), now)).collect(),
            outbox: Outbox::default(),
            next_tick: now,
            races: settings.races,
            races_started: 0,
            races_abandoned: 0,
            races_announced: 0,
            closed: false,
        }
    }

    /// The next thing for the shell to do. Drain these after every `handle_*` call.
    pub fn poll_output(&mut self) -> Option<Output> {
        self.outbox.pop()
    }

    /// When to call [`Server::handle_timeout`].
    pub fn poll_timeout(&self) -> Instant {
        self.next_tick
    }

    /// Whether it has said farewell to everyone, and has nothing more to do.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// The races that are counting down or under way.
    pub fn races(&self) -> impl Iterator<Item = &Race> {
        self.lobbies.iter().filter_map(Lobby::race)
    }

    /// What to tell those who search the LAN, but for the port and the key, which the shell knows.
    pub fn listing(&self) -> Listing {
        let settings = &self.lobbies[0].settings;
        Listing {
            name: settings.name.clone(),
            players: self
                .lobbies
                .iter()
                .map(|lobby| lobby.roster.pilots_here().count() as u32)
                .sum(),
            max_players: u32::from(settings.max_players) * u32::from(settings.lobbies),
            password: settings.password.is_some(),
            racing: self.races().next().is_some(),
            protocol: Greeting::ours().protocol,
            ..Listing::default()
        }
    }

    /// The time there and back to a peer has been measured.
    pub fn handle_ping(&mut self, peer: Peer, ping: Duration) {
        if let Some(&Connection { place: Place::Lobby(lobby), .. }) = self.connections.get(&peer)
            && let Some(member) = self.lobbies[lobby].roster.by_peer(peer)
        {
            member.ping = ping.as_millis().try_into().unwrap_or(u16::MAX);
        }
    }

    /// The machine has been asleep for long enough that everyone has lost touch. It would be unfair
    /// to go on with a race while they find their way back, so any under way start again.
    pub fn handle_slept(&mut self, now: Instant) {
        for lobby in &mut self.lobbies {
            if lobby.abandon(now, &mut self.outbox) {
                self.races_abandoned += 1;
                self.outbox.tell(Event::Abandoned);
            }
        }
    }

    /// A connection has been made, and its stream is open.
    pub fn handle_connected(
        &mut self,
        now: Instant,
        peer: Peer,
        address: IpAddr,
        binding: Binding,
    ) {
        let waiting = self.connections.values().filter(|each| matches!(each.place, Place::Door(_)));
        let refusal = match waiting.count() {
            _ if self.closed => Some(Farewell::Closed),
            MOST_AT_THE_DOOR.. => Some(Farewell::Busy),
            _ => None,
        };
        let [messages, datagrams, remarks] = [MESSAGES, DATAGRAMS, REMARKS]
            .map(|(burst, interval)| Allowance::new(burst, interval, now));
        let place = Place::Door(Caller::new(address, binding));
        self.connections
            .insert(peer, Connection { place, address, heard: now, messages, datagrams, remarks });
        self.outbox.push(Output::Message(peer, Greeting::ours().to_bytes().into()));
        if let Some(refusal) = refusal {
            self.dismiss(now, peer, refusal);
        }
    }

    /// A connection has ended. It was `deliberate` if the client said goodbye.
    pub fn handle_disconnected(&mut self, now: Instant, peer: Peer, deliberate: bool) {
        self.remove(now, peer, if deliberate { Parting::Left } else { Parting::Lost });
    }

    /// A message has come on a peer's stream.
    pub fn handle_message(&mut self, now: Instant, peer: Peer, bytes: &[u8]) {
        let Some(connection) = self.connections.get_mut(&peer) else { return };
        if !connection.messages.spend(now) {
            return self.dismiss(now, peer, Farewell::Flooding);
        }
        match &mut connection.place {
            Place::Door(caller) => {
                let is_known =
                    |token| self.lobbies.iter().any(|l| l.roster.by_token(token).is_some());
                match self.door.hear(now, caller, bytes, is_known) {
                    Step::Wait => {}
                    Step::Challenge(message) => {
                        self.outbox.send(peer, &ToClient::Challenge(message))
                    }
                    Step::Admit(join, proof) => self.admit(now, peer, &join, proof),
                    Step::Refuse(farewell) => self.dismiss(now, peer, farewell),
                    Step::Stranger(theirs) => {
                        let (address, ours) = (connection.address, Greeting::ours());
                        let why =
                            format!("{address} runs version {theirs}, and this server {ours}");
                        self.outbox.tell(Event::Refused(why));
                        self.dismiss(now, peer, Farewell::Version);
                    }
                }
            }
            &mut Place::Lobby(lobby) => match codec::decode(bytes) {
                Ok(ToServer::Ready(ready)) => self.lobbies[lobby].set_ready(now, peer, ready),
                Ok(ToServer::Dress(livery)) => self.lobbies[lobby].dress(peer, livery),
                Ok(ToServer::WarmUp) => self.lobbies[lobby].warm_up(peer, &mut self.outbox),
                Ok(ToServer::Chat(words)) => {
                    if connection.remarks.spend(now) {
                        self.lobbies[lobby].chat(peer, &words, &mut self.outbox);
                    }
                }
                Ok(ToServer::Command(command)) => self.command(now, peer, lobby, command),
                Ok(ToServer::Join(_) | ToServer::Answer(..)) | Err(_) => {
                    self.dismiss(now, peer, Farewell::Nonsense);
                }
            },
        }
    }

    /// A datagram has come from a peer.
    pub fn handle_datagram(&mut self, now: Instant, peer: Peer, bytes: &[u8]) {
        let Some(connection) = self.connections.get_mut(&peer) else { return };
        if !connection.datagrams.spend(now) {
            return self.dismiss(now, peer, Farewell::Flooding);
        }
        let Place::Lobby(lobby) = connection.place else { return };
        connection.heard = now;
        match (codec::decode(bytes), self.lobbies[lobby].heat()) {
            (Ok(Up::Inputs(inputs)), Some(heat)) => {
                heat.handle_inputs(
                    peer,
                    &inputs,
                    in_ticks(self.next_tick.saturating_duration_since(now)),
                );
            }
            (Ok(_), _) => {}
            (Err(_), _) => self.dismiss(now, peer, Farewell::Nonsense),
        }
    }

    /// The crew has answered an [`Output::Crew`].
    pub fn handle_report(&mut self, report: Report) {
        let mut heats = self.lobbies.iter_mut().filter_map(Lobby::heat);
        if let Some(heat) = heats.find(|heat| heat.id() == report.heat) {
            heat.handle_report(report);
        }
    }

    /// An [`Output::Archive`] has been dealt with, so its results can be told.
    pub fn handle_archived(&mut self, now: Instant, heat: HeatId) {
        if self.lobbies.iter_mut().any(|lobby| lobby.announce(now, heat, &mut self.outbox)) {
            self.races_announced += 1;
        }
        if Some(self.races_announced) == self.races {
            self.close(now);
        }
    }

    /// Runs the ticks that are due.
    pub fn handle_timeout(&mut self, now: Instant) {
        let behind = now.saturating_duration_since(self.next_tick);
        if behind > LONGEST_CATCH_UP {
            self.next_tick = now;
            // The silence was the server's own.
            self.connections.values_mut().for_each(|connection| connection.heard = now);
        }
        while self.next_tick <= now && !self.closed {
            self.next_tick += TICK;
            for lobby in &mut self.lobbies {
                let next_heat = || {
                    (Some(self.races_started - self.races_abandoned) != self.races).then(|| {
                        self.races_started += 1;
                        HeatId(self.races_started)
                    })
                };
                lobby.tick(now, next_heat, &mut self.outbox);
            }
        }
        let silent = self.connections.iter().filter(|(_, connection)| {
            let patience = match connection.place {
                Place::Door(_) => DOOR_SILENCE,
                Place::Lobby(_) => MEMBER_SILENCE,
            };
            now > connection.heard + patience
        });
        for peer in Vec::from_iter(silent.map(|(&peer, _)| peer)) {
            self.dismiss(now, peer, Farewell::Silent);
        }
    }

    /// Says farewell to everyone. A race under way is abandoned.
    pub fn close(&mut self, now: Instant) {
        self.closed = true;
        while let Some((&peer, _)) = self.connections.first_key_value() {
            self.dismiss(now, peer, Farewell::Closed);
        }
    }

    /// Ends a connection, and tells it why.
    pub fn dismiss(&mut self, now: Instant, peer: Peer, farewell: Farewell) {
        let Some(&Connection { address, .. }) = self.connections.get(&peer) else { return };
        let (parting, why) = match farewell {
            Farewell::Closed | Farewell::Version => (Parting::Left, None),
            Farewell::Silent | Farewell::Replaced | Farewell::Busy => (Parting::Lost, None),
            Farewell::Kicked => (Parting::Removed, Some("was kicked by the host")),
            Farewell::Nonsense => (Parting::Left, Some("sent something that no client would")),
            Farewell::Flooding => (Parting::Left, Some("sent too much, too fast")),
            Farewell::Full(_) | Farewell::GalleryFull(_) => {
                (Parting::Left, Some("found the server full"))
            }
            Farewell::WrongPassword => (Parting::Left, Some("gave a wrong password")),
            Farewell::SlowDown(_) => (Parting::Left, None),
        };
        if let Some(why) = why {
            self.outbox.tell(Event::Refused(format!("{address} {why}")));
        }
        self.outbox.send(peer, &ToClient::Farewell(farewell));
        self.outbox.push(Output::Close(peer, farewell));
        self.remove(now, peer, parting);
    }

    fn remove(&mut self, now: Instant, peer: Peer, parting: Parting) {
        if let Some(Connection { place: Place::Lobby(lobby), .. }) = self.connections.remove(&peer)
        {
            self.lobbies[lobby].part(now, peer, parting, &mut self.outbox);
        }
    }

    /// Puts `peer` in the lobby that knows its token, or else the first with room.
    fn admit(&mut self, now: Instant, peer: Peer, join: &Join, proof: Option<Proof>) {
        let refusal = |lobby: &Lobby| lobby.roster.refusal(join, &lobby.settings);
        let known =
            self.lobbies.iter().position(|lobby| lobby.roster.by_token(join.token).is_some());
        let index =
            known.or_else(|| self.lobbies.iter().position(|lobby| refusal(lobby).is_none()));
        let index = index.unwrap_or(0);
        if let Some(farewell) = refusal(&self.lobbies[index]) {
            return self.dismiss(now, peer, farewell);
        }
        if let Some(stale) = self.lobbies[index].roster.by_token(join.token).and_then(|m| m.peer())
        {
            self.dismiss(now, stale, Farewell::Replaced);
        }
        if let Some(connection) = self.connections.get_mut(&peer) {
            (connection.place, connection.heard) = (Place::Lobby(index), now);
            self.lobbies[index].admit(now, peer, (join, proof), &mut self.outbox);
        }
    }

    fn command(&mut self, now: Instant, peer: Peer, index: usize, command: Command) {
        let lobby = &mut self.lobbies[index];
        let members = &lobby.roster.members;
        if !members.iter().any(|member| member.peer() == Some(peer) && lobby.is_host(member)) {
            return;
        }
        match command {
            Command::Start => lobby.force_start(),
            Command::Kick(name) => {
                let target =
                    members.iter().find(|member| member.name == name).and_then(|m| m.peer());
                if let Some(target) = target.filter(|&target| target != peer) {
                    self.dismiss(now, target, Farewell::Kicked);
                }
            }
            Command::SetRules(rules) => lobby.amend(Some(rules), &mut self.outbox),
            Command::SkipCourse => lobby.amend(None, &mut self.outbox),
            Command::SetPassword(password) => {
                lobby.settings.password.clone_from(&password);
                self.door.set_password(password);
            }
        }
    }
}
