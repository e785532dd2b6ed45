//! A ship's state, and the step that everything else is built on.

use bincode::{Decode, Encode};

use super::gravity::{Field, Pull};
use super::input::Throttle;
use super::motion::{self, Burn, Motion};
use super::obstacles::{self, Leg};
use super::respawn::BlackSpots;
use super::surroundings::{Neighbours, Places};
use super::{Input, Rescue, RigidBody, ShipId, Sky, collision, fuel, respawn};
use crate::craft::ShipRules;
use crate::map::{BodyKind, Course, Landmark, Walls};
use crate::random::Digest;
use crate::time::{EarthTime, ShipTime, Tick};
use crate::vector::{Vec2, greater};

/// Everything about one ship that changes in a race.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub struct Ship {
    /// In px.
    pub position: Vec2,
    /// Proper velocity, in px a tick of the ship's own clock. It may exceed c.
    pub velocity: Vec2,
    /// The mass of fuel aboard.
    pub fuel: f64,
    /// The ship's own clock.
    pub clock: ShipTime,
    /// Ticks until it can boost again.
    pub boost_wait: u16,
    /// Crashes so far, with the times that it was lost in space.
    pub crashes: u32,
    /// Where its earlier wrecks were.
    pub black_spots: BlackSpots,
    /// Whether it is in flight.
    pub status: Status,
    /// Its heading, spin, damage and guns, in a race that needs them.
    pub body: Option<RigidBody>,
}

/// How a ship's race stands.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub enum Status {
    /// Under way.
    Flying,
    /// Waiting to respawn, or out of the race if the rules have no respawn.
    Wrecked {
        /// The tick in which the ship was wrecked.
        during: Tick,
        /// What wrecked it.
        by: Hazard,
    },
    /// It touched Earth at this time.
    Home(EarthTime),
}

/// What can wreck a ship.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub enum Hazard {
    /// Hitting a body, or being captured by one.
    Body(BodyKind),
    /// Leaving the map.
    Space,
    /// Hitting terrain.
    Terrain,
    /// Being shot down, by this ship.
    Shot(ShipId),
    /// Being rammed, by this ship.
    Ship(ShipId),
    /// Its own pilot, who was stuck and asked for this. A ship that has given up never returns,
    /// unless it is in a match and asks to respawn.
    Pilot(Rescue),
}

impl Ship {
    /// A ship on the start line, with a full tank.
    pub fn at_start(course: &Course) -> Self {
        let map = course.map();
        Self {
            position: map.start.position,
            velocity: map.start.velocity,
            fuel: map.ship.tank,
            clock: ShipTime(0.0),
            boost_wait: 0,
            crashes: 0,
            black_spots: BlackSpots::default(),
            status: Status::Flying,
            body: RigidBody::fresh(course),
        }
    }

    /// Takes the ship through the tick that `sky` shows.
    pub fn step(&mut self, input: Input, course: &Course, sky: &Sky) {
        if let Some(throttle) = self.take_input(input, course, sky) {
            self.fly(throttle, course, sky);
        }
    }

    /// Does all of a tick but the flight itself, and gives the throttle if the ship is to fly.
    #[inline]
    pub(super) fn take_input(
        &mut self,
        input: Input,
        course: &Course,
        sky: &Sky,
    ) -> Option<Throttle> {
        let (map, mut throttle) = (course.map(), None);
        if let Some(rescue) = input.rescue().filter(|_| !self.is_done(course)) {
            self.be_rescued(rescue, sky.tick());
        }
        match self.status {
            Status::Flying => {
                self.boost(input, &map.ship);
                throttle = Some(input.throttle());
                if let Some(body) = &mut self.body {
                    body.step(input, course);
                    throttle = Some(self.fire(input, course));
                }
            }
            Status::Wrecked { during, .. } if !self.is_done(course) => {
                // The wait passes on both clocks alike, so a crash can't keep a pilot young.
                self.clock.0 += 1.0;
                // In a match it is the arena that brings ships back, since it knows where enemies are.
                if sky.tick().since(during) >= map.respawn.delay && course.arena().is_none() {
                    let launch = respawn::relaunch(self, during, input, course);
                    self.black_spots.add(self.position, course);
                    (self.position, self.velocity) = launch;
                    (self.status, self.body) = (Status::Flying, RigidBody::fresh(course));
                }
            }
            Status::Wrecked { .. } | Status::Home(_) => {}
        }
        self.boost_wait = self.boost_wait.saturating_sub(1);
        throttle
    }

    /// Whether the ship is home, or wrecked for good.
    pub fn is_done(&self, course: &Course) -> bool {
        match self.status {
            Status::Flying => false,
            _ if self.has_given_up() => course.arena().is_none(),
            Status::Wrecked { .. } => !course.map().respawn.enabled,
            Status::Home(_) => true,
        }
    }

    /// Whether its pilot has left the race.
    pub fn has_given_up(&self) -> bool {
        matches!(self.status, Status::Wrecked { by: Hazard::Pilot(Rescue::GiveUp), .. })
    }

    /// Ticks from `now` until it flies again, if it is waiting to.
    pub fn respawn_wait(&self, now: Tick, course: &Course) -> Option<u32> {
        let Status::Wrecked { during, .. } = self.status else { return None };
        let is_waiting = !self.has_given_up() && !self.is_done(course);
        is_waiting.then(|| (during + course.map().respawn.delay + 1).since(now))
    }

    /// Whether a boost asked for now would fire.
    pub fn can_boost(&self, rules: &ShipRules) -> bool {
        self.status == Status::Flying
            && self.boost_wait == 0
            && self.fuel >= rules.boost_cost(self.fuel)
    }

    /// dτ/dt as the tick begins: how fast the ship's clock runs, beside Earth's.
    pub fn clock_rate(&self, course: &Course, sky: &Sky) -> f64 {
        self.pull(course, sky).clock_rate
    }

    /// Energy as the tick begins, over rest energy. Coasting among resting bodies conserves it.
    pub fn energy(&self, course: &Course, sky: &Sky) -> f64 {
        self.pull(course, sky).energy()
    }

    /// Adds every bit of the state to `digest`. Replays hold the result, so a new field must add
    /// nothing in races that don't use it, as `body` doesn't. Its black spots follow from its past.
    pub fn digest(&self, digest: Digest) -> Digest {
        let Self {
            position,
            velocity,
            fuel,
            clock,
            boost_wait,
            crashes,
            status,
            body,
            black_spots: _,
        } = *self;
        let digest = digest
            .floats(&[position.x, position.y, velocity.x, velocity.y, fuel, clock.0])
            .word(boost_wait.into())
            .word(crashes.into());
        let digest = body.map_or(digest, |body| body.digest(digest));
        match status {
            Status::Flying => digest.word(0),
            Status::Wrecked { during, .. } => digest.word(1).word(during.0.into()),
            Status::Home(at) => digest.word(2).floats(&[at.0]),
        }
    }

    fn pull(&self, course: &Course, sky: &Sky) -> Pull {
        let (Self { position, velocity, .. }, mut near) = (*self, Neighbours::new());
        Field::around(position, velocity, Places::one(course, sky), &mut near)
            .pull(position, velocity, 0.0)
    }

    /// A respawn counts as a crash, and costs as much. Giving up doesn't.
    fn be_rescued(&mut self, rescue: Rescue, during: Tick) {
        let by = Hazard::Pilot(rescue);
        match (rescue, self.status) {
            (Rescue::Respawn, Status::Flying) => self.wreck(during, by),
            (Rescue::Respawn, _) if !self.has_given_up() => {}
            _ => self.status = Status::Wrecked { during, by },
        }
    }

    fn boost(&mut self, input: Input, rules: &ShipRules) {
        if let Some(direction) = input.boost()
            && self.can_boost(rules)
        {
            self.fuel -= rules.boost_cost(self.fuel);
            self.velocity += direction.vector() * rules.boost;
            self.boost_wait = rules.boost_cooldown;
        }
    }

    /// The flight of one tick. Whatever it can meet, [`super::group`] must foresee.
    pub(super) fn fly(&mut self, throttle: Throttle, course: &Course, sky: &Sky) {
        let (map, tick) = (course.map(), sky.tick());
        let mut near = Neighbours::new();
        let field =
            &Field::around(self.position, self.velocity, Places::one(course, sky), &mut near);
        let mut now =
            Motion { position: self.position, velocity: self.velocity, fuel: self.fuel, aged: 0.0 };
        let mut pull = field.pull(now.position, now.velocity, 0.0);
        if let Some(landmark) = collision::captor(field, now.position, pull) {
            return self.meet(landmark, tick, 0.0);
        }
        let burn = Burn::new(&map.ship, throttle.thrust(), self.fuel, pull.clock_rate);
        let steps = motion::steps(pull);

        for step in 0..steps as u32 {
            let (from, to) = motion::shares(step.into(), steps);
            if step > 0 {
                pull = field.pull(now.position, now.velocity, from);
            }
            let end = motion::advance(now, pull, burn, field, (from, to));
            let (mut leg, mut crashed) = (Leg { start: now, end, from, to }, false);
            if obstacles::are_in(course) {
                (leg, crashed) = obstacles::meet(leg, self.nose(), burn, field);
            }
            let Leg { start, end: mut next, from, to } = leg;
            // Bouncing on a moving body that is as dense as a hole can add speed without limit.
            if !next.is_finite() {
                self.take_on(Motion { velocity: Vec2::ZERO, ..now });
                return self.wreck(tick, Hazard::Body(BodyKind::BlackHole));
            }
            let touch = collision::first_touch(field, (start.position, next.position), (from, to));
            if let Some((share, landmark)) = touch {
                self.take_on(start.lerp(next, share));
                return self.meet(landmark, tick, from + (to - from) * share);
            }
            if crashed {
                self.take_on(next);
                return self.wreck(tick, Hazard::Terrain);
            }
            match map.bounds.filter(|bounds| !bounds.contains(next.position)) {
                Some(bounds) if bounds.walls == Walls::Bounce => {
                    collision::bounce(&mut next, &bounds);
                    if !obstacles::is_open(course, start.position, next.position) {
                        next.position = start.position;
                    }
                }
                Some(_) => {
                    self.take_on(next);
                    return self.wreck(tick, Hazard::Space);
                }
                None => {}
            }
            now = next;
        }
        self.take_on(fuel::topped_up(now, field));
    }

    #[inline]
    pub(super) fn take_on(&mut self, motion: Motion) {
        (self.position, self.velocity) = (motion.position, motion.velocity);
        self.fuel = greater(motion.fuel, 0.0);
        self.clock.0 += motion.aged;
    }

    fn meet(&mut self, landmark: Landmark, tick: Tick, share: f64) {
        match landmark {
            Landmark::Earth => self.status = Status::Home(tick.at(share)),
            Landmark::Body(kind) => self.wreck(tick, Hazard::Body(kind)),
        }
    }

    pub(super) fn wreck(&mut self, during: Tick, by: Hazard) {
        self.status = Status::Wrecked { during, by };
        self.crashes = self.crashes.saturating_add(1);
    }
}
