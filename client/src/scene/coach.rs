//! Teaches a first-timer, one thing at a time, and moves on when they have done it.

use latehome_shared::flight::Status;
use latehome_shared::map::{Course, Mass};

use super::{Figure, Flyby, Scene};

/// Ticks of thrusting, and of coasting, that show that each has been understood.
const THRUST_TICKS: f64 = 30.0;
const COAST_TICKS: f64 = 120.0;
/// In a race, a lesson about the keys is dropped after this many ticks, so that the rest get a turn.
const PATIENCE: f64 = 600.0;
/// Such a lesson is also dropped when a star is this many px ahead, so that the chance to refuel isn't
/// missed.
const STAR_WARNING: f64 = 1200.0;
/// A body is past once it is this many px behind.
const PASSED_BY: f64 = 200.0;
/// The least that a flyby must gain, as a share of c.
const FLYBY_GAIN: f64 = 0.03;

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

impl Lesson {
    /// The lessons that are taught in turn.
    pub const IN_ORDER: [Self; 5] =
        [Self::Thrust, Self::Coast, Self::Boost, Self::Refuel, Self::Flyby];
}

/// One pupil's progress.
#[derive(Debug, Default)]
pub struct Coach {
    /// How many lessons are behind, whether they were done or missed.
    passed: usize,
    /// Ticks spent on the present lesson.
    spent: f64,
    /// Ticks spent thrusting, and coasting since thrust was learnt.
    thrusting: f64,
    coasting: f64,
    has_boosted: bool,
    has_refuelled: bool,
    has_flown_by: bool,
    /// The time and the fuel at the last look.
    last_time: f64,
    last_fuel: Option<f64>,
}

impl Coach {
    /// Whether the pupil has done what `lesson` asks, at any time. Dodging isn't watched for.
    pub fn has_seen(&self, lesson: Lesson) -> bool {
        match lesson {
            Lesson::Thrust => self.thrusting >= THRUST_TICKS,
            Lesson::Coast => self.coasting >= COAST_TICKS,
            Lesson::Boost => self.has_boosted,
            Lesson::Refuel => self.has_refuelled,
            Lesson::Flyby => self.has_flown_by,
            Lesson::Dodge => false,
        }
    }

    /// What to say now, if anything.
    pub fn advise(
        &mut self,
        scene: &Scene,
        shown: &Course,
        doomed: bool,
        flyby: Option<Flyby>,
    ) -> Option<Lesson> {
        let figure = scene.own_figure().filter(|figure| figure.ship.status == Status::Flying)?;
        self.watch(figure, scene.time().0, flyby);
        let mut lesson = Lesson::IN_ORDER.get(self.passed).copied();
        if lesson
            .take_if(|&mut it| self.has_seen(it) || self.is_too_late(it, figure, shown))
            .is_some()
        {
            (self.passed, self.spent) = (self.passed + 1, 0.0);
        }
        if doomed && self.passed >= 2 { Some(Lesson::Dodge) } else { lesson }
    }

    fn watch(&mut self, figure: &Figure, now: f64, flyby: Option<Flyby>) {
        let ship = &figure.ship;
        let ticks = (now - std::mem::replace(&mut self.last_time, now)).clamp(0.0, 5.0);
        self.spent += ticks;
        if figure.input.is_thrusting() {
            self.thrusting += ticks;
        } else if self.has_seen(Lesson::Thrust) {
            self.coasting += ticks;
        }
        self.has_boosted |= ship.boost_wait > 0;
        // The tank refills by itself up to the reserve.
        let (before, reserve) =
            (self.last_fuel.replace(ship.fuel), figure.course.map().ship.reserve);
        self.has_refuelled |= before.is_some_and(|before| ship.fuel > before.max(reserve));
        self.has_flown_by |= flyby.is_some_and(|flyby| flyby.gain >= FLYBY_GAIN);
    }

    /// Whether to give up on `lesson`, because the chance has gone or the next can't wait.
    fn is_too_late(&self, lesson: Lesson, figure: &Figure, shown: &Course) -> bool {
        let left = shown.distance_left(figure.ship.position);
        let lead = |mass: &Mass| left - shown.distance_left(mass.centre);
        let is_behind = |mass: &Mass| lead(mass) < -PASSED_BY;
        let mut stars = shown.masses().iter().filter(|mass| mass.refuels_within > 0.0);
        match lesson {
            Lesson::Thrust | Lesson::Coast | Lesson::Boost => {
                let is_star_coming = stars.any(|star| (0.0..STAR_WARNING).contains(&lead(star)));
                shown.map().earth.is_some() && (self.spent > PATIENCE || is_star_coming)
            }
            Lesson::Refuel => shown.map().ship.star_refuel == 0.0 || stars.all(is_behind),
            Lesson::Flyby => {
                shown.masses().iter().filter(|mass| mass.orbit.is_some()).all(is_behind)
            }
            Lesson::Dodge => false,
        }
    }
}
