//! A contest that is flown in this process, and recorded.
//!
//! Each ship is flown by a [`Pilot`] or by inputs from outside: a person's keys, a program's answers
//! or an earlier run. The caller sets the pace, so practice, `simulate` and a league's workers all fly
//! the same way.

use std::sync::Arc;

use crate::assist::{Help, helped_in};
use crate::fleet::{Entrant, Fleet};
use crate::flight::{Input, ShipId};
use crate::map::Course;
use crate::pilot::{self, Pilot, PilotKind, StepBudget};
use crate::race::Race;
use crate::replay::{Recording, Replay};

/// A race or a match, with the pilots who fly it.
pub struct LocalContest {
    recording: Recording,
    /// One for each ship. A ship that has no pilot is flown from outside.
    pilots: Vec<Option<Box<dyn Pilot>>>,
    /// What each ship did in the last tick.
    inputs: Vec<Input>,
    /// Each ship's steering help.
    help: Vec<Help>,
}

impl LocalContest {
    /// Puts each of `pilots` in its ship of `race`, which must be at its start.
    pub fn new(race: Race, pilots: impl IntoIterator<Item = (ShipId, Box<dyn Pilot>)>) -> Self {
        let mut contest = Self {
            pilots: race.ships().iter().map(|_| None).collect(),
            inputs: vec![Input::COAST; race.ships().len()],
            help: vec![Help::Off; race.ships().len()],
            recording: Recording::new(race),
        };
        for (id, mut pilot) in pilots {
            pilot::show_race(contest.race(), &mut *pilot);
            contest.pilots[id.index()] = Some(pilot);
        }
        contest
    }

    /// The race so far.
    pub fn race(&self) -> &Race {
        self.recording.race()
    }

    /// What each ship did in the last tick.
    pub fn inputs(&self) -> &[Input] {
        &self.inputs
    }

    /// Gives whoever flies ship `id` steering help from the next tick on, or takes it away.
    pub fn set_assisted(&mut self, id: ShipId, is_assisted: bool) {
        self.help[id.index()].switch(is_assisted);
    }

    /// How the steering help of ship `id` stands.
    pub fn help(&self, id: ShipId) -> Help {
        self.help[id.index()]
    }

    /// Lets the pilots think about the next tick until `budget` runs out, and says whether all of
    /// them are ready for it. How their thinking is divided between calls never changes a result.
    pub fn think(&mut self, budget: &mut StepBudget) -> bool {
        let race = self.recording.race();
        self.pilots.iter_mut().zip(race.ships()).all(|(pilot, ship)| {
            pilot.as_mut().is_none_or(|pilot| pilot.think(race.tick(), ship, budget))
        })
    }

    /// Flies one tick, after any thinking that the pilots have left to do. `outside` gives the input
    /// of each ship that has no pilot and is still in the race.
    pub fn step(&mut self, mut outside: impl FnMut(&Race, ShipId) -> Input) {
        let race = self.recording.race();
        let ships = ShipId::all().zip(race.ships()).zip(&mut self.pilots);
        for (((id, ship), pilot), input) in ships.zip(&mut self.inputs) {
            let asked = match pilot {
                _ if ship.is_done(race.course()) => Input::COAST,
                Some(pilot) => pilot.steer(race.tick(), ship),
                None => outside(race, id),
            };
            *input = self.help[id.index()].apply(asked, race.tick(), || helped_in(race, id, asked));
        }
        self.recording.step(&self.inputs);
        for pilot in self.pilots.iter_mut().flatten() {
            pilot::show_race(self.recording.race(), &mut **pilot);
        }
    }

    /// Takes the pilots out, so that every ship is flown from outside from now on.
    pub fn dismiss_pilots(&mut self) {
        self.pilots.fill_with(|| None);
    }

    /// Flies to the end, with `outside` as in [`LocalContest::step`].
    pub fn fly(mut self, mut outside: impl FnMut(&Race, ShipId) -> Input) -> Replay {
        while !self.race().is_over() {
            self.step(&mut outside);
        }
        self.recording.finish()
    }

    /// The replay so far. It verifies once the contest is over.
    pub fn replay(&self) -> Replay {
        self.recording.clone().finish()
    }
}

/// The race in `fleet` before its first tick, between entrants with these `names`.
pub fn start_line<'a>(fleet: &Arc<Fleet>, names: impl IntoIterator<Item = &'a str>) -> Race {
    let entrants = names.into_iter().map(|name| Entrant { name: name.to_owned(), filler: false });
    Race::of(fleet.clone(), Vec::from_iter(entrants))
}

/// Flies a whole race between named built-in pilots, in the standard ship.
pub fn simulate(course: &Arc<Course>, field: &[(String, PilotKind)]) -> Replay {
    simulate_in(&Fleet::standard(course.clone(), field.len()), field)
}

/// Flies a whole race between named built-in pilots in `fleet`, which has a ship for each.
pub fn simulate_in(fleet: &Arc<Fleet>, field: &[(String, PilotKind)]) -> Replay {
    let race = start_line(fleet, field.iter().map(|(name, _)| name.as_str()));
    let pilots =
        ShipId::all().zip(field).map(|(id, (name, kind))| (id, kind.pilot(fleet, name, id)));
    LocalContest::new(race, pilots).fly(|_, _| Input::COAST)
}
