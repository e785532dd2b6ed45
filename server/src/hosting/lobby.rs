//! A group of people and their run of races: waiting, racing, results, and round again.

use std::sync::Arc;
use std::time::Duration;

use latehome_bots::Driver;
use latehome_net::Timestamp;
use latehome_net::names;
use latehome_net::wire::{
    self, Down, Join, LobbyView, Proof, RaceId, Role, Rules, StartRule, ToClient, Welcome,
};
use latehome_shared::craft::Design;
use latehome_shared::livery::Livery;
use latehome_shared::map::Course;
use latehome_shared::race::{Race, ShipId, Standing};

use super::Settings;
use super::cup_progress::CupProgress;
use super::host_mode::PULSE_EVERY;
use super::live_race::{Field, LiveRace};
use super::members::{Member, Members, Parting};
use super::outbox::{Event, Outbox, Output, Peer};
use super::ship_choice::{self, ShipChoice};
use super::start_rule::{StartTimer, Tally};
use super::warm_up::WarmUp;

/// How long results stay up before the next countdown, at least.
const RESULTS_PAUSE: Duration = Duration::from_secs(5);

/// The wait between views of the lobby, for each member: a large lobby has large views, and many.
const VIEW_PAUSE_EACH: Duration = Duration::from_millis(4);

#[derive(Debug)]
pub(super) struct Lobby {
    pub(super) settings: Settings,
    pub(super) roster: Members,
    programme: CupProgress,
    hangar: ShipChoice,
    phase: Phase,
    warm_up: WarmUp,
    /// The last view sent, and the earliest time for another.
    shown: (Option<LobbyView>, Timestamp),
    /// The course that members were last told is next.
    previewed: Arc<Course>,
    next_pulse: Timestamp,
}

#[derive(Debug)]
enum Phase {
    Waiting(StartTimer),
    Racing(Box<LiveRace>),
    /// The race is over, and its results wait until its replay is safe.
    Archiving(RaceId, Vec<Standing>),
}

impl Lobby {
    pub(super) fn new(settings: Settings, now: Timestamp) -> Self {
        let programme = CupProgress::new(&settings);
        Self {
            roster: settings
                .resume
                .as_ref()
                .map_or_else(Members::default, |cup| Members::restored(&cup.pilots)),
            previewed: programme.course().clone(),
            programme,
            hangar: ShipChoice::new(settings.ship_file.clone()),
            phase: Phase::Waiting(StartTimer::new(settings.quorum, now, Duration::ZERO)),
            warm_up: WarmUp::default(),
            shown: (None, now),
            next_pulse: now,
            settings,
        }
    }

    /// What is being flown: the race, or else the warm-up.
    pub(super) fn heat(&mut self) -> Option<&mut LiveRace> {
        if let Phase::Racing(heat) = &mut self.phase { Some(heat) } else { self.warm_up.heat() }
    }

    pub(super) fn race(&self) -> Option<&Race> {
        if let Phase::Racing(heat) = &self.phase { Some(heat.race()) } else { None }
    }

    pub(super) fn is_host(&self, member: &Member) -> bool {
        self.settings.host.is_some_and(|token| member.has_token(token))
    }

    /// Seats `peer`, for whom there must be room. One who comes in mid-race gets their own ship
    /// back if they have one, and otherwise watches.
    pub(super) fn admit(
        &mut self,
        now: Timestamp,
        peer: Peer,
        (join, proof): (&Join, Option<Proof>),
        outbox: &mut Outbox,
    ) {
        let member = self.roster.seat(peer, join);
        let (name, ship) = (member.name.clone(), member.ship);
        let host = self.settings.host == Some(join.token);
        let server = self.settings.name.clone();
        outbox.send(peer, &ToClient::Welcome(Welcome { proof, server, name: name.clone(), host }));
        outbox.send(peer, &ToClient::NextCourse(Box::new(self.previewed.map().clone())));
        outbox.tell(Event::Joined(name));
        if !matches!(self.phase, Phase::Waiting(_)) {
            outbox.send(peer, &ToClient::Lobby(self.view(now)));
        }
        if let Phase::Racing(heat) = &mut self.phase {
            heat.attach(peer, ship, outbox);
        }
        self.shown.0 = None;
        self.stir(now);
    }

    pub(super) fn part(
        &mut self,
        now: Timestamp,
        peer: Peer,
        parting: Parting,
        outbox: &mut Outbox,
    ) {
        if let Some(name) = self.roster.part(now, peer, parting) {
            outbox.tell(Event::Left(name));
        }
        if let Phase::Racing(heat) = &mut self.phase {
            heat.detach(peer);
        }
        self.warm_up.leave(peer);
        self.stir(now);
    }

    pub(super) fn set_ready(&mut self, now: Timestamp, peer: Peer, ready: bool) {
        if let Some(member) = self.roster.by_peer(peer).filter(|member| member.is_pilot()) {
            member.ready = ready;
            self.stir(now);
        }
    }

    pub(super) fn warm_up(&mut self, peer: Peer, outbox: &mut Outbox) {
        if let (Phase::Waiting(_), Some(member)) = (&self.phase, self.roster.by_peer(peer)) {
            self.warm_up.enter(peer, member.is_pilot(), outbox);
        }
    }

    pub(super) fn chat(&mut self, peer: Peer, words: &str, outbox: &mut Outbox) {
        let words = names::clean_remark(words);
        if let Some(name) = self
            .roster
            .by_peer(peer)
            .map(|member| member.name.clone())
            .filter(|_| !words.is_empty())
        {
            outbox.broadcast(self.roster.peers(), &ToClient::Chat(name, words));
        }
    }

    pub(super) fn force_start(&mut self) {
        if let Phase::Waiting(starter) = &mut self.phase {
            starter.forced = true;
        }
    }

    /// Between races, changes the rules, or with `None` skips a course.
    pub(super) fn amend(&mut self, rules: Option<Rules>, outbox: &mut Outbox) {
        if let Phase::Waiting(_) = self.phase {
            let (had_cup, ships) = (self.programme.rules().cup > 0, self.programme.rules().ships);
            match rules {
                Some(rules) => self.programme.set_rules(Rules {
                    bots: rules.bots.min(self.settings.max_players - 1),
                    ..rules
                }),
                None => self.programme.skip_course(),
            }
            if self.programme.rules().ships != ships {
                self.roster.members.iter().for_each(|member| self.object(member, outbox));
            }
            // A cup that has been called off must not come back after a restart.
            if had_cup && self.programme.flown() > 0 {
                outbox.push(Output::SaveCup(Box::new(self.programme.saved(&self.roster))));
            }
        }
    }

    fn stir(&mut self, now: Timestamp) {
        if let Phase::Waiting(starter) = &mut self.phase {
            starter.stir(now);
        }
    }

    /// One tick of real time. If a race should start, `next_heat` is asked for its id, and may refuse.
    pub(super) fn tick(
        &mut self,
        now: Timestamp,
        next_heat: impl FnOnce() -> Option<RaceId>,
        outbox: &mut Outbox,
    ) {
        self.roster.expire(now);
        if self.is_time_to_start(now)
            && let Some(id) = next_heat()
        {
            self.start(now, id, outbox);
        }
        match &mut self.phase {
            Phase::Waiting(_) => {
                self.warm_up.tick(outbox);
                self.show(now, outbox);
            }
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
        if now >= self.next_pulse && !matches!(&self.phase, Phase::Racing(heat) if heat.is_live()) {
            self.next_pulse = now + PULSE_EVERY;
            self.roster.peers().for_each(|peer| outbox.datagram(peer, &Down::Pulse));
        }
    }

    fn is_time_to_start(&mut self, now: Timestamp) -> bool {
        let mut tally = Tally::default();
        for pilot in self.roster.pilots_here() {
            *if pilot.ready { &mut tally.ready } else { &mut tally.unready } += 1;
            tally.host_is_unready |= !pilot.ready && self.is_host(pilot);
        }
        let Phase::Waiting(starter) = &mut self.phase else { return false };
        starter.is_time(now, tally)
            && (starter.forced || tally.ready > 0 || self.programme.rules().bots > 0)
    }

    fn start(&mut self, now: Timestamp, id: RaceId, outbox: &mut Outbox) {
        let forced = matches!(self.phase, Phase::Waiting(StartTimer { forced: true, .. }));
        self.warm_up.close();
        self.programme.begin_race(&mut self.roster);
        let racers = self.roster.members.iter_mut().filter(|member| {
            member.is_pilot() && member.peer().is_some() && (member.ready || forced)
        });
        let mut people = Vec::new();
        for (ship, member) in ShipId::all().zip(racers) {
            (member.ship, member.ready) = (Some(ship), false);
            people.push((member.name.clone(), member.livery));
        }
        let rules @ Rules { bots, bot_pilot, nightmare, .. } = self.programme.rules();
        let mut names = self.roster.names.clone();
        let seats = usize::from(bots).min(usize::from(self.settings.max_players) - people.len());
        let fillers = self
            .roster
            .spare_liveries()
            .take(seats)
            .map(|livery| (names.claim(bot_pilot.name()), livery, Driver::BuiltIn(bot_pilot)));
        let field = Field { people, bots: fillers.collect(), bots_are_fillers: true, logs: None };

        let racers = self.roster.members.iter().filter(|member| member.ship.is_some());
        let brought = Vec::from_iter(racers.map(|member| member.craft.as_ref()));
        let fleet = self.hangar.fleet(
            self.programme.course().clone(),
            &rules,
            &brought,
            seats,
            self.programme.flown(),
        );
        let mut heat = LiveRace::new(id, fleet, field, nightmare, outbox);
        outbox.broadcast(self.roster.peers(), &ToClient::Lobby(self.view(now)));
        for member in &self.roster.members {
            if let Some(peer) = member.peer() {
                heat.attach(peer, member.ship, outbox);
            }
        }
        self.phase = Phase::Racing(Box::new(heat));
        self.save_cup(outbox);
    }

    fn save_cup(&self, outbox: &mut Outbox) {
        if self.programme.rules().cup > 0 {
            outbox.push(Output::SaveCup(Box::new(self.programme.saved(&self.roster))));
        }
    }

    fn wait(&mut self, now: Timestamp) -> Phase {
        self.shown = (None, now);
        std::mem::replace(
            &mut self.phase,
            Phase::Waiting(StartTimer::new(self.settings.quorum, now, RESULTS_PAUSE)),
        )
    }

    fn finish(&mut self, now: Timestamp, outbox: &mut Outbox) {
        if let Phase::Racing(heat) = self.wait(now) {
            let (id, replay) = (heat.id(), heat.finish(outbox));
            self.programme.score(&replay.results, &mut self.roster);
            self.save_cup(outbox);
            self.phase = Phase::Archiving(id, replay.results.clone());
            outbox.push(Output::Archive(id, Box::new(replay)));
        }
    }

    /// Calls off the race under way, so that it is flown again, and gives its id.
    pub(super) fn abandon(&mut self, now: Timestamp, outbox: &mut Outbox) -> Option<RaceId> {
        if self.race().is_some()
            && let Phase::Racing(heat) = self.wait(now)
        {
            let id = heat.id();
            heat.finish(outbox);
            self.roster.release_ships();
            outbox.broadcast(self.roster.peers(), &ToClient::Abandoned);
            return Some(id);
        }
        None
    }

    /// Announces race `id`, and says whether it was this lobby's to announce.
    pub(super) fn announce(&mut self, now: Timestamp, id: RaceId, outbox: &mut Outbox) -> bool {
        if matches!(self.phase, Phase::Archiving(waiting, _) if waiting == id)
            && let Phase::Archiving(_, results) = self.wait(now)
        {
            self.roster.release_ships();
            // The new points go first, so that they are there to be shown beside the results.
            self.show(now, outbox);
            outbox.broadcast(self.roster.peers(), &ToClient::Results(results));
            return true;
        }
        false
    }

    fn show(&mut self, now: Timestamp, outbox: &mut Outbox) {
        if now < self.shown.1 {
            return;
        }
        if !Arc::ptr_eq(&self.previewed, self.programme.course()) {
            self.previewed = self.programme.course().clone();
            outbox.broadcast(
                self.roster.peers(),
                &ToClient::NextCourse(Box::new(self.previewed.map().clone())),
            );
        }
        let view = self.view(now);
        if self.shown.0.as_ref() != Some(&view) {
            outbox.broadcast(self.roster.peers(), &ToClient::Lobby(view.clone()));
        }
        self.shown = (Some(view), now + VIEW_PAUSE_EACH * self.roster.members.len() as u32);
    }

    /// Takes the ship that `peer` has brought, and tells them if they won't be flying it.
    pub(super) fn dock(&mut self, peer: Peer, design: Option<Design>, outbox: &mut Outbox) {
        let Some(index) = self.roster.members.iter().position(|member| member.peer() == Some(peer))
        else {
            return;
        };
        let craft = design.map(ship_choice::inspect).transpose();
        self.roster.members[index].craft = craft.unwrap_or_else(|words| {
            outbox.send(peer, &ToClient::Chat(String::new(), words));
            None
        });
        self.object(&self.roster.members[index], outbox);
    }

    fn object(&self, member: &Member, outbox: &mut Outbox) {
        if let Some(words) = member
            .craft
            .as_ref()
            .and_then(|craft| ship_choice::objection(craft, &self.programme.rules()))
        {
            outbox.broadcast(member.peer(), &ToClient::Chat(String::new(), words));
        }
    }

    pub(super) fn dress(&mut self, peer: Peer, livery: Livery) {
        if let Some(member) = self.roster.by_peer(peer) {
            member.livery = livery.reduced();
        }
    }

    fn view(&self, now: Timestamp) -> LobbyView {
        let rules = self.programme.rules();
        let is_listed =
            |member: &&Member| member.is_pilot() && (member.has_seat() || rules.cup > 0);
        let pilots = self.roster.members.iter().filter(is_listed).map(|member| wire::Member {
            name: member.name.clone(),
            livery: member.livery,
            ready: member.ready,
            here: member.peer().is_some(),
            ping: member.ping,
            points: member.points,
            warm_up: member.peer().and_then(|peer| self.warm_up.ship_of(peer)),
        });
        LobbyView {
            pilots: pilots.collect(),
            bots: self.programme.bots().to_vec(),
            spectators: self.roster.seated(Role::Spectator).count() as u16,
            rules,
            has_file: self.settings.file.is_some(),
            has_ship_file: self.settings.ship_file.is_some(),
            locked: self.settings.password.is_some(),
            flown: self.programme.flown(),
            start: if let Phase::Waiting(starter) = &self.phase {
                starter.rule(now)
            } else {
                StartRule::AllReady
            },
        }
    }
}
