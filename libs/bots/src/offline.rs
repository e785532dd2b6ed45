//! A race in lockstep. It waits for every answer, so it is the same however busy the machine is.
//!
//! Bots are asked one at a time. So no more of them think at once than there are races running, and
//! none is starved into a timeout by its rivals.

use std::sync::Arc;
use std::time::{Duration, Instant};

use latehome_formats::report::Faults;
use latehome_shared::flight::{Input, Rescue};
use latehome_shared::pilot::{self, Pilot};
use latehome_shared::race::{Entrant, Fleet, Mode, Race, ShipId};
use latehome_shared::replay::{Recording, Replay};
use latehome_shared::time::Tick;

use crate::fault::Retired;
use crate::program::{Program, allowing_for_start_up};
use crate::protocol::{self, ASK_EVERY};
use crate::{Driver, Shortage, StartError, are_stopped, time_attack};

/// A finished race, and what its programs left.
#[derive(Debug)]
pub struct Flown {
    /// The race.
    pub replay: Replay,
    /// Why each program that was retired was.
    pub faults: Faults,
    /// Of those, the ones whose commands couldn't be run at all.
    pub unstarted: Vec<StartError>,
    /// What each wrote to standard error, if it wrote anything.
    pub logs: Vec<(ShipId, Vec<u8>)>,
}

/// What is at the controls of one ship.
enum Controls {
    BuiltIn(Box<dyn Pilot>),
    Program { program: Program, held: Input },
    Retired,
}

/// The latest `tick` message, which is the same for every bot in the race.
#[derive(Default)]
struct Question(Option<(Tick, Arc<str>)>);

/// Flies a whole race in `fleet`, which has a ship for each of `field`, waiting `patience` for each
/// answer. A bot's own failure retires it, and only this machine's stops the race.
pub fn race(
    fleet: &Arc<Fleet>,
    field: &[(String, Driver)],
    patience: Duration,
) -> Result<Flown, Shortage> {
    match fleet.course().mode() {
        Mode::Race => fly(fleet, field, u32::MAX, patience),
        Mode::TimeAttack { seconds } => time_attack::fly(fleet, field, seconds, patience),
    }
}

/// Flies them all from the start, once. Those who are still flying after `most_ticks` give up.
pub(crate) fn fly(
    fleet: &Arc<Fleet>,
    field: &[(String, Driver)],
    most_ticks: u32,
    patience: Duration,
) -> Result<Flown, Shortage> {
    let (mut ships, mut faults, mut unstarted) = (Vec::new(), Faults::new(), Vec::new());
    for (id, (name, driver)) in ShipId::all().zip(field) {
        ships.push(match Controls::new(fleet, id, name, driver) {
            Ok(controls) => controls,
            Err(StartError::Machine(shortage)) => return Err(shortage),
            Err(error) => {
                faults.insert(name.clone(), Retired::unstarted(&error).to_string());
                unstarted.push(error);
                Controls::Retired
            }
        });
    }
    let entrants = field.iter().map(|(name, _)| Entrant { name: name.clone(), filler: false });
    let recording = Recording::new(Race::of(fleet.clone(), Vec::from_iter(entrants)));
    let (mut question, mut logs) = (Question::default(), Vec::new());
    let replay = recording.fly(|race, id| {
        if race.tick().0 >= most_ticks {
            return Input::asking(Rescue::GiveUp);
        }
        let controls = &mut ships[id.index()];
        controls.steer(race, id, &mut question, patience).unwrap_or_else(|retired| {
            faults.insert(field[id.index()].0.clone(), retired.to_string());
            if let Controls::Program { program, .. } =
                std::mem::replace(controls, Controls::Retired)
            {
                logs.push((id, program.finish(false)));
            }
            Input::COAST
        })
    });
    let end = protocol::end(&replay.results, &faults);
    for (id, controls) in ShipId::all().zip(ships) {
        if let Controls::Program { program, .. } = controls {
            program.tell(end.clone());
            logs.push((id, program.finish(true)));
        }
    }
    logs.retain(|(_, log)| !log.is_empty());
    Ok(Flown { replay, faults, unstarted, logs })
}

impl Question {
    fn about(&mut self, race: &Race) -> Arc<str> {
        self.0.take_if(|(tick, _)| *tick != race.tick());
        let write = || (race.tick(), protocol::tick(race.tick(), race.ships(), race.course()));
        self.0.get_or_insert_with(write).1.clone()
    }
}

impl Controls {
    fn new(
        fleet: &Arc<Fleet>,
        id: ShipId,
        name: &str,
        driver: &Driver,
    ) -> Result<Self, StartError> {
        match driver {
            Driver::BuiltIn(kind) => Ok(Self::BuiltIn(kind.pilot(fleet, name, id))),
            Driver::Command(command) => {
                let program = Program::start(command, true)?;
                program.tell(protocol::race(id, fleet.course_of(id).map()));
                Ok(Self::Program { program, held: Input::COAST })
            }
        }
    }

    fn steer(
        &mut self,
        race: &Race,
        id: ShipId,
        question: &mut Question,
        patience: Duration,
    ) -> Result<Input, Retired> {
        let tick = race.tick();
        match self {
            Self::BuiltIn(_) if are_stopped() => Ok(Input::COAST),
            Self::BuiltIn(pilot) => Ok(pilot::steer_in(race, id, &mut **pilot)),
            Self::Program { program, held } if tick.0.is_multiple_of(ASK_EVERY) => {
                program.tell(question.about(race));
                let patience = allowing_for_start_up(patience, tick == Tick(0));
                let answer = program.answer(tick, Instant::now() + patience)?;
                answer
                    .inspect(|input| *held = input.held())
                    .ok_or_else(|| Retired::hung(tick, patience))
            }
            Self::Program { held, .. } => Ok(*held),
            Self::Retired => Ok(Input::COAST),
        }
    }
}
