//! The filler bots. They think away from the tick and fly ahead of it, as a client does, and their
//! inputs wait in the same inboxes as anyone's.

use std::collections::BTreeMap;
use std::sync::Arc;

use latehome_shared::flight::{Input, Ship};
use latehome_shared::map::Course;
use latehome_shared::pilot::{Pilot, PilotKind};
use latehome_shared::prediction::Prediction;
use latehome_shared::time::Tick;
use latehome_shared::wire::HeatId;
use rayon::prelude::*;

/// Work for the crew.
#[derive(Debug)]
pub struct Order(pub(super) HeatId, pub(super) Task);

#[derive(Debug)]
pub(super) enum Task {
    /// Get pilots with these names ready.
    Board(Arc<Course>, PilotKind, Vec<String>),
    /// Their ships are these at `tick`: decide their inputs up to `until`.
    Fly {
        tick: Tick,
        ships: Vec<Ship>,
        until: Tick,
    },
    Dismiss,
}

/// The inputs that an [`Order`] asked for.
#[derive(Debug)]
pub struct Report {
    pub(super) heat: HeatId,
    pub(super) until: Tick,
    /// For each filler in turn, its changes of input.
    pub(super) changes: Vec<Vec<(Tick, Input)>>,
}

/// The filler bots of every race on a server.
#[derive(Default)]
pub struct Crew(BTreeMap<HeatId, Vec<Filler>>);

struct Filler {
    pilot: Box<dyn Pilot>,
    prediction: Prediction,
    last: Input,
}

impl Crew {
    /// Carries out `order`. This may take a good part of a second.
    pub fn handle(&mut self, Order(heat, task): Order) -> Option<Report> {
        match task {
            Task::Board(course, kind, names) => {
                let fillers = names.par_iter().map(|name| Filler {
                    pilot: kind.pilot(&course, name),
                    prediction: Prediction::new(course.clone(), Tick(0), Ship::at_start(&course)),
                    last: Input::COAST,
                });
                self.0.insert(heat, fillers.collect());
                None
            }
            Task::Fly { tick, ships, until } => {
                let fillers = self.0.get_mut(&heat)?.par_iter_mut().zip(ships);
                let changes = fillers.map(|(filler, ship)| filler.fly(tick, ship, until)).collect();
                Some(Report { heat, until, changes })
            }
            Task::Dismiss => {
                self.0.remove(&heat);
                None
            }
        }
    }
}

impl Filler {
    fn fly(&mut self, tick: Tick, ship: Ship, until: Tick) -> Vec<(Tick, Input)> {
        self.prediction.confirm(tick, ship);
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
