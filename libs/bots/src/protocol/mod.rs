//! The lines that a bot reads, and the one that it writes.

mod fight;
mod remarks;

use std::sync::Arc;
use std::time::Duration;

use latehome_formats::report::{FightRow, ResultRow, ShipState, StructureState, to_json};
use latehome_formats::wrecks::hazard_name;
use latehome_shared::flight::{Direction, Input, Ship, ShipId, Sky, Status, Weapon};
use latehome_shared::map::{Course, Map};
use latehome_shared::pilot::Surroundings;
use latehome_shared::time::Tick;
use latehome_shared::vector::{Vec2, vec2};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use fight::{LastBlow, MatchState, ShotInFlight};
pub(crate) use remarks::Remarks;

const VERSION: u32 = 1;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum ToBot<'a> {
    Race {
        protocol: u32,
        you: u16,
        mode: &'static str,
        map: &'a Map,
    },
    Tick {
        tick: u32,
        ships: Vec<NumberedShip>,
        bodies: Vec<Motion>,
        #[serde(skip_serializing_if = "Option::is_none")]
        shots: Option<Vec<ShotInFlight>>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        structures: Vec<StructureState>,
        #[serde(flatten)]
        arena: Option<MatchState>,
    },
    End {
        results: Vec<ResultRow>,
    },
}

impl ToBot<'_> {
    /// With its line ending, in a form that many bots' queues can share.
    fn line(&self) -> Arc<str> {
        (to_json(self) + "\n").into()
    }
}

#[derive(Serialize)]
struct NumberedShip {
    id: u16,
    #[serde(flatten)]
    state: ShipState,
    boost_wait: u16,
    #[serde(skip_serializing_if = "Option::is_none")]
    respawn_wait: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    wrecked_by: Option<&'static str>,
    #[serde(flatten)]
    guns: Option<Guns>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hit: Option<LastBlow>,
    #[serde(flatten)]
    fight: Option<FightRow>,
}

#[derive(Serialize)]
struct Guns {
    reload: u16,
    truce: u16,
}

#[derive(Serialize)]
struct Motion {
    x: f64,
    y: f64,
    vx: f64,
    vy: f64,
}

impl Motion {
    fn new(Vec2 { x, y }: Vec2, Vec2 { x: vx, y: vy }: Vec2) -> Self {
        Self { x, y, vx, vy }
    }
}

/// `course` is as ship `you` flies it.
pub(crate) fn race(you: ShipId, course: &Course) -> Arc<str> {
    let (mode, map) = (course.mode().name(), course.map());
    ToBot::Race { protocol: VERSION, you: you.0, mode, map }.line()
}

pub(crate) fn tick(
    tick: Tick,
    ships: &[Ship],
    around: Surroundings<'_>,
    course: &Course,
) -> Arc<str> {
    let is_armed = course.map().weapons.enabled;
    let ships = ShipId::all().zip(ships).map(|(id, ship)| NumberedShip {
        id: id.0,
        state: ship.into(),
        boost_wait: ship.boost_wait,
        respawn_wait: ship.respawn_wait(tick, course),
        wrecked_by: match ship.status {
            Status::Wrecked { by, .. } => Some(hazard_name(by)),
            Status::Flying | Status::Home(_) => None,
        },
        guns: ship.body.filter(|_| is_armed).map(|it| Guns { reload: it.reload, truce: it.truce }),
        hit: ship.body.and_then(|body| body.blow).map(LastBlow::from),
        fight: around.arena.and_then(|arena| FightRow::of(arena.tally.outcome(id))),
    });
    let sky = Sky::at(course, tick);
    let bodies = course.map().bodies.iter().enumerate().map(|(index, body)| {
        let turning = body.orbit.map_or(Vec2::ZERO, |orbit| {
            orbit.offset(tick.at(0.0)).perpendicular() * (std::f64::consts::TAU / orbit.period)
        });
        Motion::new(sky.position(index, 0.0), turning)
    });
    ToBot::Tick {
        tick: tick.0,
        ships: ships.collect(),
        bodies: bodies.collect(),
        shots: is_armed.then(|| around.shots.iter().map(ShotInFlight::from).collect()),
        structures: around.structures.map(StructureState::all).unwrap_or_default(),
        arena: around.arena.map(MatchState::from),
    }
    .line()
}

/// A [`tick`] line for a bot that has this much thinking `left`. A race's bots share the rest of the line,
/// so that is written only once.
pub(crate) fn with_seconds_left(line: &str, left: Duration) -> Arc<str> {
    let fields = line.strip_suffix("}\n").expect("a line is one object");
    format!("{fields},\"seconds_left\":{:.3}}}\n", left.as_secs_f64()).into()
}

pub(crate) fn end(results: Vec<ResultRow>) -> Arc<str> {
    ToBot::End { results }.line()
}

/// Fields that this version doesn't know are ignored.
#[derive(Deserialize)]
struct FromBot {
    tick: u32,
    thrust: Vec2,
    boost: Option<Direction>,
    aim: Option<Vec2>,
    fire: Option<Weapon>,
    say: Option<Value>,
    draw: Option<Value>,
}

/// Whether `line` is an answer to the first tick. It is for the fuzzer.
pub fn is_first_answer(line: &[u8]) -> bool {
    answer(line, Tick(0)).is_ok()
}

/// The input that `line` asks for at `tick` and the remarks that go with it, or what is wrong with it.
pub(crate) fn answer(line: &[u8], tick: Tick) -> Result<(Input, Remarks), String> {
    let answer: FromBot = serde_json::from_slice(line).map_err(|error| {
        // Its line number would always be 1.
        let cause = error.to_string();
        format!("it isn't an answer ({})", cause.split(" at line ").next().unwrap_or(&cause))
    })?;
    if answer.tick != tick.0 {
        return Err(format!("it answers tick {}", answer.tick));
    }
    // Scaled down first, since the length of a vast vector would overflow.
    let shrunk = |Vec2 { x, y }| vec2(x, y) / x.abs().max(y.abs()).max(1.0);
    let input = Input::thrusting(shrunk(answer.thrust)).with_boost(answer.boost);
    let input = input.with_aim(answer.aim.map(shrunk)).with_trigger(answer.fire);
    Ok((input, Remarks::of(answer.say, answer.draw)))
}
