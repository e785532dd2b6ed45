//! A race in lockstep. It waits for every answer, so it is the same however busy the machine is.
//!
//! Bots are asked one at a time. So no more of them think at once than there are races running, and
//! none is starved into a timeout by its rivals.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use latehome_shared::flight::Input;
use latehome_shared::map::Course;
use latehome_shared::pilot::{Pilot, PilotKind};
use latehome_shared::race::{Entrant, Race, ShipId};
use latehome_shared::replay::{Recording, Replay};
use latehome_shared::time::Tick;

use super::program::Program;
use super::protocol::{self, ASK_EVERY};
use super::{BotCommand, Retired};

/// Who flies a ship.
#[derive(Clone, Debug)]
pub enum Driver {
    /// A built-in pilot.
    BuiltIn(PilotKind),
    /// Another program.
    Command(BotCommand),
}

/// How long a bot may keep a race waiting.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// For any one answer.
    pub answer: Duration,
}

impl Limits {
    /// The usual limit, in seconds.
    pub const SECONDS: u64 = 10;

    /// The first answer gets three times as long, for the bot to start up in.
    pub(super) fn for_answer(self, is_first: bool) -> Duration {
        self.answer * if is_first { 3 } else { 1 }
    }

    pub(super) fn hung(self, tick: Tick, is_first: bool) -> Retired {
        Retired {
            tick,
            why: format!("it gave no answer in {} s", self.for_answer(is_first).as_secs_f64()),
        }
    }
}

/// A finished race, and what its programs left.
#[derive(Debug)]
pub struct Flown {
    /// The race.
    pub replay: Replay,
    /// Those that were retired, by name.
    pub retired: Vec<(String, Retired)>,
    /// What each wrote to standard error, if it wrote anything.
    pub logs: Vec<(ShipId, Vec<u8>)>,
}

enum Seat {
    BuiltIn(Box<dyn Pilot>),
    Program(Program),
    Empty,
}

/// Flies a whole race. It fails only if a program can't be started.
pub fn race(course: &Arc<Course>, field: &[(String, Driver)], limits: Limits) -> io::Result<Flown> {
    let seat = |(id, (name, driver)): (ShipId, &(String, Driver))| match driver {
        Driver::BuiltIn(kind) => Ok(Seat::BuiltIn(kind.pilot(course, name))),
        Driver::Command(command) => {
            let program = Program::start(command, true)?;
            program.tell(protocol::race(id, course.map()));
            Ok(Seat::Program(program))
        }
    };
    let mut seats = ShipId::all().zip(field).map(seat).collect::<io::Result<Vec<_>>>()?;
    let entrants = field.iter().map(|(name, _)| Entrant { name: name.clone(), filler: false });
    let mut recording = Recording::new(Race::new(course.clone(), Vec::from_iter(entrants)));
    let (mut inputs, mut retired, mut logs) =
        (vec![Input::COAST; field.len()], Vec::new(), Vec::new());

    while !recording.race().is_over() {
        for ((id, seat), input) in ShipId::all().zip(&mut seats).zip(&mut inputs) {
            *input = seat.steer(recording.race(), id, *input, limits).unwrap_or_else(|why| {
                retired.push((field[id.index()].0.clone(), why));
                if let Seat::Program(program) = std::mem::replace(seat, Seat::Empty) {
                    logs.push((id, program.finish(false)));
                }
                Input::COAST
            });
        }
        recording.step(&inputs);
    }
    let replay = recording.finish();
    for (id, seat) in ShipId::all().zip(seats) {
        if let Seat::Program(program) = seat {
            program.tell(protocol::end(&replay.results));
            logs.push((id, program.finish(true)));
        }
    }
    logs.retain(|(_, log)| !log.is_empty());
    Ok(Flown { replay, retired, logs })
}

impl Seat {
    fn steer(
        &mut self,
        race: &Race,
        id: ShipId,
        last: Input,
        limits: Limits,
    ) -> Result<Input, Retired> {
        let (tick, ship) = (race.tick(), &race.ships()[id.index()]);
        match self {
            _ if ship.is_done(race.course()) => Ok(Input::COAST),
            Self::BuiltIn(pilot) => Ok(pilot.steer(tick, ship)),
            Self::Program(program) if tick.0.is_multiple_of(ASK_EVERY) => {
                program.tell(protocol::tick(tick, race.ships(), race.course()));
                let is_first = tick == Tick(0);
                program
                    .answer(tick, Instant::now() + limits.for_answer(is_first))?
                    .ok_or_else(|| limits.hung(tick, is_first))
            }
            Self::Program(_) | Self::Empty => Ok(last.held()),
        }
    }
}
