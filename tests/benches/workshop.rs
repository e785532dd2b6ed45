//! What terrain, ships and fights cost, and how true terrain's pull is: the figures in `docs/figures.md`.
//! It reads `/proc`, so it needs Linux.
//!
//! `cargo bench -p latehome-tests --bench workshop -- [speed | ships]`

use std::hint::black_box;
use std::process::{Command, ExitCode};
use std::sync::Arc;
use std::time::Instant;

use latehome_formats::courses::generated;
use latehome_formats::{map, ship};
use latehome_shared::contest::local::simulate_in;
use latehome_shared::fleet::{Entrant, Fleet};
use latehome_shared::flight::{Input, Weapon};
use latehome_shared::generator::Options;
use latehome_shared::map::Course;
use latehome_shared::pilot::PilotKind;
use latehome_shared::race::Race;
use latehome_shared::random::Random;
use latehome_shared::vector::{Vec2, vec2};
use latehome_tests::figures::{Verdicts, quantile, run_parts};
use latehome_tests::meter;
use latehome_tests::process::Process;
use latehome_tests::workshop::{drawn, gorge, pull_errors};
use rayon::prelude::*;
use tempfile::TempDir;

/// The seconds and the MiB that a server takes to load `drawing` and start listening.
fn load(drawing: &str) -> (f64, f64) {
    let folder = TempDir::new().unwrap();
    let map = "format = 1\nname = 'G'\nstart.position = [0, 0]\nearth = { position = [2e5, 0], radius = 9 }\n[[terrain]]\nsvg = 'g.svg'";
    [("g.toml", map), ("g.svg", drawing)]
        .iter()
        .for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    let (began, arguments) =
        (Instant::now(), "serve --bind 127.0.0.1:0 --no-discovery --json --data data --map g.toml");
    let server = Process::start(
        Command::new(env!("CARGO_BIN_EXE_server")).current_dir(&folder).args(arguments.split(' ')),
    );
    server.event("listening");
    (began.elapsed().as_secs_f64(), meter::memory(&server, "VmHWM"))
}

/// Nanoseconds for the pull, along paths that weave from wall to wall.
fn pull_cost(course: &Course) -> f64 {
    let (ground, steps) = (course.ground().unwrap(), 1_000_000);
    let once = |_| {
        let (began, path) = (
            Instant::now(),
            (0..steps)
                .map(|step| vec2(f64::from(step % 3000 * 6), f64::from(step * 3 % 800 - 400))),
        );
        path.for_each(|point| _ = black_box(ground.pull(point)));
        began.elapsed().as_secs_f64() * 1e9 / f64::from(steps)
    };
    (0..5).map(once).fold(f64::INFINITY, f64::min)
}

/// The milliseconds of each tick in which there are 500 shots or more, as 64 ships thrust into each other and fire.
fn brawl(course: &Course) -> Vec<f64> {
    let mut map = course.with_options(true, true).map().clone();
    (map.ship.trickle, map.weapons.beam.damage) = (1.0, 0.001);
    // Terrain stops many shots, so there they must come faster.
    map.weapons.beam.reload = if map.terrain.is_empty() { 2 } else { 1 };
    let mut race = Race::new(
        Arc::new(Course::new(map).unwrap()),
        vec![Entrant { name: String::new(), filler: false }; 64],
    );
    let (mut random, mut ticks) = (Random::new(2), Vec::new());
    while race.tick().0 < 1200 {
        let middle = race.ships().iter().fold(Vec2::ZERO, |sum, ship| sum + ship.position / 64.0);
        let inputs = Vec::from_iter(race.ships().iter().map(|ship| {
            let aim = ship.nose().turned(Vec2::from_angle(random.between(0.0, 1.0)));
            Input::thrusting((middle - ship.position).unit())
                .with_aim(Some(aim))
                .with_trigger(Some(Weapon::Beam))
        }));
        let began = Instant::now();
        race.step(&inputs);
        ticks.extend(
            (race.barrage().shots.len() >= 500).then(|| began.elapsed().as_secs_f64() * 1000.0),
        );
    }
    ticks
}

fn speed(verdicts: &mut Verdicts) {
    let drawings = [
        gorge(18_000.0, 5200),
        gorge(180_000.0, 52_000),
        gorge(18_000.0, 90_000),
        gorge(18_000.0, 1000),
    ];
    let [usual, large, fine, coarse] =
        drawings.each_ref().map(|drawing| drawn(drawing.as_bytes()).unwrap());
    let triangles = |course: &Course| course.map().terrain[0].triangles.len();
    let ((seconds, memory), (large_seconds, large_memory)) =
        (load(&drawings[0]), load(&drawings[1]));
    verdicts.at_most(
        &format!("seconds to load 18,000 px, in {} triangles", triangles(&usual)),
        seconds,
        1.0,
    );
    verdicts.at_most("and MiB", memory, 100.0);
    verdicts.at_most(
        &format!("ten times the area, in {} triangles: times the seconds", triangles(&large)),
        large_seconds / seconds,
        13.0,
    );
    verdicts.at_most("and times the memory", large_memory / memory, 13.0);
    let cost = pull_cost(&coarse);
    verdicts.at_most(
        &format!(
            "the pull's cost with {} triangles, over {cost:.0} ns with {}",
            triangles(&fine),
            triangles(&coarse)
        ),
        pull_cost(&fine) / cost,
        1.2,
    );
    for (name, course) in [
        ("that course", &usual),
        ("canyon", &map::BuiltIn::called("canyon").unwrap().course()),
        ("pinball", &map::BuiltIn::called("pinball").unwrap().course()),
    ] {
        let (near, far) = pull_errors(course, 300);
        verdicts.at_most(
            &format!("{name}: worst error near terrain, % of the strongest pull"),
            100.0 * near,
            1.0,
        );
        verdicts.at_most("and far off, % of the pull there", 100.0 * far, 1.0);
    }
    for (name, course) in [
        ("a generated course", generated(0, Options::default())),
        ("pinball", map::BuiltIn::called("pinball").unwrap().course()),
    ] {
        let ticks = brawl(&course);
        let what = format!(
            "{name}: ms for a tick of 64 ships and over 500 shots (median {:.2} of {}), 99th percentile",
            quantile(ticks.clone(), 0.5),
            ticks.len()
        );
        verdicts.at_most(&what, quantile(ticks, 0.99), 1.0);
    }
}

/// The ace flies each built-in ship over each course, and each ship must be the quickest on some.
fn ships(verdicts: &mut Verdicts) {
    let crafts = ship::BuiltIn::ALL.map(|ship| ship.ship().craft);
    let courses = Vec::from_iter(
        map::BuiltIn::named()
            .filter(|map| !map.is_arena)
            .map(map::BuiltIn::course)
            .chain((0..20).map(|seed| generated(seed, Options::default()))),
    );
    let race = |course: &Arc<Course>| {
        let field = ship::BuiltIn::ALL.map(|ship| (ship.name.to_owned(), PilotKind::Ace));
        simulate_in(&Fleet::of(course.clone(), crafts.iter().map(Some), false, 0), &field)
            .results
            .remove(0)
            .name
    };
    let winners: Vec<_> = courses.par_iter().map(race).collect();
    for ship in ship::BuiltIn::ALL {
        let wins = winners.iter().filter(|name| *name == ship.name).count();
        verdicts.at_least(
            &format!("{}: wins on {} courses", ship.name, courses.len()),
            wins as f64,
            1.0,
        );
    }
}

fn main() -> ExitCode {
    run_parts(&[("speed", &speed), ("ships", &ships)])
}
