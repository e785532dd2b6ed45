//! Bots that are other programs, offline and live.

mod debugging;

use std::process::Command;

use latehome_tests::maps::dash;
use latehome_tests::process::{Ended, Process, eventually};
use serde_json::Value;

use crate::scratch::{Scratch, kept};

/// Records what it hears, and weaves as a function of its own state, with a boost at tick 10.
const WEAVER: &str = r#"
import json, sys
with open("heard", "w") as heard:
    for line in sys.stdin:
        print(line, end="", file=heard, flush=True)
        message = json.loads(line)
        if message["type"] == "tick":
            thrust = [3e300, 4e300] if message["ships"][0]["y"] <= 0 else [0.5, -0.5]
            boost = "right" if message["tick"] == 10 else None
            print(json.dumps({"tick": message["tick"], "thrust": thrust, "boost": boost, "new": 1}), flush=True)
"#;

fn simulate(scratch: &Scratch, arguments: &str, command: &str) -> Ended {
    Process::start(scratch.server(&format!("simulate --json {arguments} --command")).arg(command))
        .finish()
}

fn heard(scratch: &Scratch) -> Vec<Value> {
    std::fs::read_to_string(scratch.path("heard"))
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn a_bot_hears_the_race_every_fifth_tick_and_the_end_and_its_answers_act_at_once() {
    let mut map = dash(300.0);
    map.physics.influence = f64::INFINITY;
    let scratch = Scratch::with_map(&map);
    scratch.write("weaver.py", WEAVER);
    let results = &simulate(&scratch, "--map map.toml", "python3 weaver.py").json()[0]["results"];
    assert_eq!(results[0]["name"], "weaver.py");

    let heard = heard(&scratch);
    assert_eq!(
        (&heard[0]["protocol"], &heard[0]["you"], &heard[0]["map"]["physics"]["influence"]),
        (&1.into(), &0.into(), &Value::Null)
    );
    assert_eq!(
        (&heard[1]["tick"], &heard[2]["tick"], &heard[heard.len() - 1]["results"]),
        (&0.into(), &5.into(), results)
    );
    let traced = &scratch.run("trace map.toml --ticks 5 --thrust 0.6,0.8").json()[5];
    assert!(
        ["x", "y", "vx", "vy", "fuel", "ship_time", "state"]
            .iter()
            .all(|key| heard[2]["ships"][0][key] == traced[key])
    );
}

#[test]
fn a_bot_flies_beside_others_in_a_live_race_and_sees_them() {
    let scratch = Scratch::with_map(&dash(600.0));
    scratch.write("weaver.py", WEAVER);
    let (server, address) = scratch.serve("--players 1 --bots 1 --races 1");
    let bot =
        Process::start(scratch.game(&format!("bot {address} --command")).arg("python3 weaver.py"));
    let results = server.event("results");
    bot.finish().assert(0, &[]);

    let heard = heard(&scratch);
    let [.., last_tick, end] = &heard[..] else { panic!("{heard:?}") };
    assert_eq!(end["results"], results["results"]);
    let [own, rival] = [0, 1].map(|id| &last_tick["ships"][id]);
    assert!(own["fuel"].as_f64() < Some(60.0) && rival["x"].as_f64() > Some(100.0), "{last_tick}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_faulty_bot_is_retired_with_the_cause_and_the_race_goes_on_and_nothing_is_left_behind() {
    let good = r#"echo '{"tick":0,"thrust":[0,0]}'"#;
    for (fault, words) in [
        ("exec sleep 100 >/dev/null", "tick 5: it exited or closed its output, after 1 lines"),
        ("sleep 100", "tick 5: it gave no answer in 1 s"),
        (
            "echo hello; sleep 100",
            "tick 5: line 2 of its output is `hello`, and it isn't an answer",
        ),
        (
            r#"yes '{"tick":0,"thrust":[0,0]}'"#,
            "tick 5: line 2 of its output is `{\"tick\":0,\"thrust\":[0,0]}`, and it answers tick 0",
        ),
        ("yes | tr -d '\\n'", "it is over 64 KiB long"),
    ] {
        let scratch = Scratch::with_map(&dash(300.0));
        scratch.write(
            "bad.sh",
            format!("sleep 100 >/dev/null & echo $! >child\necho last words >&2\n{good}\n{fault}"),
        );
        let ended = simulate(
            &scratch,
            "--map map.toml --pilot forward --record out --timeout 1",
            "sh bad.sh",
        );
        ended.assert(0, &["bad.sh retired", words]);
        assert_eq!(ended.json()[0]["results"][1]["status"], "finished", "its ship coasts home");
        assert!(
            std::fs::read_to_string(scratch.path("out/0001-1.log"))
                .unwrap()
                .starts_with("last words")
        );
        let stat = format!(
            "/proc/{}/stat",
            std::fs::read_to_string(scratch.path("child")).unwrap().trim()
        );
        eventually(|| {
            std::fs::read_to_string(&stat).map_or(true, |stat| stat.contains(") Z ")).then_some(())
        });
    }
}

#[test]
fn a_command_that_cannot_be_run_is_a_bad_argument() {
    simulate(&Scratch::new(), "--seed 1", "./no-such-bot")
        .assert(2, &["can't run `./no-such-bot`"]);
    Scratch::new()
        .bot("127.0.0.1:9", "--command ./no-such-bot")
        .finish()
        .assert(2, &["can't run `./no-such-bot`"]);
}

#[test]
fn the_starter_gets_home_and_many_seeds_end_with_a_table() {
    let scratch = Scratch::new();
    let mut command =
        scratch.server("simulate --seeds 1..3 --length short --pilot forward --command");
    let ended = Process::start(
        command.arg(format!("python3 -B '{}'", kept("examples/starter/bot.py").display())),
    )
    .finish();
    ended.assert(0, &[]);
    let row = ended.stdout.lines().find(|line| line.contains('±') && line.ends_with("bot.py"));
    assert!(
        row.is_some_and(|row| row.contains("2 of 2")) && !ended.stderr.contains("retired"),
        "{ended:?}"
    );
}

#[test]
fn the_starters_look_ahead_agrees_with_trace() {
    let mut python = Command::new("python3");
    python
        .args(["-B", "-m", "unittest"])
        .current_dir(kept("examples/starter"))
        .env("LATEHOME_SERVER", env!("CARGO_BIN_EXE_server"));
    Process::start(&mut python).finish().assert(0, &["Ran 2 tests"]);
}
