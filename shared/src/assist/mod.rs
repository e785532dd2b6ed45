//! Steering help: a pilot's input goes in, and an ordinary input comes out. It is applied before an
//! input is sent or recorded, so servers, prediction and replays know nothing of it.
//!
//! A thrust that is safe and leads homeward passes untouched. Any other gives way to the nearest that
//! is. With no thrust there is no help, and it never looks for a flyby, so it is no way to win.

mod aim;
mod outlook;

use std::f64::consts::FRAC_PI_4;

use crate::flight::{Direction, Input, Ship, ShipId, Status, is_open};
use crate::map::Course;
use crate::race::Race;
use crate::time::Tick;
use crate::vector::{Vec2, greater};
use outlook::{Outlook, Prospect};

/// A pace of this share of the speed at which ships respawn leads homeward.
const CRUISE: f64 = 0.5;
/// A thrust leads away from home if its cosine with the way there is below this.
const BACKWARDS: f64 = -0.5;
/// Where no thrust is safe and leads homeward, one is good enough if it falls short of the best by no
/// more than this share of the speed that the engine can add in a look ahead.
const TOLERANCE: f64 = 0.48;
/// What a unit of [`Prospect::risk`] costs, in that same speed.
const COST_OF_RISK: f64 = 1.5;
/// The thrusts that may take the place of a pilot's, in eighths of a turn from it, nearest first.
const TURNS: [f64; 8] = [0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0, 4.0];

/// Whether a pilot has help, and when it last did something.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Help {
    /// The pilot flies unaided.
    #[default]
    Off,
    /// The help is on, and has yet to change an input.
    Ready,
    /// The help is on, and last changed the input of this tick.
    Steered(Tick),
}

impl Help {
    /// Turns the help on or off.
    pub fn switch(&mut self, is_on: bool) {
        if is_on == (*self == Self::Off) {
            *self = if is_on { Self::Ready } else { Self::Off };
        }
    }

    /// The input for `tick`: what was `asked` for if the help is off, and otherwise what `helped` gives.
    pub fn apply(&mut self, asked: Input, tick: Tick, helped: impl FnOnce() -> Input) -> Input {
        let given = if *self == Self::Off { asked } else { helped() };
        if given != asked {
            *self = Self::Steered(tick);
        }
        given
    }
}

/// What `ship` does in `tick`, when its pilot asks for `input` and has help.
///
/// The help knows only what is in `course`, which may lack holes that are hidden. `enemies` are the
/// ships that it may aim at in a match.
pub fn helped(
    input: Input,
    ship: &Ship,
    enemies: impl IntoIterator<Item = Ship>,
    course: &Course,
    tick: Tick,
) -> Input {
    if ship.status != Status::Flying {
        return input;
    }
    let aimed = aim::at_an_enemy(input, ship, enemies, course);
    let input = aimed.map_or(input, |way| input.with_aim(Some(way)));
    if !input.is_thrusting() {
        return input;
    }
    let Some(thrust) = better_thrust(input.thrust(), ship, course, tick) else { return input };
    let along = |way: &Direction| way.vector().dot(thrust);
    let nearest_boost = Direction::ALL.into_iter().max_by(|a, b| along(a).total_cmp(&along(b)));
    Input {
        thrust: Input::thrusting(thrust).thrust,
        boost: input.boost.and(nearest_boost),
        // A nose that has no aim follows the thrust, and a gun must still point where its pilot meant.
        aim: input.aim.or(input.trigger.map(|_| Input::bearing(input.thrust()))),
        ..input
    }
}

/// As [`helped`], for ship `id` in the next tick of `race`.
pub fn helped_in(race: &Race, id: ShipId, input: Input) -> Input {
    let is_enemy =
        |other| other != id && race.arena().is_some_and(|it| !it.tally.are_allies(id, other));
    let enemies = ShipId::all().zip(race.ships()).filter(|&(other, _)| is_enemy(other));
    let (ship, course) = (&race.ships()[id.index()], race.fleet().course_of(id));
    helped(input, ship, enemies.map(|(_, &enemy)| enemy), course, race.tick())
}

/// The thrust that takes the place of `asked`, unless `asked` will do.
fn better_thrust(asked: Vec2, ship: &Ship, course: &Course, tick: Tick) -> Option<Vec2> {
    let (outlook, home) = (Outlook::from(ship, course, tick), way_home(ship, course));
    let cruise = CRUISE * course.map().respawn.least_speed;
    // Of two thrusts that are equally near, the one on the side of home comes first.
    let eighth = FRAC_PI_4.copysign(asked.cross(home.unwrap_or(ship.velocity)));
    let turned = |eighths: f64| asked.unit().turned(Vec2::from_angle(eighths * eighth));
    // A gentle thrust may be made a full one. A full one needn't be tried twice.
    let turns = TURNS.into_iter().skip(usize::from(asked.length() > 0.99));

    let mut tried = Vec::with_capacity(TURNS.len() + 1);
    for thrust in [None].into_iter().chain(turns.map(|eighths| Some(turned(eighths)))) {
        let Prospect { risk, pace } = outlook.holding(thrust.unwrap_or(asked));
        let leads_home = |home| pace >= cruise && thrust.unwrap_or(asked).dot(home) > BACKWARDS;
        if risk == 0.0 && home.is_none_or(leads_home) {
            return thrust;
        }
        let merit = home.map_or(0.0, |_| pace / outlook.speed_to_gain()) - COST_OF_RISK * risk;
        tried.push((thrust, merit));
    }
    let best = tried.iter().map(|&(_, merit)| merit).fold(f64::NEG_INFINITY, greater);
    tried.into_iter().find(|&(_, merit)| merit >= best - TOLERANCE)?.0
}

/// The way home, where the course shows it. A match has none. Where terrain hides Earth and no route
/// leads round, the pilot may know better than a straight line.
fn way_home(ship: &Ship, course: &Course) -> Option<Vec2> {
    let earth = course.map().earth.filter(|_| course.arena().is_none())?;
    let is_known = course.has_route() || is_open(course, ship.position, earth.position);
    is_known.then(|| course.homeward(ship.position))
}
