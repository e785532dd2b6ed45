//! An open server: lobbies that fill in order, behind one password.

use std::collections::BTreeMap;
use std::time::Duration;

use latehome_net::Timestamp;
use latehome_net::discovery::Listing;
use latehome_net::wire::{Command, Farewell, Join, RaceId, ToServer};
use latehome_shared::race::Race;

use super::Settings;
use super::handshake::Demand;
use super::host_mode::{HostMode, Newcomer};
use super::live_race::LiveRace;
use super::lobby::Lobby;
use super::members::Parting;
use super::next_course::BuiltCourse;
use super::outbox::{Event, Outbox, Peer};

#[derive(Debug)]
pub(super) struct Lobbies {
    lobbies: Vec<Lobby>,
    /// The index of each member's lobby.
    members: BTreeMap<Peer, usize>,
    password: Option<String>,
    /// How many races to run, unless they go on for ever.
    races: Option<u32>,
    started: u32,
    abandoned: u32,
    announced: u32,
}

impl Lobbies {
    pub(super) fn new(settings: Settings, now: Timestamp) -> Self {
        Self {
            lobbies: (0..settings.lobbies.into())
                .map(|index| Lobby::new(index, settings.clone(), now))
                .collect(),
            members: BTreeMap::new(),
            password: settings.password,
            races: settings.races,
            started: 0,
            abandoned: 0,
            announced: 0,
        }
    }

    fn lobby_with_token(&self, join: &Join) -> Option<usize> {
        self.lobbies.iter().position(|lobby| lobby.members.by_token(join.token).is_some())
    }

    /// The lobby that knows its token, or else the first with room.
    fn best_for(&self, join: &Join) -> usize {
        let has_room = |lobby: &Lobby| lobby.members.refusal(join, &lobby.settings).is_none();
        self.lobby_with_token(join).or_else(|| self.lobbies.iter().position(has_room)).unwrap_or(0)
    }

    fn lobby_of(&mut self, peer: Peer) -> Option<&mut Lobby> {
        Some(&mut self.lobbies[*self.members.get(&peer)?])
    }

    fn command(&mut self, peer: Peer, command: Command, outbox: &mut Outbox) {
        let Some(lobby) = self.lobby_of(peer) else { return };
        let members = &lobby.members.all;
        if !members.iter().any(|member| member.peer() == Some(peer) && lobby.is_host(member)) {
            return;
        }
        match command {
            Command::Start => lobby.force_start(),
            Command::Kick(name) => {
                let target =
                    members.iter().find(|member| member.name == name).and_then(|m| m.peer());
                if let Some(target) = target.filter(|&target| target != peer) {
                    outbox.evict(target, Farewell::Kicked);
                }
            }
            Command::SetRules(rules) => lobby.change_rules(Some(rules), outbox),
            Command::SkipCourse => lobby.change_rules(None, outbox),
            Command::SetPassword(password) => {
                lobby.settings.password.clone_from(&password);
                self.password = password;
            }
        }
    }
}

impl HostMode for Lobbies {
    fn demand(&self, join: &Join) -> Demand {
        let password = self.password.clone().filter(|_| self.lobby_with_token(join).is_none());
        password.map_or(Demand::Nothing, Demand::Password)
    }

    fn vacancy(&self, join: &Join) -> Result<Option<Peer>, Farewell> {
        let Lobby { members, settings, .. } = &self.lobbies[self.best_for(join)];
        members
            .refusal(join, settings)
            .map_or(Ok(members.by_token(join.token).and_then(|m| m.peer())), Err)
    }

    fn admit(&mut self, now: Timestamp, newcomer: Newcomer, outbox: &mut Outbox) {
        let index = self.best_for(&newcomer.join);
        self.members.insert(newcomer.peer, index);
        self.lobbies[index].admit(now, &newcomer, outbox);
    }

    fn part(&mut self, now: Timestamp, peer: Peer, parting: Parting, outbox: &mut Outbox) {
        if let Some(index) = self.members.remove(&peer) {
            self.lobbies[index].part(now, peer, parting, outbox);
        }
    }

    fn handle_message(
        &mut self,
        now: Timestamp,
        peer: Peer,
        message: ToServer,
        outbox: &mut Outbox,
    ) {
        let Some(lobby) = self.lobby_of(peer) else { return };
        match message {
            ToServer::Ready(ready) => lobby.set_ready(now, peer, ready),
            ToServer::Dress(livery) => lobby.set_livery(peer, livery),
            ToServer::Craft(design) => lobby.set_ship(peer, design, outbox),
            ToServer::WarmUp => lobby.warm_up(peer, outbox),
            ToServer::Chat(words) => lobby.chat(peer, &words, outbox),
            ToServer::Command(command) => self.command(peer, command, outbox),
            ToServer::Join(_) | ToServer::Answer(..) | ToServer::Retired(_) => {}
        }
    }

    fn tick(&mut self, now: Timestamp, outbox: &mut Outbox) {
        for lobby in &mut self.lobbies {
            let next_id = || {
                (Some(self.started - self.abandoned) != self.races).then(|| {
                    self.started += 1;
                    RaceId(self.started)
                })
            };
            lobby.tick(now, next_id, outbox);
        }
    }

    fn abandon(&mut self, now: Timestamp, outbox: &mut Outbox) {
        for lobby in &mut self.lobbies {
            if let Some(id) = lobby.abandon(now, outbox) {
                self.abandoned += 1;
                outbox.tell(Event::Abandoned(id));
            }
        }
    }

    fn handle_bot_failure(&mut self, race: RaceId, why: String, outbox: &mut Outbox) {
        outbox.tell(Event::BotsFailed(race, why));
    }

    fn handle_course(&mut self, built: BuiltCourse) {
        self.lobbies[built.lobby()].next_course.receive(built);
    }

    fn announce(&mut self, now: Timestamp, race: RaceId, outbox: &mut Outbox) -> bool {
        if self.lobbies.iter_mut().any(|lobby| lobby.announce(now, race, outbox)) {
            self.announced += 1;
        }
        Some(self.announced) == self.races
    }

    fn live_race_of(&mut self, peer: Peer) -> Option<&mut LiveRace> {
        self.lobby_of(peer)?.live_race()
    }

    fn live_race(&mut self, id: RaceId) -> Option<&mut LiveRace> {
        self.lobbies.iter_mut().filter_map(Lobby::live_race).find(|live| live.id() == id)
    }

    fn races(&self) -> Vec<&Race> {
        self.lobbies.iter().filter_map(Lobby::race).collect()
    }

    fn listing(&self) -> Listing {
        let settings = &self.lobbies[0].settings;
        Listing {
            name: settings.name.clone(),
            players: self
                .lobbies
                .iter()
                .map(|lobby| lobby.members.pilots_here().count() as u32)
                .sum(),
            max_players: u32::from(settings.max_players) * u32::from(settings.lobbies),
            password: self.password.is_some(),
            ..Listing::default()
        }
    }

    fn note_ping(&mut self, peer: Peer, ping: Duration) {
        if let Some(member) = self.lobby_of(peer).and_then(|lobby| lobby.members.by_peer(peer)) {
            member.ping = ping.as_millis().try_into().unwrap_or(u16::MAX);
        }
    }
}
