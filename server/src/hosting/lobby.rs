//! A group of people and their run of races: waiting, racing, results, and round again.

use std::sync::Arc;
use std::time::Duration;

use latehome_bots::Driver;
use latehome_net::Timestamp;
use latehome_net::names;
use latehome_net::wire::{
    self, Down, LobbyView, Occasion, RaceId, Role, Rules, StartRule, ToClient,
};
use latehome_shared::craft::Design;
use latehome_shared::livery::Livery;
use latehome_shared::map::Course;
use latehome_shared::race::{Race, ShipId};

use super::Settings;
use super::cup_progress::CupProgress;
use super::host_mode::{Newcomer, PULSE_EVERY};
use super::live_race::{LiveRace, Racers};
use super::members::{Member, Members, Parting};
use super::next_course::NextCourse;
use super::outbox::{Event, Outbox, Output, Peer};
use super::ship_choice::{self, ShipChoice};
use super::start_timer::{StartTimer, Tally};
use super::warm_up::WarmUp;

/// How long results stay up before the next countdown, at least.
const RESULTS_PAUSE: Duration = Duration::from_secs(5);

/// The wait between views of the lobby, for each member: a large lobby has large views, and many.
const VIEW_PAUSE_EACH: Duration = Duration::from_millis(4);

#[derive(Debug)]
pub(super) struct Lobby {
    pub(super) settings: Settings,
    pub(super) members: Members,
    cup_progress: CupProgress,
    pub(super) next_course: NextCourse,
    ships: ShipChoice,
    phase: Phase,
    warm_up: WarmUp,
    /// The last view sent, unless one is due whatever it shows.
    shown: Option<LobbyView>,
    /// The earliest time for another.
    next_view: Timestamp,
    /// The course that members were last told is next.
    previewed: Arc<Course>,
    next_pulse: Timestamp,
}

#[derive(Debug)]
enum Phase {
    Waiting(StartTimer),
    Racing(Box<LiveRace>),
    /// The race is over, and its results wait until its replay is safe.
    Archiving(RaceId, Box<ToClient>),
}

impl Lobby {
    pub(super) fn new(index: usize, settings: Settings, now: Timestamp) -> Self {
        let cup_progress = CupProgress::new(&settings);
        let next_course = NextCourse::new(
            index,
            cup_progress.rules(),
            cup_progress.seed(),
            settings.file.clone(),
        );
        Self {
            members: settings
                .resume
                .as_ref()
                .map_or_else(Members::default, |cup| Members::restored(&cup.pilots)),
            previewed: next_course.latest().clone(),
            next_course,
            cup_progress,
            ships: ShipChoice::new(settings.ship_file.clone()),
            phase: Phase::Waiting(StartTimer::new(settings.quorum, now, Duration::ZERO)),
            warm_up: WarmUp::new(),
            shown: None,
            next_view: now,
            next_pulse: now,
            settings,
        }
    }

    /// What is being flown: the race, or else the warm-up.
    pub(super) fn live_race(&mut self) -> Option<&mut LiveRace> {
        if let Phase::Racing(live) = &mut self.phase {
            Some(live)
        } else {
            self.warm_up.live_race()
        }
    }

    pub(super) fn race(&self) -> Option<&Race> {
        if let Phase::Racing(live) = &self.phase { Some(live.race()) } else { None }
    }

    pub(super) fn is_host(&self, member: &Member) -> bool {
        self.settings.host.is_some_and(|token| member.has_token(token))
    }

    /// Seats someone for whom there must be room. One who comes in mid-race gets their own ship
    /// back if they have one, and otherwise watches.
    pub(super) fn admit(&mut self, now: Timestamp, newcomer: &Newcomer, outbox: &mut Outbox) {
        let Newcomer { peer, ref join, .. } = *newcomer;
        let member = self.members.seat(peer, join);
        let (name, ship) = (member.name.clone(), member.ship);
        newcomer.welcome(
            &self.settings.name,
            &name,
            self.settings.host == Some(join.token),
            outbox,
        );
        outbox.send(peer, &ToClient::NextCourse(Box::new(self.previewed.map().clone())));
        outbox.tell(Event::Joined(name));
        if !matches!(self.phase, Phase::Waiting(_)) {
            outbox.send(peer, &ToClient::Lobby(self.view(now)));
        }
        if let Phase::Racing(live) = &mut self.phase {
            live.attach(peer, ship, outbox);
        }
        self.shown = None;
        self.note_activity(now);
    }

    pub(super) fn part(
        &mut self,
        now: Timestamp,
        peer: Peer,
        parting: Parting,
        outbox: &mut Outbox,
    ) {
        if let Some(name) = self.members.part(now, peer, parting) {
            outbox.tell(Event::Left(name));
        }
        if let Phase::Racing(live) = &mut self.phase {
            live.detach(peer);
        }
        self.warm_up.leave(peer);
        self.note_activity(now);
    }

    pub(super) fn set_ready(&mut self, now: Timestamp, peer: Peer, ready: bool) {
        if let Some(member) = self.members.by_peer(peer).filter(|member| member.is_pilot()) {
            member.ready = ready;
            self.note_activity(now);
        }
    }

    pub(super) fn warm_up(&mut self, peer: Peer, outbox: &mut Outbox) {
        if let (Phase::Waiting(_), Some(member)) = (&self.phase, self.members.by_peer(peer)) {
            self.warm_up.enter(peer, member.is_pilot(), outbox);
        }
    }

    pub(super) fn chat(&mut self, peer: Peer, words: &str, outbox: &mut Outbox) {
        let words = names::clean_remark(words);
        if let Some(name) = self
            .members
            .by_peer(peer)
            .map(|member| member.name.clone())
            .filter(|_| !words.is_empty())
        {
            outbox.broadcast(self.members.peers(), &ToClient::Chat(name, words));
        }
    }

    pub(super) fn force_start(&mut self) {
        if let Phase::Waiting(timer) = &mut self.phase {
            timer.forced = true;
        }
    }

    /// Between races, changes the rules, or with `None` skips a course.
    pub(super) fn change_rules(&mut self, rules: Option<Rules>, outbox: &mut Outbox) {
        if let Phase::Waiting(_) = self.phase {
            let (had_cup, ships) =
                (self.cup_progress.rules().cup > 0, self.cup_progress.rules().ships);
            match rules {
                Some(rules) => self.cup_progress.set_rules(Rules {
                    bots: rules.bots.min(self.settings.max_players - 1),
                    ..rules
                }),
                None => self.cup_progress.skip_course(),
            }
            if self.cup_progress.rules().ships != ships {
                self.members.all.iter().for_each(|member| self.warn_if_refused(member, outbox));
            }
            // A cup that has been called off must not come back after a restart.
            if had_cup && self.cup_progress.flown() > 0 {
                outbox.push(Output::SaveCup(Box::new(self.cup_progress.saved(&self.members))));
            }
        }
    }

    fn note_activity(&mut self, now: Timestamp) {
        if let Phase::Waiting(timer) = &mut self.phase {
            timer.note_activity(now);
        }
    }

    /// One tick of real time. If a race should start, `next_id` is asked for its id, and may refuse.
    pub(super) fn tick(
        &mut self,
        now: Timestamp,
        next_id: impl FnOnce() -> Option<RaceId>,
        outbox: &mut Outbox,
    ) {
        self.members.expire(now);
        let (rules, seed) = (self.cup_progress.rules(), self.cup_progress.seed());
        let has_course = self.next_course.prepare(rules, seed, outbox);
        if self.is_time_to_start(now)
            && has_course
            && let Some(id) = next_id()
        {
            self.start(now, id, outbox);
        }
        match &mut self.phase {
            Phase::Waiting(_) => {
                self.warm_up.tick(outbox);
                self.show(now, outbox);
            }
            Phase::Racing(live) => {
                let members = &self.members.all;
                live.tick(
                    |id| members.iter().any(|m| m.ship == Some(id) && m.is_expected()),
                    outbox,
                );
                if live.race().is_over() {
                    self.finish(now, outbox);
                }
            }
            Phase::Archiving(..) => {}
        }
        if now >= self.next_pulse
            && !matches!(&self.phase, Phase::Racing(live) if live.is_in_real_time())
        {
            self.next_pulse = now + PULSE_EVERY;
            self.members.peers().for_each(|peer| outbox.datagram(peer, &Down::Pulse));
        }
    }

    fn is_time_to_start(&mut self, now: Timestamp) -> bool {
        let mut tally = Tally::default();
        for pilot in self.members.pilots_here() {
            *if pilot.ready { &mut tally.ready } else { &mut tally.unready } += 1;
            tally.host_is_unready |= !pilot.ready && self.is_host(pilot);
        }
        let Phase::Waiting(timer) = &mut self.phase else { return false };
        timer.is_time(now, tally)
            && (timer.forced || tally.ready > 0 || self.cup_progress.rules().bots > 0)
    }

    fn start(&mut self, now: Timestamp, id: RaceId, outbox: &mut Outbox) {
        let forced = matches!(self.phase, Phase::Waiting(StartTimer { forced: true, .. }));
        self.warm_up.close();
        self.cup_progress.begin_race(&mut self.members);
        let racers = self.members.all.iter_mut().filter(|member| {
            member.is_pilot() && member.peer().is_some() && (member.ready || forced)
        });
        let mut people = Vec::new();
        for (ship, member) in ShipId::all().zip(racers) {
            (member.ship, member.ready) = (Some(ship), false);
            people.push((member.name.clone(), member.livery));
        }
        let rules @ Rules { bots, bot_pilot, nightmare, .. } = self.cup_progress.rules();
        let mut names = self.members.names.clone();
        let seats = usize::from(bots).min(usize::from(self.settings.max_players) - people.len());
        let fillers = self
            .members
            .spare_liveries()
            .take(seats)
            .map(|livery| (names.claim(bot_pilot.name()), livery, Driver::BuiltIn(bot_pilot)));
        let racers = Racers { people, bots: fillers.collect(), bots_are_fillers: true, logs: None };

        let flying = self.members.all.iter().filter(|member| member.ship.is_some());
        let brought = Vec::from_iter(flying.map(|member| member.craft.as_ref()));
        let fleet = self.ships.fleet(
            self.next_course.latest().clone(),
            &rules,
            &brought,
            seats,
            self.cup_progress.flown(),
        );
        let occasion = if nightmare { Occasion::Nightmare } else { Occasion::Race };
        let mut live = LiveRace::new(id, fleet, racers, occasion, outbox);
        outbox.broadcast(self.members.peers(), &ToClient::Lobby(self.view(now)));
        for member in &self.members.all {
            if let Some(peer) = member.peer() {
                live.attach(peer, member.ship, outbox);
            }
        }
        self.phase = Phase::Racing(Box::new(live));
        self.save_cup(outbox);
    }

    fn save_cup(&self, outbox: &mut Outbox) {
        if self.cup_progress.rules().cup > 0 {
            outbox.push(Output::SaveCup(Box::new(self.cup_progress.saved(&self.members))));
        }
    }

    /// Begins to wait for the next race, and gives the phase that this ends.
    fn wait(&mut self, now: Timestamp) -> Phase {
        (self.shown, self.next_view) = (None, now);
        std::mem::replace(
            &mut self.phase,
            Phase::Waiting(StartTimer::new(self.settings.quorum, now, RESULTS_PAUSE)),
        )
    }

    fn finish(&mut self, now: Timestamp, outbox: &mut Outbox) {
        if let Phase::Racing(live) = self.wait(now) {
            let (id, race) = (live.id(), live.finish(outbox));
            self.cup_progress.score(&race.replay.results, &mut self.members);
            self.save_cup(outbox);
            let results = ToClient::Results(race.replay.results.clone(), race.faults.clone());
            self.phase = Phase::Archiving(id, Box::new(results));
            outbox.push(Output::Archive(id, Box::new(race)));
        }
    }

    /// Calls off the race under way, so that it is flown again, and gives its id.
    pub(super) fn abandon(&mut self, now: Timestamp, outbox: &mut Outbox) -> Option<RaceId> {
        if self.race().is_some()
            && let Phase::Racing(live) = self.wait(now)
        {
            let id = live.id();
            live.finish(outbox);
            self.members.release_ships();
            outbox.broadcast(self.members.peers(), &ToClient::Abandoned);
            return Some(id);
        }
        None
    }

    /// Announces race `id`, and says whether it was this lobby's to announce.
    pub(super) fn announce(&mut self, now: Timestamp, id: RaceId, outbox: &mut Outbox) -> bool {
        if matches!(self.phase, Phase::Archiving(waiting, _) if waiting == id)
            && let Phase::Archiving(_, results) = self.wait(now)
        {
            self.members.release_ships();
            // The new points go first, so that they are there to be shown beside the results.
            self.show(now, outbox);
            outbox.broadcast(self.members.peers(), &results);
            return true;
        }
        false
    }

    /// Tells everyone of any change to the lobby or the next course, unless it is too soon.
    fn show(&mut self, now: Timestamp, outbox: &mut Outbox) {
        if now < self.next_view {
            return;
        }
        if !Arc::ptr_eq(&self.previewed, self.next_course.latest()) {
            self.previewed = self.next_course.latest().clone();
            outbox.broadcast(
                self.members.peers(),
                &ToClient::NextCourse(Box::new(self.previewed.map().clone())),
            );
        }
        let view = self.view(now);
        if self.shown.as_ref() != Some(&view) {
            outbox.broadcast(self.members.peers(), &ToClient::Lobby(view.clone()));
        }
        self.shown = Some(view);
        self.next_view = now + VIEW_PAUSE_EACH * self.members.all.len() as u32;
    }

    /// Takes the ship that `peer` has brought, and tells them if they won't be flying it.
    pub(super) fn set_ship(&mut self, peer: Peer, design: Option<Design>, outbox: &mut Outbox) {
        let Some(index) = self.members.all.iter().position(|member| member.peer() == Some(peer))
        else {
            return;
        };
        let craft = design.map(ship_choice::inspect).transpose();
        self.members.all[index].craft = craft.unwrap_or_else(|words| {
            outbox.send(peer, &ToClient::Chat(String::new(), words));
            None
        });
        self.warn_if_refused(&self.members.all[index], outbox);
    }

    fn warn_if_refused(&self, member: &Member, outbox: &mut Outbox) {
        if let Some(words) = member
            .craft
            .as_ref()
            .and_then(|craft| ship_choice::objection(craft, &self.cup_progress.rules()))
        {
            outbox.broadcast(member.peer(), &ToClient::Chat(String::new(), words));
        }
    }

    pub(super) fn set_livery(&mut self, peer: Peer, livery: Livery) {
        if let Some(member) = self.members.by_peer(peer) {
            member.livery = livery.reduced();
        }
    }

    fn view(&self, now: Timestamp) -> LobbyView {
        let rules = self.cup_progress.rules();
        let is_listed =
            |member: &&Member| member.is_pilot() && (member.has_seat() || rules.cup > 0);
        let pilots = self.members.all.iter().filter(is_listed).map(|member| wire::Member {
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
            bots: self.cup_progress.bots().to_vec(),
            spectators: self.members.seated(Role::Spectator).count() as u16,
            rules,
            has_file: self.settings.file.is_some(),
            has_ship_file: self.settings.ship_file.is_some(),
            locked: self.settings.password.is_some(),
            flown: self.cup_progress.flown(),
            start: if let Phase::Waiting(timer) = &self.phase {
                timer.rule(now)
            } else {
                StartRule::AllReady
            },
        }
    }
}
