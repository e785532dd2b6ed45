//! A program at the controls in a live race.
//!
//! The client flies ahead of the server, so each `tick` message is a prediction. An answer that comes
//! promptly takes effect on that very tick, exactly as it would offline.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use latehome_shared::flight::{Input, Ship, Sky};
use latehome_shared::map::Course;
use latehome_shared::pilot::Pilot;
use latehome_shared::race::{ShipId, Standing};
use latehome_shared::time::Tick;
use latehome_shared::wire::Sighting;

use super::program::{Program, allowing_for_start_up};
use super::protocol::{self, ASK_EVERY};
use super::{BotCommand, PATIENCE, Retired};
use crate::{files, log};

/// How long a tick waits for its answer. It is less than the time between questions, so a slow bot
/// can't make the client fall behind.
const PROMPT: Duration = Duration::from_millis(85);
/// A server puts the first question to its own bots as the countdown begins, and so can wait for this
/// long after starting one.
const START_UP: Duration = Duration::from_millis(2500);
/// News of a rival is flown on for this many ticks at most.
const STALEST: u32 = 100;

/// A bot for one live race.
pub struct LivePilot {
    course: Arc<Course>,
    name: String,
    id: ShipId,
    program: Option<Program>,
    started: Instant,
    /// Where its standard error is kept, unless that is passed on.
    log: Option<PathBuf>,
    /// The question that has yet to be answered, and when it was put.
    outstanding: Option<(Tick, Instant)>,
    has_answered: bool,
    held: Input,
    /// For each ship, a tick, the ship then, and its input.
    ships: Vec<(Tick, Ship, Input)>,
}

impl LivePilot {
    /// Starts `command` for ship `id` of `ships`. If it won't start, that is logged and the ship coasts.
    pub fn new(
        command: &BotCommand,
        course: &Arc<Course>,
        name: &str,
        (id, ships): (ShipId, usize),
        log: Option<PathBuf>,
    ) -> Self {
        let program = Program::start(command, log.is_some())
            .inspect_err(|error| log!("{name}: {error}"))
            .ok();
        program.iter().for_each(|program| program.tell(protocol::race(id, course.map())));
        Self {
            ships: vec![(Tick(0), Ship::at_start(course), Input::COAST); ships],
            course: course.clone(),
            name: name.to_owned(),
            id,
            program,
            started: Instant::now(),
            log,
            outstanding: None,
            has_answered: false,
            held: Input::COAST,
        }
    }

    /// Every ship at `tick`, with the rivals flown on from the last news of them.
    fn predict(&mut self, tick: Tick, own: &Ship) -> Vec<Ship> {
        self.ships[self.id.index()] = (tick, *own, Input::COAST);
        let oldest = self
            .ships
            .iter()
            .map(|each| each.0)
            .min()
            .unwrap_or(tick)
            .max(Tick(tick.0.saturating_sub(STALEST)));
        let mut sky = Sky::at(&self.course, oldest);
        while sky.tick() < tick {
            for (at, ship, input) in self.ships.iter_mut().filter(|each| each.0 <= sky.tick()) {
                ship.step(*input, &self.course, &sky);
                *at = sky.tick() + 1;
            }
            sky.advance(&self.course);
        }
        self.ships.iter().map(|each| each.1).collect()
    }

    fn ask(&mut self, tick: Tick, ship: &Ship) -> Result<Option<Input>, Retired> {
        let (now, patience) = (Instant::now(), allowing_for_start_up(PATIENCE, !self.has_answered));
        let is_due = self.outstanding.is_none()
            && tick.0.is_multiple_of(ASK_EVERY)
            && !ship.is_done(&self.course);
        let question = (is_due && self.program.is_some())
            .then(|| protocol::tick(tick, &self.predict(tick, ship), &self.course.clone()));
        let Some(program) = &mut self.program else { return Ok(None) };
        if let Some(question) = question {
            program.tell(question);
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

    fn dismiss(&mut self, patiently: bool) {
        let said = self.program.take().map(|program| program.finish(patiently)).unwrap_or_default();
        if let Some(path) = self.log.as_ref().filter(|_| !said.is_empty())
            && let Err(error) = files::replace(path, &said)
        {
            log!("warning: {error}");
        }
    }
}

impl Pilot for LivePilot {
    fn steer(&mut self, tick: Tick, ship: &Ship) -> Input {
        let input = self.ask(tick, ship).unwrap_or_else(|retired| {
            log!("{} {retired}", self.name);
            self.dismiss(false);
            Some(Input::COAST)
        });
        let input = input.unwrap_or(self.held);
        self.held = input.held();
        input
    }

    fn sight(&mut self, tick: Tick, sighting: &Sighting) {
        if let Some((at, ship, input)) = self.ships.get_mut(sighting.id.index()) {
            // A sighting has no clock, so the one that has been flown along here is wound back to it.
            let mut seen = Ship { clock: ship.clock, ..sighting.ship(tick, &self.course) };
            let rate = if at.0 > 0 { ship.clock.0 / f64::from(at.0) } else { 1.0 };
            seen.clock.0 += if seen.is_done(&self.course) {
                0.0
            } else {
                rate * (f64::from(tick.0) - f64::from(at.0))
            };
            (*at, *ship, *input) = (tick, seen, sighting.input());
        }
    }

    fn finish(&mut self, results: &[Standing]) {
        self.program.iter().for_each(|program| program.tell(protocol::end(results)));
        self.dismiss(true);
    }
}
