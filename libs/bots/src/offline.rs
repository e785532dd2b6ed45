//! A race in lockstep. It waits for every answer, so it is the same however busy the machine is.
//!
//! Bots are asked one at a time. So no more of them think at once than there are races running, and
//! none is starved into a timeout by its rivals.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use latehome_shared::flight::Input;
use latehome_shared::pilot::{self, Pilot, PilotKind};
use latehome_shared::race::{Entrant, Fleet, Race, ShipId};
use latehome_shared::replay::{Recording, Replay};
use latehome_shared::time::Tick;

use crate::program::{Program, allowing_for_start_up, are_stopped};
use crate::protocol::{self, ASK_EVERY};
use crate::{BotCommand, Retired};

/// Who flies a ship.
#[derive(Clone, Debug)]
pub enum Driver {
    /// A built-in pilot.
    BuiltIn(PilotKind),
    /// Another program.
    Command(BotCommand),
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
    /// With the input that it is holding.
    Program(Program, Input),
    Empty,
}

/// Flies a whole race in `fleet`, which has a ship for each of `field`, waiting `patience` for each answer. It fails only if a program can't be started.
pub fn race(
    fleet: &Arc<Fleet>,
    field: &[(String, Driver)],
    patience: Duration,
) -> io::Result<Flown> {
    let seat = |(id, (name, driver)): (ShipId, &(String, Driver))| match driver {
        Driver::BuiltIn(kind) => Ok(Seat::BuiltIn(kind.pilot(fleet, name, id))),
        Driver::Command(command) => {
            let program = Program::start(command, true)?;
            program.tell(protocol::race(id, fleet.course_of(id).map()));
            Ok(Seat::Program(program, Input::COAST))
        }
    };
    let mut seats = ShipId::all().zip(field).map(seat).collect::<io::Result<Vec<_>>>()?;
    let entrants = field.iter().map(|(name, _)| Entrant { name: name.clone(), filler: false });
    let recording = Recording::new(Race::of(fleet.clone(), Vec::from_iter(entrants)));
    let (mut retired, mut logs) = (Vec::new(), Vec::new());
    let replay = recording.fly(|race, id| {
        let seat = &mut seats[id.index()];
        seat.steer(race, id, patience).unwrap_or_else(|why| {
            retired.push((field[id.index()].0.clone(), why));
            if let Seat::Program(program, _) = std::mem::replace(seat, Seat::Empty) {
                logs.push((id, program.finish(false)));
            }
            Input::COAST
        })
    });
    for (id, seat) in ShipId::all().zip(seats) {
        if let Seat::Program(program, _) = seat {
            program.tell(protocol::end(&replay.results));
            logs.push((id, program.finish(true)));
        }
    }
    logs.retain(|(_, log)| !log.is_empty());
    Ok(Flown { replay, retired, logs })
}

impl Seat {
    fn steer(&mut self, race: &Race, id: ShipId, patience: Duration) -> Result<Input, Retired> {
        let tick = race.tick();
        match self {
            Self::BuiltIn(_) if are_stopped() => Ok(Input::COAST),
            Self::BuiltIn(pilot) => Ok(pilot::steer_in(race, id, &mut **pilot)),
            Self::Program(program, held) if tick.0.is_multiple_of(ASK_EVERY) => {
                program.tell(protocol::tick(tick, race.ships(), race.course()));
                let patience = allowing_for_start_up(patience, tick == Tick(0));
                let answer = program.answer(tick, Instant::now() + patience)?;
                answer
                    .inspect(|input| *held = input.held())
                    .ok_or_else(|| Retired::hung(tick, patience))
            }
            Self::Program(_, held) => Ok(*held),
            Self::Empty => Ok(Input::COAST),
        }
    }
}
