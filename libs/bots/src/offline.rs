//! A race in lockstep. It waits for every answer, so it is the same however busy the machine is.
//!
//! Its programs all get the same question and think at the same time. No answer is used until all are
//! in, so the order in which they come makes no difference.

use std::cell::LazyCell;
use std::sync::Arc;
use std::time::Duration;

use latehome_formats::report::Faults;
use latehome_shared::flight::{Input, Rescue};
use latehome_shared::pilot::{self, Pilot, Surroundings};
use latehome_shared::race::{Entrant, Fleet, Mode, Race, ShipId};
use latehome_shared::replay::{Recording, Replay};
use latehome_shared::time::Tick;

use crate::fault::Retired;
use crate::pipes::Lockstep;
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
    Program { program: Box<Program<Lockstep>>, next: Input },
    Retired,
}

/// The controls of every ship in a race, and what their programs have left so far.
struct Drivers {
    ships: Vec<Controls>,
    patience: Duration,
    /// The last tick about which the programs were asked.
    asked: Option<Tick>,
    faults: Faults,
    logs: Vec<(ShipId, Vec<u8>)>,
}

/// Flies a whole race in `fleet`, which has a ship for each of `field`, waiting `patience` for each
/// answer. A bot's own failure retires it, and only this machine's stops the race.
pub fn race(
    fleet: &Arc<Fleet>,
    field: &[(String, Driver)],
    patience: Duration,
) -> Result<Flown, Shortage> {
    match fleet.course().mode() {
        Mode::TimeAttack { seconds } => time_attack::fly(fleet, field, seconds, patience),
        _ => fly(fleet, field, u32::MAX, patience),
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
    let mut drivers = Drivers { ships, patience, asked: None, faults, logs: Vec::new() };
    let replay = start_line(fleet, field).fly(|race, id| {
        if race.tick().0 >= most_ticks {
            Input::asking(Rescue::GiveUp)
        } else {
            drivers.steer(race, id)
        }
    });
    let (faults, logs) = drivers.dismiss(&replay);
    Ok(Flown { replay, faults, unstarted, logs })
}

/// The race of `field` in `fleet`, before its first tick.
pub(crate) fn start_line(fleet: &Arc<Fleet>, field: &[(String, Driver)]) -> Recording {
    let entrants = field.iter().map(|(name, _)| Entrant { name: name.clone(), filler: false });
    Recording::new(Race::of(fleet.clone(), Vec::from_iter(entrants)))
}

impl Drivers {
    fn steer(&mut self, race: &Race, id: ShipId) -> Input {
        let tick = race.tick();
        if tick.0.is_multiple_of(ASK_EVERY) && self.asked.replace(tick) != Some(tick) {
            self.ask_programs(race);
        }
        match &mut self.ships[id.index()] {
            Controls::BuiltIn(_) if are_stopped() => Input::COAST,
            Controls::BuiltIn(pilot) => pilot::steer_in(race, id, &mut **pilot),
            Controls::Program { next, .. } => std::mem::replace(next, next.held()),
            // A ship that drifted on in a match would be free kills for whoever found it.
            Controls::Retired if race.arena().is_some() => Input::asking(Rescue::GiveUp),
            Controls::Retired => Input::COAST,
        }
    }

    /// Asks each program whose ship is still in the race about this tick.
    fn ask_programs(&mut self, race: &Race) {
        let tick = race.tick();
        let question = LazyCell::new(|| {
            protocol::tick(tick, race.ships(), Surroundings::of(race), race.course())
        });
        let ships = ShipId::all().zip(&mut self.ships).zip(race.ships());
        let programs = ships.filter_map(|((id, controls), ship)| {
            let Controls::Program { program, .. } = controls else { return None };
            Some((id, (&mut **program, (!ship.is_done(race.course())).then(|| question.clone()))))
        });
        let (ids, programs): (Vec<_>, Vec<_>) = programs.unzip();
        let patience = allowing_for_start_up(self.patience, tick == Tick(0));
        let answers = Program::ask_all(programs, tick, patience);
        for (id, answer) in ids.into_iter().zip(answers) {
            match (answer, &mut self.ships[id.index()]) {
                (Ok(input), Controls::Program { next, .. }) => *next = input,
                (Ok(_), _) => {}
                (Err(retired), _) => {
                    let name = race.entrants()[id.index()].name.clone();
                    self.faults.insert(name, retired.to_string());
                    self.finish(id, false);
                }
            }
        }
    }

    /// Ends ship `id`'s program, if it has one, and keeps its log.
    fn finish(&mut self, id: ShipId, patiently: bool) {
        let controls = std::mem::replace(&mut self.ships[id.index()], Controls::Retired);
        if let Controls::Program { program, .. } = controls {
            self.logs.push((id, program.finish(patiently)));
        }
    }

    /// Tells the programs how the race ended, and gives their faults and logs.
    fn dismiss(mut self, replay: &Replay) -> (Faults, Vec<(ShipId, Vec<u8>)>) {
        let end = protocol::end(&replay.results, &self.faults);
        for controls in &mut self.ships {
            if let Controls::Program { program, .. } = controls {
                program.tell_last(end.clone());
            }
        }
        for id in ShipId::all().take(self.ships.len()) {
            self.finish(id, true);
        }
        self.logs.retain(|(_, log)| !log.is_empty());
        (self.faults, self.logs)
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
                let mut program = Box::new(Program::start(command, true)?);
                program.tell(protocol::race(id, fleet.course_of(id)));
                Ok(Self::Program { program, next: Input::COAST })
            }
        }
    }
}
