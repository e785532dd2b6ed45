//! Teaches a first-timer, one thing at a time, and moves on when they have done it.

use latehome_shared::flight::Status;
use latehome_shared::map::{Course, Mass};

use super::{Flyby, Scene};

/// Ticks of thrusting, and of coasting, that show that each has been understood.
const THRUST_TICKS: f64 = 30.0;
const COAST_TICKS: f64 = 120.0;
/// In a race, a lesson about the keys is dropped after this many ticks, so that the rest get a turn.
const PATIENCE: f64 = 600.0;
/// It is also dropped when a star is this many px ahead, so that the chance to refuel isn't missed.
const STAR_WARNING: f64 = 1200.0;

/// Something to learn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lesson {
    /// The keys push the ship.
    Thrust,
    /// Nothing slows it down.
    Coast,
    /// A boost is a sudden shove.
    Boost,
    /// Stars give fuel.
    Refuel,
    /// Moving holes give speed.
    Flyby,
    /// A red path ends in a crash. It is taught whenever there is one.
    Dodge,
}

const COURSE: [Lesson; 5] =
    [Lesson::Thrust, Lesson::Coast, Lesson::Boost, Lesson::Refuel, Lesson::Flyby];

/// One pupil's progress.
#[derive(Debug, Default)]
pub struct Coach {
    passed: usize,
    /// Ticks spent on this lesson, and of those, spent doing what it asks.
    spent: f64,
    practised: f64,
    /// The time and the fuel at the last look.
    last: (f64, f64),
}

impl Coach {
    /// What to say now, if anything.
    pub fn advise(
        &mut self,
        scene: &Scene,
        shown: &Course,
        doomed: bool,
        flyby: Option<Flyby>,
    ) -> Option<Lesson> {
        let figure = scene.own_figure().filter(|figure| figure.ship.status == Status::Flying)?;
        let (ship, now, lesson) = (&figure.ship, scene.time().0, COURSE.get(self.passed).copied());
        let (then, fuel) = std::mem::replace(&mut self.last, (now, ship.fuel));
        let ticks = (now - then).clamp(0.0, 5.0);
        self.spent += ticks;
        self.practised += if figure.input.is_thrusting() == (lesson == Some(Lesson::Thrust)) {
            ticks
        } else {
            0.0
        };

        let is_racing = shown.map().earth.is_some();
        let none_ahead = |wanted: fn(&Mass) -> bool| {
            let left = |point| shown.distance_left(point);
            !shown
                .masses()
                .iter()
                .any(|mass| wanted(mass) && left(mass.centre) <= left(ship.position) + 200.0)
        };
        let is_star_coming = shown.masses().iter().any(|mass| {
            let lead = shown.distance_left(ship.position) - shown.distance_left(mass.centre);
            mass.refuels_within > 0.0 && (0.0..STAR_WARNING).contains(&lead)
        });
        let overdue = is_racing && (self.spent > PATIENCE || is_star_coming);
        let done = match lesson {
            Some(Lesson::Thrust) => self.practised >= THRUST_TICKS || overdue,
            Some(Lesson::Coast) => self.practised >= COAST_TICKS || overdue,
            Some(Lesson::Boost) => ship.boost_wait > 0 || overdue,
            Some(Lesson::Refuel) => {
                let rules = &shown.map().ship;
                let refuelled = ship.fuel > fuel.max(rules.reserve);
                refuelled
                    || rules.star_refuel == 0.0
                    || none_ahead(|mass| mass.refuels_within > 0.0)
            }
            Some(Lesson::Flyby) => {
                let flew_by = flyby
                    .is_some_and(|flyby| flyby.gain > 0.02 && flyby.ended.0 > now - self.spent);
                flew_by || none_ahead(|mass| mass.orbit.is_some())
            }
            Some(Lesson::Dodge) | None => false,
        };
        if done {
            *self = Self { passed: self.passed + 1, last: self.last, ..Self::default() };
        }
        if doomed && self.passed >= 2 { Some(Lesson::Dodge) } else { lesson.filter(|_| !done) }
    }
}
