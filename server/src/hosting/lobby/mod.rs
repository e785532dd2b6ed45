//! A group of people and their run of races: waiting, racing, results, and round again.

mod awards;
mod cup_progress;
mod fillers;
mod hangar;
mod members;
mod next_course;
mod orders;
mod requests;
mod start_timer;
mod storing;
mod view;
mod warm_up;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use cup_progress::CupProgress;
use hangar::Hangar;
use latehome_bots::Driver;
use latehome_net::Timestamp;
use latehome_net::web::PAGE_PATH;
use latehome_net::wire::{Down, LobbyView, Occasion, RaceId, ToClient};
use latehome_shared::contest::Rules;
use latehome_shared::flight::ShipId;
use latehome_shared::race::Race;
use members::Members;
use next_course::NextCourse;
use start_timer::{Headcount, StartTimer};
use warm_up::WarmUp;

use super::change::Change;
use super::contest::LiveContest;
use super::course_order::{BuiltCourse, RotationPlace};
use super::cup::SavedCup;
use super::host_mode::{Newcomer, PULSE_EVERY, Parting};
use super::live_race::{LiveRace, Racers};
use super::outbox::{Event, Outbox, Peer};
use super::replay_offer::ReplayOffer;
use super::settings::{Playlist, Settings};
use super::store_queue::ChangeNumber;

/// The least time for which a race's results, and a cup's podium, stay up before the next countdown.
const RESULTS_PAUSE: Duration = Duration::from_secs(5);
const PODIUM_PAUSE: Duration = Duration::from_secs(12);

#[derive(Debug)]
pub(super) struct Lobby {
    pub(super) settings: Settings,
    pub(super) members: Members,
    /// How many people the server is keeping out, for the host to see.
    pub(super) kicked: u16,
    rules: Rules,
    cup: CupProgress,
    /// The cup as it was last sent to the disk, if it ever was.
    saved_cup: Option<SavedCup>,
    /// Names that were forgotten during the race under way. Its results would bring them back.
    forgotten: Vec<String>,
    next_course: NextCourse,
    hangar: Hangar,
    phase: Phase,
    warm_up: WarmUp,
    /// The latest replay, for each peer who was told its results and has yet to ask for it.
    replay_offers: BTreeMap<Peer, ReplayOffer>,
    shown: LastSent,
    next_pulse: Timestamp,
}

#[derive(Debug)]
enum Phase {
    Waiting(StartTimer),
    /// A contest is under way, on the candidate course that has this index.
    Racing(LiveContest, usize),
    /// A race or a cup is over, and nobody is told until that is on the disk.
    Storing(Box<Withheld>),
}

/// What a lobby keeps to itself until it is stored.
#[derive(Debug)]
struct Withheld {
    until: ChangeNumber,
    /// The lobby with the scores that everyone knows of.
    before: LobbyView,
    /// The message with the race's results, and its replay. A cup that was cut short has neither.
    results: Option<(ToClient, ReplayOffer)>,
}

/// What members have been sent.
#[derive(Debug)]
struct LastSent {
    /// The last view that was sent. Without one, the next is sent even if nothing has changed.
    view: Option<LobbyView>,
    /// Whether the next courses have been sent since they were built.
    has_courses: bool,
    /// Nothing more is sent before this time.
    pause_until: Timestamp,
}

impl Lobby {
    pub(super) fn new(index: usize, settings: Settings, now: Timestamp) -> Self {
        let resume = settings.resume.as_ref();
        let (rules, position) = match resume {
            Some(cup) => (cup.rules, RotationPlace { seed: cup.seed, turn: cup.turn }),
            None => (settings.rules, RotationPlace { seed: settings.seed, turn: 0 }),
        };
        Self {
            members: resume.map_or_else(Members::default, |cup| Members::restored(&cup.pilots)),
            kicked: 0,
            rules,
            cup: resume.map_or_else(CupProgress::default, CupProgress::resumed),
            saved_cup: resume.cloned(),
            forgotten: Vec::new(),
            next_course: NextCourse::new(index, rules, position, settings.playlist.clone()),
            hangar: Hangar::new(settings.ship_file.clone()),
            phase: Phase::Waiting(StartTimer::new(settings.quorum, now, Duration::ZERO)),
            replay_offers: BTreeMap::new(),
            warm_up: WarmUp::new(),
            shown: LastSent { view: None, has_courses: true, pause_until: now },
            next_pulse: now,
            settings,
        }
    }

    pub(super) fn race(&self) -> Option<&Race> {
        if let Phase::Racing(contest, _) = &self.phase { Some(contest.race()) } else { None }
    }

    /// The name of the course that is next, or of each that is being voted on.
    pub(super) fn next_courses(&self) -> Vec<String> {
        self.next_course.candidates().iter().map(|course| course.map().name.clone()).collect()
    }

    /// The maps that the lobby races while its venue is the playlist.
    pub(super) fn playlist(&self) -> Playlist {
        self.next_course.playlist().clone()
    }

    /// What `peer` is flying in or watching: a race, or else the warm-up.
    pub(super) fn live_race_of(&mut self, peer: Peer) -> Option<&mut LiveRace> {
        match &mut self.phase {
            Phase::Racing(contest, _) => contest.live_race_of(peer),
            _ => self.warm_up.live_race(),
        }
    }

    pub(super) fn live_race(&mut self, id: RaceId) -> Option<&mut LiveRace> {
        if let Phase::Racing(contest, _) = &mut self.phase { contest.live_race(id) } else { None }
    }

    /// Seats someone for whom there must be room. One who comes in mid-race gets their own ship
    /// back if they have one. Otherwise they watch, unless it is a time attack, which they can join.
    pub(super) fn admit(&mut self, now: Timestamp, newcomer: &Newcomer, outbox: &mut Outbox) {
        let (peer, is_host) = (newcomer.peer, self.settings.host == Some(newcomer.join.seat.id()));
        let member = self.members.seat(newcomer);
        // Someone who comes back under another name takes it, unless a race knows them by the old one.
        if member.asked_for != newcomer.join.name && member.ship.is_none() {
            self.change_name(peer, &newcomer.join.name, outbox);
        }
        let Some(member) = self.members.by_peer(peer) else { return };
        if let Phase::Racing(LiveContest::TimeAttack(attack), _) = &mut self.phase
            && member.is_pilot()
            && member.ship.is_none()
        {
            let craft = self.hangar.craft_for(member.craft.as_ref(), &self.rules);
            member.ship = attack.enter(member.name.clone(), member.livery, craft);
            outbox.changes.push(Change::Racers(vec![member.visitor()]));
        }
        let (name, ship) = (member.name.clone(), member.ship);
        newcomer.welcome(&self.settings.name, &name, is_host, outbox);
        self.show_courses(&[peer], outbox);
        if let Some(code) = self.settings.page_code.filter(|_| self.settings.password.is_some()) {
            let site = newcomer.web.as_deref().and_then(|url| url.strip_suffix(PAGE_PATH));
            let site = site.unwrap_or("this server's web page");
            let words = format!("Cups and records are at {site}, with the code {code}");
            outbox.send(peer, &ToClient::Chat(String::new(), words));
        }
        outbox.tell(Event::Joined(name));
        if !matches!(self.phase, Phase::Waiting(_)) {
            outbox.send(peer, &ToClient::Lobby(Box::new(self.view(now))));
        }
        if let Phase::Racing(contest, _) = &mut self.phase {
            contest.attach(peer, ship, outbox);
        }
        self.shown.view = None;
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
        if let Phase::Racing(contest, _) = &mut self.phase {
            contest.detach(peer);
        }
        self.warm_up.leave(peer);
        self.note_activity(now);
    }

    /// New courses have been built, so any vote starts again.
    pub(super) fn handle_course(&mut self, built: BuiltCourse) {
        self.next_course.receive(built);
        self.members.all.iter_mut().for_each(|member| member.vote = None);
        self.shown.has_courses = false;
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
        let has_course = self.next_course.prepare(outbox);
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
            Phase::Racing(contest, _) => {
                let members = &self.members.all;
                let is_expected =
                    |id| members.iter().any(|m| m.ship == Some(id) && m.is_expected());
                contest.tick(is_expected, outbox);
                if contest.race().is_over() {
                    self.finish(now, outbox);
                }
            }
            Phase::Storing(_) => {}
        }
        let has_snapshots = matches!(&self.phase, Phase::Racing(it, _) if it.is_in_real_time());
        if now >= self.next_pulse && !has_snapshots {
            self.next_pulse = now + PULSE_EVERY;
            self.members.peers().for_each(|peer| outbox.datagram(peer, &Down::Pulse));
        }
    }

    fn is_time_to_start(&mut self, now: Timestamp) -> bool {
        let Phase::Waiting(timer) = &mut self.phase else { return false };
        let mut headcount = Headcount::default();
        for pilot in self.members.pilots_here() {
            *if pilot.ready { &mut headcount.ready } else { &mut headcount.unready } += 1;
        }
        timer.is_time(now, headcount)
            && (timer.forced || headcount.ready > 0 || self.rules.bots > 0)
    }

    /// The candidate with the most votes. A tie goes to the earlier.
    fn chosen_course(&self) -> usize {
        let votes = |index: usize| {
            self.members.pilots_here().filter(|pilot| pilot.vote == Some(index as u8)).count()
        };
        let candidates = 0..self.next_course.candidates().len();
        candidates.min_by_key(|&index| Reverse(votes(index))).unwrap_or(0)
    }

    fn start(&mut self, now: Timestamp, id: RaceId, outbox: &mut Outbox) {
        let forced = matches!(self.phase, Phase::Waiting(StartTimer { forced: true, .. }));
        let (rules, chosen) = (self.rules, self.chosen_course());
        let course = self.next_course.candidates()[chosen].clone();
        self.warm_up.close();
        if rules.ends_cup(self.cup.flown()) {
            self.cup.restart(&mut self.members);
        }
        // Nobody need be ready for a time attack, since it costs nothing to start late.
        let takes_all = forced || course.mode().has_attempts();
        let people = self.members.all.iter_mut().filter(|member| {
            member.is_pilot() && member.peer().is_some() && (member.ready || takes_all)
        });
        // Ships go to the two teams in turn, so the leaders are parted, and then the bots shared out.
        let (mut people, has_teams) = (Vec::from_iter(people), course.mode().has_teams());
        if has_teams {
            people.sort_by_key(|member| Reverse(member.points));
        }
        let mut racers = Racers { bots_are_fillers: true, stores_runs: true, ..Racers::default() };
        for (ship, member) in ShipId::all().zip(people) {
            (member.ship, member.ready) = (Some(ship), false);
            racers.people.push((member.name.clone(), member.livery));
        }
        let free_seats = usize::from(self.settings.max_players) - racers.people.len();
        let bots = fillers::names(self.cup.bots(), self.members.names.clone())
            .zip(self.members.spare_liveries())
            .map(|(name, livery)| (name, livery, Driver::BuiltIn(rules.bot_pilot)));
        racers.bots = bots.take(free_seats.min(rules.bots.into())).collect();
        let count = racers.people.len() + racers.bots.len();
        if has_teams && count > 2 && count % 2 == 1 {
            racers.bots.pop();
        }

        let mut flying = Vec::from_iter(self.members.all.iter().filter(|it| it.ship.is_some()));
        flying.sort_by_key(|member| member.ship);
        outbox.changes.push(Change::Racers(flying.iter().map(|member| member.visitor()).collect()));
        let brought = Vec::from_iter(flying.iter().map(|member| member.craft.as_ref()));
        // Places on the start line rotate from race to race. Teams only change ends, since rotating
        // them further could start two rivals on the same side.
        let turn = if has_teams { self.cup.flown() % 2 } else { self.cup.flown() };
        let fleet = self.hangar.fleet(course, &rules, &brought, racers.bots.len(), turn);
        let occasion = if rules.spec.nightmare { Occasion::Nightmare } else { Occasion::Race };
        let mut contest = LiveContest::new(id, fleet, racers, occasion, outbox);
        outbox.broadcast(self.members.peers(), &ToClient::Lobby(Box::new(self.view(now))));
        for member in &self.members.all {
            if let Some(peer) = member.peer() {
                contest.attach(peer, member.ship, outbox);
            }
        }
        self.phase = Phase::Racing(contest, chosen);
        self.forgotten.clear();
        if rules.cup > 0 {
            self.save_cup(outbox);
        }
    }

    /// Begins to wait for the next race, and gives the phase that this ends.
    fn wait(&mut self, now: Timestamp) -> Phase {
        (self.shown.view, self.shown.pause_until) = (None, now);
        let pause =
            if self.rules.ends_cup(self.cup.flown()) { PODIUM_PAUSE } else { RESULTS_PAUSE };
        let timer = StartTimer::new(self.settings.quorum, now, pause);
        std::mem::replace(&mut self.phase, Phase::Waiting(timer))
    }
}
