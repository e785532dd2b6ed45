//! A tournament's live side. It lets entrants in by their codes, takes them to their races, and gives
//! everyone else one to watch. What is raced, and when, is for a director to say.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::time::Duration;

use bytes::Bytes;
use latehome_net::Timestamp;
use latehome_net::discovery::Listing;
use latehome_net::secret;
use latehome_net::wire::{
    Down, Farewell, Join, Proof, RaceId, Role, ToClient, ToServer, Token, Welcome,
};
use latehome_shared::codec;
use latehome_shared::livery::Livery;
use latehome_shared::race::{Race, ShipId, Standing};

use super::command::{Bulletins, Conduct, HostCommand, RaceSpec, Ticket};
use super::handshake::Demand;
use super::host_mode::{HostMode, PULSE_EVERY};
use super::live_race::{Field, LiveRace};
use super::members::Parting;
use super::outbox::{Event, Outbox, Output, Peer};

/// Places for those who only watch.
pub const TOURNAMENT_SPECTATORS: u16 = 256;
/// Guests are seen to a few at a time, so that news for hundreds can't make a tick late: this many in
/// a tick, or as many as it takes to get round them all in this many ticks.
const ROUNDS: (usize, usize) = (16, 25);
/// How long results stay up before a guest is given another race to watch.
const RESULTS_PAUSE: Duration = Duration::from_secs(6);

#[derive(Debug)]
pub(super) struct TournamentHost {
    name: String,
    seats: BTreeMap<u32, Seat>,
    guests: BTreeMap<Peer, Guest>,
    /// The guest who was seen to last.
    last_served: Peer,
    contests: BTreeMap<RaceId, Contest>,
    bulletins: Bulletins,
    paused: bool,
}

#[derive(Debug)]
struct Seat {
    ticket: Ticket,
    /// The token of the client that proved the code, which needn't again.
    token: Option<Token>,
    peer: Option<Peer>,
    livery: Option<Livery>,
    automatic: bool,
}

#[derive(Debug)]
struct Guest {
    seat: Option<u32>,
    /// The race that they were briefed on, until they are told how it ended.
    contest: Option<RaceId>,
    free_from: Timestamp,
    next_pulse: Timestamp,
    bulletin: Bytes,
}

#[derive(Debug)]
enum Contest {
    /// With the seat and the conduct of each person, in the order of their ships.
    Flying(Box<LiveRace>, Vec<(u32, Conduct)>),
    /// Its results wait until they are safe.
    Filing(Vec<Standing>),
    /// With the message that says how.
    Ended(Bytes),
}

impl TournamentHost {
    pub(super) fn new(name: String) -> Self {
        let (seats, guests, contests, bulletins) = Default::default();
        Self { name, seats, guests, last_served: Peer(0), contests, bulletins, paused: false }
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
            let fresh = Seat { ticket, token: None, peer: None, livery: None, automatic: false };
            self.seats.insert(number, kept.unwrap_or(fresh));
        }
        for Seat { ticket, peer, .. } in old.into_values() {
            if let Some(peer) = peer {
                outbox.evict(peer, Farewell::CodeCancelled);
                outbox.tell(Event::Left(ticket.name));
            }
        }
    }

    fn start(&mut self, now: Timestamp, card: RaceSpec, outbox: &mut Outbox) {
        let RaceSpec { id, fleet, people, bots, logs } = card;
        let mut liveries = Livery::all();
        let mut dress =
            |own: Option<Livery>| own.or(liveries.next()).expect("liveries go round for ever");
        let seats = Vec::from_iter(people.iter().map(|number| (*number, &self.seats[number])));
        let field = Field {
            people: seats
                .iter()
                .map(|(_, seat)| (seat.ticket.name.clone(), dress(seat.livery)))
                .collect(),
            bots: bots.into_iter().map(|(name, driver)| (name, dress(None), driver)).collect(),
            bots_are_fillers: false,
            logs: Some(logs),
        };
        let pilots = seats.iter().map(|&(number, _)| (number, Conduct::default())).collect();
        let peers = Vec::from_iter(seats.iter().filter_map(|(_, seat)| seat.peer));
        let heat = LiveRace::new(id, fleet, field, false, outbox);
        self.contests.insert(id, Contest::Flying(Box::new(heat), pilots));
        peers.into_iter().for_each(|peer| self.serve(now, peer, outbox));
    }

    /// Ends a race that is still flying, and gives what came of it.
    fn stop(&mut self, id: RaceId, outbox: &mut Outbox) -> Option<Output> {
        let abandoned = Contest::Ended(codec::encode(&ToClient::Abandoned).into());
        let contest = std::mem::replace(self.contests.get_mut(&id)?, abandoned);
        let Contest::Flying(heat, pilots) = contest else { return None };
        let conduct = ShipId::all().zip(pilots).map(|(ship, (_, conduct))| {
            let name = heat.race().entrants()[ship.index()].name.clone();
            (name, Conduct { late_inputs: heat.late_inputs(ship), ..conduct })
        });
        let conduct = conduct.collect();
        Some(Output::Flown(id, Box::new(heat.finish(outbox)), conduct))
    }

    fn flying(&self) -> impl Iterator<Item = &LiveRace> {
        self.contests.values().filter_map(|contest| match contest {
            Contest::Flying(heat, _) => Some(&**heat),
            _ => None,
        })
    }

    /// The race under way in which `seat` has a ship, with that ship and its pilot's conduct.
    fn berth(&mut self, seat: u32) -> Option<(RaceId, ShipId, &mut Conduct)> {
        self.contests.iter_mut().find_map(|(&id, contest)| {
            let Contest::Flying(_, pilots) = contest else { return None };
            let (ship, pilot) = ShipId::all().zip(pilots).find(|(_, pilot)| pilot.0 == seat)?;
            Some((id, ship, &mut pilot.1))
        })
    }

    /// Brings one guest up to date: how their last race ended, their bulletin, and their next race.
    fn serve(&mut self, now: Timestamp, peer: Peer, outbox: &mut Outbox) {
        let Some(mut guest) = self.guests.remove(&peer) else { return };
        let bulletin = self.bulletins.of(guest.seat);
        if *bulletin != guest.bulletin {
            guest.bulletin = bulletin.clone();
            outbox.push(Output::Message(peer, bulletin.clone()));
        }
        if let Some(Contest::Ended(news)) = guest.contest.and_then(|id| self.contests.get(&id)) {
            outbox.push(Output::Message(peer, news.clone()));
            (guest.contest, guest.free_from) = (None, now + RESULTS_PAUSE);
        }
        let automatic =
            guest.seat.and_then(|seat| self.seats.get(&seat)).is_some_and(|seat| seat.automatic);
        let own = guest.seat.and_then(|seat| self.berth(seat)).map(|(id, ship, conduct)| {
            conduct.through_bot |= automatic;
            (id, Some(ship))
        });
        let is_free = guest.contest.is_none() && now >= guest.free_from;
        let show = self.flying().next().filter(|_| is_free).map(|heat| (heat.id(), None));
        if let Some((id, ship)) = own.or(show).filter(|&(id, _)| Some(id) != guest.contest) {
            guest
                .contest
                .replace(id)
                .and_then(|left| self.heat(left))
                .into_iter()
                .for_each(|heat| heat.detach(peer));
            self.heat(id).into_iter().for_each(|heat| heat.attach(peer, ship, outbox));
        }
        if now >= guest.next_pulse && guest.contest.and_then(|id| self.heat(id)).is_none() {
            guest.next_pulse = now + PULSE_EVERY;
            outbox.datagram(peer, &Down::Pulse);
        }
        self.guests.insert(peer, guest);
    }

    fn do_the_rounds(&mut self, now: Timestamp, outbox: &mut Outbox) {
        let count = self.guests.len();
        let later = self.guests.range((Bound::Excluded(self.last_served), Bound::Unbounded));
        let turn =
            later.chain(&self.guests).take(ROUNDS.0.max(count.div_ceil(ROUNDS.1)).min(count));
        for peer in Vec::from_iter(turn.map(|(&peer, _)| peer)) {
            self.serve(now, peer, outbox);
            self.last_served = peer;
        }
        self.contests.retain(|&id, contest| {
            !matches!(contest, Contest::Ended(_))
                || self.guests.values().any(|guest| guest.contest == Some(id))
        });
    }
}

impl HostMode for TournamentHost {
    fn demand(&self, join: &Join) -> Demand {
        match self.seat_for(join).map(|number| self.seats.get(&number)) {
            None => Demand::Nothing,
            Some(Some(seat)) if seat.token == Some(join.token) => Demand::Nothing,
            Some(Some(seat)) => Demand::Code(seat.ticket.code.to_string()),
            // It fails as any wrong code does, and counts as a guess.
            Some(None) => Demand::Code(hex::encode(secret::random::<16>())),
        }
    }

    fn vacancy(&self, join: &Join) -> Result<Option<Peer>, Farewell> {
        let spectators = || self.guests.values().filter(|guest| guest.seat.is_none()).count();
        match (join.role, self.seat_for(join).and_then(|number| self.seats.get(&number))) {
            (Role::Pilot, Some(seat)) => Ok(seat.peer),
            (Role::Pilot, None) => Err(Farewell::CodeNeeded),
            (Role::Spectator, _) if spectators() < TOURNAMENT_SPECTATORS.into() => Ok(None),
            (Role::Spectator, _) => Err(Farewell::GalleryFull(TOURNAMENT_SPECTATORS)),
        }
    }

    fn admit(
        &mut self,
        now: Timestamp,
        peer: Peer,
        join: &Join,
        proof: Option<Proof>,
        outbox: &mut Outbox,
    ) {
        let (seat, mut name) = (self.seat_for(join), "a spectator".to_owned());
        if let Some(seat) = seat.and_then(|number| self.seats.get_mut(&number)) {
            (seat.token, seat.peer, seat.automatic) =
                (Some(join.token), Some(peer), join.automatic);
            name.clone_from(&seat.ticket.name);
            outbox.tell(Event::Joined(name.clone()));
        }
        outbox.send(
            peer,
            &ToClient::Welcome(Welcome { proof, server: self.name.clone(), name, host: false }),
        );
        let guest =
            Guest { seat, contest: None, free_from: now, next_pulse: now, bulletin: Bytes::new() };
        self.guests.insert(peer, guest);
        self.serve(now, peer, outbox);
    }

    fn part(&mut self, _: Timestamp, peer: Peer, _: Parting, outbox: &mut Outbox) {
        self.heat_of(peer).into_iter().for_each(|heat| heat.detach(peer));
        let Some(number) = self.guests.remove(&peer).and_then(|guest| guest.seat) else { return };
        self.berth(number).into_iter().for_each(|(.., conduct)| conduct.disconnects += 1);
        if let Some(seat) = self.seats.get_mut(&number).filter(|seat| seat.peer == Some(peer)) {
            seat.peer = None;
            outbox.tell(Event::Left(seat.ticket.name.clone()));
        }
    }

    fn hear(&mut self, _: Timestamp, peer: Peer, message: ToServer, _: &mut Outbox) {
        let seat = self.guests.get(&peer).and_then(|guest| self.seats.get_mut(&guest.seat?));
        if let (ToServer::Dress(livery), Some(seat)) = (message, seat) {
            seat.livery = Some(livery.reduced());
        }
    }

    fn tick(&mut self, now: Timestamp, outbox: &mut Outbox) {
        for contest in self.contests.values_mut() {
            match contest {
                Contest::Flying(heat, _) if self.paused => heat.send_snapshots(outbox),
                Contest::Flying(heat, _) => heat.tick(|_| true, outbox),
                Contest::Filing(_) | Contest::Ended(_) => {}
            }
        }
        let over = self.flying().filter(|heat| heat.race().is_over());
        for (id, results) in Vec::from_iter(over.map(|heat| (heat.id(), heat.race().standings()))) {
            self.stop(id, outbox).into_iter().for_each(|flown| outbox.push(flown));
            self.contests.insert(id, Contest::Filing(results));
        }
        self.do_the_rounds(now, outbox);
    }

    fn abandon(&mut self, _: Timestamp, outbox: &mut Outbox) {
        for id in Vec::from_iter(self.flying().map(LiveRace::id)) {
            self.stop(id, outbox);
            outbox.tell(Event::Abandoned(id));
        }
    }

    fn announce(&mut self, now: Timestamp, heat: RaceId, outbox: &mut Outbox) -> bool {
        if let Some(contest) = self.contests.get_mut(&heat)
            && let Contest::Filing(results) = contest
        {
            *contest =
                Contest::Ended(codec::encode(&ToClient::Results(std::mem::take(results))).into());
            self.do_the_rounds(now, outbox);
        }
        false
    }

    fn heat_of(&mut self, peer: Peer) -> Option<&mut LiveRace> {
        self.heat(self.guests.get(&peer)?.contest?)
    }

    fn heat(&mut self, id: RaceId) -> Option<&mut LiveRace> {
        if let Contest::Flying(heat, _) = self.contests.get_mut(&id)? { Some(heat) } else { None }
    }

    fn races(&self) -> Vec<&Race> {
        self.flying().map(LiveRace::race).collect()
    }

    fn listing(&self) -> Listing {
        Listing {
            name: self.name.clone(),
            players: self.seats.values().filter(|seat| seat.peer.is_some()).count() as u32,
            max_players: self.seats.len() as u32,
            ..Listing::default()
        }
    }

    fn direct(&mut self, now: Timestamp, direction: HostCommand, outbox: &mut Outbox) {
        match direction {
            HostCommand::Issue(tickets) => self.issue(tickets, outbox),
            HostCommand::Post(bulletins) => self.bulletins = bulletins,
            HostCommand::Start(card) => self.start(now, card, outbox),
            HostCommand::Pause(paused) => self.paused = paused,
            HostCommand::CallOff(id) => drop(self.stop(id, outbox)),
            HostCommand::Announce(id) => drop(self.announce(now, id, outbox)),
        }
    }
}
