//! A tournament's live side. It lets entrants in by their codes, takes them to their races, and gives
//! everyone else one to watch, unless they would rather practise. What is raced, and when, is for a
//! director to say.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::time::Duration;

use bytes::Bytes;
use latehome_net::Timestamp;
use latehome_net::discovery::Listing;
use latehome_net::seat::SeatId;
use latehome_net::wire::{Down, Farewell, Join, Occasion, RaceId, Role, ToClient, ToServer};
use latehome_shared::codec;
use latehome_shared::contest::{Conduct, FlownRace};
use latehome_shared::flight::ShipId;
use latehome_shared::livery::Livery;
use latehome_shared::race::Race;

use super::command::{Bulletins, HostCommand, RaceSpec, Ticket};
use super::contest::LiveContest;
use super::handshake::Demand;
use super::host_mode::{HostMode, Newcomer, PULSE_EVERY, Parting};
use super::live_race::{LiveRace, Racers};
use super::outbox::{Event, Outbox, Output, Peer};
use super::practice::Practice;
use super::replay_offer::{ReplayOffer, results_of};

/// Places for those who only watch.
pub const TOURNAMENT_SPECTATORS: u16 = 256;
/// Attendees are brought up to date a few at a time, so that news for hundreds can't make a tick late:
/// this many in a tick, or more if it would otherwise take over [`TICKS_FOR_ALL`] to reach them all.
const ATTENDEES_A_TICK: usize = 16;
const TICKS_FOR_ALL: usize = 25;
/// How long results stay up before an attendee is given another race to watch.
const RESULTS_PAUSE: Duration = Duration::from_secs(6);
/// How often the director is told how the races stand.
const PROGRESS_EVERY: Duration = Duration::from_millis(250);

#[derive(Debug)]
pub(super) struct TournamentHost {
    name: String,
    seats: BTreeMap<u32, TicketHolder>,
    attendees: BTreeMap<Peer, Attendee>,
    /// The attendee who was brought up to date last.
    last_updated: Peer,
    races: BTreeMap<RaceId, RaceState>,
    practice: Practice,
    bulletins: Bulletins,
    paused: bool,
    next_progress: Timestamp,
}

/// An entrant, whether they are connected or not.
#[derive(Debug)]
struct TicketHolder {
    ticket: Ticket,
    /// The key of the client that proved the code, which needn't prove it again.
    key: Option<SeatId>,
    peer: Option<Peer>,
    livery: Option<Livery>,
    automatic: bool,
    /// Whether they fly with steering help wherever that is allowed.
    wants_assist: bool,
}

impl TicketHolder {
    fn new(ticket: Ticket) -> Self {
        Self { ticket, key: None, peer: None, livery: None, automatic: false, wants_assist: false }
    }
}

/// A connected entrant or spectator.
#[derive(Debug)]
struct Attendee {
    seat: Option<u32>,
    /// The race that they were briefed on, until they are told how it ended.
    race: Option<RaceId>,
    free_from: Timestamp,
    next_pulse: Timestamp,
    bulletin: Bytes,
    /// The replay of the race whose results they were told last, until they ask for it.
    replay: Option<ReplayOffer>,
}

#[derive(Debug)]
enum RaceState {
    /// The race is under way. With it go each person's ticket number and conduct, in the order of their ships.
    Flying(LiveContest, Vec<(u32, Conduct)>),
    /// The race is over, and the message with its results waits until they are stored.
    Storing(Bytes, ReplayOffer),
    /// The message says how the race ended. There is a replay unless it was called off.
    Ended(Bytes, Option<ReplayOffer>),
}

impl TournamentHost {
    pub(super) fn new(name: String, tickets: Vec<Ticket>) -> Self {
        let seats = tickets
            .into_iter()
            .map(|ticket| (ticket.code.ticket(), TicketHolder::new(ticket)))
            .collect();
        let (attendees, races, bulletins) = Default::default();
        let (last_updated, next_progress) = (Peer(0), Timestamp::START);
        Self {
            name,
            seats,
            attendees,
            last_updated,
            races,
            practice: Practice::default(),
            bulletins,
            paused: false,
            next_progress,
        }
    }

    pub(super) fn handle_command(
        &mut self,
        now: Timestamp,
        command: HostCommand,
        outbox: &mut Outbox,
    ) {
        match command {
            HostCommand::Issue(tickets) => self.issue(tickets, outbox),
            HostCommand::Post(bulletins) => self.bulletins = bulletins,
            HostCommand::Start(spec) => self.start(now, spec, outbox),
            HostCommand::Pause(paused) => self.paused = paused,
            HostCommand::CallOff(id) => drop(self.stop(id, outbox)),
            HostCommand::Announce(id) => self.announce(now, id, outbox),
        }
    }

    /// Tells the results of a race that has been stored.
    fn announce(&mut self, now: Timestamp, id: RaceId, outbox: &mut Outbox) {
        if let Some(race) = self.races.get_mut(&id)
            && let RaceState::Storing(results, replay) = race
        {
            *race = RaceState::Ended(results.clone(), Some(replay.clone()));
            self.update_some_attendees(now, outbox);
        }
    }

    fn seat_for(&self, join: &Join) -> Option<u32> {
        join.ticket.filter(|_| join.role == Role::Pilot)
    }

    /// Whoever came in on a ticket that has gone or changed must go too.
    fn issue(&mut self, tickets: Vec<Ticket>, outbox: &mut Outbox) {
        let mut old = std::mem::take(&mut self.seats);
        for ticket in tickets {
            let number = ticket.code.ticket();
            let unchanged = old.get(&number).is_some_and(|seat| seat.ticket == ticket);
            let kept = unchanged.then(|| old.remove(&number)).flatten();
            self.seats.insert(number, kept.unwrap_or_else(|| TicketHolder::new(ticket)));
        }
        for TicketHolder { ticket, peer, .. } in old.into_values() {
            if let Some(peer) = peer {
                outbox.evict(peer, Farewell::CodeCancelled);
                outbox.tell(Event::Left(ticket.name));
            }
        }
    }

    fn start(&mut self, now: Timestamp, spec: RaceSpec, outbox: &mut Outbox) {
        let RaceSpec { id, fleet, people, bots, assist, logs } = spec;
        let chosen = people.iter().filter_map(|number| self.seats[number].livery);
        let mut liveries = Livery::spare(chosen.collect());
        let mut livery_or_spare = |own: Option<Livery>| {
            own.or_else(|| liveries.next()).expect("liveries go round for ever")
        };
        let seats = Vec::from_iter(people.iter().map(|number| (*number, &self.seats[number])));
        let racers = Racers {
            people: seats
                .iter()
                .map(|(_, seat)| (seat.ticket.name.clone(), livery_or_spare(seat.livery)))
                .collect(),
            bots: bots
                .into_iter()
                .map(|(name, driver)| (name, livery_or_spare(None), driver))
                .collect(),
            logs: Some(logs),
            forbids_assist: !assist,
            ..Racers::default()
        };
        let pilots = seats.iter().map(|&(number, _)| (number, Conduct::default())).collect();
        let peers = Vec::from_iter(seats.iter().filter_map(|(_, seat)| seat.peer));
        let mut live = LiveContest::new(id, fleet, racers, Occasion::Race, outbox);
        for (ship, _) in ShipId::all().zip(&seats).filter(|(_, (_, seat))| seat.wants_assist) {
            live.note_assist(ship);
        }
        self.races.insert(id, RaceState::Flying(live, pilots));
        peers.into_iter().for_each(|peer| self.update_attendee(now, peer, outbox));
    }

    /// Ends a race that is still flying, and gives what came of it.
    fn stop(&mut self, id: RaceId, outbox: &mut Outbox) -> Option<FlownRace> {
        let abandoned = RaceState::Ended(codec::encode(&ToClient::Abandoned).into(), None);
        let race = std::mem::replace(self.races.get_mut(&id)?, abandoned);
        let RaceState::Flying(live, pilots) = race else { return None };
        let conduct = ShipId::all().zip(pilots).map(|(ship, (_, conduct))| {
            let name = live.race().entrants()[ship.index()].name.clone();
            (name, Conduct { late_inputs: live.late_inputs(ship), ..conduct })
        });
        let conduct = conduct.collect();
        Some(FlownRace { conduct, ..live.finish(outbox) })
    }

    fn flying(&self) -> impl Iterator<Item = &LiveContest> {
        self.races.values().filter_map(|race| match race {
            RaceState::Flying(live, _) => Some(live),
            _ => None,
        })
    }

    fn contest(&mut self, id: RaceId) -> Option<&mut LiveContest> {
        if let RaceState::Flying(contest, _) = self.races.get_mut(&id)? {
            Some(contest)
        } else {
            None
        }
    }

    fn contest_of(&mut self, peer: Peer) -> Option<&mut LiveContest> {
        self.contest(self.attendees.get(&peer)?.race?)
    }

    /// The contest that has the live race `id`, which may be one attempt of a time attack.
    fn contest_with(&mut self, id: RaceId) -> Option<RaceId> {
        self.races.iter_mut().find_map(|(&contest_id, state)| {
            let RaceState::Flying(contest, _) = state else { return None };
            contest.live_race(id).map(|_| contest_id)
        })
    }

    /// The race under way in which `seat` has a ship, with that ship and its pilot's conduct.
    fn ship_of(&mut self, seat: u32) -> Option<(RaceId, ShipId, &mut Conduct)> {
        self.races.iter_mut().find_map(|(&id, race)| {
            let RaceState::Flying(_, pilots) = race else { return None };
            let (ship, pilot) = ShipId::all().zip(pilots).find(|(_, pilot)| pilot.0 == seat)?;
            Some((id, ship, &mut pilot.1))
        })
    }

    /// Brings one attendee up to date: how their last race ended, their bulletin, and their next race.
    fn update_attendee(&mut self, now: Timestamp, peer: Peer, outbox: &mut Outbox) {
        let Some(mut attendee) = self.attendees.remove(&peer) else { return };
        let bulletin = self.bulletins.of(attendee.seat);
        if *bulletin != attendee.bulletin {
            attendee.bulletin = bulletin.clone();
            outbox.push(Output::Message(peer, bulletin.clone()));
        }
        if let Some(RaceState::Ended(news, replay)) =
            attendee.race.and_then(|id| self.races.get(&id))
        {
            outbox.push(Output::Message(peer, news.clone()));
            attendee.replay = replay.clone().or(attendee.replay);
            (attendee.race, attendee.free_from) = (None, now + RESULTS_PAUSE);
        }
        let automatic =
            attendee.seat.and_then(|seat| self.seats.get(&seat)).is_some_and(|seat| seat.automatic);
        let own = attendee.seat.and_then(|seat| self.ship_of(seat)).map(|(id, ship, conduct)| {
            conduct.through_bot |= automatic;
            (id, Some(ship))
        });
        if own.is_some() {
            self.practice.leave(peer, outbox);
        }
        let is_free =
            attendee.race.is_none() && now >= attendee.free_from && !self.practice.has(peer);
        let show = self.flying().next().filter(|_| is_free).map(|live| (live.id(), None));
        if let Some((id, ship)) = own.or(show).filter(|&(id, _)| Some(id) != attendee.race) {
            if let Some(left) = attendee.race.replace(id).and_then(|left| self.contest(left)) {
                left.detach(peer);
            }
            if let Some(live) = self.contest(id) {
                live.attach(peer, ship, outbox);
            }
        }
        let contest = attendee.race.and_then(|id| self.contest(id));
        if now >= attendee.next_pulse && !contest.is_some_and(|it| it.is_in_real_time()) {
            attendee.next_pulse = now + PULSE_EVERY;
            outbox.datagram(peer, &Down::Pulse);
        }
        self.attendees.insert(peer, attendee);
    }

    /// Takes an entrant from whatever they are watching to the warm-up, unless they are in a race.
    fn begin_practice(&mut self, peer: Peer, seat: u32, outbox: &mut Outbox) {
        if self.ship_of(seat).is_some() {
            return;
        }
        let watched = self.attendees.get_mut(&peer).and_then(|attendee| attendee.race.take());
        if let Some(live) = watched.and_then(|id| self.contest(id)) {
            live.detach(peer);
        }
        if let Some(TicketHolder { ticket, livery, .. }) = self.seats.get(&seat) {
            self.practice.enter(peer, ticket.name.clone(), *livery, outbox);
        }
    }

    fn update_some_attendees(&mut self, now: Timestamp, outbox: &mut Outbox) {
        let count = self.attendees.len();
        let later = self.attendees.range((Bound::Excluded(self.last_updated), Bound::Unbounded));
        let turn = later
            .chain(&self.attendees)
            .take(ATTENDEES_A_TICK.max(count.div_ceil(TICKS_FOR_ALL)).min(count));
        for peer in Vec::from_iter(turn.map(|(&peer, _)| peer)) {
            self.update_attendee(now, peer, outbox);
            self.last_updated = peer;
        }
        self.races.retain(|&id, race| {
            !matches!(race, RaceState::Ended(..))
                || self.attendees.values().any(|attendee| attendee.race == Some(id))
        });
    }
}

impl HostMode for TournamentHost {
    fn demand(&self, join: &Join) -> Demand {
        match self.seat_for(join).map(|number| self.seats.get(&number)) {
            None => Demand::Nothing,
            Some(Some(seat)) if seat.key == Some(join.seat.id()) => Demand::Nothing,
            Some(Some(seat)) => Demand::Code(seat.ticket.code.to_string()),
            Some(None) => Demand::UnknownTicket,
        }
    }

    fn vacancy(&self, Newcomer { join, .. }: &Newcomer) -> Result<Option<Peer>, Farewell> {
        let spectators =
            || self.attendees.values().filter(|attendee| attendee.seat.is_none()).count();
        match (join.role, self.seat_for(join).and_then(|number| self.seats.get(&number))) {
            (Role::Pilot, Some(seat)) => Ok(seat.peer),
            (Role::Pilot, None) => Err(Farewell::CodeNeeded),
            (Role::Spectator, _) if spectators() < TOURNAMENT_SPECTATORS.into() => Ok(None),
            (Role::Spectator, _) => Err(Farewell::NoRoomToWatch(TOURNAMENT_SPECTATORS)),
        }
    }

    fn sign_up(&self) -> Option<&str> {
        self.bulletins.sign_up.as_deref()
    }

    fn admit(&mut self, now: Timestamp, newcomer: Newcomer, outbox: &mut Outbox) {
        let Newcomer { peer, ref join, .. } = newcomer;
        let (seat, mut name) = (self.seat_for(join), "a spectator".to_owned());
        if let Some(seat) = seat.and_then(|number| self.seats.get_mut(&number)) {
            (seat.key, seat.peer, seat.automatic) =
                (Some(join.seat.id()), Some(peer), join.automatic);
            name.clone_from(&seat.ticket.name);
            outbox.tell(Event::Joined(name.clone()));
        }
        newcomer.welcome(&self.name, &name, false, outbox);
        let attendee = Attendee {
            seat,
            race: None,
            free_from: now,
            next_pulse: now,
            bulletin: Bytes::new(),
            replay: None,
        };
        self.attendees.insert(peer, attendee);
        self.update_attendee(now, peer, outbox);
    }

    fn part(&mut self, _: Timestamp, peer: Peer, _: Parting, outbox: &mut Outbox) {
        self.practice.leave(peer, outbox);
        if let Some(live) = self.contest_of(peer) {
            live.detach(peer);
        }
        let Some(number) = self.attendees.remove(&peer).and_then(|attendee| attendee.seat) else {
            return;
        };
        if let Some((.., conduct)) = self.ship_of(number) {
            conduct.disconnects += 1;
        }
        if let Some(seat) = self.seats.get_mut(&number).filter(|seat| seat.peer == Some(peer)) {
            (seat.peer, seat.wants_assist) = (None, false);
            outbox.tell(Event::Left(seat.ticket.name.clone()));
        }
    }

    fn handle_message(&mut self, _: Timestamp, peer: Peer, message: ToServer, outbox: &mut Outbox) {
        let Some(attendee) = self.attendees.get_mut(&peer) else { return };
        match (message, attendee.seat.and_then(|seat| self.seats.get_mut(&seat))) {
            (ToServer::Dress(livery), Some(seat)) => seat.livery = Some(livery.reduced()),
            (ToServer::Assist(is_on), Some(seat)) => {
                seat.wants_assist = is_on;
                if let Some(number) = attendee.seat.filter(|_| is_on)
                    && let Some((id, ship, _)) = self.ship_of(number)
                    && let Some(contest) = self.contest(id)
                {
                    contest.note_assist(ship);
                }
            }
            (ToServer::WarmUp, Some(seat)) => {
                let number = seat.ticket.code.ticket();
                self.begin_practice(peer, number, outbox);
            }
            (ToServer::EndWarmUp, _) => self.practice.leave(peer, outbox),
            (ToServer::WantReplay, _) => {
                if let Some(offer) = attendee.replay.take() {
                    offer.send(peer, outbox);
                }
            }
            _ => {}
        }
    }

    fn tick(&mut self, now: Timestamp, outbox: &mut Outbox) {
        for race in self.races.values_mut() {
            match race {
                RaceState::Flying(live, _) if self.paused => live.send_snapshots(outbox),
                RaceState::Flying(live, _) => live.tick(|_| true, outbox),
                RaceState::Storing(..) | RaceState::Ended(..) => {}
            }
        }
        self.practice.tick(outbox);
        let over = self.flying().filter(|live| live.race().is_over());
        for id in Vec::from_iter(over.map(LiveContest::id)) {
            let Some(flown) = self.stop(id, outbox) else { continue };
            let results = results_of(&flown);
            let replay = ReplayOffer::of(&flown.replay);
            self.races.insert(id, RaceState::Storing(codec::encode(&results).into(), replay));
            outbox.push(Output::Flown(id, Box::new(flown)));
        }
        if now >= self.next_progress {
            self.next_progress = now + PROGRESS_EVERY;
            self.flying().for_each(|contest| outbox.tell(Event::Progress(contest.progress())));
        }
        self.update_some_attendees(now, outbox);
    }

    fn abandon(&mut self, _: Timestamp, outbox: &mut Outbox) {
        for id in Vec::from_iter(self.flying().map(LiveContest::id)) {
            self.stop(id, outbox);
            outbox.tell(Event::Abandoned(id));
        }
    }

    /// A race in which the server failed a bot would be unfair to it.
    fn handle_bot_failure(&mut self, race: RaceId, why: String, outbox: &mut Outbox) {
        let Some(race) = self.contest_with(race) else { return };
        self.stop(race, outbox);
        outbox.tell(Event::BotsFailed(race, why));
    }

    fn live_race_of(&mut self, peer: Peer) -> Option<&mut LiveRace> {
        match self.practice.has(peer) {
            true => self.practice.live_race_of(peer),
            false => self.contest_of(peer)?.live_race_of(peer),
        }
    }

    fn live_race(&mut self, id: RaceId) -> Option<&mut LiveRace> {
        let contest = self.contest_with(id)?;
        self.contest(contest)?.live_race(id)
    }

    fn races(&self) -> Vec<&Race> {
        self.flying().map(LiveContest::race).collect()
    }

    fn listing(&self) -> Listing {
        Listing {
            name: self.name.clone(),
            players: self.seats.values().filter(|seat| seat.peer.is_some()).count() as u32,
            max_players: self.seats.len() as u32,
            ..Listing::default()
        }
    }
}
