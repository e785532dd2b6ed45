//! A group of people and their run of races: waiting, racing, results, and round again.

mod awards;
mod cup_progress;
mod fillers;
mod hangar;
mod last_race;
mod members;
mod next_course;
mod next_round;
mod orders;
mod requests;
mod show;
mod show_clock;
mod start_timer;
mod storing;
mod view;

use std::collections::BTreeMap;
use std::time::Duration;

use cup_progress::CupProgress;
use hangar::Hangar;
use last_race::LastRace;
use latehome_net::Timestamp;
use latehome_net::web::PAGE_PATH;
use latehome_net::wire::{Down, Lesson, LobbyView, RaceId, ToClient};
use latehome_shared::contest::Rules;
use latehome_shared::race::Race;
use members::Members;
use next_course::NextCourse;
use show_clock::Show;
use start_timer::StartTimer;

use super::change::Change;
use super::contest::LiveContest;
use super::course_order::{BuiltCourse, RotationPlace};
use super::cup::SavedCup;
use super::host_mode::{Newcomer, PULSE_EVERY, Parting};
use super::live_race::LiveRace;
use super::outbox::{Event, Outbox, Peer};
use super::replay_offer::ReplayOffer;
use super::settings::{Playlist, Settings};
use super::store_queue::ChangeNumber;
use super::warm_up::WarmUp;

/// The least time for which a race's results, and a cup's podium, stay up before the next countdown,
/// even if the race doesn't wait for the show.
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
    /// What the screens are showing. There is no show before the first race, or after one is called off.
    show: Option<Show>,
    last_race: Option<LastRace>,
    warm_up: WarmUp,
    /// The latest replay, for each peer who was told of its race and has yet to ask for it.
    replay_offers: BTreeMap<Peer, ReplayOffer>,
    shown: LastSent,
    next_pulse: Timestamp,
}

#[derive(Debug)]
enum Phase {
    Waiting(StartTimer),
    Racing(Round),
    /// A race or a cup is over, and nobody is told until that is on the disk.
    Storing(Box<Withheld>),
}

/// A contest that is under way.
#[derive(Debug)]
struct Round {
    contest: LiveContest,
    /// What it teaches, if it is for no points.
    lesson: Option<Lesson>,
    /// The index of its course among the candidates, unless it is a lesson.
    candidate: usize,
}

/// What a lobby keeps to itself until it is stored.
#[derive(Debug)]
struct Withheld {
    until: ChangeNumber,
    /// The lobby with the scores that everyone knows of.
    before: LobbyView,
    /// The message with the race's results, and the race. A cup that was cut short has neither.
    results: Option<(ToClient, LastRace)>,
}

/// What members have been sent.
#[derive(Debug)]
struct LastSent {
    /// The last view that was sent. Without one, the next is sent even if nothing has changed.
    view: Option<LobbyView>,
    /// Whether the next courses have been sent since they were built.
    has_courses: bool,
    /// The lesson whose course was sent in their place.
    lesson: Option<Lesson>,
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
        let members = resume.map_or_else(Members::default, |cup| Members::restored(cup, now));
        let mut lobby = Self {
            kicked: 0,
            rules,
            cup: resume
                .map_or_else(CupProgress::default, |cup| CupProgress::resumed(cup, &members)),
            members,
            saved_cup: resume.cloned(),
            forgotten: Vec::new(),
            next_course: NextCourse::new(index, rules, position, settings.playlist.clone()),
            hangar: Hangar::new(settings.ship_file.clone()),
            phase: Phase::Waiting(StartTimer::new(None, now, Duration::ZERO)),
            show: None,
            last_race: None,
            replay_offers: BTreeMap::new(),
            warm_up: WarmUp::new(),
            shown: LastSent { view: None, has_courses: true, lesson: None, pause_until: now },
            next_pulse: now,
            settings,
        };
        lobby.phase = Phase::Waiting(StartTimer::new(lobby.quorum(), now, Duration::ZERO));
        lobby
    }

    /// How many ready pilots start a race, if it doesn't take them all. A knockout that has begun goes
    /// on with however many are left.
    fn quorum(&self) -> Option<u16> {
        self.settings.quorum.filter(|_| !self.is_in_knockout())
    }

    pub(super) fn race(&self) -> Option<&Race> {
        if let Phase::Racing(Round { contest, .. }) = &self.phase {
            Some(contest.race())
        } else {
            None
        }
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
            Phase::Racing(Round { contest, .. }) => contest.live_race_of(peer),
            _ => self.warm_up.live_race(),
        }
    }

    pub(super) fn live_race(&mut self, id: RaceId) -> Option<&mut LiveRace> {
        if let Phase::Racing(Round { contest, .. }) = &mut self.phase {
            contest.live_race(id)
        } else {
            None
        }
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
        let is_in_knockout = self.is_in_knockout();
        let Some(member) = self.members.by_peer(peer) else { return };
        if let Phase::Racing(Round { contest: LiveContest::TimeAttack(attack), .. }) =
            &mut self.phase
            && (!is_in_knockout || self.cup.is_left(&member.name))
            && member.is_pilot()
            && member.ship.is_none()
        {
            let craft = self.hangar.craft_for(member.craft.as_ref(), &self.rules);
            member.ship = attack.enter(member.name.clone(), member.livery, craft);
            outbox.changes.push(Change::Racers(vec![member.visitor()]));
        }
        let (name, ship) = (member.name.clone(), member.ship);
        newcomer.welcome(&self.settings.name, &name, is_host, outbox);
        self.send_courses(&[peer], outbox);
        if let Some(code) = self.settings.page_code.filter(|_| self.settings.password.is_some()) {
            let site = newcomer.web.as_deref().and_then(|url| url.strip_suffix(PAGE_PATH));
            let site = site.unwrap_or("this server's web page");
            let words = format!("Cups and records are at {site}, with the code {code}");
            outbox.send(peer, &ToClient::Chat(String::new(), words));
        }
        outbox.tell(Event::Joined(name));
        if self.show.is_some() || !matches!(self.phase, Phase::Waiting(_)) {
            outbox.send(peer, &ToClient::Lobby(Box::new(self.view(now))));
        }
        self.recap(&[peer], outbox);
        if let Some(show) = self.show {
            outbox.send(peer, &show.message(now));
        }
        if let Phase::Racing(Round { contest, .. }) = &mut self.phase {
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
            if parting == Parting::Removed {
                self.cup.strike_out(&name);
            }
            outbox.tell(Event::Left(name));
        }
        self.drop_the_absent();
        self.replay_offers.remove(&peer);
        if let Phase::Racing(Round { contest, .. }) = &mut self.phase {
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
        if self.members.expire(now) {
            self.drop_the_absent();
        }
        let has_course = self.next_course.prepare(outbox);
        self.run_show(now, has_course, outbox);
        if self.is_time_to_start(now)
            && has_course
            && let Some(id) = next_id()
        {
            self.start(now, id, outbox);
        }
        match &mut self.phase {
            Phase::Waiting(_) => {
                self.warm_up.tick(outbox);
                self.publish(now, outbox);
            }
            Phase::Racing(Round { contest, .. }) => {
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
        let has_snapshots =
            matches!(&self.phase, Phase::Racing(it) if it.contest.is_in_real_time());
        if now >= self.next_pulse && !has_snapshots {
            self.next_pulse = now + PULSE_EVERY;
            self.members.peers().for_each(|peer| outbox.datagram(peer, &Down::Pulse));
        }
    }

    fn restart_cup(&mut self) {
        self.cup.restart();
        self.drop_the_absent();
    }

    /// The race is over, so its ships no longer hold anyone's seat.
    fn release_ships(&mut self) {
        self.members.all.iter_mut().for_each(|member| member.ship = None);
        self.drop_the_absent();
    }

    /// Those who have lost their seats stay members only for the sake of their places in the cup.
    fn drop_the_absent(&mut self) {
        for name in self.members.drop_the_absent(|name| self.cup.has_pilot(name)) {
            self.cup.strike_out(&name);
        }
    }

    /// Begins to wait for the next race, and gives the phase that this ends.
    fn wait(&mut self, now: Timestamp) -> Phase {
        (self.shown.view, self.shown.pause_until) = (None, now);
        let pause = if self.cup.is_decided() { PODIUM_PAUSE } else { RESULTS_PAUSE };
        let timer = StartTimer::new(self.quorum(), now, pause);
        std::mem::replace(&mut self.phase, Phase::Waiting(timer))
    }
}
