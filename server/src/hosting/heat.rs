//! One live race: its countdown, its ticks, and the clients who fly in it or watch.

use std::collections::BTreeMap;
use std::mem::discriminant;
use std::sync::Arc;

use latehome_shared::codec;
use latehome_shared::flight::{Input, Ship, Status};
use latehome_shared::map::Course;
use latehome_shared::pilot::PilotKind;
use latehome_shared::race::{Entrant, Outcome, Race, ShipId};
use latehome_shared::replay::{Recording, Replay};
use latehome_shared::time::{TICKS_PER_SECOND, Tick};
use latehome_shared::wire::{
    Arrival, Briefing, Down, HeatId, Inputs, Livery, Occasion, Own, Sighting, Snapshot, ToClient,
};

use super::crew::{Order, Report, Task};
use super::inbox::Inbox;
use super::outbox::{Event, Outbox, Output, Peer};
use super::viewer::{Subject, Viewer};

const COUNTDOWN: i32 = 3 * TICKS_PER_SECOND as i32;

/// Ticks between a pilot's snapshots. Watchers get them as often up to this many, and then share
/// that much traffic, down to five snapshots a second.
const SNAPSHOT_EVERY: u64 = 2;
const WATCHERS_AT_FULL_RATE: u64 = 8;
const SLOWEST_SNAPSHOTS: u64 = 10;

/// How many ticks ahead the fillers decide, live and in a hurry.
const FILLER_LEAD: u32 = TICKS_PER_SECOND;
const HURRIED_LEAD: u32 = 10 * TICKS_PER_SECOND;

/// Once no person has been flying for this many ticks, the rest of the race is flown at speed.
const HURRY_AFTER: u32 = 2 * TICKS_PER_SECOND;
/// The most steps of a ship that one hurried tick takes, which is about a millisecond's work.
const HURRIED_STEPS: usize = 2000;

#[derive(Debug)]
pub(super) struct Heat {
    id: HeatId,
    occasion: Occasion,
    liveries: Vec<Livery>,
    recording: Recording,
    /// Ticks until the start.
    countdown: i32,
    inboxes: Vec<Inbox>,
    /// For each ship, the input that it last took and the tick after its last surprise.
    inputs: Vec<Input>,
    changed: Vec<Tick>,
    viewers: BTreeMap<Peer, Viewer>,
    /// The fillers have the last ids, from this index on.
    first_filler: usize,
    crew_is_busy: bool,
    /// Ticks since a person was last flying.
    unattended: u32,
}

/// Who is in a race, and how each looks.
pub(super) struct Field {
    pub(super) people: Vec<(String, Livery)>,
    pub(super) fillers: Vec<(String, Livery)>,
    pub(super) bot_pilot: PilotKind,
}

impl Heat {
    pub(super) fn new(
        id: HeatId,
        course: Arc<Course>,
        field: Field,
        nightmare: bool,
        outbox: &mut Outbox,
    ) -> Self {
        let Field { people, fillers, bot_pilot } = field;
        if !fillers.is_empty() {
            let names = fillers.iter().map(|(name, _)| name.clone()).collect();
            outbox.push(Output::Crew(Order(id, Task::Board(course.clone(), bot_pilot, names))));
        }
        let enter = |filler| move |(name, livery)| (Entrant { name, filler }, livery);
        let field =
            people.into_iter().map(enter(false)).chain(fillers.into_iter().map(enter(true)));
        let (entrants, liveries): (Vec<_>, _) = field.unzip();
        let occasion = if nightmare { Occasion::Nightmare } else { Occasion::Race };
        Self::of(id, Race::new(course, entrants), liveries, occasion)
    }

    /// Nameless ships that start at once.
    pub(super) fn warm_up(id: HeatId, course: Arc<Course>, ships: usize) -> Self {
        let race = Race::new(course, vec![Entrant { name: String::new(), filler: false }; ships]);
        Self {
            countdown: 0,
            ..Self::of(id, race, Livery::all().take(ships).collect(), Occasion::WarmUp)
        }
    }

    fn of(id: HeatId, race: Race, liveries: Vec<Livery>, occasion: Occasion) -> Self {
        let ships = race.ships().len();
        Self {
            id,
            occasion,
            liveries,
            countdown: COUNTDOWN,
            inboxes: std::iter::repeat_with(Inbox::default).take(ships).collect(),
            inputs: vec![Input::COAST; ships],
            changed: vec![Tick(0); ships],
            viewers: BTreeMap::new(),
            first_filler: race.entrants().partition_point(|entrant| !entrant.filler),
            crew_is_busy: false,
            unattended: 0,
            recording: Recording::new(race),
        }
    }

    pub(super) fn id(&self) -> HeatId {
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
        let briefing = Briefing {
            heat: self.id,
            map: race.course().map().clone(),
            entrants: race.entrants().to_vec(),
            liveries: self.liveries.clone(),
            you: ship,
            occasion: self.occasion,
        };
        outbox.send(peer, &ToClient::Race(Box::new(briefing)));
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
        for (inbox, changes) in self.inboxes[self.first_filler..].iter_mut().zip(report.changes) {
            inbox.receive(now, report.until, changes);
        }
        self.crew_is_busy = false;
    }

    /// One tick of real time. `is_expected` says whether a ship's pilot is here or may yet be back.
    pub(super) fn tick(&mut self, is_expected: impl Fn(ShipId) -> bool, outbox: &mut Outbox) {
        let race = self.recording.race();
        let mut people = ShipId::all().zip(&race.ships()[..self.first_filler]);
        let attended = people.any(|(id, ship)| !ship.is_done(race.course()) && is_expected(id));
        self.unattended = if attended || self.first_filler == 0 { 0 } else { self.unattended + 1 };

        if self.countdown > 0 {
            self.countdown -= 1;
        } else if self.unattended > HURRY_AFTER {
            return self.hurry(outbox);
        } else {
            self.step(outbox);
        }
        self.order_fillers(FILLER_LEAD, outbox);
        self.send_snapshots(outbox);
    }

    /// Flies as far as the fillers have decided, so that nobody sits waiting for bots.
    fn hurry(&mut self, outbox: &mut Outbox) {
        for _ in 0..HURRIED_STEPS.div_ceil(self.inboxes.len()) {
            if self.race().is_over() || self.fillers_decided() == Some(0) {
                break;
            }
            self.step(outbox);
        }
        self.order_fillers(HURRIED_LEAD, outbox);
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

    /// For how many more ticks the fillers' inputs are in hand, if there are fillers.
    fn fillers_decided(&self) -> Option<u32> {
        Some(self.inboxes.get(self.first_filler)?.known_until().since(self.race().tick()))
    }

    fn order_fillers(&mut self, lead: u32, outbox: &mut Outbox) {
        if !self.crew_is_busy && self.fillers_decided().is_some_and(|ticks| ticks <= lead * 3 / 4) {
            let (tick, ships) =
                (self.race().tick(), self.race().ships()[self.first_filler..].to_vec());
            outbox
                .push(Output::Crew(Order(self.id, Task::Fly { tick, ships, until: tick + lead })));
            self.crew_is_busy = true;
        }
    }

    fn send_snapshots(&mut self, outbox: &mut Outbox) {
        let (clock, race) = (self.clock(), self.recording.race());
        let subject = |(id, ship): (ShipId, &Ship)| {
            let sighting = Sighting::of(id, ship, self.inputs[id.index()], race.course());
            let (changed, done) = (self.changed[id.index()], ship.is_done(race.course()));
            Subject { sighting, bytes: codec::encoded_len(&sighting), changed, done }
        };
        let subjects: Vec<_> = ShipId::all().zip(race.ships()).map(subject).collect();
        let watchers = self.viewers.values().filter(|viewer| viewer.ship.is_none()).count() as u64;
        let watchers_every =
            (SNAPSHOT_EVERY * watchers.div_ceil(WATCHERS_AT_FULL_RATE)).min(SLOWEST_SNAPSHOTS);

        for (&peer, viewer) in &mut self.viewers {
            let every = if viewer.ship.is_some() { SNAPSHOT_EVERY } else { watchers_every };
            // Peers take turns, which spreads the work evenly over the ticks.
            if !(peer.0 + (clock + COUNTDOWN) as u64).is_multiple_of(every) {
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
        if self.fillers_decided().is_some() {
            outbox.push(Output::Crew(Order(self.id, Task::Dismiss)));
        }
        self.recording.finish()
    }
}
