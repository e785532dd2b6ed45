//! One live race: its countdown, its ticks, and the clients who fly in it or watch.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::mem::discriminant;
use std::path::PathBuf;
use std::sync::Arc;

use bytes::Bytes;
use latehome_bots::Driver;
use latehome_net::wire::{
    Arrival, Briefing, Down, Inputs, Occasion, Own, RaceId, Snapshot, ToClient,
};
use latehome_shared::codec;
use latehome_shared::flight::{Input, Ship, Status};
use latehome_shared::livery::Livery;
use latehome_shared::map::Course;
use latehome_shared::race::{Barrage, Entrant, Fleet, Outcome, Race, ShipId};
use latehome_shared::replay::{Recording, Replay};
use latehome_shared::sighting::Sighting;
use latehome_shared::time::{TICKS_PER_SECOND, Tick};

use super::bot_runner::{Order, Report, Squad, Task};
use super::input_buffer::InputBuffer;
use super::outbox::{Event, Outbox, Output, Peer};
use super::snapshot::{Subject, Viewer};

const COUNTDOWN: i32 = 3 * TICKS_PER_SECOND as i32;

/// Ticks between a pilot's snapshots. Watchers get them as often up to this many, and then share
/// that much traffic, down to five snapshots a second.
const SNAPSHOT_EVERY: u64 = 2;
const WATCHERS_AT_FULL_RATE: u64 = 8;
const SLOWEST_SNAPSHOTS: u64 = 10;

/// How many ticks ahead the bots decide, live and in a hurry.
const BOTS_LEAD: u32 = TICKS_PER_SECOND;
/// In a fight, what they are told of their rivals is soon out of date.
const FIGHTING_LEAD: u32 = TICKS_PER_SECOND / 2;
const HURRIED_LEAD: u32 = 10 * TICKS_PER_SECOND;

/// Once no person has been flying for this many ticks, the rest of the race is flown at speed.
const HURRY_AFTER: u32 = 2 * TICKS_PER_SECOND;
/// The most steps of a ship that one hurried tick takes, which is about a millisecond's work.
const HURRIED_STEPS: usize = 2000;

#[derive(Debug)]
pub(super) struct LiveRace {
    id: RaceId,
    occasion: Occasion,
    liveries: Vec<Livery>,
    recording: Recording,
    /// Ticks until the start.
    countdown: i32,
    inboxes: Vec<InputBuffer>,
    /// For each ship, the input that it last took and the tick after its last surprise.
    inputs: Vec<Input>,
    changed: Vec<Tick>,
    viewers: BTreeMap<Peer, Viewer>,
    /// It is the same for all of them, and terrain can make it large.
    watchers_briefing: OnceCell<Bytes>,
    /// The ships of each squad of bots, and whether it has an order to answer.
    squads: Vec<(Vec<ShipId>, bool)>,
    /// Ticks of real time so far.
    beat: u64,
    /// Ticks since any but fillers were flying.
    unattended: u32,
}

/// Who is in a race, and how each looks.
pub(super) struct Field {
    pub(super) people: Vec<(String, Livery)>,
    pub(super) bots: Vec<(String, Livery, Driver)>,
    /// Fillers don't start the cutoff, and aren't waited for.
    pub(super) bots_are_fillers: bool,
    /// The path beside which programs' standard error is kept.
    pub(super) logs: Option<PathBuf>,
}

impl LiveRace {
    pub(super) fn new(
        id: RaceId,
        fleet: Arc<Fleet>,
        field: Field,
        nightmare: bool,
        outbox: &mut Outbox,
    ) -> Self {
        let Field { people, bots, bots_are_fillers, logs } = field;
        let drivers = ShipId::all().skip(people.len()).zip(bots.iter().map(|bot| bot.2.clone()));
        let (built_in, programs): (Vec<_>, _) =
            drivers.partition(|bot| matches!(bot.1, Driver::BuiltIn(_)));
        let people =
            people.into_iter().map(|(name, livery)| (Entrant { name, filler: false }, livery));
        let bots = bots
            .into_iter()
            .map(|(name, livery, _)| (Entrant { name, filler: bots_are_fillers }, livery));
        let (entrants, liveries): (Vec<_>, _) = people.chain(bots).unzip();
        let occasion = if nightmare { Occasion::Nightmare } else { Occasion::Race };
        let mut heat = Self::of(id, Race::of(fleet, entrants), liveries, occasion);
        let squads = [built_in].into_iter().chain(programs.into_iter().map(|bot| vec![bot]));
        for (number, bots) in squads.filter(|bots| !bots.is_empty()).enumerate() {
            heat.squads.push((bots.iter().map(|bot| bot.0).collect(), false));
            let board =
                Task::Board { race: Box::new(heat.race().clone()), bots, logs: logs.clone() };
            heat.order(number, board, outbox);
        }
        heat
    }

    /// Nameless ships that start at once.
    pub(super) fn warm_up(id: RaceId, course: Arc<Course>, ships: usize) -> Self {
        let race = Race::new(course, vec![Entrant { name: String::new(), filler: false }; ships]);
        Self {
            countdown: 0,
            ..Self::of(id, race, Livery::all().take(ships).collect(), Occasion::WarmUp)
        }
    }

    fn of(id: RaceId, race: Race, liveries: Vec<Livery>, occasion: Occasion) -> Self {
        let ships = race.ships().len();
        Self {
            id,
            occasion,
            liveries,
            countdown: COUNTDOWN,
            inboxes: std::iter::repeat_with(InputBuffer::default).take(ships).collect(),
            inputs: vec![Input::COAST; ships],
            changed: vec![Tick(0); ships],
            viewers: BTreeMap::new(),
            watchers_briefing: OnceCell::new(),
            squads: Vec::new(),
            beat: 0,
            unattended: 0,
            recording: Recording::new(race),
        }
    }

    pub(super) fn id(&self) -> RaceId {
        self.id
    }

    pub(super) fn race(&self) -> &Race {
        self.recording.race()
    }

    /// The tick that is flown next, or less than 0 in the countdown.
    fn clock(&self) -> i32 {
        self.race().tick().0 as i32 - self.countdown
    }

    /// Briefs `peer`, and sends it snapshots from now on. With a `ship`, it takes the controls.
    pub(super) fn attach(&mut self, peer: Peer, ship: Option<ShipId>, outbox: &mut Outbox) {
        let race = self.recording.race();
        let briefing = || {
            let briefing = Briefing {
                heat: self.id,
                map: race.course().map().clone(),
                entrants: race.entrants().to_vec(),
                lineup: race.fleet().lineup().clone(),
                liveries: self.liveries.clone(),
                you: ship,
                occasion: self.occasion,
            };
            Bytes::from(codec::encode(&ToClient::Race(Box::new(briefing))))
        };
        let briefing = if ship.is_some() {
            briefing()
        } else {
            self.watchers_briefing.get_or_init(briefing).clone()
        };
        outbox.push(Output::Message(peer, briefing));
        let home: Vec<_> =
            ShipId::all().zip(race.ships()).filter_map(|each| self.arrival(each)).collect();
        if !home.is_empty() {
            outbox.send(peer, &ToClient::Arrived(home, race.cutoff()));
        }
        if let Some(ship) = ship {
            self.inboxes[ship.index()].hand_over(race.tick());
        }
        self.viewers.insert(peer, Viewer::new(ship, race.ships().len()));
    }

    pub(super) fn detach(&mut self, peer: Peer) {
        self.viewers.remove(&peer);
    }

    /// Takes a datagram that came `early` ticks before the next tick is due.
    pub(super) fn handle_inputs(&mut self, peer: Peer, inputs: &Inputs, early: f64) {
        let (clock, now) = (f64::from(self.clock()) - early, self.race().tick());
        let Some(viewer) = self.viewers.get_mut(&peer).filter(|_| inputs.heat == self.id) else {
            return;
        };
        viewer.hear(inputs.serial, clock);
        if let Some(ship) = viewer.ship {
            let changes = inputs.changes.iter().filter_map(|&(back, input)| {
                Some((Tick(inputs.until.0.checked_sub(back)?), input))
            });
            self.inboxes[ship.index()].receive(now, inputs.until, changes);
        }
    }

    pub(super) fn handle_report(&mut self, report: Report) {
        let now = self.race().tick();
        let (ships, is_busy) = &mut self.squads[report.squad.number];
        for (ship, changes) in ships.iter().zip(report.changes) {
            self.inboxes[ship.index()].receive(now, report.until, changes);
        }
        *is_busy = false;
    }

    /// How many of a ship's changes of input have come after their tick.
    pub(super) fn late_inputs(&self, ship: ShipId) -> u32 {
        self.inboxes[ship.index()].late()
    }

    /// One tick of real time. `is_expected` says whether a ship's pilot is here or may yet be back.
    pub(super) fn tick(&mut self, is_expected: impl Fn(ShipId) -> bool, outbox: &mut Outbox) {
        let race = self.recording.race();
        let field = ShipId::all().zip(race.ships()).zip(race.entrants());
        let mut pilots = field.filter(|(_, entrant)| !entrant.filler).map(|each| each.0).peekable();
        let attended = pilots.peek().is_none()
            || pilots.any(|(id, ship)| !ship.is_done(race.course()) && is_expected(id));
        self.unattended = if attended { 0 } else { self.unattended + 1 };
        if self.countdown > 0 {
            self.countdown -= 1;
        } else if self.unattended > HURRY_AFTER {
            return self.hurry(outbox);
        } else {
            self.step(outbox);
        }
        self.order_bots(
            if self.race().course().is_fight() { FIGHTING_LEAD } else { BOTS_LEAD },
            outbox,
        );
        self.send_snapshots(outbox);
    }

    /// Flies as far as the fillers have decided, so that nobody sits waiting for bots.
    fn hurry(&mut self, outbox: &mut Outbox) {
        for _ in 0..HURRIED_STEPS.div_ceil(self.inboxes.len()) {
            if self.race().is_over() || self.squads.iter().any(|squad| self.decided(&squad.0) == 0)
            {
                break;
            }
            self.step(outbox);
        }
        self.order_bots(
            if self.race().course().is_fight() { FIGHTING_LEAD } else { HURRIED_LEAD },
            outbox,
        );
    }

    fn step(&mut self, outbox: &mut Outbox) {
        let race = self.recording.race();
        let tick = race.tick();
        if tick == Tick(0) && self.occasion != Occasion::WarmUp {
            let names = race.entrants().iter().map(|entrant| entrant.name.clone());
            outbox.tell(Event::Started(race.course().clone(), names.collect()));
        }
        let before: Vec<_> = race.ships().iter().map(|ship| discriminant(&ship.status)).collect();
        for ((inbox, last), changed) in
            self.inboxes.iter_mut().zip(&mut self.inputs).zip(&mut self.changed)
        {
            let input = inbox.take(tick);
            if input != std::mem::replace(last, input).held() {
                *changed = tick + 1;
            }
        }
        self.recording.step(&self.inputs);

        let race = self.recording.race();
        // The physics can't foretell what one ship does to another.
        race.jolted().iter().for_each(|ship| self.changed[ship.index()] = race.tick());
        let Barrage { shots, strikes } = race.barrage();
        let fired = &shots[shots.partition_point(|shot| shot.born < race.tick())..];
        if self.is_live() && !(fired.is_empty() && strikes.is_empty()) {
            outbox.broadcast(
                self.viewers.keys().copied(),
                &ToClient::Shots(fired.to_vec(), strikes.clone()),
            );
        }
        let mut arrivals = Vec::new();
        for ((id, ship), before) in ShipId::all().zip(race.ships()).zip(before) {
            if discriminant(&ship.status) != before {
                self.changed[id.index()] = race.tick();
                arrivals.extend(self.arrival((id, ship)));
            }
        }
        if !arrivals.is_empty() {
            outbox.broadcast(
                self.viewers.keys().copied(),
                &ToClient::Arrived(arrivals, race.cutoff()),
            );
        }
    }

    fn arrival(&self, (id, ship): (ShipId, &Ship)) -> Option<Arrival> {
        matches!(ship.status, Status::Home(_))
            .then(|| Arrival { ship: id, outcome: Outcome::of(ship, self.race().course()) })
    }

    /// For how many more ticks a squad's inputs are in hand.
    fn decided(&self, squad: &[ShipId]) -> u32 {
        self.inboxes[squad[0].index()].known_until().since(self.race().tick())
    }

    fn order(&self, number: usize, task: Task, outbox: &mut Outbox) {
        outbox.push(Output::Crew(Order(Squad { heat: self.id, number }, task)));
    }

    fn order_bots(&mut self, lead: u32, outbox: &mut Outbox) {
        for number in 0..self.squads.len() {
            let ((ships, is_busy), race) = (&self.squads[number], self.race());
            if !is_busy && self.decided(ships) <= lead * 3 / 4 {
                let own = ships.iter().map(|ship| race.ships()[ship.index()]).collect();
                let (tick, seen) = (race.tick(), self.sightings().collect());
                self.order(number, Task::Fly { tick, own, seen, until: tick + lead }, outbox);
                self.squads[number].1 = true;
            }
        }
    }

    fn sightings(&self) -> impl Iterator<Item = Sighting> {
        let ships = ShipId::all().zip(self.race().ships()).zip(&self.inputs);
        ships.map(|((id, ship), &input)| {
            Sighting::of(id, ship, input, self.race().fleet().course_of(id))
        })
    }

    /// Shows the race as it stands. A paused race does this in place of a tick.
    pub(super) fn send_snapshots(&mut self, outbox: &mut Outbox) {
        self.beat += 1;
        let (clock, race) = (self.clock(), self.recording.race());
        let subject = |sighting: Sighting| {
            let index = sighting.id.index();
            let (changed, done) = (self.changed[index], race.ships()[index].is_done(race.course()));
            Subject { sighting, bytes: codec::encoded_len(&sighting), changed, done }
        };
        let subjects: Vec<_> = self.sightings().map(subject).collect();
        let watchers = self.viewers.values().filter(|viewer| viewer.ship.is_none()).count() as u64;
        let watchers_every =
            (SNAPSHOT_EVERY * watchers.div_ceil(WATCHERS_AT_FULL_RATE)).min(SLOWEST_SNAPSHOTS);

        for (&peer, viewer) in &mut self.viewers {
            let every = if viewer.ship.is_some() { SNAPSHOT_EVERY } else { watchers_every };
            // Peers take turns, which spreads the work evenly over the ticks.
            if !(peer.0 + self.beat).is_multiple_of(every) {
                continue;
            }
            let own = viewer.ship.map(|id| {
                let inbox = &self.inboxes[id.index()];
                let (acknowledged, late) = (inbox.known_until(), inbox.late() as u8);
                Own { ship: race.ships()[id.index()], acknowledged, late }
            });
            let echo = viewer.take_echo(clock);
            let mut snapshot = Snapshot { heat: self.id, clock, echo, own, rivals: Vec::new() };
            viewer.choose_rivals(&mut snapshot, race.ships(), &subjects);
            outbox.datagram(peer, &Down::Snapshot(snapshot));
        }
    }

    /// Whether snapshots are going out, which show clients that the server is alive.
    pub(super) fn is_live(&self) -> bool {
        self.unattended <= HURRY_AFTER
    }

    pub(super) fn finish(self, outbox: &mut Outbox) -> Replay {
        for number in 0..self.squads.len() {
            self.order(number, Task::Dismiss(self.race().standings()), outbox);
        }
        self.recording.finish()
    }
}
