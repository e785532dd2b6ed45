//! A live time attack. Each pilot's attempt is a [`LiveRace`] of its own, with some of the best runs
//! so far beside them as ghosts. When time is up, everyone's best is flown again as one race.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;

use latehome_bots::Driver;
use latehome_formats::report::Faults;
use latehome_net::wire::{BestTime, BestTimes, Occasion, RaceId, ToClient};
use latehome_shared::contest::FlownRace;
use latehome_shared::craft::Craft;
use latehome_shared::fleet::{Entrant, Fleet};
use latehome_shared::flight::{MOST_SHIPS, ShipId, Status};
use latehome_shared::livery::Livery;
use latehome_shared::outcome::Outcome;
use latehome_shared::race::Race;
use latehome_shared::ranking::with_places;
use latehome_shared::replay::{Recording, Replay};
use latehome_shared::time::TICKS_PER_SECOND;
use latehome_shared::time_attack::Run;

use super::change::{BestRuns, Change};
use super::live_race::{COUNTDOWN, Ghost, HURRIED_STEPS, LiveRace, Racers};
use super::outbox::{Event, Outbox, Peer};
use super::progress::{PilotProgress, RaceProgress};
use super::store_queue::ChangeNumber;

/// The ticks of countdown to any attempt but the first, which are just enough to set the client's clock.
const RESTART_COUNTDOWN: u32 = TICKS_PER_SECOND * 4 / 5;
/// For how many ticks a pilot who is home sees their time, before the next attempt.
const AT_HOME: u32 = 2 * TICKS_PER_SECOND;
/// A pilot's ghosts are this many leaders, the pilot just ahead of them, and their own best.
const LEADING_GHOSTS: usize = 3;
/// The table goes out when it changes, and this often in any case, which keeps clients' timers right.
const TABLE_EVERY: u32 = 10 * TICKS_PER_SECOND;

#[derive(Debug)]
pub(super) struct TimeAttack {
    id: RaceId,
    occasion: Occasion,
    /// The race that everyone's best runs make together. It is flown once time is up.
    record: Recording,
    /// Everyone who flies, in the order of their ships in that race.
    pilots: Vec<Contestant>,
    /// Those who only watch, and the attempt that each has been briefed on.
    watchers: BTreeMap<Peer, Option<RaceId>>,
    /// Ticks of real time so far, and until the end. Both count the first countdown.
    ticks: u32,
    last_tick: u32,
    stores_runs: bool,
    forbids_assist: bool,
    /// The names of the pilots who have had steering help in any attempt.
    assisted: BTreeSet<String>,
    /// New best runs, oldest first. Each goes in the table once its change is stored.
    untold: VecDeque<(ChangeNumber, ShipId, Run)>,
    logs: Option<PathBuf>,
    faults: Faults,
}

#[derive(Debug)]
struct Contestant {
    livery: Livery,
    controls: FlownBy,
    attempt: Option<LiveRace>,
    /// For how many ticks the ship has been home in this attempt.
    at_home: u32,
    best: Run,
    /// The best run that others have been told of.
    told: Run,
    late_inputs: u32,
}

#[derive(Debug)]
enum FlownBy {
    Person(Peer),
    Bot(Driver),
    /// A person who isn't here, or a bot that has nothing more to try.
    Nobody,
}

impl Contestant {
    fn new(livery: Livery, controls: FlownBy) -> Self {
        let (best, told) = (Run::none(), Run::none());
        Self { livery, controls, attempt: None, at_home: 0, best, told, late_inputs: 0 }
    }

    fn peer(&self) -> Option<Peer> {
        if let FlownBy::Person(peer) = self.controls { Some(peer) } else { None }
    }

    /// Keeps the attempt as far as it has gone if that is their best, and says whether it was.
    fn note_run(&mut self) -> bool {
        let run = self.attempt.as_ref().map(LiveRace::run).filter(|run| run.beats(&self.best));
        let Some(run) = run else { return false };
        if !matches!(run.outcome, Outcome::Finished { .. }) {
            self.told = run.clone();
        }
        self.best = run;
        true
    }
}

impl TimeAttack {
    pub(super) fn new(
        id: RaceId,
        fleet: Arc<Fleet>,
        racers: Racers,
        occasion: Occasion,
        seconds: u16,
    ) -> Self {
        let record = Recording::new(Race::of(fleet, racers.entrants()));
        let people =
            racers.people.iter().map(|&(_, livery)| Contestant::new(livery, FlownBy::Nobody));
        let bots = racers.bots.into_iter();
        let bots = bots.map(|(_, livery, driver)| Contestant::new(livery, FlownBy::Bot(driver)));
        Self {
            id,
            occasion,
            record,
            pilots: people.chain(bots).collect(),
            watchers: BTreeMap::new(),
            ticks: 0,
            last_tick: COUNTDOWN + u32::from(seconds) * TICKS_PER_SECOND,
            stores_runs: racers.stores_runs,
            forbids_assist: racers.forbids_assist,
            assisted: BTreeSet::new(),
            untold: VecDeque::new(),
            logs: racers.logs,
            faults: Faults::new(),
        }
    }

    pub(super) fn id(&self) -> RaceId {
        self.id
    }

    pub(super) fn race(&self) -> &Race {
        self.record.race()
    }

    /// Each pilot's best run so far, and where their present attempt has got to.
    pub(super) fn progress(&self) -> RaceProgress {
        let pilots = self.ships().zip(&self.pilots).map(|(id, pilot)| {
            let ship = pilot.attempt.as_ref().map(|attempt| &attempt.race().ships()[0]);
            PilotProgress::new(self.name(id), pilot.best.outcome, ship)
        });
        RaceProgress {
            id: self.id,
            seconds: self.ticks.saturating_sub(COUNTDOWN) / TICKS_PER_SECOND,
            seconds_left: Some(
                self.last_tick.saturating_sub(self.ticks.max(COUNTDOWN)) / TICKS_PER_SECOND,
            ),
            pilots: pilots.collect(),
        }
    }

    /// Gives a ship to someone who has come late, unless it is too late.
    pub(super) fn enter(
        &mut self,
        name: String,
        livery: Livery,
        craft: Option<&Craft>,
    ) -> Option<ShipId> {
        let (race, ships) = (self.record.race(), self.pilots.len());
        let is_taken = race.entrants().iter().any(|entrant| entrant.name == name);
        if self.ticks >= self.last_tick || ships == MOST_SHIPS || is_taken {
            return None;
        }
        let crafts = ShipId::all().take(ships).map(|id| race.fleet().craft_of(id)).chain([craft]);
        let (course, looks_only) = (race.course().clone(), race.fleet().lineup().looks_only);
        let fleet = Fleet::of(course, Vec::from_iter(crafts).into_iter(), looks_only, 0);
        let entrants = [race.entrants(), &[Entrant { name, filler: false }]].concat();
        self.record = Recording::new(Race::of(fleet, entrants));
        self.pilots.push(Contestant::new(livery, FlownBy::Nobody));
        ShipId::all().nth(ships)
    }

    pub(super) fn attach(&mut self, peer: Peer, ship: Option<ShipId>, outbox: &mut Outbox) {
        match ship {
            Some(ship) => {
                self.end_attempt(ship, outbox);
                self.pilots[ship.index()].controls = FlownBy::Person(peer);
            }
            None => drop(self.watchers.insert(peer, None)),
        }
        outbox.send(peer, &self.table());
    }

    pub(super) fn detach(&mut self, peer: Peer) {
        if let Some(attempt) = self.attempt_of(peer) {
            attempt.detach(peer);
        }
        self.watchers.remove(&peer);
        if let Some(pilot) = self.pilots.iter_mut().find(|pilot| pilot.peer() == Some(peer)) {
            pilot.controls = FlownBy::Nobody;
        }
    }

    pub(super) fn attempt_of(&mut self, peer: Peer) -> Option<&mut LiveRace> {
        match self.watchers.get(&peer) {
            Some(&watched) => self.attempt(watched?),
            None => {
                self.pilots.iter_mut().find(|pilot| pilot.peer() == Some(peer))?.attempt.as_mut()
            }
        }
    }

    pub(super) fn attempt(&mut self, id: RaceId) -> Option<&mut LiveRace> {
        self.attempts().find(|attempt| attempt.id() == id)
    }

    fn attempts(&mut self) -> impl Iterator<Item = &mut LiveRace> {
        self.pilots.iter_mut().filter_map(|pilot| pilot.attempt.as_mut())
    }

    pub(super) fn late_inputs(&self, ship: ShipId) -> u32 {
        self.pilots[ship.index()].late_inputs
    }

    pub(super) fn note_assist(&mut self, ship: ShipId) {
        if !self.forbids_assist {
            self.assisted.insert(self.name(ship));
        }
    }

    fn ships(&self) -> impl Iterator<Item = ShipId> + use<> {
        ShipId::all().take(self.pilots.len())
    }

    pub(super) fn tick(&mut self, is_expected: impl Fn(ShipId) -> bool, outbox: &mut Outbox) {
        if self.ticks == COUNTDOWN {
            let names = self.race().entrants().iter().map(|entrant| entrant.name.clone());
            outbox.tell(Event::Started(self.race().course().clone(), names.collect()));
        }
        let people = self.ships().filter(|ship| !self.race().entrants()[ship.index()].filler);
        let people = Vec::from_iter(people);
        let has_been_left = !people.is_empty() && !people.into_iter().any(is_expected);
        if self.ticks >= self.last_tick || has_been_left {
            self.last_tick = self.ticks;
            return self.fly_the_best_runs(outbox);
        }
        for ship in self.ships() {
            self.fly(ship, outbox);
        }
        let mut is_table_due = self.ticks.is_multiple_of(TABLE_EVERY);
        while let Some((_, ship, run)) =
            self.untold.pop_front_if(|(number, ..)| outbox.changes.has_stored(*number))
        {
            (self.pilots[ship.index()].told, is_table_due) = (run, true);
        }
        self.find_attempts_to_watch(outbox);
        if is_table_due {
            let pilots = self.pilots.iter().filter_map(Contestant::peer);
            outbox.broadcast(pilots.chain(self.watchers.keys().copied()), &self.table());
        }
        self.ticks += 1;
    }

    /// Flies one tick of a pilot's attempt, and begins or ends the attempt if that is due.
    fn fly(&mut self, ship: ShipId, outbox: &mut Outbox) {
        if self.pilots[ship.index()].attempt.is_none() {
            self.begin_attempt(ship, outbox);
        }
        let pilot = &mut self.pilots[ship.index()];
        let Some(attempt) = &mut pilot.attempt else { return };
        attempt.tick(|_| true, outbox);
        let (race, own) = (attempt.race(), attempt.race().ships()[0]);
        let is_home = matches!(own.status, Status::Home(_));
        pilot.at_home += u32::from(is_home);
        let is_over = if is_home {
            pilot.at_home >= AT_HOME
        } else {
            own.is_done(race.course()) || race.is_over()
        };
        let is_best = pilot.at_home == 1 && pilot.note_run();
        if is_over || matches!(pilot.controls, FlownBy::Nobody) {
            self.end_attempt(ship, outbox);
        }
        if is_best {
            self.keep_best_time(ship, outbox);
        }
    }

    /// A time attack may last hours, so a person's new best time doesn't wait for its end to be stored.
    fn keep_best_time(&mut self, ship: ShipId, outbox: &mut Outbox) {
        if self.stores_runs && !self.race().entrants()[ship.index()].filler {
            let (runs, liveries) =
                self.pilots.iter().map(|pilot| (pilot.best.clone(), pilot.livery)).unzip();
            let assisted = self.assisted.clone();
            let best = BestRuns { start: self.race().clone(), runs, liveries, assisted };
            outbox.changes.push(Change::BestRuns(self.id, Arc::new(best)));
        }
        let run = self.pilots[ship.index()].best.clone();
        self.untold.push_back((outbox.changes.latest(), ship, run));
    }

    fn begin_attempt(&mut self, ship: ShipId, outbox: &mut Outbox) {
        let (pilot, name) = (&self.pilots[ship.index()], self.name(ship));
        let mut racers = Racers { forbids_assist: self.forbids_assist, ..Racers::default() };
        match &pilot.controls {
            FlownBy::Person(_) => racers.people.push((name, pilot.livery)),
            FlownBy::Bot(driver) => racers.bots.push((name, pilot.livery, driver.clone())),
            FlownBy::Nobody => return,
        }
        racers.logs = self.logs.as_deref().map(|path| latehome_bots::log_beside(path, ship));
        let rivals = self.ghosts_for(ship);
        racers.ghosts = Vec::from_iter(rivals.iter().map(|&rival| Ghost {
            name: self.name(rival) + if rival == ship { " (best)" } else { "" },
            livery: self.pilots[rival.index()].livery,
            run: self.pilots[rival.index()].told.clone(),
        }));
        let fleet = self.race().fleet().with_only(&[&[ship], &rivals[..]].concat());
        let countdown = COUNTDOWN.saturating_sub(self.ticks).max(RESTART_COUNTDOWN);
        let mut attempt = LiveRace::unannounced(fleet, racers, self.occasion, countdown, outbox);
        if let Some(peer) = pilot.peer() {
            attempt.attach(peer, Some(ShipId(0)), outbox);
        }
        let pilot = &mut self.pilots[ship.index()];
        (pilot.attempt, pilot.at_home) = (Some(attempt), 0);
    }

    fn end_attempt(&mut self, ship: ShipId, outbox: &mut Outbox) {
        let pilot = &mut self.pilots[ship.index()];
        pilot.note_run();
        let Some(attempt) = pilot.attempt.take() else { return };
        pilot.late_inputs += attempt.late_inputs(ShipId(0));
        let faults = attempt.finish(outbox).faults;
        // A built-in pilot would only fly the same run again.
        match pilot.controls {
            FlownBy::Bot(Driver::Command(_)) if faults.is_empty() => {}
            FlownBy::Bot(_) => pilot.controls = FlownBy::Nobody,
            FlownBy::Person(_) | FlownBy::Nobody => {}
        }
        self.faults.extend(faults);
    }

    fn name(&self, ship: ShipId) -> String {
        self.race().entrants()[ship.index()].name.clone()
    }

    /// Everyone, best first, with their places.
    fn ranked(&self) -> Vec<(u32, ShipId)> {
        with_places(Vec::from_iter(self.ships()), |ship| {
            self.pilots[ship.index()].told.outcome.rank()
        })
    }

    fn best_time(&self, ship: ShipId) -> Option<latehome_shared::time::Millis> {
        match self.pilots[ship.index()].told.outcome {
            Outcome::Finished { earth, .. } => Some(earth),
            _ => None,
        }
    }

    fn ghosts_for(&self, ship: ShipId) -> Vec<ShipId> {
        let ranked = self.ranked().into_iter().map(|(_, ship)| ship);
        let timed = Vec::from_iter(ranked.filter(|&ship| self.best_time(ship).is_some()));
        let own = timed.iter().position(|&each| each == ship).unwrap_or(timed.len());
        let is_shown = |index: usize| index < LEADING_GHOSTS || index == own || index + 1 == own;
        timed
            .into_iter()
            .enumerate()
            .filter(|&(index, _)| is_shown(index))
            .map(|(_, id)| id)
            .collect()
    }

    fn table(&self) -> ToClient {
        let rows = self.ranked().into_iter().map(|(place, ship)| BestTime {
            place,
            name: self.name(ship),
            livery: self.pilots[ship.index()].livery,
            time: self.best_time(ship),
        });
        ToClient::BestTimes(BestTimes {
            ticks_left: self.last_tick - self.ticks,
            rows: rows.collect(),
        })
    }

    /// A watcher whose attempt has ended is given the one that began last, so as to see it whole.
    fn find_attempts_to_watch(&mut self, outbox: &mut Outbox) {
        let mut watchers = std::mem::take(&mut self.watchers);
        for (&peer, watched) in &mut watchers {
            if watched.and_then(|id| self.attempt(id)).is_none()
                && let Some(attempt) = self.attempts().min_by_key(|attempt| attempt.race().tick())
            {
                attempt.attach(peer, None, outbox);
                *watched = Some(attempt.id());
            }
        }
        self.watchers = watchers;
    }

    pub(super) fn send_snapshots(&mut self, outbox: &mut Outbox) {
        self.attempts().for_each(|attempt| attempt.send_snapshots(outbox));
    }

    /// Flies part of the race of the best runs. The work is spread over ticks, so that no other race is late.
    fn fly_the_best_runs(&mut self, outbox: &mut Outbox) {
        self.ships().for_each(|ship| self.end_attempt(ship, outbox));
        for _ in 0..HURRIED_STEPS.div_ceil(self.pilots.len()) {
            if !self.race().is_over() {
                let tick = self.race().tick();
                let inputs = Vec::from_iter(self.pilots.iter().map(|pilot| pilot.best.input(tick)));
                self.record.step(&inputs);
            }
        }
    }

    pub(super) fn finish(mut self, outbox: &mut Outbox) -> FlownRace {
        self.ships().for_each(|ship| self.end_attempt(ship, outbox));
        let liveries = self.pilots.iter().map(|pilot| pilot.livery).collect();
        let replay = Replay { liveries, ..self.record.finish() };
        FlownRace { assisted: self.assisted, ..FlownRace::new(replay, self.faults) }
    }
}
