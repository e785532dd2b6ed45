//! One race with learners in it: one episode, or many solo episodes side by side.

use std::sync::Arc;

use latehome_shared::arena::{Arena, Fighter};
use latehome_shared::contest::local::LocalContest;
use latehome_shared::flight::{Input, Rescue, Ship, ShipId, Status};
use latehome_shared::map::Course;
use latehome_shared::pilot::{Pilot, steer_in};
use latehome_shared::race::Race;
use latehome_shared::replay::Replay;
use latehome_shared::time::{TICKS_PER_SECOND, Tick};

use crate::action::Controls;
use crate::observation::Bodies;
use crate::settings::Setup;

/// Ticks to a step, as between two answers in the bot protocol.
pub(crate) const STEP: u32 = 5;

/// A race's reward is 1 for gaining this many px, and −1 for taking this many seconds.
const REWARDED_PX: f64 = 1000.0;
const REWARDED_SECONDS: f64 = 10.0;

/// A race, and every action that has led to where it stands.
#[derive(Clone)]
pub(crate) struct TrainingHeat {
    setup: Arc<Setup>,
    /// The seed of the heat's course.
    pub(crate) seed: u64,
    pub(crate) race: Race,
    rivals: Rivals,
    /// Each learner's action, for each step so far.
    pub(crate) actions: Vec<f32>,
    /// What each ship of the race is asked to do.
    inputs: Vec<Input>,
    earnings: Vec<Earnings>,
    /// The bodies of the heat's course, as its ships see them.
    pub(crate) bodies: Bodies,
}

/// The built-in pilots. They can't be copied, so a copy has none until its race is flown again.
struct Rivals(Option<Vec<Box<dyn Pilot>>>);

impl Clone for Rivals {
    fn clone(&self) -> Self {
        Self(self.0.as_ref().filter(|pilots| pilots.is_empty()).map(|_| Vec::new()))
    }
}

/// A ship's [worth](TrainingHeat::worth) now and a step ago. Its reward is the difference.
#[derive(Clone, Copy)]
struct Earnings {
    now: f64,
    before: f64,
    /// How far the ship is from Earth now, in px.
    distance_left: f64,
}

/// How one learner's ship stands after a step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ShipReport {
    /// What the step earned.
    pub(crate) reward: f64,
    /// Whether the ship is home or wrecked for good, or its match has been won in overtime.
    pub(crate) terminated: bool,
    /// Whether time ran out before the episode terminated.
    pub(crate) truncated: bool,
    /// Whether the ship's heat is yet to leave, so that its next action will be ignored.
    pub(crate) waiting: bool,
    /// The seed of the ship's course.
    pub(crate) seed: u64,
    /// Earth's clock, which stops when the ship's race ends.
    pub(crate) seconds: f64,
    pub(crate) home: bool,
    /// How far the ship is from Earth, in px.
    pub(crate) distance_left: f64,
    pub(crate) crashes: u32,
    /// In a match, its score as the results have it.
    pub(crate) score: u32,
    /// In a match, the enemies that it has wrecked.
    pub(crate) kills: u32,
}

impl ShipReport {
    pub(crate) fn has_ended(&self) -> bool {
        self.terminated || self.truncated
    }
}

impl TrainingHeat {
    /// A heat on the start line of `seed`'s course, with ships for `room` environments.
    pub(crate) fn new(setup: Arc<Setup>, seed: u64, room: usize) -> Self {
        Self::on(setup.course(seed), setup, seed, room)
    }

    fn on(course: Arc<Course>, setup: Arc<Setup>, seed: u64, room: usize) -> Self {
        let learners = room * setup.settings.ships;
        let race = setup.race(course, seed, learners);
        let rivals = Rivals(Some(pilots(&setup, &race)));
        let (inputs, bodies) = (vec![Input::COAST; race.ships().len()], Bodies::of(race.course()));
        let (actions, earnings) = Default::default();
        let mut heat = Self { setup, seed, race, rivals, actions, inputs, earnings, bodies };
        heat.earnings = (0..learners).map(|ship| heat.earnings_since(None, ship)).collect();
        heat
    }

    /// How many environments the heat has ships for.
    pub(crate) fn room(&self) -> usize {
        self.earnings.len() / self.setup.settings.ships
    }

    /// Takes the steps that another heat's [`TrainingHeat::actions`] lists.
    pub(crate) fn repeat(&mut self, actions: &[f32]) {
        for step in actions.chunks_exact(self.step_size()) {
            self.give(step.chunks(step.len() / self.room()).map(Some));
            Self::step_each(&mut [self]);
        }
    }

    /// Takes in the next step's actions, of each environment that is still in the heat.
    pub(crate) fn give<'a>(&mut self, actions: impl Iterator<Item = Option<&'a [f32]>>) {
        if self.rivals.0.is_none() {
            self.rivals.0 = Some(self.rivals_so_far());
        }
        let (start, size) =
            (self.actions.len(), self.setup.settings.ships * self.setup.action_size());
        self.actions.resize(start + self.step_size(), 0.0);
        for (logged, given) in self.actions[start..].chunks_mut(size).zip(actions) {
            if let Some(given) = given {
                logged.copy_from_slice(given);
            }
        }
        let asked = self.actions[start..].chunks(self.setup.action_size());
        for (input, action) in self.inputs[self.setup.rivals.len()..].iter_mut().zip(asked) {
            *input = Controls::of(action).input();
        }
    }

    /// Flies the step that each of `heats` has been given.
    pub(crate) fn step_each(heats: &mut [&mut Self]) {
        for tick in 0..STEP {
            let flying = heats.iter_mut().filter(|heat| !heat.is_over());
            Race::step_each(flying.map(|heat| heat.steered(tick)));
        }
        for heat in heats {
            for ship in 0..heat.earnings.len() {
                heat.earnings[ship] = heat.earnings_since(Some(heat.earnings[ship]), ship);
            }
        }
    }

    /// The race, and its inputs for this `tick` of a step.
    fn steered(&mut self, tick: u32) -> (&mut Race, &[Input]) {
        let Self { race, rivals, inputs, .. } = self;
        if tick == 1 {
            inputs.iter_mut().for_each(|input| *input = input.held());
        }
        for ((id, pilot), input) in
            ShipId::all().zip(rivals.0.iter_mut().flatten()).zip(&mut *inputs)
        {
            let is_done = race.ships()[id.index()].is_done(race.course());
            *input = if is_done { Input::COAST } else { steer_in(race, id, &mut **pilot) };
        }
        (race, inputs)
    }

    /// The numbers in one step's actions.
    fn step_size(&self) -> usize {
        self.earnings.len() * self.setup.action_size()
    }

    fn rivals_so_far(&self) -> Vec<Box<dyn Pilot>> {
        let mut twin =
            Self::on(self.race.course().clone(), self.setup.clone(), self.seed, self.room());
        twin.repeat(&self.actions);
        twin.rivals.0.unwrap_or_default()
    }

    /// Whether time has run out. One solo ship's arrival sets no cutoff for the others.
    fn is_over(&self) -> bool {
        match self.setup.is_solo() {
            _ if self.setup.time_up().is_some_and(|end| self.race.tick() >= end) => true,
            true => self.race.tick() >= Tick(self.race.course().map().race.time_limit),
            false => self.race.is_over(),
        }
    }

    /// Which of the race's ships learner number `ship` flies.
    pub(crate) fn id(&self, ship: usize) -> ShipId {
        ShipId((self.setup.rivals.len() + ship) as u16)
    }

    fn state(&self, ship: usize) -> &Ship {
        &self.race.ships()[self.id(ship).index()]
    }

    /// How learner number `ship` stands.
    pub(crate) fn report(&self, ship: usize) -> ShipReport {
        let (state, Earnings { now, before, distance_left }) =
            (self.state(ship), self.earnings[ship]);
        let (id, tally) = (self.id(ship), self.race.arena().map(|arena| &arena.tally));
        let is_won = tally.is_some_and(|it| self.race.tick() < it.deadline() && self.is_over());
        let terminated = is_won || state.is_done(self.race.course());
        ShipReport {
            reward: now - before,
            terminated,
            truncated: !terminated && self.is_over(),
            waiting: false,
            seed: self.seed,
            seconds: self.seconds(ship),
            home: matches!(state.status, Status::Home(_)),
            distance_left,
            crashes: state.crashes,
            score: tally.map_or(0, |tally| tally.score(id)),
            kills: tally.map_or(0, |tally| tally.fighter(id).kills),
        }
    }

    /// The ships of the environment in `place` whose episodes haven't ended.
    pub(crate) fn still_flying(&self, place: usize) -> impl Iterator<Item = usize> {
        let ships = self.setup.settings.ships;
        (0..ships).filter(move |ship| !self.report(place * ships + ship).has_ended())
    }

    fn earnings_since(&self, last: Option<Earnings>, ship: usize) -> Earnings {
        let distance_left = self.distance_left(ship);
        let now = self.worth(ship, distance_left);
        Earnings { now, before: last.map_or(now, |last| last.now), distance_left }
    }

    /// What `ship`'s rewards add up to, but for a constant.
    fn worth(&self, ship: usize, distance_left: f64) -> f64 {
        let Some(Arena { tally, flags, .. }) = self.race.arena() else {
            return -distance_left / REWARDED_PX - self.seconds(ship) / REWARDED_SECONDS;
        };
        let Fighter { team, kills, deaths } = tally.fighter(self.id(ship));
        let (won, lost) = match team.filter(|_| !flags.is_empty()) {
            Some(team) => (tally.team_score(team), tally.team_score(team.other())),
            None => (kills, deaths),
        };
        f64::from(won) - f64::from(lost)
    }

    fn distance_left(&self, ship: usize) -> f64 {
        match *self.state(ship) {
            Ship { status: Status::Home(_), .. } => 0.0,
            Ship { position, .. } => self.race.course().distance_left(position),
        }
    }

    fn seconds(&self, ship: usize) -> f64 {
        let state = self.state(ship);
        let time = match state.status {
            Status::Home(at) => at,
            Status::Wrecked { during, .. } if state.is_done(self.race.course()) => during.at(1.0),
            _ => self.race.tick().at(0.0),
        };
        time.0 / f64::from(TICKS_PER_SECOND)
    }

    /// The episode of the environment in `place`, flown again and recorded. If it hasn't ended,
    /// everyone gives up where it stands. If it has, rivals who are still racing fly on.
    pub(crate) fn replay(&self, place: usize) -> Replay {
        let (ships, size) = (self.setup.settings.ships, self.setup.action_size());
        let has_ended = self.still_flying(place).next().is_none();
        let end = if has_ended { self.setup.time_up() } else { Some(self.race.tick()) };
        let race = self.setup.race(self.race.course().clone(), self.seed, ships);
        let (rivals, first_learner) = (pilots(&self.setup, &race), self.setup.rivals.len());
        let mut contest = LocalContest::new(race, ShipId::all().zip(rivals));
        while !contest.race().is_over() && end.is_none_or(|end| contest.race().tick() < end) {
            contest.step(|race, id| {
                let (tick, ship) = (race.tick(), id.index() - first_learner);
                let step = &self.actions[(tick.0 / STEP) as usize * self.step_size()..];
                let input = Controls::of(&step[(place * ships + ship) * size..][..size]).input();
                if tick.0.is_multiple_of(STEP) { input } else { input.held() }
            });
        }
        contest.dismiss_pilots();
        contest.fly(|_, _| Input::asking(Rescue::GiveUp))
    }
}

/// The built-in pilots of `race`, which is at its start.
fn pilots(setup: &Setup, race: &Race) -> Vec<Box<dyn Pilot>> {
    let rivals = ShipId::all().zip(race.entrants()).zip(&setup.rivals);
    rivals.map(|((id, entrant), kind)| kind.pilot(race.fleet(), &entrant.name, id)).collect()
}
