//! The built-in pilots in a match. Each decision picks a [goal](tactics), finds [the way](navigation)
//! there, works [the keys](helm) to fly it, and [aims](gunnery).

mod gunnery;
mod helm;
mod navigation;
mod tactics;

use std::cell::Cell;
use std::sync::Arc;

use super::rivals::Rivals;
use super::{Pilot, StepBudget, Surroundings};
use crate::arena::Arena;
use crate::fleet::Fleet;
use crate::flight::{Input, Ship, ShipId, Sky, Status, Weapon};
use crate::map::Course;
use crate::random::{Digest, Random};
use crate::sighting::Sighting;
use crate::sort;
use crate::time::Tick;
use crate::vector::Vec2;
use gunnery::Solution;
use navigation::Navigator;
use tactics::Goal;

/// Ticks for which a pilot circles an enemy one way before it may turn back.
const WEAVE: u32 = 45;
/// The share of the distance to its goal that a pilot means to close in a tick.
const APPROACH: f64 = 0.025;

/// How good a pilot is.
#[derive(Clone, Copy)]
pub(super) struct Skill {
    /// Ticks between decisions.
    pub(super) reaction: u32,
    /// The most by which its aim is out, in radians.
    pub(super) aim_error: f64,
    /// Its speed across the arena, and round an enemy, in px a tick.
    pub(super) cruise: f64,
    pub(super) circling: f64,
    /// For how many ticks it flies a thrust in its head, to see whether that ends in a hole.
    pub(super) foresight: u32,
    /// How much room it gives a hole, as a share of the radius within which that is to be feared.
    pub(super) wariness: f64,
    /// Whether it allows for gravity when it fires a slug.
    pub(super) bends_slugs: bool,
    pub(super) guns: &'static [Weapon],
}

impl Skill {
    pub(super) const ROOKIE: Self = Self {
        reaction: 12,
        aim_error: 0.3,
        cruise: 3.6,
        circling: 0.8,
        foresight: 16,
        wariness: 0.6,
        bends_slugs: false,
        guns: &Weapon::ALL,
    };
    pub(super) const CAREFUL: Self = Self {
        reaction: 8,
        aim_error: 0.08,
        cruise: 4.0,
        circling: 1.5,
        foresight: 48,
        wariness: 1.1,
        ..Self::ROOKIE
    };
    pub(super) const ACE: Self = Self {
        reaction: 4,
        aim_error: 0.01,
        cruise: 5.2,
        circling: 2.5,
        wariness: 0.8,
        bends_slugs: true,
        ..Self::CAREFUL
    };
}

pub(super) struct Combatant {
    course: Arc<Course>,
    id: ShipId,
    skill: Skill,
    seed: Digest,
    navigator: Navigator,
    rivals: Rivals,
    arena: Option<Arena>,
    /// How many ticks before a multiple of its reaction time the pilot decides.
    head_start: u32,
    /// Whether the decision for the coming tick has been made already.
    has_decided: bool,
    thrust: Input,
    solution: Option<Solution>,
}

/// All that a pilot knows as it decides.
struct Situation<'a> {
    id: ShipId,
    ship: &'a Ship,
    /// The enemies and the allies that are in flight, nearest first.
    enemies: Vec<(ShipId, Ship)>,
    allies: Vec<(ShipId, Ship)>,
    arena: &'a Arena,
    course: &'a Course,
    sky: Sky,
    skill: Skill,
    /// What the decision has cost so far, as [`StepBudget`] counts it.
    steps: Cell<u32>,
}

impl Situation<'_> {
    fn count_steps(&self, steps: u32) {
        self.steps.set(self.steps.get() + steps);
    }
}

impl Combatant {
    pub(super) fn new(fleet: &Fleet, name: &str, id: ShipId, skill: Skill) -> Self {
        let course = fleet.course_of(id).clone();
        Self {
            id,
            skill,
            seed: Digest::default().bytes(name.as_bytes()).word(course.map().seed.unwrap_or(0)),
            navigator: Navigator::new(&course),
            rivals: Rivals::default(),
            arena: Arena::new(fleet),
            head_start: 0,
            has_decided: false,
            thrust: Input::COAST,
            solution: None,
            course,
        }
    }

    /// Has the pilots of one match decide on different ticks, by their ships' numbers.
    pub(super) fn taking_turns(self) -> Self {
        Self { head_start: self.id.0.into(), ..self }
    }

    fn decide(&mut self, tick: Tick, ship: &Ship, budget: &mut StepBudget) {
        let Some(arena) = &self.arena else { return };
        let (id, course, skill) = (self.id, &*self.course, self.skill);
        let mut rivals = Vec::from_iter(self.rivals.at(tick, course));
        let distance = |(_, rival): &(ShipId, Ship)| (rival.position - ship.position).length();
        sort::by_number(&mut rivals, distance);
        let (allies, enemies) =
            rivals.into_iter().partition(|&(rival, _)| arena.tally.are_allies(id, rival));
        let now = Situation {
            id,
            ship,
            enemies,
            allies,
            arena,
            course,
            sky: Sky::at(course, tick),
            skill,
            steps: Cell::new(1),
        };

        let luck = |when: u32| Random::new(self.seed.word(when.into()).finish());
        let circling = skill.circling * luck(tick.0 / WEAVE).sign();
        let wanted = velocity_for(tactics::goal(&now), circling, &now, &mut self.navigator);
        self.thrust = helm::thrust_for(wanted, &now);
        self.solution = gunnery::solve(&now, luck(tick.0).between(-1.0, 1.0) * skill.aim_error);
        budget.spend(now.steps.get());
    }
}

/// The velocity that serves `goal`. Once the pilot is near enough, it goes round at the speed `circling`.
fn velocity_for(goal: Goal, circling: f64, now: &Situation<'_>, navigator: &mut Navigator) -> Vec2 {
    let (position, cruise) = (now.ship.position, now.skill.cruise);
    let waypoint = navigator.waypoint(position, goal.position, |cells| now.count_steps(cells));
    let (way, distance) = ((waypoint - position).unit(), (goal.position - position).length());
    if waypoint != goal.position {
        return way * cruise;
    }
    match goal.stand_off {
        None => (goal.velocity * 0.7 + way * cruise).capped(1.25 * cruise),
        Some(gap) => {
            let closing = (way * ((distance - gap) * APPROACH)).capped(cruise);
            (goal.velocity * 0.5 + closing + way.perpendicular() * circling).capped(cruise)
        }
    }
}

impl Pilot for Combatant {
    fn steer(&mut self, tick: Tick, ship: &Ship) -> Input {
        self.think(tick, ship, &mut StepBudget::unlimited());
        self.has_decided = false;
        if ship.status != Status::Flying {
            (self.thrust, self.solution) = (Input::COAST, None);
        }
        self.solution.map_or(self.thrust, |solution| solution.added_to(self.thrust, ship))
    }

    fn think(&mut self, tick: Tick, ship: &Ship, budget: &mut StepBudget) -> bool {
        let is_due = (tick.0 + self.head_start).is_multiple_of(self.skill.reaction);
        if is_due && ship.status == Status::Flying && !self.has_decided {
            if budget.left() == 0 {
                return false;
            }
            self.decide(tick, ship, budget);
            self.has_decided = true;
        }
        true
    }

    fn sight(&mut self, tick: Tick, sighting: &Sighting) {
        if sighting.id != self.id {
            self.rivals.note(tick, sighting);
        }
    }

    fn survey(&mut self, _: Tick, surroundings: Surroundings<'_>) {
        if let Some(arena) = surroundings.arena {
            self.arena = Some(arena.clone());
        }
    }
}
