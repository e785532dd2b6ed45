//! A replay as a table of numbers, with a row for each ship at each tick. `docs/formats.md` says
//! what the columns mean. New ones go at the end.

use latehome_shared::flight::{Hazard, Input, Rescue, ShipId, Status, Weapon};
use latehome_shared::race::Race;
use latehome_shared::replay::{Replay, VerifyError};
use latehome_shared::vector::Vec2;

/// How many columns there are.
pub const WIDTH: usize = 25;

/// Their headings: a ship's state as a tick begins, and from `thrust_x` on, its input for that tick.
pub const COLUMNS: [&str; WIDTH] = [
    "tick",
    "ship",
    "x",
    "y",
    "vx",
    "vy",
    "fuel",
    "ship_time",
    "state",
    "crashes",
    "nose_x",
    "nose_y",
    "spin",
    "damage",
    "team",
    "score",
    "kills",
    "thrust_x",
    "thrust_y",
    "boost_x",
    "boost_y",
    "aim_x",
    "aim_y",
    "fire",
    "rescue",
];

/// One ship at one tick.
pub type Row = [f64; WIDTH];

/// Verifies `replay`, and gives its ships' rows at each multiple of `every` ticks and at its end.
pub fn moments(
    replay: &Replay,
    every: u32,
) -> Result<impl Iterator<Item = Vec<Row>> + use<>, VerifyError> {
    replay.verify()?;
    let (mut playback, end) = (Some(replay.play()?), replay.end);
    Ok(std::iter::from_fn(move || {
        if let Some(ended) = playback.take_if(|playback| playback.race().tick() == end) {
            return Some(rows(ended.race(), &vec![Input::COAST; ended.inputs().len()]));
        }
        let playback = playback.as_mut()?;
        let before = playback.race().clone();
        playback.step();
        let rows = rows(&before, playback.inputs());
        while playback.race().tick() < end.min(before.tick() + every) {
            playback.step();
        }
        Some(rows)
    }))
}

fn rows(race: &Race, inputs: &[Input]) -> Vec<Row> {
    ShipId::all().zip(inputs).map(|(id, &input)| row(race, id, input)).collect()
}

fn row(race: &Race, id: ShipId, input: Input) -> Row {
    let ship = &race.ships()[id.index()];
    // A replay keeps no input of a ship whose race is over, so its last one would seem to be held.
    let input = if ship.is_done(race.course()) { Input::COAST } else { input };
    let state = match ship.status {
        Status::Flying => 0.0,
        Status::Wrecked { by: Hazard::Space, .. } => 2.0,
        Status::Wrecked { .. } => 1.0,
        Status::Home(_) => 3.0,
    };
    let (nose, spin, damage) =
        ship.body.map_or((Vec2::ZERO, 0.0, 0.0), |body| (body.nose, body.spin, body.damage));
    let tally = race.arena().map(|arena| &arena.tally);
    let fighter = tally.map(|tally| tally.fighter(id)).unwrap_or_default();
    let (thrust, aim) = (input.thrust(), input.aim().unwrap_or_default());
    let boost = input.boost().map_or(Vec2::ZERO, |way| way.vector());
    let fire = input.trigger().map_or(0.0, |weapon| match weapon {
        Weapon::Beam => 1.0,
        Weapon::Driver => 2.0,
    });
    let rescue = input.rescue().map_or(0.0, |rescue| match rescue {
        Rescue::Respawn => 1.0,
        Rescue::GiveUp => 2.0,
    });
    [
        race.tick().0.into(),
        id.0.into(),
        ship.position.x,
        ship.position.y,
        ship.velocity.x,
        ship.velocity.y,
        ship.fuel,
        ship.clock.0,
        state,
        ship.crashes.into(),
        nose.x,
        nose.y,
        spin,
        damage,
        fighter.team.map_or(0.0, |team| 1.0 + team.index() as f64),
        tally.map_or(0, |tally| tally.score(id)).into(),
        fighter.kills.into(),
        thrust.x,
        thrust.y,
        boost.x,
        boost.y,
        aim.x,
        aim.y,
        fire,
        rescue,
    ]
}
