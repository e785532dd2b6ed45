//! One race, as far as a client knows it.

use std::sync::Arc;
use std::time::Duration;

use latehome_net::Timestamp;
use latehome_net::wire::{Arrival, Briefing, Echo, Inputs, Occasion, RaceId, Snapshot};
use latehome_shared::flight::{Input, Ship, Shot};
use latehome_shared::livery::Livery;
use latehome_shared::map::Course;
use latehome_shared::prediction::Rival;
use latehome_shared::race::{Entrant, Fleet, MOST_SHIPS, Outcome, ShipId, Standing, Strike};
use latehome_shared::sighting::Sighting;
use latehome_shared::time::{TICK, TICKS_PER_SECOND, Tick};
use latehome_shared::vector::Vec2;

use super::clock::{MARGIN, RaceClock};
use super::{Gunfire, OwnShip, PilotMaker};

/// Extra ticks in hand for a program at the controls, which thinks in bursts.
const AUTOPILOT_MARGIN: f64 = 5.0;

/// The client flies at most this many ticks past the last snapshot, and then waits. So it never has
/// to go back, whatever happens to the server's clock.
const FURTHEST_AHEAD: f64 = TICKS_PER_SECOND as f64;

/// How often to send when there is nothing new to say.
const HEARTBEAT: Duration = Duration::from_millis(120);
/// Collisions are predicted with rivals within this many px, up to this many.
const COMPANY: (f64, usize) = (250.0, 6);
const LOSS_MEMORY: f64 = 0.98;
/// How long the player is told of a late input.
const LATE_NOTICE: Duration = Duration::from_secs(2);

/// One race, from its briefing to its results.
pub struct Flight {
    heat: RaceId,
    fleet: Arc<Fleet>,
    occasion: Occasion,
    entrants: Vec<Entrant>,
    liveries: Vec<Livery>,
    cockpit: Option<OwnShip>,
    /// For each ship, the latest news of it and the tick that it shows.
    sightings: Vec<Option<(Tick, Sighting)>>,
    gunfire: Gunfire,
    arrivals: Vec<Option<Outcome>>,
    cutoff: Option<Tick>,
    results: Option<Vec<Standing>>,
    /// It starts with the first snapshot.
    timing: Option<Timing>,
    /// When each datagram was sent, by its serial, until it is echoed.
    sent: Box<[Option<Timestamp>; 256]>,
    serial: u8,
    last_sent: (Timestamp, Tick),
    /// The server's count of late inputs, and when it last rose.
    late: (Option<u8>, Option<Timestamp>),
    ping: Option<Duration>,
    loss: f64,
}

/// The rivals that `own` may soon bump into.
fn company(fleet: &Fleet, sightings: &[Option<(Tick, Sighting)>], own: &Ship) -> Vec<Rival> {
    let seen = sightings.iter().flatten().filter(|_| fleet.course().map().contact.enabled);
    let gap = |rival: &Rival| (rival.ship.position - own.position).length();
    let mut near = Vec::from_iter(
        seen.map(|(tick, sighting)| Rival::seen(fleet, *tick, sighting))
            .filter(|rival| gap(rival) < COMPANY.0),
    );
    near.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
    near.truncate(COMPANY.1);
    near
}

struct Timing {
    clock: RaceClock,
    /// The clock of the latest snapshot.
    latest: i32,
    /// What the client has flown up to. It never goes back.
    reading: f64,
}

impl Flight {
    /// `course` is of the briefing's map. It gives `None` for a briefing that no real server would send.
    pub(super) fn new(
        now: Timestamp,
        course: Arc<Course>,
        briefing: Briefing,
        autopilot: Option<&PilotMaker>,
    ) -> Option<Self> {
        let Briefing { heat, entrants, lineup, liveries, you, occasion, .. } = briefing;
        if !(1..=MOST_SHIPS).contains(&entrants.len()) || liveries.len() != entrants.len() {
            return None;
        }
        let fleet = Fleet::new(course, lineup, entrants.len()).ok()?;
        let cockpit = match you {
            Some(id) => {
                let name = &entrants.get(id.index())?.name;
                Some(OwnShip::new(id, &fleet, autopilot.map(|make| make(&fleet, name, id))))
            }
            None => None,
        };
        Some(Self {
            heat,
            fleet,
            gunfire: Gunfire::default(),
            cockpit,
            sightings: vec![None; entrants.len()],
            arrivals: vec![None; entrants.len()],
            occasion,
            entrants,
            liveries,
            cutoff: None,
            results: None,
            timing: None,
            sent: Box::new([None; 256]),
            serial: 0,
            last_sent: (now, Tick(0)),
            late: (None, None),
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

    /// The shots.
    pub fn gunfire(&self) -> &Gunfire {
        &self.gunfire
    }

    /// Who is racing, in the order of their ids.
    pub fn entrants(&self) -> &[Entrant] {
        &self.entrants
    }

    /// How each of them looks.
    pub fn liveries(&self) -> &[Livery] {
        &self.liveries
    }

    /// What it is for.
    pub fn occasion(&self) -> Occasion {
        self.occasion
    }

    /// The share of snapshots lately that never came, for a pilot.
    pub fn loss(&self) -> f64 {
        self.loss
    }

    /// The client's own ship, unless it is watching.
    pub fn cockpit(&self) -> Option<&OwnShip> {
        self.cockpit.as_ref()
    }

    /// The latest news of a rival, and the tick that it shows.
    pub fn sighting(&self, id: ShipId) -> Option<(Tick, Sighting)> {
        *self.sightings.get(id.index())?
    }

    /// Where the server last said that a ship was.
    pub fn last_known(&self, id: ShipId) -> Option<Vec2> {
        match self.cockpit().filter(|cockpit| cockpit.id() == id) {
            Some(cockpit) => Some(cockpit.prediction().confirmed().position),
            None => self.sighting(id).map(|(tick, seen)| seen.ship(tick, self.course()).position),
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

    /// The results, once it is over.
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
        self.late.1.is_some_and(|at| now < at + LATE_NOTICE)
    }

    pub(super) fn steer(&mut self, input: Input) {
        if let Some(cockpit) = &mut self.cockpit {
            cockpit.steer(input);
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

    pub(super) fn handle_shots(&mut self, fired: &[Shot], strikes: &[Strike]) {
        self.gunfire.add(fired.iter().copied(), self.fleet.course());
        self.gunfire.strike(strikes);
    }

    pub(super) fn finish(&mut self, results: Vec<Standing>) {
        if let Some(pilot) = self.cockpit.as_mut().and_then(OwnShip::autopilot) {
            pilot.finish(&results);
        }
        self.results = Some(results);
    }

    pub(super) fn handle_snapshot(&mut self, now: Timestamp, snapshot: &Snapshot) {
        if snapshot.heat != self.heat || snapshot.own.is_some_and(|own| !own.is_sound()) {
            return;
        }
        let (tick, clock) = (snapshot.tick(), f64::from(snapshot.clock));
        let margin = match &self.cockpit {
            Some(cockpit) if cockpit.has_autopilot() => MARGIN + AUTOPILOT_MARGIN,
            Some(_) => MARGIN,
            None => 0.0,
        };
        let timing = self.timing.get_or_insert_with(|| Timing {
            clock: RaceClock::new(now, clock, margin),
            latest: i32::MIN,
            reading: clock,
        });
        if let Some(Echo { serial, age }) = snapshot.echo
            && let Some(sent) = self.sent[usize::from(serial)].take()
        {
            let age = f64::from(age) / Echo::STEPS;
            timing.clock.observe(sent, clock - age);
            // A snapshot leaves a tick before its clock.
            let waited = TICK.mul_f64((age - 1.0).max(0.0));
            self.ping = Some(now.since(sent).saturating_sub(waited));
        }
        for &sighting in &snapshot.rivals {
            if let Some(known) = self.sightings.get_mut(sighting.id.index())
                && known.is_none_or(|(seen, _)| seen < tick)
            {
                *known = Some((tick, sighting));
                if let Some(pilot) = self.cockpit.as_mut().and_then(OwnShip::autopilot) {
                    pilot.sight(tick, &sighting);
                }
            }
        }
        if snapshot.clock <= timing.latest {
            return;
        }
        let gap =
            snapshot.clock.saturating_sub(std::mem::replace(&mut timing.latest, snapshot.clock));
        if let (Some(cockpit), Some(own)) = (&mut self.cockpit, &snapshot.own) {
            // A pilot gets one every second tick. This is a moving average over about two seconds.
            let missed = if self.late.0.is_none() { 0 } else { (gap / 2 - 1).max(0) };
            self.loss = (1.0 - (1.0 - self.loss) * LOSS_MEMORY.powi(missed)) * LOSS_MEMORY;
            cockpit.confirm(tick, own, company(&self.fleet, &self.sightings, &own.ship));
            if self.late.0.replace(own.late).is_some_and(|before| before != own.late) {
                self.late.1 = Some(now);
                timing.clock.take_care();
            }
        }
    }

    /// When the next input is to be decided.
    pub(super) fn next_tick_due(&self) -> Option<Timestamp> {
        let timing =
            self.timing.as_ref().filter(|_| self.results.is_none() && self.cockpit.is_some())?;
        let next = timing.reading.floor() + 1.0;
        (next <= f64::from(timing.latest) + FURTHEST_AHEAD).then(|| timing.clock.when(next))
    }

    /// Flies up to `now`, and gives the datagram to send, if one is due.
    pub(super) fn advance(&mut self, now: Timestamp) -> Option<Inputs> {
        let timing = self.timing.as_mut().filter(|_| self.results.is_none())?;
        timing.clock.steer(now);
        let latest = f64::from(timing.latest);
        timing.reading = timing.reading.max(timing.clock.reading(now).min(latest + FURTHEST_AHEAD));

        let (mut until, mut changes) = (Tick(0), Vec::new());
        if let Some(cockpit) = &mut self.cockpit {
            match timing.reading {
                ..0.0 => cockpit.wait(),
                reading => {
                    self.gunfire.add(cockpit.fly(Tick(reading as u32) + 1), self.fleet.course())
                }
            }
            (until, changes) = (cockpit.prediction().tick(), cockpit.changes());
        }
        let has_news = until > self.last_sent.1 && !changes.is_empty();
        (has_news || now >= self.last_sent.0 + HEARTBEAT).then(|| {
            self.serial = self.serial.wrapping_add(1);
            self.sent[usize::from(self.serial)] = Some(now);
            self.last_sent = (now, until);
            Inputs { heat: self.heat, serial: self.serial, until, changes }
        })
    }
}
