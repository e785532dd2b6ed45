//! The bots that a server flies itself. They think away from the tick and fly ahead of it, as a
//! client does, and their inputs wait in the same inboxes as anyone's.

use std::collections::BTreeMap;
use std::path::PathBuf;

use latehome_bots::{Driver, LivePilot};
use latehome_net::wire::RaceId;
use latehome_shared::flight::{Input, Ship};
use latehome_shared::pilot::Pilot;
use latehome_shared::prediction::Prediction;
use latehome_shared::race::{Race, ShipId, Standing};
use latehome_shared::sighting::Sighting;
use latehome_shared::time::Tick;
use rayon::prelude::*;

/// Bots of one race that take their orders together. Each program is a squad of its own, so that a
/// slow one makes nobody else late.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Squad {
    pub(super) heat: RaceId,
    pub(super) number: usize,
}

/// Work for a squad.
#[derive(Debug)]
pub struct Order(pub(super) Squad, pub(super) Task);

impl Order {
    /// Whom it is for.
    pub fn squad(&self) -> Squad {
        self.0
    }

    /// Whether the squad gets no more after it.
    pub fn is_last(&self) -> bool {
        matches!(self.1, Task::Dismiss(_))
    }
}

#[derive(Debug)]
pub(super) enum Task {
    /// Get these pilots ready for `race`. A program's standard error is kept beside the path `logs`.
    Board {
        race: Box<Race>,
        bots: Vec<(ShipId, Driver)>,
        logs: Option<PathBuf>,
    },
    /// At `tick` their ships are `own`, and all are as `seen`: decide their inputs up to `until`.
    Fly {
        tick: Tick,
        own: Vec<Ship>,
        seen: Vec<Sighting>,
        until: Tick,
    },
    Dismiss(Vec<Standing>),
}

/// The inputs that an [`Order`] asked for.
#[derive(Debug)]
pub struct Report {
    pub(super) squad: Squad,
    pub(super) until: Tick,
    /// For each of the squad in turn, its changes of input.
    pub(super) changes: Vec<Vec<(Tick, Input)>>,
}

/// Any number of squads.
#[derive(Default)]
pub struct Crew(BTreeMap<Squad, Vec<Hand>>);

struct Hand {
    pilot: Box<dyn Pilot>,
    prediction: Prediction,
    last: Input,
}

impl Crew {
    /// Carries out `order`. This may take a good part of a second.
    pub fn handle(&mut self, Order(squad, task): Order) -> Option<Report> {
        match task {
            Task::Board { race, bots, logs } => {
                let board = |(id, driver): &(ShipId, Driver)| {
                    let log = logs.as_deref().map(|path| latehome_bots::log_beside(path, *id));
                    Hand::new(&race, *id, driver, log)
                };
                self.0.insert(squad, bots.par_iter().map(board).collect());
                None
            }
            Task::Fly { tick, own, seen, until } => {
                let hands = self.0.get_mut(&squad)?.par_iter_mut().zip(own);
                let changes =
                    hands.map(|(hand, ship)| hand.fly(tick, ship, &seen, until)).collect();
                Some(Report { squad, until, changes })
            }
            Task::Dismiss(results) => {
                self.0.remove(&squad)?.iter_mut().for_each(|hand| hand.pilot.finish(&results));
                None
            }
        }
    }
}

impl Hand {
    fn new(race: &Race, id: ShipId, driver: &Driver, log: Option<PathBuf>) -> Self {
        let (fleet, name) = (race.fleet(), &race.entrants()[id.index()].name);
        let pilot = match driver {
            Driver::BuiltIn(kind) => kind.pilot(fleet, name, id),
            Driver::Command(command) => match LivePilot::new(command, fleet, name, id, log) {
                Ok(pilot) => Box::new(pilot),
                Err(_) => Box::new(LivePilot::as_guest(command, fleet, name, id)),
            },
        };
        let prediction = Prediction::new(fleet.course_of(id).clone(), Tick(0), fleet.start_of(id));
        Self { pilot, prediction, last: Input::COAST }
    }

    fn fly(
        &mut self,
        tick: Tick,
        ship: Ship,
        seen: &[Sighting],
        until: Tick,
    ) -> Vec<(Tick, Input)> {
        self.prediction.confirm(tick, ship);
        seen.iter().for_each(|sighting| self.pilot.sight(tick, sighting));
        let mut changes = Vec::new();
        while self.prediction.tick() < until {
            let tick = self.prediction.tick();
            let input = self.pilot.steer(tick, self.prediction.ship());
            if input != self.last.held() {
                changes.push((tick, input));
            }
            self.last = input;
            self.prediction.step(input);
        }
        changes
    }
}
