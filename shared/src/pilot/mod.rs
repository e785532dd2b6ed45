//! The built-in pilots. They are the yardstick for rules and courses, so their handicaps are fixed.
//! They are deterministic, and have only the controls that a person has: eight ways to thrust, four to
//! boost, and where there are weapons, an aim.

mod ace;
pub(crate) mod aim;
mod budget;
mod combat;
mod gunner;
mod rivals;
mod rookie;

use std::fmt;
use std::sync::Arc;

use bincode::{Decode, Encode};
use serde::{Deserialize, Serialize};

pub use budget::StepBudget;
use combat::{Combatant, Skill};
pub use rivals::Rivals;

use crate::arena::Arena;
use crate::fleet::Fleet;
use crate::flight::{Input, Ship, ShipId, Shot, Weapon};
use crate::outcome::Standing;
use crate::race::Race;
use crate::sighting::Sighting;
use crate::structure::Structures;
use crate::time::Tick;
use crate::vector::{Vec2, vec2};

/// Ticks between one look at the rivals and the next, offline.
const SIGHT_EVERY: u32 = 5;

/// What there is to see in a race besides its ships.
#[derive(Clone, Copy, Debug, Default)]
pub struct Surroundings<'a> {
    /// The shots in flight.
    pub shots: &'a [Shot],
    /// The score and the flags, in a match.
    pub arena: Option<&'a Arena>,
    /// The structures, if they are known.
    pub structures: Option<&'a Structures>,
}

impl<'a> Surroundings<'a> {
    /// What there is to see in `race` now.
    pub fn of(race: &'a Race) -> Self {
        Self {
            shots: &race.barrage().shots,
            arena: race.arena(),
            structures: Some(race.structures()),
        }
    }
}

/// Something that flies a ship through one race.
pub trait Pilot: Send {
    /// The input for `tick`, given the ship as that tick begins. Ticks usually come one after
    /// another, but a network fault may skip or repeat some.
    fn steer(&mut self, tick: Tick, ship: &Ship) -> Input;

    /// Does as much as `budget` covers of the thinking that [`Pilot::steer`] would do for the same
    /// tick and ship, and says whether that is all done. Calling it never changes how the pilot flies.
    fn think(&mut self, _: Tick, _: &Ship, _: &mut StepBudget) -> bool {
        true
    }

    /// News of a rival as it was at a tick. An offline race gives it only if there are weapons.
    fn sight(&mut self, _: Tick, _: &Sighting) {}

    /// News of everything else as it was at a tick. It comes when news of rivals does.
    fn survey(&mut self, _: Tick, _: Surroundings<'_>) {}

    /// Whether the pilot looks at the shots in its surroundings. A client has to fly every shot to know where
    /// it is, so it does that only for such a pilot.
    fn watches_shots(&self) -> bool {
        false
    }

    /// A live race has ended with these results.
    fn finish(&mut self, _: &[Standing]) {}

    /// Why the pilot stopped flying the ship, if it is another program and has been retired.
    fn fault(&self) -> Option<String> {
        None
    }
}

/// Which built-in pilot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PilotKind {
    /// Full thrust towards +x, and nothing else.
    Forward,
    /// Looks four seconds ahead, late and a little clumsily.
    Rookie,
    /// The ace, kept away from black holes and stars.
    Careful,
    /// A beam search.
    Ace,
}

impl PilotKind {
    /// All four, weakest first.
    pub const ALL: [Self; 4] = [Self::Forward, Self::Rookie, Self::Careful, Self::Ace];

    /// The pilot that has this `name`.
    pub fn called(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    /// The name that the command line uses.
    pub fn name(self) -> &'static str {
        match self {
            Self::Forward => "forward",
            Self::Rookie => "rookie",
            Self::Careful => "careful",
            Self::Ace => "ace",
        }
    }

    /// A pilot for ship `id` of one race. `name` seeds its mistakes. The searching pilots plan their opening
    /// here, which takes a moment: call this before the start, and away from any live tick.
    pub fn pilot(self, fleet: &Arc<Fleet>, name: &str, id: ShipId) -> Box<dyn Pilot> {
        if fleet.course().arena().is_some() {
            return self.combatant(fleet, name, id, &Weapon::ALL);
        }
        let mut pilot = self.racer(fleet, name, id);
        pilot.think(Tick(0), &fleet.start_of(id), &mut StepBudget::unlimited());
        pilot
    }

    /// A pilot who shares a thread with the frames. It plans nothing until it is asked to
    /// [think](Pilot::think), and in a match it takes turns with the others to decide, so that they
    /// don't all need the same frame.
    pub fn between_frames(self, fleet: &Arc<Fleet>, name: &str, id: ShipId) -> Box<dyn Pilot> {
        match self.skill().filter(|_| fleet.course().arena().is_some()) {
            Some(skill) => Box::new(Combatant::new(fleet, name, id, skill).taking_turns()),
            None => self.racer(fleet, name, id),
        }
    }

    /// A pilot for ship `id` of one match, who uses only these `guns`.
    pub fn combatant(
        self,
        fleet: &Fleet,
        name: &str,
        id: ShipId,
        guns: &'static [Weapon],
    ) -> Box<dyn Pilot> {
        match self.skill() {
            Some(skill) => Box::new(Combatant::new(fleet, name, id, Skill { guns, ..skill })),
            None => Box::new(Forward),
        }
    }

    /// A pilot for a race to Earth, who has yet to plan its opening.
    fn racer(self, fleet: &Fleet, name: &str, id: ShipId) -> Box<dyn Pilot> {
        let (course, start) = (fleet.course_of(id), fleet.start_of(id));
        let pilot: Box<dyn Pilot> = match self {
            Self::Forward => return Box::new(Forward),
            Self::Rookie => Box::new(rookie::Rookie::new(course.clone(), name)),
            Self::Careful => Box::new(ace::Ace::careful(course.clone(), start)),
            Self::Ace => Box::new(ace::Ace::daring(course.clone(), start)),
        };
        if course.map().weapons.enabled {
            Box::new(gunner::Gunner::new(pilot, course.clone(), id))
        } else {
            pilot
        }
    }

    /// How well this kind fights in a match. `forward` doesn't fight.
    fn skill(self) -> Option<Skill> {
        match self {
            Self::Forward => None,
            Self::Rookie => Some(Skill::ROOKIE),
            Self::Careful => Some(Skill::CAREFUL),
            Self::Ace => Some(Skill::ACE),
        }
    }
}

impl fmt::Display for PilotKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Gives `pilot` its news of the rivals and of everything else, if that is due in this tick of an
/// offline race.
pub(crate) fn show_race(race: &Race, pilot: &mut dyn Pilot) {
    if race.course().map().weapons.enabled && race.tick().0.is_multiple_of(SIGHT_EVERY) {
        for (rival, ship) in ShipId::all().zip(race.ships()) {
            pilot.sight(
                race.tick(),
                &Sighting::of(rival, ship, Input::COAST, race.fleet().course_of(rival)),
            );
        }
        pilot.survey(race.tick(), Surroundings::of(race));
    }
}

/// What `pilot` does with ship `id` in this tick of a race that is stepped without being recorded.
pub fn steer_in(race: &Race, id: ShipId, pilot: &mut dyn Pilot) -> Input {
    show_race(race, pilot);
    pilot.steer(race.tick(), &race.ships()[id.index()])
}

struct Forward;

impl Pilot for Forward {
    fn steer(&mut self, _: Tick, _: &Ship) -> Input {
        Input::thrusting(vec2(1.0, 0.0))
    }
}

/// The eight thrusts that arrow keys give, each an eighth of a turn from the last, starting with
/// the one nearest to `heading`.
fn compass(heading: Vec2) -> [Input; 8] {
    let mut points = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)]
        .map(|(x, y)| vec2(x.into(), y.into()).unit());
    let alignment = |&index: &usize| points[index].dot(heading);
    let nearest = (0..8).max_by(|a, b| alignment(a).total_cmp(&alignment(b))).unwrap_or(0);
    points.rotate_left(nearest);
    points.map(Input::thrusting)
}
