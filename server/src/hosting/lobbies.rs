//! An open server: lobbies that fill in order, behind one password.

use std::collections::BTreeMap;
use std::time::Duration;

use latehome_net::Timestamp;
use latehome_net::discovery::Listing;
use latehome_net::wire::{Command, Farewell, Join, RaceId, ToServer};
use latehome_shared::names;
use latehome_shared::race::Race;

use super::bans::{Bans, Visitor};
use super::change::Change;
use super::course_order::BuiltCourse;
use super::handshake::Demand;
use super::host_mode::{HostMode, Newcomer, Parting};
use super::live_race::LiveRace;
use super::lobby::Lobby;
use super::operator::{LobbyStatus, Order, ServerStatus};
use super::outbox::{Event, Outbox, Peer};
use super::settings::Settings;

#[derive(Debug)]
pub(super) struct Lobbies {
    lobbies: Vec<Lobby>,
    /// The index of each member's lobby.
    members: BTreeMap<Peer, usize>,
    /// The connection of the host, who may give orders and can't be thrown out.
    host: Option<Peer>,
    bans: Bans,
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
            bans: Bans::new(settings.bans.clone()),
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

    /// Carries out `order`, and has what it changes stored, or says why it can't.
    pub(super) fn handle_order(
        &mut self,
        now: Timestamp,
        order: &Order,
        outbox: &mut Outbox,
    ) -> Result<(), String> {
        let stored = self.bans.lasting();
        match order {
            Order::Kick(name) => self.keep_out(name, false, outbox)?,
            Order::Ban(name) => self.keep_out(name, true, outbox)?,
            Order::BanAbsent(visitor) => self.bans.add(visitor.clone(), true, &[]),
            Order::Readmit(name) => self.bans.lift(name.as_deref())?,
            Order::Forget(names) => {
                names.iter().for_each(|name| outbox.changes.push(Change::Forget(name.clone())));
            }
            Order::Restart | Order::Abandon if self.races().is_empty() => {
                return Err("no race is under way".to_owned());
            }
            Order::SetRules(rules) if rules.has_cup() && self.lobbies.len() > 1 => {
                return Err("a cup needs one lobby, and this server has several".to_owned());
            }
            _ => {}
        }
        if self.bans.lasting() != stored {
            outbox.changes.push(Change::Bans(self.bans.lasting()));
        }
        for lobby in &mut self.lobbies {
            self.abandoned += u32::from(lobby.obey(now, order, outbox).is_some());
            lobby.kicked = self.bans.all().len().try_into().unwrap_or(u16::MAX);
        }
        Ok(())
    }

    /// Keeps out the person called `name`, and throws them out if they are here.
    fn keep_out(
        &mut self,
        name: &str,
        is_lasting: bool,
        outbox: &mut Outbox,
    ) -> Result<(), String> {
        let members = || self.lobbies.iter().flat_map(|lobby| &lobby.members.all);
        let named = members().filter(|member| member.visitor().is_called(name));
        let here = named.filter_map(|member| Some((member.peer()?, member.visitor()))).next();
        let mut known = Vec::from_iter(members().map(|member| member.visitor()));
        let visitor = match here {
            Some((peer, _)) if Some(peer) == self.host => {
                return Err("the host can't be thrown out".to_owned());
            }
            Some((peer, visitor)) => {
                outbox.evict(peer, Farewell::Kicked);
                visitor
            }
            None if self.bans.renew(name, is_lasting) => return Ok(()),
            None => {
                known.extend(self.bans.departed().cloned());
                let absent = known.iter().find(|visitor| visitor.is_called(name)).cloned();
                absent.ok_or_else(|| format!("nobody here is called {}", names::clean(name)))?
            }
        };
        self.lobbies.iter_mut().for_each(|lobby| lobby.strike_out(&visitor.name));
        known.retain(|other: &Visitor| other.seat != visitor.seat);
        self.bans.add(visitor, is_lasting, &known);
        Ok(())
    }

    pub(super) fn status(&self, now: Timestamp) -> ServerStatus {
        let lobbies = self.lobbies.iter().map(|lobby| LobbyStatus {
            view: lobby.view(now),
            racing: lobby.race().map(|race| race.course().map().name.clone()),
            next: lobby.next_courses(),
            playlist: lobby.playlist(),
        });
        ServerStatus { lobbies: lobbies.collect(), bans: self.bans.all().to_vec() }
    }

    pub(super) fn handle_course(&mut self, built: BuiltCourse) {
        self.lobbies[built.order.lobby].handle_course(built);
    }

    /// Tells whatever has now been stored, and says whether the server has had its last race.
    pub(super) fn announce(&mut self, now: Timestamp, outbox: &mut Outbox) -> bool {
        for lobby in &mut self.lobbies {
            self.announced += u32::from(lobby.announce(now, outbox));
        }
        self.settings().races.is_some_and(|races| self.announced >= races)
    }

    pub(super) fn note_ping(&mut self, peer: Peer, ping: Duration) {
        if let Some(member) = self.lobby_of(peer).and_then(|lobby| lobby.members.by_peer(peer)) {
            member.ping = ping.as_millis().try_into().unwrap_or(u16::MAX);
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
            Command::NextPhase => Self::NextPhase,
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
        if !is_host && self.bans.keep_out(join, *address) {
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
            if let Some(member) = self.lobbies[index].members.by_peer(peer) {
                self.bans.note_departure(member.visitor());
            }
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
                self.handle_order(now, &command.into(), outbox).ok();
            }
            (request, Some(&index)) => {
                self.lobbies[index].handle_request(now, peer, request, outbox)
            }
            (_, None) => {}
        }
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
            if let Some(id) = lobby.obey(now, &Order::Abandon, outbox) {
                self.abandoned += 1;
                outbox.tell(Event::Abandoned(id));
            }
        }
    }

    fn handle_bot_failure(&mut self, race: RaceId, why: String, outbox: &mut Outbox) {
        outbox.tell(Event::BotsFailed(race, why));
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
}
