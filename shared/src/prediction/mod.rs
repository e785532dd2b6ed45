//! One ship flown ahead of the server, on the inputs that have been sent for it.

mod forecast;

use std::collections::VecDeque;
use std::sync::Arc;

pub use forecast::Forecast;

use crate::arena::{Arena, Flag};
use crate::contact::{self, Mover};
use crate::fleet::Fleet;
use crate::flight::{Input, Ship, ShipId, Shot, Sky};
use crate::map::Course;
use crate::sighting::Sighting;
use crate::structure::{MovedShip, Structures};
use crate::time::Tick;

/// News of a rival is flown on for this many ticks at most.
const STALEST: u32 = 100;

/// Another ship, flown on from the last news of it.
#[derive(Clone, Debug)]
pub struct Rival {
    /// Which ship it is.
    pub id: ShipId,
    /// The ship, as it is at `tick`.
    pub ship: Ship,
    /// The tick that it flies next.
    pub tick: Tick,
    /// What its pilot was last seen doing, and is taken to go on doing.
    pub input: Input,
    course: Arc<Course>,
}

impl Rival {
    /// The rival that was seen at `tick`.
    pub fn seen(fleet: &Fleet, tick: Tick, sighting: &Sighting) -> Self {
        let (id, course) = (sighting.id, fleet.course_of(sighting.id).clone());
        Self { id, ship: sighting.ship(tick, &course), tick, input: sighting.input(), course }
    }

    /// Rival `id`, on the start line.
    pub fn at_start(fleet: &Fleet, id: ShipId) -> Self {
        Self {
            id,
            ship: fleet.start_of(id),
            tick: Tick(0),
            input: Input::COAST,
            course: fleet.course_of(id).clone(),
        }
    }

    /// Flies `rivals` on up to `until`, each holding its input.
    pub fn catch_up(rivals: &mut [Self], until: Tick) {
        let Some(oldest) = rivals.iter().min_by_key(|rival| rival.tick) else { return };
        let course = oldest.course.clone();
        let mut sky = Sky::at(&course, oldest.tick.max(Tick(until.0.saturating_sub(STALEST))));
        while sky.tick() < until {
            for rival in rivals.iter_mut().filter(|rival| rival.tick <= sky.tick()) {
                rival.step(&sky);
            }
            sky.advance(&course);
        }
    }

    /// Flies it through the tick that `sky` shows, and gives what it fired.
    pub fn step(&mut self, sky: &Sky) -> Option<Shot> {
        self.ship.step(self.input, &self.course, sky);
        self.tick = sky.tick() + 1;
        Shot::from(self.id, &self.ship, &self.course, self.tick)
    }
}

/// The enemy's flag, as a predicted ship takes it, tows it and lets it go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EnemyFlag {
    /// The predicted ship.
    pub hunter: ShipId,
    /// The flag. It must not be one that another ship is towing.
    pub flag: Flag,
}

impl EnemyFlag {
    /// The flag in `arena` that ship `hunter` has or could take, if there is one.
    pub fn of(hunter: ShipId, arena: &Arena) -> Option<Self> {
        let flag = *arena.flags.get(arena.tally.team_of(hunter)?.other().index())?;
        flag.carrier().is_none_or(|carrier| carrier == hunter).then_some(Self { hunter, flag })
    }
}

/// A ship's future, as far as its inputs are decided.
#[derive(Clone, Debug)]
pub struct Prediction {
    course: Arc<Course>,
    /// For each unconfirmed tick, the ship as the tick began and the input that it took.
    history: VecDeque<(Ship, Input)>,
    ship: Ship,
    sky: Sky,
    /// The rivals that it may bump into.
    company: Vec<Rival>,
    enemy_flag: Option<EnemyFlag>,
    /// The structures that it may run into.
    structures: Structures,
}

impl Prediction {
    /// Starts from `ship` as it is at `tick`.
    pub fn new(course: Arc<Course>, tick: Tick, ship: Ship) -> Self {
        Self {
            history: VecDeque::new(),
            ship,
            sky: Sky::at(&course, tick),
            course,
            company: Vec::new(),
            enemy_flag: None,
            structures: Structures::default(),
        }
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

    /// The course, as its ship flies it.
    pub fn course(&self) -> &Arc<Course> {
        &self.course
    }

    /// The enemy's flag at [that tick](Self::tick), if the last news had one.
    pub fn flag(&self) -> Option<&Flag> {
        self.enemy_flag.as_ref().map(|enemy_flag| &enemy_flag.flag)
    }

    /// The sky of that tick.
    pub fn sky(&self) -> &Sky {
        &self.sky
    }

    /// Decides the next tick's input, and flies it.
    pub fn step(&mut self, input: Input) {
        let before = self.ship;
        self.history.push_back((before, input));
        self.ship.step(input, &self.course, &self.sky);
        let course = &*self.course;
        let flown = MovedShip { before: &before, ship: &mut self.ship, course };
        self.structures.step(&mut [flown], course, &self.sky);
        if let Some(EnemyFlag { flag, .. }) = &mut self.enemy_flag {
            match flag.carrier() {
                Some(_) => flag.tow(
                    MovedShip { before: &before, ship: &mut self.ship, course },
                    input,
                    &self.sky,
                ),
                None => flag.drift(course, &self.sky),
            };
        }
        if !self.company.is_empty() {
            self.collide_with_company(&before);
        }
        if let Some(EnemyFlag { hunter, flag }) = &mut self.enemy_flag {
            flag.touch(
                (*hunter, flag.team.other()),
                &self.ship,
                input,
                &self.course,
                self.sky.tick(),
            );
            flag.capture(&self.course);
        }
        self.sky.advance(&self.course);
    }

    fn collide_with_company(&mut self, before: &Ship) {
        // The predicted ship's id would matter only to a rival that it wrecked, and only the server decides
        // that.
        let own = Mover::new(ShipId(u16::MAX), before, &mut self.ship, &self.course);
        let rivals = self.company.iter_mut().filter_map(|rival| {
            let before = rival.ship;
            rival.step(&self.sky);
            Mover::new(rival.id, &before, &mut rival.ship, &rival.course)
        });
        let mut movers = Vec::from_iter(own.into_iter().chain(rivals));
        contact::collide(&mut movers, self.sky.tick(), |_, _| false);
    }

    /// Takes the server's news that the ship was `truth` at `tick`. If that isn't what was
    /// predicted, the inputs since are flown again from it. News older than the last is ignored.
    pub fn confirm(&mut self, tick: Tick, truth: Ship) {
        self.confirm_among(tick, truth, Vec::new(), None, Structures::default());
    }

    /// The same in a race with contact, where from then on it may bump into `company`, and in
    /// capture the flag, where the enemy's flag was `enemy_flag` at that tick. It may run into `structures`.
    pub fn confirm_among(
        &mut self,
        tick: Tick,
        truth: Ship,
        mut company: Vec<Rival>,
        enemy_flag: Option<EnemyFlag>,
        structures: Structures,
    ) {
        let unconfirmed = self.tick().since(tick) as usize;
        let Some(confirmed) = self.history.len().checked_sub(unconfirmed) else { return };
        self.history.drain(..confirmed);
        let is_alone = company.is_empty()
            && self.company.is_empty()
            && enemy_flag.or(self.enemy_flag).is_none()
            && structures.is_empty()
            && self.structures.is_empty();
        if *self.confirmed() != truth || tick > self.tick() || !is_alone {
            let history = std::mem::take(&mut self.history);
            Rival::catch_up(&mut company, tick);
            (self.ship, self.sky, self.company) = (truth, Sky::at(&self.course, tick), company);
            (self.enemy_flag, self.structures) = (enemy_flag, structures);
            history.into_iter().for_each(|(_, input)| self.step(input));
        }
    }
}
