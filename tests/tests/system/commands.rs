//! The offline commands, and what both programs say to bad arguments.

use latehome_tests::maps::dash;
use latehome_tests::process::Process;
use serde_json::json;

use crate::scratch::Scratch;

#[test]
fn trace_prints_the_first_tick_every_kth_and_the_last() {
    let lines = Scratch::with_map(&dash(9000.0))
        .run("trace map.toml --ticks 25 --every 10 --thrust -3,4")
        .json();
    assert_eq!(Vec::from_iter(lines.iter().map(|line| line["tick"].clone())), [0, 10, 20, 25]);
    let start = json!({"tick": 0, "x": 0.0, "y": 0.0, "vx": 5.0, "vy": 0.0, "fuel": 60.0, "ship_time": 0.0, "state": "flying"});
    assert_eq!(lines[0], start);
    let [vx, vy, fuel, ship_time] =
        ["vx", "vy", "fuel", "ship_time"].map(|key| lines[3][key].as_f64().unwrap());
    assert!(((vx - 5.0) / vy + 0.75).abs() < 1e-9 && (60.0 - fuel - 0.6 * ship_time).abs() < 1e-9);
}

#[test]
fn trace_stops_when_the_flight_does() {
    let lines =
        Scratch::with_map(&dash(100.0)).run("trace map.toml --ticks 1000 --every 1000").json();
    assert_eq!(
        (&lines[1]["tick"], &lines[1]["state"], lines.len()),
        (&json!(22), &json!("home"), 2)
    );
}

#[test]
fn simulate_prints_the_results_event_and_numbers_a_repeated_pilot() {
    let mut map = dash(1200.0);
    map.ship.tank = 0.0;
    let lines = Scratch::with_map(&map)
        .run("simulate --map map.toml --pilot forward --pilot forward --json")
        .json();
    let line = |name| json!({"place": 1, "name": name, "status": "finished", "earth_seconds": 5.2, "ship_seconds": 4.8, "crashes": 0, "distance_left": 0, "fault": null, "assisted": false, "thinking_seconds": null, "wrecks": []});
    let event = json!({"event": "results", "seed": null, "map": "Test", "mode": "race", "replay": null, "results": [line("forward"), line("forward 2")]});
    assert_eq!(lines, [event]);
}

#[test]
fn simulate_gives_the_same_output_on_any_number_of_cores() {
    let scratch = Scratch::new();
    let on = |cores| {
        let mut command =
            scratch.server("simulate --seeds 0..20 --length short --pilot rookie --json");
        Process::start(command.env("RAYON_NUM_THREADS", cores)).finish().json()
    };
    let alone = on("1");
    assert_eq!(alone.len(), 20);
    assert_eq!(on("5"), alone);
}

#[test]
fn map_draws_a_course_and_with_a_replay_the_paths_flown() {
    let scratch = Scratch::new();
    let flown = scratch.run("simulate --seed 3 --pilot forward --record . --json").json();
    let (bare, raced) = (
        scratch.run("map --seed 3 --svg").stdout,
        scratch.run("map --seed 3 --svg --replay 0001.lhr").stdout,
    );
    assert!(bare.starts_with("<svg") && !bare.contains("<polyline"));
    assert_eq!(
        raced.matches("<polyline").count() as u64,
        flown[0]["results"][0]["crashes"].as_u64().unwrap() + 1
    );
    scratch.run("map --seed 4 --svg --replay 0001.lhr").assert(2, &["another course, Seed 3"]);
}

#[test]
fn bad_arguments_are_named_and_give_status_2() {
    let scratch = Scratch::new();
    for (arguments, words) in [
        ("map --seed 9007199254740992", "a seed is a whole number"),
        ("map --seed -1", "a seed is a whole number"),
        ("simulate --seeds 5..5 --pilot ace", "B must be greater"),
        ("simulate --seed 1 --pilot maverick", "forward, rookie, careful, ace"),
        ("trace moon --ticks 5 --thrust nan,0", "two numbers"),
        ("trace moon --ticks 5 --every 0", "--every"),
        ("serve --bind 127.0.0.1:0 --no-discovery --players 33", "raise --max-players"),
    ] {
        scratch.run(arguments).assert(2, &[words]);
    }
    scratch.bot("a:b:c", "--pilot ace").finish().assert(2, &["an address looks like"]);
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_display_the_game_says_so() {
    let scratch = Scratch::new();
    for arguments in
        ["--no-discovery", "host --bind 127.0.0.1:0 --no-discovery", "join 127.0.0.1:9"]
    {
        Process::start(&mut scratch.game(arguments)).finish().assert(1, &["no display"]);
    }
    let mut dead_display = scratch.game("host --bind 127.0.0.1:0 --no-discovery");
    Process::start(dead_display.env("DISPLAY", "unix:none"))
        .finish()
        .assert(1, &["can't open a window"]);
}
