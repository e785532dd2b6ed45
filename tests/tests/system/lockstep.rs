//! The bots of an offline race think at the same time.

use std::fs;

use latehome_tests::maps::dash;
use latehome_tests::process::Process;

use crate::scratch::Scratch;

/// Steers by where its rivals are. It holds each answer until the bot before it in the order that it
/// is given has answered. It exits after tick 40, so that none waits for one that is home.
const ORDERLY: &str = r#"
import json, os, sys, time
order, you = sys.argv[1], str(json.loads(input())["you"])
for message in map(json.loads, sys.stdin):
    if message["type"] == "tick":
        tick, turn = message["tick"], order.index(you)
        while turn > 0 and not os.path.exists(f"{order}-{tick}-{turn - 1}"):
            time.sleep(0.001)
        lead = sum(ship["y"] for ship in message["ships"])
        thrust = [1 - int(you) / 9, 0.3 if lead <= 0 else -0.2]
        print(json.dumps({"tick": tick, "thrust": thrust, "boost": "right" if tick == 10 else None}), flush=True)
        open(f"{order}-{tick}-{turn}", "w").close()
        if tick == 40:
            break
"#;

fn race_of(scratch: &Scratch, start: &str, bots: usize, command: &str) -> serde_json::Value {
    let (program, arguments) = start.split_once(' ').unwrap();
    let mut server = scratch.command(program, &format!("{arguments} --json --map map.toml"));
    for _ in 0..bots {
        server.args(["--command", command]);
    }
    Process::start(&mut server).finish().json()[0]["results"].take()
}

#[test]
fn the_race_is_the_same_whether_bots_answer_in_turn_or_last_first() {
    let scratch = Scratch::with_map(&dash(450.0));
    scratch.write("orderly.py", ORDERLY);
    let [in_turn, last_first] = ["012", "210"].map(|order| {
        let start = format!("{} simulate --record {order}", env!("CARGO_BIN_EXE_server"));
        let results = race_of(&scratch, &start, 3, &format!("/usr/bin/python3 orderly.py {order}"));
        let flew_on =
            |row: &serde_json::Value| row["fault"].to_string().contains("tick 45: it exited");
        assert!(results.as_array().unwrap().iter().all(flew_on), "{results}");
        fs::read(scratch.path(&format!("{order}/0001.lhr"))).unwrap()
    });
    assert_eq!(in_turn, last_first);
}

#[test]
fn a_crowd_on_one_core_starves_no_bot_into_a_timeout() {
    // Together they take over twice the timeout for one answer.
    const BUSY: &str = r#"
import json, sys, time
for message in map(json.loads, sys.stdin):
    if message["type"] == "tick":
        until = time.process_time() + (0.2 if message["tick"] == 5 else 0)
        while time.process_time() < until:
            pass
        print(json.dumps({"tick": message["tick"], "thrust": [1, 0]}), flush=True)
"#;
    let scratch = Scratch::with_map(&dash(300.0));
    scratch.write("busy.py", BUSY);
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let cores = status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:")).unwrap();
    let core = cores.trim().split([',', '-']).next().unwrap();
    let start = format!("taskset -c {core} {} simulate --timeout 1", env!("CARGO_BIN_EXE_server"));
    let results = race_of(&scratch, &start, 12, "/usr/bin/python3 busy.py");
    assert!(results.as_array().unwrap().iter().all(|row| row["fault"].is_null()), "{results}");
}

#[test]
fn a_bot_may_write_more_than_its_pipes_hold_and_the_end_of_its_log_is_kept() {
    let scratch = Scratch::with_map(&dash(300.0));
    scratch.write("loud.sh", "head -c 3000000 /dev/zero >&2; echo last words >&2");
    let start = format!("{} simulate --record out", env!("CARGO_BIN_EXE_server"));
    race_of(&scratch, &start, 1, "sh loud.sh");
    let log = fs::read(scratch.path("out/0001-0.log")).unwrap();
    assert!(log.len() == 1 << 20 && log.ends_with(b"last words\n"));
}
