//! One live race: its countdown and its ticks. [`audience`] shows it to clients, and [`bots`] keeps
//! the server's own bots flying in it.

mod absentees;
mod audience;
mod bots;
mod input_buffer;
mod snapshot;
mod stragglers;
mod structure_feed;

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::mem::discriminant;
use std::path::PathBuf;
use std::sync::Arc;

use absentees::Absentees;
use audience::Audience;
use bots::Bots;
use bytes::Bytes;
use input_buffer::InputBuffer;
use latehome_bots::Driver;
use latehome_formats::report::Faults;
use latehome_net::wire::{Arrival, Briefing, Inputs, Occasion, RaceId, ToClient};
use latehome_shared::codec;
use latehome_shared::contest::FlownRace;
use latehome_shared::fleet::{Entrant, Fleet};
use latehome_shared::flight::{Input, Rescue, ShipId, Status};
use latehome_shared::livery::Livery;
use latehome_shared::names;
use latehome_shared::outcome::Outcome;
use latehome_shared::race::Race;
use latehome_shared::replay::{Recording, Replay};
use latehome_shared::time::{TICKS_PER_SECOND, Tick};
use latehome_shared::time_attack::Run;
use stragglers::Stragglers;

use super::bot_orders::BotReport;
use super::outbox::{Event, LinkReport, Outbox, Output, Peer};

pub(super) const COUNTDOWN: u32 = 3 * TICKS_PER_SECOND;

/// The most characters that are kept of why a bot was retired.
const LONGEST_FAULT: usize = 300;

/// Once no person has been flying for this many ticks, the rest of the race is flown at speed.
const HURRY_AFTER: u32 = 2 * TICKS_PER_SECOND;
/// The most steps of a ship that one hurried tick takes, which is about a millisecond's work.
pub(super) const HURRIED_STEPS: usize = 2000;

#[derive(Debug)]
pub(super) struct LiveRace {
    id: RaceId,
    occasion: Occasion,
    liveries: Vec<Livery>,
    recording: Recording,
    /// Ticks until the start.
    countdown: u32,
    /// Whether the race's start is news to whoever runs the server.
    is_announced: bool,
    buffers: Vec<InputBuffer>,
    /// The input that each ship last took.
    inputs: Vec<Input>,
    audience: Audience,
    absentees: Absentees,
    stragglers: Stragglers,
    forbids_assist: bool,
    /// The names of the pilots who have had steering help.
    assisted: BTreeSet<String>,
    /// Terrain or a crowd can make the briefing large, so it is encoded once.
    briefing: OnceCell<Bytes>,
    bots: Bots,
    /// The runs that the last few ships fly again.
    ghosts: Vec<Run>,
    faults: Faults,
    /// Ticks since anyone but a filler was flying.
    unattended: u32,
}

/// Who is in a race, and how each looks. People have the first ships, then bots, and then ghosts.
#[derive(Default)]
pub(super) struct Racers {
    pub(super) people: Vec<(String, Livery)>,
    pub(super) bots: Vec<(String, Livery, Driver)>,
    pub(super) ghosts: Vec<Ghost>,
    /// Fillers only make up the numbers: nobody waits for them, and when one reaches Earth the
    /// others' time doesn't start to run out.
    pub(super) bots_are_fillers: bool,
    /// Whether a time attack has each person's best run stored as soon as it is flown.
    pub(super) stores_runs: bool,
    /// The ships of the people who aren't to be kept waiting for stragglers.
    pub(super) impatient: Vec<ShipId>,
    pub(super) forbids_assist: bool,
    /// The path beside which programs' standard error is kept.
    pub(super) logs: Option<PathBuf>,
}

/// An earlier run, flown again beside an attempt.
pub(super) struct Ghost {
    pub(super) name: String,
    pub(super) livery: Livery,
    pub(super) run: Run,
}

impl Racers {
    pub(super) fn entrants(&self) -> Vec<Entrant> {
        let people = self.people.iter().map(|(name, _)| (name, false));
        let bots = self.bots.iter().map(|(name, ..)| (name, self.bots_are_fillers));
        let all = people.chain(bots).chain(self.ghosts.iter().map(|ghost| (&ghost.name, true)));
        all.map(|(name, filler)| Entrant { name: name.clone(), filler }).collect()
    }

    fn liveries(&self) -> Vec<Livery> {
        let people = self.people.iter().map(|&(_, livery)| livery);
        let bots = self.bots.iter().map(|&(_, livery, _)| livery);
        people.chain(bots).chain(self.ghosts.iter().map(|ghost| ghost.livery)).collect()
    }
}

impl LiveRace {
    pub(super) fn new(
        id: RaceId,
        fleet: Arc<Fleet>,
        racers: Racers,
        occasion: Occasion,
        outbox: &mut Outbox,
    ) -> Self {
        let (race, liveries) = (Race::of(fleet, racers.entrants()), racers.liveries());
        let (ships, Racers { people, bots, ghosts, logs, impatient, forbids_assist, .. }) =
            (liveries.len(), racers);
        let drivers = bots.into_iter().map(|(.., driver)| driver);
        let drivers = ShipId::all().skip(people.len()).zip(drivers).collect();
        Self {
            id,
            occasion,
            liveries,
            countdown: COUNTDOWN,
            is_announced: true,
            ghosts: ghosts.into_iter().map(|ghost| ghost.run).collect(),
            buffers: std::iter::repeat_with(InputBuffer::default).take(ships).collect(),
            inputs: vec![Input::COAST; ships],
            audience: Audience::new(id, ships),
            absentees: Absentees::among(people.len()),
            stragglers: Stragglers::awaited_by(impatient),
            forbids_assist,
            assisted: BTreeSet::new(),
            briefing: OnceCell::new(),
            bots: Bots::start(id, &race, drivers, logs.as_ref(), outbox),
            faults: Faults::new(),
            unattended: 0,
            recording: Recording::new(race),
        }
    }

    /// Starts a warm-up or an attempt, which is a race that has no results of its own.
    pub(super) fn unannounced(
        fleet: Arc<Fleet>,
        racers: Racers,
        occasion: Occasion,
        countdown: u32,
        outbox: &mut Outbox,
    ) -> Self {
        let id = outbox.unannounced_id();
        Self { countdown, is_announced: false, ..Self::new(id, fleet, racers, occasion, outbox) }
    }

    /// The flight of the race's first ship so far.
    pub(super) fn run(&self) -> Run {
        Run::of(&self.recording.clone().finish())
    }

    pub(super) fn id(&self) -> RaceId {
        self.id
    }

    pub(super) fn race(&self) -> &Race {
        self.recording.race()
    }

    /// The tick that is flown next, or less than 0 in the countdown.
    fn clock(&self) -> i32 {
        self.race().tick().0 as i32 - self.countdown as i32
    }

    /// Whether snapshots are going out, which show clients that the server is alive.
    pub(super) fn is_in_real_time(&self) -> bool {
        self.unattended <= HURRY_AFTER
    }

    /// How many of a ship's changes of input have come after their tick.
    pub(super) fn late_inputs(&self, ship: ShipId) -> u32 {
        self.buffers[ship.index()].late()
    }

    /// Briefs `peer`, and sends it snapshots from now on. With a `ship`, it takes the controls.
    pub(super) fn attach(&mut self, peer: Peer, ship: Option<ShipId>, outbox: &mut Outbox) {
        if let Some(ship) = ship {
            outbox.send(peer, &ToClient::YourShip(ship));
        }
        outbox.push(Output::Message(
            peer,
            self.briefing.get_or_init(|| self.encode_briefing()).clone(),
        ));
        let race = self.recording.race();
        let ships = ShipId::all().take(race.ships().len());
        let home = Vec::from_iter(ships.filter_map(|ship| arrival(race, ship)));
        if !home.is_empty() {
            outbox.send(peer, &ToClient::Arrived(home, self.stragglers.cutoff(race)));
        }
        if let Some(arena) = race.arena() {
            outbox.send(peer, &ToClient::Tally(arena.tally.clone()));
        }
        if let Some(ship) = ship {
            self.buffers[ship.index()].hand_over(race.tick());
        }
        self.audience.add(peer, ship, race);
    }

    fn encode_briefing(&self) -> Bytes {
        let race = self.race();
        let briefing = Briefing {
            race: self.id,
            map: race.course().map().clone(),
            mode: race.course().mode(),
            entrants: race.entrants().to_vec(),
            lineup: race.fleet().lineup().clone(),
            liveries: self.liveries.clone(),
            occasion: self.occasion,
            forbids_assist: self.forbids_assist,
        };
        codec::encode(&ToClient::Race(Box::new(briefing))).into()
    }

    pub(super) fn detach(&mut self, peer: Peer) {
        self.audience.remove(peer);
    }

    /// Takes a datagram that came `early` ticks before the next tick is due.
    pub(super) fn handle_inputs(&mut self, peer: Peer, inputs: &Inputs, early: f64) {
        let (clock, now) = (f64::from(self.clock()) - early, self.race().tick());
        let Some(viewer) = self.audience.viewer(peer).filter(|_| inputs.race == self.id) else {
            return;
        };
        viewer.note_arrival(inputs.serial, clock);
        if let Some(ship) = viewer.ship {
            let changes = inputs.changes.iter().filter_map(|&(back, input)| {
                Some((Tick(inputs.until.0.checked_sub(back)?), input))
            });
            self.buffers[ship.index()].receive(now, inputs.until, changes);
        }
    }

    /// Counts what has really been sent to `peer` against its budget.
    pub(super) fn handle_link_report(&mut self, peer: Peer, report: LinkReport) {
        if let Some(viewer) = self.audience.viewer(peer) {
            viewer.charge(report.bytes_sent, report.span);
        }
    }

    /// Takes some bots' inputs, or passes on why the server couldn't fly them. They then coast.
    pub(super) fn handle_bot_report(&mut self, report: BotReport) -> Result<(), String> {
        let now = self.race().tick();
        for (ship, why) in self.bots.handle_report(report, &mut self.buffers, now)? {
            self.note_fault(ship, &why);
        }
        Ok(())
    }

    /// A client says that the program flying its ship has been retired.
    pub(super) fn handle_retirement(&mut self, peer: Peer, why: &str) {
        if let Some(ship) = self.audience.viewer(peer).and_then(|viewer| viewer.ship) {
            self.note_fault(ship, why);
        }
    }

    /// The pilot of `ship` has steering help on. That counts if it is allowed, and they are still out.
    pub(super) fn note_assist(&mut self, ship: ShipId) {
        let race = self.recording.race();
        if !self.forbids_assist && !race.ships()[ship.index()].is_done(race.course()) {
            self.assisted.insert(race.entrants()[ship.index()].name.clone());
        }
    }

    fn note_fault(&mut self, ship: ShipId, why: &str) {
        let name = self.race().entrants()[ship.index()].name.clone();
        self.faults
            .entry(name)
            .or_insert_with(|| names::printable(why).chars().take(LONGEST_FAULT).collect());
    }

    /// One tick of real time. `is_expected` says whether a ship's pilot is here or may yet be back.
    pub(super) fn tick(&mut self, is_expected: impl Fn(ShipId) -> bool, outbox: &mut Outbox) {
        self.unattended = if self.is_attended(&is_expected) { 0 } else { self.unattended + 1 };
        let is_hurried = self.countdown == 0 && !self.is_in_real_time();
        if self.countdown > 0 {
            self.countdown -= 1;
        } else if is_hurried {
            self.hurry(&is_expected, outbox);
        } else {
            self.step(&is_expected, outbox);
        }
        let race = self.recording.race();
        self.bots.top_up(race, &self.buffers, is_hurried, &self.inputs, outbox);
        // The results say how a race ended, so the stragglers aren't shown as having given up.
        if !is_hurried && !self.stragglers.is_time_up(race) {
            self.send_snapshots(outbox);
        }
    }

    /// Whether someone is still flying who is worth waiting for. A race of fillers alone is there
    /// to be watched.
    fn is_attended(&self, is_expected: impl Fn(ShipId) -> bool) -> bool {
        let race = self.race();
        let mut pilots = race.racers().filter(|(.., entrant)| !entrant.filler).peekable();
        pilots.peek().is_none()
            || pilots.any(|(id, ship, _)| !ship.is_done(race.course()) && is_expected(id))
    }

    /// Flies as far as the fillers have decided, so that nobody sits waiting for bots.
    fn hurry(&mut self, is_expected: impl Fn(ShipId) -> bool, outbox: &mut Outbox) {
        for _ in 0..HURRIED_STEPS.div_ceil(self.buffers.len()) {
            if self.race().is_over() || !self.bots.have_decided(&self.buffers, self.race().tick()) {
                break;
            }
            self.step(&is_expected, outbox);
        }
    }

    fn step(&mut self, is_expected: impl Fn(ShipId) -> bool, outbox: &mut Outbox) {
        let race = self.recording.race();
        let tick = race.tick();
        if tick == Tick(0) && self.is_announced {
            let names = race.entrants().iter().map(|entrant| entrant.name.clone());
            outbox.tell(Event::Started(race.course().clone(), names.collect()));
        }
        let before = Vec::from_iter(race.ships().iter().map(|ship| discriminant(&ship.status)));
        let steered = self.buffers.len() - self.ghosts.len();
        let inputs = self.buffers[..steered].iter_mut().map(|buffer| buffer.take(tick));
        let inputs = inputs.chain(self.ghosts.iter().map(|run| run.input(tick)));
        for ((id, input), last) in ShipId::all().zip(inputs).zip(&mut self.inputs) {
            let input = if race.fleet().is_ghost(id) { input.with_trigger(None) } else { input };
            if input != std::mem::replace(last, input).held() {
                self.audience.note_change(id, tick + 1);
            }
        }
        for (id, rescue) in self.absentees.rescues(race, self.audience.ships(), is_expected) {
            self.inputs[id.index()] = Input::asking(rescue);
            self.audience.note_change(id, tick + 1);
        }
        if self.stragglers.is_time_up(race) {
            self.inputs.fill(Input::asking(Rescue::GiveUp));
        }
        self.recording.step(&self.inputs);

        let (race, mut arrivals) = (self.recording.race(), Vec::new());
        for id in race.jolted().iter().copied().chain(race.barrage().slugs_fired_by(race.tick())) {
            self.audience.note_change(id, race.tick());
        }
        for ((id, ship), before) in ShipId::all().zip(race.ships()).zip(before) {
            if discriminant(&ship.status) != before {
                self.audience.note_change(id, race.tick());
                arrivals.extend(arrival(race, id));
            }
        }
        if !arrivals.is_empty() {
            arrivals.iter().for_each(|home| self.stragglers.note_arrival(home.ship, race));
            let cutoff = self.stragglers.cutoff(race);
            outbox.broadcast(self.audience.peers(), &ToClient::Arrived(arrivals, cutoff));
        }
        if let Some(arena) = race.arena().filter(|arena| !arena.events.is_empty()) {
            outbox.broadcast(self.audience.peers(), &ToClient::Happened(arena.events.clone()));
        }
    }

    /// Shows the race as it stands. A paused race does this in place of a tick.
    pub(super) fn send_snapshots(&mut self, outbox: &mut Outbox) {
        let (clock, race) = (self.clock(), self.recording.race());
        self.audience.send_snapshots(clock, race, &self.inputs, &self.buffers, outbox);
    }

    pub(super) fn finish(self, outbox: &mut Outbox) -> FlownRace {
        self.bots.finish(self.recording.race(), outbox);
        let replay = Replay { liveries: self.liveries, ..self.recording.finish() };
        FlownRace { assisted: self.assisted, ..FlownRace::new(replay, self.faults) }
    }
}

/// The times of ship `id`, if it is home.
fn arrival(race: &Race, id: ShipId) -> Option<Arrival> {
    let ship = &race.ships()[id.index()];
    matches!(ship.status, Status::Home(_))
        .then(|| Arrival { ship: id, outcome: Outcome::of(ship, race.course()) })
}
