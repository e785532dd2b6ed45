//! An open server: lobbies that fill in order, behind one password.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::time::Duration;

use latehome_net::discovery::Listing;
use latehome_net::wire::{Command, Farewell, Join, RaceId, ToServer};
use latehome_net::{Timestamp, names};
use latehome_shared::race::Race;

use super::handshake::Demand;
use super::host_mode::{HostMode, Newcomer};
use super::live_race::LiveRace;
use super::lobby::{BuiltCourse, Lobby, Parting};
use super::outbox::{Event, Outbox, Output, Peer};
use super::{Ban, LobbyStatus, Order, ServerStatus, Settings};

#[derive(Debug)]
pub(super) struct Lobbies {
    lobbies: Vec<Lobby>,
    /// The index of each member's lobby.
    members: BTreeMap<Peer, usize>,
    /// The connection of the host, who may give orders and can't be thrown out.
    host: Option<Peer>,
    bans: Vec<Ban>,
    started: u32,
    abandoned: u32,
    announced: u32,
}

impl Lobbies {
    pub(super) fn new(settings: &Settings, now: Timestamp) -> Self {
        let lobby = |index| Lobby::new(index, settings.clone(), now);
        Self {
            lobbies: (0..settings.lobbies.into()).map(lobby).collect(),
            members: BTreeMap::new(),
            host: None,
            bans: settings.bans.clone(),
            started: 0,
            abandoned: 0,
            announced: 0,
        }
    }

    /// Every lobby has the same.
    fn settings(&self) -> &Settings {
        &self.lobbies[0].settings
    }

    fn lobby_with_seat(&self, join: &Join) -> Option<usize> {
        self.lobbies.iter().position(|lobby| lobby.members.by_seat(&join.seat).is_some())
    }

    /// The lobby that knows its seat, or else the first with room.
    fn best_for(&self, join: &Join) -> usize {
        let has_room = |lobby: &Lobby| lobby.members.refusal(join, &lobby.settings).is_none();
        self.lobby_with_seat(join).or_else(|| self.lobbies.iter().position(has_room)).unwrap_or(0)
    }

    fn lobby_of(&mut self, peer: Peer) -> Option<&mut Lobby> {
        Some(&mut self.lobbies[*self.members.get(&peer)?])
    }

    /// Throws out the member called `name`, and keeps them out.
    fn kick(&mut self, name: &str, is_lasting: bool, outbox: &mut Outbox) -> Result<(), String> {
        let everyone = || self.lobbies.iter().flat_map(|lobby| &lobby.members.all);
        let Some(member) =
            everyone().find(|member| names::looks(&member.name) == names::looks(name))
        else {
            // Someone who has just been kicked can still be banned.
            let ban = self.bans.iter_mut().find(|ban| ban.is_of(name));
            let ban = ban.ok_or_else(|| format!("nobody here is called {}", names::clean(name)))?;
            ban.is_lasting |= is_lasting;
            return Ok(());
        };
        if member.peer().is_some() && member.peer() == self.host {
            return Err("the host can't be thrown out".to_owned());
        }
        // A shared address, such as a router's, would keep out others too.
        let is_own = |address: &IpAddr| {
            let others = everyone().filter(|other| other.address == Some(*address));
            !address.is_loopback() && others.count() == 1
        };
        let (name, seat, address) =
            (member.name.clone(), member.seat(), member.address.filter(is_own));
        if let Some(peer) = member.peer() {
            outbox.evict(peer, Farewell::Kicked);
        }
        self.bans.push(Ban { name, seat, address, is_lasting });
        Ok(())
    }

    fn readmit(&mut self, name: Option<&str>) -> Result<(), String> {
        let lifted = self.bans.extract_if(.., |ban| name.is_none_or(|name| ban.is_of(name)));
        match (lifted.count(), name) {
            (0, Some(name)) => Err(format!("nobody called {} is kept out", names::clean(name))),
            _ => Ok(()),
        }
    }

    fn lasting_bans(&self) -> Vec<Ban> {
        self.bans.iter().filter(|ban| ban.is_lasting).cloned().collect()
    }

    /// Carries out an order that is for each lobby by itself.
    fn order_lobbies(&mut self, now: Timestamp, order: &Order, outbox: &mut Outbox) {
        for lobby in &mut self.lobbies {
            if let Order::Restart | Order::Abandon | Order::Skip = order {
                self.abandoned += u32::from(lobby.abandon(now, outbox).is_some());
            }
            match order {
                Order::Start | Order::Restart => lobby.force_start(),
                Order::Skip => lobby.skip_course(now),
                Order::SetRules(rules) => lobby.set_rules(now, *rules, outbox),
                Order::SetPlaylist(playlist) => lobby.set_playlist(now, playlist.clone()),
                Order::SetPassword(password) => lobby.settings.password.clone_from(password),
                Order::Abandon | Order::Kick(_) | Order::Ban(_) | Order::Readmit(_) => {}
            }
            lobby.kicked = self.bans.len().try_into().unwrap_or(u16::MAX);
        }
    }
}

impl From<Command> for Order {
    fn from(command: Command) -> Self {
        match command {
            Command::Start => Self::Start,
            Command::Restart => Self::Restart,
            Command::Abandon => Self::Abandon,
            Command::Kick(name) => Self::Kick(name),
            Command::ReadmitAll => Self::Readmit(None),
            Command::SetRules(rules) => Self::SetRules(rules),
            Command::SkipCourse => Self::Skip,
            Command::SetPassword(password) => Self::SetPassword(password),
        }
    }
}

impl HostMode for Lobbies {
    fn demand(&self, join: &Join) -> Demand {
        // The host sets the password, and so is never asked for it.
        let is_host = self.settings().host == Some(join.seat.id());
        match self.settings().password.clone().filter(|_| !is_host) {
            Some(password) => {
                Demand::Password { password, is_member: self.lobby_with_seat(join).is_some() }
            }
            None => Demand::Nothing,
        }
    }

    fn vacancy(&self, newcomer: &Newcomer) -> Result<Option<Peer>, Farewell> {
        let Newcomer { join, address, .. } = newcomer;
        let is_host = self.settings().host == Some(join.seat.id());
        if !is_host && self.bans.iter().any(|ban| ban.applies_to(join, *address)) {
            return Err(Farewell::KeptOut);
        }
        let Lobby { members, settings, .. } = &self.lobbies[self.best_for(join)];
        match members.refusal(join, settings) {
            Some(farewell) => Err(farewell),
            None => Ok(members.by_seat(&join.seat).and_then(|member| member.peer())),
        }
    }

    fn admit(&mut self, now: Timestamp, newcomer: Newcomer, outbox: &mut Outbox) {
        let index = self.best_for(&newcomer.join);
        self.members.insert(newcomer.peer, index);
        if self.settings().host == Some(newcomer.join.seat.id()) {
            self.host = Some(newcomer.peer);
        }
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
        match (message, self.members.get(&peer)) {
            (ToServer::Command(command), _) if self.host == Some(peer) => {
                // The host picks from lists, so an order fails only if someone has just left.
                self.handle_order(now, command.into(), outbox).ok();
            }
            (request, Some(&index)) => {
                self.lobbies[index].handle_request(now, peer, request, outbox)
            }
            (_, None) => {}
        }
    }

    fn handle_order(
        &mut self,
        now: Timestamp,
        order: Order,
        outbox: &mut Outbox,
    ) -> Result<(), String> {
        let stored = self.lasting_bans();
        match &order {
            Order::Kick(name) => self.kick(name, false, outbox)?,
            Order::Ban(name) => self.kick(name, true, outbox)?,
            Order::Readmit(name) => self.readmit(name.as_deref())?,
            Order::Restart | Order::Abandon if self.races().is_empty() => {
                return Err("no race is under way".to_owned());
            }
            _ => {}
        }
        if self.lasting_bans() != stored {
            outbox.push(Output::SaveBans(self.lasting_bans()));
        }
        self.order_lobbies(now, &order, outbox);
        Ok(())
    }

    fn status(&self, now: Timestamp) -> ServerStatus {
        let lobbies = self.lobbies.iter().map(|lobby| LobbyStatus {
            view: lobby.view(now),
            racing: lobby.race().map(|race| race.course().map().name.clone()),
            next: lobby.next_courses(),
            playlist: lobby.playlist(),
        });
        ServerStatus { lobbies: lobbies.collect(), bans: self.bans.clone() }
    }

    fn tick(&mut self, now: Timestamp, outbox: &mut Outbox) {
        let races = self.settings().races;
        for lobby in &mut self.lobbies {
            let next_id = || {
                (Some(self.started - self.abandoned) != races).then(|| {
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
        self.lobbies[built.lobby()].handle_course(built);
    }

    fn announce(&mut self, now: Timestamp, race: RaceId, outbox: &mut Outbox) -> bool {
        if self.lobbies.iter_mut().any(|lobby| lobby.announce(now, race, outbox)) {
            self.announced += 1;
        }
        Some(self.announced) == self.settings().races
    }

    fn live_race_of(&mut self, peer: Peer) -> Option<&mut LiveRace> {
        self.lobby_of(peer)?.live_race_of(peer)
    }

    fn live_race(&mut self, id: RaceId) -> Option<&mut LiveRace> {
        self.lobbies.iter_mut().find_map(|lobby| lobby.live_race(id))
    }

    fn races(&self) -> Vec<&Race> {
        self.lobbies.iter().filter_map(Lobby::race).collect()
    }

    fn listing(&self) -> Listing {
        let settings = self.settings();
        let pilots = self.lobbies.iter().map(|lobby| lobby.members.pilots_here().count() as u32);
        Listing {
            name: settings.name.clone(),
            players: pilots.sum(),
            max_players: u32::from(settings.max_players) * u32::from(settings.lobbies),
            password: settings.password.is_some(),
            ..Listing::default()
        }
    }

    fn note_ping(&mut self, peer: Peer, ping: Duration) {
        if let Some(member) = self.lobby_of(peer).and_then(|lobby| lobby.members.by_peer(peer)) {
            member.ping = ping.as_millis().try_into().unwrap_or(u16::MAX);
        }
    }
}
