//! One race, as far as a client knows it.

use std::sync::Arc;
use std::time::Duration;

use latehome_net::Timestamp;
use latehome_net::wire::{Arrival, Briefing, Echo, Inputs, Occasion, Own, RaceId, Snapshot};
use latehome_shared::arena::{Arena, Event, Tally};
use latehome_shared::fleet::{Entrant, Fleet};
use latehome_shared::flight::{Input, MOST_SHIPS, Ship, ShipId};
use latehome_shared::livery::Livery;
use latehome_shared::map::Course;
use latehome_shared::outcome::{Outcome, Standing};
use latehome_shared::pilot::Surroundings;
use latehome_shared::prediction::{EnemyFlag, Forecast, Rival};
use latehome_shared::sighting::Sighting;
use latehome_shared::sort;
use latehome_shared::time::{EarthTime, TICK, TICKS_PER_SECOND, Tick};
use latehome_shared::vector::Vec2;

use super::clock::RaceClock;
use super::margin::Margin;
use super::shot_watch::ShotWatch;
use super::{ArenaNews, OwnShip, Profile};

/// The client flies at most this many ticks past the last snapshot, and then waits. So it never has
/// to go back, whatever happens to the server's clock.
const FURTHEST_AHEAD: f64 = TICKS_PER_SECOND as f64;

/// How often to send when there is nothing new to say. Such a datagram carries QUIC's acknowledgements, by which
/// the server measures the ping. So it waits for a snapshot to have just come, but no longer than the second span.
const HEARTBEAT: Duration = Duration::from_millis(110);
const LATEST_HEARTBEAT: Duration = Duration::from_millis(160);
/// Collisions are predicted with rivals within this many px, up to [`MOST_COMPANY`] of them.
const COMPANY_RANGE: f64 = 250.0;
const MOST_COMPANY: usize = 6;
/// How much of the estimate of loss is kept from one snapshot to the next.
const LOSS_MEMORY: f64 = 0.98;
/// How long the player is told of a late input.
const LATE_NOTICE: Duration = Duration::from_secs(2);

/// One race, from its briefing to its results.
pub struct Flight {
    race: RaceId,
    fleet: Arc<Fleet>,
    occasion: Occasion,
    entrants: Vec<Entrant>,
    liveries: Vec<Livery>,
    own_ship: Option<OwnShip>,
    /// For each ship, the latest news of it and the tick that it shows.
    sightings: Vec<Option<(Tick, Sighting)>>,
    structures: Forecast,
    arrivals: Vec<Option<Outcome>>,
    cutoff: Option<Tick>,
    arena: Option<ArenaNews>,
    shot_watch: ShotWatch,
    results: Option<Vec<Standing>>,
    has_reported_fault: bool,
    /// The client's clock, which starts with the first snapshot.
    timing: Option<Timing>,
    /// Each datagram, by its serial, until it is echoed.
    sent: Box<[Option<Departure>; 256]>,
    serial: u8,
    /// When the last datagram was sent, and the tick up to which it had the inputs.
    last_sent: Timestamp,
    sent_until: Tick,
    /// Whether a snapshot has come since the client last flew.
    has_just_heard: bool,
    /// The server's count of late inputs.
    late_count: Option<u8>,
    /// When that count last rose.
    last_late: Option<Timestamp>,
    ping: Option<Duration>,
    loss: f64,
}

/// When a datagram left, and when it would have if the client's machine had kept up.
#[derive(Clone, Copy)]
struct Departure {
    sent: Timestamp,
    due: Timestamp,
}

/// The rivals that `own` may soon bump into.
fn company(fleet: &Fleet, sightings: &[Option<(Tick, Sighting)>], own: &Ship) -> Vec<Rival> {
    let sightings = if fleet.course().map().contact.enabled { sightings } else { &[] };
    let seen = sightings.iter().flatten().filter(|(_, sighting)| !fleet.is_ghost(sighting.id));
    let gap = |sighting: &Sighting| (sighting.position(fleet.course()) - own.position).length();
    let mut near = Vec::from_iter(seen.filter(|(_, sighting)| gap(sighting) < COMPANY_RANGE));
    sort::by_number(&mut near, |(_, it)| gap(it));
    let nearest = near.into_iter().take(MOST_COMPANY);
    nearest.map(|(tick, sighting)| Rival::seen(fleet, *tick, sighting)).collect()
}

/// Brings `structures` up to the tick of `snapshot`.
fn hear_of_structures(
    structures: &mut Forecast,
    snapshot: &Snapshot,
    rivals: &[Sighting],
    own_ship: Option<&OwnShip>,
) {
    let own = own_ship.zip(snapshot.own).map(|(own_ship, Own { ship, .. })| {
        let course = own_ship.prediction().course();
        let eye = (!ship.is_done(course)).then_some(ship.position);
        (Sighting::of(own_ship.id(), &ship, own_ship.input(), course), eye)
    });
    let (own, eye) = own.unzip();
    let ships = rivals.iter().copied().chain(own);
    structures.hear(snapshot.tick(), &snapshot.structures, ships, eye.flatten());
}

struct Timing {
    clock: RaceClock,
    /// The clock of the latest snapshot.
    latest: i32,
    /// What the client has flown up to, and when it last flew. The reading never goes back.
    reading: f64,
    advanced: Timestamp,
}

impl Flight {
    /// `course` is of the briefing's map, and `you` is the client's ship. It gives `None` for a briefing that no real server would send.
    pub(super) fn new(
        now: Timestamp,
        course: Arc<Course>,
        briefing: Briefing,
        you: Option<ShipId>,
        profile: &Profile,
    ) -> Option<Self> {
        let Briefing { race, entrants, lineup, liveries, occasion, .. } = briefing;
        if !(1..=MOST_SHIPS).contains(&entrants.len()) || liveries.len() != entrants.len() {
            return None;
        }
        let fleet = Fleet::new(course, lineup, entrants.len()).ok()?;
        let own_ship = match you {
            Some(id) => {
                let name = &entrants.get(id.index())?.name;
                let autopilot = profile.autopilot.as_ref().map(|make| make(&fleet, name, id));
                Some(OwnShip::new(id, &fleet, occasion, autopilot))
            }
            None => None,
        };
        Some(Self {
            race,
            arena: Arena::new(&fleet).map(ArenaNews::new),
            shot_watch: ShotWatch::default(),
            structures: Forecast::new(fleet.clone()),
            fleet,
            own_ship,
            sightings: vec![None; entrants.len()],
            arrivals: vec![None; entrants.len()],
            occasion,
            entrants,
            liveries,
            cutoff: None,
            results: None,
            has_reported_fault: false,
            timing: None,
            sent: Box::new([None; 256]),
            serial: 0,
            last_sent: now,
            sent_until: Tick(0),
            has_just_heard: false,
            late_count: None,
            last_late: None,
            ping: None,
            loss: 0.0,
        })
    }

    /// The course.
    pub fn course(&self) -> &Arc<Course> {
        self.fleet.course()
    }

    /// Who flies what.
    pub fn fleet(&self) -> &Arc<Fleet> {
        &self.fleet
    }

    /// Who is racing, in the order of their ids.
    pub fn entrants(&self) -> &[Entrant] {
        &self.entrants
    }

    /// How each of them looks.
    pub fn liveries(&self) -> &[Livery] {
        &self.liveries
    }

    /// What the race is flown for.
    pub fn occasion(&self) -> Occasion {
        self.occasion
    }

    /// The share of snapshots lately that never came, for a pilot.
    pub fn loss(&self) -> f64 {
        self.loss
    }

    /// The client's own ship, unless it is watching.
    pub fn own_ship(&self) -> Option<&OwnShip> {
        self.own_ship.as_ref()
    }

    /// The latest news of a rival, and the tick that it shows.
    pub fn sighting(&self, id: ShipId) -> Option<(Tick, Sighting)> {
        *self.sightings.get(id.index())?
    }

    /// The structures, as of the latest snapshot.
    pub fn structures(&self) -> &Forecast {
        &self.structures
    }

    /// Where the server last said that a ship was.
    pub fn last_known(&self, id: ShipId) -> Option<Vec2> {
        match self.own_ship().filter(|own_ship| own_ship.id() == id) {
            Some(own_ship) => Some(own_ship.prediction().confirmed().position),
            None => self.sighting(id).map(|(_, seen)| seen.position(self.course())),
        }
    }

    /// A ship's times, once the server has said that it is home.
    pub fn arrival(&self, id: ShipId) -> Option<Outcome> {
        *self.arrivals.get(id.index())?
    }

    /// The tick at which the race ends, once someone's arrival has set it.
    pub fn cutoff(&self) -> Option<Tick> {
        self.cutoff
    }

    /// The score and the flags, if this is a match.
    pub fn arena(&self) -> Option<&ArenaNews> {
        self.arena.as_ref()
    }

    /// The results, once the race is over.
    pub fn results(&self) -> Option<&[Standing]> {
        self.results.as_deref()
    }

    /// The moment to draw, in ticks from the start. It is negative in the countdown, and unknown
    /// until the first snapshot.
    pub fn reading(&self) -> Option<f64> {
        self.timing.as_ref().map(|timing| timing.reading)
    }

    /// The time there and back to the server.
    pub fn ping(&self) -> Option<Duration> {
        self.ping
    }

    pub(super) fn is_late(&self, now: Timestamp) -> bool {
        self.last_late.is_some_and(|at| now < at + LATE_NOTICE)
    }

    pub(super) fn steer(&mut self, input: Input) {
        if let Some(own_ship) = &mut self.own_ship {
            own_ship.steer(input);
        }
    }

    pub(super) fn handle_arrivals(&mut self, arrivals: &[Arrival], cutoff: Option<Tick>) {
        self.cutoff = cutoff;
        for Arrival { ship, outcome } in arrivals {
            if let Some(arrival) = self.arrivals.get_mut(ship.index()) {
                *arrival = Some(*outcome);
            }
        }
    }

    /// Takes in a match's score. It gives `None` if this is no match.
    pub(super) fn handle_tally(&mut self, tally: Tally) -> Option<()> {
        self.arena.as_mut().map(|news| news.arena.tally = tally)
    }

    /// Takes in what has happened in a match. It gives `None` if this is no match.
    pub(super) fn handle_events(&mut self, events: &[Event]) -> Option<()> {
        let now = EarthTime(self.reading().unwrap_or(0.0));
        self.arena.as_mut().map(|news| news.hear(now, events))
    }

    /// Why the program at the controls has been retired. It is given only once.
    pub(super) fn take_new_fault(&mut self) -> Option<String> {
        let pilot = self.own_ship.as_mut()?.autopilot().filter(|_| !self.has_reported_fault)?;
        pilot.fault().inspect(|_| self.has_reported_fault = true)
    }

    pub(super) fn finish(&mut self, results: Vec<Standing>) {
        if let Some(pilot) = self.own_ship.as_mut().and_then(OwnShip::autopilot) {
            pilot.finish(&results);
        }
        self.results = Some(results);
    }

    pub(super) fn handle_snapshot(
        &mut self,
        now: Timestamp,
        snapshot: &Snapshot,
        margin: &mut Margin,
    ) {
        let is_sound = snapshot.race == self.race && snapshot.own.is_none_or(|own| own.is_sound());
        let Some(rivals) = snapshot.rivals.unpack().filter(|_| is_sound) else { return };
        let (tick, clock) = (snapshot.tick(), f64::from(snapshot.clock));
        self.has_just_heard = true;
        let in_hand = self.ticks_in_hand(margin);
        let timing = self.timing.get_or_insert_with(|| Timing {
            clock: RaceClock::new(now, clock, in_hand),
            latest: i32::MIN,
            reading: clock,
            advanced: now,
        });
        if let Some(Echo { serial, age }) = snapshot.echo
            && let Some(Departure { sent, due }) = self.sent[usize::from(serial)].take()
        {
            let age = f64::from(age) / Echo::STEPS;
            if let Some(delay) = timing.clock.observe(due, clock - age) {
                margin.note_delay(delay);
            }
            // A snapshot leaves a tick before its clock.
            let waited = TICK.mul_f64((age - 1.0).max(0.0));
            margin.note_ping(*self.ping.insert(now.since(sent).saturating_sub(waited)));
        }
        for &sighting in &rivals {
            if let Some(known) = self.sightings.get_mut(sighting.id.index())
                && known.is_none_or(|(seen, _)| seen < tick)
            {
                *known = Some((tick, sighting));
                if let Some(own_ship) = &mut self.own_ship {
                    own_ship.sight(tick, &sighting);
                }
            }
        }
        if snapshot.clock <= timing.latest {
            return;
        }
        let gap =
            snapshot.clock.saturating_sub(std::mem::replace(&mut timing.latest, snapshot.clock));
        if let (Some(news), Some(layout)) = (&mut self.arena, self.fleet.course().arena()) {
            news.see_flags(tick, &snapshot.flags, layout);
        }
        hear_of_structures(&mut self.structures, snapshot, &rivals, self.own_ship.as_ref());
        if let (Some(own_ship), Some(own)) = (&mut self.own_ship, &snapshot.own) {
            // A pilot gets a snapshot every second tick. This is a moving average over about two seconds.
            let missed = if self.late_count.is_none() { 0 } else { (gap / 2 - 1).max(0) };
            self.loss = (1.0 - (1.0 - self.loss) * LOSS_MEMORY.powi(missed)) * LOSS_MEMORY;
            let arena = self.arena.as_ref().map(|news| &news.arena);
            let enemy_flag = arena.and_then(|arena| EnemyFlag::of(own_ship.id(), arena));
            let seen = if self.fleet.is_ghost(own_ship.id()) { &[][..] } else { &self.sightings };
            let company = company(&self.fleet, seen, &own.ship);
            own_ship.confirm(
                tick,
                own,
                company,
                enemy_flag,
                self.structures.structures().around(own.ship.position),
            );
            if let Some(pilot) = own_ship.autopilot() {
                let shots = if pilot.watches_shots() {
                    self.shot_watch.advance(tick, &rivals, own_ship.shots(), &self.fleet)
                } else {
                    &[]
                };
                let structures = Some(self.structures.structures());
                own_ship.survey(tick, Surroundings { shots, arena, structures });
            }
            if self.late_count.replace(own.late).is_some_and(|before| before != own.late) {
                self.last_late = Some(now);
                margin.note_late_input();
            }
        }
    }

    /// How many ticks early inputs should reach the server. A watcher has none to send.
    fn ticks_in_hand(&self, margin: &Margin) -> f64 {
        if self.own_ship.is_some() { margin.ticks(self.loss) } else { 0.0 }
    }

    /// When the next input is to be decided.
    pub(super) fn next_tick_due(&self) -> Option<Timestamp> {
        let timing =
            self.timing.as_ref().filter(|_| self.results.is_none() && self.own_ship.is_some())?;
        let next = timing.reading.floor() + 1.0;
        (next <= f64::from(timing.latest) + FURTHEST_AHEAD).then(|| timing.clock.when(next))
    }

    /// Flies up to `now`, and gives the datagram to send, if one is due. A warm-up has nowhere to get
    /// to, so it is flown without help even if the pilot `is_assisted`.
    pub(super) fn advance(
        &mut self,
        now: Timestamp,
        is_assisted: bool,
        margin: &mut Margin,
    ) -> Option<Inputs> {
        let (in_hand, tick_due) = (self.ticks_in_hand(margin), self.next_tick_due());
        let timing = self.timing.as_mut().filter(|_| self.results.is_none())?;
        margin.let_pass(now.since(std::mem::replace(&mut timing.advanced, now)));
        timing.clock.steer(now, in_hand);
        let latest = f64::from(timing.latest);
        timing.reading = timing.reading.max(timing.clock.reading(now).min(latest + FURTHEST_AHEAD));

        let (mut until, mut changes) = (Tick(0), Vec::new());
        if let Some(own_ship) = &mut self.own_ship {
            own_ship.set_assisted(is_assisted && self.occasion != Occasion::WarmUp);
            let arena = self.arena.as_ref().map(|news| &news.arena);
            match timing.reading {
                ..0.0 => own_ship.wait(),
                reading => own_ship.fly(Tick(reading as u32) + 1, arena),
            }
            (until, changes) = (own_ship.prediction().tick(), own_ship.changes());
        }
        let has_news = until > self.sent_until && !changes.is_empty();
        let pause =
            if std::mem::take(&mut self.has_just_heard) { HEARTBEAT } else { LATEST_HEARTBEAT };
        (has_news || now >= self.last_sent + pause).then(|| {
            let due = tick_due.map_or(now, |due| due.min(now));
            self.serial = self.serial.wrapping_add(1);
            self.sent[usize::from(self.serial)] = Some(Departure { sent: now, due });
            (self.last_sent, self.sent_until) = (now, until);
            Inputs { race: self.race, serial: self.serial, until, changes }
        })
    }
}
