//! One ship flown ahead of the server, on the inputs that have been sent for it.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::flight::{Input, Ship, Sky};
use crate::map::Course;
use crate::time::Tick;

/// A ship's future, as far as its inputs are decided.
#[derive(Clone, Debug)]
pub struct Prediction {
    course: Arc<Course>,
    /// For each unconfirmed tick, the ship as the tick began and the input that it took.
    history: VecDeque<(Ship, Input)>,
    ship: Ship,
    sky: Sky,
}

impl Prediction {
    /// Starts from `ship` as it is at `tick`.
    pub fn new(course: Arc<Course>, tick: Tick, ship: Ship) -> Self {
        Self { history: VecDeque::new(), ship, sky: Sky::at(&course, tick), course }
    }

    /// The first tick whose input isn't decided.
    pub fn tick(&self) -> Tick {
        self.sky.tick()
    }

    /// The ship at that tick.
    pub fn ship(&self) -> &Ship {
        &self.ship
    }

    /// The ship a tick earlier, and the input that it took, unless the server has confirmed both.
    pub fn previous(&self) -> Option<&(Ship, Input)> {
        self.history.back()
    }

    /// The ship at the last tick that the server has confirmed.
    pub fn confirmed(&self) -> &Ship {
        self.history.front().map_or(&self.ship, |(ship, _)| ship)
    }

    /// The sky of that tick.
    pub fn sky(&self) -> &Sky {
        &self.sky
    }

    /// Decides the next tick's input, and flies it.
    pub fn step(&mut self, input: Input) {
        self.history.push_back((self.ship, input));
        self.ship.step(input, &self.course, &self.sky);
        self.sky.advance(&self.course);
    }

    /// Takes the server's word that the ship was `truth` at `tick`. If that isn't what was
    /// predicted, the inputs since are flown again from it. News older than the last is ignored.
    pub fn confirm(&mut self, tick: Tick, truth: Ship) {
        let unconfirmed = self.tick().since(tick) as usize;
        let Some(confirmed) = self.history.len().checked_sub(unconfirmed) else { return };
        self.history.drain(..confirmed);
        if *self.confirmed() != truth || tick > self.tick() {
            let history = std::mem::take(&mut self.history);
            (self.ship, self.sky) = (truth, Sky::at(&self.course, tick));
            history.into_iter().for_each(|(_, input)| self.step(input));
        }
    }
}
