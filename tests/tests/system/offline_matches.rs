//! Matches as the commands and bots meet them, and the drawn arenas.

use std::sync::Arc;

use latehome_formats::map::BuiltIn;
use latehome_shared::contest::local::simulate;
use latehome_shared::fleet::Entrant;
use latehome_shared::flight::Status;
use latehome_shared::generator::{Length, generate_arena};
use latehome_shared::map::Course;
use latehome_shared::mode::Mode;
use latehome_shared::outcome::Outcome;
use latehome_shared::pilot::PilotKind;
use latehome_shared::race::Race;
use latehome_shared::vector::{Vec2, vec2};
use latehome_tests::maps::empty_arena;
use latehome_tests::process::Process;
use serde_json::{Value, json};

use crate::scratch::Scratch;

#[test]
fn simulate_fights_a_match_whose_replay_verifies_and_whose_map_prints() {
    let scratch = Scratch::new();
    let field = "--pilot ace --pilot rookie --pilot ace --pilot rookie";
    let fought = scratch
        .run(&format!("simulate --json --seed 4 --mode flag --minutes 1 --record runs {field}"));
    let event = fought.json().remove(0);
    let [first, second, third, _] = &event["results"].as_array().unwrap()[..] else {
        panic!("{event}")
    };
    assert_eq!(
        (&event["mode"], &first["status"], &first["team"], &third["team"]),
        (&json!("flag"), &json!("fought"), &json!("sun"), &json!("moon"))
    );
    assert!(
        first["score"] == second["score"] && first["score"].as_u64() > third["score"].as_u64(),
        "{event}"
    );
    assert_eq!(scratch.run("verify --json runs/0001.lhr").json()[0], event);

    scratch.write("printed.toml", scratch.run("map --seed 4 --mode flag").stdout);
    let again =
        scratch.run(&format!("simulate --json --map printed.toml --mode flag --minutes 1 {field}"));
    assert_eq!(again.json()[0]["results"], event["results"]);
}

#[test]
fn a_mode_that_cannot_be_had_is_refused_and_an_arena_alone_means_deathmatch() {
    let scratch = Scratch::new();
    let simulate =
        |options: &str| scratch.run(&format!("simulate --json --pilot forward {options}"));
    simulate("--map canyon --mode flag").assert(2, &["--mode flag", "[arena]", "Canyon"]);
    simulate("--map citadel --mode time-attack").assert(2, &["[earth]", "Citadel"]);
    simulate("--seed 1 --mode time-attack --teams").assert(2, &["--teams", "deathmatch"]);
    let event = simulate("--map hourglass").json().remove(0);
    assert_eq!(
        (&event["mode"], &event["results"][0]["team"]),
        (&json!("deathmatch"), &Value::Null)
    );
}

#[test]
fn a_bot_is_told_of_teams_flags_shots_what_hit_it_and_its_waits() {
    const SITTER: &str = r#"
import json, sys
with open("heard", "w") as heard:
    for line in sys.stdin:
        print(line, end="", file=heard, flush=True)
        message = json.loads(line)
        if message["type"] == "tick":
            boost = "up" if message["tick"] == 0 else None
            print(json.dumps({"tick": message["tick"], "thrust": [0, 0], "boost": boost}), flush=True)
"#;
    let mut map = empty_arena();
    map.arena.as_mut().unwrap().spawns[1] = vec2(1400.0, 700.0);
    (map.weapons.beam.life, map.weapons.driver.damage) = (1, 1.0);
    let scratch = Scratch::with_map(&map);
    scratch.write("sitter.py", SITTER);
    let mut command =
        scratch.server("simulate --map map.toml --mode flag --minutes 1 --pilot ace --command");
    Process::start(command.arg("python3 sitter.py")).finish().assert(0, &[]);
    let heard = std::fs::read_to_string(scratch.path("heard")).unwrap();
    let heard =
        Vec::from_iter(heard.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    let any_tick = |test: &dyn Fn(&Value, &Value) -> bool| {
        heard.iter().any(|tick| test(tick, &tick["ships"][1]))
    };

    assert_eq!((&heard[0]["mode"], &heard[0]["you"]), (&json!("flag"), &json!(1)));
    let (start, flag) = (&heard[1], &heard[1]["flags"][1]);
    assert_eq!(
        (&start["ends_at"], &start["ships"][1]["team"], &start["shots"]),
        (&json!(3000), &json!("moon"), &json!([]))
    );
    assert_eq!(json!([flag["x"], flag["y"]]), heard[0]["map"]["arena"]["bases"][1]);
    assert_eq!(heard[2]["ships"][1]["boost_wait"], 45);
    assert!(any_tick(
        &|tick, _| tick["flags"][1]["state"] == "towed" && tick["flags"][1]["carrier"] == 0
    ));
    assert!(any_tick(&|tick, _| tick["shots"][0]["owner"] == 0));
    assert!(any_tick(&|_, own| own["hit"]["by"] == 0 && own["hit"]["with"] == "driver"));
    assert!(any_tick(&|_, own| own["wrecked_by"] == "shot"
        && own["deaths"] == 1
        && own["respawn_wait"].as_u64() > Some(140)));
}

#[test]
fn the_drawn_arenas_are_fair_safe_to_start_in_and_under_the_rules_of_generated_ones() {
    let usual = generate_arena(0, Length::Normal);
    for arena in BuiltIn::named().filter(|map| map.is_arena) {
        let course = Arc::new(Course::clone(&arena.course()).for_mode(Mode::FLAG));
        let (map, layout) = (course.map(), course.arena().unwrap());
        assert_eq!(
            (map.ship, map.weapons.beam, map.weapons.driver),
            (usual.ship, usual.weapons.beam, usual.weapons.driver)
        );

        let turned = |point: Vec2| layout.centre() * 2.0 - point;
        let outline = course.ground().unwrap().outline();
        let corners = map.terrain[0].triangles.iter().flat_map(|triangle| triangle.corners());
        assert!(
            corners.map(turned).all(|corner| outline.clearance(corner, 9.0) < 2.0),
            "{}",
            arena.name
        );
        assert!(layout.spawns.iter().all(|&spawn| layout.spawns.contains(&turned(spawn))));

        let crowd = (0..32).map(|number| Entrant { name: number.to_string(), filler: false });
        let mut race = Race::new(course.clone(), Vec::from_iter(crowd));
        (0..200).for_each(|_| race.step(&[Default::default(); 32]));
        assert!(race.ships().iter().all(|ship| ship.status == Status::Flying), "{}", arena.name);
    }
}

#[test]
fn a_rookie_finds_its_way_to_the_flag_and_back_in_each_drawn_arena() {
    for arena in BuiltIn::named().filter(|map| map.is_arena) {
        let course = Arc::new(Course::clone(&arena.course()).for_mode(Mode::Flag { seconds: 70 }));
        let outcome = simulate(&course, &[("Al".to_owned(), PilotKind::Rookie)]).results[0].outcome;
        assert!(
            matches!(outcome, Outcome::Fought { score: 1.., .. }),
            "{}: {outcome:?}",
            arena.name
        );
    }
}
