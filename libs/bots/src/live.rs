//! A program at the controls in a live race.
//!
//! The client flies ahead of the server, so each `tick` message is a prediction. An answer that comes
//! promptly takes effect on that very tick, exactly as it would offline.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use latehome_formats::disk;
use latehome_formats::report::{Faults, ResultRow};
use latehome_shared::arena::Arena;
use latehome_shared::fleet::Fleet;
use latehome_shared::flight::{Input, Rescue, Ship, ShipId, Shot, Sky};
use latehome_shared::outcome::Standing;
use latehome_shared::pilot::{Pilot, Surroundings};
use latehome_shared::prediction::Rival;
use latehome_shared::replay::notes::ASK_EVERY;
use latehome_shared::sighting::Sighting;
use latehome_shared::structure::Structures;
use latehome_shared::time::Tick;
use tracing::{info, warn};

use crate::fault::Retired;
use crate::pipes::Threaded;
use crate::program::{Program, allowing_for_start_up};
use crate::{BotCommand, PATIENCE, Shortage, StartError, protocol};

/// How long a tick waits for its answer. It is less than the time between questions, so a slow bot
/// can't make the client fall behind.
const PROMPT: Duration = Duration::from_millis(85);
/// How long after a bot's start its first answer is waited for. A server can allow its own bots
/// this, since it puts the first question as the countdown begins.
const START_UP: Duration = Duration::from_millis(2500);

/// A bot for one live race.
pub struct LivePilot {
    fleet: Arc<Fleet>,
    name: String,
    id: ShipId,
    program: Option<Program<Threaded>>,
    retired: Option<Retired>,
    started: Instant,
    /// Where the bot's standard error is kept, unless that is passed on.
    log: Option<PathBuf>,
    /// The question that has yet to be answered, and when it was put.
    outstanding: Option<(Tick, Instant)>,
    has_answered: bool,
    held: Input,
    /// Every ship in the race, the bot's own among them.
    ships: Vec<Rival>,
    /// The shots, as they are at `shots_at`.
    shots: Vec<Shot>,
    shots_at: Tick,
    arena: Option<Arena>,
    /// The structures, as they were last heard of.
    structures: Structures,
}

impl LivePilot {
    /// Starts `command` for ship `id`. It fails only if this machine is to blame. A command that
    /// can't be run gives a pilot that coasts, and has a [`Pilot::fault`].
    pub fn new(
        command: &BotCommand,
        fleet: &Arc<Fleet>,
        name: &str,
        id: ShipId,
        log: Option<PathBuf>,
    ) -> Result<Self, Shortage> {
        match Program::start(command, log.is_some()) {
            Err(StartError::Machine(shortage)) => Err(shortage),
            started => Ok(Self { log, ..Self::of(started, fleet, name, id) }),
        }
    }

    /// As [`LivePilot::new`], for a client, which can't hold the race: its ship coasts whoever is to
    /// blame. The bot's standard error is passed on.
    pub fn as_guest(command: &BotCommand, fleet: &Arc<Fleet>, name: &str, id: ShipId) -> Self {
        Self::of(Program::start(command, false), fleet, name, id)
    }

    fn of(
        started: Result<Program<Threaded>, StartError>,
        fleet: &Arc<Fleet>,
        name: &str,
        id: ShipId,
    ) -> Self {
        let ships = ShipId::all().take(fleet.starts().len());
        let mut pilot = Self {
            ships: ships.map(|id| Rival::at_start(fleet, id)).collect(),
            shots: Vec::new(),
            shots_at: Tick(0),
            arena: Arena::new(fleet),
            structures: Structures::at_start(fleet.course()),
            fleet: fleet.clone(),
            name: name.to_owned(),
            id,
            program: None,
            retired: None,
            started: Instant::now(),
            log: None,
            outstanding: None,
            has_answered: false,
            held: Input::COAST,
        };
        match started {
            Ok(program) => {
                pilot.program.insert(program).tell(protocol::race(id, fleet.course_of(id)))
            }
            Err(error) => pilot.retire(Retired::new(Tick(0), error)),
        }
        pilot
    }

    /// The message for `tick`, with the rivals and shots flown on from the last news of them.
    fn question(&mut self, tick: Tick, own: &Ship) -> Arc<str> {
        let mine = &mut self.ships[self.id.index()];
        (mine.tick, mine.ship) = (tick, *own);
        Rival::catch_up(&mut self.ships, tick);
        let course = self.fleet.course();
        while self.shots_at < tick && !self.shots.is_empty() {
            let sky = Sky::at(course, self.shots_at);
            self.shots.retain_mut(|shot| shot.step(course, &sky));
            self.shots_at = self.shots_at + 1;
        }
        let ships = Vec::from_iter(self.ships.iter().map(|rival| rival.ship));
        let (arena, structures) = (self.arena.as_ref(), Some(&self.structures));
        protocol::tick(tick, &ships, Surroundings { shots: &self.shots, arena, structures }, course)
    }

    fn ask(&mut self, tick: Tick, ship: &Ship) -> Result<Option<Input>, Retired> {
        let (now, patience) = (Instant::now(), allowing_for_start_up(PATIENCE, !self.has_answered));
        let is_due = self.outstanding.is_none()
            && tick.0.is_multiple_of(ASK_EVERY)
            && !ship.is_done(self.fleet.course());
        let question = (is_due && self.program.is_some()).then(|| self.question(tick, ship));
        let Some(program) = &mut self.program else { return Ok(None) };
        program.check_limits(tick)?;
        if let Some(question) = question {
            program.ask(tick, question);
            self.outstanding = Some((tick, now));
        }
        let Some((asked, since)) = self.outstanding else { return Ok(None) };
        let starting =
            (!self.has_answered && self.log.is_some()).then_some(self.started + START_UP);
        let answer = program.answer(asked, starting.unwrap_or(since).max(since + PROMPT))?;
        match answer {
            Some(_) => (self.outstanding, self.has_answered) = (None, true),
            None if now > since + patience => return Err(Retired::hung(asked, patience)),
            None => {}
        }
        Ok(answer)
    }

    fn retire(&mut self, retired: Retired) {
        info!("{} {retired}", self.name);
        self.retired = Some(retired);
        self.dismiss(false);
    }

    fn dismiss(&mut self, patiently: bool) {
        let said =
            self.program.take().map(|program| program.finish(patiently).log).unwrap_or_default();
        if let Some(path) = self.log.as_ref().filter(|_| !said.is_empty())
            && let Err(error) = disk::replace(path, &said)
        {
            warn!("{error}");
        }
    }
}

impl Pilot for LivePilot {
    fn steer(&mut self, tick: Tick, ship: &Ship) -> Input {
        if self.retired.is_some() && self.arena.is_some() {
            return Input::asking(Rescue::GiveUp);
        }
        let input = self.ask(tick, ship).unwrap_or_else(|retired| {
            self.retire(retired);
            Some(Input::COAST)
        });
        let input = input.unwrap_or(self.held);
        self.held = input.held();
        input
    }

    fn sight(&mut self, tick: Tick, sighting: &Sighting) {
        let Some(old) = self.ships.get_mut(sighting.id.index()) else { return };
        // A sighting has no clock, so the one that has been flown along here is wound back to it.
        let (mut seen, clock) = (Rival::seen(&self.fleet, tick, sighting), old.ship.clock.0);
        let is_running = old.tick.0 > 0 && !seen.ship.is_done(self.fleet.course());
        seen.ship.clock.0 =
            if is_running { clock * f64::from(tick.0) / f64::from(old.tick.0) } else { clock };
        *old = seen;
    }

    fn watches_shots(&self) -> bool {
        true
    }

    fn survey(&mut self, tick: Tick, Surroundings { shots, arena, structures }: Surroundings<'_>) {
        structures.inspect(|&structures| self.structures = structures.clone());
        (self.shots, self.shots_at, self.arena) = (shots.to_vec(), tick, arena.cloned());
    }

    fn finish(&mut self, results: &[Standing]) {
        if let Some(program) = &mut self.program {
            program.tell_last(protocol::end(ResultRow::all(results, &Faults::new())));
        }
        self.dismiss(true);
    }

    fn fault(&self) -> Option<String> {
        self.retired.as_ref().map(Retired::to_string)
    }
}
