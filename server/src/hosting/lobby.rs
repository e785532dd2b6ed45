//! A group of people and their run of races: waiting, racing, results, and round again.

use std::time::{Duration, Instant};

use latehome_shared::race::{ShipId, Standing};
use latehome_shared::wire::{
    self, Down, HeatId, Join, LobbyView, Proof, Role, StartRule, ToClient, Welcome,
};

use super::Settings;
use super::heat::Heat;
use super::outbox::{Event, Outbox, Output, Peer};
use super::roster::{Member, Parting, Roster};
use crate::courses::Courses;

/// How long results stay up before the next countdown, at least.
const RESULTS_PAUSE: Duration = Duration::from_secs(5);
/// How long everyone must have been ready, so that a group who arrive together race together.
const SETTLE: Duration = Duration::from_secs(1);
/// How long those who are ready wait for those who aren't.
const PATIENCE: Duration = Duration::from_secs(30);

const PULSE_EVERY: Duration = Duration::from_millis(500);
/// The wait between views of the lobby, for each member: a large lobby has large views, and many.
const VIEW_PAUSE_EACH: Duration = Duration::from_millis(4);

#[derive(Debug)]
pub(super) struct Lobby {
    pub(super) settings: Settings,
    pub(super) roster: Roster,
    phase: Phase,
    /// When anyone last came, went or changed their mind.
    stirred: Instant,
    /// The last view sent, and the earliest time for another.
    shown: (Option<LobbyView>, Instant),
    next_pulse: Instant,
}

#[derive(Debug)]
enum Phase {
    Waiting {
        not_before: Instant,
        /// When the ready will stop waiting for the rest.
        deadline: Option<Instant>,
        forced: bool,
    },
    Racing(Box<Heat>),
    /// The race is over, and its results wait until its replay is safe.
    Archiving(HeatId, Vec<Standing>),
}

impl Phase {
    fn waiting(not_before: Instant) -> Self {
        Self::Waiting { not_before, deadline: None, forced: false }
    }
}

impl Lobby {
    pub(super) fn new(settings: Settings, now: Instant) -> Self {
        let (roster, phase) = (Roster::default(), Phase::waiting(now));
        Self { settings, roster, phase, stirred: now, shown: (None, now), next_pulse: now }
    }

    pub(super) fn heat(&mut self) -> Option<&mut Heat> {
        if let Phase::Racing(heat) = &mut self.phase { Some(heat) } else { None }
    }

    pub(super) fn race(&self) -> Option<&latehome_shared::race::Race> {
        if let Phase::Racing(heat) = &self.phase { Some(heat.race()) } else { None }
    }

    pub(super) fn is_host(&self, member: &Member) -> bool {
        self.settings.host.is_some_and(|token| member.has_token(token))
    }

    /// Seats `peer`, for whom there must be room. One who comes in mid-race gets their own ship
    /// back if they have one, and otherwise watches.
    pub(super) fn admit(
        &mut self,
        now: Instant,
        peer: Peer,
        (join, proof): (&Join, Option<Proof>),
        outbox: &mut Outbox,
    ) {
        let member = self.roster.seat(peer, join);
        let (name, ship) = (member.name.clone(), member.ship);
        let host = self.settings.host == Some(join.token);
        let server = self.settings.name.clone();
        outbox.send(peer, &ToClient::Welcome(Welcome { proof, server, name: name.clone(), host }));
        outbox.tell(Event::Joined(name));
        if !matches!(self.phase, Phase::Waiting { .. }) {
            outbox.send(peer, &ToClient::Lobby(self.view(now)));
        }
        if let Some(heat) = self.heat() {
            heat.attach(peer, ship, outbox);
        }
        (self.stirred, self.shown.0) = (now, None);
    }

    pub(super) fn part(&mut self, now: Instant, peer: Peer, parting: Parting, outbox: &mut Outbox) {
        if let Some(name) = self.roster.part(now, peer, parting) {
            outbox.tell(Event::Left(name));
        }
        if let Some(heat) = self.heat() {
            heat.detach(peer);
        }
        self.stirred = now;
    }

    pub(super) fn set_ready(&mut self, now: Instant, peer: Peer, ready: bool) {
        if let Some(member) = self.roster.by_peer(peer).filter(|member| member.is_pilot()) {
            member.ready = ready;
            self.stirred = now;
        }
    }

    pub(super) fn force_start(&mut self) {
        if let Phase::Waiting { forced, .. } = &mut self.phase {
            *forced = true;
        }
    }

    /// One tick of real time. If a race should start, `next_heat` is asked for its id, and may refuse.
    pub(super) fn tick(
        &mut self,
        now: Instant,
        next_heat: impl FnOnce() -> Option<HeatId>,
        outbox: &mut Outbox,
    ) {
        self.roster.expire(now);
        if self.is_time_to_start(now)
            && let Some(id) = next_heat()
        {
            self.start(id, outbox);
        }
        match &mut self.phase {
            Phase::Waiting { .. } => self.show(now, outbox),
            Phase::Racing(heat) => {
                let members = &self.roster.members;
                heat.tick(
                    |id| members.iter().any(|m| m.ship == Some(id) && m.is_expected()),
                    outbox,
                );
                if heat.race().is_over() {
                    self.finish(now, outbox);
                }
            }
            Phase::Archiving(..) => {}
        }
        if now >= self.next_pulse && !self.heat().is_some_and(|heat| heat.is_live()) {
            self.next_pulse = now + PULSE_EVERY;
            self.roster.peers().for_each(|peer| outbox.datagram(peer, &Down::Pulse));
        }
    }

    fn is_time_to_start(&mut self, now: Instant) -> bool {
        let (mut ready, mut unready, mut host_is_unready) = (0, 0, false);
        for pilot in self.roster.pilots_here() {
            *if pilot.ready { &mut ready } else { &mut unready } += 1;
            host_is_unready |= !pilot.ready && self.is_host(pilot);
        }
        let Phase::Waiting { not_before, deadline, forced } = &mut self.phase else { return false };
        let impatient =
            self.settings.quorum.is_none() && ready > 0 && unready > 0 && !host_is_unready;
        *deadline = impatient.then(|| deadline.unwrap_or(now + PATIENCE));
        let agreed = match self.settings.quorum {
            Some(quorum) => ready >= quorum && ready + self.settings.bots > 0,
            None if unready == 0 => ready > 0 && now >= self.stirred + SETTLE,
            None => deadline.is_some_and(|deadline| now >= deadline),
        };
        (*forced && ready + unready > 0) || (agreed && now >= *not_before)
    }

    fn start(&mut self, id: HeatId, outbox: &mut Outbox) {
        let forced = matches!(self.phase, Phase::Waiting { forced: true, .. });
        let racers = self.roster.members.iter_mut().filter(|member| {
            member.is_pilot() && member.peer().is_some() && (member.ready || forced)
        });
        let mut people = Vec::new();
        for (ship, member) in ShipId::all().zip(racers) {
            (member.ship, member.ready) = (Some(ship), false);
            people.push(member.name.clone());
        }
        let Settings { bots, bot_pilot, max_players, .. } = self.settings;
        let mut names = self.roster.names.clone();
        let fillers =
            (0..bots.min(max_players - people.len() as u16)).map(|_| names.claim(bot_pilot.name()));
        let course = self.settings.courses.current();
        let mut heat = Heat::new(id, course, people, (bot_pilot, fillers.collect()), outbox);
        for member in &self.roster.members {
            if let Some(peer) = member.peer() {
                heat.attach(peer, member.ship, outbox);
            }
        }
        self.settings.courses.advance();
        self.phase = Phase::Racing(Box::new(heat));
    }

    fn finish(&mut self, now: Instant, outbox: &mut Outbox) {
        if let Phase::Racing(heat) = std::mem::replace(&mut self.phase, Phase::waiting(now)) {
            let (id, replay) = (heat.id(), heat.finish(outbox));
            self.phase = Phase::Archiving(id, replay.results.clone());
            outbox.push(Output::Archive(id, Box::new(replay)));
        }
    }

    /// Scores and announces race `id`, and says whether it was this lobby's to announce.
    pub(super) fn announce(&mut self, now: Instant, id: HeatId, outbox: &mut Outbox) -> bool {
        let results = match &mut self.phase {
            Phase::Archiving(waiting, results) if *waiting == id => std::mem::take(results),
            _ => return false,
        };
        for member in &mut self.roster.members {
            let raced =
                member.ship.take().and(results.iter().find(|line| line.name == member.name));
            // A point for racing, and one for everyone who didn't do better.
            member.points += raced.map_or(0, |line| results.len() as u32 + 1 - line.place);
        }
        self.roster.forget_the_absent();
        outbox.broadcast(self.roster.peers(), &ToClient::Results(results));
        self.phase = Phase::waiting(now + RESULTS_PAUSE);
        self.shown = (None, now);
        self.show(now, outbox);
        true
    }

    fn show(&mut self, now: Instant, outbox: &mut Outbox) {
        if now < self.shown.1 || self.roster.peers().next().is_none() {
            return;
        }
        let view = self.view(now);
        if self.shown.0.as_ref() != Some(&view) {
            outbox.broadcast(self.roster.peers(), &ToClient::Lobby(view.clone()));
        }
        self.shown = (Some(view), now + VIEW_PAUSE_EACH * self.roster.members.len() as u32);
    }

    fn view(&self, now: Instant) -> LobbyView {
        let pilots = self.roster.seated(Role::Pilot).map(|member| wire::Member {
            name: member.name.clone(),
            ready: member.ready,
            here: member.peer().is_some(),
            points: member.points,
        });
        let (course, options) = match &self.settings.courses {
            Courses::Generated { seed, options } => (format!("Seed {seed}"), Some(*options)),
            Courses::Fixed(course) => (course.map().name.clone(), None),
        };
        let start = match self.phase {
            Phase::Waiting { deadline: Some(deadline), .. } => {
                StartRule::Within((deadline - now).as_secs_f64().ceil() as u16)
            }
            _ => self.settings.quorum.map_or(StartRule::AllReady, StartRule::Quorum),
        };
        LobbyView {
            pilots: pilots.collect(),
            spectators: self.roster.seated(Role::Spectator).count() as u16,
            bots: self.settings.bots,
            course,
            options,
            start,
        }
    }
}
