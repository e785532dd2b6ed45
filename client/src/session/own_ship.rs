//! The client's own ship: its controls, its prediction, and the inputs that the server has yet to
//! acknowledge.

use std::collections::VecDeque;

use latehome_net::wire::Own;
use latehome_shared::arena::Flag;
use latehome_shared::fleet::Fleet;
use latehome_shared::flight::{Input, Latch, ShipId, Shot, Status};
use latehome_shared::pilot::{Pilot, Surroundings};
use latehome_shared::prediction::{EnemyFlag, Prediction, Rival};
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
    /// The last input decided. There is none at first, so that the first is always sent.
    last: Option<Input>,
    unacknowledged: VecDeque<(Tick, Input)>,
    corrections: Vec2,
    flag_corrections: Vec2,
    shots: VecDeque<Shot>,
}

impl OwnShip {
    pub(super) fn new(id: ShipId, fleet: &Fleet, autopilot: Option<Box<dyn Pilot>>) -> Self {
        Self {
            id,
            prediction: Prediction::new(fleet.course_of(id).clone(), Tick(0), fleet.start_of(id)),
            controls: Latch::default(),
            autopilot,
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

    /// The input to show: what the player is pressing, even before a tick has taken it.
    pub fn input(&self) -> Input {
        let flown = self.last.unwrap_or(Input::COAST);
        if self.autopilot.is_none() && self.controls.peek().is_thrusting() {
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

    pub(super) fn survey(&mut self, tick: Tick, surroundings: Surroundings<'_>) {
        if let Some(pilot) = &mut self.autopilot {
            pilot.survey(tick, surroundings);
        }
    }

    pub(super) fn steer(&mut self, input: Input) {
        self.controls.set(input);
    }

    /// Decides and flies every tick before `until`.
    pub(super) fn fly(&mut self, until: Tick) {
        while self.prediction.tick() < until {
            let (tick, ship) = (self.prediction.tick(), self.prediction.ship());
            let input = match &mut self.autopilot {
                _ if matches!(ship.status, Status::Home(_)) => Input::COAST,
                Some(pilot) => pilot.steer(tick, ship),
                None => self.controls.take(),
            };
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
