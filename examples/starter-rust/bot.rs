//! A Late Home bot to start from. It tries nine thrusts three seconds ahead, and takes the best.
//! Its gravity is Newton's, and it ignores walls, terrain, bends and weapons.
//!
//!     latehome-server simulate --seeds 0..10 --pilot rookie --bot .

mod json;

use std::f64::consts::TAU;

use json::Json;

/// Ticks to a step of the look-ahead.
const STEP: f64 = 5.0;
const STEPS: u32 = 30;
/// How many px to keep clear, since the look-ahead is coarse.
const BERTH: f64 = 25.0;
/// Ticks for which the speed at the end of a look is expected to last.
const MOMENTUM: f64 = 300.0;
/// The fuel to keep for dodging.
const RESERVE: f64 = 9.0;
/// The merit of a crash, give or take a little.
const CRASH: f64 = -1e9;
const COAST: Vector = [0.0, 0.0];

type Vector = [f64; 2];

struct Body {
    centre: Vector,
    mass: f64,
    /// The distance from the body's centre at which the ship is wrecked.
    reach: f64,
    /// The radius, period and phase of its orbit. A body at rest has zeros.
    orbit: [f64; 3],
}

impl Body {
    fn place(&self, tick: f64) -> Vector {
        let ([x, y], [radius, period, phase]) = (self.centre, self.orbit);
        let angle = if radius > 0.0 { phase + TAU * tick / period } else { return self.centre };
        [x + radius * angle.cos(), y + radius * angle.sin()]
    }
}

/// What the `race` message tells.
#[derive(Default)]
struct Race {
    you: usize,
    c: f64,
    /// The ship's dry mass, exhaust speed, burn rate and trickle of fuel.
    engine: [f64; 4],
    home: Vector,
    bodies: Vec<Body>,
}

impl Race {
    fn read(message: Json) -> Self {
        let map = message.get("map");
        let (c, ship) = (map.get("physics").get("c").number(), map.get("ship"));
        let position = |of: Json| [0, 1].map(|axis| of.get("position").at(axis).number());
        let body = |body: Json| {
            let [mass, radius] = numbers(body, ["mass", "radius"]);
            let reach = radius.max(2.0 * mass / (c * c)) + ship.get("radius").number();
            let orbit = numbers(body.get("orbit"), ["radius", "period", "phase"]);
            Body { centre: position(body), mass, reach, orbit }
        };
        Self {
            you: message.get("you").number() as usize,
            c,
            engine: numbers(ship, ["dry_mass", "exhaust_speed", "burn_rate", "trickle"]),
            home: position(map.get("earth")),
            bodies: map.get("body").items().map(body).collect(),
        }
    }

    /// How well holding `thrust` from `tick` turns out. More is better.
    fn merit(&self, ship: Json, thrust: Vector, tick: f64) -> f64 {
        let [mut x, mut y, mut vx, mut vy, mut fuel] =
            numbers(ship, ["x", "y", "vx", "vy", "fuel"]);
        let [dry_mass, exhaust_speed, burn_rate, trickle] = self.engine;
        for step in (1..=STEPS).map(f64::from) {
            let aged = STEP / (vx.hypot(vy) / self.c).hypot(1.0); // A fast ship's clock runs slow.
            fuel += trickle * aged;
            let burnt = fuel.min(burn_rate * aged * thrust[0].hypot(thrust[1]));
            let push = burnt * exhaust_speed / (dry_mass + fuel);
            fuel -= burnt;
            (x, y) = (x + vx * aged, y + vy * aged);
            (vx, vy) = (vx + thrust[0] * push, vy + thrust[1] * push);
            for body in &self.bodies {
                let [body_x, body_y] = body.place(tick + step * STEP);
                let distance = (body_x - x).hypot(body_y - y);
                let gap = distance - body.reach;
                if gap < BERTH {
                    return CRASH + 1000.0 * step + gap; // A late crash beats an early one.
                }
                let pull = body.mass * aged / distance.powi(3);
                (vx, vy) = (vx + (body_x - x) * pull, vy + (body_y - y) * pull);
            }
        }
        let (way_x, way_y) = (self.home[0] - x, self.home[1] - y);
        let distance = way_x.hypot(way_y);
        MOMENTUM * (vx * way_x + vy * way_y) / distance - distance
    }

    fn choose(&self, ship: Json, tick: f64) -> Vector {
        if ship.get("fuel").number() < RESERVE && self.merit(ship, COAST, tick) > CRASH / 2.0 {
            return COAST;
        }
        let angles = (0..8).map(|eighth| f64::from(eighth) * TAU / 8.0);
        let thrusts = angles.map(|angle| [angle.cos(), angle.sin()]).chain([COAST]);
        let tried = thrusts.map(|thrust| (self.merit(ship, thrust, tick), thrust));
        tried.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(COAST, |(_, thrust)| thrust)
    }
}

fn numbers<const N: usize>(object: Json, keys: [&str; N]) -> [f64; N] {
    keys.map(|key| object.get(key).number())
}

fn main() -> std::io::Result<()> {
    let mut race = Race::default();
    for line in std::io::stdin().lines() {
        let line = line?;
        let message = Json(&line);
        // Other types are ignored, so that later versions can add some.
        if message.get("type").is("race") {
            race = Race::read(message);
        } else if message.get("type").is("tick") {
            let tick = message.get("tick").number();
            let [x, y] = race.choose(message.get("ships").at(race.you), tick);
            println!(r#"{{"tick":{tick},"thrust":[{x},{y}]}}"#);
        }
    }
    Ok(())
}
