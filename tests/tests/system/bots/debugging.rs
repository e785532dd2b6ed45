//! What a bot's author is shown of a race: its wrecks, its thinking, and what it said, drew and logged.

use std::fs;

use latehome_formats::{open_notes, read_replay};
use latehome_shared::limits::ReadLimits;
use latehome_shared::map::{BodyKind, Map};
use latehome_shared::replay::notes::{BotNotes, Geometry, RaceNotes, Shape};
use latehome_shared::time::Tick;
use latehome_shared::vector::{Vec2, vec2};
use latehome_tests::maps::{body, dash};
use latehome_tests::process::{Ended, Process};
use serde_json::{Value, json};

use crate::released::{FIRST, SECOND};
use crate::scratch::Scratch;

/// Coasts, and at each tick says, draws and logs it. At tick 20 it logs more than one read takes, at tick
/// 30 it draws wrongly, and at the tick that its argument names it dies.
const TALKER: &str = r##"
import json, sys
for message in map(json.loads, sys.stdin):
    if message["type"] == "tick":
        tick = message["tick"]
        print("chatter\n" * 5000 * (tick == 20) + f"logged {tick}", file=sys.stderr, flush=True)
        assert tick != int(sys.argv[1]), "out of ideas"
        draw = [{"circle": [tick, 0, 40], "colour": "#00ff00"}] if tick != 30 else [{"circle": 1}]
        print(json.dumps({"tick": tick, "thrust": [0, 0], "say": f"<b>said</b> {tick}", "draw": draw}), flush=True)
"##;

/// Logs its `seconds_left`, and works for as many seconds of processor time as its argument says at every
/// 500th tick.
const THINKER: &str = r#"
import json, sys, time
for message in map(json.loads, sys.stdin):
    if message["type"] == "tick":
        print(json.dumps(message.get("seconds_left")), file=sys.stderr)
        until = time.process_time() + float(sys.argv[1]) * (message["tick"] % 500 == 0)
        while time.process_time() < until:
            pass
        print(json.dumps({"tick": message["tick"], "thrust": [0, 0]}), flush=True)
"#;

fn simulate(scratch: &Scratch, arguments: &str, command: &str) -> Ended {
    scratch.write("talker.py", TALKER);
    scratch.write("thinker.py", THINKER);
    let line = format!("simulate --map map.toml --record . {arguments} --command");
    Process::start(scratch.server(&line).arg(command)).finish()
}

fn notes_of(scratch: &Scratch, replay: &str) -> RaceNotes {
    let path = scratch.path(replay);
    let replay = read_replay(&path, ReadLimits::Usual).unwrap();
    RaceNotes::read(&open_notes(&path).unwrap(), &replay).unwrap()
}

fn last_line(notes: &BotNotes, now: u32) -> (u32, String) {
    let (tick, line) = notes.logged_by(Tick(now)).next().unwrap();
    (tick.0, String::from_utf8_lossy(line).trim().to_owned())
}

/// A ship coasts past a planet and a star, and into the star that is the map's third body. Nothing has
/// mass to speak of, so at 60/13 px a tick it touches that after (600 − 50 − 12.5) × 13/60 = 116.5 ticks.
fn star_in_the_way() -> Map {
    let mut map = dash(900.0);
    map.bodies = vec![
        body(BodyKind::Planet, vec2(540.0, 45.0), 1e-6, 20.0),
        body(BodyKind::Star, vec2(520.0, -45.0), 1e-6, 10.0),
        body(BodyKind::Star, vec2(600.0, 0.0), 1e-6, 50.0),
    ];
    map.race.time_limit = 400;
    map
}

/// `0001.lhr` and its notes, from a talker that hits the star and then dies at tick 200, beside a rival.
#[cfg(target_os = "linux")]
fn recorded_talker() -> Scratch {
    let scratch = Scratch::with_map(&star_in_the_way());
    simulate(&scratch, "--pilot rookie", "python3 talker.py 200").assert(0, &[]);
    scratch
}

#[test]
fn a_wreck_has_its_tick_its_cause_and_its_body_for_scripts_and_for_people() {
    let scratch = Scratch::with_map(&star_in_the_way());
    let flown = simulate(&scratch, "--json", "python3 thinker.py 0").json().remove(0);
    let wrecks = &flown["results"][0]["wrecks"];
    assert_eq!(wrecks[0], json!({ "tick": 116, "by": "star", "body": 2 }));
    assert_eq!(scratch.run("verify 0001.lhr --json").json()[0]["results"][0]["wrecks"], *wrecks);
    let told = simulate(&scratch, "", "python3 thinker.py 0").stdout;
    assert!(
        told.contains("thinker.py hit a star (body 2) at tick") && told.contains(" 116"),
        "{told}"
    );
}

#[test]
fn every_crash_in_a_released_replay_is_a_wreck_and_names_a_body_of_its_kind() {
    let (mut causes, scratch) = (Vec::new(), Scratch::new());
    let first = ["classic", "contact", "moon", "weapons"].map(|name| (&FIRST, name));
    for (release, name) in first.into_iter().chain([(&SECOND, "teams"), (&SECOND, "voyage")]) {
        let path = release.path(&format!("replays/{name}.lhr"));
        let map = json!(read_replay(&path, ReadLimits::Usual).unwrap().map);
        let verified = Process::start(scratch.server("verify --json").arg(&path)).finish().json();
        for row in verified[0]["results"].as_array().unwrap() {
            let wrecks = row["wrecks"].as_array().unwrap();
            assert_eq!(row["crashes"], wrecks.len(), "{name}");
            for wreck in wrecks {
                let by = wreck["by"].as_str().unwrap();
                let kind = wreck["body"].as_u64().map(|body| &map["body"][body as usize]["kind"]);
                let is_body = ["planet", "star", "black_hole"].contains(&by);
                assert_eq!(kind.and_then(Value::as_str), is_body.then_some(by), "{name}");
                causes.push(by.to_owned());
            }
        }
    }
    assert!(["shot", "planet"].iter().all(|by| causes.iter().any(|it| it == by)), "{causes:?}");
}

#[test]
fn what_a_bot_says_draws_and_logs_is_kept_by_its_tick_and_beside_the_replay() {
    let scratch = Scratch::with_map(&dash(450.0));
    simulate(&scratch, "", "python3 talker.py 60").assert(0, &["retired at tick 60"]);
    let race = notes_of(&scratch, "0001.lhr");
    let (notes, fault) = (&race.bots[0].1, &race.faults[0]);
    assert_eq!(notes.said_by(Tick(14)), Some((Tick(10), "<b>said</b> 10")));
    let circle = Shape { geometry: Geometry::Circle([25, 0], 40), colour: Some([0, 255, 0]) };
    assert_eq!((notes.drawn_at(Tick(29)), notes.drawn_at(Tick(30))), (&[circle][..], &[][..]));
    // Windows reads the log on a thread of its own, so there a line may be a question late.
    if cfg!(unix) {
        for tick in [0, 15, 20, 25, 55] {
            assert_eq!(last_line(notes, tick + 4), (tick, format!("logged {tick}")));
        }
        assert!(last_line(notes, 30).1.starts_with("At tick 30, a shape was left out"));
    }
    assert_eq!(last_line(notes, 60), (60, "AssertionError: out of ideas".to_owned()));
    assert!(fault.tick == Tick(60) && fault.why.contains("it exited"), "{fault:?}");
    assert_eq!(fs::read(scratch.path("0001-0.log")).unwrap(), notes.log);
    let replay = fs::read(scratch.path("0001.lhr")).unwrap();
    assert!(!replay.windows(4).any(|word| word == b"said"));

    fs::remove_file(scratch.path("0001.lhr")).unwrap();
    scratch.run("simulate --map map.toml --record . --pilot forward").assert(0, &[]);
    assert!(
        !scratch.path("0001.notes").exists(),
        "a silent race has no notes, and keeps no old ones"
    );
}

#[test]
fn a_time_attack_keeps_the_notes_of_the_best_run() {
    const IMPROVER: &str = r#"
import json, os, sys
attempt = len(os.listdir("attempts"))
open(f"attempts/{attempt}", "w").close()
assert attempt < 3, "no more"
for message in map(json.loads, sys.stdin):
    if message["type"] == "tick":
        print(json.dumps({"tick": message["tick"], "thrust": [attempt % 2, 0], "say": attempt}), flush=True)
"#;
    let scratch = Scratch::with_map(&dash(450.0));
    fs::create_dir(scratch.path("attempts")).unwrap();
    scratch.write("improver.py", IMPROVER);
    simulate(&scratch, "--mode time-attack --minutes 1", "python3 improver.py")
        .assert(0, &["no more"]);
    let race = notes_of(&scratch, "0001.lhr");
    assert_eq!(race.bots[0].1.said, [(Tick(0), "1".to_owned())]);
    assert_eq!(race.faults.len(), 1);
}

/// The thinker's result, and each `seconds_left` that it was told, in a race of just over a minute.
fn think(arguments: &str, seconds: f64) -> (Value, Vec<Option<f64>>) {
    let mut map = dash(300.0);
    (map.start.velocity, map.race.time_limit) = (Vec2::ZERO, 3010);
    let scratch = Scratch::with_map(&map);
    let command = format!("python3 thinker.py {seconds}");
    let mut event = simulate(&scratch, &format!("--json {arguments}"), &command).json().remove(0);
    let log = fs::read_to_string(scratch.path("0001-0.log")).unwrap();
    (event["results"][0].take(), log.lines().map(|line| line.parse().ok()).collect())
}

#[test]
fn a_bot_is_told_its_thinking_which_grows_with_each_minute_and_the_results_say_what_it_used() {
    let (row, left) = think("--seconds 100 --seconds-per-minute 50", 0.05);
    let [first, before, after] = [0, 599, 600].map(|question| left[question].unwrap());
    let used = row["thinking_seconds"].as_f64().unwrap();
    assert!(first == 150.0 && before < 149.75 && (150.0..200.0).contains(&after), "{left:?}");
    assert!((0.3..50.0).contains(&used) && row["fault"].is_null(), "{row}");
    assert!(think("", 0.0).1.iter().all(Option::is_none));
}

#[test]
fn simulate_imposes_a_leagues_limits_and_refuses_senseless_ones() {
    let scratch = Scratch::with_map(&dash(300.0));
    let retires = |limit, why| simulate(&scratch, limit, "python3 thinker.py 9").assert(0, &[why]);
    retires("--seconds 0.2", "used up its 0.2 s of thinking (`seconds`)");
    retires("--seconds-per-minute 0.2", "used up its 0.2 s of thinking (`seconds_per_minute`)");
    if cfg!(target_os = "linux") {
        simulate(&scratch, "--memory-mib 64", "python3 -c bytearray(200<<20)")
            .assert(0, &["it ran out of memory: `memory_mib` is 64"]);
    }
    for limit in ["--seconds 0", "--seconds nan", "--seconds-per-minute 1e30", "--memory-mib 1"] {
        simulate(&scratch, limit, "true").assert(2, &[limit.split(' ').next().unwrap()]);
    }
    let built_in = scratch.run("simulate --map map.toml --pilot forward --json").json();
    assert_eq!(built_in[0]["results"][0].get("thinking_seconds"), Some(&Value::Null));
}

#[cfg(target_os = "linux")]
mod on_screen {
    use latehome_tests::browser::{Browser, Device};

    use super::*;
    use crate::page::{static_site, with_settings};
    use crate::tour::{Hand, Tour, returning};

    #[test]
    fn the_window_finds_the_notes_jumps_to_each_mishap_and_shows_its_tick() {
        let scratch = recorded_talker();
        let mut tour = Tour::new(returning(&scratch, "replay 0001.lhr"), Hand::Mouse);
        tour.see("<b>said</b>");
        // A step pauses it, and two skips back reach the start from anywhere.
        tour.screen.xdotool("key period Left Left n");
        let shown = tour.see("talker.py hit a star (body 2) at tick 116");
        assert!(shown.contains("said</b> 115") && shown.contains("logged 115"), "{shown}");
        assert!(!shown.contains("logged 120"), "{shown}");
        tour.audit("replay with notes", "hit a star");
        tour.screen.xdotool("key n");
        tour.see("talker.py was retired at tick 200");
        tour.screen.xdotool("key l");
        tour.audit("enlarged notes", "Traceback");
        tour.finish();
    }

    #[test]
    #[cfg_attr(not(page), ignore = "needs LATEHOME_WEB")]
    fn a_phone_finds_notes_beside_a_replay_or_among_chosen_files_and_a_tap_goes_to_the_wreck() {
        let (scratch, chromium) = (recorded_talker(), Browser::chromium());
        let (_server, url) = static_site(&scratch);
        let mut phone = chromium.tab(Device::IPHONE);
        phone.prepare(&with_settings(""));
        phone.visit(&format!("{url}?replay=../0001.lhr&audit"));
        phone.log("<b>said</b>");
        phone.tap_until("Next wreck", |phone| phone.has_logged("hit a star (body 2) at tick 116"));

        phone.visit(&format!("{url}?audit"));
        phone.run("HTMLInputElement.prototype.click = function () { window.chooser = this; }");
        phone.tap("Replays");
        phone.tap("Open a file");
        phone.wait_for("window.chooser?.multiple");
        let chooser = phone.call("Runtime.evaluate", json!({ "expression": "chooser" }));
        let files = ["0001.notes", "0001.lhr"].map(|name| scratch.path(name));
        let choice = json!({ "objectId": chooser["result"]["objectId"], "files": files });
        assert!(!phone.has_logged("<b>said</b>"), "a new visit begins a new log");
        phone.call("DOM.setFileInputFiles", choice);
        phone.log("<b>said</b>");
    }
}
