//! Structures in map files, in `trace`, in replays, for bots and over the network.

use std::path::Path;

use latehome::session::Profile;
use latehome_formats::map::{self, BuiltIn};
use latehome_formats::{TomlFile, to_toml};
use latehome_net::wire::Role;
use latehome_shared::codec;
use latehome_shared::contest::local::simulate;
use latehome_shared::fleet::{Entrant, Fleet};
use latehome_shared::flight::{Input, ShipId};
use latehome_shared::map::{Course, Map, MapUse, RulesVersion, Structure};
use latehome_shared::mode::Mode;
use latehome_shared::outcome::Outcome;
use latehome_shared::pilot::PilotKind;
use latehome_shared::prediction::Forecast;
use latehome_shared::race::Race;
use latehome_shared::random::Random;
use latehome_shared::replay::Replay;
use latehome_shared::structure::{NewsCursor, StructureNews, Structures};
use latehome_shared::time::Tick;
use latehome_shared::vector::{Vec2, vec2};
use latehome_tests::figures::quantile;
use latehome_tests::maps::{course, dash, racing};
use latehome_tests::network::Network;
use latehome_tests::process::Process;
use latehome_tests::structures::{Seen, brawling, cluttered_arena};
use latehome_tests::weather::Weather;
use serde_json::{Value, json};

use crate::scratch::Scratch;

/// Its table's first key is on line 6.
const HEAD: &str = "format = 1\nname = 'Test'\n[start]\nposition = [-900, 0]\n[[structure]]\n";

fn read(table: &str, shapes: &str) -> Result<Course, String> {
    let file =
        TomlFile::from_bytes(Path::new("map.toml"), format!("{HEAD}{table}").as_bytes()).unwrap();
    let drawing =
        format!("<svg xmlns='http://www.w3.org/2000/svg' width='400' height='300'>{shapes}</svg>");
    map::parse_with(&file, MapUse::Flying, |_| Ok(drawing.clone().into_bytes()))
        .map_err(|error| error.to_string())
}

#[test]
fn a_bad_mesh_is_refused_with_its_line() {
    let mesh = |point: &str, triangle: &str, rest: &str| {
        format!(
            "points = [\n[0, 0],\n[60, 0],\n[0, 45],\n{point},\n]\ntriangles = [\n[0, 1, 2],\n{triangle},\n]\n{rest}"
        )
    };
    let with = |key: &str| mesh("[60, 45]", "[1, 2, 3]", key);
    let cases = [
        (mesh("[60, -0.0]", "[1, 2, 3]", ""), 10, "as points 1 and 3"),
        (mesh("[nan, 0]", "[1, 2, 3]", ""), 10, "point 3"),
        (mesh("[1, 2, 3]", "[1, 2, 3]", ""), 10, "two numbers"),
        (mesh("[30, 0]", "[0, 1, 3]", ""), 14, "flat triangle"),
        (mesh("[60, 45]", "[1, 3, 3]", ""), 14, "flat triangle"),
        (mesh("[60, 45]", "[1, 2, 4]", ""), 14, "index 4, which is out of range"),
        (mesh("[60, 45]", "[1, 2, -1]", ""), 14, "isn't negative"),
        (mesh("[60, 45]", "[1, 2, 3, 0]", ""), 14, "three points, but found 4"),
        (mesh("[60, 45]", "[2, 0, 1]", ""), 14, "repeats the triangle"),
        (mesh("[60, 45],\n[9, 99]", "[1, 2, 3]", ""), 11, "point 4 in no triangle"),
        (with("pins = [0,\n4]"), 17, "out of range"),
        (with("density = 0"), 16, "`structure.density` must be at least"),
        (with("strength = -1"), 16, "can't be negative"),
        (with("breaks_at = 0.5"), 16, "must be over 1"),
        (with("spacing = 9"), 16, "only for meshing"),
        (with("svg = 'a.svg'"), 16, "or `svg`, or"),
        (with("strenght = 1"), 16, "unknown key"),
        ("kind = 'net'\nacross = [[0, 0], [1e9, 0]]".to_owned(), 7, "4000 px apart"),
    ];
    assert!(read(&with(""), "").is_ok());
    for (table, line, words) in cases {
        let error = read(&table, "").unwrap_err();
        assert!(
            error.contains(&format!("line {line}:")) && error.contains(words),
            "{error}, for {table}"
        );
    }
}

#[test]
fn too_many_particles_are_refused() {
    let moon = "kind = 'moon'\nacross = [[0, 0], [4000, 0]]\n";
    let error = read(&format!("{moon}[[structure]]\n{moon}"), "").unwrap_err();
    assert!(error.contains("line 8:") && error.contains("30000 at most"), "{error}");
    let error = read("svg = 'a.svg'\nspacing = 2", "<circle r='900000'/>").unwrap_err();
    assert!(error.contains("greater `spacing`"), "{error}");
}

#[test]
fn a_drawing_is_meshed_evenly_and_keeps_its_mass_and_its_holes() {
    let ring = "<path fill='#f80' fill-rule='evenodd' d='M20 20H260V200H20zM100 80H180V140H100z'/>";
    let disc = "<circle cx='330' cy='150' r='50'/>";
    let course = read("svg = 'a.svg'\npinned_at = [[0, 0]]", &format!("{ring}{disc}")).unwrap();
    let (structure, start) = (&course.map().structures[0], Structures::at_start(&course));
    let mass: f64 = start.iter().flat_map(|it| it.particles()).map(|it| it.mass).sum();
    let area = 240.0 * 180.0 - 80.0 * 60.0 + std::f64::consts::PI * 2500.0;
    assert!((mass / (0.02 * area) - 1.0).abs() < 0.01, "{mass}");
    assert!(course.meshes()[0].edges().iter().all(|edge| (8.0..48.0).contains(&edge.length)));
    assert_eq!(structure.points[structure.pins[0] as usize], vec2(20.0, 20.0));
    assert_eq!(structure.colour, Some([255, 136, 0]));

    let printed = TomlFile::from_bytes(Path::new("printed.toml"), to_toml(course.map()).as_bytes());
    assert_eq!(map::parse(&printed.unwrap(), MapUse::Flying).unwrap(), course);
    let backdrop = format!("<rect width='400' height='300'/>{disc}");
    assert!(read("svg = 'a.svg'", &backdrop).unwrap_err().contains("backdrop"));
}

#[test]
fn trace_gives_every_particle_with_its_mass() {
    let scratch = Scratch::new();
    let table = "points = [[0, 0], [60, 0], [0, 45]]\ntriangles = [[0, 1, 2]]\nvelocity = [5, 0]\n";
    scratch.write("map.toml", format!("{HEAD}{table}strength = 0\nbreaks_at = 1.5\npins = [0]"));
    let lines = scratch.run("trace map.toml --ticks 13 --every 13").json();
    let [start, end] = [0, 1].map(|line| &lines[line]["structures"][0]);
    assert_eq!(
        start["particles"][0],
        json!({"x": 0.0, "y": 0.0, "vx": 0.0, "vy": 0.0, "mass": 13.5})
    );
    // At proper speed 5 it goes 60/13 px a tick.
    assert!((end["particles"][1]["x"].as_f64().unwrap() - 120.0).abs() < 1e-9);
    assert_eq!((&start["snapped"], &end["snapped"]), (&json!([]), &json!([[0, 1], [0, 2]])));
}

#[test]
fn rookies_get_home_from_the_scrapyard_and_its_replay_holds_the_structures() {
    let course = BuiltIn::called("scrapyard").unwrap().course();
    for name in ["Al", "Bo", "Cy"] {
        let flown = simulate(&course, &[(name.to_owned(), PilotKind::Rookie)]);
        assert!(matches!(flown.results[0].outcome, Outcome::Finished { .. }), "{name}");
        let mut replay = Replay::from_bytes(&flown.to_bytes()).unwrap();
        assert_eq!((replay.verify(), &replay), (Ok(()), &flown));
        // The moon is far from the ship for a long time, so only its own checksum can tell.
        replay.map.structures[2].velocity.y += 1e-9;
        assert!(
            replay.verify().unwrap_err().to_string().contains("differs from the record at tick 25")
        );
    }
    assert!(Course::clone(&course).for_mode(Mode::TIME_ATTACK).meshes().is_empty());
}

/// A ship that coasts meets `structure`, which stands across its way, in the third second.
fn run_up_to(structure: fn(Vec2, Vec2) -> Structure) -> Map {
    Map { structures: vec![structure(vec2(500.0, -200.0), vec2(500.0, 200.0))], ..dash(1e5) }
}

#[test]
fn a_bot_is_told_where_the_particles_are_offline_and_live() {
    const WATCHER: &str = r#"
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "tick":
        with open("heard", "a") as heard:
            print(json.dumps(message["structures"]), file=heard)
        print(json.dumps({"tick": message["tick"], "thrust": [0, 0]}), flush=True)
"#;
    let mut map = run_up_to(Structure::net);
    (map.start.position.x, map.race.time_limit) = (400.0, 80);
    let scratch = Scratch::with_map(&map);
    scratch.write("watcher.py", WATCHER);
    let check = || {
        let heard = std::fs::read_to_string(scratch.path("heard")).unwrap();
        std::fs::remove_file(scratch.path("heard")).unwrap();
        let depths = heard.lines().map(|line| {
            serde_json::from_str::<Value>(line).unwrap()[0]["particles"][16]["x"].as_f64().unwrap()
        });
        assert!(quantile(depths, 1.0) > 530.0);
    };
    let command = ["--command", "python3 watcher.py"];
    Process::start(scratch.server("simulate --map map.toml").args(command)).finish().assert(0, &[]);
    check();
    let (_server, address) = scratch.serve("--players 1 --races 1");
    Process::start(scratch.game(&format!("bot {address} --json")).args(command)).event("results");
    check();
}

#[test]
fn a_net_and_the_ship_in_it_are_drawn_where_they_are_over_a_bad_link() {
    let seen =
        Seen::of(racing(run_up_to(Structure::net), 1), (1, Weather::BAD), 6, |_, _| Input::COAST);
    assert!(seen.jolts > 30, "{}", seen.jolts);
    let (jump, error) = (quantile(seen.corrections, 1.0), quantile(seen.particle_errors, 0.99));
    assert!(jump < 2.0 && error < 5.0, "it jumps {jump} px, and the net is {error} px out");
}

#[test]
fn a_rival_is_not_drawn_flying_on_through_a_wall() {
    let wall = |from, to| Structure { strength: f64::INFINITY, ..Structure::net(from, to) };
    let mut map = run_up_to(wall);
    (map.contact.enabled, map.start.velocity.x) = (true, 9.0);
    let seen = Seen::of(racing(map, 2), (2, Weather::BAD), 4, |_, _| Input::COAST);
    let error = quantile(seen.rival_errors, 1.0);
    assert!(seen.jolts > 0 && error < 8.0, "{error}");
}

#[test]
fn a_structure_that_is_too_large_for_one_snapshot_is_still_followed() {
    let jelly = |from: Vec2, to| Structure {
        strength: 0.5,
        ..Structure::moon(from.lerp(to, 0.5) + vec2(100.0, 0.0), 300.0, Vec2::ZERO)
    };
    let seen = Seen::of(racing(run_up_to(jelly), 1), (1, Weather::BAD), 6, |_, _| Input::COAST);
    let (bytes, error) = (quantile(seen.bytes, 1.0), quantile(seen.particle_errors, 0.95));
    assert!(
        seen.jolts > 10 && bytes < 11_000.0 && error < 8.0,
        "{bytes} bytes, and {error} px out"
    );
}

#[test]
fn a_spectator_who_comes_late_sees_what_has_been_broken_and_a_still_structure_costs_little() {
    let mut map = run_up_to(Structure::barricade);
    map.start.velocity.x = 9.0;
    let mut network = Network::new(racing(map, 1), 1);
    network.join(Profile { always_ready: true, ..Profile::person("Al") }, Weather::CLEAN);
    network.until(20.0, |network| network.tick() == Some(300));
    let watcher =
        network.join(Profile { role: Role::Spectator, ..Profile::person("Bo") }, Weather::BAD);
    network.wait(4.0);
    let snapped = |structures: &Structures| {
        Vec::from_iter(structures.iter().flat_map(|it| it.snapped()).map(|it| it.ends))
    };
    let truth = snapped(network.server.races().next().unwrap().structures());
    let flight = network.machines[watcher].session.flight().unwrap();
    assert!(!truth.is_empty() && snapped(flight.structures().structures()) == truth);

    let still =
        Map { structures: vec![Structure::net(vec2(0.0, 200.0), vec2(900.0, 200.0))], ..dash(1e5) };
    let [with, without] = [still, dash(1e5)]
        .map(|map| Seen::of(racing(map, 1), (1, Weather::CLEAN), 4, |_, _| Input::COAST).bytes[3]);
    assert!(with - without < 700.0, "{with} and {without}");
}

#[test]
fn no_news_of_a_structure_can_break_a_client() {
    let course = course(run_up_to(Structure::barricade));
    let start = Structures::at_start(&course);
    let news = StructureNews::of(0, start.iter().next().unwrap(), &mut NewsCursor::default(), 320);
    let (true_bytes, mut random) = (codec::encode(&news.unwrap()), Random::new(2));
    let mut forecast = Forecast::new(Fleet::standard(course, 1));
    for tick in 1..2000 {
        let mut bytes = true_bytes.clone();
        for reach in [12, 12, bytes.len()] {
            bytes[random.below(reach)] = random.bits() as u8;
        }
        forecast.hear(Tick(tick), &Vec::from_iter(codec::decode(&bytes).ok()), [], None);
        let mut particles = forecast.structures().iter().flat_map(|it| it.particles());
        assert!(particles.all(|it| (it.position.length() + it.velocity.length()).is_finite()));
    }
}

#[test]
fn a_crowded_match_stays_within_the_bound_on_a_ticks_work() {
    let course = Course::new(cluttered_arena(2000, 0.02)).unwrap().for_mode(Mode::DEATHMATCH);
    let [unbounded, bounded] = [RulesVersion::V1, RulesVersion::LATEST].map(|rules| {
        let entrants = vec![Entrant { name: String::new(), filler: false }; 32];
        let mut race = Race::new(course.clone().under(rules).into(), entrants);
        for _ in 0..1000 {
            race.step(&Vec::from_iter(ShipId::all().take(32).map(|id| brawling(id, race.tick()))));
        }
        race.checksum()
    });
    assert_eq!(bounded, unbounded);
}
