//! The client's own ship: its controls, its prediction, and the inputs that the server has yet to
//! acknowledge.

use std::collections::VecDeque;
use std::sync::Arc;

use latehome_net::wire::{Occasion, Own};
use latehome_shared::arena::{Arena, Flag};
use latehome_shared::assist::{Help, helped};
use latehome_shared::fleet::Fleet;
use latehome_shared::flight::{Input, Latch, ShipId, Shot, Status};
use latehome_shared::map::Course;
use latehome_shared::pilot::{Pilot, Rivals, Surroundings};
use latehome_shared::prediction::{EnemyFlag, Prediction, Rival};
use latehome_shared::sighting::Sighting;
use latehome_shared::structure::Structures;
use latehome_shared::time::Tick;
use latehome_shared::vector::Vec2;

/// The most changes in one datagram. Any older would be long past their ticks.
const MOST_CHANGES: usize = 48;

/// How many of the ship's latest shots are kept, for the next frame to pick up.
const SHOTS_KEPT: usize = 32;

/// The client's own ship.
pub struct OwnShip {
    id: ShipId,
    prediction: Prediction,
    controls: Latch,
    autopilot: Option<Box<dyn Pilot>>,
    help: Help,
    /// The course as the help may know it, which is no better than the pilot does.
    visible_course: Arc<Course>,
    rivals: Rivals,
    /// The last input decided. There is none at first, so that the first is always sent.
    last: Option<Input>,
    unacknowledged: VecDeque<(Tick, Input)>,
    corrections: Vec2,
    flag_corrections: Vec2,
    shots: VecDeque<Shot>,
}

impl OwnShip {
    pub(super) fn new(
        id: ShipId,
        fleet: &Fleet,
        occasion: Occasion,
        autopilot: Option<Box<dyn Pilot>>,
    ) -> Self {
        let course = fleet.course_of(id);
        Self {
            id,
            prediction: Prediction::new(course.clone(), Tick(0), fleet.start_of(id)),
            controls: Latch::default(),
            autopilot,
            help: Help::Off,
            visible_course: match occasion {
                Occasion::Nightmare => Arc::new(course.without_holes()),
                _ => course.clone(),
            },
            rivals: Rivals::default(),
            last: None,
            unacknowledged: VecDeque::new(),
            corrections: Vec2::ZERO,
            flag_corrections: Vec2::ZERO,
            shots: VecDeque::new(),
        }
    }

    /// Which ship it is.
    pub fn id(&self) -> ShipId {
        self.id
    }

    /// The ship as far ahead as its inputs are decided.
    pub fn prediction(&self) -> &Prediction {
        &self.prediction
    }

    /// How its steering help stands.
    pub fn help(&self) -> Help {
        self.help
    }

    /// The input to show: what the player is pressing, even before a tick has taken it, unless the help
    /// is steering.
    pub fn input(&self) -> Input {
        let flown = self.last.unwrap_or(Input::COAST);
        let is_helped =
            matches!(self.help, Help::Steered(tick) if tick + 1 == self.prediction.tick());
        if self.autopilot.is_none() && !is_helped && self.controls.peek().is_thrusting() {
            self.controls.peek()
        } else {
            flown
        }
    }

    /// The sum of every jump that the server's news has caused in the predicted position.
    pub fn corrections(&self) -> Vec2 {
        self.corrections
    }

    /// The sum of such jumps for the flags that the ship has towed.
    pub fn flag_corrections(&self) -> Vec2 {
        self.flag_corrections
    }

    /// Where the flag that the ship tows is predicted to be.
    pub fn towed_flag(&self) -> Option<Vec2> {
        self.prediction.flag().filter(|flag| flag.carrier().is_some()).map(Flag::position)
    }

    /// The ship's latest shots, oldest first, each as it was fired.
    pub fn shots(&self) -> impl Iterator<Item = Shot> {
        self.shots.iter().copied()
    }

    pub(super) fn autopilot(&mut self) -> Option<&mut Box<dyn Pilot>> {
        self.autopilot.as_mut()
    }

    /// Takes in news of a rival, as it was at `tick`.
    pub(super) fn sight(&mut self, tick: Tick, sighting: &Sighting) {
        // Steering help takes notice of rivals only in a match.
        if self.visible_course.arena().is_some() {
            self.rivals.note(tick, sighting);
        }
        if let Some(pilot) = &mut self.autopilot {
            pilot.sight(tick, sighting);
        }
    }

    pub(super) fn set_assisted(&mut self, is_assisted: bool) {
        self.help.switch(is_assisted);
    }

    pub(super) fn survey(&mut self, tick: Tick, surroundings: Surroundings<'_>) {
        if let Some(pilot) = &mut self.autopilot {
            pilot.survey(tick, surroundings);
        }
    }

    pub(super) fn steer(&mut self, input: Input) {
        self.controls.set(input);
    }

    /// Decides and flies every tick before `until`. In a match, `arena` says who the enemies are.
    pub(super) fn fly(&mut self, until: Tick, arena: Option<&Arena>) {
        while self.prediction.tick() < until {
            let (tick, ship) = (self.prediction.tick(), self.prediction.ship());
            let asked = match &mut self.autopilot {
                _ if matches!(ship.status, Status::Home(_)) => Input::COAST,
                Some(pilot) => pilot.steer(tick, ship),
                None => self.controls.take(),
            };
            let input = self.help.apply(asked, tick, || {
                let is_enemy = |id| arena.is_some_and(|it| !it.tally.are_allies(self.id, id));
                let enemies =
                    self.rivals.at(tick, &self.visible_course).filter(|&(id, _)| is_enemy(id));
                helped(asked, ship, enemies.map(|(_, enemy)| enemy), &self.visible_course, tick)
            });
            if self.last.replace(input).map(Input::held) != Some(input) {
                self.unacknowledged.push_back((tick, input));
            }
            self.prediction.step(input);
            self.shots.extend(Shot::from(
                self.id,
                self.prediction.ship(),
                self.prediction.course(),
                tick + 1,
            ));
        }
        self.unacknowledged.drain(..self.unacknowledged.len().saturating_sub(MOST_CHANGES));
        self.shots.drain(..self.shots.len().saturating_sub(SHOTS_KEPT));
    }

    /// Forgets taps made before the start. A key that is still held counts from tick 0.
    pub(super) fn wait(&mut self) {
        self.controls.take();
    }

    pub(super) fn confirm(
        &mut self,
        tick: Tick,
        own: &Own,
        company: Vec<Rival>,
        enemy_flag: Option<EnemyFlag>,
        structures: Structures,
    ) {
        let (was_at, before) = (self.prediction.tick(), self.prediction.ship().position);
        let towed = self.towed_flag();
        self.prediction.confirm_among(tick, own.ship, company, enemy_flag, structures);
        if self.prediction.tick() == was_at {
            self.corrections += self.prediction.ship().position - before;
            if let Some((before, after)) = towed.zip(self.towed_flag()) {
                self.flag_corrections += after - before;
            }
        }
        self.unacknowledged.retain(|&(tick, _)| tick >= own.acknowledged);
    }

    /// The changes to send, each as a number of ticks before the prediction's.
    pub(super) fn changes(&self) -> Vec<(u32, Input)> {
        let until = self.prediction.tick();
        self.unacknowledged.iter().map(|&(tick, input)| (until.since(tick), input)).collect()
    }
}
