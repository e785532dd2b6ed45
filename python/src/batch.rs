//! Many environments, stepped at once.
//!
//! Ships are cheapest to fly when they share a course and a tick. So environments fly in heats, and
//! one whose episode has ended boards the next heat, which leaves as soon as it is full. Heats of one
//! ship fly side by side, each on its own course.

use std::slice::IterMut;
use std::sync::Arc;

use latehome_shared::lanes::LANES;
use latehome_shared::map::SEED_LIMIT;
use latehome_shared::random::Digest;
use rayon::ThreadPool;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::heat::{ShipReport, TrainingHeat};
use crate::observation::Moment;
use crate::settings::{EnvSettings, Setup};
use crate::{Error, action};

/// The version of [`Saved`].
const FORMAT: u32 = 1;

/// The state of every environment.
#[derive(Clone)]
pub(crate) struct Batch {
    pub(crate) setup: Arc<Setup>,
    /// The environments. There are none until the first reset.
    envs: Vec<Env>,
    heats: Vec<Boarded>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Env {
    /// The seed that the environment was last reset with.
    seed: u64,
    /// The episodes that the environment has begun since that reset.
    episodes: u64,
    has_ended: bool,
}

impl Env {
    /// Begins an episode, and gives the seed of the course that it would choose.
    fn begin(&mut self) -> u64 {
        let drawn = Digest::default().word(self.seed).word(self.episodes).finish() % SEED_LIMIT;
        let course = if self.episodes == 0 { self.seed } else { drawn };
        (self.episodes, self.has_ended) = (self.episodes + 1, false);
        course
    }
}

/// A heat, and who is in it.
#[derive(Clone)]
struct Boarded {
    heat: TrainingHeat,
    /// The environment in each place taken so far, or `None` if that has moved on.
    places: Vec<Option<usize>>,
    /// Whether the heat was full when the last step ended.
    has_left: bool,
}

/// A heat that is yet to be made.
#[derive(Serialize, Deserialize)]
struct Booking {
    seed: u64,
    room: usize,
    places: Vec<Option<usize>>,
}

/// What a reset or a step gives, for each learner's ship in each environment.
pub(crate) struct Observed {
    /// Each ship's observation, one after another.
    pub(crate) observations: Vec<f32>,
    /// Each ship's report, in the same order.
    pub(crate) reports: Vec<ShipReport>,
}

/// One environment's part of an [`Observed`].
type Slot<'a> = (&'a mut [f32], &'a mut [ShipReport]);

/// A batch as it is pickled, but for its actions. Flying those again restores it.
#[derive(Serialize, Deserialize)]
struct Saved {
    format: u32,
    settings: EnvSettings,
    envs: Vec<Env>,
    /// Each heat, with how many numbers its actions come to.
    heats: Vec<(Booking, usize)>,
}

impl Batch {
    /// Environments that are yet to be reset.
    pub(crate) fn new(setup: Setup) -> Self {
        Self { setup: Arc::new(setup), envs: Vec::new(), heats: Vec::new() }
    }

    /// Begins an episode in each environment. Seeds are below [`SEED_LIMIT`]. One with no seed goes
    /// on with its last sequence of courses, or failing that, starts from `entropy`.
    pub(crate) fn reset(
        &mut self,
        seeds: &[Option<u64>],
        entropy: u64,
        pool: Option<&ThreadPool>,
    ) -> Result<Observed, Error> {
        let count = self.setup.settings.envs;
        if seeds.len() != count {
            let problem = format!("{} seeds were given for {count} environments", seeds.len());
            return Err(Error::Argument(problem));
        }
        let fresh = |seed| Env { seed, episodes: 0, has_ended: false };
        self.envs = Vec::from_iter(seeds.iter().enumerate().map(|(index, seed)| {
            let unseeded = fresh(entropy.wrapping_add(index as u64) % SEED_LIMIT);
            seed.map(fresh).or(self.envs.get(index).copied()).unwrap_or(unseeded)
        }));
        let mut bookings = self.book(0..count);
        for booking in &mut bookings {
            booking.room = booking.places.len();
        }
        self.heats = self.make(bookings, pool);
        Ok(self.advance(&[], pool))
    }

    /// Flies a step, with an action for each learner's ship in each environment.
    pub(crate) fn step(
        &mut self,
        actions: &[f32],
        pool: Option<&ThreadPool>,
    ) -> Result<Observed, Error> {
        if self.envs.is_empty() {
            return Err(Error::NeedsReset);
        }
        action::check(actions)?;
        if self.setup.settings.restarts {
            self.restart(pool);
        }
        Ok(self.advance(actions, pool))
    }

    /// The heat that environment `env` is in, and its place there.
    pub(crate) fn heat_of(&self, env: usize) -> Result<(&TrainingHeat, usize), Error> {
        let found = self.heats.iter().find_map(|Boarded { heat, places, .. }| {
            Some((heat, places.iter().position(|&each| each == Some(env))?))
        });
        found.ok_or_else(|| match self.envs.len() {
            0 => Error::NeedsReset,
            count => Error::Argument(format!("there is no environment {env} among {count}")),
        })
    }

    /// Moves each environment whose episode has ended into the next heat.
    fn restart(&mut self, pool: Option<&ThreadPool>) {
        let places = self.heats.iter_mut().flat_map(|boarded| &mut boarded.places);
        let ended = places.filter_map(|place| place.take_if(|env| self.envs[*env].has_ended));
        let mut ended = Vec::from_iter(ended).into_iter();
        self.heats.retain(|boarded| boarded.places.iter().any(Option::is_some));
        if let Some(Boarded { heat, places, .. }) = self.heats.last_mut() {
            for env in ended.by_ref().take(heat.room() - places.len()) {
                self.envs[env].begin();
                places.push(Some(env));
            }
        }
        let bookings = self.book(ended);
        self.heats.extend(self.make(bookings, pool));
    }

    /// Begins an episode in each of `envs`. The first in a heat chooses its course.
    fn book(&mut self, envs: impl Iterator<Item = usize>) -> Vec<Booking> {
        let (room, mut bookings) = (self.setup.settings.envs_per_course, Vec::<Booking>::new());
        for env in envs {
            let seed = self.envs[env].begin();
            match bookings.last_mut().filter(|booking| booking.places.len() < room) {
                Some(booking) => booking.places.push(Some(env)),
                None => bookings.push(Booking { seed, room, places: vec![Some(env)] }),
            }
        }
        bookings
    }

    fn make(&self, bookings: Vec<Booking>, pool: Option<&ThreadPool>) -> Vec<Boarded> {
        let setup = &self.setup;
        map_on(pool, bookings, |Booking { seed, room, places }| Boarded {
            heat: TrainingHeat::new(setup.clone(), seed, room),
            places,
            has_left: false,
        })
    }

    /// Steps the heats that have left, and observes every heat.
    fn advance(&mut self, actions: &[f32], pool: Option<&ThreadPool>) -> Observed {
        let (count, ships) = (self.envs.len(), self.setup.settings.ships);
        let (seen, asked) =
            (ships * self.setup.observation_size(), ships * self.setup.action_size());
        let mut observations = vec![0.0; count * seen];
        let mut reports = vec![ShipReport::default(); count * ships];

        let slots = observations.chunks_mut(seen).zip(reports.chunks_mut(ships));
        let mut slots = Vec::from_iter(slots.map(Some));
        // Each heat's slots in turn, with none for a place whose environment has moved on.
        let places = self.heats.iter().flat_map(|boarded| &boarded.places);
        let mut slots = Vec::from_iter(places.map(|&place| slots[place?].take()));
        let mut rest = &mut slots[..];
        // Lone ships fly side by side, so a job has enough of them to fill the lanes.
        let is_lone = self.setup.is_solo() && self.setup.settings.envs_per_course == 1;
        let jobs = self.heats.chunks_mut(if is_lone { LANES } else { 1 }).map(|heats| {
            let places = heats.iter().map(|boarded| boarded.places.len()).sum();
            (heats, rest.split_off_mut(..places).expect("each place has a slot"))
        });
        map_on(pool, Vec::from_iter(jobs), |(heats, slots)| {
            Boarded::step_each(heats, |env| &actions[env * asked..][..asked]);
            let mut slots = slots.iter_mut();
            heats.iter().for_each(|boarded| boarded.observe(&mut slots));
        });

        for (env, reports) in self.envs.iter_mut().zip(reports.chunks(ships)) {
            env.has_ended = reports.iter().all(ShipReport::has_ended);
        }
        Observed { observations, reports }
    }

    /// All of the batch's state, as JSON and the actions that led to it.
    pub(crate) fn save(&self) -> (String, Vec<f32>) {
        let heats = self.heats.iter().map(|Boarded { heat, places, .. }| {
            let booking = Booking { seed: heat.seed, room: heat.room(), places: places.clone() };
            (booking, heat.actions.len())
        });
        let saved = Saved {
            format: FORMAT,
            settings: self.setup.settings.clone(),
            envs: self.envs.clone(),
            heats: heats.collect(),
        };
        let actions = self.heats.iter().flat_map(|boarded| &boarded.heat.actions);
        (latehome_formats::report::to_json(&saved), actions.copied().collect())
    }

    /// The batch that [`Batch::save`] saved.
    pub(crate) fn restore(json: &str, mut actions: &[f32]) -> Result<Self, Error> {
        let unreadable =
            || Error::Argument("this state is damaged, or from a newer latehome".to_owned());
        let saved = serde_json::from_str(json).ok().filter(|saved: &Saved| saved.format == FORMAT);
        let Saved { settings, envs, heats, .. } = saved.ok_or_else(unreadable)?;
        let mut batch = Self { envs, ..Self::new(Setup::new(settings)?) };
        let (bookings, lengths): (Vec<_>, Vec<_>) = heats.into_iter().unzip();
        batch.heats = batch.make(bookings, None);
        for (boarded, length) in batch.heats.iter_mut().zip(lengths) {
            boarded.heat.repeat(actions.split_off(..length).ok_or_else(unreadable)?);
            boarded.has_left = boarded.is_full();
        }
        Ok(batch)
    }
}

impl Boarded {
    fn is_full(&self) -> bool {
        self.places.len() == self.heat.room()
    }

    /// Steps those of `heats` that have left.
    fn step_each<'a>(heats: &mut [Self], actions_of: impl Fn(usize) -> &'a [f32]) {
        let mut flying = Vec::with_capacity(heats.len());
        for boarded in heats {
            let is_full = boarded.is_full();
            if std::mem::replace(&mut boarded.has_left, is_full) {
                boarded.heat.give(boarded.places.iter().map(|place| place.map(&actions_of)));
                flying.push(&mut boarded.heat);
            }
        }
        TrainingHeat::step_each(&mut flying);
    }

    /// Fills the next of `slots` for each of the heat's places.
    fn observe(&self, slots: &mut IterMut<'_, Option<Slot<'_>>>) {
        let view = Moment::of(&self.heat.race, &self.heat.bodies);
        for (place, slot) in slots.take(self.places.len()).enumerate() {
            let Some((observations, reports)) = slot else { continue };
            let (ships, size) = (reports.len(), observations.len() / reports.len());
            let each = observations.chunks_mut(size).zip(&mut **reports);
            for (ship, (observation, report)) in (place * ships..).zip(each) {
                *report = ShipReport { waiting: !self.has_left, ..self.heat.report(ship) };
                view.observe(self.heat.id(ship), report.waiting, observation);
            }
        }
    }
}

/// `work` done on each of `items`, by the threads of `pool`, or with none, by this one.
fn map_on<T: Send, U: Send>(
    pool: Option<&ThreadPool>,
    items: Vec<T>,
    work: impl Fn(T) -> U + Send + Sync,
) -> Vec<U> {
    match pool.filter(|_| items.len() > 1) {
        Some(pool) => pool.install(|| items.into_par_iter().with_max_len(1).map(work).collect()),
        None => items.into_iter().map(work).collect(),
    }
}
