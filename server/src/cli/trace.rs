//! `trace`: one ship's path, tick by tick.

use std::path::PathBuf;

use clap::{Args, value_parser};
use latehome_formats::report::{ShipState, StructureState, to_json};
use latehome_formats::{map, ship};
use latehome_shared::flight::{Input, Ship, Sky, Status};
use latehome_shared::limits::ReadLimits;
use latehome_shared::map::MapUse;
use latehome_shared::structure::{MovedShip, Structures};
use latehome_shared::time::Tick;
use latehome_shared::vector::{Vec2, vec2};
use latehome_terminal::{Failure, print};
use serde::Serialize;

#[derive(Debug, Args)]
pub(super) struct Trace {
    /// A map file, or the name of a built-in map, such as moon
    file: PathBuf,
    /// Fly this many ticks, at 50 to a second, or until the flight ends
    #[arg(long, value_name = "N")]
    ticks: u32,
    /// Print every K-th tick, as well as the first and the last
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = value_parser!(u32).range(1..))]
    every: u32,
    /// Hold this thrust, cut to length 1
    #[arg(long, value_name = "X,Y", default_value = "0,0", value_parser = parse_thrust, allow_hyphen_values = true)]
    thrust: Vec2,
    /// Fly this ship file, or needle, manta or whale
    #[arg(long, value_name = "FILE")]
    ship: Option<PathBuf>,
}

#[derive(Serialize)]
struct TraceLine {
    tick: u32,
    #[serde(flatten)]
    ship: ShipState,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    structures: Vec<StructureState>,
}

fn parse_thrust(text: &str) -> Result<Vec2, &'static str> {
    let number = |part: &str| part.trim().parse().ok().filter(|number: &f64| number.abs() < 1e100);
    let thrust = text.split_once(',').and_then(|(x, y)| Some(vec2(number(x)?, number(y)?)));
    thrust.ok_or("write it as two numbers, such as 1,0")
}

impl Trace {
    pub(super) fn run(self, limits: ReadLimits) -> Result<(), Failure> {
        let course = map::load(&self.file, MapUse::Flying, limits)?;
        let craft = self.ship.as_deref().map_or(Ok(None), ship::chosen)?;
        let course = craft.map(|craft| course.for_craft(&craft)).unwrap_or(course);
        let (mut ship, mut sky) = (Ship::at_start(&course), Sky::at(&course, Tick(0)));
        let mut structures = Structures::at_start(&course);
        loop {
            let Tick(tick) = sky.tick();
            let is_last = tick == self.ticks || ship.status != Status::Flying;
            if is_last || tick.is_multiple_of(self.every) {
                let structures = StructureState::all(&structures);
                print(to_json(&TraceLine { tick, ship: (&ship).into(), structures }))?;
            }
            if is_last {
                return Ok(());
            }
            let before = ship;
            ship.step(Input::thrusting(self.thrust), &course, &sky);
            let flown = MovedShip { before: &before, ship: &mut ship, course: &course };
            structures.step(&mut [flown], &course, &sky);
            sky.advance(&course);
        }
    }
}
